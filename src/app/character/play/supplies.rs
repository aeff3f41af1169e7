//! The Supplies panel: ammunition, light, potions, wands and daily powers, each with a counter and a Use button.

use egui::{Ui, vec2};

use super::{CONTROL_HEIGHT, RollLog, build_small_button, show_panel, use_compact_spacing};
use crate::app::action::{Action, ViewContext};
use crate::app::components::get_gear_icon;
use crate::app::theme;
use crate::app::widgets::{self, Canvas, Icon};
use crate::base::{RecordId, Result, text};
use crate::character::{CharacterView, PowerCounter};
use crate::dice::FaceRecorder;
use crate::roster::Edit;

const USE_BUTTON_WIDTH: f32 = 44.0;
const NAME_X: f32 = 23.0;

struct SupplyRow<'a> {
    icon: Icon,
    name: &'a str,
    description: &'a str,
    counter: String,
    is_available: bool,
}

impl SupplyRow<'_> {
    /// Returns whether Use was clicked.
    fn show(&self, ui: &mut Ui) -> bool {
        let response = ui.horizontal(|ui| {
            let size = vec2(ui.available_width() - USE_BUTTON_WIDTH - ui.spacing().item_spacing.x, CONTROL_HEIGHT);
            let row = Canvas::new_graphic(ui, size, "", false);
            let (colours, y) = (row.colours, CONTROL_HEIGHT / 2.0);
            let colour = if self.is_available { colours.text } else { colours.muted_text };
            self.icon.draw(&row, 0.0, y, colours.muted_text);
            let counter_width =
                row.draw_text_right(size.x - 3.0, y, &self.counter, theme::bold_font(theme::LABEL), colour);
            let right_x = size.x - counter_width - 14.0;
            let name_width =
                row.draw_text(NAME_X, y, right_x - NAME_X, self.name, theme::regular_font(theme::BODY), colour);
            let (x, font) = (NAME_X + name_width + 7.0, theme::regular_font(theme::SMALL));
            if right_x - x > 60.0 {
                row.draw_text(x, y + 1.0, right_x - x, self.description, font, colours.muted_text);
            }
            let button = build_small_button("Use").min_size(vec2(USE_BUTTON_WIDTH, 0.0));
            let button = ui.add_enabled(self.is_available, button);
            let button = button.accessible_name(format!("Use {}: {}", self.name, self.counter));
            if !self.description.is_empty() {
                for response in [&row.response, &button] {
                    widgets::show_tooltip(response, |ui| drop(ui.label(self.description)));
                }
            }
            button.clicked()
        });
        response.inner
    }
}

/// Builds one undo step that uses the item `item_id`, heals, and starts its effect. Logs any roll.
fn use_supply(
    ui: &Ui,
    cx: &mut ViewContext<'_>,
    view: &CharacterView<'_>,
    log: &mut RollLog,
    item_id: RecordId,
) -> Result<Action> {
    let mut recorder = FaceRecorder::new(cx.rng);
    let item_use = view.use_item(item_id, &mut recorder)?;
    let edit = Action::edit(&format!("Use {}", item_use.name), Edit::use_item(view.character.id, &item_use));
    match item_use.to_roll_report(recorder.faces) {
        Some(report) => log.push(ui.ctx(), report),
        // A toast would cover the Use buttons, and the counter already shows the change.
        None => widgets::announce(ui.ctx(), format!("Used {}", item_use.name)),
    }
    Ok(Action::Sequence([edit].into_iter().chain(item_use.warning.map(Action::toast)).collect()))
}

fn show_power(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, power: &PowerCounter) {
    let row = SupplyRow {
        icon: Icon::Magic,
        name: &power.name,
        description: &power.description,
        counter: format!("{} of {}", power.remaining_uses, power.daily_uses),
        is_available: power.remaining_uses > 0,
    };
    if row.show(ui) {
        widgets::announce(ui.ctx(), format!("{}: {} left", power.name, power.remaining_uses - 1));
        let label = format!("Use {}", text::truncate_for_message(&power.name));
        let name = power.name.clone();
        cx.edit_character(&label, view.character.id, move |character| character.use_power(&name));
    }
}

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog, powers: &[PowerCounter]) {
    let supplies = view.list_supplies();
    if !view.toggles.adventuring || supplies.is_empty() && powers.is_empty() {
        return;
    }
    show_panel(ui, "Supplies", if powers.is_empty() { "" } else { "A rest refills daily powers" }, |ui| {
        use_compact_spacing(ui);
        ui.spacing_mut().item_spacing.y = 3.0;
        for supply in &supplies {
            let counter = match supply.charges {
                Some(charge_count) => text::format_plural(charge_count, "charge"),
                None => format!("× {}", text::format_number(supply.count.into())),
            };
            let row = SupplyRow {
                icon: get_gear_icon(supply.kind),
                name: &supply.name,
                description: &supply.description,
                counter,
                is_available: supply.remaining_use_count() > 0,
            };
            if ui.push_id(supply.item_id, |ui| row.show(ui)).inner {
                let action = use_supply(ui, cx, view, log, supply.item_id);
                cx.send(action);
            }
        }
        for power in powers {
            show_power(ui, cx, view, power);
        }
    });
}
