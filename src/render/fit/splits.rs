//! Where cascades meet.

use glam::Vec2;

use super::window::Window;
use crate::study::{MapSettings, Splits};

/// Adaptive splits are chosen among the ends of this many slices.
const CANDIDATE_SLICES: usize = 24;

/// What the surfaces in a slice of the view ask of a cascade.
#[derive(Clone, Copy)]
pub struct Demand {
    /// What it must cover.
    pub window: Window,
    /// How much its texels' size matters: the error is about this times the window's sides.
    pub weight: f32,
}

/// The view depths at which each of `count` cascades begins and ends, by a fixed rule.
pub fn slices_by_rule(map: &MapSettings, range: Vec2, count: usize) -> Vec<Vec2> {
    let mut manual = map.split_at.clone();
    manual.sort_by(f64::total_cmp);
    manual.truncate(count - 1);
    let linear = |share: f32| range.x + (range.y - range.x) * share;
    let boundary = |index: usize| {
        let share = index as f32 / count as f32;
        match map.splits {
            _ if index == 0 => range.x,
            _ if index == count => range.y,
            Splits::Uniform => linear(share),
            Splits::Logarithmic | Splits::Adaptive => logarithmic(range, share),
            Splits::Blended => linear(share) + (logarithmic(range, share) - linear(share)) * map.lambda as f32,
            Splits::Manual => {
                let last = manual.last().copied().unwrap_or(0.0);
                let spread = || last + (1.0 - last) * (index - manual.len()) as f64 / (count - manual.len()) as f64;
                linear(manual.get(index - 1).copied().unwrap_or_else(spread) as f32)
            }
        }
    };
    (0..count).map(|index| Vec2::new(boundary(index), boundary(index + 1))).collect()
}

/// The `count` slices of `range` whose cascades have the least error in all, by dynamic programming.
pub fn slices_of_least_error(range: Vec2, count: usize, demand_of: impl Fn(Vec2) -> Demand) -> Vec<Vec2> {
    let boundary = |index: usize| match index {
        CANDIDATE_SLICES => range.y,
        _ => logarithmic(range, index as f32 / CANDIDATE_SLICES as f32),
    };
    let demands: Vec<_> =
        (0..CANDIDATE_SLICES).map(|index| demand_of(Vec2::new(boundary(index), boundary(index + 1)))).collect();
    let error_of = |demands: &[Demand]| {
        let window = demands.iter().map(|demand| demand.window).fold(Window::EMPTY, Window::union);
        window.size().max(Vec2::ZERO).element_sum() * demands.iter().map(|demand| demand.weight).sum::<f32>()
    };
    // For each boundary, the least error before it and the boundaries that give that.
    let mut best: Vec<_> = (0..=CANDIDATE_SLICES).map(|end| (error_of(&demands[..end]), vec![0, end])).collect();
    for earlier in 1..count {
        for end in (earlier + 1..=CANDIDATE_SLICES).rev() {
            let errors = (earlier..end).map(|start| (best[start].0 + error_of(&demands[start..end]), start));
            let (error, start) = errors.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the range is not empty");
            best[end] = (error, [&best[start].1[..], &[end]].concat());
        }
    }
    best[CANDIDATE_SLICES].1.windows(2).map(|ends| Vec2::new(boundary(ends[0]), boundary(ends[1]))).collect()
}

fn logarithmic(range: Vec2, share: f32) -> f32 {
    range.x * (range.y / range.x).powf(share)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_splits_where_it_says() {
        for (splits, expected) in [
            (Splits::Uniform, [22.0, 43.0]),
            (Splits::Logarithmic, [4.0, 16.0]),
            (Splits::Blended, [13.0, 29.5]),
            (Splits::Manual, [7.3, 35.65]),
        ] {
            let map = MapSettings { splits, lambda: 0.5, split_at: vec![0.1], ..MapSettings::default() };
            let slices = slices_by_rule(&map, Vec2::new(1.0, 64.0), 3);
            assert!(slices[1].abs_diff_eq(expected.into(), 1e-3), "{splits:?}: {slices:?}");
            assert_eq!([slices[0], slices[2]], [Vec2::new(1.0, slices[1].x), Vec2::new(slices[1].y, 64.0)]);
        }
    }

    #[test]
    fn adaptive_splits_spend_no_cascade_on_an_empty_stretch() {
        let holds_surfaces = |slice: Vec2| slice.x < 2.0 || slice.y > 500.0;
        let demand = |slice: Vec2| match holds_surfaces(slice) {
            true => Demand { window: Window { min: Vec2::splat(slice.x), max: Vec2::splat(slice.y) }, weight: 1.0 },
            false => Demand { window: Window::EMPTY, weight: 0.0 },
        };
        for count in 1..=6 {
            let slices = slices_of_least_error(Vec2::new(1.0, 1000.0), count, demand);
            assert_eq!((slices.len(), slices[0].x, slices[count - 1].y), (count, 1.0, 1000.0));
            assert!(slices.into_iter().all(holds_surfaces));
        }
    }
}
