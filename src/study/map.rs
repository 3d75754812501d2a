//! The keys of a variant that say how its shadow map is made.

use crate::technique::{Circumstance, Range, Unit};

const PLANES: Range = Range::logarithmic(-1e7, 0.01, 1e7);

choice! {
    /// What the light's frustum is fitted around.
    pub enum Fit {
        /// Everything, wherever the camera is.
        Scene = "scene",
        /// The camera's frustum.
        Frustum = "frustum",
        /// The surfaces that the camera sees.
        Visible = "visible",
        /// The planes that the user gives, as in an engine.
        Manual = "manual",
    }
}

choice! {
    /// How the map stores depth.
    pub enum DepthFormat {
        /// 16 bits, fixed point.
        Fixed16 = "16",
        /// 24 bits, fixed point.
        Fixed24 = "24",
        /// 32 bits, floating point.
        Float32 = "32f",
    }
}

choice! {
    /// Where one cascade ends and the next begins.
    pub enum Splits {
        /// At equal distances.
        Uniform = "uniform",
        /// At equal ratios.
        Logarithmic = "logarithmic",
        /// Between those two.
        Blended = "blended",
        /// Where the visible surfaces get the finest texels for their pixels.
        Adaptive = "adaptive",
        /// Where the user says.
        Manual = "manual",
    }
}

choice! {
    /// How a pixel picks its cascade.
    pub enum CascadeSelection {
        /// By its distance from the camera.
        Depth = "depth",
        /// The finest cascade that covers it.
        Projection = "projection",
    }
}

choice! {
    /// How a fit that follows the camera is kept from crawling.
    pub enum Stabilise {
        /// It is not.
        Off = "off",
        /// Its size changes in steps, and it moves by whole texels.
        Snap = "snap",
        /// It surrounds a sphere, so turning does not resize it, and it moves by whole texels.
        Sphere = "sphere",
    }
}

choice! {
    /// Which sides of a triangle are drawn into the map.
    pub enum Faces {
        /// Both, as for the ray tracer.
        Both = "both",
        /// Those that face the light.
        Front = "front",
        /// Those that face away.
        Back = "back",
        /// Front faces, and back faces too where the material is double-sided.
        Material = "material",
        /// Back faces, and front faces too where the material is double-sided.
        Reversed = "reversed",
    }
}

section! {
    /// The depth map and its frustum.
    pub struct MapSettings in "map" {
        /// The side of one cascade or face. Too small gives jagged edges and needs more bias; too large costs
        /// time and memory. Auto spends 2048x2048 texels in all, or 1024x1024 on each face of a point light.
        size: Option<u32> = None, "Size".range(Range::logarithmic(32.0, 32.0, 32768.0)).unit(Unit::Texels);
        /// Bits per depth. With 16, rounding alone gives acne in a deep frustum unless the bias covers it.
        format: DepthFormat = DepthFormat::Fixed24, "Depth format";
        /// What the map covers: the whole scene, the camera's frustum, or just the surfaces in view. Tighter
        /// gives finer texels, but the map then changes as the camera moves. Manual takes its planes from
        /// you, as an engine does.
        fit: Fit = Fit::Scene, "Fit";
        /// How many maps share the view, near to far. Too few leave nearby shadows coarse; each one more draws
        /// the casters again.
        cascades: u32 = 1, "Cascades".between(1.0, 8.0).only(Circumstance::ViewFit).only(Circumstance::Aimed);
        /// Where cascades meet. Uniform wastes texels far away; logarithmic matches perspective, but can make
        /// the first cascade tiny. Adaptive searches for the splits that give the surfaces in view the finest
        /// texels, and is logarithmic unless the fit is to those.
        splits: Splits = Splits::Blended, "Splits".only(Circumstance::Cascades);
        /// The blend between uniform splits at 0 and logarithmic splits at 1.
        lambda: f64 = 0.85, "Lambda".between(0.0, 1.0).when("splits", &["blended"]).only(Circumstance::Cascades);
        /// Where each cascade but the last ends, as shares of the shadowed range. Those not given are spread evenly.
        split_at: Vec<f64> = vec![0.05, 0.15, 0.5], "Split at".between(0.0, 1.0).when("splits", &["manual"]).only(Circumstance::Cascades);
        /// How a pixel picks its cascade: by its distance from the camera, or the finest map that covers it.
        /// Projection is sharper, but its seams move with the light.
        selection: CascadeSelection = CascadeSelection::Projection, "Selection".only(Circumstance::Cascades);
        /// The share of a cascade over which it fades into the next. At 0 the seam shows; more filters twice
        /// over a wider band.
        blend: f64 = 0.0, "Seam blend".between(0.0, 0.5).only(Circumstance::Cascades);
        /// How edges are kept from crawling as the camera moves. Snap resizes the map in steps and moves it by
        /// whole texels; sphere also keeps a sun's size while the camera turns, at the cost of resolution.
        stabilise: Stabilise = Stabilise::Snap, "Stabilise".only(Circumstance::ViewFit);
        /// Whether the map leaves out where a flat floor lies alone, with nothing to shade it. That gives an object
        /// on a wide floor much finer texels, and hides the acne that a poor bias would leave on the rest.
        crop: bool = false, "Crop to casters".when("stabilise", &["off", "snap"]).only(Circumstance::ViewFit);
        /// How far from the camera shadows reach. Too short leaves the distance unshadowed; too long spreads
        /// texels thin. Auto reaches everything in view.
        distance: Option<f64> = None, "Distance".range(Range::logarithmic(0.001, 0.001, 1e6)).unit(Unit::SceneUnits);
        /// The last share of a set distance, over which shadows fade out. At 0 they end on a line.
        fade: f64 = 0.1, "Fade".between(0.0, 1.0).only(Circumstance::Distance);
        /// The left plane of a sun's box, from the light's position. Outside it nothing is shadowed;
        /// a wider box has coarser texels. Auto holds the scene.
        left: Option<f64> = None, "Left".range(PLANES).unit(Unit::SceneUnits).when("fit", &["manual"]).only(Circumstance::Sun);
        /// The right plane of a sun's box, from the light's position. Outside it nothing is shadowed;
        /// a wider box has coarser texels. Auto holds the scene.
        right: Option<f64> = None, "Right".range(PLANES).unit(Unit::SceneUnits).when("fit", &["manual"]).only(Circumstance::Sun);
        /// The bottom plane of a sun's box, from the light's position. Outside it nothing is shadowed;
        /// a wider box has coarser texels. Auto holds the scene.
        bottom: Option<f64> = None, "Bottom".range(PLANES).unit(Unit::SceneUnits).when("fit", &["manual"]).only(Circumstance::Sun);
        /// The top plane of a sun's box, from the light's position. Outside it nothing is shadowed;
        /// a wider box has coarser texels. Auto holds the scene.
        top: Option<f64> = None, "Top".range(PLANES).unit(Unit::SceneUnits).when("fit", &["manual"]).only(Circumstance::Sun);
        /// The distance from the light to the near plane. Too far loses casters; for a lamp, too near spends
        /// the depth's precision there. Auto holds the scene.
        near: Option<f64> = None, "Near".range(PLANES).unit(Unit::SceneUnits).when("fit", &["manual"]);
        /// The distance from the light to the far plane. Too near cuts shadows off; too far enlarges a bias in
        /// stored depth. Auto takes a lamp's range, or else holds the scene.
        far: Option<f64> = None, "Far".range(PLANES).unit(Unit::SceneUnits).when("fit", &["manual"]);
        /// The angle of a spot's frustum, as a share of its cone. Less gives finer texels, and no shadows at the rim.
        focus: f64 = 1.0, "Focus".between(0.05, 2.0).when("fit", &["manual"]).only(Circumstance::Spot);
    }
}

section! {
    /// How casters are drawn into the map.
    pub struct CasterSettings in "caster" {
        /// Which sides cast. Back faces hide acne on lit sides but leak at contacts; front or back alone lets
        /// light through open meshes.
        faces: Faces = Faces::Both, "Faces";
        /// The polygon offset's slope factor: casters are pushed away by this many texels' worth of their own
        /// slope. Too little leaves acne on slopes; too much detaches shadows, most of all from edge-on casters.
        offset: f64 = 0.0, "Polygon offset".range(Range::logarithmic(0.0, 0.05, 16.0)).unit(Unit::Texels);
        /// The polygon offset's constant, in the depth format's smallest steps. It covers rounding on surfaces
        /// that face the light; too much detaches shadows.
        offset_units: f64 = 0.0, "Offset units".range(Range::logarithmic(0.0, 1.0, 10000.0));
    }
}

section! {
    /// How an encoded map is filtered before it is read.
    pub struct PrefilterSettings in "prefilter" {
        /// The radius of the Gaussian blur. At 0 edges are jagged; wide blurs soften them, leak more, and erode
        /// shadows where one far texel outweighs its neighbours.
        blur: u32 = 1, "Blur radius".between(0.0, 32.0).unit(Unit::Texels).only(Circumstance::Encoded);
        /// Whether casters are drawn with four samples in each texel, which are encoded and then averaged. It
        /// smooths edges without widening them, and takes four times the depth memory.
        msaa: bool = false, "MSAA".only(Circumstance::Encoded);
        /// Whether distant pixels read smaller copies of the map. It stops sparkle, and blurs shadows there.
        mipmaps: bool = false, "Mipmaps".only(Circumstance::Encoded).only(Circumstance::Filterable);
        /// The most samples taken along a stretched footprint. At 1, ground seen at a low angle is over-blurred.
        anisotropy: u32 = 1, "Anisotropy".between(1.0, 16.0).when("mipmaps", &["true"]).only(Circumstance::Filterable);
    }
}
