//! Components that several screens share: ability scores, alignment, the XP bonus and the rule toggles.

use egui::{Role, Ui, vec2};

use crate::app::theme::{self, colours};
use crate::app::widgets::{Canvas, NumberField, show_bold, show_caption, show_focus_group, show_hint, show_split_row};
use crate::base::text;
use crate::character::{CharacterView, RuleToggles};
use crate::rules::{Ability, Alignment, Score, Scores};

/// Shows input fields for each ability's score and percentile.
pub fn show_score_fields(ui: &mut Ui, scores: &mut Scores) {
    let mut integer_scores = scores.0.map(Score::base);
    let mut percentiles = scores.0.map(Score::percentile);
    // Laid out row by row, so that Tab visits all the scores before the percentiles.
    egui::Grid::new("scores").spacing([6.0, 4.0]).min_col_width(52.0).show(ui, |ui| {
        ui.label("");
        for ability in Ability::ALL {
            show_caption(ui, ability.code());
        }
        for (title, values, range) in
            [("Score", &mut integer_scores, 1..=Score::MAX), ("Percentile", &mut percentiles, 0..=100)]
        {
            ui.end_row();
            show_hint(ui, title);
            for (ability, value) in Ability::ALL.into_iter().zip(values) {
                NumberField::new(&format!("{} {}", ability.name(), title.to_lowercase()), range.clone())
                    .show(ui, value);
            }
        }
    });
    *scores = Scores(std::array::from_fn(|index| Score::new_clamped(integer_scores[index], percentiles[index])));
}

/// Shows the nine alignments as a grid. If `is_selectable`, returns the clicked alignment.
pub fn show_alignment_chart(
    ui: &mut Ui,
    current: Alignment,
    is_selectable: bool,
    note: impl Fn(Alignment) -> &'static str,
) -> Option<Alignment> {
    let size = vec2(((ui.available_width() - 8.0) / 3.0).min(140.0).floor(), 40.0);
    let mut clicked_alignment = None;
    show_focus_group(ui, "Alignment", |ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for row in Alignment::all().chunks(3) {
            ui.horizontal(|ui| {
                for alignment in row {
                    let (name, note, is_selected) = (alignment.to_string(), note(*alignment), *alignment == current);
                    let cell = if is_selectable {
                        Canvas::new_button(ui, size, Role::RadioButton, &name, is_selected)
                    } else {
                        Canvas::new_graphic(ui, size, &text::join_with_dots([&name, note]), false)
                    };
                    cell.draw_card_frame(is_selected);
                    let font =
                        if is_selected { theme::bold_font(theme::LABEL) } else { theme::regular_font(theme::LABEL) };
                    cell.draw_text_centred(
                        size.x / 2.0,
                        if note.is_empty() { 20.0 } else { 14.0 },
                        size.x - 6.0,
                        &name,
                        font,
                        cell.colours.text,
                    );
                    cell.draw_text_centred(
                        size.x / 2.0,
                        29.0,
                        size.x,
                        note,
                        theme::regular_font(theme::EXTRA_SMALL),
                        cell.colours.muted_text,
                    );
                    if cell.response.clicked() {
                        clicked_alignment = Some(*alignment);
                    }
                }
            });
        }
    });
    clicked_alignment
}

/// Shows each term of the XP bonus, including unmet ones. Returns the talent's new state if its checkbox was toggled.
pub fn show_bonus_terms(ui: &mut Ui, view: &CharacterView<'_>) -> Option<bool> {
    let mut has_talent = view.character.has_xp_talent;
    let percent = |ui: &mut Ui, percent: i32| {
        let colour = if percent == 0 { colours(ui).muted_text } else { colours(ui).text };
        ui.label(
            egui::RichText::new(format!("{}%", text::format_signed(percent)))
                .font(theme::bold_font(theme::SUBHEADING))
                .color(colour),
        );
    };
    let bonuses = view.compute_xp_bonuses();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for bonus in &bonuses {
            show_split_row(
                ui,
                |ui| percent(ui, bonus.percent),
                |ui| {
                    if bonus.is_talent {
                        ui.checkbox(&mut has_talent, &bonus.name)
                    } else {
                        ui.label(&bonus.name)
                    };
                },
            );
            show_hint(ui, &bonus.explanation);
            ui.add_space(4.0);
            ui.separator();
        }
        show_split_row(ui, |ui| percent(ui, view.xp_bonus_percent()), |ui| drop(show_bold(ui, "Added to every award")));
    });
    (has_talent != view.character.has_xp_talent).then_some(has_talent)
}

/// Shows a checkbox for each optional rule set. Returns whether any changed.
pub fn show_rule_toggles(ui: &mut Ui, toggles: &mut RuleToggles) -> bool {
    let original_toggles = toggles.clone();
    for (is_enabled, name, description) in [
        (
            &mut toggles.training,
            "Training",
            "A new level takes weeks at a school, with courses in skills. XP stops until then.",
        ),
        (
            &mut toggles.honour,
            "Honour",
            "Honour and fame help or hinder, and acts against your alignment can cost a level.",
        ),
        (
            &mut toggles.adventuring,
            "Adventuring",
            "Races, equipment, attacks, spells and class powers, all calculated for you.",
        ),
        (
            &mut toggles.areas,
            "Areas of knowledge",
            "Tests rolled with pools of d10, helped by what your background taught you.",
        ),
        (
            &mut toggles.suggestions,
            "Suggestions",
            "Unofficial abilities, skills and backgrounds that fill the gaps in the published rules.",
        ),
    ] {
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(is_enabled, name);
            show_hint(ui, description);
        });
    }
    toggles.should_offer_suggestions &= !toggles.suggestions;
    original_toggles != *toggles
}
