//! A four-wide bounding volume hierarchy.
//!
//! obvhs builds it. The traversal is our own, because obvhs follows thin rays only and lets some of
//! them slip past a box's corner.

use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use glam::{Vec3A, Vec4};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::builder::build_bvh2;
use obvhs::bvh2::node::Bvh2Node;

use super::shaft::Slabs;

/// A node of a [`Tree`] that is not a leaf, with everything under it.
#[derive(Clone, Copy)]
pub(super) struct Branch(u32);

impl Branch {
    pub const ROOT: Self = Self(0);
}

/// The node at `first` if `count` is 0, and otherwise that many items from `first` on.
#[derive(Clone, Copy, Default)]
struct Child {
    first: u32,
    count: u32,
}

/// Up to four children, one in each SIMD lane. An unused lane has an inside-out box.
#[derive(Clone, Copy)]
struct Node {
    min: [Vec4; 3],
    max: [Vec4; 3],
    children: [Child; 4],
}

impl Node {
    const EMPTY: Self =
        Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3], children: [Child { first: 0, count: 0 }; 4] };

    #[inline]
    fn bounds(&self, lane: usize) -> Aabb {
        let corner = |[x, y, z]: &[Vec4; 3]| Vec3A::new(x[lane], y[lane], z[lane]);
        Aabb::new(corner(&self.min), corner(&self.max))
    }
}

/// A child whose box a shaft enters at `distance`, waiting to be visited.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    distance: f32,
    node: u32,
    lane: u8,
}

/// Items sorted by where they are.
pub(super) struct Tree<T> {
    nodes: Vec<Node>,
    items: Vec<T>,
}

impl<T> Tree<T> {
    /// Sorts the items that fill the finite `boxes`, with up to `leaf_size` in a leaf. `item` makes
    /// the one with a given index.
    pub fn build(boxes: &[Aabb], leaf_size: u32, item: impl Fn(usize) -> T) -> Self {
        let mut tree = Self { nodes: vec![Node::EMPTY], items: Vec::new() };
        if boxes.is_empty() {
            return tree;
        }
        let params = BvhBuildParams { max_prims_per_leaf: leaf_size, ..BvhBuildParams::fast_build() };
        let mut binary = build_bvh2(&stand_ins(boxes), params, &mut Duration::default());
        for leaf in binary.nodes.iter_mut().filter(|node| node.is_leaf()) {
            let members = &binary.primitive_indices[leaf.first_index as usize..][..leaf.prim_count as usize];
            leaf.set_aabb(members.iter().fold(Aabb::empty(), |all, &index| all.union(&boxes[index as usize])));
        }
        binary.refit_all();
        tree.items = binary.primitive_indices.iter().map(|&index| item(index as usize)).collect();
        tree.widen(&binary.nodes);
        tree
    }

    /// Fills the nodes from a binary tree, opening each one's largest child until it has four.
    fn widen(&mut self, binary: &[Bvh2Node]) {
        let mut unfilled = vec![(0, &binary[0])];
        let mut group = Vec::new();
        while let Some((index, source)) = unfilled.pop() {
            group.push(source);
            while group.len() < 4
                && let Some(largest) = (0..group.len())
                    .filter(|&member| !group[member].is_leaf())
                    .max_by(|&a, &b| group[a].aabb().half_area().total_cmp(&group[b].aabb().half_area()))
            {
                let first = group.swap_remove(largest).first_index as usize;
                group.extend(&binary[first..first + 2]);
            }
            for (lane, member) in group.drain(..).enumerate() {
                let mut child = Child { first: member.first_index, count: member.prim_count };
                if !member.is_leaf() {
                    child.first = self.nodes.len() as u32;
                    unfilled.push((self.nodes.len(), member));
                    self.nodes.push(Node::EMPTY);
                }
                let node = &mut self.nodes[index];
                node.children[lane] = child;
                for axis in 0..3 {
                    node.min[axis][lane] = member.aabb().min[axis];
                    node.max[axis][lane] = member.aabb().max[axis];
                }
            }
        }
    }

    /// Starts a walk over the leaves of `branch` that a shaft meets within `reach`.
    #[inline]
    pub fn leaves<'a>(
        &'a self,
        branch: Branch,
        slabs: &'a Slabs,
        reach: f32,
        stack: &'a mut Vec<Pending>,
    ) -> Leaves<'a, T> {
        stack.clear();
        let mut leaves = Leaves { tree: self, slabs, stack };
        leaves.open(branch.0, reach);
        leaves
    }
}

/// The boxes that the builder sorts in place of the real ones. They are scaled to about 1, since it
/// compares areas, which overflow long before lengths do. They are also nudged apart, since it merges
/// one pair at a time among equals, such as the triangles of a part that is scaled to nothing.
fn stand_ins(boxes: &[Aabb]) -> Vec<Aabb> {
    const NUDGE: f32 = 256.0 * f32::EPSILON;
    let all = boxes.iter().fold(Aabb::empty(), |all, aabb| all.union(aabb));
    let (centre, half_size) = (all.max / 2.0 + all.min / 2.0, all.max / 2.0 - all.min / 2.0);
    // A flat mesh must stay flat: the builder stretches each axis, and would sort it by the nudges.
    let (unit, proportions) = match half_size.max_element() {
        0.0 => (1.0, Vec3A::ONE),
        longest => (longest, half_size / longest),
    };
    let stand_in = |(index, aabb): (usize, &Aabb)| {
        let [x, y, z, ..] = BuildHasherDefault::<DefaultHasher>::new().hash_one(index).to_le_bytes();
        let nudge = Vec3A::new(x.into(), y.into(), z.into()) / 256.0 * NUDGE * proportions;
        Aabb::new((aabb.min - centre) / unit + nudge, (aabb.max - centre) / unit + nudge)
    };
    boxes.iter().enumerate().map(stand_in).collect()
}

/// A walk through a [`Tree`], roughly from near to far.
pub(super) struct Leaves<'a, T> {
    tree: &'a Tree<T>,
    slabs: &'a Slabs,
    stack: &'a mut Vec<Pending>,
}

impl<'a, T> Leaves<'a, T> {
    /// The items of the next leaf within `reach`, skipping every box that `matters` refuses. It is
    /// also told the branch that the box holds, unless that is a leaf.
    #[inline]
    pub fn next(&mut self, reach: f32, mut matters: impl FnMut(Aabb, Option<Branch>) -> bool) -> Option<&'a [T]> {
        loop {
            let Pending { distance, node, lane } = self.stack.pop()?;
            let (node, lane) = (&self.tree.nodes[node as usize], usize::from(lane % 4));
            let Child { first, count } = node.children[lane];
            let is_leaf = count > 0;
            if distance > reach || !matters(node.bounds(lane), (!is_leaf).then_some(Branch(first))) {
                continue;
            }
            if is_leaf {
                return Some(&self.tree.items[first as usize..][..count as usize]);
            }
            self.open(first, reach);
        }
    }

    /// Stacks the children that the shaft enters, with the nearest on top.
    #[inline(always)]
    fn open(&mut self, node: u32, reach: f32) {
        let Node { min, max, .. } = &self.tree.nodes[node as usize];
        let (mut entered, distances) = self.slabs.enter(min, max, reach);
        let mut nearest: Option<Pending> = None;
        while entered != 0 {
            let lane = (entered.trailing_zeros() % 4) as u8;
            entered &= entered - 1;
            let child = Pending { distance: distances[usize::from(lane)], node, lane };
            match &mut nearest {
                Some(nearest) if nearest.distance <= child.distance => self.stack.push(child),
                Some(nearest) => self.stack.push(std::mem::replace(nearest, child)),
                None => nearest = Some(child),
            }
        }
        if let Some(nearest) = nearest {
            self.stack.push(nearest);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::shaft::Shaft;
    use super::*;

    #[test]
    fn equal_boxes_of_any_size_are_told_apart_and_all_found() {
        const COUNT: usize = 5_000;
        for half_size in [0.0, 1e-20, 1.0, 1e30] {
            let boxes = vec![Aabb::new(Vec3A::splat(-half_size), Vec3A::splat(half_size)); COUNT];
            let corners: HashSet<_> =
                stand_ins(&boxes).iter().map(|aabb| aabb.max.to_array().map(f32::to_bits)).collect();
            assert!(corners.len() > COUNT * 9 / 10);

            let tree = Tree::build(&boxes, 4, |index| index);
            let (slabs, mut stack) = (Shaft::ray(Vec3A::NEG_Z, Vec3A::Z).in_world().slabs(), Vec::new());
            let mut leaves = tree.leaves(Branch::ROOT, &slabs, 2.0, &mut stack);
            let found: HashSet<_> = std::iter::from_fn(|| leaves.next(2.0, |_, _| true)).flatten().collect();
            assert_eq!(found.len(), COUNT);
        }
    }

    #[test]
    fn a_flat_mesh_stays_flat() {
        let tile = |x: u8| Aabb::new(Vec3A::new(x.into(), 0.3, 0.0), Vec3A::new(f32::from(x) + 1.0, 0.3, 1.0));
        let boxes: Vec<_> = (0..100).map(tile).collect();
        assert!(stand_ins(&boxes).iter().all(|aabb| aabb.min.y == 0.0 && aabb.max.y == 0.0));
    }
}
