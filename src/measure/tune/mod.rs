//! Finds the values that an expert would choose. `docs/tuning.md` states the rules.

mod advice;
mod faults;
mod findings;
mod jury;
mod knob;
mod search;
mod views;

use std::collections::BTreeSet;

pub use faults::Faults;
use findings::Outcome;
pub(super) use jury::{Jury, Trial};
pub(super) use knob::{Knob, with_settings};
pub(super) use search::Freedom;
pub use views::Viewpoint;
pub(super) use views::search_size;

use super::{Judge, MeasureError, Task};
use crate::scene::LightKind;
use crate::study::{Faces, Variant};
use crate::truth::PixelKind;

/// The biases to turn to when a variant's own have no amounts, or none that are clean.
pub(super) const SECOND_BIASES: &str = "normal-offset,constant";
const FACES_KEY: &str = "caster.faces";
/// The full picture has pixels that the search did not. Amounts rise by these factors in turn until it is clean too.
const RAISES: [f64; 3] = [1.1, 1.25, 1.5];

/// How to tune.
#[derive(Clone, Debug, PartialEq)]
pub struct TuneOptions {
    /// Keys that keep their values.
    pub locked: BTreeSet<String>,
    /// Whether the result must also hold for two nearby cameras and lights.
    pub nearby: bool,
    /// Further views that it must hold for.
    pub views: Vec<Viewpoint>,
    /// The share by which bias amounts are raised above the best clean ones.
    pub margin: f64,
}

impl Default for TuneOptions {
    fn default() -> Self {
        Self { locked: BTreeSet::new(), nearby: true, views: Vec::new(), margin: 0.1 }
    }
}

impl TuneOptions {
    /// The keys of `variant` that tuning would change under a light of `kind`, were none locked.
    pub fn lockable_keys(variant: &Variant, kind: LightKind) -> Vec<String> {
        let knobs = Knob::all(variant, kind, &BTreeSet::new());
        knobs.into_iter().map(|knob| knob.key).chain([FACES_KEY.to_owned()]).collect()
    }

    fn freedom(&self, variant: &Variant, kind: LightKind) -> Freedom {
        // Front faces give the same map as both, except that they let light through open meshes.
        let is_open = |faces: &Faces| *faces != variant.caster.faces && !self.locked.contains(FACES_KEY);
        let faces = [Faces::Both, Faces::Back].into_iter().filter(is_open).collect();
        Freedom::new(Knob::all(variant, kind, &self.locked), faces)
    }
}

/// One key that tuning changed. Values are as `--set` takes them.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Change {
    /// The key.
    pub key: String,
    /// What it was.
    pub before: String,
    /// What it is now.
    pub after: String,
}

/// One view's faults with the old values and the new.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Improvement {
    /// With the values that the user had.
    pub before: Faults,
    /// With the tuned values.
    pub after: Faults,
}

impl Improvement {
    fn of(task: &mut Task<'_>, judge: &mut Judge, tuned: &Variant) -> Result<Self, MeasureError> {
        Ok(Self { before: Faults::of(task, judge, task.study.active())?, after: Faults::of(task, judge, tuned)? })
    }
}

/// The result of tuning.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuned {
    /// The active variant with its new values.
    pub variant: Variant,
    /// Where it differs from what it was.
    pub changes: Vec<Change>,
    /// The user's own view, at the study's size.
    pub own_view: Improvement,
    /// A view that the search never saw, unless nothing there is scored.
    pub unseen_view: Option<Improvement>,
    /// Whether acne is invisible in every view that was tuned on.
    pub is_clean: bool,
    /// What the user should know, in plain sentences.
    pub findings: Vec<String>,
    /// How many settings were drawn.
    pub trials: usize,
}

/// Tunes the active variant: of the settings at which acne is invisible, it finds those that leave
/// the least error and move the least shadow. The filter's width, the map and the stack stay as they are.
pub fn tune(task: &mut Task<'_>, options: &TuneOptions) -> Result<Tuned, MeasureError> {
    let (study, shot, progress) = (task.study, task.shot, task.progress);
    let (start, size) = (study.active(), study.picture.size());
    let freedom = options.freedom(start, shot.light.emitter.kind);

    task.announce(0.0, "tracing the truth")?;
    let nearby = views::NEARBY.iter().filter(|_| options.nearby).map(|&nudge| Viewpoint::nudged(study, shot, nudge));
    let mut judges = vec![task.judge(shot, search_size(size))?];
    for view in nearby.chain(options.views.iter().cloned()) {
        judges.extend(judge_from(task, &view)?);
    }
    let view_count = judges.len();

    let expected = freedom.expected_trials() as f32;
    let on_trial = |trials: usize| progress(0.9 - 0.8 * (-2.0 * trials as f32 / expected).exp(), "searching");
    let mut jury = Jury::new(task, &mut judges, &on_trial);
    let mut best = jury.search(start, &freedom, options.margin)?;

    jury.task.announce(0.9, "checking the result")?;
    let mut own = jury.task.judge(shot, size)?;
    if best.verdict.is_acceptable() {
        best.variant = raised_until_clean(jury.task, &mut own, best.variant, &freedom.amounts)?;
    }
    let own_view = Improvement::of(jury.task, &mut own, &best.variant)?;
    let mut unseen = judge_from(jury.task, &Viewpoint::nudged(study, shot, views::UNSEEN))?;
    let mut tuned = Tuned {
        variant: best.variant.clone(),
        changes: changes(start, &best.variant),
        own_view,
        unseen_view: unseen.as_mut().map(|judge| Improvement::of(jury.task, judge, &best.variant)).transpose()?,
        is_clean: best.verdict.is_acceptable() && own_view.after.is_clean(),
        findings: Vec::new(),
        trials: jury.trials(),
    };

    let outcome =
        Outcome { tuned: &tuned, options, freedom: &freedom, views: view_count, speckle: best.verdict.speckle };
    let mut findings = outcome.findings();
    if freedom.has_knobs() && (!tuned.is_clean || outcome.keys_at_bound().next().is_some()) {
        findings.push(jury.advise(&best)?);
    }
    tuned.findings = findings;
    progress(1.0, "done");
    Ok(tuned)
}

/// The truth from `view` at the size of a search, unless nothing there is scored.
fn judge_from(task: &mut Task<'_>, view: &Viewpoint) -> Result<Option<Judge>, MeasureError> {
    let judge = task.judge(&view.shot(task.study, task.shot), search_size(task.study.picture.size()))?;
    let scores_anything = judge.truth().pixels.iter().any(|pixel| pixel.kind == PixelKind::Scored);
    Ok(scores_anything.then_some(judge))
}

/// `variant` with its `amounts` raised just enough to be clean for `judge`, or as it is if that fails.
fn raised_until_clean(
    task: &mut Task<'_>,
    judge: &mut Judge,
    variant: Variant,
    amounts: &[Knob],
) -> Result<Variant, MeasureError> {
    if Faults::of(task, judge, &variant)?.is_clean() {
        return Ok(variant);
    }
    for factor in RAISES {
        let raised = knob::scaled(&variant, amounts, factor);
        if Faults::of(task, judge, &raised)?.is_clean() {
            return Ok(raised);
        }
    }
    Ok(variant)
}

fn changes(before: &Variant, after: &Variant) -> Vec<Change> {
    let pairs = before.assignments().into_iter().zip(after.assignments());
    pairs.filter(|(old, new)| old != new).map(|((key, before), (_, after))| Change { key, before, after }).collect()
}
