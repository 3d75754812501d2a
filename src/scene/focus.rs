//! The part of a scene that is worth looking at.

use glam::Vec3Swizzles as _;

use super::{Batch, Bounds};

/// An instance may be ground if it spans this share of the scene's width.
const GROUND_SHARE: f32 = 0.5;

/// The ground is left out when all else spans less than this share, and would be lost in a view of the whole.
const LOST_SHARE: f32 = 0.25;

/// The box around what stands on a far wider ground, or `whole` if the scene is not of that kind.
pub(super) fn focus(batches: &[Batch], whole: Bounds) -> Bounds {
    let width = |bounds: Bounds| bounds.size().xz().max_element();
    let (mut ground, mut standing) = (Bounds::EMPTY, Bounds::EMPTY);
    for batch in batches {
        for instance in &batch.instances {
            let bounds = batch.geometry.bounds.transformed(&instance.world_from_model);
            let part = if width(bounds) >= GROUND_SHARE * width(whole) { &mut ground } else { &mut standing };
            *part = part.union(bounds);
        }
    }
    // A badge on a car, or a prop in a town that is one mesh, does not tower over what carries it.
    let towers = !ground.is_empty() && standing.max.y - ground.max.y > ground.size().y;
    if !towers || width(standing) >= LOST_SHARE * width(whole) {
        return whole;
    }
    // What floats is shown with the ground that its shadow falls on.
    Bounds { min: standing.min.with_y(standing.min.y.min(ground.max.y)), ..standing }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use crate::scene::{Bounds, Builder, Material, Pose, Shape};

    /// The focus and the whole of a scene of blocks, each with a half-width, a bottom and a top.
    fn focus_and_whole(blocks: &[[f32; 3]]) -> (Bounds, Bounds) {
        let mut builder = Builder::default();
        for &[half, bottom, top] in blocks {
            let block = Shape::block(vec3(-half, bottom, -half), vec3(half, top, half));
            builder.add("Block", block, &Material::painted(0x808080, 1.0));
        }
        let posed = builder.build().pose(&Pose { ground: true, ..Pose::default() });
        (posed.focus, posed.content_bounds)
    }

    #[test]
    fn a_far_wider_ground_is_left_out() {
        let expected = Bounds { min: vec3(-2.0, 0.0, -2.0), max: Vec3::splat(2.0).with_y(3.0) };
        assert_eq!(focus_and_whole(&[[500.0, -1.0, 0.0], [2.0, 0.0, 1.0], [1.0, 1.0, 3.0]]).0, expected);
        assert_eq!(focus_and_whole(&[[500.0, -1.0, 0.0], [2.0, 2.0, 3.0]]).0, expected, "floating");
    }

    #[test]
    fn any_other_scene_is_kept_whole() {
        let cases: [(&str, &[[f32; 3]]); 4] = [
            ("a ground alone", &[[500.0, -1.0, 0.0]]),
            ("a modest floor", &[[5.0, -0.1, 0.0], [2.0, 0.0, 3.0]]),
            ("an aerial on a car", &[[2.0, 0.0, 1.5], [0.1, 1.5, 2.0]]),
            ("a prop in a town", &[[500.0, 0.0, 30.0], [1.0, 0.0, 2.0]]),
        ];
        for (name, blocks) in cases {
            let (focus, whole) = focus_and_whole(blocks);
            assert_eq!(focus, whole, "{name}");
        }
    }
}
