//! What a picture shows of depth, tile by tile. Mirrors `shaders/pass/depth_tiles.frag`.

use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use super::shaft::Shaft;
use crate::render::Viewport;

/// The view depths in each square tile of a picture.
#[derive(Clone, PartialEq)]
pub struct TileDepths {
    /// In pixels. Tiles start at the picture's bottom left.
    pub side: u32,
    pub counts: UVec2,
    /// Top row first.
    pub tiles: Rc<[Tile]>,
}

/// The view depths in one tile, as the bits of floats.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Tile {
    before_nearest: u32,
    /// 0 for a tile of background.
    farthest: u32,
    /// Bit `n % 32` is set if band `n` holds a surface.
    bands: u32,
    padding: u32,
}

impl Tile {
    /// A depth's band is its bits shifted right by this, which makes four bands of each doubling.
    pub const BAND_SHIFT: usize = 21;

    /// The ranges of depth that hold surfaces. A silhouette's tile has one on either side of the gap.
    fn ranges(self) -> impl Iterator<Item = Vec2> {
        let (nearest, farthest) = (self.before_nearest.wrapping_add(1), self.farthest);
        let (mut band, last) = (nearest >> Self::BAND_SHIFT, farthest >> Self::BAND_SHIFT);
        let is_held = move |band: u32| self.bands >> (band % 32) & 1 == 1;
        std::iter::from_fn(move || {
            let first = (band..=last).find(|&band| is_held(band))?;
            band = (first..=last).find(|&band| !is_held(band)).unwrap_or(last + 1);
            let bits = [nearest.max(first << Self::BAND_SHIFT), farthest.min(band << Self::BAND_SHIFT)];
            Some(Vec2::from(bits.map(f32::from_bits)))
        })
    }
}

impl TileDepths {
    /// The pieces of `viewport`'s frustum that hold what it sees.
    pub(super) fn shafts(&self, viewport: &Viewport) -> Vec<Shaft> {
        let (size, side) = (viewport.size.as_vec2(), self.side as f32);
        let shafts_of = |(index, tile): (u32, &Tile)| {
            let (column, rows_below) = (index % self.counts.x, self.counts.y - index / self.counts.x);
            let min = Vec2::new(column as f32 * side, size.y - rows_below as f32 * side);
            tile.ranges().map(move |depths| Shaft::new(viewport, min.max(Vec2::ZERO), (min + side).min(size), depths))
        };
        (0..).zip(self.tiles.iter()).flat_map(shafts_of).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ranges_of(depths: &[f32]) -> Vec<Vec2> {
        let bits = || depths.iter().map(|depth| depth.to_bits());
        let tile = Tile {
            before_nearest: bits().map(|bits| bits - 1).min().unwrap_or(u32::MAX),
            farthest: bits().max().unwrap_or(0),
            bands: bits().fold(0, |bands, bits| bands | 1 << ((bits >> Tile::BAND_SHIFT) % 32)),
            padding: 0,
        };
        tile.ranges().collect()
    }

    #[test]
    fn a_silhouettes_tile_leaves_out_the_gap_behind_it() {
        assert!(ranges_of(&[]).is_empty());
        assert_eq!(ranges_of(&[2.1, 2.6]), [Vec2::new(2.1, 2.6)]);
        assert_eq!(ranges_of(&[2.1, 50.0]), [Vec2::new(2.1, 2.5), Vec2::new(48.0, 50.0)]);
    }
}
