//! The interface without a window: real OpenGL, and input made of egui's events.

use std::path::Path;

use egui::{Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, pos2, vec2};
use shadowlab::gl::{Gl, SpareContext};
use shadowlab::study::Study;
use shadowlab::technique::Library;
use shadowlab::viewer::{App, Launch, Memory};

use crate::eventually;

pub struct Headless {
    pub app: App,
    pub size: Vec2,
    /// The name and place of each widget in the last frame.
    pub widgets: Vec<(String, Rect)>,
    pub gl: Gl,
    context: Context,
    seconds: f64,
    folder: tempfile::TempDir,
}

impl Headless {
    /// The interface with `study` open. Its memory and its screenshots are in a folder of its own.
    pub fn new(study: Study) -> Self {
        let (gl, context, folder) = (Gl::offscreen().unwrap(), Context::default(), tempfile::tempdir().unwrap());
        std::fs::write(folder.path().join("settings.toml"), format!("screenshot-folder = {:?}", folder.path()))
            .unwrap();
        context.enable_accesskit();
        let technique_folder = Some(folder.path().join("techniques"));
        let launch = Launch {
            study,
            path: None,
            library: Library::built_in().clone(),
            technique_folder,
            memory: Memory::in_folder(folder.path()),
        };
        let app = App::new(&context, &gl, SpareContext::without_display().unwrap(), launch).unwrap();
        let mut headless =
            Self { app, size: vec2(800.0, 600.0), widgets: Vec::new(), gl, context, seconds: 0.0, folder };
        headless.run_until("the first picture", |headless| !headless.app.blits().is_empty());
        // Panels take a frame or two to find their sizes.
        (0..3).for_each(|_| headless.frame(Vec::new()));
        headless
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn frame(&mut self, events: Vec<Event>) {
        self.seconds += 0.2;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, self.size)),
            time: Some(self.seconds),
            events,
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui));
        output.textures_delta.clear();
        self.app.end_frame(std::time::Duration::ZERO);
        let named = |(_, node): (_, egui::accesskit::Node)| {
            let at = node.bounds()?;
            Some((
                node.label().or(node.value())?.to_owned(),
                Rect::from_min_max(pos2(at.x0 as f32, at.y0 as f32), pos2(at.x1 as f32, at.y1 as f32)),
            ))
        };
        self.widgets = output.platform_output.accesskit_update.unwrap().nodes.into_iter().filter_map(named).collect();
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
