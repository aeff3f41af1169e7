//! A form that sells a treasury's items, and splits the proceeds and its coins among the members.

use std::collections::BTreeSet;

use egui::Ui;

use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::widgets::{self, NumberField};
use crate::base::{Money, Result, text};
use crate::character::{Character, CharacterId, CharacterStatus, Gear, GearKind};
use crate::roster::{Group, Roster, Sale, SplitRequest, Treasury, compute_shares};

/// The maximum number of members that are listed. Any others keep their default selection.
const MAX_LISTED_MEMBERS: usize = 60;

/// An item that can be sold.
struct SaleRow {
    item: Gear,
    is_selected: bool,
    /// The price of all its units.
    price: Option<Money>,
}

impl SaleRow {
    fn new(roster: &Roster, item: Gear, is_selected: bool) -> Self {
        Self { price: item.compute_value(roster.rules(), item.count), item, is_selected }
    }

    /// Shows the row, and returns the sale if it is selected.
    fn show(&mut self, ui: &mut Ui) -> Option<Result<Sale>> {
        let name = text::truncate_for_message(&self.item.format_summary());
        let (label, was_selected) = (format!("Price of {name}"), self.is_selected);
        widgets::show_columns(ui, &[0.0, 136.0], |ui, column_index| {
            if column_index == 0 {
                ui.checkbox(&mut self.is_selected, format!("Sell {name}"));
            } else {
                let field = NumberField::for_money(&label).with_placeholder("price");
                ui.add_enabled_ui(was_selected, |ui| field.show_optional(ui, &mut self.price));
            }
        });
        let price = self.price.ok_or_else(|| user_error!("Enter the price of {name}."));
        self.is_selected.then(|| price.map(|price| Sale { item_id: self.item.id, count: self.item.count, price }))
    }
}

pub struct SplitForm {
    group: Group,
    rows: Vec<SaleRow>,
    /// The coins to split, or `None` if the form offers none.
    coins: Option<Money>,
    recipient_ids: BTreeSet<CharacterId>,
    /// Whether the proceeds stay in the treasury.
    should_keep_proceeds: bool,
}

impl SplitForm {
    fn new(roster: &Roster, group: &Group, rows: Vec<SaleRow>, coins: Option<Money>) -> Self {
        let recipient_ids = roster.collect_default_recipients(group);
        Self { group: group.clone(), rows, coins, recipient_ids, should_keep_proceeds: false }
    }

    /// Creates a form that sells `item`, with its count.
    pub fn for_item(roster: &Roster, group: &Group, item: Gear) -> Self {
        Self::new(roster, group, vec![SaleRow::new(roster, item, true)], None)
    }

    /// Creates a form for all of `treasury`, in which the coins and the valuables are selected.
    pub fn for_treasury(roster: &Roster, group: &Group, treasury: &Treasury) -> Self {
        let build_row =
            |item: &Gear| SaleRow::new(roster, item.clone(), item.kind(roster.rules()) == GearKind::Valuable);
        let coins = Some(treasury.coins).filter(|coins| *coins > Money::ZERO);
        Self::new(roster, group, treasury.items.iter().map(build_row).collect(), coins)
    }

    /// Shows a checkbox and the share of each member. Returns the part of `total` that is paid.
    fn show_recipients(&mut self, ui: &mut Ui, roster: &Roster, total: Money) -> Money {
        let members: Vec<&Character> = self.group.characters(roster).collect();
        let recipients: Vec<&Character> =
            members.iter().copied().filter(|member| self.recipient_ids.contains(&member.id)).collect();
        let shares = compute_shares(total, &recipients);
        for member in members.into_iter().take(MAX_LISTED_MEMBERS) {
            let note = match roster.view(member).status() {
                CharacterStatus::Dead => " (dead)",
                CharacterStatus::Retired => " (retired)",
                CharacterStatus::Active if member.is_henchman => " (henchman, half a share)",
                CharacterStatus::Active => "",
            };
            let share = shares.iter().find(|share| share.character_id == member.id);
            let mut is_selected = self.recipient_ids.contains(&member.id);
            let label = format!("{}{note}", text::truncate_for_message(&member.display_name()));
            widgets::show_split_row(
                ui,
                |ui| drop(share.map(|share| widgets::show_bold(ui, share.money.to_string()))),
                |ui| drop(ui.checkbox(&mut is_selected, label)),
            );
            if is_selected {
                self.recipient_ids.insert(member.id);
            } else {
                self.recipient_ids.remove(&member.id);
            }
        }
        shares.iter().map(|share| share.money).sum()
    }

    fn has_sales(&self) -> bool {
        self.rows.iter().any(|row| row.is_selected)
    }
}

impl Form for SplitForm {
    fn title(&self) -> String {
        if self.rows.is_empty() { "Split the coins" } else { "Sell and split" }.to_owned()
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec![match (self.has_sales(), self.should_keep_proceeds) {
            (true, true) => "Sell",
            (true, false) => "Sell and split",
            (false, _) => "Split",
        }]
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        ui.spacing_mut().item_spacing.y = 4.0;
        let sales: Vec<Result<Sale>> =
            self.rows.iter_mut().filter_map(|row| ui.push_id(row.item.id, |ui| row.show(ui)).inner).collect();
        self.should_keep_proceeds &= self.has_sales();
        if self.has_sales() {
            ui.checkbox(&mut self.should_keep_proceeds, "Keep the proceeds in the treasury");
        }
        let mut request = SplitRequest { sales: sales.iter().flatten().copied().collect(), ..SplitRequest::default() };
        let mut summary = format!("{} is in the treasury.", request.compute_total());
        if !self.should_keep_proceeds {
            if let Some(coins) = &mut self.coins {
                widgets::show_columns(ui, &[0.0, 136.0], |ui, column_index| match column_index {
                    0 => drop(ui.horizontal(|ui| ui.label("Coins from the treasury"))),
                    _ => drop(NumberField::for_money("Coins to split").show(ui, coins)),
                });
                request.coins = *coins;
            }
            ui.separator();
            let total = request.compute_total().max(Money::ZERO);
            let paid = self.show_recipients(ui, cx.roster, total);
            request.recipient_ids.clone_from(&self.recipient_ids);
            summary = format!("Split {paid}.");
            if paid < total {
                widgets::show_hint(ui, format!("{} does not divide, and stays in the treasury.", total - paid));
            }
            ensure!(!self.recipient_ids.is_empty(), "Select at least one character to share it.");
        }
        sales.into_iter().try_for_each(|sale| sale.map(drop))?;
        let edit = cx.roster.build_split_edit(&self.group, &request)?;
        Ok(Action::Sequence(vec![Action::edit(self.button_labels()[0], edit), Action::toast(summary)]))
    }
}
