//! Undo and redo.

/// The most steps that can be undone.
const DEPTH: usize = 500;

/// Which way to step through a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Undo.
    Back,
    /// Redo.
    Forward,
}

/// The states that something has settled in.
#[derive(Debug)]
pub struct History<T> {
    states: Vec<T>,
    present: usize,
}

impl<T: PartialEq> History<T> {
    /// A history that begins at `state`.
    pub fn new(state: T) -> Self {
        Self { states: vec![state], present: 0 }
    }

    /// Makes `state` a step if it has changed, and says whether it has. Call this when a gesture
    /// ends, so that a whole drag is one step.
    pub fn record(&mut self, state: T) -> bool {
        let has_changed = state != self.states[self.present];
        if has_changed {
            self.states.truncate(self.present + 1);
            self.states.push(state);
            self.states.drain(..self.states.len().saturating_sub(DEPTH + 1));
            self.present = self.states.len() - 1;
        }
        has_changed
    }

    /// The state one step away, if there is one.
    pub fn peek(&self, direction: Direction) -> Option<&T> {
        self.states.get(self.neighbour(direction)?)
    }

    /// Takes one step, if there is one, and returns the state there.
    pub fn step(&mut self, direction: Direction) -> Option<&T> {
        self.present = self.neighbour(direction)?;
        self.states.get(self.present)
    }

    /// Every state, for a change that must apply to the past as well.
    pub fn states_mut(&mut self) -> &mut [T] {
        &mut self.states
    }

    fn neighbour(&self, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Back => self.present.checked_sub(1),
            Direction::Forward => Some(self.present + 1).filter(|&next| next < self.states.len()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_after_undoing_drops_the_steps_that_were_undone() {
        let mut history = History::new(0);
        assert_eq!([1, 1, 2].map(|state| history.record(state)), [true, false, true]);
        assert_eq!(history.step(Direction::Back), Some(&1));
        assert_eq!(history.peek(Direction::Forward), Some(&2));
        history.record(3);
        assert_eq!(history.step(Direction::Forward), None);
        assert_eq!(history.step(Direction::Back), Some(&1));
    }
}
