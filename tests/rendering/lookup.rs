//! The three places that run the lookup agree: the screen pass, a forward pass and the inspector.

use std::sync::Arc;

use glam::UVec2;
use shadowlab::technique::{Library, Technique};

use crate::lab::{Lab, apart};
use crate::scenes::{LIGHTS, SUN, yard, yard_with_alpha};

/// The percentage of pixels at which the screen pass may differ visibly from a forward pass.
const TOLERANCE: f32 = 0.1;

#[test]
fn the_screen_pass_agrees_with_a_forward_pass_that_takes_real_derivatives() {
    let mut lab = Lab::new(yard_with_alpha(), "picture.width=320 picture.height=240");
    for light in LIGHTS {
        for technique in [
            "bias=receiver-plane filter=pcf",
            "bias=normal-offset filter=pcf map.fit=visible map.cascades=3",
            "bias=slope-tan slope-tan.normal=vertex filter=hardware",
            "filter=esm esm.storage=plain prefilter.mipmaps=true",
        ] {
            let keys = format!("{light} {technique}");
            let (shot, shadow, size) = lab.shadow(&keys);
            let forward = lab.renderer.forward_visibility(&shot, &shadow, size).unwrap();
            let differing = apart(&lab.mask(&keys), &forward);
            assert!(differing <= TOLERANCE, "{keys}: {differing}% of pixels differ");
        }
    }
}

#[test]
fn the_inspector_reports_the_visibility_that_the_mask_shows() {
    let mut lab = Lab::new(yard(), "map.size=64");
    for light in LIGHTS {
        for technique in ["bias=constant filter=pcf map.fit=frustum map.cascades=2", "filter=esm esm.exponent=20"] {
            let keys = format!("{light} {technique}");
            let (shot, shadow, size) = lab.shadow(&keys);
            let (mask, mut in_penumbra) = (lab.mask(&keys), 0);
            for index in (0..size.element_product()).step_by(97) {
                let pixel = UVec2::new(index % size.x, index / size.x);
                let probe = lab.renderer.probe(&shot, &shadow, size, pixel, 4.0).unwrap();
                let position = lab.renderer.position_under(&shot, size, pixel).unwrap();
                assert_eq!(probe.is_some(), position.is_some(), "{keys} at {pixel}");
                if let Some((probe, position)) = probe.zip(position).filter(|&(_, at)| shot.light.reaches(at)) {
                    assert!(probe.position.abs_diff_eq(position, 1e-3), "{keys} at {pixel}");
                    assert!((probe.visibility - mask[index as usize]).abs() < 0.01, "{keys} at {pixel}");
                    in_penumbra += usize::from((0.05..0.95).contains(&probe.visibility));
                }
            }
            assert!(in_penumbra > 0, "{keys}");
        }
    }
}

#[test]
fn the_inspectors_taps_explain_acne() {
    let mut lab = Lab::new(yard(), &format!("{SUN} map.size=64"));
    let probes: Vec<_> = (0..30).map(|step| lab.probe("", glam::vec3(-2.5 + 0.05 * step as f32, 0.0, 2.0))).collect();
    for probe in &probes {
        assert_eq!(probe.taps.len(), 1);
        assert_eq!(probe.taps[0].is_lit(), probe.visibility == 1.0);
        assert!(probe.section.is_sorted_by(|a, b| a.stored <= b.stored), "the staircase leads away from the light");
    }
    assert!(probes.iter().any(|probe| probe.visibility == 0.0) && probes.iter().any(|probe| probe.visibility == 1.0));
    assert_eq!(lab.probe("filter=pcf pcf.size=5", glam::Vec3::Z * 2.5).taps.len(), 36);
}

#[test]
fn a_visibility_that_is_not_a_number_shows_as_magenta() {
    let hard = &Library::built_in().find("hard").unwrap().text;
    let text = hard.replace("texel_lit(receiver, receiver.in_map.xy)", "intBitsToFloat(-1 - int(receiver.pixel.x))");
    let mut library = Library::built_in().clone();
    library.insert(Arc::new(Technique::parse("broken", &text).unwrap()));
    let mut lab = Lab::new(yard(), "");
    for view in ["shaded", "mask"] {
        let mut study = lab.base.clone();
        study.set_all(&format!("filter=broken display.view={view}"), &library).unwrap();
        assert_eq!(lab.screenshot(&study).image[(80, 60)].0, [255, 0, 255, 255], "{view}");
    }
}
