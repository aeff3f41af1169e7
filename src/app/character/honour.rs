//! The honour, fame and alignment sections of the Advancement tab.

use egui::{Stroke, Ui, vec2};
use strum::IntoEnumIterator;

use super::alignment::{ActForm, AtonementForm};
use super::entry_forms::{AmountForm, AmountKind};
use crate::app::action::ViewContext;
use crate::app::widgets::{self, Canvas, StatTile, show_section};
use crate::app::{components, theme};
use crate::base::text;
use crate::character::{AtonementOptions, CharacterView, FameEffects, HonourAtLevel, Term, TotalKind};
use crate::rules::{AlignmentDirection, HonourEffects, HonourRules};

fn show_honour(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, honour_at_level: HonourAtLevel) {
    let (id, rules, effects) = (view.character.id, &view.rules.honour, view.honour_effects());
    let die = view.honour_die().map(|die| die.to_string()).unwrap_or_default();
    let remaining_rerolls = effects.reroll_count.saturating_sub(view.character.rerolls_used);
    let mut tiles = vec![
        StatTile::new("Honour", honour_at_level.honour, honour_at_level.band(rules).as_str(), |ui| {
            widgets::show_terms(ui, &view.character.journal.explain_total(TotalKind::Honour));
        }),
        StatTile::with_text_tooltip(
            "Honour die",
            die,
            "for training",
            format!(
                "From the table, for honour {} at level {}. It is added to mastery and ability rolls.",
                honour_at_level.honour, honour_at_level.level
            ),
        ),
    ];
    if effects.reroll_count > 0 {
        tiles.push(StatTile::with_text_tooltip(
            "Rerolls",
            remaining_rerolls,
            &format!("left of {}", effects.reroll_count),
            "Great honour, your own or the company’s, lets you reroll once per session.".to_owned(),
        ));
    }
    StatTile::show_row(ui, &tiles);
    components::show_honour_gauge(ui, rules, honour_at_level);
    if let Some(company) = view.company_honour() {
        widgets::show_hint(
            ui,
            format!(
                "The company’s honour is {} ({}), and its effects stack.",
                company.honour,
                company.band(rules).as_str()
            ),
        );
    }
    if effects != HonourEffects::default() {
        ui.label(format!("Current honour effects: {}.", effects.format_summary()));
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Change honour…").clicked() {
            cx.open_form(AmountForm::new(id, AmountKind::Honour));
        }
        if effects.reroll_count > 0
            && ui.add_enabled(remaining_rerolls > 0, egui::Button::new("Use a reroll")).clicked()
        {
            cx.edit_character("Use a reroll", id, |character| {
                character.rerolls_used = character.rerolls_used.saturating_add(1);
            });
        }
        if view.character.rerolls_used > 0 && ui.button("New session").clicked() {
            cx.edit_character("New session", id, |character| character.rerolls_used = 0);
        }
    });
    ui.collapsing("How honour changes", |ui| widgets::show_hint(ui, components::describe_honour_rules(view)));
}

/// Shows fame against its milestones. `gains` are the terms other than the one derived from honour.
pub fn show_fame(
    ui: &mut Ui,
    rules: &HonourRules,
    honour_at_level: HonourAtLevel,
    fame_effects: FameEffects,
    gains: Vec<Term>,
) {
    let max_fame = rules.great_hero_min.get().max(1) as f32;
    let markers = [
        (rules.songs_min.get() as f32 / max_fame, format!("Songs {}", rules.songs_min)),
        (1.0, format!("Great Hero {}", rules.great_hero_min)),
    ];
    let text = text::join_with_dots([format!("Fame {}", fame_effects.fame), fame_effects.format_summary()]);
    widgets::show_bold(ui, &text);
    components::show_progress_bar(ui, &text, fame_effects.fame.get() as f32 / max_fame, &markers);
    let from_honour = Term::new(
        format!("Honour {} × level {} ÷ {}", honour_at_level.honour, honour_at_level.level, rules.fame_divisor),
        fame_effects.from_honour,
    );
    widgets::show_terms(ui, &[from_honour].into_iter().chain(gains).collect::<Vec<_>>());
    widgets::show_hint(
        ui,
        format!(
            "Each full {} gives intelligent foes −1 morale. At level 1, {} to {} is Notable.",
            rules.fame_per_morale_point, rules.notable_min, rules.notable_max
        ),
    );
}

fn show_tally(ui: &mut Ui, view: &CharacterView<'_>, [positive, negative]: [AlignmentDirection; 2]) {
    let (tally, max) = (i16::from(view.state.tally(positive)), i16::from(view.rules.alignment.acts_to_shift));
    let text = match tally {
        0 => format!("No tally toward {} or {}", positive.as_str(), negative.as_str()),
        _ => format!("{} of {max} {} acts", tally.abs(), if tally > 0 { positive } else { negative }.as_str()),
    };
    let row = Canvas::new_graphic(ui, vec2(ui.available_width().min(428.0), 22.0), &text, false);
    let (centre_x, step, colours) =
        (row.width() / 2.0, ((row.width() - 140.0) / f32::from(2 * max)).min(24.0), row.colours);
    row.draw_text(
        0.0,
        11.0,
        64.0,
        &text::capitalise_first(positive.as_str()),
        theme::regular_font(theme::LABEL),
        colours.text,
    );
    row.draw_text_right(
        row.width(),
        11.0,
        &text::capitalise_first(negative.as_str()),
        theme::regular_font(theme::LABEL),
        colours.text,
    );
    row.draw_line((centre_x, 3.0), (centre_x, 19.0), 1.0, colours.muted_text);
    for index in (-max..=max).filter(|index| *index != 0) {
        let fill =
            if index.signum() == tally.signum() && index.abs() <= tally.abs() { colours.accent } else { colours.card };
        row.painter.circle(
            row.to_screen(centre_x - f32::from(index) * step, 11.0),
            (step / 3.0).min(6.0),
            fill,
            Stroke::new(1.0, colours.muted_text),
        );
    }
    widgets::show_tooltip(&row.response, |ui| drop(ui.label(text)));
}

fn show_alignment(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let state = view.state;
    let get_annotation = |alignment| match alignment {
        _ if alignment == state.alignment => "now",
        _ if state.unatoned_losses.last().is_some_and(|loss| loss.former_alignment == alignment) => "return here",
        _ if alignment == state.original_alignment => "at the start",
        _ => "",
    };
    components::show_alignment_chart(ui, state.alignment, false, get_annotation);
    show_tally(ui, view, [AlignmentDirection::Good, AlignmentDirection::Evil]);
    show_tally(ui, view, [AlignmentDirection::Lawful, AlignmentDirection::Chaotic]);
    ui.horizontal_wrapped(|ui| {
        for direction in AlignmentDirection::iter() {
            if ui.button(format!("{} act…", text::capitalise_first(direction.as_str()))).clicked() {
                cx.open_form(ActForm::new(view, direction));
            }
        }
    });
    for direction in AlignmentDirection::iter().filter(|direction| view.would_incur_loss(*direction)) {
        widgets::show_warning(
            ui,
            format!("One more {} act shifts the alignment, and brings a loss.", direction.as_str()),
        );
    }
}

pub fn show_unatoned_losses(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    if view.state.unatoned_losses.is_empty() {
        return;
    }
    show_section(ui, "To atone for", "Each loss needs its own atonement, the latest first.", |ui| {
        for loss in view.state.unatoned_losses.iter().rev() {
            ui.label(format!(
                "Leaving {} at level {}: {} XP and {} honour.",
                loss.former_alignment, loss.level, loss.xp, loss.honour
            ));
        }
        if ui.button("Atone…").clicked() {
            cx.open_form(AtonementForm { id: view.character.id, options: AtonementOptions::default() });
        }
    });
}

/// Shows the honour, alignment and fame sections, or nothing if the character has no honour.
pub fn show_honour_sections(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let Some((honour_at_level, fame_effects)) = view.honour_at_level().zip(view.fame_effects()) else { return };
    show_section(ui, "Honour", "Your standing in the world. The bands move up with each level.", |ui| {
        show_honour(ui, cx, view, honour_at_level);
    });
    let description = format!(
        "Opposite acts cancel. At {} the alignment shifts, which costs a level and honour.",
        view.rules.alignment.acts_to_shift
    );
    show_section(ui, "Alignment", &description, |ui| show_alignment(ui, cx, view));
    show_section(ui, "Fame", "", |ui| {
        let gains = view.character.journal.explain_total(TotalKind::Fame);
        show_fame(ui, &view.rules.honour, honour_at_level, fame_effects, gains);
        if ui.button("Change fame…").clicked() {
            cx.open_form(AmountForm::new(view.character.id, AmountKind::Fame));
        }
    });
}
