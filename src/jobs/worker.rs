//! A thread with its own context and renderer. It runs tasks in turn, and between them keeps the
//! scores of the latest request up to date.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::scoring::Scoring;
use super::{Job, Reporter, Request, Scores, Wake};
use crate::gl::{GlError, SpareContext};
use crate::render::Renderer;
use crate::study::Shot;
use crate::truth::Tracer;

/// The worker stands still for this long after the window draws, which spans the gap between the
/// frames of a drag.
const YIELD: Duration = Duration::from_millis(80);
/// How long closing waits for a step that has no checkpoint.
const CLOSING_WAIT: Duration = Duration::from_secs(5);

type QueuedTask = Box<dyn FnOnce(&mut Workbench) + Send>;

/// What a task works with.
pub struct Workbench {
    /// The worker's own renderer.
    pub renderer: Renderer,
    /// Its tracer.
    pub tracers: Tracers,
    pub(super) shared: Arc<Shared>,
}

/// Keeps the tracer of the latest scene.
pub struct Tracers {
    latest: Option<Arc<Tracer>>,
    shared: Arc<Shared>,
}

impl Tracers {
    /// The tracer of `shot`'s scene, which reuses what it can of the last. Building waits while the window draws.
    pub fn of(&mut self, shot: &Shot) -> Arc<Tracer> {
        // The trees serve whatever is asked next, so nothing cancels them.
        let pause = || _ = self.shared.checkpoint(|_| true);
        let tracer = match self.latest.take() {
            Some(tracer) if tracer.scene().revision == shot.scene.revision => tracer,
            previous => Arc::new(Tracer::build(shot.scene.0.clone(), previous.as_deref(), &pause)),
        };
        self.latest.insert(tracer).clone()
    }
}

/// The window's handle to the worker.
pub struct Worker {
    shared: Arc<Shared>,
    /// Disconnects when the thread has let go of its context.
    ended: Receiver<()>,
}

pub(super) struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    wake: Wake,
}

pub(super) struct State {
    tasks: VecDeque<QueuedTask>,
    request: Option<Arc<Request>>,
    /// Whether scoring has anything left to do for `request`.
    is_scoring: bool,
    scores: Arc<Scores>,
    /// When the window last drew, and so until when it has the machine to itself.
    pub yield_until: Instant,
    is_ending: bool,
}

impl Worker {
    /// Starts a worker that draws with `context`.
    pub fn start(context: SpareContext, wake: &Wake) -> Result<Self, GlError> {
        let state = State {
            tasks: VecDeque::new(),
            request: None,
            is_scoring: false,
            scores: Arc::default(),
            yield_until: Instant::now(),
            is_ending: false,
        };
        let shared = Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new(), wake: wake.clone() });
        let ((alive, ended), (started, start_result)) = (channel(), channel());
        // A yielding tracer parks the threads of its pool, so that must not be the pool that the window uses.
        let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("worker {index}"));
        let pool = pool.build().map_err(|error| GlError::Driver(error.to_string()))?;
        let for_thread = shared.clone();
        std::thread::spawn(move || {
            pool.install(move || match context.activate() {
                Ok(gl) => {
                    started.send(Ok(())).ok();
                    let tracers = Tracers { latest: None, shared: for_thread.clone() };
                    Workbench { renderer: Renderer::new(&gl), tracers, shared: for_thread }.serve();
                }
                Err(error) => drop(started.send(Err(error))),
            });
            drop(alive);
        });
        start_result.recv().map_err(|error| GlError::Driver(error.to_string()))?.map(|()| Self { shared, ended })
    }

    /// Queues a task, which goes ahead of scoring.
    pub fn run<T: Send + 'static>(&self, task: impl FnOnce(&mut Workbench, &Reporter) -> T + Send + 'static) -> Job<T> {
        let (job, task) = Job::prepare(&self.shared.wake, task);
        self.shared.update(|state| state.tasks.push_back(Box::new(task)));
        job
    }

    /// Asks for the scores of `request` instead of any earlier one's.
    pub fn score(&self, request: Request) {
        if self.shared.lock().request.as_deref() != Some(&request) {
            self.shared.update(|state| (state.request, state.is_scoring) = (Some(Arc::new(request)), true));
        }
    }

    /// The latest scores, which may be for an earlier request.
    pub fn scores(&self) -> Arc<Scores> {
        self.shared.lock().scores.clone()
    }

    /// Whether the scores are still being worked on.
    pub fn is_scoring(&self) -> bool {
        self.shared.lock().is_scoring
    }

    /// Holds the worker back for a moment. The window calls this around each frame that draws.
    pub fn give_way(&self, frame_time: Duration) {
        self.shared.lock().yield_until = Instant::now() + frame_time + YIELD;
    }
}

impl Drop for Worker {
    /// Drivers crash if the process ends while another thread draws, so this waits, within reason.
    fn drop(&mut self) {
        self.shared.update(|state| state.is_ending = true);
        self.ended.recv_timeout(CLOSING_WAIT).ok();
    }
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// Waits while the window is drawing, and breaks if the work is no longer `wanted`.
    fn checkpoint(&self, wanted: impl Fn(&State) -> bool) -> ControlFlow<()> {
        let mut state = self.lock();
        while !state.is_ending && wanted(&state) {
            let Some(wait) = state.yield_until.checked_duration_since(Instant::now()) else {
                return ControlFlow::Continue(());
            };
            state = self.changed.wait_timeout(state, wait).unwrap_or_else(PoisonError::into_inner).0;
        }
        ControlFlow::Break(())
    }

    /// The checkpoint of work toward the truth of `request`, which outlasts changes to its variants.
    pub fn scoring_checkpoint(&self, request: &Request) -> ControlFlow<()> {
        self.checkpoint(|state| {
            state.tasks.is_empty()
                && state.request.as_ref().is_some_and(|latest| latest.has_truth_of(&request.shot, request.size))
        })
    }
}

impl Workbench {
    /// The checkpoint of a task: it waits while the window draws, and breaks on cancel.
    pub fn checkpoint(&self, reporter: &Reporter) -> impl Fn() -> ControlFlow<()> + Sync + use<> {
        let (shared, reporter) = (self.shared.clone(), reporter.clone());
        move || shared.checkpoint(|_| reporter.checkpoint().is_continue())
    }

    fn serve(mut self) {
        let (shared, mut scoring) = (self.shared.clone(), Scoring::default());
        loop {
            let is_idle = |state: &mut State| !state.is_ending && state.tasks.is_empty() && !state.is_scoring;
            let mut state = shared.changed.wait_while(shared.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
            if state.is_ending {
                return;
            }
            let (task, request) = (state.tasks.pop_front(), state.request.clone());
            drop(state);
            match (task, request) {
                (Some(task), _) => task(&mut self),
                (None, Some(request)) => self.score(&mut scoring, &request),
                (None, None) => {}
            }
        }
    }

    /// Takes one step toward the scores of `request` once the window rests, and publishes them.
    fn score(&mut self, scoring: &mut Scoring, request: &Arc<Request>) {
        let is_latest = |state: &State| state.request.as_ref().is_some_and(|latest| Arc::ptr_eq(latest, request));
        // A request that changed while this waited is not worth a step.
        if self.shared.checkpoint(|state| state.tasks.is_empty() && is_latest(state)).is_break() {
            return;
        }
        let has_more = scoring.step(self, request);
        let mut scores = Arc::new(scoring.scores());
        // The old scores may hold the last of a large scene, so they are freed outside the window's lock.
        self.shared.update(|state| {
            std::mem::swap(&mut state.scores, &mut scores);
            state.is_scoring = has_more || !is_latest(state);
        });
        (self.shared.wake)();
    }
}
