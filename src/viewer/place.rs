//! A place in the lessons.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::study::{Lesson, Step, Study};

/// One step of one lesson, both from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Place {
    lesson: usize,
    step: usize,
}

impl Place {
    /// Every step of every lesson, in order.
    pub fn all() -> impl Iterator<Item = Self> {
        let steps =
            |(lesson, Lesson { steps, .. }): (usize, &Lesson)| (0..steps.len()).map(move |step| Self { lesson, step });
        Lesson::all().iter().enumerate().flat_map(steps)
    }

    /// The first step of each lesson.
    pub fn starts() -> impl Iterator<Item = Self> {
        Self::all().filter(|place| place.step == 0)
    }

    pub fn lesson(self) -> &'static Lesson {
        &Lesson::all()[self.lesson]
    }

    pub fn step(self) -> &'static Step {
        &self.lesson().steps[self.step]
    }

    /// The study at the start of this step.
    pub fn study(self) -> Study {
        self.lesson().study(self.step())
    }

    /// The next step, which may be the first of the next lesson.
    pub fn next(self) -> Option<Self> {
        Self::all().skip_while(|&place| place != self).nth(1)
    }

    pub fn previous(self) -> Option<Self> {
        Self::all().take_while(|&place| place != self).last()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Lesson {}, step {} of {}", self.lesson + 1, self.step + 1, self.lesson().steps.len())
    }
}
