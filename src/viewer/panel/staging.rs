//! The groups that stage the scene, the camera and the light.

use egui::Ui;

use super::Panel;
use crate::scene::{LightKind, Projection};
use crate::study::{CameraSettings, FrozenCamera, LightSettings, SceneSettings, Study};
use crate::technique::{Circumstance, Section as _};
use crate::viewer::command::Command;
use crate::viewer::controls::{Row, drop_down};
use crate::viewer::theme;
use crate::viewer::widgets::{Explain as _, button};
use crate::viewer::workspace::Workspace;

impl Panel {
    pub(super) fn scene(
        &self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        has_outliner: bool,
        commands: &mut Vec<Command>,
    ) {
        let (scene, study) = (workspace.scene().clone(), &mut workspace.study);
        for warning in scene.warnings.iter().take(20) {
            ui.colored_label(theme::ACCENT, warning);
        }
        if let Some(index) =
            chooser(ui, "Scene", "Which of the file's scenes is shown.", scene.scene_names.iter(), scene.scene_index)
        {
            study.scene = SceneSettings { index: Some(index), ..SceneSettings::default() };
            (study.camera, study.light) = Default::default();
        }
        self.rows_in_effect(ui, &mut study.scene, &["ground"]);

        if !scene.clips.is_empty() {
            let names: Vec<_> =
                ["Rest pose".to_owned()].into_iter().chain(scene.clips.iter().map(|clip| clip.name.clone())).collect();
            let clip = study.scene.pose(&scene).clip;
            if let Some(index) =
                chooser(ui, "Animation", "Which clip is played.", names.iter(), clip.map_or(0, |clip| clip + 1))
            {
                (study.scene.clip, study.scene.time, workspace.is_playing) = (index.checked_sub(1), 0.0, false);
            }
            if let Some(index) = study.scene.index_of("time") {
                Row { max: scene.clips.get(clip.unwrap_or(0)).map(|clip| clip.duration), ..Row::default() }.show(
                    ui,
                    &mut study.scene,
                    index,
                );
            }
        }
        ui.horizontal(|ui| {
            let play = if workspace.is_playing { "■ Pause" } else { "▶ Play" };
            if !scene.clips.is_empty() && button(ui, play, "Play or pause (P).") {
                commands.push(Command::TogglePlay);
            }
            if ui.selectable_label(has_outliner, "Outliner").explain("Hide nodes, or stop them casting (O).").clicked()
            {
                commands.push(Command::ToggleOutliner);
            }
        });
        let triangles: usize =
            self.shot.scene.batches.iter().map(|batch| batch.geometry.triangles.len() * batch.instances.len()).sum();
        ui.weak(format!("{triangles} triangles, {} across", theme::length(2.0 * self.shot.subject().radius())));
    }

    pub(super) fn camera(&self, ui: &mut Ui, study: &mut Study, commands: &mut Vec<Command>) {
        let cameras = &self.shot.scene.cameras;
        let chosen = chooser(
            ui,
            "Camera",
            "Jump to one of the file's cameras.",
            cameras.iter().map(|(name, _)| name),
            study.camera.index as usize,
        );
        ui.horizontal(|ui| {
            if button(ui, "Frame all", "Bring the scene into view, but for any far wider ground (F).") {
                commands.push(Command::FrameAll);
            }
            if !cameras.is_empty() && button(ui, "Reset", "Go back to the file's camera (Home).") {
                commands.push(Command::ResetCamera);
            }
            let mut is_frozen = study.frozen != FrozenCamera::default();
            let help = "Keep the maps fitted to this view, so that you can fly around them in the frustum view.";
            if ui.toggle_value(&mut is_frozen, "Freeze maps").explain(help).changed() {
                let [position, target] = [self.shot.camera.position, self.shot.target]
                    .map(|point| is_frozen.then(|| self.shot.in_file(point)));
                study.frozen = FrozenCamera { position, target };
            }
        });
        if let Some(index) = chosen {
            study.camera = CameraSettings { index, ..CameraSettings::default() };
        }
        let is_perspective = matches!(self.shot.camera.lens.projection, Projection::Perspective { .. });
        self.rows_in_effect(
            ui,
            &mut study.camera,
            &["position", "target", if is_perspective { "fov" } else { "height" }],
        );
        self.rows_in_effect(ui, &mut study.display, &["exposure", "ambient", "supersample", "glsl"]);
    }

    pub(super) fn light(&self, ui: &mut Ui, study: &mut Study) {
        let lights = &self.shot.scene.lights;
        let help = "The light whose shadows are studied. The others only illuminate.";
        if let Some(index) =
            chooser(ui, "Studied light", help, lights.iter().map(|(name, _)| name), study.light.index as usize)
        {
            let LightSettings { angle, radius, others, .. } = study.light;
            study.light = LightSettings { index, angle, radius, others, ..LightSettings::default() };
        }
        self.rows_in_effect(ui, &mut study.light, &["kind", "azimuth", "elevation"]);
        if study.active().meets(Circumstance::Placed, self.shot.light.emitter.kind) {
            self.placement(ui, &mut study.light);
        }
        self.rows_in_effect(ui, &mut study.light, &["cone", "angle", "radius"]);
        if lights.len() > 1 {
            self.rows_in_effect(ui, &mut study.light, &["others"]);
        }
    }

    /// Angles outrank a target, so they make way when one is typed. As in an engine, a sun that is
    /// moved keeps its target.
    fn placement(&self, ui: &mut Ui, light: &mut LightSettings) {
        let (position, target) = (light.position, light.target);
        self.rows_in_effect(ui, light, &["position", "target"]);
        let is_sun_moved =
            self.shot.light.emitter.kind == LightKind::Sun && light.position.is_some() && light.position != position;
        if is_sun_moved || (light.target.is_some() && light.target != target) {
            light.target.get_or_insert(self.light_target());
            (light.azimuth, light.elevation) = (None, None);
        }
    }
}

/// A list of the file's things of one kind, if it has several. Returns the one that was clicked.
fn chooser<'a>(
    ui: &mut Ui,
    title: &str,
    help: &str,
    names: impl ExactSizeIterator<Item = &'a String> + Clone,
    selected: usize,
) -> Option<u32> {
    let text = |(index, name): (usize, &String)| {
        if name.is_empty() { format!("{title} {index}") } else { name.chars().take(60).collect() }
    };
    let mut clicked = None;
    if names.len() > 1 {
        let current = names.clone().enumerate().nth(selected).map(text).unwrap_or_default();
        drop_down(ui, title, false, &current, help, |ui| {
            for (index, name) in names.enumerate() {
                clicked = ui
                    .selectable_label(index == selected, text((index, name)))
                    .explain(help)
                    .clicked()
                    .then_some(index as u32)
                    .or(clicked);
            }
        });
    }
    clicked
}
