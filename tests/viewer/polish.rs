//! Tooltips, fit, the trackpad, and what outlasts a run.

use egui::{Event, Key, Modifiers, PointerButton, pos2, vec2};
use shadowlab::study::{Input, SceneSource, Study};
use shadowlab::technique::Library;

use crate::eventually;
use crate::headless::Headless;
use crate::squares::squares;

fn assert_explained(window: &mut Headless, what: &str) {
    window.settle();
    assert!(window.unexplained.is_empty(), "no tooltip in {what}: {:#?}", window.unexplained);
}

#[test]
fn every_control_of_every_menu_group_tool_and_dialog_has_a_tooltip() {
    let mut window = Headless::for_newcomer();
    // Tall enough for nothing to be scrolled out of reach.
    window.size = vec2(900.0, 1900.0);
    assert_explained(&mut window, "the first screen");
    let lists = ["View", "Layout", "Preset", "Bias", "Filter", "Modifiers"].map(|name| format!("{name} list"));
    for menu in ["Open", "Save", "Capture", "Lessons", "light.kind"].into_iter().chain(lists.iter().map(String::as_str))
    {
        window.click(menu);
        assert_explained(&mut window, menu);
        window.press(Modifiers::NONE, Key::Escape);
    }
    let groups = ["Scene: courtyard", "Camera and picture", "Casters", "Fit and cascades", "Outliner"];
    for name in groups.into_iter().chain(["Sweep", "Advise", "Your own", "Tune", "Options", "Cancel", "Export"]) {
        window.click(name);
        assert_explained(&mut window, name);
    }
    window.press(Modifiers::COMMAND, Key::S);
    assert_explained(&mut window, "the path dialog");
}

#[test]
fn no_techniques_controls_widen_the_panel_or_push_a_score_out_of_1280x720() {
    let mut window = Headless::for_newcomer();
    let left_of_canvas = |window: &Headless| window.widgets.iter().find(|(name, _)| name == "canvas").unwrap().1.left();
    let place_of = |name: &str| window.widgets.iter().find(|(other, _)| other == name).unwrap().1;
    assert!(
        place_of("Scene: courtyard").bottom() < place_of("Tune").top() - 7.0,
        "the first screen needs no scrolling"
    );
    let (edge, path) = (left_of_canvas(&window), window.folder().join("study.toml"));
    for technique in Library::built_in().all() {
        let mut study = Study::new(SceneSource::default());
        study.set_all("map.size=64 map.fit=manual", Library::built_in()).unwrap();
        study.active_mut().choose(technique.role, std::slice::from_ref(technique));
        study.save(&path).unwrap();
        window.drop_files(&[&path]);
        window.run_until(&technique.name, |window| window.app.study().active() == study.active());
        assert_explained(&mut window, &technique.name);
        assert_eq!(left_of_canvas(&window), edge, "{}", technique.name);
        for (name, place) in &window.widgets {
            let limit = if place.left() < edge - 20.0 && place.top() > 40.0 { edge } else { 1280.0 };
            assert!(place.right() <= limit + 0.5, "{}: {name} reaches {}", technique.name, place.right());
        }
    }
}

#[test]
fn one_button_and_two_fingers_reach_every_motion() {
    let mut window = Headless::new(Study::new(SceneSource::default()));
    let mut gesture = |modifiers: Modifiers, act: &dyn Fn(&mut Headless)| {
        let before = window.app.study().clone();
        window.frame(vec![Event::PointerMoved(pos2(560.0, 250.0)), Event::ModifiersChanged(modifiers)]);
        act(&mut window);
        window.settle();
        let after = window.app.study();
        [
            after.camera.position != before.camera.position,
            after.camera.target != before.camera.target,
            after.light != before.light,
        ]
    };
    let drag = |window: &mut Headless| {
        let press = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let (from, to) = (pos2(560.0, 250.0), pos2(600.0, 270.0));
        for event in [press(from, true), Event::PointerMoved(to), press(to, false)] {
            window.frame(vec![event]);
        }
    };
    let scroll = Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, 6.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Trackpad,
        modifiers: Modifiers::NONE,
    };
    // Each says whether the camera, its target and the light moved. The first also fixes the target.
    assert_eq!(gesture(Modifiers::NONE, &drag), [true, true, false]);
    assert_eq!(gesture(Modifiers::NONE, &drag), [true, false, false]);
    assert_eq!(gesture(Modifiers::SHIFT, &drag), [true, true, false]);
    assert_eq!(gesture(Modifiers::CTRL, &drag), [false, false, true]);
    assert_eq!(gesture(Modifiers::NONE, &|window| window.frame(vec![scroll.clone()])), [true, false, false]);
    assert_eq!(gesture(Modifiers::NONE, &|window| window.frame(vec![Event::Zoom(1.2)])), [true, false, false]);
}

#[test]
fn an_edit_during_playback_is_kept_and_is_offered_by_its_scenes_name() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("drifter.gltf");
    std::fs::write(&scene, squares(&[("floor", 2.0, 0.0)])).unwrap();
    let mut window = Headless::new(Study::new(SceneSource::file(&scene)));
    window.press(Modifiers::NONE, Key::P);
    window.click("+ Compare");
    let last = window.folder().join("last-study.toml");
    eventually("the edit on disk", || {
        window.frame(Vec::new());
        Input::open(&last, Library::built_in())
            .ok()
            .filter(|_| window.shows("Pause"))
            .map(Input::into_study)
            .filter(|study| study.variants().len() == 2)
    });

    let mut window = window.restarted();
    window.click("Open");
    window.click("Recover earlier work");
    window.wait_for("drifter, ");
}

#[test]
fn a_study_that_was_only_looked_at_comes_back_too() {
    let study = Study::new(SceneSource::default());
    assert!(*Headless::new(study.clone()).restarted().app.study() == study);
}

#[test]
fn the_last_study_comes_back_with_its_file_unless_that_has_changed() {
    let mut window = Headless::new(Study::new(SceneSource::default()));
    let path = window.folder().join("mine \"1\".toml");
    let saved_variants = || Input::open(&path, Library::built_in()).unwrap().into_study().variants().len();
    window.press(Modifiers::COMMAND, Key::S);
    window.type_path(&path);
    window.click("+ Compare");

    let mut window = window.restarted();
    assert_eq!((saved_variants(), window.app.study().variants().len()), (1, 2));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(saved_variants() == 2 && !window.shows("Browse"));

    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(3600);
    std::fs::File::options().write(true).open(&path).unwrap().set_modified(later).unwrap();
    let mut window = window.restarted();
    window.press(Modifiers::COMMAND, Key::S);
    window.wait_for("Browse");
}

#[test]
fn the_table_fits_a_zoomed_window_until_every_column_is_asked_for() {
    let mut window = Headless::for_newcomer();
    window.size = vec2(1280.0, 720.0) / 1.5;
    window.settle();
    let right_of = |name: &str| window.widgets.iter().find(|(other, _)| other == name).unwrap().1.right();
    assert!(right_of("total ms") < right_of("MB") && right_of("MB") <= window.size.x && !window.shows("A lookup_ms"));
    window.click("All columns");
    assert!(window.restarted().shows("A lookup_ms"));
}
