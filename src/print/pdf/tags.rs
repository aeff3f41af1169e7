//! The PDF structure tree, which gives screen readers the headings, paragraphs, tables and images in reading order.

use pdf_writer::types::{StructRole, TableHeaderScope};
use pdf_writer::{Name, Ref, TextStr};

use super::objects::ObjectWriter;
use crate::print::page::Role;

/// The kind of a structure element.
pub enum TagKind {
    Text(Role),
    /// An image, with its alternative text.
    Figure(String),
}

impl TagKind {
    /// Returns the PDF structure type.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Text(Role::Title) => "H1",
            Self::Text(Role::Heading) => "H2",
            Self::Text(Role::Paragraph | Role::Artifact) => "P",
            Self::Text(Role::Cell { is_header: true, .. }) => "TH",
            Self::Text(Role::Cell { is_header: false, .. }) => "TD",
            Self::Figure(_) => "Figure",
        }
    }
}

pub struct TaggedContent {
    pub kind: TagKind,
    /// The zero-based marked-content identifier on the page. `None` for an empty cell.
    pub mcid: Option<i32>,
}

/// A structure element with children. It is written once all of them are known.
struct ContainerTag {
    id: Ref,
    parent: Ref,
    children: Vec<Ref>,
}

impl ContainerTag {
    /// Allocates a reference and appends it as the last child.
    fn append_child(&mut self, objects: &mut ObjectWriter) -> Ref {
        let child = objects.reserve_id();
        self.children.push(child);
        child
    }

    fn open_child(&mut self, objects: &mut ObjectWriter) -> Self {
        Self { id: self.append_child(objects), parent: self.id, children: Vec::new() }
    }

    fn write(&self, objects: &mut ObjectWriter, role: StructRole) {
        let mut tag = objects.pdf.struct_element(self.id);
        tag.kind(role).parent(self.parent).insert(Name(b"K")).array().items(&self.children);
    }
}

/// Writes the tags of every page.
pub struct StructureTree {
    document: ContainerTag,
    /// The open table and its current row. Both may continue across pages.
    table: Option<ContainerTag>,
    table_row: Option<ContainerTag>,
    /// For each page, the array that maps marked-content identifiers to tags.
    pages: Vec<Ref>,
}

impl StructureTree {
    pub fn new(objects: &mut ObjectWriter) -> Self {
        let document = ContainerTag { parent: objects.reserve_id(), id: objects.reserve_id(), children: Vec::new() };
        Self { document, table: None, table_row: None, pages: Vec::new() }
    }

    /// Writes the tags of `page`, and returns its key in the parent tree.
    pub fn add_page(&mut self, objects: &mut ObjectWriter, page: Ref, tagged_contents: &[TaggedContent]) -> i32 {
        let mut tags_by_mcid = Vec::new();
        for TaggedContent { kind, mcid } in tagged_contents {
            let parent = self.resolve_parent(objects, kind);
            let id = parent.append_child(objects);
            let mut tag = objects.pdf.struct_element(id);
            tag.custom_kind(Name(kind.name().as_bytes())).parent(parent.id).page(page);
            match kind {
                TagKind::Figure(description) => {
                    tag.alt(TextStr(description));
                }
                TagKind::Text(Role::Cell { is_header: true, .. }) => {
                    tag.attributes().push().table().scope(TableHeaderScope::Column);
                }
                TagKind::Text(_) => {}
            }
            if let Some(mcid) = mcid {
                tag.pair(Name(b"K"), mcid);
                tags_by_mcid.push(id);
            }
        }
        let id = objects.reserve_id();
        objects.pdf.indirect(id).array().items(tags_by_mcid);
        self.pages.push(id);
        self.pages.len() as i32 - 1
    }

    /// Returns the parent for a tag of `kind`. A header row starts a new table, and any non-cell tag ends one.
    fn resolve_parent(&mut self, objects: &mut ObjectWriter, kind: &TagKind) -> &mut ContainerTag {
        let TagKind::Text(Role::Cell { is_row_start, is_header }) = *kind else {
            self.end_table(objects);
            return &mut self.document;
        };
        if is_row_start && is_header {
            self.end_table(objects);
        } else if is_row_start {
            self.end_table_row(objects);
        }
        let table = self.table.get_or_insert_with(|| self.document.open_child(objects));
        self.table_row.get_or_insert_with(|| table.open_child(objects))
    }

    fn end_table_row(&mut self, objects: &mut ObjectWriter) {
        if let Some(row) = self.table_row.take() {
            row.write(objects, StructRole::TR);
        }
    }

    fn end_table(&mut self, objects: &mut ObjectWriter) {
        self.end_table_row(objects);
        if let Some(table) = self.table.take() {
            table.write(objects, StructRole::Table);
        }
    }

    /// Returns the root of the tree.
    pub fn finish(mut self, objects: &mut ObjectWriter) -> Ref {
        self.end_table(objects);
        self.document.write(objects, StructRole::Document);
        let id = self.document.parent;
        let mut root = objects.pdf.indirect(id).start::<pdf_writer::writers::StructTreeRoot<'_>>();
        root.child(self.document.id).parent_tree_next_key(self.pages.len() as i32);
        let mut tree = root.parent_tree();
        let mut keys = tree.nums();
        for (key, page) in self.pages.into_iter().enumerate() {
            keys.insert(key as i32, page);
        }
        id
    }
}
