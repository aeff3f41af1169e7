//! Builds a character from a partial specification, generating the unspecified values.

use std::collections::BTreeMap;

use super::generated_gear::GearRequest;
use super::hit_dice::MinimumHitDice;
use super::random_details;
use super::trade::{RolledTrade, roll_everyday_abilities};
use crate::base::{BackgroundName, ItemName, KitName};
use crate::base::{ClassName, FieldName, Honour, Level, Points, Result, SageAbilityName, StudyName};
use crate::character::entry::PointsSource;
use crate::character::{Area, CharacterView, Gear, Loadout, ProficiencyLevel, ScoreMethod, StartingEquipment};
use crate::character::{
    Blueprint, Character, CharacterId, Journal, TableRules, assign_choices_in_order, complete_choices_up_to,
    roll_scores, roll_valid_scores,
};
use crate::dice::SeededRng;
use crate::rules::{Ability, Alignment, LevelChoices, Rules, Score, Status};
use crate::rules::{Choices, ClassRules, Tier};

/// A partial specification of a character to create.
#[derive(Clone, Debug, Default)]
pub struct CharacterSpec {
    pub name: String,
    pub race: String,
    pub classes: Vec<ClassName>,
    pub is_npc: bool,
    pub level: Level,
    /// How strong a generated NPC is for its level.
    pub tier: Tier,
    /// The backgrounds to draw from. If empty, those of the trade or class apply.
    pub backgrounds: Vec<BackgroundName>,
    /// The chosen fields, in level order.
    pub fields: Vec<FieldName>,
    /// The chosen studies, in level order.
    pub studies: Vec<StudyName>,
    /// Preferred studies for unspecified choices.
    pub preferred_studies: Vec<StudyName>,
    pub dabbled: Vec<StudyName>,
    /// Known study totals. Unspecified choices select the highest.
    pub totals: BTreeMap<StudyName, Points>,
    pub scores: [Option<i64>; 7],
    pub percentiles: [Option<i64>; 7],
    pub alignment: Option<Alignment>,
    pub honour: Option<Honour>,
    /// Whether the character has the Experience Bonus talent.
    pub has_xp_talent: bool,
    /// If `None`, a non-levelled character gets a trade when `is_ready_to_play` is set, and otherwise random abilities.
    pub single_abilities: Option<Vec<(SageAbilityName, Points)>>,
    /// The trade of a non-levelled character. If `None`, it is chosen at random.
    pub trade: Option<RolledTrade>,
    /// Free gear that replaces the kit. Weapons fill the free proficiency slots in order.
    pub gear: Vec<Gear>,
    /// Overrides the class's default kit.
    pub kit: Option<KitName>,
    /// The weapon to specialise in.
    pub specialised_weapon: Option<ItemName>,
    /// Spell names as entered by the user.
    pub spells: Vec<String>,
    /// Whether to also generate the optional values: race, money, kit, spells, physical traits, areas and subjects. Set for
    /// new characters, not for imported ones.
    pub is_ready_to_play: bool,
}

/// Rolls the everyday abilities, with points, of a non-levelled character who has no trade.
pub fn roll_single_abilities(rules: &Rules, rng: &mut SeededRng) -> Vec<(SageAbilityName, Points)> {
    let ability_count = rng.roll_dice(rules.non_levelled.ability_count).value().max(0);
    roll_everyday_abilities(rules, ability_count as usize, rng)
}

impl CharacterSpec {
    /// Generates a complete level 1 player character of a random class, with no name.
    pub fn roll_quick_character(table_rules: TableRules<'_>, rng: &mut SeededRng) -> Result<Character> {
        let class_names: Vec<&ClassName> = table_rules.rules.classes.keys().collect();
        let classes = rng.choose(&class_names).map(|class| (*class).clone()).into_iter().collect();
        Self { classes, level: Level::FIRST, is_ready_to_play: true, ..Self::default() }
            .roll_character(table_rules, rng)
    }

    /// Generates the complete character, rolling all dice.
    pub fn roll_character(&self, table_rules: TableRules<'_>, rng: &mut SeededRng) -> Result<Character> {
        let blueprint = self.build_blueprint(table_rules, rng)?;
        let min_percent = match self.resolve_tier() {
            Tier::Leader => table_rules.rules.generation.leader_hit_die_percent,
            Tier::Regular => 0,
            Tier::Follower => table_rules.rules.generation.follower_hit_die_percent,
        };
        let journal = blueprint.roll_journal(table_rules, &mut MinimumHitDice { min_percent, rng })?;
        self.build_character(table_rules, &blueprint, journal, rng)
    }

    /// Returns the tier that determines scores and hit dice. A tradesperson who does not lead rolls as a follower.
    fn resolve_tier(&self) -> Tier {
        if self.trade.is_some() && self.tier == Tier::Regular { Tier::Follower } else { self.tier }
    }

    /// Resolves every unspecified value that precedes the level dice.
    pub fn build_blueprint(&self, table_rules: TableRules<'_>, rng: &mut SeededRng) -> Result<Blueprint> {
        let rules = table_rules.rules;
        rules.check_classes(&self.classes)?;
        let class_rules = rules.class_rules(&self.classes);
        class_rules.check_level(self.level)?;
        let is_rank_and_file = self.resolve_tier() == Tier::Follower;
        let scores = if is_rank_and_file {
            roll_scores(ScoreMethod::InOrder, rng)
        } else {
            roll_valid_scores(&class_rules, rng)
        };
        let choices = self.resolve_choices(rules, &class_rules, rng)?;
        let is_player = self.is_ready_to_play && !self.is_npc;
        let alignments = if is_player { class_rules.preferred_alignments() } else { class_rules.allowed_alignments() };
        let alignment = self.alignment.or_else(|| rng.choose(&alignments).copied()).unwrap_or_default();
        let needs_race = self.is_ready_to_play && self.race.trim().is_empty();
        let single_abilities = match &self.single_abilities {
            Some(specified) => specified.clone(),
            None if self.classes.is_empty() && !self.is_ready_to_play => roll_single_abilities(rules, rng),
            None => Vec::new(),
        };
        let mut blueprint = Blueprint {
            classes: self.classes.clone(),
            is_npc: self.is_npc,
            level: self.level,
            scores,
            alignment,
            honour_override: self.honour,
            choices,
            race: if needs_race { random_details::roll_race(rules, &self.classes, rng) } else { self.race.clone() },
            race_adjustments: BTreeMap::new(),
            single_abilities: single_abilities
                .into_iter()
                .map(|(name, points)| (name, points, PointsSource::Progenitor))
                .collect(),
        };
        self.resolve_scores(&mut blueprint, table_rules)?;
        Ok(blueprint)
    }

    /// Applies racial adjustments to the rolled scores, raises them to the class or trade minimums, then applies the specified
    /// scores.
    fn resolve_scores(&self, blueprint: &mut Blueprint, table_rules: TableRules<'_>) -> Result<()> {
        let mut min_scores = table_rules.rules.class_rules(&self.classes).min_scores();
        if let Some(RolledTrade { trade, .. }) = &self.trade {
            let default_minimum = table_rules.rules.generation.trade_min_score;
            let get_minimum = |ability| trade.min_scores.get(&ability).copied().unwrap_or(default_minimum);
            min_scores.extend(Ability::ALL.map(|ability| (ability, i64::from(get_minimum(ability)))));
        }
        blueprint.adjust_for_race(table_rules, |ability| self.scores[ability as usize].is_none());
        for (ability, (base, percentile)) in Ability::ALL.into_iter().zip(self.scores.into_iter().zip(self.percentiles))
        {
            let rolled_score = blueprint.scores[ability];
            let clamped_base = rolled_score.base().max(min_scores.get(&ability).copied().unwrap_or(0));
            let score = Score::new(base.unwrap_or(clamped_base), percentile.unwrap_or(rolled_score.percentile()));
            blueprint.scores[ability] = score.map_err(|error| error.with_context(ability))?;
        }
        Ok(())
    }

    fn resolve_choices(&self, rules: &Rules, class_rules: &ClassRules, rng: &mut SeededRng) -> Result<Choices> {
        let curriculum = &class_rules.curriculum;
        let preferred_priority = rules.knowledge.thresholds.min_points(Status::Amateur);
        let is_typical = |study: &StudyName| {
            rules.generation.iter_profiles(&self.classes).any(|profile| profile.studies.contains(study))
        };
        let get_priority = |study: &StudyName| match self.totals.get(study) {
            Some(points) => *points,
            None if self.preferred_studies.contains(study) => preferred_priority,
            None if self.is_ready_to_play && self.is_npc && is_typical(study) => Points::new(1),
            None if self.is_ready_to_play => rules.compute_study_priority(study, !self.is_npc),
            None => Points::ZERO,
        };
        let choices = assign_choices_in_order(curriculum, &self.fields, &self.studies, &get_priority, self.level, rng)?;
        if self.dabbled.is_empty() {
            return Ok(choices);
        }
        let level_choices = LevelChoices { dabbled: self.dabbled.clone(), ..choices.get_level(Level::FIRST) };
        curriculum.validate_partial(&level_choices, &choices)?;
        Ok(complete_choices_up_to(curriculum, &choices.with_level(level_choices), self.level, rng))
    }

    /// Builds the character from `blueprint` and `journal`, with the specified or generated equipment, and a face.
    pub fn build_character(
        &self,
        table_rules: TableRules<'_>,
        blueprint: &Blueprint,
        journal: Journal,
        rng: &mut SeededRng,
    ) -> Result<Character> {
        let mut character = self.build_equipped_character(table_rules, blueprint, journal, rng)?;
        if self.is_ready_to_play {
            // A separate generator, so that the face does not affect later rolls.
            let mut face_rng = SeededRng::from_seed(character.id.into());
            character.roll_face(table_rules, &mut face_rng);
        }
        Ok(character)
    }

    fn build_equipped_character(
        &self,
        table_rules: TableRules<'_>,
        blueprint: &Blueprint,
        journal: Journal,
        rng: &mut SeededRng,
    ) -> Result<Character> {
        let id = CharacterId::new(rng, &format!("{}{:?}", self.name, self.classes));
        let details = Character { has_xp_talent: self.has_xp_talent, ..Character::new_blank(id, self.name.clone()) };
        let mut character = blueprint.assemble_character(table_rules, details, journal)?;
        let rolled_trade = self.resolve_trade(table_rules.rules, rng);
        if let Some(rolled_trade) = &rolled_trade {
            rolled_trade.apply_to(&mut character, table_rules, rng)?;
        }
        if self.is_ready_to_play {
            character.subjects = table_rules.view(&character).suggest_subjects(rng);
            character.areas = self.roll_areas(table_rules, &character.race, rolled_trade.as_ref(), rng);
        }
        if !table_rules.toggles.adventuring {
            character.gear.clone_from(&self.gear);
            character.spells.clone_from(&self.spells);
            return Ok(character);
        }
        if self.is_ready_to_play {
            character.roll_physical_traits(table_rules.rules, rng);
            let years = self.roll_extra_years(rolled_trade.as_ref(), table_rules.rules, rng);
            character.age = character.age.map(|age| age.saturating_add(years.clamp(0, u16::MAX.into()) as u16));
        }
        for input in &self.spells {
            let spell = table_rules.view(&character).parse_spell(input)?;
            if !character.known_spells.contains(&spell) {
                character.known_spells.push(spell);
            }
        }
        let view = table_rules.view(&character);
        view.apply_starting_equipment(&self.build_equipment(&view, rolled_trade.as_ref(), rng))
    }

    /// Returns the areas of `race` and of a background that suits the role, trade or class.
    fn roll_areas(
        &self,
        table_rules: TableRules<'_>,
        race: &str,
        rolled_trade: Option<&RolledTrade>,
        rng: &mut SeededRng,
    ) -> Vec<Area> {
        let (rules, mut areas) = (table_rules.rules, Vec::new());
        if !(table_rules.toggles.areas && table_rules.toggles.suggestions) {
            return areas;
        }
        if let Some(grant) = table_rules.build_race_grant(race) {
            grant.apply_to(&mut areas, &rules.areas);
        }
        let mut preferred_lists = std::iter::once(&self.backgrounds)
            .chain(rolled_trade.map(|rolled_trade| &rolled_trade.trade.backgrounds))
            .chain(rules.generation.iter_profiles(&self.classes).map(|profile| &profile.backgrounds))
            .map(|names| names.iter().filter(|name| rules.backgrounds.contains_key(*name)).collect::<Vec<_>>());
        let candidates =
            preferred_lists.find(|names| !names.is_empty()).unwrap_or_else(|| rules.backgrounds.keys().collect());
        Area::set_background(&mut areas, rules, rng.choose(&candidates).copied());
        areas
    }

    /// Returns the specified trade, or a random one for a new non-levelled character with no specified abilities.
    fn resolve_trade(&self, rules: &Rules, rng: &mut SeededRng) -> Option<RolledTrade> {
        let needs_trade = self.is_ready_to_play && self.classes.is_empty() && self.single_abilities.is_none();
        if self.trade.is_some() || !needs_trade {
            return self.trade.clone();
        }
        let trade = RolledTrade::choose_trade(&rules.iter_available_trades().collect::<Vec<_>>(), rng)?;
        RolledTrade::roll_rank(rules, trade, Points::ZERO, rng)
    }

    /// Rolls the years that a trade or an NPC's levels add to the starting age.
    fn roll_extra_years(&self, rolled_trade: Option<&RolledTrade>, rules: &Rules, rng: &mut SeededRng) -> i64 {
        match rolled_trade {
            Some(rolled_trade) => rolled_trade.roll_years(rng),
            None if self.is_npc => {
                (0..self.level.get()).map(|_| rng.roll_dice(rules.townsfolk.years_per_level).value()).sum()
            }
            None => 0,
        }
    }

    /// Rolls the money, gear and spells. A level 1 player character buys a kit and takes the recommended spells.
    fn roll_equipment(
        &self,
        view: &CharacterView<'_>,
        trade: Option<&RolledTrade>,
        rng: &mut SeededRng,
    ) -> StartingEquipment {
        let gold = view.compute_starting_gold(rng.roll_dice(view.starting_money().dice));
        let kit = self.kit.as_ref();
        if view.must_pay_for_kit() {
            let loadout = kit.or(view.kits().first()).map(|kit| view.resolve_kit(kit, gold.into()));
            return StartingEquipment { gold, loadout: loadout.unwrap_or_default(), spells: view.suggest_spells(rng) };
        }
        let should_vary_weapons = self.is_npc && (kit.is_none() || self.tier == Tier::Leader);
        StartingEquipment {
            gold: trade.map_or(gold, |trade| trade.scale_gold(gold)),
            loadout: view
                .roll_gear(GearRequest { kit, trade, tier: self.tier, should_vary_weapons, has_magic: true }, rng),
            spells: view.draw_spells(rng),
        }
    }

    fn build_equipment(
        &self,
        view: &CharacterView<'_>,
        trade: Option<&RolledTrade>,
        rng: &mut SeededRng,
    ) -> StartingEquipment {
        let mut equipment =
            if self.is_ready_to_play { self.roll_equipment(view, trade, rng) } else { StartingEquipment::default() };
        equipment.spells.splice(0..0, view.character.known_spells.iter().cloned());
        let loadout = &mut equipment.loadout;
        if !self.gear.is_empty() {
            *loadout = Loadout::default();
            for gear in &self.gear {
                let mut gear = gear.clone();
                gear.roll_properties(view.rules, rng);
                loadout.add_gear(view.rules, gear);
            }
        }
        if let Some(weapon) = &self.specialised_weapon {
            // Assign the specialised weapon first, so that it gets a slot regardless of the number of weapons.
            (loadout.proficiencies, loadout.specialisation) = (Vec::new(), None);
            loadout.set_proficiency(view.rules, weapon, ProficiencyLevel::Specialised);
        }
        view.fill_weapon_slots(loadout);
        equipment
    }
}
