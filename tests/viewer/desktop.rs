//! The real program in a real window, driven by real input events.

use std::io::{BufRead as _, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use image::RgbImage;
use serde::Deserialize;
use shadowlab::study::{Input, Study};
use shadowlab::technique::Library;

use crate::eventually;

/// A line of the frame log.
#[derive(Deserialize)]
pub struct Frame {
    pub busy: bool,
    /// Each widget's name, and its left, top, right and bottom in pixels.
    pub widgets: Vec<(String, [i32; 4])>,
}

/// A process that ends with its test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// An X server of its own, with a home folder of its own.
pub struct Desktop {
    program: Option<Process>,
    _server: Process,
    display: String,
    folder: tempfile::TempDir,
    screenshots: usize,
}

impl Desktop {
    pub fn new() -> Self {
        let arguments = ["-displayfd", "1", "-screen", "0", "2560x1440x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Process(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is needed"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            program: None,
            _server: server,
            display: format!(":{number}"),
            folder: tempfile::tempdir().unwrap(),
            screenshots: 0,
        }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Kills the program if it is running, and starts it with `arguments` at a scale factor.
    pub fn launch(&mut self, arguments: &str, scale_factor: u32) {
        self.launch_with(&shlex::split(arguments).unwrap(), scale_factor);
    }

    pub fn launch_with(&mut self, arguments: &[String], scale_factor: u32) {
        self.program = None;
        std::fs::write(self.log(), "").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadowlab"));
        command.args(arguments).arg("--frame-log").arg(self.log()).current_dir(self.folder());
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env("XDG_CONFIG_HOME", self.folder());
        self.program = Some(Process(command.env("WINIT_X11_SCALE_FACTOR", scale_factor.to_string()).spawn().unwrap()));
        self.wait_until_idle();
        self.xdotool("search --name Shadowlab windowfocus --sync");
    }

    pub fn xdotool(&self, arguments: &str) {
        let status = Command::new("xdotool")
            .args(arguments.split_whitespace())
            .env("DISPLAY", &self.display)
            .status()
            .expect("xdotool is needed");
        assert!(status.success(), "xdotool {arguments}");
    }

    /// Sends input, and waits until a frame has shown it.
    pub fn send(&mut self, arguments: &str) {
        let before = self.frame_count();
        self.xdotool(arguments);
        eventually("a frame", || (self.frame_count() > before).then_some(()));
        std::thread::sleep(std::time::Duration::from_millis(100));
    }

    pub fn frame_count(&self) -> usize {
        std::fs::read_to_string(self.log()).unwrap().matches('\n').count()
    }

    pub fn last_frame(&mut self) -> Option<Frame> {
        assert_eq!(self.program.as_mut().unwrap().0.try_wait().unwrap(), None, "the program has ended");
        serde_json::from_str(std::fs::read_to_string(self.log()).unwrap().lines().next_back()?).ok()
    }

    pub fn wait_until_idle(&mut self) {
        eventually("the window to be idle", || self.last_frame().filter(|frame| !frame.busy));
    }

    /// The topmost widget whose name starts with `prefix`: the rest of its name, and its place.
    pub fn widget(&mut self, prefix: &str) -> (String, [i32; 4]) {
        let matching = |(name, place): (String, _)| Some((name.strip_prefix(prefix)?.to_owned(), place));
        eventually(prefix, || {
            self.last_frame()?.widgets.into_iter().filter_map(matching).min_by_key(|(rest, _)| rest.len())
        })
    }

    /// A point of a widget, as shares of its width and height.
    pub fn point(&mut self, name: &str, x: f32, y: f32) -> [i32; 2] {
        let (_, [left, top, right, bottom]) = self.widget(name);
        [left + ((right - left) as f32 * x) as i32, top + ((bottom - top) as f32 * y) as i32]
    }

    pub fn click_at(&mut self, [x, y]: [i32; 2]) {
        self.send(&format!("mousemove {} {y} mousemove {x} {y}", x + 1));
        self.send("click 1");
    }

    pub fn click(&mut self, name: &str) {
        let point = self.point(name, 0.5, 0.5);
        self.click_at(point);
    }

    pub fn drag(&mut self, [x, y]: [i32; 2], to_x: i32) {
        self.send(&format!("mousemove {x} {y}"));
        self.send("mousedown 1");
        for step in 1..=3 {
            self.send(&format!("mousemove {} {y}", x + (to_x - x) * step / 3));
        }
        self.send("mouseup 1");
    }

    /// A figure of the score table, once it has settled.
    pub fn score(&mut self, variant_and_key: &str) -> f64 {
        self.wait_until_idle();
        self.widget(&format!("{variant_and_key}=")).0.parse().unwrap()
    }

    /// Presses F12, and returns the file that the window says it saved, its picture and its study.
    pub fn screenshot(&mut self, scene: &str) -> (PathBuf, RgbImage, Study) {
        self.screenshots += 1;
        self.send("key F12");
        let path = self.folder().canonicalize().unwrap().join(format!("{scene}-{:03}.png", self.screenshots));
        self.widget(&format!("Saved {}", path.display()));
        (
            path.clone(),
            image::open(&path).unwrap().into_rgb8(),
            Input::open(&path, Library::built_in()).unwrap().into_study(),
        )
    }

    fn log(&self) -> PathBuf {
        self.folder().join("frames.jsonl")
    }
}
