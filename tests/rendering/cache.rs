//! The stage cache saves work, and never changes a picture.

use fastrand::Rng;
use glam::UVec2;
use shadowlab::measure::uninterrupted;
use shadowlab::render::{Arrangement, Frame, References, Renderer};
use shadowlab::study::{Layout, STACK_KEYS, Shot, Study, View};
use shadowlab::technique::{Kind, Library, Parameter, Value};

use crate::lab::{Lab, renderer};
use crate::scenes::{yard, yard_with_alpha};

const SIZE: UVec2 = UVec2::new(72, 48);

/// The pixels of each pane, as the window would get them.
fn panes(renderer: &mut Renderer, study: &Study, shot: &Shot, references: &References) -> Vec<Vec<[u8; 4]>> {
    let drawn = renderer.draw(Frame { study, shot, references }, &Arrangement::new(study, SIZE)).unwrap();
    drawn.iter().map(|(_, picture)| picture.read_all()).collect()
}

/// A valid value, kept near the scene and small enough to draw quickly.
fn random_value(parameter: &Parameter, random: &mut Rng) -> Value {
    match &parameter.kind {
        _ if parameter.accepts_auto && parameter.name != "size" && random.u8(..4) == 0 => Value::Auto,
        Kind::Switch => Value::Switch(random.bool()),
        Kind::Choice(options) => Value::Choice(random.choice(options).unwrap().clone()),
        Kind::Integer { range, .. } if range.max > 1e5 => Value::Integer(random.i64(0..3)),
        Kind::Integer { range, .. } => parameter.nearest(range.at(random.f64()).min(200.0)).unwrap(),
        Kind::Number(range) => Value::Number(range.at(random.f64())),
        Kind::Point => Value::Numbers(vec![8.0 * random.f64() - 4.0, 6.0 * random.f64(), 8.0 * random.f64() - 4.0]),
        Kind::List(range) => Value::Numbers(vec![range.max.min(5.0) * random.f64()]),
    }
}

fn random_assignment(study: &Study, random: &mut Rng) -> String {
    match random.u8(..10) {
        0 => format!("display.view={}", random.choice(View::ALL).unwrap().name()),
        1 => format!("display.layout={}", random.choice(Layout::ALL).unwrap().name()),
        2 => {
            let techniques: Vec<_> = Library::built_in().all().collect();
            let technique = random.choice(techniques).unwrap();
            let (key, _) = STACK_KEYS.iter().find(|(_, role)| *role == technique.role).unwrap();
            format!("{key}={}", technique.name)
        }
        _ => {
            let sections = study.sections().into_iter().chain(study.active().sections());
            let keys: Vec<_> =
                sections.flat_map(|it| (0..it.parameters().len()).map(move |index| (it, index))).collect();
            let (section, index) = random.choice(keys).unwrap();
            format!("{}={}", section.key(index), random_value(&section.parameters()[index], random))
        }
    }
}

fn cached_frames_equal_fresh_ones(seed: u64, keys: &str) {
    let (mut lab, mut fresh, mut random) = (Lab::new(yard_with_alpha(), keys), renderer(), Rng::with_seed(seed));
    lab.base.add_variant(lab.study("bias=normal-offset filter=pcf map.fit=visible map.cascades=2").active().clone());
    let (mut study, mut pictures) = (lab.base.clone(), Vec::new());
    for step in 0..150 {
        // Edits pile up into views that show nothing, so the walk keeps starting over.
        if step % 5 == 0 {
            study = lab.base.clone();
            study.activate(random.usize(..2));
        }
        let assignment = random_assignment(&study, &mut random);
        study.set_all(&assignment, Library::built_in()).unwrap();
        let (shot, mut references) = (lab.shot_of(&study), References::default());
        if study.variants().iter().any(|variant| fresh.shadow(&shot, variant, SIZE).is_err()) {
            continue;
        }
        if study.shows_truth() {
            let mut judge = lab.judge_of(&shot, Arrangement::new(&study, SIZE).pane_size);
            references = judge.references(&mut lab.renderer, &study, &uninterrupted).unwrap();
        }
        fresh.forget_pictures();
        let cached = panes(&mut lab.renderer, &study, &shot, &references);
        assert!(cached == panes(&mut fresh, &study, &shot, &references), "step {step}: {assignment}");
        pictures.push(cached);
    }
    pictures.sort();
    pictures.dedup();
    assert!(pictures.len() > 50, "only {} different frames were compared", pictures.len());
}

#[test]
fn cached_frames_equal_fresh_ones_under_a_sun() {
    cached_frames_equal_fresh_ones(1, "map.size=96 display.layout=wipe bias=constant");
}

#[test]
fn cached_frames_equal_fresh_ones_under_a_lamp() {
    cached_frames_equal_fresh_ones(2, "map.size=96 display.layout=side-by-side light.index=1 filter=esm");
}

/// How many passes the frame of `keys` draws after the base study's frame.
fn passes_after_base(lab: &mut Lab, keys: &str) -> u64 {
    let mut draw = |keys| {
        let (study, shot) = (lab.study(keys), lab.shot(keys));
        panes(&mut lab.renderer, &study, &shot, &References::default());
        lab.renderer.passes_drawn()
    };
    let before = draw("");
    draw(keys) - before
}

#[test]
fn an_edit_redraws_only_the_passes_that_it_changes() {
    let mut lab = Lab::new(yard(), "bias=constant");
    for (keys, passes) in [
        ("", 0),
        ("display.wipe=0.2", 0),
        ("constant.depth=0.01", 1),
        ("light.azimuth=10", 2),
        ("camera.position=1,5,7", 2),
    ] {
        assert_eq!(passes_after_base(&mut lab, keys), passes, "{keys}");
    }
}

#[test]
fn measuring_several_views_in_turn_keeps_the_surfaces_and_the_map_of_each() {
    let mut lab = Lab::new(yard(), "bias=constant map.fit=frustum");
    let mut passes_of_round = |depth: f32| {
        let before = lab.renderer.passes_drawn();
        for x in 1..=3 {
            lab.mask(&format!("camera.position={x},5,7 constant.depth={depth}"));
        }
        lab.renderer.passes_drawn() - before
    };
    assert!(passes_of_round(0.001) > 6);
    assert_eq!([0.002, 0.003].map(passes_of_round), [3, 3], "one lookup for each view");
}

#[test]
fn editing_one_of_four_variants_redraws_that_one_alone() {
    let mut lab = Lab::new(yard(), "display.layout=grid");
    for keys in ["filter=esm", "filter=pcf", "bias=constant"] {
        lab.base.add_variant(lab.study(&format!("filter=hard {keys}")).active().clone());
    }
    for step in 1..40 {
        assert_eq!(passes_after_base(&mut lab, &format!("constant.depth=0.0{step:02}1")), 1);
    }
}

#[test]
fn a_long_drag_takes_no_more_memory_than_a_short_one() {
    let mut lab = Lab::new(yard(), "filter=esm map.size=64");
    let mut bytes_after = |steps: std::ops::Range<i32>| {
        for step in steps {
            let keys = format!("light.azimuth={step} camera.fov={}", 20 + step);
            let (study, shot) = (lab.study(&keys), lab.shot(&keys));
            panes(&mut lab.renderer, &study, &shot, &References::default());
        }
        lab.renderer.cached_bytes()
    };
    assert_eq!(bytes_after(0..5), bytes_after(5..100));
}
