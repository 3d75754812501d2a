//! Each lesson has the effect that its text claims.

use std::ops::ControlFlow;

use glam::UVec2;
use shadowlab::export::COLUMNS;
use shadowlab::gl::Gl;
use shadowlab::measure::{Judge, Reading, shimmer, uninterrupted};
use shadowlab::render::Renderer;
use shadowlab::study::{Lesson, Shot, Study};
use shadowlab::technique::Library;

/// To count, a measure must change by this factor, and by this many percentage points.
const LEAST_FACTOR: f64 = 1.2;
const LEAST_CHANGE: f64 = 0.01;

fn read(renderer: &mut Renderer, study: &Study, with_shimmer: bool) -> Reading {
    let shot = Shot::of(study, &study.source.load(None, &|_, _| ControlFlow::Continue(())).unwrap());
    let mut judge = Judge::converged(renderer, &shot, UVec2::new(320, 200)).unwrap();
    let (mut reading, _) = Reading::quick(&mut judge, renderer, study.active(), &uninterrupted).unwrap();
    reading.shimmer =
        with_shimmer.then(|| shimmer(&judge, renderer, study.active(), &uninterrupted).unwrap()).flatten();
    reading
}

#[test]
fn moving_each_steps_control_does_what_the_step_says() {
    let (mut renderer, mut false_claims) = (Renderer::new(&Gl::offscreen().unwrap()), Vec::new());
    for lesson in Lesson::all() {
        for step in &lesson.steps {
            let mut study = lesson.study(step);
            assert!(study.find(&step.control).is_some() && step.rises.len() + step.falls.len() > 0, "{}", step.text);
            let with_shimmer = step.rises.iter().chain(&step.falls).any(|key| key == "shimmer");
            let before = read(&mut renderer, &study, with_shimmer);
            study.set(&step.control, &step.to, Library::built_in()).unwrap();
            let after = read(&mut renderer, &study, with_shimmer);

            let claims = step
                .rises
                .iter()
                .map(|key| (key, [&before, &after]))
                .chain(step.falls.iter().map(|key| (key, [&after, &before])));
            for (key, readings) in claims {
                let [low, high] = readings
                    .map(|reading| (COLUMNS.iter().find(|column| column.key == key).unwrap().value)(reading).unwrap());
                if high < LEAST_FACTOR * low || high < low + LEAST_CHANGE {
                    false_claims.push(format!(
                        "{}, {}={}: {key} is {high:.3} where it should exceed {low:.3}",
                        lesson.title, step.control, step.to
                    ));
                }
            }
        }
    }
    assert!(false_claims.is_empty(), "{}", false_claims.join("\n"));
}
