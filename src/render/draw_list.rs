//! Culls, sorts and draws a scene's geometry for any pass.

use std::ops::Range;
use std::rc::Rc;

use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::gpu_scene::GpuScene;
use super::material::{Features, bind_material};
use super::programs::Recipe;
use super::{RenderError, Renderer};
use crate::gl::{InstanceBuffer, InstanceRecord, Program, Raster};
use crate::scene::{Bounds, Material};

/// How a pass draws one material.
#[derive(Clone, Copy)]
pub struct Style {
    /// The state for an instance that is not mirrored.
    pub raster: Raster,
    /// The alpha below which fragments are dropped, if any are.
    pub cutoff: Option<f32>,
}

/// What a pass draws.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// Surfaces with their materials, nearest first so that hidden ones are not shaded.
    Surfaces,
    /// The same, farthest first so that they blend.
    SeeThrough,
    /// The shapes of surfaces.
    Shapes,
    /// The shapes of the instances that cast shadows.
    Casters {
        /// Whether a bias moves them, which needs normals.
        moved: bool,
    },
}

/// A pass over the scene's geometry from one point of view.
pub struct GeometryPass<'a> {
    pub recipe: Recipe<'a>,
    pub subject: Subject,
    /// The point that `clip_from_relative` takes positions from.
    pub origin: Vec3,
    pub clip_from_relative: Mat4,
    /// How each material is drawn, if it is.
    pub style: &'a dyn Fn(&Material) -> Option<Style>,
    /// Sets the pass's own uniforms on each program that it uses.
    pub bind: &'a dyn Fn(&Program),
}

struct Draw {
    batch: usize,
    style: Style,
    triangles: Range<usize>,
    instances: Range<usize>,
    distance: f32,
}

impl GeometryPass<'_> {
    /// Draws into the target that has been begun.
    pub fn draw(&self, renderer: &mut Renderer, scene: &GpuScene) -> Result<(), RenderError> {
        let (draws, records) = self.list(scene);
        let instances = InstanceBuffer::new(&renderer.gl, &records)?;
        let mut bound: Option<((Features, bool), Rc<Program>)> = None;
        let (mut raster, mut material) = (None, std::ptr::null());
        for draw in draws {
            let (batch, is_cut_out) = (&scene.batches[draw.batch], draw.style.cutoff.is_some());
            let features = match self.subject {
                Subject::Surfaces | Subject::SeeThrough => batch.features,
                Subject::Shapes => batch.features.of_shape(is_cut_out, false),
                Subject::Casters { moved } => batch.features.of_shape(is_cut_out, moved),
            };
            let program = match &bound {
                Some((key, program)) if *key == (features, is_cut_out) => program,
                _ => {
                    let recipe = self.recipe.clone().with(features.constants()).with([("CUT_OUT", is_cut_out.into())]);
                    let program = renderer.programs.bind(&recipe)?;
                    (self.bind)(&program);
                    material = std::ptr::null();
                    &bound.insert(((features, is_cut_out), program)).1
                }
            };
            let wanted = &*scene.posed.batches[draw.batch].material;
            if (is_cut_out || matches!(self.subject, Subject::Surfaces | Subject::SeeThrough))
                && !std::ptr::eq(material, wanted)
            {
                bind_material(program, wanted, batch);
                program.set("alpha_cutoff", &draw.style.cutoff.unwrap_or(0.0));
                material = wanted;
            }
            if raster.replace(draw.style.raster) != Some(draw.style.raster) {
                renderer.gl.set_raster(draw.style.raster);
            }
            if matches!(self.subject, Subject::Shapes | Subject::Casters { .. }) {
                program.set("first_triangle", &(draw.triangles.start as i32));
            }
            batch.mesh.mesh.draw(draw.triangles, &instances, draw.instances);
        }
        Ok(())
    }

    fn list(&self, scene: &GpuScene) -> (Vec<Draw>, Vec<InstanceRecord>) {
        let frustum = Frustum::new(self.clip_from_relative, self.origin);
        let (mut draws, mut records, mut visible) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (posed, batch)) in scene.posed.batches.iter().zip(&scene.batches).enumerate() {
            let Some(style) = (self.style)(&posed.material) else { continue };
            visible.clear();
            for (id, (instance, &bounds)) in (batch.first_id..).zip(posed.instances.iter().zip(&batch.instance_bounds))
            {
                if (instance.casts || !matches!(self.subject, Subject::Casters { .. })) && frustum.touches(bounds) {
                    let mirrored = instance.world_from_model.matrix3.determinant() < 0.0;
                    visible.push((mirrored, self.sort_distance(&frustum, bounds), id, instance));
                }
            }
            visible.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let is_one_draw =
                |a: &(bool, _, _, _), b: &(bool, _, _, _)| a.0 == b.0 && self.subject != Subject::SeeThrough;
            for group in visible.chunk_by(is_one_draw) {
                let (mirrored, distance, _, first) = group[0];
                let instances = records.len()..records.len() + group.len();
                records.extend(group.iter().map(|&(.., id, instance)| record(&instance.world_from_model, id)));
                let style = Style { raster: Raster { mirrored, ..style.raster }, ..style };
                let mut runs: Vec<Range<usize>> = Vec::new();
                let clusters = &batch.mesh.clusters;
                let is_whole = group.len() > 1 || clusters.len() == 1;
                for cluster in clusters
                    .iter()
                    .filter(|cluster| is_whole || frustum.touches(cluster.bounds.transformed(&first.world_from_model)))
                {
                    match runs.last_mut() {
                        Some(run) if run.end == cluster.triangles.start => run.end = cluster.triangles.end,
                        _ => runs.push(cluster.triangles.clone()),
                    }
                }
                draws.extend(runs.into_iter().map(|triangles| Draw {
                    batch: index,
                    style,
                    triangles,
                    instances: instances.clone(),
                    distance,
                }));
            }
        }
        draws.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        (draws, records)
    }

    fn sort_distance(&self, frustum: &Frustum, bounds: Bounds) -> f32 {
        let distance = frustum.distance(bounds.centre());
        // Going by the far side puts floors and walls after the things that stand before them.
        if self.subject == Subject::SeeThrough { -distance } else { distance + bounds.radius() }
    }
}

fn record(world_from_model: &Affine3A, id: u32) -> InstanceRecord {
    let matrix = Mat4::from(*world_from_model);
    InstanceRecord { rows: [0, 1, 2].map(|row| matrix.row(row).to_array()), id }
}

/// Six planes that face inward, the near one first.
struct Frustum {
    planes: [Vec4; 6],
    origin: Vec3,
}

impl Frustum {
    fn new(clip_from_relative: Mat4, origin: Vec3) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        Self {
            planes: [w + z, w - z, w + x, w - x, w + y, w - y].map(|plane| plane / plane.truncate().length()),
            origin,
        }
    }

    fn distance(&self, point: Vec3) -> f32 {
        self.planes[0].dot((point - self.origin).extend(1.0))
    }

    fn touches(&self, bounds: Bounds) -> bool {
        let (centre, half_size) = ((bounds.centre() - self.origin).extend(1.0), bounds.size() / 2.0);
        // Written so that a plane lost to rounding, which is NaN, culls nothing.
        !self.planes.iter().any(|plane| plane.dot(centre) + plane.truncate().abs().dot(half_size) < 0.0)
    }
}
