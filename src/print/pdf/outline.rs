//! The PDF outline: one bookmark per character, nested under its group.

use std::collections::HashMap;

use pdf_writer::{Ref, TextStr};

use super::objects::ObjectWriter;
use crate::base::text;
use crate::print::page::{DrawCommand, Page};
use crate::roster::GroupId;

struct OutlineEntry {
    title: String,
    page: Ref,
    /// In points from the bottom left of the page.
    left: f32,
    top: f32,
    children: Vec<Self>,
}

/// Collects the bookmarks of every page. A group's entry links to its first member.
#[derive(Default)]
pub struct Outline {
    entries: Vec<OutlineEntry>,
    /// Each group's index in `entries`.
    group_indexes: HashMap<Option<GroupId>, usize>,
}

/// Writes sibling `entries` under `parent`, and returns the first and last references.
fn write_entries(objects: &mut ObjectWriter, entries: &[OutlineEntry], parent: Ref) -> Option<(Ref, Ref)> {
    let ids: Vec<Ref> = entries.iter().map(|_| objects.reserve_id()).collect();
    for (index, entry) in entries.iter().enumerate() {
        let children = write_entries(objects, &entry.children, ids[index]);
        let mut item = objects.pdf.outline_item(ids[index]);
        item.title(TextStr(&entry.title)).parent(parent);
        item.dest().page(entry.page).xyz(entry.left, entry.top, None);
        if let Some(previous_id) = ids[..index].last() {
            item.prev(*previous_id);
        }
        if let Some(next_id) = ids.get(index + 1) {
            item.next(*next_id);
        }
        if let Some((first, last)) = children {
            // A negative count makes the entry initially collapsed.
            item.first(first).last(last).count(-(entry.children.len() as i32));
        }
    }
    Some((*ids.first()?, *ids.last()?))
}

impl Outline {
    pub fn add_page(&mut self, id: Ref, page: &Page) {
        for positioned_command in &page.commands {
            let DrawCommand::Bookmark(bookmark) = &positioned_command.command else { continue };
            let position = positioned_command.position;
            let (left, top) = (position.x * page.scale, page.size.height - position.y * page.scale);
            let build_entry = |name: &str| OutlineEntry {
                title: text::truncate_for_message(name),
                page: id,
                left,
                top,
                children: Vec::new(),
            };
            let Some(group) = &bookmark.group else {
                self.entries.push(build_entry(&bookmark.name));
                continue;
            };
            let index = *self.group_indexes.entry(GroupId::from_name(group)).or_insert_with(|| {
                self.entries.push(build_entry(group));
                self.entries.len() - 1
            });
            self.entries[index].children.push(build_entry(&bookmark.name));
        }
    }

    /// Writes the outline and returns its root, or `None` if there are no bookmarks.
    pub fn finish(self, objects: &mut ObjectWriter) -> Option<Ref> {
        if self.entries.is_empty() {
            return None;
        }
        let id = objects.reserve_id();
        let (first_id, last_id) = write_entries(objects, &self.entries, id)?;
        objects.pdf.outline(id).first(first_id).last(last_id).count(self.entries.len() as i32);
        Some(id)
    }
}
