//! Components that show or edit part of a character, shared by the tabs and the tasks.

mod areas;
mod capabilities;
mod character_fields;
mod character_panel;
mod chart;
mod choices_editor;
mod courses;
mod dice;
mod equipment;
mod forecast;
mod gauges;
mod images;
mod knowledge;
mod level_track;
mod modifiers;
mod portrait;
mod portrait_editor;
mod preview;
mod spells;
mod study_picker;

pub use areas::{layout_area_name, show_areas_editor, show_background_cards, show_background_field};
pub use capabilities::{
    list_new_abilities, show_capability, show_capability_description, show_capability_group, show_study_abilities,
};
pub use character_fields::{show_alignment_chart, show_bonus_terms, show_rule_toggles, show_score_fields};
pub use character_panel::CharacterPanel;
pub use choices_editor::show_choices_editor;
pub use courses::{CourseKind, describe_failure_cost, show_course_list};
pub use dice::{StudyBoard, show_ability_board, show_ability_growth, show_dice_rows, show_knowledge_growth};
pub use equipment::{EquipmentEditor, PaymentMode, ShopState, TransactionKind, TransactionRequest, get_gear_icon};
pub use forecast::ForecastView;
pub use gauges::{describe_honour_rules, show_honour_gauge, show_progress_bar};
pub use images::{draw_app_icon, draw_class_icon, show_image};
pub use knowledge::{
    CHIP_WIDTH, RATING_ROW_HEIGHT, is_points_value_hovered, show_ability_field, show_rating_row, show_rating_scale,
    show_status_badge,
};
pub use level_track::show_level_track;
pub use modifiers::show_modifiers_editor;
pub use portrait::{draw_portrait, show_face, show_portrait};
pub use portrait_editor::show_portrait_editor;
pub use preview::Preview;
pub use spells::{show_spell, show_spell_picker};
pub use study_picker::StudyPicker;
