//! One complete shadow setup.

use std::borrow::Cow;
use std::sync::Arc;

use super::{CasterSettings, Fit, MapSettings, PrefilterSettings, Preset};
use crate::scene::LightKind;
use crate::technique::{Circumstance, Configured, GlslVersion, Library, Need, Role, Section, Technique};

/// A map, caster settings, a bias stack, a filter and modifiers.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// The user's name for it. While this is empty it is named after its techniques.
    pub name: String,
    /// The depth map and its frustum.
    pub map: MapSettings,
    /// How casters are drawn into it.
    pub caster: CasterSettings,
    /// How an encoded map is filtered.
    pub prefilter: PrefilterSettings,
    /// Biases in the order they apply, exactly one filter, then modifiers.
    used: Vec<Configured>,
    /// Techniques that are not in use, but whose changed values are kept for when they are again.
    /// They are sorted by name.
    shelved: Vec<Configured>,
}

impl Default for Variant {
    /// The `default` preset.
    fn default() -> Self {
        Preset::default().variant()
    }
}

impl Variant {
    /// Every key at its declared default: no bias and the hard filter.
    pub(super) fn plain() -> Self {
        let hard = Library::built_in().find("hard").expect("it is built in");
        Self {
            name: String::new(),
            map: MapSettings::default(),
            caster: CasterSettings::default(),
            prefilter: PrefilterSettings::default(),
            used: vec![Configured::new(hard.clone())],
            shelved: Vec::new(),
        }
    }

    /// A copy that is named after its techniques.
    #[must_use]
    pub fn unnamed(&self) -> Self {
        Self { name: String::new(), ..self.clone() }
    }

    /// Its name, or else the names of its techniques.
    pub fn title(&self) -> String {
        if !self.name.is_empty() {
            return self.name.clone();
        }
        let names = |role| self.with_role(role).map(Section::name).collect::<Vec<_>>().join(" + ");
        let is_biased = self.used.iter().any(|used| used.technique().is_biased());
        let bias = if is_biased { names(Role::Bias) } else { "no bias".to_owned() };
        let parts = [names(Role::Filter), bias, names(Role::Modifier)];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// The techniques in use: biases, the filter, then modifiers.
    pub fn techniques(&self) -> &[Configured] {
        &self.used
    }

    /// The techniques in use, to edit.
    pub fn techniques_mut(&mut self) -> &mut [Configured] {
        &mut self.used
    }

    /// The techniques in use that have one role.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Configured> {
        self.used.iter().filter(move |used| used.technique().role == role)
    }

    /// The filter.
    pub fn filter(&self) -> &Configured {
        self.with_role(Role::Filter).next().expect("a variant has one filter")
    }

    /// Whether its filter asks for `need`.
    pub fn needs(&self, need: Need) -> bool {
        self.filter().technique().needs.contains(&need)
    }

    /// It as `version` draws it, with a stand-in for a filter that is too new and names one.
    pub fn drawn_with(&self, version: GlslVersion) -> Cow<'_, Self> {
        let filter = self.filter().technique();
        let fallback = filter.fallback.as_deref().filter(|_| filter.min_glsl > version);
        let mut drawn = Cow::Borrowed(self);
        if let Some(fallback) =
            fallback.and_then(|name| Library::built_in().find(name)).filter(|found| found.role == Role::Filter)
        {
            drawn.to_mut().choose(Role::Filter, std::slice::from_ref(fallback));
        }
        drawn
    }

    /// Uses `techniques` in place of all others of their `role`. Each keeps the values it last had.
    /// A list of filters that does not hold exactly one changes nothing.
    pub fn choose(&mut self, role: Role, techniques: &[Arc<Technique>]) {
        if role == Role::Filter && techniques.len() != 1 {
            return;
        }
        self.shelved.extend(self.used.extract_if(.., |used| used.technique().role == role));
        for technique in techniques.iter().filter(|technique| technique.role == role) {
            if self.used.iter().all(|used| used.name() != technique.name) {
                let earlier = self.shelved.extract_if(.., |shelved| shelved.name() == technique.name).next();
                self.used.push(earlier.unwrap_or_else(|| Configured::new(technique.clone())));
            }
        }
        self.used.sort_by_key(|used| used.technique().role);
        self.shelved.retain(|shelved| *shelved != Configured::new(shelved.technique().clone()));
        self.shelved.sort_by(|a, b| a.name().cmp(b.name()));
    }

    /// The values that this variant holds for `technique`, whether or not it is in use.
    pub fn configured(&mut self, technique: &Arc<Technique>) -> &mut Configured {
        if let Some(index) = self.used.iter().position(|used| used.name() == technique.name) {
            return &mut self.used[index];
        }
        let index =
            self.shelved.binary_search_by(|shelved| shelved.name().cmp(&technique.name)).unwrap_or_else(|index| {
                self.shelved.insert(index, Configured::new(technique.clone()));
                index
            });
        &mut self.shelved[index]
    }

    /// Uses `technique` in place of an older version of it. One that has changed its role is another
    /// technique, so a variant that uses the old one keeps that.
    pub fn rebind(&mut self, technique: &Arc<Technique>) {
        let is_older =
            |held: &&mut Configured| held.name() == technique.name && held.technique().role == technique.role;
        for held in self.used.iter_mut().chain(&mut self.shelved).filter(is_older) {
            *held = held.rebound(technique.clone());
        }
        self.shelved.retain(|held| held.name() != technique.name || held.technique().role == technique.role);
    }

    /// The techniques that are not in use but have changed values.
    pub(super) fn shelved(&self) -> &[Configured] {
        &self.shelved
    }

    /// The groups of keys that affect it: its techniques, then the map's.
    pub fn sections(&self) -> impl Iterator<Item = &dyn Section> {
        self.used.iter().map(|used| used as &dyn Section).chain(self.map_sections())
    }

    /// The groups of keys that every variant has.
    pub(super) fn map_sections(&self) -> [&dyn Section; 3] {
        [&self.prefilter, &self.caster, &self.map]
    }

    /// Those groups, to edit.
    pub fn sections_mut(&mut self) -> impl Iterator<Item = &mut dyn Section> {
        let maps = [&mut self.prefilter as &mut dyn Section, &mut self.caster, &mut self.map];
        self.used.iter_mut().map(|used| used as &mut dyn Section).chain(maps)
    }

    /// Whether `circumstance` holds for this variant under a light of `kind`.
    pub fn meets(&self, circumstance: Circumstance, kind: LightKind) -> bool {
        match circumstance {
            Circumstance::Sun => kind == LightKind::Sun,
            Circumstance::Lamp => kind != LightKind::Sun,
            Circumstance::Spot => matches!(kind, LightKind::Spot { .. }),
            Circumstance::Aimed => kind != LightKind::Point,
            Circumstance::Taps => self.needs(Need::Depth),
            Circumstance::Depths => !self.needs(Need::TriangleIds) && !self.needs(Need::SampleLists),
            Circumstance::Encoded => self.needs(Need::Encoded),
            Circumstance::Filterable => self.filter().encoding().is_some_and(|encoding| encoding.filterable),
            Circumstance::Placed => kind != LightKind::Sun || self.map.fit == Fit::Manual,
            Circumstance::ViewFit => matches!(self.map.fit, Fit::Frustum | Fit::Visible),
            Circumstance::Cascades => {
                self.map.cascades > 1 && self.meets(Circumstance::ViewFit, kind) && kind != LightKind::Point
            }
            Circumstance::Distance => self.map.distance.is_some(),
        }
    }

    /// Why something that applies `only` in some circumstances does nothing here, if it does not.
    pub fn ruled_out(&self, only: &[Circumstance], kind: LightKind) -> Option<&'static str> {
        only.iter().find(|&&circumstance| !self.meets(circumstance, kind)).map(|circumstance| circumstance.reason())
    }

    /// Why the parameter at `index` of `section` does nothing here, if it does not.
    pub fn idle_reason(&self, section: &dyn Section, index: usize, kind: LightKind) -> Option<String> {
        let parameter = &section.parameters()[index];
        let of_technique =
            self.used.iter().find(|used| used.name() == section.name()).map_or(&[][..], |used| &used.technique().only);
        let outside = self.ruled_out(of_technique, kind).or_else(|| self.ruled_out(&parameter.only, kind));
        let inside = section.unmet(&parameter.when);
        let inside = inside.map(|condition| {
            format!("it needs {}.{} to be {}", section.name(), condition.parameter, condition.any_of.join(" or "))
        });
        outside.map(str::to_owned).or(inside)
    }
}
