//! Selects the dabbled studies in the picker's own list.

use egui::{Button, Ui, vec2};

use super::StudyPicker;
use crate::app::{theme, widgets};
use crate::base::{StudyName, text};

pub(super) const DABBLE_BUTTON_WIDTH: f32 = 62.0;

impl StudyPicker<'_> {
    /// Explains the next thing to select, and lists the dabbled studies so far.
    pub(super) fn show_dabble_summary(&mut self, ui: &mut Ui, dabble_count: usize) {
        let studies = text::format_plural(dabble_count, "study");
        let selected_count = self.level_choices.dabbled.len();
        if self.level_choices.field.is_none() {
            return widgets::show_hint(ui, format!("Pick your main study first. You then dabble in {studies}."));
        }
        widgets::show_hint(
            ui,
            format!(
                "Dabble in {studies} from different fields: {selected_count} of {dabble_count} selected. They grow \
                 slowly, and the studies marked “none” do not grow."
            ),
        );
        if selected_count > 0 {
            widgets::show_removable_chips(ui, &mut self.level_choices.dabbled, ToString::to_string);
        }
    }

    /// Shows a toggle for dabbling in `study`. It is disabled if the study cannot join the other dabbled ones.
    pub(super) fn show_dabble_button(&mut self, ui: &mut Ui, study: &StudyName, dabble_count: usize) {
        let is_dabbled = self.level_choices.dabbled.contains(study);
        let mut toggled = self.level_choices.clone();
        if is_dabbled {
            toggled.dabbled.retain(|other| other != study);
        } else {
            toggled.dabbled.push(study.clone());
        }
        let is_enabled = toggled.dabbled.len() <= dabble_count && self.curriculum().has_valid_dabbles(&toggled);
        ui.spacing_mut().button_padding = vec2(6.0, 2.0);
        ui.spacing_mut().interact_size.y = 22.0;
        let label = egui::RichText::new("Dabble").font(theme::regular_font(theme::SMALL));
        let button = ui.add_enabled(is_enabled, Button::new(label).selected(is_dabbled));
        if button.accessible_name(format!("Dabble in {study}")).clicked() {
            *self.level_choices = toggled;
        }
    }
}
