//! Finds the values that an expert would choose. `docs/tuning.md` states the rules.

mod advice;
mod faults;
mod jury;
mod knob;
mod search;
mod views;

use std::collections::BTreeSet;

pub use faults::{CLEAN_SPECKLE, Faults};
pub(super) use jury::{Jury, Trial};
pub(super) use knob::Knob;
pub(super) use search::Freedom;
pub use views::Viewpoint;
pub(super) use views::search_size;

use super::{Judge, MeasureError, Task};
use crate::scene::LightKind;
use crate::study::{Faces, Variant};
use crate::truth::PixelKind;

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
        judges.extend(Some(task.judge(&view.shot(study, shot), search_size(size))?).filter(scores_anything));
    }
    let view_count = judges.len();

    let expected = freedom.expected_trials() as f32;
    let on_trial = |trials: usize| progress(0.9 - 0.8 * (-2.0 * trials as f32 / expected).exp(), "searching");
    let mut jury = Jury::new(task, &mut judges, &on_trial);
    let mut best = jury.search(start, &freedom, options.margin)?;

    jury.task.announce(0.9, "checking the result")?;
    let mut own = jury.task.judge(shot, size)?;
    if best.verdict.is_acceptable() {
        for factor in [1.0].into_iter().chain(RAISES) {
            let raised =
                if factor > 1.0 { knob::scaled(&best.variant, &freedom.amounts, factor) } else { best.variant.clone() };
            if Faults::of(jury.task, &mut own, &raised)?.is_clean() {
                best.variant = raised;
                break;
            }
        }
    }
    let own_view = Improvement::of(jury.task, &mut own, &best.variant)?;
    let unseen = Viewpoint::nudged(study, shot, views::UNSEEN).shot(study, shot);
    let mut unseen = Some(jury.task.judge(&unseen, search_size(size))?).filter(scores_anything);
    let unseen_view = unseen.as_mut().map(|judge| Improvement::of(jury.task, judge, &best.variant)).transpose()?;

    let is_clean = best.verdict.is_acceptable() && own_view.after.is_clean();
    let at_bound: Vec<_> = freedom.knobs().filter(|knob| knob.is_at_bound(&best.variant)).collect();
    let changes = changes(start, &best.variant);
    let mut findings = vec![if is_clean {
        format!(
            "Acne is invisible in the {} tuned on.",
            if view_count == 1 { "view".to_owned() } else { format!("{view_count} views") }
        )
    } else {
        format!(
            "No values are clean while the shadows last. These are the best compromise, and leave {:.3}% of open \
             ground speckled, where {CLEAN_SPECKLE}% would be invisible.",
            best.verdict.speckle.max(own_view.after.speckle)
        )
    }];
    findings.extend(describe_search(&freedom, &changes, options.margin));
    if let Some(unseen) = unseen_view.filter(|unseen| is_clean && !unseen.after.is_clean()) {
        findings.push(format!(
            "A view that was not tuned on has {:.3}% speckle. Add the views that matter, or raise the margin.",
            unseen.after.speckle
        ));
    }
    findings.extend(at_bound.iter().map(|knob| format!("{} is at the end of its range.", knob.key)));
    if !is_clean || !at_bound.is_empty() {
        findings.push(jury.advise(&best)?);
    }
    progress(1.0, "done");
    Ok(Tuned { variant: best.variant, changes, own_view, unseen_view, is_clean, findings, trials: jury.trials() })
}

fn scores_anything(judge: &Judge) -> bool {
    judge.truth().pixels.iter().any(|pixel| pixel.kind == PixelKind::Scored)
}

fn changes(before: &Variant, after: &Variant) -> Vec<Change> {
    let pairs = before.assignments().into_iter().zip(after.assignments());
    pairs.filter(|(old, new)| old != new).map(|((key, before), (_, after))| Change { key, before, after }).collect()
}

fn describe_search(freedom: &Freedom, changes: &[Change], margin: f64) -> Vec<String> {
    let is_changed = |knobs: &[Knob]| knobs.iter().any(|knob| changes.iter().any(|change| change.key == knob.key));
    let has_knobs = freedom.knobs().next().is_some();
    let sentences = [
        (!has_knobs, "This variant has no unlocked slider to tune. For values to take home, choose biases that have some, such as \
             normal-offset and constant.".to_owned()),
        (has_knobs && changes.is_empty(), "Nothing that was tried beats the present values.".to_owned()),
        (is_changed(&freedom.amounts), format!("The bias amounts include a safety margin of {:.0}%.", 100.0 * margin)),
        (
            is_changed(&freedom.trade_offs),
            format!("The filter was held to {:.0}% of its penumbra or more.", 100.0 * search::KEPT_SOFTNESS),
        ),
        (
            changes.iter().any(|change| change.key == FACES_KEY && change.after == Faces::Back.name()),
            format!("Back faces do best here, but let light through open meshes; lock {FACES_KEY} to keep yours."),
        ),
    ];
    sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)).collect()
}
