//! The adviser's candidates, as a plot and as a table. Each filter has one colour in both.

use std::collections::BTreeSet;

use egui::{Color32, Grid, Label, RichText, Sense, Ui};
use egui_plot::{GridInput, GridMark, Line, MarkerShape, Points};

use crate::measure::{Candidate, CostAxis, Recommendation};
use crate::technique::Section as _;
use crate::viewer::theme::{self, short};
use crate::viewer::widgets::{Explain as _, plot};

/// How near a point the pointer must be to pick it, in points.
const REACH: f32 = 16.0;

/// Both axes are logarithmic. Returns the candidate that was clicked.
pub fn plot<'a>(ui: &mut Ui, result: &'a Recommendation) -> Option<&'a Candidate> {
    let place = |candidate: &Candidate| [candidate.cost, candidate.error].map(|figure| figure.max(1e-3).log10());
    // One whose cost is unknown has no place on a logarithmic axis.
    let placed = || result.candidates.iter().filter(|candidate| candidate.cost > 0.0);
    let figure = |mark: GridMark, _: &_| short(10_f64.powf(mark.value));
    let plot = plot::fixed("front", 190.0).x_axis_label(result.axis.label()).y_axis_label("error %");
    let plot = plot.x_axis_formatter(figure).y_axis_formatter(figure).set_margin_fraction(egui::vec2(0.1, 0.1));
    let response = plot.x_grid_spacer(round_marks).y_grid_spacer(round_marks).show(ui, |plot| {
        let front: Vec<_> = placed().filter(|candidate| candidate.is_on_front).map(place).collect();
        // One line through two nearly equal points would get a long spike at its joint.
        for pair in front.windows(2) {
            plot.line(Line::new("", pair.to_vec()).color(theme::TEXT));
        }
        // Rivals often all but coincide, so shapes differ too, and the front goes on top.
        for candidate in placed().filter(|other| !other.is_on_front).chain(placed().filter(|other| other.is_on_front)) {
            let (color, shape) = look_of(candidate, result);
            let point = Points::new("", vec![place(candidate)]).color(color).shape(shape);
            plot.points(point.radius(5.0).filled(candidate.objection.is_none()));
        }
    });
    let entries = [
        ("━ best for the cost", "No other candidate within the limits has both less error and less cost."),
        ("● within the limits", "Each point is one filter on one size of map, tuned."),
        ("○ ruled out", "The table says why."),
    ];
    plot::key(ui, entries.map(|(text, help)| (theme::TEXT, text.to_owned(), help)));

    let pointer = response.response.hover_pos()?;
    let distance =
        |candidate: &Candidate| response.transform.position_from_point(&place(candidate).into()).distance(pointer);
    let nearest = placed().min_by(|a, b| distance(a).total_cmp(&distance(b))).filter(|&near| distance(near) < REACH)?;
    response.response.on_hover_text_at_pointer(describe(nearest)).clicked().then_some(nearest)
}

/// The best for their cost come first. Returns the candidate that was clicked.
pub fn table<'a>(ui: &mut Ui, result: &'a Recommendation) -> Option<&'a Candidate> {
    let mut ranked: Vec<_> = result.candidates.iter().collect();
    ranked.sort_by_key(|candidate| (!candidate.is_on_front, candidate.objection.is_some()));
    let mut clicked = None;
    // A budget is in milliseconds, whatever the axis counts.
    let has_time = result.axis != CostAxis::Time;
    let grid = Grid::new("candidates").num_columns(3 + usize::from(has_time)).striped(true);
    grid.spacing([10.0, 0.0]).min_row_height(18.0).show(ui, |ui| {
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        for heading in
            ["Click to load", "error %"].into_iter().chain(has_time.then_some("ms")).chain([result.axis.label()])
        {
            ui.weak(heading);
        }
        ui.end_row();
        for candidate in ranked {
            let name = RichText::new(&candidate.variant.name).color(look_of(candidate, result).0);
            let name = ui.add(Label::new(name).sense(Sense::click())).on_hover_cursor(egui::CursorIcon::PointingHand);
            clicked = name.explain(describe(candidate)).clicked().then_some(candidate).or(clicked);
            let color = if candidate.is_on_front { Color32::WHITE } else { theme::FAINT };
            ui.colored_label(color, format!("{:.3}", candidate.error));
            if has_time {
                ui.colored_label(
                    color,
                    candidate.reading.cost.as_ref().map(|cost| short(cost.total())).unwrap_or_default(),
                );
            }
            let objection = candidate.objection.as_ref().map(|objection| format!("  {objection}")).unwrap_or_default();
            ui.add(Label::new(RichText::new(short(candidate.cost) + &objection).color(color)).truncate());
            ui.end_row();
        }
    });
    clicked
}

fn describe(Candidate { variant, reading, error, objection, .. }: &Candidate) -> String {
    let time = reading.cost.as_ref().map(|cost| format!("{} ms, ", short(cost.total()))).unwrap_or_default();
    let verdict = objection.as_ref().map(|objection| format!("Ruled out: {objection}. ")).unwrap_or_default();
    let megabytes = short(reading.bytes as f64 / 1e6);
    format!("{}\n{error:.3}% error, {time}{megabytes} MB\n{verdict}Click to load it as a variant.", variant.name)
}

/// Hues are spread evenly, as there can be more filters than the variants have colours.
fn look_of(candidate: &Candidate, result: &Recommendation) -> (Color32, MarkerShape) {
    const SHAPES: [MarkerShape; 4] = [MarkerShape::Up, MarkerShape::Down, MarkerShape::Circle, MarkerShape::Diamond];
    let filters: BTreeSet<_> = result.candidates.iter().map(|other| other.variant.filter().name()).collect();
    let rank = filters.range(..candidate.variant.filter().name()).count();
    let color = egui::ecolor::Hsva::new(0.08 + rank as f32 / filters.len() as f32, 0.75, 0.95, 1.0);
    (color.into(), SHAPES[rank % SHAPES.len()])
}

/// A few round figures along an axis of logarithms.
fn round_marks(axis: GridInput) -> Vec<GridMark> {
    let digits: &[f64] = match axis.bounds.1 - axis.bounds.0 {
        ..0.4 => &[1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0],
        ..1.0 => &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0],
        ..2.0 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    plot::marks(axis, (-3..7).flat_map(|decade| digits.iter().map(move |digit| f64::from(decade) + digit.log10())))
}
