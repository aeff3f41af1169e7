//! The wizard's first step: class, race, PC or NPC, level, and the rule toggles.

use egui::{Role, Ui, vec2};

use super::Wizard;
use crate::app::tasks::step_layout::show_step_header;
use crate::app::widgets::{self, Canvas, Die, DieEmphasis, NumberField};
use crate::app::{components, theme};
use crate::base::{ClassName, Level, RaceName, text};
use crate::character::Capability;
use crate::roster::Roster;
use crate::rules::{Choices, ClassRules, Race, Rules};

const SUMMARISED_UPGRADE_COUNT: usize = 3;

impl Wizard {
    fn select_class(&mut self, class: Option<&ClassName>) {
        match class {
            Some(class) if self.is_multi_class && !self.classes.contains(class) => self.classes.push(class.clone()),
            Some(class) if self.is_multi_class && self.classes.len() > 1 => {
                self.classes.retain(|other_class| other_class != class);
            }
            _ => self.classes = class.cloned().into_iter().collect(),
        }
    }

    fn show_class_card(&mut self, ui: &mut Ui, name: Option<&ClassName>, rules: &Rules) {
        let is_selected = name.map_or(self.classes.is_empty(), |name| self.classes.contains(name));
        let label = ClassRules::format_label(name.map_or(&[], std::slice::from_ref));
        let class = name.and_then(|name| rules.classes.get(name));
        let description = match class {
            Some(class) if self.toggles.adventuring && !class.adventuring.role_summary.is_empty() => {
                &class.adventuring.role_summary
            }
            Some(class) => &class.description,
            None => "An ordinary person with no class, who knows a trade or two.",
        };
        let role = if self.is_multi_class { Role::CheckBox } else { Role::RadioButton };
        let (height, font_size) = match ui.available_width() {
            ..200.0 => (110.0, theme::SMALL),
            ..260.0 => (94.0, theme::SMALL),
            _ => (110.0, theme::BODY),
        };
        let card = Canvas::new_button(ui, vec2(ui.available_width(), height), role, &label, is_selected);
        let (width, colours) = (card.width(), card.colours);
        card.draw_card_frame(is_selected);
        components::draw_class_icon(&card, 10.0, 10.0, 24.0, name);
        let mut label_width = width - 44.0;
        if let Some(class) = class {
            let emphasis = if is_selected { DieEmphasis::High } else { DieEmphasis::Low };
            let sides = class.hit_die.sides();
            Die::new(sides, Some(sides)).with_size(26.0).with_emphasis(emphasis).draw(&card, width - 21.0, 22.0);
            label_width -= 30.0;
        }
        card.draw_text(39.0, 23.0, label_width, &label, theme::heading_font(theme::HEADING), colours.text);
        card.draw_wrapped_lines(
            4,
            (11.0, 41.0),
            width - 17.0,
            description,
            theme::regular_font(font_size),
            colours.muted_text,
        );
        if let Some(class) = class {
            widgets::show_tooltip(&card.response, |ui| {
                ui.label(&class.description);
                if description != class.description {
                    ui.label(description);
                }
                ui.label(format!("Hit die: {}. Fields of study: {}.", class.hit_die, text::format_list(&class.fields)));
            });
        }
        if card.response.clicked() {
            self.select_class(name);
        }
    }

    fn show_race_row(&mut self, ui: &mut Ui, name: &RaceName, race: &Race, rules: &Rules) {
        let is_selected =
            rules.lookup_race_or_default(&self.details.race).is_some_and(|(selected_race, _)| selected_race == name);
        let label = text::capitalise_first(name);
        let is_typical = self.classes.iter().all(|class| rules.is_class_allowed(race, class));
        let note = if is_typical { race.describe_adjustments() } else { "unusual".to_owned() };
        let (label_font, note_font) = (theme::regular_font(theme::BODY), theme::regular_font(theme::EXTRA_SMALL));
        let measure_width = |text: &str, font: &egui::FontId| {
            ui.painter().layout_no_wrap(text.to_owned(), font.clone(), egui::Color32::PLACEHOLDER).size().x
        };
        let width = ui.available_width();
        let is_single_line = measure_width(&label, &label_font) + measure_width(&note, &note_font) < width - 39.0;
        let size = vec2(width, if is_single_line { 27.0 } else { 42.0 });
        let row = Canvas::new_button(ui, size, Role::RadioButton, &label, is_selected);
        row.draw_highlight(is_selected, row.colours.selection);
        row.draw_radio(13.0, 13.5, is_selected);
        row.draw_text(27.0, 13.5, width - 33.0, &label, label_font, row.colours.text);
        row.draw_text_right(
            width - 6.0,
            size.y - if is_single_line { 13.5 } else { 11.0 },
            &note,
            note_font,
            row.colours.muted_text,
        );
        if !is_selected {
            widgets::show_tooltip(&row.response, |ui| drop(ui.label(&race.description)));
        }
        if row.response.clicked() {
            self.details.race = label;
        }
    }

    fn show_races(&mut self, ui: &mut Ui, roster: &Roster) {
        let rules = roster.rules();
        widgets::begin_region(ui);
        widgets::show_heading(ui, "Race");
        widgets::show_focus_group(ui, "Race", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (name, race) in &rules.races {
                self.show_race_row(ui, name, race, rules);
            }
        });
        let Some((_, race)) = rules.lookup_race_or_default(&self.details.race) else { return };
        ui.separator();
        if let Some(warning) = rules.get_race_warning(&self.details.race, &self.classes) {
            widgets::show_warning(ui, format!("{warning} Ask your GM."));
        }
        ui.label(&race.description);
        let adjustments = race.describe_adjustments();
        let adjustments =
            if adjustments.is_empty() { adjustments } else { format!("{adjustments} on rolled scores. ") };
        widgets::show_hint(ui, format!("{adjustments}Moves {} ft.", race.move_feet));
        let blueprint = self.build_blueprint(self.table_rules(roster));
        for (name, feature) in &race.traits {
            components::show_capability(
                ui,
                &Capability::new(&**name, feature.format_description(blueprint.level, &blueprint.scores)),
            );
        }
    }

    fn show_class_options(&mut self, ui: &mut Ui, roster: &Roster) {
        let cap = roster.rules().class_rules(&self.classes).max_level();
        ui.horizontal_wrapped(|ui| {
            ui.radio_value(&mut self.is_npc, false, "Player character");
            ui.radio_value(&mut self.is_npc, true, "NPC")
                .on_hover_text("Run by the GM. An NPC rolls its first study, where a player gets a flat amount.");
            if !self.classes.is_empty() && ui.checkbox(&mut self.is_multi_class, "Multiclass").changed() {
                self.classes.truncate(1);
            }
        });
        if self.is_multi_class {
            widgets::show_hint(
                ui,
                "A multiclass character has one level, which needs the XP of all its classes, and gets no class XP bonus.",
            );
        }
        if !self.classes.is_empty() {
            ui.horizontal(|ui| {
                ui.label("Starting level");
                let mut level = self.level.min(cap).get();
                if NumberField::new("Starting level", 1..=cap.get()).show(ui, &mut level) {
                    self.level = Level::new(level);
                }
            });
        }
        // Once the roster has characters, a toggle affects them too, so it is changed under House rules instead.
        if roster.characters().is_empty() {
            ui.separator();
            widgets::show_caption(ui, "Rules in use at this table");
            components::show_rule_toggles(ui, &mut self.toggles);
        }
    }

    /// Shows the minimum scores of the selected classes, and what their first upgrade levels bring.
    fn show_class_summary(&self, ui: &mut Ui, rules: &Rules) {
        let class_rules = rules.class_rules(&self.classes);
        let curriculum = &class_rules.curriculum;
        let min_scores: Vec<String> =
            class_rules.min_scores().iter().map(|(ability, score)| format!("{ability}\u{a0}{score}")).collect();
        let min_scores = if min_scores.is_empty() { "none".to_owned() } else { min_scores.join(", ") };
        let mut summaries =
            vec![Capability::new("Minimum scores", format!("{}.", text::capitalise_first(&min_scores)))];
        let upgrade_levels =
            Level::FIRST.iter_up_to(class_rules.max_level()).filter(|level| curriculum.is_choice_level(*level));
        for level in upgrade_levels.take(SUMMARISED_UPGRADE_COUNT) {
            let required = curriculum.get_required_choices(level, &Choices::default());
            let choice = required.has_any().then(|| required.label().to_owned());
            let powers = class_rules.adventuring.powers.iter();
            let powers = powers.filter(|(_, power)| self.toggles.adventuring && power.level == level);
            let gains: Vec<String> = choice.into_iter().chain(powers.map(|(name, _)| name.to_string())).collect();
            if !gains.is_empty() {
                summaries.push(Capability::new(format!("Level {level}"), format!("{}.", text::join_with_dots(&gains))));
            }
        }
        widgets::show_heading(ui, &ClassRules::format_label(&self.classes));
        ui.spacing_mut().item_spacing.y = 3.0;
        for summary in &summaries {
            components::show_capability(ui, summary);
        }
    }

    fn show_classes(&mut self, ui: &mut Ui, roster: &Roster) {
        let rules = roster.rules();
        widgets::show_scroll_area(ui, "class", |ui| {
            let classes: Vec<Option<&ClassName>> = rules.classes.keys().map(Some).chain([None]).collect();
            let min_card_width = (ui.available_width() / 4.0).max(164.0);
            widgets::show_focus_group(ui, "Class", |ui| {
                widgets::show_grid(ui, min_card_width, &classes, |ui, class| self.show_class_card(ui, *class, rules));
            });
            widgets::show_card(ui, |ui| self.show_class_options(ui, roster));
        });
    }

    pub(super) fn show_class_step(&mut self, ui: &mut Ui, roster: &Roster) {
        show_step_header(
            ui,
            "What kind of adventurer are you?",
            "Your class is your profession, and its hit die decides how much damage you can take.",
        );
        widgets::announce_on_change(
            ui,
            "who",
            format!("{} {}", self.details.race, ClassRules::format_label(&self.classes)).trim(),
        );
        widgets::show_columns(
            ui,
            &[0.0, (ui.available_width() * 0.28).clamp(220.0, 340.0).floor()],
            |ui, column_index| {
                if column_index == 0 {
                    return self.show_classes(ui, roster);
                }
                widgets::show_scroll_area(ui, "class and race", |ui| {
                    if !self.classes.is_empty() {
                        widgets::show_card(ui, |ui| self.show_class_summary(ui, roster.rules()));
                    }
                    if self.toggles.adventuring {
                        widgets::show_card(ui, |ui| self.show_races(ui, roster));
                    }
                });
            },
        );
    }
}
