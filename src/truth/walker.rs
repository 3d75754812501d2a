//! Walks both levels of the tree, and hands a query each triangle that it may hit.

use std::ops::ControlFlow;

use glam::{Affine3A, Mat3A, Vec3A};
use obvhs::aabb::Aabb;

use super::alpha::CutOut;
use super::shaft::Shaft;
use super::tracer::{Placement, Tracer, TriangleId};
use super::tree::Pending;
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

    /// Whether anything inside a box that the shaft enters could change the answer.
    fn may_hit(&self, _bounds: Aabb, _shaft_from_box: &Affine3A) -> bool {
        true
    }

    /// Takes account of one triangle, and breaks once the answer is known.
    fn visit(&mut self, candidate: &Candidate) -> ControlFlow<()>;
}

/// One thread's access to a [`Tracer`]. It keeps its stacks from one query to the next.
pub(crate) struct Walker<'a> {
    pub(super) tracer: &'a Tracer,
    instance_stack: Vec<Pending>,
    triangle_stack: Vec<Pending>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(tracer: &'a Tracer) -> Self {
        Self { tracer, instance_stack: Vec::new(), triangle_stack: Vec::new() }
    }

    /// Runs `query` over the triangles near `shaft`, except the one that the shaft `starts_on`.
    #[inline]
    pub(super) fn walk(&mut self, shaft: &Shaft, starts_on: Option<TriangleId>, query: &mut impl Query) {
        let tracer = self.tracer;
        let shaft_from_world = shaft.shaft_from_model(&Affine3A::IDENTITY);
        let slabs = shaft.slabs(&Mat3A::IDENTITY, Vec3A::ZERO, 0.0);
        let mut instances = tracer.top.leaves(&slabs, shaft.lead_in + query.reach(), &mut self.instance_stack);
        while let Some(leaf) =
            instances.next(shaft.lead_in + query.reach(), |bounds| query.may_hit(bounds, &shaft_from_world))
        {
            for &instance in leaf {
                if walk_instance(tracer, instance, shaft, starts_on, query, &mut self.triangle_stack).is_break() {
                    return;
                }
            }
        }
    }
}

#[inline]
fn walk_instance(
    tracer: &Tracer,
    instance: u32,
    shaft: &Shaft,
    starts_on: Option<TriangleId>,
    query: &mut impl Query,
    stack: &mut Vec<Pending>,
) -> ControlFlow<()> {
    let placement = &tracer.placements[instance as usize];
    if !query.sees(placement) {
        return ControlFlow::Continue(());
    }
    let batch = tracer.batch(placement);
    let shaft_from_model = shaft.shaft_from_model(placement.world_from_model());
    let slabs = shaft.slabs(&placement.model_from_world, placement.world_from_model().translation, placement.magnitude);
    let mut triangles = placement.triangles.leaves(&slabs, shaft.lead_in + query.reach(), stack);
    while let Some(leaf) =
        triangles.next(shaft.lead_in + query.reach(), |bounds| query.may_hit(bounds, &shaft_from_model))
    {
        for triangle in leaf {
            let id = TriangleId { instance, triangle: triangle.index };
            if Some(id) != starts_on {
                let corner = |index: usize| shaft_from_model.transform_point3a(triangle.corners[index].into());
                let corners = [corner(0), corner(1), corner(2)];
                query.visit(&Candidate { id, corners, placement, batch })?;
            }
        }
    }
    ControlFlow::Continue(())
}
