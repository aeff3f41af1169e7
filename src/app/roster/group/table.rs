//! The member table: each member's stats, with a field for applying damage.

use egui::{Color32, Ui, vec2};

use super::GroupView;
use crate::app::action::ViewContext;
use crate::app::roster::cells::{self, HEADER_HEIGHT, ROW_HEIGHT, Row};
use crate::app::theme;
use crate::app::widgets::{self, Canvas, NumberField};
use crate::base::{HitPoints, limits, text};
use crate::character::{CharacterView, Health};
use crate::storage::PrintStatus;

const CENTRE_Y: f32 = ROW_HEIGHT / 2.0;
const DAMAGE_WIDTH: f32 = 56.0;
const ARMOUR_CLASS_WIDTH: f32 = 34.0;
const GOLD_WIDTH: f32 = 56.0;
const CONDITIONS_WIDTH: f32 = 78.0;
const MENU_WIDTH: f32 = 30.0;
/// Below this table width, the hit point bar and the XP threshold are hidden.
const WIDE_LAYOUT_MIN_WIDTH: f32 = 800.0;

/// The widths of the flexible columns. A column of width 0 is omitted.
#[derive(Clone, Copy)]
struct ColumnWidths {
    name: f32,
    hit_points: f32,
    attack: f32,
    xp: f32,
    is_wide: bool,
}

impl ColumnWidths {
    fn new(table_width: f32, group_view: &GroupView, cx: &ViewContext<'_>) -> Self {
        let is_wide = table_width >= WIDE_LAYOUT_MIN_WIDTH;
        let has_attacks = group_view.has_npcs && cx.roster.toggles().adventuring;
        let name_fraction = if is_wide || !has_attacks { 0.27 } else { 0.22 };
        let xp_width = if is_wide { 128.0 } else { 62.0 };
        let xp = if group_view.has_players { xp_width } else { 0.0 };
        Self {
            name: table_width * name_fraction + xp_width - xp,
            hit_points: if is_wide { 140.0 } else { 68.0 },
            attack: if has_attacks { (table_width * 0.22).min(170.0) } else { 0.0 },
            xp,
            is_wide,
        }
    }

    fn show_header_row(self, ui: &mut Ui, has_conditions: bool) {
        let mut row = Row::new(ui, HEADER_HEIGHT);
        row.add_header(self.name, "Name");
        row.add_header(self.hit_points, if self.is_wide { "Hit points" } else { "HP" });
        row.add_header(DAMAGE_WIDTH, "Damage");
        row.add_header(ARMOUR_CLASS_WIDTH, "AC");
        if self.attack > 0.0 {
            row.add_header(self.attack, "Attack");
        }
        if self.xp > 0.0 {
            row.add_header(self.xp, "XP");
        }
        row.add_header(GOLD_WIDTH, "Gold");
        if has_conditions && row.remaining_width() >= CONDITIONS_WIDTH {
            row.add_cell(row.remaining_width() - CONDITIONS_WIDTH);
            row.add_header(CONDITIONS_WIDTH, "Conditions");
        }
    }
}

fn show_stat_cell(row: &mut Row<'_>, width: f32, label: &str, text: &str, show_tooltip: impl FnOnce(&mut Ui)) {
    let cell = row.add_canvas(width, &format!("{label} {text}"));
    cell.draw_text(0.0, CENTRE_Y, cell.width(), text, theme::regular_font(theme::LABEL), cell.colours.text);
    widgets::show_tooltip(&cell.response, show_tooltip);
}

fn show_hit_points(row: &mut Row<'_>, widths: ColumnWidths, view: &CharacterView<'_>) {
    const BAR_WIDTH: f32 = 64.0;
    let (current_hit_points, max_hit_points) = (view.character.current_hit_points(), view.state.hit_points);
    let text = format!("{current_hit_points} of {max_hit_points}");
    let cell = row.add_canvas(widths.hit_points, &format!("Hit points {text}"));
    let fraction = (current_hit_points.get() as f32 / max_hit_points.get().max(1) as f32).clamp(0.0, 1.0);
    let (colour, fill) = if fraction <= 0.25 {
        (cell.colours.accent, cell.colours.accent)
    } else {
        (cell.colours.text, cell.colours.success)
    };
    cell.draw_text(0.0, CENTRE_Y, cell.width(), &text, theme::regular_font(theme::LABEL), colour);
    if widths.is_wide {
        cell.fill_rect(cell.width() - BAR_WIDTH, CENTRE_Y - 4.0, vec2(BAR_WIDTH, 8.0), 4.0, cell.colours.track);
        cell.fill_rect(cell.width() - BAR_WIDTH, CENTRE_Y - 4.0, vec2(BAR_WIDTH * fraction, 8.0), 4.0, fill);
    }
}

/// Shows a field that applies the entered damage or healing, and then clears.
fn show_damage_field(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let (label, mut input) =
        (format!("Damage to {}", text::truncate_for_message(&view.character.display_name())), None);
    let field = ui.scope(|ui| {
        NumberField::new(&label, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)
            .with_width(DAMAGE_WIDTH - 10.0)
            .show_optional(ui, &mut input)
    });
    field.response.on_hover_text("Type the damage and press Enter. A negative amount heals.");
    match input.map(HitPoints::new) {
        Some(amount) if amount < HitPoints::ZERO => {
            cx.edit_character("Heal", view.character.id, move |character| character.heal(-amount));
        }
        Some(amount) => cx.edit_character("Damage", view.character.id, move |character| character.take_damage(amount)),
        None => {}
    }
}

fn show_attack_cell(row: &mut Row<'_>, width: f32, view: &CharacterView<'_>) {
    let attacks = view.compute_attacks();
    let lines: Vec<String> = attacks
        .iter()
        .map(|attack| {
            format!("{} {}, {}", attack.title(), text::format_signed(attack.to_hit.value), attack.format_damage())
        })
        .collect();
    show_stat_cell(row, width, "Attack", lines.first().map_or("", String::as_str), |ui| {
        ui.label(format!("THAC0 {}", view.thac0().value));
        for (line, attack) in lines.iter().zip(&attacks) {
            widgets::show_bold(ui, line);
            widgets::show_hint(
                ui,
                text::join_with_dots(
                    [10, 7, 5, 3].map(|armour_class| {
                        format!("AC {armour_class} on {}", attack.compute_target_roll(armour_class))
                    }),
                ),
            );
        }
    });
}

fn show_xp_cell(row: &mut Row<'_>, widths: ColumnWidths, view: &CharacterView<'_>) {
    let xp = match view.next_xp_threshold() {
        _ if !view.is_levelled() => "–".to_owned(),
        Some(next_threshold) if widths.is_wide => format!("{} of {next_threshold}", view.state.xp),
        _ => view.state.xp.to_string(),
    };
    show_stat_cell(row, widths.xp, "XP", &xp, |ui| {
        ui.label(if view.is_levelled() {
            view.format_progress()
        } else {
            "A non-levelled person gains no XP.".to_owned()
        });
    });
}

/// Shows conditions and alerts as right-aligned chips. Chips that do not fit are replaced by a count and listed in the
/// tooltip.
fn show_status_chips(row: &mut Row<'_>, width: f32, view: &CharacterView<'_>, print_status: Option<&PrintStatus>) {
    const OVERFLOW_COUNT_WIDTH: f32 = 24.0;
    let colours = theme::colours(&row.add_cell(0.0));
    let mut chips: Vec<(String, Color32)> = Vec::new();
    if !view.is_active() {
        chips.push((text::capitalise_first(&view.status().to_string()), colours.accent));
    } else if view.health() == Health::Down {
        chips.push(("Down".to_owned(), colours.accent));
    }
    chips.extend(
        view.character
            .iter_conditions_and_effects()
            .map(|condition| (text::truncate_for_message(condition), colours.accent)),
    );
    chips.extend(cells::get_readiness_label(view).map(|label| (label.to_owned(), colours.success)));
    if view.character.is_henchman {
        chips.push(("Henchman".to_owned(), colours.muted_text));
    }
    if print_status == Some(&PrintStatus::Changed) {
        chips.push(("Changed since printed".to_owned(), colours.muted_text));
    }
    if chips.is_empty() {
        row.add_cell(width);
        return;
    }
    let summary = text::join(chips.iter().map(|(text, _)| text), ", ");
    let cell = row.add_canvas(width, &summary);
    let mut right_x = cell.width();
    for (index, (text, colour)) in chips.iter().enumerate() {
        let available_width = right_x - if index + 1 < chips.len() { OVERFLOW_COUNT_WIDTH } else { 0.0 };
        let desired_width = measure_chip_width(&cell, text);
        if index > 0 && desired_width > available_width {
            cell.draw_text_right(
                right_x,
                CENTRE_Y,
                &format!("+{}", chips.len() - index),
                theme::bold_font(theme::EXTRA_SMALL),
                colours.muted_text,
            );
            break;
        }
        let width = desired_width.min(available_width);
        cell.fill_rect(right_x - width, CENTRE_Y - 10.0, vec2(width, 20.0), 10.0, colour.gamma_multiply(0.16));
        cell.draw_text_centred(
            right_x - width / 2.0,
            CENTRE_Y,
            width - 8.0,
            text,
            theme::bold_font(theme::EXTRA_SMALL),
            *colour,
        );
        right_x -= width + 4.0;
    }
    cell.response.on_hover_text(summary);
}

fn measure_chip_width(cell: &Canvas, text: &str) -> f32 {
    cell.painter.layout_no_wrap(text.to_owned(), theme::bold_font(theme::EXTRA_SMALL), Color32::PLACEHOLDER).size().x
        + 18.0
}

fn show_conditions_menu(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>) {
    let (character, standard_conditions) = (view.character, &view.rules.adventuring.conditions);
    ui.spacing_mut().button_padding = vec2(7.0, 2.0);
    let menu = ui.menu_button("+", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for condition in standard_conditions
            .iter()
            .chain(character.iter_conditions_and_effects().filter(|custom| !standard_conditions.contains(custom)))
        {
            let mut has_condition = character.iter_conditions_and_effects().any(|name| name == condition);
            if ui.checkbox(&mut has_condition, text::truncate_for_message(condition)).changed() {
                let condition = condition.clone();
                if has_condition {
                    cx.add_named_effect(view, condition);
                } else {
                    cx.edit_character("Conditions", character.id, move |character| {
                        character.remove_effect_or_condition(&condition);
                    });
                }
            }
        }
    });
    menu.response
        .accessible_name(format!("Conditions of {}", text::truncate_for_message(&character.display_name())))
        .on_hover_text("Conditions");
}

fn show_member_row(ui: &mut Ui, cx: &mut ViewContext<'_>, group_view: &GroupView, widths: ColumnWidths, index: usize) {
    let roster = cx.roster;
    let Some(character) = roster.characters().get(index) else { return };
    let (view, state) = (roster.view(character).with_effects(), character.state());
    let mut row = Row::new(ui, ROW_HEIGHT);
    row.add_name(widths.name, cx, character, &cells::format_role_and_class(character));
    show_hit_points(&mut row, widths, &view);
    show_damage_field(&mut row.add_cell(DAMAGE_WIDTH), cx, &view);
    let armour_class = view.armour_class();
    show_stat_cell(&mut row, ARMOUR_CLASS_WIDTH, "Armour class", &text::format_number(armour_class.value), |ui| {
        widgets::show_terms(ui, &armour_class.terms);
    });
    if widths.attack > 0.0 {
        show_attack_cell(&mut row, widths.attack, &view);
    }
    if widths.xp > 0.0 {
        show_xp_cell(&mut row, widths, &view);
    }
    show_stat_cell(&mut row, GOLD_WIDTH, "Gold", &state.purse.to_gold().to_string(), |ui| {
        ui.label(state.purse.to_string());
    });
    let menu_width = if view.toggles.adventuring { MENU_WIDTH } else { 0.0 };
    let chips_width = row.remaining_width() - menu_width;
    show_status_chips(&mut row, chips_width, &view, group_view.print_statuses.get(&character.id));
    if view.toggles.adventuring {
        show_conditions_menu(&mut row.add_cell(MENU_WIDTH), cx, &view);
    }
}

/// Shows every row, for use inside an outer scroll area.
pub fn show_all_rows(ui: &mut Ui, cx: &mut ViewContext<'_>, group_view: &GroupView) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let widths = ColumnWidths::new(ui.available_width(), group_view, cx);
    widths.show_header_row(ui, cx.roster.toggles().adventuring);
    for index in &group_view.group.member_indices {
        ui.push_id(index, |ui| show_member_row(ui, cx, group_view, widths, *index));
    }
}

/// Shows only the visible rows in a virtualised list, for a group of any size.
pub fn show_virtualised(ui: &mut Ui, cx: &mut ViewContext<'_>, group_view: &GroupView) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let widths = ColumnWidths::new(ui.available_width(), group_view, cx);
    widths.show_header_row(ui, cx.roster.toggles().adventuring);
    widgets::show_virtual_list(ui, "members", ROW_HEIGHT, &group_view.group.member_indices, |ui, index| {
        show_member_row(ui, cx, group_view, widths, *index);
    });
}
