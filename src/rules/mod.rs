//! The typed, validated rulebook: `rules-data/` patched with house rules.

mod abilities;
mod adventuring;
mod alignment;
mod areas;
mod attributes;
mod choices;
mod class;
mod class_rules;
mod collection;
mod curriculum;
mod dabble_matching;
mod gameplay;
mod generation;
mod handouts;
mod house_rules;
mod knowledge;
mod lookup;
mod names;
mod rulebook;
mod sage_abilities;
mod skills;
mod study_search;
mod summary;
mod tables;
mod template;
mod townsfolk;
mod validation;

pub use abilities::{Ability, Attribute, Score, Scores};
pub use adventuring::{
    AdventuringRules, Armour, ArmourConflict, AttackKind, ClassAdventuring, EffectDefinition, EffectTarget, Feature,
    Fraction, Item, ItemKind, Kit, KitSlot, MagicCategory, MagicItem, MartialArts, ModifierAmount, ModifierRule,
    MultiClassRules, Race, RolledBonus, Save, Shield, SpellCatalogue, SpellDefinition, SpellLevel, SpellList,
    SpellRoll, SpellRollDefinition, SpellRollKind, SpellStats, StartingMoney, Stat, Weapon,
};
pub use alignment::{Alignment, AlignmentDirection};
pub use areas::{AreaPreset, AreaRules, Background};
pub use choices::{Choices, LevelChoices};
pub use class::{Class, ClassGroup};
pub use class_rules::ClassRules;
pub use collection::Collection;
pub use curriculum::{Curriculum, DieTier, OfferedField, RequiredChoices, StudyGain};
pub use gameplay::{AwardRule, HonourBand, HonourEffects, HonourRules};
pub use generation::{ClassProfile, ExtraItem, GenerationRules};
pub use handouts::HandoutRules;
pub use house_rules::{Difference, HouseRules};
pub use knowledge::{Field, KnowledgeRules, Status, Study, SubjectRule, Thresholds};
pub use lookup::{RuleDetail, RuleEntry, RuleIndex, RuleKind};
pub use names::{NameCatalogue, RaceNames};
pub use rulebook::{Rulebook, Rules};
pub use sage_abilities::SageAbility;
pub use skills::{CatalogueSkill, Skill};
pub use study_search::StudyMatch;
pub use summary::{RuleSet, SummarySection};
pub use tables::Adjustments;
pub use template::{NestedTemplate, Occupation, Template, TemplateRow, Tier};
pub use townsfolk::{Rank, TownsfolkRules, Trade, Ware};
