//! Named shadow setups, from `assets/presets/`. A preset never touches the camera or the light.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::Variant;
use crate::technique::Library;

static PRESETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/presets");

/// A complete variant with a name.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    /// Its file's stem.
    #[serde(skip)]
    pub name: String,
    /// What it is for.
    pub summary: String,
    order: i32,
    /// Its assignments, on top of every key's declared default.
    set: String,
}

impl Preset {
    /// Every preset, `default` first.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Preset>> = LazyLock::new(|| {
            let read = |file: &include_dir::File<'_>| {
                let name = file.path().file_stem()?.to_str()?.to_owned();
                Some(Preset { name, ..toml::from_slice(file.contents()).ok()? })
            };
            let mut presets: Vec<_> = PRESETS.files().map(|file| read(file).expect("presets are tested")).collect();
            presets.sort_by_key(|preset| preset.order);
            presets
        });
        &ALL
    }

    /// The preset called `name`.
    pub fn find(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|preset| preset.name == name)
    }

    /// The variant that it describes.
    pub fn variant(&self) -> Variant {
        let mut variant = Variant::plain();
        variant.set_all(&self.set, Library::built_in()).expect("presets are tested");
        variant
    }
}

impl Default for Preset {
    fn default() -> Self {
        Self::all()[0].clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_valid_and_unlike_the_others() {
        let variants: Vec<_> = Preset::all().iter().map(Preset::variant).collect();
        assert_eq!(Preset::default().name, "default");
        assert!(variants.iter().enumerate().all(|(index, variant)| !variants[..index].contains(variant)));
    }
}
