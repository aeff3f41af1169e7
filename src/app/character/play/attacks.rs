//! The attack table, with the roll needed to hit each armour class, and the saving throws below it.

use egui::{Rect, Role, Ui, UiBuilder, vec2};

use super::{CONTROL_HEIGHT, PanelPart, RollLog, show_dice_button, show_panel, show_panel_with_controls, stats};
use crate::app::action::{Action, ViewContext};
use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::text;
use crate::character::{Attack, CharacterView, FoeSize};

const ROW_HEIGHT: f32 = 29.0;
const TO_HIT_WIDTH: f32 = 46.0;
const DAMAGE_WIDTH: f32 = 72.0;
const ROLL_WIDTH: f32 = 22.5;
const MIN_NAME_WIDTH: f32 = 150.0;

/// The x positions of the columns for a given row width.
struct ColumnLayout {
    to_hit_x: f32,
    damage_x: f32,
    /// Each armour class, with the right edge of its column.
    roll_columns: Vec<(i64, f32)>,
}

impl ColumnLayout {
    /// Lays out armour classes 10 to 0, or every second one if `width` is too small for all of them.
    fn new(width: f32) -> Self {
        let fixed_width = MIN_NAME_WIDTH + TO_HIT_WIDTH + DAMAGE_WIDTH;
        let (step, column_width) =
            if width - fixed_width >= 11.0 * ROLL_WIDTH { (1, ROLL_WIDTH) } else { (2, ROLL_WIDTH + 6.0) };
        let roll_columns: Vec<(i64, f32)> = (0..=10)
            .step_by(step)
            .enumerate()
            .map(|(index, armour_class)| (armour_class, width - 2.0 - column_width * index as f32))
            .collect();
        let damage_x = width - column_width * roll_columns.len() as f32 - DAMAGE_WIDTH - 6.0;
        Self { to_hit_x: damage_x - TO_HIT_WIDTH, damage_x, roll_columns }
    }
}

fn show_header_row(ui: &mut Ui, columns: &ColumnLayout) {
    let row = Canvas::new_graphic(
        ui,
        vec2(ui.available_width(), 18.0),
        "Weapon, to hit, damage, and the roll for each armour class",
        false,
    );
    let (font, colour) = (theme::bold_font(theme::CAPTION), row.colours.muted_text);
    for (x, label) in [(0.0, "WEAPON"), (columns.to_hit_x, "TO HIT"), (columns.damage_x, "DAMAGE")] {
        row.draw_text(x, 8.0, DAMAGE_WIDTH, label, font.clone(), colour);
    }
    for (index, (armour_class, right_x)) in columns.roll_columns.iter().enumerate() {
        let is_leftmost = index + 1 == columns.roll_columns.len();
        row.draw_text_right(
            *right_x,
            8.0,
            &format!("{}{armour_class}", if is_leftmost { "AC " } else { "" }),
            font.clone(),
            colour,
        );
    }
}

fn show_attack_tooltip(ui: &mut Ui, attack: &Attack, view: &CharacterView<'_>) {
    widgets::show_bold(ui, text::join_with_dots([attack.title()].into_iter().chain(attack.format_details())));
    ui.label(format!("THAC0 {}, minus the foe’s AC, minus the to-hit bonus:", view.thac0()));
    widgets::show_terms(ui, &attack.to_hit.terms);
    if let Some(feet) = attack.range_feet {
        let rules = &view.rules.adventuring;
        let (penalty, max_range_feet) = (
            text::format_signed(rules.to_hit_per_range_increment),
            u32::from(feet) * u32::from(rules.max_range_increments),
        );
        widgets::show_hint(ui, format!("Each further {feet} ft is {penalty} to hit, up to {max_range_feet} ft."));
    }
}

fn show_damage_tooltip(ui: &mut Ui, attack: &Attack) {
    let (damage, large_damage) = (attack.format_damage(), attack.format_large_damage());
    ui.label(format!("Click to roll {damage}, or {large_damage} against a large foe. Its bonus:"));
    widgets::show_terms(ui, &attack.damage_bonus.terms);
}

/// Formats the pieces left, for an attack that uses them up.
fn format_ammunition(attack: &Attack) -> String {
    match attack.get_spent_ammunition().map(|ammunition| ammunition.count) {
        None => String::new(),
        Some(0) => "none left".to_owned(),
        Some(count) => format!("{} left", text::format_number(count.into())),
    }
}

/// Rolls to hit, and uses one piece of any ammunition.
fn roll_attack(ui: &Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog, attack: &Attack) {
    log.roll(ui, cx, view, |roller| roller.roll_attack(attack));
    let Some(ammunition) = attack.get_spent_ammunition() else { return };
    if let Some(item_id) = ammunition.item_id {
        let label = format!("Use {}", ammunition.name);
        cx.send(view.build_use(item_id, 1).map(|entry| Action::record(&label, view.character.id, entry)));
    }
}

/// Draws the name and, below it, the ammunition and details. They can run under the buttons and the table.
fn draw_labels(row: &Canvas, columns: &ColumnLayout, attack: &Attack, ammunition: &str, details: &str) {
    let (colours, detail_y) = (row.colours, ROW_HEIGHT + 2.0);
    let name_font = theme::bold_font(theme::BODY);
    row.draw_text(0.0, ROW_HEIGHT / 2.0, columns.to_hit_x - 6.0, &attack.title(), name_font, colours.text);
    let mut x = 0.0;
    if !ammunition.is_empty() {
        let is_empty = attack.ammunition.as_ref().is_some_and(|ammunition| ammunition.count == 0);
        let colour = if is_empty { colours.accent } else { colours.text };
        x = row.draw_text(0.0, detail_y, row.width(), ammunition, theme::bold_font(theme::EXTRA_SMALL), colour) + 8.0;
    }
    row.draw_text(x, detail_y, row.width() - x, details, theme::regular_font(theme::EXTRA_SMALL), colours.muted_text);
}

/// A roll that an attack's row offers.
enum AttackAction {
    ToHit,
    Damage,
}

/// Shows a row, all of which rolls to hit except its damage button. Returns the roll that was clicked.
fn show_attack_row(
    ui: &mut Ui,
    columns: &ColumnLayout,
    attack: &Attack,
    view: &CharacterView<'_>,
    foe_size: FoeSize,
) -> Option<AttackAction> {
    let (title, to_hit) = (attack.title(), text::format_signed(attack.to_hit.value));
    let (ammunition, details) = (format_ammunition(attack), attack.format_details().join(", "));
    let summary = format!("{title}: {to_hit} to hit, hits armour class 0 on {}", attack.compute_target_roll(0));
    let name = text::join_with_dots([&summary, &ammunition, &details]);
    let (width, has_details) = (ui.available_width(), !ammunition.is_empty() || !details.is_empty());
    let size = vec2(width, ROW_HEIGHT + if has_details { 12.0 } else { 0.0 });
    let row = Canvas::new_button(ui, size, Role::Button, &name, false);
    let (colours, centre_y) = (row.colours, ROW_HEIGHT / 2.0);
    row.draw_highlight(false, colours.selection);
    row.draw_line((0.0, 0.0), (width, 0.0), 1.0, colours.divider);
    draw_labels(&row, columns, attack, &ammunition, &details);
    let (chip_top, chip_width) = (centre_y - CONTROL_HEIGHT / 2.0, TO_HIT_WIDTH - 8.0);
    row.fill_rect(columns.to_hit_x, chip_top, vec2(chip_width, CONTROL_HEIGHT), 5.0, colours.selection);
    let chip_centre_x = columns.to_hit_x + chip_width / 2.0;
    row.draw_text_centred(chip_centre_x, centre_y, chip_width, &to_hit, theme::bold_font(theme::LABEL), colours.accent);
    for (armour_class, right_x) in &columns.roll_columns {
        let target_roll = text::format_number(attack.compute_target_roll(*armour_class));
        row.draw_text_right(*right_x, centre_y, &target_roll, theme::regular_font(theme::LABEL), colours.text);
    }
    widgets::show_tooltip(&row.response, |ui| show_attack_tooltip(ui, attack, view));

    let damage = attack.get_damage_dice(foe_size).format_damage(attack.damage_bonus.value);
    let damage_rect =
        Rect::from_min_size(row.to_screen(columns.damage_x, chip_top), vec2(DAMAGE_WIDTH, CONTROL_HEIGHT));
    let mut damage_cell = ui.new_child(UiBuilder::new().max_rect(damage_rect));
    super::use_compact_spacing(&mut damage_cell);
    let damage_button =
        show_dice_button(&mut damage_cell, &damage).accessible_name(format!("Roll damage of {title}: {damage}"));
    widgets::show_tooltip(&damage_button, |ui| show_damage_tooltip(ui, attack));
    if damage_button.clicked() {
        Some(AttackAction::Damage)
    } else {
        row.response.clicked().then_some(AttackAction::ToHit)
    }
}

fn show_table(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog, foe_size: FoeSize) {
    let columns = ColumnLayout::new(ui.available_width());
    ui.spacing_mut().item_spacing.y = 0.0;
    show_header_row(ui, &columns);
    for attack in view.compute_attacks() {
        match show_attack_row(ui, &columns, &attack, view, foe_size) {
            Some(AttackAction::ToHit) => roll_attack(ui, cx, view, log, &attack),
            Some(AttackAction::Damage) => log.roll(ui, cx, view, |roller| roller.roll_damage(&attack, foe_size)),
            None => {}
        }
    }
    if !view.character.weapons.is_empty() {
        widgets::show_hint(ui, format!("Also: {}.", text::format_list(&view.character.weapons)));
        ui.add_space(5.0);
    }
    ui.add(egui::Separator::default().spacing(0.0));
    ui.add_space(7.0);
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog, foe_size: &mut FoeSize) {
    const CONTROLS_WIDTH: f32 = 156.0;
    if !view.toggles.adventuring {
        return show_panel(ui, "Saves", "Roll this or more on a d20", |ui| stats::show_saves(ui, cx, view, log));
    }
    show_panel_with_controls(ui, "Attacks and saves", CONTROLS_WIDTH, |ui, part| match part {
        PanelPart::Controls => {
            widgets::show_hint(ui, format!("THAC0 {}", view.thac0()));
            ui.add_space(8.0);
            let mut is_large = *foe_size == FoeSize::Large;
            let label = egui::RichText::new("Large foe").font(theme::regular_font(theme::SMALL));
            ui.checkbox(&mut is_large, label)
                .on_hover_text("Most weapons deal other damage to a foe bigger than a human.");
            *foe_size = if is_large { FoeSize::Large } else { FoeSize::Ordinary };
        }
        PanelPart::Body => {
            show_table(ui, cx, view, log, *foe_size);
            stats::show_saves(ui, cx, view, log);
        }
    });
}
