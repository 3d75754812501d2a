//! The native window and its event loop. Frames are drawn only when something asks for one.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{ViewportId, ViewportInfo};
use egui_glow::egui_winit;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use super::frame_log::FrameLog;
use super::{App, Launch};
use crate::gl::{GlError, GlWindow};

/// Why the window could not open or go on.
#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no X11 or Wayland session, or it refused.
    #[error("there is no display to open a window on")]
    NoDisplay,
    /// OpenGL is missing or failed.
    #[error(transparent)]
    Gl(#[from] GlError),
    /// The frame log could not be written.
    #[error("cannot write the frame log: {0}")]
    Log(#[from] std::io::Error),
    /// The connection to the display broke.
    #[error(transparent)]
    EventLoop(#[from] winit::error::EventLoopError),
}

/// Opens the window, and returns when it closes. Each frame is described in `frame_log`, if given.
pub fn run(launch: Launch, frame_log: Option<&Path>) -> Result<(), WindowError> {
    let event_loop = EventLoop::with_user_event().build().map_err(|_| WindowError::NoDisplay)?;
    let log = frame_log.map(FrameLog::create).transpose()?;
    let mut handler =
        Handler { proxy: event_loop.create_proxy(), launch: Some(launch), log, open: None, outcome: Ok(()) };
    event_loop.run_app(&mut handler)?;
    handler.outcome
}

/// A request for a frame at some instant, which egui made during this pass.
struct Repaint {
    at: Instant,
    pass: u64,
}

struct Handler {
    proxy: EventLoopProxy<Repaint>,
    launch: Option<Launch>,
    log: Option<FrameLog>,
    open: Option<Open>,
    outcome: Result<(), WindowError>,
}

/// Fields drop in this order, so everything that draws goes before the window.
struct Open {
    app: App,
    painter: egui_glow::Painter,
    input: egui_winit::State,
    info: ViewportInfo,
    next_frame: Option<Instant>,
    /// When the oldest input that no frame has shown yet arrived.
    input_since: Option<Instant>,
    is_closing: bool,
    window: GlWindow,
}

impl Handler {
    fn open(&self, event_loop: &ActiveEventLoop, launch: Launch) -> Result<Open, GlError> {
        let [width, height] = launch.memory.settings.window_size;
        let attributes = Window::default_attributes()
            .with_title("Shadowlab")
            .with_inner_size(LogicalSize::new(width, height))
            .with_min_inner_size(LogicalSize::new(640, 400));
        let window = GlWindow::open(event_loop, attributes)?;
        let painter = egui_glow::Painter::new(window.gl().api().clone(), "", None, false)
            .map_err(|error| GlError::Driver(error.to_string()))?;
        let context = egui::Context::default();
        let proxy = self.proxy.clone();
        context.set_request_repaint_callback(move |request| {
            if let Some(at) = Instant::now().checked_add(request.delay) {
                proxy.send_event(Repaint { at, pass: request.current_cumulative_pass_nr }).ok();
            }
        });
        if self.log.is_some() {
            context.enable_accesskit();
        }
        let scale = Some(window.window().scale_factor() as f32);
        let input = egui_winit::State::new(
            context.clone(),
            ViewportId::ROOT,
            event_loop,
            scale,
            None,
            Some(painter.max_texture_side()),
        );
        let app = App::new(&context, window.gl(), window.spare_context()?, launch)?;
        Ok(Open {
            app,
            painter,
            input,
            info: ViewportInfo::default(),
            next_frame: Some(Instant::now()),
            input_since: None,
            is_closing: false,
            window,
        })
    }

    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), WindowError>) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl Open {
    fn draw(&mut self, log: Option<&mut FrameLog>) -> Result<(), WindowError> {
        let Some(size) = self.window.begin_frame() else { return Ok(()) };
        let (start, context, window) = (Instant::now(), self.input.egui_ctx().clone(), self.window.window());
        let mut output = context.run_ui(self.input.take_egui_input(window), |ui| self.app.ui(ui));
        let widgets = output.platform_output.accesskit_update.take();
        self.input.handle_platform_output(window, output.platform_output);
        let commands = output.viewport_output.into_values().flat_map(|viewport| viewport.commands);
        egui_winit::process_viewport_commands(&context, &mut self.info, commands, window, &mut Default::default());

        self.window.yield_to_overlay();
        self.painter.clear(size.into(), super::theme::BACKGROUND.to_normalized_gamma_f32());
        for blit in self.app.blits() {
            blit.picture.copy_to_window(blit.from, size, blit.to);
        }
        self.window.yield_to_overlay();
        let primitives = context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.paint_and_update_textures(
            size.into(),
            output.pixels_per_point,
            &primitives,
            &mut output.textures_delta,
        );
        self.window.present()?;
        self.app.end_frame(start.elapsed());

        let input_since = self.input_since.take();
        if let Some(log) = log {
            self.window.gl().finish();
            log.record(
                start.elapsed(),
                input_since.map(|since| since.elapsed()),
                &self.app,
                widgets.as_ref(),
                output.pixels_per_point,
            )?;
        }
        Ok(())
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}

impl ApplicationHandler<Repaint> for Handler {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| self.open(event_loop, launch)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.stop(event_loop, Err(error.into())),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::CloseRequested => open.is_closing = true,
            WindowEvent::Destroyed => self.stop(event_loop, Ok(())),
            WindowEvent::RedrawRequested => {
                if let Err(error) = open.draw(self.log.as_mut()) {
                    self.stop(event_loop, Err(error));
                }
            }
            event => {
                if open.input.on_window_event(open.window.window(), &event).repaint {
                    open.input_since.get_or_insert_with(Instant::now);
                    open.window.window().request_redraw();
                }
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, repaint: Repaint) {
        // A request from before the last pass has been met by that pass.
        if let Some(open) =
            self.open.as_mut().filter(|open| repaint.pass + 1 >= open.input.egui_ctx().cumulative_pass_nr())
        {
            open.next_frame = Some(open.next_frame.map_or(repaint.at, |next| next.min(repaint.at)));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(open) = &mut self.open else { return };
        if open.is_closing && open.app.wind_down() {
            return event_loop.exit();
        }
        if open.next_frame.take_if(|next| *next <= Instant::now() + Duration::from_millis(1)).is_some() {
            open.window.window().request_redraw();
        }
        event_loop.set_control_flow(open.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The context must go while the display is still connected.
        self.open = None;
    }
}
