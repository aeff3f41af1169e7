//! Every stat is a sum of terms, shared by the GUI, the printed pages and the CLI.

use sagewright::base::PaperSize;
use sagewright::character::{CharacterSpec, Gear, GearLocation};
use sagewright::print::Layout;
use sagewright::roster::Edit;
use serde_json::json;

use crate::adventuring::build_borin_spec;
use crate::command_line::CliFixture;
use crate::support::{
    CharacterFixture, build_batch_request, build_print_job, extract_pdf_pages, generate_roster, parse_house_rules,
};

/// Changes Borin's armour class from 4 to a value that appears nowhere else on a page.
const STONE_SKIN: &str = r#"{"races": {"dwarf": {"traits": {"Stone skin": {
    "does": "Hard to cut.", "modifiers": [{"to": ["armour_class"], "amount": {"flat": -77}}]
}}}}}"#;

#[test]
fn show_lists_house_rule_modifier_with_source() {
    let cli = CliFixture::new();
    cli.write_file("rules.json", STONE_SKIN);
    cli.run_successfully("--rules rules.json new --class fighter --race dwarf --scores 16,9,9,10,15,10,8 --gear chainmail --gear shield --seed 2 -o b.json");
    assert!(cli.run_successfully("show b.json").contains("AC −73 (Chain mail 5, Medium shield −1, Stone skin −77)"));
    let sheet = &cli.run_for_json("show b.json --json")[0];
    assert_eq!(
        (&sheet["armour_class"], &sheet["armour_class_terms"][2]),
        (&json!(-73), &json!({"label": "Stone skin", "amount": -77}))
    );
}

#[test]
fn modified_armour_class_appears_in_every_layout() {
    let mut borin = CharacterFixture::with_rules(parse_house_rules(STONE_SKIN), &build_borin_spec(), 1);
    borin.apply_edit(Edit::set_company(borin.0.create_company("The Boars", [borin.character().id].into())));
    for layout in [Layout::Sheet, Layout::Cards, Layout::List, Layout::Company] {
        assert!(
            extract_pdf_pages(&build_print_job(&borin.0, layout.clone(), PaperSize::A4)).concat().contains("−73"),
            "{layout:?}"
        );
    }
}

#[test]
fn house_rule_item_applies_only_when_worn() {
    let rules = parse_house_rules(
        r#"{"items": {"Ring of luck": {"modifiers": [{"to": ["every_save", "thac0"], "amount": {"flat": -1}},
        {"to": ["xp_bonus", "learning"], "amount": {"by_level": {"times": 7, "divided_by": 2, "plus": 1}}}]}}}"#,
    );
    let gear = vec![Gear::from_input(&rules, "ring of luck", None)];
    let mut borin = CharacterFixture::with_rules(rules, &CharacterSpec { gear, ..build_borin_spec() }, 1);
    let get_stats = |fixture: &CharacterFixture| {
        let sheet = fixture.view().build_sheet();
        (sheet.saves[2], sheet.thac0, sheet.xp_bonus_percent, sheet.adjustments.learning)
    };
    let worn_stats = get_stats(&borin);
    borin.update_character(|character| character.gear[0].location = GearLocation::Carried);
    let (save, thac0, bonus, learning) = get_stats(&borin);
    assert_eq!((save, thac0, bonus), (16, 20, 10));
    assert_eq!(worn_stats, (15, 19, 14, learning + 4));
}

#[test]
fn stat_terms_sum_to_value() {
    for view in generate_roster(&build_batch_request([1, 20], 11), 60).unwrap().views() {
        let mut stats = vec![view.armour_class(), view.thac0(), view.move_feet().unwrap()];
        stats.extend(view.saves().into_iter().map(|save| save.target));
        stats.extend(view.compute_attacks().into_iter().flat_map(|attack| [attack.to_hit, attack.damage_bonus]));
        for stat in stats {
            assert_eq!(stat.terms.iter().map(|term| term.amount).sum::<i64>(), stat.value, "{stat:?}");
        }
    }
}

#[test]
fn new_assigns_default_kit_and_spells_or_requested_gear() {
    let cli = CliFixture::new();
    cli.run_successfully("new --class fighter --race dwarf --scores 16,9,9,10,15,10,8 --honour 11 --gear chainmail --gear shield --gear handaxe --gear longsword --gear torch:3 --specialise longsword --seed 2 -o b.json");
    let borin = &cli.run_for_json("show b.json --json")[0];
    assert_eq!(
        (&borin["worn"], &borin["load_lb"], &borin["move_feet"]),
        (&json!(["Chain mail", "Medium shield"]), &json!(53.0), &json!(90))
    );
    assert_eq!(borin["attacks"][2], json!({"weapon": "Long sword", "kind": "melee", "to_hit": 3, "damage": "1d8+6"}));
    assert_eq!(borin["attacks"][1]["kind"], "thrown");
    let copper = borin["purse_cp"].as_i64().unwrap();
    assert!((5_000..=20_000).contains(&copper) && copper % 1_000 == 0 && borin["gold"] == copper / 100);

    cli.run_successfully("new --class mage --race elf --spell light --seed 2 -o m.json");
    let mage = &cli.run_for_json("show m.json --json")[0];
    let spells = mage["spells"].as_array().unwrap().iter().map(|spell| json!([spell["name"], spell["level"]]));
    assert_eq!(json!(spells.collect::<Vec<_>>()), json!([["Light", 1], ["Sleep", 1], ["Magic Missile", 1]]));
    assert!(mage["attacks"][0]["weapon"] == "Staff" && mage["sage_abilities"][0]["does"] != "");
    cli.assert_fails("new --class mage --specialise dagger -o x.json", "Only a fighter may specialise");
    cli.assert_fails("new --class fighter --specialise rope -o x.json", "is not a weapon");
}
