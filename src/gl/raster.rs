//! Fixed-function state, always set whole so that no pass inherits another's.

use glow::HasContext as _;

use super::Gl;

/// Which triangles are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// None.
    #[default]
    Nothing,
    /// Those that face the viewer.
    Front,
    /// Those that face away.
    Back,
}

/// Which fragments the depth buffer lets through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DepthTest {
    /// All of them.
    #[default]
    Off,
    /// The nearest so far, which writes its depth.
    Nearest,
    /// Those on pixels that a triangle has reached, whatever their own depth.
    OnDrawn,
    /// Those on pixels that are still as they were cleared, whatever their own depth.
    OnBackground,
}

/// How triangles become pixels. The default covers pixels unconditionally.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Raster {
    /// Which triangles are dropped.
    pub cull: Cull,
    /// Whether front faces are clockwise, as under a mirroring transform.
    pub mirrored: bool,
    /// Which fragments the depth buffer lets through.
    pub depth_test: DepthTest,
    /// The slope factor and constant units of the polygon offset.
    pub polygon_offset: [f32; 2],
    /// Whether colours are premultiplied by alpha and laid over what is there.
    pub blend: bool,
}

impl Gl {
    /// Applies `raster` to the draws that follow.
    pub fn set_raster(&self, raster: Raster) {
        let api = self.api();
        let switches = [
            (glow::BLEND, raster.blend),
            (glow::CULL_FACE, raster.cull != Cull::Nothing),
            (glow::DEPTH_TEST, raster.depth_test != DepthTest::Off),
            (glow::DITHER, false),
            // Shaders encode sRGB themselves, whatever kind of framebuffer the driver gave.
            (glow::FRAMEBUFFER_SRGB, false),
            (glow::POLYGON_OFFSET_FILL, raster.polygon_offset != [0.0; 2]),
            (glow::SCISSOR_TEST, false),
        ];
        // A depth range that starts at 1 puts every fragment on the far plane, where the buffer was cleared to.
        let (comparison, writes_depth, range_start) = match raster.depth_test {
            DepthTest::Off | DepthTest::Nearest => (glow::LESS, true, 0.0),
            DepthTest::OnDrawn => (glow::GREATER, false, 1.0),
            DepthTest::OnBackground => (glow::LEQUAL, false, 1.0),
        };
        // SAFETY: see the module's docs.
        unsafe {
            for (capability, on) in switches {
                if on { api.enable(capability) } else { api.disable(capability) }
            }
            api.depth_func(comparison);
            api.depth_mask(writes_depth);
            api.depth_range_f64(range_start, 1.0);
            api.cull_face(if raster.cull == Cull::Front { glow::FRONT } else { glow::BACK });
            api.front_face(if raster.mirrored { glow::CW } else { glow::CCW });
            api.polygon_offset(raster.polygon_offset[0], raster.polygon_offset[1]);
            api.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
    }
}
