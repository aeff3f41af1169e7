//! The Print screen: scope and options beside a live preview. A character's Sheet tab is this screen for a single
//! character.

use std::collections::BTreeSet;

use egui::Ui;
use strum::{IntoEnumIterator, VariantArray};

use crate::app::Command;
use crate::app::action::ViewContext;
use crate::app::background::{Memo, Snapshot};
use crate::app::components::Preview;
use crate::app::file_action::{Destination, FileAction};
use crate::app::widgets::{self, Icon};
use crate::base::{ClassName, PaperSize, SheetSection, text};
use crate::character::CharacterId;
use crate::export::{ExportRequest, Format, Scope, TextFormat};
use crate::print::{LayoutContent, LayoutKind, PrintJob};
use crate::roster::Roster;
use crate::rules::ClassRules;
use crate::storage::Settings;

const MAX_TOWN_SCOPES: usize = 6;
const OPTIONS_WIDTH: f32 = 224.0;
/// The maximum label length in characters, so that a long name does not push a row of buttons off screen.
const MAX_LABEL_LENGTH: usize = 24;

fn truncate_label(label: String) -> String {
    if label.chars().count() <= MAX_LABEL_LENGTH {
        return label;
    }
    // Preserve the count at the end of the label.
    let count_suffix = label.rfind(" (").map_or("", |start| &label[start..]);
    let prefix_length = MAX_LABEL_LENGTH.saturating_sub(count_suffix.chars().count() + 1);
    format!("{}…{count_suffix}", label.chars().take(prefix_length).collect::<String>())
}

/// Returns the default request: full sheets with the paper, type size, sections and notes option in `settings`.
pub fn build_default_request(scope: Scope, settings: &Settings) -> ExportRequest {
    let mut request = ExportRequest::for_sheets(scope, settings.paper_size());
    request.options.should_include_notes = !settings.should_omit_notes;
    request.options.is_large_type = settings.is_large_type;
    request.options.omitted_sections.clone_from(&settings.omitted_sections);
    request
}

fn show_notes_checkbox(ui: &mut Ui, cx: &mut ViewContext<'_>) {
    let mut should_include_notes = !cx.settings.should_omit_notes;
    if ui.checkbox(&mut should_include_notes, "With notes").changed() {
        cx.send(FileAction::SetIncludeNotes(should_include_notes));
    }
}

/// Shows a checkbox for each optional section of the sheet, under a header that counts the omitted ones.
fn show_section_checkboxes(ui: &mut Ui, cx: &mut ViewContext<'_>) {
    let title = match cx.settings.omitted_sections.len() {
        0 => "Sections".to_owned(),
        omitted_count => format!("Sections ({omitted_count} left out)"),
    };
    egui::CollapsingHeader::new(title).id_salt("sections").show(ui, |ui| {
        for &section in SheetSection::VARIANTS {
            let mut is_included = !cx.settings.omitted_sections.contains(&section);
            if ui.checkbox(&mut is_included, section.label()).changed() {
                cx.send(FileAction::SetSheetSection { section, is_included });
            }
        }
    });
}

/// Shows a button, labelled with `scope`, that opens the Print screen for it.
pub fn show_print_button(ui: &mut Ui, cx: &mut ViewContext<'_>, scope: &Scope, layout: LayoutKind) {
    show_labelled_print_button(ui, cx, scope, layout, &format_print_label(scope, cx.roster));
}

fn format_print_label(scope: &Scope, roster: &Roster) -> String {
    format!("Print {}…", truncate_label(scope.format_label(roster)))
}

/// Like [`show_print_button`], with `label` as the visible text. The accessible name always includes `scope`.
pub fn show_labelled_print_button(
    ui: &mut Ui,
    cx: &mut ViewContext<'_>,
    scope: &Scope,
    layout: LayoutKind,
    label: &str,
) {
    let button = ui.add_enabled(scope.character_count(cx.roster) > 0, Icon::Print.build_button(ui, label));
    if button.accessible_name(format_print_label(scope, cx.roster)).clicked() {
        cx.send(FileAction::Print { scope: scope.clone(), layout });
    }
}

/// Shows a menu, labelled with `scope`, that exports it in any format.
pub fn show_export_menu(ui: &mut Ui, cx: &mut ViewContext<'_>, scope: &Scope) {
    show_labelled_export_menu(ui, cx, scope, &format_export_label(scope, cx.roster));
}

fn format_export_label(scope: &Scope, roster: &Roster) -> String {
    format!("Export {}", truncate_label(scope.format_label(roster)))
}

/// Like [`show_export_menu`], with `label` as the visible text. The accessible name always includes `scope`.
pub fn show_labelled_export_menu(ui: &mut Ui, cx: &mut ViewContext<'_>, scope: &Scope, label: &str) {
    ui.add_enabled_ui(scope.character_count(cx.roster) > 0, |ui| {
        let button = Icon::Export.build_button(ui, label);
        let (response, _) = egui::containers::menu::MenuButton::from_button(button).ui(ui, |ui| {
            for &format in Format::VARIANTS {
                if ui.button(format!("As {}…", format.label())).clicked() {
                    let request = build_default_request(scope.clone(), cx.settings);
                    cx.send(FileAction::Export { request, format, destination: Destination::File });
                    ui.close();
                }
            }
            for text_format in [TextFormat::Plain, TextFormat::Markdown] {
                if ui.button(Command::Copy(text_format).label()).clicked() {
                    cx.send(FileAction::Copy { scope: scope.clone(), text_format });
                    ui.close();
                }
            }
            ui.separator();
            let notes = if cx.settings.should_omit_notes { "Without notes" } else { "With notes, but not the GM’s" };
            widgets::show_hint(ui, notes);
            if ui.button("More options…").clicked() {
                cx.send(FileAction::Print { scope: scope.clone(), layout: LayoutKind::Sheet });
                ui.close();
            }
        });
        response.accessible_name(format_export_label(scope, cx.roster));
    });
}

pub struct PrintScreen {
    /// The scope that the screen was opened for.
    initial_scope: Scope,
    selected_scope: Scope,
    layout: LayoutKind,
    /// The classes for a blank sheet, or `None` until one is selected.
    blank_classes: Option<Vec<ClassName>>,
    should_include_history: bool,
    /// Reset to `false` after each export and on each scope change.
    should_include_gm_notes: bool,
    should_split_files: bool,
    /// The selectable scopes, resolved against the current roster.
    scopes: Memo<(Snapshot, Scope), Vec<Scope>>,
    job: Memo<(Snapshot, ExportRequest), PrintJob>,
    preview: Preview,
}

impl Default for PrintScreen {
    fn default() -> Self {
        Self {
            initial_scope: Scope::default(),
            selected_scope: Scope::default(),
            layout: LayoutKind::Sheet,
            blank_classes: None,
            should_include_history: false,
            should_include_gm_notes: false,
            should_split_files: false,
            scopes: Memo::default(),
            job: Memo::default(),
            preview: Preview::default(),
        }
    }
}

/// Returns `initial_scope`, followed by the company and all-characters scopes unless it is one of them. A lone
/// character is offered only once.
fn list_scopes(initial_scope: &Scope, roster: &Roster) -> Vec<Scope> {
    let mut scopes = vec![initial_scope.resolve(roster)];
    if !initial_scope.is_company() && roster.members().next().is_some() {
        scopes.push(Scope::from_company(roster));
    }
    // Offer every town for the whole roster, and otherwise the town of the scope's first character.
    let first_id = scopes[0].first_id().filter(|_| !initial_scope.is_all());
    let towns = roster.list_towns().into_iter().map(|town| town.residents);
    let town_scopes = towns
        .filter(|town| first_id.is_none_or(|id| town.characters(roster).any(|resident| resident.id == id)))
        .map(|town| Scope::with_name(&town.name, town.collect_ids::<Vec<_>>(roster)));
    scopes.extend(town_scopes.filter(|scope| !scope.is_same_kind(initial_scope)).take(MAX_TOWN_SCOPES));
    if !initial_scope.is_all() {
        scopes.push(Scope::default());
    }
    let mut lone_ids = BTreeSet::new();
    scopes.retain(|scope| scope.find_lone_id(roster).is_none_or(|id| lone_ids.insert(id)));
    scopes
}

impl PrintScreen {
    /// Resets the screen for `scope` and `layout`.
    pub fn reset(&mut self, scope: Scope, layout: LayoutKind) {
        (self.initial_scope, self.selected_scope) = (scope.clone(), scope);
        (self.layout, self.should_include_gm_notes) = (layout, false);
    }

    /// Clears the GM's notes option, which must be re-enabled after every export, including one from a menu or a
    /// shortcut.
    pub fn clear_gm_notes_option(&mut self) {
        self.should_include_gm_notes = false;
    }

    /// Returns the export request for the screen's current options.
    pub fn build_request(&self, roster: &Roster, settings: &Settings) -> ExportRequest {
        let is_company_sheet = self.layout.content() == LayoutContent::Company;
        let scope = if is_company_sheet { Scope::from_company(roster) } else { self.selected_scope.clone() };
        let first_class = || roster.rules().classes.keys().take(1).cloned().collect();
        let mut request = build_default_request(scope, settings);
        request.options.layout = self.layout.with_classes(self.blank_classes.clone().unwrap_or_else(first_class));
        request.options.should_include_history = self.should_include_history;
        request.should_include_gm_notes = self.should_include_gm_notes && self.layout.definition().has_notes;
        request
    }

    fn show_scope_selector(&mut self, ui: &mut Ui, cx: &ViewContext<'_>, is_single_character: bool) {
        let (roster, initial_scope) = (cx.roster, &self.initial_scope);
        let scopes =
            self.scopes.get((Snapshot::new(roster), initial_scope.clone()), || list_scopes(initial_scope, roster));
        // An edit or an undo may have changed the members of the selected scope.
        let is_selected = |scope: &&Scope| scope.is_same_kind(&self.selected_scope);
        self.selected_scope = scopes.iter().find(is_selected).unwrap_or(initial_scope).clone();
        if is_single_character || scopes.len() < 2 || !self.layout.content().is_per_character() {
            return;
        }
        widgets::show_radio_group(ui, "Characters", |ui| {
            for scope in scopes {
                let label = text::capitalise_first(&truncate_label(scope.format_label(roster)));
                if widgets::show_radio_button(ui, &mut self.selected_scope, scope.clone(), &label) {
                    self.should_include_gm_notes = false;
                }
            }
        });
        ui.add_space(6.0);
    }

    fn show_options(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, request: &ExportRequest) {
        let roster = cx.roster;
        widgets::show_radio_group(ui, "Layout", |ui| {
            let is_available =
                |layout: &LayoutKind| layout.content() != LayoutContent::Company || roster.company().is_some();
            for layout in LayoutKind::iter().filter(is_available) {
                widgets::show_radio_button(ui, &mut self.layout, layout, layout.definition().label);
            }
        });
        if request.options.layout.content() == LayoutContent::BlankForm {
            let classes = request.options.layout.classes();
            let (mut class, no_class_label) = (classes.first().cloned(), ClassRules::format_label(&[]));
            let class_names = roster.rules().classes.keys().cloned();
            if widgets::show_optional_combo_box(
                ui,
                "Class of the blank sheet",
                Some(&no_class_label),
                &mut class,
                class_names,
            ) {
                self.blank_classes = Some(class.into_iter().collect());
            }
        }
        ui.add_space(6.0);
        let mut paper = request.options.paper_size;
        if widgets::show_segmented_control(ui, &mut paper, &[(PaperSize::A4, "A4"), (PaperSize::Letter, "Letter")]) {
            cx.send(FileAction::SetPaperSize(paper));
        }
        ui.add_space(6.0);
        let mut is_large_type = request.options.is_large_type;
        if ui.checkbox(&mut is_large_type, "Large type").changed() {
            cx.send(FileAction::SetLargeType(is_large_type));
        }
        if self.layout.is_for_players() {
            widgets::show_hint(
                ui,
                "A role is shown only if it is a trade, or listed under Handouts in the house rules.",
            );
        }
        if self.layout.definition().has_notes {
            show_notes_checkbox(ui, cx);
            ui.checkbox(&mut self.should_include_gm_notes, "With GM’s notes")
                .on_hover_text("For the next print or export only");
        }
        if self.layout.is_for_gm() && request.options.should_include_notes {
            widgets::show_hint(ui, "For the GM: the notes include secrets.");
        }
        if self.layout.definition().is_full_sheet {
            ui.checkbox(&mut self.should_include_history, "With history");
            show_section_checkboxes(ui, cx);
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, request: &ExportRequest) {
        let has_multiple_characters =
            request.scope.character_count(cx.roster) > 1 && request.options.layout.content().is_per_character();
        let label = truncate_label(request.format_label(cx.roster));
        let has_data_formats = request.has_characters() && !self.layout.is_for_players();
        let mut requested_output = None;
        ui.vertical_centered_justified(|ui| {
            let print_button = widgets::show_primary_button(ui, &format!("Print {label}"), true);
            if print_button.on_hover_text("Opens the pages in your PDF viewer").clicked() {
                requested_output = Some((Format::Pdf, Destination::Viewer));
            }
            let save_menu = ui.menu_button("Save as…", |ui| {
                let destination = if has_multiple_characters && self.should_split_files {
                    Destination::Directory
                } else {
                    Destination::File
                };
                for &format in Format::VARIANTS.iter().filter(|format| format.has_pages() || has_data_formats) {
                    if ui.button(text::capitalise_first(format.label())).clicked() {
                        requested_output = Some((format, destination));
                        ui.close();
                    }
                }
            });
            save_menu.response.accessible_name(format!("Save {label} as…"));
        });
        if has_multiple_characters {
            ui.checkbox(&mut self.should_split_files, "Save a file for each");
        }
        if let Some((format, destination)) = requested_output {
            cx.send(FileAction::Export { request: request.clone(), format, destination });
            self.should_include_gm_notes = false;
        }
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, is_single_character: bool) {
        let roster = cx.roster;
        let request = self.build_request(roster, cx.settings);
        let job = self.job.get((Snapshot::new(roster), request.clone()), || request.build_job(roster)).clone();
        widgets::show_columns(ui, &[OPTIONS_WIDTH, 0.0], |ui, column_index| {
            if column_index > 0 {
                return self.preview.show(ui, &job);
            }
            widgets::show_card(ui, |ui| {
                let can_print = job.count_parts().is_ok();
                ui.add_enabled_ui(can_print, |ui| self.show_buttons(ui, cx, &request));
                if can_print {
                    self.preview.show_page_count(ui, &job);
                }
                ui.separator();
                widgets::show_scroll_area(ui, "options", |ui| {
                    ui.spacing_mut().interact_size.y = 22.0;
                    ui.spacing_mut().item_spacing.y = 3.0;
                    self.show_scope_selector(ui, cx, is_single_character);
                    self.show_options(ui, cx, &request);
                });
            });
        });
    }

    /// Shows the Print screen.
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        self.show(ui, cx, false);
    }

    /// Shows the screen as a character's Sheet tab.
    pub fn show_for_character(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, id: CharacterId) {
        if self.initial_scope != Scope::from_id(id) {
            self.reset(Scope::from_id(id), self.layout);
        }
        self.show(ui, cx, true);
    }
}
