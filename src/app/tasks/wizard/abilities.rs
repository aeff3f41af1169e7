//! The wizard step for the seven ability scores.

use egui::text::{LayoutJob, TextFormat};
use egui::{Ui, vec2};
use serde::{Deserialize, Serialize};

use super::score_tiles::{ScoreTile, SwapState, get_score_tumble};
use crate::app::tasks::Transient;
use crate::app::tasks::step_layout::show_step_header;
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas, NumberField};
use crate::base::text;
use crate::character::{Blueprint, ScoreMethod, ScoreRoll, TableRules, arrange_scores};
use crate::dice::SeededRng;
use crate::rules::{Ability, ClassRules, Rules, Score, Scores};

const NAME_WIDTH: f32 = 140.0;

fn describe_ability(ability: Ability) -> &'static str {
    match ability {
        Ability::Strength => "Muscle",
        Ability::Intelligence => "Reasoning and memory",
        Ability::Wisdom => "Judgement",
        Ability::Dexterity => "Speed and balance",
        Ability::Constitution => "Health",
        Ability::Charisma => "Force of personality",
        Ability::Comeliness => "Looks",
    }
}

/// Shows a score's adjustments, and below them the class's requirements. The text wraps, so that nothing is truncated.
fn show_score_notes(ui: &mut Ui, ability: Ability, rules: &Rules, blueprint: &Blueprint) {
    let (class_rules, score) = (rules.class_rules(&blueprint.classes), blueprint.scores[ability].base());
    let race_note = blueprint.race_adjustments.get(&ability).map(|amount| {
        format!("includes {} as {}", text::format_signed(*amount), text::with_article(&blueprint.race.to_lowercase()))
    });
    let adjustments =
        text::join_with_dots(rules.tables.describe_modifiers(&blueprint.scores, ability).into_iter().chain(race_note));
    let mut lines = vec![(adjustments, theme::regular_font(theme::LABEL), colours(ui).muted_text)];
    if let Some(minimum) = class_rules.min_scores().get(&ability).filter(|minimum| score < **minimum) {
        lines.push((format!("The class usually needs {minimum}"), theme::bold_font(theme::LABEL), colours(ui).warning));
    }
    if class_rules.bonus_abilities().contains(&ability) {
        let (bonus_threshold, percent) =
            (rules.experience.bonus_score, text::format_signed(rules.experience.class_bonus_percent));
        let (mark, colour) =
            if score >= bonus_threshold.into() { ("✓", colours(ui).success) } else { ("☆", colours(ui).accent) };
        lines.push((
            format!("{mark} {bonus_threshold}+ counts toward the {percent}% XP bonus"),
            theme::bold_font(theme::LABEL),
            colour,
        ));
    }
    lines.retain(|(text, ..)| !text.is_empty());
    let mut job = LayoutJob::default();
    for (index, (text, font, colour)) in lines.into_iter().enumerate() {
        let separator = match index {
            0 => "",
            1 => "\n",
            _ => " · ",
        };
        job.append(&format!("{separator}{text}"), 0.0, TextFormat::simple(font, colour));
    }
    if !job.is_empty() {
        ui.add_space(8.0);
        ui.add(egui::Label::new(job).wrap());
    }
}

fn is_from_method(roll: ScoreRoll, method: ScoreMethod) -> bool {
    roll.dropped_face.is_none() == (method == ScoreMethod::InOrder)
}

/// The state of the scores step. Each method stores its own scores, so that switching methods loses nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoresStep {
    #[serde(rename = "method")]
    method: ScoreMethod,
    #[serde(rename = "arranged")]
    arranged: Scores,
    /// While `false`, the scores are arranged automatically for the selected class.
    #[serde(rename = "moved_by_hand")]
    is_manually_arranged: bool,
    #[serde(rename = "in_order")]
    in_order: Scores,
    #[serde(rename = "typed")]
    manual_scores: Option<Scores>,
    /// The dice of `arranged` and `in_order`, in any order. Empty in a draft that predates them.
    #[serde(rename = "dice", default)]
    rolls: Vec<ScoreRoll>,
    #[serde(skip)]
    swap_state: Transient<SwapState>,
}

impl ScoresStep {
    pub fn new(rng: &mut SeededRng) -> Self {
        let mut step = Self {
            method: ScoreMethod::Arranged,
            arranged: Scores::default(),
            is_manually_arranged: false,
            in_order: Scores::default(),
            manual_scores: None,
            rolls: Vec::new(),
            swap_state: Transient::default(),
        };
        step.roll_scores(ScoreMethod::Arranged, rng);
        step.roll_scores(ScoreMethod::InOrder, rng);
        step
    }

    /// Replaces the scores and dice of `method`.
    fn roll_scores(&mut self, method: ScoreMethod, rng: &mut SeededRng) {
        let rolls = Ability::ALL.map(|_| ScoreRoll::roll(method, rng));
        let scores = Scores(rolls.map(ScoreRoll::to_score));
        self.rolls.retain(|roll| !is_from_method(*roll, method));
        self.rolls.extend(rolls);
        if method == ScoreMethod::InOrder {
            self.in_order = scores;
        } else {
            (self.arranged, self.is_manually_arranged) = (scores, false);
        }
    }

    /// Returns the faces that gave `score`, with any dropped one last.
    fn find_faces(&self, score: Score) -> Vec<u32> {
        let roll = self.rolls.iter().find(|roll| is_from_method(**roll, self.method) && roll.to_score() == score);
        roll.into_iter().flat_map(|roll| roll.faces.into_iter().chain(roll.dropped_face)).collect()
    }

    pub fn resolve_scores(&self, class_rules: &ClassRules) -> Scores {
        match (self.method, self.manual_scores) {
            (ScoreMethod::InOrder, _) => self.in_order,
            (ScoreMethod::Typed, Some(manual_scores)) => manual_scores,
            _ if self.is_manually_arranged => self.arranged,
            _ => arrange_scores(self.arranged, class_rules),
        }
    }

    /// Returns whether the scores are rolled. Race adjustments apply only to rolled scores; manually entered ones are
    /// final.
    pub fn are_rolled(&self) -> bool {
        self.method != ScoreMethod::Typed
    }

    /// Arranges the rolls for the class, and rerolls (up to `MAX_ATTEMPTS` times) while the race-adjusted scores miss
    /// its minimums.
    pub fn auto_choose(&mut self, table_rules: TableRules<'_>, blueprint: &Blueprint, rng: &mut SeededRng) {
        const MAX_ATTEMPTS: usize = 2000;
        let class_rules = table_rules.rules.class_rules(&blueprint.classes);
        self.method = ScoreMethod::Arranged;
        self.is_manually_arranged = false;
        for _ in 0..MAX_ATTEMPTS {
            let mut candidate_blueprint = Blueprint {
                scores: self.resolve_scores(&class_rules),
                race: blueprint.race.clone(),
                ..Blueprint::default()
            };
            candidate_blueprint.adjust_for_race(table_rules, |_| true);
            if class_rules.get_score_warnings(&candidate_blueprint.scores).is_empty() {
                return;
            }
            self.roll_scores(ScoreMethod::Arranged, rng);
        }
    }

    /// Shows the row for `ability`. `scores` is edited, and `blueprint` holds those scores with race
    /// adjustments applied.
    fn show_score_row(
        &mut self,
        ui: &mut Ui,
        ability: Ability,
        scores: &mut Scores,
        blueprint: &Blueprint,
        class_rules: &ClassRules,
    ) {
        let (name, score) = (ability.name(), blueprint.scores[ability]);
        let height = ui.max_rect().height();
        let description = if self.are_rolled() { String::new() } else { format!("{name} {score}") };
        let label = Canvas::new_graphic(ui, vec2(NAME_WIDTH, height), &description, false);
        label.draw_text(0.0, height / 2.0 - 8.0, NAME_WIDTH, name, theme::bold_font(theme::BODY), label.colours.text);
        label.draw_text(
            0.0,
            height / 2.0 + 9.0,
            NAME_WIDTH,
            describe_ability(ability),
            theme::regular_font(theme::SMALL),
            label.colours.muted_text,
        );
        if self.method == ScoreMethod::Typed {
            let (mut integer_score, mut percentile) = (scores[ability].base(), scores[ability].percentile());
            NumberField::new(&format!("{name} score"), 1..=Score::MAX).show(ui, &mut integer_score);
            NumberField::new(&format!("{name} percentile"), 0..=100).show(ui, &mut percentile);
            scores[ability] = Score::new_clamped(integer_score, percentile);
            return;
        }
        let tile = ScoreTile {
            ability,
            score,
            faces: &self.find_faces(scores[ability]),
            is_bonus_ability: class_rules.bonus_abilities().contains(&ability),
            height,
            is_swappable: self.method == ScoreMethod::Arranged,
        };
        if let Some(other_ability) = tile.show(ui, &mut self.swap_state.0) {
            scores.0.swap(ability as usize, other_ability as usize);
            ui.ctx().request_repaint();
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, rng: &mut SeededRng, rules: &Rules, blueprint: &Blueprint) {
        let class_rules = &rules.class_rules(&blueprint.classes);
        let swap_instructions = if self.method == ScoreMethod::Arranged {
            "To swap two, drag one onto the other, or select both."
        } else {
            ""
        };
        show_step_header(
            ui,
            "How strong, how clever?",
            &format!("A score of 10 is ordinary, and 18 superb. {swap_instructions}"),
        );

        ui.horizontal(|ui| {
            let methods = [
                (ScoreMethod::Arranged, "Best 3 of 4d6, arranged"),
                (ScoreMethod::InOrder, "3d6 in order"),
                (ScoreMethod::Typed, "Enter my own"),
            ];
            ui.allocate_ui(vec2(440.0, 28.0), |ui| widgets::show_segmented_control(ui, &mut self.method, &methods));
            if self.method != ScoreMethod::Typed && ui.button("Roll again").clicked() {
                self.roll_scores(self.method, rng);
            }
        });
        if self.method == ScoreMethod::Typed {
            self.manual_scores.get_or_insert(blueprint.scores);
        }
        if widgets::detect_change(ui, "dice", format!("{:?}", self.rolls)) {
            get_score_tumble().start(ui.ctx());
        }
        let descriptions =
            blueprint.scores.iter().map(|(ability, score)| format!("{} {}", ability.name(), score.base()));
        widgets::announce_on_change(
            ui,
            "scores",
            &if self.are_rolled() { text::join(descriptions, ", ") } else { String::new() },
        );
        let original_scores = self.resolve_scores(class_rules);
        let mut scores = original_scores;
        let row_height =
            ((ui.available_height() - 110.0) / 7.0).min(ui.available_width() / 13.0).clamp(44.0, 84.0).floor();
        widgets::show_scroll_area(ui, "abilities", |ui| {
            widgets::show_card(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
                widgets::show_focus_group(ui, "Scores", |ui| {
                    for ability in Ability::ALL {
                        ui.horizontal(|ui| {
                            ui.set_height(row_height);
                            self.show_score_row(ui, ability, &mut scores, blueprint, class_rules);
                            show_score_notes(ui, ability, rules, blueprint);
                        });
                    }
                });
            });
            widgets::show_hint(
                ui,
                "The small percentile creeps up toward the next score. Hit and damage adjust melee attacks, and missile adjusts ranged attacks. Reaction is for surprise, and defence goes on armour class, where lower is better. Learning is your chance to pass a course.",
            );
        });
        match self.method {
            _ if scores == original_scores => {}
            ScoreMethod::Typed => self.manual_scores = Some(scores),
            _ => (self.arranged, self.is_manually_arranged) = (scores, true),
        }
    }
}
