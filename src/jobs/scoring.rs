//! The live scores: one small step at a time, the most wanted first.

use std::sync::Arc;

use glam::UVec2;

use super::Workbench;
use crate::measure::{Judge, MeasureError, Reading};
use crate::render::{Reference, References};
use crate::study::{Shot, Variant};
use crate::truth::{Obstruction, Tracer};

/// What the window wants scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The scene, the camera and the light.
    pub shot: Shot,
    /// The size of a pane.
    pub size: UVec2,
    /// The variants, in order.
    pub variants: Vec<Variant>,
}

impl Request {
    pub(super) fn has_truth_of(&self, shot: &Shot, size: UVec2) -> bool {
        self.size == size && self.shot.has_truth_of(shot)
    }
}

/// What is known so far.
#[derive(Clone, Default)]
pub struct Scores {
    /// The tracer of the latest scene that was traced.
    pub tracer: Option<Arc<Tracer>>,
    traced: Option<Traced>,
    rows: Vec<Option<Row>>,
    failure: Option<String>,
}

#[derive(Clone)]
struct Traced {
    shot: Shot,
    size: UVec2,
    convergence: f32,
    reference: Reference,
    obstruction: Option<Obstruction>,
}

#[derive(Clone)]
struct Row {
    variant: Variant,
    /// The truth that it was scored against.
    truth: Reference,
    shot: Shot,
    /// Its reading and the truth for its error view, or why it cannot be drawn.
    result: Result<(Reading, Reference), String>,
    is_complete: bool,
}

impl Scores {
    /// How far the truth of `request` has converged, from 0 to 1.
    pub fn convergence(&self, request: &Request) -> f32 {
        self.traced(request).map_or(0.0, |traced| traced.convergence)
    }

    /// Why scoring stopped, or why a variant has no scores.
    pub fn failure(&self) -> Option<&String> {
        self.failure.as_ref().or_else(|| self.rows.iter().flatten().find_map(|row| row.result.as_ref().err()))
    }

    /// How much of the view the light reaches.
    pub fn obstruction(&self, request: &Request) -> Option<Obstruction> {
        self.traced(request)?.obstruction
    }

    /// As much of the truth as is valid for `request`.
    pub fn references(&self, request: &Request) -> References {
        // An edge band holds for any bias, but only for its own map and reach.
        fn band_of(variant: &Variant) -> impl PartialEq {
            (&variant.map, variant.filter().reach(), variant.prefilter.blur)
        }
        let reference = |(row, variant): (&Option<Row>, &Variant)| {
            let row = row.as_ref().filter(|row| request.has_truth_of(&row.shot, row.truth.size()))?;
            let has_same_band =
                band_of(&row.variant) == band_of(variant) && row.shot.fit_camera == request.shot.fit_camera;
            Some(row.result.as_ref().ok().filter(|_| has_same_band)?.1.clone())
        };
        let by_variant = self.rows.iter().zip(&request.variants).map(reference).collect();
        References { truth: self.traced(request).map(|traced| traced.reference.clone()), by_variant }
    }

    /// The latest reading of the variant at `index`, and whether it is final for `request`.
    pub fn reading(&self, request: &Request, index: usize) -> Option<(&Reading, bool)> {
        let row = self.rows.get(index)?.as_ref()?;
        let is_final = self.convergence(request) >= 1.0 && self.is_current(row, request, index);
        Some((&row.result.as_ref().ok()?.0, is_final))
    }

    fn traced(&self, request: &Request) -> Option<&Traced> {
        self.traced.as_ref().filter(|traced| request.has_truth_of(&traced.shot, traced.size))
    }

    fn is_current(&self, row: &Row, request: &Request, index: usize) -> bool {
        request.variants.get(index) == Some(&row.variant)
            && row.shot == request.shot
            && self.traced(request).is_some_and(|traced| traced.reference == row.truth)
    }
}

/// The worker's side.
#[derive(Default)]
pub(super) struct Scoring {
    judge: Option<Judge>,
    scores: Scores,
}

impl Scoring {
    pub fn scores(&self) -> Scores {
        self.scores.clone()
    }

    /// Takes one step toward the scores of `request`, and says whether more may be left.
    pub fn step(&mut self, bench: &mut Workbench, request: &Request) -> bool {
        self.scores.failure = None;
        match self.try_step(bench, request) {
            Ok(has_more) => has_more,
            Err(MeasureError::Cancelled) => true,
            Err(error) => {
                self.scores.failure = Some(error.to_string());
                false
            }
        }
    }

    fn try_step(&mut self, bench: &mut Workbench, request: &Request) -> Result<bool, MeasureError> {
        let shared = bench.shared.clone();
        let checkpoint = &|| shared.scoring_checkpoint(request);
        self.judge.take_if(|judge| !judge.adopt(&request.shot, request.size));
        let Some(judge) = &mut self.judge else {
            let tracer = self.scores.tracer.insert(bench.tracers.of(&request.shot)).clone();
            let judge = Judge::start(&mut bench.renderer, &request.shot, request.size, tracer, checkpoint)?;
            self.scores.traced = Some(traced(self.judge.insert(judge)));
            return Ok(true);
        };

        let (renderer, scores) = (&mut bench.renderer, &mut self.scores);
        scores.rows.resize(request.variants.len(), None);
        let is_stale =
            |&index: &usize| scores.rows[index].as_ref().is_none_or(|row| !scores.is_current(row, request, index));
        if let Some(index) = (0..scores.rows.len()).find(is_stale) {
            let variant = request.variants[index].clone();
            let reading = Reading::quick(judge, renderer, &variant, checkpoint);
            let result = match reading
                .and_then(|(reading, shadow)| Ok((reading, judge.error_reference(renderer, &shadow, checkpoint)?)))
            {
                Err(MeasureError::Cancelled) => return Ok(true),
                result => result.map_err(|error| error.to_string()),
            };
            let is_complete = result.is_err();
            scores.rows[index] =
                Some(Row { variant, truth: judge.truth_reference(), shot: request.shot.clone(), result, is_complete });
            return Ok(true);
        }
        if !judge.truth().is_converged() {
            judge.refine(checkpoint)?;
            scores.traced = Some(traced(judge));
            return Ok(true);
        }

        let Some(Row { variant, result: Ok((reading, _)), is_complete, .. }) =
            scores.rows.iter_mut().flatten().find(|row| !row.is_complete)
        else {
            return Ok(false);
        };
        // Times that were taken while the window drew would be too long, so any frame restarts the measure.
        let last_frame = shared.lock().yield_until;
        let undisturbed =
            &|| if shared.lock().yield_until == last_frame { checkpoint() } else { std::ops::ControlFlow::Break(()) };
        let shadow = renderer.shadow(&request.shot, variant, request.size)?;
        *is_complete = !reading.extend(judge, renderer, &shadow, undisturbed)?;
        Ok(true)
    }
}

fn traced(judge: &mut Judge) -> Traced {
    let truth = judge.truth().clone();
    let obstruction = judge.tracer().obstruction(&truth.view, &truth.light);
    Traced {
        shot: judge.shot().clone(),
        size: judge.size(),
        convergence: truth.convergence,
        reference: judge.truth_reference(),
        obstruction,
    }
}
