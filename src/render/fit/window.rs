//! Rectangles on a light's projection plane.

use glam::Vec2;

/// A steady window's sides are powers of two to the power of one over this. More steps waste fewer
/// texels, and resize more often.
const STEPS_PER_DOUBLING: f32 = 4.0;
/// A steady window moves in strides of whole texels, this many to its side. Between strides its map
/// need not be drawn again, which is worth the texels that the slack wastes.
const STRIDES_PER_SIDE: u32 = 64;
/// No window is thinner than this share of its length, even around a wall seen edge-on.
const THINNEST: f32 = 1.0 / 64.0;

/// A rectangle, which may be empty. It is in scene units for a sun, and in tangents for a lamp.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub min: Vec2,
    pub max: Vec2,
}

impl Window {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn centred(half_size: Vec2) -> Self {
        Self { min: -half_size, max: half_size }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn including(self, point: Vec2) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Some(Self { min: self.min.max(other.min), max: self.max.min(other.max) })
            .filter(|common| !common.is_empty())
            .unwrap_or(Self::EMPTY)
    }

    pub fn padded(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The window in which this one leaves `border` of `texels` free on every side.
    pub fn with_border(self, texels: u32, border: f32) -> Self {
        let centre = (self.min + self.max) / 2.0;
        let least = (THINNEST * self.size().max_element()).max(1e-4 * centre.abs().max_element()).max(1e-12);
        let half_size = self.size().max(Vec2::splat(least)) / 2.0 * texels as f32 / (texels as f32 - 2.0 * border);
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// Like [`Self::with_border`], but sized in steps and placed on a grid of its own texels, so that
    /// a surface point stays at the same place in its texel while this window drifts. Along an axis
    /// where that would be no smaller than `whole`, it is `whole`, which does not move at all.
    pub fn steadied(self, whole: Self, texels: u32, border: f32) -> Self {
        let stride = (texels / STRIDES_PER_SIDE).max(1) as f32;
        // Snapping moves the window by up to half a stride.
        let needed = self.with_border(texels, border + stride / 2.0);
        let size = needed.size().map(quantised_up);
        let step = size / texels as f32 * stride;
        let min = ((needed.min + needed.max - size) / 2.0 / step).round() * step;
        let whole = whole.with_border(texels, border);
        let is_smaller = size.cmplt(whole.size());
        Self { min: Vec2::select(is_smaller, min, whole.min), max: Vec2::select(is_smaller, min + size, whole.max) }
    }
}

/// The smallest of a fixed series of lengths that is at least `length`.
pub fn quantised_up(length: f32) -> f32 {
    ((length.max(f32::MIN_POSITIVE).log2() * STEPS_PER_DOUBLING).ceil() / STEPS_PER_DOUBLING).exp2()
}
