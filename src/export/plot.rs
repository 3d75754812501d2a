//! A report's plots, as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::ExportError;
use crate::measure::{ErrorClass, ErrorShares, Reading, Recommendation, Sweep};
use crate::render::Legend;
use crate::study::Pane;
use crate::technique::significant;

const SIZE: (u32, u32) = (760, 400);
const INK: RGBColor = RGBColor(205, 210, 218);
const GRID: RGBColor = RGBColor(52, 56, 64);
const MUTED: RGBColor = RGBColor(120, 126, 136);
const FRONT: RGBColor = rgb(Legend::SERIES[0]);
const MARK: RGBColor = rgb(Legend::SERIES[1]);
const TOTAL: RGBColor = rgb(Legend::SERIES[2]);
/// Axes reach this share of their span past the outermost value.
const HEADROOM: f64 = 0.08;
/// A figure of 0 is drawn here on a logarithmic axis. It is the last decimal that a table shows.
const SMALLEST: f64 = 1e-3;
/// The most labels that fit across a plot, if they are numbers, and if they are letters.
const MOST_NUMBERS: usize = 12;
const MOST_LETTERS: usize = 32;

type Drawn<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Area<'b> = DrawingArea<SVGBackend<'b>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// A figure of a report.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Plot {
    caption: String,
    /// The name of each colour.
    legend: Vec<(&'static str, [u8; 3])>,
    /// Any text in it is escaped.
    svg: String,
}

impl Plot {
    /// Each reading's error, split by class.
    pub fn classes(readings: &[Reading]) -> Result<Self, ExportError> {
        Self::draw("Error, and each class's share of it", class_legend().collect(), |area| {
            let letters: Vec<_> = (0..readings.len()).map(Pane::letter).collect();
            let across = Axis::places("variant", &letters, MOST_LETTERS);
            let mut chart = chart(area, &across, &Axis::error_roots(readings.iter()))?;
            for (place, shares) in placed(readings.iter()) {
                let mut top = 0.0;
                chart.draw_series(ErrorClass::ALL.map(|class| {
                    let bottom = top;
                    top += shares.of(class) / shares.total().sqrt().max(f64::MIN_POSITIVE);
                    Rectangle::new([(place - 0.3, bottom), (place + 0.3, top)], color_of(class).filled())
                }))?;
            }
            Ok(())
        })
    }

    /// Each reading's error against its time.
    pub fn times(readings: &[Reading]) -> Result<Self, ExportError> {
        let mark = |(index, reading): (usize, &Reading)| {
            Some(Mark::new(Pane::letter(index), reading.cost?.total(), reading.error()?, MARK))
        };
        let marks: Vec<_> = readings.iter().enumerate().filter_map(mark).collect();
        let caption = "Error against the time of all passes; lower and to the left is better";
        Self::draw(caption, Vec::new(), |area| scatter(area, &marks, "time, ms").map(drop))
    }

    /// The error and its classes against the swept key.
    pub fn sweep(sweep: &Sweep) -> Result<Self, ExportError> {
        let legend = [("total", TOTAL)].into_iter().chain(class_legend()).collect();
        Self::draw(&format!("Error against {}", sweep.key), legend, |area| {
            let values: Vec<_> = sweep.points.iter().map(|point| point.value.to_string()).collect();
            let readings = || sweep.points.iter().map(|point| &point.reading);
            let across = Axis::places(&sweep.key, &values, MOST_NUMBERS);
            let mut chart = chart(area, &across, &Axis::error_roots(readings()))?;
            let mut line = |color: RGBColor, figure: &dyn Fn(ErrorShares) -> f64| {
                let points = placed(readings()).map(|(place, shares)| (place, figure(shares).sqrt()));
                chart.draw_series(LineSeries::new(points, color.filled().stroke_width(2)).point_size(2)).map(drop)
            };
            for class in ErrorClass::ALL {
                line(color_of(class), &|shares| shares.of(class))?;
            }
            Ok(line(TOTAL, &|shares| shares.total())?)
        })
    }

    /// Each candidate's error against its cost, with the Pareto front and the letter of each that has one.
    pub fn front(recommendation: &Recommendation, letters: &[Option<String>]) -> Result<Self, ExportError> {
        let mut marks = Vec::new();
        for (candidate, letter) in recommendation.candidates.iter().zip(letters) {
            let color = match candidate.objection {
                Some(_) => MUTED,
                None if candidate.is_on_front => FRONT,
                None => MARK,
            };
            marks.push(Mark::new(letter.clone().unwrap_or_default(), candidate.cost, candidate.error, color));
        }
        let legend = vec![("Pareto front", FRONT), ("beaten", MARK), ("ruled out", MUTED)];
        Self::draw("Error against cost; lower and to the left is better", legend, |area| {
            let front = marks.iter().filter(|mark| mark.color == FRONT).map(|mark| mark.at);
            scatter(area, &marks, recommendation.axis.label())?.draw_series(LineSeries::new(front, FRONT))?;
            Ok(())
        })
    }

    fn draw(
        caption: &str,
        legend: Vec<(&'static str, RGBColor)>,
        draw: impl FnOnce(&Area<'_>) -> Drawn,
    ) -> Result<Self, ExportError> {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        draw(&area).and_then(|()| Ok(area.present()?)).map_err(|error| ExportError::Plot(error.to_string()))?;
        drop(area);
        let legend = legend.into_iter().map(|(name, color)| (name, color.rgb().into())).collect();
        Ok(Self { caption: caption.to_owned(), legend, svg })
    }
}

/// One side of a chart, in the coordinates that are drawn.
struct Axis<'a> {
    title: String,
    span: Range<f64>,
    most_labels: usize,
    label_at: Box<dyn Fn(&f64) -> String + 'a>,
}

impl<'a> Axis<'a> {
    /// A place for each of `labels`, at 0, 1, 2 and so on.
    fn places(title: &str, labels: &'a [String], most_labels: usize) -> Self {
        let label_at = |place: &f64| {
            let is_whole = *place > -0.01 && (place - place.round()).abs() < 0.01;
            labels.get(place.round() as usize).filter(|_| is_whole).cloned().unwrap_or_default()
        };
        Self {
            title: title.to_owned(),
            span: -0.5..labels.len() as f64 - 0.5,
            most_labels: most_labels.min(labels.len() + 1),
            label_at: Box::new(label_at),
        }
    }

    /// Square roots of error, since acne can be a hundred times the rest and would flatten it.
    fn error_roots<'r>(readings: impl Iterator<Item = &'r Reading>) -> Self {
        let largest = readings.filter_map(Reading::error).fold(SMALLEST, f64::max);
        Self {
            title: "error, % (square-root scale)".to_owned(),
            span: 0.0..(1.0 + HEADROOM) * largest.sqrt(),
            most_labels: MOST_NUMBERS,
            label_at: Box::new(|root| significant(root * root, 3).to_string()),
        }
    }

    /// Just wide enough for `logarithms`, and never under a fifth of a decade.
    fn logarithmic(title: &str, logarithms: impl Iterator<Item = f64> + Clone) -> Self {
        let [low, high] = [f64::min, f64::max].map(|outermost| logarithms.clone().reduce(outermost).unwrap_or(0.0));
        let room = (HEADROOM * (high - low)).max(0.1 - (high - low) / 2.0);
        Self {
            title: format!("{title} (logarithmic)"),
            span: low - room..high + room,
            most_labels: MOST_NUMBERS,
            label_at: Box::new(|logarithm| significant(10_f64.powf(*logarithm), 2).to_string()),
        }
    }
}

/// One point of a scatter plot.
struct Mark {
    label: String,
    /// The logarithms of its cost and its error.
    at: (f64, f64),
    color: RGBColor,
}

impl Mark {
    fn new(label: String, cost: f64, error: f64, color: RGBColor) -> Self {
        Self { label, at: [cost, error].map(|figure| figure.max(SMALLEST).log10()).into(), color }
    }
}

fn chart<'a, 'b>(area: &'a Area<'b>, across: &Axis<'_>, up: &Axis<'_>) -> Drawn<Chart<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin(14).x_label_area_size(48).y_label_area_size(72);
    let mut chart = builder.build_cartesian_2d(across.span.clone(), up.span.clone())?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(GRID).axis_style(MUTED).label_style(font());
    mesh.x_desc(&across.title).x_labels(across.most_labels).x_label_formatter(&across.label_at);
    mesh.y_desc(&up.title).y_labels(up.most_labels).y_label_formatter(&up.label_at);
    mesh.draw()?;
    Ok(chart)
}

/// Error against cost, both of which span orders of magnitude.
fn scatter<'a, 'b>(area: &'a Area<'b>, marks: &[Mark], cost: &str) -> Drawn<Chart<'a, 'b>> {
    let across = Axis::logarithmic(cost, marks.iter().map(|mark| mark.at.0));
    let mut chart = chart(area, &across, &Axis::logarithmic("error, %", marks.iter().map(|mark| mark.at.1)))?;
    chart.draw_series(marks.iter().map(|mark| {
        EmptyElement::at(mark.at)
            + Circle::new((0, 0), 4, mark.color.filled())
            + Text::new(mark.label.clone(), (7, 2), font())
    }))?;
    Ok(chart)
}

/// The error of each reading that has one, with its place on an axis of [`Axis::places`].
fn placed<'a>(readings: impl Iterator<Item = &'a Reading>) -> impl Iterator<Item = (f64, ErrorShares)> {
    readings.enumerate().filter_map(|(index, reading)| Some((index as f64, reading.score.error?)))
}

fn font() -> TextStyle<'static> {
    ("sans-serif", 18).into_font().color(&INK)
}

const fn rgb([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

/// Classes have the colours of the error maps.
fn color_of(class: ErrorClass) -> RGBColor {
    rgb(Legend::error().swatches[class as usize].color)
}

fn class_legend() -> impl Iterator<Item = (&'static str, RGBColor)> {
    ErrorClass::ALL.into_iter().map(|class| (class.name(), color_of(class)))
}
