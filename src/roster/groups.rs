//! Character groups, such as a town watch. A group is defined only by the name that its members share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{Edit, Roster};
use crate::base::collation::{self, SortKey};
use crate::base::{Points, Result, limits, stable_hash, text};
use crate::character::{Character, CharacterId};

/// A hash of a group's name, normalised for case and spacing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroupId(u64);

impl GroupId {
    /// The company, or all player characters if there is no company.
    pub const PARTY: Self = Self(0);

    /// Returns the ID for `name`, or `None` if it is blank.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::from_seeded_name(1, name)
    }

    /// Returns the ID for the town `name`, which differs from that of a group of the same name.
    pub fn from_town_name(name: &str) -> Option<Self> {
        Self::from_seeded_name(2, name)
    }

    fn from_seeded_name(seed: u64, name: &str) -> Option<Self> {
        let name = collapse_whitespace(name);
        (!name.is_empty()).then(|| Self(stable_hash(seed, collation::normalise_nfc(&name.to_lowercase()).as_bytes())))
    }
}

/// Collapses the whitespace in `input`, and checks its length. `noun` names the kind of group in the error.
pub(super) fn parse_group_name(noun: &str, input: &str) -> Result<String> {
    let name = collapse_whitespace(input);
    ensure!(
        name.chars().count() <= limits::MAX_NAME_CHARS,
        limit_error!("The {noun} name exceeds the maximum length of {} characters.", limits::MAX_NAME_CHARS)
    );
    Ok(name)
}

fn collapse_whitespace(name: &str) -> String {
    text::join(name.split_whitespace(), " ")
}

/// A named subset of a roster.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub id: GroupId,
    pub name: String,
    /// Roster indices, in ascending order.
    pub member_indices: Vec<usize>,
    /// Whether the members are all the residents of a town.
    pub is_town: bool,
}

/// One row of the group knowledge table.
#[derive(Clone, Debug, PartialEq)]
pub struct KnowledgeRow {
    /// The name of a study or single ability.
    pub name: String,
    /// The roster index and points of each member who has any, by descending points.
    pub member_points: Vec<(usize, Points)>,
}

impl Group {
    /// Iterates over the members. `roster` must be the one that the group was built from.
    pub fn characters<'a>(&'a self, roster: &'a Roster) -> impl Iterator<Item = &'a Character> {
        self.member_indices.iter().filter_map(|index| roster.characters.get(*index)).map(|character| &**character)
    }

    /// Collects the members' IDs, in order.
    pub fn collect_ids<C: FromIterator<CharacterId>>(&self, roster: &Roster) -> C {
        self.characters(roster).map(|character| character.id).collect()
    }

    /// Builds a row for each study and single ability in which a member has points, by descending top score.
    pub fn build_knowledge_rows(&self, roster: &Roster) -> Vec<KnowledgeRow> {
        let mut member_points: BTreeMap<&str, Vec<(usize, Points)>> = BTreeMap::new();
        for (index, character) in self.member_indices.iter().zip(self.characters(roster)) {
            let state = character.state();
            let studies = state.studies.iter().map(|(study, points)| (&**study, *points));
            let abilities = state.abilities.iter().map(|(ability, (points, _))| (&**ability, *points));
            for (name, points) in studies.chain(abilities).filter(|(_, points)| *points > Points::ZERO) {
                member_points.entry(name).or_default().push((*index, points));
            }
        }
        let mut rows = Vec::new();
        for (name, mut member_points) in member_points {
            member_points.sort_by_key(|(_, points)| Reverse(*points));
            rows.push(KnowledgeRow { name: name.to_owned(), member_points });
        }
        rows.sort_by_key(|row| Reverse(row.member_points.first().map(|(_, points)| *points)));
        rows
    }
}

impl Roster {
    /// Returns the named groups in alphabetical order. Each uses its first member's spelling of the name.
    pub fn list_groups(&self) -> Vec<Group> {
        let mut id_cache: HashMap<&str, Option<GroupId>> = HashMap::new();
        let mut groups: BTreeMap<GroupId, Group> = BTreeMap::new();
        for (index, character) in self.characters.iter().enumerate() {
            if let Some(id) = *id_cache.entry(&character.group).or_insert_with(|| GroupId::from_name(&character.group))
            {
                let create_group = || Group {
                    id,
                    name: collapse_whitespace(&character.group),
                    member_indices: Vec::new(),
                    is_town: false,
                };
                groups.entry(id).or_insert_with(create_group).member_indices.push(index);
            }
        }
        let mut groups: Vec<Group> = groups.into_values().collect();
        groups.sort_by_cached_key(|group| SortKey::new(&group.name));
        groups
    }

    /// Returns [`Self::party_ids`] as a group, which may be empty.
    pub fn party_group(&self) -> Group {
        let party = self.party_ids();
        let members = (0..self.characters.len()).filter(|index| party.contains(&self.characters[*index].id));
        let name = self.company.as_ref().map_or_else(|| "The party".to_owned(), |company| company.display_name());
        Group { id: GroupId::PARTY, name, member_indices: members.collect(), is_town: false }
    }

    /// Returns the group or town `id`, or `None` if it is a named group with no members.
    pub fn get_group(&self, id: GroupId) -> Option<Group> {
        if id == GroupId::PARTY {
            Some(self.party_group())
        } else {
            let find_town = || self.list_towns().into_iter().map(|town| town.residents).find(|town| town.id == id);
            self.list_groups().into_iter().find(|group| group.id == id).or_else(find_town)
        }
    }

    /// Returns the new ID of the group that was `old_id` in `previous_roster`, if all its members have since moved to
    /// one other group.
    pub fn find_renamed_group(&self, previous_roster: &Self, old_id: GroupId) -> Option<GroupId> {
        if self.get_group(old_id).is_some() {
            return None;
        }
        let member_ids: BTreeSet<CharacterId> = previous_roster.get_group(old_id)?.collect_ids(previous_roster);
        let members = self.characters.iter().filter(|character| member_ids.contains(&character.id));
        let mut new_ids = members.map(|member| GroupId::from_name(&member.group));
        let first_id = new_ids.next()?;
        first_id.filter(|_| new_ids.all(|id| id == first_id))
    }

    /// Finds the town, group or company named `input`, in that order. An exact match takes precedence over one that
    /// ignores punctuation and accents.
    pub fn find_group(&self, input: &str) -> Result<Group> {
        let towns = self.list_towns().into_iter().map(|town| town.residents);
        let mut groups: Vec<Group> = towns.chain(self.list_groups()).collect();
        if self.company.is_some() {
            groups.push(self.party_group());
        }
        ensure!(!groups.is_empty(), "This file has no groups.");
        let exact_match = groups.iter().find(|group| GroupId::from_name(&group.name) == GroupId::from_name(input));
        let search_key = collation::fold_accents(input);
        let fuzzy_match =
            groups.iter().find(|group| !search_key.is_empty() && collation::fold_accents(&group.name) == search_key);
        if let Some(group) = exact_match.or(fuzzy_match) {
            return Ok(group.clone());
        }
        let error = text::find_by_name("group", input, groups.iter().map(|group| &group.name)).err();
        Err(error.unwrap_or_else(|| user_error!("Unknown group “{}”.", text::truncate_for_message(input))))
    }
}

impl Edit {
    /// Creates an edit that sets the group of each character in `ids` to `name`, or clears it if `name` is blank.
    /// Applied to all members, it renames the group.
    pub fn set_group(ids: &BTreeSet<CharacterId>, name: &str) -> Result<Self> {
        let name = parse_group_name("group", name)?;
        let build_edit = |id: &CharacterId| {
            let name = name.clone();
            Self::modify_character(*id, move |character| character.group = name)
        };
        Ok(Self::Batch(ids.iter().map(build_edit).collect()))
    }
}
