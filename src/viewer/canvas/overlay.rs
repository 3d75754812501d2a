//! What is drawn over the picture: labels, the wipe, the legend and markers.

use egui::text::LayoutJob;
use egui::{Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Sense, Stroke, TextFormat, Ui, pos2, vec2};
use glam::{UVec2, Vec2};

use super::Geometry;
use crate::render::{Arrangement, Content, Frame, Legend, Viewport};
use crate::scene::LightKind;
use crate::study::{Pane, Shot, View};
use crate::viewer::frame_log;
use crate::viewer::theme;

const MARGIN: f32 = 8.0;
const HINT: &str =
    "Drag to orbit  ·  Scroll to zoom  ·  Ctrl+drag moves the light  ·  Click a pixel to see why it is lit or dark";

/// The line between two panes, which can be dragged.
pub fn wipe(ui: &Ui, geometry: Geometry, share: &mut f64) {
    let canvas = geometry.points();
    let x = |share: f64| canvas.left() + canvas.width() * share as f32;
    let grip =
        Rect::from_center_size(pos2(x(*share), canvas.center().y), vec2(18.0, canvas.height())).intersect(canvas);
    let response = ui
        .interact(grip, ui.scope_id().with("wipe"), Sense::DRAG)
        .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    frame_log::name(&response, "wipe line");
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        *share = ((pointer.x - canvas.left()) / canvas.width()).clamp(0.0, 1.0).into();
    }
    let (painter, centre) = (ui.painter_at(canvas), pos2(x(*share), canvas.center().y));
    painter.vline(centre.x, canvas.y_range(), Stroke::new(1.5, Color32::WHITE));
    painter.circle(centre, 12.0, theme::plate().fill, Stroke::new(1.5, Color32::WHITE));
    for side in [-1.0, 1.0] {
        let arrow =
            [vec2(8.0 * side, 0.0), vec2(2.5 * side, 4.0), vec2(2.5 * side, -4.0)].map(|corner| centre + corner);
        painter.add(egui::Shape::convex_polygon(arrow.into(), Color32::WHITE, Stroke::NONE));
    }
}

pub fn labels(ui: &Ui, geometry: Geometry, arrangement: &Arrangement, Frame { study, references, .. }: Frame<'_>) {
    for placement in &arrangement.placements {
        let area = geometry.rect_of(placement.to);
        let (mut text, is_waiting) = match placement.content {
            Content::Pane(Pane::Variant(index)) => {
                let mut text = styled(&format!("{}  ", Pane::letter(index)), theme::variant_color(index));
                text.append(&study.variants()[index].title(), 0.0, format(Color32::WHITE));
                (
                    text,
                    study.display.view == View::Error && references.by_variant.get(index).is_none_or(Option::is_none),
                )
            }
            content => {
                (styled(&content.label(study), Color32::WHITE), study.shows_truth() && references.truth.is_none())
            }
        };
        if is_waiting {
            text.append("tracing…", 10.0, format(theme::ACCENT));
        }
        text.wrap = egui::text::TextWrapping::truncate_at_width((area.width() - 4.0 * MARGIN).max(0.0));
        caption(&ui.painter_at(area), area.left_top() + vec2(MARGIN, MARGIN), Align2::LEFT_TOP, text);
    }
}

/// A small picture goes without, since the hint would hide too much of it.
pub fn hint(ui: &Ui, geometry: Geometry) {
    let (canvas, text) = (geometry.points(), styled(HINT, theme::TEXT));
    if ui.painter().layout_job(text.clone()).size().x < canvas.width() - 6.0 * MARGIN {
        caption(&ui.painter_at(canvas), canvas.center_bottom() - vec2(0.0, MARGIN), Align2::CENTER_BOTTOM, text);
    }
}

pub fn legend(ui: &Ui, geometry: Geometry, legend: &Legend) {
    let (canvas, mut text) = (geometry.points(), styled(legend.title, Color32::WHITE));
    for swatch in &legend.swatches {
        text.append("■ ", 14.0, format(theme::srgb(swatch.color)));
        text.append(&swatch.label, 0.0, format(theme::TEXT));
    }
    text.wrap.max_width = canvas.width() - 6.0 * MARGIN;
    caption(&ui.painter_at(canvas), canvas.center_bottom() - vec2(0.0, MARGIN), Align2::CENTER_BOTTOM, text);
}

/// Marks where a lamp is.
pub fn lamp(ui: &Ui, geometry: Geometry, arrangement: &Arrangement, shot: &Shot) {
    let position = Viewport::new(shot.camera, arrangement.pane_size).project(shot.light.position);
    for (painter, centre) in position
        .filter(|_| shot.light.emitter.kind != LightKind::Sun)
        .into_iter()
        .flat_map(|at| in_each_pane(ui, geometry, arrangement, at))
    {
        painter.circle(centre, 4.5, theme::ACCENT, Stroke::new(1.0, Color32::BLACK));
        for ray in (0..8).map(|step| egui::Vec2::angled(step as f32 * std::f32::consts::FRAC_PI_4)) {
            painter.line_segment([centre + ray * 7.0, centre + ray * 11.0], Stroke::new(1.5, theme::ACCENT));
        }
    }
}

/// Marks a pixel without covering it.
pub fn crosshair(ui: &Ui, geometry: Geometry, arrangement: &Arrangement, pixel: UVec2) {
    for (painter, centre) in in_each_pane(ui, geometry, arrangement, pixel.as_vec2() + 0.5) {
        for stroke in [Stroke::new(3.5, Color32::BLACK), Stroke::new(1.5, Color32::WHITE)] {
            for arm in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
                painter.line_segment([centre + arm * 4.0, centre + arm * 12.0], stroke);
            }
        }
    }
}

/// A position in a pane's pixels as a point in each placement, with a painter clipped to that.
pub fn in_each_pane(ui: &Ui, geometry: Geometry, arrangement: &Arrangement, position: Vec2) -> Vec<(Painter, Pos2)> {
    let place = |placement: &crate::render::Placement| {
        let offset = placement.to.origin.as_vec2() - placement.from.origin.as_vec2();
        (ui.painter_at(geometry.rect_of(placement.to)), geometry.point_of(position + offset))
    };
    arrangement.placements.iter().map(place).collect()
}

/// Text on a plate, which takes no input.
pub fn caption(painter: &Painter, anchor: Pos2, align: Align2, text: LayoutJob) {
    let (galley, plate) = (painter.layout_job(text), theme::plate());
    let area = align.anchor_size(anchor, galley.size() + plate.inner_margin.sum());
    painter.rect_filled(area, plate.corner_radius, plate.fill);
    painter.galley(area.min + plate.inner_margin.left_top(), galley, Color32::WHITE);
}

pub fn styled(text: &str, color: Color32) -> LayoutJob {
    LayoutJob::single_section(text.to_owned(), format(color))
}

fn format(color: Color32) -> TextFormat {
    TextFormat::simple(FontId::proportional(13.5), color)
}
