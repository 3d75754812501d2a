//! What the window asks to have scored, and what is known of that so far.

use std::sync::Arc;

use glam::UVec2;

use crate::measure::{Judge, Reading, SlowMeasure};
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
    pub(super) traced: Option<Traced>,
    /// One for each variant, once it has been scored.
    pub(super) rows: Vec<Option<Row>>,
    pub(super) failure: Option<String>,
}

/// The truth so far.
#[derive(Clone)]
pub(super) struct Traced {
    shot: Shot,
    size: UVec2,
    convergence: f32,
    reference: Reference,
    obstruction: Option<Obstruction>,
}

impl Traced {
    pub fn by(judge: &mut Judge) -> Self {
        let truth = judge.truth().clone();
        Self {
            shot: judge.shot().clone(),
            size: judge.size(),
            convergence: truth.convergence,
            reference: judge.truth_reference(),
            obstruction: judge.tracer().obstruction(&truth.view, &truth.light),
        }
    }
}

/// The scores of one variant.
#[derive(Clone)]
pub(super) struct Row {
    pub variant: Variant,
    /// The truth that it was scored against.
    pub truth: Reference,
    pub shot: Shot,
    /// Its reading and the truth for its error view, or why it cannot be drawn.
    pub result: Result<(Reading, Reference), String>,
    /// The measures that its reading still lacks.
    pub pending: &'static [SlowMeasure],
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

    /// The first variant of `request` whose row is missing or out of date.
    pub(super) fn first_stale(&self, request: &Request) -> Option<usize> {
        let is_current = |index: usize| {
            self.rows.get(index).and_then(Option::as_ref).is_some_and(|row| self.is_current(row, request, index))
        };
        (0..request.variants.len()).find(|&index| !is_current(index))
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
