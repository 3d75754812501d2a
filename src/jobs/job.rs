//! One piece of work on another thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};

use super::Crash;

/// Tells the window that there is news. It may be called from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The waiting end of some work. Dropping it cancels the work.
pub struct Job<T> {
    reporter: Reporter,
    result: Receiver<Result<T, Crash>>,
}

/// The working end.
#[derive(Clone)]
pub struct Reporter {
    state: Arc<State>,
    wake: Wake,
}

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    progress: Mutex<(f32, String)>,
}

impl<T: Send + 'static> Job<T> {
    /// Runs `work` on a thread of its own.
    pub fn spawn(wake: &Wake, work: impl FnOnce(&Reporter) -> T + Send + 'static) -> Self {
        let (job, run) = Self::prepare(wake, move |(), reporter| work(reporter));
        std::thread::spawn(move || run(&mut ()));
        job
    }

    /// A job, and the closure that does it with some `Tools`.
    pub(super) fn prepare<Tools>(
        wake: &Wake,
        work: impl FnOnce(&mut Tools, &Reporter) -> T + Send + 'static,
    ) -> (Self, impl FnOnce(&mut Tools) + Send + 'static) {
        let (sender, result) = channel();
        let reporter = Reporter { state: Arc::default(), wake: wake.clone() };
        let job = Self { reporter: reporter.clone(), result };
        (job, move |tools: &mut Tools| {
            if reporter.checkpoint().is_continue() && sender.send(Crash::catch(|| work(tools, &reporter))).is_ok() {
                (reporter.wake)();
            }
        })
    }

    /// Empties `slot` if its job has ended, and returns the result.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T, Crash>> {
        let result = slot.as_ref()?.result.try_recv();
        slot.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }

    /// The share that is done, and what is being done.
    pub fn progress(&self) -> (f32, String) {
        self.reporter.state.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl<T: Send + 'static> Job<Result<T, String>> {
    /// Like [`Self::finished`], with a crash as one more way to fail.
    pub fn outcome(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        Self::finished(slot).map(|result| result.unwrap_or_else(|crash| Err(crash.to_string())))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.reporter.state.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Reporter {
    /// Breaks once no one is waiting for the result.
    pub fn checkpoint(&self) -> ControlFlow<()> {
        if self.state.is_cancelled.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Says how far the work has come. Only a change of a whole percent is worth a frame of the window.
    pub fn report(&self, share: f32, activity: &str) {
        let mut progress = self.state.progress.lock().unwrap_or_else(PoisonError::into_inner);
        if (share - progress.0).abs() >= 0.01 || activity != progress.1 {
            *progress = (share, activity.to_owned());
            (self.wake)();
        }
    }
}
