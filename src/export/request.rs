//! An export request: which characters, which of their notes, and which layout.

use std::sync::Arc;

use super::{Format, Scope};
use crate::base::{PaperSize, text};
use crate::print::{LayoutContent, PrintJob, PrintOptions};
use crate::roster::{PrivateField, Roster};
use crate::rules::ClassRules;

#[derive(Clone, Debug, PartialEq)]
pub struct ExportRequest {
    pub scope: Scope,
    /// The notes option applies to every format, and the others only to PDF and PNG.
    pub options: PrintOptions,
    /// Set only on explicit request for this export, and never persisted.
    pub should_include_gm_notes: bool,
}

impl ExportRequest {
    /// Creates a request for full sheets with notes, excluding the GM's notes.
    pub fn for_sheets(scope: Scope, paper_size: PaperSize) -> Self {
        Self { scope, options: PrintOptions::for_sheets(paper_size), should_include_gm_notes: false }
    }

    /// Returns `true` if the layout contains character data.
    pub fn has_characters(&self) -> bool {
        self.options.layout.content().has_characters()
    }

    /// Returns `true` if an export in `format` contains secrets. The layout counts only if `format` has pages.
    fn should_include_secrets(&self, format: Format) -> bool {
        let is_for_gm = format == Format::Markdown || format.has_pages() && self.options.layout.kind().is_for_gm();
        self.options.should_include_notes && (self.should_include_gm_notes || is_for_gm)
    }

    /// Builds the job for printed pages.
    pub fn build_job(&self, roster: &Roster) -> PrintJob {
        self.build_job_for_format(roster, Format::Pdf)
    }

    /// Builds a job from `roster` filtered to the request. Every format is written from the result, so none can leak
    /// excluded data.
    pub fn build_job_for_format(&self, roster: &Roster, format: Format) -> PrintJob {
        let mut selected_roster =
            if self.has_characters() { self.scope.select(roster) } else { roster.extract_ordered(&[]) };
        if !self.options.should_include_notes {
            selected_roster.remove_private_field(PrivateField::Notes);
        }
        if !self.should_include_gm_notes {
            selected_roster.remove_private_field(PrivateField::GmNotes);
        }
        if !self.should_include_secrets(format) {
            selected_roster.remove_private_field(PrivateField::Secret);
        }
        PrintJob { roster: Arc::new(selected_roster), options: self.options.clone() }
    }

    /// Returns a phrase to follow a verb, such as `3 selected` or `the rules reference`.
    pub fn format_label(&self, roster: &Roster) -> String {
        let layout = &self.options.layout;
        match layout.content() {
            LayoutContent::Characters(_) | LayoutContent::Company => self.scope.format_label(roster),
            LayoutContent::BlankForm => {
                format!(
                    "a blank {} sheet",
                    text::truncate_for_message(&ClassRules::format_label(layout.classes()).to_lowercase())
                )
            }
            LayoutContent::Rules => format!("the {}", layout.definition().label.to_lowercase()),
        }
    }

    /// Returns the label, followed by any non-default notes setting that affects a file in `format`.
    pub fn describe(&self, roster: &Roster, format: Format) -> String {
        let notes = match (self.options.should_include_notes, self.should_include_gm_notes) {
            _ if format.has_pages() && !self.options.layout.definition().has_notes => "",
            (true, false) => "",
            (true, true) => ", with the GM’s notes,",
            (false, false) => ", without notes,",
            (false, true) => ", with only the GM’s notes,",
        };
        format!("{}{notes}", self.with_resolved_scope(roster).format_label(roster))
    }

    fn with_resolved_scope(&self, roster: &Roster) -> Self {
        Self { scope: self.scope.resolve(roster), ..self.clone() }
    }
}
