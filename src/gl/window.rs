//! A window with a context.

use std::num::NonZeroU32;
use std::rc::Rc;

use glam::UVec2;
use glow::HasContext as _;
use glutin::config::{Config, ConfigTemplateBuilder, GlConfig as _};
use glutin::context::{NotCurrentGlContext as _, PossiblyCurrentContext};
use glutin::display::{GetGlDisplay as _, GlDisplay as _};
use glutin::surface::{GlSurface as _, Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow as _};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::HasWindowHandle as _;
use winit::window::{Window, WindowAttributes};

use super::context::unavailable;
use super::{Gl, GlError, SpareContext};

/// A window whose context is current on this thread.
pub struct GlWindow {
    gl: Gl,
    native: Rc<Native>,
    config: Config,
}

/// Fields drop in this order, so the surface never outlives its window.
struct Native {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: Window,
}

impl GlWindow {
    /// Opens a window.
    pub fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, GlError> {
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        Self::with_context(builder.build(event_loop, any_color_format(), plainest).map_err(unavailable)?)
    }

    fn with_context((window, config): (Option<Window>, Config)) -> Result<Self, GlError> {
        let window = window.ok_or_else(|| unavailable("no window was made"))?;
        let context = SpareContext::new(&config, Some(window.window_handle().map_err(unavailable)?.as_raw()))?;
        let surface_attributes =
            window.build_surface_attributes(SurfaceAttributesBuilder::new()).map_err(unavailable)?;
        // SAFETY: `Native` keeps the window alive for as long as the surface.
        let surface =
            unsafe { config.display().create_window_surface(&config, &surface_attributes) }.map_err(unavailable)?;
        let context = context.0.make_current(&surface).map_err(unavailable)?;
        // Virtual machines and remote desktops often have no swap control, and work without it.
        surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN)).ok();
        let native = Rc::new(Native { context, surface, window });
        Ok(Self { gl: Gl::load(&config.display(), native.clone())?, native, config })
    }

    /// The context of a window that is never shown.
    pub(super) fn hidden() -> Option<Gl> {
        // winit allows an event loop on the main thread only.
        let event_loop = (std::thread::current().name() == Some("main")).then(EventLoop::new)?.ok()?;
        let builder =
            DisplayBuilder::new().with_window_attributes(Some(Window::default_attributes().with_visible(false)));
        let window = Self::with_context(builder.build(&event_loop, any_color_format(), plainest).ok()?).ok()?;
        // The window's connection to the display must stay open until the program ends.
        std::mem::forget(event_loop);
        Some(window.gl)
    }

    /// The window's context.
    pub fn gl(&self) -> &Gl {
        &self.gl
    }

    /// The window itself.
    pub fn window(&self) -> &Window {
        &self.native.window
    }

    /// Another context on the same GPU, for a worker thread.
    pub fn spare_context(&self) -> Result<SpareContext, GlError> {
        SpareContext::new(&self.config, Some(self.window().window_handle().map_err(unavailable)?.as_raw()))
    }

    /// Matches the surface to the window and returns its size in physical pixels, or nothing
    /// while the window is minimised.
    pub fn begin_frame(&self) -> Option<UVec2> {
        let size = self.window().inner_size();
        self.native.surface.resize(&self.native.context, NonZeroU32::new(size.width)?, NonZeroU32::new(size.height)?);
        Some(UVec2::new(size.width, size.height))
    }

    /// Undoes the state that would confuse a library that draws into the window next.
    pub fn yield_to_overlay(&self) {
        let api = self.gl.api();
        // SAFETY: see the module's docs.
        unsafe {
            api.bind_framebuffer(glow::FRAMEBUFFER, None);
            api.bind_sampler(0, None);
        }
    }

    /// Shows what was drawn.
    pub fn present(&self) -> Result<(), GlError> {
        self.window().pre_present_notify();
        self.native.surface.swap_buffers(&self.native.context).map_err(|error| GlError::Driver(error.to_string()))
    }
}

/// Everything is drawn off screen first, so the window needs no depth, alpha or samples.
fn any_color_format() -> ConfigTemplateBuilder {
    ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0)
}

fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let rank = |config: &Config| {
        (!config.hardware_accelerated(), config.num_samples(), config.alpha_size(), config.depth_size())
    };
    configs.min_by_key(rank).expect("glutin reports an error when no configuration matches")
}
