//! A line of JSON for each frame, for timing the window and for driving it from outside.

use std::fs::File;
use std::io::{self, Write as _};
use std::path::Path;
use std::time::Duration;

use egui::Response;
use egui::accesskit::TreeUpdate;

use super::App;

/// Gives a widget that shows no text of its own a name in the log.
pub fn name(response: &Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| {
        let [x0, y0, x1, y1] =
            [response.rect.min.x, response.rect.min.y, response.rect.max.x, response.rect.max.y].map(f64::from);
        node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
        node.set_label(name);
    });
}

pub struct FrameLog(File);

impl FrameLog {
    /// Appends to `path`, so that a slip of the hand cannot empty a file.
    pub fn create(path: &Path) -> io::Result<Self> {
        File::options().create(true).append(true).open(path).map(Self)
    }

    /// `latency` runs from the oldest input that the frame shows until the GPU has finished it.
    pub fn record(
        &mut self,
        time: Duration,
        latency: Option<Duration>,
        app: &App,
        widgets: Option<&TreeUpdate>,
        pixels_per_point: f32,
    ) -> io::Result<()> {
        let milliseconds = |duration: Duration| duration.as_secs_f64() * 1e3;
        let named = widgets
            .iter()
            .flat_map(|tree| &tree.nodes)
            .filter_map(|(_, node)| Some((node.label().or(node.value())?, node.bounds()?)));
        let widgets: Vec<_> = named
            .map(|(name, at)| {
                (name, [at.x0, at.y0, at.x1, at.y1].map(|points| (points * f64::from(pixels_per_point)) as i32))
            })
            .collect();
        let line = serde_json::json!({
            "frame_ms": milliseconds(time),
            "latency_ms": latency.map(milliseconds),
            "passes": app.passes_this_frame(),
            "busy": app.is_busy(),
            "widgets": widgets,
        });
        self.0.write_all(format!("{line}\n").as_bytes())
    }
}
