//! The layout of the session grid's rows and columns.

use egui::Ui;

use super::cells::{
    MemberColumn, show_act_menu, show_amount_field, show_attendance_menu, show_expression_field, show_share_checkbox,
    show_treasure_field,
};
use crate::app::roster::cells::{NAMES_HEADER_HEIGHT, ROW_HEIGHT, Row, draw_column_name};
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas, NumberField};
use crate::base::{Xp, limits, text};
use crate::roster::{EntryTotals, GameSession, SessionReward, SessionRow};

const MIN_MEMBER_WIDTH: f32 = 76.0;
const MAX_MEMBER_WIDTH: f32 = 150.0;
const TOTALS_HEIGHT: f32 = 52.0;

/// The column widths of one section of the grid. Members that do not fit wrap into further sections.
#[derive(Clone, Copy)]
pub struct GridLayout {
    label_width: f32,
    total_column_width: f32,
    member_width: f32,
    pub members_per_section: usize,
    has_company: bool,
}

impl GridLayout {
    pub fn new(grid_width: f32, member_count: usize, has_company: bool) -> Self {
        let total_column_width = if grid_width < widgets::COMPACT_LAYOUT_WIDTH { 104.0 } else { 140.0 };
        let min_label_width = (grid_width * 0.24).max(150.0);
        let available_width = grid_width - min_label_width - total_column_width;
        let max_columns = ((available_width / MIN_MEMBER_WIDTH) as usize).max(1);
        let members_per_section = member_count.div_ceil(member_count.div_ceil(max_columns).max(1)).max(1);
        let member_width = (available_width / members_per_section as f32)
            .min((grid_width * 0.11).clamp(MIN_MEMBER_WIDTH, MAX_MEMBER_WIDTH));
        Self {
            label_width: (grid_width - total_column_width - member_width * members_per_section as f32).min(460.0),
            total_column_width,
            member_width,
            members_per_section,
            has_company,
        }
    }

    fn show_row_label(self, row: &mut Row<'_>, session_row: &mut SessionRow, has_note: bool) {
        let name = session_row.reward.name().to_owned();
        let note_width = if has_note { (self.label_width - 160.0).clamp(60.0, 200.0) } else { 0.0 };
        let cell = row.add_canvas(self.label_width - note_width, &name);
        cell.draw_text(
            0.0,
            ROW_HEIGHT / 2.0,
            cell.width(),
            &name,
            theme::regular_font(theme::LABEL),
            cell.colours.text,
        );
        let tooltip = match &session_row.reward {
            SessionReward::Treasure { .. } => {
                "Split to the copper among those selected. A henchman takes half a share, and the treasury keeps any remainder.".to_owned()
            }
            SessionReward::Honour { .. } => {
                "Gained, or lost if negative. It applies after this session’s XP.".to_owned()
            }
            SessionReward::Acts(_) => "One act toward a shift of alignment.".to_owned(),
            reward => reward.rule().map(|rule| format!("{name}: {}.", rule.format_value())).unwrap_or_default(),
        };
        cell.response.on_hover_text(tooltip);
        let note_cell = &mut row.add_cell(note_width);
        if has_note {
            widgets::show_text_input(
                note_cell,
                &format!("Note on {name}"),
                "note",
                note_width - 8.0,
                &mut session_row.note,
            );
        }
    }

    fn show_total_field(self, ui: &mut Ui, reward: &mut SessionReward) {
        let label = format!("{} to share", reward.name());
        match reward {
            SessionReward::Shared { total, .. } => show_expression_field(ui, &label, total),
            SessionReward::Treasure { total, .. } => show_treasure_field(ui, &label, total),
            SessionReward::Honour { company, .. } if self.has_company => {
                let field = NumberField::new("Honour for the company", -limits::MAX_AMOUNT..=limits::MAX_AMOUNT);
                field
                    .with_width(ui.available_width())
                    .with_placeholder("company")
                    .with_live_update()
                    .show_optional(ui, company);
            }
            SessionReward::Fixed { .. }
            | SessionReward::PerRecipient { .. }
            | SessionReward::Honour { .. }
            | SessionReward::Acts(_) => {}
        }
    }

    fn show_row(
        self,
        ui: &mut Ui,
        index: usize,
        session_row: &mut SessionRow,
        members: &[MemberColumn<'_>],
        is_first_section: bool,
    ) {
        let mut row = Row::new(ui, ROW_HEIGHT);
        // Show the note field only once the row has input, which keeps an empty grid uncluttered.
        let has_note = is_first_section && !(session_row.reward.is_empty() && session_row.note.is_empty());
        self.show_row_label(&mut row, session_row, has_note);
        let total_cell = &mut row.add_cell(self.total_column_width);
        if is_first_section {
            self.show_total_field(total_cell, &mut session_row.reward);
        }
        for member in members {
            let (ui, id) = (&mut row.add_cell(self.member_width), member.id());
            if !session_row.reward.is_eligible(&member.view) {
                widgets::show_muted(ui, "–");
                continue;
            }
            let label = format!(
                "{} for {}",
                session_row.reward.name(),
                text::truncate_for_message(&member.view.character.display_name())
            );
            match &mut session_row.reward {
                SessionReward::Shared { .. } | SessionReward::Treasure { .. } | SessionReward::Fixed { .. } => {
                    show_share_checkbox(ui, &label, member.format_share(index), session_row, member);
                }
                SessionReward::PerRecipient { rule, inputs: counts } => {
                    let unit = rule
                        .input_label
                        .as_deref()
                        .and_then(|input_label| input_label.split_whitespace().next())
                        .unwrap_or_default();
                    show_amount_field(ui, &label, unit, counts, id);
                }
                SessionReward::Honour { amounts, .. } => show_amount_field(ui, &label, "", amounts, id),
                SessionReward::Acts(acts) => show_act_menu(ui, &label, acts, id),
            }
        }
    }

    fn show_totals(self, ui: &mut Ui, members: &[MemberColumn<'_>]) {
        let background = colours(ui).track.gamma_multiply(0.6);
        let mut row = Row::new(ui, TOTALS_HEIGHT);
        row.fill_background(background);
        let label = row.add_canvas(self.label_width + self.total_column_width, "XP with bonuses");
        label.draw_text(
            8.0,
            TOTALS_HEIGHT / 2.0,
            label.width(),
            "XP with bonuses",
            theme::bold_font(theme::BODY),
            label.colours.text,
        );
        for member in members {
            let EntryTotals { gained_xp: gained, lost_xp: lost, .. } = EntryTotals::from_entries(member.entries());
            let total = if member.view.is_levelled() { text::format_signed(gained) } else { "–".to_owned() };
            let note = match member.view.xp_bonus_percent() {
                _ if lost > Xp::ZERO => format!("{lost} lost"),
                0 => String::new(),
                percent => format!("bonus {}%", text::format_signed(percent)),
            };
            let cell: Canvas = row.add_canvas(self.member_width, &format!("{}: {total} XP {note}", member.name));
            let text_y = if note.is_empty() { TOTALS_HEIGHT / 2.0 } else { 18.0 };
            cell.draw_text(0.0, text_y, cell.width(), &total, theme::bold_font(theme::BODY), cell.colours.text);
            let colour = if lost > Xp::ZERO { cell.colours.accent } else { cell.colours.muted_text };
            cell.draw_text(0.0, 36.0, cell.width() + 6.0, &note, theme::regular_font(theme::EXTRA_SMALL), colour);
        }
    }

    pub fn show_section(self, ui: &mut Ui, session: &mut GameSession, members: &[MemberColumn<'_>], is_first: bool) {
        let mut header_row = Row::new(ui, NAMES_HEADER_HEIGHT);
        header_row.add_header(self.label_width, "For");
        header_row.add_header(self.total_column_width, if is_first { "To share" } else { "" });
        for member in members {
            draw_column_name(&header_row.add_canvas(self.member_width, &member.name), &member.name);
        }
        let mut attendance_row = Row::new(ui, ROW_HEIGHT);
        let label = attendance_row.add_canvas(self.label_width + self.total_column_width, "Who was there");
        let font = theme::regular_font(theme::LABEL);
        label.draw_text(0.0, ROW_HEIGHT / 2.0, label.width(), "Who was there", font, label.colours.text);
        for member in members {
            show_attendance_menu(&mut attendance_row.add_cell(self.member_width), member, &mut session.attendance);
        }
        for (index, session_row) in session.rows.iter_mut().enumerate() {
            ui.push_id(index, |ui| self.show_row(ui, index, session_row, members, is_first));
        }
        self.show_totals(ui, members);
    }
}
