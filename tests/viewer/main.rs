//! The window: the real one under Xvfb, and its interface on a context of its own.

#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod desktop;
mod docs;
mod guide;
mod headless;
mod interface;
mod jobs;
mod lessons;
mod polish;
mod squares;
mod window;

use std::time::{Duration, Instant};

/// Polls until `attempt` gives a value. The limit is only there to end a test that would hang.
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(300), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}
