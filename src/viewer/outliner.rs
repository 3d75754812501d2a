//! The scene's nodes, each of which can be hidden or stopped from casting.

use std::collections::BTreeSet;

use egui::{Context, ScrollArea, TextEdit, Ui, Window};

use crate::scene::Scene;
use crate::study::SceneSettings;

/// Deeper nodes are not indented further.
const MAX_INDENT: usize = 8;

#[derive(Default)]
pub struct Outliner {
    pub is_open: bool,
    search: String,
}

impl Outliner {
    pub fn show(&mut self, context: &Context, scene: &Scene, settings: &mut SceneSettings, canvas: egui::Rect) {
        let window = Window::new("Outliner")
            .open(&mut self.is_open)
            .default_size([320.0, 360.0])
            .default_pos(canvas.left_top() + egui::vec2(10.0, 40.0));
        window.show(context, |ui| {
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY))
                .on_hover_text("Show only nodes with this in their name.");
            let search = self.search.to_lowercase();
            let listed: Vec<_> = (0..scene.nodes.len())
                .filter(|&index| search.is_empty() || node_name(scene, index).to_lowercase().contains(&search))
                .collect();
            ScrollArea::both().auto_shrink(false).show_rows(
                ui,
                ui.spacing().interact_size.y,
                listed.len(),
                |ui, rows| {
                    for &index in &listed[rows] {
                        let ancestors =
                            || std::iter::successors(scene.nodes[index].parent, |&parent| scene.nodes[parent].parent);
                        ui.horizontal(|ui| {
                            exclusion(
                                ui,
                                &mut settings.hidden,
                                index,
                                ancestors(),
                                "show",
                                "Whether it and its children are in the scene.",
                            );
                            exclusion(
                                ui,
                                &mut settings.non_casting,
                                index,
                                ancestors(),
                                "cast",
                                "Whether it and its children cast shadows.",
                            );
                            ui.add_space(10.0 * ancestors().take(MAX_INDENT).count() as f32);
                            ui.add(egui::Label::new(node_name(scene, index)).extend())
                                .on_hover_text(format!("Node {index}"));
                        });
                    }
                },
            );
        });
    }
}

/// A tick that is on unless the node is `excluded`. It is greyed out where an ancestor is.
fn exclusion(
    ui: &mut Ui,
    excluded: &mut BTreeSet<usize>,
    index: usize,
    mut ancestors: impl Iterator<Item = usize>,
    text: &str,
    help: &str,
) {
    let is_inherited = ancestors.any(|ancestor| excluded.contains(&ancestor));
    let mut is_on = !is_inherited && !excluded.contains(&index);
    if ui.add_enabled(!is_inherited, egui::Checkbox::new(&mut is_on, text)).on_hover_text(help).changed()
        && !excluded.remove(&index)
    {
        excluded.insert(index);
    }
}

pub fn node_name(scene: &Scene, index: usize) -> String {
    let name = scene.nodes.get(index).map(|node| node.name.as_str()).filter(|name| !name.is_empty());
    name.map_or_else(|| format!("Node {index}"), |name| crate::export::printable(name).chars().take(80).collect())
}
