//! A form that adds loot to a treasury between sessions.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::widgets;
use crate::base::Result;
use crate::roster::{Group, Loot};

pub const LOOT_PLACEHOLDER: &str = "3 gems 50 gp, a long sword +1, 2 potions…";
pub const LOOT_HINT: &str = "Separate things with commas. A value is for each one, unless you write “total”.";

pub struct LootForm {
    group: Group,
    input: String,
}

impl LootForm {
    pub fn new(group: Group) -> Self {
        Self { group, input: String::new() }
    }
}

impl Form for LootForm {
    fn title(&self) -> String {
        "Add loot".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Add to the treasury"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        widgets::show_labelled(ui, "Coins, gems and items", |ui| {
            widgets::show_text_input(ui, "Coins, gems and items", LOOT_PLACEHOLDER, f32::INFINITY, &mut self.input)
        });
        widgets::show_hint(ui, LOOT_HINT);
        let loot = Loot::parse(&self.input, cx.roster.rules())?;
        if !loot.is_empty() {
            ui.label(loot.format_summary());
        }
        Ok(Action::edit("Add loot", cx.roster.build_loot_edit(&self.group, loot)?))
    }
}
