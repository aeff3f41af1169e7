//! Lists the source characters that are missing from the roster, by group.

use std::collections::BTreeMap;

use egui::Ui;

use crate::app::widgets;
use crate::base::text;
use crate::character::CharacterId;
use crate::roster::{CharacterChoice, CharacterMerge, GroupId, MergeChoices, MergeStatus, Roster, SourceMerge};

/// The maximum number of ungrouped characters that are listed individually.
const MAX_SINGLE_CHARACTERS: usize = 12;
const ROW_HEIGHT: f32 = 28.0;
const MAX_VISIBLE_ROWS: usize = 9;

/// New characters who are added or skipped together.
pub struct Addition {
    label: String,
    description: String,
    ids: Vec<CharacterId>,
    is_included: bool,
}

impl Addition {
    /// `members` is not empty, and all of them have the same status.
    fn new(group_name: &str, members: &[&CharacterMerge]) -> Self {
        let format_name = |member: &&CharacterMerge| text::truncate_for_message(&member.character.display_name());
        let group_name = text::truncate_for_message(group_name);
        let (label, description) = match members {
            [member] => {
                (format_name(member), text::join_with_dots([member.character.format_class_and_level(), group_name]))
            }
            _ => (
                format!("{group_name} ({})", text::format_count(members.len())),
                text::format_list(members.iter().map(format_name)),
            ),
        };
        let is_deleted = members.iter().any(|member| member.status == MergeStatus::Deleted);
        Self {
            label,
            description: text::join_with_dots([
                if is_deleted { "Deleted or declined before" } else { "" },
                &description,
            ]),
            ids: members.iter().map(|member| member.character.id).collect(),
            is_included: members.iter().all(|member| member.choice != CharacterChoice::Skip),
        }
    }
}

/// Groups the new characters of `source`: its company first, then its named groups, then the rest.
pub fn list_additions(source: &Roster, source_merge: &SourceMerge) -> Vec<Addition> {
    let mut groups: BTreeMap<(GroupId, bool), (String, Vec<&CharacterMerge>)> = BTreeMap::new();
    let mut ungrouped_characters: BTreeMap<bool, Vec<&CharacterMerge>> = BTreeMap::new();
    for incoming in &source_merge.characters {
        let (character, is_deleted) = (&incoming.character, incoming.status == MergeStatus::Deleted);
        if incoming.status != MergeStatus::New && !is_deleted {
            continue;
        }
        let company = source.company().filter(|company| company.members.contains(&character.id));
        let group = match company {
            Some(company) => Some((GroupId::PARTY, company.display_name())),
            None => GroupId::from_name(&character.group).map(|id| (id, character.group.clone())),
        };
        match group {
            Some((id, name)) => groups.entry((id, is_deleted)).or_insert((name, Vec::new())).1.push(incoming),
            None => ungrouped_characters.entry(is_deleted).or_default().push(incoming),
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_cached_key(|((id, _), (name, _))| (*id != GroupId::PARTY, name.to_lowercase()));
    let mut additions: Vec<Addition> = groups.iter().map(|(_, (name, members))| Addition::new(name, members)).collect();
    for members in ungrouped_characters.values() {
        if members.len() > MAX_SINGLE_CHARACTERS {
            additions.push(Addition::new("In no group", members));
        } else {
            additions.extend(members.chunks(1).map(|member| Addition::new("", member)));
        }
    }
    additions
}

fn set_included(choices: &mut MergeChoices, addition: &Addition, is_included: bool) {
    let choice = if is_included { CharacterChoice::Include } else { CharacterChoice::Skip };
    choices.characters.extend(addition.ids.iter().map(|id| (*id, choice)));
}

pub fn show_additions(ui: &mut Ui, additions: &[Addition], new_choices: &mut MergeChoices) {
    widgets::show_heading(ui, "New characters");
    let list_size = egui::vec2(ui.available_width(), ROW_HEIGHT * additions.len().min(MAX_VISIBLE_ROWS) as f32);
    ui.allocate_ui(list_size, |ui| {
        widgets::show_virtual_list(ui, "new characters", ROW_HEIGHT, additions, |ui, addition| {
            let mut is_included = addition.is_included;
            if ui.checkbox(&mut is_included, &addition.label).changed() {
                set_included(new_choices, addition, is_included);
            }
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            widgets::show_hint(ui, &addition.description);
        });
    });
    if additions.len() > 2 {
        ui.horizontal(|ui| {
            for (label, is_included) in [("Select all", true), ("Select none", false)] {
                if ui.button(label).clicked() {
                    for addition in additions {
                        set_included(new_choices, addition, is_included);
                    }
                }
            }
        });
    }
}
