//! Turns a study's panes into pictures.

use std::rc::Rc;

use glam::UVec2;
use image::RgbaImage;

use super::lighting::Lights;
use super::pass::{
    Diagram, DiagramPass, MapViewPass, Screen, ShadedPass, Source, SupersampledPass, SurfacePass, Surfaces,
    VisibilityPass,
};
use super::{Arrangement, Content, Placement, Reference, RenderError, Renderer, Viewport};
use crate::gl::{Rect, Target};
use crate::study::{Pane, Shot, Study, View};

/// The longest side of a tile in which a saved picture is drawn, in samples.
const CAPTURE_TILE_SIDE: u32 = 2048;
/// What shows between panes.
const GUTTER: [u8; 4] = [18, 19, 22, 255];

/// The truth, where it is known yet, at the size of a pane.
#[derive(Clone, Debug, Default)]
pub struct References {
    /// For the truth's own pane.
    pub truth: Option<Reference>,
    /// For each variant's error view, since each has its own edge band.
    pub by_variant: Vec<Option<Reference>>,
}

/// What one picture shows.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// The variants, the layout and the view.
    pub study: &'a Study,
    /// The scene, the camera and the lights.
    pub shot: &'a Shot,
    /// The truth. A pane that lacks it shows no shadows, and an error view no error.
    pub references: &'a References,
}

impl Renderer {
    /// Draws what has changed of a frame, and returns each placement with the picture that it shows.
    pub fn draw(
        &mut self,
        frame: Frame<'_>,
        arrangement: &Arrangement,
    ) -> Result<Vec<(Placement, Rc<Target>)>, RenderError> {
        self.cache.next_frame();
        let viewport = Viewport::new(frame.shot.camera, arrangement.pane_size);
        arrangement
            .placements
            .iter()
            .map(|&placement| Ok((placement, self.content(frame, placement.content, viewport)?)))
            .collect()
    }

    /// The whole of one pane or difference, whether or not the layout shows it.
    pub fn draw_content(&mut self, frame: Frame<'_>, content: Content, size: UVec2) -> Result<Rc<Target>, RenderError> {
        self.content(frame, content, Viewport::new(frame.shot.camera, size))
    }

    /// A frame as an image, drawn in tiles so that any size fits in memory.
    pub fn capture(&mut self, frame: Frame<'_>, size: UVec2) -> Result<RgbaImage, RenderError> {
        let arrangement = Arrangement::new(frame.study, size);
        let mut image = RgbaImage::from_pixel(size.x, size.y, GUTTER.into());
        let pixels: &mut [[u8; 4]] = bytemuck::cast_slice_mut(&mut image);
        let tile_side = CAPTURE_TILE_SIDE / frame.study.display.supersample;
        // Tile by tile, so that the panes share each tile's surface buffer.
        for tile in Viewport::new(frame.shot.camera, arrangement.pane_size).tiles(tile_side) {
            self.cache.next_frame();
            for &Placement { content, from, to } in &arrangement.placements {
                let (origin, end) = (tile.region.origin.max(from.origin), tile.region.end().min(from.end()));
                if origin.cmplt(end).all() {
                    let shown = Rect { origin: origin - tile.region.origin, size: end - origin };
                    let (tile, corner) =
                        (self.content(frame, content, tile)?.read(shown), to.origin + origin - from.origin);
                    for (y, row) in (corner.y as usize..).zip(tile.chunks_exact(shown.size.x as usize)) {
                        pixels[y * size.x as usize + corner.x as usize..][..row.len()].copy_from_slice(row);
                    }
                }
            }
        }
        Ok(image)
    }

    fn content(&mut self, frame: Frame<'_>, content: Content, viewport: Viewport) -> Result<Rc<Target>, RenderError> {
        let Frame { study, shot, references } = frame;
        let sized =
            |reference: Option<&Reference>| reference.filter(|reference| reference.size() == viewport.size).cloned();
        let surface = SurfacePass::new(shot, viewport, Surfaces::Scored, self.glsl(shot)?);
        let mut visibility = |pane| {
            let source = match pane {
                Pane::Variant(index) => {
                    Source::Map(Box::new(self.shadow(shot, &study.variants()[index], viewport.size)?))
                }
                Pane::Truth => sized(references.truth.as_ref()).map_or(Source::Unshadowed, Source::Truth),
            };
            Ok::<_, RenderError>(VisibilityPass(Screen {
                surface: surface.clone(),
                source,
                lights: Lights::reach_of(shot),
            }))
        };
        let (pane, visibility) = match content {
            Content::Pane(pane) => (pane, visibility(pane)?),
            Content::Difference([first, second]) => {
                let pass = DiagramPass {
                    visibility: visibility(first)?,
                    diagram: Diagram::Difference(Box::new(visibility(second)?)),
                };
                return self.output(&pass);
            }
        };
        let diagram = match (study.display.view, pane, &visibility.0.source) {
            (View::Mask | View::Truth, ..) => Diagram::Mask,
            (View::Error, Pane::Variant(index), _) => {
                Diagram::Error(sized(references.by_variant.get(index).and_then(Option::as_ref)))
            }
            (View::Error, Pane::Truth, _) => Diagram::Error(sized(references.truth.as_ref())),
            (View::Texels, Pane::Variant(_), _) => Diagram::Texels,
            (View::Density, Pane::Variant(_), _) => Diagram::Density,
            (View::Cascades, Pane::Variant(_), _) => Diagram::Cascades,
            (View::Blockers, Pane::Variant(_), _) => Diagram::Blockers,
            (View::Penumbra, Pane::Variant(_), _) => Diagram::Penumbra,
            (View::Map, _, Source::Map(shadow)) => {
                return self.output(&MapViewPass { shadow: (**shadow).clone(), viewport });
            }
            (view, ..) => {
                // The truth is known only at the centres of pixels, on the surfaces that are scored.
                let is_traced = pane == Pane::Truth;
                let surface = if is_traced {
                    surface
                } else {
                    SurfacePass::new(shot, viewport, Surfaces::Opaque, surface.version)
                };
                let screen = Screen { surface, source: visibility.0.source, lights: Lights::of(shot) };
                let shaded = ShadedPass { screen, frusta: view == View::Frustum };
                return match study.display.supersample {
                    factor @ 2.. if view == View::Shaded && !is_traced => {
                        self.output(&SupersampledPass { shaded, factor })
                    }
                    _ => self.output(&shaded),
                };
            }
        };
        self.output(&DiagramPass { visibility, diagram })
    }
}
