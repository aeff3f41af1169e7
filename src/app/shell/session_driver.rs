//! Sends events to the [`Session`](crate::session::Session), and executes its effects.

use std::sync::Arc;

use egui::ViewportCommand;

use super::file_picker::{DialogMode, PathRequest};
use super::jobs::JobMode;
use super::session_dialogs::{build_notification_action, build_prompt_dialog};
use super::view_draft::{parse_grids, parse_task};
use super::{Modal, Sidebar};
use crate::app::screens::Screens;
use crate::app::{App, Route, Tab};
use crate::base::Error;
use crate::roster::GroupId;
use crate::session::{self, Effect, Event, LoadResult, Request, ViewDraft, ViewState};
use crate::storage::{DraftScan, SaveError};

/// The largest roster that opens on its first character instead of the roster table.
const MAX_PARTY_SIZE: usize = 12;

impl App {
    pub(super) fn send_request(&mut self, request: Request) {
        self.send_event(Event::Requested(request));
    }

    pub(super) fn send_event(&mut self, event: Event) {
        let view = ViewState { loss_warning: self.describe_pending_work(), draft: self.get_view_draft() };
        let effects = self.session.handle_event(event, &view);
        if self.session.prompt().is_none() {
            self.modals.retain(|modal| !modal.is_session_prompt());
        }
        for effect in effects {
            self.execute_effect(effect);
        }
    }

    pub(in crate::app) fn scan_drafts(&mut self) {
        let store = self.store.clone();
        let job = move |_: &_| Ok(store.scan_drafts());
        self.spawn_job("", JobMode::Silent, job, |app, scan| {
            let scan = scan.unwrap_or_else(|error| DraftScan { orphans: Vec::new(), errors: vec![error] });
            app.send_event(Event::DraftsScanned(scan));
        });
    }

    pub(in crate::app) fn update_draft(&mut self) {
        let view_draft = self.get_view_draft();
        self.session.update_draft(&view_draft);
    }

    fn execute_effect(&mut self, effect: Effect) {
        let store = self.store.clone();
        match effect {
            Effect::ShowPrompt => {
                self.modals.retain(|modal| !modal.is_session_prompt());
                if let Some((dialog, answers)) = self.session.prompt().map(build_prompt_dialog) {
                    self.open_modal(Modal::SessionPrompt(dialog, answers));
                }
            }
            Effect::Load(path) => {
                let job = move |_: &_| Ok(session::load_file(&path, &store));
                self.spawn_job("Opening…", JobMode::Exclusive, job, |app, result| {
                    app.send_event(Event::Loaded(Box::new(result.unwrap_or_else(LoadResult::Failed))));
                });
            }
            Effect::SelectSavePath { suggested_name, extensions } => {
                let request =
                    PathRequest { title: "Save the roster", mode: DialogMode::Save(suggested_name), extensions };
                self.show_file_dialog(
                    request,
                    Box::new(|app, mut paths| match paths.pop() {
                        Some(path) => app.send_request(Request::SaveTo(path)),
                        None => app.send_event(Event::SavePathCancelled),
                    }),
                );
            }
            Effect::Save(save_job) => {
                let job = move |_: &_| Ok(save_job.run(store));
                self.spawn_job("Saving…", JobMode::Exclusive, job, |app, result| {
                    app.send_event(Event::Saved(result.map_err(SaveError::WriteFailed).flatten()));
                });
            }
            Effect::ResetViews => self.reset_views(),
            Effect::RestoreView(draft) => {
                let errors = self.restore_view(&draft);
                self.send_event(Event::ViewRestored(errors));
            }
            Effect::OfferMerge(path) => self.import_rosters(vec![path]),
            Effect::OfferRules(rules) => self.offer_rules(rules),
            Effect::AddRecentFile(path) => {
                self.settings.add_recent_file(&path);
                self.save_settings();
            }
            Effect::Notify(notification) => self.dispatch_action(build_notification_action(notification)),
            Effect::CloseWindow => self.context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    fn get_view_draft(&mut self) -> Arc<ViewDraft> {
        self.view_draft_cache.get(self.task.as_ref(), self.screens.group.clone_unrecorded_grids())
    }

    /// Describes any pending work outside the roster that closing the document would lose.
    fn describe_pending_work(&self) -> Option<String> {
        let format_warning = |name: &str| Some(format!("“{name}” is not finished, and will be lost."));
        if let Some(task) = &self.task {
            return format_warning(task.name());
        }
        if let Some(modal) = self.modals.iter().find(|modal| modal.has_input()) {
            return format_warning(&modal.form().title());
        }
        if self.is_exporting() {
            return Some("An export is still being written.".to_owned());
        }
        self.screens.describe_pending_work().map(|work| format!("{work} will be lost."))
    }

    fn reset_views(&mut self) {
        (self.task, self.toast, self.screens, self.sidebar) = (None, None, Screens::default(), Sidebar::default());
        self.modals.retain(|modal| !modal.has_input());
        match self.roster().characters() {
            [] => {}
            characters @ [first, ..] if characters.len() <= MAX_PARTY_SIZE => {
                self.navigate(Route::Character(first.id, Tab::Play));
            }
            _ => self.navigate(Route::Roster),
        }
    }

    /// Restores the task and the session grids from `draft`, and returns an error for each that cannot be parsed.
    fn restore_view(&mut self, draft: &ViewDraft) -> Vec<Error> {
        let mut errors = Vec::new();
        match parse_task(draft) {
            Ok(task) => self.task = task,
            Err(error) => errors.push(error),
        }
        match parse_grids(draft) {
            Ok(grids) => {
                if let Some(&id) = grids.keys().next() {
                    self.navigate(if id == GroupId::PARTY { Route::Company } else { Route::Group(id) });
                }
                self.screens.group.restore_grids(grids);
            }
            Err(error) => errors.push(error),
        }
        errors
    }
}
