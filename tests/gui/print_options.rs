//! The options and the page count on the Print screen.

use egui::accesskit::Role;
use egui_kittest::Node;
use egui_kittest::kittest::NodeT;
use sagewright::app::{Command, Route};
use sagewright::base::SheetSection;
use sagewright::storage::Store;

use crate::driver::{Driver, get_accessible_name};

#[test]
fn page_count_follows_layout_and_large_type() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Print).click("Handouts for players");
    // Four handouts, at ten per page and at three per page.
    app.wait_until(|app| app.has_text("1 page in all"));
    app.click("Large type");
    app.wait_until(|app| app.has_text("2 pages in all"));
}

#[test]
fn omitted_section_is_saved_in_settings() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Print).click_all(&["Sections", "Knowledge"]);
    app.assert_has_text("Sections (1 left out)");
    let settings = Store::new(app.resolve_path("data")).load_settings();
    assert_eq!(settings.omitted_sections, [SheetSection::Knowledge].into());
}

#[test]
fn lone_character_has_no_scope_selector() {
    let mut app = Driver::new();
    let name = app.run_command(Command::QuickCharacter).harness.state().roster().characters()[0].display_name();
    app.click(&format!("Print {name}…")).assert_has_text("Full sheet");
    let is_scope_button =
        |node: &Node<'_>| node.accesskit_node().role() == Role::RadioButton && get_accessible_name(node) == name;
    assert_eq!(app.nodes().filter(is_scope_button).count(), 0);
}
