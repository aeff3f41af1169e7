//! Tests of race, equipment, combat stats, spells and class powers. Expected values come from the rules' examples.

use proptest::prelude::*;
use sagewright::base::{HitPoints, Honour, Money, Points};
use sagewright::character::{Attack, CharacterSpec, Gear, GearLocation, Health, ProficiencyLevel};
use sagewright::dice::SeededRng;
use sagewright::roster::Roster;
use sagewright::rules::{Ability, AlignmentDirection, AttackKind, Attribute, Rules, Status};

use crate::support::{
    CharacterFixture, assert_error_contains, build_proptest_config, build_spec, make_level, parse_house_rules,
    parse_study,
};

fn parse_gear(names: &[&str]) -> Vec<Gear> {
    names.iter().map(|name| Gear::from_input(&Rules::built_in(), name, None)).collect()
}

fn with_scores(spec: CharacterSpec, scores: [i64; 7]) -> CharacterSpec {
    CharacterSpec { scores: scores.map(Some), ..spec }
}

/// A level 1 dwarf fighter with STR 16, DEX 12/60 and CON 15, in chain mail with a medium shield.
pub fn build_borin_spec() -> CharacterSpec {
    CharacterSpec {
        race: "Dwarf".to_owned(),
        percentiles: [0, 0, 0, 60, 0, 0, 0].map(Some),
        gear: parse_gear(&["chain mail", "medium shield", "long sword", "hand axe"]),
        specialised_weapon: Some("Long sword".parse().unwrap()),
        ..with_scores(build_spec("fighter", 1), [16, 9, 9, 12, 15, 10, 8])
    }
}

fn find_attack(fixture: &CharacterFixture, title: &str) -> Attack {
    fixture.view().compute_attacks().into_iter().find(|attack| attack.title() == title).unwrap()
}

fn get_hit_and_damage(fixture: &CharacterFixture, title: &str) -> (i64, String) {
    let attack = find_attack(fixture, title);
    (attack.to_hit.value, attack.format_damage())
}

fn get_saves(fixture: &CharacterFixture) -> Vec<i64> {
    fixture.view().build_sheet().saves
}

fn with_total_load(mut fixture: CharacterFixture, pounds: f64) -> CharacterFixture {
    let weight = pounds - fixture.view().load().pounds;
    fixture.update_character(move |character| {
        character.gear.push(Gear { name: "Rocks".to_owned(), count: 1, weight, ..Gear::default() });
    });
    fixture
}

fn get_spell_limits(fixture: &CharacterFixture) -> Vec<usize> {
    fixture.view().build_spell_groups().iter().map(|group| group.max_known).collect()
}

fn get_capability_description(fixture: &CharacterFixture, name: &str) -> String {
    let lines = fixture.view().capabilities().into_iter().flat_map(|group| group.capabilities);
    lines.into_iter().find(|line| line.name == name).unwrap().description
}

#[test]
fn example_fighter_has_expected_stats() {
    let mut borin = CharacterFixture::from_spec(&build_borin_spec());
    borin.update_character(|character| character.gear.extend(parse_gear(&["spear"])));
    assert_eq!(borin.view().armour_class().format_breakdown(), "Chain mail 5, Medium shield −1");
    assert_eq!(get_hit_and_damage(&borin, "Long sword"), (3, "1d8+6".to_owned()));
    assert_eq!(find_attack(&borin, "Long sword").compute_target_roll(5), 12);
    assert_eq!(get_hit_and_damage(&borin, "Hand axe"), (2, "1d6+4".to_owned()));
    assert_eq!(get_hit_and_damage(&borin, "Hand axe, thrown"), (1, "1d6+4".to_owned()));
    assert_eq!(find_attack(&borin, "Spear").to_hit.format_as_modifiers(), "+2 Strength, −2 not proficient");
    assert_eq!(get_saves(&borin), [11, 13, 16, 19, 18, 14]);
}

#[test]
fn target_roll_is_at_least_1() {
    let mut attack = find_attack(&CharacterFixture::from_spec(&build_borin_spec()), "Long sword");
    // THAC0 is 20.
    attack.to_hit.value = 22;
    assert_eq!([10, 0, -3, -4].map(|armour_class| attack.compute_target_roll(armour_class)), [1, 1, 1, 2]);
}

#[test]
fn great_honour_modifies_attacks_and_saves() {
    let borin = CharacterFixture::from_spec(&CharacterSpec { honour: Some(Honour::new(18)), ..build_borin_spec() });
    assert_eq!(get_saves(&borin), [10, 12, 15, 18, 17, 13]);
    assert_eq!(get_hit_and_damage(&borin, "Long sword"), (4, "1d8+7".to_owned()));
}

#[test]
fn load_reduces_move_in_steps_and_excludes_stored_gear() {
    for (pounds, feet) in [(70.0, 90), (71.0, 67), (110.0, 67), (111.0, 45), (151.0, 22), (191.0, 0)] {
        let mut borin = with_total_load(CharacterFixture::from_spec(&build_borin_spec()), pounds);
        assert_eq!(borin.view().move_feet().unwrap().value, feet, "{pounds} lb");
        borin.update_character(|character| character.gear.last_mut().unwrap().location = GearLocation::Stored);
        assert_eq!(borin.view().move_feet().unwrap().value, 90);
    }
    let plate_wearer = CharacterFixture::from_spec(&CharacterSpec {
        race: "Human".to_owned(),
        gear: parse_gear(&["plate"]),
        ..build_borin_spec()
    });
    assert_eq!(plate_wearer.view().move_feet().unwrap().format_breakdown(), "Human 120, Plate mail −60");
}

#[test]
fn action_points_require_house_rule() {
    let strong_spec = with_scores(build_spec("fighter", 1), [14, 10, 10, 10, 10, 10, 10]);
    for (rules, expected_points) in [
        (Rules::built_in(), None),
        (parse_house_rules(r#"{"adventuring": {"action_points": {"shown": true}}}"#), Some(3)),
    ] {
        let mut fighter = with_total_load(CharacterFixture::with_rules(rules, &strong_spec, 1), 70.0);
        fighter.update_character(|character| character.weight_pounds = Some(175));
        assert_eq!(fighter.view().action_points(), expected_points);
    }
}

#[test]
fn magic_and_renamed_items_affect_stats() {
    let mut borin = CharacterFixture::from_spec(&CharacterSpec {
        gear: parse_gear(&["+1 chain mail", "Shield +2", "longsword +1"]),
        ..build_borin_spec()
    });
    assert_eq!(
        (borin.view().armour_class().value, get_hit_and_damage(&borin, "Long sword +1")),
        (1, (4, "1d8+7".to_owned()))
    );
    borin.update_character(|character| {
        (character.gear[2].name, character.gear[2].base_item) = ("Biter".to_owned(), "Long sword".parse().ok());
    });
    assert_eq!(find_attack(&borin, "Biter +1").proficiency, ProficiencyLevel::Specialised);
    borin.update_character(|character| character.armour_class_override = Some(-2));
    assert_eq!(borin.view().armour_class().format_breakdown(), "Typed by hand −2");
}

#[test]
fn racial_bonuses_apply_only_to_matching_weapons() {
    let weapons = parse_gear(&["short bow", "light crossbow", "sling", "long sword"]);
    for (race, bonuses) in [("elf", [1, 0, 0, 1]), ("Halfling", [3, 0, 3, 0]), ("Lizard man", [0, 0, 0, 0])] {
        let fixture = CharacterFixture::from_spec(&CharacterSpec {
            race: race.to_owned(),
            gear: weapons.clone(),
            ..build_spec("fighter", 1)
        });
        let attacks = fixture.view().compute_attacks();
        assert_eq!(attacks.iter().map(|attack| attack.to_hit.value).collect::<Vec<_>>(), bonuses, "{race}");
    }
}

#[test]
fn missile_damage_ignores_strength_and_minimum_damage_is_1() {
    let archer = CharacterFixture::from_spec(&CharacterSpec {
        gear: parse_gear(&["long bow"]),
        specialised_weapon: None,
        ..build_borin_spec()
    });
    assert_eq!(get_hit_and_damage(&archer, "Long bow"), (1, "1d6".to_owned()));
    let weak_mage = CharacterFixture::from_spec(&with_scores(build_spec("mage", 1), [3, 10, 10, 10, 10, 10, 10]));
    let fist = find_attack(&weak_mage, "Fist or kick");
    assert!(fist.damage_bonus.value < 0 && fist.proficiency == ProficiencyLevel::Proficient);
}

#[test]
fn monk_uses_monk_combat_tables() {
    let monk = with_scores(build_spec("monk", 6), [18, 10, 15, 18, 11, 10, 10]);
    let monk = CharacterFixture::from_spec(&CharacterSpec { gear: parse_gear(&["staff"]), ..monk });
    assert_eq!((monk.view().armour_class().value, monk.view().move_feet().unwrap().value), (6, 200));
    assert_eq!(get_hit_and_damage(&monk, "Staff"), (0, "1d6+3".to_owned()));
    assert_eq!(get_hit_and_damage(&monk, "Open hand"), (0, "1d6+1".to_owned()));
    assert_eq!(find_attack(&monk, "Open hand").rate.format_attack_rate(), "3 in 2 rounds");
}

#[test]
fn multiclass_uses_best_penalty_rate_and_gear_permissions() {
    let mut multiclass = CharacterFixture::new("mage/fighter", 6);
    multiclass.update_character(|character| character.gear = parse_gear(&["halberd"]));
    assert_eq!(find_attack(&multiclass, "Halberd").format_details(), ["not proficient", "4 in 3 rounds", "two-handed"]);
    assert_eq!((find_attack(&multiclass, "Halberd").to_hit.value, multiclass.view().get_gear_warnings()), (-2, vec![]));
    let mage = CharacterFixture::from_spec(&CharacterSpec {
        gear: parse_gear(&["halberd", "leather"]),
        ..build_spec("mage", 1)
    });
    assert_eq!((mage.view().get_gear_warnings().len(), mage.view().armour_class().value), (2, 8));
}

#[test]
fn paladin_saves_improve_by_2_and_minimum_save_is_2() {
    let base_saves = Rules::built_in().class_rules(&build_spec("paladin", 1).classes).saves(make_level(1));
    assert_eq!(get_saves(&CharacterFixture::new("paladin", 1)), base_saves.map(|save| i64::from(save) - 2));
    let dwarf = CharacterSpec { level: make_level(20), honour: Some(Honour::new(120)), ..build_borin_spec() };
    assert_eq!(get_saves(&CharacterFixture::from_spec(&dwarf))[0], 2);
}

#[test]
fn spell_limits_match_examples() {
    let build_wise_caster = |classes, level_number| {
        CharacterFixture::from_spec(&with_scores(build_spec(classes, level_number), [10, 10, 17, 10, 10, 10, 10]))
    };
    assert_eq!(get_spell_limits(&build_wise_caster("cleric", 5)), [5, 4, 2]);
    assert_eq!(get_spell_limits(&build_wise_caster("cleric", 1)), [3]);
    assert_eq!(get_spell_limits(&build_wise_caster("mage", 1)), [3]);
    assert_eq!(get_spell_limits(&build_wise_caster("cleric/mage", 1)), [3, 3]);
    assert_eq!(get_spell_limits(&build_wise_caster("paladin", 9)), [1]);
    assert!(get_spell_limits(&build_wise_caster("paladin", 8)).is_empty());
}

#[test]
fn excess_and_unlisted_spells_are_accepted_with_warnings() {
    let spells = ["sleep", "Shield", "Light", "Bolt of Custard"].map(str::to_owned).into();
    let mage = CharacterFixture::from_spec(&CharacterSpec { spells, ..build_spec("mage", 1) });
    assert_eq!(mage.view().build_sheet().spells[0].name, "Sleep");
    let warnings = mage.view().get_spell_warnings().join(" ");
    assert!(
        warnings.contains("4 spells known, but the maximum is 3") && warnings.contains("Custard is not on"),
        "{warnings}"
    );
}

#[test]
fn powers_unlock_by_level_with_computed_values() {
    assert_eq!(
        get_capability_description(&CharacterFixture::new("paladin", 6), "Lay on hands"),
        "Heal 12 hit points by touch, once a day."
    );
    assert!(get_capability_description(&CharacterFixture::new("thief", 5), "Backstab").contains("triple"));
    assert!(
        get_capability_description(&CharacterFixture::new("paladin", 3), "Turn undead")
            .contains("skeleton 10, zombie 13")
    );
    assert!(
        get_capability_description(&CharacterFixture::from_spec(&build_borin_spec()), "Stalwart").starts_with("+4 ")
    );
    assert!(CharacterFixture::new("fighter", 1).view().class_capabilities().is_empty());
}

#[test]
fn healing_is_capped_and_rest_restores_spells() {
    let mut cleric = CharacterFixture::from_spec(&CharacterSpec { is_ready_to_play: true, ..build_spec("cleric", 3) });
    let max_hit_points = cleric.state().hit_points;
    cleric.update_character(|character| {
        character.take_damage(HitPoints::new(2));
        character.heal(HitPoints::new(50));
    });
    assert_eq!((cleric.view().current_hit_points(), cleric.view().health()), (max_hit_points, Health::Unhurt));
    for (current_hp, health, hp_after_rest) in [(0, Health::Down, 3), (-9, Health::Down, -6), (-10, Health::Dead, -10)]
    {
        cleric.update_character(move |character| {
            character.set_hit_points(HitPoints::new(current_hp));
            character.known_spells[0].is_cast = true;
        });
        let rested_character = cleric.view().apply_rest(1);
        assert_eq!((cleric.view().health(), rested_character.current_hit_points().get()), (health, hp_after_rest));
        assert_eq!(rested_character.known_spells[0].is_cast, health == Health::Dead);
    }
    let mut commoner = CharacterFixture::new("non-levelled", 0);
    commoner.update_character(|character| character.set_hit_points(HitPoints::new(-4)));
    assert_eq!((commoner.view().health(), commoner.view().healing_per_day().get()), (Health::Dead, 1));
}

#[test]
fn race_adjusts_only_rolled_scores_once() {
    let roll_mage = |race: &str| {
        CharacterFixture::from_spec(&CharacterSpec {
            race: race.to_owned(),
            scores: [None; 7],
            ..build_spec("mage", 1)
        })
    };
    let (human, mut elf) = (roll_mage("Human"), roll_mage("Elf"));
    let score_difference = |ability| elf.view().scores()[ability].base() - human.view().scores()[ability].base();
    assert_eq!([Ability::Dexterity, Ability::Constitution, Ability::Strength].map(score_difference), [1, -1, 0]);
    let original_scores = elf.view().scores();
    elf.update_character(|character| character.race = "Dwarf".to_owned());
    assert_eq!(elf.view().scores(), original_scores);
    assert!(elf.view().get_class_warnings().contains(&"A dwarf is not usually a mage.".to_owned()));
    assert_eq!(CharacterFixture::from_spec(&build_borin_spec()).view().scores()[Ability::Constitution].base(), 15);
}

#[test]
fn purchase_deducts_exact_price_and_rejects_insufficient_funds() {
    let mut borin = CharacterFixture::from_spec(&build_borin_spec());
    borin.add_gold(100);
    let (view, rules) = (borin.view(), Rules::built_in());
    let mut loadout = view.to_loadout();
    for name in ["Banded", "Torch", "Torch", "Arrows"] {
        loadout.buy_gear(&rules, Gear::from_input(&rules, name, None)).unwrap();
    }
    let equipped_character = view.apply_loadout(&loadout).unwrap();
    assert_eq!(equipped_character.state().purse, Money::new(10_000 - 9_000 - 2 - 200));
    assert_eq!(view.with_character(&equipped_character).list_worn_names(), ["Medium shield", "Banded"]);
    assert_eq!(view.with_character(&equipped_character).load().to_string(), "91 of 70 lb");
    loadout.buy_gear(&rules, Gear::from_input(&rules, "Plate mail", None)).unwrap();
    assert_error_contains(view.apply_loadout(&loadout), "the purse has 100 gp");
}

#[test]
fn enabling_adventuring_matches_unambiguous_item_names() {
    let mut legacy = CharacterFixture::from_spec(&CharacterSpec {
        gear: Vec::new(),
        specialised_weapon: None,
        honour: Some(Honour::new(18)),
        ..build_borin_spec()
    });
    legacy.update_toggles(|toggles| toggles.adventuring = false);
    legacy.update_character(|character| {
        let build_freeform_gear =
            |name: &str, count, weight| Gear { name: name.to_owned(), count, weight, ..Gear::default() };
        character.gear = vec![
            build_freeform_gear("chainmail", 1, 0.0),
            build_freeform_gear("Torches", 4, 0.5),
            build_freeform_gear("Lucky pebble", 1, 0.0),
            build_freeform_gear("Hemp rope", 1, 0.0),
        ];
        character.weapons =
            ["Sword, long +1", "Sword", "Dagger (silver)", "Sling, d4", "Club (1d6)"].map(str::to_owned).into();
    });
    let sheet = legacy.view().build_sheet();
    assert_eq!((sheet.saves, sheet.attacks, sheet.move_feet), (vec![15, 17, 16, 19, 18, 18], vec![], None));

    let adventuring_roster = Roster::default();
    let catalogue_match = legacy.view().match_to_catalogue(adventuring_roster.table_rules());
    let titles: Vec<String> = catalogue_match.character.gear.iter().map(Gear::display_name).collect();
    assert_eq!(titles, ["Chain mail", "Torch", "Lucky pebble", "Rope, hemp (per 50ft)", "Long sword +1", "Club"]);
    assert_eq!(catalogue_match.character.weapons, ["Sword", "Dagger (silver)", "Sling, d4"]);
    assert_eq!(adventuring_roster.view(&catalogue_match.character).load().to_string(), "52 of 70 lb");
    assert!(catalogue_match.changes.contains(&"AC 10 → 5 (Chain mail 5).".to_owned()), "{:?}", catalogue_match.changes);
}

#[test]
fn attributes_derive_from_scores_unless_overridden() {
    for (intelligence, cognition) in [(1, 1), (9, 2), (10, 3), (13, 3), (14, 4)] {
        let hunter =
            CharacterFixture::from_spec(&with_scores(build_spec("ranger", 1), [18, intelligence, 10, 10, 10, 10, 10]));
        assert_eq!(hunter.view().compute_attribute(Attribute::Cognition).value, cognition);
        assert_eq!(hunter.view().compute_attribute(Attribute::HandToHand).value, 4);
    }
    let mut overridden = CharacterFixture::new("ranger", 1);
    overridden
        .update_character(|character| character.attributes.entry(Attribute::Strength).or_default().dice_count = 8);
    assert_eq!(overridden.view().compute_attribute(Attribute::Thrown).value, 5);
}

#[test]
fn studies_describe_their_capabilities() {
    let rules = Rules::built_in();
    assert_eq!(rules.studies.keys().flat_map(|study| rules.iter_sage_abilities(study, false)).count(), 502);
    let mut olivia = CharacterFixture::create_olivia();
    olivia.update_toggles(|toggles| toggles.suggestions = false);
    let forgery = olivia.view().study_capabilities(&parse_study("Forgery"));
    assert!(
        forgery[0].description.ends_with(rules.knowledge.get_status_description(Status::Authority))
            && forgery[0].name == "Authority"
    );
}

#[test]
fn ability_spelling_variants_are_merged() {
    use sagewright::character::entry::{PointsSource, PointsTarget};
    let mut druid = CharacterFixture::from_paper(&build_spec("druid", 3), &[("Natural Astronomy", 14)]);
    let american_spelling = PointsTarget::Ability("Recognize Heavens".parse().unwrap());
    druid.record_entry(|view| {
        view.build_points_entry(american_spelling, Points::new(11), PointsSource::Instruction, "", false)
    });
    let row = &druid.view().build_ability_rows()[0];
    assert_eq!((&*row.name, row.points.get()), ("Recognise Heavens", 14));
    assert_eq!(
        druid.view().all_sage_abilities().iter().filter(|ability| ability.name.ends_with(" Heavens")).count(),
        1
    );
}

/// Validates a generated character against the catalogue, independently of the kit-fitting code.
fn assert_ready_to_play(fixture: &CharacterFixture, is_npc: bool) {
    let (view, rules) = (fixture.view(), Rules::built_in());
    let context = format!(
        "{} with {:?}",
        view.format_description(),
        view.character.gear.iter().map(Gear::display_name).collect::<Vec<_>>()
    );
    assert_eq!(view.collect_warnings(), Vec::<String>::new(), "{context}");
    assert!(view.state.purse >= Money::ZERO && view.character.age.is_some(), "{context}");
    let attacks = view.compute_attacks();
    assert!(attacks.iter().any(|attack| attack.weapon != "Fist or kick"), "{context}");
    assert!(attacks.iter().all(|attack| attack.proficiency != ProficiencyLevel::NotProficient), "{context}");
    assert!(attacks.iter().any(|attack| attack.kind == AttackKind::Melee), "{context}");
    let base_move = i64::from(rules.lookup_race_or_default(&view.character.race).unwrap().1.move_feet);
    assert!(view.move_feet().unwrap().value >= base_move * 3 / 4, "{context}");
    assert!(
        view.build_spell_groups()
            .iter()
            .all(|group| group.free_slot_count() == 0 || group.known.len() == group.available.len()),
        "{context}"
    );
    if !is_npc && view.is_levelled() {
        let must_be_evil = view.state.classes.iter().any(|class| &**class == "assassin");
        assert!(must_be_evil || view.state.alignment.axis_position(AlignmentDirection::Good) >= 0, "{context}");
        let first_study = view.state.choices.studies().next().unwrap();
        assert!(!first_study.contains("Mounts") && !first_study.contains("Camel"), "{context}");
        assert!(
            rules
                .iter_sage_abilities(first_study, false)
                .any(|ability| ability.status == Status::Amateur && !ability.description.is_empty()),
            "{context}"
        );
    }
}

fn generate_character(classes: &str, race: &str, level_number: i64, kit: Option<&str>, seed: u64) -> CharacterFixture {
    let rules = Rules::built_in();
    let classes = rules.parse_classes(classes).unwrap();
    let level = make_level(level_number).min(rules.class_rules(&classes).max_level());
    let (race, kit, is_npc) = (race.to_owned(), kit.map(|kit| kit.parse().unwrap()), seed.is_multiple_of(3));
    CharacterFixture::with_rules(
        rules,
        &CharacterSpec { classes, race, level, kit, is_npc, is_ready_to_play: true, ..CharacterSpec::default() },
        seed,
    )
}

#[test]
fn generated_characters_are_valid_for_every_class_race_kit_and_level() {
    let (rules, rng) = (Rules::built_in(), &mut SeededRng::from_seed(2027));
    for (class, class_definition) in &rules.classes {
        assert!((2..=3).contains(&class_definition.adventuring.kits.len()), "{class}");
        let races: Vec<_> = rules.iter_allowed_races(std::slice::from_ref(class)).map(|(race, _)| race).collect();
        let mut cases: Vec<_> =
            (1..=29).map(|level_number| (*rng.choose(&races).unwrap(), level_number, None)).collect();
        for race in &races {
            for kit in &class_definition.adventuring.kits {
                cases.extend([1, 1, 1, 7].map(|level_number| (*race, level_number, Some(&**kit))));
            }
        }
        for (race, level_number, kit) in cases {
            let seed = rng.next_u64();
            assert_ready_to_play(&generate_character(class, race, level_number, kit, seed), seed.is_multiple_of(3));
        }
    }
}

#[test]
fn every_kit_provides_weapon_at_minimum_gold_and_strength() {
    let rules = Rules::built_in();
    for (class, class_definition) in &rules.classes {
        let strength = class_definition.min_scores.get(&Ability::Strength).map_or(3, |min| i64::from(*min));
        let weakest =
            CharacterFixture::from_spec(&with_scores(build_spec(class, 1), [strength, 10, 10, 10, 10, 10, 10]));
        let (view, money) = (weakest.view(), class_definition.adventuring.money);
        for kit in view.kits() {
            let loadout = view.resolve_kit(kit, money.compute_gold(money.dice.min_roll()).into());
            assert!(
                loadout.net_cost <= money.compute_gold(money.dice.min_roll()).into()
                    && !loadout.proficiencies.is_empty(),
                "{class}: {kit}"
            );
        }
    }
}

proptest! {
    #![proptest_config(build_proptest_config(40))]

    #[test]
    fn multiclass_and_non_levelled_characters_are_ready_to_play(
        classes in prop::sample::select(&["fighter/mage", "cleric/ranger", "thief/illusionist", "fighter/mage/thief", "non-levelled"][..]),
        level_number in 1..12i64,
        seed: u64,
    ) {
        assert_ready_to_play(&generate_character(classes, "", level_number, None, seed), seed.is_multiple_of(3));
    }
}
