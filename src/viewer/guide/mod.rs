//! The cards at the top of the side panel that lead a newcomer: where to start, and the lessons.

pub mod lesson;
pub mod start;
