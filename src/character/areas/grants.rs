//! The areas that a race or background grants, and their descriptions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Area;
use crate::base::{BackgroundName, text};
use crate::character::{Capability, CharacterView, TableRules};
use crate::rules::{AreaRules, Background, Rulebook};

/// One rank in each of several areas, all from one origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AreaGrant {
    pub origin: String,
    pub area_names: Vec<String>,
}

impl AreaGrant {
    /// Creates the grant of the background `name`.
    pub fn from_background(name: &BackgroundName, background: &Background) -> Self {
        Self { origin: name.to_string(), area_names: background.areas.clone() }
    }

    /// Returns `true` if this grant includes `area`, and `area` has a rank from the grant's origin.
    fn is_source_of(&self, area: &Area) -> bool {
        area.origins.contains(&self.origin)
            && self.area_names.iter().any(|name| text::normalise_name(name) == text::normalise_name(&area.name))
    }

    /// Returns `true` if `areas` holds every rank of this grant, and it has at least one.
    pub fn is_applied_to(&self, areas: &[Area]) -> bool {
        !self.area_names.is_empty()
            && areas.iter().filter(|area| self.is_source_of(area)).count() == self.area_names.len()
    }

    /// Adds this grant's ranks to `areas`, replacing any that it added earlier. Each area takes the bracket of its
    /// preset.
    pub fn apply_to(&self, areas: &mut Vec<Area>, rules: &AreaRules) {
        self.remove_from(areas);
        for name in &self.area_names {
            let key = text::normalise_name(name);
            let preset = rules.presets.iter().find(|preset| text::normalise_name(&preset.name) == key);
            let bracket = preset.and_then(|preset| preset.bracket).filter(|bracket| !bracket.is_core());
            // Validation of the rules rejects an empty name, which is the only remaining error.
            Area::add_rank(areas, name, &self.origin, bracket).ok();
        }
    }

    /// Removes this grant's ranks from `areas`, and each area that is left with none.
    pub fn remove_from(&self, areas: &mut Vec<Area>) {
        areas.retain_mut(|area| {
            if !self.is_source_of(area) {
                return true;
            }
            area.origins.retain(|origin| *origin != self.origin);
            !area.origins.is_empty()
        });
    }
}

impl Area {
    /// Returns the first background whose ranks are all in `areas`.
    pub fn find_background<'a>(areas: &[Self], rules: &'a Rulebook) -> Option<&'a BackgroundName> {
        let mut backgrounds = rules.backgrounds.iter();
        let matching_background =
            backgrounds.find(|(name, background)| AreaGrant::from_background(name, background).is_applied_to(areas));
        matching_background.map(|(name, _)| name)
    }

    /// Replaces the ranks of the current background in `areas` with those of `background`, if any.
    pub fn set_background(areas: &mut Vec<Self>, rules: &Rulebook, background: Option<&BackgroundName>) {
        let build_grant =
            |name: &BackgroundName| rules.backgrounds.get(name).map(|entry| AreaGrant::from_background(name, entry));
        if let Some(grant) = Self::find_background(areas, rules).and_then(build_grant) {
            grant.remove_from(areas);
        }
        if let Some(grant) = background.and_then(build_grant) {
            grant.apply_to(areas, &rules.areas);
        }
    }
}

impl TableRules<'_> {
    /// Returns the areas of `race`, or `None` if it has none, or areas or suggestions are disabled.
    pub fn build_race_grant(&self, race: &str) -> Option<AreaGrant> {
        let (name, race) = self.rules.lookup_race(race).filter(|_| self.toggles.areas && self.toggles.suggestions)?;
        let area_names = Some(race.suggested_areas.clone()).filter(|names| !names.is_empty())?;
        Some(AreaGrant { origin: text::capitalise_first(name), area_names })
    }
}

impl CharacterView<'_> {
    /// Returns `area` with its description, which is empty if the rules have none.
    pub fn describe_area(&self, area: &Area) -> Capability {
        let (rules, key) = (&self.rules.areas, text::normalise_name(&area.name));
        let find_description = |descriptions: &BTreeMap<String, String>| {
            let matching_entry = descriptions.iter().find(|(name, _)| text::normalise_name(name) == key);
            matching_entry.map(|(_, description)| Capability::new(&area.name, description))
        };
        let find_suggestion = || {
            let capability = find_description(&rules.suggested_descriptions).filter(|_| self.toggles.suggestions)?;
            Some(Capability { is_suggested: true, ..capability })
        };
        find_description(&rules.descriptions)
            .or_else(find_suggestion)
            .unwrap_or_else(|| Capability::new(&area.name, ""))
    }
}
