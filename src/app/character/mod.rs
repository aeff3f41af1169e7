//! The character screen: the header, the tab bar and the selected tab.

mod advancement;
pub mod adventuring;
pub mod alignment;
pub mod correction;
mod details;
pub mod entry_forms;
mod equipment;

mod freeform_equipment;
mod gift_form;
mod header;
pub mod honour;
mod journal;
mod journal_form;
mod knowledge;
pub mod knowledge_forms;
pub mod planning;
mod play;
pub mod school;
mod skills;
pub mod spells;
mod study;
mod test_roller;

use std::collections::HashMap;

use egui::Ui;

use self::equipment::EquipmentTab;
use self::journal::JournalTab;
use self::knowledge::KnowledgeTab;
use self::play::{PlayTab, RollLog};
use self::test_roller::TestRoller;
use super::action::{Action, ViewContext};
use super::roster::print::PrintScreen;
use super::route::{Route, Tab};
use super::widgets::{self, COMPACT_LAYOUT_WIDTH};
use crate::character::{Character, CharacterId, CharacterView};
use crate::roster::Edit;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FocusTarget {
    /// The selected tab in the tab bar.
    TabBar,
    /// The first control in the selected tab.
    TabContent,
}

#[derive(Default)]
pub struct CharacterScreen {
    current_id: Option<CharacterId>,
    play: PlayTab,
    roll_logs: HashMap<CharacterId, RollLog>,
    knowledge: KnowledgeTab,
    roller: TestRoller,
    equipment: EquipmentTab,
    journal: JournalTab,
    sheet: PrintScreen,
    /// The focus target requested by a command, consumed on the next frame.
    pub pending_focus: Option<FocusTarget>,
}

fn show_tab_bar(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, mut selected_tab: Tab) {
    let tabs: Vec<(Tab, &str)> = Tab::list_available(view).into_iter().map(|tab| (tab, tab.label(view))).collect();
    if widgets::show_tabs(ui, &mut selected_tab, &tabs) {
        cx.send(Action::Navigate(Route::Character(view.character.id, selected_tab)));
    }
}

impl CharacterScreen {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, tab: Tab) {
        let id = view.character.id;
        if self.current_id.replace(id) != Some(id) {
            (self.play, self.knowledge, self.roller, self.equipment) = Default::default();
        }
        header::ui(ui, cx, view);
        widgets::begin_region(ui);
        let focus_target = self.pending_focus.take();
        if focus_target == Some(FocusTarget::TabBar) {
            widgets::focus_next(ui);
        }
        show_tab_bar(ui, cx, view, tab);
        widgets::begin_region(ui);
        if focus_target == Some(FocusTarget::TabContent) {
            widgets::focus_next(ui);
        }
        ui.push_id((id, tab), |ui| match tab {
            Tab::Knowledge => self.knowledge.ui(ui, cx, view),
            Tab::Journal => self.journal.ui(ui, cx, view),
            Tab::Sheet => self.sheet.show_for_character(ui, cx, id),
            Tab::Play => self.play.ui(ui, cx, view, self.roll_logs.entry(id).or_default()),
            Tab::Details => widgets::show_scroll_area(ui, "tab", |ui| details::ui(ui, cx, view)),
            Tab::Advancement => widgets::show_scroll_area(ui, "tab", |ui| advancement::ui(ui, cx, view)),
            Tab::Skills => widgets::show_scroll_area(ui, "tab", |ui| skills::ui(ui, cx, view, &mut self.roller)),
            Tab::Inventory => self.equipment.ui(ui, cx, view),
        });
    }
}

impl ViewContext<'_> {
    /// Lets `body` edit a copy of the character's non-journal fields, and sends an edit if the copy changed.
    pub(super) fn edit_fields(
        &mut self,
        ui: &mut Ui,
        label: &str,
        view: &CharacterView<'_>,
        body: impl FnOnce(&mut Ui, &mut Self, &mut Character),
    ) {
        let mut character_copy = view.character.clone();
        body(ui, self, &mut character_copy);
        if character_copy != *view.character {
            // Preserve the current journal, in case the same frame also records an entry.
            let edit = Edit::modify_character(character_copy.id, move |character| {
                *character = Character { journal: character.journal.clone(), ..character_copy }
            });
            self.send_text_edit(ui, label, edit);
        }
    }
}
