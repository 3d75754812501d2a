//! What a technique's file declares.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::glsl::Module;
use super::{Circumstance, Condition, Parameter};

/// One GLSL file: a bias, a filter or a modifier.
#[derive(Debug)]
pub struct Technique {
    /// The file's stem, which is also the first part of its keys.
    pub name: String,
    /// Which layer of the shadow lookup it belongs to.
    pub role: Role,
    /// Its name in the panel.
    pub title: String,
    /// Its idea, and where it fails.
    pub summary: String,
    /// Who published it.
    pub credit: String,
    /// Its place in lists; lower comes first.
    pub order: i32,
    /// Its sliders and modes.
    pub parameters: Vec<Parameter>,
    /// The oldest GLSL that compiles it.
    pub min_glsl: GlslVersion,
    /// The built-in filter that stands in for it under an older GLSL, if any does.
    pub fallback: Option<String>,
    /// What it combines with: it does nothing unless all of these hold.
    pub only: Vec<Circumstance>,
    /// What Rust must produce for it.
    pub needs: Vec<Need>,
    /// How its encoded map is stored: the first whose conditions hold.
    pub encodings: Vec<Encoding>,
    /// The whole file.
    pub text: String,
    /// How far it reads from the receiver.
    pub(super) reach: Reach,
    /// Its code and parameters, with every symbol prefixed.
    pub(super) module: Module,
    /// A hash of the name and the text.
    pub(super) fingerprint: u64,
}

/// A distance in texels: a fixed number, plus some parameters times their weights.
#[derive(Debug)]
pub(super) struct Reach {
    pub texels: f64,
    /// Each parameter's position, and its weight.
    pub terms: Vec<(usize, f64)>,
}

impl Technique {
    /// The name in composed shaders of one of its symbols or parameters.
    pub fn symbol(&self, name: &str) -> String {
        prefixed(&self.name, name)
    }

    /// Whether it defines `hook`.
    pub fn has(&self, hook: Hook) -> bool {
        self.module.defines(&self.symbol(hook.function()))
    }

    /// Whether it moves the receiver, the caster or the stored depth, as a bias does and as the model of an engine does.
    pub fn is_biased(&self) -> bool {
        [Hook::Bias, Hook::BiasCaster, Hook::Store].into_iter().any(|hook| self.has(hook))
    }

    /// The positions of the parameters that widen its reach.
    pub fn widths(&self) -> impl Iterator<Item = usize> {
        self.reach.terms.iter().map(|&(index, _)| index)
    }

    /// Every symbol that `hooks` can reach within this file.
    pub(super) fn symbols_used_by(&self, hooks: &[Hook]) -> BTreeSet<&str> {
        self.module.reachable_from(hooks.iter().map(|hook| self.symbol(hook.function())))
    }
}

impl PartialEq for Technique {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

pub(super) fn prefixed(technique: &str, name: &str) -> String {
    format!("{technique}_{name}").replace('-', "_")
}

/// A layer of the shadow lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Edits the receiver or the caster. Biases stack.
    Bias,
    /// Turns the map into visibility. A variant has one.
    Filter,
    /// Edits that visibility. Modifiers stack.
    Modifier,
}

/// A function that a technique may define, and that the passes call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// `void bias(inout Receiver receiver)`
    Bias,
    /// `void bias_caster(inout Caster caster)`
    BiasCaster,
    /// `float store(float first, float second, Layer layer)`
    Store,
    /// `float lookup(Receiver receiver)`
    Lookup,
    /// `vec4 encode(float depth, Layer layer)`
    Encode,
    /// `vec4 blend(vec4 first, vec4 second, float share)`
    Blend,
    /// `float modify(Receiver receiver, float lit)`
    Modify,
}

impl Hook {
    /// The function's name.
    pub fn function(self) -> &'static str {
        match self {
            Self::Bias => "bias",
            Self::BiasCaster => "bias_caster",
            Self::Store => "store",
            Self::Lookup => "lookup",
            Self::Encode => "encode",
            Self::Blend => "blend",
            Self::Modify => "modify",
        }
    }
}

/// A resource that Rust produces for techniques.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    /// The depth map, compared texel by texel.
    Depth,
    /// The depth map passed through `encode`, and blurred.
    Encoded,
    /// The depths of the first two surfaces, from which `store` chooses what the map holds.
    SecondDepth,
    /// The triangle in each texel, and the scene's geometry.
    TriangleIds,
    /// Each pixel's shadow ray, traced through per-cell lists of pixels. It needs GLSL 450.
    SampleLists,
    /// The light's size, and a map that is padded for its penumbrae.
    LightSize,
    /// The depths that the camera sees.
    CameraDepth,
}

/// One way to store an encoded map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// The values of the technique's parameters that choose it.
    pub when: Vec<Condition>,
    /// How a texel is stored.
    pub format: TexelFormat,
    /// Whether the GPU's own interpolation and mipmaps are valid for it.
    pub filterable: bool,
}

/// The formats of encoded maps, by OpenGL's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names are OpenGL's")]
pub enum TexelFormat {
    R16,
    Rg16,
    Rgba16,
    Rg16F,
    Rgba16F,
    R32F,
    Rg32F,
    Rgba32F,
}

/// The two versions as which every shader is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "u32")]
pub enum GlslVersion {
    /// OpenGL 3.3.
    #[default]
    V330 = 330,
    /// OpenGL 4.5.
    V450 = 450,
}

impl TryFrom<u32> for GlslVersion {
    type Error = &'static str;

    fn try_from(number: u32) -> Result<Self, Self::Error> {
        [Self::V330, Self::V450].into_iter().find(|&version| version as u32 == number).ok_or("use 330 or 450")
    }
}
