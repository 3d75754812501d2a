//! Walks both levels of the tree, and hands a query each triangle that it may hit.

use std::ops::ControlFlow;

use glam::{Affine3A, Vec2, Vec3A};
use obvhs::aabb::Aabb;

use super::alpha::CutOut;
use super::shaft::{ModelShaft, Shaft, Slabs};
use super::tracer::{Placement, Tracer, TriangleId};
use super::tree::{Branch, Pending};
use crate::scene::{Batch, Blocking};

/// A triangle near a shaft.
pub(super) struct Candidate<'a> {
    pub id: TriangleId,
    /// In shaft space. Triangles that share a vertex get exactly the same corner for it.
    pub corners: [Vec3A; 3],
    pub placement: &'a Placement,
    pub batch: &'a Batch,
}

impl Candidate<'_> {
    /// Where it is solid, unless that is everywhere.
    #[inline]
    pub fn cut_out(&self) -> Option<CutOut<'_>> {
        match self.placement.blocking {
            Blocking::CutOut(cutoff) => Some(CutOut::new(self.batch, self.id.triangle, cutoff)),
            // What never blocks is not in the tree.
            Blocking::Always | Blocking::Never => None,
        }
    }
}

/// A search along a shaft.
pub(super) trait Query {
    /// How far from the shaft's origin a triangle can still matter.
    fn reach(&self) -> f32;

    /// Whether the instance takes part.
    fn sees(&self, placement: &Placement) -> bool {
        placement.instance.casts
    }

    /// Whether any instance inside a box that the shaft enters could change the answer.
    fn may_hit(&self, _bounds: Aabb, _shaft_from_world: &Affine3A) -> bool {
        true
    }

    /// Whether to go on into a box of `model`'s triangles. The query may instead search its branch itself.
    fn enters(&mut self, _model: &Model, _bounds: Aabb, _branch: Option<Branch>, _stacks: &mut Stacks) -> bool {
        true
    }

    /// Takes account of one triangle, and breaks once the answer is known.
    fn visit(&mut self, candidate: &Candidate) -> ControlFlow<()>;
}

/// A stack for each walk that may begin inside the present one.
pub(super) type Stacks = [Vec<Pending>];

/// One thread's access to a [`Tracer`]. It keeps its stacks from one query to the next.
pub(crate) struct Walker<'a> {
    tracer: &'a Tracer,
    /// For the instances, for one instance's triangles, and for a single ray of a beam among those.
    stacks: [Vec<Pending>; 3],
}

impl<'a> Walker<'a> {
    pub(super) fn new(tracer: &'a Tracer) -> Self {
        Self { tracer, stacks: Default::default() }
    }

    /// Runs `query` over the triangles near `shaft`, except the one that the shaft `starts_on`.
    #[inline]
    pub(super) fn walk(&mut self, shaft: &Shaft, starts_on: Option<TriangleId>, query: &mut impl Query) {
        let (tracer, [stack, inner_stacks @ ..]) = (self.tracer, &mut self.stacks);
        let shaft_from_world = shaft.shaft_from_model(&Affine3A::IDENTITY);
        let slabs = shaft.in_world().slabs();
        let mut instances = tracer.top.leaves(Branch::ROOT, &slabs, shaft.lead_in + query.reach(), stack);
        while let Some(leaf) =
            instances.next(shaft.lead_in + query.reach(), |bounds, _| query.may_hit(bounds, &shaft_from_world))
        {
            for &instance in leaf {
                if !query.sees(&tracer.placements[instance as usize]) {
                    continue;
                }
                let model = Model::new(tracer, instance, shaft, starts_on);
                if model.walk(Branch::ROOT, &model.shaft.slabs(), query, inner_stacks).is_break() {
                    return;
                }
            }
        }
    }
}

/// One instance as a shaft meets it.
pub(super) struct Model<'a> {
    pub shaft_from_model: Affine3A,
    shaft: ModelShaft,
    lead_in: f32,
    starts_on: Option<TriangleId>,
    instance: u32,
    placement: &'a Placement,
    batch: &'a Batch,
}

impl<'a> Model<'a> {
    #[inline]
    fn new(tracer: &'a Tracer, instance: u32, shaft: &Shaft, starts_on: Option<TriangleId>) -> Self {
        let placement = &tracer.placements[instance as usize];
        let world_from_model = &placement.instance.world_from_model;
        Self {
            shaft_from_model: shaft.shaft_from_model(world_from_model),
            shaft: shaft.in_model(&placement.model_from_world, world_from_model.translation, placement.magnitude),
            lead_in: shaft.lead_in,
            starts_on,
            instance,
            placement,
            batch: tracer.batch(placement),
        }
    }

    /// Runs `query` over the triangles of `branch` that are near the ray through `point` of the shaft's unit disc.
    #[inline]
    pub fn walk_ray(
        &self,
        branch: Branch,
        point: Vec2,
        query: &mut impl Query,
        stacks: &mut Stacks,
    ) -> ControlFlow<()> {
        self.walk(branch, &self.shaft.slabs_of_ray(point), query, stacks)
    }

    #[inline]
    fn walk(&self, branch: Branch, slabs: &Slabs, query: &mut impl Query, stacks: &mut Stacks) -> ControlFlow<()> {
        let (stack, inner_stacks) = stacks.split_first_mut().expect("a walker has a stack for each level");
        let mut triangles = self.placement.triangles.leaves(branch, slabs, self.lead_in + query.reach(), stack);
        while let Some(leaf) = triangles
            .next(self.lead_in + query.reach(), |bounds, branch| query.enters(self, bounds, branch, inner_stacks))
        {
            for triangle in leaf {
                let id = TriangleId { instance: self.instance, triangle: triangle.index };
                if Some(id) != self.starts_on {
                    let corner = |index: usize| self.shaft_from_model.transform_point3a(triangle.corners[index].into());
                    let corners = [corner(0), corner(1), corner(2)];
                    query.visit(&Candidate { id, corners, placement: self.placement, batch: self.batch })?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
