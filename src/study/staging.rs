//! The keys that pose the scene and place the camera and the light. Points are in file space.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::scene::{Pose, Scene};
use crate::technique::{Circumstance, Range, Unit};

choice! {
    /// The three shapes of light.
    pub enum LightType {
        /// Parallel rays.
        Sun = "sun",
        /// A cone.
        Spot = "spot",
        /// All directions.
        Point = "point",
    }
}

section! {
    /// What of the file is shown, and when.
    pub struct SceneSettings in "scene" {
        /// Which of the file's scenes is shown, from 0. Auto takes the file's default.
        index: Option<u32> = None, "Scene".between(0.0, 1e6);
        /// Whether a ground plane is added to catch shadows. Auto adds one if the file has no light.
        ground: Option<bool> = None, "Ground plane";
        /// Which animation is played, from 0. Auto takes the first once the time is above 0, and else the rest pose.
        clip: Option<u32> = None, "Clip".between(0.0, 1e6);
        /// The moment of the animation that is shown.
        time: f64 = 0.0, "Time".between(0.0, 1e6).unit(Unit::Other("seconds".to_owned()));
        /// Nodes that are left out with their descendants, by their place in the outliner, from 0.
        hidden: BTreeSet<usize> = BTreeSet::new(), "Hidden nodes";
        /// Nodes that cast no shadow, with their descendants, by their place in the outliner, from 0.
        non_casting: BTreeSet<usize> = BTreeSet::new(), "Non-casting nodes";
    }
}

impl SceneSettings {
    /// The pose that these settings ask of `scene`.
    pub fn pose(&self, scene: &Scene) -> Pose {
        Pose {
            clip: self.clip.or((self.time > 0.0).then_some(0)).map(|clip| clip as usize),
            time: self.time,
            hidden: self.hidden.clone(),
            non_casting: self.non_casting.clone(),
            ground: self.ground.unwrap_or_else(|| scene.nodes.iter().all(|node| node.emitter.is_none())),
        }
    }
}

section! {
    /// One of the file's cameras, and whatever the user has changed about it.
    pub struct CameraSettings in "camera" {
        /// Which of the file's cameras is the starting point, from 0. A file with none is framed.
        index: u32 = 0, "Camera".between(0.0, 1e6);
        /// Where the camera stands. Auto leaves it where the file has it.
        position: Option<DVec3> = None, "Position".unit(Unit::SceneUnits);
        /// The point that it looks at and orbits, with +Y up. Auto keeps the file's direction.
        target: Option<DVec3> = None, "Target".unit(Unit::SceneUnits);
        /// The vertical field of view of a perspective camera. Auto keeps the file's lens.
        fov: Option<f64> = None, "Field of view".between(1.0, 150.0).unit(Unit::Degrees);
        /// The height of an orthographic view, which setting this selects. Auto keeps the file's lens.
        height: Option<f64> = None, "Orthographic height".range(Range::logarithmic(1e-6, 1e-6, 1e9)).unit(Unit::SceneUnits);
    }
}

section! {
    /// A camera that the maps stay fitted to while the user flies around to look at them.
    pub struct FrozenCamera in "frozen" {
        /// Where the camera that maps are fitted to stands. Auto follows the real one.
        position: Option<DVec3> = None, "Frozen position".unit(Unit::SceneUnits);
        /// The point that it looks at. Auto follows the real one.
        target: Option<DVec3> = None, "Frozen target".unit(Unit::SceneUnits);
    }
}

section! {
    /// The light under study: one of the file's, and whatever the user has changed about it.
    pub struct LightSettings in "light" {
        /// Which of the file's lights casts shadows, from 0. A file with none gets a sun.
        index: u32 = 0, "Light".between(0.0, 1e6);
        /// Turns the light into another type. Auto keeps the file's.
        kind: Option<LightType> = None, "Type";
        /// The compass direction that the light comes from: 0 is +Z and 90 is +X. Auto keeps the file's.
        azimuth: Option<f64> = None, "Azimuth".between(-180.0, 180.0).unit(Unit::Degrees).only(Circumstance::Aimed);
        /// How far above the horizon the light comes from. Low light stretches texels over the ground and is the
        /// hardest case for bias. Auto keeps the file's.
        elevation: Option<f64> = None, "Elevation".between(-90.0, 90.0).unit(Unit::Degrees).only(Circumstance::Aimed);
        /// Where the light is. Auto keeps the file's.
        position: Option<DVec3> = None, "Position".unit(Unit::SceneUnits).only(Circumstance::Placed);
        /// The point that it aims at from there, unless azimuth and elevation are set. Auto keeps the file's direction.
        target: Option<DVec3> = None, "Target".unit(Unit::SceneUnits).only(Circumstance::Aimed);
        /// The angle from a spot's axis to its edge. Wider spreads the same texels over more. Auto keeps the file's.
        cone: Option<f64> = None, "Cone".between(1.0, 90.0).unit(Unit::Degrees).only(Circumstance::Spot);
        /// The sun's angular radius, for the truth and for soft filters. The real sun's is 0.27; 0 is a hard light.
        angle: f64 = 0.0, "Sun radius".range(Range::logarithmic(0.0, 0.05, 20.0)).unit(Unit::Degrees).only(Circumstance::Sun);
        /// The lamp's radius, for the truth and for soft filters. 0 is a hard light.
        radius: f64 = 0.0, "Lamp radius".range(Range::logarithmic(0.0, 0.001, 100.0)).unit(Unit::SceneUnits).only(Circumstance::Lamp);
        /// Whether the file's other lights shine too. They cast no shadows, and so fill in this light's.
        others: bool = true, "Other lights";
    }
}
