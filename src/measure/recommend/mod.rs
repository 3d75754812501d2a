//! Finds the filters and maps that give the least error for their cost.
//!
//! Tuning takes dozens of pictures, and most candidates lose by far. So all are screened with a few,
//! and only those that come close to the front are tuned.

mod contest;
mod finals;
mod screening;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::UVec2;

use self::contest::Contest;
use super::tune::search_size;
use super::{MeasureError, Reading, Task};
use crate::scene::LightKind;
use crate::study::{Shot, Study, Variant};
use crate::technique::{Library, Need, Role, Technique};

const TOO_SLOW: &str = "too slow";
/// The share of the progress bar that screening takes.
const SCREENING_SHARE: f32 = 0.7;

/// What is plotted against error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CostAxis {
    /// Milliseconds for the depth pass, the prefilter and the lookup
    Time,
    /// Texture fetches for each pixel, which depend on the GLSL version but not on the GPU
    Fetches,
    /// Megabytes for the maps
    Memory,
}

impl CostAxis {
    /// Its name and unit, for a plot.
    pub fn label(self) -> &'static str {
        match self {
            Self::Time => "time, ms",
            Self::Fetches => "fetches per pixel",
            Self::Memory => "memory, MB",
        }
    }
}

/// What the user wants of a shadow, and can spend on it.
#[derive(Clone, Debug, PartialEq)]
pub struct RecommendOptions {
    /// The size of the light that shadows should look as if cast by: a sun's angular radius in degrees,
    /// or a lamp's radius in scene units. None keeps the study's.
    pub softness: Option<f64>,
    /// The most shimmer under a small camera motion, in percent.
    pub max_shimmer: Option<f64>,
    /// The most time for all passes, in milliseconds at `resolution`.
    pub max_ms: Option<f64>,
    /// The most memory for the maps, in millions of bytes.
    pub max_megabytes: Option<f64>,
    /// The picture size at which time and fetches are counted. None takes the study's.
    pub resolution: Option<UVec2>,
    /// The cost that the Pareto front is drawn for. None takes time, or fetches on a software renderer.
    pub axis: Option<CostAxis>,
    /// The sides of the maps to try. Fit, cascades and biases are the active variant's.
    pub map_sizes: Vec<u32>,
    /// The filters to try. Empty means all.
    pub filters: BTreeSet<String>,
    /// Whether the front's time and shimmer are measured even where no limit needs them.
    pub measures_front: bool,
    /// Whether every candidate is timed, even where neither the axis nor a limit needs that.
    pub times_all: bool,
}

impl Default for RecommendOptions {
    fn default() -> Self {
        Self {
            softness: None,
            max_shimmer: None,
            max_ms: None,
            max_megabytes: None,
            resolution: None,
            axis: None,
            map_sizes: vec![512, 1024, 2048],
            filters: BTreeSet::new(),
            measures_front: false,
            times_all: false,
        }
    }
}

/// One filter on one map. It is tuned unless it was too slow or outclassed before that.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Ready to add to the study.
    pub variant: Variant,
    /// Its error and memory, and its shimmer and times if they were needed.
    pub reading: Reading,
    /// Its error in percent.
    pub error: f64,
    /// Its cost on the recommendation's axis.
    pub cost: f64,
    /// Why it does not qualify, if it does not.
    pub objection: Option<String>,
    /// Whether it qualifies, and no other that does has both less error and less cost.
    pub is_on_front: bool,
}

impl Candidate {
    /// A few words on where it stands, or none if it qualifies but is beaten.
    pub fn remark(&self) -> &str {
        self.objection.as_deref().unwrap_or(if self.is_on_front { "Pareto front" } else { "" })
    }
}

/// Every candidate, cheapest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Recommendation {
    /// The study with the light as soft as was asked, which is what the errors refer to.
    pub study: Study,
    /// What the candidates' costs count.
    pub axis: CostAxis,
    /// From the cheapest to the dearest.
    pub candidates: Vec<Candidate>,
    /// What the user should know, in plain sentences.
    pub findings: Vec<String>,
}

impl Recommendation {
    /// The qualifying candidate with the least error.
    pub fn best(&self) -> Option<&Candidate> {
        self.candidates.iter().rfind(|candidate| candidate.is_on_front)
    }

    /// Each candidate's measures, as a table takes them.
    pub fn readings(&self) -> Vec<Reading> {
        self.candidates.iter().map(|candidate| candidate.reading.clone()).collect()
    }

    /// The study with the Pareto front as its variants, and the best one active. None if nothing qualifies.
    pub fn study_of_front(&self) -> Option<Study> {
        self.best()?;
        let mut study = self.study.clone();
        let front = self.candidates.iter().filter(|candidate| candidate.is_on_front);
        study.replace_variants(front.map(|candidate| candidate.variant.clone()).collect());
        study.activate(usize::MAX);
        Some(study)
    }
}

/// Weighs each filter of `library` on each map, for the softness and within the limits of `options`.
pub fn recommend(
    task: &mut Task<'_>,
    library: &Library,
    options: &RecommendOptions,
) -> Result<Recommendation, MeasureError> {
    let (mut study, kind) = (task.study.clone(), task.shot.light.emitter.kind);
    match options.softness {
        Some(angle) if kind == LightKind::Sun => study.light.angle = angle,
        Some(radius) => study.light.radius = radius,
        None => {}
    }
    let device = task.renderer.gl().info().clone();
    let axis = options.axis.unwrap_or(if device.is_software() { CostAxis::Fetches } else { CostAxis::Time });
    let mut filters = wanted_filters(task, library, options)?;
    let is_unpriced =
        |filter: &mut Arc<Technique>| axis == CostAxis::Fetches && filter.needs.contains(&Need::SampleLists);
    let unpriced: Vec<_> = filters.extract_if(.., is_unpriced).collect();
    let sizes: BTreeSet<u32> = options.map_sizes.iter().copied().collect();

    task.announce(0.0, "tracing the truth")?;
    let judge = task.judge(&Shot::new(&study, task.shot.scene.0.clone()), search_size(study.picture.size()))?;
    let resolution = options.resolution.unwrap_or(study.picture.size());
    let mut contest = Contest { task, judge, options, axis, resolution };
    let mut candidates = Vec::new();
    for (index, filter) in filters.iter().enumerate() {
        let share = SCREENING_SHARE * index as f32 / filters.len() as f32;
        contest.task.announce(share, &format!("trying {}", filter.name))?;
        candidates.extend(contest.screen(filter, &sizes)?);
    }
    sort_by_cost(&mut candidates);
    contest.hold_finals(&mut candidates, SCREENING_SHARE)?;
    mark_front(&mut candidates);
    for candidate in candidates.iter_mut().filter(|candidate| options.measures_front && candidate.is_on_front) {
        contest.time(&candidate.variant, &mut candidate.reading)?;
        contest.shimmer(&candidate.variant, &mut candidate.reading)?;
    }

    let over_budget = filters.len() * sizes.len() - candidates.len();
    let mut found = Recommendation { study, axis, candidates, findings: Vec::new() };
    let mut findings = vec![match found.best() {
        Some(best) => describe(best, found.study.active(), kind, library),
        None => "No candidate is clean and within the limits. Raise them, or try other map sizes.".to_owned(),
    }];
    if over_budget > 0 {
        findings.push(format!("Candidates left out as over the budget of time or memory: {over_budget}."));
    }
    for filter in unpriced {
        findings.push(format!("{} is left out, since its cost is not in fetches.", filter.name));
    }
    if device.is_software() {
        findings.push(format!(
            "{} draws in software, so its times do not carry over to a GPU. Texture fetches do.",
            device.renderer
        ));
    }
    found.findings = findings;
    Ok(found)
}

/// The filters that `options` asks for and that work with this light and this driver.
fn wanted_filters(
    task: &Task<'_>,
    library: &Library,
    options: &RecommendOptions,
) -> Result<Vec<Arc<Technique>>, MeasureError> {
    let version = task.renderer.glsl(task.shot)?;
    // An engine's model is a filter that brings its own bias.
    let is_wanted = |filter: &&Arc<Technique>| {
        if options.filters.is_empty() { !filter.is_biased() } else { options.filters.contains(&filter.name) }
    };
    let works = |filter: &&Arc<Technique>| {
        let mut variant = task.study.active().clone();
        variant.choose(Role::Filter, std::slice::from_ref(filter));
        filter.min_glsl <= version && variant.ruled_out(&filter.only, task.shot.light.emitter.kind).is_none()
    };
    Ok(library.with_role(Role::Filter).filter(is_wanted).filter(works).cloned().collect())
}

/// `variant` with a stack of built-in `biases` in place of its own.
fn with_biases(variant: &Variant, biases: &str) -> Variant {
    let mut variant = variant.clone();
    variant.set("bias", biases, Library::built_in()).expect("these biases are built in");
    variant
}

fn sort_by_cost(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost).then(a.error.total_cmp(&b.error)));
}

/// Sorts by cost, and marks each qualifying candidate that has less error than all cheaper ones.
fn mark_front(candidates: &mut [Candidate]) {
    sort_by_cost(candidates);
    let mut least = f64::INFINITY;
    for candidate in candidates.iter_mut().filter(|candidate| candidate.objection.is_none()) {
        candidate.is_on_front = candidate.error < least;
        least = least.min(candidate.error);
    }
}

/// Names the winner, and the fewest keys that make it from the user's `own` variant.
fn describe(best: &Candidate, own: &Variant, kind: LightKind, library: &Library) -> String {
    let (mut changed, mut keys) = (own.clone(), Vec::new());
    for assignment in best.variant.assignments_in_effect(kind) {
        let (key, value) = &assignment;
        if !changed.assignments().contains(&assignment) && changed.set(key, value, library).is_ok() {
            keys.push(format!("{key}={value}"));
        }
    }
    let how = if keys.is_empty() { "It is the active variant".to_owned() } else { format!("Set {}", keys.join(" ")) };
    format!("{} has the least error within the limits: {:.3}%. {how}.", best.variant.name, best.error)
}
