//! The truth as a plain image, which is all that drawing knows of the ray tracer.

use std::sync::Arc;

use glam::UVec2;

use super::cache::Stage;
use super::{RenderError, Renderer};
use crate::gl::{Format, Target, TargetShape};

/// The truth at one pixel, and how a departure from it is classed.
#[derive(Clone, Copy, Debug)]
pub struct ReferencePixel {
    /// The true visibility.
    pub visibility: f32,
    /// For a pixel that is judged, the places in the error legend of being too dark and too light.
    pub classes: Option<[u8; 2]>,
}

/// A picture of the truth. Copies share their pixels, and compare equal only to each other.
#[derive(Clone, Debug)]
pub struct Reference {
    size: UVec2,
    texels: Arc<[[u8; 4]]>,
}

impl Reference {
    /// Packs `pixels`, top row first.
    pub fn new(size: UVec2, pixels: impl Iterator<Item = ReferencePixel>) -> Self {
        let pack = |ReferencePixel { visibility, classes }| {
            let [too_dark, too_light] = classes.unwrap_or_default();
            [(visibility * 255.0).round() as u8, too_dark, too_light, if classes.is_some() { 255 } else { 0 }]
        };
        Self { size, texels: pixels.map(pack).collect() }
    }

    /// One pixel, to the 8 bits that are kept.
    pub fn pixel(&self, pixel: UVec2) -> Option<ReferencePixel> {
        let [visibility, too_dark, too_light, judged] = *self.texels.get((pixel.y * self.size.x + pixel.x) as usize)?;
        Some(ReferencePixel {
            visibility: f32::from(visibility) / 255.0,
            classes: (judged > 0).then_some([too_dark, too_light]),
        })
    }

    /// Width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }
}

impl PartialEq for Reference {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texels, &other.texels)
    }
}

impl Stage for Reference {
    fn shape(&self) -> TargetShape {
        TargetShape::color(self.size, Format::Rgba8)
    }

    fn draw(&self, _: &mut Renderer, target: &Target) -> Result<(), RenderError> {
        target.color(0).fill(0, self.texels.as_flattened());
        Ok(())
    }
}
