//! A roster with its undo history.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Edit, Roster};
use crate::base::Result;

const MAX_UNDO_STEPS: usize = 1000;

/// Consecutive edits with the same group ID, such as keystrokes in one field, are coalesced into one undo step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoGroup(pub u64);

#[derive(Debug)]
struct UndoStep {
    label: String,
    roster: Arc<Roster>,
}

#[derive(Debug, Default)]
pub struct Document {
    current: Arc<Roster>,
    saved: Arc<Roster>,
    is_unsaved: bool,
    undo_stack: VecDeque<UndoStep>,
    redo_stack: Vec<UndoStep>,
    undo_group: Option<UndoGroup>,
}

impl Document {
    /// Creates a document for a roster loaded from a file, with no unsaved changes.
    pub fn from_saved(roster: Roster) -> Self {
        let current_roster = Arc::new(roster);
        Self { saved: current_roster.clone(), current: current_roster, ..Self::default() }
    }

    /// Creates a document for a roster that has not been saved.
    pub fn from_unsaved(roster: Roster) -> Self {
        let mut document = Self::default();
        document.set_current(Arc::new(roster));
        document
    }

    pub fn roster(&self) -> &Arc<Roster> {
        &self.current
    }

    pub fn is_unsaved(&self) -> bool {
        self.is_unsaved
    }

    /// Records `snapshot` as the saved state. Edits made after it was taken remain unsaved.
    pub fn mark_saved(&mut self, snapshot: Arc<Roster>) {
        self.saved = snapshot;
        self.set_current(self.current.clone());
    }

    fn set_current(&mut self, roster: Arc<Roster>) -> Arc<Roster> {
        self.is_unsaved = roster != self.saved;
        self.undo_group = None;
        std::mem::replace(&mut self.current, roster)
    }

    pub fn apply_edit(&mut self, label: &str, edit: Edit, undo_group: Option<UndoGroup>) -> Result<()> {
        let mut roster = self.current.apply(edit)?;
        if let Some(group_start) =
            self.undo_stack.back().filter(|_| undo_group.is_some() && undo_group == self.undo_group)
        {
            roster.squash_ancestry(&group_start.roster);
        }
        self.replace_roster(label, roster, undo_group);
        Ok(())
    }

    /// Replaces the entire roster as one undoable step.
    pub fn replace_roster(&mut self, label: &str, roster: Roster, undo_group: Option<UndoGroup>) {
        if roster == *self.current {
            return;
        }
        let is_same_group = undo_group.is_some() && undo_group == self.undo_group;
        let previous_roster = self.set_current(Arc::new(roster));
        if !is_same_group {
            self.undo_stack.push_back(UndoStep { label: label.to_owned(), roster: previous_roster });
        }
        if self.undo_stack.len() > MAX_UNDO_STEPS {
            self.undo_stack.pop_front();
        }
        self.redo_stack.clear();
        self.undo_group = undo_group;
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo_stack.back().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo_stack.last().map(|step| step.label.as_str())
    }

    pub fn undo(&mut self) {
        if let Some(UndoStep { label, roster }) = self.undo_stack.pop_back() {
            let roster = self.set_current(roster);
            self.redo_stack.push(UndoStep { label, roster });
        }
    }

    pub fn redo(&mut self) {
        if let Some(UndoStep { label, roster }) = self.redo_stack.pop() {
            let roster = self.set_current(roster);
            self.undo_stack.push_back(UndoStep { label, roster });
        }
    }
}
