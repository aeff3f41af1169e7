//! The character creation wizard.

mod abilities;
mod auto_choice;
mod class;
mod class_picks;
mod details;
mod equipment;
mod face;
mod knowledge;
mod panel;
mod review;
mod score_tiles;
mod steps;
mod xp_bonus;

use egui::Ui;
use serde::{Deserialize, Serialize};

use self::abilities::ScoresStep;
use self::class_picks::ClassPicks;
use self::equipment::EquipmentStep;
use self::panel::PanelMemo;
use self::review::SheetPreview;
use self::steps::Step;
use super::Transient;
use super::step_layout::{Footer, FooterAction, StepCursor, StepLabel, StepLayout};
use crate::app::action::{Action, ViewContext};
use crate::app::background::Memo;
use crate::app::components;
use crate::app::{Route, Tab, widgets};
use crate::base::{ClassName, Honour, Level, Points, Result, SageAbilityName, text};
use crate::character::entry::PointsSource;
use crate::character::{AreaGrant, Blueprint, Character, CharacterId, Journal, RuleToggles, TableRules};
use crate::dice::{DiceTray, SeededRng};
use crate::roster::{Edit, Roster};
use crate::rules::{Alignment, Choices};

/// Caches the journal rolled through a given level, with the tray of dice that it requested.
type JournalMemo = Memo<(Blueprint, Level, DiceTray), (Result<Journal>, DiceTray)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wizard {
    #[serde(rename = "at")]
    cursor: StepCursor,
    /// Empty for a non-levelled character.
    #[serde(rename = "classes")]
    classes: Vec<ClassName>,
    #[serde(rename = "several")]
    is_multi_class: bool,
    #[serde(rename = "npc")]
    is_npc: bool,
    #[serde(rename = "level")]
    level: Level,
    #[serde(rename = "switches")]
    toggles: RuleToggles,
    #[serde(rename = "abilities")]
    scores_step: ScoresStep,
    #[serde(rename = "alignment")]
    alignment: Option<Alignment>,
    #[serde(rename = "honour")]
    honour: Option<i64>,
    /// Every selection, including currently invalid ones, so that returning to an earlier step loses nothing.
    #[serde(rename = "wanted")]
    requested_choices: Choices,
    #[serde(rename = "tray")]
    tray: DiceTray,
    /// A non-levelled character's single abilities.
    #[serde(rename = "trade")]
    trade: Vec<(SageAbilityName, Points, PointsSource)>,
    /// The non-journal fields. The journal is replaced when the wizard finishes.
    #[serde(rename = "details")]
    details: Character,
    /// Used if no name is entered.
    #[serde(rename = "suggested_name")]
    suggested_name: String,
    /// `None` in a draft that predates the equipment step.
    #[serde(rename = "provisions", default)]
    equipment_step: Option<EquipmentStep>,
    /// The saved selections of previously selected classes.
    #[serde(rename = "class_picks", default)]
    class_picks: Vec<ClassPicks>,
    /// The areas that the race has added to `details`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    race_grant: Option<AreaGrant>,
    /// The race for which the player last edited `details.face`, if they have.
    #[serde(rename = "face_race", default)]
    edited_face_race: Option<String>,
    #[serde(skip)]
    journal_memo: Transient<JournalMemo>,
    #[serde(skip)]
    panel_memo: Transient<PanelMemo>,
    #[serde(skip)]
    preview: Transient<SheetPreview>,
}

impl Wizard {
    pub fn new(roster: &Roster, rng: &mut SeededRng) -> Self {
        let rules = roster.rules();
        // Default to the class with the lowest minimum scores and the largest hit die, which suits a beginner.
        let default_class = rules
            .classes
            .iter()
            .min_by_key(|(_, class)| (class.min_scores.values().max().copied(), -class.hit_die.twice_mean()));
        let (suggested_name, _) = roster.create_name_generator().generate_name(rules, "", "", rng);
        Self {
            cursor: StepCursor::default(),
            classes: default_class.map(|(name, _)| name.clone()).into_iter().collect(),
            is_multi_class: false,
            is_npc: false,
            level: Level::FIRST,
            toggles: roster.toggles().clone(),
            scores_step: ScoresStep::new(rng),
            alignment: None,
            honour: None,
            requested_choices: Choices::default(),
            tray: DiceTray::default(),
            trade: Vec::new(),
            details: Character::new_blank(CharacterId::new(rng, &suggested_name), String::new()),
            equipment_step: Some(EquipmentStep::new(rng)),
            class_picks: Vec::new(),
            race_grant: None,
            edited_face_race: None,
            suggested_name,
            journal_memo: Transient::default(),
            panel_memo: Transient::default(),
            preview: Transient::default(),
        }
    }

    /// Returns the roster's rules, with the wizard's rule toggles.
    fn table_rules<'a>(&'a self, roster: &'a Roster) -> TableRules<'a> {
        TableRules { toggles: &self.toggles, ..roster.table_rules() }
    }

    fn build_blueprint(&self, table_rules: TableRules<'_>) -> Blueprint {
        let (rules, class_rules) = (table_rules.rules, table_rules.rules.class_rules(&self.classes));
        let level = self.level.max(Level::FIRST).min(class_rules.max_level());
        let allowed_alignments = class_rules.preferred_alignments();
        let default_alignment = Some(Alignment::default())
            .filter(|neutral| allowed_alignments.contains(neutral))
            .or(allowed_alignments.first().copied());
        let should_use_default_race = table_rules.toggles.adventuring && self.details.race.trim().is_empty();
        let mut blueprint = Blueprint {
            classes: self.classes.clone(),
            is_npc: self.is_npc,
            level,
            scores: self.scores_step.resolve_scores(&class_rules),
            alignment: self.alignment.or(default_alignment).unwrap_or_default(),
            honour_override: self.honour.map(Honour::new),
            choices: class_rules.curriculum.merge_valid_choices(
                &Choices::default(),
                &self.requested_choices,
                Level::NONE,
                level,
            ),
            race: if should_use_default_race {
                text::capitalise_first(&rules.adventuring.default_race)
            } else {
                self.details.race.clone()
            },
            single_abilities: if self.classes.is_empty() { self.trade.clone() } else { Vec::new() },
            ..Blueprint::default()
        };
        blueprint.adjust_for_race(table_rules, |_| self.scores_step.are_rolled());
        blueprint
    }

    /// Returns the equipment step. For a draft that predates it, creates it and adopts the roster's adventuring toggle.
    fn ensure_equipment_step(&mut self, cx: &mut ViewContext<'_>) -> &mut EquipmentStep {
        self.equipment_step.get_or_insert_with(|| {
            self.toggles.adventuring = cx.roster.toggles().adventuring;
            EquipmentStep::new(cx.rng)
        })
    }

    fn name(&self) -> String {
        if self.details.name.trim().is_empty() {
            self.suggested_name.clone()
        } else {
            self.details.name.trim().to_owned()
        }
    }

    /// Builds the character through `last_level`, without equipment. The tray then lists the dice of those levels.
    fn build_character(
        &mut self,
        blueprint: &Blueprint,
        last_level: Level,
        table_rules: TableRules<'_>,
    ) -> Result<Character> {
        let (journal, tray) = self.journal_memo.0.get((blueprint.clone(), last_level, self.tray.clone()), || {
            let mut tray = self.tray.clone();
            (blueprint.roll_journal_up_to(last_level, table_rules, tray.clear_requests()), tray)
        });
        self.tray = tray.clone();
        let journal = journal.clone()?;
        self.update_race_areas(&blueprint.race, table_rules);
        let pronouns = self.resolve_pronouns(table_rules.rules);
        let details = Character { name: self.name(), pronouns, ..self.details.clone() };
        blueprint.assemble_character(table_rules, details, journal)
    }

    /// Returns `base_character` with its body, equipment and spells.
    fn equip_character(&self, base_character: &Character, table_rules: TableRules<'_>) -> Result<Character> {
        match &self.equipment_step {
            Some(equipment_step) => equipment_step.apply_to(&table_rules.view(base_character)),
            None => Ok(base_character.clone()),
        }
    }

    /// Builds the character that Finish would add.
    fn build_final_character(&mut self, blueprint: &Blueprint, table_rules: TableRules<'_>) -> Result<Character> {
        let base_character = self.build_character(blueprint, blueprint.level, table_rules)?;
        Ok(self.add_face(self.equip_character(&base_character, table_rules)?, table_rules))
    }

    /// Shows `step`. Returns an error if the step is incomplete or invalid.
    fn show_step(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        step: Step,
        blueprint: &Blueprint,
        table_rules: TableRules<'_>,
    ) -> Result<()> {
        self.update_suggested_name(cx);
        let mut build_full_character = || self.build_character(blueprint, blueprint.level, table_rules);
        match step {
            Step::Class => self.show_class_step(ui, cx.roster),
            Step::Abilities => self.scores_step.ui(ui, cx.rng, table_rules.rules, blueprint),
            Step::Choose(level) => self.show_choice_step(ui, level, blueprint, table_rules)?,
            Step::Dice(first_level, last_level) => {
                self.show_dice_step(ui, cx.rng, (first_level, last_level), blueprint, table_rules)?;
            }
            Step::Trade => {
                build_full_character()?;
                self.show_trade_step(ui, table_rules.rules);
                widgets::show_section(ui, "Hit points", "", |ui| {
                    components::show_dice_rows(ui, &mut self.tray, cx.rng, |_| true);
                });
            }
            Step::Bonus => {
                let character = build_full_character()?;
                self.show_bonus_step(ui, &table_rules.view(&character), blueprint);
            }
            Step::Equipment => {
                let character = build_full_character()?;
                self.ensure_equipment_step(cx).show_equipment_step(ui, &table_rules.view(&character))?;
            }
            Step::Spells => {
                let character = build_full_character()?;
                self.ensure_equipment_step(cx).show_spells_step(ui, &table_rules.view(&character));
            }
            Step::Areas => {
                let character = self.build_character(blueprint, Level::NONE, table_rules)?;
                self.show_areas_step(ui, &table_rules.view(&character));
            }
            Step::Details => {
                let character = self.build_character(blueprint, Level::NONE, table_rules)?;
                let character_with_body = self.ensure_equipment_step(cx).fill_in_body(&table_rules.view(&character));
                let panel_model = self.get_panel_model(step, blueprint, table_rules);
                let portrait_character = panel_model.as_ref().map_or(&character_with_body, |model| model.character());
                self.show_details_step(
                    ui,
                    cx,
                    &table_rules.view(&character_with_body),
                    &table_rules.view(portrait_character),
                );
            }
            Step::Review => {
                let character = self.build_final_character(blueprint, table_rules)?;
                self.show_review_step(ui, cx, character)?;
            }
        }
        self.details.validate()
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        self.ensure_equipment_step(cx);
        // A draft that predates suggestions must not dismiss the roster's offer of them.
        self.toggles.should_offer_suggestions =
            cx.roster.toggles().should_offer_suggestions && !self.toggles.suggestions;
        let (roster, toggles) = (cx.roster, self.toggles.clone());
        let table_rules = TableRules { toggles: &toggles, ..roster.table_rules() };
        let class_rules = table_rules.rules.class_rules(&self.classes);
        let blueprint = self.build_blueprint(table_rules);
        let steps = self.list_steps(&class_rules, &blueprint);
        let labels: Vec<StepLabel> =
            steps.iter().map(|step| self.build_step_label(*step, &class_rules, &blueprint)).collect();
        let mut cursor = self.cursor.clamp_to(steps.len());
        let step = steps[cursor.step()];
        let choices = &blueprint.choices;
        let is_incomplete =
            |level: Level| class_rules.curriculum.validate_complete(&choices.get_level(level), choices).is_err();
        let first_incomplete_step =
            steps.iter().position(|step| matches!(step, Step::Choose(level) if is_incomplete(*level)));
        let panel_model = self.get_panel_model(step, &blueprint, table_rules);
        let footer_action = StepLayout {
            steps: &labels,
            cursor: &mut cursor,
            first_incomplete_step,
            finish_label: "Finish",
            panel: panel_model.as_ref().map(|model| model.build_panel(table_rules)),
        }
        .show(ui, cx, |ui, cx| {
            let validation = self.show_step(ui, cx, step, &blueprint, table_rules);
            let has_missing_rolls = self.tray.pending_requests().next().is_some();
            let has_pending_rolls =
                validation.is_ok() && matches!(step, Step::Dice(..) | Step::Trade) && has_missing_rolls;
            let can_auto_choose = match step {
                Step::Dice(..) | Step::Bonus => false,
                Step::Review => has_missing_rolls,
                _ => true,
            };
            Footer { has_pending_rolls, can_auto_choose, ..Footer::new(validation) }
        });
        self.cursor = cursor;
        let result = match (footer_action, step) {
            (None | Some(FooterAction::RollEverything), _) => Ok(()),
            (Some(FooterAction::RollStep), Step::Trade) => {
                self.auto_choose(Step::Dice(Level::NONE, Level::NONE), cx, &blueprint, table_rules)
            }
            (Some(FooterAction::RollStep | FooterAction::AutoChoose), _) => {
                self.auto_choose(step, cx, &blueprint, table_rules)
            }
            (Some(FooterAction::Finish), _) => self.build_final_character(&blueprint, table_rules).map(|character| {
                let route = Route::Character(character.id, Tab::Play);
                let edit = Edit::Batch(vec![Edit::SetToggles(toggles.clone()), Edit::Insert(vec![character])]);
                cx.send(Action::Sequence(vec![
                    Action::edit("New character", edit),
                    Action::EndTask,
                    Action::Navigate(route),
                ]));
            }),
        };
        if let Err(error) = result {
            cx.send(error);
        }
        if self.classes != blueprint.classes {
            self.switch_class_picks(&blueprint);
        }
    }
}
