//! Timing work on the GPU.

use std::time::{Duration, Instant};

use glow::HasContext as _;

use super::{Gl, GlError};

/// Runs `work` and returns how long the GPU took over the commands that it issued. Calls cannot nest.
///
/// The queue is drained first, or a tiling GPU would charge earlier passes to this one. The query is
/// `TIME_ELAPSED`, since macOS gives 0 for every timestamp.
pub fn time_on_gpu<E: From<GlError>>(gl: &Gl, work: impl FnOnce() -> Result<(), E>) -> Result<Duration, E> {
    gl.finish();
    if gl.info().is_software() {
        // Its queries leave out the vertex work, which it does on the calling thread.
        let start = Instant::now();
        work()?;
        gl.finish();
        return Ok(start.elapsed());
    }
    Query::new(gl)?.time(work)
}

struct Query<'a> {
    gl: &'a Gl,
    name: glow::Query,
}

impl<'a> Query<'a> {
    fn new(gl: &'a Gl) -> Result<Self, GlError> {
        // SAFETY: see the module's docs.
        Ok(Self { gl, name: unsafe { gl.api().create_query() }.map_err(GlError::Driver)? })
    }

    fn time<E>(&self, work: impl FnOnce() -> Result<(), E>) -> Result<Duration, E> {
        let api = self.gl.api();
        // SAFETY: see the module's docs.
        unsafe { api.begin_query(glow::TIME_ELAPSED, self.name) };
        let result = work();
        // SAFETY: see the module's docs.
        let nanoseconds = unsafe {
            api.end_query(glow::TIME_ELAPSED);
            api.get_query_parameter_u64(self.name, glow::QUERY_RESULT)
        };
        result.map(|()| Duration::from_nanos(nanoseconds))
    }
}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().delete_query(self.name) }
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::gl::{Format, Target, TargetShape};

    /// A software renderer never takes this path by itself.
    #[test]
    fn a_query_counts_work_and_ends_even_if_that_fails() {
        let gl = Gl::offscreen().unwrap();
        let target = Target::new(&gl, TargetShape::color(UVec2::splat(512), Format::Rgba32F)).unwrap();
        assert_eq!(Query::new(&gl).unwrap().time(|| Err("failed")), Err("failed"));
        let clear = || {
            target.begin_cleared(0);
            gl.check()
        };
        assert!(Query::new(&gl).unwrap().time(clear).unwrap() > Duration::ZERO);
        gl.check().unwrap();
    }
}
