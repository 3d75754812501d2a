//! What tuning tells the user, in plain sentences that end in something to do.

use super::faults::CLEAN_SPECKLE;
use super::knob::Knob;
use super::search::{Freedom, KEPT_SOFTNESS};
use super::{FACES_KEY, Improvement, SECOND_BIASES, TuneOptions, Tuned};
use crate::study::Faces;

/// A search that has ended.
pub struct Outcome<'a> {
    pub tuned: &'a Tuned,
    pub options: &'a TuneOptions,
    pub freedom: &'a Freedom,
    /// How many views were tuned on.
    pub views: usize,
    /// The speckle of the worst of them.
    pub speckle: f64,
}

impl Outcome<'_> {
    /// The keys that ended at the end of their range.
    pub fn keys_at_bound(&self) -> impl Iterator<Item = &str> {
        self.freedom.knobs().filter(|knob| knob.is_at_bound(&self.tuned.variant)).map(|knob| knob.key.as_str())
    }

    /// Whether it is clean, then what was changed, then what could still be done.
    pub fn findings(&self) -> Vec<String> {
        let Self { tuned, options, freedom, .. } = self;
        let is_changed = |knob: &Knob| tuned.changes.iter().any(|change| change.key == knob.key);
        let mut findings = vec![self.verdict()];
        if freedom.has_knobs() && tuned.changes.is_empty() {
            findings.push("Nothing that was tried beats the present values.".to_owned());
        }
        let Improvement { before, after } = tuned.own_view;
        if after.speckle < before.speckle && after.error.total() > before.error.total() {
            findings.push(
                "Error has risen, since the bias that removes acne also shifts shadows' edges, which shows far less. \
                 A finer map lowers both."
                    .to_owned(),
            );
        }
        if freedom.amounts.iter().any(is_changed) {
            findings.push(format!("The bias amounts include a safety margin of {:.0}%.", 100.0 * options.margin));
        }
        if freedom.trade_offs.iter().any(is_changed) {
            findings.push(format!("The filter was held to {:.0}% of its penumbra or more.", 100.0 * KEPT_SOFTNESS));
        }
        if tuned.changes.iter().any(|change| change.key == FACES_KEY && change.after == Faces::Back.name()) {
            findings.push(format!(
                "Back faces do best here, but let light through open meshes; lock {FACES_KEY} to keep yours."
            ));
        }
        if let Some(unseen) = tuned.unseen_view.filter(|unseen| tuned.is_clean && !unseen.after.is_clean()) {
            findings.push(format!(
                "A view that was not tuned on has {:.3}% speckle. Add the views that matter, or raise the margin.",
                unseen.after.speckle
            ));
        }
        findings.extend(self.keys_at_bound().map(|key| format!("{key} is at the end of its range.")));
        if !freedom.has_knobs() {
            findings.push(self.without_knobs());
        }
        findings
    }

    fn verdict(&self) -> String {
        let speckle = format!(
            "{:.3}% of open ground speckled, where {CLEAN_SPECKLE}% would be invisible",
            self.speckle.max(self.tuned.own_view.after.speckle)
        );
        match (self.tuned.is_clean, self.views) {
            (true, 1) => "Acne is invisible in the view tuned on.".to_owned(),
            (true, views) => format!("Acne is invisible in the {views} views tuned on."),
            _ if self.freedom.has_knobs() => {
                format!("No values are clean while the shadows last. The best compromise leaves {speckle}.")
            }
            _ => format!("It leaves {speckle}."),
        }
    }

    fn without_knobs(&self) -> String {
        if self.options.locked.iter().any(|key| key != FACES_KEY) {
            return "Every slider that could be tuned is locked. Unlock one and tune again.".to_owned();
        }
        format!(
            "This variant has no bias amount to tune. For values to take home, set bias={SECOND_BIASES}, or start \
             from your engine's preset, and tune again."
        )
    }
}
