//! Names the panes of a saved picture and explains its colours.

use ab_glyph::{Font as _, FontRef, PxScaleFont, ScaleFont as _};
use glam::{UVec2, Vec2};
use image::{Pixel as _, Rgba, RgbaImage};

use crate::gl::Rect;
use crate::render::{Arrangement, Legend};
use crate::study::{Layout, Study};

const TEXT: Rgba<u8> = Rgba([255, 255, 255, 255]);
const PLATE: Rgba<u8> = Rgba([16, 17, 20, 200]);

/// Writes each pane's name in its corner, and `legend` at the bottom left.
pub fn draw_labels(image: &mut RgbaImage, study: &Study, arrangement: &Arrangement, legend: Option<&Legend>) {
    let whole = Rect::whole(image.dimensions().into());
    let line = (whole.size.y as f32 / 42.0).max(13.0);
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)
        .expect("the embedded font is valid")
        .into_scaled(line);
    let mut canvas = Canvas { image, font, clip: whole };
    let margin = Vec2::splat(line / 2.0);

    for placement in &arrangement.placements {
        let (corner, text) = (placement.to.origin.as_vec2(), placement.content.label(study));
        canvas.clip = placement.to;
        if study.display.layout == Layout::Wipe && corner.x > 0.0 {
            canvas.fill(corner, Vec2::new((line / 12.0).round(), whole.size.y as f32), TEXT);
        }
        canvas.fill(corner + margin, Vec2::new(canvas.width_of(&text) + line, 1.5 * line), PLATE);
        canvas.write(corner + margin + Vec2::new(0.5, 0.25) * line, &text);
    }

    let Some(Legend { title, swatches }) = legend else { return };
    let widest = swatches
        .iter()
        .map(|swatch| canvas.width_of(&swatch.label) + 1.2 * line)
        .fold(canvas.width_of(title), f32::max);
    let size = Vec2::new(widest + line, (swatches.len() + 1) as f32 * 1.2 * line + 0.5 * line);
    let corner = Vec2::new(margin.x, whole.size.y as f32 - size.y - margin.y);
    canvas.clip = whole;
    canvas.fill(corner, size, PLATE);
    let mut pen = corner + Vec2::new(0.5, 0.3) * line;
    canvas.write(pen, title);
    for swatch in swatches {
        pen.y += 1.2 * line;
        canvas.fill(pen + 0.1 * line, Vec2::splat(0.8 * line), image::Rgb(swatch.color).to_rgba());
        canvas.write(pen + Vec2::X * 1.2 * line, &swatch.label);
    }
}

struct Canvas<'a> {
    image: &'a mut RgbaImage,
    font: PxScaleFont<FontRef<'static>>,
    clip: Rect,
}

impl Canvas<'_> {
    fn width_of(&self, text: &str) -> f32 {
        text.chars().map(|character| self.font.h_advance(self.font.glyph_id(character))).sum()
    }

    fn fill(&mut self, corner: Vec2, size: Vec2, color: Rgba<u8>) {
        let (from, to) = (corner.as_uvec2(), (corner + size).as_uvec2().min(self.clip.end()));
        for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
            self.blend(UVec2::new(x, y), color);
        }
    }

    fn write(&mut self, mut corner: Vec2, text: &str) {
        for character in text.chars() {
            let mut glyph = self.font.scaled_glyph(character);
            glyph.position = (corner.x, (corner.y + self.font.ascent()).round()).into();
            corner.x += self.font.h_advance(glyph.id);
            if let Some(outline) = self.font.outline_glyph(glyph) {
                let origin = Vec2::new(outline.px_bounds().min.x, outline.px_bounds().min.y).as_uvec2();
                // The root thickens the light face, which blending in sRGB would otherwise thin.
                let ink = |coverage: f32| Rgba([TEXT[0], TEXT[1], TEXT[2], (coverage.sqrt() * 255.0) as u8]);
                outline.draw(|x, y, coverage| self.blend(origin + UVec2::new(x, y), ink(coverage)));
            }
        }
    }

    fn blend(&mut self, pixel: UVec2, color: Rgba<u8>) {
        if self.clip.contains(pixel) {
            let blended = &mut self.image[pixel.into()];
            blended.blend(&color);
            // Blending rounds down, which would leave a copy on the clipboard faintly transparent.
            blended[3] = u8::MAX;
        }
    }
}
