//! A snapshot of all of a character's current stats, shared by screens, pages, tables and JSON output.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::{
    ClassName, Fame, FieldName, Gold, HitPoints, Honour, Level, Money, Points, SkillName, StudyName, Xp, text,
};
use crate::character::{AbilityRow, Capability, CharacterStatus, CharacterView, Effect, PowerCounter, StudyRow, Term};
use crate::dice::Dice;
use crate::rules::{Ability, Adjustments, Alignment, AttackKind, ClassRules, HonourBand, SpellLevel, SpellStats};

/// An attack in JSON output.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct AttackRow {
    pub weapon: String,
    pub kind: AttackKind,
    /// The total modifier to the d20 roll.
    pub to_hit: i64,
    /// Damage in dice notation, such as 1d8+6 or 1d4-1.
    pub damage: String,
    /// The ammunition that it uses, or the weapon itself if it is thrown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ammunition: Option<String>,
    /// The units of `ammunition` that are left.
    #[serde(rename = "ammunition_left", skip_serializing_if = "Option::is_none")]
    pub ammunition_count: Option<u32>,
    /// The AC while it is in use, if it excludes the worn shield.
    #[serde(rename = "armour_class", skip_serializing_if = "Option::is_none")]
    pub armour_class_without_shield: Option<i64>,
}

/// A spell in JSON output.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SpellRow {
    pub name: String,
    /// The spell level. Null for a free-text spell.
    pub level: Option<SpellLevel>,
    #[serde(flatten)]
    pub stats: SpellStats,
}

/// An inventory row in JSON output.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct InventoryRow {
    /// The name, with any magic bonus.
    pub name: String,
    pub count: u32,
    #[serde(rename = "magic")]
    pub is_magic: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charges: Option<u32>,
}

/// A character's stats, as output by `show --json` and JSON export.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Sheet {
    pub name: String,
    pub race: String,
    pub pronouns: String,
    pub group: String,
    pub role: String,
    pub player: String,
    pub status: CharacterStatus,
    #[serde(rename = "henchman")]
    pub is_henchman: bool,
    /// The number of the latest session in the journal.
    #[serde(rename = "game")]
    pub session_number: Option<u32>,
    pub classes: Vec<ClassName>,
    #[serde(rename = "npc")]
    pub is_npc: bool,
    pub level: Level,
    pub title: String,
    pub alignment: Alignment,
    pub xp: Xp,
    /// The XP required for the next level. Null at the level cap.
    pub next_level_xp: Option<Xp>,
    pub xp_bonus_percent: i32,
    /// Null if the honour rules are disabled.
    pub honour: Option<Honour>,
    pub honour_band: Option<HonourBand>,
    pub honour_die: Option<Dice>,
    pub fame: Option<Fame>,
    pub scores: BTreeMap<Ability, i64>,
    pub percentiles: BTreeMap<Ability, i64>,
    pub adjustments: Adjustments,
    pub hit_points: HitPoints,
    pub current_hit_points: HitPoints,
    pub armour_class: i64,
    /// The terms that sum to the AC.
    pub armour_class_terms: Vec<Term>,
    pub thac0: i64,
    /// Saving throws: poison, wand, petrification, breath, apology and spells.
    pub saves: Vec<i64>,
    pub attacks: Vec<AttackRow>,
    /// Null if the adventuring rules are disabled.
    pub move_feet: Option<i64>,
    pub load_lb: f64,
    pub worn: Vec<String>,
    /// Every item that is worn, carried or stored.
    pub inventory: Vec<InventoryRow>,
    pub spells: Vec<SpellRow>,
    pub conditions: Vec<String>,
    /// Temporary effects. No other value includes them.
    pub effects: Vec<Effect>,
    /// The powers that have a number of uses a day.
    pub daily_powers: Vec<PowerCounter>,
    /// The purse, truncated to whole gold pieces.
    pub gold: Gold,
    pub purse_cp: Money,
    pub chosen_fields: Vec<FieldName>,
    pub chosen_studies: Vec<StudyName>,
    pub studies: Vec<StudyRow>,
    pub single_abilities: Vec<AbilityRow>,
    /// All of the character's sage abilities, from studies and single abilities.
    pub sage_abilities: Vec<Capability>,
    pub skills: BTreeMap<SkillName, Points>,
    pub weapon_slots: usize,
    pub weapon_proficiencies: Vec<SkillName>,
    pub specialisation: Option<SkillName>,
    /// Class powers, then free-text powers recorded at each level, then other free-text powers.
    pub powers: Vec<String>,
}

impl CharacterView<'_> {
    fn build_attack_rows(&self) -> Vec<AttackRow> {
        let build_row = |attack: crate::character::Attack| AttackRow {
            damage: attack.format_damage().replace('−', "-"),
            to_hit: attack.to_hit.value,
            kind: attack.kind,
            weapon: attack.weapon,
            ammunition_count: attack.ammunition.as_ref().map(|ammunition| ammunition.count),
            ammunition: attack.ammunition.map(|ammunition| ammunition.name),
            armour_class_without_shield: attack.armour_class_without_shield,
        };
        self.compute_attacks().into_iter().map(build_row).collect()
    }

    fn build_inventory_rows(&self) -> Vec<InventoryRow> {
        let owned_gear = self.character.gear.iter().filter(|gear| gear.count > 0);
        owned_gear
            .map(|gear| InventoryRow {
                name: gear.display_name(),
                count: gear.count,
                is_magic: gear.is_magic(self.rules),
                charges: gear.charges,
            })
            .collect()
    }

    fn build_spell_rows(&self) -> Vec<SpellRow> {
        let known_spells = self.build_spell_groups().into_iter().flat_map(|group| group.known);
        let known_spells = known_spells.map(|(_, spell)| SpellRow {
            name: spell.name.to_string(),
            level: Some(spell.level),
            stats: self.compute_spell_stats(&spell.list, &spell.name),
        });
        known_spells
            .chain(self.character.spells.iter().map(|name| SpellRow {
                name: name.clone(),
                level: None,
                stats: SpellStats::default(),
            }))
            .collect()
    }

    /// Returns the level title, or an empty string if it equals the class name.
    pub fn distinct_title(&self) -> String {
        Some(self.class_rules.title(self.state.level))
            .filter(|title| *title != ClassRules::format_label(&self.state.classes))
            .unwrap_or_default()
    }

    /// Formats as `Thief 4, Robber · Human · Chaotic Neutral`.
    pub fn format_description(&self) -> String {
        let (class, title) = (self.character.format_class_and_level(), self.distinct_title());
        let class = if title.is_empty() { class } else { format!("{class}, {title}") };
        text::join_with_dots([
            class,
            text::join(self.character.race.split_whitespace(), " "),
            self.state.alignment.to_string(),
            text::capitalise_first(&self.format_status()),
        ])
    }

    /// Formats XP progress as `7,480 of 10,001 XP`.
    pub fn format_xp(&self) -> String {
        format!(
            "{}{} XP",
            self.state.xp,
            self.next_xp_threshold().map(|next_threshold| format!(" of {next_threshold}")).unwrap_or_default()
        )
    }

    /// Formats XP and its bonus, followed by honour and fame if enabled.
    pub fn format_progress(&self) -> String {
        let earned_bonuses = text::join(
            self.compute_xp_bonuses().into_iter().filter(|bonus| bonus.percent != 0).map(|bonus| bonus.name),
            ", ",
        );
        let separator = if earned_bonuses.is_empty() { "" } else { ": " };
        let mut parts = vec![
            self.format_xp(),
            format!("bonus {}%{separator}{earned_bonuses}", text::format_signed(self.xp_bonus_percent())),
        ];
        if let (Some(honour_at_level), Some(die), Some(fame_effects)) =
            (self.honour_at_level(), self.honour_die(), self.fame_effects())
        {
            parts.push(format!(
                "Honour {} ({}, die {die})",
                honour_at_level.honour,
                honour_at_level.band(&self.rules.honour).as_str()
            ));
            parts.extend([format!("Fame {}", fame_effects.fame), fame_effects.format_summary()]);
        }
        text::join_with_dots(parts)
    }

    /// Builds the snapshot of all stats for JSON output.
    pub fn build_sheet(&self) -> Sheet {
        let (character, state, level) = (self.character, self.state, self.state.level);
        let armour_class = self.armour_class();
        Sheet {
            name: character.name.clone(),
            race: character.race.clone(),
            pronouns: character.pronouns.clone(),
            group: character.group.clone(),
            role: character.role.clone(),
            player: character.player.clone(),
            status: self.status(),
            is_henchman: character.is_henchman,
            session_number: state.latest_session,
            classes: state.classes.clone(),
            is_npc: state.is_npc,
            level,
            title: self.class_rules.title(level),
            alignment: state.alignment,
            xp: state.xp,
            next_level_xp: self.next_xp_threshold(),
            xp_bonus_percent: self.xp_bonus_percent(),
            honour: self.toggles.honour.then_some(state.honour),
            honour_band: self.honour_at_level().map(|honour_at_level| honour_at_level.band(&self.rules.honour)),
            honour_die: self.honour_die(),
            fame: self.toggles.honour.then(|| self.fame_effects().map_or(Fame::ZERO, |fame_effects| fame_effects.fame)),
            scores: self.current_scores().iter().map(|(ability, score)| (ability, score.base())).collect(),
            percentiles: state.scores.iter().map(|(ability, score)| (ability, score.percentile())).collect(),
            adjustments: self.adjustments(),
            hit_points: state.hit_points,
            current_hit_points: self.current_hit_points(),
            armour_class: armour_class.value,
            armour_class_terms: armour_class.terms,
            thac0: self.thac0().value,
            saves: self.saves().iter().map(|save| save.target.value).collect(),
            attacks: self.build_attack_rows(),
            move_feet: self.move_feet().map(|feet| feet.value),
            load_lb: self.load().pounds,
            worn: self.list_worn_names(),
            inventory: self.build_inventory_rows(),
            spells: self.build_spell_rows(),
            conditions: self.iter_conditions().cloned().collect(),
            effects: character.effects.clone(),
            daily_powers: self.list_power_counters(),
            sage_abilities: self.all_sage_abilities(),
            gold: state.purse.to_gold(),
            purse_cp: state.purse,
            chosen_fields: state.choices.fields().cloned().collect(),
            chosen_studies: state.choices.studies().cloned().collect(),
            studies: self.build_study_rows(),
            single_abilities: self.build_ability_rows(),
            skills: state.skills.clone(),
            weapon_slots: self.class_rules.weapon_slot_count(level),
            weapon_proficiencies: state.weapons.iter().cloned().collect(),
            specialisation: state.specialisation.clone(),
            powers: self.powers().map(|(name, _)| name.to_string()).chain(self.iter_custom_powers().cloned()).collect(),
        }
    }
}
