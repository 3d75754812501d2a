//! A variant resolved against a shot: its maps as stages, and what a shader needs to read them.

use std::rc::Rc;

use glam::{UVec2, Vec2};

use super::cache::Stage as _;
use super::fit::{FitInputs, MapFit, ViewInputs};
use super::pass::{DepthPass, DepthTiles, IrregularPass, PrefilterPass, SurfacePass, Surfaces, TriangleTable};
use super::{RenderError, Renderer, Viewport};
use crate::gl::{Filtering, Program, Sampling, Target};
use crate::scene::{Camera, Light};
use crate::study::{CascadeSelection, Fit, Shot, Variant};
use crate::technique::{Circumstance, Configured, Constant, Hook, Need};

/// The most that one variant's maps may take. A software renderer would sooner be killed than refuse.
const MAX_MAP_BYTES: usize = 4 << 30;

/// Everything that decides whether a point is lit.
#[derive(Clone, PartialEq)]
pub struct Shadow {
    pub(super) depth: DepthPass,
    pub(super) prefilter: Option<PrefilterPass>,
    /// Those that have an effect under this light.
    pub(super) techniques: Vec<Configured>,
    reach: f32,
    has_taps: bool,
    /// The memory of its sample lists, if it has any.
    sample_list_bytes: Option<usize>,
    noise_shift: Vec2,
    anisotropy: u32,
    light_size: f32,
    select_by_depth: bool,
    seam_blend: f32,
    /// The view depths over which shadows fade out.
    fade: Option<Vec2>,
    /// The camera that view depths are from, if any are used.
    fit_camera: Option<Camera>,
}

/// A shadow's maps, drawn.
pub struct Maps {
    depth: Rc<Target>,
    encoded: Option<Rc<Target>>,
    triangles: Option<Rc<Target>>,
}

impl Renderer {
    /// Fits `variant`'s maps for a picture of `size`. Only a fit to what is visible draws anything.
    pub fn shadow(&mut self, shot: &Shot, variant: &Variant, size: UVec2) -> Result<Shadow, RenderError> {
        let version = self.glsl(shot)?;
        let variant = &*variant.drawn_with(version);
        let meets = |circumstance| variant.meets(circumstance, shot.light.emitter.kind);
        let techniques: Vec<_> = variant
            .techniques()
            .iter()
            .filter(|used| used.technique().only.iter().copied().all(meets))
            .cloned()
            .collect();
        if let Some(newer) = techniques.iter().find(|used| used.technique().min_glsl > version) {
            return Err(RenderError::NeedsNewerGl(format!("`{}`", newer.technique().name)));
        }
        let needs = |need| techniques.iter().any(|used| used.technique().needs.contains(&need));
        let seen_by = |hook| techniques.iter().filter_map(|used| used.as_seen_by(&[hook])).collect();
        let (map, filter) = (&variant.map, variant.filter());
        let blur = if meets(Circumstance::Encoded) { variant.prefilter.blur } else { 0 };
        let reach = filter.reach() + blur as f32;
        let light = Light { size: if needs(Need::LightSize) { shot.light.size } else { 0.0 }, ..shot.light };
        let fit = self.fit(shot, variant, size, light, reach)?;
        let depth = DepthPass {
            scene: shot.scene.clone(),
            version,
            fit: fit.clone(),
            format: map.format,
            caster: variant.caster.clone(),
            biases: seen_by(Hook::BiasCaster),
            second_depth_biases: if meets(Circumstance::Depths) { seen_by(Hook::Store) } else { Vec::new() },
            triangle_ids: needs(Need::TriangleIds),
        };
        let mipmaps = variant.prefilter.mipmaps && meets(Circumstance::Filterable);
        let encoder = filter
            .encoding()
            .zip(filter.as_seen_by(&[Hook::Encode, Hook::Blend]))
            .filter(|_| meets(Circumstance::Encoded));
        let prefilter = encoder.map(|(encoding, filter)| PrefilterPass {
            depth: depth.clone(),
            filter,
            format: encoding.format,
            blur,
            mipmaps,
            multisampled: variant.prefilter.msaa,
        });
        let (has_cascades, has_sample_lists) = (fit.has_cascades(), needs(Need::SampleLists));
        let mut shadow = Shadow {
            depth,
            prefilter,
            techniques,
            reach,
            has_taps: meets(Circumstance::Taps),
            sample_list_bytes: None,
            noise_shift: Vec2::ZERO,
            anisotropy: variant.prefilter.anisotropy,
            light_size: shot.light.size,
            select_by_depth: has_cascades && map.selection == CascadeSelection::Depth,
            seam_blend: if has_cascades { map.blend as f32 } else { 0.0 },
            fade: map.distance.map(|distance| Vec2::new(1.0 - (map.fade as f32).max(1e-4), 1.0) * distance as f32),
            fit_camera: (has_cascades || map.distance.is_some()).then_some(shot.fit_camera),
        };
        if has_sample_lists {
            let surface = SurfacePass::new(shot, Viewport::new(shot.camera, size), Surfaces::Scored, version);
            shadow.sample_list_bytes = Some(IrregularPass { surface, shadow: shadow.clone() }.bytes());
        }
        match shadow.bytes() {
            bytes if bytes > MAX_MAP_BYTES => Err(RenderError::MapTooLarge { bytes, limit: MAX_MAP_BYTES }),
            _ => Ok(shadow),
        }
    }

    fn fit(
        &mut self,
        shot: &Shot,
        variant: &Variant,
        size: UVec2,
        light: Light,
        reach: f32,
    ) -> Result<Rc<MapFit>, RenderError> {
        let viewport = Viewport::new(shot.fit_camera, size);
        let view = match variant.map.fit {
            Fit::Scene | Fit::Manual => None,
            Fit::Frustum => Some(ViewInputs { viewport, tiles: None }),
            Fit::Visible => Some(DepthTiles::new(shot, viewport, self.glsl(shot)?).view_inputs(self)?),
        };
        let inputs = FitInputs { scene: shot.scene.clone(), light, map: variant.map.clone(), reach, view };
        if let Some(fit) = self.fits.find(&inputs) {
            return Ok(fit);
        }
        let scene = self.scene(&shot.scene)?;
        let clusters: Vec<_> = scene.survey.clusters.iter().map(|clusters| &clusters[..]).collect();
        let fit = Rc::new(inputs.fit(&clusters));
        Ok(self.fits.insert(inputs, fit))
    }
}

impl Shadow {
    /// Where the maps lie.
    pub fn fit(&self) -> &MapFit {
        &self.depth.fit
    }

    /// How far from a receiver, in texels, the filter and any blur read.
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// The count of positions in the maps.
    pub fn texels(&self) -> u64 {
        u64::from(self.fit().size).pow(2) * self.fit().layers.len() as u64
    }

    /// Everything stored for those positions.
    pub fn bytes(&self) -> usize {
        let parts = [
            Some(self.depth.shape().bytes()),
            self.depth.first_layer().map(|first| first.shape().bytes()),
            self.prefilter.as_ref().map(PrefilterPass::bytes),
            self.triangle_table().map(|table| table.shape().bytes()),
            self.sample_list_bytes,
        ];
        parts.into_iter().flatten().sum()
    }

    /// The same shadow with its screen-space noise moved by some pixels, as a camera's motion moves it
    /// over a surface.
    #[must_use]
    pub fn with_noise_shifted(self, noise_shift: Vec2) -> Self {
        Self { noise_shift, ..self }
    }

    /// The pass that traces the shadow rays of `surface`, if a technique asks for that.
    pub(super) fn irregular_pass(&self, surface: &SurfacePass) -> Option<IrregularPass> {
        // No technique takes part in it, so their sliders do not redo it.
        let shadow = || Self { techniques: Vec::new(), noise_shift: Vec2::ZERO, ..self.clone() };
        self.sample_list_bytes.map(|_| IrregularPass { surface: surface.clone(), shadow: shadow() })
    }

    fn triangle_table(&self) -> Option<TriangleTable> {
        self.depth.triangle_ids.then(|| TriangleTable(self.depth.scene.clone()))
    }

    pub(super) fn maps(&self, renderer: &mut Renderer) -> Result<Maps, RenderError> {
        Ok(Maps {
            depth: renderer.output(&self.depth)?,
            encoded: self.prefilter.as_ref().map(|prefilter| renderer.output(prefilter)).transpose()?,
            triangles: self.triangle_table().map(|table| renderer.output(&table)).transpose()?,
        })
    }

    /// The constants that `visibility` needs. Without a shadow they are those of the plainest.
    pub(super) fn constants(shadow: Option<&Self>) -> impl Iterator<Item = (&'static str, Constant)> {
        let holds = |test: fn(&Self) -> bool| Constant::from(shadow.is_some_and(test));
        MapFit::constants(shadow.map(Self::fit)).into_iter().chain([
            ("SELECT_BY_DEPTH", holds(|shadow| shadow.select_by_depth)),
            ("BLEND_SEAMS", holds(|shadow| shadow.seam_blend > 0.0)),
            ("FADE_WITH_DISTANCE", holds(|shadow| shadow.fade.is_some())),
            ("FILTER_HAS_TAPS", holds(|shadow| shadow.has_taps)),
            ("MIPMAPS", holds(|shadow| shadow.prefilter.as_ref().is_some_and(|prefilter| prefilter.mipmaps))),
        ])
    }

    /// Sets what it takes to find a point's layer, and its place there.
    pub(super) fn bind_projection(&self, program: &Program) {
        let fit = self.fit();
        fit.bind(program);
        if let Some(camera) = self.fit_camera {
            let (forward, at_origin) = (camera.forward(), camera.forward().dot(fit.origin - camera.position));
            program.set("view_depth_plane", &fit.axes.transpose_mul_vec3(forward).extend(at_origin));
        }
        let end = |slice: Vec2| Vec2::new(slice.y - self.seam_blend * (slice.y - slice.x), slice.y);
        program.set("cascade_ends", &fit.layers.iter().map(|layer| end(layer.view_depths)).collect::<Vec<_>>()[..]);
        program.set("seam_width", &(self.seam_blend * fit.size as f32 / 2.0));
    }

    /// Sets what `visibility` reads.
    pub(super) fn bind(&self, program: &Program, maps: &Maps) {
        self.bind_projection(program);
        program.set("filter_reach", &self.reach);
        program.set("light_size", &self.light_size);
        program.set("depth_step", &self.depth.depth_step());
        program.set("noise_shift", &self.noise_shift);
        program.set("shadow_fade", &self.fade.unwrap_or_default());

        program.set_texture("depth_map", maps.depth.depth(), Sampling::NEAREST);
        program.set_texture("depth_map_compared", maps.depth.depth(), Sampling::clamped(Filtering::Compare));
        if let Some(triangles) = &maps.triangles {
            program.set_texture("triangle_map", maps.depth.color(0), Sampling::NEAREST);
            program.set_texture("triangle_table", triangles.color(0), Sampling::NEAREST);
        }
        if let Some(encoded) = &maps.encoded {
            let mipmapped = Filtering::Mipmapped { blocky: false, anisotropy: self.anisotropy };
            program.set_texture(
                "encoded_map",
                encoded.color(0),
                Sampling::clamped(if encoded.shape().mipmaps { mipmapped } else { Filtering::Linear }),
            );
        }
    }
}
