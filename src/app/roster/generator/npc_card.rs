//! Displays a generated NPC, as a row of a batch or in full.

use egui::text::{LayoutJob, TextFormat};
use egui::{Label, RichText, Ui, Vec2, vec2};

use crate::app::roster::cells;
use crate::app::widgets::{self, Canvas};
use crate::app::{components, theme};
use crate::base::text;
use crate::character::CharacterView;
use crate::export::{StatLine, list_stat_lines};

pub const ROW_HEIGHT: f32 = 46.0;
const ROW_PORTRAIT_SIZE: Vec2 = vec2(34.0, 40.0);
const CARD_PORTRAIT_SIZE: Vec2 = vec2(130.0, 156.0);
const LABEL_WIDTH: f32 = 58.0;

/// Formats as `Fighter 3 · Dwarf · Lawful Good`. A tradesperson's role replaces the class.
fn format_summary(view: &CharacterView<'_>) -> String {
    let character = view.character;
    let class = cells::format_class_unless_role(character);
    text::join_with_dots([class, character.race.clone(), view.state.alignment.to_string()])
}

/// Lays out the text of `line`, with the name of each item in bold.
fn layout_stat_line(ui: &Ui, line: &StatLine) -> LayoutJob {
    let [regular, bold] = [theme::regular_font(theme::LABEL), theme::bold_font(theme::LABEL)]
        .map(|font| TextFormat::simple(font, theme::colours(ui).text));
    if line.items.is_empty() {
        return LayoutJob::single_section(line.text.clone(), regular);
    }
    let mut job = LayoutJob::default();
    for (index, item) in line.items.iter().enumerate() {
        job.append(if index == 0 { "" } else { " · " }, 0.0, regular.clone());
        job.append(&item.name, 0.0, bold.clone());
        job.append(format!(" {}", item.detail).trim_end_matches(['.', ' ']), 0.0, regular.clone());
    }
    job
}

fn show_stat_lines(ui: &mut Ui, view: &CharacterView<'_>) {
    ui.spacing_mut().interact_size.y = 0.0;
    ui.spacing_mut().item_spacing.y = 7.0;
    for line in list_stat_lines(view) {
        widgets::show_columns(ui, &[LABEL_WIDTH, 0.0], |ui, column_index| {
            if column_index == 0 {
                let colour = theme::colours(ui).muted_text;
                ui.label(RichText::new(line.label).font(theme::bold_font(theme::LABEL)).color(colour));
            } else {
                ui.add(Label::new(layout_stat_line(ui, &line)).wrap());
            }
        });
    }
}

/// Shows the face, the name and the stat block.
pub fn show_details(ui: &mut Ui, view: &CharacterView<'_>) {
    let character = view.character;
    widgets::show_columns(ui, &[CARD_PORTRAIT_SIZE.x, 0.0], |ui, column_index| {
        if column_index == 0 {
            return components::show_portrait(ui, character, CARD_PORTRAIT_SIZE);
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        widgets::show_heading(ui, &character.name);
        widgets::show_muted(ui, text::join_with_dots([&character.role, &format_summary(view), &character.pronouns]));
        ui.add_space(4.0);
        show_stat_lines(ui, view);
    });
}

/// Shows a two-line summary that is `width` wide, with the stat block as its tooltip.
pub fn show_row(ui: &mut Ui, view: &CharacterView<'_>, width: f32) {
    const TOOLTIP_WIDTH: f32 = 560.0;
    let character = view.character;
    let summary = text::join_with_dots([format_summary(view), format!("{} hp", view.state.hit_points)]);
    let role = text::join_with_dots([&character.role, &character.group]);
    let top_studies =
        text::join(view.list_top_knowledge(2).iter().map(|(name, points)| format!("{name} {points}")), ", ");
    let personality = format!("{} {}", character.manner, character.secret);
    let accessible_name = text::join_with_dots([&character.name, &role, &summary, &top_studies, &personality]);
    let row = Canvas::new_graphic(ui, vec2(width, ROW_HEIGHT), &accessible_name, true);
    components::draw_portrait(&row, 0.0, 3.0, ROW_PORTRAIT_SIZE, character);

    let (text_x, split_x, colours) = (ROW_PORTRAIT_SIZE.x + 10.0, width * 0.55, row.colours);
    let (left_width, right_width) = (split_x - text_x - 6.0, width - split_x);
    let small_font = || theme::regular_font(theme::SMALL);
    let name_width =
        row.draw_text(text_x, 15.0, left_width, &character.name, theme::bold_font(theme::BODY), colours.text) + 8.0;
    row.draw_text(text_x + name_width, 15.0, (left_width - name_width).max(0.0), &role, small_font(), colours.text);
    row.draw_text(text_x, 33.0, left_width, &summary, small_font(), colours.muted_text);
    row.draw_text(split_x, 15.0, right_width, &top_studies, theme::regular_font(theme::LABEL), colours.text);
    row.draw_text(split_x, 33.0, right_width, &personality, small_font(), colours.muted_text);
    widgets::show_tooltip(&row.response, |ui| {
        ui.set_width(TOOLTIP_WIDTH);
        show_details(ui, view);
    });
}
