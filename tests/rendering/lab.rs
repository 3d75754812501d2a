//! Draws and scores one scene under keys written as `--set` takes them.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use image::RgbaImage;
use shadowlab::export::Screenshot;
use shadowlab::gl::Gl;
use shadowlab::measure::{ErrorShares, Judge, uninterrupted};
use shadowlab::render::{Probe, Renderer, Shadow, Viewport};
use shadowlab::scene::{Pose, PosedScene, Scene};
use shadowlab::study::{Preset, SceneSource, Shot, Study};
use shadowlab::technique::Library;
use shadowlab::truth::Tracer;

/// A renderer with nothing cached, on this thread's one context.
pub fn renderer() -> Renderer {
    thread_local!(static GL: Gl = Gl::offscreen().unwrap());
    GL.with(Renderer::new)
}

/// A scene, and a study that each call's own keys are applied on top of.
pub struct Lab {
    pub renderer: Renderer,
    pub base: Study,
    scene: Scene,
    posed: Option<(Pose, Arc<PosedScene>)>,
    judge: Option<Judge>,
}

impl Lab {
    /// Starts from a small picture and one small map over the scene, with no bias and the hard filter.
    pub fn new(scene: Scene, keys: &str) -> Self {
        let mut base = Study::new(SceneSource::default());
        *base.active_mut() = Preset::find("unbiased").unwrap().variant();
        let small = format!("picture.width=160 picture.height=120 map.size=512 light.others=false {keys}");
        base.set_all(&small, Library::built_in()).unwrap();
        Self { renderer: renderer(), base, scene, posed: None, judge: None }
    }

    /// Starts from the default preset, as a file does when it is opened.
    pub fn as_opened(scene: Scene) -> Self {
        let mut lab = Self::new(scene, "");
        *lab.base.active_mut() = Preset::default().variant();
        lab
    }

    pub fn study(&self, keys: &str) -> Study {
        let mut study = self.base.clone();
        study.set_all(keys, Library::built_in()).unwrap();
        study
    }

    /// Poses the scene again only if `study` asks for another pose, as the window does.
    pub fn shot_of(&mut self, study: &Study) -> Shot {
        let pose = study.scene.pose(&self.scene);
        self.posed.take_if(|(last, _)| *last != pose);
        let (_, posed) = self.posed.get_or_insert_with(|| (pose.clone(), Arc::new(self.scene.pose(&pose))));
        Shot::new(study, posed.clone())
    }

    pub fn shot(&mut self, keys: &str) -> Shot {
        self.shot_of(&self.study(keys))
    }

    pub fn shadow(&mut self, keys: &str) -> (Shot, Shadow, UVec2) {
        let (study, shot) = (self.study(keys), self.shot(keys));
        let shadow = self.renderer.shadow(&shot, study.active(), study.picture.size());
        (shot, shadow.unwrap_or_else(|error| panic!("{keys}: {error}")), study.picture.size())
    }

    /// Each pixel's visibility, which must be a share.
    pub fn mask(&mut self, keys: &str) -> Vec<f32> {
        let (shot, shadow, size) = self.shadow(keys);
        let lit = self.renderer.visibility(&shot, &shadow, size).unwrap_or_else(|error| panic!("{keys}: {error}")).lit;
        let stray = lit.iter().find(|lit| !(-1e-4..=1.0001).contains(*lit));
        assert!(stray.is_none(), "{keys}: a visibility of {stray:?}");
        lit
    }

    /// The error against the truth, in percent.
    pub fn error(&mut self, keys: &str) -> ErrorShares {
        let (shot, shadow, size) = self.shadow(keys);
        let mut judge = self.judge_of(&shot, size);
        let score = judge.score(&mut self.renderer, &shadow, &uninterrupted).unwrap();
        self.judge = Some(judge);
        score.error.unwrap_or_else(|| panic!("{keys}: nothing is scored"))
    }

    pub fn judge_of(&mut self, shot: &Shot, size: UVec2) -> Judge {
        let kept = self.judge.take_if(|judge| judge.adopt(shot, size));
        kept.unwrap_or_else(|| Judge::converged(&mut self.renderer, shot, size).unwrap())
    }

    /// The visibility of a point in the file's coordinates, by the map and by the ray tracer.
    pub fn lit_at(&mut self, keys: &str, point: Vec3) -> [f32; 2] {
        let (shot, _, size) = self.shadow(keys);
        let pixel = pixel_of(&shot, size, point);
        let index = (pixel.y * size.x + pixel.x) as usize;
        [self.mask(keys)[index], self.judge_of(&shot, size).truth().pixels[index].visibility]
    }

    /// The lookup at the pixel that shows a point in the file's coordinates.
    pub fn probe(&mut self, keys: &str, point: Vec3) -> Probe {
        let (shot, shadow, size) = self.shadow(keys);
        self.renderer.probe(&shot, &shadow, size, pixel_of(&shot, size, point), 4.0).unwrap().unwrap()
    }

    pub fn screenshot(&mut self, study: &Study) -> Screenshot {
        let shot = self.shot_of(study);
        let tracer = || Arc::new(Tracer::new(shot.scene.0.clone()));
        Screenshot::take(&mut self.renderer, study, &shot, tracer, &uninterrupted).unwrap()
    }

    pub fn picture(&mut self, keys: &str) -> RgbaImage {
        self.screenshot(&self.study(keys)).image
    }
}

pub fn pixel_of(shot: &Shot, size: UVec2, point: Vec3) -> UVec2 {
    let in_world = (point.as_dvec3() - shot.scene.origin).as_vec3();
    Viewport::new(shot.camera, size).project(in_world).unwrap().as_uvec2()
}

/// The percentage of a mask that is in shadow, once it is rounded to 8 bits.
pub fn shadowed(mask: &[f32]) -> f32 {
    100.0 * mask.iter().map(|lit| 1.0 - (lit * 255.0).round() / 255.0).sum::<f32>() / mask.len() as f32
}

/// The percentage of pixels at which two masks differ visibly.
pub fn apart(first: &[f32], second: &[f32]) -> f32 {
    let differing = first.iter().zip(second).filter(|(first, second)| (*first - *second).abs() > 0.05);
    100.0 * differing.count() as f32 / first.len() as f32
}

/// The most that two pictures differ by in any channel of any pixel.
pub fn largest_difference(first: &RgbaImage, second: &RgbaImage) -> u8 {
    first.iter().zip(second.iter()).map(|(first, second)| first.abs_diff(*second)).max().unwrap()
}
