//! The textures that materials use. One that cannot be had is a warning, never a refusal.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use glam::{Affine2, Vec2};
use gltf_json::texture::{MagFilter, WrappingMode};
use rayon::prelude::*;

use super::error::{Fault, Result};
use super::progress::Tally;
use super::schema::{self, Document, TextureUse, known};
use super::source::Source;
use super::{files, images};
use crate::scene::{Image, Texture, Wrap};

/// Each texture's image, or what to tell the user about it.
pub struct Textures<'a> {
    document: &'a Document,
    images: BTreeMap<usize, std::result::Result<Arc<Image>, String>>,
}

impl<'a> Textures<'a> {
    /// Decodes the images of the `used` textures in parallel, each once.
    pub fn decode(source: &Source<'a>, used: &BTreeSet<usize>, tally: &Tally<'_>) -> Result<Self> {
        let document = source.document;
        let mut cells: BTreeMap<usize, OnceLock<Result<Result<Arc<Image>>>>> = BTreeMap::new();
        cells.extend(
            used.iter().flat_map(|&texture| candidates(document, texture)).map(|image| (image, OnceLock::new())),
        );

        let first_that_decodes = |texture: usize| {
            let mut first_failure = None;
            for image in candidates(document, texture) {
                match cells[&image].get_or_init(|| Ok(images::decode(source, image)?.map(Arc::new))).clone()? {
                    Ok(decoded) => return Ok(Ok(decoded)),
                    Err(cause) => first_failure = first_failure.or(Some(describe(document, image, &cause))),
                }
            }
            Ok::<_, Fault>(Err(first_failure
                .unwrap_or_else(|| format!("Texture {texture} is left out: it has no image in a supported format."))))
        };
        let images = (used.par_iter())
            .map(|&texture| {
                let image = first_that_decodes(texture)?;
                tally.finish_one().map(|()| (texture, image))
            })
            .collect::<Result<_>>()?;
        Ok(Self { document, images })
    }

    /// The texture as one material uses it, or a sentence that says why not.
    pub fn resolve(&self, usage: &TextureUse) -> std::result::Result<Texture, String> {
        let image = self.images[&usage.index].clone()?;
        let transform = &usage.extensions.transform;
        let uv_set = transform.tex_coord.unwrap_or(usage.tex_coord);
        if uv_set > 1 {
            return Err(format!(
                "Texture {} is left out: it uses UV set {uv_set}, and only 0 and 1 are read.",
                usage.index
            ));
        }
        // The extension turns anticlockwise with v pointing down.
        let image_from_uv = Affine2::from_scale_angle_translation(
            transform.scale.map_or(Vec2::ONE, Vec2::from_array),
            -transform.rotation,
            transform.offset.into(),
        );

        let mut texture = Texture { uv_set, ..Texture::new(image) };
        if image_from_uv.is_finite() {
            texture.image_from_uv = image_from_uv;
        }
        if let Some(sampler) =
            self.document.textures[usage.index].sampler.and_then(|index| self.document.samplers.get(index))
        {
            texture.wrap = [&sampler.wrap_s, &sampler.wrap_t].map(|mode| match known(mode) {
                Some(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Some(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                Some(WrappingMode::Repeat) | None => Wrap::Repeat,
            });
            texture.nearest = sampler.mag_filter.as_ref().and_then(known) == Some(MagFilter::Nearest);
        }
        Ok(texture)
    }
}

/// A texture's images, best first: the plain source is a fallback for those of extensions.
fn candidates(document: &Document, texture: usize) -> impl Iterator<Item = usize> {
    let sources =
        |texture: &schema::Texture| [texture.extensions.basisu.source, texture.extensions.webp.source, texture.source];
    document.textures.get(texture).into_iter().flat_map(sources).flatten()
}

fn describe(document: &Document, image: usize, cause: &Fault) -> String {
    let uri = document.images.get(image).and_then(|image| image.uri.as_deref());
    format!("Image {} is left out: {cause}.", files::label(uri, image))
}
