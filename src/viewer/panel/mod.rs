//! The settings: those of the active variant, then the light, the camera and the scene.

mod staging;
mod variant;

use egui::{CollapsingHeader, RichText, Ui};
use glam::DVec3;

use super::command::Command;
use super::controls::{Row, Scale};
use super::theme;
use super::widgets::Explain as _;
use super::workspace::Workspace;
use crate::export::shadow_camera;
use crate::render::{MapFit, Renderer};
use crate::scene::{LightKind, Projection};
use crate::study::{Shot, Study, angles_of};
use crate::technique::{Section, Value};

/// What the rows of one frame are explained by: the study as it was when the frame began.
pub struct Panel {
    before: Study,
    shot: Shot,
    /// The active variant's maps, unless they cannot be drawn.
    fit: Option<MapFit>,
    max_texture_side: u32,
    has_glsl_450: bool,
}

impl Panel {
    pub fn new(study: &Study, shot: Shot, fit: Option<MapFit>, renderer: &Renderer) -> Self {
        let has_glsl_450 = renderer.glsl(&shot).is_ok_and(|version| version == crate::technique::GlslVersion::V450);
        Self { before: study.clone(), shot, fit, max_texture_side: renderer.gl().info().max_texture_side, has_glsl_450 }
    }

    /// Shows everything, and returns the commands of the buttons that were clicked.
    pub fn show(&self, ui: &mut Ui, workspace: &mut Workspace, has_outliner: bool) -> Vec<Command> {
        let mut commands = Vec::new();
        self.variants(ui, workspace);
        ui.separator();
        ui.label(RichText::new("Shared by all variants").small().weak());
        let light =
            Group { id: "Light", help: "Its type, its direction and its size.", is_marked: false, starts_open: true };
        light.show(ui, "Light", |ui| self.light(ui, &mut workspace.study));
        let camera = Group {
            id: "Camera",
            help: "Where the scene is seen from, and how bright it is.",
            starts_open: false,
            ..light
        };
        camera.show(ui, "Camera and picture", |ui| self.camera(ui, &mut workspace.study, &mut commands));

        let warnings = workspace.scene().warnings.len();
        let title = format!("Scene: {}", workspace.study.source.name().chars().take(24).collect::<String>());
        let title = if warnings > 0 { format!("{title}  ({warnings} noted)") } else { title };
        let scene = Group {
            id: "Scene",
            help: "Its animation, its nodes, and anything in its file that could not be read.",
            is_marked: warnings > 0,
            starts_open: !workspace.scene().clips.is_empty(),
        };
        scene.show(ui, &title, |ui| self.scene(ui, workspace, has_outliner, &mut commands));
        commands
    }

    /// The row for a parameter of `section`, which belongs to the study or to its active variant.
    pub fn row(&self, section: &dyn Section, index: usize) -> Row {
        let (key, value) = (section.key(index), section.value(index));
        let mut in_others = self
            .before
            .variants()
            .iter()
            .filter_map(|variant| variant.sections().find(|other| other.name() == section.name()));
        Row {
            label: (key == "map.size").then_some("Map size"),
            idle: self.before.active().idle_reason(section, index, self.shot.light.emitter.kind),
            differs: self.before.variants().len() > 1
                && in_others.any(|other| {
                    other.index_of(&section.parameters()[index].name).is_some_and(|index| other.value(index) != value)
                }),
            resolved: self.resolved(&key),
            scale: self.scale().filter(|_| self.before.sections().iter().all(|own| own.name() != section.name())),
            max: match key.as_str() {
                "map.size" => Some(self.max_texture_side.into()),
                "map.distance" => Some(2.0 * f64::from(self.shot.camera.lens.far)),
                "light.radius" => Some(0.25 * f64::from(self.shot.subject().radius())),
                _ => None,
            },
        }
    }

    /// A row for every parameter of `section`, apart from those of a mode that is not chosen.
    fn rows(&self, ui: &mut Ui, section: &mut dyn Section) {
        self.rows_apart_from(ui, section, &[]);
    }

    fn rows_apart_from(&self, ui: &mut Ui, section: &mut dyn Section, names: &[&str]) {
        for index in 0..section.parameters().len() {
            let parameter = &section.parameters()[index];
            if section.unmet(&parameter.when).is_none() && !names.contains(&parameter.name.as_str()) {
                self.row(section, index).show(ui, section, index);
            }
        }
    }

    /// A row for each of the named parameters that does anything now.
    fn rows_in_effect(&self, ui: &mut Ui, section: &mut dyn Section, names: &[&str]) {
        for index in names.iter().filter_map(|name| section.index_of(name)).collect::<Vec<_>>() {
            let row = self.row(section, index);
            if row.idle.is_none() {
                row.show(ui, section, index);
            }
        }
    }

    /// The active variant's map at the point that the camera orbits, in the finest layer that holds it.
    fn scale(&self) -> Option<Scale> {
        let (fit, target) = (self.fit.as_ref()?, self.shot.target);
        let layer = fit.layer_holding(target).or_else(|| fit.layers.iter().rfind(|layer| layer.is_used))?;
        let distance = layer.distance_to(target).clamp(layer.near, layer.far);
        Some(Scale {
            depth: layer.units_per_depth(distance),
            range: layer.far - layer.near,
            texel: layer.texel_extent(distance).max_element(),
        })
    }

    /// A point that the light aims at, in file space, as far off as what the camera looks at.
    fn light_target(&self) -> DVec3 {
        let Shot { light, target, .. } = &self.shot;
        self.shot.in_file(light.position + light.direction * light.position.distance(*target))
    }

    /// What a key that is set to `auto` comes to.
    fn resolved(&self, key: &str) -> Option<Value> {
        let Shot { camera, light, target, scene, .. } = &self.shot;
        let (number, point) = (
            |number: f32| Value::Number(number.into()),
            |point| Value::Numbers(self.shot.in_file(point).to_array().into()),
        );
        let planes = || self.fit.as_ref().map(shadow_camera);
        let choice = |name: &str| Value::Choice(name.to_owned());
        Some(match (key, camera.lens.projection, light.emitter.kind) {
            ("map.size", ..) => Value::Integer(self.fit.as_ref()?.size.into()),
            ("map.left", ..) => number(planes()?.min.x),
            ("map.right", ..) => number(planes()?.max.x),
            ("map.bottom", ..) => number(planes()?.min.y),
            ("map.top", ..) => number(planes()?.max.y),
            ("map.near", ..) => number(planes()?.min.z),
            ("map.far", ..) => number(planes()?.max.z),
            ("scene.ground", ..) => Value::Switch(scene.lights.is_empty()),
            ("camera.position", ..) => point(camera.position),
            ("camera.target", ..) => point(*target),
            ("camera.fov", Projection::Perspective { vertical_fov }, _) => number(vertical_fov.to_degrees()),
            ("camera.height", Projection::Orthographic { half_height }, _) => number(2.0 * half_height),
            ("light.kind", _, LightKind::Sun) => choice("sun"),
            ("light.kind", _, LightKind::Spot { .. }) => choice("spot"),
            ("light.kind", _, LightKind::Point) => choice("point"),
            ("light.azimuth", ..) => number(angles_of(-light.direction).0),
            ("light.elevation", ..) => number(angles_of(-light.direction).1),
            ("light.position", ..) => point(light.position),
            ("light.target", ..) => Value::Numbers(self.light_target().to_array().into()),
            ("light.cone", _, LightKind::Spot { outer_angle, .. }) => number(outer_angle.to_degrees()),
            ("display.glsl", ..) => choice(if self.has_glsl_450 { "450" } else { "330" }),
            _ => return None,
        })
    }
}

/// Rows that fold away.
#[derive(Clone, Copy)]
struct Group {
    id: &'static str,
    help: &'static str,
    /// Whether something inside wants attention.
    is_marked: bool,
    starts_open: bool,
}

impl Group {
    fn show(self, ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
        let title = RichText::new(title).color(if self.is_marked { theme::ACCENT } else { egui::Color32::WHITE });
        let header = CollapsingHeader::new(title).id_salt((self.id, self.starts_open)).default_open(self.starts_open);
        header.show_unindented(ui, contents).header_response.explain(self.help);
    }
}
