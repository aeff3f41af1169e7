//! An index of the characters who have each study, sage ability, spell, item and skill.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::base::text;
use crate::character::CharacterView;
use crate::roster::Roster;
use crate::rules::{RuleEntry, RuleKind, Thresholds};

/// A character who has a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    /// The character's index in the roster.
    pub index: usize,
    /// Points for a study or an ability, the caster level for a spell, percent for a skill, and the count for an item.
    pub amount: i64,
}

impl Holder {
    /// Formats `amount` with the unit for `kind`.
    pub fn format_amount(self, kind: RuleKind) -> String {
        match kind {
            RuleKind::Study | RuleKind::Ability => text::format_plural(self.amount, "point"),
            RuleKind::Spell => format!("caster level {}", self.amount),
            RuleKind::Skill => format!("{}%", self.amount),
            RuleKind::Item => format!("× {}", text::format_number(self.amount)),
        }
    }
}

/// The holders of every rule in one roster. Building it reads each character once, and a query reads none.
pub struct HolderIndex {
    /// By kind and name, each sorted by descending amount. An ability has only the holders who do not get it from a
    /// study's own list.
    holders: HashMap<RuleKind, HashMap<String, Vec<Holder>>>,
    thresholds: Thresholds,
}

impl HolderIndex {
    pub fn new(roster: &Roster) -> Self {
        let mut holder_index = Self { holders: HashMap::default(), thresholds: roster.rules().knowledge.thresholds };
        for (index, view) in roster.views().enumerate() {
            holder_index.add_character(index, &view);
        }
        for holders in holder_index.holders.values_mut().flat_map(HashMap::values_mut) {
            holders.sort_by_key(|holder| Reverse(holder.amount));
        }
        holder_index
    }

    /// Records that the character at `index` has `amount` of a rule. Item counts are summed; otherwise the highest
    /// amount is retained.
    fn add_holder(&mut self, kind: RuleKind, name: &str, index: usize, amount: i64) {
        if amount <= 0 {
            return;
        }
        let by_name = self.holders.entry(kind).or_default();
        let Some(holders) = by_name.get_mut(name) else {
            by_name.insert(name.to_owned(), vec![Holder { index, amount }]);
            return;
        };
        match holders.last_mut().filter(|last_holder| last_holder.index == index) {
            Some(last_holder) if kind == RuleKind::Item => last_holder.amount += amount,
            Some(last_holder) => last_holder.amount = last_holder.amount.max(amount),
            None => holders.push(Holder { index, amount }),
        }
    }

    fn add_character(&mut self, index: usize, view: &CharacterView<'_>) {
        for (study, points) in view.state.studies.iter() {
            self.add_holder(RuleKind::Study, study, index, points.get());
        }
        for (ability, (points, _)) in view.single_abilities() {
            self.add_holder(RuleKind::Ability, &ability, index, points.get());
        }
        for custom in
            view.character.custom_abilities.iter().filter(|custom| view.get_status(&custom.study) >= custom.status)
        {
            self.add_holder(RuleKind::Ability, &custom.name, index, view.state.points(&custom.study).get());
        }
        for (skill, percent) in &view.state.skills {
            self.add_holder(RuleKind::Skill, skill, index, percent.get());
        }
        for spell in &view.character.known_spells {
            self.add_holder(RuleKind::Spell, &spell.name, index, view.compute_caster_level(&spell.list).get());
        }
        for gear in &view.character.gear {
            if let Some((item, _)) = gear.lookup_item(view.rules) {
                self.add_holder(RuleKind::Item, item, index, gear.count.into());
            }
            if let Some((magic_item, _)) = gear.lookup_magic_item(view.rules) {
                self.add_holder(RuleKind::Item, magic_item, index, gear.count.into());
            }
        }
    }

    fn get_direct_holders(&self, kind: RuleKind, name: &str) -> &[Holder] {
        self.holders.get(&kind).and_then(|by_name| by_name.get(name)).map_or(&[], Vec::as_slice)
    }

    /// Returns the characters who have `entry`, by descending amount.
    pub fn find_holders(&self, entry: &RuleEntry) -> Vec<Holder> {
        let mut holders = self.get_direct_holders(entry.kind, &entry.name).to_vec();
        let source_count = usize::from(!holders.is_empty()) + entry.unlocking_studies.len();
        for (study, status) in &entry.unlocking_studies {
            let min_points = self.thresholds.min_points(*status);
            let students = self.get_direct_holders(RuleKind::Study, study).iter();
            holders.extend(students.take_while(|holder| holder.amount >= min_points.get()));
        }
        if source_count > 1 {
            holders.sort_unstable_by_key(|holder| (holder.index, Reverse(holder.amount)));
            holders.dedup_by_key(|holder| holder.index);
            holders.sort_by_key(|holder| Reverse(holder.amount));
        }
        holders
    }
}
