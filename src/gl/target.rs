//! Textures that are drawn into, copied and read back.

use bytemuck::Pod;
use glam::UVec2;
use glow::HasContext as _;

use super::{Format, Gl, GlError, Raster, Texture, TextureShape};

/// A rectangle of pixels, measured from the top left of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The top left pixel.
    pub origin: UVec2,
    /// Width and height.
    pub size: UVec2,
}

impl Rect {
    /// The whole of a picture of this size.
    pub fn whole(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// The pixel just past the bottom right.
    pub fn end(self) -> UVec2 {
        self.origin + self.size
    }

    /// Whether `pixel` is inside.
    pub fn contains(self, pixel: UVec2) -> bool {
        pixel.cmpge(self.origin).all() && pixel.cmplt(self.end()).all()
    }

    /// Left, bottom, right and top as OpenGL counts them, in a picture `height` tall.
    fn bottom_up(self, height: u32) -> [i32; 4] {
        let (origin, end) = (self.origin.as_ivec2(), self.end().as_ivec2());
        [origin.x, height as i32 - end.y, end.x, height as i32 - origin.y]
    }
}

/// Everything about a target but its contents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetShape {
    /// Width and height.
    pub size: UVec2,
    /// The length of the arrays, or none for plain 2D textures.
    pub layers: Option<u32>,
    /// One format per fragment shader output.
    pub colors: Vec<Format>,
    /// The depth attachment, if any.
    pub depth: Option<Format>,
    /// Whether the colour textures have mipmaps.
    pub mipmaps: bool,
}

impl TargetShape {
    /// One plain colour texture.
    pub fn color(size: UVec2, format: Format) -> Self {
        Self { size, layers: None, colors: vec![format], depth: None, mipmaps: false }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.textures().map(|shape| shape.bytes()).sum()
    }

    /// The colour textures, then the depth texture.
    fn textures(&self) -> impl Iterator<Item = TextureShape> {
        let shape = |format, mipmaps| TextureShape { format, size: self.size, layers: self.layers, mipmaps };
        self.colors
            .iter()
            .map(move |&format| shape(format, self.mipmaps))
            .chain(self.depth.map(|format| shape(format, false)))
    }
}

/// Textures with a framebuffer for each layer.
pub struct Target {
    gl: Gl,
    shape: TargetShape,
    textures: Vec<Texture>,
    framebuffers: Vec<glow::Framebuffer>,
}

impl Target {
    /// Allocates a target whose contents are undefined.
    pub fn new(gl: &Gl, shape: TargetShape) -> Result<Self, GlError> {
        let textures = shape.textures().map(|shape| Texture::new(gl, shape)).collect::<Result<_, _>>()?;
        let color_points: Vec<u32> = (glow::COLOR_ATTACHMENT0..).take(shape.colors.len()).collect();
        let mut target = Self { gl: gl.clone(), shape, textures, framebuffers: Vec::new() };
        let api = gl.api();
        for layer in 0..target.shape.layers.unwrap_or(1) {
            // SAFETY: see the module's docs.
            let status = unsafe {
                target.framebuffers.push(api.create_framebuffer().map_err(GlError::Driver)?);
                api.bind_framebuffer(glow::FRAMEBUFFER, target.framebuffers.last().copied());
                for (texture, &point) in
                    target.textures.iter().zip(color_points.iter().chain(&[glow::DEPTH_ATTACHMENT]))
                {
                    match target.shape.layers {
                        Some(_) => {
                            api.framebuffer_texture_layer(glow::FRAMEBUFFER, point, Some(texture.name), 0, layer as i32)
                        }
                        None => api.framebuffer_texture(glow::FRAMEBUFFER, point, Some(texture.name), 0),
                    }
                }
                // Before 4.1 a framebuffer is incomplete if these name a missing attachment.
                api.draw_buffers(if color_points.is_empty() { &[glow::NONE] } else { &color_points });
                api.read_buffer(color_points.first().copied().unwrap_or(glow::NONE));
                api.check_framebuffer_status(glow::FRAMEBUFFER)
            };
            if status != glow::FRAMEBUFFER_COMPLETE {
                return Err(GlError::Driver(format!("cannot draw into {:?} (status {status:#06x})", target.shape)));
            }
        }
        gl.check().map(|()| target)
    }

    /// Its shape.
    pub fn shape(&self) -> &TargetShape {
        &self.shape
    }

    /// The colour texture for one output.
    pub fn color(&self, output: usize) -> &Texture {
        &self.textures[output]
    }

    /// The depth texture, which the shape must have.
    pub fn depth(&self) -> &Texture {
        &self.textures[self.shape.colors.len()]
    }

    /// Directs drawing to one layer, and resets the raster state.
    pub fn begin(&self, layer: u32) {
        // SAFETY: see the module's docs.
        unsafe {
            self.gl.api().bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffers[layer as usize]));
            self.gl.api().viewport(0, 0, self.shape.size.x as i32, self.shape.size.y as i32);
        }
        self.gl.set_raster(Raster::default());
    }

    /// Like [`Self::begin`], and clears colours to 0 and depth to 1.
    pub fn begin_cleared(&self, layer: u32) {
        self.begin(layer);
        let api = self.gl.api();
        // SAFETY: see the module's docs. Each slice is as long as its buffer's texel.
        unsafe {
            for (output, format) in (0..).zip(&self.shape.colors) {
                if format.is_integer() {
                    api.clear_buffer_u32_slice(glow::COLOR, output, &[0; 4]);
                } else {
                    api.clear_buffer_f32_slice(glow::COLOR, output, &[0.0; 4]);
                }
            }
            if self.shape.depth.is_some() {
                api.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
            }
        }
    }

    /// Begins this target, and runs `draw` with the depth buffer of `lender` attached to it. The two must
    /// have one size, and this one no depth buffer of its own.
    pub fn with_depth_of<T>(&self, lender: &Self, draw: impl FnOnce() -> T) -> T {
        assert!(self.shape.depth.is_none() && self.shape.size == lender.shape.size);
        let attach = |texture| {
            self.begin(0);
            // SAFETY: see the module's docs.
            unsafe { self.gl.api().framebuffer_texture(glow::FRAMEBUFFER, glow::DEPTH_ATTACHMENT, texture, 0) }
        };
        attach(Some(lender.depth().name));
        let result = draw();
        attach(None);
        result
    }

    /// A region of the first colour texture's first layer, top row first.
    pub fn read<T: Pod>(&self, region: Rect) -> Vec<T> {
        let layout = self.shape.colors[0].layout();
        assert_eq!(size_of::<T>(), layout.bytes);
        let (width, height) = (region.size.x as usize, region.size.y as usize);
        let [left, bottom, ..] = region.bottom_up(self.shape.size.y);
        let mut pixels = bytemuck::zeroed_vec::<T>(width * height);
        let api = self.gl.api();
        // SAFETY: see the module's docs. `pixels` holds the region exactly, with unpadded rows.
        unsafe {
            api.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffers[0]));
            api.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            let data = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
            api.read_pixels(left, bottom, width as i32, height as i32, layout.channels, layout.component, data);
        }
        for row in 0..height / 2 {
            let (upper, lower) = pixels.split_at_mut((height - 1 - row) * width);
            upper[row * width..][..width].swap_with_slice(&mut lower[..width]);
        }
        pixels
    }

    /// The whole of the first colour texture's first layer, top row first.
    pub fn read_all<T: Pod>(&self) -> Vec<T> {
        self.read(Rect::whole(self.shape.size))
    }

    /// Copies a region into another target, scaling without interpolation.
    pub fn copy_to(&self, from: Rect, other: &Self, to: Rect) {
        self.blit(from, Some(other.framebuffers[0]), to.bottom_up(other.shape.size.y));
    }

    /// Copies a region into the window, whose size is `window_size`, scaling without interpolation.
    pub fn copy_to_window(&self, from: Rect, window_size: UVec2, to: Rect) {
        self.blit(from, None, to.bottom_up(window_size.y));
    }

    fn blit(&self, from: Rect, destination: Option<glow::Framebuffer>, to: [i32; 4]) {
        self.gl.set_raster(Raster::default());
        let (api, from) = (self.gl.api(), from.bottom_up(self.shape.size.y));
        // SAFETY: see the module's docs.
        unsafe {
            api.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffers[0]));
            api.bind_framebuffer(glow::DRAW_FRAMEBUFFER, destination);
            api.blit_framebuffer(
                from[0],
                from[1],
                from[2],
                from[3],
                to[0],
                to[1],
                to[2],
                to[3],
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        for &framebuffer in &self.framebuffers {
            // SAFETY: see the module's docs.
            unsafe { self.gl.api().delete_framebuffer(framebuffer) }
        }
    }
}
