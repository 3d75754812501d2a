//! What tuning finds, keeps and says.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{Vec2, Vec3, vec3};
use shadowlab::measure::{Improvement, MeasureError, Task, TuneOptions, Tuned, Viewpoint, tune};
use shadowlab::scene::{Builder, Builtin, Material, Shape};
use shadowlab::study::direction_at;
use shadowlab::technique::Value;

use crate::fixture::{Fixture, LIGHTS};

const UNTUNED: &str = "bias=normal-offset,constant normal-offset.scale=0 constant.depth=0 filter=pcf";

/// Options that keep the faces and `locked`, and look at the user's view alone.
fn locking(locked: &[&str]) -> TuneOptions {
    let locked = locked.iter().chain(&["caster.faces"]).map(|&key| key.to_owned()).collect();
    TuneOptions { locked, nearby: false, ..TuneOptions::default() }
}

fn tuned(fixture: &mut Fixture, options: &TuneOptions) -> Tuned {
    let tuned = fixture.work(|mut task, _| tune(&mut task, options).unwrap());
    *fixture.study.active_mut() = tuned.variant.clone();
    tuned
}

fn says(tuned: &Tuned, words: &str) -> bool {
    tuned.findings.iter().any(|finding| finding.contains(words))
}

#[test]
fn acne_goes_under_every_light_and_in_a_view_that_was_not_tuned_on() {
    for light in LIGHTS {
        let found = tuned(&mut Fixture::yard("unbiased", &format!("{UNTUNED} {light}")), &TuneOptions::default());
        assert!(found.is_clean && says(&found, "margin of 10%"), "{light}: {:?}", found.findings);
        for view in [found.own_view, found.unseen_view.unwrap()] {
            assert!(view.before.speckle > 50.0 && view.after.speckle < 0.1, "{light}: {view:?}");
            assert!(view.after.error.total() < 0.2 * view.before.error.total(), "{light}: {view:?}");
        }
        assert!(!says(&found, "Error has risen"));
        let tunable = ["normal-offset.scale", "constant.depth", "caster.faces"];
        assert!(found.changes.iter().all(|change| tunable.contains(&change.key.as_str())), "{:?}", found.changes);
    }
}

#[test]
fn it_says_why_error_rises_when_a_trace_of_acne_goes() {
    let mut fixture = Fixture::yard("unbiased", "bias=constant filter=pcf");
    tuned(&mut fixture, &locking(&[]));
    let depth = fixture.study.get("constant.depth").and_then(|depth| depth.number()).unwrap();
    fixture.study.assign("constant.depth", Value::Number(0.7 * depth));
    let found = tuned(&mut fixture, &TuneOptions { margin: 2.0, ..locking(&[]) });
    let Improvement { before, after } = found.own_view;
    assert!(found.is_clean && after.error.total() > before.error.total(), "{:?}", found.own_view);
    assert!(says(&found, "Error has risen"), "{:?}", found.findings);
}

#[test]
fn the_result_does_not_depend_on_the_run_or_on_where_the_sliders_stood() {
    let from = |keys: &str| tuned(&mut Fixture::yard("unbiased", &format!("{UNTUNED} {keys}")), &locking(&[]));
    assert_eq!(from(""), from(""));
    assert_eq!(from("").variant, from("constant.depth=0.1 normal-offset.scale=16").variant);
}

#[test]
fn a_thin_pole_and_a_low_kerb_keep_their_shadows_under_a_low_sun() {
    let clay = Material::painted(0xffffff, 1.0);
    for filter in ["hard", "pcf"] {
        // Shadows fall toward +x: the pole's along z = -1, and the kerb's across z > 0.
        let scene = Builder::default()
            .add("Ground", Shape::quad(Vec2::splat(6.0)), &clay)
            .add("Pole", Shape::cylinder(0.02, 1.0, 8).at(vec3(-2.0, 0.0, -1.0)), &clay)
            .add("Kerb", Shape::block(vec3(-0.2, 0.0, 0.2), vec3(0.0, 0.08, 2.0)), &clay)
            .camera(vec3(0.0, 5.0, 2.0), Vec3::ZERO, 40.0)
            .sun(-direction_at(-90.0, 10.0), 3.0)
            .build();
        let mut fixture = Fixture::new(scene, "unbiased", &format!("{UNTUNED} filter={filter} map.size=512"));
        assert!(tuned(&mut fixture, &TuneOptions::default()).is_clean);

        let (mask, truth) = (fixture.mask(), fixture.truth());
        for (caster, side) in [("pole", -1.0), ("kerb", 1.0)] {
            let is_there = |position: Vec3| position.y < 1e-3 && position.x > -1.9 && side * position.z > 0.0;
            let pixels =
                truth.iter().zip(&mask).filter_map(|(point, lit)| Some((point.filter(|it| is_there(it.0))?.1, lit)));
            let [wanted, drawn] =
                pixels.fold([0.0; 2], |sums, (truth, lit)| [sums[0] + 1.0 - truth, sums[1] + 1.0 - lit]);
            assert!(wanted > 50.0 && drawn > 0.7 * wanted, "{filter}: the {caster} keeps {drawn} of {wanted} pixels");
        }
    }
}

#[test]
fn a_locked_key_keeps_its_value_and_the_other_makes_up_for_it() {
    let mut fixture = Fixture::yard("unbiased", &format!("{UNTUNED} constant.depth=0.0001 map.size=1024"));
    let found = tuned(&mut fixture, &locking(&["constant.depth"]));
    assert!(
        found.is_clean && found.changes.len() == 1 && fixture.number("normal-offset.scale") > 1.0,
        "{:?}",
        (found.changes, found.findings)
    );
}

#[test]
fn the_margin_and_a_lower_sun_each_raise_the_bias() {
    let fixed_box =
        "map.fit=manual map.left=-9 map.right=9 map.bottom=-9 map.top=9 map.near=-30 map.far=30 map.size=1024";
    let start =
        || Fixture::yard("unbiased", &format!("{fixed_box} light.position=20,3,-10 bias=constant scene.hidden=1,2,3"));
    let depth = |options: TuneOptions| {
        let mut fixture = start();
        tuned(&mut fixture, &options);
        fixture.number("constant.depth")
    };
    let bare = depth(TuneOptions { margin: 0.0, ..locking(&[]) });
    assert!((depth(TuneOptions { margin: 0.5, ..locking(&[]) }) / bare - 1.5).abs() < 0.01);

    let mut evening = start();
    evening.set("light.elevation=15");
    let both = depth(TuneOptions { margin: 0.0, views: vec![Viewpoint::of(&evening.study)], ..locking(&[]) });
    assert!(both > 1.3 * bare, "{both} against {bare}");
}

#[test]
fn a_filters_trade_off_loses_its_leak_and_keeps_its_softness() {
    for keys in ["filter=esm esm.exponent=5", "bias=auto filter=vsm vsm.bleed-reduction=0.95"] {
        let mut fixture = Fixture::yard("unbiased", &format!("{keys} prefilter.blur=3"));
        let found = tuned(&mut fixture, &locking(&[])).own_view;
        assert!(found.after.drift < 0.6 * found.before.drift, "{keys}: {found:?}");
        let penumbra = |mask: Vec<f32>| mask.iter().filter(|lit| (0.1..0.9).contains(*lit)).count();
        let soft = penumbra(fixture.mask());
        fixture.set("bias=auto filter=hardware");
        assert!(soft > 2 * penumbra(fixture.mask()), "{keys}");
        assert_eq!(fixture.number("prefilter.blur"), 3.0);
    }
}

#[test]
fn tuning_a_clean_filter_never_raises_its_error() {
    for filter in ["vsm", "esm"] {
        let mut fixture = Fixture::yard("unbiased", &format!("bias=auto filter={filter} map.size=512"));
        let view = tuned(&mut fixture, &locking(&[])).own_view;
        assert!(view.before.is_clean() && view.after.error.total() <= view.before.error.total(), "{filter}: {view:?}");
    }
}

#[test]
fn with_no_clean_value_it_says_so_and_names_a_change_of_map_that_helps() {
    let mut fixture = Fixture::yard("unbiased", "bias=constant filter=pcf pcf.size=9 map.size=32");
    let found = tuned(&mut fixture, &locking(&[]));
    assert!(
        !found.is_clean && says(&found, "No values are clean") && says(&found, "end of its range"),
        "{:?}",
        found.findings
    );

    let advice = found.findings.last().unwrap().split(' ').filter(|word| word.starts_with("map."));
    fixture.set(&advice.collect::<Vec<_>>().join(" "));
    let again = tuned(&mut fixture, &locking(&[]));
    assert!(
        again.own_view.after.error.total() < 0.8 * found.own_view.after.error.total(),
        "{:?}",
        (found.own_view, again.own_view)
    );
}

#[test]
fn a_map_too_coarse_to_keep_the_shadows_still_loses_most_of_its_acne() {
    let found = tuned(&mut Fixture::yard("unbiased", &format!("{UNTUNED} pcf.size=9 map.size=32")), &locking(&[]));
    assert!(found.own_view.after.error.total() < 0.6 * found.own_view.before.error.total(), "{:?}", found.own_view);
}

#[test]
fn with_no_amount_to_tune_it_does_no_harm_and_names_biases_that_tune_clean() {
    let mut fixture =
        Fixture::new(Builtin::ALL[0].build(), "default", "picture.width=640 picture.height=360 map.size=auto");
    let found = tuned(&mut fixture, &TuneOptions { nearby: false, ..TuneOptions::default() });
    assert!(found.own_view.after.error.total() <= found.own_view.before.error.total(), "{:?}", found.own_view);

    let advice = found.findings.last().unwrap().split(' ').find(|word| word.starts_with("bias=")).unwrap();
    fixture.set(advice.trim_end_matches(','));
    assert!(tuned(&mut fixture, &locking(&[])).is_clean);
}

#[test]
fn a_view_with_nothing_lit_is_refused() {
    let mut fixture = Fixture::yard("unbiased", "camera.position=20,9,-10 camera.target=21,30,-10");
    let result = fixture.work(|mut task, _| tune(&mut task, &locking(&[])));
    assert!(matches!(result, Err(MeasureError::NothingScored)), "{result:?}");
}

#[test]
fn progress_only_rises_and_cancelling_stops_the_work_wherever_it_is() {
    let mut fixture = Fixture::yard("unbiased", UNTUNED);
    let mut run = |cancel_at: usize| {
        let (shares, reports) = (RefCell::new(Vec::new()), AtomicUsize::new(0));
        let progress = |share, _: &str| {
            shares.borrow_mut().push(share);
            reports.fetch_add(1, Ordering::Relaxed);
        };
        let checkpoint = || {
            if reports.load(Ordering::Relaxed) >= cancel_at {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let result = fixture
            .work(|task, _| tune(&mut Task { checkpoint: &checkpoint, progress: &progress, ..task }, &locking(&[])));
        (result, shares.into_inner())
    };
    let (_, shares) = run(usize::MAX);
    assert!(shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
    for cancel_at in (1..shares.len()).step_by(9) {
        let (result, seen) = run(cancel_at);
        assert!(matches!(result, Err(MeasureError::Cancelled)) && seen.len() == cancel_at, "{cancel_at}: {result:?}");
    }
}
