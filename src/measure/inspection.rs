//! Explains one pixel: a cross-section through its lookup, its numbers, and the cause of its error.

use glam::{UVec2, Vec2, Vec3};

use super::ErrorClass;
use crate::render::{Probe, ProbeTap, ReferencePixel, RenderError, Renderer, Shadow};
use crate::study::Shot;
use crate::truth::{MIN_COSINE, Tracer};

/// The cross-section shows this many texels past the filter's reach.
const SECTION_MARGIN: f32 = 2.0;
/// A difference of visibility that is smaller than this is not called wrong.
const VISIBLE_ERROR: f32 = 0.02;

/// One pixel under one variant.
///
/// Points of the cross-section are in scene units from the surface point: x along the cut, which
/// runs down the surface's slope, and y toward the light.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    /// The surface point.
    pub position: Vec3,
    /// The first surface that the light meets along the cut, in unbroken runs. It needs a tracer.
    pub true_surface: Vec<Vec<Vec2>>,
    /// The ends of the receiver's tangent plane along the cut.
    pub plane: [Vec2; 2],
    /// The stored depths along the cut, in unbroken runs.
    pub staircase: Vec<Vec<Vec2>>,
    /// Every comparison, projected onto the cut.
    pub taps: Vec<Tap>,
    /// The point that the filter was given.
    pub biased: Vec2,
    /// The bias in stored depth.
    pub bias_depth: f32,
    /// How far the bias lifted the point clear of its own plane, along the light, in scene units.
    pub bias_distance: f32,
    /// The angle between the face's normal and the light, in degrees.
    pub slope_degrees: f32,
    /// A texel's width and height in scene units.
    pub texel_extent: Vec2,
    /// The cascade or face, from 0.
    pub layer: usize,
    /// The variant's answer.
    pub visibility: f32,
}

/// One comparison of a lookup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tap {
    /// The depth that the receiver was given there.
    pub compared: Vec2,
    /// The height of the depth that is stored there, unless the texel is empty.
    pub stored: Option<f32>,
    /// Whether the receiver is at or above that.
    pub is_lit: bool,
}

impl Inspection {
    /// Runs `shadow`'s lookup for a pixel of a picture of `size`, unless that shows the background.
    pub fn new(
        renderer: &mut Renderer,
        shot: &Shot,
        shadow: &Shadow,
        size: UVec2,
        pixel: UVec2,
        tracer: Option<&Tracer>,
    ) -> Result<Option<Self>, RenderError> {
        let probe = renderer.probe(shot, shadow, size, pixel, shadow.reach() + SECTION_MARGIN)?;
        Ok(probe.map(|probe| Self::of(&probe, shot, tracer)))
    }

    fn of(probe: &Probe, shot: &Shot, tracer: Option<&Tracer>) -> Self {
        let (index, layer) = probe.layer;
        let distance = layer.distance_to(probe.position);
        let along = |texel: Vec2| {
            (texel - probe.unbiased.truncate()).dot(probe.downhill) * (probe.downhill * probe.texel_extent).length()
        };
        // Taken from the probe's own depth, so that rounding in the position cannot shift the two apart.
        let height = |depth: f32| layer.distance_from_depth(probe.unbiased.z) - layer.distance_from_depth(depth);
        let stored_height = |depth: f32| (depth < 1.0).then(|| height(depth));
        let ray = |texel: Vec2| {
            let origin = layer.position_at(texel, layer.near);
            (origin, layer.position_at(texel, layer.far) - origin)
        };
        let on_plane = |texel: Vec2| {
            let (origin, direction) = ray(texel);
            let share = probe.face_normal.dot(probe.position - origin) / probe.face_normal.dot(direction);
            Vec2::new(along(texel), distance - layer.distance_to(origin + direction * share))
        };
        let traced = |texel: Vec2| {
            let (origin, direction) = ray(texel);
            Some(distance - layer.distance_to(tracer?.cast(origin, direction.normalize())?.position))
        };
        let runs = |height_at: &dyn Fn(usize) -> Option<f32>| {
            let points: Vec<_> = probe
                .section
                .iter()
                .enumerate()
                .map(|(index, sample)| Some(Vec2::new(along(sample.position), height_at(index)?)))
                .collect();
            points
                .split(Option::is_none)
                .filter(|run| !run.is_empty())
                .map(|run| run.iter().flatten().copied().collect())
                .collect()
        };
        let tap = |tap: &ProbeTap| Tap {
            compared: Vec2::new(along(tap.texel.position), height(tap.compared)),
            stored: stored_height(tap.texel.stored),
            is_lit: tap.is_lit(),
        };
        let biased = Vec2::new(along(probe.biased.truncate()), height(probe.biased.z));
        // Under a thousandth of a texel is rounding, and would make no bias look like some.
        let clearance = biased.y - on_plane(probe.biased.truncate()).y;
        let bias_distance = if clearance.abs() < 1e-3 * probe.texel_extent.max_element() { 0.0 } else { clearance };
        Self {
            position: probe.position,
            true_surface: runs(&|index| traced(probe.section[index].position)),
            plane: [0, probe.section.len() - 1].map(|index| on_plane(probe.section[index].position)),
            staircase: runs(&|index| stored_height(probe.section[index].stored)),
            taps: probe.taps.iter().map(tap).collect(),
            biased,
            bias_depth: bias_distance / layer.units_per_depth(distance),
            bias_distance,
            slope_degrees: probe.face_normal.angle_between(shot.light.seen_from(probe.position).0).to_degrees(),
            texel_extent: probe.texel_extent,
            layer: index,
            visibility: probe.visibility,
        }
    }

    /// The class of this pixel's error against `truth`, if it is scored and visibly wrong.
    pub fn error_class(&self, truth: ReferencePixel) -> Option<ErrorClass> {
        let excess = self.visibility - truth.visibility;
        let [too_dark, too_light] = truth.classes.filter(|_| excess.abs() > VISIBLE_ERROR)?;
        ErrorClass::ALL.get(usize::from(if excess > 0.0 { too_light } else { too_dark })).copied()
    }

    /// Why the pixel is right or wrong, in a sentence or two.
    pub fn cause(&self, truth: ReferencePixel) -> String {
        let (blocked, taps) = (self.taps.iter().filter(|tap| !tap.is_lit).count(), self.taps.len());
        let texels =
            if taps == 1 { "the texel holds".to_owned() } else { format!("{blocked} of the {taps} texels hold") };
        match self.error_class(truth) {
            _ if self.slope_degrees.to_radians().cos() <= MIN_COSINE => {
                "Not scored: this face is turned away from the light, so it is dark whatever the map says.".to_owned()
            }
            _ if truth.classes.is_none() => {
                "Not scored: the light does not reach here, or the shading normal is turned away from it.".to_owned()
            }
            Some(ErrorClass::Acne) => format!(
                "Acne: nothing blocks this point, but {texels} a depth nearer the light. A texel stores one depth for a \
                 whole patch of sloping surface, so the surface shadows itself. More bias lifts the point above the \
                 steps."
            ),
            Some(ErrorClass::Detachment) => {
                "Detachment: the occluder is just in front of this point, and the bias has moved the point past \
                 it, or the filter has reached round it. Less bias brings the shadow back to its caster."
                    .to_owned()
            }
            Some(ErrorClass::Leak) => {
                "Leak: this point is deep in shadow, yet the filter lets light through. A prefiltered map cannot tell \
                 near occluders from far ones, and a very large bias steps right past them."
                    .to_owned()
            }
            Some(ErrorClass::Edge) => {
                "Edge error: a true shadow edge runs within the filter's reach, and the map knows it only to a texel. \
                 A finer map helps, and so does a filter as wide as the real penumbra."
                    .to_owned()
            }
            None if truth.visibility > 1.0 - VISIBLE_ERROR => {
                "Correctly lit: nothing blocks this point, and it lies above the stored depths.".to_owned()
            }
            None if truth.visibility < VISIBLE_ERROR => {
                "Correctly shadowed: the map holds an occluder nearer the light.".to_owned()
            }
            None => "Correct: the filter's blend matches the penumbra here.".to_owned(),
        }
    }
}
