//! The colours of each view and what they mean. Shaders, the window and screenshots all take them from here.

use glam::{UVec2, Vec3};

use super::{RenderError, Renderer};
use crate::study::{Layout, Pane, Shot, Study, View};

// Okabe and Ito's palette, whose colours stay apart under the common kinds of colour blindness.
const ORANGE: [u8; 3] = [230, 159, 0];
const SKY: [u8; 3] = [86, 180, 233];
const GREEN: [u8; 3] = [0, 158, 115];
const YELLOW: [u8; 3] = [240, 228, 66];
const BLUE: [u8; 3] = [0, 114, 178];
const VERMILION: [u8; 3] = [213, 94, 0];
const PURPLE: [u8; 3] = [204, 121, 167];
const WHITE: [u8; 3] = [235, 235, 235];

/// One colour of a legend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Swatch {
    /// In sRGB.
    pub color: [u8; 3],
    /// What it stands for.
    pub label: String,
}

/// The meaning of a view's colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    /// What the colours measure.
    pub title: &'static str,
    /// In the order that the view's shader numbers them.
    pub swatches: Vec<Swatch>,
}

impl Legend {
    /// The colours of cascades, faces and variants, by position.
    pub const SERIES: [[u8; 3]; 8] = [ORANGE, SKY, GREEN, PURPLE, YELLOW, BLUE, VERMILION, WHITE];

    /// The legend of what `study` shows in panes of `size`, if it needs one.
    pub fn for_frame(
        renderer: &mut Renderer,
        study: &Study,
        shot: &Shot,
        size: UVec2,
    ) -> Result<Option<Self>, RenderError> {
        Ok(match study.display.view {
            View::Truth => None,
            _ if study.display.layout == Layout::Difference => {
                let name =
                    |pane| if let Pane::Variant(index) = pane { Pane::letter(index) } else { "truth".to_owned() };
                Some(Self::difference(study.pair().map(name)))
            }
            View::Error => Some(Self::error()),
            View::Density => Some(Self::density()),
            View::Blockers => Some(Self::blockers()),
            View::Penumbra => Some(Self::penumbra()),
            View::Cascades | View::Map | View::Frustum => {
                let mut layers = 0;
                for pane in study.panes() {
                    if let Pane::Variant(index) = pane {
                        layers = layers.max(renderer.shadow(shot, &study.variants()[index], size)?.fit().layers.len());
                    }
                }
                (layers > 1).then(|| Self::layers(layers))
            }
            _ => None,
        })
    }

    /// The error classes in their order of precedence, then the terminator, then the hatching.
    pub fn error() -> Self {
        let classes =
            [(YELLOW, "detachment"), (WHITE, "edge"), (VERMILION, "acne"), (SKY, "leak"), (BLUE, "terminator")];
        Self::new("Error", classes.into_iter().chain([([56; 3], "not scored (hatched)")]))
    }

    pub(super) fn difference(names: [String; 2]) -> Self {
        Self::new("Darker in", [ORANGE, SKY].into_iter().zip(names))
    }

    pub(super) fn density() -> Self {
        Self::new(
            "Texels along a pixel",
            [(VERMILION, "1/4 or fewer"), (ORANGE, "1/2"), (WHITE, "1"), (SKY, "2"), (BLUE, "4 or more")],
        )
    }

    pub(super) fn blockers() -> Self {
        Self::ramp("Blocker distance over view depth", ["1/256 or less", "1/64", "1/16", "1/4", "1 or more"])
    }

    pub(super) fn penumbra() -> Self {
        Self::ramp("Penumbra radius in texels", ["1 or less", "4", "16", "64", "256 or more"])
    }

    pub(super) fn layers(count: usize) -> Self {
        Self::new("Cascade or face", Self::SERIES.into_iter().zip(1..=count))
    }

    /// For `legend_colors` in `shaders/lib/pane.glsl`.
    pub(super) fn colors(&self) -> Vec<Vec3> {
        self.swatches.iter().map(|swatch| Vec3::from(swatch.color.map(f32::from)) / 255.0).collect()
    }

    /// Five rising steps of what soft filters find, and the grey where they find nothing.
    fn ramp(title: &'static str, labels: [&str; 5]) -> Self {
        let steps = [BLUE, SKY, WHITE, ORANGE, VERMILION].into_iter().zip(labels);
        Self::new(title, steps.chain([([115; 3], "no blocker, or not a soft filter")]))
    }

    fn new(title: &'static str, swatches: impl IntoIterator<Item = ([u8; 3], impl ToString)>) -> Self {
        Self {
            title,
            swatches: swatches.into_iter().map(|(color, label)| Swatch { color, label: label.to_string() }).collect(),
        }
    }
}
