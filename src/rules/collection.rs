//! The rulebook's collections of named entries, which house rules can add to and remove from.

use std::borrow::Cow;

use schemars::JsonSchema;
use strum::VariantArray;

use super::Rulebook;
use crate::base::{
    BackgroundName, ClassGroupName, ClassName, FieldName, ItemName, KitName, RaceName, SkillName, SpellListName,
    StudyName, TemplateName, TradeName,
};

/// Identifies a collection in the rulebook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Collection {
    Classes,
    Fields,
    Studies,
    Skills,
    SuggestedSkills,
    Backgrounds,
    Groups,
    Races,
    Items,
    MagicItems,
    Kits,
    SpellLists,
    Trades,
    Templates,
}

impl Collection {
    /// Returns the rules file key, the singular noun for an entry, and the schema type of entry names.
    fn metadata(self) -> (&'static str, &'static str, Cow<'static, str>) {
        match self {
            Self::Classes => ("classes", "class", ClassName::schema_name()),
            Self::Fields => ("fields", "field", FieldName::schema_name()),
            Self::Studies => ("studies", "study", StudyName::schema_name()),
            Self::Skills => ("skills", "skill", SkillName::schema_name()),
            Self::SuggestedSkills => ("suggested_skills", "suggested skill", SkillName::schema_name()),
            Self::Backgrounds => ("backgrounds", "background", BackgroundName::schema_name()),
            Self::Groups => ("groups", "group", ClassGroupName::schema_name()),
            Self::Races => ("races", "race", RaceName::schema_name()),
            Self::Items => ("items", "item", ItemName::schema_name()),
            Self::MagicItems => ("magic_items", "magic item", ItemName::schema_name()),
            Self::Kits => ("kits", "kit", KitName::schema_name()),
            Self::SpellLists => ("spell_lists", "spell list", SpellListName::schema_name()),
            Self::Trades => ("trades", "trade", TradeName::schema_name()),
            Self::Templates => ("templates", "template", TemplateName::schema_name()),
        }
    }

    /// Returns the collection's key in a rules file.
    pub fn key(self) -> &'static str {
        let (key, _, _) = self.metadata();
        key
    }

    /// Returns the singular noun for an entry.
    pub fn noun(self) -> &'static str {
        let (_, noun, _) = self.metadata();
        noun
    }

    /// Returns the JSON Schema type of entry names.
    pub fn name_type(self) -> Cow<'static, str> {
        let (_, _, name_type) = self.metadata();
        name_type
    }

    /// Returns the names of this collection's entries in `rulebook`.
    pub fn list_names(self, rulebook: &Rulebook) -> Vec<&str> {
        fn collect_keys<K: AsRef<str>, V>(entries: &std::collections::BTreeMap<K, V>) -> Vec<&str> {
            entries.keys().map(AsRef::as_ref).collect()
        }
        match self {
            Self::Classes => collect_keys(&rulebook.classes),
            Self::Fields => collect_keys(&rulebook.fields),
            Self::Studies => collect_keys(&rulebook.studies),
            Self::Skills => collect_keys(&rulebook.skills),
            Self::SuggestedSkills => collect_keys(&rulebook.suggested_skills),
            Self::Backgrounds => collect_keys(&rulebook.backgrounds),
            Self::Groups => collect_keys(&rulebook.groups),
            Self::Races => collect_keys(&rulebook.races),
            Self::Items => collect_keys(&rulebook.items),
            Self::MagicItems => collect_keys(&rulebook.magic_items),
            Self::Kits => collect_keys(&rulebook.kits),
            Self::SpellLists => collect_keys(&rulebook.spell_lists),
            Self::Trades => collect_keys(&rulebook.trades),
            Self::Templates => collect_keys(&rulebook.templates),
        }
    }
}
