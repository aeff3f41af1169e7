//! The definitions of all spells, by list and name.
//!
//! The built-in definitions are a large part of the rules, and most runs use few or none. So the file is indexed on
//! first use, each definition is parsed on first use, and all are copied only if house rules change one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::{SpellDefinition, SpellStats, SuggestedPart};
use crate::base::{Level, Result, SpellListName, SpellName};
use crate::rules::Rulebook;
use crate::rules::validation::check_unique_names;

type ByListAndName<T> = BTreeMap<SpellListName, BTreeMap<SpellName, T>>;

/// A built-in definition that is parsed on first use.
struct LazyDefinition {
    json: &'static RawValue,
    parsed: OnceLock<Box<SpellDefinition>>,
}

impl Deserialize<'static> for LazyDefinition {
    fn deserialize<D: Deserializer<'static>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self { json: Deserialize::deserialize(deserializer)?, parsed: OnceLock::new() })
    }
}

impl LazyDefinition {
    #[expect(clippy::expect_used, reason = "the data is compiled in, and a test parses every definition")]
    fn get(&self) -> &SpellDefinition {
        self.parsed.get_or_init(|| serde_json::from_str(self.json.get()).expect("rules-data is valid"))
    }
}

#[expect(clippy::expect_used, reason = "the data is compiled in, and a test parses every definition")]
static BUILT_IN: LazyLock<ByListAndName<LazyDefinition>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../rules-data/spell-statistics.json")).expect("rules-data is valid")
});

/// Returns the entry for `name` in `list`, or else in the longest list that has one.
fn find_entry<'a, T>(lists: &'a ByListAndName<T>, list: &str, name: &str) -> Option<&'a T> {
    lists.get(list).and_then(|spells| spells.get(name)).or_else(|| {
        lists.values().filter(|spells| spells.contains_key(name)).max_by_key(|spells| spells.len())?.get(name)
    })
}

/// Spell definitions by list and name. The default is the built-in definitions.
#[derive(Clone, Debug, Default)]
pub struct SpellCatalogue(Option<Arc<ByListAndName<SpellDefinition>>>);

impl SpellCatalogue {
    /// Returns `true` if this refers to the built-in definitions, as opposed to holding a copy.
    pub fn is_built_in(&self) -> bool {
        self.0.is_none()
    }

    /// Returns the definition of `name` in `list`. A spell that `list` does not define is looked up in the others.
    pub fn find(&self, list: &str, name: &str) -> Option<&SpellDefinition> {
        match &self.0 {
            Some(lists) => find_entry(lists, list, name),
            None => find_entry(&BUILT_IN, list, name).map(LazyDefinition::get),
        }
    }

    /// Adds or replaces the definition of `name` in `list`.
    pub fn insert(&mut self, list: &SpellListName, name: &SpellName, definition: SpellDefinition) {
        let mut lists = self.0.take().unwrap_or_else(|| self.to_map());
        Arc::make_mut(&mut lists).entry(list.clone()).or_default().insert(name.clone(), definition);
        self.0 = Some(lists);
    }

    fn to_map(&self) -> Arc<ByListAndName<SpellDefinition>> {
        let parse_list = |spells: &BTreeMap<SpellName, LazyDefinition>| {
            spells.iter().map(|(name, definition)| (name.clone(), definition.get().clone())).collect()
        };
        let parse_all = || Arc::new(BUILT_IN.iter().map(|(list, spells)| (list.clone(), parse_list(spells))).collect());
        self.0.clone().unwrap_or_else(parse_all)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let Some(lists) = &self.0 else { return Ok(()) };
        check_unique_names("spells", lists.keys())?;
        for (list, spells) in &**lists {
            check_unique_names(&format!("spells.{list}"), spells.keys())?;
            for (name, definition) in spells {
                definition.validate().map_err(|error| error.at_key(format!("spells.{list}.{name}")))?;
            }
        }
        Ok(())
    }
}

impl PartialEq for SpellCatalogue {
    fn eq(&self, other: &Self) -> bool {
        self.is_built_in() && other.is_built_in() || self.to_map() == other.to_map()
    }
}

impl Serialize for SpellCatalogue {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        BTreeMap::serialize(&self.to_map(), serializer)
    }
}

impl<'de> Deserialize<'de> for SpellCatalogue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self(Some(Arc::new(BTreeMap::deserialize(deserializer)?))))
    }
}

impl JsonSchema for SpellCatalogue {
    fn schema_name() -> Cow<'static, str> {
        "SpellCatalogue".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        ByListAndName::<SpellDefinition>::json_schema(generator)
    }
}

impl Rulebook {
    /// Computes the statistics of the spell `name` of `list` at `caster_level`. Suggested content is omitted unless
    /// `has_suggestions`.
    pub fn compute_spell_stats(
        &self,
        list: &str,
        name: &str,
        caster_level: Level,
        has_suggestions: bool,
    ) -> SpellStats {
        let mut stats = self.spells.find(list, name).map_or_else(SpellStats::default, |definition| {
            let stats = definition.compute_stats(caster_level);
            match definition.suggested.filter(|_| !has_suggestions) {
                None => stats,
                Some(SuggestedPart::Effect) => SpellStats {
                    effect: String::new(),
                    reverse: String::new(),
                    roll: None,
                    is_suggested: false,
                    ..stats
                },
                Some(SuggestedPart::All) => SpellStats::default(),
            }
        });
        if let Some(description) = self.spell_descriptions.get(name) {
            stats.effect.clone_from(description);
            stats.is_suggested &=
                self.spells.find(list, name).is_some_and(|spell| spell.suggested == Some(SuggestedPart::All));
        }
        stats
    }
}
