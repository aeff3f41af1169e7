//! The names of generated characters, by race. The built-in lists, in `names.json`, are parsed on first use.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::validation::check_unique_names;
use super::{Rulebook, Rules};
use crate::base::{Gender, RaceName, Result, text};

/// The maximum length of a given name or of one part of a family name, in characters.
const MAX_NAME_LENGTH: usize = 60;
const MAX_FAMILY_PARTS: usize = 4;

/// The names of one race.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RaceNames {
    /// Women's given names. If the list is empty, the men's are used.
    #[serde(default)]
    pub female: Vec<String>,
    /// Men's given names. If the list is empty, the women's are used.
    #[serde(default)]
    pub male: Vec<String>,
    /// A family name joins one entry from each list. Use a single list for whole names, or none for no family name.
    #[serde(default)]
    pub family_parts: Vec<Vec<String>>,
}

impl RaceNames {
    /// Returns the given names for `gender`. Validation guarantees at least one.
    pub fn get_given_names(&self, gender: Gender) -> &[String] {
        let (own_names, other_names) = match gender {
            Gender::Female => (&self.female, &self.male),
            Gender::Male => (&self.male, &self.female),
        };
        if own_names.is_empty() { other_names } else { own_names }
    }

    /// Returns `true` if `full_name` starts with one of the given names for `gender`.
    pub fn has_given_name(&self, full_name: &str, gender: Gender) -> bool {
        let mut suffixes = self.get_given_names(gender).iter().filter_map(|name| full_name.strip_prefix(name.as_str()));
        suffixes.any(|suffix| suffix.is_empty() || suffix.starts_with(' '))
    }

    fn validate(&self) -> Result<()> {
        ensure!(!(self.female.is_empty() && self.male.is_empty()), "At least one given name is required.");
        ensure!(
            self.family_parts.len() <= MAX_FAMILY_PARTS,
            limit_error!("The maximum is {MAX_FAMILY_PARTS} lists.").at_key("family_parts")
        );
        let family_lists = self.family_parts.iter().map(|parts| ("family_parts", parts));
        for (key, names) in [("female", &self.female), ("male", &self.male)].into_iter().chain(family_lists) {
            check_unique_names(key, names)?;
            ensure!(
                names.iter().all(|name| name.chars().count() <= MAX_NAME_LENGTH),
                limit_error!("The maximum length of a name is {MAX_NAME_LENGTH} characters.").at_key(key)
            );
        }
        Ok(())
    }
}

type NamesByRace = BTreeMap<RaceName, RaceNames>;

#[expect(clippy::expect_used, reason = "the data is compiled in, and a test parses it")]
static BUILT_IN: LazyLock<NamesByRace> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../rules-data/names.json")).expect("rules-data is valid"));

/// Name lists by race. The default is the built-in lists.
#[derive(Clone, Debug, Default)]
pub struct NameCatalogue(Option<Arc<NamesByRace>>);

impl NameCatalogue {
    /// Returns `true` if this refers to the built-in lists, as opposed to holding a copy.
    pub fn is_built_in(&self) -> bool {
        self.0.is_none()
    }

    fn as_map(&self) -> &NamesByRace {
        self.0.as_deref().unwrap_or_else(|| &BUILT_IN)
    }

    fn find(&self, race: &str) -> Option<&RaceNames> {
        let find_normalised = || {
            let key = text::normalise_name(race);
            self.as_map().iter().find(|(name, _)| text::normalise_name(name) == key).map(|(_, names)| names)
        };
        self.as_map().get(race).or_else(find_normalised)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let Some(lists) = &self.0 else { return Ok(()) };
        check_unique_names("names", lists.keys())?;
        lists
            .iter()
            .try_for_each(|(race, names)| names.validate().map_err(|error| error.at_key(format!("names.{race}"))))
    }
}

impl PartialEq for NameCatalogue {
    fn eq(&self, other: &Self) -> bool {
        self.is_built_in() && other.is_built_in() || self.as_map() == other.as_map()
    }
}

impl Serialize for NameCatalogue {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.as_map().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NameCatalogue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self(Some(Arc::new(BTreeMap::deserialize(deserializer)?))))
    }
}

impl JsonSchema for NameCatalogue {
    fn schema_name() -> Cow<'static, str> {
        "NameCatalogue".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        NamesByRace::json_schema(generator)
    }
}

impl Rulebook {
    /// Returns the names for the free-text `race`. A race that has none uses the default race's, and failing that the
    /// built-in default race's.
    pub fn get_race_names(&self, race: &str) -> &RaceNames {
        let race = self.lookup_race(race).map_or(race, |(name, _)| name);
        let names = self.names.find(race).or_else(|| self.names.find(&self.adventuring.default_race));
        names.unwrap_or_else(|| &BUILT_IN[&Rules::built_in().adventuring.default_race])
    }
}
