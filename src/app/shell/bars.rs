//! The menu bar, the status bar, toasts and the window title.

use std::time::Duration;

use egui::{
    Align, Align2, Area, Button, Context, Frame, Id, Layout, Margin, Order, Panel, ProgressBar, RichText, Stroke, Ui,
    ViewportCommand, vec2,
};

use super::jobs::{JobMode, PendingJob};
use crate::app::action::Action;
use crate::app::commands::MENUS;
use crate::app::file_action::FileAction;
use crate::app::theme::{self, colours};
use crate::app::{App, Command, widgets};

fn show_job_progress(ui: &mut Ui, job: &PendingJob) {
    ui.label(job.label);
    widgets::announce_on_appear(ui, job.label);
    if job.mode == JobMode::Cancellable {
        let (completed_count, total_count) = job.progress.step_counts();
        let bar = ProgressBar::new(completed_count as f32 / total_count.max(1) as f32)
            .desired_width(220.0)
            .desired_height(8.0);
        ui.add(bar.fill(colours(ui).success)).accessible_name("Progress");
        widgets::show_muted(ui, format!("{completed_count} of {total_count}"));
        if ui.button("Cancel").clicked() {
            job.progress.cancel();
        }
    }
}

impl App {
    fn show_menu_item(&self, ui: &mut Ui, command: Command, actions: &mut Vec<Action>) {
        let label = self.format_command_label(command);
        let is_checked = command == Command::Theme(self.settings.theme)
            || command == Command::ToggleReducedMotion && self.settings.should_reduce_motion
            || command == Command::ToggleBuiltInPicker && self.settings.should_use_built_in_picker;
        let shortcut_text = command.shortcuts().first().map(|shortcut| ui.ctx().format_shortcut(shortcut));
        let button =
            Button::new(label).shortcut_text(shortcut_text.unwrap_or(if is_checked { "✓" } else { "" }.to_owned()));
        if ui.add_enabled(self.is_command_enabled(command), button).clicked() {
            actions.push(Action::Command(command));
            ui.close();
        }
    }

    fn show_recent_files(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        ui.add_enabled_ui(!self.settings.recent_files.is_empty() && self.is_command_enabled(Command::Open), |ui| {
            ui.menu_button("Open recent", |ui| {
                for path in &self.settings.recent_files {
                    if ui.button(path.display().to_string()).clicked() {
                        actions.push(FileAction::Open(path.clone()).into());
                    }
                }
            });
        });
    }

    pub(in crate::app) fn show_menu_bar(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let frame = Frame::new().fill(colours(ui).chrome).inner_margin(Margin::symmetric(8, 2));
        Panel::top("menu").frame(frame).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                ui.spacing_mut().item_spacing.x = 2.0;
                widgets::show_focus_group(ui, "Menus", |ui| {
                    for (name, groups) in MENUS {
                        ui.menu_button(name, |ui| {
                            ui.set_min_width(250.0);
                            (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (0.0, 25.0);
                            ui.spacing_mut().button_padding.x = 8.0;
                            for (index, group) in groups.iter().enumerate() {
                                if index > 0 {
                                    ui.separator();
                                }
                                for command in *group {
                                    self.show_menu_item(ui, *command, actions);
                                }
                                if group.contains(&Command::Open) {
                                    self.show_recent_files(ui, actions);
                                }
                            }
                        });
                    }
                });
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.add_space(6.0);
                    let status = match (&self.task, self.session.document().is_unsaved(), self.session.path()) {
                        (Some(task), ..) => task.name(),
                        (_, true, _) => "Unsaved changes",
                        (_, false, file) => {
                            self.screens.describe_pending_work().unwrap_or(if file.is_some() { "Saved" } else { "" })
                        }
                    };
                    if !status.is_empty() {
                        ui.label(
                            RichText::new(status).font(theme::regular_font(theme::LABEL)).color(colours(ui).muted_text),
                        );
                    }
                    widgets::announce_on_change(
                        ui,
                        "saved",
                        if self.session.path().is_some() && !self.session.document().is_unsaved() {
                            "Saved"
                        } else {
                            ""
                        },
                    );
                });
            });
        });
    }

    /// Shows a persistent warning while recovery drafts cannot be written.
    pub(in crate::app) fn show_status_bar(&self, ui: &mut Ui) {
        let Some(error) = self.session.autosave_error() else { return };
        let frame = Frame::new().fill(colours(ui).chrome).inner_margin(Margin::symmetric(16, 5));
        Panel::bottom("status").frame(frame).show(ui, |ui| {
            widgets::show_warning(ui, format!("Autosave is not working, so save often. {error}"));
        });
    }

    /// Shows job progress and the toast as an overlay at the bottom of the window, so that they cause no layout shift.
    pub(in crate::app) fn show_toasts(&mut self, context: &Context) {
        const DISPLAY_DELAY: Duration = Duration::from_millis(150);
        const MAX_WIDTH: f32 = 560.0;
        // Clears the buttons in the footer of a task or a screen.
        const BOTTOM_OFFSET: f32 = 64.0;
        let visible_job = self.pending_jobs.iter().find(|job| job.mode != JobMode::Silent);
        if visible_job.is_some_and(|job| job.mode == JobMode::Cancellable || job.started_at.elapsed() <= DISPLAY_DELAY)
        {
            context.request_repaint_after(Duration::from_millis(100));
        }
        let job = visible_job.filter(|job| job.started_at.elapsed() > DISPLAY_DELAY);
        if job.is_none() && self.toast.is_none() {
            return;
        }
        let mut is_dismissed = false;
        let area = Area::new(Id::unique("notices")).order(Order::Middle).fade_in(false);
        let area = area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -BOTTOM_OFFSET)).show(context, |ui| {
            let frame = Frame::popup(ui.style()).stroke(Stroke::new(1.0, colours(ui).border));
            frame.inner_margin(Margin::symmetric(14, 8)).show(ui, |ui| {
                ui.set_max_width(MAX_WIDTH);
                if let Some(job) = job {
                    ui.horizontal(|ui| show_job_progress(ui, job));
                }
                if let Some(toast) = &self.toast {
                    widgets::announce_on_appear(ui, &toast.text);
                    let colour = if toast.is_error { colours(ui).accent } else { colours(ui).text };
                    let text = ui.painter().layout(
                        toast.text.clone(),
                        theme::regular_font(theme::BODY),
                        colour,
                        MAX_WIDTH - 90.0,
                    );
                    ui.horizontal(|ui| {
                        ui.label(text);
                        is_dismissed = ui.button("Dismiss").clicked();
                    });
                }
            });
        });
        // A non-error toast is dismissed by the next shortcut, or by a click elsewhere.
        let is_shortcut = |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, modifiers, .. } if modifiers.command);
        let (is_pointer_pressed, is_shortcut_pressed) =
            context.input(|input| (input.pointer.any_pressed(), input.raw.events.iter().any(is_shortcut)));
        let has_other_input = is_shortcut_pressed || is_pointer_pressed && !area.response.contains_pointer();
        if is_dismissed || has_other_input && self.toast.as_ref().is_some_and(|toast| !toast.is_error) {
            self.toast = None;
        }
    }

    pub(in crate::app) fn sync_window_state(&mut self) {
        let name = self.session.path().and_then(|path| path.file_name()).map(|name| format!("{} – ", name.display()));
        let title = format!(
            "{}{}Sagewright",
            if self.session.document().is_unsaved() { "• " } else { "" },
            name.unwrap_or_default()
        );
        if title != self.title {
            self.context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let zoom = self.context.zoom_factor();
        self.settings.zoom = Some(zoom);
        self.settings.window_size = Some((self.context.content_rect().size() * zoom).into());
    }
}
