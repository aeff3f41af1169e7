//! Towns: named sets of groups. Like a group, a town is defined only by the name that its members share.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::groups::parse_group_name;
use super::{Edit, Group, GroupId, Roster};
use crate::base::collation::SortKey;
use crate::base::{Result, text};
use crate::character::CharacterId;

/// A town, with the groups inside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Town {
    /// Every resident, as one group.
    pub residents: Group,
    /// The town's groups, in alphabetical order.
    pub groups: Vec<Group>,
    /// The roster indices of the residents who are in no group.
    pub ungrouped_indices: Vec<usize>,
}

impl Town {
    /// Returns the part of `group_name` after the town's name, if it starts with that.
    fn strip_name<'a>(&self, group_name: &'a str) -> Option<&'a str> {
        let (prefix, suffix) = group_name.split_at_checked(self.residents.name.len())?;
        suffix.strip_prefix(' ').filter(|_| prefix.to_lowercase() == self.residents.name.to_lowercase())
    }

    /// Formats the name of `group` for display under the town: `Temple` for `Dunmow temple`.
    pub fn format_group_name(&self, group: &Group) -> String {
        self.strip_name(&group.name).map_or_else(|| group.name.clone(), text::capitalise_first)
    }
}

impl Roster {
    /// Returns the town name that most members of `group` have, which may be empty. The earliest member wins a tie. A
    /// added member from another town therefore cannot move the group.
    pub fn get_town_name<'a>(&'a self, group: &'a Group) -> &'a str {
        let mut member_counts: HashMap<&str, (usize, Reverse<usize>)> = HashMap::new();
        for (position, member) in group.characters(self).enumerate() {
            member_counts.entry(member.town.trim()).or_insert((0, Reverse(position))).0 += 1;
        }
        member_counts.into_iter().max_by_key(|(_, rank)| *rank).map_or("", |(name, _)| name)
    }

    /// Returns the towns in alphabetical order.
    pub fn list_towns(&self) -> Vec<Town> {
        fn ensure_town<'a>(towns: &'a mut BTreeMap<GroupId, Town>, name: &str) -> Option<&'a mut Town> {
            let id = GroupId::from_town_name(name)?;
            Some(towns.entry(id).or_insert_with(|| {
                let name = text::join(name.split_whitespace(), " ");
                let residents = Group { id, name, member_indices: Vec::new(), is_town: true };
                Town { residents, groups: Vec::new(), ungrouped_indices: Vec::new() }
            }))
        }
        let mut towns = BTreeMap::new();
        for group in self.list_groups() {
            if let Some(town) = ensure_town(&mut towns, self.get_town_name(&group)) {
                town.residents.member_indices.extend(&group.member_indices);
                town.groups.push(group);
            }
        }
        for (index, character) in self.characters.iter().enumerate() {
            if character.group.trim().is_empty()
                && let Some(town) = ensure_town(&mut towns, &character.town)
            {
                town.residents.member_indices.push(index);
                town.ungrouped_indices.push(index);
            }
        }
        let mut towns: Vec<Town> = towns.into_values().collect();
        for town in &mut towns {
            town.residents.member_indices.sort_unstable();
        }
        towns.sort_by_cached_key(|town| SortKey::new(&town.residents.name));
        towns
    }

    /// Builds an edit that renames `town`, and each of its groups that is named after it unless the resulting group
    /// name is in use. The name of another town moves the groups there, and a blank name leaves them in no town.
    pub fn build_town_rename_edit(&self, town: &Town, name: &str) -> Result<Edit> {
        let mut edits = vec![Edit::set_town(&town.residents.collect_ids(self), name)?];
        let used_ids: BTreeSet<GroupId> = self.list_groups().iter().map(|group| group.id).collect();
        for group in town.groups.iter().filter(|_| !name.trim().is_empty()) {
            let Some(suffix) = town.strip_name(&group.name) else { continue };
            let group_name = format!("{name} {suffix}");
            if GroupId::from_name(&group_name).is_some_and(|id| id == group.id || !used_ids.contains(&id)) {
                edits.push(Edit::set_group(&group.collect_ids(self), &group_name)?);
            }
        }
        Ok(Edit::Batch(edits))
    }
}

impl Edit {
    /// Creates an edit that sets the town of each character in `ids` to `name`, or clears it if `name` is blank.
    pub fn set_town(ids: &BTreeSet<CharacterId>, name: &str) -> Result<Self> {
        let name = parse_group_name("town", name)?;
        let build_edit = |id: &CharacterId| {
            let name = name.clone();
            Self::modify_character(*id, move |character| character.town = name)
        };
        Ok(Self::Batch(ids.iter().map(build_edit).collect()))
    }
}
