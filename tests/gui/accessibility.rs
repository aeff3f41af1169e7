//! Every control has an accessible name, fits in the window and is operable by keyboard.

use egui::accesskit::{Action, Role};
use egui::{Key, vec2};
use egui_kittest::kittest::NodeT;
use sagewright::app::{Command, Route, Tab};

use crate::driver::{Driver, get_accessible_name};

/// 900×600, 1366×768 at 150%, and 4K at 100%, in points.
const WINDOW_SIZES: [[f32; 2]; 3] = [[900.0, 600.0], [911.0, 512.0], [3840.0, 2160.0]];

#[track_caller]
fn assert_accessible(app: &mut Driver, context: &str) {
    for [width, height] in WINDOW_SIZES {
        app.harness.set_size(vec2(width, height));
        app.wait_until_idle();
        for node in app.nodes().filter(|node| node.accesskit_node().has_bounds()) {
            let (data, name) = (node.accesskit_node(), get_accessible_name(&node));
            let is_control =
                data.data().supports_action(Action::Click) && data.role() != Role::ScrollBar || data.is_text_input();
            assert!(!is_control || !name.is_empty(), "{context}: {node:?} has no name");
            // Only the level track scrolls horizontally.
            let is_in_bounds = node.rect().left() >= -1.0 && node.rect().right() <= width + 1.0;
            assert!(
                is_in_bounds || name.is_empty() || name.starts_with("Level "),
                "{context} at {width}: {node:?} overflows the window"
            );
        }
    }
}

#[test]
fn every_screen_has_named_controls_and_fits_window() {
    assert_accessible(&mut Driver::new(), "the first screen");
    let mut app = Driver::with_sample_party();
    let roster = app.harness.state().roster().clone();
    for route in Route::list_available(&roster.views().next().unwrap()) {
        assert_accessible(app.navigate_to(route), &format!("{route:?}"));
    }
    for (tab, sections) in [
        ("Characters", &["Classes", "Class groups", "Races", "Tables"][..]),
        ("Knowledge", &["Points and dice", "Fields", "Studies", "Skills"]),
        ("Equipment", &["Items", "Magic items", "Kits"]),
        ("Spells", &["Spell lists"]),
        ("Play", &["Experience", "Honour", "Combat and load"]),
        ("NPCs", &["Templates", "Trades", "Gear and spells", "Names"]),
    ] {
        app.click(tab);
        for section in sections {
            assert_accessible(app.click(section), section);
        }
    }
    app.navigate_to(Route::Generator).fill_field("Who do you need?", "mage 9");
    assert_accessible(&mut app, "one NPC");
    app.click_all(&["Custom", "Generate"]).wait_until(|app| app.has_text("Add and print cards"));
    assert_accessible(&mut app, "a batch");
}

#[test]
fn every_form_has_named_controls_and_fits_window() {
    let mut app = Driver::with_sample_party();
    for (tab, buttons) in [
        (Tab::Play, &["Award XP", "Purse"][..]),
        (Tab::Details, &["Set scores or alignment…", "Change max HP…"]),
        (Tab::Knowledge, &["Level 2", "Level 7", "Plan for a goal…", "Add points…", "Add an ability…"]),
        (Tab::Advancement, &["Go to school…", "Change honour…", "Evil act…"]),
        (Tab::Skills, &["Set a skill manually…"]),
    ] {
        for button in buttons {
            assert_accessible(app.open_character("Olivia", tab).click(button), button);
            app.press_key(Key::Escape);
        }
    }
    for command in [Command::Help, Command::About, Command::RestoreBackup, Command::SaveAs, Command::CharacterFromPaper]
    {
        assert_accessible(app.run_command(command), command.label());
        app.press_key(Key::Escape);
    }
}

/// Advances with the primary shortcut until `final_label` appears, checking each step and making an automatic choice
/// where one is required.
fn complete_steps(app: &mut Driver, final_label: &str) {
    for _ in 0..20 {
        assert_accessible(app, final_label);
        if app.has_text(final_label) {
            app.press_shortcut(Key::Enter);
            return;
        }
        if !app.has_text("Roll all") && !app.is_enabled("Next") {
            app.tab_to("Choose for me").press_key(Key::Enter);
        }
        app.press_shortcut(Key::Enter);
    }
    panic!("“{final_label}” was never reached");
}

#[test]
fn wizard_level_up_and_export_work_by_keyboard() {
    let mut app = Driver::new();
    app.press_shortcut(Key::N).tab_to("Bard").press_key(Key::Space).tab_to("Mage");
    complete_steps(&mut app, "Finish");
    complete_steps(app.press_shortcut(Key::L), "Become level 2");
    // The primary shortcut advanced without also activating the focused class.
    assert_eq!(app.find_character("").format_class_and_level(), "Bard 2");
    let pdf_path = app.resolve_path("bard.pdf");
    app.press_shortcut(Key::E).press_shortcut(Key::A).type_text(pdf_path.to_str().unwrap()).press_key(Key::Enter);
    assert!(pdf_path.is_file());
}

#[test]
fn roster_works_by_keyboard() {
    let mut app = Driver::new();
    app.press_shortcut(Key::G).tab_to("Custom").press_key(Key::Enter);
    app.press_shortcut(Key::Enter).wait_until(|app| app.has_text("Add and print cards"));
    app.press_shortcut(Key::Enter).wait_until(|app| app.has_text("Page 1 of "));
    let name = app.find_character("").name.clone();
    app.press_shortcut(Key::R).tab_to("Select all").press_key(Key::Space).press_shortcut(Key::F).type_text(&name);
    app.tab_to(&format!("Select {name}")).press_key(Key::Space).tab_to("More").press_key(Key::Enter);
    assert_eq!(app.press_key(Key::End).focused_name(), "Delete");
    app.press_key(Key::Enter);
    assert_eq!((app.character_count(), app.press_shortcut(Key::Z).character_count()), (29, 30));
}

#[test]
fn zoom_shortcuts_change_zoom_factor() {
    let mut app = Driver::with_sample_party();
    assert!(
        (app.press_shortcut(Key::Plus).press_shortcut(Key::Plus).harness.ctx.zoom_factor() - 1.2).abs() < f32::EPSILON
    );
    assert!((app.press_shortcut(Key::Num0).harness.ctx.zoom_factor() - 1.0).abs() < f32::EPSILON);
}

#[test]
fn high_zoom_scrolls_focused_control_into_view() {
    // 1920×1080 at 300%.
    const WIDTH: f32 = 640.0;
    let mut app = Driver::with_sample_party();
    app.harness.set_size(vec2(WIDTH, 360.0));
    app.wait_until_idle();
    let is_visible = |app: &Driver, name: &str| {
        let rect = app.find_control(name).rect();
        rect.left() >= 0.0 && rect.right() <= WIDTH
    };
    assert!(is_visible(app.tab_to("All characters"), "All characters") && !is_visible(&app, "Sheet"));
    assert!(is_visible(app.tab_to("Sheet"), "Sheet") && !is_visible(&app, "All characters"));
    assert!(is_visible(app.press_shortcut(Key::N), "Fighter"));
    assert!(is_visible(app.tab_to("Next"), "Next") && !is_visible(&app, "Fighter"));
}

/// Returns the live region's latest announcement.
fn get_announcement(app: &Driver) -> String {
    let mut live_regions = app.nodes().filter(|node| node.accesskit_node().data().live().is_some());
    live_regions.next().map(|node| get_accessible_name(&node)).unwrap_or_default()
}

fn get_focused_description(app: &Driver) -> String {
    app.nodes()
        .find(egui_kittest::Node::is_focused)
        .and_then(|node| node.accesskit_node().description())
        .unwrap_or_default()
}

#[test]
fn steps_rolls_errors_and_damage_are_announced() {
    let mut app = Driver::new();
    assert_eq!(get_announcement(app.press_shortcut(Key::N).press_shortcut(Key::Enter)), "Step 2 of 9: Abilities.");
    app.press_shortcut(Key::Enter).click("Puissance").press_shortcut(Key::Enter);
    assert!(app.focused_name().starts_with("Roll for Fighter hit die"), "{}", app.focused_name());
    assert!(get_announcement(app.type_text("r")).contains(" on d10"), "{}", get_announcement(&app));
    assert!(
        get_announcement(app.press_shortcut(Key::A).type_text("11")).contains("not 11"),
        "{}",
        get_announcement(&app)
    );

    let mut app = Driver::with_sample_party();
    let remaining_hit_points = app.find_character("Olivia").current_hit_points().get() - 3;
    app.open_character("Olivia", Tab::Play).fill_field("Amount", "3").tab_to("Damage").press_key(Key::Space);
    assert!(
        get_announcement(&app).contains(&format!("Hit points {remaining_hit_points} of")),
        "{}",
        get_announcement(&app)
    );
}

#[test]
fn list_is_one_tab_stop_and_tabbing_keeps_selection() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Knowledge).tab_to("Chicanery:");
    let find_chart_name = |app: &Driver| app.accessible_names().into_iter().find(|name| name.starts_with("Chart of"));
    let chart = find_chart_name(&app);
    assert!(app.press_key(Key::Tab).focused_name().starts_with("Add points"));
    assert!(
        app.press_key(Key::F6).focused_name().contains("Chicanery") && find_chart_name(&app) == chart,
        "{}",
        app.focused_name()
    );
}

#[test]
fn focus_is_restored_after_form_and_menu() {
    let mut app = Driver::with_sample_party();
    app.open_character("Olivia", Tab::Advancement)
        .tab_to("Change honour")
        .press_key(Key::Enter)
        .type_text("1")
        .press_key(Key::Enter);
    assert_eq!(app.focused_name(), "Change honour…");
    assert_eq!(app.press_key(Key::F10).focused_name(), "File");
    assert!(!app.press_shortcut(Key::Enter).has_text("Save as"));
    assert!(
        app.press_key(Key::ArrowRight).press_key(Key::Enter).focused_name().starts_with("Undo"),
        "{}",
        app.focused_name()
    );
    assert!(!app.press_key(Key::Enter).has_text("Redo") && app.focused_name() == "Edit");
}

#[test]
fn combo_box_describes_value_and_tab_describes_selection() {
    let mut app = Driver::with_sample_party();
    assert!(
        get_focused_description(
            app.open_character("Olivia", Tab::Advancement).press_key(Key::F10).tab_to("Advancement")
        )
        .contains("selected")
    );
    assert!(
        get_focused_description(app.run_command(Command::CharacterFromPaper).tab_to("Alignment"))
            .starts_with("Neutral")
    );
}

#[test]
fn tab_shortcut_focuses_new_tab() {
    let mut app = Driver::with_sample_party();
    assert_eq!(app.open_character("Olivia", Tab::Play).press_shortcut(Key::PageDown).focused_name(), "Knowledge");
    assert_eq!(app.press_shortcut(Key::PageDown).focused_name(), "Inventory");
    assert_eq!(app.press_shortcut(Key::P).focused_name(), "Print Olivia");
}

#[test]
fn layout_and_template_lists_are_single_tab_stops_with_descriptions() {
    let mut app = Driver::with_sample_party();
    assert_eq!(app.press_shortcut(Key::P).tab_to("Full sheet").press_key(Key::ArrowDown).focused_name(), "NPC cards");
    assert!(["A4", "Letter"].contains(&app.press_key(Key::Tab).focused_name().as_str()), "{}", app.focused_name());

    let expected_description = app.harness.state().roster().rules().templates["bandits"].description.clone();
    assert!(
        get_focused_description(app.press_shortcut(Key::G).tab_to("Bandits")).contains(&expected_description),
        "{}",
        get_focused_description(&app)
    );
    assert!(app.press_key(Key::Tab).focused_name() != "Market town");
}

#[test]
fn stat_describes_terms_and_control_describes_tooltip() {
    let mut app = Driver::with_sample_party();
    assert!(
        get_focused_description(app.open_character("Olivia", Tab::Play).tab_to("AC")).contains("Total:"),
        "{}",
        get_focused_description(&app)
    );
    assert!(
        get_focused_description(app.press_shortcut(Key::P).tab_to("With GM’s notes"))
            .contains("next print or export only")
    );
}

#[test]
fn description_is_unchanged_when_focus_leaves() {
    let mut app = Driver::with_sample_party();
    let expected = get_focused_description(app.open_character("Olivia", Tab::Play).tab_to("Damage"));
    app.harness.key_press(Key::Tab);
    for _ in 0..10 {
        app.harness.step();
        assert_eq!(app.find_control("Damage").accesskit_node().description().unwrap(), expected);
        if app.focused_name() != "Damage" {
            return;
        }
    }
    panic!("focus did not move within 10 frames");
}
