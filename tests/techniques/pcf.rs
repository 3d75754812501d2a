//! The filters that average comparisons.

use glam::{Vec2, vec3};
use shadowlab::scene::Shape;

use crate::common::{above, assert_below, mean_difference, partly_lit, plates, shimmer_of};
use crate::lab::{Lab, shadowed};
use crate::scenes::{clay, ground, lit};

/// One plate's shadow, with texels of several pixels.
fn coarse() -> Lab {
    Lab::new(plates(&[(Vec2::ZERO, 6.0, 2.0)]), "bias=auto map.size=64 light.azimuth=-105.9")
}

/// The largest difference between neighbouring pixels.
fn steepest_step(mask: &[f32]) -> f32 {
    mask.windows(2).map(|pair| (pair[0] - pair[1]).abs()).fold(0.0, f32::max)
}

#[test]
fn each_wider_kernel_is_smoother_and_further_from_a_hard_truth() {
    let mut lab = coarse();
    let kernels = ["hard", "spline", "castano", "castano castano.size=5", "castano castano.size=7"];
    let figures = kernels
        .map(|kernel| format!("filter={kernel}"))
        .map(|keys| (steepest_step(&lab.mask(&keys)), lab.error(&keys).total()));
    for pair in figures.windows(2) {
        assert_below!(pair[1].0, pair[0].0);
        assert_below!(pair[0].1, pair[1].1);
    }
}

#[test]
fn every_kernel_keeps_the_amount_of_shadow() {
    let mut lab = coarse();
    // Each kernel has its own border, and so its own texels, which must be fine enough not to matter.
    lab.base = lab.study("map.size=512");
    let amount = shadowed(&lab.mask("filter=hard"));
    for filter in
        ["hardware", "spline spline.contrast=0", "pcf", "castano castano.size=7", "disc", "disc disc.pattern=poisson"]
    {
        assert_below!((shadowed(&lab.mask(&format!("filter={filter}"))) / amount - 1.0).abs(), 0.03, "{filter}");
    }
}

#[test]
fn castanos_bilinear_taps_equal_a_comparison_per_texel() {
    let mut lab = coarse();
    for size in [3, 5, 7] {
        let keys = format!("filter=castano castano.size={size} constant.depth=0.1");
        let [folded, per_texel] =
            ["constant", "constant,receiver-plane"].map(|bias| lab.mask(&format!("{keys} bias={bias}")));
        assert_below!(mean_difference(&folded, &per_texel), 0.01, "{size}");
    }
}

#[test]
fn castano_is_tighter_than_a_box_of_the_same_size() {
    let mut lab = coarse();
    assert_below!(lab.error("filter=castano castano.size=7").total(), 0.8 * lab.error("filter=pcf pcf.size=7").total());
}

#[test]
fn the_splines_contrast_tightens_edges_and_fades_thin_shadows() {
    let mut lab = coarse();
    let [soft, tight] = [0, 1].map(|contrast| format!("filter=spline spline.contrast={contrast}"));
    assert_below!(lab.error(&tight).total(), 0.9 * lab.error(&soft).total());

    let wire = Shape::rod(above(Vec2::new(-2.0, -1.0), 6.0), above(Vec2::new(2.0, 1.0), 6.0), 0.02, 6);
    let mut lab = Lab::new(lit(ground(9.0).add("Wire", wire, &clay())), "bias=auto map.size=64");
    assert_below!(shadowed(&lab.mask(&tight)), 0.8 * shadowed(&lab.mask(&soft)));
}

#[test]
fn noise_trades_a_discs_bands_for_grain_that_shimmers() {
    let mut lab = coarse();
    for pattern in ["vogel", "poisson"] {
        let keys = |more: &str| format!("map.size=256 filter=disc disc.pattern={pattern} disc.radius=16 {more}");
        let smooth = lab.mask(&keys("disc.taps=64"));
        let [banded, grainy] = ["false", "true"].map(|noise| keys(&format!("disc.taps=6 disc.noise={noise}")));
        // An eye averages neighbouring pixels, which removes grain but not bands.
        let blurred = |mask: &[f32]| Vec::from_iter(mask.windows(6).map(|run| run.iter().sum::<f32>() / 6.0));
        let mut seen_error = |keys| mean_difference(&blurred(&lab.mask(keys)), &blurred(&smooth));
        assert_below!(seen_error(&grainy), 0.7 * seen_error(&banded), "{pattern}");
        assert_eq!(shimmer_of(&mut lab, &banded), 0.0);
        assert_below!(0.5, shimmer_of(&mut lab, &grainy), "{pattern}");
    }
}

#[test]
fn a_disc_in_scene_units_keeps_its_width_at_any_resolution() {
    let mut lab = coarse();
    let mut widening = |keys: &str| {
        let [coarse, fine] =
            [256, 512].map(|size| partly_lit(&lab.mask(&format!("filter=disc {keys} map.size={size}"))));
        coarse / fine
    };
    assert_below!(1.7, widening("disc.radius=5"));
    assert_below!((widening("disc.width-in=scene-units disc.scene-radius=0.2") - 1.0).abs(), 0.1);
}

#[test]
fn the_inspector_sees_each_texel_that_a_filter_reads() {
    let mut lab = coarse();
    for (filter, texels) in [("spline", 9), ("castano", 16), ("disc", 64), ("dpcf", 12), ("triangle-id", 9), ("msm", 1)]
    {
        assert_eq!(lab.probe(&format!("filter={filter}"), vec3(1.0, 0.0, 0.0)).taps.len(), texels, "{filter}");
    }
}
