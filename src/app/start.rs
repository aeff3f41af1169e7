//! The start screen.

use egui::{Role, Ui, vec2};

use crate::app::action::ViewContext;
use crate::app::file_action::FileAction;
use crate::app::widgets::{self, Canvas};
use crate::app::{Command, components, theme};

const START_ACTIONS: [(Command, &str); 6] = [
    (Command::GuidedCharacter, "New to this? Create a character step by step, with everything explained."),
    (Command::QuickCharacter, "One click gives a complete, sensible character that you can change later."),
    (Command::Open, "Continue with a character or a roster that you saved."),
    (Command::CharacterFromPaper, "Type in a character that you already play, and level on from there."),
    (Command::Generate, "For a GM: a town’s worth of people, ready to print as cards."),
    (Command::OpenSample, "A company with some history, to see what a game in progress looks like."),
];

pub fn ui(ui: &mut Ui, cx: &mut ViewContext<'_>) {
    let width = ui.available_width().min(860.0);
    let (side_margin, top_margin) =
        ((ui.available_width() - width) / 2.0, ((ui.available_height() - 520.0) / 2.5).max(0.0));
    widgets::show_scroll_area(ui, "start", |ui| {
        ui.add_space(top_margin);
        widgets::show_columns(ui, &[(side_margin - 12.0).max(0.1), width - 12.0], |ui, column_index| {
            if column_index == 0 {
                return;
            }
            let header = Canvas::new_graphic(
                ui,
                vec2(width, 104.0),
                "Sagewright. Build a character, and see exactly what each choice will teach them.",
                false,
            );
            components::draw_app_icon(&header, 0.0, 4.0, 80.0);
            header.draw_text(96.0, 32.0, width, "Sagewright", theme::heading_font(theme::BANNER), header.colours.text);
            header.draw_text(
                97.0,
                69.0,
                width,
                "Build a character, and see exactly what each choice will teach them.",
                theme::regular_font(theme::LEAD),
                header.colours.muted_text,
            );
            widgets::show_grid(ui, 250.0, &START_ACTIONS, |ui, (command, description)| {
                let (label, is_primary) = (command.label().trim_end_matches('…'), *command == Command::GuidedCharacter);
                let card = Canvas::new_button(ui, vec2(ui.available_width(), 104.0), Role::Button, label, false);
                card.draw_card_frame(false);
                let colours = card.colours;
                if is_primary {
                    card.fill_rect(0.0, 0.0, card.response.rect.size(), 8.0, colours.accent);
                }
                card.draw_text(
                    16.0,
                    27.0,
                    card.width() - 24.0,
                    label,
                    theme::heading_font(theme::HEADING),
                    if is_primary { colours.on_accent } else { colours.text },
                );
                card.draw_wrapped_text(
                    16.0,
                    46.0,
                    card.width() - 28.0,
                    description,
                    theme::regular_font(theme::LABEL),
                    if is_primary { colours.on_accent } else { colours.muted_text },
                );
                if card.response.clicked() {
                    cx.run_command(*command);
                }
            });
            if !cx.settings.recent_files.is_empty() {
                widgets::show_caption(ui, "Recent files");
            }
            for path in cx.settings.recent_files.iter().take(5) {
                if ui.add(egui::Button::new(path.display().to_string()).frame_when_inactive(false).truncate()).clicked()
                {
                    cx.send(FileAction::Open(path.clone()));
                }
            }
        });
    });
}
