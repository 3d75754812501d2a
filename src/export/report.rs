//! One self-contained HTML page that shows a study's variants and how they were measured.

use std::path::Path;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use image::buffer::ConvertBuffer as _;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageError, RgbImage, RgbaImage};
use serde_json::json;

use super::{ExportError, Plot, Table, template};
use crate::measure::{Judge, Reading, Recommendation, Sweep, SweepPoint, Task};
use crate::render::{Frame, Legend};
use crate::study::{Layout, Pane, Shot, Study, Variant, View};

/// Measures the stored study's variants again.
const COMPARE: &str = "shadowlab compare study.toml -o report.html";
/// High enough that acne's fine stripes survive.
const JPEG_QUALITY: u8 = 92;

/// What a report says, before its pictures are drawn.
#[derive(Clone, Debug)]
pub struct Report {
    /// The study that is stored in the page, for the command to run on.
    study: Study,
    /// The variants that are pictured.
    shown: Vec<Variant>,
    /// The rows of the table.
    readings: Vec<Reading>,
    /// For each row, the letter of its picture, if it has one.
    letters: Vec<Option<String>>,
    /// For each row, a few words on it, unless no row has any.
    remarks: Vec<String>,
    plots: Vec<Plot>,
    findings: Vec<String>,
    command: String,
}

impl Report {
    /// Measures every variant of the task's study, and writes the page for a file in `folder`.
    pub fn of_study(task: &mut Task<'_>, folder: &Path) -> Result<String, ExportError> {
        let (readings, judge) = Reading::of_variants(task)?;
        Self::comparison(task.study, readings)?.html(task, Some(judge), folder)
    }

    /// A report on `readings`, which are those of `study`'s variants.
    pub fn comparison(study: &Study, readings: Vec<Reading>) -> Result<Self, ExportError> {
        Ok(Self {
            study: study.clone(),
            shown: study.variants().to_vec(),
            plots: vec![Plot::classes(&readings)?, Plot::times(&readings)?],
            letters: letters(readings.iter().map(|_| true)),
            remarks: Vec::new(),
            readings,
            findings: Vec::new(),
            command: COMPARE.to_owned(),
        })
    }

    /// A report on a sweep of `study`. For a key of the variant it pictures both ends and the best value.
    pub fn sweep(study: &Study, sweep: &Sweep) -> Result<Self, ExportError> {
        let (first, best, last) = (sweep.points.first(), sweep.best(), sweep.points.last());
        let is_of_variant = study
            .find(&sweep.key)
            .is_some_and(|(swept, _)| study.active().sections().any(|section| section.name() == swept.name()));
        let is_pictured = |point: &SweepPoint| is_of_variant && [first, best, last].contains(&Some(point));
        let variant_at = |point: &SweepPoint| {
            let mut changed = study.clone();
            changed.assign(&sweep.key, point.value.clone());
            changed.active_mut().name.clone_from(&point.reading.name);
            changed.active().clone()
        };
        let pictured = sweep.points.iter().filter(|point| is_pictured(point)).map(variant_at);
        let [from, to] = [first, last].map(|end| end.map(|point| point.value.to_string()).unwrap_or_default());
        let Sweep { key, steps, .. } = sweep;
        Ok(Self {
            study: study.clone(),
            shown: if is_of_variant { pictured.collect() } else { vec![study.active().clone()] },
            readings: sweep.readings(),
            letters: letters(sweep.points.iter().map(is_pictured)),
            remarks: Vec::new(),
            plots: vec![Plot::sweep(sweep)?],
            findings: sweep.finding().into_iter().collect(),
            command: format!("shadowlab sweep study.toml {key}={from}..{to} --steps {steps} -o report.html"),
        })
    }

    /// A report on a recommendation, which pictures its Pareto front and stores that as the study.
    pub fn recommendation(recommendation: &Recommendation) -> Result<Self, ExportError> {
        let (study, candidates) =
            (recommendation.study_of_front().ok_or(ExportError::NoCandidate)?, &recommendation.candidates);
        let letters = letters(candidates.iter().map(|candidate| candidate.is_on_front));
        Ok(Self {
            shown: study.variants().to_vec(),
            readings: recommendation.readings(),
            plots: vec![Plot::front(recommendation, &letters)?],
            letters,
            remarks: candidates.iter().map(|candidate| candidate.remark().to_owned()).collect(),
            findings: recommendation.findings.clone(),
            command: COMPARE.to_owned(),
            study,
        })
    }

    /// Gives the command that the user typed, in place of one that runs on the stored study.
    #[must_use]
    pub fn made_by(self, command: String) -> Self {
        Self { command, ..self }
    }

    /// Draws the pictures and writes the page, for a file in `folder`. A `judge` of this view saves tracing it again.
    pub fn html(&self, task: &mut Task<'_>, mut judge: Option<Judge>, folder: &Path) -> Result<String, ExportError> {
        let (shot, size) = (Shot::new(&self.study, task.shot.scene.0.clone()), self.study.picture.size());
        let mut judge = judge.take_if(|judge| judge.adopt(&shot, size)).map_or_else(|| task.judge(&shot, size), Ok)?;
        let mut exhibits = Vec::new();
        for index in 0..self.shown.len() {
            task.announce(0.8 + 0.2 * index as f32 / self.shown.len() as f32, "drawing the report")?;
            exhibits.push(self.exhibit(task, &mut judge, index)?);
        }

        let (device, study) = (task.renderer.gl().info().clone(), self.study.to_toml(folder));
        let table = Table { renderer: &device.renderer, readings: &self.readings };
        let columns: Vec<_> = table.shown_columns().map(|(column, _)| column).collect();
        let row = |(index, reading): (usize, &Reading)| {
            let cells: Vec<_> = columns.iter().map(|column| column.text(reading)).collect();
            json!({ "letter": self.letters.get(index), "name": reading.name, "cells": cells, "remark": self.remarks.get(index) })
        };
        let legend: Vec<_> = Legend::error().swatches.into_iter().map(|swatch| (swatch.label, swatch.color)).collect();
        let context = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "scene": self.study.source.name(),
            "size": size.to_array(),
            "scored": self.readings.first().and_then(|reading| reading.score.scored_share),
            "findings": self.findings,
            "exhibits": exhibits,
            "truth": photograph(&task.renderer.shaded_with_truth(&shot, &judge.truth_reference())?)?,
            "legend": legend,
            "columns": columns.iter().map(|column| json!([column.heading, column.help])).collect::<Vec<_>>(),
            "rows": self.readings.iter().enumerate().map(row).collect::<Vec<_>>(),
            "plots": self.plots,
            "device": { "renderer": device.renderer, "driver": device.driver, "is_software": device.is_software() },
            "command": self.command,
            "study_url": data_url("application/toml", study.as_bytes()),
            "study": study,
        });
        Ok(template::fill("report.html", &context)?)
    }

    /// The two pictures and the settings of the variant that is shown at `index`.
    fn exhibit(&self, task: &mut Task<'_>, judge: &mut Judge, index: usize) -> Result<serde_json::Value, ExportError> {
        let (variant, mut alone) = (&self.shown[index], self.study.clone());
        (alone.display.view, alone.display.layout) = (View::Error, Layout::Single);
        alone.replace_variants(vec![variant.clone()]);
        let references = judge.references(task.renderer, &alone, task.checkpoint)?;
        let (shot, size) = (judge.shot(), judge.size());
        let errors = task.renderer.capture(Frame { study: &alone, shot, references: &references }, size)?;
        let shadow = task.renderer.shadow(shot, variant, size)?;
        Ok(json!({
            "letter": Pane::letter(index),
            "name": variant.title(),
            "shaded": photograph(&task.renderer.shaded_with(shot, &shadow, size)?)?,
            "error": diagram(&errors)?,
            "settings": variant.assignments_in_effect(shot.light.emitter.kind),
        }))
    }
}

/// The next letter for each row that is pictured.
fn letters(are_pictured: impl Iterator<Item = bool>) -> Vec<Option<String>> {
    let mut unused = (0..).map(Pane::letter);
    are_pictured.map(|is_pictured| is_pictured.then(|| unused.next()).flatten()).collect()
}

fn photograph(picture: &RgbaImage) -> Result<String, ImageError> {
    let (opaque, mut bytes): (RgbImage, _) = (picture.convert(), Vec::new());
    opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    Ok(data_url("image/jpeg", &bytes))
}

/// Lossless, since each pixel's colour is its class.
fn diagram(picture: &RgbaImage) -> Result<String, ImageError> {
    let (opaque, mut bytes): (RgbImage, _) = (picture.convert(), Vec::new());
    opaque.write_with_encoder(PngEncoder::new(&mut bytes))?;
    Ok(data_url("image/png", &bytes))
}

fn data_url(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}
