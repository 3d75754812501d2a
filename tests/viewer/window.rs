//! What a user does in the real window.

use std::collections::BTreeSet;
use std::process::Command;

use image::RgbImage;

use crate::desktop::Desktop;
use crate::eventually;

const ACNE: &str =
    "courtyard --set bias=constant --set constant.depth=0 --set filter=hard --set map.fit=scene --set map.size=512";

/// The share of a mask's pixels between two columns that are not fully lit.
fn shadowed(mask: &RgbImage, from: f32, to: f32) -> f32 {
    let columns = (mask.width() as f32 * from) as u32..(mask.width() as f32 * to) as u32;
    let pixels: Vec<_> = mask.enumerate_pixels().filter(|(x, ..)| columns.contains(x)).collect();
    pixels.iter().filter(|(.., pixel)| pixel[0] < 250).count() as f32 / pixels.len() as f32
}

fn grey_levels(mask: &RgbImage) -> usize {
    mask.pixels().map(|pixel| pixel[0]).collect::<BTreeSet<_>>().len()
}

#[test]
fn a_mode_and_a_slider_change_the_screenshot_which_reopens_exactly() {
    let mut desktop = Desktop::new();
    desktop.launch(&format!("{ACNE} --set display.view=mask"), 1);
    let (_, before, _) = desktop.screenshot("courtyard");

    desktop.click("Filter list");
    desktop.click("PCF, box");
    let (from, [to, _]) = (desktop.point("constant.depth", 0.05, 0.5), desktop.point("constant.depth", 0.8, 0.5));
    desktop.drag(from, to);
    let (path, after, study) = desktop.screenshot("courtyard");

    assert_eq!(study.active().title(), "pcf, constant");
    assert!(study.get("constant.depth").unwrap().number().unwrap() > 0.003);
    assert!(grey_levels(&before) == 2 && grey_levels(&after) > 50, "PCF gives greys");
    assert!(shadowed(&after, 0.0, 1.0) < 0.7 * shadowed(&before, 0.0, 1.0), "the bias removes the acne");

    let again = desktop.folder().join("again.png");
    assert!(
        Command::new(env!("CARGO_BIN_EXE_shadowlab"))
            .arg("render")
            .arg(path)
            .arg("-o")
            .arg(&again)
            .status()
            .unwrap()
            .success()
    );
    assert!(image::open(again).unwrap().into_rgb8() == after);
}

#[test]
fn the_wipe_drags_and_the_inspector_explains_a_pixel_as_a_slider_moves() {
    let mut desktop = Desktop::new();
    let variants = "--variant constant.depth=0.01 --variant constant.depth=0";
    desktop.launch(
        &format!("{ACNE} {variants} --set display.layout=wipe --set display.view=mask --set picture.labels=false"),
        1,
    );
    let (_, before, _) = desktop.screenshot("courtyard");
    let (from, [to, _]) = (desktop.point("wipe line", 0.5, 0.5), desktop.point("canvas", 0.75, 0.5));
    desktop.drag(from, to);
    let (_, after, study) = desktop.screenshot("courtyard");
    assert!((study.display.wipe - 0.75).abs() < 0.01);
    assert!(
        shadowed(&after, 0.52, 0.73) < 0.7 * shadowed(&before, 0.52, 0.73),
        "the clean variant now covers this part"
    );
    assert_eq!(shadowed(&after, 0.77, 1.0), shadowed(&before, 0.77, 1.0));

    // A pixel that the unbiased variant darkens, with nothing dark near it under the other.
    desktop.drag([to, from[1]], from[0]);
    let is_open = |x: u32, y: u32| (x - 12..x + 12).all(|x| (y - 12..y + 12).all(|y| after[(x, y)][0] == 255));
    let mut candidates = (before.height() / 2..before.height() - 20)
        .rev()
        .flat_map(|y| (before.width() * 6 / 10..before.width() * 7 / 10).map(move |x| (x, y)));
    let (x, y) = candidates.find(|&(x, y)| before[(x, y)][0] == 0 && is_open(x, y)).unwrap();
    let [left, top] = desktop.point("canvas", 0.0, 0.0);
    desktop.click_at([left + x as i32, top + y as i32]);
    desktop.widget(&format!("Pixel {x}, {y}"));
    desktop.widget("Acne: ");

    let (from, [to, _]) = (desktop.point("constant.depth", 0.05, 0.5), desktop.point("constant.depth", 0.8, 0.5));
    desktop.drag(from, to);
    desktop.widget("Correctly lit");
}

#[test]
fn one_click_on_tune_removes_the_acne_and_one_undo_brings_it_back() {
    let mut desktop = Desktop::new();
    desktop.launch(ACNE, 1);
    let before = desktop.score("A acne");
    desktop.click("Tune");
    desktop.widget("This view, after");
    eventually("lower scores", || (desktop.score("A acne") < 0.01 * before).then_some(()));
    assert!(before > 10.0 && desktop.score("A error") < 0.1 * before);
    desktop.send("key ctrl+z");
    eventually("the old scores", || (desktop.score("A acne") == before).then_some(()));
}

#[test]
fn an_idle_window_draws_nothing_and_work_survives_a_kill() {
    let mut desktop = Desktop::new();
    desktop.launch(ACNE, 1);
    let (from, [to, _]) = (desktop.point("light.elevation", 0.7, 0.5), desktop.point("light.elevation", 0.6, 0.5));
    desktop.drag(from, to);
    desktop.send("mousemove 2000 1200");
    desktop.wait_until_idle();
    eventually("a second with no frame", || {
        let frames = desktop.frame_count();
        std::thread::sleep(std::time::Duration::from_secs(1));
        (desktop.frame_count() == frames).then_some(())
    });
    let (_, before, study) = desktop.screenshot("courtyard");
    assert!(study.light.elevation.is_some());

    desktop.launch("", 1);
    let (_, after, restored) = desktop.screenshot("courtyard");
    assert!(restored == study && after == before);
}

#[test]
fn pictures_follow_physical_pixels_through_scaling_resizing_and_hiding() {
    let mut desktop = Desktop::new();
    desktop.launch(ACNE, 2);
    let fills_the_canvas = |desktop: &mut Desktop| {
        let ((_, picture, _), (_, [left, top, right, bottom])) =
            (desktop.screenshot("courtyard"), desktop.widget("canvas"));
        assert!(
            picture.width().abs_diff((right - left) as u32) <= 1
                && picture.height().abs_diff((bottom - top) as u32) <= 1
        );
        picture.width()
    };
    assert!(fills_the_canvas(&mut desktop) > 1800);
    desktop.xdotool("search --name Shadowlab windowsize --sync %1 1 1");
    desktop.xdotool("search --name Shadowlab windowunmap --sync");
    desktop.send("search --name Shadowlab windowsize %1 1500 900 windowmap --sync windowfocus --sync");
    assert!((700..1000).contains(&fills_the_canvas(&mut desktop)));
}

#[test]
fn without_a_display_it_shows_the_command_that_needs_none() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_shadowlab"));
    let output = command
        .arg("room")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_CONFIG_HOME", folder.path())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("shadowlab render room -o picture.png"));
}
