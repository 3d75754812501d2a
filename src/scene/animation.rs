//! Keyframe animation, as in appendix C of the glTF 2.0 specification.

use std::collections::BTreeMap;

use glam::{DAffine3, DQuat, DVec3, DVec4};

/// One animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// Never empty.
    pub name: String,
    /// The time of its last key, in seconds.
    pub duration: f64,
    /// What it does to each node that it moves.
    pub tracks: BTreeMap<usize, Track>,
}

/// What a clip does to one node.
#[derive(Clone, Debug)]
pub struct Track {
    /// The node's own scale, rotation and translation, which hold where there is no curve.
    pub rest: (DVec3, DQuat, DVec3),
    /// Three numbers a key.
    pub scale: Option<Curve>,
    /// A quaternion a key.
    pub rotation: Option<Curve>,
    /// Three numbers a key.
    pub translation: Option<Curve>,
    /// A number a key for each morph target.
    pub morph_weights: Option<Curve>,
}

/// How a curve gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It jumps on reaching the next.
    Step,
    /// In a straight line, or along the shorter arc for a rotation.
    Linear,
    /// By a Hermite spline. Each key holds an in-tangent, a value and an out-tangent.
    Cubic,
}

/// A few numbers that change with time.
#[derive(Clone, Debug)]
pub struct Curve {
    interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<f32>,
    width: usize,
}

/// Where a time falls among a curve's keys.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    fraction: f64,
    seconds: f64,
}

impl Track {
    /// `parent_from_node` at `time`, if the track changes it.
    pub(super) fn transform_at(&self, time: f64) -> Option<DAffine3> {
        self.scale.as_ref().or(self.rotation.as_ref()).or(self.translation.as_ref())?;
        let (scale, rotation, translation) = self.rest;
        Some(DAffine3::from_scale_rotation_translation(
            self.scale.as_ref().map_or(scale, |curve| curve.vector_at(time)),
            self.rotation.as_ref().map_or(rotation, |curve| curve.rotation_at(time)),
            self.translation.as_ref().map_or(translation, |curve| curve.vector_at(time)),
        ))
    }

    /// The morph weights at `time`, if the track changes them.
    pub(super) fn morph_weights_at(&self, time: f64) -> Option<Vec<f32>> {
        let curve = self.morph_weights.as_ref()?;
        let span = curve.span_at(time);
        Some((0..curve.width).map(|lane| curve.interpolate(span, lane) as f32).collect())
    }
}

impl Curve {
    /// A curve of `width` numbers, if `times` is in order, `values` fits it and all are finite.
    pub fn new(interpolation: Interpolation, times: Vec<f32>, values: Vec<f32>, width: usize) -> Option<Self> {
        let entries_per_key = if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let sound = !values.is_empty()
            && values.len() == times.len() * entries_per_key * width
            && times.is_sorted()
            && times.iter().chain(&values).all(|number| number.is_finite());
        sound.then_some(Self { interpolation, times, values, width })
    }

    /// The time of the last key.
    pub fn end(&self) -> f64 {
        self.times[self.times.len() - 1].into()
    }

    fn span_at(&self, time: f64) -> Span {
        // Compared as stored, so that a time typed as 0.1 has reached a key written as 0.1.
        let passed = self.times.partition_point(|&key| key <= time as f32);
        let (from, to) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let start = f64::from(self.times[from]);
        let seconds = f64::from(self.times[to]) - start;
        let fraction = if from == to { 0.0 } else { ((time - start) / seconds).clamp(0.0, 1.0) };
        Span { from, to, fraction, seconds }
    }

    fn entry(&self, entry: usize, lane: usize) -> f64 {
        self.values[entry * self.width + lane].into()
    }

    fn interpolate(&self, Span { from, to, fraction: t, seconds }: Span, lane: usize) -> f64 {
        let entry = |entry| self.entry(entry, lane);
        match self.interpolation {
            Interpolation::Step => entry(from),
            Interpolation::Linear => entry(from) + (entry(to) - entry(from)) * t,
            Interpolation::Cubic => {
                let (start, leaving) = (entry(3 * from + 1), entry(3 * from + 2));
                let (arriving, end) = (entry(3 * to), entry(3 * to + 1));
                let eased = t * t * (3.0 - 2.0 * t);
                start + (end - start) * eased + seconds * t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
            }
        }
    }

    fn vector_at(&self, time: f64) -> DVec3 {
        let span = self.span_at(time);
        DVec3::from_array(std::array::from_fn(|lane| self.interpolate(span, lane)))
    }

    fn rotation_at(&self, time: f64) -> DQuat {
        let span = self.span_at(time);
        if self.interpolation == Interpolation::Linear {
            let key = |key| unit_quaternion(std::array::from_fn(|lane| self.entry(key, lane)));
            key(span.from).slerp(key(span.to), span.fraction).normalize()
        } else {
            unit_quaternion(std::array::from_fn(|lane| self.interpolate(span, lane)))
        }
    }
}

/// The rotation that `xyzw` stands for at any length. Zero stands for none.
pub(super) fn unit_quaternion(xyzw: [f64; 4]) -> DQuat {
    DQuat::from_vec4(DVec4::from_array(xyzw).normalize_or(DVec4::W))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_8;

    use super::*;

    fn scalar_at(curve: &Curve, time: f64) -> f64 {
        curve.interpolate(curve.span_at(time), 0)
    }

    #[test]
    fn step_and_linear_curves_hold_their_ends() {
        let curve = |kind| Curve::new(kind, vec![0.1, 0.3, 1.3], vec![10.0, 20.0, 40.0], 1).unwrap();
        for (time, step, linear) in [(-5.0, 10.0, 10.0), (0.3, 20.0, 20.0), (0.8, 20.0, 30.0), (9.0, 40.0, 40.0)] {
            assert_eq!(scalar_at(&curve(Interpolation::Step), time), step);
            assert!((scalar_at(&curve(Interpolation::Linear), time) - linear).abs() < 1e-5);
        }
    }

    #[test]
    fn a_cubic_curve_reproduces_a_cubic() {
        // t^3 and its slope, at 1 and 3.
        let curve =
            Curve::new(Interpolation::Cubic, vec![1.0, 3.0], vec![99.0, 1.0, 3.0, 27.0, 27.0, 99.0], 1).unwrap();
        for time in [1.0, 1.25, 2.0, 2.9, 3.0] {
            assert!((scalar_at(&curve, time) - f64::powi(time, 3)).abs() < 1e-12);
        }
    }

    #[test]
    fn rotations_take_the_shorter_arc_at_a_steady_rate() {
        let quarter_turn_negated = [0.0, -1.0, 0.0, -1.0];
        let keys = [[0.0, 0.0, 0.0, 1.0], quarter_turn_negated].concat();
        let curve = Curve::new(Interpolation::Linear, vec![0.0, 1.0], keys, 4).unwrap();
        assert!(curve.rotation_at(0.25).angle_between(DQuat::from_rotation_y(FRAC_PI_8)) < 1e-6);
    }

    #[test]
    fn two_keys_at_one_time_make_a_jump() {
        let curve = Curve::new(Interpolation::Linear, vec![0.0, 1.0, 1.0], vec![0.0, 2.0, 7.0], 1).unwrap();
        assert_eq!([0.5, 1.0].map(|time| scalar_at(&curve, time)), [1.0, 7.0]);
    }

    #[test]
    fn unsound_keys_make_no_curve() {
        for (times, values) in [
            (vec![], vec![]),
            (vec![0.0, 1.0], vec![0.0]),
            (vec![1.0, 0.0], vec![0.0, 0.0]),
            (vec![0.0], vec![f32::NAN]),
        ] {
            assert!(Curve::new(Interpolation::Linear, times, values, 1).is_none());
        }
    }
}
