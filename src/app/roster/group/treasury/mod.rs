//! The treasury card: a group's coins and items, the controls that hand them out, and the ledger.

mod loot_form;
mod split_form;

use egui::{Button, Ui, vec2};

use self::loot_form::LootForm;
pub use self::loot_form::{LOOT_HINT, LOOT_PLACEHOLDER};
use self::split_form::SplitForm;
use crate::app::action::{Action, ViewContext};
use crate::app::components;
use crate::app::prompt_dialog::PromptDialog;
use crate::app::roster::cells::{ROW_HEIGHT, Row};
use crate::app::theme;
use crate::app::widgets::{self, Icon, NumberField};
use crate::base::{Money, RecordId, Result, text};
use crate::character::Gear;
use crate::roster::{Correction, Group, Roster, Treasury, format_item_value};

const MAX_LISTED_RECORDS: usize = 60;
const COUNT_WIDTH: f32 = 60.0;
const BUTTONS_WIDTH: f32 = 146.0;

/// A group's treasury, derived from one roster snapshot.
pub struct TreasuryView {
    pub treasury: Treasury,
    /// The ID and description of the latest records, newest first.
    history: Vec<(RecordId, String)>,
}

fn show_recipient_menu(ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group, item: &Gear) {
    let roster = cx.roster;
    let item_name = text::truncate_for_message(&item.format_summary());
    let mut members: Vec<_> = group.characters(roster).map(|member| roster.view(member)).collect();
    members.retain(|member| member.is_active());
    if members.is_empty() {
        widgets::show_muted(ui, "No member is active.");
    }
    ui.set_max_width(240.0);
    ui.spacing_mut().item_spacing.y = 0.0;
    widgets::show_bounded_scroll_area(ui, "recipients", 320.0, |ui| {
        for member in members {
            let name = text::truncate_for_message(&member.character.display_name());
            let mut button = ui.button(&name).accessible_name(format!("Give to {name}"));
            if let Some(warning) = member.get_magic_item_warning(item) {
                button = button.on_hover_text(warning);
            }
            if button.clicked() {
                let toast = Action::toast(format!("Gave {item_name} to {name}."));
                let edit = roster.build_handout_edit(group, member.character.id, item.id, item.count);
                cx.send(edit.map(|edit| Action::Sequence(vec![Action::edit("Give from the treasury", edit), toast])));
                ui.close();
            }
        }
    });
}

/// Shows a field for the number of units of `item` to give or sell, and returns it. It defaults to all of them.
fn show_count_field(ui: &mut Ui, item: &Gear, name: &str) -> u32 {
    let memory_id = ui.scope_id().with(("count", item.count));
    let mut count = ui.data(|data| data.get_temp(memory_id)).unwrap_or(i64::from(item.count));
    if item.count > 1 {
        let label = format!("How many of {name}");
        let field = NumberField::new(&label, 1..=item.count.into()).with_width(COUNT_WIDTH - 12.0);
        if field.with_live_update().show(ui, &mut count) {
            ui.data_mut(|data| data.insert_temp(memory_id, count));
        }
    }
    count.try_into().unwrap_or(item.count)
}

fn show_item(ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group, item: &Gear) {
    let (roster, mut row) = (cx.roster, Row::new(ui, ROW_HEIGHT));
    let (summary, value) =
        (text::truncate_for_message(&item.format_summary()), format_item_value(item, roster.rules()));
    let label =
        row.add_canvas(row.remaining_width() - COUNT_WIDTH - BUTTONS_WIDTH, &text::join_with_dots([&summary, &value]));
    let centre_y = ROW_HEIGHT / 2.0;
    components::get_gear_icon(item.kind(roster.rules())).draw(&label, 0.0, centre_y, label.colours.muted_text);
    let name_end_x = label.draw_text(
        24.0,
        centre_y,
        label.width() - 24.0,
        &summary,
        theme::bold_font(theme::BODY),
        label.colours.text,
    ) + 32.0;
    let font = theme::regular_font(theme::LABEL);
    label.draw_text(name_end_x, centre_y + 0.5, label.width() - name_end_x, &value, font, label.colours.muted_text);
    let description = item.format_description(roster.rules());
    if !description.is_empty() {
        label.response.on_hover_text(description);
    }

    let name = text::truncate_for_message(&item.display_name());
    let count = show_count_field(&mut row.add_cell(COUNT_WIDTH), item, &name);
    let ui = &mut row.add_cell(BUTTONS_WIDTH);
    ui.spacing_mut().button_padding = vec2(10.0, 4.0);
    let menu = ui.menu_button("Give to…", |ui| show_recipient_menu(ui, cx, group, &item.to_portion(count)));
    menu.response.accessible_name(format!("Give {name}"));
    if ui.button("Sell…").accessible_name(format!("Sell {name}")).clicked() {
        cx.open_form(SplitForm::for_item(roster, group, item.to_portion(count)));
    }
}

fn build_delete_prompt(roster: &Roster, id: RecordId, description: &str) -> Result<Action> {
    let Correction { edit, effects } = roster.delete_treasury_record(id)?;
    let prompt = PromptDialog::new("Delete this record?", format!("{description}\n\n{}", effects.join("\n")));
    Ok(Action::open_form(prompt.with_action("Delete it", Action::edit("Delete a treasury record", edit))))
}

impl TreasuryView {
    pub fn new(roster: &Roster, group: &Group) -> Self {
        let latest_records = roster.iter_treasury_records(group.id).rev().take(MAX_LISTED_RECORDS);
        Self {
            treasury: roster.compute_treasury(group.id),
            history: latest_records.map(|record| (record.id, record.format_description())).collect(),
        }
    }

    fn show_header(&self, ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group) {
        let treasury = &self.treasury;
        let show_buttons = |ui: &mut Ui| {
            let can_split = treasury.coins > Money::ZERO || !treasury.items.is_empty();
            let label = if treasury.items.is_empty() { "Split…" } else { "Sell and split…" };
            if ui.add_enabled(can_split, Button::new(label)).clicked() {
                cx.open_form(SplitForm::for_treasury(cx.roster, group, treasury));
            }
            if ui.add(Icon::Gem.build_button(ui, "Add loot…")).clicked() {
                cx.open_form(LootForm::new(group.clone()));
            }
        };
        widgets::show_split_row(ui, show_buttons, |ui| {
            widgets::show_heading(ui, "Treasury");
            widgets::show_muted(ui, if treasury.is_empty() { "Empty".to_owned() } else { treasury.format_summary() });
        });
    }

    fn show_history(&self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        for (id, description) in &self.history {
            ui.push_id(id, |ui| {
                let show_button = |ui: &mut Ui| {
                    if widgets::show_icon_button(
                        ui,
                        "×",
                        &format!("Delete: {}", text::truncate_for_message(description)),
                    ) {
                        cx.send(build_delete_prompt(cx.roster, *id, description));
                    }
                };
                widgets::show_split_row(ui, show_button, |ui| drop(ui.add(egui::Label::new(description).wrap())));
            });
        }
        if self.history.len() == MAX_LISTED_RECORDS {
            widgets::show_hint(ui, format!("These are the latest {MAX_LISTED_RECORDS} records."));
        }
    }

    pub fn ui(&self, ui: &mut Ui, cx: &mut ViewContext<'_>, group: &Group) {
        self.show_header(ui, cx, group);
        if let Some(warning) = self.treasury.describe_overdraft() {
            widgets::show_warning(ui, warning);
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for item in &self.treasury.items {
                ui.push_id(item.id, |ui| show_item(ui, cx, group, item));
            }
        });
        if !self.history.is_empty() {
            ui.collapsing("Ledger", |ui| self.show_history(ui, cx));
        }
    }
}
