//! Contexts that draw into textures only: for commands, tests and worker threads.

use std::rc::Rc;

use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext, Version,
};
use glutin::display::{GetGlDisplay as _, GlDisplay as _};
use winit::raw_window_handle::RawWindowHandle;

use super::{Gl, GlError, GlWindow};

/// A context that is not yet current, and so may still move to another thread. It shares nothing.
pub struct SpareContext(pub(super) NotCurrentContext);

impl SpareContext {
    /// The newest core context that `config` gives, of those that Shadowlab has a use for.
    pub(super) fn new(config: &Config, window: Option<RawWindowHandle>) -> Result<Self, GlError> {
        let create = |major, minor| {
            let attributes = ContextAttributesBuilder::new()
                .with_profile(GlProfile::Core)
                .with_context_api(ContextApi::OpenGl(Some(Version::new(major, minor))))
                .build(window);
            // SAFETY: callers pass the handle of a live window, or none.
            unsafe { config.display().create_context(config, &attributes) }
        };
        create(4, 5).or_else(|_| create(3, 3)).map(Self).map_err(unavailable)
    }

    /// A context that needs no display, from the first EGL device that gives one.
    #[cfg(not(target_vendor = "apple"))]
    pub fn without_display() -> Result<Self, GlError> {
        use glutin::api::egl;
        use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};

        let on_device = |device: egl::device::Device| {
            // SAFETY: no raw display is passed.
            let display = unsafe { egl::display::Display::with_device(&device, None) }.map_err(unavailable)?;
            let template =
                ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).with_api(Api::OPENGL);
            // SAFETY: the template names no native window.
            let config = unsafe { display.find_configs(template.build()) }.map_err(unavailable)?.next();
            Self::new(&Config::Egl(config.ok_or_else(|| unavailable("EGL offers no OpenGL configuration"))?), None)
        };
        let mut result = Err(unavailable("EGL lists no device"));
        for device in egl::device::Device::query_devices().map_err(unavailable)? {
            result = result.or_else(|_| on_device(device));
        }
        result
    }

    /// macOS has no EGL.
    #[cfg(target_vendor = "apple")]
    pub fn without_display() -> Result<Self, GlError> {
        Err(unavailable("there is no EGL"))
    }

    /// Makes this the context of the calling thread.
    pub fn activate(self) -> Result<Gl, GlError> {
        // glutin offers this on each platform's own type only.
        let context = match self.0 {
            #[cfg(not(target_vendor = "apple"))]
            NotCurrentContext::Egl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Egl),
            #[cfg(all(unix, not(target_vendor = "apple")))]
            NotCurrentContext::Glx(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Glx),
            #[cfg(windows)]
            NotCurrentContext::Wgl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Wgl),
            #[cfg(target_os = "macos")]
            NotCurrentContext::Cgl(context) => context.make_current_surfaceless().map(PossiblyCurrentContext::Cgl),
        };
        let context = context.map_err(unavailable)?;
        Gl::load(&context.display(), Rc::new(context))
    }
}

impl Gl {
    /// A context for drawing off screen: through EGL where it exists, or else a hidden window.
    pub fn offscreen() -> Result<Self, GlError> {
        SpareContext::without_display()
            .and_then(SpareContext::activate)
            .or_else(|error| GlWindow::hidden().ok_or(error))
    }
}

pub(super) fn unavailable(cause: impl ToString) -> GlError {
    GlError::Unavailable(cause.to_string())
}
