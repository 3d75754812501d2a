//! Undo and redo.

use super::Study;

/// The most steps that can be undone.
const DEPTH: usize = 500;

/// The states that a study has settled in.
#[derive(Debug)]
pub struct History {
    states: Vec<Study>,
    present: usize,
}

impl History {
    /// A history that begins at `study`.
    pub fn new(study: &Study) -> Self {
        Self { states: vec![study.clone()], present: 0 }
    }

    /// Makes `study` a step if it has changed, and says whether it has. Call this when a gesture
    /// ends, so that a whole drag is one step.
    pub fn record(&mut self, study: &Study) -> bool {
        let has_changed = *study != self.states[self.present];
        if has_changed {
            self.states.truncate(self.present + 1);
            self.states.push(study.clone());
            self.states.drain(..self.states.len().saturating_sub(DEPTH + 1));
            self.present = self.states.len() - 1;
        }
        has_changed
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        self.present > 0
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        self.present + 1 < self.states.len()
    }

    /// Takes `study` one step back.
    pub fn undo(&mut self, study: &mut Study) {
        self.record(study);
        self.present = self.present.saturating_sub(1);
        study.clone_from(&self.states[self.present]);
    }

    /// Takes `study` one step forward.
    pub fn redo(&mut self, study: &mut Study) {
        self.record(study);
        self.present += usize::from(self.can_redo());
        study.clone_from(&self.states[self.present]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::SceneSource;

    #[test]
    fn an_edit_after_undoing_drops_the_steps_that_were_undone() {
        let mut study = Study::new(SceneSource::default());
        let mut history = History::new(&study);
        for angle in [1.0, 2.0] {
            study.light.angle = angle;
            history.record(&study);
        }
        history.undo(&mut study);
        assert_eq!(study.light.angle, 1.0);
        history.redo(&mut study);
        assert_eq!(study.light.angle, 2.0);
        history.undo(&mut study);
        study.light.angle = 3.0;
        history.redo(&mut study);
        assert_eq!((study.light.angle, history.can_redo()), (3.0, false));
        history.undo(&mut study);
        assert_eq!(study.light.angle, 1.0);
    }
}
