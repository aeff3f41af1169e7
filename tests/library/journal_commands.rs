//! End-to-end tests of the `journal` and `item` commands.

use serde_json::{Value, json};

use crate::command_line::CliFixture;

fn create_party() -> CliFixture {
    let cli = CliFixture::new();
    cli.write_file("p.csv", "name,class,level,gold,weapons\nAnn,fighter,1,10,3 daggers; Club +1\nBo,thief,1,0,");
    cli.run_successfully("import p.csv --seed 1 -o p.json");
    cli
}

/// Returns the purse in copper and the count of `item_name` of the character at `index`.
fn read_holdings(cli: &CliFixture, index: usize, item_name: &str) -> (i64, i64) {
    let sheet = cli.run_for_json("show p.json --json")[index].take();
    let rows = sheet["inventory"].as_array().unwrap().iter().filter(|row| row["name"] == item_name);
    (sheet["purse_cp"].as_i64().unwrap(), rows.map(|row| row["count"].as_i64().unwrap()).sum())
}

fn read_last_entry(cli: &CliFixture) -> Value {
    cli.run_for_json("journal p.json --who Ann --json").as_array_mut().unwrap().pop().unwrap()
}

fn delete_last_entry(cli: &CliFixture) -> String {
    cli.run_successfully(&format!("journal p.json --who Ann --delete {}", read_last_entry(cli)["id"].as_str().unwrap()))
}

#[test]
fn sheet_lists_inventory() {
    let expected =
        json!([{"name": "Dagger", "count": 3, "magic": false}, {"name": "Club +1", "count": 1, "magic": true}]);
    assert_eq!(create_party().run_for_json("show p.json --json")[0]["inventory"], expected);
}

#[test]
fn deleting_partial_sale_restores_item() {
    let cli = create_party();
    cli.run_successfully("item p.json sell daggers --who Ann --price 1.5");
    assert_eq!(read_holdings(&cli, 0, "Dagger"), (1_150, 2));
    assert!(delete_last_entry(&cli).contains("Dagger 2 → 3"));
    assert_eq!(read_holdings(&cli, 0, "Dagger"), (1_000, 3));
}

#[test]
fn price_is_total_and_loot_is_free() {
    let cli = create_party();
    for arguments in ["buy Idol:4 --price 6", "add Idol:2", "use idol:5"] {
        cli.run_successfully(&format!("item p.json {arguments} --who Ann"));
    }
    assert_eq!(read_holdings(&cli, 0, "Idol"), (400, 1));
    let journal = cli.run_successfully("journal p.json --who Ann");
    for heading in ["Bought Idol ×4", "Found Idol ×2", "Used Idol ×5"] {
        assert!(journal.contains(heading), "{journal}");
    }
}

#[test]
fn default_price_is_shop_price() {
    let cli = create_party();
    cli.run_successfully("item p.json buy dagger:2 --who Ann");
    assert_eq!(read_holdings(&cli, 0, "Dagger"), (1_000 - 2 * 200, 5));
}

#[test]
fn gift_transfers_items_and_deletion_reverts_transfer() {
    let cli = create_party();
    let list_counts = || [0, 1].map(|index| read_holdings(&cli, index, "Dagger").1);
    cli.run_successfully("item p.json give Dagger:2 --who Ann --to Bo");
    assert_eq!(list_counts(), [1, 2]);
    delete_last_entry(&cli);
    assert_eq!(list_counts(), [3, 0]);
}

#[test]
fn invalid_request_reports_cause_and_changes_nothing() {
    let cli = create_party();
    let original_contents = cli.read_file("p.json").unwrap();
    for (command_line, expected_error) in [
        ("item p.json sell Dagger", "Select one with --who"),
        ("item p.json sell Dagger:4 --who Ann", "has 3 of Dagger, not 4"),
        ("item p.json use Daggre --who Ann", "Did you mean “Dagger”?"),
        ("item p.json buy Idol --who Ann", "Add --price"),
        ("item p.json buy Idol --who Ann --price 11", "Not enough money"),
        ("item p.json add Idol --who Ann --price 1", "only to buy and sell"),
        ("item p.json give Dagger --who Ann", "--to"),
        ("journal p.json --who Ann --delete 0123456789abcdef", "entry"),
    ] {
        cli.assert_fails(command_line, expected_error);
    }
    assert_eq!(cli.read_file("p.json").unwrap(), original_contents);
}
