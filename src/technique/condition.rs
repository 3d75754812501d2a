//! What a control may depend on, and so be greyed out for want of.

use serde::Deserialize;

/// Another parameter of the same section has one of some values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    /// That parameter's name.
    pub parameter: String,
    /// The values, as they print.
    pub any_of: Vec<String>,
}

/// A fact about the light or the variant on which a control can depend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Circumstance {
    /// The light is a sun.
    Sun,
    /// The light is a spot or a point.
    Lamp,
    /// The light is a spot.
    Spot,
    /// The light is a sun or a spot.
    Aimed,
    /// The light has a position: it is a lamp, or a sun whose frustum is measured from there.
    Placed,
    /// The filter compares depths texel by texel.
    Taps,
    /// The filter goes by stored depths, and tests no triangles.
    Depths,
    /// The filter reads an encoded and blurred map.
    Encoded,
    /// The GPU may interpolate that encoded map.
    Filterable,
    /// The map is fitted to the camera.
    ViewFit,
    /// There are several cascades.
    Cascades,
    /// Shadows end at a set distance.
    Distance,
}

impl Circumstance {
    /// Why a control that depends on this is greyed out.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Sun => "it applies to a sun only",
            Self::Lamp => "it applies to spot and point lights only",
            Self::Spot => "it applies to a spot light only",
            Self::Aimed => "it does not apply to a point light",
            Self::Placed => "a sun's position matters only with map.fit=manual",
            Self::Taps => "this filter makes no comparison per texel",
            Self::Depths => "this filter tests triangles instead of depths",
            Self::Encoded => "this filter reads no prefiltered map",
            Self::Filterable => "the GPU cannot interpolate this filter's map",
            Self::ViewFit => "the map does not follow the camera",
            Self::Cascades => "there is only one cascade",
            Self::Distance => "shadows reach everything in view",
        }
    }
}
