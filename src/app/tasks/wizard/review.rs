//! The wizard's last step, which previews the printed sheet.

use std::sync::Arc;

use egui::Ui;

use super::Wizard;
use crate::app::action::ViewContext;
use crate::app::components::Preview;
use crate::app::tasks::step_layout::show_step_header;
use crate::base::Result;
use crate::character::Character;
use crate::print::{PrintJob, PrintOptions};
use crate::roster::Roster;

#[derive(Default)]
pub(super) struct SheetPreview {
    preview: Preview,
    /// Replaced only when its value changes, because `Preview` compares rosters by identity.
    roster: Option<Arc<Roster>>,
}

impl SheetPreview {
    fn show(&mut self, ui: &mut Ui, roster: Roster, options: PrintOptions) {
        let unchanged_roster = self.roster.take().filter(|previous_roster| **previous_roster == roster);
        let roster = self.roster.insert(unchanged_roster.unwrap_or_else(|| Arc::new(roster))).clone();
        self.preview.show(ui, &PrintJob { roster, options });
    }
}

impl Wizard {
    pub(super) fn show_review_step(&mut self, ui: &mut Ui, cx: &ViewContext<'_>, character: Character) -> Result<()> {
        show_step_header(ui, "Here is your sheet", "After Finish, you can still change everything except the class.");
        let roster = Roster::new(
            vec![character],
            None,
            self.toggles.clone(),
            cx.roster.rules().clone(),
            crate::base::UnknownFields::new(),
        )?;
        self.preview.0.show(ui, roster, PrintOptions::for_sheets(cx.settings.paper_size()));
        ensure!(
            self.tray.pending_requests().next().is_none(),
            "Some dice are not rolled yet. Go back to them, or press “Choose for me”."
        );
        Ok(())
    }
}
