//! What the adviser is asked: the limits, the filters and the maps.

use egui::{Checkbox, DragValue, Grid, Ui};
use glam::UVec2;

use crate::measure::{CostAxis, RecommendOptions};
use crate::scene::LightKind;
use crate::technique::{Library, Role};
use crate::viewer::guide::start::SUN_RADIUS;
use crate::viewer::tools::Desk;
use crate::viewer::widgets::{Explain as _, button};

const MAP_SIZES: [u32; 4] = [512, 1024, 2048, 4096];

pub fn show(ui: &mut Ui, options: &mut RecommendOptions, desk: &Desk<'_>, library: &Library) {
    Grid::new("limits").spacing([6.0, 3.0]).show(ui, |ui| {
        limit(ui, "Time budget", "The most that all shadow passes may take.", &mut options.max_ms, 2.0, " ms");
        resolution(ui, &mut options.resolution);
        limit(ui, "Memory budget", "The most that the maps may take.", &mut options.max_megabytes, 32.0, " MB");
        let help = "The most that shadows may change as the camera moves.";
        limit(ui, "Shimmer limit", help, &mut options.max_shimmer, 0.05, "%");
        let is_sun = desk.shot.light.emitter.kind == LightKind::Sun;
        let (typical, unit) = if is_sun { (SUN_RADIUS, "°") } else { (0.1, " units") };
        let help = "The light's radius to aim for. Without it, the light's present radius is used.";
        limit(ui, "Softness", help, &mut options.softness, typical, unit);
    });
    ui.horizontal_wrapped(|ui| cost_axis(ui, &mut options.axis));
    ui.horizontal_wrapped(|ui| map_sizes(ui, &mut options.map_sizes));
    ui.separator();
    filters(ui, options, library);
}

/// A row with a number that can be switched off.
fn limit(ui: &mut Ui, name: &str, help: &str, value: &mut Option<f64>, typical: f64, unit: &str) {
    let (mut is_on, mut number) = (value.is_some(), value.unwrap_or(typical));
    ui.checkbox(&mut is_on, name).explain(help);
    let field = DragValue::new(&mut number).range(0.0..=1e4).speed(0.01 * typical).max_decimals(3).suffix(unit);
    is_on |= edit(ui, field, is_on, help);
    *value = is_on.then_some(number);
    ui.end_row();
}

fn resolution(ui: &mut Ui, value: &mut Option<UVec2>) {
    let help = "The picture size at which cost is counted. Without it, a pane's size is used.";
    let (mut is_on, mut size) = (value.is_some(), value.unwrap_or(UVec2::new(1920, 1080)).to_array());
    ui.checkbox(&mut is_on, "At resolution").explain(help);
    ui.horizontal(|ui| {
        for side in &mut size {
            is_on |= edit(ui, DragValue::new(side).range(16..=4096), is_on, help);
        }
    });
    *value = is_on.then_some(size.into());
    ui.end_row();
}

/// A field that is dim while its limit is off, and can still be edited. Returns whether it was.
fn edit(ui: &mut Ui, field: DragValue<'_>, is_on: bool, help: &str) -> bool {
    let contents = |ui: &mut Ui| {
        ui.multiply_opacity(if is_on { 1.0 } else { 0.5 });
        ui.add(field).explain(help).changed()
    };
    ui.scope(contents).inner
}

fn cost_axis(ui: &mut Ui, axis: &mut Option<CostAxis>) {
    ui.label("Cost is");
    for (value, name, help) in [
        (None, "auto", "Time on a GPU, and fetches on a software renderer."),
        (Some(CostAxis::Time), "time", "Milliseconds for the depth pass, the blur and the lookup."),
        (
            Some(CostAxis::Fetches),
            "fetches",
            "Texture fetches for each pixel, which depend on the GLSL version but not on the GPU.",
        ),
        (Some(CostAxis::Memory), "memory", "Megabytes for the maps."),
    ] {
        ui.selectable_value(axis, value, name).explain(help);
    }
}

fn map_sizes(ui: &mut Ui, sizes: &mut Vec<u32>) {
    ui.label("Maps");
    for size in MAP_SIZES {
        let mut is_on = sizes.contains(&size);
        let tick = ui.add_enabled(*sizes != [size], Checkbox::new(&mut is_on, size.to_string()));
        if tick.explain("Try maps with this many texels along a side. One size must stay.").changed() {
            *sizes = MAP_SIZES.into_iter().filter(|other| sizes.contains(other) != (*other == size)).collect();
        }
    }
}

fn filters(ui: &mut Ui, RecommendOptions { filters: chosen, .. }: &mut RecommendOptions, library: &Library) {
    // An engine's model brings its own bias, so it is no rival to the others.
    let offered: Vec<_> = library.with_role(Role::Filter).filter(|filter| !filter.is_biased()).collect();
    chosen.retain(|name| offered.iter().any(|filter| filter.name == *name));
    ui.horizontal(|ui| {
        if chosen.is_empty() {
            ui.label("Every filter is tried, unless you tick some.");
        } else {
            ui.label("Only these filters are tried.");
            if button(ui, "Try all", "Clear the ticks.") {
                chosen.clear();
            }
        }
    });
    Grid::new("filters").spacing([6.0, 0.0]).min_col_width(96.0).show(ui, |ui| {
        for row in offered.chunks(3) {
            for filter in row {
                let tick = ui.checkbox(&mut chosen.contains(&filter.name), &filter.name);
                if tick.explain(format!("{}. {}", filter.title, filter.summary)).changed()
                    && !chosen.remove(&filter.name)
                {
                    chosen.insert(filter.name.clone());
                }
            }
            ui.end_row();
        }
    });
}
