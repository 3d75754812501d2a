//! The engine presets and their modules.

use glam::{Vec2, Vec3};
use shadowlab::measure::{TuneOptions, tune};
use shadowlab::scene::{Builder, Material, Shape};

use crate::fixture::{Fixture, LIGHTS, file};

#[test]
fn tuning_cures_each_engines_acne_and_the_module_holds_the_result() {
    for (engine, bias_line) in [("three", "shadow.bias"), ("babylon", "generator.bias")] {
        for light in LIGHTS {
            let mut fixture = Fixture::yard(engine, &format!("{light} caster.faces=both map.size=512"));
            let locked = ["caster.faces".to_owned()].into();
            let options = TuneOptions { nearby: false, locked, ..TuneOptions::default() };
            let tuned = fixture.work(|mut task, _| tune(&mut task, &options).unwrap());
            assert!(tuned.own_view.before.speckle > 10.0 && tuned.is_clean, "{engine}, {light}: {:?}", tuned.own_view);

            *fixture.study.active_mut() = tuned.variant;
            let (bias, export) = (fixture.number(&format!("{engine}.shadow-bias")), fixture.export());
            assert!(if engine == "three" { bias <= 0.0 } else { bias >= 0.0 });
            assert!(file(&export, "shadows.js").contains(&format!("{bias_line} = {bias};")));
        }
    }
}

#[test]
fn a_typed_shadow_camera_cuts_shadows_off_and_is_exported_as_typed() {
    let placed = "light.position=20,13,-10 light.target=20,3,-10";
    let mut fixture = Fixture::yard(
        "three",
        &format!("{placed} map.left=-5 map.right=0 map.bottom=-5 map.top=5 map.near=0.5 map.far=500"),
    );
    let (mask, truth) = (fixture.mask(), fixture.truth());
    let shadowed: Vec<_> = truth.iter().zip(mask).filter_map(|(point, lit)| point.filter(|_| lit < 0.5)).collect();
    assert!(shadowed.len() > 100 && shadowed.iter().all(|(position, _)| position.x < 20.05));

    let export = fixture.export();
    for line in [
        "light.position.set(20, 13, -10)",
        "target.position.set(20, 12, -10)",
        "camera.left = -5;",
        "camera.far = 500;",
    ] {
        assert!(file(&export, "shadows.js").replace(".0", "").contains(line), "{line}");
    }
}

#[test]
fn planes_that_cross_or_miss_the_scene_leave_it_lit() {
    for light in LIGHTS {
        for planes in ["map.near=50 map.far=40", "map.near=-5 map.far=-1", "map.near=1e7 map.left=3 map.right=3"] {
            let mask = Fixture::yard("three", &format!("{light} light.position=17,9,-10 {planes}")).mask();
            let lit = mask.iter().filter(|&&lit| lit == 1.0).count();
            assert_eq!(lit, mask.len(), "{light} {planes}");
        }
    }
}

#[test]
fn a_module_flags_a_light_and_ground_that_the_viewer_made_up() {
    let scene = Builder::default()
        .add("Plate", Shape::quad(Vec2::ONE), &Material::painted(0xffffff, 1.0))
        .add("Ball", Shape::sphere(0.3, 8).at(Vec3::Y), &Material::painted(0xffffff, 1.0))
        .build();
    let flags = |mut fixture: Fixture| {
        ["made this light up", "added a ground plane"].map(|flag| file(&fixture.export(), "shadows.js").contains(flag))
    };
    assert_eq!(flags(Fixture::new(scene, "babylon", "")), [true, true]);
    assert_eq!(flags(Fixture::yard("three", "light.kind=spot")), [true, false]);
    assert_eq!(flags(Fixture::yard("three", "")), [false, false]);
}

#[test]
fn what_the_engine_cannot_do_gives_no_module_and_says_what_to_set() {
    let export = Fixture::yard("three", "bias=constant map.fit=visible").export();
    assert!(export.files.iter().all(|file| file.name != "shadows.js"));
    assert!(export.notes.last().unwrap().contains("bias=none modifiers=none map.fit=manual"));
}
