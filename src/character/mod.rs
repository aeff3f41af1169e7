//! A character: a journal of outcomes, and the rules that produce new entries.

mod advancement;
mod areas;
mod build;
mod capabilities;
mod equipment;
mod journal;
mod knowledge;
mod model;
mod power_counters;
mod spells;
mod stats;
mod status;
mod view;
mod wounds;

pub use advancement::alignment::{AtonementOptions, LevelEstimate};
pub use advancement::courses::{CourseRequest, SchoolRequest, TrainingRequest};
pub use advancement::experience::{XpBonus, allows_penalty, compute_base_award};
pub use advancement::honour::{FameEffects, HonourAtLevel, compute_band_thresholds, compute_starting_honour_terms};
pub use advancement::levelling::{LevelUpPhase, LevelUpRequest};
pub use areas::odds::{AreaTest, Solver};
pub use areas::{Area, AreaBonuses, AreaGrant, AttributePool};
pub use build::auto_choice::{
    ScoreMethod, arrange_scores, assign_choices_in_order, complete_choices_up_to, complete_level_choices, roll_scores,
    roll_valid_scores,
};
pub use build::blueprint::{Blueprint, PaperTotals};
pub use build::name_generator::NameGenerator;
pub use build::random_details::{self, roll_race};
pub use build::reroll::RerollPart;
pub use build::spec::{CharacterSpec, roll_single_abilities};
pub use build::starting_equipment::StartingEquipment;
pub use capabilities::{Capability, CapabilityGroup, CapabilitySource};
pub use equipment::catalogue_matching::CatalogueMatch;
pub use equipment::gear::split_magic_bonus;
pub(crate) use equipment::inventory::ItemCounts;
pub use equipment::loadout::Loadout;
pub use equipment::properties::GearKind;
pub use equipment::supplies::{ItemSummary, ItemUse};
pub use equipment::{Gear, GearLocation, ProficiencyLevel};
pub use journal::Journal;
pub use journal::description::{EntryCategory, EntryDescription};
pub use journal::editing::{CorrectedCharacter, EntryEdit};
pub use journal::entry;
pub use journal::entry::Entry;
pub use journal::explain::{Term, format_sum};
pub(crate) use journal::replay::{RecordedEntry, Replay};
pub use journal::stamp::Stamp;
pub use journal::state::{State, TotalKind};
pub use knowledge::forecast::{Forecast, Forecaster, StatusProbabilities};
pub use knowledge::planner::{Goal, Proposal};
pub use knowledge::rows::{AbilityRow, Membership, StudyRow, SubjectRow};
pub use knowledge::upcoming::UpcomingEvent;
pub use model::{Character, CharacterId, CustomAbility, Subject};
pub use power_counters::{PowerCounter, UsedPower};
pub use spells::{KnownSpell, SpellGroup};
pub use stats::StatValue;
pub use stats::abilities::{AbilityStats, Adjustment};
pub use stats::attacks::{Ammunition, Attack, AttackRoll};
pub use stats::checks::CheckResult;
pub use stats::defence::SavingThrow;
pub use stats::movement::Load;
pub use stats::sheet::Sheet;
pub use status::{CharacterStatus, ShareFraction};
pub use view::{CharacterView, RuleToggles, TableRules};
pub use wounds::Health;
