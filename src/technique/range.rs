//! The bounds of a number, and the scale of its slider.

/// Inclusive bounds, and how a slider spreads them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
    /// If set, the scale is logarithmic down to this value, below which lies only `min`, or 0 if
    /// the range spans it.
    pub logarithmic_from: Option<f64>,
}

impl Range {
    /// An evenly spread range.
    pub const fn linear(min: f64, max: f64) -> Self {
        Self { min, max, logarithmic_from: None }
    }

    /// A range spread by ratio from `smallest` up.
    pub const fn logarithmic(min: f64, smallest: f64, max: f64) -> Self {
        Self { min, max, logarithmic_from: Some(smallest) }
    }

    /// The value at `share` (0 to 1) of the way along a slider.
    pub fn at(self, share: f64) -> f64 {
        let value = match self.logarithmic_from {
            Some(smallest) if self.min < 0.0 => {
                // Each sign has half of the slider, with 0 between them.
                let (sign, end) = if share < 0.5 { (-1.0, -self.min) } else { (1.0, self.max) };
                sign * Self::logarithmic(0.0, smallest.min(end), end).at((2.0 * share - 1.0).abs())
            }
            Some(smallest) if share > 0.0 => smallest * (self.max / smallest).powf(share),
            _ => self.min + (self.max - self.min) * share,
        };
        value.clamp(self.min, self.max)
    }

    pub(super) fn contains(self, value: f64) -> bool {
        (self.min..=self.max).contains(&value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logarithmic_slider_spans_zero_to_its_maximum() {
        let range = Range::logarithmic(0.0, 1e-4, 1.0);
        assert_eq!((range.at(0.0), range.at(1.0)), (0.0, 1.0));
        assert!((range.at(0.5) - 1e-2).abs() < 1e-12);
    }
}
