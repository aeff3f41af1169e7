//! The document model: characters, their company and the rules.

mod award;
mod bulk_edit;
mod change_summary;
mod company;
mod correction;
mod document;
mod edit;
mod fields;
mod game_session;
mod gifts;
mod groups;
mod merge;
mod npc;
mod private_fields;
mod required_rules;
mod search;
mod session_deletion;
mod session_records;
mod session_rows;
mod towns;
mod tracking;
mod treasury;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub use award::{AwardRequest, AwardSplit};
pub use bulk_edit::BulkChanges;
pub use company::Company;
pub use correction::Correction;
pub use document::{Document, UndoGroup};
pub use edit::Edit;
pub use game_session::{GameSession, MemberResult, SessionResult};
pub use groups::{Group, GroupId, KnowledgeRow};
pub use merge::{
    CharacterChoice, CharacterMerge, Difference, DifferenceId, DifferenceKind, Merge, MergeChoices, MergeStatus,
    Resolution, SourceMerge,
};
pub use npc::{BatchRequest, Generator, NpcPart, NpcQuery, RerollPart, TemplateExpansion, TemplateRequest};
pub(crate) use private_fields::PrivateField;
pub use required_rules::select_required_rules;
pub use search::{Holder, HolderIndex, SearchHit, SearchIndex, SearchResults};
pub use session_records::{Attendance, EntryTotals, SessionMember, SessionRecord};
pub use session_rows::{EvaluatedExpression, SessionReward, SessionRow};
pub use towns::Town;
pub use treasury::{
    Loot, Sale, SplitRequest, Treasury, TreasuryAction, TreasuryRecord, TreasuryShare, compute_shares,
    format_item_value,
};

use crate::base::{Ancestry, Result, UnknownFields, limits, text};
use crate::character::{Character, CharacterId, CharacterView, HonourAtLevel, RuleToggles, TableRules};
use crate::rules::Rules;

/// The contents of a file. A player's file is a roster of one character. It is modified only through [`Roster::apply`].
#[derive(Clone, Debug, Default)]
pub struct Roster {
    characters: Vec<Arc<Character>>,
    company: Option<Company>,
    /// Sorted by session number and group.
    sessions: Arc<[SessionRecord]>,
    /// The ledger of every group's treasury, sorted by sequence number and ID.
    treasury_records: Arc<[TreasuryRecord]>,
    toggles: RuleToggles,
    rules: Rules,
    /// Tombstones for the characters and companies that were deleted or declined in this roster, which merges do not
    /// propagate, and the ancestry of `sessions` and `treasury_records`.
    ancestry: Ancestry,
    unknown_fields: UnknownFields,
    /// Derived from the company and its members, and cached because every sheet needs it.
    company_honour: Option<HonourAtLevel>,
}

impl Roster {
    /// Creates a validated roster. A duplicate ID, as from a manually copied JSON block, is replaced with a new one.
    pub fn new(
        characters: Vec<Character>,
        company: Option<Company>,
        toggles: RuleToggles,
        rules: Rules,
        unknown_fields: UnknownFields,
    ) -> Result<Self> {
        limits::check_character_count(characters.len())?;
        company.as_ref().map_or(Ok(()), Company::validate)?;
        let mut used_ids = HashSet::with_capacity(characters.len());
        let mut roster = Self {
            characters: Vec::new(),
            company,
            sessions: Arc::default(),
            treasury_records: Arc::default(),
            toggles,
            rules,
            ancestry: Ancestry::default(),
            unknown_fields,
            company_honour: None,
        };
        for (index, mut character) in characters.into_iter().enumerate() {
            character.validate().map_err(|error| error.with_context(text::truncate_for_message(&character.name)))?;
            while !used_ids.insert(character.id) {
                character.id = character.id.derive_copy_id(index);
            }
            character.assign_initial_ids(None);
            roster.characters.push(Arc::new(character));
        }
        roster.company_honour = roster.compute_company_honour();
        Ok(roster)
    }

    pub fn from_characters(characters: Vec<Character>, rules: Rules) -> Result<Self> {
        Self::new(characters, None, RuleToggles::default(), rules, UnknownFields::new())
    }

    pub fn characters(&self) -> &[Arc<Character>] {
        &self.characters
    }

    pub fn company(&self) -> Option<&Company> {
        self.company.as_ref()
    }

    pub fn toggles(&self) -> &RuleToggles {
        &self.toggles
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn ancestry(&self) -> &Ancestry {
        &self.ancestry
    }

    #[must_use]
    pub fn with_ancestry(self, ancestry: Ancestry) -> Self {
        Self { ancestry, ..self }
    }

    pub fn unknown_fields(&self) -> &UnknownFields {
        &self.unknown_fields
    }

    pub fn get(&self, id: CharacterId) -> Option<&Arc<Character>> {
        self.characters.iter().find(|character| character.id == id)
    }

    /// Returns the rules context for a character who is not a company member.
    pub fn table_rules(&self) -> TableRules<'_> {
        TableRules { rules: &self.rules, toggles: &self.toggles, company: None }
    }

    pub fn view<'a>(&'a self, character: &'a Character) -> CharacterView<'a> {
        let is_member = self.company.as_ref().is_some_and(|company| company.members.contains(&character.id));
        TableRules { company: self.company_honour.filter(|_| is_member), ..self.table_rules() }.view(character)
    }

    pub fn views(&self) -> impl Iterator<Item = CharacterView<'_>> {
        self.characters.iter().map(|character| self.view(character))
    }

    /// Returns a roster containing only `ids`, whose sheets are identical to those in this roster. It has the
    /// company's treasury only if it has every member.
    #[must_use]
    pub fn extract_subset(&self, ids: &BTreeSet<CharacterId>) -> Self {
        let characters: Vec<Arc<Character>> =
            self.characters.iter().filter(|character| ids.contains(&character.id)).cloned().collect();
        if characters.len() == self.characters.len() {
            return self.clone();
        }
        let company = self.company.clone().and_then(|mut company| {
            if !company.members.is_subset(ids) {
                company.level_override = self.company_honour.map(|company_honour| company_honour.level);
                company.history.clear();
            }
            company.members.retain(|member| ids.contains(member));
            (!company.members.is_empty()).then_some(company)
        });
        let company_honour = self.company_honour.filter(|_| company.is_some());
        let has_whole_company = self.company.as_ref().is_some_and(|company| company.members.is_subset(ids));
        let party_records = self.iter_treasury_records(GroupId::PARTY);
        Self {
            characters,
            company,
            company_honour,
            sessions: Arc::default(),
            treasury_records: if has_whole_company { party_records.cloned().collect() } else { Arc::default() },
            toggles: self.toggles.clone(),
            rules: self.rules.clone(),
            ancestry: Ancestry::default(),
            unknown_fields: self.unknown_fields.clone(),
        }
    }
}

impl PartialEq for Roster {
    fn eq(&self, other: &Self) -> bool {
        self.characters.len() == other.characters.len()
            && self.characters.iter().zip(&other.characters).all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
            && (Arc::ptr_eq(&self.sessions, &other.sessions) || self.sessions == other.sessions)
            && (Arc::ptr_eq(&self.treasury_records, &other.treasury_records)
                || self.treasury_records == other.treasury_records)
            && self.ancestry == other.ancestry
            && (&self.company, &self.toggles, &self.rules, &self.unknown_fields)
                == (&other.company, &other.toggles, &other.rules, &other.unknown_fields)
    }
}
