//! Each class of error rises with its cause, and with no other.

use shadowlab::measure::ErrorClass;

use crate::lab::Lab;
use crate::scenes::{LIGHTS, SPOT, SUN, floating_plate, yard};

/// Asserts that going from `good` to `bad` at least doubles `class`, and raises it more than any other.
#[track_caller]
fn assert_raises(lab: &mut Lab, good: &str, bad: &str, class: ErrorClass) {
    let (before, after) = (lab.error(good), lab.error(&format!("{good} {bad}")));
    let rise = |class| after.of(class) - before.of(class);
    let is_largest = ErrorClass::ALL.into_iter().all(|other| rise(other) <= rise(class));
    assert!(is_largest && rise(class) > before.of(class).max(0.1), "{good} {bad}: from {before:?} to {after:?}");
}

#[test]
fn too_little_bias_is_acne() {
    let mut lab = Lab::new(yard(), "bias=normal-offset");
    for light in LIGHTS {
        assert_raises(&mut lab, light, "bias=none", ErrorClass::Acne);
    }
}

#[test]
fn too_much_bias_is_detachment() {
    let mut lab = Lab::new(floating_plate(0.15), "bias=normal-offset map.size=256");
    for light in [SUN, SPOT] {
        assert_raises(&mut lab, light, "normal-offset.scale=16", ErrorClass::Detachment);
    }
}

#[test]
fn a_low_exponent_is_leak() {
    let mut lab = Lab::new(floating_plate(1.0), "filter=esm");
    for light in LIGHTS {
        assert_raises(&mut lab, light, "esm.exponent=4", ErrorClass::Leak);
    }
}

#[test]
fn a_coarse_map_or_a_filter_unlike_the_light_is_edge() {
    let mut lab = Lab::new(floating_plate(2.0), "bias=normal-offset");
    for cause in ["map.size=48", "filter=pcf pcf.size=9", "light.angle=5"] {
        assert_raises(&mut lab, "", cause, ErrorClass::Edge);
    }
}

#[test]
fn a_well_biased_wide_filter_under_a_floating_plate_has_only_edge_error() {
    let mut lab = Lab::new(floating_plate(2.0), "bias=normal-offset filter=pcf pcf.size=9");
    for light in LIGHTS {
        let error = lab.error(light);
        assert!(error.edge > 0.1 && error.total() - error.edge < 1e-4, "{light}: {error:?}");
    }
}
