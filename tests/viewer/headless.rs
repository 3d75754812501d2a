//! The interface without a window: real OpenGL, and input made of egui's events.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::accesskit::{Node, Role};
use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, pos2, vec2};
use shadowlab::gl::{Gl, SpareContext};
use shadowlab::study::Study;
use shadowlab::technique::Library;
use shadowlab::viewer::{App, Launch, Memory, SavedFile, welcome_study};

use crate::eventually;

pub struct Headless {
    pub app: App,
    pub size: Vec2,
    /// The name and place of each widget in the last frame.
    pub widgets: Vec<(String, Rect)>,
    /// The name of each slider in the last frame, and where it stands.
    sliders: Vec<(String, f64)>,
    /// The controls of the last frame that have no tooltip.
    pub unexplained: Vec<String>,
    /// The text that was last copied.
    pub clipboard: String,
    pub gl: Gl,
    context: Context,
    seconds: f64,
    folder: tempfile::TempDir,
}

impl Headless {
    /// The interface with `study` open. Its memory and its screenshots are in a folder of its own.
    pub fn new(study: Study) -> Self {
        Self::with_settings(study, "shows-start = false")
    }

    /// The interface as it first opens, in a window of the usual size.
    pub fn for_newcomer() -> Self {
        let mut headless = Self::with_settings(welcome_study(), "");
        headless.size = vec2(1280.0, 720.0);
        headless.settle();
        headless
    }

    /// Closes the interface, and opens it again as if with no argument.
    pub fn restarted(self) -> Self {
        let Self { app, folder, .. } = self;
        drop(app);
        let (study, last_file) = Memory::in_folder(folder.path()).last_study(Library::built_in()).unwrap();
        Self::in_folder(study, last_file, folder)
    }

    fn with_settings(study: Study, settings: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let settings = format!("screenshot-folder = {:?}\n{settings}", folder.path());
        std::fs::write(folder.path().join("settings.toml"), settings).unwrap();
        Self::in_folder(study, None, folder)
    }

    fn in_folder(study: Study, last_file: Option<SavedFile>, folder: tempfile::TempDir) -> Self {
        let (gl, context) = (Gl::offscreen().unwrap(), Context::default());
        context.enable_accesskit();
        let technique_folder = Some(folder.path().join("techniques"));
        let launch = Launch {
            study,
            path: None,
            last_file,
            library: Library::built_in().clone(),
            technique_folder,
            memory: Memory::in_folder(folder.path()),
        };
        let app = App::new(&context, &gl, SpareContext::without_display().unwrap(), launch).unwrap();
        let mut headless = Self {
            app,
            size: vec2(800.0, 600.0),
            widgets: Vec::new(),
            sliders: Vec::new(),
            unexplained: Vec::new(),
            clipboard: String::new(),
            gl,
            context,
            seconds: 0.0,
            folder,
        };
        headless.run_until("the first picture", |headless| !headless.app.blits().is_empty());
        headless.settle();
        headless
    }

    /// Panels and windows take a frame or two to find their sizes.
    pub fn settle(&mut self) {
        (0..3).for_each(|_| self.frame(Vec::new()));
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn frame(&mut self, events: Vec<Event>) {
        self.frame_with(RawInput { events, ..RawInput::default() });
    }

    pub fn drop_files(&mut self, paths: &[&Path]) {
        let dropped_files = paths.iter().map(|path| Arc::new(Dropped(path.to_path_buf())) as _).collect();
        self.frame_with(RawInput { dropped_files, ..RawInput::default() });
    }

    fn frame_with(&mut self, input: RawInput) {
        self.seconds += 0.2;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(self.seconds),
            ..input
        };
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui));
        output.textures_delta.clear();
        self.app.end_frame(std::time::Duration::ZERO);
        let named = |(_, node): (_, Node)| {
            let at = node.bounds()?;
            Some((
                node.label().or(node.value())?.to_owned(),
                Rect::from_min_max(pos2(at.x0 as f32, at.y0 as f32), pos2(at.x1 as f32, at.y1 as f32)),
            ))
        };
        let nodes = output.platform_output.accesskit_update.unwrap().nodes;
        let unexplained =
            nodes.iter().map(|(_, node)| node).filter(|node| needs_tooltip(node) && node.description().is_none());
        self.unexplained =
            unexplained.map(|node| format!("{:?} {:?} at {:?}", node.role(), node.label(), node.bounds())).collect();
        let slider = |(_, node): &(_, Node)| Some((node.label()?.to_owned(), node.numeric_value()?));
        self.sliders = nodes.iter().filter_map(slider).collect();
        self.widgets = nodes.into_iter().filter_map(named).collect();
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard = text;
            }
        }
    }

    pub fn run_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        eventually(what, || {
            self.frame(Vec::new());
            holds(self).then_some(())
        });
    }

    pub fn shows(&self, text: &str) -> bool {
        self.widgets.iter().any(|(name, _)| name.contains(text))
    }

    /// Where the slider of `key` stands.
    pub fn number_of(&self, key: &str) -> f64 {
        self.sliders.iter().find(|(name, _)| name == key).unwrap().1
    }

    pub fn wait_for(&mut self, text: &str) {
        self.run_until(text, |headless| headless.shows(text));
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let press = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        for events in
            [vec![Event::PointerMoved(from)], vec![press(from, true)], vec![Event::PointerMoved(to), press(to, false)]]
        {
            self.frame(events);
        }
    }

    pub fn click(&mut self, name: &str) {
        self.run_until(name, |headless| headless.widgets.iter().any(|(other, _)| other == name));
        // A window that has just appeared is measured in one frame and placed in the next.
        self.frame(Vec::new());
        let centre = self.widgets.iter().find(|(other, _)| other == name).unwrap().1.center();
        self.drag(PointerButton::Primary, centre, centre);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.frame(vec![Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }]);
        }
    }

    /// Answers the open path dialog.
    pub fn type_path(&mut self, path: &Path) {
        self.wait_for("Browse");
        self.frame(Vec::new());
        self.frame(vec![Event::Text(path.display().to_string())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn open(&mut self, path: &Path) {
        self.press(Modifiers::COMMAND, Key::O);
        self.type_path(path);
    }

    /// The pixels of the first pane.
    pub fn picture(&self) -> Vec<[u8; 4]> {
        self.app.blits()[0].picture.read_all()
    }
}

/// Whether it is a control of ours. The edges of panels and the close buttons of windows are egui's own.
fn needs_tooltip(node: &Node) -> bool {
    egui::accessibility::is_input(node.role()) && node.role() != Role::Splitter && node.label() != Some("Close window")
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}
