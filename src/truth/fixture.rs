//! Traces small scenes for tests.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec3;

use super::{Checkpoint, Trace, Tracer, Truth, TruthPixel, View};
use crate::scene::{Light, Pose, PosedScene, Scene};

pub const NEVER_CANCEL: Checkpoint = &|| ControlFlow::Continue(());

/// A scene seen by its first camera, under its first light.
pub struct Fixture {
    pub tracer: Arc<Tracer>,
    pub view: View,
    pub light: Light,
}

impl Fixture {
    /// A picture `side` pixels square.
    pub fn new(scene: &Scene, side: u32) -> Self {
        Self::posed(scene.pose(&Pose::default()), side)
    }

    pub fn posed(posed: PosedScene, side: u32) -> Self {
        let (camera, light) = (posed.cameras[0].1, posed.lights[0].1);
        let tracer = Arc::new(Tracer::new(Arc::new(posed)));
        Self { view: tracer.view(camera, [side; 2]), tracer, light }
    }

    pub fn trace(&self, light_size: f32) -> Trace {
        Trace::new(self.tracer.clone(), self.view.clone(), Light { size: light_size, ..self.light })
    }

    pub fn truth(&self, light_size: f32) -> Arc<Truth> {
        self.trace(light_size).finish(NEVER_CANCEL).continue_value().unwrap()
    }

    /// Each surface pixel's position in file space, where the test placed things, and its truth.
    pub fn points(&self, light_size: f32) -> Vec<(Vec3, TruthPixel)> {
        let truth = self.truth(light_size);
        let points: Vec<_> =
            (0..truth.pixels.len()).filter_map(|pixel| Some((self.position(pixel)?, truth.pixels[pixel]))).collect();
        assert!(!points.is_empty(), "the camera sees something");
        points
    }

    /// The point under a pixel, in file space.
    pub fn position(&self, pixel: usize) -> Option<Vec3> {
        Some(self.tracer.surface_point(&self.view, pixel)?.position + self.tracer.scene().origin.as_vec3())
    }
}
