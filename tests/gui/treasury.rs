//! GUI tests of the treasury.

use sagewright::app::{Command, Route};
use sagewright::roster::GroupId;

use crate::driver::Driver;

fn describe_treasury(app: &Driver) -> String {
    app.harness.state().roster().compute_treasury(GroupId::PARTY).format_summary()
}

fn loot_hoard() -> Driver {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Company)
        .fill_field("Gems and items", "3 gems 50 gp, Ring of Protection +1, Potion of Healing x2")
        .assert_has_text("To the treasury: Gems ×3, 50 gp each")
        .click("Record session");
    app
}

#[test]
fn item_is_given_in_two_clicks_and_one_undo_step() {
    let mut app = loot_hoard();
    app.click_all(&["Give Ring of Protection", "Give to Wren"]);
    assert_eq!(app.find_character("Wren").gear.last().unwrap().display_name(), "Ring of Protection +1");
    assert_eq!(describe_treasury(&app), "5 items");
    assert_eq!(describe_treasury(app.run_command(Command::Undo)), "6 items");
}

#[test]
fn part_of_a_stack_is_given() {
    let mut app = loot_hoard();
    app.fill_field("How many of Potion of Healing", "1").click_all(&["Give Potion of Healing", "Give to Wren"]);
    assert_eq!(describe_treasury(&app), "5 items");
}

#[test]
fn valuables_are_sold_and_split_in_two_clicks() {
    let mut app = loot_hoard();
    let purse = app.get_state("Wren").purse;
    app.click_all(&["Sell and split…", "Sell and split"]);
    assert_eq!((app.get_state("Wren").purse - purse).get(), 3_750);
    assert_eq!(describe_treasury(&app), "3 items");
}

#[test]
fn added_loot_is_deleted_from_the_ledger() {
    let mut app = Driver::with_sample_party();
    app.navigate_to(Route::Company).click("Add loot").fill_field("Coins, gems and items", "12 gp, idol");
    assert_eq!(describe_treasury(app.click("Add to the treasury")), "12 gp and 1 item");
    assert_eq!(describe_treasury(app.click_all(&["Ledger", "Delete: Found Idol", "Delete it"])), "12 gp");
}
