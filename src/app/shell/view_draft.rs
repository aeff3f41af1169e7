//! Converts the active task and the session grids to and from their part of a recovery draft.

use std::sync::Arc;

use serde::Deserialize;

use crate::app::roster::group::SessionGrids;
use crate::app::tasks::Task;
use crate::base::Result;
use crate::session::ViewDraft;

/// Caches the serialized draft, which is requested on every frame and may include a portrait.
#[derive(Default)]
pub struct ViewDraftCache {
    task: Option<Task>,
    grids: SessionGrids,
    draft: Arc<ViewDraft>,
}

impl ViewDraftCache {
    pub fn get(&mut self, task: Option<&Task>, grids: SessionGrids) -> Arc<ViewDraft> {
        if self.task.as_ref() != task || self.grids != grids {
            let draft = ViewDraft {
                task: serde_json::to_value(task).unwrap_or_default(),
                session_grids: serde_json::to_value((!grids.is_empty()).then_some(&grids)).unwrap_or_default(),
            };
            *self = Self { task: task.cloned(), grids, draft: Arc::new(draft) };
        }
        self.draft.clone()
    }
}

pub(super) fn parse_task(draft: &ViewDraft) -> Result<Option<Task>> {
    Deserialize::deserialize(&draft.task).map_err(|error| {
        parse_error!("The unfinished character or level-up cannot be resumed: {error}.").with_source(error)
    })
}

pub(super) fn parse_grids(draft: &ViewDraft) -> Result<SessionGrids> {
    let grids = Option::deserialize(&draft.session_grids);
    grids
        .map(Option::unwrap_or_default)
        .map_err(|error| parse_error!("The session grid cannot be restored: {error}.").with_source(error))
}
