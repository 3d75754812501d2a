//! The whole interface: its state, and the order in which a frame happens.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::{CentralPanel, Context, Key, Ui};

use super::Memory;
use super::canvas::{Blit, Canvas};
use super::capture::Capture;
use super::help::{self, Command};
use super::inspector::{Focus, Inspector};
use super::lessons::{self, Progress};
use super::notices::{self, Notices, banner};
use super::outliner::{Outliner, node_name};
use super::panel::Panel;
use super::path_dialog::PathDialog;
use super::tools::Tools;
use super::workspace::{Document, Purpose, Workspace};
use super::{scores, theme};
use crate::gl::{Gl, GlError, SpareContext};
use crate::jobs::{Request, Wake, Worker};
use crate::render::{Frame, MapFit, RenderError, Renderer};
use crate::study::{CameraSettings, Layout, LightType, Shot, Study, View};
use crate::technique::Library;
use crate::truth::Obstruction;

/// With less than this share of the view lit, the light counts as blocked.
const BLOCKED_BELOW: f32 = 0.03;

/// The keys that change the study for as long as they are held. Others are not waited for, since
/// egui can miss the release of a key whose meaning depends on Shift.
const HELD_KEYS: [Key; 8] = [Key::W, Key::A, Key::S, Key::D, Key::Q, Key::E, Key::ArrowLeft, Key::ArrowRight];

/// What the window starts with.
pub struct Launch {
    /// The study to open.
    pub study: Study,
    /// The file that it came from, if any.
    pub path: Option<PathBuf>,
    /// The techniques on offer.
    pub library: Library,
    /// The user's folder among them, which is watched.
    pub technique_folder: Option<PathBuf>,
    /// What earlier runs left.
    pub memory: Memory,
}

/// The interface.
pub struct App {
    pub(super) workspace: Workspace,
    pub(super) canvas: Canvas,
    pub(super) capture: Capture,
    pub(super) tools: Tools,
    pub(super) notices: Notices,
    pub(super) dialog: Option<PathDialog>,
    pub(super) lesson: Option<Progress>,
    pub(super) memory: Memory,
    pub(super) wake: Wake,
    /// The study as the memory last kept it.
    pub(super) kept: Study,
    inspector: Inspector,
    outliner: Outliner,
    shows_help: bool,
    /// The active variant's maps as they were last drawn.
    fit: Option<MapFit>,
    render_error: Option<RenderError>,
    title: String,
    passes_before_frame: u64,
    /// After everything that holds a job, so that those are cancelled before this waits for its thread.
    pub(super) worker: Worker,
    pub(super) renderer: Renderer,
}

impl App {
    /// An interface that draws with `gl`, and scores with `spare` on another thread.
    pub fn new(context: &Context, gl: &Gl, spare: SpareContext, launch: Launch) -> Result<Self, GlError> {
        let Launch { study, path, library, technique_folder, memory } = launch;
        let technique_folder =
            technique_folder.or_else(|| memory.settings.technique_folder.clone().filter(|folder| folder.is_dir()));
        theme::install(context);
        context.set_zoom_factor(memory.settings.zoom);
        let for_wake = context.clone();
        // A delay of zero would have egui draw two frames.
        let wake: Wake = Arc::new(move || for_wake.request_repaint_after(Duration::from_micros(1)));
        let mut workspace = Workspace::new(library, &wake);
        workspace.load(study, Purpose::Open(path));
        Ok(Self {
            kept: workspace.study.clone(),
            workspace,
            canvas: Canvas::new(),
            capture: Capture::default(),
            tools: Tools::new(technique_folder.as_deref(), &wake),
            notices: Notices::default(),
            dialog: None,
            lesson: None,
            memory,
            inspector: Inspector::default(),
            outliner: Outliner::default(),
            shows_help: false,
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
        self.passes_before_frame = self.renderer.passes_drawn();
        self.receive_files(context);
        self.capture.poll(context, &mut self.notices);
        self.workspace.advance(ui.input(|input| input.unstable_dt).min(0.25));

        let mut commands = help::pressed(context);
        let bar = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(8, 5));
        commands.extend(egui::Panel::top("toolbar").frame(bar).show(ui, |ui| self.toolbar(ui)).inner);
        for command in commands {
            self.obey(command);
        }

        let shot = self.workspace.shot();
        let panel = Panel::new(&self.workspace.study, &shot, self.fit.take(), &self.renderer);
        egui::Panel::left("settings").default_size(330.0).size_range(290.0..=520.0).show(ui, |ui| {
            egui::Panel::bottom("tools")
                .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 7)))
                .show(ui, |ui| self.tools.buttons(ui));
            if self.workspace.is_being_replaced() {
                ui.disable();
            }
            lessons::show(ui, &mut self.lesson, &mut self.workspace, &panel);
            for command in panel.show(ui, &mut self.workspace, self.outliner.is_open) {
                self.obey(command);
            }
        });
        let canvas = self.canvas.geometry.points();
        self.outliner.show(context, &self.workspace.scene().clone(), &mut self.workspace.study.scene, canvas);
        help::show(context, &mut self.shows_help);
        self.show_tools(context);

        egui::Panel::bottom("scores").resizable(false).exact_size(scores::height(&self.workspace.study)).show(
            ui,
            |ui| {
                let request = self.request();
                scores::show(
                    ui,
                    &mut self.workspace.study,
                    &request,
                    &self.worker.scores(),
                    self.worker.is_scoring(),
                    self.renderer.gl().info(),
                );
            },
        );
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

    fn messages(&mut self, context: &Context) {
        let request = self.request();
        let obstruction =
            self.worker.scores().obstruction(&request).filter(|obstruction| obstruction.lit_share < BLOCKED_BELOW);
        self.notices.show(context, self.canvas.geometry.points(), |ui| {
            if let Some(progress) = self.workspace.load_progress()
                && theme::plate().show(ui, |ui| notices::progress(ui, &progress)).inner
            {
                self.workspace.cancel_load();
            }
            self.capture.show_progress(ui);
            if let Some(error) = &self.render_error {
                banner(ui, theme::BAD, &format!("This cannot be drawn: {error}"), |_| ());
            } else if let Some(obstruction) = obstruction {
                offer_to_unblock(ui, &mut self.workspace, &request.shot, obstruction);
            }
        });
    }

    /// Ends the frame: records a finished gesture, and keeps what should outlast this run.
    fn settle(&mut self, context: &Context) {
        let is_mid_gesture = context.input(|input| {
            input.pointer.any_down() || HELD_KEYS.iter().any(|&key| input.key_down(key)) || input.is_scrolling()
        }) || context.text_edit_focused();
        if self.workspace.is_playing {
            context.request_repaint();
        } else if !is_mid_gesture {
            if self.workspace.end_gesture() {
                // The undo buttons were drawn before this.
                (self.wake)();
            }
            self.keep_study();
            let size = context.content_rect().size() * context.zoom_factor();
            (self.memory.settings.window_size, self.memory.settings.zoom) =
                ([size.x, size.y].map(|side| side.round() as u32), context.zoom_factor());
        }
        if let Some(failure) = self.memory.sync() {
            self.notices.fail(failure);
        }
        let study = &self.workspace.study.clone();
        let (Document { path, saved }, _) = self.workspace.document();
        let name = path
            .as_deref()
            .and_then(std::path::Path::file_name)
            .map_or_else(|| study.source.name(), |name| name.to_string_lossy().into_owned());
        let title = format!("{name}{} - Shadowlab", if path.is_some() && study != saved { " *" } else { "" });
        if title != self.title {
            context.send_viewport_cmd(egui::ViewportCommand::Title(crate::export::printable(&title)));
            self.title = title;
        }
    }

    fn obey(&mut self, command: Command) {
        let shot = self.workspace.shot();
        let study = &mut self.workspace.study;
        match command {
            Command::Open | Command::Save | Command::SaveAs => self.obey_file_command(command),
            Command::Step(direction) => self.workspace.step(direction),
            Command::Screenshot | Command::CopyPicture => {
                let folder = (command == Command::Screenshot).then(|| self.screenshot_folder());
                self.capture.start(
                    &self.worker,
                    &self.workspace.study,
                    &shot,
                    self.canvas.geometry.pixels.size,
                    folder,
                );
            }
            Command::FrameAll => {
                let size = self.canvas.arrangement(study).pane_size.as_vec2();
                study.frame_all(&shot, size.x / size.y);
            }
            Command::ResetCamera => {
                study.camera = CameraSettings { index: study.camera.index, ..CameraSettings::default() }
            }
            Command::Flip => {
                (study.display.flipped, study.display.layout) =
                    (study.display.layout == Layout::Flip && !study.display.flipped, Layout::Flip)
            }
            Command::NextView => {
                study.display.view = match study.display.view {
                    View::Shaded => View::Mask,
                    View::Mask => View::Error,
                    _ => View::Shaded,
                };
            }
            Command::ToggleTruth => study.show_truth(!study.display.truth),
            Command::ToggleLoupe => self.canvas.has_loupe ^= true,
            Command::ToggleOutliner => self.outliner.is_open ^= true,
            Command::TogglePlay => self.workspace.is_playing ^= !self.workspace.scene().clips.is_empty(),
            Command::ToggleHelp => self.shows_help ^= true,
            Command::Dismiss => {
                self.canvas.stop_inspecting();
                self.notices.dismiss_errors();
                self.shows_help = false;
            }
            Command::Activate(index) => study.activate(index),
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.keep_study();
    }
}

/// Says what keeps the light out, and offers both ways round it.
fn offer_to_unblock(ui: &mut Ui, workspace: &mut Workspace, shot: &Shot, obstruction: Obstruction) {
    let Some((node, share)) = obstruction.main_blocker else { return };
    let name = node_name(workspace.scene(), node);
    let text = format!(
        "The light reaches only {:.0}% of what faces it here. \"{name}\" blocks {:.0}%.",
        100.0 * obstruction.lit_share,
        100.0 * share
    );
    banner(ui, theme::ACCENT, &text, |ui| {
        let study = &mut workspace.study;
        if ui
            .button("Stop it casting")
            .on_hover_text("It stays in view, and light passes through it. The outliner can undo this.")
            .clicked()
        {
            study.scene.non_casting.insert(node);
        }
        if ui
            .button("Put a lamp here")
            .on_hover_text("Turn the light into a point light just in front of the camera.")
            .clicked()
        {
            let ahead = 0.15 * (shot.target - shot.camera.position);
            study.light.kind = Some(LightType::Point);
            study.light.position = Some(shot.in_file(
                shot.camera.position + ahead + shot.camera.rotation * glam::Vec3::new(0.3, 0.2, 0.0) * ahead.length(),
            ));
        }
    });
}
