//! Finds the meshes whose back faces are always hidden behind their front faces.

use glam::{DVec3, Vec3};

use crate::scene::Geometry;

/// Whether every connected piece of `geometry` is closed and faces outward.
pub fn is_solid(geometry: &Geometry) -> bool {
    is_closed(geometry) && volumes(geometry).into_iter().all(|volume| volume >= 0.0)
}

/// Whether each edge is also run the other way. An edge's term changes sign with its direction, so
/// the sum is 0 if so, and otherwise only by a 64-bit coincidence. That needs no table of edges.
fn is_closed(geometry: &Geometry) -> bool {
    let keys: Vec<u64> = geometry.positions.iter().copied().map(key_of).collect();
    let term =
        |from: u64, to: u64| scrambled(from.rotate_left(1) ^ to).wrapping_sub(scrambled(to.rotate_left(1) ^ from));
    let edges = geometry.triangles.iter().map(|triangle| triangle.map(|vertex| keys[vertex as usize]));
    edges.flat_map(|[a, b, c]| [term(a, b), term(b, c), term(c, a)]).fold(0, u64::wrapping_add) == 0
}

/// Equal for equal positions, however the vertices are split for normals or textures.
fn key_of(position: Vec3) -> u64 {
    // Adding 0 turns -0 into 0.
    (position + 0.0).to_array().into_iter().fold(1, |key, coordinate| scrambled(key ^ u64::from(coordinate.to_bits())))
}

/// The finaliser of SplitMix64.
fn scrambled(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Six times the signed volume of each connected piece, stored at one of its vertices.
fn volumes(geometry: &Geometry) -> Vec<f64> {
    // A union-find, in which vertices at one position start out joined.
    let mut parents = meshopt::generate_position_remap_decoder::<[f32; 3]>(bytemuck::cast_slice(&geometry.positions));
    for triangle in &geometry.triangles {
        let roots = triangle.map(|vertex| root_of(vertex, &mut parents));
        for root in roots {
            parents[root] = roots[0].min(roots[1]).min(roots[2]) as u32;
        }
    }
    let mut volumes = vec![0.0; parents.len()];
    for (index, triangle) in geometry.triangles.iter().enumerate() {
        let root = root_of(triangle[0], &mut parents);
        let [a, b, c]: [DVec3; 3] =
            geometry.corners(index).map(|corner| corner.as_dvec3() - geometry.positions[root].as_dvec3());
        volumes[root] += a.dot(b.cross(c));
    }
    volumes
}

fn root_of(vertex: u32, parents: &mut [u32]) -> usize {
    let mut vertex = vertex as usize;
    while parents[vertex] as usize != vertex {
        parents[vertex] = parents[parents[vertex] as usize];
        vertex = parents[vertex] as usize;
    }
    vertex
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::scene::Shape;

    #[test]
    fn only_closed_pieces_that_all_face_outward_are_solid() {
        let pair = Geometry::from(Shape::cuboid(Vec3::ONE).at(Vec3::X * 5.0).with(Shape::sphere(2.0, 12)));
        assert!(is_solid(&pair) && !is_solid(&Shape::quad(Vec2::ONE).into()));

        let edited = |edit: fn(&mut Vec<[u32; 3]>)| {
            let mut geometry = pair.clone();
            edit(&mut geometry.triangles);
            is_solid(&geometry)
        };
        assert!(!edited(|triangles| triangles.truncate(triangles.len() - 1)), "a hole");
        assert!(!edited(|triangles| triangles[0].swap(0, 1)), "one flipped face");
        assert!(
            !edited(|triangles| triangles[..12].iter_mut().for_each(|it| it.swap(0, 1))),
            "the smaller piece inside out"
        );
    }
}
