//! Where the surfaces that a camera sees can be, slice by slice of its depth.

use glam::Vec2;

use super::frame::{Footprint, LightFrame};
use super::shaft::{Shaft, bounding_sphere, overlap};
use super::splits::{Demand, slices_by_rule, slices_of_least_error};
use super::tiles::TileDepths;
use super::window::{Window, quantised_up};
use crate::render::Viewport;
use crate::scene::{Batch, Bounds, PosedScene};
use crate::study::{MapSettings, Splits, Stabilise};

/// A sphere fit may not ask where surfaces begin, so it splits from this share of where they end.
const SPHERE_NEAR_SHARE: f32 = 1e-3;

/// A camera, and what is known of the depths that it sees.
#[derive(Clone, PartialEq)]
pub struct ViewInputs {
    pub viewport: Viewport,
    /// Without these, surfaces may be anywhere in the frustum.
    pub tiles: Option<TileDepths>,
}

pub struct Receivers<'a> {
    map: &'a MapSettings,
    viewport: Viewport,
    /// As far as shadows reach.
    frustum: Shaft,
    /// Surfaces lie in these pieces of the frustum,
    tiles: Vec<Shaft>,
    /// and where it meets these boxes.
    boxes: Vec<Bounds>,
}

impl<'a> Receivers<'a> {
    pub fn new(ViewInputs { viewport, tiles }: &ViewInputs, scene: &PosedScene, map: &'a MapSettings) -> Self {
        let lens = viewport.camera.lens;
        let far = map.distance.map_or(lens.far, |distance| lens.far.min(distance as f32)).max(1.001 * lens.near);
        let frustum = Shaft::new(viewport, Vec2::ZERO, viewport.size.as_vec2(), Vec2::new(lens.near, far));
        // See-through surfaces are not among the tiles' depths, but receive shadows too.
        let see_through = scene.batches.iter().filter(|batch| batch.material.is_see_through()).map(bounds_of);
        let (tiles, boxes) = match tiles {
            Some(tiles) => (tiles.shafts(viewport), see_through.collect()),
            None => (Vec::new(), vec![scene.bounds]),
        };
        let mut receivers = Self { map, viewport: *viewport, frustum, tiles, boxes };
        receivers.frustum.depths = match map.stabilise {
            Stabilise::Sphere => receivers.depths_in_any_direction(scene.bounds),
            Stabilise::Off | Stabilise::Snap => receivers.occupied_depths(),
        };
        receivers
    }

    /// The view depths at which each of `count` cascades of `frame` begins and ends.
    pub fn slices(&self, frame: &LightFrame, region: Window, count: usize) -> Vec<Vec2> {
        let may_adapt = count > 1 && !self.tiles.is_empty() && self.map.stabilise != Stabilise::Sphere;
        match self.map.splits {
            Splits::Adaptive if may_adapt => {
                slices_of_least_error(self.frustum.depths, count, |slice| self.demand(frame, region, slice))
            }
            _ => slices_by_rule(self.map, self.frustum.depths, count),
        }
    }

    /// What the receivers within a slice cover of a `region` of `frame`.
    pub fn footprint(&self, frame: &LightFrame, region: Window, slice: Vec2) -> Footprint {
        // A cascade also covers the end of the one before, which blends into it.
        let slice = slice.with_x(slice.x * (1.0 - self.map.blend as f32));
        let Some(corners) = self.frustum.corners(slice) else { return Footprint::EMPTY };
        if self.map.stabilise == Stabilise::Sphere && frame.limit.is_none() {
            let (centre, radius) = bounding_sphere(&corners);
            let centre = frame.local(centre);
            let window = Window { min: centre.truncate() - radius, max: centre.truncate() + radius };
            return Footprint { window, near: centre.z - radius, far: centre.z + radius };
        }
        let of_box = |&bounds| {
            let points = overlap(&corners, bounds).into_iter().map(|point| frame.local(point));
            frame.footprint(&Vec::from_iter(points)).cropped(region)
        };
        let of_tiles = self.tiles_within(frame, region, slice).map(|(_, footprint)| footprint);
        of_tiles.chain(self.boxes.iter().map(of_box)).fold(Footprint::EMPTY, Footprint::union)
    }

    /// The share of each tile that lies in a slice, and what that covers of a `region` of `frame`.
    fn tiles_within(&self, frame: &LightFrame, region: Window, slice: Vec2) -> impl Iterator<Item = (f32, Footprint)> {
        self.tiles.iter().filter_map(move |tile| {
            let (within, length) = (tile.depths_within(slice)?, tile.depths.y - tile.depths.x);
            let footprint = frame.footprint(&tile.corners(slice)?.map(|corner| frame.local(corner))).cropped(region);
            let share = if length > 0.0 { (within.y - within.x) / length } else { 1.0 };
            (!footprint.window.is_empty()).then_some((share, footprint))
        })
    }

    /// A texel's error is its size over a pixel's, so near tiles weigh more.
    fn demand(&self, frame: &LightFrame, region: Window, slice: Vec2) -> Demand {
        let pixel_size = self.viewport.pixel_size(slice.x.midpoint(slice.y));
        let mut demand = Demand { window: Window::EMPTY, weight: 0.0 };
        for (share, footprint) in self.tiles_within(frame, region, slice) {
            // A lamp's texels grow with the distance from it.
            demand.weight += share * if frame.limit.is_some() { footprint.far } else { 1.0 } / pixel_size;
            demand.window = demand.window.union(footprint.window);
        }
        demand
    }

    /// The part of the frustum's depth that holds surfaces.
    fn occupied_depths(&self) -> Vec2 {
        let (camera, whole) = (self.viewport.camera, self.frustum.depths);
        let corners = self.frustum.corners(whole);
        let in_boxes = self.boxes.iter().filter_map(|&bounds| Some(overlap(&corners?, bounds))).flatten();
        let depths = in_boxes.map(|point| Vec2::splat(camera.forward().dot(point - camera.position)));
        let ranges = depths.chain(self.tiles.iter().map(|tile| tile.depths));
        let Some(mut range) = ranges.reduce(|a, b| Vec2::new(a.x.min(b.x), a.y.max(b.y))) else { return whole };
        range = range.max(Vec2::splat(whole.x));
        if self.map.stabilise == Stabilise::Snap {
            range = Vec2::new(quantised_up(range.x.recip()).recip(), quantised_up(range.y));
        }
        self.map.distance.map_or(range, |distance| range.min(Vec2::splat(distance as f32)))
    }

    /// A range of depths that holds the scene however the camera turns, so that slices keep their size.
    fn depths_in_any_direction(&self, scene: Bounds) -> Vec2 {
        let camera = self.viewport.camera;
        let farthest = quantised_up(camera.position.distance(scene.centre()) + scene.radius());
        let far = self.map.distance.map_or(farthest, |distance| farthest.min(distance as f32));
        Vec2::new((SPHERE_NEAR_SHARE * far).min(camera.lens.near), far)
    }
}

fn bounds_of(batch: &Batch) -> Bounds {
    let boxes = batch.instances.iter().map(|instance| batch.geometry.bounds.transformed(&instance.world_from_model));
    boxes.fold(Bounds::EMPTY, Bounds::union)
}
