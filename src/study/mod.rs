//! The [`Study`]: the whole state that the panel edits, `--set` edits, undo steps through, and
//! files and screenshots store.

#[macro_use]
mod section;

mod display;
mod file;
mod history;
mod input;
mod keys;
mod lesson;
mod map;
mod own;
mod preset;
mod setting;
mod shot;
mod staging;
mod variant;

pub use display::{Against, DisplaySettings, Layout, Pane, PictureSettings, Shader, View};
pub use file::StudyFileError;
pub use history::{Direction, History};
pub use input::{Input, InputError, PNG_KEYWORD, SceneSource};
pub use keys::{KeyError, STACK_KEYS, split_assignment};
pub use lesson::{Lesson, Step};
pub use map::{
    CascadeSelection, CasterSettings, DepthFormat, Faces, Fit, MapSettings, PrefilterSettings, Splits, Stabilise,
};
pub use own::{StartError, TechniqueFolder};
pub use preset::Preset;
pub use shot::{Lighting, SceneRef, Shot, angles_of, direction_at};
pub use staging::{CameraSettings, FrozenCamera, LightSettings, LightType, SceneSettings};
pub use variant::Variant;

use crate::technique::Section;

/// A scene, a camera, a light, and the shadow setups under comparison.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    /// Where the scene comes from.
    pub source: SceneSource,
    /// How the scene is posed.
    pub scene: SceneSettings,
    /// Where it is seen from.
    pub camera: CameraSettings,
    /// The camera that maps are fitted to, if that is another.
    pub frozen: FrozenCamera,
    /// The light under study.
    pub light: LightSettings,
    /// What is shown.
    pub display: DisplaySettings,
    /// The size and labels of saved pictures.
    pub picture: PictureSettings,
    /// Never empty.
    variants: Vec<Variant>,
    active: usize,
}

impl Study {
    /// A study of `source` with one variant at the default preset.
    pub fn new(source: SceneSource) -> Self {
        Self {
            source,
            scene: SceneSettings::default(),
            camera: CameraSettings::default(),
            frozen: FrozenCamera::default(),
            light: LightSettings::default(),
            display: DisplaySettings::default(),
            picture: PictureSettings::default(),
            variants: vec![Variant::default()],
            active: 0,
        }
    }

    /// The same shadow setups and display, on another scene.
    pub fn moved_to(&self, source: SceneSource) -> Self {
        let (display, picture) = (self.display.clone(), self.picture.clone());
        Self { display, picture, variants: self.variants.clone(), active: self.active, ..Self::new(source) }
    }

    /// Whether both have the same scene, camera and light.
    pub fn has_staging_of(&self, other: &Self) -> bool {
        (&self.source, &self.scene, &self.camera, &self.light)
            == (&other.source, &other.scene, &other.camera, &other.light)
    }

    /// The shadow setups. There is at least one.
    pub fn variants(&self) -> &[Variant] {
        &self.variants
    }

    /// The shadow setups, to edit.
    pub fn variants_mut(&mut self) -> &mut [Variant] {
        &mut self.variants
    }

    /// The position of the variant that edits and commands apply to.
    pub fn active_index(&self) -> usize {
        self.active
    }

    /// The variant that edits and commands apply to.
    pub fn active(&self) -> &Variant {
        &self.variants[self.active]
    }

    /// The active variant, to edit.
    pub fn active_mut(&mut self) -> &mut Variant {
        &mut self.variants[self.active]
    }

    /// Makes the variant at `index`, or else the last, the active one.
    pub fn activate(&mut self, index: usize) {
        self.active = index.min(self.variants.len() - 1);
    }

    /// Adds a variant and makes it active.
    pub fn add_variant(&mut self, variant: Variant) {
        self.variants.push(variant);
        self.activate(usize::MAX);
    }

    /// Removes the active variant, unless it is the only one.
    pub fn remove_active(&mut self) {
        if self.variants.len() > 1 {
            self.variants.remove(self.active);
            self.activate(self.active);
        }
    }

    /// Replaces every variant, and makes the first active. An empty list changes nothing.
    pub fn replace_variants(&mut self, variants: Vec<Variant>) {
        if !variants.is_empty() {
            (self.variants, self.active) = (variants, 0);
        }
    }

    /// The groups of keys that belong to the study as a whole.
    pub fn sections(&self) -> [&dyn Section; 6] {
        [&self.scene, &self.camera, &self.frozen, &self.light, &self.display, &self.picture]
    }

    /// Those groups, to edit.
    pub fn sections_mut(&mut self) -> [&mut dyn Section; 6] {
        [&mut self.scene, &mut self.camera, &mut self.frozen, &mut self.light, &mut self.display, &mut self.picture]
    }
}
