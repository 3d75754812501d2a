//! Exported GLSL, in a renderer that is not the viewer.

use shadowlab::export::{Export, ExportError};
use shadowlab::technique::{Library, Role};

use crate::fixture::{Fixture, LIGHTS, apart, file};
use crate::forward;

/// Silhouettes may fall on other pixels, since the forward pass has its own projection.
const TOLERANCE: f32 = 0.05;

fn assert_matches_viewer(fixture: &mut Fixture, export: &Export) {
    let (viewer, size) = (fixture.mask(), fixture.study.picture.size());
    let mut drawn = forward::draw(fixture.renderer.gl(), export, &fixture.shot, size);
    // The viewer shows no shadow where the light does not reach.
    let origin = fixture.shot.scene.origin.as_vec3();
    for (lit, point) in drawn.iter_mut().zip(fixture.truth()) {
        if point.is_some_and(|(position, _)| !fixture.shot.light.reaches(position - origin)) {
            *lit = 1.0;
        }
    }
    let (title, difference) = (fixture.study.active().title(), apart(&viewer, &drawn));
    assert!(apart(&viewer, &vec![1.0; viewer.len()]) > 40.0 * TOLERANCE, "{title} casts no shadow");
    assert!(difference < TOLERANCE, "{title} is {difference}% off under {:?}", fixture.shot.light.emitter.kind);
}

#[test]
fn a_forward_pass_gets_the_viewers_mask_under_every_light() {
    for light in LIGHTS {
        for (preset, keys) in [
            ("default", "map.blend=0.2 map.distance=11"),
            ("unbiased", "bias=normal-offset,constant filter=pcf caster.offset=1 caster.faces=back map.format=32f"),
            ("unbiased", "filter=esm esm.storage=plain esm.exponent=60 prefilter.mipmaps=true prefilter.blur=2"),
            ("babylon", "babylon.filter=pcf babylon.shadow-bias=0.01 babylon.normal-bias=0.05"),
        ] {
            let mut fixture = Fixture::yard(preset, &format!("{light} {keys}"));
            let export = fixture.export();
            assert_matches_viewer(&mut fixture, &export);
        }
    }
}

#[test]
fn every_technique_is_exported_faithfully_or_refused_by_name() {
    let mut fixture = Fixture::yard("unbiased", "light.angle=2 prefilter.blur=0");
    let mut exported = 0;
    for technique in Library::built_in().all() {
        let name = &technique.name;
        fixture.set("bias=auto filter=hardware modifiers=none");
        fixture.set(&match technique.role {
            Role::Bias => format!("bias={name},constant").replace("constant,constant", "constant"),
            Role::Filter => format!("filter={name}"),
            Role::Modifier => format!("modifiers={name}"),
        });
        // Acne would turn any difference in rounding into a difference in the picture.
        fixture.set("constant.depth=0.02");
        match Export::new(&mut fixture.renderer, &fixture.study, &fixture.shot) {
            Ok(export) => {
                assert_matches_viewer(&mut fixture, &export);
                exported += 1;
            }
            Err(error) => assert!(matches!(&error, ExportError::NotPortable(refused) if refused == name), "{error}"),
        }
    }
    assert!(exported >= 15, "only {exported} were exported");
}

#[test]
fn the_code_holds_the_tuned_values_and_nothing_for_other_cases() {
    let export = Fixture::yard("unbiased", "bias=constant constant.depth=0.0125").export();
    let code = file(&export, "shadow.glsl");
    assert!(code.contains("const float constant_depth = 0.0125;"));
    for unused in ["CUBE", "PERSPECTIVE", "cascade_share", "shadow_fade", "each_", "void main"] {
        assert!(!code.contains(unused), "{unused} is in\n{code}");
    }
}

#[test]
fn the_bias_is_given_in_scene_units_and_in_texels() {
    let box_of_8_by_20 = "map.fit=manual map.left=-4 map.right=4 map.bottom=-4 map.top=4 map.near=0 map.far=20";
    let keys = format!("{box_of_8_by_20} filter=three three.shadow-bias=-0.0125 three.normal-bias=0.0625");
    let export = Fixture::yard("unbiased", &keys).export();
    assert!(export.notes[1].contains("0.25 scene units, or 8 texels"), "{:?}", export.notes);
    assert!(export.notes[2].contains("0.0625 scene units, or 2 texels"), "{:?}", export.notes);
    for name in ["shadows.js", "shadow.glsl", "shadow.md"] {
        assert!(file(&export, name).contains(&export.notes[1]), "{name}");
    }
}
