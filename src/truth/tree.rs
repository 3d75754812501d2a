//! A four-wide bounding volume hierarchy.
//!
//! obvhs builds it. The traversal is our own, because obvhs follows thin rays only and lets some of
//! them slip past a box's corner.

use std::time::Duration;

use glam::{Vec3A, Vec4};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::builder::build_bvh2;
use obvhs::bvh2::node::Bvh2Node;

use super::shaft::Slabs;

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
    pub fn build(mut boxes: Vec<Aabb>, leaf_size: u32, item: impl Fn(usize) -> T) -> Self {
        // The builder compares areas, which overflow long before lengths do. Powers of two scale exactly.
        let magnitude = boxes.iter().fold(Vec3A::ZERO, |most, aabb| most.max(aabb.min.abs()).max(aabb.max.abs()));
        let unit = 2f32.powi(magnitude.max_element().log2().clamp(-100.0, 100.0) as i32);
        for aabb in &mut boxes {
            *aabb = Aabb::new(aabb.min / unit, aabb.max / unit);
        }
        let mut tree = Self { nodes: vec![Node::EMPTY], items: Vec::new() };
        if !boxes.is_empty() {
            let params = BvhBuildParams { max_prims_per_leaf: leaf_size, ..BvhBuildParams::fast_build() };
            let binary = build_bvh2(&boxes, params, &mut Duration::default());
            tree.items = binary.primitive_indices.iter().map(|&index| item(index as usize)).collect();
            tree.widen(&binary.nodes, unit);
        }
        tree
    }

    /// Fills the nodes from a binary tree, opening each one's largest child until it has four.
    fn widen(&mut self, binary: &[Bvh2Node], unit: f32) {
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
                    node.min[axis][lane] = member.aabb().min[axis] * unit;
                    node.max[axis][lane] = member.aabb().max[axis] * unit;
                }
            }
        }
    }

    /// Starts a walk over the leaves that a shaft meets within `reach`.
    #[inline]
    pub fn leaves<'a>(&'a self, slabs: &'a Slabs, reach: f32, stack: &'a mut Vec<Pending>) -> Leaves<'a, T> {
        stack.clear();
        let mut leaves = Leaves { tree: self, slabs, stack };
        leaves.open(0, reach);
        leaves
    }
}

/// A walk through a [`Tree`], roughly from near to far.
pub(super) struct Leaves<'a, T> {
    tree: &'a Tree<T>,
    slabs: &'a Slabs,
    stack: &'a mut Vec<Pending>,
}

impl<'a, T> Leaves<'a, T> {
    /// The items of the next leaf within `reach`, skipping every box that `matters` refuses.
    #[inline]
    pub fn next(&mut self, reach: f32, matters: impl Fn(Aabb) -> bool) -> Option<&'a [T]> {
        loop {
            let Pending { distance, node, lane } = self.stack.pop()?;
            let (node, lane) = (&self.tree.nodes[node as usize], usize::from(lane % 4));
            if distance > reach || !matters(node.bounds(lane)) {
                continue;
            }
            match node.children[lane] {
                Child { first, count: 0 } => self.open(first, reach),
                Child { first, count } => return Some(&self.tree.items[first as usize..][..count as usize]),
            }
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
