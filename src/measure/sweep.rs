//! The error classes as one key moves through a range.

use std::sync::Arc;

use super::{Judge, MeasureError, Reading, Task};
use crate::scene::Scene;
use crate::study::{KeyError, STACK_KEYS, Shot, Study};
use crate::technique::{Kind, Library, Range, Value, significant};

/// The one numeric key that cannot be swept, since it takes effect when the file is read.
const SCENE_INDEX: &str = "scene.index";
/// A logarithmic key is swept evenly anyway unless its ends are more than this ratio apart.
const LOGARITHMIC_RATIO: f64 = 4.0;
/// A logarithmic sweep from 0 goes on from this share of its far end.
const SMALLEST_SHARE: f64 = 1e-3;

/// A key and the values that it is to take.
#[derive(Clone, Debug, PartialEq)]
pub struct SweepPlan {
    key: String,
    steps: u32,
    values: Vec<Value>,
    is_logarithmic: bool,
}

/// The measures at one value of the key.
#[derive(Clone, Debug, PartialEq)]
pub struct SweepPoint {
    /// The value. It prints as [`Study::set`] takes it.
    pub value: Value,
    /// Its error and memory, under the name `KEY=VALUE`.
    pub reading: Reading,
}

/// The result of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The key that was swept.
    pub key: String,
    /// How many values were asked for. A key of whole numbers may have fewer.
    pub steps: u32,
    /// Whether the values are spaced by ratio, apart from a 0 at one end.
    pub is_logarithmic: bool,
    /// From the lowest value to the highest.
    pub points: Vec<SweepPoint>,
}

impl SweepPlan {
    /// The count of values that shows a valley without a long wait.
    pub const STEPS: u32 = 17;

    /// Up to `steps` valid values of `key` between `ends`, or over its whole range, spaced as its slider is.
    pub fn new(study: &Study, key: &str, ends: Option<[f64; 2]>, steps: u32) -> Result<Self, KeyError> {
        let invalid = |cause| KeyError::Invalid { key: key.to_owned(), cause };
        let place = study.find(key).filter(|_| key != SCENE_INDEX);
        let parameter = place.map(|(section, index)| &section.parameters()[index]);
        let Some((parameter, bounds)) = parameter.and_then(|parameter| Some((parameter, parameter.bounds()?))) else {
            return Err(invalid(why_not(study, key)));
        };
        let [from, to] = ends.unwrap_or([bounds.min, bounds.max]);
        if from == to || ![from, to].iter().all(|end| (bounds.min..=bounds.max).contains(end)) {
            let Range { min, max, .. } = bounds;
            return Err(invalid(format!("the ends of a sweep must differ, and lie from {min} to {max}")));
        }
        // A range that lies below 0, as some engines' biases do, is spaced as its mirror image.
        let sign = if from.max(to) <= 0.0 { -1.0 } else { 1.0 };
        let range = part_of(bounds, sign * from, sign * to);
        let is_whole = matches!(parameter.kind, Kind::Integer { .. });
        // Adding zero turns -0 into 0.
        let mut numbers: Vec<f64> = spread_over(range, steps, is_whole).map(|number| sign * number + 0.0).collect();
        numbers.sort_by(f64::total_cmp);
        let mut values: Vec<_> = numbers.into_iter().filter_map(|number| parameter.nearest(number)).collect();
        values.dedup();
        Ok(Self { key: key.to_owned(), steps, values, is_logarithmic: range.logarithmic_from.is_some() })
    }

    /// Every key that can be swept: the active variant's numbers, then the study's.
    pub fn keys(study: &Study) -> Vec<String> {
        let sections = study.active().sections().chain(study.sections());
        let places = sections.flat_map(|section| (0..section.parameters().len()).map(move |index| (section, index)));
        let numeric = places.filter(|(section, index)| section.parameters()[*index].bounds().is_some());
        numeric.map(|(section, index)| section.key(index)).filter(|key| key != SCENE_INDEX).collect()
    }

    /// Scores the active variant at each value. `scene` is posed again if the key asks for that.
    pub fn run(&self, task: &mut Task<'_>, scene: &Scene) -> Result<Sweep, MeasureError> {
        let (mut study, mut points) = (task.study.clone(), Vec::new());
        let mut known: Option<Judge> = None;
        for value in &self.values {
            let name = format!("{}={value}", self.key);
            task.announce(points.len() as f32 / self.values.len() as f32, &name)?;
            study.assign(&self.key, value.clone());
            let tracer = if study.scene == task.study.scene {
                task.tracer.clone()
            } else {
                Arc::new(task.tracer.reposed(Arc::new(scene.pose(&study.scene.pose(scene)))))
            };
            let (shot, size) = (Shot::new(&study, tracer.scene().clone()), study.picture.size());
            let mut judge = match known.take_if(|judge| judge.adopt(&shot, size)) {
                Some(judge) => judge,
                None => Judge::start(task.renderer, &shot, size, tracer, task.checkpoint)?,
            };
            judge.converge(task.checkpoint)?;
            let (mut reading, _) = Reading::quick(&mut judge, task.renderer, study.active(), task.checkpoint)?;
            reading.name = name;
            points.push(SweepPoint { value: value.clone(), reading });
            known = Some(judge);
        }
        Ok(Sweep { key: self.key.clone(), steps: self.steps, is_logarithmic: self.is_logarithmic, points })
    }
}

/// Why `key` cannot be swept, and what to do about it.
fn why_not(study: &Study, key: &str) -> String {
    let library = study.library(Library::built_in());
    let technique = key.split_once('.').and_then(|(name, _)| library.find(name));
    let unused =
        technique.filter(|&technique| study.active().techniques().iter().all(|used| used.technique() != technique));
    let chooser = unused.and_then(|technique| STACK_KEYS.iter().find(|(_, role)| *role == technique.role));
    match unused.zip(chooser) {
        Some((technique, (stack, _))) => format!("`{0}` is not in use; set {stack}={0} to sweep it", technique.name),
        None => format!("it is not a number that is in use; sweep one of {}", SweepPlan::keys(study).join(", ")),
    }
}

/// The part of a slider between two ends. It is logarithmic if the slider is, and the ends are far apart.
fn part_of(slider: Range, from: f64, to: f64) -> Range {
    let (min, max) = (from.min(to), from.max(to));
    let smallest = slider.logarithmic_from.map(|least| if min > 0.0 { min } else { least.max(SMALLEST_SHARE * max) });
    Range { min, max, logarithmic_from: smallest.filter(|smallest| min >= 0.0 && max > LOGARITHMIC_RATIO * smallest) }
}

/// Both ends of `range` and the places between, `steps` in all, with just enough digits to tell them apart.
fn spread_over(range: Range, steps: u32, is_whole: bool) -> impl Iterator<Item = f64> {
    let (Range { min, max, .. }, last) = (range, steps.max(2) - 1);
    let steps_from_zero = max.max(-min) / (max - min) * f64::from(last);
    let digits = (steps_from_zero.log10().ceil().clamp(1.0, 14.0) as usize + 1).max(if is_whole { 9 } else { 3 });
    let at = move |step| significant(range.at(f64::from(step) / f64::from(last)), digits).clamp(min, max);
    [min, max].into_iter().chain((1..last).map(at))
}

impl Sweep {
    /// The point with the least error, if any is scored.
    pub fn best(&self) -> Option<&SweepPoint> {
        let scored = self.points.iter().filter_map(|point| Some((point, point.reading.error()?)));
        scored.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point)
    }

    /// A sentence on where the error is least, if anything is scored.
    pub fn finding(&self) -> Option<String> {
        self.best().map(|best| format!("The least error is at {}.", best.reading.name))
    }

    /// Each point's measures, as a table takes them.
    pub fn readings(&self) -> Vec<Reading> {
        self.points.iter().map(|point| point.reading.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::SceneSource;

    fn values(key: &str, ends: [f64; 2], steps: u32) -> Result<String, KeyError> {
        let mut study = Study::new(SceneSource::default());
        study.set_all("bias=constant filter=pcf", Library::built_in()).unwrap();
        let plan = SweepPlan::new(&study, key, Some(ends), steps)?;
        Ok(plan.values.iter().map(Value::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn values_are_valid_and_spaced_as_the_slider_is() {
        assert_eq!(values("constant.depth", [0.0, 0.01], 4).unwrap(), "0 0.0001 0.001 0.01");
        assert_eq!(values("map.size", [2048.0, 256.0], 4).unwrap(), "256 512 1024 2048");
        assert_eq!(values("light.elevation", [-10.0, 80.0], 4).unwrap(), "-10 20 50 80");
        assert_eq!(values("light.elevation", [10.001, 10.003], 3).unwrap(), "10.001 10.002 10.003");
        assert_eq!(values("pcf.size", [3.0, 9.0], 17).unwrap(), "3 5 7 9");
    }

    #[test]
    fn what_cannot_be_swept_is_refused_with_what_can() {
        for (key, ends, message) in [
            ("map.fit", [0.0, 1.0], "constant.depth"),
            ("esm.exponent", [1.0, 9.0], "set filter=esm"),
            ("constant.depth", [0.0, 5.0], "from 0 to 0.1"),
            ("constant.depth", [0.0, f64::NAN], "from 0 to 0.1"),
            ("constant.depth", [0.1, 0.1], "differ"),
        ] {
            assert!(values(key, ends, 5).unwrap_err().to_string().contains(message), "{key}");
        }
    }
}
