//! The picture in the middle of the window, and what the pointer does over it.

mod loupe;
mod navigation;
mod overlay;

use std::rc::Rc;

use egui::{Pos2, Response, Sense, Ui};
use glam::{UVec2, Vec2};

use crate::gl::{Rect, Target};
use crate::render::{Arrangement, Content, Frame, Legend, RenderError, Renderer};
use crate::study::{Layout, Pane, Shot, Study, View};
use crate::viewer::frame_log;

/// A part of a picture that is copied into the window beneath the interface.
pub struct Blit {
    /// What is copied from.
    pub picture: Rc<Target>,
    /// The part of it.
    pub from: Rect,
    /// Where it goes, in the window's physical pixels.
    pub to: Rect,
}

/// Where the canvas is. The interface works in points, and pictures in physical pixels.
#[derive(Clone, Copy)]
pub struct Geometry {
    pub pixels: Rect,
    pixels_per_point: f32,
}

impl Geometry {
    fn new(points: egui::Rect, pixels_per_point: f32) -> Self {
        let [origin, end] = [points.min, points.max]
            .map(|corner| (Vec2::new(corner.x, corner.y) * pixels_per_point).round().as_uvec2());
        Self { pixels: Rect { origin, size: end.saturating_sub(origin).max(UVec2::ONE) }, pixels_per_point }
    }

    pub fn points(self) -> egui::Rect {
        self.rect_of(Rect::whole(self.pixels.size))
    }

    /// The pixel of the canvas under a point of the window.
    fn pixel_at(self, point: Pos2) -> Option<UVec2> {
        let pixel = (Vec2::new(point.x, point.y) * self.pixels_per_point).floor() - self.pixels.origin.as_vec2();
        (pixel.min_element() >= 0.0).then(|| pixel.as_uvec2())
    }

    /// The point of the window at a position in the canvas's pixels.
    fn point_of(self, pixel: Vec2) -> Pos2 {
        ((pixel + self.pixels.origin.as_vec2()) / self.pixels_per_point).to_array().into()
    }

    fn rect_of(self, region: Rect) -> egui::Rect {
        egui::Rect::from_min_max(self.point_of(region.origin.as_vec2()), self.point_of(region.end().as_vec2()))
    }
}

pub struct Canvas {
    pub geometry: Geometry,
    pub has_loupe: bool,
    /// The inspected pixel, from the centre of a pane and in its heights, so that it survives a resize.
    inspected: Option<Vec2>,
    /// A click that is not yet known not to be half of a double click, and its time.
    pending_click: Option<(Vec2, f64)>,
    blits: Vec<Blit>,
    /// The mouse's hint shows until the user has moved the camera.
    has_navigated: bool,
}

impl Canvas {
    pub fn new() -> Self {
        let geometry = Geometry { pixels: Rect::whole(UVec2::new(960, 600)), pixels_per_point: 1.0 };
        Self {
            geometry,
            has_loupe: false,
            inspected: None,
            pending_click: None,
            blits: Vec::new(),
            has_navigated: false,
        }
    }

    pub fn arrangement(&self, study: &Study) -> Arrangement {
        Arrangement::new(study, self.geometry.pixels.size)
    }

    pub fn blits(&self) -> &[Blit] {
        &self.blits
    }

    /// The inspected pixel in a pane of `size`.
    pub fn inspected(&self, size: UVec2) -> Option<UVec2> {
        Some((self.inspected? * size.y as f32 + size.as_vec2() / 2.0).as_uvec2().min(size - 1))
    }

    pub fn stop_inspecting(&mut self) {
        self.inspected = None;
    }

    /// Takes all the room that is left, and applies the pointer and the keys to `study`.
    pub fn interact(&mut self, ui: &mut Ui, study: &mut Study, shot: &Shot, renderer: &mut Renderer) -> Response {
        self.blits.clear();
        let (area, response) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::ZERO), Sense::CLICK | Sense::DRAG);
        frame_log::name(&response, "canvas");
        self.geometry = Geometry::new(area, ui.pixels_per_point());
        let arrangement = self.arrangement(study);
        let size = arrangement.pane_size;
        let located = response.hover_pos().and_then(|point| arrangement.locate(self.geometry.pixel_at(point)?));
        let pixel = located.map(|(_, pixel)| pixel);

        let mut navigator =
            navigation::Navigator { study, shot, renderer, size, pixels_per_point: ui.pixels_per_point() };
        self.has_navigated |= navigator.follow_input(ui, &response, pixel);

        let (now, double_click_delay) =
            (ui.input(|input| input.time), ui.ctx().options(|options| options.input_options.max_double_click_delay));
        if response.double_clicked() {
            self.pending_click = None;
        } else if let Some((placement, pixel)) = located.filter(|_| response.clicked()) {
            // The inspector explains the active variant, which must be the one that was clicked.
            if let Content::Pane(Pane::Variant(index)) = placement.content {
                study.activate_in_place(index);
            }
            self.pending_click = Some(((pixel.as_vec2() + 0.5 - size.as_vec2() / 2.0) / size.y as f32, now));
        }
        self.inspected = self
            .pending_click
            .take_if(|(_, time)| now - *time >= double_click_delay)
            .map(|(place, _)| place)
            .or(self.inspected);
        if self.pending_click.is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        if study.display.layout == Layout::Wipe && study.panes().len() == 2 {
            overlay::wipe(ui, self.geometry, &mut study.display.wipe);
        }
        response
    }

    /// Draws the study, and everything that lies over it.
    pub fn draw(
        &mut self,
        ui: &Ui,
        response: &Response,
        frame: Frame<'_>,
        renderer: &mut Renderer,
    ) -> Result<(), RenderError> {
        let (arrangement, geometry) = (self.arrangement(frame.study), self.geometry);
        let in_window = |region: Rect| Rect { origin: region.origin + geometry.pixels.origin, ..region };
        let pictures = renderer.draw(frame, &arrangement)?;
        self.blits.extend(pictures.into_iter().map(|(placement, picture)| Blit {
            picture,
            from: placement.from,
            to: in_window(placement.to),
        }));

        overlay::labels(ui, geometry, &arrangement, frame);
        if let Some(legend) = Legend::for_frame(renderer, frame.study, frame.shot, arrangement.pane_size)? {
            overlay::legend(ui, geometry, &legend);
        } else if !self.has_navigated && !self.has_loupe {
            overlay::hint(ui, geometry);
        }
        if frame.study.display.view != View::Map {
            overlay::lamp(ui, geometry, &arrangement, frame.shot);
        }
        if let Some(pixel) = self.inspected(arrangement.pane_size) {
            overlay::crosshair(ui, geometry, &arrangement, pixel);
        }
        let under_pointer = response
            .hover_pos()
            .and_then(|point| arrangement.locate(geometry.pixel_at(point)?))
            .map(|(_, pixel)| pixel);
        if self.has_loupe {
            let pixel = under_pointer.or(self.inspected(arrangement.pane_size)).unwrap_or(arrangement.pane_size / 2);
            let magnified = loupe::show(ui, geometry, &arrangement, frame, renderer, pixel)?;
            self.blits.extend(magnified.into_iter().map(|blit| Blit { to: in_window(blit.to), ..blit }));
        }
        Ok(())
    }
}
