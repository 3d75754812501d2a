//! From a file's bytes to its JSON document and binary chunk.

use serde::Deserialize;

use super::error::{Fault, Result, require};
use super::files::is_lfs_pointer;
use super::integers::with_plain_integers;
use super::schema::Document;

/// Extensions that are applied.
const APPLIED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Extensions without which the geometry is still right. Requiring one earns a warning.
const TOLERATED: &[&str] = &[
    "EXT_lights_image_based",
    "EXT_texture_avif",
    "KHR_animation_pointer",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_xmp_json_ld",
    "MSFT_texture_dds",
];

/// The part of a document that says whether the rest can be understood.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Requirements {
    asset: gltf_json::Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
}

/// Parses a `.gltf` or `.glb`, told apart by content. Also returns a `.glb`'s binary chunk.
pub fn parse(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let (json, binary) = match bytes {
        [] => return Err(Fault::Empty),
        [b'g', b'l', b'T', b'F', ..] => split_glb(bytes)?,
        _ if is_lfs_pointer(bytes) => return Err(Fault::LfsPointer),
        _ => (bytes, None),
    };
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err(Fault::NotGltf);
    }
    let text = String::from_utf8_lossy(json);
    // Some exporters pad the chunk with zeros in place of spaces.
    let text = text.trim_end_matches(['\0', ' ']);

    let document = match serde_json::from_str::<Document>(text) {
        // Integers are seldom written as decimals, so only a file that fails pays for the search.
        Err(error) if error.is_data() => serde_json::from_str(&with_plain_integers(text)),
        parsed => parsed,
    };
    match document {
        Ok(document) => check(&document.asset, &document.extensions_required).map(|()| (document, binary)),
        Err(error) if error.is_eof() => Err(Fault::Truncated),
        Err(error) => {
            // Another version or an unknown extension explains the failure better than its symptom.
            if let Ok(requirements) = serde_json::from_str::<Requirements>(text) {
                check(&requirements.asset, &requirements.extensions_required)?;
            }
            Err(Fault::Invalid(format!("its JSON is not valid glTF: {error}")))
        }
    }
}

/// A warning for each required extension that is not applied.
pub fn warnings(document: &Document) -> impl Iterator<Item = String> {
    (TOLERATED.iter())
        .filter(|&name| document.extensions_required.iter().any(|required| required == name))
        .map(|name| format!("The extension {name} is ignored, so the scene may look different from its author's."))
}

fn check(asset: &gltf_json::Asset, extensions_required: &[String]) -> Result<()> {
    // Later 2.x files stay readable unless they state a minimum.
    match &asset.min_version {
        _ if asset.version.split('.').next() != Some("2") => return Err(Fault::Version(asset.version.clone())),
        Some(minimum) if minimum != "2.0" => return Err(Fault::Version(minimum.clone())),
        _ => {}
    }
    let unknown = extensions_required.iter().find(|name| !APPLIED.iter().chain(TOLERATED).any(|known| known == name));
    unknown.map_or(Ok(()), |name| Err(Fault::Extension(name.clone())))
}

/// The `gltf` crate's reader is not used because it refuses unknown chunks, which the specification says to skip.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or(Fault::Truncated)?;
        Ok::<_, Fault>(u32::from_le_bytes(*word) as usize)
    };
    let version = word(bytes, 4)?;
    if version != 2 {
        return Err(Fault::Version(format!("{version}.0")));
    }
    let whole = bytes.get(..word(bytes, 8)?).ok_or(Fault::Truncated)?;

    let mut rest = whole.get(12..).unwrap_or_default();
    let mut next_chunk = |kind: &[u8]| {
        if rest.get(4..8) != Some(kind) {
            return Ok(None);
        }
        let (chunk, after) = rest[8..].split_at_checked(word(rest, 0)?).ok_or(Fault::Truncated)?;
        rest = after;
        Ok::<_, Fault>(Some(chunk))
    };
    let json = next_chunk(b"JSON")?;
    require!(json.is_some(), "its binary header is damaged");
    Ok((json.unwrap_or_default(), next_chunk(b"BIN\0")?))
}
