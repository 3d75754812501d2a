//! Sweeps and recommendations.

use shadowlab::measure::{CostAxis, ErrorShares, RecommendOptions, Recommendation, SweepPlan, recommend};
use shadowlab::technique::Library;

use crate::fixture::Fixture;

fn errors(keys: &str, key: &str, ends: [f64; 2], steps: u32) -> Vec<ErrorShares> {
    let mut fixture = Fixture::yard("unbiased", keys);
    let plan = SweepPlan::new(&fixture.study, key, Some(ends), steps).unwrap();
    let sweep = fixture.work(|mut task, scene| plan.run(&mut task, scene).unwrap());
    sweep.points.iter().map(|point| point.reading.score.error.unwrap()).collect()
}

#[test]
fn a_bias_has_a_valley_between_acne_and_detachment() {
    let errors = errors("bias=constant", "constant.depth", [0.0, 0.1], 8);
    let (first, last) = (errors[0], errors[7]);
    let least = errors.iter().map(ErrorShares::total).fold(f64::INFINITY, f64::min);
    assert!(first.acne > 10.0 * least && last.total() > 1.5 * least, "{errors:?}");
    assert!(last.acne < 0.01 && last.detachment > 5.0 * first.detachment, "{errors:?}");
}

#[test]
fn the_map_and_the_light_can_be_swept_too() {
    let by_size = errors("bias=auto", "map.size", [64.0, 1024.0], 3);
    assert!(by_size.is_sorted_by(|coarse, fine| coarse.edge > 1.5 * fine.edge), "{by_size:?}");
    // Each elevation has its own truth, or a good bias would be far from it.
    let by_elevation = errors("bias=auto map.size=1024", "light.elevation", [20.0, 80.0], 3);
    assert!(by_elevation.iter().all(|error| error.total() < 1.0), "{by_elevation:?}");
    assert_ne!(by_elevation[0], by_elevation[2]);
}

fn recommended(options: RecommendOptions) -> Recommendation {
    let filters = ["hard", "pcf"].map(str::to_owned).into();
    let options = RecommendOptions { filters, map_sizes: vec![128, 512], axis: Some(CostAxis::Fetches), ..options };
    let mut fixture = Fixture::yard("unbiased", "bias=auto map.fit=visible map.stabilise=off display.glsl=330");
    fixture.work(|mut task, _| recommend(&mut task, Library::built_in(), &options).unwrap())
}

#[test]
fn the_front_holds_just_the_candidates_that_nothing_beats_at_the_softness_wanted() {
    let found = recommended(RecommendOptions { softness: Some(3.0), ..RecommendOptions::default() });
    let qualified = || found.candidates.iter().filter(|candidate| candidate.objection.is_none());
    for candidate in qualified() {
        let is_beaten = qualified().any(|other| other.cost <= candidate.cost && other.error < candidate.error);
        assert_eq!(candidate.is_on_front, !is_beaten, "{}", candidate.variant.name);
    }
    assert_eq!((found.candidates.len(), found.candidates[0].cost), (4, 1.0), "the hard filter makes one fetch");
    assert_eq!(found.best().unwrap().variant.name, "pcf at 512");
    assert!(
        found.findings[0].contains("Set filter=pcf ") && found.findings[0].ends_with(" map.size=512."),
        "{:?}",
        found.findings
    );
    assert_eq!(found.study_of_front().unwrap().active(), &found.best().unwrap().variant);
    assert_eq!(recommended(RecommendOptions::default()).best().unwrap().variant.name, "hard at 512");
}

#[test]
fn limits_on_memory_and_shimmer_disqualify() {
    let small = recommended(RecommendOptions { max_megabytes: Some(0.5), ..RecommendOptions::default() });
    assert_eq!(small.best().unwrap().variant.map.size, Some(128));
    let steady = recommended(RecommendOptions { max_shimmer: Some(0.0), ..RecommendOptions::default() });
    assert!(steady.candidates.iter().all(|candidate| candidate.objection.as_deref() == Some("shimmers")));
    assert!(steady.best().is_none() && steady.findings[0].starts_with("No candidate"));
}

#[test]
fn sample_lists_are_counted_at_the_resolution_that_is_asked_for() {
    let megabytes = |side| {
        let (filters, resolution) = (["irregular-z".to_owned()].into(), Some(glam::UVec2::splat(side)));
        let (map_sizes, axis) = (vec![64], Some(CostAxis::Memory));
        let options = RecommendOptions { filters, map_sizes, axis, resolution, ..RecommendOptions::default() };
        let mut fixture = Fixture::yard("unbiased", "");
        fixture.work(|mut task, _| recommend(&mut task, Library::built_in(), &options).unwrap()).candidates[0].cost
    };
    assert!(megabytes(1000) > 3.5 * megabytes(500));
}

#[test]
fn what_is_over_budget_or_outclassed_costs_a_few_pictures_at_most() {
    let passes = |filters: &[&str], max_megabytes| {
        let filters = filters.iter().map(|&name| name.to_owned()).collect();
        let (map_sizes, axis) = (vec![256], Some(CostAxis::Fetches));
        let options = RecommendOptions { filters, map_sizes, axis, max_megabytes, ..RecommendOptions::default() };
        let mut fixture = Fixture::yard("unbiased", "bias=normal-offset,constant");
        let found = fixture.work(|mut task, _| recommend(&mut task, Library::built_in(), &options).unwrap());
        (fixture.renderer.passes_drawn(), found)
    };
    let (alone, _) = passes(&["hard"], None);
    // Against a hard light, a wider filter costs more and errs more.
    let (with_pcf, found) = passes(&["hard", "pcf"], None);
    assert!(alone > 20 && with_pcf <= alone + 10, "{alone} {with_pcf}");
    assert!(found.candidates[1].remark().starts_with("outclassed"), "{found:?}");
    let (with_moments, found) = passes(&["hard", "msm"], Some(0.5));
    assert!(with_moments == alone && found.candidates.len() == 1 && found.findings[1].ends_with("memory: 1."));
}

#[test]
fn a_filter_that_is_far_too_slow_is_not_tried_on_larger_maps() {
    let found = recommended(RecommendOptions { max_ms: Some(0.0), ..RecommendOptions::default() });
    let remarks: Vec<_> = found.candidates.iter().map(|it| (it.variant.name.as_str(), it.remark())).collect();
    assert_eq!(remarks, [("hard at 128", "too slow"), ("pcf at 128", "too slow")]);
}
