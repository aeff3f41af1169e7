//! A row of tabs.

use egui::{Color32, Role, Ui, vec2};

use super::Canvas;
use crate::app::theme;

const HEIGHT: f32 = 30.0;
/// Below this width, tabs have less padding, and a header above them omits buttons that the menus also provide.
pub const COMPACT_LAYOUT_WIDTH: f32 = 820.0;

/// Shows a tab bar with `current` underlined. Returns whether a different tab was selected.
pub fn show_tabs<T: PartialEq + Copy>(ui: &mut Ui, current_tab: &mut T, tabs: &[(T, &str)]) -> bool {
    let previous_tab = *current_tab;
    let row = super::show_focus_group(ui, "Tabs", |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let padding = if ui.available_width() < COMPACT_LAYOUT_WIDTH { 6.0 } else { 16.0 };
            for (tab, label) in tabs {
                let (is_selected, bold) = (*tab == previous_tab, theme::bold_font(theme::BODY));
                // Size each tab for its bold label, so that selecting one does not move the others.
                let width =
                    ui.painter().layout_no_wrap((*label).to_owned(), bold.clone(), Color32::PLACEHOLDER).size().x
                        + padding;
                let button = Canvas::new_button(ui, vec2(width, HEIGHT), Role::Tab, label, is_selected);
                button.draw_highlight(false, button.colours.selection);
                let font = if is_selected { bold } else { theme::regular_font(theme::BODY) };
                button.draw_text_centred(width / 2.0, HEIGHT / 2.0 - 1.0, width, label, font, button.colours.text);
                if is_selected {
                    button.draw_line((4.0, HEIGHT - 1.0), (width - 4.0, HEIGHT - 1.0), 2.0, button.colours.accent);
                }
                if button.response.clicked() {
                    *current_tab = *tab;
                }
            }
        })
    });
    let divider_stroke = ui.visuals().widgets.noninteractive.bg_stroke;
    ui.painter().hline(ui.max_rect().x_range(), row.response.rect.bottom() + 0.5, divider_stroke);
    ui.add_space(4.0);
    previous_tab != *current_tab
}
