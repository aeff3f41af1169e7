//! The state of a session grid between frames.

use serde::{Deserialize, Serialize};

use crate::roster::{GameSession, Roster};

/// The unrecorded input in one group's session grid.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionDraft {
    #[serde(rename = "evening")]
    pub(super) session: GameSession,
    /// The grid's initial state.
    #[serde(rename = "blank")]
    initial_session: GameSession,
    /// The last recorded session, which is restored to the grid if recording is undone.
    #[serde(rename = "recorded")]
    last_recorded: Option<GameSession>,
    /// The roster's next session number at the last sync.
    #[serde(rename = "next_game")]
    next_session_number: u32,
}

impl SessionDraft {
    /// Returns an empty session dated today.
    pub fn new(roster: &Roster) -> Self {
        let session = GameSession::new_next(roster, jiff::Zoned::now().date().to_string());
        Self {
            next_session_number: session.label.number,
            initial_session: session.clone(),
            session,
            last_recorded: None,
        }
    }

    /// Returns whether the draft has no input to lose on close.
    pub fn is_blank(&self) -> bool {
        let GameSession { label, rows, .. } = &self.session;
        self.session.is_empty()
            && (&label.title, &label.date) == (&self.initial_session.label.title, &self.initial_session.label.date)
            && rows.iter().all(|row| row.note.is_empty())
    }

    /// Resets the grid for the next session, after the current one has been recorded.
    pub fn start_next_session(&mut self) {
        let mut next_session = self.initial_session.clone();
        next_session.label.number = self.next_session_number.max(self.session.label.number.saturating_add(1));
        self.last_recorded = Some(std::mem::replace(&mut self.session, next_session));
    }

    /// Syncs the draft after an undo, redo or merge has changed the next session number.
    pub(super) fn sync_session_number(&mut self, next_session_number: u32) {
        if std::mem::replace(&mut self.next_session_number, next_session_number) == next_session_number {
            return;
        }
        match &self.last_recorded {
            Some(recorded) if recorded.label.number >= next_session_number && self.is_blank() => {
                self.session = recorded.clone();
            }
            Some(recorded) if recorded.label.number < next_session_number && *recorded == self.session => {
                self.start_next_session();
            }
            _ if self.session.is_empty() => self.session.label.number = next_session_number,
            _ => {}
        }
    }
}
