//! Decoding PNG, JPEG, WebP and KTX2 images, told apart by content.

use std::borrow::Cow;
use std::io::Cursor;

use basisu::ktx2::{BasisFormat, Ktx2Header};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder as _, ImageError, ImageReader};

use super::error::{Fault, Result, contain, lookup};
use super::limits;
use super::source::Source;
use crate::scene::Image;

const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// Decodes an image. The inner fault is of this image alone, and the outer of the whole scene.
pub fn decode(source: &Source<'_>, index: usize) -> Result<Result<Image>> {
    let mut over_budget = Ok(());
    let admit = |width: u32, height: u32| {
        check_size(width, height)?;
        over_budget = source.budget.spend_on_texture(width, height);
        over_budget.clone()
    };
    let image = fetch(source, index).and_then(|bytes| {
        contain(|| {
            if bytes.starts_with(KTX2_SIGNATURE) { decode_ktx2(&bytes, admit) } else { decode_common(&bytes, admit) }
        })
    });
    over_budget.map(|()| image)
}

fn fetch<'a>(source: &'a Source<'_>, index: usize) -> Result<Cow<'a, [u8]>> {
    let image = lookup(&source.document.images, index, "image")?;
    match (&image.buffer_view, &image.uri) {
        (Some(view), _) => source.view(view.value()).map(Cow::Borrowed),
        (None, Some(uri)) => source.files.fetch(uri, source.budget).map(Cow::Owned),
        (None, None) => Err(Fault::Invalid("it has no data".into())),
    }
}

fn check_size(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Fault::Invalid("it has no pixels".into()));
    }
    limits::IMAGE_SIDE.check(width.max(height).into())?;
    limits::IMAGE_PIXELS.check(u64::from(width) * u64::from(height))
}

fn decode_common(bytes: &[u8], admit: impl FnOnce(u32, u32) -> Result<()>) -> Result<Image> {
    let fault = |error: ImageError| match error {
        ImageError::Unsupported(_) => Fault::Invalid("it is not PNG, JPEG, WebP or KTX2".into()),
        error => Fault::Invalid(format!("it is damaged ({error})")),
    };
    let decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder().map_err(fault)?;
    let (width, height) = decoder.dimensions();
    admit(width, height)?;
    Ok(DynamicImage::from_decoder(decoder).map_err(fault)?.into_rgba8())
}

fn decode_ktx2(bytes: &[u8], admit: impl FnOnce(u32, u32) -> Result<()>) -> Result<Image> {
    let damaged = || Fault::Invalid("it is damaged, or is not the plain ETC1S or UASTC image that glTF allows".into());

    // The transcoder allocates whatever the header claims, so the claims are checked first.
    let header = Ktx2Header::parse(bytes).ok_or_else(damaged)?;
    let Ktx2Header { width, height, .. } = header;
    admit(width, height)?;
    let block_bytes = 16 * u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
    let is_allowed = matches!(header.format, BasisFormat::Etc1s | BasisFormat::Uastc)
        && header.layer_count <= 1
        && header.face_count == 1
        && header.levels.iter().all(|level| level.uncompressed_byte_length <= block_bytes);
    if !is_allowed {
        return Err(damaged());
    }

    let pixels = Transcoder::new(bytes).and_then(|image| image.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE));
    pixels.ok().and_then(|pixels| Image::from_raw(width, height, pixels)).ok_or_else(damaged)
}
