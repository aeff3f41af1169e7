//! A form that gives items to a member of the party, or of the giver's group.

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::widgets;
use crate::base::{RecordId, Result, text};
use crate::character::{Character, CharacterId};
use crate::roster::{GroupId, Roster};

const ROW_HEIGHT: f32 = 28.0;

pub struct GiftForm {
    giver_id: CharacterId,
    item_id: RecordId,
    count: u32,
    candidates: Vec<(CharacterId, String)>,
    recipient_id: Option<CharacterId>,
}

/// Returns the ID and name of each other member of the party, or of the group of `giver`.
pub fn list_companions(roster: &Roster, giver: &Character) -> Vec<(CharacterId, String)> {
    let (party_ids, group_id) = (roster.party_ids(), GroupId::from_name(&giver.group));
    let is_companion = |character: &Character| {
        party_ids.contains(&character.id) || group_id.is_some() && GroupId::from_name(&character.group) == group_id
    };
    let companions = roster.characters().iter().filter(|character| character.id != giver.id && is_companion(character));
    companions.map(|character| (character.id, text::truncate_for_message(&character.display_name()))).collect()
}

impl GiftForm {
    pub fn new(roster: &Roster, giver: &Character, item_id: RecordId, count: u32) -> Self {
        Self { giver_id: giver.id, item_id, count, candidates: list_companions(roster, giver), recipient_id: None }
    }
}

impl Form for GiftForm {
    fn title(&self) -> String {
        "Give to".to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Give"]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        ensure!(!self.candidates.is_empty(), "No companion is in this file. Ask the GM to record the gift.");
        widgets::show_virtual_list(ui, "recipients", ROW_HEIGHT, &self.candidates, |ui, (id, name)| {
            ui.radio_value(&mut self.recipient_id, Some(*id), name);
        });
        let recipient_id = self.recipient_id.ok_or_else(|| user_error!("Select a recipient."))?;
        let edit = cx.roster.build_gift_edit(self.giver_id, recipient_id, self.item_id, self.count)?;
        Ok(Action::edit("Give an item", edit))
    }
}
