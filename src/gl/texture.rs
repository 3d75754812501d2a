//! Textures, and how they are sampled.

use glam::UVec2;
use glow::HasContext as _;

use super::{Gl, GlError};
use crate::scene::Wrap;

/// How a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are OpenGL's")]
pub enum Format {
    Rgba8,
    Srgb8Alpha8,
    R16,
    Rg16,
    Rgba16,
    Rg16F,
    Rgba16F,
    R32F,
    Rg32F,
    Rgba32F,
    R32Ui,
    Rg32Ui,
    Rgba32Ui,
    Depth16,
    Depth24,
    Depth32F,
    /// [`Self::SAMPLE_COUNT`] depths in each texel of a plain 2D texture.
    Depth24Multisampled,
}

/// A format as OpenGL spells it.
pub(super) struct Layout {
    internal: u32,
    pub channels: u32,
    pub component: u32,
    pub bytes: usize,
}

impl Format {
    /// The samples in a multisampled texel, which every desktop GPU can draw.
    pub const SAMPLE_COUNT: usize = 4;

    pub(super) fn layout(self) -> Layout {
        use glow::{DEPTH_COMPONENT, FLOAT, HALF_FLOAT, RED, RG, RGBA, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
        let (internal, channels, component, bytes) = match self {
            Self::Rgba8 => (glow::RGBA8, RGBA, UNSIGNED_BYTE, 4),
            Self::Srgb8Alpha8 => (glow::SRGB8_ALPHA8, RGBA, UNSIGNED_BYTE, 4),
            Self::R16 => (glow::R16, RED, UNSIGNED_SHORT, 2),
            Self::Rg16 => (glow::RG16, RG, UNSIGNED_SHORT, 4),
            Self::Rgba16 => (glow::RGBA16, RGBA, UNSIGNED_SHORT, 8),
            Self::Rg16F => (glow::RG16F, RG, HALF_FLOAT, 4),
            Self::Rgba16F => (glow::RGBA16F, RGBA, HALF_FLOAT, 8),
            Self::R32F => (glow::R32F, RED, FLOAT, 4),
            Self::Rg32F => (glow::RG32F, RG, FLOAT, 8),
            Self::Rgba32F => (glow::RGBA32F, RGBA, FLOAT, 16),
            Self::R32Ui => (glow::R32UI, glow::RED_INTEGER, UNSIGNED_INT, 4),
            Self::Rg32Ui => (glow::RG32UI, glow::RG_INTEGER, UNSIGNED_INT, 8),
            Self::Rgba32Ui => (glow::RGBA32UI, glow::RGBA_INTEGER, UNSIGNED_INT, 16),
            Self::Depth16 => (glow::DEPTH_COMPONENT16, DEPTH_COMPONENT, UNSIGNED_SHORT, 2),
            // Drivers pad 24 bits to 32.
            Self::Depth24 => (glow::DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT, 4),
            Self::Depth32F => (glow::DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT, 4),
            Self::Depth24Multisampled => {
                (glow::DEPTH_COMPONENT24, DEPTH_COMPONENT, UNSIGNED_INT, 4 * Self::SAMPLE_COUNT)
            }
        };
        Layout { internal, channels, component, bytes }
    }

    pub(super) fn is_integer(self) -> bool {
        matches!(self, Self::R32Ui | Self::Rg32Ui | Self::Rgba32Ui)
    }
}

/// Everything about a texture but its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureShape {
    /// How a texel is stored.
    pub format: Format,
    /// Width and height.
    pub size: UVec2,
    /// The length of a 2D array, or none for a plain 2D texture.
    pub layers: Option<u32>,
    /// Whether it will be given mipmaps.
    pub mipmaps: bool,
}

impl TextureShape {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        let base = self.size.x as usize
            * self.size.y as usize
            * self.layers.unwrap_or(1) as usize
            * self.format.layout().bytes;
        if self.mipmaps { base + base / 3 } else { base }
    }

    fn target(&self) -> u32 {
        match (self.format, self.layers) {
            (Format::Depth24Multisampled, _) => glow::TEXTURE_2D_MULTISAMPLE,
            (_, Some(_)) => glow::TEXTURE_2D_ARRAY,
            (_, None) => glow::TEXTURE_2D,
        }
    }
}

/// An owned texture.
pub struct Texture {
    gl: Gl,
    pub(super) name: glow::Texture,
    pub(super) shape: TextureShape,
}

impl Texture {
    /// Allocates a texture whose contents are undefined.
    pub fn new(gl: &Gl, shape: TextureShape) -> Result<Self, GlError> {
        let (side, limit) = (shape.size.max_element(), gl.info().max_texture_side);
        if side > limit {
            return Err(GlError::TooLarge { side, limit });
        }
        let Layout { internal, channels, component, .. } = shape.format.layout();
        let (api, [width, height]) = (gl.api(), shape.size.as_ivec2().to_array());
        let nothing = glow::PixelUnpackData::Slice(None);
        // SAFETY: see the module's docs.
        unsafe {
            let texture = Self { gl: gl.clone(), name: api.create_texture().map_err(GlError::Driver)?, shape };
            texture.bind();
            if shape.format == Format::Depth24Multisampled {
                let samples = Format::SAMPLE_COUNT as i32;
                api.tex_image_2d_multisample(shape.target(), samples, internal as i32, width, height, true);
                return gl.check().map(|()| texture);
            }
            // Before the storage is made, or the driver guesses how many levels need room, and copies if it is wrong.
            let last_level = if shape.mipmaps { side.ilog2() } else { 0 };
            api.tex_parameter_i32(shape.target(), glow::TEXTURE_MAX_LEVEL, last_level as i32);
            match shape.layers {
                Some(layers) => api.tex_image_3d(
                    shape.target(),
                    0,
                    internal as i32,
                    width,
                    height,
                    layers as i32,
                    0,
                    channels,
                    component,
                    nothing,
                ),
                None => {
                    api.tex_image_2d(shape.target(), 0, internal as i32, width, height, 0, channels, component, nothing)
                }
            }
            gl.check().map(|()| texture)
        }
    }

    /// Fills one level of a plain 2D texture, the row at v = 0 first.
    pub fn fill(&self, level: u32, texels: &[u8]) {
        let size = (self.shape.size >> level).max(UVec2::ONE);
        let level_shape = TextureShape { size, mipmaps: false, ..self.shape };
        assert!(self.shape.layers.is_none() && texels.len() == level_shape.bytes());
        let Layout { internal, channels, component, .. } = self.shape.format.layout();
        let (api, [width, height]) = (self.gl.api(), size.as_ivec2().to_array());
        let texels = glow::PixelUnpackData::Slice(Some(texels));
        self.bind();
        // SAFETY: see the module's docs. The length of `texels` is checked above.
        unsafe {
            api.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            // Only the largest level is there to begin with.
            match level as i32 {
                0 => api.tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, width, height, channels, component, texels),
                level => api.tex_image_2d(
                    glow::TEXTURE_2D,
                    level,
                    internal as i32,
                    width,
                    height,
                    0,
                    channels,
                    component,
                    texels,
                ),
            }
        }
    }

    /// Rebuilds the smaller levels from the largest, if the shape has any.
    pub fn generate_mipmaps(&self) {
        if self.shape.mipmaps {
            self.bind();
            // SAFETY: see the module's docs.
            unsafe { self.gl.api().generate_mipmap(self.shape.target()) }
        }
    }

    pub(super) fn bind(&self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().bind_texture(self.shape.target(), Some(self.name)) }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().delete_texture(self.name) }
    }
}

/// How texels are combined in a lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filtering {
    /// The nearest texel of the largest level.
    Nearest,
    /// Four texels of the largest level.
    Linear,
    /// Four depth comparisons, each passing at or before the stored depth.
    Compare,
    /// Trilinear when minified.
    Mipmapped {
        /// Whether magnification takes the nearest texel.
        blocky: bool,
        /// The most samples along the footprint's long axis; 1 for none.
        anisotropy: u32,
    },
}

/// The state of a sampler object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// How texels are combined.
    pub filtering: Filtering,
    /// Along u and v.
    pub wrap: [Wrap; 2],
}

impl Sampling {
    /// For `texelFetch`.
    pub const NEAREST: Self = Self::clamped(Filtering::Nearest);

    /// `filtering`, clamped to the edge.
    pub const fn clamped(filtering: Filtering) -> Self {
        Self { filtering, wrap: [Wrap::Clamp; 2] }
    }

    pub(super) fn create(self, gl: &Gl) -> Option<glow::Sampler> {
        let api = gl.api();
        // SAFETY: see the module's docs.
        let sampler = unsafe { api.create_sampler() }.ok()?;
        // SAFETY: see the module's docs.
        let set = |name, value: u32| unsafe { api.sampler_parameter_i32(sampler, name, value as i32) };
        let (minify, magnify) = match self.filtering {
            Filtering::Nearest => (glow::NEAREST, glow::NEAREST),
            Filtering::Linear => (glow::LINEAR, glow::LINEAR),
            Filtering::Compare => {
                set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
                set(glow::TEXTURE_COMPARE_FUNC, glow::LEQUAL);
                (glow::LINEAR, glow::LINEAR)
            }
            Filtering::Mipmapped { blocky, anisotropy } => {
                let anisotropy = anisotropy.min(gl.info().max_anisotropy);
                if anisotropy > 1 {
                    set(glow::TEXTURE_MAX_ANISOTROPY, anisotropy);
                }
                (glow::LINEAR_MIPMAP_LINEAR, if blocky { glow::NEAREST } else { glow::LINEAR })
            }
        };
        set(glow::TEXTURE_MIN_FILTER, minify);
        set(glow::TEXTURE_MAG_FILTER, magnify);
        for (name, wrap) in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T].into_iter().zip(self.wrap) {
            let mode = match wrap {
                Wrap::Repeat => glow::REPEAT,
                Wrap::Mirror => glow::MIRRORED_REPEAT,
                Wrap::Clamp => glow::CLAMP_TO_EDGE,
            };
            set(name, mode);
        }
        Some(sampler)
    }
}
