//! The three ways in from the first screen, each followed to its end.

use egui::{Event, Key, Modifiers};
use shadowlab::study::{Lesson, Preset, SceneSource, Study};
use shadowlab::technique::Section as _;
use shadowlab::viewer::welcome_study;

use crate::eventually;
use crate::headless::Headless;
use crate::squares::squares;

fn number_after(code: &str, prefix: &str) -> f64 {
    code.split_once(prefix).unwrap().1.split([';', ',', ' ']).next().unwrap().parse().unwrap()
}

#[test]
fn next_leads_through_every_step_of_every_lesson_and_back_to_the_start() {
    let mut window = Headless::for_newcomer();
    window.click("Start the lessons");
    for (number, lesson) in (1..).zip(Lesson::all()) {
        for (index, step) in lesson.steps.iter().enumerate() {
            window.wait_for(&format!("Lesson {number}, step {} of", index + 1));
            let start = window.app.study().clone();
            window.click("Show me");
            assert!(start == lesson.study(step) && window.app.study().get(&step.control) != start.get(&step.control));
            window.click(if window.shows("Done") { "Done" } else { "Next" });
        }
    }
    window.wait_for("Start here");
}

#[test]
fn a_lesson_tells_how_far_its_measure_has_moved() {
    let mut window = Headless::for_newcomer();
    window.click("Start the lessons");
    window.run_until("the first scores", |window| window.shows("Lesson 1") && !window.app.is_busy());
    window.settle();
    assert!(window.shows("acne: watch it fall"));
    window.click("Show me");
    window.wait_for("acne: from");
    let line = &window.widgets.iter().find(|(name, _)| name.starts_with("acne: from")).unwrap().0;
    assert!(number_after(line, "from ") > 10.0 && number_after(line, " to ") < 1.0, "{line}");

    window.frame(vec![Event::Paste("camera.fov=30".to_owned())]);
    window.run_until("the new view's scores", |window| !window.app.is_busy());
    window.settle();
    assert!(window.shows("acne: watch it fall"), "another view has nothing to be compared with");
}

#[test]
fn pasted_settings_apply_whole_or_not_at_all_and_can_be_undone() {
    let mut window = Headless::new(welcome_study());
    let paste = |window: &mut Headless, text: &str| {
        window.frame(vec![Event::Paste(text.to_owned())]);
        window.settle();
    };
    paste(&mut window, "map.size=64 map.sise=1");
    assert!(*window.app.study() == welcome_study() && window.shows("no key `map.sise`"));
    paste(&mut window, "map.size=64 light.index=7");
    assert!(*window.app.study() == welcome_study() && window.shows("with this scene"));
    paste(&mut window, "'filter=three three.shadow-bias=-5e-7 light.position=1,8,3'\n");
    assert_eq!(window.app.study().get("three.shadow-bias").unwrap().number(), Some(-5e-7));
    assert!(window.app.study().light.position == Some([1.0, 8.0, 3.0].into()) && !window.shows("Nothing was pasted"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(*window.app.study() == welcome_study());
}

#[test]
fn each_engine_has_a_script_that_names_only_real_keys() {
    for engine in ["three", "babylon"] {
        let mut study = Study::new(SceneSource::default());
        study.replace_variants(vec![Preset::find(engine).unwrap().variant()]);
        let mut window = Headless::new(study.clone());
        window.click("Copy a script");
        let quoted = window.clipboard.lines().filter(|line| !line.contains("//") && !line.contains("Error"));
        let keys: Vec<_> =
            quoted.flat_map(|line| line.split('\'').skip(1).step_by(2)).filter(|text| text.contains('.')).collect();
        assert!(keys.len() > 12 && keys.iter().all(|key| study.find(key).is_some()), "{keys:?}");
    }
}

#[test]
fn a_lesson_follows_undo_and_comes_back_at_the_next_start() {
    let mut window = Headless::for_newcomer();
    window.click("Start the lessons");
    window.click("Show me");
    let shown = window.app.study().clone();
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert!(*window.app.study() == welcome_study() && !window.shows("Lesson 1"));
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Y));

    let window = window.restarted();
    assert!(*window.app.study() == shown && window.shows("Lesson 1, step 1") && !window.shows("Start here"));
}

#[test]
fn edits_in_a_lesson_get_a_recovery_copy_once_the_user_makes_the_study_their_own() {
    for saves in [false, true] {
        let mut window = Headless::for_newcomer();
        window.click("Start the lessons");
        window.wait_for("Lesson 1, step 1");
        if saves {
            window.press(Modifiers::COMMAND, Key::S);
            window.type_path(&window.folder().join("mine.toml"));
        }
        window.click("Show me");
        if !saves {
            window.click("×");
        }
        eventually("a recovery copy", || {
            window.frame(Vec::new());
            std::fs::read_dir(window.folder().join("autosaves")).ok()?.next()
        })
        .unwrap();
    }
}

#[test]
fn an_artist_drops_a_scene_tunes_it_and_copies_the_values() {
    let mut window = Headless::for_newcomer();
    let [scene, texture] = ["scene.gltf", "texture.png"].map(|name| window.folder().join(name));
    std::fs::write(&scene, squares(&[("floor", 2.0, 0.0), ("lid", 0.5, 1.0)])).unwrap();
    window.click("three.js");
    window.wait_for("Browse");
    window.drop_files(&[&texture, &scene]);
    window.run_until("the scene", |window| window.app.study().source == SceneSource::file(&scene));
    assert!(!window.shows("Browse") && !window.shows("Dismiss") && window.shows("map.left"));

    window.click("Tune");
    window.click("Show before");
    window.wait_for("three, before tuning");
    window.click("Export these");
    window.click("Copy shadows.js");
    let [bias, normal_bias] =
        ["three.shadow-bias", "three.normal-bias"].map(|key| window.app.study().get(key).unwrap().number().unwrap());
    let pasted = |name: &str| number_after(&window.clipboard, &format!("shadow.{name} = "));
    assert!(bias != 0.0 || normal_bias != 0.0);
    assert!((pasted("bias") - bias).abs() < 1e-7 && (pasted("normalBias") - normal_bias).abs() < 1e-7);
    for plane in ["left", "right", "bottom", "top", "near", "far"] {
        let exported = number_after(&window.clipboard, &format!(".{plane} = "));
        let shown = window.number_of(&format!("map.{plane}"));
        assert!((shown - exported).abs() <= 0.01 * exported.abs(), "{plane} is {exported}, and reads {shown}");
    }
    assert!(window.shows("Copied") && window.unexplained.is_empty(), "{:#?}", window.unexplained);
}

#[test]
fn a_programmer_is_advised_on_the_ticked_filters_and_starts_one_of_their_own() {
    let mut window = Headless::for_newcomer();
    window.click("Compare filters");
    let filters = |window: &Headless| -> Vec<String> {
        window.app.study().variants().iter().map(|variant| variant.filter().name().to_owned()).collect()
    };
    assert_eq!(filters(&window), ["pcf", "evsm", "msm"]);
    for tick in ["evsm", "1024", "2048"] {
        window.click(tick);
    }
    window.click("Recommend");
    window.wait_for("Click to load");
    assert!(window.shows("pcf at 512") && !window.shows("evsm at") && !window.shows("at 1024"));
    assert!(window.widgets.iter().any(|(name, _)| name == "ms" || name == "time, ms"), "times need no budget");
    window.click("msm at 512");
    assert_eq!((filters(&window).len(), window.app.study().active().map.size), (4, Some(512)));

    window.click("Your own");
    window.click("Start from msm");
    window.click("Copy its path");
    assert!(filters(&window)[3] == "my-msm" && std::path::Path::new(&window.clipboard).is_file());
}

#[test]
fn the_start_card_gives_way_to_a_tool_and_can_be_brought_back() {
    let mut window = Headless::for_newcomer();
    window.click("Sweep");
    window.settle();
    assert!(!window.shows("Start the lessons"));
    window.click("Lessons");
    window.click("Start here");
    window.wait_for("Start the lessons");
}
