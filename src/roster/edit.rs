//! The edit operations on a roster.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use rayon::iter::Either;
use rayon::prelude::*;

use super::{AwardRequest, Company, Roster, SessionRecord, TreasuryRecord};
use crate::base::{Error, RecordId, RecordTime, Result, limits};
use crate::character::{
    CatalogueMatch, Character, CharacterId, Entry, ItemUse, LevelUpRequest, RuleToggles, TableRules,
};
use crate::dice::SeededRng;
use crate::rules::Rules;

/// One change to a roster.
pub enum Edit {
    /// Adds characters without replacing any. A character whose ID is already in use gets a new ID.
    Insert(Vec<Character>),
    /// Applies a closure to one character's state at the time the edit is applied.
    Modify(CharacterId, Box<dyn FnOnce(&mut Character) + Send>),
    /// Replaces each character that has the same ID.
    Replace(Vec<Character>),
    /// Appends entries to journals.
    AppendEntries(Vec<(CharacterId, Entry)>),
    /// Records an award for each eligible recipient.
    Award(Box<AwardRequest>),
    /// Deletes characters and removes them from the company.
    Remove(BTreeSet<CharacterId>),
    /// Creates or updates the company, or deletes it if `None`.
    SetCompany(Option<Box<Company>>),
    /// Stores session records, replacing any with the same number and group.
    SetSessions(Vec<SessionRecord>),
    /// Adds records to the treasuries' ledger.
    AddTreasuryRecords(Vec<TreasuryRecord>),
    /// Removes one record from that ledger.
    RemoveTreasuryRecord(RecordId),
    SetToggles(RuleToggles),
    SetRules(Rules),
    /// Applies the edits in order, atomically.
    Batch(Vec<Edit>),
    /// Replaces the roster with one that has already recorded its own changes, such as the result of a merge.
    SetRoster(Box<Roster>),
    /// Applies the edit, and records this time on the entries that it adds.
    Timed(RecordTime, Box<Edit>),
}

impl Edit {
    /// Returns an edit that creates or updates the company.
    pub fn set_company(company: Company) -> Self {
        Self::SetCompany(Some(Box::new(company)))
    }

    /// Returns the edit with `time` as the time of the entries that it adds.
    #[must_use]
    pub fn with_time(self, time: RecordTime) -> Self {
        Self::Timed(time, Box::new(self))
    }

    /// Creates an edit that applies `change` to the character `id`.
    pub fn modify_character(id: CharacterId, change: impl FnOnce(&mut Character) + Send + 'static) -> Self {
        Self::Modify(id, Box::new(change))
    }

    /// Creates an edit that replaces the character with the same ID.
    pub fn replace_character(character: Character) -> Self {
        Self::Replace(vec![character])
    }

    /// Creates an edit that appends `entry` to the journal of the character `id`.
    pub fn append_entry(id: CharacterId, entry: Entry) -> Self {
        Self::AppendEntries(vec![(id, entry)])
    }

    /// Creates an edit that records `item_use` for the character `id`, and applies its healing and its effect.
    pub fn use_item(id: CharacterId, item_use: &ItemUse) -> Self {
        let (healed_hit_points, effect) = (item_use.healed_hit_points, item_use.effect.clone());
        Self::Batch(vec![
            Self::append_entry(id, item_use.entry.clone()),
            Self::modify_character(id, move |character| {
                character.heal(healed_hit_points);
                if let Some(effect) = effect {
                    character.add_effect(effect);
                }
            }),
        ])
    }
}

impl Roster {
    /// Returns a new roster with `edit` applied, sharing unchanged characters. `self` is unmodified on error.
    pub fn apply(&self, edit: Edit) -> Result<Self> {
        let (time, edit) = match edit {
            Edit::Timed(time, edit) => (Some(time), *edit),
            edit => (None, edit),
        };
        // A merge has already recorded its own changes.
        if let Edit::SetRoster(roster) = edit {
            return Ok(*roster);
        }
        let mut roster = self.clone();
        let mut index_by_id = roster.build_id_index();
        roster.apply_in_place(edit, &mut index_by_id)?;
        roster.track_changes(self, time);
        roster.update_treasuries(&[self]);
        roster.company_honour = roster.compute_company_honour();
        Ok(roster)
    }

    /// Returns `new_characters` with the IDs that [`Edit::Insert`] would assign, for callers that need them in advance.
    pub fn assign_unique_ids(&self, mut new_characters: Vec<Character>) -> Vec<Character> {
        let mut used_ids: HashSet<CharacterId> = self.characters.iter().map(|character| character.id).collect();
        for character in &mut new_characters {
            while !used_ids.insert(character.id) {
                character.id = character.id.derive_copy_id(used_ids.len());
            }
        }
        new_characters
    }

    pub(super) fn build_id_index(&self) -> HashMap<CharacterId, usize> {
        self.characters.iter().enumerate().map(|(index, character)| (character.id, index)).collect()
    }

    fn apply_in_place(&mut self, edit: Edit, index_by_id: &mut HashMap<CharacterId, usize>) -> Result<()> {
        let find_index =
            |id| index_by_id.get(&id).copied().ok_or_else(|| user_error!("That character is no longer in the roster."));
        match edit {
            Edit::Insert(characters) => {
                for character in self.assign_unique_ids(characters) {
                    character.validate()?;
                    index_by_id.insert(character.id, self.characters.len());
                    self.characters.push(Arc::new(character));
                }
                limits::check_character_count(self.characters.len())?;
            }
            Edit::Modify(id, change) => {
                let character = Arc::make_mut(&mut self.characters[find_index(id)?]);
                change(character);
                character.validate()?;
            }
            Edit::Replace(characters) => {
                characters.par_iter().try_for_each(Character::validate)?;
                let ids = characters.iter().map(|character| character.id).collect();
                for character in characters {
                    let index = find_index(character.id)?;
                    self.characters[index] = Arc::new(character);
                }
                self.reconcile_gifts(ids)?;
            }
            Edit::AppendEntries(entries) => {
                let mut entries_by_index: BTreeMap<usize, Vec<Entry>> = BTreeMap::new();
                for (id, entry) in entries {
                    entries_by_index.entry(find_index(id)?).or_default().push(entry);
                }
                let updated_characters = entries_by_index.into_par_iter().map(|(index, entries)| {
                    let mut character = (*self.characters[index]).clone();
                    for entry in entries {
                        character.record_entry(entry, &self.rules);
                    }
                    character.validate().map(|()| (index, Arc::new(character)))
                });
                for (index, character) in updated_characters.collect::<Result<Vec<_>>>()? {
                    self.characters[index] = character;
                }
            }
            Edit::Award(request) => {
                self.apply_in_place(Edit::AppendEntries(self.build_award_entries(&request)?), index_by_id)?;
            }
            Edit::Remove(ids) => {
                self.archive_sessions(&ids)?;
                self.ancestry.deleted.extend(ids.iter().map(|id| id.tombstone_id()));
                self.characters.retain(|character| !ids.contains(&character.id));
                if let Some(company) = &mut self.company {
                    company.members.retain(|member| !ids.contains(member));
                }
                *index_by_id = self.build_id_index();
            }
            Edit::SetCompany(company) => {
                let company = company.map(|company| *company);
                company.as_ref().map_or(Ok(()), Company::validate)?;
                if let (Some(old), Some(new)) = (&self.company, &company) {
                    self.archive_sessions(&(&old.members - &new.members))?;
                }
                self.company = company;
            }
            Edit::SetSessions(records) => self.store_sessions(records)?,
            Edit::AddTreasuryRecords(records) => self.add_treasury_records(records)?,
            Edit::RemoveTreasuryRecord(id) => self.remove_treasury_record(id),
            Edit::SetToggles(toggles) => self.toggles = toggles,
            Edit::SetRules(rules) => self.rules = rules,
            Edit::SetRoster(roster) => {
                *self = *roster;
                *index_by_id = self.build_id_index();
            }
            Edit::Timed(_, edit) => self.apply_in_place(*edit, index_by_id)?,
            Edit::Batch(edits) => edits.into_iter().try_for_each(|edit| self.apply_in_place(edit, index_by_id))?,
        }
        Ok(())
    }

    pub(super) fn par_iter_selected<'a>(
        &'a self,
        ids: &'a BTreeSet<CharacterId>,
    ) -> impl ParallelIterator<Item = &'a Character> {
        self.characters.par_iter().map(|character| &**character).filter(|character| ids.contains(&character.id))
    }

    /// Builds an edit that adds a copy of each character in `ids`.
    pub fn build_duplicate_edit(&self, ids: &BTreeSet<CharacterId>, rng: &mut SeededRng) -> Edit {
        let salt = rng.next_u64() as usize;
        let make_copy = |original: &Character| Character {
            id: original.id.derive_copy_id(salt),
            name: format!("{} (copy)", original.name),
            ..original.clone()
        };
        Edit::Insert(self.par_iter_selected(ids).map(make_copy).collect())
    }

    /// Builds an edit that adds `tag` to each character in `ids`, or removes it if `should_add` is `false`.
    pub fn build_tag_edit(&self, ids: &BTreeSet<CharacterId>, tag: &str, should_add: bool) -> Result<Edit> {
        let tag = tag.trim();
        ensure!(!tag.is_empty(), "Enter a tag.");
        let build_edit = |id: &CharacterId| {
            let tag = tag.to_owned();
            Edit::modify_character(*id, move |character| {
                character.tags.retain(|existing_tag| existing_tag.to_lowercase() != tag.to_lowercase());
                if should_add {
                    character.tags.push(tag);
                }
            })
        };
        Ok(Edit::Batch(ids.iter().map(build_edit).collect()))
    }

    /// Builds an edit that generates a face for each character with neither a face nor a picture.
    pub fn build_missing_faces_edit(&self, rng: &mut SeededRng) -> Edit {
        let add_face = |character: &Arc<Character>| Character {
            face: Some(self.view(character).generate_face(rng)),
            ..Character::clone(character)
        };
        Edit::Replace(self.characters.iter().filter(|character| !character.has_portrait()).map(add_face).collect())
    }

    /// Builds an edit that grants a level to each eligible character in `ids`, following their plans and choosing
    /// their new spells. Also returns the name and error of each skipped character.
    pub fn build_level_grant_edit(
        &self,
        ids: &BTreeSet<CharacterId>,
        rng: &mut SeededRng,
    ) -> (Edit, Vec<(String, Error)>) {
        let seed = rng.next_u64();
        let (grants, skipped_characters): (Vec<_>, _) = self.par_iter_selected(ids).partition_map(|character| {
            let (view, rng) = (self.view(character), &mut SeededRng::from_stream(seed, character.id.into()));
            let request = LevelUpRequest { choices: view.suggest_choices(rng), ..LevelUpRequest::default() };
            match view.roll_level_up(&request, rng) {
                Ok(gain) => {
                    let entry = Entry::Level(Arc::new(gain));
                    let spells = view.with_state(&view.state.with_entry(&entry)).suggest_spells(rng);
                    Either::Left((character.id, entry, spells))
                }
                Err(error) => Either::Right((character.display_name(), error)),
            }
        });
        let (mut entries, mut edits) = (Vec::new(), Vec::new());
        for (id, entry, spells) in grants {
            entries.push((id, entry));
            if !spells.is_empty() {
                edits.push(Edit::modify_character(id, |character| character.known_spells.extend(spells)));
            }
        }
        edits.insert(0, Edit::AppendEntries(entries));
        (Edit::Batch(edits), skipped_characters)
    }

    fn toggles_with_adventuring(&self) -> RuleToggles {
        RuleToggles { adventuring: true, should_offer_adventuring: false, ..self.toggles.clone() }
    }

    /// Previews the changes that enabling the adventuring rules would make to each affected character.
    pub fn preview_catalogue_matches(&self) -> Vec<CatalogueMatch> {
        let table_rules = TableRules { toggles: &self.toggles_with_adventuring(), ..self.table_rules() };
        let match_character = |character: &Character| {
            let catalogue_match = self.view(character).match_to_catalogue(table_rules);
            (!catalogue_match.changes.is_empty() || catalogue_match.character != *character).then_some(catalogue_match)
        };
        self.characters.par_iter().filter_map(|character| match_character(character)).collect()
    }

    /// Builds one edit that enables the adventuring rules and applies the catalogue matches.
    pub fn build_enable_adventuring_edit(&self) -> Edit {
        let characters = self
            .preview_catalogue_matches()
            .into_iter()
            .map(|catalogue_match| Edit::replace_character(catalogue_match.character));
        Edit::Batch(characters.chain([Edit::SetToggles(self.toggles_with_adventuring())]).collect())
    }
}
