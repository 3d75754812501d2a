//! Merges crowds of small, distinct meshes, each of which would otherwise cost a draw of its own.

use std::collections::HashMap;

use glam::{Mat3A, Vec3};

use crate::scene::{Batch, Bounds, Geometry, address};

/// A mesh with more triangles than this is worth its draw.
const MAX_MEMBER_TRIANGLES: usize = 256;
/// Fewer draws than this cost less than copying their meshes again for each pose.
const MIN_CROWD: usize = 256;
/// The most members of one merged mesh, which is culled and sorted as a whole.
const MAX_MEMBERS: usize = 256;

/// A batch of one small instance.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub batch: &'a Batch,
    /// The instance's identifier.
    pub id: u32,
    centre: Vec3,
}

/// What the members of one mesh have in common.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    material: usize,
    casts: bool,
    absent_attributes: [bool; 4],
}

/// Collects batches, in the order of their identifiers.
#[derive(Default)]
pub struct Crowds<'a>(HashMap<Likeness, Vec<Member<'a>>>);

impl<'a> Crowds<'a> {
    /// Takes `batch` if it could be merged. What is see-through has to be sorted piece by piece.
    pub fn offer(&mut self, batch: &'a Batch, id: u32) {
        let Batch { geometry, material, instances } = batch;
        if let [instance] = instances[..]
            && geometry.triangles.len() <= MAX_MEMBER_TRIANGLES
            && !material.is_see_through()
        {
            let Geometry { normals, uvs: [uv0, uv1], colors, .. } = &**geometry;
            let absent_attributes = [normals.is_empty(), uv0.is_empty(), uv1.is_empty(), colors.is_empty()];
            let likeness = Likeness { material: address(material), casts: instance.casts, absent_attributes };
            let centre = instance.world_from_model.transform_point3(geometry.bounds.centre());
            self.0.entry(likeness).or_default().push(Member { batch, id, centre });
        }
    }

    /// The neighbours that go into each merged mesh.
    pub fn groups(self) -> Vec<Vec<Member<'a>>> {
        let mut groups = Vec::new();
        for mut crowd in self.0.into_values().filter(|crowd| crowd.len() >= MIN_CROWD) {
            split(&mut crowd, &mut groups);
        }
        // The order decides ties in depth, so it must not be the table's.
        groups.sort_by_key(|group| group[0].id);
        groups
    }
}

/// Halves `crowd` across its longest side until each part is small enough.
fn split<'a>(crowd: &mut [Member<'a>], groups: &mut Vec<Vec<Member<'a>>>) {
    if crowd.len() <= MAX_MEMBERS {
        return groups.push(crowd.to_vec());
    }
    let (axis, middle) =
        (Bounds::around(crowd.iter().map(|member| member.centre)).size().max_position(), crowd.len() / 2);
    crowd.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    let (low, high) = crowd.split_at_mut(middle);
    split(low, groups);
    split(high, groups);
}

/// `members` as one mesh in world space, with each vertex's instance and where that one's triangles start.
pub fn merged(members: &[Member<'_>]) -> (Geometry, Vec<[u32; 2]>) {
    let (mut whole, mut ids) = (Geometry::default(), Vec::new());
    for Member { batch: Batch { geometry, instances, .. }, id, .. } in members {
        let (world_from_model, first) = (instances[0].world_from_model, whole.positions.len() as u32);
        let for_normals: Mat3A = world_from_model.matrix3.inverse().transpose();
        let mirrored = world_from_model.matrix3.determinant() < 0.0;
        whole.positions.extend(geometry.positions.iter().map(|&position| world_from_model.transform_point3(position)));
        whole.normals.extend(geometry.normals.iter().map(|&normal| (for_normals * normal).normalize_or_zero()));
        whole.uvs.iter_mut().zip(&geometry.uvs).for_each(|(all, own)| all.extend(own));
        whole.colors.extend(&geometry.colors);
        ids.resize(whole.positions.len(), [*id, whole.triangles.len() as u32]);
        let wound = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] }.map(|vertex| first + vertex);
        whole.triangles.extend(geometry.triangles.iter().map(wound));
        whole.bounds = whole.bounds.union(geometry.bounds.transformed(&world_from_model));
    }
    (whole, ids)
}
