//! The spells panel: each known spell computed for the caster, with buttons to roll it and to cast it.

use egui::{Popup, Response, Ui, vec2};

use super::{RollLog, build_small_button, show_dice_button, show_panel, use_compact_spacing};
use crate::app::action::ViewContext;
use crate::app::character::spells::SpellsForm;
use crate::app::{components, widgets};
use crate::base::text;
use crate::character::{CharacterView, KnownSpell};
use crate::rules::EffectTarget;

const CAST_BUTTON_WIDTH: f32 = 58.0;
const CAST_OPACITY: f32 = 0.6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Recipient {
    Caster,
    Other,
}

/// Returns the recipient once `button` casts `spell`. For a spell with a choice of target, the button opens a menu.
fn select_recipient(button: &Response, view: &CharacterView<'_>, spell: &KnownSpell) -> Option<Recipient> {
    if view.find_effect_definition(&spell.name).is_none_or(|effect| effect.target != EffectTarget::Chosen) {
        return button.clicked().then_some(Recipient::Caster);
    }
    let menu = Popup::menu(button).show(|ui| {
        let options = [("On myself", Recipient::Caster), ("On someone else", Recipient::Other)];
        options.map(|(label, recipient)| ui.button(label).clicked().then_some(recipient)).into_iter().flatten().next()
    });
    menu?.inner
}

/// Shows the toggle that casts `spell`, at `index` in the character's known spells, and starts its effect.
fn show_cast_button(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    log: &mut RollLog,
    (index, spell): (usize, &KnownSpell),
) {
    let button = build_small_button(if spell.is_cast { "Cast ✓" } else { "Cast" }).selected(spell.is_cast);
    let button = ui.add(button.min_size(vec2(CAST_BUTTON_WIDTH, 0.0))).accessible_name(format!("Cast {}", spell.name));
    let id = view.character.id;
    if spell.is_cast {
        if button.clicked() {
            cx.edit_character(&format!("Restore {}", spell.name), id, move |character| character.restore_spell(index));
        }
        return;
    }
    let Some(recipient) = select_recipient(&button, view, spell) else { return };
    let rolled_effect = match recipient {
        Recipient::Caster => view.roll_effect(&spell.name, view.compute_caster_level(&spell.list), cx.rng),
        Recipient::Other => None,
    };
    let (effect, report) = rolled_effect.map(|rolled| (rolled.effect, rolled.roll)).unzip();
    if let Some(report) = report.flatten() {
        log.push(ui.ctx(), report);
    } else if let Some(effect) = &effect {
        widgets::announce(ui.ctx(), effect.format_summary());
    }
    cx.edit_character(&format!("Cast {}", spell.name), id, move |character| character.cast_spell(index, effect));
}

fn show_row(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    log: &mut RollLog,
    (index, spell): (usize, &KnownSpell),
) {
    let stats = view.compute_spell_stats(&spell.list, &spell.name);
    let show_buttons = |ui: &mut Ui| {
        show_cast_button(ui, cx, view, log, (index, spell));
        let Some(roll) = &stats.roll else { return };
        let button = show_dice_button(ui, &roll.to_string())
            .accessible_name(format!("Roll {}: {roll} {}", spell.name, roll.label))
            .on_hover_text(format!("Roll {roll} {}", roll.label));
        if widgets::is_clicked_allowing_repeats(&button) {
            log.roll(ui, cx, view, |roller| roller.roll_spell(&spell.name, roll));
        }
    };
    let opacity = if spell.is_cast { CAST_OPACITY } else { 1.0 };
    widgets::show_split_row(ui, show_buttons, |ui| {
        ui.multiply_opacity(opacity);
        widgets::show_bold(ui, &*spell.name);
    });
    ui.scope(|ui| {
        ui.multiply_opacity(opacity);
        components::show_spell(ui, "", &stats);
    });
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog) {
    let (groups, free_text_spells) = (view.build_spell_groups(), &view.character.spells);
    if groups.is_empty() && free_text_spells.is_empty() {
        return;
    }
    let subtitle =
        if groups.is_empty() { String::new() } else { format!("Each once a day, at {}", view.format_caster_level()) };
    show_panel(ui, "Spells", &subtitle, |ui| {
        for group in groups.iter().filter(|group| !group.known.is_empty()) {
            ui.add_space(4.0);
            widgets::show_caption(ui, &group.title());
            for indexed_spell in &group.known {
                widgets::show_if_visible(ui, indexed_spell.0, |ui| {
                    use_compact_spacing(ui);
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.add(egui::Separator::default().spacing(5.0));
                    show_row(ui, cx, view, log, *indexed_spell);
                });
            }
        }
        if !free_text_spells.is_empty() {
            ui.label(free_text_spells.join(", "));
        }
        if groups.iter().any(|group| !group.known.is_empty()) {
            widgets::show_hint(ui, "10 segments are a round, or 1 minute. 10 rounds are a turn. HD is hit dice.");
        }
        let label = match view.count_free_spell_slots() {
            0 => "Change spells…".to_owned(),
            open_slot_count => format!("Choose {}…", text::format_plural(open_slot_count, "spell")),
        };
        if !groups.is_empty() && ui.button(label).clicked() {
            cx.open_form(SpellsForm::new(view));
        }
    });
}
