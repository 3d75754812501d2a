//! Works on the live scores: one small step at a time, the most wanted first.

use std::ops::ControlFlow;

use super::scores::{Row, Traced};
use super::{Crash, Request, Scores, Workbench};
use crate::measure::{Judge, MeasureError, Reading, SlowMeasure};
use crate::render::Renderer;
use crate::study::Variant;
use crate::truth::Checkpoint;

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
        self.scores.failure = Some(match Crash::catch(|| self.try_step(bench, request)) {
            Ok(Ok(has_more)) => return has_more,
            Ok(Err(MeasureError::Cancelled)) => return true,
            Ok(Err(error)) => error.to_string(),
            Err(crash) => {
                *self = Self::default();
                crash.to_string()
            }
        });
        false
    }

    fn try_step(&mut self, bench: &mut Workbench, request: &Request) -> Result<bool, MeasureError> {
        let (Workbench { renderer, tracers, shared }, scores) = (bench, &mut self.scores);
        let checkpoint = &|| shared.scoring_checkpoint(request);
        self.judge.take_if(|judge| !judge.adopt(&request.shot, request.size));
        let Some(judge) = &mut self.judge else {
            let tracer = scores.tracer.insert(tracers.of(&request.shot)).clone();
            let judge = Judge::start(renderer, &request.shot, request.size, tracer, checkpoint)?;
            scores.traced = Some(Traced::by(self.judge.insert(judge)));
            return Ok(true);
        };

        scores.rows.resize(request.variants.len(), None);
        if let Some(index) = scores.first_stale(request) {
            scores.rows[index] = Some(quick_row(judge, renderer, &request.variants[index], checkpoint)?);
            return Ok(true);
        }
        if !judge.truth().is_converged() {
            judge.refine(checkpoint)?;
            scores.traced = Some(Traced::by(judge));
            return Ok(true);
        }

        // Any frame restarts a slow measure: times would be too long, and its variant may have changed.
        let last_frame = shared.lock().yield_until;
        let undisturbed =
            &|| if shared.lock().yield_until == last_frame { checkpoint() } else { ControlFlow::Break(()) };
        for row in scores.rows.iter_mut().flatten() {
            if let (Ok((reading, _)), [measure, rest @ ..]) = (&mut row.result, row.pending) {
                reading.take(*measure, judge, renderer, &row.variant, undisturbed)?;
                row.pending = rest;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The quick measures of `variant`. That it cannot be drawn is noted in its row, so that the others go on.
fn quick_row(
    judge: &mut Judge,
    renderer: &mut Renderer,
    variant: &Variant,
    checkpoint: Checkpoint,
) -> Result<Row, MeasureError> {
    let measured = Reading::quick(judge, renderer, variant, checkpoint)
        .and_then(|(reading, shadow)| Ok((reading, judge.error_reference(renderer, &shadow, checkpoint)?)));
    if matches!(measured, Err(MeasureError::Cancelled)) {
        return Err(MeasureError::Cancelled);
    }
    Ok(Row {
        variant: variant.clone(),
        truth: judge.truth_reference(),
        shot: judge.shot().clone(),
        result: measured.map_err(|error| error.to_string()),
        pending: &SlowMeasure::ALL,
    })
}
