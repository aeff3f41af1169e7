//! The GUI. Only this layer depends on egui.
//!
//! Views read the roster through a [`ViewContext`] and send [`Action`]s, which are dispatched after the frame is drawn.

mod action;
mod background;
mod character;
mod commands;
mod components;
mod desktop;
mod file_action;
mod form;
mod launch;
mod prompt_dialog;
mod roster;
mod route;
mod screens;
mod shell;
mod start;
mod tasks;
mod theme;
mod widgets;

use std::path::PathBuf;
use std::sync::Arc;

pub use commands::Command;
pub use launch::run;
pub use route::{Route, Tab};

use self::action::{Action, Toast, ViewContext};
use self::form::FormOutcome;
use self::screens::Screens;
use self::shell::{Modal, PendingJob, Sidebar, ViewDraftCache};
use self::tasks::Task;
use crate::dice::SeededRng;
use crate::roster::Roster;
use crate::session::Session;
use crate::storage::{Settings, Store};

pub struct App {
    context: egui::Context,
    store: Store,
    settings: Settings,
    rng: SeededRng,
    session: Session,
    screens: Screens,
    sidebar: Sidebar,
    /// The active wizard or level-up, which fills the window.
    task: Option<Task>,
    /// The stack of open forms. The last is on top.
    modals: Vec<Modal>,
    toast: Option<Toast>,
    pending_jobs: Vec<PendingJob>,
    view_draft_cache: ViewDraftCache,
    title: String,
    /// Whether the OS requested a close. The next frame handles it, after committing pending text input.
    is_close_requested: bool,
}

impl App {
    pub fn new(context: &egui::Context, store: Store, rng: SeededRng, file: Option<PathBuf>) -> Self {
        let settings = store.load_settings();
        theme::install_theme(context);
        context.add_plugin(widgets::DoubleClickFilter::default());
        context.add_plugin(widgets::CommitBeforeClick::default());
        context.add_plugin(widgets::FocusNavigator::default());
        context.add_plugin(widgets::BidiPlugin);
        theme::set_theme(context, settings.theme);
        if settings.should_reduce_motion {
            widgets::set_motion_enabled(context, false);
        }
        context.set_zoom_factor(settings.zoom.unwrap_or(1.0));
        let mut app = Self {
            context: context.clone(),
            session: Session::new(store.clone()),
            store,
            settings,
            rng,
            screens: Screens::default(),
            sidebar: Sidebar::default(),
            task: None,
            modals: Vec::new(),
            toast: None,
            pending_jobs: Vec::new(),
            view_draft_cache: ViewDraftCache::default(),
            title: String::new(),
            is_close_requested: false,
        };
        if let Some(file) = file {
            app.import_files(vec![file]);
        }
        app.scan_drafts();
        app
    }

    pub fn roster(&self) -> &Arc<Roster> {
        self.session.document().roster()
    }

    /// Returns whether a file operation, export or dialog is pending.
    pub fn is_busy(&self) -> bool {
        !self.pending_jobs.is_empty()
    }

    pub fn navigate(&mut self, route: Route) {
        self.screens.set_route(route);
    }

    /// Returns the actions that views sent, and the outcome of the topmost form if it closed.
    fn draw_frame(&mut self, ui: &mut egui::Ui) -> (Vec<Action>, Option<FormOutcome>) {
        let (roster, mut actions) = (self.roster().clone(), Vec::new());
        self.show_menu_bar(ui, &mut actions);
        self.show_status_bar(ui);
        self.show_toasts(ui.ctx());
        let mut cx = ViewContext {
            roster: &roster,
            rng: &mut self.rng,
            settings: &self.settings,
            is_unsaved: self.session.document().is_unsaved(),
            actions: &mut actions,
        };
        widgets::enforce_min_width(ui, |ui| {
            if let Some(task) = &mut self.task {
                task.ui(ui, &mut cx);
            } else {
                self.screens.validate_route(&roster);
                self.screens.group.load_print_history(&self.store);
                widgets::begin_region(ui);
                self.sidebar.ui(ui, &mut cx, self.screens.route(), self.screens.character_order());
                self.screens.ui(ui, &mut cx);
            }
        });
        let outcome = self.modals.last_mut().and_then(|modal| form::show(ui.ctx(), modal.form_mut(), &mut cx));
        widgets::draw_focus_ring(ui.ctx());
        widgets::end_frame(ui.ctx(), &self.title);
        (actions, outcome)
    }
}

impl eframe::App for App {
    /// Caps the texture size. egui makes its glyph atlas as wide as the driver allows, and a very wide atlas slows the
    /// first frame.
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        const MAX_TEXTURE_SIDE: usize = 4096;
        input.max_texture_side = input.max_texture_side.map(|side| side.min(MAX_TEXTURE_SIDE));
    }

    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        // A save may complete, or a close may be requested, while no frame is being drawn.
        self.poll_jobs();
        self.handle_close_request();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.poll_jobs();
        let commands = self.handle_input();
        if !commands.is_empty() {
            widgets::commit_pending_input(ui.ctx());
        }
        let (actions, outcome) = self.draw_frame(ui);
        let closed_modal = outcome.and_then(|outcome| Some((self.modals.pop()?, outcome)));
        let input_error = widgets::take_rejected_input_error(ui.ctx()).map(Action::from);
        if !actions.is_empty() || closed_modal.is_some() || !commands.is_empty() || input_error.is_some() {
            ui.ctx().request_repaint();
        }
        for action in actions {
            self.dispatch_action(action);
        }
        if let Some((modal, outcome)) = closed_modal {
            self.finish_modal(modal, outcome);
        }
        for action in commands.into_iter().chain(input_error) {
            self.dispatch_action(action);
        }
        self.update_draft();
        self.sync_window_state();
    }
}

impl Drop for App {
    /// On macOS, winit cannot cancel Dock › Quit or a logout, but eframe drops the app before the process exits.
    /// Dropping `session` then blocks until the recovery draft is on disk.
    fn drop(&mut self) {
        self.update_draft();
        self.store.save_settings(&self.settings).ok();
    }
}
