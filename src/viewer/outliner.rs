//! The scene's nodes, each of which can be hidden or stopped from casting.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};

use egui::{Checkbox, Context, Label, ScrollArea, TextEdit, Ui, Window};

use super::widgets::Explain as _;
use super::workspace::Workspace;
use crate::scene::Scene;
use crate::study::SceneSettings;

/// Deeper nodes are not indented further.
const MAX_INDENT: usize = 8;

#[derive(Default)]
pub struct Outliner {
    pub is_open: bool,
    search: String,
    /// The nodes that match the search, which on a large scene take longer to find than a frame lasts.
    listed: Vec<usize>,
    listed_from: Weak<Scene>,
}

impl Outliner {
    pub fn show(&mut self, context: &Context, workspace: &mut Workspace, canvas: egui::Rect) {
        let Self { is_open, search, listed, listed_from } = self;
        let (scene, settings) = (workspace.scene().clone(), &mut workspace.study.scene);
        let window = Window::new("Outliner").open(is_open).collapsible(false).default_size([320.0, 360.0]);
        window.default_pos(canvas.left_top() + egui::vec2(10.0, 40.0)).show(context, |ui| {
            let field = TextEdit::singleline(search).hint_text("Search").desired_width(f32::INFINITY);
            let field = ui.add(field).explain("Show only nodes with this in their name.");
            if field.changed() || listed_from.as_ptr() != Arc::as_ptr(&scene) {
                let search = search.to_lowercase();
                let matches =
                    |&index: &usize| search.is_empty() || node_name(&scene, index).to_lowercase().contains(&search);
                (*listed, *listed_from) = ((0..scene.nodes.len()).filter(matches).collect(), Arc::downgrade(&scene));
            }
            let height = ui.spacing().interact_size.y;
            ScrollArea::both().auto_shrink(false).show_rows(ui, height, listed.len(), |ui, rows| {
                for &index in &listed[rows] {
                    ui.horizontal(|ui| row(ui, &scene, settings, index));
                }
            });
        });
    }
}

fn row(ui: &mut Ui, scene: &Scene, settings: &mut SceneSettings, index: usize) {
    let ancestors = || std::iter::successors(scene.nodes[index].parent, |&parent| scene.nodes[parent].parent);
    // A tick is on unless the node is excluded. It is greyed out where an ancestor is.
    let mut tick = |excluded: &mut BTreeSet<usize>, text: &str, help: &str| {
        let is_inherited = !excluded.is_empty() && ancestors().any(|ancestor| excluded.contains(&ancestor));
        let mut is_on = !is_inherited && !excluded.contains(&index);
        let is_toggled = ui.add_enabled(!is_inherited, Checkbox::new(&mut is_on, text)).explain(help).changed();
        if is_toggled && !excluded.remove(&index) {
            excluded.insert(index);
        }
    };
    tick(&mut settings.hidden, "show", "Whether it and its children are in the scene.");
    tick(&mut settings.non_casting, "cast", "Whether it and its children cast shadows.");
    ui.add_space(10.0 * (1 + ancestors().take(MAX_INDENT).count()) as f32);
    ui.add(Label::new(node_name(scene, index)).extend()).explain(format!("Node {index}"));
}

pub fn node_name(scene: &Scene, index: usize) -> String {
    let name = scene.nodes.get(index).map(|node| node.name.as_str()).filter(|name| !name.is_empty());
    name.map_or_else(|| format!("Node {index}"), |name| crate::export::printable(name).chars().take(80).collect())
}
