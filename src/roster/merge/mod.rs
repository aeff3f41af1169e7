//! Merges other files into a roster: new characters, other copies of existing ones, and the company.
//!
//! A merge is a union by ID, minus the tombstones. Every resolution is recorded in the ancestry of the result, so
//! repeating a merge is idempotent and requires no prompts.

mod character;
mod company;
mod difference;
mod fields;
mod inventory;
mod journal;
mod labels;
mod matching;
mod order;
mod selection;
mod treasury;

use std::sync::Arc;

use rayon::prelude::*;

use self::character::merge_character;
use self::difference::Resolver;
pub use self::difference::{CharacterChoice, Difference, DifferenceId, DifferenceKind, MergeChoices, Resolution};
use super::{Edit, Roster, select_required_rules};
use crate::base::{Error, RecordId, Result, Xp, limits, text};
use crate::character::Character;

/// The status of an incoming character relative to this roster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MergeStatus {
    New,
    /// The character was deleted or declined here before, and is skipped by default.
    Deleted,
    /// The character exists in the roster, and their copy has changes to merge.
    Updated,
    /// The character exists in the roster, and their copy has no changes to merge.
    Unchanged,
}

/// The merge result for one incoming character.
#[derive(Clone, Debug)]
pub struct CharacterMerge {
    /// Their copy.
    pub character: Arc<Character>,
    pub status: MergeStatus,
    pub choice: CharacterChoice,
    pub differences: Vec<Difference>,
    /// A description of each changed total, item count and recalculated entry.
    pub effects: Vec<String>,
    /// The XP that is lost to the freeze only because of the merge.
    pub xp_lost: Xp,
    /// Set if the chosen values are inconsistent.
    pub error: Option<Error>,
}

/// The merge result for one source file.
#[derive(Clone, Debug)]
pub struct SourceMerge {
    pub characters: Vec<CharacterMerge>,
    /// The differences in the company, the treasuries and the session records.
    pub company: Vec<Difference>,
}

/// A preview of merging files into a roster.
#[derive(Clone, Debug)]
pub struct Merge {
    /// One for each file, in order. Each file merges into the result of those before it.
    pub sources: Vec<SourceMerge>,
    /// The merged roster, with our value for each unresolved conflict.
    roster: Result<Roster>,
    has_changes: bool,
}

fn check_resolved(differences: &[Difference]) -> Result<()> {
    let unresolved_differences = differences.iter().filter(|difference| difference.resolution.is_none());
    let labels =
        text::format_list(unresolved_differences.map(|difference| text::truncate_for_message(&difference.label)));
    ensure!(labels.is_empty(), conflict_error!(Merge, "Choose which version to keep: {labels}."));
    Ok(())
}

impl CharacterMerge {
    /// Returns an error if the character is included, and has an unresolved conflict or inconsistent values.
    pub fn check_complete(&self) -> Result<()> {
        if self.choice != CharacterChoice::Include {
            return Ok(());
        }
        check_resolved(&self.differences)
            .and(self.error.clone().map_or(Ok(()), Err))
            .map_err(|error| error.with_context(text::truncate_for_message(&self.character.display_name())))
    }
}

impl Merge {
    /// Returns the merged roster, or an error if a conflict is unresolved.
    pub fn result(&self) -> Result<&Roster> {
        for source in &self.sources {
            source.characters.iter().try_for_each(CharacterMerge::check_complete)?;
            check_resolved(&source.company).map_err(|error| error.with_context("The company"))?;
        }
        self.roster.as_ref().map_err(Clone::clone)
    }

    /// Returns the edit that applies the merge to the roster that it was previewed on.
    pub fn to_edit(&self) -> Result<Edit> {
        Ok(Edit::SetRoster(Box::new(self.result()?.clone())))
    }

    /// Returns `true` if applying the merge would change the roster, even if only by recording a resolution.
    pub fn has_changes(&self) -> bool {
        self.has_changes
    }
}

impl Roster {
    /// Previews merging each of `sources` in turn, under this roster's rules.
    pub fn merge(&self, sources: &[Self], choices: &MergeChoices) -> Merge {
        let (mut roster, mut reports, mut first_error) = (self.clone(), Vec::new(), None);
        for (source_index, source) in sources.iter().enumerate() {
            let source_id = RecordId::default().derive_occurrence(source_index);
            let previous_roster = roster.clone();
            let mut characters = roster.merge_characters(source, source_id, choices);
            first_error = first_error.or(roster.reconcile_merged_gifts(&mut characters).err());
            let mut resolver = Resolver::new(choices, source_id);
            first_error = first_error.or(roster.merge_company(source, &mut resolver).err());
            let is_same_campaign =
                characters.iter().any(|report| matches!(report.status, MergeStatus::Updated | MergeStatus::Unchanged));
            // A file whose characters are all added brings its treasuries with them.
            let is_whole_file = characters.iter().all(|report| report.choice == CharacterChoice::Include);
            let should_merge_ledger = is_same_campaign || is_whole_file;
            first_error = first_error
                .or(roster.merge_treasuries(&previous_roster, source, should_merge_ledger, &mut resolver).err());
            if is_same_campaign {
                first_error = first_error.or(roster.merge_sessions(source, &mut resolver).err());
            }
            roster.company_honour = roster.compute_company_honour();
            reports.push(SourceMerge { characters, company: resolver.differences });
        }
        let has_changes = roster != *self;
        let roster = first_error.map_or(limits::check_character_count(roster.characters.len()), Err).map(|()| roster);
        Merge { sources: reports, roster, has_changes }
    }

    /// Reconciles every gift, and adds the changes to the effects in `reports`.
    fn reconcile_merged_gifts(&mut self, reports: &mut [CharacterMerge]) -> Result<()> {
        let ids = self.characters.iter().map(|character| character.id).collect();
        for (id, effect) in self.reconcile_gifts(ids)? {
            if let Some(report) = reports.iter_mut().find(|report| report.character.id == id) {
                report.effects.push(format!("After correcting gifts: {effect}"));
            }
        }
        Ok(())
    }

    /// Previews one incoming character, whose copy here is `ours`. Also returns the merged character, if it differs.
    fn preview_character(
        &self,
        ours: Option<&Character>,
        theirs: &Arc<Character>,
        mut resolver: Resolver<'_>,
    ) -> (CharacterMerge, Option<Arc<Character>>) {
        let is_deleted = ours.is_none() && self.ancestry.deleted.contains(&theirs.id.tombstone_id());
        let mut report = CharacterMerge {
            character: theirs.clone(),
            status: if is_deleted { MergeStatus::Deleted } else { MergeStatus::New },
            choice: if is_deleted { CharacterChoice::Skip } else { CharacterChoice::Include },
            differences: Vec::new(),
            effects: Vec::new(),
            xp_lost: Xp::ZERO,
            error: None,
        };
        let Some(ours) = ours else { return (report, None) };
        let mut merged_character = None;
        if *ours != **theirs {
            match merge_character(&self.view(ours), theirs, &mut resolver) {
                Ok(merged) if merged.character == *ours => {}
                Ok(merged) => {
                    (report.effects, report.xp_lost) = (merged.effects, merged.xp_lost);
                    merged_character = Some(Arc::new(merged.character));
                }
                Err(error) => report.error = Some(error),
            }
        }
        report.differences = resolver.differences;
        let is_unchanged = report.differences.is_empty() && report.effects.is_empty() && report.error.is_none();
        report.status = if is_unchanged { MergeStatus::Unchanged } else { MergeStatus::Updated };
        (report, merged_character)
    }

    fn merge_characters(&mut self, source: &Self, source_id: RecordId, choices: &MergeChoices) -> Vec<CharacterMerge> {
        let index_by_id = self.build_id_index();
        let previews = source.characters.par_iter().map(|theirs| {
            let ours = index_by_id.get(&theirs.id).map(|index| &*self.characters[*index]);
            self.preview_character(ours, theirs, Resolver::new(choices, source_id.derive(theirs.id.to_string())))
        });
        let (mut reports, mut copies) = (Vec::new(), Vec::new());
        for (mut report, merged_character) in previews.collect::<Vec<_>>() {
            let id = report.character.id;
            report.choice = choices.characters.get(&id).copied().unwrap_or(report.choice);
            match (index_by_id.get(&id), report.choice, merged_character) {
                (Some(index), CharacterChoice::Include, Some(merged)) => self.characters[*index] = merged,
                (Some(_), CharacterChoice::AddCopy, _) => copies.push((*report.character).clone()),
                (Some(_), ..) => {}
                (None, CharacterChoice::Skip, _) => drop(self.ancestry.deleted.insert(id.tombstone_id())),
                (None, ..) => {
                    self.ancestry.deleted.remove(&id.tombstone_id());
                    self.characters.push(report.character.clone());
                }
            }
            reports.push(report);
        }
        let copies = self.assign_unique_ids(copies);
        self.characters.extend(copies.into_iter().map(Arc::new));
        reports
    }

    /// Describes each difference between this roster's rules and those of `theirs`, one per line.
    pub fn describe_rule_differences(&self, theirs: &Self) -> Vec<String> {
        let [our_toggles, their_toggles] = [self, theirs].map(|roster| serde_json::json!(roster.toggles));
        let mut lines = Vec::new();
        for (name, value) in their_toggles.as_object().into_iter().flatten() {
            if value.is_boolean() && !name.starts_with("offer_") && our_toggles[name] != *value {
                lines.push(format!("{name}: turned {}", if *value == true { "on" } else { "off" }));
            }
        }
        if self.rules != theirs.rules {
            // An exported file has only the rules that its characters need, so the rest is not compared.
            let [our_rules, their_rules] = [&self.rules, &theirs.rules]
                .map(|rules| select_required_rules(rules, &theirs.characters).unwrap_or_else(|_| rules.clone()));
            lines.extend(our_rules.diff(&their_rules).iter().map(ToString::to_string));
        }
        lines
    }
}
