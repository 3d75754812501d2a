//! Files coming and going, and a storm of random input.

use std::path::Path;

use egui::{Event, Key, Modifiers, PointerButton, pos2, vec2};

use glam::Vec3;
use shadowlab::render::RenderError;
use shadowlab::scene::Builtin;
use shadowlab::study::{Fit, SceneSource, Shot, Study};
use shadowlab::technique::Library;
use shadowlab::viewer::welcome_study;

use crate::headless::Headless;
use crate::squares::squares;

fn study_of(path: &Path, assignments: &str) -> Study {
    let mut study = Study::new(SceneSource::file(path));
    study.set_all(&format!("map.size=128 {assignments}"), Library::built_in()).unwrap();
    study
}

#[test]
fn a_changed_file_reloads_in_place_and_a_half_written_one_does_no_harm() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.gltf");
    std::fs::write(&path, squares(&[("floor", 2.0, 0.0), ("lid", 0.5, 1.0)])).unwrap();
    let mut window = Headless::new(study_of(&path, "scene.non-casting=1"));
    let (study, picture) = (window.app.study().clone(), window.picture());

    let next = squares(&[("floor", 2.0, 0.0), ("new", 1.0, 0.5), ("lid", 0.5, 1.0)]);
    std::fs::write(&path, &next[..next.len() / 2]).unwrap();
    window.wait_for("The last good version is still shown");
    assert!(*window.app.study() == study && window.picture() == picture);

    std::fs::write(&path, next).unwrap();
    window.wait_for("has been reloaded");
    assert!(window.picture() != picture && !window.shows("last good version"));
    assert_eq!((&window.app.study().camera, window.app.study().variants()), (&study.camera, study.variants()));
    assert_eq!(window.app.study().scene.non_casting, [2].into(), "the lid has a new number");
}

#[test]
fn a_bad_file_or_a_failed_save_is_named_and_changes_nothing() {
    let mut window = Headless::new(welcome_study());
    let (study, picture) = (window.app.study().clone(), window.picture());
    for name in ["bad.glb", "bad.toml", "bad.png"] {
        let path = window.folder().join(name);
        std::fs::write(&path, "<!doctype html>").unwrap();
        window.open(&path);
        window.run_until(name, |window| window.shows(name) && window.shows("Dismiss") && !window.shows("Browse"));
        window.press(Modifiers::NONE, Key::Escape);
    }
    window.press(Modifiers::COMMAND, Key::S);
    window.type_path(&window.folder().join("bad.glb/study.toml"));
    window.wait_for("Cannot write");
    assert!(*window.app.study() == study && window.picture() == picture);
}

#[test]
fn a_study_whose_scene_has_moved_asks_for_it() {
    let mut window = Headless::new(welcome_study());
    let [saved, old, new] = ["study.toml", "old.gltf", "new.gltf"].map(|name| window.folder().join(name));
    study_of(&old, "light.angle=2").save(&saved).unwrap();
    std::fs::write(&new, squares(&[("floor", 1.0, 0.0)])).unwrap();
    window.open(&saved);
    window.wait_for("Where is it now?");
    window.type_path(&new);
    window.run_until("the scene", |window| window.app.study().source == SceneSource::file(&new));
    assert_eq!(window.app.study().light.angle, 2.0);

    window.press(Modifiers::COMMAND, Key::Z);
    window.run_until("the scene before", |window| *window.app.study() == welcome_study());
    window.click("Open");
    window.wait_for("study.toml");
}

#[test]
fn saving_follows_undo_into_the_study_that_was_open_before() {
    let mut window = Headless::new(welcome_study());
    let paths = ["a.toml", "b.toml"].map(|name| window.folder().join(name));
    for (path, angle) in paths.iter().zip([1.0, 2.0]) {
        let mut study = welcome_study();
        study.light.angle = angle;
        study.save(path).unwrap();
        window.open(path);
        window.run_until("the study", |window| *window.app.study() == study);
    }
    let second = std::fs::read(&paths[1]).unwrap();
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.app.study().light.angle == 1.0 && window.shows(&format!("Saved {}", paths[0].display())));
    assert_eq!(std::fs::read(&paths[1]).unwrap(), second);
}

#[test]
fn passing_through_the_panels_fields_changes_no_value() {
    let mut study = welcome_study();
    study.set("constant.depth", "0.000034567", Library::built_in()).unwrap();
    let mut window = Headless::new(study.clone());
    (0..80).for_each(|_| window.press(Modifiers::NONE, Key::Tab));
    assert!(*window.app.study() == study);
}

#[test]
fn keys_that_miss_a_dialogs_field_do_not_fly_the_camera() {
    let mut window = Headless::new(welcome_study());
    window.press(Modifiers::COMMAND, Key::O);
    window.click("Open a scene, a study or a screenshot");
    window.press(Modifiers::NONE, Key::W);
    assert!(window.shows("Browse") && *window.app.study() == welcome_study());
}

#[test]
fn a_sun_whose_position_is_typed_keeps_its_target_as_in_an_engine() {
    let mut study = Study::new(SceneSource::default());
    study.active_mut().map.fit = Fit::Manual;
    study.set_all("light.position=0,9,9 light.target=0,0,0 light.azimuth=-40", Library::built_in()).unwrap();
    let mut window = Headless::new(study);
    window.size.y = 1200.0;
    window.settle();
    window.click("light.position");
    window.frame(vec![Event::Text("9".to_owned())]);
    window.press(Modifiers::NONE, Key::Enter);
    let shot = Shot::of(window.app.study(), &Builtin::ALL[0].build());
    assert!(shot.light.direction.abs_diff_eq(Vec3::NEG_ONE.normalize(), 1e-5), "{}", shot.light.direction);
}

#[test]
fn a_blocked_light_names_the_blocker_and_one_click_frees_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.gltf");
    std::fs::write(&path, squares(&[("floor", 1.0, 0.0), ("roof", 20.0, 3.0)])).unwrap();
    let mut window = Headless::new(study_of(&path, "camera.position=0,2,2 camera.target=0,0,0 scene.ground=false"));
    window.wait_for("\"roof\" blocks 100%");
    window.click("Stop it casting");
    window.run_until("new scores", |window| !window.app.is_busy());
    assert!(window.app.study().scene.non_casting == [1].into() && !window.shows("blocks"));
}

#[test]
fn a_users_technique_reloads_on_save_and_a_broken_one_keeps_the_last_shader() {
    let mut window = Headless::new(Study::new(SceneSource::default()));
    let path = window.folder().join("techniques/mine.glsl");
    let save = |body: &str| {
        let header = "/*---\nrole = \"filter\"\ntitle = \"Mine\"\nsummary = \"A test.\"\norder = 0\n---*/";
        std::fs::write(&path, format!("{header}\nfloat lookup(Receiver receiver) {{\n{body}\n}}\n")).unwrap();
    };
    save("return 1.0;");
    window.click("Filter list");
    window.click("Mine mine");
    window.frame(Vec::new());
    let lit = window.picture();

    save("return oops;");
    window.wait_for("mine.glsl:8");
    assert!(window.app.render_error().is_none() && window.picture() == lit);
    save("return 0.0;");
    window.run_until("a darker picture", |window| window.picture() != lit);
    assert!(!window.shows("mine.glsl:8"));
}

#[test]
fn thousands_of_random_actions_meet_no_panic_no_gl_error_and_no_control_without_a_tooltip() {
    let mut window = Headless::new(welcome_study());
    let scene = window.folder().join("scene.gltf");
    std::fs::write(&scene, squares(&[("floor", 2.0, 0.0), ("lid", 0.5, 1.0)])).unwrap();
    let files = [scene, window.folder().join("settings.toml"), window.folder().join("missing.glb")];
    window.open(&files[0]);
    let keys = [
        Key::F,
        Key::Home,
        Key::Space,
        Key::V,
        Key::T,
        Key::L,
        Key::O,
        Key::P,
        Key::Escape,
        Key::W,
        Key::Num1,
        Key::Num2,
        Key::Num4,
        Key::F12,
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let (mut studies, mut previous) = (0, window.app.study().clone());

    for _ in 0..2000 {
        let (name, place) = random.choice(&window.widgets).unwrap().clone();
        let point = place.lerp_inside(vec2(random.f32(), random.f32()));
        match random.u32(..100) {
            // Dialogs would write into the working folder, and huge maps only make the test slow.
            _ if window.shows("Browse") => window.press(Modifiers::NONE, Key::Escape),
            _ if ["map.size", "display.supersample", "prefilter.blur"].contains(&name.as_str()) => {}
            0..62 => window.drag(PointerButton::Primary, point, point),
            62..78 => {
                let button = random
                    .choice([
                        PointerButton::Primary,
                        PointerButton::Primary,
                        PointerButton::Secondary,
                        PointerButton::Middle,
                    ])
                    .unwrap();
                window.drag(button, point, point + vec2(random.f32() - 0.5, random.f32() - 0.5) * 200.0);
            }
            78..88 => window.press(Modifiers::NONE, random.choice(keys).unwrap()),
            88..93 => window.press(Modifiers::COMMAND, random.choice([Key::Z, Key::Z, Key::Y]).unwrap()),
            93..96 => {
                window.frame(vec![Event::PointerMoved(pos2(500.0, 200.0)), Event::Zoom(0.2 + 2.0 * random.f32())])
            }
            96..99 => {
                let usual = std::mem::replace(&mut window.size, vec2(random.f32(), random.f32()) * 700.0);
                window.frame(Vec::new());
                window.size = usual.min(vec2(640.0, 560.0));
            }
            _ => window.app.open_path(random.choice(&files).unwrap()),
        }
        window.gl.check().unwrap();
        assert!(window.unexplained.is_empty(), "no tooltip: {:#?}", window.unexplained);
        assert!(
            !matches!(window.app.render_error(), Some(RenderError::Gl(_) | RenderError::Shader(_))),
            "{:?}",
            window.app.render_error()
        );
        studies += usize::from(std::mem::replace(&mut previous, window.app.study().clone()) != previous);
    }
    assert!(studies > 200, "only {studies} actions changed the study");
}
