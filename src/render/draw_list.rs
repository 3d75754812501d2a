//! Culls, sorts and draws a scene's geometry for any pass.

use std::ops::Range;
use std::rc::Rc;

use glam::{Mat4, Vec3};

use super::clusters::TRIANGLES_PER_CLUSTER;
use super::frustum::Frustum;
use super::gpu_scene::{GpuBatch, GpuScene};
use super::material::{Features, bind_material};
use super::plan::PlacedInstance;
use super::programs::Recipe;
use super::{RenderError, Renderer};
use crate::gl::{Cull, InstanceBuffer, InstanceRecord, Program, Raster};
use crate::scene::{Bounds, Material};

/// Work is submitted in parts of this size, so that each is drawn while the next is prepared. Smaller parts
/// cost more than they gain: a driver that draws in tiles fetches every tile again for each.
const SUBMIT_TRIANGLES: usize = 1 << 16;
/// A large mesh or a crowd of instances is drawn in parts of about this size, so that those are sorted too.
const TRIANGLES_PER_DRAW: usize = 4096;

/// How a pass draws one material.
#[derive(Clone, Copy)]
pub struct Style {
    /// The state for an instance that is not mirrored.
    pub raster: Raster,
    /// The alpha below which fragments are dropped, if any are.
    pub cutoff: Option<f32>,
    /// Whether only the nearest surface, where it truly lies, has any effect.
    pub nearest_only: bool,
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

/// An instance that the pass may see.
struct Visible<'a> {
    instance: &'a PlacedInstance,
    raster: Raster,
    distance: f32,
}

impl Visible<'_> {
    /// What differs between the draws of one batch.
    fn state(&self) -> (bool, bool) {
        (self.raster.mirrored, self.raster.cull == Cull::Back)
    }

    fn record(&self) -> InstanceRecord {
        let matrix = Mat4::from(self.instance.world_from_model);
        InstanceRecord { rows: [0, 1, 2].map(|row| matrix.row(row).to_array()), id: [self.instance.id, 0] }
    }
}

struct Draw<'a> {
    batch: &'a GpuBatch,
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
        let mut queued = 0;
        for draw in draws {
            let (batch, is_cut_out) = (draw.batch, draw.style.cutoff.is_some());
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
            let wanted = &*batch.material;
            if (is_cut_out || matches!(self.subject, Subject::Surfaces | Subject::SeeThrough))
                && !std::ptr::eq(material, wanted)
            {
                bind_material(program, batch);
                program.set("alpha_cutoff", &draw.style.cutoff.unwrap_or(0.0));
                material = wanted;
            }
            if raster.replace(draw.style.raster) != Some(draw.style.raster) {
                renderer.gl.set_raster(draw.style.raster);
            }
            if matches!(self.subject, Subject::Shapes | Subject::Casters { .. }) {
                program.set("first_triangle", &(draw.triangles.start as i32));
            }
            queued += draw.triangles.len() * draw.instances.len();
            batch.mesh.draw(draw.triangles, &instances, draw.instances);
            if queued >= SUBMIT_TRIANGLES {
                renderer.gl.flush();
                queued = 0;
            }
        }
        Ok(())
    }

    fn list<'s>(&self, scene: &'s GpuScene) -> (Vec<Draw<'s>>, Vec<InstanceRecord>) {
        let frustum = Frustum::new(self.clip_from_relative, self.origin);
        let (mut draws, mut records, mut visible) = (Vec::new(), Vec::new(), Vec::new());
        for batch in &scene.batches {
            let Some(style) = (self.style)(&batch.material) else { continue };
            visible.clear();
            visible.extend(batch.instances.iter().filter_map(|instance| self.see(&frustum, batch, instance, style)));
            visible.sort_by(|a, b| a.state().cmp(&b.state()).then(a.distance.total_cmp(&b.distance)));
            let triangle_count = batch.facts.clusters.last().map_or(1, |last| last.triangles.end);
            let per_draw =
                if self.subject == Subject::SeeThrough { 1 } else { TRIANGLES_PER_DRAW.div_ceil(triangle_count) };
            for group in visible.chunk_by(|a, b| a.state() == b.state()).flat_map(|alike| alike.chunks(per_draw)) {
                let (Visible { instance, raster, distance }, clusters) = (&group[0], &batch.facts.clusters);
                let instances = records.len()..records.len() + group.len();
                records.extend(group.iter().map(Visible::record));
                let style = Style { raster: *raster, ..style };
                let draw =
                    |triangles, distance| Draw { batch, style, triangles, instances: instances.clone(), distance };
                if group.len() > 1 || clusters.len() == 1 {
                    draws.push(draw(0..triangle_count, *distance));
                    continue;
                }
                for run in clusters.chunks(TRIANGLES_PER_DRAW / TRIANGLES_PER_CLUSTER) {
                    let placed =
                        run.iter().map(|cluster| (cluster, cluster.bounds.transformed(&instance.world_from_model)));
                    let seen = placed.filter(|&(_, bounds)| frustum.touches(bounds));
                    let spans = seen.map(|(cluster, bounds)| (cluster.triangles.clone(), bounds));
                    if let Some((triangles, bounds)) = spans.reduce(|a, b| (a.0.start..b.0.end, a.1.union(b.1))) {
                        draws.push(draw(triangles, self.sort_distance(&frustum, bounds)));
                    }
                }
            }
        }
        draws.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        (draws, records)
    }

    fn see<'s>(
        &self,
        frustum: &Frustum,
        batch: &GpuBatch,
        instance: &'s PlacedInstance,
        style: Style,
    ) -> Option<Visible<'s>> {
        let &PlacedInstance { bounds, mirrored, casts, .. } = instance;
        ((casts || !matches!(self.subject, Subject::Casters { .. })) && frustum.touches(bounds)).then(|| {
            let is_solid = batch.facts.is_solid && style.cutoff.is_none();
            let cull = match style.raster.cull {
                // A solid that is seen from outside hides its own back faces.
                Cull::Nothing if is_solid && style.nearest_only && !frustum.may_start_in(bounds) => Cull::Back,
                cull => cull,
            };
            Visible {
                instance,
                raster: Raster { cull, mirrored, ..style.raster },
                distance: self.sort_distance(frustum, bounds),
            }
        })
    }

    fn sort_distance(&self, frustum: &Frustum, bounds: Bounds) -> f32 {
        let distance = frustum.distance(bounds.centre());
        // Going by the far side puts floors and walls after the things that stand before them.
        if self.subject == Subject::SeeThrough { -distance } else { distance + bounds.radius() }
    }
}
