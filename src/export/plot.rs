//! A report's plots, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::ExportError;
use crate::measure::{ErrorClass, Reading, Recommendation, Sweep};
use crate::render::Legend;
use crate::study::Pane;

const SIZE: (u32, u32) = (760, 380);
const INK: RGBColor = RGBColor(205, 210, 218);
const GRID: RGBColor = RGBColor(52, 56, 64);
const MUTED: RGBColor = RGBColor(120, 126, 136);
/// Axes reach this far past their largest value.
const HEADROOM: f64 = 1.12;

type Drawn = Result<(), Box<dyn std::error::Error>>;
type Chart<'a, 'b> = ChartContext<
    'a,
    SVGBackend<'b>,
    Cartesian2d<plotters::coord::types::RangedCoordf64, plotters::coord::types::RangedCoordf64>,
>;

/// A figure of a report.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Plot {
    caption: String,
    /// Any text in it is escaped.
    svg: String,
}

/// One mark of a scatter plot.
struct Mark {
    label: String,
    at: (f64, f64),
    color: RGBColor,
}

impl Plot {
    /// Each reading's error, split by class.
    pub fn classes(readings: &[Reading]) -> Result<Self, ExportError> {
        Self::draw("Error by class, in the colours of the error maps", |area| {
            let labels: Vec<_> = (0..readings.len()).map(Pane::letter).collect();
            let mut chart = by_position(area, &labels, "variant", largest(readings.iter().filter_map(total)))?;
            for (position, shares) in
                readings.iter().enumerate().filter_map(|(at, reading)| Some((at as f64, reading.score.error?)))
            {
                let mut top = 0.0;
                chart.draw_series(ErrorClass::ALL.map(|class| {
                    let bottom = top;
                    top += shares.of(class);
                    Rectangle::new([(position - 0.3, bottom), (position + 0.3, top)], color_of(class).filled())
                }))?;
            }
            Ok(())
        })
    }

    /// Each reading's error against its time.
    pub fn times(readings: &[Reading]) -> Result<Self, ExportError> {
        let mark = |(index, reading): (usize, &Reading)| {
            Some(Mark { label: Pane::letter(index), at: (reading.cost?.total(), total(reading)?), color: series(1) })
        };
        let marks: Vec<_> = readings.iter().enumerate().filter_map(mark).collect();
        Self::draw("Error against the time of all passes", |area| scatter(area, &marks, "time, ms").map(drop))
    }

    /// The error and its classes against the swept key.
    pub fn sweep(sweep: &Sweep) -> Result<Self, ExportError> {
        let caption = format!(
            "Error against {}: the total in green, and its classes in the colours of the error maps",
            sweep.key
        );
        Self::draw(&caption, |area| {
            let labels: Vec<_> = sweep.points.iter().map(|point| point.value.to_string()).collect();
            // Acne can be a hundred times the rest, and would flatten the valley; a square root keeps both in view.
            let height = largest(sweep.points.iter().filter_map(|point| total(&point.reading))).sqrt();
            let mut chart = frame(area, -0.5..labels.len() as f64 - 0.5, height)?;
            let squared = |root: &f64| brief(root * root);
            axes(&mut chart, &sweep.key, "error, % (square-root scale)", &|x| label_at(&labels, *x), &squared)?;
            let lines =
                ErrorClass::ALL.map(|class| (Some(class), color_of(class))).into_iter().chain([(None, series(2))]);
            for (class, color) in lines {
                let points = sweep.points.iter().enumerate().filter_map(|(position, point)| {
                    let shares = point.reading.score.error?;
                    Some((position as f64, class.map_or(shares.total(), |class| shares.of(class)).sqrt()))
                });
                chart.draw_series(LineSeries::new(points, color.filled().stroke_width(2)).point_size(2))?;
            }
            Ok(())
        })
    }

    /// Each candidate's error against its cost, with the Pareto front and the letter of each that has one.
    pub fn front(recommendation: &Recommendation, letters: &[Option<String>]) -> Result<Self, ExportError> {
        let candidates = &recommendation.candidates;
        let marks: Vec<_> = (candidates.iter().zip(letters))
            .map(|(candidate, letter)| Mark {
                label: letter.clone().unwrap_or_default(),
                at: (candidate.cost, candidate.error),
                color: if candidate.objection.is_some() {
                    MUTED
                } else {
                    series(if candidate.is_on_front { 0 } else { 1 })
                },
            })
            .collect();
        Self::draw("Error against cost. The line is the Pareto front; grey candidates do not qualify", |area| {
            let mut chart = scatter(area, &marks, recommendation.axis.label())?;
            let front = candidates.iter().filter(|candidate| candidate.is_on_front);
            chart.draw_series(LineSeries::new(
                front.map(|candidate| (candidate.cost.sqrt(), candidate.error.sqrt())),
                series(0),
            ))?;
            Ok(())
        })
    }

    fn draw(
        caption: &str,
        draw: impl FnOnce(&DrawingArea<SVGBackend<'_>, Shift>) -> Drawn,
    ) -> Result<Self, ExportError> {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        draw(&area).and_then(|()| Ok(area.present()?)).map_err(|error| ExportError::Plot(error.to_string()))?;
        drop(area);
        Ok(Self { caption: caption.to_owned(), svg })
    }
}

type Area<'b> = DrawingArea<SVGBackend<'b>, Shift>;
type Framed<'a, 'b> = Result<Chart<'a, 'b>, Box<dyn std::error::Error>>;

fn frame<'a, 'b>(area: &'a Area<'b>, across: std::ops::Range<f64>, height: f64) -> Framed<'a, 'b> {
    let mut builder = ChartBuilder::on(area);
    Ok(builder
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(across, 0.0..HEADROOM * height)?)
}

fn axes(
    chart: &mut Chart<'_, '_>,
    across: &str,
    up: &str,
    x_label: &dyn Fn(&f64) -> String,
    y_label: &dyn Fn(&f64) -> String,
) -> Drawn {
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(GRID).axis_style(MUTED).label_style(font()).x_labels(12);
    Ok(mesh.x_desc(across).y_desc(up).x_label_formatter(x_label).y_label_formatter(y_label).draw()?)
}

/// A chart of error with one labelled place for each of `labels`.
fn by_position<'a, 'b>(area: &'a Area<'b>, labels: &[String], across: &str, height: f64) -> Framed<'a, 'b> {
    let mut chart = frame(area, -0.5..labels.len() as f64 - 0.5, height)?;
    axes(&mut chart, across, "error, %", &|x| label_at(labels, *x), &|y| brief(*y)).map(|()| chart)
}

/// Error against cost. Both span orders of magnitude and may be 0, so both are drawn by their square roots.
fn scatter<'a, 'b>(area: &'a Area<'b>, marks: &[Mark], across: &str) -> Framed<'a, 'b> {
    let width = largest(marks.iter().map(|mark| mark.at.0)).sqrt();
    let mut chart = frame(area, 0.0..HEADROOM * width, largest(marks.iter().map(|mark| mark.at.1)).sqrt())?;
    let squared = |root: &f64| brief(root * root);
    axes(&mut chart, &format!("{across} (square-root scale)"), "error, % (square-root scale)", &squared, &squared)?;
    chart.draw_series(marks.iter().map(|mark| {
        EmptyElement::at((mark.at.0.sqrt(), mark.at.1.sqrt()))
            + Circle::new((0, 0), 4, mark.color.filled())
            + Text::new(mark.label.clone(), (7, 2), font())
    }))?;
    Ok(chart)
}

fn label_at(labels: &[String], position: f64) -> String {
    let is_whole = position > -0.01 && (position - position.round()).abs() < 0.01;
    labels.get(position.round() as usize).filter(|_| is_whole).cloned().unwrap_or_default()
}

fn brief(number: f64) -> String {
    crate::technique::significant(number, 3).to_string()
}

fn font() -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(&INK)
}

fn total(reading: &Reading) -> Option<f64> {
    Some(reading.score.error?.total())
}

/// The largest of `values`, but never so small that an axis would be empty.
fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(1e-3, f64::max)
}

fn series(index: usize) -> RGBColor {
    let [red, green, blue] = Legend::SERIES[index];
    RGBColor(red, green, blue)
}

fn color_of(class: ErrorClass) -> RGBColor {
    let [red, green, blue] = Legend::error().swatches[class as usize].color;
    RGBColor(red, green, blue)
}
