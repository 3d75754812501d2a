//! Readings as a table. The window, the terminal, JSON and CSV all take their columns from here.

use std::iter::once;

use serde_json::{Value, json};

use crate::measure::{Cost, Reading};

/// One measure.
pub struct Column {
    /// Its name in JSON and CSV.
    pub key: &'static str,
    /// Its heading where people read the table, or none if it is for programs only.
    pub heading: Option<&'static str>,
    /// What it means.
    pub help: &'static str,
    /// The decimals that people are shown.
    pub decimals: usize,
    /// Its value, where there is one.
    pub value: fn(&Reading) -> Option<f64>,
}

impl Column {
    /// A reading's value as people see it.
    pub fn text(&self, reading: &Reading) -> String {
        (self.value)(reading).map_or_else(|| "n/a".to_owned(), |value| format!("{value:.*}", self.decimals))
    }
}

const fn shown(
    key: &'static str,
    heading: &'static str,
    decimals: usize,
    help: &'static str,
    value: fn(&Reading) -> Option<f64>,
) -> Column {
    Column { key, heading: Some(heading), help, decimals, value }
}

const fn hidden(key: &'static str, help: &'static str, value: fn(&Reading) -> Option<f64>) -> Column {
    Column { key, heading: None, help, decimals: 0, value }
}

fn cost(reading: &Reading, part: fn(&Cost) -> f64) -> Option<f64> {
    reading.cost.as_ref().map(part)
}

/// Every measure, in the order that tables show them.
#[rustfmt::skip]
pub const COLUMNS: &[Column] = &[
    shown("error", "error %", 3, "The mean of |visibility - truth| over scored pixels. The next four sum to it.", Reading::error),
    shown("acne", "acne", 3, "Too dark, away from any true edge. It rises with too little bias.", |r| Some(r.score.error?.acne)),
    shown("detachment", "detach", 3, "Too light, close behind an occluder. It rises with too much bias.", |r| Some(r.score.error?.detachment)),
    shown("leak", "leak", 3, "Too light, deep in shadow. It rises with overlapping occluders or a low exponent.", |r| Some(r.score.error?.leak)),
    shown("edge", "edge", 3, "Wrong near a true edge. It rises with a coarse map, or a filter wider or narrower than the light.", |r| Some(r.score.error?.edge)),
    shown("flip", "FLIP", 4, "How different the shaded picture looks from the truth's, from 0 to 1.", |r| r.flip.map(f64::from)),
    shown("shimmer", "shimmer", 3, "The mean change of visibility, in percent, at fixed surface points for each frame of a small camera motion.", |r| r.shimmer),
    shown("depth_ms", "depth ms", 2, "The median time to draw the casters, with nothing cached.", |r| cost(r, |c| c.depth.median)),
    shown("prefilter_ms", "blur ms", 2, "The median time to encode and blur the map.", |r| cost(r, |c| c.prefilter.median)),
    shown("lookup_ms", "lookup ms", 2, "The median time to find every pixel's visibility.", |r| cost(r, |c| c.lookup.median)),
    shown("total_ms", "total ms", 2, "The sum of the median times to draw the casters, blur the map and look it up.", |r| cost(r, Cost::total)),
    shown("spread_ms", "+/-", 2, "Half the interquartile range of the three times, summed.", |r| cost(r, |c| (c.depth.spread + c.prefilter.spread + c.lookup.spread) / 2.0)),
    shown("megabytes", "MB", 1, "Everything stored for the maps, in millions of bytes.", |r| Some(r.megabytes())),
    hidden("terminator", "The mean darkening in percent where the vertex normal faces the light and the face does not.", |r| r.score.terminator),
    hidden("scored", "The percentage of surface pixels that are scored.", |r| r.score.scored_share),
    hidden("depth_spread_ms", "The interquartile range of the depth pass's time.", |r| cost(r, |c| c.depth.spread)),
    hidden("prefilter_spread_ms", "The interquartile range of the prefilter's time.", |r| cost(r, |c| c.prefilter.spread)),
    hidden("lookup_spread_ms", "The interquartile range of the lookup's time.", |r| cost(r, |c| c.lookup.spread)),
    hidden("wall_ms", "The median time of all three passes by the CPU's clock.", |r| cost(r, |c| c.wall.median)),
    hidden("texels", "The count of positions in the maps.", |r| Some(r.texels as f64)),
    hidden("bytes", "Everything stored for them.", |r| Some(r.bytes as f64)),
];

/// Readings that were taken on one GPU.
pub struct Table<'a> {
    /// The GPU's name.
    pub renderer: &'a str,
    /// One for each row.
    pub readings: &'a [Reading],
}

impl Table<'_> {
    /// The columns for people to read, with their headings. A measure that was not taken is left out.
    pub(super) fn shown_columns(&self) -> impl Iterator<Item = (&'static Column, &'static str)> {
        let was_taken = |column: &&Column| {
            self.readings.iter().any(|reading| reading.score.error.is_none() || (column.value)(reading).is_some())
        };
        COLUMNS.iter().filter(was_taken).filter_map(|column| Some((column, column.heading?)))
    }

    /// Aligned columns for a terminal.
    pub fn text(&self) -> String {
        let mut rows = vec![vec!["variant".to_owned()]];
        rows.extend(self.readings.iter().map(|reading| vec![reading.name.clone()]));
        for (column, heading) in self.shown_columns() {
            let cells = once(heading.to_owned()).chain(self.readings.iter().map(|reading| column.text(reading)));
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
        let scored = self.readings.first().and_then(|reading| reading.score.scored_share).unwrap_or(0.0);
        format!(
            "{}\n\n{scored:.1}% of surface pixels are scored. Drawn by {}.\n",
            aligned(&rows).join("\n"),
            self.renderer
        )
    }

    /// Every column. A figure that does not exist is null.
    pub fn json(&self) -> Value {
        json!({ "renderer": self.renderer, "variants": self.readings.iter().map(json_row).collect::<Value>() })
    }

    /// Every column. A figure that does not exist is empty.
    pub fn csv(&self) -> Result<Vec<u8>, csv::Error> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(once("name").chain(COLUMNS.iter().map(|column| column.key)).chain(["renderer"]))?;
        for reading in self.readings {
            let values =
                COLUMNS.iter().map(|column| (column.value)(reading).map(|value| value.to_string()).unwrap_or_default());
            writer.write_record(
                once(spreadsheet_text(&reading.name)).chain(values).chain([spreadsheet_text(self.renderer)]),
            )?;
        }
        writer.into_inner().map_err(|error| error.into_error().into())
    }
}

/// A reading's name and every column. Counts are written as whole numbers.
pub fn json_row(reading: &Reading) -> Value {
    let number = |value: f64| if value.fract() == 0.0 { json!(value as i64) } else { json!(value) };
    let figures = COLUMNS.iter().map(|column| (column.key, json!((column.value)(reading).map(number))));
    once(("name", json!(reading.name))).chain(figures).collect()
}

/// A line for each of `rows`, with its first cell to the left of its column and the others to the right.
pub fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let padded = |(column, cell): (usize, &String)| {
        let (cell, width) = (printable(cell), widths[column]);
        if column == 0 { format!("{cell:<width$}") } else { format!("  {cell:>width$}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(padded).collect()).collect()
}

/// `text` with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `text` in a form that a spreadsheet will not run as a formula.
fn spreadsheet_text(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}
