//! Tests of importing skills, items, spells and sage abilities from tables into the house rules.

use sagewright::base::PaperSize;
use sagewright::character::Gear;
use sagewright::exchange::house_rules::{self, ColumnDefaults, ImportResult, RuleTableKind};
use sagewright::print::Layout;
use sagewright::rules::{Item, ItemKind, Rules};
use serde_json::json;

use crate::command_line::CliFixture;
use crate::support::*;

const SKILLS: &str = "Skill\tRelevant ability\tMastery die\tCost\tDifficulty\nRope Use\tDexterity\t1d8\t50 gp\t+15\nEye gouge\t\t\t200\t\n";
const WEAPONS: &str = "Weapon,Cost,Weight (lb),Damage,Range,Hands\nPolearms,,,,,\nBoar spear,2 gp 5 sp,6,1d6+1/2d6,10/20/30,2\nCosh,3 sp,8 oz,d3,-,1\n";
const GEAR: &str = "Item;Price;Weight;AC;Move\nLodestone;12,5;0,5;;\nBark coat;9;14;8;90\n";
const SPELLS: &str = "Spell,Class,Level,Effect\nMend Nets,\"cleric, druid\",2nd,Knots what is torn.\nSleep,wizard,1,\n";
const ABILITIES: &str = "Study,Ability,Status,Description\nForgery,Age Paper,amateur,Makes a page look 50 years old.\nForgery,Cut a Seal,expert,\n";
pub const SAMPLE_TABLES: [&str; 5] = [SKILLS, WEAPONS, GEAR, SPELLS, ABILITIES];

fn import_rule_table(text: &str) -> (RuleTableKind, ImportResult) {
    let (kind, table) = house_rules::parse_tables(text.as_bytes(), None).unwrap().remove(0);
    (kind, house_rules::import_table(&table, kind, &ColumnDefaults::new(), &Rules::built_in()).unwrap())
}

#[track_caller]
fn import_house_rules(text: &str, expected_kind: RuleTableKind) -> serde_json::Value {
    let (kind, import_result) = import_rule_table(text);
    assert_eq!((kind, import_result.errors), (expected_kind, Vec::new()));
    json!(import_result.rules.house_rules())
}

#[test]
fn skills_are_added_and_blank_cells_keep_existing_values() {
    let rope = json!({ "ability": "DEX", "mastery_die": "d8", "fee": 50, "difficulty": 15 });
    assert_eq!(
        import_house_rules(SKILLS, RuleTableKind::Skills),
        json!({ "skills": { "Eye Gouge": { "fee": 200 }, "Rope Use": rope } })
    );
}

#[test]
fn weapons_and_gear_are_added_to_catalogue() {
    let weapon = json!({ "uses": ["melee", "thrown"], "damage": "d6+1", "damage_large": "2d6", "two_handed": true, "range_feet": 10 });
    let items = &import_house_rules(WEAPONS, RuleTableKind::Weapons)["items"];
    assert_eq!(items["Boar spear"], json!({ "tenths_of_a_pound": 60, "price_cp": 250, "kind": { "weapon": weapon } }));
    assert_eq!(items["Cosh"]["tenths_of_a_pound"], 5);
    let items = &import_house_rules(GEAR, RuleTableKind::Gear)["items"];
    assert_eq!(items["Lodestone"], json!({ "tenths_of_a_pound": 5, "price_cp": 1250 }));
    assert_eq!(items["Bark coat"]["kind"], json!({ "armour": { "armour_class": 8, "move_cap_feet": 90 } }));
}

#[test]
fn spells_and_abilities_are_added_with_descriptions() {
    let spells = import_house_rules(SPELLS, RuleTableKind::Spells);
    assert_eq!(spells["spell_lists"].as_object().unwrap().keys().collect::<Vec<_>>(), ["cleric", "druid"]);
    assert_eq!(spells["spell_lists"]["druid"]["levels"][1].as_array().unwrap().last().unwrap(), "Mend Nets");
    assert_eq!(spells["spells"]["druid"], json!({ "Mend Nets": { "effect": "Knots what is torn." } }));
    let forgery = &import_house_rules(ABILITIES, RuleTableKind::Abilities)["studies"]["Forgery"];
    assert_eq!(forgery["abilities"]["expert"].as_array().unwrap().last().unwrap(), "Cut a Seal");
    assert_eq!(forgery["does"], json!({ "Age Paper": "Makes a page look 50 years old." }));
}

#[test]
fn invalid_rows_are_reported_and_skipped() {
    let (_, import_result) =
        import_rule_table("name,ability,die\nJuggling,LUCK,d6\nWhistling,CHA,\nHumming,CHA,d4\nhumming,CHA,d6");
    let locations: Vec<_> = import_result.errors.iter().map(|error| error.message.split(':').next().unwrap()).collect();
    assert_eq!(locations, ["Row 2, column “ability”", "Row 3, column “die”", "Row 5, column “name”"]);
    assert_eq!(
        json!(import_result.rules.house_rules())["skills"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["Humming"]
    );
}

#[test]
fn rules_import_output_is_usable_by_new() {
    let cli = CliFixture::new();
    cli.write_file("w.csv", WEAPONS);
    cli.write_file("r.json", &cli.run_successfully("rules import w.csv"));
    cli.run_successfully("--rules r.json new --class fighter --scores 10,10,10,10,10,10,10 --gear cosh -o f.json");
    assert_eq!(cli.run_for_json("show f.json --json")[0]["attacks"][0]["weapon"], "Cosh");
}

#[track_caller]
fn import_item(text: &str, name: &str) -> Item {
    let (_, import_result) = import_rule_table(text);
    assert_eq!(import_result.errors, []);
    import_result.rules.items[name].clone()
}

#[test]
fn armour_adjustments_keep_suits_as_armour() {
    for table in [
        "name,ac\nPadded,-2\nSplint mail,-6\nBark coat,-1\nSmall shield,-1\nBackpack,0",
        "name,ac\nPadded,+2\nSplint mail,+6\nBark coat,+1\nSmall shield,+1\nBackpack,0",
        "name,AC bonus\nPadded,2\nSplint mail,6\nBark coat,1\nSmall shield,1\nBackpack,0",
        "name,ac\nPadded,8\nSplint mail,4\nBark coat,9\nSmall shield,9\nBackpack,0",
    ] {
        let suits =
            ["Padded", "Splint", "Bark coat"].map(|name| import_item(table, name).as_armour().unwrap().armour_class);
        assert_eq!(suits, [8, 4, 9], "{table}");
        assert_eq!(import_item(table, "Small shield").as_shield().unwrap().armour_class, -1, "{table}");
        assert_eq!(import_item(table, "Backpack").kind, ItemKind::Goods, "{table}");
    }
}

#[test]
fn small_negative_armour_class_makes_new_item_shield() {
    assert_eq!(import_item("name,ac\nPavise,-2", "Pavise").as_shield().unwrap().armour_class, -2);
}

#[test]
fn changing_kind_of_combat_item_is_error() {
    for (table, expected) in [("name,damage\nSmall shield,d3", "make it a weapon"), ("name,ac\nStaff,9", "is a weapon")]
    {
        assert!(import_rule_table(table).1.errors[0].message.contains(expected), "{table}");
    }
}

#[test]
fn changing_kind_of_goods_is_reported() {
    let remarks = import_rule_table("name,damage\nCrowbar,d6").1.messages;
    assert!(remarks.contains(&"Crowbar was ordinary gear, and becomes a weapon.".to_owned()), "{remarks:?}");
}

#[test]
fn ammunition_in_weapon_table_is_unchanged() {
    assert_eq!(import_house_rules("weapon,damage,cost\nArrow,d6,2 sp", RuleTableKind::Weapons), json!({}));
}

#[test]
fn weapon_table_with_decimals_and_inverted_names_imports() {
    let table = "name,dmg_sm_md,dmg_lg,rate_of_fire,rng,encumbrance,cost
\"bow, short\",1d6,1d6,2,55,8,15\nThorn,1d2,1d3,0.5,15,0.2,0.0833333333";
    let weapon =
        json!({ "uses": ["melee", "thrown"], "damage": "d2", "damage_large": "d3", "range_feet": 15, "shots": "1/2" });
    assert_eq!(
        import_house_rules(table, RuleTableKind::Weapons)["items"],
        json!({
            "Short bow": { "kind": { "weapon": { "range_feet": 55 } } },
            "Thorn": { "tenths_of_a_pound": 2, "price_cp": 8, "kind": { "weapon": weapon } },
        })
    );
}

#[test]
fn damage_range_becomes_dice() {
    for (range, dice) in
        [("1-2", "d2"), ("1-6", "d6"), ("2-7", "d6+1"), ("2-8", "2d4"), ("3-9", "2d4+1"), ("3-18", "3d6")]
    {
        let item = import_item(&format!("name,damage\nCosh,{range}"), "Cosh");
        assert_eq!(item.as_weapon().unwrap().damage, dice.parse().unwrap(), "{range}");
    }
}

#[test]
fn weight_in_coins_is_not_read_as_pounds() {
    assert_eq!(import_item("name,weight (gp),cost\nTent,200,10", "Tent").weight_tenths_lb, 200);
    assert!(import_rule_table("name,encumbrance\nTent,200").1.messages.concat().contains("Is the weight in pounds?"));
}

#[test]
fn missing_column_prompts_once_and_is_supplied_by_flag() {
    let cli = CliFixture::new();
    cli.write_file("s.csv", "Spell,Level\nMend Nets,1\nStill Water,2");
    cli.assert_fails("rules import s.csv", "Which list applies to every row? Add --list NAME.");
    assert_eq!(String::from_utf8_lossy(&cli.run_for_output("rules import s.csv").stderr).lines().count(), 1);
    let levels = &cli.run_for_json("rules import s.csv --list druid")["spell_lists"]["druid"]["levels"];
    assert_eq!(levels[1].as_array().unwrap().last().unwrap(), "Still Water");
}

#[test]
fn unknown_list_flag_is_one_error() {
    let cli = CliFixture::new();
    cli.write_file("s.csv", "Spell,Level\nMend Nets,1\nStill Water,2");
    let stderr = cli.run_for_output("rules import s.csv --list driud").stderr;
    assert_eq!(String::from_utf8_lossy(&stderr).matches("Did you mean “druid”?").count(), 1);
}

#[test]
fn fill_flag_supplies_other_missing_column() {
    let cli = CliFixture::new();
    cli.write_file("s.csv", "Skill,Ability\nJuggling,DEX");
    cli.assert_fails("rules import s.csv", "Which mastery die");
    assert_eq!(cli.run_for_json("rules import s.csv --fill die=d8")["skills"]["Juggling"]["mastery_die"], "d8");
}

#[test]
fn item_description_is_on_owners_sheet() {
    let rules = import_rule_table("name,damage,what it does\nCosh,d3,Leaves no mark.").1.rules;
    let gear = Gear::from_input(&rules, "Cosh", None);
    let mut player = CharacterFixture::with_rules(rules, &build_spec("thief", 1), 1);
    player.update_character(move |character| character.gear.push(gear));
    assert!(
        extract_pdf_pages(&build_print_job(&player.0, Layout::Sheet, PaperSize::A4))
            .concat()
            .contains(&strip_whitespace("Leaves no mark."))
    );
}

#[test]
fn price_rounded_by_scientific_format_is_reported() {
    let (_, import_result) = import_rule_table("Item,Price,Weight\nBarge,1.23E+03,1");
    assert!(format!("{:?}", import_result.errors).contains("may have been rounded"), "{:?}", import_result.errors);
}
