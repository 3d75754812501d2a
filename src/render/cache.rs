//! Keeps what stages have drawn, within a budget of bytes.

use std::any::Any;
use std::collections::VecDeque;
use std::rc::Rc;

use super::{RenderError, Renderer};
use crate::gl::{Gl, GlError, Target, TargetShape};

/// Beyond this, the least recently used targets go. Those that a pass is using always stay.
const BUDGET_BYTES: usize = 1 << 30;
/// A target goes when this many frames have drawn something without it.
const MAX_IDLE_FRAMES: u64 = 16;
/// Tuning reads several views in turn, so among readings a target is spare only after this many without it.
const READINGS_KEPT: u64 = 4;

/// One pass, as the value of everything that it depends on.
pub trait Stage: Any + Clone + PartialEq {
    /// What it draws into.
    fn shape(&self) -> TargetShape;

    /// Fills `target`, which holds anything at all to begin with.
    fn draw(&self, renderer: &mut Renderer, target: &Target) -> Result<(), RenderError>;
}

struct Entry {
    stage: Box<dyn Any>,
    target: Rc<Target>,
    last_used: u64,
}

pub struct Cache {
    gl: Gl,
    /// The least recently used comes first.
    entries: Vec<Entry>,
    frame: u64,
    /// How many frames a target must go unused before another stage may take it over.
    kept_frames: u64,
    misses: u64,
    misses_before_frame: u64,
}

impl Cache {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), entries: Vec::new(), frame: 0, kept_frames: 1, misses: 0, misses_before_frame: 0 }
    }

    /// Ages the entries. Frames that drew nothing do not count, so waiting forgets nothing.
    pub fn next_frame(&mut self) {
        self.kept_frames = 1;
        self.frame += u64::from(self.misses > self.misses_before_frame);
        self.misses_before_frame = self.misses;
        self.entries.retain(|entry| entry.last_used + MAX_IDLE_FRAMES >= self.frame);
    }

    /// Starts a frame that is read back for a measure.
    pub fn next_reading(&mut self) {
        self.next_frame();
        self.kept_frames = READINGS_KEPT;
    }

    pub fn find<S: Stage>(&mut self, stage: &S) -> Option<Rc<Target>> {
        let index = self.entries.iter().rposition(|entry| entry.stage.downcast_ref() == Some(stage))?;
        let entry = Entry { last_used: self.frame, ..self.entries.remove(index) };
        let target = entry.target.clone();
        self.entries.push(entry);
        Some(target)
    }

    /// A target to draw into. During a drag each frame outdates the last, so the target of a stage
    /// that the last frame did not use is taken over instead of allocating.
    pub fn allocate(&mut self, shape: TargetShape) -> Result<Rc<Target>, GlError> {
        let is_free = |entry: &Entry| Rc::strong_count(&entry.target) == 1;
        let is_spare = |entry: &Entry| {
            is_free(entry) && entry.last_used + self.kept_frames < self.frame && *entry.target.shape() == shape
        };
        if let Some(index) = self.entries.iter().position(is_spare) {
            return Ok(self.entries.remove(index).target);
        }
        while self.bytes() + shape.bytes() > BUDGET_BYTES
            && let Some(index) = self.entries.iter().position(is_free)
        {
            self.entries.remove(index);
        }
        Target::new(&self.gl, shape).map(Rc::new)
    }

    pub fn insert(&mut self, stage: impl Stage, target: Rc<Target>) {
        self.misses += 1;
        self.entries.push(Entry { stage: Box::new(stage), target, last_used: self.frame });
    }

    pub fn bytes(&self) -> usize {
        self.entries.iter().map(|entry| entry.target.shape().bytes()).sum()
    }

    pub fn misses(&self) -> u64 {
        self.misses
    }
}

/// The last few results of a calculation on the CPU.
pub struct Memo<K, V>(VecDeque<(K, V)>);

impl<K: PartialEq, V: Clone> Memo<K, V> {
    /// Enough for every pane of a frame.
    const CAPACITY: usize = 8;

    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn find(&mut self, key: &K) -> Option<V> {
        let (key, value) = self.0.remove(self.0.iter().position(|(other, _)| other == key)?)?;
        Some(self.insert(key, value))
    }

    pub fn insert(&mut self, key: K, value: V) -> V {
        self.0.truncate(Self::CAPACITY - 1);
        self.0.push_front((key, value.clone()));
        value
    }
}
