//! The messages that stand over the picture for as long as their cause does.

use egui::{Context, Ui};
use glam::Vec3;

use super::App;
use crate::study::{LightType, Shot};
use crate::truth::Obstruction;
use crate::viewer::notices::{banner, banner_with};
use crate::viewer::outliner::node_name;
use crate::viewer::theme;
use crate::viewer::widgets::{self, button};
use crate::viewer::workspace::Workspace;

/// With less than this share of the view lit, the light counts as blocked.
const BLOCKED_BELOW: f32 = 0.03;

impl App {
    pub(super) fn messages(&mut self, context: &Context) {
        let request = self.request();
        let obstruction =
            self.worker.scores().obstruction(&request).filter(|obstruction| obstruction.lit_share < BLOCKED_BELOW);
        self.notices.show(context, self.canvas.geometry.points(), |ui| {
            if ui.input(|input| !input.raw.hovered_files.is_empty()) {
                banner(ui, theme::ACCENT, "Drop it anywhere to open it.");
            }
            if let Some(progress) = self.workspace.load_progress()
                && theme::plate().show(ui, |ui| widgets::progress(ui, &progress)).inner
            {
                self.workspace.cancel_load();
            }
            self.capture.show_progress(ui);
            if let Some(error) = &self.render_error {
                banner(ui, theme::BAD, &format!("This cannot be drawn: {error}"));
            } else if let Some(obstruction) = obstruction {
                offer_to_unblock(ui, &mut self.workspace, &request.shot, obstruction);
            }
        });
    }
}

/// Says what keeps the light out, and offers both ways round it.
fn offer_to_unblock(ui: &mut Ui, workspace: &mut Workspace, shot: &Shot, obstruction: Obstruction) {
    let Some((node, share)) = obstruction.main_blocker else { return };
    let name = node_name(workspace.scene(), node);
    let text = format!(
        "The light reaches only {:.0}% of what faces it here. \"{name}\" blocks {:.0}%.",
        100.0 * obstruction.lit_share,
        100.0 * share
    );
    banner_with(ui, theme::ACCENT, &text, |ui| {
        let study = &mut workspace.study;
        if button(ui, "Stop it casting", "It stays in view, and light passes through it. The outliner can undo this.") {
            study.scene.non_casting.insert(node);
        }
        if button(ui, "Put a lamp here", "Turn the light into a point light just in front of the camera.") {
            let ahead = 0.15 * (shot.target - shot.camera.position);
            let aside = shot.camera.rotation * Vec3::new(0.3, 0.2, 0.0) * ahead.length();
            study.light.kind = Some(LightType::Point);
            study.light.position = Some(shot.in_file(shot.camera.position + ahead + aside));
        }
    });
}
