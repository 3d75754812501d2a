//! A standard set of techniques to compare.

use crate::study::Variant;
use crate::technique::Library;

/// One line of assignments for each variant.
const LINEUP: &str = include_str!("../../assets/lineup.txt");

/// Each bias under the hard filter, then each filter with a bias that suits it, all on `base`'s map.
pub fn lineup(base: &Variant) -> Vec<Variant> {
    let variant = |assignments| {
        let mut variant = base.unnamed();
        variant.set_all(assignments, Library::built_in()).expect("the lineup is tested");
        variant
    };
    LINEUP.lines().map(variant).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_of_the_lineup_has_its_own_title() {
        let titles: std::collections::BTreeSet<_> = lineup(&Variant::default()).iter().map(Variant::title).collect();
        assert_eq!(titles.len(), LINEUP.lines().count());
    }
}
