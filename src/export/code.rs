//! The active variant as code for the user's own renderer or engine.

use std::path::Path;

use serde_json::json;

use super::engine::{self, Module};
use super::{ExportError, template};
use crate::disk::{self, WriteError};
use crate::render::{Layer, Portable, Renderer, Shadow};
use crate::study::{Shot, Study, Variant};
use crate::technique::{GlslVersion, Need};

/// The files that only some exports have.
const OPTIONAL_FILES: [&str; 5] = [ENGINE_MODULE, "encode.vert", "encode.frag", "blur.vert", "blur.frag"];
const ENGINE_MODULE: &str = "shadows.js";

/// One file of an export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExportFile {
    /// Its name, with no folder.
    pub name: String,
    /// Its contents.
    pub text: String,
}

/// The files that take a variant elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// The one to show first leads: the engine's module if there is one, and else the GLSL.
    pub files: Vec<ExportFile>,
    /// The bias in scene units and in texels, and whatever will differ where the files are used.
    pub notes: Vec<String>,
}

impl Export {
    /// Exports the active variant as GLSL and, if it models an engine, as that engine's module.
    pub fn new(renderer: &mut Renderer, study: &Study, shot: &Shot) -> Result<Self, ExportError> {
        let (variant, size) = (study.active(), study.picture.size());
        check_portable(variant)?;
        let shadow = renderer.shadow(shot, variant, size)?;
        let census = renderer.census(shot, &shadow, size)?;
        let portable = renderer.portable(shot, &shadow)?;
        let mut context = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "scene": study.source.name(),
            "variant": variant.title(),
            "settings": variant.assignments_in_effect(shot.light.emitter.kind),
            "census": census,
            "made_up": made_up(study, shot),
            "pipeline": pipeline(variant, &shadow, &portable),
        });
        let mut notes: Vec<_> = template::fill("notes.txt", &context)?.lines().map(str::to_owned).collect();
        context["notes"] = json!(notes);

        let mut files = Vec::new();
        let mut add = |name: &str, text| files.push(ExportFile { name: name.to_owned(), text });
        match engine::module(variant, shot, shadow.fit(), &context)? {
            Module::Written(module) => add(ENGINE_MODULE, module),
            Module::Refused(obstacle) => notes.push(obstacle),
            Module::NoEngine => {}
        }
        add("shadow.glsl", template::fill("shadow.glsl", &context)? + &portable.library);
        for program in portable.programs {
            add(&format!("{}.vert", program.name), program.vertex);
            add(&format!("{}.frag", program.name), program.fragment);
        }
        add("shadow.json", format!("{:#}\n", context["pipeline"]));
        add("shadow.md", template::fill("shadow.md", &context)?);
        Ok(Self { files, notes })
    }

    /// Writes each file into `folder`, which is made if need be, in place of any with its name.
    pub fn save(&self, folder: &Path) -> Result<(), WriteError> {
        disk::make_folder(folder)?;
        disk::write_all(self.files.iter().map(|file| (folder.join(&file.name), &file.text)))
    }

    /// A warning, if `folder` has files of another export that saving this one does not replace.
    pub fn leftovers(&self, folder: &Path) -> Option<String> {
        let is_left = |name: &&str| self.files.iter().all(|file| file.name != *name) && folder.join(name).exists();
        let names: Vec<_> = OPTIONAL_FILES.into_iter().filter(is_left).collect();
        (!names.is_empty())
            .then(|| format!("Not part of this export, but still in {}: {}.", folder.display(), names.join(", ")))
    }
}

/// Refuses a variant that a plain forward renderer cannot draw.
fn check_portable(variant: &Variant) -> Result<(), ExportError> {
    let is_plain = |need| [Need::Depth, Need::Encoded, Need::LightSize].contains(need);
    for technique in variant.techniques().iter().map(|used| used.technique()) {
        if technique.min_glsl > GlslVersion::V330 || !technique.needs.iter().all(is_plain) {
            return Err(ExportError::NotPortable(technique.name.clone()));
        }
    }
    if variant.prefilter.msaa && variant.filter().encoding().is_some() {
        return Err(ExportError::NotPortable("prefilter.msaa".to_owned()));
    }
    Ok(())
}

/// What the viewer supplied or changed, which the user's own scene will not have.
fn made_up(study: &Study, shot: &Shot) -> serde_json::Value {
    let from_file = shot.scene.lights.get(study.light.index as usize).map(|(_, light)| light.emitter.kind);
    let kind = std::mem::discriminant(&shot.light.emitter.kind);
    json!({
        "light": from_file.is_none_or(|own| std::mem::discriminant(&own) != kind),
        "ground": shot.scene.instances().any(|(_, instance)| instance.node.is_none()),
        "casters": !study.scene.hidden.is_empty() || !study.scene.non_casting.is_empty(),
    })
}

/// The state and the uniforms that the shaders need, for `shadow.json`.
fn pipeline(variant: &Variant, shadow: &Shadow, portable: &Portable) -> serde_json::Value {
    let fit = shadow.fit();
    let encoded = variant.filter().encoding().map(|encoding| {
        let mipmaps = variant.prefilter.mipmaps && encoding.filterable;
        json!({
            "format": format!("GL_{:?}", encoding.format).to_uppercase(),
            "blur": variant.prefilter.blur,
            "mipmaps": mipmaps,
            "anisotropy": if mipmaps { variant.prefilter.anisotropy } else { 1 },
        })
    });
    let uniforms: serde_json::Value = portable.uniforms.iter().map(|(name, values)| (name, brief(values))).collect();
    let layer = |layer: &Layer| {
        let clip_from_relative = brief(&layer.clip_from_relative().to_cols_array());
        json!({ "is_drawn": layer.is_used, "clip_from_relative": clip_from_relative })
    };
    json!({
        "size": fit.size,
        "depth_format": format!("GL_DEPTH_COMPONENT{}", variant.map.format.name().to_uppercase()),
        "faces": variant.caster.faces.name(),
        "polygon_offset": [variant.caster.offset, variant.caster.offset_units],
        "encoded": encoded,
        "layers": fit.layers.iter().map(layer).collect::<Vec<_>>(),
        "uniforms": uniforms,
    })
}

/// The shortest decimals that read back as the same `f32`s. JSON has no infinity, so that is the largest.
fn brief(values: &[f32]) -> Vec<f64> {
    values.iter().map(|value| value.clamp(f32::MIN, f32::MAX).to_string().parse().unwrap_or_default()).collect()
}
