//! Tunes each filter on several maps, and finds those that give the least error for their cost.

use std::collections::BTreeSet;

use glam::UVec2;

use super::tune::{Freedom, Jury, Knob, Trial, search_size};
use super::{Cost, Faults, Judge, MeasureError, Reading, Task, TuneOptions, shimmer};
use crate::scene::LightKind;
use crate::study::{Shot, Study, Variant};
use crate::technique::{Circumstance, Configured, Library, Need, Role, Section, Value, significant};

/// The bias under which widths are compared, since it follows the width by itself.
const FOLLOWING_BIAS: &str = "bias=auto";
/// The biases that are tuned for a filter that the user's own leave with acne.
const SECOND_BIASES: &str = "bias=normal-offset,constant";
/// The widths that are tried for a filter, spread over its slider.
const WIDTHS: u32 = 6;

/// What is plotted against error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CostAxis {
    /// Milliseconds for the depth pass, the prefilter and the lookup
    Time,
    /// Texture fetches for each pixel, which are the same on any GPU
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
        }
    }
}

/// One filter on one map, tuned.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Ready to add to the study.
    pub variant: Variant,
    /// Its error, shimmer, times and memory.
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

    /// The study with the Pareto front as its variants, and the best one active.
    pub fn study_of_front(&self) -> Study {
        let mut study = self.study.clone();
        let front = self.candidates.iter().filter(|candidate| candidate.is_on_front);
        study.replace_variants(front.map(|candidate| candidate.variant.clone()).collect());
        study.activate(usize::MAX);
        study
    }
}

/// Tunes each filter of `library` in turn, for the softness and within the limits of `options`.
pub fn recommend(
    task: &mut Task<'_>,
    library: &Library,
    options: &RecommendOptions,
) -> Result<Recommendation, MeasureError> {
    let (mut study, kind) = (task.study.clone(), task.shot.light.emitter.kind);
    if let Some(softness) = options.softness {
        *(if kind == LightKind::Sun { &mut study.light.angle } else { &mut study.light.radius }) = softness;
    }
    let shot = Shot::new(&study, task.shot.scene.0.clone());
    let device = task.renderer.gl().info().clone();
    let axis = options.axis.unwrap_or(if device.is_software() { CostAxis::Fetches } else { CostAxis::Time });
    let resolution = options.resolution.unwrap_or(study.picture.size());

    task.announce(0.0, "tracing the truth")?;
    let mut judge = task.judge(&shot, search_size(study.picture.size()))?;
    let starts = starting_points(task, library, options)?;
    let mut candidates = Vec::new();
    for start in &starts {
        task.announce(candidates.len() as f32 / starts.len() as f32, &format!("tuning {}", start.name))?;
        let tuned = tuned_for(task, &mut judge, start)?;
        let (mut reading, _) = Reading::quick(&mut judge, task.renderer, &tuned.variant, task.checkpoint)?;
        reading.shimmer = shimmer(&judge, task.renderer, &tuned.variant, task.checkpoint)?;
        let shadow = task.renderer.shadow(&shot, &tuned.variant, resolution)?;
        let ms =
            reading.cost.insert(Cost::measure(task.renderer, &shot, &shadow, resolution, task.checkpoint)?).total();
        let megabytes = reading.bytes as f64 / 1e6;
        let is_traced = tuned.variant.filter().technique().needs.contains(&Need::SampleLists);
        let over = |figure: f64, limit: Option<f64>| limit.is_some_and(|limit| figure > limit);
        let objections = [
            (over(ms, options.max_ms), "too slow"),
            (over(megabytes, options.max_megabytes), "too large"),
            (over(reading.shimmer.unwrap_or(0.0), options.max_shimmer), "shimmers"),
            (axis == CostAxis::Fetches && is_traced, "its cost is not in fetches"),
            (!tuned.verdict.is_acceptable(), "shows acne"),
        ];
        candidates.push(Candidate {
            error: reading.score.error.ok_or(MeasureError::NothingScored)?.total(),
            cost: match axis {
                CostAxis::Time => ms,
                CostAxis::Fetches => {
                    task.renderer.census(&shot, &shadow, resolution)?.map_or(0.0, |census| census.fetches)
                }
                CostAxis::Memory => megabytes,
            },
            objection: objections.into_iter().find_map(|(applies, words)| applies.then(|| words.to_owned())),
            is_on_front: false,
            variant: tuned.variant,
            reading,
        });
    }
    mark_front(&mut candidates);

    let mut recommendation = Recommendation { study, axis, candidates, findings: Vec::new() };
    recommendation.findings.push(match recommendation.best() {
        Some(best) => format!("{} has the least error within the limits: {:.3}%.", best.variant.name, best.error),
        None => "No candidate is clean and within the limits. Raise them, or try other map sizes.".to_owned(),
    });
    if device.is_software() {
        recommendation.findings.push(format!(
            "{} draws in software, so its times do not carry over to a GPU. Texture fetches do.",
            device.renderer
        ));
    }
    Ok(recommendation)
}

/// Each filter at its defaults on each map, the filters of one map together so that they share it.
fn starting_points(
    task: &Task<'_>,
    library: &Library,
    options: &RecommendOptions,
) -> Result<Vec<Variant>, MeasureError> {
    let (base, version) = (task.study.active(), task.renderer.glsl(task.shot)?);
    let mut starts = Vec::new();
    for &size in &options.map_sizes {
        for filter in library.with_role(Role::Filter).filter(|filter| filter.min_glsl <= version) {
            let mut variant = base.clone();
            variant.choose(Role::Filter, std::slice::from_ref(filter));
            *variant.configured(filter) = Configured::new(filter.clone());
            (variant.name, variant.map.size) = (format!("{} at {size}", filter.name), Some(size));
            // An engine's model is a filter that brings its own bias.
            let is_wanted = options.filters.contains(&filter.name) || options.filters.is_empty() && !filter.is_biased();
            if is_wanted && variant.ruled_out(&filter.only, task.shot.light.emitter.kind).is_none() {
                starts.push(variant);
            }
        }
    }
    Ok(starts)
}

/// `start` at the softness of `judge`'s light, with its biases and its filter's trade-offs tuned.
fn tuned_for(task: &mut Task<'_>, judge: &mut Judge, start: &Variant) -> Result<Trial, MeasureError> {
    let with = |variant: &Variant, biases| {
        let mut variant = variant.clone();
        variant.set_all(biases, Library::built_in()).expect("these biases are tested");
        variant
    };
    let mut widened = match_softness(task, judge, &with(start, FOLLOWING_BIAS))?;
    let own: Vec<_> = start.with_role(Role::Bias).map(|bias| bias.technique().clone()).collect();
    widened.choose(Role::Bias, &own);

    let kind = task.shot.light.emitter.kind;
    let mut jury = Jury::new(task, std::slice::from_mut(judge), &|_| {});
    let mut search = |variant: &Variant| {
        let freedom = Freedom::new(Knob::all(variant, kind, &BTreeSet::new()), Vec::new());
        jury.search(variant, &freedom, TuneOptions::default().margin)
    };
    let mut best = search(&widened)?;
    if !best.verdict.is_acceptable() {
        best.improve(search(&with(&widened, SECOND_BIASES))?);
    }
    Ok(best)
}

/// `start` with its filter and its blur at the widths that come closest to the truth's penumbra.
fn match_softness(task: &mut Task<'_>, judge: &mut Judge, start: &Variant) -> Result<Variant, MeasureError> {
    let filter = start.filter();
    let mut keys: Vec<_> = filter.technique().widths().map(|index| filter.key(index)).collect();
    keys.extend(start.meets(Circumstance::Encoded, task.shot.light.emitter.kind).then(|| "prefilter.blur".to_owned()));

    let mut study = task.study.clone();
    *study.active_mut() = start.clone();
    for key in keys {
        let Some((section, index)) = study.find(&key) else { continue };
        let parameter = section.parameters()[index].clone();
        let Some(range) = parameter.bounds() else { continue };
        // Squaring gives narrow widths, where a step matters most, more of the tries.
        let at = |step| significant(range.at((f64::from(step) / f64::from(WIDTHS - 1)).powi(2)), 2);
        let mut widths: Vec<Value> = (0..WIDTHS).filter_map(|step| parameter.nearest(at(step))).collect();
        widths.dedup();
        let (mut least, mut trying) = (f64::INFINITY, study.clone());
        for width in widths {
            trying.assign(&key, width);
            let error = Faults::of(task, judge, trying.active())?.error.total();
            // Error has one valley, and the widest filters are by far the slowest to try.
            if error > least {
                break;
            }
            (least, study) = (error, trying.clone());
        }
    }
    Ok(study.active().clone())
}

/// Sorts by cost, and marks each qualifying candidate that has less error than all cheaper ones.
fn mark_front(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost).then(a.error.total_cmp(&b.error)));
    let mut least = f64::INFINITY;
    for candidate in candidates.iter_mut().filter(|candidate| candidate.objection.is_none()) {
        candidate.is_on_front = candidate.error < least;
        least = least.min(candidate.error);
    }
}
