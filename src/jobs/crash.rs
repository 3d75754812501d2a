//! A panic away from the window's thread, turned into a message.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Work ended in a panic. Left to end its thread, that would leave the window waiting with no word of why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a fault in Shadowlab stopped this ({0})")]
pub struct Crash(String);

impl Crash {
    /// Runs `work`, which must leave nothing half changed that is used after a panic.
    pub(super) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Self> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
            let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            Self(message.unwrap_or("no message").to_owned())
        })
    }
}
