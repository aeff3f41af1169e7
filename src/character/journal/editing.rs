//! Deletes and edits journal entries, and describes the effects of each change.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::replay::{RecordedEntry, Replay};
use crate::base::{Fame, HitPoints, Honour, Level, Money, RecordId, Result, Xp, check_range, limits, text};
use crate::character::entry::{Act, Gift, ItemAction, Transaction};
use crate::character::equipment::transaction::check_price;
use crate::character::{Character, CharacterView, Entry, Gear, Journal, State};

/// The giver's half of each gift, by gift ID. Two copies of a roster give the same gift the same ID, so there is one for
/// each occurrence, oldest first.
pub type GivenTransactions<'a> = BTreeMap<RecordId, VecDeque<&'a Transaction>>;

/// The editable values of an entry. `None` leaves a value unchanged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntryEdit {
    /// XP before bonuses, honour, fame or hit points. For coins and for a price, copper pieces.
    pub amount: Option<i64>,
    pub reason: Option<String>,
}

/// A character after a change to its journal.
#[derive(Clone, Debug)]
pub struct CorrectedCharacter {
    pub character: Character,
    /// A description of each changed total, item count and later entry.
    pub effects: Vec<String>,
}

impl Entry {
    /// Returns the current values of the entry, with `None` for each one that cannot be edited.
    pub fn editable_values(&self) -> EntryEdit {
        let (amount, reason) = match self {
            Self::Award(award) => (Some(award.base.get()), &award.reason),
            Self::Honour(change) => (Some(change.amount.get()), &change.reason),
            Self::Fame(change) => (Some(change.amount.get()), &change.reason),
            Self::HitPoints(change) => (Some(change.amount.get()), &change.reason),
            Self::Coins(coins) => (coins.treasury_record_id.is_none().then(|| coins.to_money().get()), &coins.reason),
            Self::Items(transaction) => {
                let has_price = matches!(transaction.action, ItemAction::Bought | ItemAction::Sold);
                (has_price.then(|| transaction.price().get()), &transaction.reason)
            }
            Self::Act(act) => (None, &act.reason),
            Self::Created(_)
            | Self::Paper(_)
            | Self::Level(_)
            | Self::Points(_)
            | Self::School(_)
            | Self::Skill(_)
            | Self::Weapon(_)
            | Self::Amended(_)
            | Self::Atonement(_) => return EntryEdit::default(),
        };
        EntryEdit { amount, reason: Some(reason.clone()) }
    }

    fn set_reason(&mut self, new_reason: &str) -> Result<()> {
        let reason = match self {
            Self::Award(award) => &mut award.reason,
            Self::Honour(change) => &mut change.reason,
            Self::Fame(change) => &mut change.reason,
            Self::HitPoints(change) => &mut change.reason,
            Self::Coins(coins) => &mut coins.reason,
            Self::Items(transaction) => &mut transaction.reason,
            Self::Act(act) => &mut act.reason,
            _ => return Err(user_error!("This entry has no reason to edit.")),
        };
        new_reason.trim().clone_into(reason);
        Ok(())
    }

    /// Sets the amount. `prior_view` is the character just before the entry.
    fn set_amount(&mut self, amount: i64, prior_view: &CharacterView<'_>) -> Result<()> {
        let money = Money::new(amount);
        let is_money = matches!(self, Self::Coins(_) | Self::Items(_));
        let whole_amount = if is_money { money.to_gold().get() } else { amount };
        check_range("The amount", whole_amount, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT)?;
        ensure!(amount != 0 || matches!(self, Self::Items(_)), "The amount must not be 0. Delete the entry instead.");
        match self {
            Self::Award(award) => {
                award.base = Xp::new(amount);
                if amount < 0 {
                    award.bonuses.clear();
                }
                let percent = award.bonuses.iter().fold(100i32, |sum, bonus| sum.saturating_add(bonus.percent));
                let total = award.base.percent(percent).max(Xp::ZERO);
                prior_view.clamp_award(award, total);
            }
            Self::Honour(change) => change.amount = Honour::new(amount),
            Self::Fame(change) => change.amount = Fame::new(amount),
            Self::HitPoints(change) => change.amount = HitPoints::new(amount),
            Self::Coins(coins) if coins.treasury_record_id.is_some() => {
                return Err(user_error!(
                    "The amount of a share is fixed. Delete the entry to return it to the treasury."
                ));
            }
            Self::Coins(coins) => (coins.amount, coins.copper) = (money.to_gold(), money.copper_remainder()),
            Self::Items(transaction) if matches!(transaction.action, ItemAction::Bought | ItemAction::Sold) => {
                check_price(money)?;
                transaction.set_price(money);
            }
            _ => return Err(user_error!("This entry has no amount to edit.")),
        }
        Ok(())
    }
}

impl Character {
    /// Describes each total and item count that differs in `updated`: `XP 1,251 → 1,351`.
    pub(crate) fn describe_changed_totals(&self, updated: &Self) -> Vec<String> {
        let (old_state, new_state) = (self.state(), updated.state());
        let mut lines = Vec::new();
        macro_rules! describe_totals {
            ($($label:literal: $field:ident),*) => {$(
                if old_state.$field != new_state.$field {
                    lines.push(format!("{} {} → {}", $label, old_state.$field, new_state.$field));
                }
            )*};
        }
        describe_totals!(
            "Level": level, "XP": xp, "Hit points": hit_points, "Honour": honour, "Fame": fame_gained,
            "Purse": purse, "Alignment": alignment
        );
        let mut counts: BTreeMap<RecordId, (&Gear, u32, u32)> =
            self.gear.iter().map(|row| (row.id, (row, row.count, 0))).collect();
        for row in &updated.gear {
            counts.entry(row.id).or_insert((row, 0, 0)).2 = row.count;
        }
        let changed_counts = counts.into_values().filter(|(_, old_count, new_count)| old_count != new_count);
        let mut item_lines: Vec<String> = changed_counts
            .map(|(row, old_count, new_count)| {
                format!("{} {old_count} → {new_count}", text::truncate_for_message(&row.display_name()))
            })
            .collect();
        item_lines.sort();
        lines.append(&mut item_lines);
        lines
    }
}

/// Returns the number of units that `journal` gives away without owning them.
fn count_missing_gifts(journal: &Journal) -> u64 {
    let gifts = journal.iter_transactions().filter(|transaction| transaction.action == ItemAction::Given);
    gifts.flat_map(|gift| gift.missing.values()).map(|count| u64::from(*count)).sum()
}

impl CharacterView<'_> {
    /// Returns the journal index of the level that can be reverted.
    pub fn find_last_level_index(&self) -> Result<usize> {
        ensure!(self.state.level > Level::FIRST, "Level 1 cannot be reverted.");
        let paper_error =
            || user_error!("Level {} was entered from paper, so it has no recorded rolls.", self.state.level);
        let latest_gain = self.state.latest_level().ok_or_else(paper_error)?;
        let entries = self.character.journal.entries();
        let is_latest = |entry: &Entry| matches!(entry, Entry::Level(gain) if Arc::ptr_eq(gain, latest_gain));
        let index = entries.iter().rposition(is_latest).ok_or_else(paper_error)?;
        ensure!(
            !entries[index..]
                .iter()
                .any(|entry| matches!(entry, Entry::Atonement(_) | Entry::Act(Act { loss: Some(_), .. }))),
            "The level cannot be reverted: a later loss or atonement depends on it."
        );
        Ok(index)
    }

    /// Returns the journal without its last level and that level's training.
    pub fn revert_last_level(&self) -> Result<Journal> {
        Ok(self.delete_entry(self.find_last_level_index()?)?.character.journal)
    }

    fn get_entry(&self, index: usize) -> Result<&Entry> {
        self.character.journal.entries().get(index).ok_or_else(|| user_error!("The journal entry no longer exists."))
    }

    /// Returns an error if the entry at `index` is of a kind that cannot be deleted. [`Self::delete_entry`] also
    /// validates the result.
    pub fn check_deletable(&self, index: usize) -> Result<()> {
        let entry = self.get_entry(index)?;
        ensure!(
            !matches!(entry, Entry::Created(_) | Entry::Paper(_)),
            "The character creation entry cannot be deleted."
        );
        if let Entry::Level(_) = entry {
            ensure!(self.find_last_level_index()? == index, "Only the last level can be reverted.");
        }
        Ok(())
    }

    /// Returns the character without the entry at `index`.
    pub fn delete_entry(&self, index: usize) -> Result<CorrectedCharacter> {
        self.check_deletable(index)?;
        self.replace_entry(index, None).map_err(|error| error.with_context("Cannot delete the entry"))
    }

    /// Returns the character with `edit` applied to the entry at `index`.
    pub fn edit_entry(&self, index: usize, edit: &EntryEdit) -> Result<CorrectedCharacter> {
        let mut entry = self.get_entry(index)?.clone();
        if let Some(reason) = &edit.reason {
            entry.set_reason(reason)?;
        }
        if let Some(amount) = edit.amount.filter(|amount| Some(*amount) != entry.editable_values().amount) {
            let mut prior_state = State::default();
            self.character.journal.entries()[..index].iter().for_each(|earlier_entry| prior_state.apply(earlier_entry));
            entry.set_amount(amount, &self.with_state(&prior_state))?;
        }
        self.replace_entry(index, Some(&entry)).map_err(|error| error.with_context("Cannot edit the entry"))
    }

    /// Replays the journal with `replacement`, or nothing, in place of the entry at `replaced_index`.
    fn replace_entry(&self, replaced_index: usize, replacement: Option<&Entry>) -> Result<CorrectedCharacter> {
        let mut replay = Replay::new(self, self.character.compute_opening_counts());
        for (index, recorded_entry) in self.character.journal.to_recorded_entries().into_iter().enumerate() {
            let entry = if index == replaced_index { replacement } else { Some(recorded_entry.entry) };
            if let Some(entry) = entry {
                replay.push_entry(recorded_entry.stamp, &RecordedEntry { entry, ..recorded_entry }, None)?;
            }
        }
        self.validate_corrected_journal(&replay.journal)?;
        self.finish_replay(replay)
    }

    /// Returns the character with the charges and the shortfall of `given_transactions` in each received gift, or
    /// `None` if the entries already agree.
    pub(crate) fn update_received_gifts(
        &self,
        mut given_transactions: GivenTransactions<'_>,
    ) -> Result<Option<CorrectedCharacter>> {
        let mut update_entry = |entry: &Entry| {
            let Entry::Items(transaction) = entry else { return None };
            let gift = transaction.gift.as_ref().filter(|_| transaction.action == ItemAction::Received)?;
            let given_transaction = given_transactions.get_mut(&gift.id)?.pop_front()?;
            let gift = Gift { withheld: given_transaction.list_shortfall(), ..gift.clone() };
            let mut updated_transaction = Transaction { gift: Some(gift), ..transaction.clone() };
            for (item, given_item) in updated_transaction.items.iter_mut().zip(&given_transaction.items) {
                item.charges = item.charges.map(|charge_count| given_item.charges.unwrap_or(charge_count));
            }
            (updated_transaction != *transaction).then_some(Entry::Items(updated_transaction))
        };
        let indexed_entries = self.character.journal.entries().iter().enumerate();
        let updated_entries: BTreeMap<usize, Entry> =
            indexed_entries.filter_map(|(index, entry)| Some((index, update_entry(entry)?))).collect();
        if updated_entries.is_empty() {
            return Ok(None);
        }
        let mut replay = Replay::new(self, self.character.compute_opening_counts());
        for (index, recorded_entry) in self.character.journal.to_recorded_entries().into_iter().enumerate() {
            let entry = updated_entries.get(&index).unwrap_or(recorded_entry.entry);
            replay.push_entry(recorded_entry.stamp, &RecordedEntry { entry, ..recorded_entry }, None)?;
        }
        self.finish_replay(replay).map(Some)
    }

    fn finish_replay(&self, mut replay: Replay<'_>) -> Result<CorrectedCharacter> {
        let gear = replay.inventory.build_gear(self.character.gear.iter().cloned(), &[&self.character.journal]);
        let character = Character { gear, journal: replay.journal, ..self.character.clone() };
        character.validate()?;
        let mut effects = self.character.describe_changed_totals(&character);
        effects.append(&mut replay.notes);
        Ok(CorrectedCharacter { character, effects })
    }

    /// Returns an error if `journal` violates a constraint that the current journal satisfies.
    fn validate_corrected_journal(&self, journal: &Journal) -> Result<()> {
        let new_state = journal.state();
        ensure!(new_state.purse >= self.state.purse.min(Money::ZERO), "its coins have already been spent.");
        ensure!(
            count_missing_gifts(journal) <= count_missing_gifts(&self.character.journal),
            "its items have since been given away. Delete that gift first."
        );
        ensure!(
            new_state.hit_points > HitPoints::ZERO || new_state.hit_points >= self.state.hit_points,
            "Max HP would fall to 0."
        );
        let has_level_xp = |state: &State| state.xp >= self.class_rules.xp_threshold(state.level);
        ensure!(
            has_level_xp(new_state) || !has_level_xp(self.state),
            "XP would fall below the minimum for level {}.",
            new_state.level
        );
        Ok(())
    }
}
