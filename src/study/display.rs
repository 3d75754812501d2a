//! The keys that say what is shown, and the panes that follow from them.

use glam::UVec2;

use super::Study;
use crate::technique::{Range, Unit};

choice! {
    /// How panes share the picture.
    pub enum Layout {
        /// The active variant alone.
        Single = "single",
        /// Two panes either side of a line that can be dragged.
        Wipe = "wipe",
        /// Every pane, in a row.
        SideBySide = "side-by-side",
        /// Every pane, in rows and columns.
        Grid = "grid",
        /// One of two panes at a time.
        Flip = "flip",
        /// Where two panes' visibility differs.
        Difference = "difference",
    }
}

choice! {
    /// What each pane shows.
    pub enum View {
        /// The lit scene.
        Shaded = "shaded",
        /// The visibility term alone, as linear grey.
        Mask = "mask",
        /// The ray-traced visibility, as linear grey.
        Truth = "truth",
        /// Wrong pixels, coloured by class.
        Error = "error",
        /// The map's texel grid, laid on the scene.
        Texels = "texels",
        /// Texels per screen pixel.
        Density = "density",
        /// Each cascade or face in its own tint.
        Cascades = "cascades",
        /// How far away a soft filter found the blockers to be.
        Blockers = "blockers",
        /// How wide a soft filter made the penumbra.
        Penumbra = "penumbra",
        /// The shadow map itself.
        Map = "map",
        /// The outline of each cascade's or face's frustum.
        Frustum = "frustum",
    }
}

choice! {
    /// The pane that the active variant is compared with.
    pub enum Against {
        /// The first variant.
        A = "a",
        /// The second.
        B = "b",
        /// The third.
        C = "c",
        /// The fourth.
        D = "d",
        /// The ray-traced truth.
        Truth = "truth",
    }
}

choice! {
    /// The version of GLSL that shaders are compiled as.
    pub enum Shader {
        /// OpenGL 3.3.
        Glsl330 = "330",
        /// OpenGL 4.5.
        Glsl450 = "450",
    }
}

section! {
    /// What is shown.
    pub struct DisplaySettings in "display" {
        /// What each pane shows.
        view: View = View::Shaded, "View";
        /// How variants share the picture.
        layout: Layout = Layout::Single, "Layout";
        /// Whether the ray-traced truth is one more pane.
        truth: bool = false, "Truth pane";
        /// What the active variant is wiped, flipped or subtracted against. Auto takes the truth if it is shown,
        /// and else the neighbouring variant.
        against: Option<Against> = None, "Against".when("layout", &["wipe", "flip", "difference"]);
        /// Where the wipe stands, from the left.
        wipe: f64 = 0.5, "Wipe".between(0.0, 1.0).when("layout", &["wipe"]);
        /// Whether the flip shows its second pane.
        flipped: bool = false, "Flipped".when("layout", &["flip"]);
        /// Brightens or darkens the picture. At 0 the light is scaled to suit the display, whatever its units.
        exposure: f64 = 0.0, "Exposure".between(-8.0, 8.0).unit(Unit::Other("stops".to_owned()));
        /// The strength of the sky's light. At 0 shadows are black; too much hides their faults.
        ambient: f64 = 1.0, "Ambient".between(0.0, 4.0);
        /// Samples along each side of a pixel in the shaded view. More smooths silhouettes, at the square of the
        /// cost. Scores always use one sample.
        supersample: u32 = 1, "Supersampling".between(1.0, 4.0).when("view", &["shaded"]);
        /// The GLSL version that shaders are compiled as. Auto takes 450 where the driver has it.
        glsl: Option<Shader> = None, "GLSL";
    }
}

section! {
    /// Saved pictures.
    pub struct PictureSettings in "picture" {
        /// The width of a saved picture, and of what commands measure.
        width: u32 = 1280, "Width".range(Range::logarithmic(16.0, 16.0, 16384.0));
        /// Its height.
        height: u32 = 720, "Height".range(Range::logarithmic(16.0, 16.0, 16384.0));
        /// Whether panes are named and colours explained. Auto does so where there are several panes or a legend.
        labels: Option<bool> = None, "Labels";
    }
}

impl PictureSettings {
    /// Width and height.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }
}

/// Where one pane's shadows come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pane {
    /// The variant at this position.
    Variant(usize),
    /// The ray tracer.
    Truth,
}

impl Study {
    /// The panes that the layout shows, in order. A difference is of its two panes.
    pub fn panes(&self) -> Vec<Pane> {
        let display = &self.display;
        match display.layout {
            _ if display.view == View::Truth => vec![Pane::Truth],
            Layout::Single => vec![Pane::Variant(self.active)],
            Layout::SideBySide | Layout::Grid => {
                (0..self.variants.len()).map(Pane::Variant).chain(display.truth.then_some(Pane::Truth)).collect()
            }
            Layout::Wipe | Layout::Difference => self.pair().into(),
            Layout::Flip => vec![self.pair()[usize::from(display.flipped)]],
        }
    }

    /// The active variant and what it is compared with, in the order of their letters.
    pub fn pair(&self) -> [Pane; 2] {
        let active = Pane::Variant(self.active);
        let exists =
            |pane: &Pane| *pane != active && !matches!(*pane, Pane::Variant(index) if index >= self.variants.len());
        let chosen = self
            .display
            .against
            .map(|against| if against == Against::Truth { Pane::Truth } else { Pane::Variant(against as usize) });
        let neighbour = Pane::Variant(self.active.checked_sub(1).unwrap_or(1));
        let candidates = [chosen, self.display.truth.then_some(Pane::Truth), Some(neighbour)];
        let other = candidates.into_iter().flatten().find(exists).unwrap_or(Pane::Truth);
        [active.min(other), active.max(other)]
    }

    /// Makes the variant at `index` active without changing which panes show.
    pub fn activate_in_place(&mut self, index: usize) {
        let pair = self.pair();
        let previous = Against::ALL[..Against::Truth as usize].get(self.active).copied();
        self.activate(index);
        if pair.contains(&Pane::Variant(index)) && self.pair() != pair {
            self.display.against = previous;
        }
    }

    /// Shows or hides the truth's pane, and changes the layout if it must for that to be seen.
    pub fn show_truth(&mut self, is_shown: bool) {
        self.display.truth = is_shown;
        match self.display.layout {
            Layout::Single if is_shown => self.display.layout = Layout::Wipe,
            _ if !is_shown && self.variants.len() == 1 => self.display.layout = Layout::Single,
            _ => self.display.against = self.display.against.filter(|&against| !is_shown && against != Against::Truth),
        }
    }

    /// Whether the picture cannot be drawn without the ray tracer.
    pub fn shows_truth(&self) -> bool {
        self.display.view == View::Error || self.panes().contains(&Pane::Truth)
    }

    /// A pane's letter, if it has one, and its name.
    pub fn label(&self, pane: Pane) -> String {
        match pane {
            Pane::Variant(index) => format!("{}  {}", Pane::letter(index), self.variants[index].title()),
            Pane::Truth => "Ray-traced truth".to_owned(),
        }
    }
}

impl Pane {
    /// The letter of the variant at `index`, or its number once letters run out.
    pub fn letter(index: usize) -> String {
        ('A'..='Z').nth(index).map_or_else(|| (index + 1).to_string(), String::from)
    }
}
