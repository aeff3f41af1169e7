//! Merges two copies of the company and of the session records. A player's copy may have only some members, no history and a fixed level.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::difference::{Difference, DifferenceKind, Resolution, Resolver};
use super::fields::FieldMerger;
use crate::base::{Honour, Level, RecordId, Result, text};
use crate::roster::fields::{SESSIONS_KEY, parse_fields};
use crate::roster::{Company, Roster, SessionRecord};

type LevelOverride = Option<Level>;

fn is_same_company(ours: &Company, theirs: &Company) -> bool {
    !ours.members.is_disjoint(&theirs.members) || text::normalise_name(&ours.name) == text::normalise_name(&theirs.name)
}

/// Returns `true` if the merged honour is the common starting value plus the merged history. That needs both histories
/// to be complete, so it is used only where the ancestry of the total cannot decide.
fn should_sum_history(ours: &Company, theirs: &Company) -> bool {
    let has_own_change = |company: &Company, other: &Company| !other.history.starts_with(&company.history);
    let has_ancestry = [ours, theirs].iter().any(|company| company.ancestry.replaced.contains_key("honour"));
    ours.starting_honour() == theirs.starting_honour()
        && (!has_ancestry || has_own_change(ours, theirs) && has_own_change(theirs, ours))
}

/// Returns the level override to use for both copies, or `None` if it merges as an ordinary field. A partial copy
/// stores the level of the whole company; that level is updated from a more complete copy and is never applied to one.
fn select_level(ours: &Company, theirs: &Company, their_level: LevelOverride) -> Option<LevelOverride> {
    let has_more_members = |company: &Company, other: &Company| company.members.len() > other.members.len();
    let has_ancestry = [ours, theirs].iter().any(|company| company.ancestry.replaced.contains_key("level"));
    match (ours.level_override, theirs.level_override) {
        (_, Some(_)) if has_more_members(ours, theirs) => Some(ours.level_override),
        (Some(_), _) if has_more_members(theirs, ours) => Some(their_level),
        (Some(_), Some(_)) if !has_ancestry => Some(their_level),
        _ => None,
    }
}

fn merge_copies(
    ours: &Company,
    theirs: &Company,
    level: Option<LevelOverride>,
    resolver: &mut Resolver<'_>,
) -> Result<Company> {
    let should_sum_history = should_sum_history(ours, theirs);
    let [our_fields, their_fields] = [ours, theirs].map(|company| {
        let honour = if should_sum_history { ours.honour } else { company.honour };
        Company { honour, level_override: level.unwrap_or(company.level_override), ..company.clone() }.to_fields()
    });
    let mut merger = FieldMerger { our_ancestry: &ours.ancestry, their_ancestry: &theirs.ancestry, resolver };
    let mut company: Company = parse_fields(merger.merge_fields(&our_fields, &their_fields))?;
    if should_sum_history {
        let change: Honour = company.history.iter().map(|change| change.amount).sum();
        company.honour = (ours.starting_honour() + change).max(Honour::ZERO);
    }
    for side in [ours, theirs] {
        company.record_ancestor(&Company { level_override: level.unwrap_or(side.level_override), ..side.clone() });
    }
    company.validate().map(|()| company)
}

impl Roster {
    /// Merges the company of `source` into ours, or adopts it if we have none. A different company is ignored.
    pub(super) fn merge_company(&mut self, source: &Self, resolver: &mut Resolver<'_>) -> Result<()> {
        let Some(complete) = &source.company else { return Ok(()) };
        let our_ids = self.build_id_index();
        let mut theirs = complete.clone();
        theirs.members.retain(|id| our_ids.contains_key(id));
        let their_level = if theirs.members == complete.members {
            complete.level_override
        } else {
            source.company_honour.map(|standing| standing.level)
        };
        match &self.company {
            Some(ours) if is_same_company(ours, &theirs) && *ours != theirs => {
                let level = select_level(ours, complete, their_level);
                let company = merge_copies(ours, &theirs, level, resolver)?;
                self.replace_member_ids_with_names(&mut resolver.differences);
                self.company = Some(company);
            }
            None if !theirs.members.is_empty() && !self.ancestry.deleted.contains(&theirs.tombstone_id()) => {
                let summary = format!("{}, with honour {}", theirs.display_name(), theirs.honour);
                let label = "Company".to_owned();
                let difference =
                    Difference::new(RecordId::default(), DifferenceKind::Incoming, label, String::new(), summary);
                if resolver.resolve(difference) == Resolution::Theirs {
                    self.company = Some(Company { level_override: their_level, ..theirs });
                } else {
                    self.ancestry.deleted.insert(theirs.tombstone_id());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Merges the session records of `source` into ours.
    pub(super) fn merge_sessions(&mut self, source: &Self, resolver: &mut Resolver<'_>) -> Result<()> {
        if source.sessions.is_empty() && !source.ancestry.replaced.contains_key(SESSIONS_KEY) {
            return Ok(());
        }
        let previous_roster = self.clone();
        let mut merger = FieldMerger { our_ancestry: &self.ancestry, their_ancestry: &source.ancestry, resolver };
        let fields = merger.merge_fields(&self.to_fields(), &source.to_fields());
        let mut records: BTreeMap<String, Vec<SessionRecord>> = parse_fields(fields)?;
        self.sessions = Arc::default();
        self.store_sessions(records.remove(SESSIONS_KEY).unwrap_or_default())?;
        self.record_replaced_sessions(&previous_roster);
        self.record_replaced_sessions(source);
        Ok(())
    }

    /// Replaces each character ID in `differences` with the character's name.
    fn replace_member_ids_with_names(&self, differences: &mut [Difference]) {
        let index_by_id = self.build_id_index();
        for text in differences.iter_mut().flat_map(|difference| [&mut difference.ours, &mut difference.theirs]) {
            if let Some(index) = text.parse().ok().filter(|_| text.len() == 16).and_then(|id| index_by_id.get(&id)) {
                *text = self.characters[*index].display_name();
            }
        }
    }
}
