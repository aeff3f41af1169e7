//! Tests that generated characters fit their level and role.

use std::collections::BTreeSet;

use sagewright::base::{Gold, Money};
use sagewright::character::{CharacterSpec, CharacterView, Gear, GearKind, GearLocation, ProficiencyLevel};
use sagewright::roster::{BatchRequest, Roster};
use sagewright::rules::{Ability, Rules, Tier};

use crate::support::*;
use crate::templates::generate_from_templates;

fn generate_class(class: &str, level: i64, count: usize) -> Roster {
    let class_mix = vec![Rules::built_in().parse_classes(class).unwrap()];
    generate_roster(&BatchRequest { class_mix, ..build_batch_request([level, level], 5) }, count).unwrap()
}

/// Generates every template for 6 seeds, and 6 NPCs of every class at levels 1, 4, 9 and 14.
fn generate_samples() -> Vec<Roster> {
    let rules = Rules::built_in();
    let mut rosters = Vec::new();
    for name in rules.templates.keys() {
        rosters.extend((0..6).map(|seed| generate_from_templates(&rules, &[name], seed).unwrap()));
    }
    for class in rules.classes.keys() {
        rosters.extend([1, 4, 9, 14].map(|level| generate_class(class, level, 6)));
    }
    rosters
}

fn describe_npc(view: &CharacterView<'_>) -> String {
    format!("{} {} of {}", view.character.format_class_and_level(), view.character.role, view.character.group)
}

#[test]
fn first_leader_exceeds_every_follower_in_level_and_hit_points() {
    let (rules, mut comparison_count) = (Rules::built_in(), 0);
    for (name, template) in &rules.templates {
        for seed in 0..20 {
            let roster = generate_from_templates(&rules, &[name], seed).unwrap();
            let tiers = template.rows.iter().flat_map(|row| std::iter::repeat_n(row.tier, row.count.into()));
            let members: Vec<_> = tiers.zip(roster.views()).filter(|(_, view)| view.is_levelled()).collect();
            let Some((_, leader)) = members.iter().find(|(tier, _)| *tier == Tier::Leader) else { continue };
            for (tier, member) in members.iter().filter(|(_, view)| view.character.id != leader.character.id) {
                let context = format!("{} with seed {seed}", describe_npc(member));
                assert!(leader.state.level > member.state.level, "{context}");
                assert!(*tier != Tier::Follower || leader.state.hit_points > member.state.hit_points, "{context}");
                comparison_count += 1;
            }
        }
    }
    assert!(comparison_count > 1000);
}

#[test]
fn followers_roll_3d6_and_only_leaders_specialise() {
    let rules = Rules::built_in();
    let rosters: Vec<_> = (0..40).map(|seed| generate_from_templates(&rules, &["town watch"], seed).unwrap()).collect();
    let (guards, officers): (Vec<_>, Vec<_>) =
        rosters.iter().flat_map(Roster::views).partition(|view| view.character.role == "Guard");
    assert!(guards.iter().all(|view| view.state.specialisation.is_none()));
    assert!(officers.iter().all(|view| view.state.specialisation.is_some()));
    // The mean of 3d6 raised to 9 is 10.5 + 126/216, with a standard error of 0.13 for 320 guards.
    let strength_sum: i64 = guards.iter().map(|view| view.scores()[Ability::Strength].base()).sum();
    assert!((strength_sum as f64 / 320.0 - 11.08).abs() < 0.5, "{strength_sum}");
}

#[test]
fn npc_purse_is_starting_roll_times_level_squared_over_ten() {
    let rules = Rules::built_in();
    for (name, class) in &rules.classes {
        let money = class.adventuring.money;
        for level in [1, 3, 8, 14] {
            let rolls = money.dice.min_roll().value()..=money.dice.max_roll().value();
            let to_purse = |roll: i64| Gold::new((roll * i64::from(money.multiplier) * level * level + 9) / 10).into();
            let expected_purses: Vec<Money> = rolls.map(to_purse).collect();
            for view in generate_class(name, level, 4).views() {
                assert!(expected_purses.contains(&view.state.purse), "{name} {level}: {}", view.state.purse);
            }
        }
    }
}

#[test]
fn wealth_rises_with_level() {
    for class in Rules::built_in().classes.keys() {
        let totals = [1, 4, 9, 14]
            .map(|level| generate_class(class, level, 8).views().map(|view| view.state.purse).sum::<Money>());
        assert!(totals.is_sorted_by(|lower, higher| lower < higher), "{class}: {totals:?}");
    }
}

#[test]
fn player_character_gets_the_greater_of_plain_and_scaled_roll() {
    let rules =
        parse_house_rules(r#"{"classes": {"fighter": {"adventuring": {"money": {"dice": "10", "times": 10}}}}}"#);
    for (level, expected_gold) in [(2, 100), (3, 100), (4, 160), (10, 1000)] {
        let spec = CharacterSpec { is_ready_to_play: true, ..build_spec("fighter", level) };
        assert_eq!(
            CharacterFixture::with_rules(rules.clone(), &spec, 1).state().purse,
            Gold::new(expected_gold).into()
        );
    }
}

#[test]
fn every_item_is_usable_by_its_owner() {
    for view in generate_samples().iter().flat_map(Roster::views) {
        let context = describe_npc(&view);
        assert_eq!(view.collect_warnings(), [""; 0], "{context}");
        let attacks = view.compute_attacks();
        assert!(attacks.iter().any(|attack| *attack.weapon != *view.rules.adventuring.unarmed), "{context}");
        assert!(attacks.iter().all(|attack| attack.proficiency != ProficiencyLevel::NotProficient), "{context}");
        for gear in view.character.gear.iter().filter(|gear| gear.location == GearLocation::Carried) {
            assert!(
                gear.lookup_item(view.rules).is_none_or(|(_, item)| !item.is_wearable()),
                "{context}: {}",
                gear.name
            );
        }
    }
}

#[test]
fn every_magic_item_is_usable_and_in_use() {
    let mut item_count = 0;
    for view in generate_samples().iter().flat_map(Roster::views) {
        for gear in view.character.gear.iter().filter(|gear| gear.is_magic(view.rules)) {
            let (context, level) = (format!("{}: {}", describe_npc(&view), gear.name), view.state.level.get());
            assert_eq!(view.get_magic_item_warning(gear), None, "{context}");
            let expected_location =
                if gear.is_wearable(view.rules) { GearLocation::Worn } else { GearLocation::Carried };
            assert_eq!(gear.location, expected_location, "{context}");
            assert!(level >= 2, "{context}");
            assert!(
                gear.compute_value(view.rules, gear.count).unwrap() <= Gold::new(500 * level * level).into(),
                "{context}"
            );
            item_count += 1;
        }
    }
    assert!(item_count > 300);
}

#[test]
fn each_magic_category_has_five_percent_per_level() {
    let roster = generate_class("fighter", 6, 400);
    let is_potion = |gear: &Gear| gear.kind(roster.rules()) == GearKind::Potion;
    let owner_count = roster.characters().iter().filter(|fighter| fighter.gear.iter().any(is_potion)).count();
    // 30% of 400, within four standard deviations.
    assert!(owner_count.abs_diff(120) < 37, "{owner_count}");
}

#[test]
fn upgraded_item_replaces_the_plain_one() {
    let sage = &crate::npc_queries::generate_from_query("sage", 1)[0];
    let robes = sage.gear.iter().filter(|gear| gear.name.starts_with("Robe"));
    assert_eq!(robes.map(|gear| gear.name.as_str()).collect::<Vec<_>>(), ["Robe, silk"]);
}

#[test]
fn high_level_mage_wears_protection() {
    for mage in generate_class("mage", 11, 20).characters() {
        assert!(mage.gear.iter().any(|gear| gear.is_worn() && gear.display_name() == "Bracers of Armour +4"));
    }
}

#[test]
fn generated_characters_have_areas() {
    for view in generate_samples().iter().flat_map(Roster::views) {
        assert!(view.character.areas.len() >= 2, "{}", describe_npc(&view));
    }
}

#[test]
fn casters_of_one_class_and_level_have_different_spells() {
    for class in ["bard", "cleric", "druid", "illusionist", "mage"] {
        let roster = generate_class(class, 11, 40);
        let list_names = |view: CharacterView<'_>| -> BTreeSet<String> {
            view.character.known_spells.iter().map(|spell| spell.name.to_string()).collect()
        };
        // The bard's short list allows a rare coincidence.
        assert!(roster.views().map(list_names).collect::<BTreeSet<_>>().len() >= 39, "{class}");
    }
}

#[test]
fn every_mage_has_an_attack_spell_and_a_filled_book() {
    let attack_spells = ["Magic Missile", "Sleep", "Burning Hands", "Shocking Grasp"];
    for view in [1, 11].map(|level| generate_class("mage", level, 60)).iter().flat_map(Roster::views) {
        assert!(view.character.known_spells.iter().any(|spell| attack_spells.contains(&&*spell.name)));
        let books = view.character.gear.iter().filter(|gear| gear.name.starts_with("Spell book"));
        assert_eq!(books.map(|gear| gear.name.as_str()).collect::<Vec<_>>(), ["Spell book"]);
    }
}

#[test]
fn useful_spells_are_likelier_than_others() {
    let roster = generate_class("mage", 3, 200);
    let count_casters = |name: &str| {
        roster.characters().iter().filter(|mage| mage.known_spells.iter().any(|spell| &*spell.name == name)).count()
    };
    assert!(count_casters("Shield") > 3 * count_casters("Erase"));
    assert!(count_casters("Erase") > 0);
}

#[test]
fn generation_rules_reference_existing_names() {
    let rules = Rules::built_in();
    let generation = &rules.generation;
    let profiles = || generation.classes.values();
    assert!(generation.classes.keys().eq(rules.classes.keys()));
    assert!(profiles().flat_map(|profile| &profile.kits).all(|kit| rules.kits.contains_key(kit)));
    assert!(profiles().flat_map(|profile| &profile.studies).all(|study| rules.studies.contains_key(study)));
    let extras = profiles().flat_map(|profile| &profile.extras).flat_map(|extra| &extra.alternatives);
    for item in extras.chain(&generation.pocket_items).chain(generation.similar_weapons.iter().flatten()) {
        assert!(rules.items.contains_key(item), "{item}");
    }
    assert!(generation.magic.item_weights.keys().all(|name| rules.magic_items.contains_key(name)));
    let backgrounds = (profiles().map(|profile| &profile.backgrounds))
        .chain(rules.trades.values().map(|trade| &trade.backgrounds))
        .chain(rules.templates.values().map(|template| &template.backgrounds));
    assert!(backgrounds.flatten().all(|background| rules.backgrounds.contains_key(background)));
    for (list, sets) in &generation.spells.essential_sets {
        for name in sets.iter().flatten() {
            assert!(rules.spell_lists[list].iter_spells().any(|(_, spell)| spell == name), "{list}: {name}");
        }
    }
}
