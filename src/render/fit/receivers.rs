//! Where the surfaces that a camera sees can be, slice by slice of its depth.

use std::rc::Rc;

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::frame::{Footprint, LightFrame, clipped, faces};
use super::window::{Window, quantised_up};
use crate::render::Viewport;
use crate::scene::{Bounds, PosedScene};
use crate::study::{MapSettings, Splits, Stabilise};

/// A camera, and what is known of the depths that it sees.
#[derive(Clone, PartialEq)]
pub struct ViewInputs {
    pub viewport: Viewport,
    /// Without these, surfaces may be anywhere in the frustum.
    pub tiles: Option<TileDepths>,
}

/// The nearest and farthest view depth in each square tile of a picture.
#[derive(Clone, PartialEq)]
pub struct TileDepths {
    /// In pixels. Tiles start at the picture's bottom left.
    pub side: u32,
    pub counts: UVec2,
    /// Top row first. A tile of background has its nearest beyond its farthest.
    pub ranges: Rc<[[f32; 2]]>,
}

/// A piece of the camera's frustum that holds surfaces.
struct Shaft {
    /// The origin and direction at each corner; bits 0 and 1 of the index choose the side in x and y.
    rays: [(Vec3, Vec3); 4],
    depths: Vec2,
}

impl Shaft {
    fn new(viewport: &Viewport, min: Vec2, max: Vec2, depths: Vec2) -> Self {
        Self { rays: [min, min.with_x(max.x), min.with_y(max.y), max].map(|pixel| viewport.ray(pixel)), depths }
    }

    /// The corners of its part within `slice`, numbered as by `Bounds::corners`.
    fn corners(&self, slice: Vec2) -> Option<[Vec3; 8]> {
        let depths = [self.depths.x.max(slice.x), self.depths.y.min(slice.y)];
        (depths[0] <= depths[1]).then(|| {
            std::array::from_fn(|corner| self.rays[corner % 4].0 + self.rays[corner % 4].1 * depths[corner / 4])
        })
    }
}

pub struct Receivers<'a> {
    map: &'a MapSettings,
    scene_bounds: Bounds,
    frustum: Shaft,
    /// One for each tile that shows a surface, if that is known.
    tiles: Option<Vec<Shaft>>,
    /// See-through surfaces are not among the tiles' depths, but receive shadows too.
    see_through: Vec<Bounds>,
}

impl<'a> Receivers<'a> {
    pub fn new(ViewInputs { viewport, tiles }: &ViewInputs, scene: &PosedScene, map: &'a MapSettings) -> Self {
        let (camera, size) = (viewport.camera, viewport.size.as_vec2());
        let tiles = tiles.as_ref().map(|TileDepths { side, counts, ranges }| {
            let shaft = |(index, &[nearest, farthest]): (u32, &[f32; 2])| {
                let min = Vec2::new(0.0, size.y)
                    + Vec2::new((index % counts.x) as f32, (index / counts.x) as f32 - counts.y as f32) * *side as f32;
                (nearest <= farthest).then(|| {
                    Shaft::new(
                        viewport,
                        min.max(Vec2::ZERO),
                        (min + *side as f32).min(size),
                        Vec2::new(nearest, farthest),
                    )
                })
            };
            (0..).zip(ranges.iter()).filter_map(shaft).collect::<Vec<_>>()
        });
        let batches = scene.batches.iter().filter(|batch| tiles.is_some() && batch.material.is_see_through());
        let boxes = batches.map(|batch| {
            batch.instances.iter().map(|instance| batch.geometry.bounds.transformed(&instance.world_from_model))
        });
        let see_through: Vec<_> = boxes.map(|boxes| boxes.fold(Bounds::EMPTY, Bounds::union)).collect();

        let far = map
            .distance
            .map_or(camera.lens.far, |distance| camera.lens.far.min(distance as f32))
            .max(1.001 * camera.lens.near);
        let mut frustum = Shaft::new(viewport, Vec2::ZERO, size, Vec2::new(camera.lens.near, far));
        let depths_in = |bounds: Bounds| {
            let points = frustum.corners(frustum.depths).map(|corners| overlap(&corners, bounds)).unwrap_or_default();
            points.into_iter().map(|point| Vec2::splat(camera.forward().dot(point - camera.position)))
        };
        let occupied: Vec<_> = match &tiles {
            Some(tiles) => {
                tiles.iter().map(|tile| tile.depths).chain(see_through.iter().copied().flat_map(depths_in)).collect()
            }
            None => depths_in(scene.bounds).collect(),
        };
        if let Some(mut range) = occupied.into_iter().reduce(|a, b| Vec2::new(a.x.min(b.x), a.y.max(b.y))) {
            if map.stabilise != Stabilise::Off {
                range = Vec2::new(quantised_up(range.x.recip()).recip(), quantised_up(range.y));
            }
            // A sphere fit keeps its slices while the camera turns, unless it is asked to follow what is visible.
            if map.stabilise == Stabilise::Sphere && tiles.is_none() {
                range = Vec2::new(1e-3, 1.0)
                    * map.distance.map_or(
                        quantised_up(camera.position.distance(scene.bounds.centre()) + scene.bounds.radius()),
                        |distance| distance as f32,
                    );
                frustum.depths = range.with_x(range.x.min(camera.lens.near));
            } else {
                frustum.depths = Vec2::new(range.x.min(far), range.y.min(far));
            }
        }
        Self { map, scene_bounds: scene.bounds, frustum, tiles, see_through }
    }

    /// The view depths at which each of `count` cascades begins and ends.
    pub fn slices(&self, count: usize) -> Vec<Vec2> {
        let Vec2 { x: near, y: far } = self.frustum.depths;
        let mut manual = self.map.split_at.clone();
        manual.sort_by(f64::total_cmp);
        manual.truncate(count - 1);
        let boundary = |index: usize| {
            let share = index as f32 / count as f32;
            let (uniform, logarithmic) = (near + (far - near) * share, near * (far / near).powf(share));
            match self.map.splits {
                _ if index == 0 || index == count => uniform,
                Splits::Uniform => uniform,
                Splits::Logarithmic => logarithmic,
                Splits::Blended => uniform + (logarithmic - uniform) * self.map.lambda as f32,
                Splits::Manual => {
                    let last = manual.last().copied().unwrap_or(0.0);
                    let spread = || last + (1.0 - last) * (index - manual.len()) as f64 / (count - manual.len()) as f64;
                    near + (far - near) * manual.get(index - 1).copied().unwrap_or_else(spread) as f32
                }
            }
        };
        (0..count).map(|index| Vec2::new(boundary(index), boundary(index + 1))).collect()
    }

    /// What the receivers within a slice cover of `frame`.
    pub fn footprint(&self, frame: &LightFrame, slice: Vec2) -> Footprint {
        // A cascade also covers the end of the one before, which blends into it.
        let slice = slice.with_x(slice.x * (1.0 - self.map.blend as f32));
        let Some(corners) = self.frustum.corners(slice) else { return Footprint::EMPTY };
        let of_box = |bounds| {
            frame.footprint(&overlap(&corners, bounds).into_iter().map(|point| frame.local(point)).collect::<Vec<_>>())
        };
        if self.map.stabilise == Stabilise::Sphere && frame.limit.is_none() {
            let centre = corners.iter().sum::<Vec3>() / 8.0;
            let (radius, centre) =
                (corners.iter().map(|corner| corner.distance(centre)).fold(0.0, f32::max), frame.local(centre));
            let window = Window { min: centre.truncate() - radius, max: centre.truncate() + radius };
            return Footprint { window, near: centre.z - radius, far: centre.z + radius };
        }
        let Some(tiles) = &self.tiles else { return of_box(self.scene_bounds) };
        let of_tiles = tiles
            .iter()
            .filter_map(|tile| tile.corners(slice))
            .map(|corners| frame.footprint(&corners.map(|corner| frame.local(corner))));
        of_tiles.chain(self.see_through.iter().copied().map(of_box)).fold(Footprint::EMPTY, Footprint::union)
    }
}

/// Points whose convex hull is what a piece of a frustum and a box have in common.
fn overlap(corners: &[Vec3; 8], bounds: Bounds) -> Vec<Vec3> {
    if bounds.is_empty() {
        return Vec::new();
    }
    // Flat boxes are given some thickness, so that rounding cannot lose them.
    let slack = 1e-4 * bounds.radius();
    let bounds = Bounds { min: bounds.min - slack, max: bounds.max + slack };
    let box_planes: Vec<_> = Vec3::AXES
        .into_iter()
        .flat_map(|axis| [axis.extend(-bounds.min.dot(axis)), (-axis).extend(bounds.max.dot(axis))])
        .collect();
    let inside = corners.iter().sum::<Vec3>() / 8.0;
    let planes: [Vec4; 6] = faces(corners).map(|[a, b, c, d]| {
        let normal = (c - a).normalize_or_zero().cross((d - b).normalize_or_zero());
        let normal = normal * normal.dot(inside - a).signum();
        normal.extend(-normal.dot(a))
    });
    let on_faces = faces(corners).into_iter().flat_map(|face| clipped(&face, &box_planes));
    on_faces
        .chain(
            bounds
                .corners()
                .into_iter()
                .filter(|corner| planes.iter().all(|plane| plane.dot(corner.extend(1.0)) >= 0.0)),
        )
        .collect()
}
