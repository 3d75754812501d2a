//! The whole interface: its state, and the order in which a frame happens.

mod commands;
mod files;
mod keeping;
mod messages;
mod side;
mod toolbar;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::{CentralPanel, Context, Ui};

use self::keeping::Kept;
use super::canvas::{Blit, Canvas};
use super::capture::Capture;
use super::guide::lesson::Baseline;
use super::inspector::{Focus, Inspector};
use super::notices::Notices;
use super::outliner::Outliner;
use super::path_dialog::PathDialog;
use super::scores::Table;
use super::tools::Tools;
use super::workspace::{Purpose, SavedFile, Workspace};
use super::{Memory, command, help, theme};
use crate::gl::{Gl, GlError, SpareContext};
use crate::jobs::{Request, Wake, Worker};
use crate::render::{Frame, MapFit, RenderError, Renderer};
use crate::study::Study;
use crate::technique::Library;

/// What the window starts with.
pub struct Launch {
    /// The study to open.
    pub study: Study,
    /// The file that it came from, if any.
    pub path: Option<PathBuf>,
    /// If it is the last run's study, the file that it was being saved to.
    pub last_file: Option<SavedFile>,
    /// The techniques on offer.
    pub library: Library,
    /// The user's folder among them, which is watched.
    pub technique_folder: Option<PathBuf>,
    /// What earlier runs left.
    pub memory: Memory,
}

/// The interface.
pub struct App {
    workspace: Workspace,
    canvas: Canvas,
    capture: Capture,
    tools: Tools,
    notices: Notices,
    dialog: Option<PathDialog>,
    inspector: Inspector,
    outliner: Outliner,
    baseline: Baseline,
    shows_help: bool,
    memory: Memory,
    kept: Option<Kept>,
    /// The active variant's maps as they were last drawn.
    fit: Option<MapFit>,
    render_error: Option<RenderError>,
    title: String,
    passes_before_frame: u64,
    wake: Wake,
    /// After everything that holds a job, so that those are cancelled before this waits for its thread.
    worker: Worker,
    renderer: Renderer,
}

impl App {
    /// An interface that draws with `gl`, and scores with `spare` on another thread.
    pub fn new(context: &Context, gl: &Gl, spare: SpareContext, launch: Launch) -> Result<Self, GlError> {
        let Launch { study, path, last_file, library, technique_folder, memory } = launch;
        let technique_folder =
            technique_folder.or_else(|| memory.settings.technique_folder.clone().filter(|folder| folder.is_dir()));
        theme::install(context);
        context.set_zoom_factor(memory.settings.zoom);
        let for_wake = context.clone();
        // A delay of zero would have egui draw two frames.
        let wake: Wake = Arc::new(move || for_wake.request_repaint_after(Duration::from_micros(1)));
        let mut workspace = Workspace::new(library, &wake);
        let resumed = memory.settings.lesson.filter(|place| path.is_none() && place.study().source == study.source);
        workspace.resume(study, resumed.map_or(Purpose::Open(path), Purpose::Teach), last_file);
        Ok(Self {
            kept: None,
            workspace,
            canvas: Canvas::new(),
            capture: Capture::default(),
            tools: Tools::new(technique_folder.as_deref(), &wake),
            notices: Notices::default(),
            dialog: None,
            inspector: Inspector::default(),
            outliner: Outliner::default(),
            baseline: Baseline::default(),
            shows_help: false,
            memory,
            fit: None,
            render_error: None,
            title: String::new(),
            passes_before_frame: 0,
            worker: Worker::start(spare, &wake)?,
            wake,
            renderer: Renderer::new(gl),
        })
    }

    /// The study as it stands.
    pub fn study(&self) -> &Study {
        &self.workspace.study
    }

    /// Why the last frame has no picture, if it has none.
    pub fn render_error(&self) -> Option<&RenderError> {
        self.render_error.as_ref()
    }

    /// The pictures that go beneath the interface of the last frame.
    pub fn blits(&self) -> &[Blit] {
        self.canvas.blits()
    }

    /// How many passes the last frame drew.
    pub fn passes_this_frame(&self) -> u64 {
        self.renderer.passes_drawn() - self.passes_before_frame
    }

    /// Whether anything is still being loaded, scored or saved.
    pub fn is_busy(&self) -> bool {
        self.workspace.load_progress().is_some()
            || self.worker.is_scoring()
            || self.capture.is_busy()
            || self.tools.is_busy()
    }

    /// Call this once a frame has been shown, in `time`. Only then does the worker hear of it, so that
    /// it stands back if the frame drew anything.
    pub fn end_frame(&mut self, time: Duration) {
        // Playback never pauses by itself, so a task that waited for that would never end.
        let is_task_starved = self.workspace.is_playing && (self.capture.is_busy() || self.tools.is_busy());
        if self.passes_this_frame() > 0 && !is_task_starved {
            self.worker.give_way(time);
        }
        if self.workspace.is_loaded() {
            let request = self.request();
            self.worker.score(request);
        }
    }

    /// Stops what can be stopped, and says whether the window may close: a screenshot is finished first.
    pub fn wind_down(&mut self) -> bool {
        self.tools.forget_results();
        !self.capture.is_busy()
    }

    /// Runs one frame. Input edits the study before it is drawn, so the picture never lags the panel.
    pub fn ui(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        // egui runs this again within a frame when a layout has to settle.
        if context.current_pass_index() == 0 {
            self.passes_before_frame = self.renderer.passes_drawn();
        }
        self.receive_files(context);
        self.capture.poll(context, &mut self.notices);
        self.workspace.advance(ui.input(|input| input.unstable_dt).min(0.25));

        for command in [command::pressed(context), self.toolbar(ui)].concat() {
            self.obey(command);
        }
        if let Some(text) = command::pasted(context) {
            self.paste(&text);
        }
        self.side(ui);
        self.outliner.show(context, &mut self.workspace, self.canvas.geometry.points());
        help::show(context, &mut self.shows_help);
        self.scores(ui);
        CentralPanel::no_frame().show(ui, |ui| self.picture(ui));
        self.messages(context);
        self.settle(context);
    }

    /// What should be scored, as the study stands.
    fn request(&mut self) -> Request {
        let shot = self.workspace.shot();
        let study = &self.workspace.study;
        Request { shot, size: self.canvas.arrangement(study).pane_size, variants: study.variants().to_vec() }
    }

    fn scores(&mut self, ui: &mut Ui) {
        let table = Table {
            request: &self.request(),
            scores: &self.worker.scores(),
            is_scoring: self.worker.is_scoring(),
            device: self.renderer.gl().info(),
            step: self.workspace.document().lesson.map(|place| place.step()),
        };
        table.show(ui, &mut self.workspace.study, &mut self.memory.settings.shows_all_scores);
    }

    fn picture(&mut self, ui: &mut Ui) {
        let shot = self.workspace.shot();
        let response = self.canvas.interact(ui, &mut self.workspace.study, &shot, &mut self.renderer);
        if !self.workspace.is_loaded() {
            return;
        }
        let (request, scores) = (self.request(), self.worker.scores());
        let frame =
            Frame { study: &self.workspace.study, shot: &request.shot, references: &scores.references(&request) };
        let mut draw = || {
            self.canvas.draw(ui, &response, frame, &mut self.renderer)?;
            self.fit = Some(self.renderer.shadow(frame.shot, frame.study.active(), request.size)?.fit().clone());
            if let Some(pixel) = self.canvas.inspected(request.size) {
                let tracer =
                    scores.tracer.as_deref().filter(|tracer| tracer.scene().revision == frame.shot.scene.revision);
                let focus =
                    Focus { frame, pane_size: request.size, pixel, tracer, canvas: self.canvas.geometry.points() };
                if !self.inspector.show(ui.ctx(), &mut self.renderer, &focus)? {
                    self.canvas.stop_inspecting();
                }
            }
            Ok(())
        };
        self.render_error = draw().err();
    }
}
