//! Pictures that are drawn in tiles, in several panes, or with several samples to a pixel.

use glam::UVec2;
use image::{RgbaImage, imageops};
use shadowlab::render::{Content, Frame, References};
use shadowlab::study::{Pane, View};

use crate::lab::Lab;
use crate::scenes::{floating_plate, yard, yard_with_alpha};

/// A strip of the yard that is wider than any tile.
const STRIP: &str = "picture.width=2400 picture.height=60 camera.fov=1.5 picture.labels=false bias=normal-offset";

/// The active variant in one piece, as the window draws it.
fn untiled(lab: &mut Lab, keys: &str) -> RgbaImage {
    let (study, shot) = (lab.study(keys), lab.shot(keys));
    let (frame, size) =
        (Frame { study: &study, shot: &shot, references: &References::default() }, study.picture.size());
    let pixels = lab.renderer.draw_content(frame, Content::Pane(Pane::Variant(0)), size).unwrap().read_all::<[u8; 4]>();
    RgbaImage::from_vec(size.x, size.y, pixels.into_flattened()).unwrap()
}

/// The most pixels of any one column that differ visibly. A seam fills its column.
fn worst_column(first: &RgbaImage, second: &RgbaImage, visible: u8) -> usize {
    let differs = |x, y| (0..3).any(|channel| first[(x, y)][channel].abs_diff(second[(x, y)][channel]) > visible);
    (0..first.width()).map(|x| (0..first.height()).filter(|&y| differs(x, y)).count()).max().unwrap()
}

#[test]
fn tiles_leave_no_seam_in_any_view() {
    let mut lab = Lab::new(yard_with_alpha(), &format!("{STRIP} filter=pcf map.fit=visible map.cascades=2"));
    for view in View::ALL.iter().filter(|view| !matches!(view, View::Truth | View::Error)) {
        let keys = format!("display.view={}", view.name());
        let differing = worst_column(&lab.picture(&keys), &untiled(&mut lab, &keys), 4);
        assert!(differing <= 3, "{keys}: {differing}");
    }
}

#[test]
fn a_tiled_truth_is_the_traced_one() {
    let mut lab = Lab::new(yard(), STRIP);
    let (picture, shot) = (lab.picture("display.view=truth"), lab.shot(""));
    let judge = lab.judge_of(&shot, picture.dimensions().into());
    assert!(picture.pixels().any(|pixel| pixel[0] == 0));
    assert!(
        picture
            .pixels()
            .zip(&judge.truth().pixels)
            .all(|(shown, true_one)| f32::from(shown[0]) == 255.0 * true_one.visibility)
    );
}

#[test]
fn supersampling_in_tiles_equals_shrinking_a_larger_picture() {
    let mut lab = Lab::new(yard_with_alpha(), &format!("{STRIP} filter=pcf"));
    let large = untiled(&mut lab, "picture.width=9600 picture.height=240");
    let shrunk = RgbaImage::from_fn(2400, 60, |x, y| {
        let square =
            |channel: usize, index: u32| f32::from(large[(4 * x + index % 4, 4 * y + index / 4)][channel]).powi(2);
        [0, 1, 2, 3]
            .map(|channel| ((0..16).map(|index| square(channel, index)).sum::<f32>() / 16.0).sqrt().round() as u8)
            .into()
    });
    assert!(worst_column(&lab.picture("display.supersample=4"), &shrunk, 8) <= 2);
    assert!(worst_column(&untiled(&mut lab, "display.supersample=4"), &shrunk, 8) <= 2, "as the window tiles it");
    assert!(worst_column(&lab.picture(""), &shrunk, 8) > 2, "one sample to a pixel is not enough");
}

#[test]
fn each_pane_of_a_layout_is_its_variant_alone() {
    let mut lab = Lab::new(yard(), "picture.labels=false");
    let (first, second) = (lab.picture(""), lab.picture("filter=esm"));
    let halves = ["", "filter=esm"].map(|keys| lab.picture(&format!("{keys} picture.width=79")));
    lab.base.add_variant(lab.study("filter=esm").active().clone());
    let part = |image: &RgbaImage, left, width| imageops::crop_imm(image, left, 0, width, 120).to_image();

    let wipe = lab.picture("display.layout=wipe display.wipe=0.25");
    assert!(part(&wipe, 0, 40) == part(&first, 0, 40) && part(&wipe, 40, 120) == part(&second, 40, 120));
    let row = lab.picture("display.layout=side-by-side");
    assert!([part(&row, 0, 79), part(&row, 81, 79)] == halves);
    assert!(
        [false, true].map(|flipped| lab.picture(&format!("display.layout=flip display.flipped={flipped}")))
            == [first, second]
    );
}

#[test]
fn four_supersampled_variants_at_4k_stay_within_the_memory_budget() {
    let keys = "picture.width=3840 picture.height=2160 display.layout=grid display.supersample=4 camera.fov=120";
    let mut lab = Lab::new(floating_plate(1.0), keys);
    for size in [300, 400, 500] {
        lab.base.add_variant(lab.study(&format!("map.size={size}")).active().clone());
    }
    assert_eq!(UVec2::from(lab.picture("").dimensions()), UVec2::new(3840, 2160));
    // In one piece, the samples of a single pane would take 800 MB.
    assert!(lab.renderer.cached_bytes() < 640 << 20, "{} MiB", lab.renderer.cached_bytes() >> 20);
}
