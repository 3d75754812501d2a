//! The pixels that lie within a filter's reach of a true shadow edge.
//!
//! The band is traced in the scene. Widening the edges of the picture would miss those that are off
//! screen or hidden, and would spill across silhouettes onto unrelated surfaces.

use std::ops::ControlFlow;

use crate::scene::Light;
use crate::truth::{Beam, Checkpoint, Occluders, Pattern, PixelKind, SurfacePoint, Tracer, Truth};

/// Of a beam's 128 rays, this many lie on its rim.
const RIM_RAYS: usize = 48;
/// The beam starts this share of its radius above the receiver, so that the facets of a smooth
/// surface do not count as each other's occluders.
const LIFT: f32 = 0.125;

/// Where a shadow map cannot be right, whatever its bias. It is traced only where it is asked for.
#[derive(Clone, Debug)]
pub struct EdgeBand {
    /// For each pixel, top row first, whether it is scored and in the band, once that is known.
    pixels: Vec<Option<bool>>,
}

impl EdgeBand {
    /// The band of `truth`, with no pixel traced yet.
    pub fn untraced(truth: &Truth) -> Self {
        Self { pixels: vec![None; truth.pixels.len()] }
    }

    /// Whether `pixel` has been found to lie in it.
    pub fn holds(&self, pixel: usize) -> bool {
        self.pixels[pixel] == Some(true)
    }

    /// Traces each new pixel that `radius_at` gives a radius for: the distance from the filter's centre to
    /// its farthest tap plus one texel, in scene units across the light's ray. `tracer` made `truth`.
    pub fn trace(
        &mut self,
        tracer: &Tracer,
        truth: &Truth,
        radius_at: impl Fn(usize) -> Option<f32> + Sync,
        checkpoint: Checkpoint,
    ) -> ControlFlow<()> {
        let pattern = Pattern::<2>::with_rim(RIM_RAYS);
        tracer.update_pixels(&mut self.pixels, checkpoint, |walker, index, in_band| {
            if in_band.is_none()
                && let Some(radius) = radius_at(index)
            {
                let pixel = &truth.pixels[index];
                let beam = || filter_beam(&tracer.surface_point(&truth.view, index)?, &truth.light, radius);
                *in_band = Some(match pixel.visibility {
                    _ if pixel.kind != PixelKind::Scored => false,
                    1.0 => beam().is_some_and(|beam| !walker.is_clear(&beam, &pattern)),
                    0.0 => beam().is_some_and(|beam| !walker.is_blocked(&beam, &pattern)),
                    _ => true,
                });
            }
        })
    }
}

/// The rays from the filter's footprint on the receiver to the light's disc. A point is away from
/// every edge and penumbra when they all agree.
fn filter_beam(point: &SurfacePoint, light: &Light, radius: f32) -> Option<Beam> {
    let cone = Beam::to_disc(point, light).filter(|_| radius > 0.0 && radius.is_finite())?;
    // Sliding along the ray lifts the footprint without moving it across the shadow.
    let slide = (LIFT * radius / cone.normal.dot(cone.to_light)).min(cone.length / 2.0);
    let spread = cone.spread - radius / cone.length;
    Some(Beam {
        origin: cone.origin + cone.to_light * slide,
        length: cone.length - slide,
        radius: radius + spread * slide,
        spread,
        occluders: Occluders::Overhanging,
        ..cone
    })
}
