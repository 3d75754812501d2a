//! Moves the camera and the light. Every speed is a share of the distance to what is looked at, so
//! a toy and a town handle alike.

use egui::{Key, PointerButton, Response, Ui};
use glam::{UVec2, Vec2, Vec3};

use crate::render::{Renderer, Viewport};
use crate::scene::{LightKind, Projection};
use crate::study::{Shot, Study, angles_of, direction_at};
use crate::viewer::command::is_in_dialog;

const DEGREES_PER_POINT: f32 = 0.3;
/// One point of scrolling changes the distance by this share.
const ZOOM_PER_POINT: f32 = 0.0018;
/// Flight covers this share of the distance to the target each second, or of the scene if that is more.
const FLIGHT_PER_SECOND: f32 = 0.8;
const FLIGHT_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::NEG_Z),
    (Key::S, Vec3::Z),
    (Key::A, Vec3::NEG_X),
    (Key::D, Vec3::X),
    (Key::Q, Vec3::NEG_Y),
    (Key::E, Vec3::Y),
];

pub struct Navigator<'a> {
    pub study: &'a mut Study,
    pub shot: &'a Shot,
    pub renderer: &'a mut Renderer,
    /// Of a pane.
    pub size: UVec2,
    pub pixels_per_point: f32,
}

impl Navigator<'_> {
    /// Applies this frame's input, with the pointer over `pixel` of a pane. Returns whether anything moved.
    pub fn follow_input(&mut self, ui: &Ui, response: &Response, pixel: Option<UVec2>) -> bool {
        let (modifiers, zoom, seconds) = ui.input(|input| {
            (input.modifiers, input.smooth_scroll_delta.y * ZOOM_PER_POINT + input.zoom_delta().ln(), input.stable_dt)
        });
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
        let is_typing = ui.ctx().egui_wants_keyboard_input() || modifiers.command || is_in_dialog(ui.ctx());
        let flight: Vec3 = FLIGHT_KEYS
            .iter()
            .filter(|(key, _)| !is_typing && ui.input(|input| input.key_down(*key)))
            .map(|(_, direction)| direction)
            .sum();

        if let Some(pixel) = pixel.filter(|_| response.double_clicked()) {
            self.focus(pixel);
        } else if drag != Vec2::ZERO {
            if response.dragged_by(PointerButton::Secondary) || modifiers.command || modifiers.ctrl || modifiers.alt {
                self.move_light(drag, modifiers.shift);
            } else if response.dragged_by(PointerButton::Middle) || modifiers.shift {
                let target = self.target();
                self.shift(target, -self.across_view(drag, target));
            } else {
                self.orbit(drag);
            }
        } else if zoom != 0.0 && response.hovered() {
            self.zoom((-zoom).exp());
        } else if flight != Vec3::ZERO {
            let target = self.target();
            let pace = self.shot.camera.position.distance(target).max(0.1 * self.shot.focus().radius())
                * if modifiers.shift { 3.0 } else { 1.0 };
            let direction = self.shot.camera.rotation * flight.with_y(0.0) + Vec3::Y * flight.y;
            self.shift(target, direction * pace * FLIGHT_PER_SECOND * seconds.min(0.2));
            ui.ctx().request_repaint();
        } else {
            return false;
        }
        true
    }

    /// The point to orbit. A file's camera has none, so it is whatever lies straight ahead.
    fn target(&mut self) -> Vec3 {
        let camera = self.shot.camera;
        let ahead = self.study.camera.target.is_none().then(|| self.surface_at(self.size / 2)).flatten();
        ahead.map_or(self.shot.target, |point| {
            camera.position + camera.forward() * camera.forward().dot(point - camera.position)
        })
    }

    fn surface_at(&mut self, pixel: UVec2) -> Option<Vec3> {
        // A failure to draw is reported by the canvas.
        self.renderer.position_under(self.shot, self.size, pixel).ok().flatten()
    }

    fn place(&mut self, position: Vec3, target: Vec3) {
        // Beyond this the scene is a speck, and soon after that coordinates overflow.
        let subject = self.shot.subject();
        if position.distance(subject.centre())
            < (1e3 * subject.radius()).max(self.shot.camera.position.distance(subject.centre()))
        {
            (self.study.camera.position, self.study.camera.target) =
                (Some(self.shot.in_file(position)), Some(self.shot.in_file(target)));
        }
    }

    fn shift(&mut self, target: Vec3, offset: Vec3) {
        self.place(self.shot.camera.position + offset, target + offset);
    }

    /// The motion, square to the view, that carries `point` along with a drag.
    fn across_view(&self, drag: Vec2, point: Vec3) -> Vec3 {
        let camera = self.shot.camera;
        let depth = camera.forward().dot(point - camera.position).max(0.1 * camera.position.distance(self.shot.target));
        camera.rotation
            * Vec3::new(drag.x, -drag.y, 0.0)
            * Viewport::new(camera, self.size).pixel_size(depth)
            * self.pixels_per_point
    }

    fn orbit(&mut self, drag: Vec2) {
        let target = self.target();
        let (azimuth, elevation) = angles_of(-self.shot.camera.forward());
        let direction = direction_at(
            azimuth - drag.x * DEGREES_PER_POINT,
            (elevation + drag.y * DEGREES_PER_POINT).clamp(-89.5, 89.5),
        );
        self.place(target + direction * self.shot.camera.position.distance(target), target);
    }

    fn zoom(&mut self, factor: f32) {
        let (target, camera) = (self.target(), self.shot.camera);
        let closest = 1e-3 * self.shot.focus().radius();
        match camera.lens.projection {
            Projection::Perspective { .. } => {
                self.place(target - camera.forward() * (camera.position.distance(target) * factor).max(closest), target)
            }
            Projection::Orthographic { half_height } => {
                self.study.camera.height = Some(f64::from((2.0 * half_height * factor).max(closest)).clamp(1e-6, 1e9))
            }
        }
    }

    /// Turns to the surface at `pixel`, and goes halfway to it.
    fn focus(&mut self, pixel: UVec2) {
        if let Some(point) = self.surface_at(pixel) {
            self.place(self.shot.camera.position.midpoint(point), point);
        }
    }

    /// A sun turns. A lamp slides across the view, or with `is_aiming` a spot turns.
    fn move_light(&mut self, drag: Vec2, is_aiming: bool) {
        let light = self.shot.light;
        if light.emitter.kind == LightKind::Sun || (is_aiming && light.emitter.kind != LightKind::Point) {
            let (azimuth, elevation) = angles_of(-light.direction);
            let lowest = if light.emitter.kind == LightKind::Sun { 1.0 } else { -90.0 };
            self.study.light.azimuth =
                Some(((azimuth + drag.x * DEGREES_PER_POINT + 180.0).rem_euclid(360.0) - 180.0).into());
            self.study.light.elevation = Some((elevation - drag.y * DEGREES_PER_POINT).clamp(lowest, 89.9).into());
        } else {
            self.study.light.position =
                Some(self.shot.in_file(light.position + self.across_view(drag, light.position)));
        }
    }
}
