//! Scenes made in code, each built to provoke one kind of shadow fault. Their unit is the metre.

mod builder;
mod canopy;
mod courtyard;
mod dunes;
mod foliage;
mod room;
mod shape;
mod street;

use glam::{Affine3A, Quat, Vec3};

pub use builder::{Builder, MeshId};
pub use shape::Shape;

use super::Scene;

/// A scene that needs no file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// An architectural miniature under the sun.
    #[default]
    Courtyard,
    /// Curved ground under a low sun.
    Dunes,
    /// A long street.
    Street,
    /// An interior with a lamp and a spot light.
    Room,
    /// Trees with cut-out leaves.
    Foliage,
    /// A mobile over a roof.
    Canopy,
}

impl Builtin {
    /// Every scene, the default first.
    pub const ALL: [Self; 6] = [Self::Courtyard, Self::Dunes, Self::Street, Self::Room, Self::Foliage, Self::Canopy];

    /// What the command line and saved studies call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Courtyard => "courtyard",
            Self::Dunes => "dunes",
            Self::Street => "street",
            Self::Room => "room",
            Self::Foliage => "foliage",
            Self::Canopy => "canopy",
        }
    }

    /// One sentence on what it provokes.
    pub fn description(self) -> &'static str {
        match self {
            Self::Courtyard => {
                "Spheres, steps and thin plates rest on a floor, so too much bias detaches their shadows."
            }
            Self::Dunes => "A low sun grazes smooth, curved ground, where acne is hardest to remove.",
            Self::Street => "Railings close by and houses 200 m away compete for texels, which calls for cascades.",
            Self::Room => "A lamp casts thin furniture legs in every direction, across the seams of its six maps.",
            Self::Foliage => "Cut-out leaves overlap at many heights, with more edges than a map has texels for.",
            Self::Canopy => "A mobile hangs far above a solid roof, and variance maps let its outline bleed through.",
        }
    }

    /// The scene with this [`Self::name`].
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|scene| scene.name() == name)
    }

    /// Models the scene. The result is the same every time.
    pub fn build(self) -> Scene {
        match self {
            Self::Courtyard => courtyard::build(),
            Self::Dunes => dunes::build(),
            Self::Street => street::build(),
            Self::Room => room::build(),
            Self::Foliage => foliage::build(),
            Self::Canopy => canopy::build(),
        }
    }
}

/// Stands a model at `position`, turned about the vertical and scaled.
fn standing(position: Vec3, degrees: f32, scale: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), yaw(degrees), position)
}

fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// `count` values from `first` to `last`, evenly spaced.
fn spaced(first: f32, last: f32, count: u32) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |index| first + (last - first) * index as f32 / (count - 1) as f32)
}

/// Numbers from 0 to 1 that look random, and that no dependency's update can change.
fn dice(mut state: u32) -> impl FnMut() -> f32 {
    move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{LightKind, Pose};

    #[test]
    fn names_find_their_scenes() {
        for scene in Builtin::ALL {
            assert_eq!(Builtin::from_name(scene.name()), Some(scene));
        }
        assert_eq!(Builtin::from_name("courtyard.glb"), None);
    }

    #[test]
    fn scenes_are_light_valid_and_bring_a_camera_and_a_light() {
        for builtin in Builtin::ALL {
            let posed = builtin.build().pose(&Pose::default());
            let triangles: usize = posed.instances().map(|(batch, _)| batch.geometry.triangles.len()).sum();
            assert!((1_000..60_000).contains(&triangles), "{builtin:?} has {triangles} triangles");
            assert!(!posed.cameras.is_empty() && !posed.lights.is_empty(), "{builtin:?}");
            for batch in &posed.batches {
                assert!(batch.geometry.positions.iter().all(|position| position.is_finite()), "{builtin:?}");
                assert!(batch.geometry.normals.iter().all(|normal| normal.is_normalized()), "{builtin:?}");
            }
        }
    }

    #[test]
    fn the_room_has_a_point_light_and_then_a_spot() {
        let posed = Builtin::Room.build().pose(&Pose::default());
        let kinds: Vec<_> = posed.lights.iter().map(|(_, light)| light.emitter.kind).collect();
        assert!(matches!(kinds[..], [LightKind::Point, LightKind::Spot { .. }]));
    }
}
