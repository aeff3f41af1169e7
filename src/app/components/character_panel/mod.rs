//! The character that a task is making or advancing, as it stands after the choices and rolls so far.

mod level_strip;

use egui::{Frame, Margin, Stroke, Ui, Vec2, vec2};

use self::level_strip::show_level_strip;
use super::capabilities::{list_new_abilities, summarise_capabilities};
use super::dice::is_revealed;
use super::{show_capability, show_capability_group};
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas};
use crate::base::{Level, StudyName, text};
use crate::character::{Capability, CapabilityGroup, CapabilitySource, CharacterView};
use crate::dice::{RollKind, RollRequest};
use crate::rules::ClassRules;

/// A longer list of capabilities has only their names, as any list does in a narrow panel.
const MAX_DESCRIBED_CAPABILITIES: usize = 14;

pub struct CharacterPanel<'a> {
    pub view: CharacterView<'a>,
    /// The character before the current dice, if the panel lists what they unlock.
    pub old_view: Option<CharacterView<'a>>,
    /// The dice that `view` includes. A result that depends on one is hidden until it has landed.
    pub requests: &'a [RollRequest],
    /// The level that the track marks.
    pub current_level: Level,
}

impl CharacterPanel<'_> {
    fn are_dice_revealed(&self, ui: &Ui, filter: impl Fn(&RollRequest) -> bool) -> bool {
        self.requests.iter().filter(|request| filter(request)).all(|request| is_revealed(ui.ctx(), request))
    }

    /// Returns whether `study` has its final status, or has that status whatever its dice show.
    fn is_status_known(&self, ui: &Ui, study: &StudyName) -> bool {
        self.are_dice_revealed(ui, |request| request.name == **study)
            || self.old_view.as_ref().is_none_or(|old_view| old_view.get_status(study) == self.view.get_status(study))
    }

    fn list_capability_groups(&self, ui: &Ui) -> Vec<CapabilityGroup> {
        let mut groups = self.view.capabilities();
        groups.retain(|group| match &group.source {
            CapabilitySource::Study { name, .. } => self.is_status_known(ui, name),
            source => *source != CapabilitySource::Equipment,
        });
        for group in &mut groups {
            // The points would include the minimum of each die that is not rolled yet.
            if let CapabilitySource::Study { name, .. } = &group.source {
                group.title = name.to_string();
            }
        }
        groups
    }

    /// Shows the face, of `face_size`, beside the name, race, class and level.
    fn show_identity(&self, ui: &mut Ui, face_size: Vec2, name_size: f32) {
        let (character, state) = (self.view.character, self.view.state);
        ui.horizontal_top(|ui| {
            super::show_portrait(ui, character, face_size);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                let name = text::truncate_for_message(&character.display_name());
                let mut job = theme::layout_text(&name, theme::heading_font(name_size), colours(ui).text);
                job.wrap = egui::text::TextWrapping {
                    max_rows: 2,
                    ..egui::text::TextWrapping::wrap_at_width(ui.available_width())
                };
                ui.label(ui.painter().layout_job(job));
                let level = if self.view.is_levelled() { state.level.to_string() } else { String::new() };
                let class = ClassRules::format_label(&state.classes).to_lowercase();
                widgets::show_hint(ui, text::capitalise_first(format!("{} {class} {level}", character.race).trim()));
                if face_size.y >= 100.0 {
                    ui.add_space(face_size.y * 0.07);
                    self.show_stats(ui);
                }
            });
        });
    }

    fn show_stats(&self, ui: &mut Ui) {
        let (view, total) = (&self.view, self.view.state.hit_points);
        let is_known = total.get() > 0 && self.are_dice_revealed(ui, |request| request.kind == RollKind::HitPoints);
        let old_total =
            self.old_view.as_ref().map(|old_view| old_view.state.hit_points).filter(|total| total.get() > 0);
        let hit_points = if is_known { Some(total) } else { old_total };
        let mut stats = vec![
            ("HP", hit_points.map_or("–".to_owned(), |total| total.to_string())),
            ("AC", view.armour_class().to_string()),
        ];
        if view.is_levelled() {
            stats.push(("XP", format!("{}%", text::format_signed(view.xp_bonus_percent()))));
        }
        let description = text::join(stats.iter().map(|(label, value)| format!("{label} {value}")), ", ");
        let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 34.0), &description, false);
        let pitch = (row.width() * 0.3).min(64.0);
        let value_size = if row.width() > 190.0 { theme::STAT_VALUE } else { theme::SUBHEADING };
        for (index, (label, value)) in stats.iter().enumerate() {
            let has_grown = index == 0 && old_total.is_some() && hit_points > old_total;
            let (x, colour) = (pitch * index as f32, if has_grown { row.colours.warning } else { row.colours.text });
            row.draw_text(x, 6.0, pitch, label, theme::bold_font(theme::CAPTION), row.colours.muted_text);
            row.draw_text(x, 15.0 + value_size / 2.0, row.width() - x, value, theme::bold_font(value_size), colour);
        }
    }

    fn show_scores(&self, ui: &mut Ui) {
        let scores = self.view.scores();
        let descriptions = scores.iter().map(|(ability, score)| format!("{} {}", ability.name(), score.base()));
        let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 30.0), &text::join(descriptions, ", "), false);
        let pitch = row.width() / scores.0.len() as f32;
        let caption_size = if pitch < 28.0 { theme::BADGE - 1.0 } else { theme::BADGE };
        for (index, (ability, score)) in scores.iter().enumerate() {
            let x = pitch * (index as f32 + 0.5);
            row.draw_text_centred(x, 6.0, 40.0, ability.code(), theme::bold_font(caption_size), row.colours.muted_text);
            row.draw_text_centred(
                x,
                21.0,
                40.0,
                &score.base().to_string(),
                theme::bold_font(theme::LABEL),
                row.colours.text,
            );
        }
    }

    fn show_scores_and_levels(&self, ui: &mut Ui) {
        self.show_scores(ui);
        if self.view.is_levelled() {
            show_level_strip(ui, &self.view, self.current_level);
        }
    }

    /// Shows the abilities of each study that the current dice raised to a new status. Returns those studies.
    fn show_unlocked_abilities(&self, ui: &mut Ui) -> Vec<&StudyName> {
        let Some(old_view) = &self.old_view else { return Vec::new() };
        let mut studies = self.view.skilled_studies();
        studies.retain(|study| {
            self.view.get_status(study) > old_view.get_status(study) && self.is_status_known(ui, study)
        });
        if studies.is_empty() {
            return studies;
        }
        let frame = Frame::new().fill(colours(ui).gain_background).corner_radius(8).inner_margin(Margin::same(14));
        frame.stroke(Stroke::new(1.0, colours(ui).gain.gamma_multiply(0.6))).show(ui, |ui| {
            widgets::mark_as_group(ui);
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 4.0;
            widgets::show_heading(ui, "Unlocked");
            for study in &studies {
                ui.add_space(2.0);
                widgets::show_caption(ui, &text::join_with_dots([study, self.view.get_status(study).as_str()]));
                for ability in list_new_abilities(old_view, &self.view, study) {
                    show_capability(ui, &ability);
                }
            }
        });
        studies
    }

    fn show_upcoming_events(&self, ui: &mut Ui) {
        let is_complete =
            self.view.state.level_records.last().is_some_and(|record| record.gain.level == self.view.state.level);
        if !is_complete || !self.are_dice_revealed(ui, |request| request.kind == RollKind::Knowledge) {
            return;
        }
        let events = self.view.list_upcoming_events();
        if !events.is_empty() {
            show_panel_card(ui, "Next", |ui| {
                for event in events {
                    let timing = format!("{}.", text::capitalise_first(&event.timing));
                    show_capability(ui, &Capability::new(event.label, timing));
                }
            });
        }
    }

    /// Shows the panel as a column of cards.
    pub fn show(&self, ui: &mut Ui) {
        let is_wide = ui.available_width() > 330.0;
        ui.spacing_mut().item_spacing.y = 10.0;
        widgets::show_card(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(12.0, 8.0);
            let (face_size, name_size) =
                if is_wide { (vec2(150.0, 180.0), theme::TITLE) } else { (vec2(95.0, 114.0), theme::HEADING) };
            self.show_identity(ui, face_size, name_size);
            self.show_scores_and_levels(ui);
        });
        // The scroll bar is in the margin, so that all the cards have the same width.
        let width = ui.available_width();
        ui.set_max_width(width + ui.spacing().scroll.allocated_width());
        widgets::show_scroll_area(ui, "character panel", |ui| {
            ui.set_max_width(width);
            let unlocked_studies = self.show_unlocked_abilities(ui);
            let mut groups = self.list_capability_groups(ui);
            groups.retain(|group| !matches!(&group.source, CapabilitySource::Study { name, .. } if unlocked_studies.contains(&name)));
            if self.old_view.is_some() {
                self.show_upcoming_events(ui);
            }
            if !groups.is_empty() {
                show_panel_card(ui, "What you can do", |ui| {
                    let capability_count: usize = groups.iter().map(|group| group.capabilities.len()).sum();
                    for group in &groups {
                        ui.add_space(3.0);
                        if is_wide && capability_count <= MAX_DESCRIBED_CAPABILITIES {
                            show_capability_group(ui, group);
                        } else {
                            show_brief_capability_group(ui, group);
                        }
                    }
                });
            }
        });
    }

    /// Shows the panel as one small card, in which capabilities are only named.
    pub fn show_compact(&self, ui: &mut Ui) {
        let frame = Frame::new().fill(colours(ui).card).stroke(Stroke::new(1.0, colours(ui).divider));
        frame.corner_radius(8).inner_margin(Margin::same(8)).show(ui, |ui| {
            widgets::mark_as_group(ui);
            ui.spacing_mut().item_spacing = vec2(8.0, 3.0);
            self.show_identity(ui, vec2(55.0, 66.0), theme::SUBHEADING);
            self.show_stats(ui);
            self.show_scores_and_levels(ui);
            self.show_capability_names(ui);
        });
    }

    /// Shows two lines of capability names, with all of them in a tooltip.
    fn show_capability_names(&self, ui: &mut Ui) {
        let groups = self.list_capability_groups(ui);
        let capabilities: Vec<Capability> = groups.iter().flat_map(|group| group.capabilities.clone()).collect();
        let (width, font) = (ui.available_width(), theme::regular_font(theme::EXTRA_SMALL));
        // Wrapping wastes part of the first line.
        let summary = summarise_capabilities(ui, &capabilities, &font, width * 1.6);
        let row = Canvas::new_graphic(ui, vec2(width, 28.0), &summary, !summary.is_empty());
        if summary.is_empty() {
            return row.draw_wrapped_lines(
                2,
                (0.0, 0.0),
                width,
                "What you can do appears here.",
                font,
                row.colours.muted_text,
            );
        }
        row.draw_wrapped_lines(2, (0.0, 0.0), width, &summary, font, row.colours.text);
        widgets::show_tooltip(&row.response, |ui| {
            for group in &groups {
                widgets::show_caption(ui, &group.title);
                ui.label(text::join(group.capabilities.iter().map(|capability| &capability.name), ", "));
            }
        });
    }
}

/// Shows the names in `group`, with their descriptions in a tooltip.
fn show_brief_capability_group(ui: &mut Ui, group: &CapabilityGroup) {
    show_capability_group(ui, &CapabilityGroup { capabilities: Vec::new(), ..group.clone() });
    let names = text::join(group.capabilities.iter().map(|capability| &capability.name), ", ");
    let label =
        ui.label(egui::RichText::new(names).font(theme::regular_font(theme::LABEL)).color(colours(ui).muted_text));
    widgets::show_tooltip(&label, |ui| {
        for capability in &group.capabilities {
            show_capability(ui, capability);
        }
    });
}

fn show_panel_card(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) {
    widgets::show_card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        widgets::show_heading(ui, title);
        body(ui);
    });
}
