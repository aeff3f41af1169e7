//! The structure of the sidebar's list: the party, towns with their groups, other groups, and which are expanded.

use std::collections::BTreeSet;

use crate::app::roster::roster_table::CharacterOrder;
use crate::roster::{Group, GroupId, Roster};

/// A header in the list, with the characters directly under it.
pub struct Section {
    /// `None` for the characters in no group.
    pub id: Option<GroupId>,
    /// The town that contains the section.
    pub town_id: Option<GroupId>,
    pub name: String,
    pub members: Vec<usize>,
    /// The number of characters, including those in a town's groups.
    pub total_count: usize,
}

impl From<Group> for Section {
    fn from(Group { id, name, member_indices: members, .. }: Group) -> Self {
        Self { id: Some(id), town_id: None, name, total_count: members.len(), members }
    }
}

/// Returns the sections: the party, each town followed by its groups, the other groups, then the remaining characters.
pub fn build_sections(roster: &Roster, order: CharacterOrder) -> Vec<Section> {
    let mut sections = vec![Section::from(roster.party_group())];
    sections.retain(|party| !party.members.is_empty() || roster.company().is_some());
    for town in roster.list_towns() {
        sections.push(Section { members: town.ungrouped_indices.clone(), ..town.residents.clone().into() });
        for group in &town.groups {
            let (town_id, name) = (Some(town.residents.id), town.format_group_name(group));
            sections.push(Section { town_id, name, ..group.clone().into() });
        }
    }
    let listed_ids: BTreeSet<GroupId> = sections.iter().filter_map(|section| section.id).collect();
    sections
        .extend(roster.list_groups().into_iter().filter(|group| !listed_ids.contains(&group.id)).map(Section::from));

    let mut is_listed = vec![false; roster.characters().len()];
    for index in sections.iter().flat_map(|section| &section.members) {
        is_listed[*index] = true;
    }
    let members: Vec<usize> = (0..is_listed.len()).filter(|index| !is_listed[*index]).collect();
    if !members.is_empty() {
        let name = "In no group".to_owned();
        sections.push(Section { id: None, town_id: None, name, total_count: members.len(), members });
    }
    if order.is_sorted() {
        let ranks = order.compute_ranks(roster);
        for section in &mut sections {
            section.members.sort_by_key(|index| ranks[*index]);
        }
    }
    sections
}

/// One row of the list.
#[derive(Clone, Copy, PartialEq)]
pub enum SidebarRow {
    /// An index among the sections.
    Header(usize),
    /// A roster index.
    Character(usize),
}

/// A visible row.
pub struct ListedRow {
    /// The index in the list.
    pub index: usize,
    pub row: SidebarRow,
    /// Whether the row belongs to a group inside a town.
    pub is_nested: bool,
}

/// The sections toggled from their default state. Towns and named groups default to collapsed, and the rest to
/// expanded.
#[derive(Clone, Default, PartialEq)]
pub struct CollapseState(BTreeSet<Option<GroupId>>);

impl CollapseState {
    pub fn is_expanded(&self, id: Option<GroupId>) -> bool {
        id.is_none_or(|id| id == GroupId::PARTY) != self.0.contains(&id)
    }

    pub fn toggle_group(&mut self, id: Option<GroupId>) {
        if !self.0.remove(&id) {
            self.0.insert(id);
        }
    }

    pub fn expand_group(&mut self, id: Option<GroupId>) {
        if !self.is_expanded(id) {
            self.toggle_group(id);
        }
    }

    /// Returns `true` unless `section` is in a collapsed town.
    fn is_header_visible(&self, section: &Section) -> bool {
        section.town_id.is_none_or(|id| self.is_expanded(Some(id)))
    }

    pub fn are_members_visible(&self, section: &Section) -> bool {
        self.is_header_visible(section) && self.is_expanded(section.id)
    }

    /// Expands the town that contains `section`, if any.
    pub fn reveal_header(&mut self, section: &Section) {
        if section.town_id.is_some() {
            self.expand_group(section.town_id);
        }
    }

    /// Returns the visible rows.
    pub fn list_rows(&self, sections: &[Section]) -> Vec<ListedRow> {
        let mut rows = Vec::new();
        for (index, section) in sections.iter().enumerate().filter(|(_, section)| self.is_header_visible(section)) {
            let is_nested = section.town_id.is_some();
            rows.push((SidebarRow::Header(index), is_nested));
            if self.is_expanded(section.id) {
                rows.extend(section.members.iter().map(|member| (SidebarRow::Character(*member), is_nested)));
            }
        }
        rows.into_iter().enumerate().map(|(index, (row, is_nested))| ListedRow { index, row, is_nested }).collect()
    }
}
