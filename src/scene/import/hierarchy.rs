//! Which of a file's nodes make up a scene, and in what order. Nothing here recurses.

use std::collections::BTreeSet;

use super::error::{Fault, Result, lookup, require};
use super::limits;
use super::schema::Document;

/// A node that the scene needs.
pub struct Member {
    pub file_index: usize,
    /// An index into [`Hierarchy::members`].
    pub parent: Option<usize>,
    /// False for a node outside the scene that only carries a joint or a member.
    pub in_scene: bool,
    /// Whether its mesh and light count: it is in the scene, and neither it nor an ancestor is invisible.
    pub shown: bool,
}

/// One scene's nodes, checked to form a forest.
pub struct Hierarchy {
    pub scene_index: usize,
    /// In depth-first order.
    pub members: Vec<Member>,
    /// Each file node's place among the members.
    pub places: Vec<Option<usize>>,
}

impl Hierarchy {
    /// Without a `requested` scene this takes the file's default, or its first. A file with no
    /// scenes shows all of its nodes.
    pub fn new(document: &Document, requested: Option<usize>) -> Result<Self> {
        let scene_index = requested.or(document.scene.filter(|_| !document.scenes.is_empty())).unwrap_or(0);
        let scene_count = document.scenes.len().max(1);
        require!(scene_index < scene_count, "it has no scene {scene_index}; its scenes are 0 to {}", scene_count - 1);

        let parents = parents(document)?;
        let order = depth_first(document, &parents)?;

        let mut in_scene = vec![document.scenes.is_empty(); parents.len()];
        for &index in document.scenes.get(scene_index).map_or(&[][..], |scene| &scene.nodes) {
            *in_scene.get_mut(index).ok_or(Fault::Dangling { kind: "node", index })? = true;
        }
        let mut invisible = vec![false; parents.len()];
        for &node in &order {
            in_scene[node] |= parents[node].is_some_and(|parent| in_scene[parent]);
            invisible[node] = document.nodes[node].extensions.visibility.visible == Some(false)
                || parents[node].is_some_and(|parent| invisible[parent]);
        }

        let mut needed = in_scene.clone();
        let skins: BTreeSet<_> =
            order.iter().filter(|&&node| in_scene[node]).filter_map(|&node| document.nodes[node].skin).collect();
        for skin in skins {
            for index in lookup(&document.skins, skin, "skin")?.joints.iter().map(|joint| joint.value()) {
                *needed.get_mut(index).ok_or(Fault::Dangling { kind: "node", index })? = true;
            }
        }
        for &node in order.iter().rev() {
            if let Some(parent) = parents[node] {
                needed[parent] |= needed[node];
            }
        }

        let mut members = Vec::new();
        let mut places = vec![None; parents.len()];
        for node in order.into_iter().filter(|&node| needed[node]) {
            places[node] = Some(members.len());
            members.push(Member {
                file_index: node,
                parent: parents[node].and_then(|parent| places[parent]),
                in_scene: in_scene[node],
                shown: in_scene[node] && !invisible[node],
            });
        }
        Ok(Self { scene_index, members, places })
    }

    /// The distinct values of `reference` over the nodes that are shown, in rising order.
    pub fn used(&self, reference: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
        let shown = self.members.iter().filter(|member| member.shown);
        let mut used: Vec<_> = shown.filter_map(|member| reference(member.file_index)).collect();
        used.sort_unstable();
        used.dedup();
        used
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &index in &node.children {
            let earlier = parents.get_mut(index).ok_or(Fault::Dangling { kind: "node", index })?.replace(parent);
            require!(
                earlier.is_none(),
                "node {index} is a child twice over, so the nodes form a cycle or share a branch"
            );
        }
    }
    Ok(parents)
}

fn depth_first(document: &Document, parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut order = Vec::with_capacity(parents.len());
    let mut pending: Vec<_> =
        (0..parents.len()).rev().filter(|&node| parents[node].is_none()).map(|root| (root, 1)).collect();
    while let Some((node, depth)) = pending.pop() {
        limits::DEPTH.check(depth)?;
        order.push(node);
        pending.extend(document.nodes[node].children.iter().rev().map(|&child| (child, depth + 1)));
    }
    // With one parent each, the only nodes that no root leads to are in or under a cycle.
    require!(order.len() == parents.len(), "its nodes form a cycle, in which a node is its own ancestor");
    Ok(order)
}
