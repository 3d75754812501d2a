//! Magnifies the same pixels of every pane, side by side.

use egui::{Align2, Color32, Stroke, StrokeKind, Ui, vec2};
use glam::UVec2;

use super::overlay::{caption, in_each_pane, styled};
use super::{Blit, Geometry};
use crate::gl::Rect;
use crate::render::{Arrangement, Content, Frame, RenderError, Renderer};
use crate::study::{Layout, Pane};
use crate::viewer::theme;

/// The side of the magnified square, in the picture's pixels. It is odd, so that one is central.
const PIXELS: u32 = 29;
/// The most points that one of those pixels becomes.
const ZOOM: f32 = 6.0;

/// Draws the loupes' frames, and returns their pictures, placed in the canvas's pixels.
pub fn show(
    ui: &Ui,
    geometry: Geometry,
    arrangement: &Arrangement,
    frame: Frame<'_>,
    renderer: &mut Renderer,
    pixel: UVec2,
) -> Result<Vec<Blit>, RenderError> {
    let (study, canvas, size) = (frame.study, geometry.pixels.size, arrangement.pane_size);
    let contents: Vec<_> = match study.display.layout {
        Layout::Flip => study.pair().map(Content::Pane).into(),
        Layout::Difference => study
            .panes()
            .into_iter()
            .map(Content::Pane)
            .chain(arrangement.placements.iter().map(|placement| placement.content))
            .collect(),
        _ => study.panes().into_iter().map(Content::Pane).collect(),
    };
    let (count, margin) = (contents.len() as u32, (8.0 * geometry.pixels_per_point) as u32);
    let room = UVec2::new(canvas.x.saturating_sub(margin) / count, canvas.y / 2).saturating_sub(UVec2::splat(margin));
    let side = PIXELS * ((ZOOM * geometry.pixels_per_point) as u32).min(room.min_element() / PIXELS);
    if side == 0 || size.min_element() < PIXELS {
        return Ok(Vec::new());
    }
    let from =
        Rect { origin: pixel.saturating_sub(UVec2::splat(PIXELS / 2)).min(size - PIXELS), size: UVec2::splat(PIXELS) };
    // The strip keeps to the half of the canvas that the pointer is not in.
    let is_low =
        ui.input(|input| input.pointer.latest_pos()).is_none_or(|pointer| pointer.y < geometry.points().center().y);
    let top = if is_low { canvas.y.saturating_sub(side + 5 * margin) } else { (5 * margin).min(canvas.y - side) };
    let mut blits = Vec::new();
    for (index, content) in (0..).zip(contents) {
        let to =
            Rect { origin: UVec2::new(canvas.x - (count - index) * (side + margin), top), size: UVec2::splat(side) };
        blits.push(Blit { picture: renderer.draw_content(frame, content, size)?, from, to });
        let (name, color) = match content {
            Content::Pane(Pane::Variant(index)) => (Pane::letter(index), theme::variant_color(index)),
            Content::Pane(Pane::Truth) => ("Truth".to_owned(), Color32::WHITE),
            Content::Difference(_) => ("Difference".to_owned(), Color32::WHITE),
        };
        let area = geometry.rect_of(to);
        ui.painter().rect_stroke(area, 0.0, Stroke::new(2.0, color), StrokeKind::Outside);
        caption(ui.painter(), area.left_top() + vec2(3.0, 3.0), Align2::LEFT_TOP, styled(&name, color));
    }
    // The interface is painted over the pictures, so a mark beneath the strip would show on top of it.
    for (painter, corner) in in_each_pane(ui, geometry, arrangement, from.origin.as_vec2()) {
        let area = egui::Rect::from_min_size(corner, egui::Vec2::splat(PIXELS as f32 / geometry.pixels_per_point));
        if blits.iter().all(|blit| !geometry.rect_of(blit.to).intersects(area)) {
            painter.rect_stroke(area, 0.0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
        }
    }

    Ok(blits)
}
