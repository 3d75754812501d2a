//! A small scene under keys written as `--set` takes them.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use shadowlab::export::Export;
use shadowlab::gl::Gl;
use shadowlab::measure::{Task, uninterrupted};
use shadowlab::render::Renderer;
use shadowlab::scene::{Builder, Material, Scene, Shape};
use shadowlab::study::{Preset, SceneSource, Shot, Study};
use shadowlab::technique::Library;
use shadowlab::truth::Tracer;

/// The keys that choose the sun, the spot and the point light of [`Fixture::yard`].
pub const LIGHTS: [&str; 3] = ["light.index=0", "light.index=1", "light.index=2"];

pub struct Fixture {
    pub renderer: Renderer,
    pub scene: Scene,
    pub study: Study,
    pub shot: Shot,
}

impl Fixture {
    /// Starts from `preset`, with a small picture and a small map.
    pub fn new(scene: Scene, preset: &str, keys: &str) -> Self {
        thread_local!(static GL: Gl = Gl::offscreen().unwrap());
        let mut study = Study::new(SceneSource::default());
        *study.active_mut() = Preset::find(preset).unwrap().variant();
        let shot = Shot::of(&study, &scene);
        let mut fixture = Self { renderer: GL.with(Renderer::new), scene, study, shot };
        fixture.set(&format!("picture.width=200 picture.height=120 map.size=256 {keys}"));
        fixture
    }

    /// Contacts, a curved surface and overlapping occluders, well away from the file's origin.
    pub fn yard(preset: &str, keys: &str) -> Self {
        let (clay, at) = (Material::painted(0xc8b4a0, 0.8), |x, y, z| vec3(x, y, z) + vec3(20.0, 3.0, -10.0));
        let scene = Builder::default()
            .add("Ground", Shape::quad(Vec2::splat(9.0)).at(at(0.0, 0.0, 0.0)), &clay)
            .add("Ball", Shape::sphere(0.9, 24).at(at(-1.5, 0.9, 0.0)), &clay)
            .add("Step", Shape::block(at(0.3, 0.0, 0.5), at(1.5, 0.3, 2.0)), &clay)
            .add("Post", Shape::cylinder(0.12, 2.5, 8).at(at(0.0, 0.0, -1.0)), &clay)
            .add("Shelf", Shape::cuboid(vec3(1.5, 0.05, 1.5)).at(at(1.2, 0.9, -1.2)), &clay)
            .camera(at(0.5, 5.0, 7.0), at(0.0, 0.0, 0.0), 40.0)
            .sun(vec3(0.7, -1.0, 0.2), 3.0)
            .spot(at(-4.0, 6.0, -1.0), at(0.0, 0.0, 0.0), 45.0, 100.0)
            .point(at(-2.5, 4.0, -0.5), 50.0)
            .build();
        Self::new(scene, preset, keys)
    }

    pub fn set(&mut self, keys: &str) {
        let before = self.study.scene.clone();
        self.study.set_all(keys, &self.study.library(Library::built_in())).unwrap();
        self.shot = if self.study.scene == before {
            Shot::new(&self.study, self.shot.scene.0.clone())
        } else {
            Shot::of(&self.study, &self.scene)
        };
    }

    pub fn number(&self, key: &str) -> f64 {
        self.study.get(key).unwrap().number().unwrap()
    }

    pub fn work<T>(&mut self, work: impl FnOnce(Task<'_>, &Scene) -> T) -> T {
        let Self { renderer, scene, study, shot } = self;
        let tracer = Arc::new(Tracer::new(shot.scene.0.clone()));
        work(Task { renderer, study, shot, tracer, checkpoint: &uninterrupted, progress: &|_, _| {} }, scene)
    }

    /// The active variant's visibility, as the viewer draws it.
    pub fn mask(&mut self) -> Vec<f32> {
        let size = self.study.picture.size();
        let shadow = self.renderer.shadow(&self.shot, self.study.active(), size).unwrap();
        self.renderer.visibility(&self.shot, &shadow, size).unwrap().lit
    }

    /// The point that each pixel shows, in the file's coordinates, and how lit it truly is.
    pub fn truth(&mut self) -> Vec<Option<(Vec3, f32)>> {
        let (shot, size) = (self.shot.clone(), self.study.picture.size());
        let judge = self.work(|mut task, _| task.judge(&shot, size).unwrap());
        let point = |(index, pixel): (usize, &shadowlab::truth::TruthPixel)| {
            let position = judge.tracer().surface_point(&judge.truth().view, index)?.position;
            Some((shot.in_file(position).as_vec3(), pixel.visibility))
        };
        judge.truth().pixels.iter().enumerate().map(point).collect()
    }

    pub fn export(&mut self) -> Export {
        Export::new(&mut self.renderer, &self.study, &self.shot).unwrap()
    }
}

pub fn file<'a>(export: &'a Export, name: &str) -> &'a str {
    &export.files.iter().find(|file| file.name == name).unwrap_or_else(|| panic!("no {name}")).text
}

/// The mean difference between two masks, in percent.
pub fn apart(first: &[f32], second: &[f32]) -> f32 {
    100.0 * first.iter().zip(second).map(|(first, second)| (first - second).abs()).sum::<f32>() / first.len() as f32
}
