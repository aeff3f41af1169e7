//! The character header: name, status line and primary action.

use egui::{Button, Ui, vec2};

use super::COMPACT_LAYOUT_WIDTH;
use crate::app::action::ViewContext;
use crate::app::file_action::FileAction;
use crate::app::roster::{print, reroll_menu};
use crate::app::widgets::{self, Canvas, Icon};
use crate::app::{Command, components, theme};
use crate::base::text;
use crate::character::CharacterView;
use crate::export::Scope;
use crate::print::LayoutKind;
use crate::rules::HonourBand;

const PORTRAIT_SIZE: egui::Vec2 = vec2(46.0, 55.0);

/// Shows the header buttons, laid out right to left. Level up is the primary button once it is earned.
fn show_buttons(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    ui.spacing_mut().button_padding = vec2(13.0, 7.0);
    let (scope, can_level_up, is_narrow) = (
        Scope::from_id(view.character.id),
        view.is_ready_for_next_level(),
        ui.available_width() < COMPACT_LAYOUT_WIDTH,
    );
    // A narrow header has no room for icons beside the name.
    let build_button = |ui: &Ui, icon: Icon, label: &str| {
        if is_narrow { Button::new(label.to_owned()) } else { icon.build_button(ui, label) }
    };
    let name = text::truncate_for_message(&view.character.display_name());
    if ui.add(build_button(ui, Icon::Print, "Print…")).accessible_name(format!("Print {name}…")).clicked() {
        cx.send(FileAction::Print { scope: scope.clone(), layout: LayoutKind::Sheet });
    }
    if !is_narrow {
        print::show_labelled_export_menu(ui, cx, &scope, "Export");
    }
    if view.is_levelled() {
        let next_level = view.next_level();
        let level_up = if can_level_up {
            widgets::show_primary_button(ui, Command::LevelUp.label(), next_level.is_ok())
        } else {
            ui.add_enabled(next_level.is_ok(), build_button(ui, Icon::LevelUp, Command::LevelUp.label()))
        };
        if level_up
            .on_disabled_hover_text(next_level.err().map(|error| error.to_string()).unwrap_or_default())
            .clicked()
        {
            cx.run_command(Command::LevelUp);
        }
        if ui.add(build_button(ui, Icon::AwardXp, Command::AwardXp.label())).clicked() {
            cx.run_command(Command::AwardXp);
        }
    }
    if view.state.is_npc {
        let button = reroll_menu::build_compact_button(ui);
        if let Some(part) = reroll_menu::show(ui, button, "Reroll one part", |part| part.is_available(view)) {
            reroll_menu::send_reroll(cx, &[view.character.id].into(), part);
        }
    }
    // Added last, so that no other button moves when it is hidden.
    if cx.is_unsaved {
        cx.show_command_buttons(ui, &[Command::Save]);
    }
}

/// Formats the status line, such as `Dwarf fighter 1 · Veteran · 840 of 2,001 XP · honour 11, average`.
fn format_status_line(view: &CharacterView<'_>) -> String {
    let class = view.character.format_class_and_level();
    let race = text::capitalise_first(&text::truncate_for_message(view.character.race.trim()));
    let mut text_parts =
        vec![if race.is_empty() { class } else { format!("{race} {}", class.to_lowercase()) }, view.distinct_title()];
    text_parts.push(text::truncate_for_message(view.character.pronouns.trim()));
    if view.is_levelled() {
        text_parts.push(view.format_xp());
    }
    if let Some(honour) = view.honour_at_level() {
        text_parts.push(format!("honour {}, {}", honour.honour, honour.band(&view.rules.honour).as_str()));
    }
    text::join_with_dots(text_parts)
}

/// Formats the status, and the conditions that currently reduce the character's XP gain.
fn format_alerts(view: &CharacterView<'_>) -> String {
    let rules = &view.rules.honour;
    let mut alerts = vec![text::capitalise_first(&view.format_status())];
    if view.honour_at_level().is_some_and(|honour| honour.band(rules) == HonourBand::Dishonourable) {
        alerts.push(format!("Dishonourable: {}% XP", text::format_signed(rules.dishonourable.xp_percent)));
    }
    if view.toggles.training && view.is_ready_for_next_level() {
        alerts.push("XP frozen until you train".to_owned());
    }
    text::join_with_dots(alerts)
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    widgets::show_columns(ui, &[PORTRAIT_SIZE.x, 0.0], |ui, column_index| match column_index {
        0 => components::show_portrait(ui, view.character, PORTRAIT_SIZE),
        _ => show_title_and_status(ui, cx, view),
    });
}

fn show_title_and_status(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let name = view.character.display_name();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::show_split_row(
            ui,
            |ui| show_buttons(ui, cx, view),
            |ui| {
                let title_canvas = Canvas::new_graphic(
                    ui,
                    vec2(ui.available_width(), 34.0),
                    &text::truncate_for_message(&name),
                    false,
                );
                title_canvas.draw_text(
                    0.0,
                    16.0,
                    title_canvas.width(),
                    &name,
                    theme::heading_font(theme::TITLE),
                    title_canvas.colours.text,
                );
            },
        );
        let (status, alerts) = (format_status_line(view), format_alerts(view));
        let status_canvas =
            Canvas::new_graphic(ui, vec2(ui.available_width(), 20.0), &text::join_with_dots([&status, &alerts]), false);
        let alerts_width = status_canvas.draw_text_right(
            status_canvas.width(),
            12.0,
            &alerts,
            theme::bold_font(theme::LABEL),
            status_canvas.colours.accent,
        );
        status_canvas.draw_text(
            0.0,
            12.0,
            status_canvas.width() - alerts_width - 8.0,
            &status,
            theme::regular_font(theme::LABEL),
            status_canvas.colours.muted_text,
        );
    });
}
