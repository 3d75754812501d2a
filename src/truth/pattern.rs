//! Fixed points on the unit disc, and sets of them as bit masks.

use std::array;
use std::f32::consts::TAU;
use std::ops::{BitAnd, Sub};

use glam::Vec2;

/// The turn between successive points of a sunflower spiral, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963_2;
/// How many strips across the disc a rectangle is rounded out to.
const STRIPS: usize = 256;

/// A subset of a pattern's `64 * WORDS` points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    pub const ALL: Self = Self([u64::MAX; WORDS]);
    pub const NONE: Self = Self([0; WORDS]);

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }
}

impl<const WORDS: usize> BitAnd for Mask<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> Sub for Mask<WORDS> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

/// `64 * WORDS` points on the unit disc, ordered from the centre outward.
pub(crate) struct Pattern<const WORDS: usize> {
    points: [[Vec2; 64]; WORDS],
    /// For each axis, the points that lie before each strip.
    before: [Vec<Mask<WORDS>>; 2],
}

impl<const WORDS: usize> Pattern<WORDS> {
    /// A sunflower spiral, in which each point stands for an equal area.
    pub fn spiral() -> Self {
        Self::with_rim(0)
    }

    /// A spiral, and `rim` points on the circle itself, which notice whatever just enters the disc.
    pub fn with_rim(rim: usize) -> Self {
        let inner = 64 * WORDS - rim;
        let point = |index: usize| match index.checked_sub(inner) {
            None => Vec2::from_angle(GOLDEN_ANGLE * index as f32) * ((index as f32 + 0.5) / inner as f32).sqrt(),
            Some(step) => Vec2::from_angle(TAU * step as f32 / rim as f32),
        };
        let points = array::from_fn(|word| array::from_fn(|bit| point(64 * word + bit)));
        let mut pattern = Self { points, before: Default::default() };
        pattern.before = [0, 1].map(|axis| {
            (0..=STRIPS).map(|limit| pattern.filter(Mask::ALL, |point| strip(point[axis]) < limit)).collect()
        });
        pattern
    }

    /// Every point inside a rectangle, and perhaps a few just outside it.
    #[inline(always)]
    pub fn within(&self, low: Vec2, high: Vec2) -> Mask<WORDS> {
        let between = |axis: usize| self.before[axis][strip(high[axis]) + 1] - self.before[axis][strip(low[axis])];
        between(0) & between(1)
    }

    /// The points of `mask` that pass `test`.
    #[inline]
    pub fn filter(&self, mask: Mask<WORDS>, mut test: impl FnMut(Vec2) -> bool) -> Mask<WORDS> {
        let mut result = Mask::NONE;
        for ((passed, mut untested), points) in result.0.iter_mut().zip(mask.0).zip(&self.points) {
            while untested != 0 {
                let bit = untested.trailing_zeros() as usize % 64;
                untested &= untested - 1;
                *passed |= u64::from(test(points[bit])) << bit;
            }
        }
        result
    }

    /// The point of `mask` that is nearest the centre.
    pub fn innermost(&self, mask: Mask<WORDS>) -> Option<Vec2> {
        let word = mask.0.iter().position(|&word| word != 0)?;
        Some(self.points[word][mask.0[word].trailing_zeros() as usize])
    }
}

#[inline]
fn strip(coordinate: f32) -> usize {
    (((coordinate + 1.0) * (STRIPS / 2) as f32) as u32 as usize).min(STRIPS - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rectangle_never_loses_a_point_and_gains_few() {
        let pattern = Pattern::<2>::with_rim(40);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [a, b] = [(); 2].map(|()| Vec2::new(rng.f32(), rng.f32()) * 3.0 - 1.5);
            let (low, high) = (a.min(b), a.max(b));
            let exact = pattern.filter(Mask::ALL, |point| point.clamp(low, high) == point);
            assert!((exact - pattern.within(low, high)).is_empty());
            assert!((pattern.within(low, high) - exact).count() <= 12);
        }
    }
}
