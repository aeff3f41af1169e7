//! The chips of effects and conditions, and the popup that adds one.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, Key, PopupCloseBehavior, RichText, Stroke, Ui, vec2};

use super::{RollLog, build_small_button, use_compact_spacing};
use crate::app::action::ViewContext;
use crate::app::theme::{self, colours};
use crate::app::widgets;
use crate::base::text;
use crate::character::{CharacterView, Effect, EffectInput};
use crate::rules::EffectTarget;

const POPUP_WIDTH: f32 = 340.0;
const EXAMPLES: &str = "Such as “−2 to hit”, “+1 saves”, “AC 2 better” or “Drunk: −1 to hit and damage”.";

/// Shows a chip that removes the effect or condition `name` when it is clicked.
fn show_chip(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, name: &str, effect: Option<&Effect>) {
    let is_beneficial = effect.is_some_and(|effect| !effect.is_harmful());
    let colour = if is_beneficial { colours(ui).success } else { colours(ui).accent };
    let summary = effect.map_or_else(|| name.to_owned(), Effect::format_summary);
    let label = RichText::new(format!("{}  ×", text::truncate_for_message(&summary)));
    let button = Button::new(label.font(theme::bold_font(theme::SMALL)).color(colour));
    let button = button.fill(colours(ui).card.lerp_to_gamma(colour, 0.14)).stroke(Stroke::NONE).corner_radius(11);
    let chip = ui.add(button).accessible_name(format!("Remove {summary}"));
    widgets::show_tooltip(&chip, |ui| {
        widgets::show_bold(ui, &summary);
        if let Some(effect) = effect.filter(|effect| !effect.note.is_empty()) {
            ui.label(&effect.note);
        }
        widgets::show_hint(ui, if effect.is_some() { "Click to end it. So does a rest." } else { "Click to end it." });
    });
    if chip.clicked() {
        let (label, name) = (format!("End {}", text::truncate_for_message(name)), name.to_owned());
        cx.edit_character(&label, view.character.id, move |character| character.remove_effect_or_condition(&name));
    }
}

/// Describes what adding `input` would do.
fn describe_input(view: &CharacterView<'_>, input: &EffectInput) -> String {
    let effect = match input {
        EffectInput::Custom(effect) => effect.clone(),
        EffectInput::Named(name) => match view.preview_effect(name, view.state.level) {
            Some(effect) => effect,
            None => return format!("{name}: a condition that changes no numbers, and lasts until you end it."),
        },
    };
    let summary = effect.format_summary();
    match (effect.format_changes().is_empty(), effect.note.is_empty()) {
        (true, true) => format!("{summary}: only a reminder, which changes no numbers."),
        (true, false) => format!("{summary}: {}", effect.note),
        (false, true) => format!("{summary}, until you end it or rest."),
        (false, false) => format!("{summary}. As a reminder only: {}", effect.note),
    }
}

/// Shows the text field and how its content is understood. Returns the content when it is submitted.
fn show_input_field(ui: &mut Ui, view: &CharacterView<'_>, input: &mut String) -> Option<EffectInput> {
    const ADD_BUTTON_WIDTH: f32 = 56.0;
    let row = ui.horizontal(|ui| {
        let field = widgets::show_text_input(ui, "New effect", "−2 to hit", POPUP_WIDTH - ADD_BUTTON_WIDTH, input);
        let parsed_input = view.parse_effect_input(input);
        let is_entered = field.lost_focus() && ui.input(|state| state.key_pressed(Key::Enter));
        if is_entered && parsed_input.is_err() || ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let is_clicked = ui.add_enabled(parsed_input.is_ok(), Button::new("Add")).clicked();
        (parsed_input, is_entered || is_clicked)
    });
    let (parsed_input, is_submitted) = row.inner;
    let (reading, colour) = match &parsed_input {
        _ if input.trim().is_empty() => (EXAMPLES.to_owned(), colours(ui).muted_text),
        Ok(parsed_input) => (describe_input(view, parsed_input), colours(ui).text),
        Err(error) => (error.to_string(), colours(ui).accent),
    };
    widgets::announce_on_change(ui, "reading", &reading);
    ui.scope(|ui| {
        ui.set_min_height(34.0);
        ui.add(egui::Label::new(RichText::new(reading).font(theme::regular_font(theme::LABEL)).color(colour)).wrap());
    });
    parsed_input.ok().filter(|_| is_submitted)
}

/// Shows a button for each of `names` that the character does not have. Returns the one that was clicked.
fn show_presets(ui: &mut Ui, view: &CharacterView<'_>, caption: &str, names: &[&String]) -> Option<EffectInput> {
    let mut selected_input = None;
    widgets::show_caption(ui, caption);
    use_compact_spacing(ui);
    ui.horizontal_wrapped(|ui| {
        for name in
            names.iter().filter(|name| view.character.iter_conditions_and_effects().all(|other| other != **name))
        {
            let input = EffectInput::Named((*name).clone());
            let button = ui.add(build_small_button(&text::truncate_for_message(name)));
            widgets::show_tooltip(&button, |ui| drop(ui.label(describe_input(view, &input))));
            if button.clicked() {
                selected_input = Some(input);
            }
        }
    });
    selected_input
}

/// Shows the button that opens the popup. Returns the effect or condition to add.
fn show_add_menu(ui: &mut Ui, view: &CharacterView<'_>, input: &mut String) -> Option<EffectInput> {
    let rules = &view.rules.adventuring;
    // The default style of a menu hides the frames of its buttons.
    let config =
        MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside).style(|_: &mut egui::Style| {});
    let (button, popup) = MenuButton::from_button(build_small_button("+ Effect")).config(config).ui(ui, |ui| {
        ui.set_width(POPUP_WIDTH);
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        let is_shared_spell = |name: &&String| {
            view.find_effect_definition(name).is_some_and(|effect| effect.target != EffectTarget::Caster)
        };
        let selected_inputs = [
            show_input_field(ui, view, input),
            show_presets(ui, view, "Conditions", &Vec::from_iter(&rules.conditions)),
            show_presets(
                ui,
                view,
                "Spells cast on you",
                &rules.effects.keys().filter(is_shared_spell).collect::<Vec<_>>(),
            ),
        ];
        let selected_input = selected_inputs.into_iter().flatten().next();
        if selected_input.is_some() {
            input.clear();
            ui.close();
        }
        selected_input
    });
    button.accessible_name("Add an effect or condition");
    popup?.inner
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog, input: &mut String) {
    if !view.toggles.adventuring {
        return;
    }
    use_compact_spacing(ui);
    let row = ui.horizontal_wrapped(|ui| {
        let selected_input = show_add_menu(ui, view, input);
        for condition in &view.character.conditions {
            show_chip(ui, cx, view, condition, None);
        }
        for effect in &view.character.effects {
            show_chip(ui, cx, view, &effect.name, Some(effect));
        }
        selected_input
    });
    match row.inner {
        Some(EffectInput::Custom(effect)) => {
            cx.edit_character("Add an effect", view.character.id, |character| character.add_effect(effect));
        }
        Some(EffectInput::Named(name)) => {
            if let Some(report) = cx.add_named_effect(view, name) {
                log.push(ui.ctx(), report);
            }
        }
        None => {}
    }
}
