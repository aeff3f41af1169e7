//! Cell and row helpers shared by the character tables.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use egui::{Align, Color32, Layout, Rect, Role, Ui, UiBuilder, vec2};

use crate::app::action::{Action, ViewContext};
use crate::app::theme::{self, colours};
use crate::app::widgets::Canvas;
use crate::app::{Route, Tab, components};
use crate::base::text;
use crate::character::{Character, CharacterId, CharacterView};
use crate::roster::Roster;

/// The height of a row that contains input fields.
pub const ROW_HEIGHT: f32 = 36.0;
/// The height of a header row.
pub const HEADER_HEIGHT: f32 = 22.0;
/// The height of a header row of members' names, which wrap onto a second line.
pub const NAMES_HEADER_HEIGHT: f32 = 36.0;
const GAP: f32 = 8.0;

/// Shows a checkbox that toggles `id` in `selection`. Returns whether it is checked.
pub fn show_selection_checkbox(
    ui: &mut Ui,
    name: &str,
    selection: &mut BTreeSet<CharacterId>,
    id: CharacterId,
) -> bool {
    let mut is_selected = selection.contains(&id);
    if ui.checkbox(&mut is_selected, "").accessible_name(name).changed() {
        if is_selected {
            selection.insert(id);
        } else {
            selection.remove(&id);
        }
    }
    is_selected
}

/// Returns whether `character` has no class, and a role to show in its place.
pub fn has_role_instead_of_class(character: &Character) -> bool {
    character.state().classes.is_empty() && !character.role.is_empty()
}

/// Formats as `Fighter 3`, or returns an empty string if the role is shown instead.
pub fn format_class_unless_role(character: &Character) -> String {
    if has_role_instead_of_class(character) { String::new() } else { character.format_class_and_level() }
}

/// Formats as `Sergeant · Fighter 3`, or as `Baker` for a tradesperson.
pub fn format_role_and_class(character: &Character) -> String {
    text::join_with_dots([&character.role, &format_class_unless_role(character)])
}

/// Draws the portrait of `character` at `x`, sized for the one-line `row`. Returns its width, with a trailing gap.
pub fn draw_row_portrait(row: &Canvas, x: f32, character: &Character) -> f32 {
    const SIZE: egui::Vec2 = vec2(22.0, 26.0);
    components::draw_portrait(row, x, ((row.response.rect.height() - SIZE.y) / 2.0).round(), SIZE, character);
    SIZE.x + 6.0
}

/// A table row with a bottom border, whose cells are allocated from left to right.
pub struct Row<'u> {
    ui: &'u mut Ui,
    remaining_rect: Rect,
    cell_count: usize,
}

impl<'u> Row<'u> {
    pub fn new(ui: &'u mut Ui, height: f32) -> Self {
        let (_, remaining_rect) = ui.allocate_space(vec2(ui.available_width(), height));
        ui.painter().hline(remaining_rect.x_range(), remaining_rect.bottom(), (1.0, colours(ui).divider));
        Self { ui, remaining_rect, cell_count: 0 }
    }

    /// Returns the width not yet allocated to a cell.
    pub fn remaining_width(&self) -> f32 {
        self.remaining_rect.width().max(0.0)
    }

    /// Fills the row's background. Must be called before the first cell is added.
    pub fn fill_background(&self, colour: Color32) {
        self.ui.painter().rect_filled(self.remaining_rect, 4.0, colour);
    }

    /// Allocates the next cell. `width` includes the trailing gap.
    pub fn add_cell(&mut self, width: f32) -> Ui {
        let area =
            Rect::from_min_size(self.remaining_rect.min, vec2((width - GAP).max(0.0), self.remaining_rect.height()));
        self.remaining_rect.min.x += width;
        self.cell_count += 1;
        let layout = Layout::left_to_right(Align::Center);
        let mut cell = self.ui.new_child(UiBuilder::new().id_salt(self.cell_count).max_rect(area).layout(layout));
        cell.spacing_mut().item_spacing.x = 4.0;
        cell
    }

    /// Allocates the next cell as a canvas.
    pub fn add_canvas(&mut self, width: f32, description: &str) -> Canvas {
        let cell = &mut self.add_cell(width);
        Canvas::new_graphic(cell, cell.available_size(), description, false)
    }

    /// Adds a column header cell.
    pub fn add_header(&mut self, width: f32, text: &str) {
        if text.is_empty() || width < 2.0 * GAP {
            self.add_cell(width);
            return;
        }
        let cell = self.add_canvas(width, text);
        cell.draw_text(
            0.0,
            HEADER_HEIGHT / 2.0,
            cell.width(),
            &text.to_uppercase(),
            theme::bold_font(theme::CAPTION),
            cell.colours.muted_text,
        );
    }

    /// Adds a cell with the character's portrait and name, followed by `subtitle`, that opens the character when clicked.
    pub fn add_name(&mut self, width: f32, cx: &mut ViewContext<'_>, character: &Character, subtitle: &str) {
        let (cell, name) = (&mut self.add_cell(width), text::truncate_for_message(&character.display_name()));
        let button = Canvas::new_button(
            cell,
            cell.available_size() - vec2(0.0, 4.0),
            Role::Button,
            &format!("Open {name}"),
            false,
        );
        button.draw_highlight(false, button.colours.selection);
        let (centre_y, available_width) = (button.response.rect.height() / 2.0, button.width());
        let name_x = draw_row_portrait(&button, 0.0, character);
        let font = theme::bold_font(theme::BODY);
        let name_end_x = name_x
            + button.draw_text(name_x, centre_y, available_width - name_x, &name, font, button.colours.text)
            + 6.0;
        if available_width - name_end_x > 36.0 {
            button.draw_text(
                name_end_x,
                centre_y + 0.5,
                available_width - name_end_x,
                subtitle,
                theme::regular_font(theme::SMALL),
                button.colours.muted_text,
            );
        }
        if button.response.on_hover_text(text::join_with_dots([&name, subtitle])).clicked() {
            cx.send(Action::Navigate(Route::Character(character.id, Tab::Play)));
        }
    }
}

/// Draws `name` at the top of a member's column, on at most two lines.
pub fn draw_column_name(canvas: &Canvas, name: &str) {
    canvas.draw_wrapped_lines(
        2,
        (0.0, 3.0),
        canvas.width() - 2.0,
        name,
        theme::bold_font(theme::SMALL),
        canvas.colours.text,
    );
}

/// Formats hit points as `5 of 11` if the character is wounded, and otherwise as `11`.
pub fn format_hit_points(character: &Character) -> String {
    let (current_hit_points, max_hit_points) = (character.current_hit_points(), character.state().hit_points);
    if current_hit_points == max_hit_points {
        max_hit_points.to_string()
    } else {
        format!("{current_hit_points} of {max_hit_points}")
    }
}

/// Formats hit points as `5 of 11 hp`, or returns an empty string if the character is unhurt.
pub fn format_wounds(character: &Character) -> String {
    if character.current_hit_points() == character.state().hit_points {
        String::new()
    } else {
        format_hit_points(character) + " hp"
    }
}

/// Returns the status label for a character with enough XP for the next level.
pub fn get_readiness_label(view: &CharacterView<'_>) -> Option<&'static str> {
    let label = if view.toggles.training { "Ready to train" } else { "Ready to level up" };
    (view.is_levelled() && view.is_ready_for_next_level()).then_some(label)
}

/// Detects characters added to the roster since a list was last drawn.
#[derive(Default)]
pub struct AdditionTracker(Option<Arc<Roster>>);

impl AdditionTracker {
    /// Returns whether there is a previous roster to compare with.
    pub fn has_baseline(&self) -> bool {
        self.0.is_some()
    }

    /// Returns the index of the first character added since the previous call.
    pub fn take_first_added(&mut self, roster: &Arc<Roster>) -> Option<usize> {
        let previous_roster = self.0.replace(roster.clone())?;
        if previous_roster.characters().len() >= roster.characters().len() {
            return None;
        }
        let known_ids: HashSet<CharacterId> =
            previous_roster.characters().iter().map(|character| character.id).collect();
        roster.characters().iter().position(|character| !known_ids.contains(&character.id))
    }
}

/// Scrolls a list of fixed-height rows to `target`, which may be off screen. Must be called from the row at
/// `current_index`.
pub fn scroll_to_row(ui: &Ui, current_index: usize, target: usize) {
    let row = ui.max_rect();
    let target = row.translate(vec2(0.0, row.height() * (target as f32 - current_index as f32)));
    if target.top() < ui.clip_rect().top() || target.bottom() > ui.clip_rect().bottom() {
        ui.scroll_to_rect_animation(target, Some(Align::Center), egui::style::ScrollAnimation::none());
    }
}
