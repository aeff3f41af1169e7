//! A member's column in the session grid, and the controls in the grid's cells.

use std::collections::BTreeMap;

use egui::{Ui, vec2};
use strum::IntoEnumIterator;

use crate::app::theme;
use crate::app::widgets::{self, NumberField};
use crate::base::{Money, check_range, limits, number_parser, text};
use crate::character::{CharacterId, CharacterView, Entry};
use crate::roster::{Attendance, EvaluatedExpression, MemberResult, SessionRow};
use crate::rules::AlignmentDirection;

const FIELD_WIDTH: f32 = 64.0;

/// One member's column.
pub struct MemberColumn<'a> {
    pub view: CharacterView<'a>,
    pub name: String,
    pub attendance: Attendance,
    pub member_result: Option<&'a MemberResult>,
}

impl MemberColumn<'_> {
    pub fn id(&self) -> CharacterId {
        self.view.character.id
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.member_result.iter().flat_map(|member_result| &member_result.entries).map(|(_, entry)| entry)
    }

    /// Formats this member's share of the row at `row_index`, before any bonus.
    pub fn format_share(&self, row_index: usize) -> String {
        let mut entries = self.member_result.iter().flat_map(|member_result| &member_result.entries);
        match entries.find(|(source_index, _)| *source_index == row_index) {
            Some((_, Entry::Award(award))) => award.base.to_string(),
            Some((_, Entry::Coins(coins))) => format_as_gold(coins.to_money()),
            _ => String::new(),
        }
    }
}

/// Formats `money` as decimal gold, such as `300` or `33.33`, because three denominations do not fit a narrow cell.
fn format_as_gold(money: Money) -> String {
    match money.copper_remainder() {
        0 => money.to_gold().to_string(),
        copper => format!("{}.{copper:02}", money.to_gold()),
    }
}

pub fn show_expression_field(ui: &mut Ui, label: &str, total: &mut Option<EvaluatedExpression>) {
    let parse = |text: &str| {
        let value = number_parser::parse_integer(text).map_err(|error| error.with_context(label))?;
        check_range(label, value, 1..=limits::MAX_AMOUNT)?;
        let factors = text.split(['*', 'x', 'X', '×']).map(str::trim);
        Ok(EvaluatedExpression { value, expression: text::join(factors, " × ") })
    };
    let field = NumberField::with_parser(label, parse, |total: &EvaluatedExpression| total.expression.clone());
    field.with_width(ui.available_width()).with_placeholder("count × XP").with_live_update().show_optional(ui, total);
}

pub fn show_treasure_field(ui: &mut Ui, label: &str, total: &mut Option<Money>) {
    NumberField::for_money(label)
        .with_width(ui.available_width())
        .with_placeholder("gp")
        .with_live_update()
        .show_optional(ui, total);
    if total.is_some_and(|total| total < Money::ZERO) {
        widgets::report_field_error(ui, user_error!("Treasure cannot be negative."));
    }
}

pub fn show_amount_field(
    ui: &mut Ui,
    label: &str,
    placeholder: &str,
    amounts: &mut BTreeMap<CharacterId, i64>,
    id: CharacterId,
) {
    let mut amount = amounts.remove(&id);
    NumberField::new(label, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)
        .with_width(FIELD_WIDTH)
        .with_placeholder(placeholder)
        .with_live_update()
        .show_optional(ui, &mut amount);
    if let Some(amount) = amount {
        amounts.insert(id, amount);
    }
}

/// Shows a checkbox that selects `member` for `session_row`, labelled with their `share`.
pub fn show_share_checkbox(
    ui: &mut Ui,
    label: &str,
    share: String,
    session_row: &mut SessionRow,
    member: &MemberColumn<'_>,
) {
    let mut is_selected = session_row.is_selected(&member.view, member.attendance);
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    let text = egui::RichText::new(share + " ").font(theme::regular_font(theme::LABEL));
    if ui.checkbox(&mut is_selected, text).accessible_name(label).changed() {
        session_row.set_selected(member.id(), is_selected);
    }
}

pub fn show_attendance_menu(
    ui: &mut Ui,
    member: &MemberColumn<'_>,
    attendance: &mut BTreeMap<CharacterId, Attendance>,
) {
    let get_label = |attendance| match attendance {
        Attendance::Present => "Present",
        Attendance::Absent => "Absent",
        Attendance::Died => "Died",
    };
    ui.spacing_mut().button_padding = vec2(7.0, 3.0);
    let current_label = egui::RichText::new(get_label(member.attendance)).font(theme::regular_font(theme::LABEL));
    let menu = ui.menu_button(current_label, |ui| {
        for option in [Attendance::Present, Attendance::Absent, Attendance::Died] {
            if ui.selectable_label(option == member.attendance, get_label(option)).clicked() {
                attendance.insert(member.id(), option);
                ui.close();
            }
        }
    });
    let name = text::truncate_for_message(&member.view.character.display_name());
    menu.response.accessible_name(format!("Attendance of {name}: {}", get_label(member.attendance)));
}

pub fn show_act_menu(ui: &mut Ui, label: &str, acts: &mut BTreeMap<CharacterId, AlignmentDirection>, id: CharacterId) {
    let previous_act = acts.remove(&id);
    let mut act = previous_act;
    ui.spacing_mut().button_padding = vec2(7.0, 3.0);
    let menu = ui.menu_button(text::capitalise_first(act.map_or("none", AlignmentDirection::as_str)), |ui| {
        ui.selectable_value(&mut act, None, "No act");
        for direction in AlignmentDirection::iter() {
            ui.selectable_value(
                &mut act,
                Some(direction),
                format!("{} act", text::capitalise_first(direction.as_str())),
            );
        }
        if act != previous_act {
            ui.close();
        }
    });
    menu.response.accessible_name(label);
    if let Some(act) = act {
        acts.insert(id, act);
    }
}
