//! The filters that blur moments of depth.

use glam::{Vec2, vec2};

use crate::common::{assert_below, mean_difference, plates};
use crate::lab::Lab;
use crate::scenes::{LIGHTS, yard};

const UNREDUCED: &str =
    "bias=auto map.size=256 prefilter.blur=3 vsm.bleed-reduction=0 evsm.bleed-reduction=0 msm.bleed-reduction=0";

/// A small plate high over a large one, whose shadow should hide the small one's outline.
fn stacked() -> Lab {
    Lab::new(plates(&[(Vec2::ZERO, 2.0, 5.0), (vec2(1.0, 0.5), 12.0, 1.5)]), UNREDUCED)
}

#[test]
fn vsm_needs_no_bias_and_auto_gives_the_others_what_they_need() {
    let mut lab = Lab::new(yard(), "map.size=256 prefilter.blur=3");
    assert_below!(0.2, lab.error("filter=msm").acne);
    for light in LIGHTS {
        assert_below!(lab.error(&format!("{light} filter=vsm")).acne, 0.05, "{light}");
        for filter in ["evsm", "msm"] {
            assert_below!(lab.error(&format!("{light} bias=auto filter={filter}")).acne, 0.05, "{light} {filter}");
        }
    }
}

#[test]
fn vsm_bleeds_where_occluders_overlap_and_its_cure_thickens_shadows() {
    let mut lab = stacked();
    let [plain, cured] = ["filter=vsm", "filter=vsm vsm.bleed-reduction=0.8"];
    assert_below!(0.2, lab.error(plain).leak);
    assert_below!(lab.error(cured).leak, 0.3 * lab.error(plain).leak);
    assert_below!(1.2 * lab.error(plain).edge, lab.error(cured).edge);
}

#[test]
fn evsm_and_msm_stop_that_bleeding_unless_short_of_bits() {
    let mut lab = stacked();
    let bleeding = lab.error("filter=vsm").leak;
    for filter in ["evsm", "msm"] {
        let [full, half] = [32, 16].map(|bits| lab.error(&format!("filter={filter} {filter}.bits={bits}")).leak);
        assert_below!(full, 0.02 * bleeding, "{filter}");
        assert_below!(3.0 * full, half, "{filter}");
    }
}

#[test]
fn msm_bleeds_where_three_occluders_overlap() {
    let layers = [(Vec2::ZERO, 2.0, 5.0), (vec2(1.0, 0.5), 12.0, 1.5), (vec2(1.05, 0.55), 7.0, 1.5)];
    let mut lab = Lab::new(plates(&layers), UNREDUCED);
    assert_below!(10.0 * stacked().error("filter=msm").leak, lab.error("filter=msm").leak);
}

#[test]
fn hausdorff_is_never_lighter_than_hamburger_and_darkens_contacts() {
    let mut lab = Lab::new(yard(), &format!("{UNREDUCED} filter=msm msm.bits=16"));
    let [hamburger, hausdorff] = ["hamburger", "hausdorff"].map(|bound| format!("msm.bound={bound}"));
    let lightening = lab.mask(&hausdorff).into_iter().zip(lab.mask(&hamburger)).map(|(own, other)| own - other);
    assert_below!(lightening.fold(0.0, f32::max), 0.01);
    assert_below!(lab.error(&hausdorff).detachment, lab.error(&hamburger).detachment);
}

#[test]
fn msaa_places_edges_better_for_four_times_the_depths() {
    let mut lab = Lab::new(plates(&[(Vec2::ZERO, 6.0, 2.0)]), "bias=auto filter=vsm vsm.bleed-reduction=0 map.size=64");
    let [plain, multisampled] = ["false", "true"].map(|on| format!("prefilter.msaa={on} prefilter.blur=0"));
    // The largest change as the light turns: a step of a whole texel, or of a quarter.
    let mut jump = |keys: &str| {
        let masks = Vec::from_iter(
            (0..8).map(|step| lab.mask(&format!("{keys} light.elevation={}", 54.0 + 0.1 * f64::from(step)))),
        );
        masks.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| (a - b).abs())).fold(0.0, f32::max)
    };
    assert_below!(jump(&multisampled), 0.7 * jump(&plain));
    assert_eq!(lab.shadow(&multisampled).1.bytes() - lab.shadow(&plain).1.bytes(), 64 * 64 * 16);
}

#[test]
fn mipmaps_average_the_texels_within_a_pixel() {
    let stripes =
        Vec::from_iter((0..400).map(|index| (vec2((index % 20) as f32, (index / 20) as f32) * 0.11 - 1.0, 8.0, 0.07)));
    let mut lab =
        Lab::new(plates(&stripes), "bias=auto filter=vsm vsm.bleed-reduction=0 map.size=1024 prefilter.blur=0");
    let mut sparkle = |keys: &str| {
        let [first, second] = [0.0, 0.04].map(|x| lab.mask(&format!("{keys} camera.target={x},0,0 camera.fov=60")));
        mean_difference(&first, &second)
    };
    assert_below!(sparkle("prefilter.mipmaps=true"), 0.5 * sparkle(""));
    assert_below!(sparkle("prefilter.mipmaps=true prefilter.anisotropy=8"), 0.7 * sparkle(""));
}
