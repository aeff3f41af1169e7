//! Rules that fit a generated character to its level and role, as stored in `generation.json`.
//!
//! Names that no longer exist in the rules are skipped during generation.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::validation::{check_bounds, check_text_length, check_unique_names};
use super::{MagicCategory, Rulebook, Template};
use crate::base::{
    BackgroundName, ClassGroupName, ClassName, ItemName, KitName, Level, Result, SpellListName, SpellName, StudyName,
    TemplateName, is_default,
};

/// An item that an NPC has in addition to a kit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExtraItem {
    /// The minimum level of its owner.
    #[serde(rename = "from_level")]
    pub min_level: Level,
    /// The alternatives, best first.
    #[serde(rename = "any_of")]
    pub alternatives: Vec<ItemName>,
    /// The quantity. Defaults to one pack.
    #[serde(default, skip_serializing_if = "is_default")]
    pub count: Option<u16>,
    /// The kit's item that it replaces.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<ItemName>,
    /// Whether it is stored instead of carried, as a horse is.
    #[serde(rename = "stored", default, skip_serializing_if = "is_default")]
    pub is_stored: bool,
}

/// What is typical of the generated characters of one class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClassProfile {
    /// The kits to draw from. Listing one twice doubles its frequency, and a leader takes the first. If empty, the
    /// class's own kits are used.
    pub kits: Vec<KitName>,
    /// The studies that an NPC prefers, after those of its template.
    pub studies: Vec<StudyName>,
    /// The backgrounds to draw from. If empty, all are used.
    pub backgrounds: Vec<BackgroundName>,
    /// The items that an NPC has in addition to a kit.
    pub extras: Vec<ExtraItem>,
}

/// The book in which a generated caster records spells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpellBookRules {
    /// The blank book.
    pub item: ItemName,
    /// Its name once it is filled.
    pub name: String,
    /// The spell lists whose casters have one.
    pub lists: Vec<SpellListName>,
}

/// How a generated caster's spells are drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpellDrawRules {
    /// The weight of a spell that its list marks as useful. Other spells have a weight of 1.
    pub useful_weight: u8,
    /// Sets of spells for each list, such as its attacks. At each spell level, a caster first draws one from each set.
    #[serde(rename = "essential")]
    pub essential_sets: BTreeMap<SpellListName, Vec<Vec<SpellName>>>,
    /// The spells that an evil caster avoids.
    #[serde(rename = "good")]
    pub good_spells: Vec<SpellName>,
    /// The spells that an evil caster finds useful, and a good caster avoids.
    #[serde(rename = "evil")]
    pub evil_spells: Vec<SpellName>,
}

/// The magic item categories that a class group rolls for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GroupMagic {
    /// The categories, each rolled for once.
    pub categories: Vec<MagicCategory>,
    /// For a category that gives no item, the category to roll for instead.
    #[serde(rename = "otherwise", skip_serializing_if = "is_default")]
    pub fallbacks: BTreeMap<MagicCategory, MagicCategory>,
}

/// The magic item that every high-level NPC without armour has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProtectionRules {
    /// The magic item.
    pub item: ItemName,
    /// The minimum level of its owner.
    #[serde(rename = "from_level")]
    pub min_level: Level,
    /// It has the best bonus within this percentage of the maximum value of an item.
    pub value_percent: u8,
}

/// How the magic items of a character who starts above level 1 are rolled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MagicDrawRules {
    /// The minimum level for any magic item.
    #[serde(rename = "from_level")]
    pub min_level: Level,
    /// The chance of an item in each category, in percent per level.
    pub percent_per_level: u8,
    /// The maximum value of an item in gp is this times the level squared.
    #[serde(rename = "max_gp_factor")]
    pub max_gold_factor: u16,
    /// The categories of each class group.
    pub groups: BTreeMap<ClassGroupName, GroupMagic>,
    /// The relative frequency of each magic item within its category. The default is 1, and 0 excludes the item.
    #[serde(rename = "shares")]
    pub item_weights: BTreeMap<ItemName, u8>,
    /// The magic item that holds one of its owner's spells.
    pub spell_scroll: ItemName,
    /// The item that every high-level NPC without armour has.
    pub protection: ProtectionRules,
}

/// Rules for the wealth, gear and spells of generated characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GenerationRules {
    /// A levelled NPC's purse is the class's starting roll, times the level squared, divided by this.
    pub purse_divisor: u16,
    /// A template's leader rerolls a hit die that is below this percentage of its maximum.
    pub leader_hit_die_percent: u8,
    /// A template's follower, or a tradesperson, rerolls a hit die that is below this percentage of its maximum.
    pub follower_hit_die_percent: u8,
    /// The minimum for each of a tradesperson's scores.
    #[serde(rename = "trade_minimum_score")]
    pub trade_min_score: u8,
    /// The template whose races and alignments apply to a tradesperson who is requested by name.
    pub commoner_template: TemplateName,
    /// What is typical of each class.
    pub classes: BTreeMap<ClassName, ClassProfile>,
    /// Sets of weapons that can replace each other in an NPC's kit.
    pub similar_weapons: Vec<Vec<ItemName>>,
    /// Each NPC carries one of these.
    pub pocket_items: Vec<ItemName>,
    /// The book in which a caster records spells.
    pub spell_book: SpellBookRules,
    /// How spells are drawn.
    pub spells: SpellDrawRules,
    /// How magic items are rolled.
    pub magic: MagicDrawRules,
    /// Other words for a trade, role, class or race, accepted when one NPC is requested. A value can have several words,
    /// such as "female noble".
    pub synonyms: BTreeMap<String, String>,
}

impl GenerationRules {
    /// Iterates over the profiles of those `classes` that have one.
    pub fn iter_profiles<'a>(&'a self, classes: &'a [ClassName]) -> impl Iterator<Item = &'a ClassProfile> {
        classes.iter().filter_map(|class| self.classes.get(class))
    }
}

/// Validates the generation rules. The list limits bound the time taken to generate one character.
pub(super) fn validate_generation(rulebook: &Rulebook) -> Result<()> {
    let rules = &rulebook.generation;
    let check_length = |key: &str, length: usize| {
        check_bounds(&format!("generation.{key} (count)"), length as i64, 0, Template::MAX_LIST_LENGTH as i64)
    };
    check_bounds("generation.purse_divisor", rules.purse_divisor, 1, u16::MAX.into())?;
    check_bounds("generation.leader_hit_die_percent", rules.leader_hit_die_percent, 0, 100)?;
    check_bounds("generation.follower_hit_die_percent", rules.follower_hit_die_percent, 0, 100)?;
    check_bounds("generation.spells.useful_weight", rules.spells.useful_weight, 1, u8::MAX.into())?;
    check_bounds("generation.trade_minimum_score", rules.trade_min_score, 1, 18)?;
    check_text_length("generation.spell_book.name", &rules.spell_book.name)?;
    check_unique_names("generation.synonyms", rules.synonyms.keys())?;
    for (class, profile) in &rules.classes {
        check_length(&format!("classes.{class}.studies"), profile.studies.len())?;
        check_length(&format!("classes.{class}.extras"), profile.extras.len())?;
        for extra in &profile.extras {
            check_length(&format!("classes.{class}.extras.any_of"), extra.alternatives.len())?;
        }
    }
    for (list, sets) in &rules.spells.essential_sets {
        let path = format!("spells.essential.{list}");
        check_length(&path, sets.len())?;
        sets.iter().try_for_each(|set| check_length(&path, set.len()))?;
    }
    for (name, group) in &rules.magic.groups {
        check_length(&format!("magic.groups.{name}.categories"), group.categories.len())?;
    }
    check_length("spells.good", rules.spells.good_spells.len())?;
    check_length("spells.evil", rules.spells.evil_spells.len())?;
    check_length("similar_weapons", rules.similar_weapons.len())?;
    rules.similar_weapons.iter().try_for_each(|set| check_length("similar_weapons", set.len()))
}
