//! Where each pane goes in a picture.

use glam::UVec2;

use crate::gl::Rect;
use crate::study::{Layout, Pane, Study, View};

/// The pixels between neighbouring panes.
const GAP: u32 = 2;

/// What fills part of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// One pane, in the study's view.
    Pane(Pane),
    /// The difference of two.
    Difference([Pane; 2]),
}

impl Content {
    /// Its label.
    pub fn label(self, study: &Study) -> String {
        match self {
            Self::Pane(pane) => study.label(pane),
            Self::Difference([first, second]) => format!("{}   against   {}", study.label(first), study.label(second)),
        }
    }
}

/// A part of one pane, and its place in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// What is shown.
    pub content: Content,
    /// The part of it that shows.
    pub from: Rect,
    /// Where that goes. It has the same size.
    pub to: Rect,
}

/// A study's layout at one size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    /// All panes have this size, so that they share one camera, surface buffer and truth.
    pub pane_size: UVec2,
    /// None is empty, and none overlaps another.
    pub placements: Vec<Placement>,
}

impl Arrangement {
    /// Lays `study` out in a picture of `size`.
    pub fn new(study: &Study, size: UVec2) -> Self {
        let panes = study.panes();
        let in_place = |content, region| Placement { content, from: region, to: region };
        let placements = match (study.display.layout, &panes[..]) {
            (Layout::Difference, &[first, second]) => {
                vec![in_place(Content::Difference([first, second]), Rect::whole(size))]
            }
            (Layout::Wipe, &[left, right]) => {
                let split = (study.display.wipe * f64::from(size.x)).round() as u32;
                let left = in_place(Content::Pane(left), Rect::whole(size.with_x(split)));
                let right = in_place(
                    Content::Pane(right),
                    Rect { origin: UVec2::new(split, 0), size: size.with_x(size.x - split) },
                );
                [left, right].into_iter().filter(|placement| placement.to.size.x > 0).collect()
            }
            (Layout::Grid, _) if study.display.view != View::Truth => {
                return Self::grid(&panes, (panes.len() as f32).sqrt().ceil() as u32, size);
            }
            _ => return Self::grid(&panes, panes.len() as u32, size),
        };
        Self { pane_size: size, placements }
    }

    /// The placement under a pixel of the picture, and that pixel in its pane.
    pub fn locate(&self, pixel: UVec2) -> Option<(&Placement, UVec2)> {
        let placement = self.placements.iter().find(|placement| placement.to.contains(pixel))?;
        Some((placement, pixel - placement.to.origin + placement.from.origin))
    }

    fn grid(panes: &[Pane], columns: u32, size: UVec2) -> Self {
        let cells = UVec2::new(columns, (panes.len() as u32).div_ceil(columns));
        let pane_size = ((size + GAP) / cells).saturating_sub(UVec2::splat(GAP)).max(UVec2::ONE);
        let place = |(index, &pane): (u32, &Pane)| {
            let to = Rect { origin: UVec2::new(index % columns, index / columns) * (pane_size + GAP), size: pane_size };
            to.end().cmple(size).all().then_some(Placement {
                content: Content::Pane(pane),
                from: Rect::whole(pane_size),
                to,
            })
        };
        Self { pane_size, placements: (0..).zip(panes).filter_map(place).collect() }
    }
}
