//! Generic widgets, with no dependency on characters. Each sets an accessible name on its control.

mod accessibility;
mod animation;
mod bidi;
mod canvas;
mod cards;
mod click_filter;
mod culling;
mod die;
mod icon;
mod inputs;
mod layout;
mod lists;
mod number;
mod tabs;
mod text;

pub use accessibility::{
    FocusNavigator, announce, announce_on_appear, announce_on_change, begin_region, begin_screen, end_frame,
    focus_first, focus_first_if, focus_next, is_keyboard_active, is_screen_reader_active, mark_as_group, mark_selected,
    set_initial_focus, show_focus_group, take_submit_key,
};
pub use animation::{Animation, set_motion_enabled};
pub use bidi::BidiPlugin;
pub use canvas::Canvas;
pub use cards::{show_option_card, show_pill, show_ruled_row};
pub use click_filter::{CommitBeforeClick, DoubleClickFilter, is_clicked_allowing_repeats};
pub use culling::show_if_visible;
pub use die::{Die, DieEmphasis, TUMBLE_DURATION};
pub use icon::{ICON_SIZE, Icon};
pub use inputs::{
    report_field_error, show_labelled, show_lines_editor, show_required_line, show_search_field, show_text_area,
    show_text_input, take_field_error,
};
pub use layout::{
    MIN_LAYOUT_WIDTH, clamp_to_readable_width, detect_change, draw_focus_ring, enforce_min_width, scroll_into_view,
    scroll_to_focus, show_bounded_scroll_area, show_card, show_column_pair, show_columns, show_grid, show_scroll_area,
    show_section, show_split_row, show_virtual_list,
};
pub use lists::{
    show_combo_box, show_optional_combo_box, show_radio_button, show_radio_group, show_removable_chips,
    show_segmented_control,
};
pub use number::{NumberField, commit_pending_input, draft_scope, should_commit, take_rejected_input_error};
pub use tabs::{COMPACT_LAYOUT_WIDTH, show_tabs};
pub use text::{
    StatTile, layout_name, show_bold, show_caption, show_error, show_heading, show_hint, show_icon_button,
    show_money_terms, show_muted, show_primary_button, show_terms, show_title, show_tooltip, show_warning,
    show_wide_primary_button,
};
