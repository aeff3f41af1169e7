//! Tests of groups generated from templates, and of townsfolk with trades.

use std::collections::BTreeSet;

use sagewright::base::{Progress, Result};
use sagewright::character::{CharacterView, NameGenerator, ProficiencyLevel};
use sagewright::roster::{BatchRequest, Roster, TemplateExpansion, TemplateRequest};
use sagewright::rules::{Occupation, Rules, Status, Template, TemplateRow};

use crate::support::*;

fn build_template_request(rules: &Rules, names: &[&str], seed: u64) -> TemplateRequest {
    let templates = names.iter().map(|name| rules.find_template(name).unwrap());
    TemplateRequest {
        templates: templates.map(|(name, template)| (name.clone(), template.clone())).collect(),
        seed,
        ..TemplateRequest::default()
    }
}

pub fn generate_from_templates(rules: &Rules, names: &[&str], seed: u64) -> Result<Roster> {
    let (empty_roster, request) =
        (Roster::from_characters(Vec::new(), rules.clone())?, build_template_request(rules, names, seed));
    Roster::from_characters(
        TemplateExpansion::new(&request, &empty_roster)?
            .generate_all(&mut NameGenerator::default(), &Progress::default())?,
        rules.clone(),
    )
}

fn assert_matches_template(view: &CharacterView<'_>, template: &Template, line: &TemplateRow) {
    let (character, state, rules) = (view.character, view.state, view.rules);
    let context = format!("{} of {}", character.role, character.group);
    assert_eq!(view.collect_warnings(), [""; 0], "{context}");
    assert!(
        state.is_npc && character.age.is_some() && !character.appearance.is_empty() && !character.role.is_empty(),
        "{context}"
    );
    assert!(line.role.is_empty() || character.role == line.role, "{context}");
    let alignments = if line.alignments.is_empty() { &template.alignments } else { &line.alignments };
    assert!(alignments.contains(&state.alignment), "{context} is {}", state.alignment);
    let (race, _) = rules.lookup_race(&character.race).unwrap();
    assert!(template.races.is_empty() || template.races.contains(race), "{context} is {race}");

    let attacks = view.compute_attacks();
    assert!(attacks.iter().any(|attack| *attack.weapon != *rules.adventuring.unarmed), "{context} is unarmed");
    assert!(attacks.iter().all(|attack| attack.proficiency != ProficiencyLevel::NotProficient), "{context}");
    assert_eq!(view.count_free_spell_slots(), 0, "{context}");
    match &line.occupation {
        Occupation::Class { alternatives: any_of, min_level: from_level, max_level: to_level } => {
            assert!(any_of.contains(&state.classes[0]) && (from_level..=to_level).contains(&&state.level), "{context}");
            let chosen: Vec<_> = state.choices.studies().collect();
            assert!(line.studies.contains(chosen[0]), "{context} chose {chosen:?}");
            assert!(
                chosen.iter().all(|study| line.studies.contains(study) || template.studies.contains(study)),
                "{context}: {chosen:?}"
            );
        }
        Occupation::Trade { alternatives: any_of } => {
            let mut trades = rules.trades.iter().filter(|(name, _)| any_of.is_empty() || any_of.contains(name));
            let has_trade = trades.any(|(name, trade)| {
                let is_named = !line.role.is_empty() || character.role.to_lowercase().ends_with(&**name);
                is_named && view.get_status(&trade.study) >= Status::Amateur
            });
            assert!(has_trade && !view.is_levelled(), "{context}");
        }
    }
}

#[test]
fn template_characters_match_their_roles() {
    let rules = Rules::built_in();
    for (name, template) in &rules.templates {
        for seed in 0..12 {
            let roster = generate_from_templates(&rules, &[name], seed).unwrap();
            let lines = template.rows.iter().flat_map(|line| std::iter::repeat_n(line, line.count.into()));
            let members: Vec<_> =
                roster.views().filter(|view| view.character.group.eq_ignore_ascii_case(name)).collect();
            assert_eq!(members.len(), lines.clone().count(), "{name}");
            for (view, line) in members.iter().zip(lines) {
                assert_matches_template(view, template, line);
            }
            let alignments: BTreeSet<_> = members.iter().map(|view| view.state.alignment).collect();
            assert!(!template.has_shared_alignment || alignments.len() == 1, "{name}");
        }
    }
}

#[test]
fn built_in_templates_and_trades_reference_existing_names() {
    let rules = Rules::built_in();
    assert!(rules.trades.len() >= 40 && rules.iter_available_trades().count() == rules.trades.len());
    let lines = || rules.templates.values().flat_map(|template| &template.rows);
    let kits = lines().map(|line| &line.kit).chain(rules.trades.values().map(|trade| &trade.kit));
    assert!(kits.flatten().all(|kit| rules.kits.contains_key(kit)));
    let studies = lines().map(|line| &line.studies).chain(rules.templates.values().map(|template| &template.studies));
    assert!(studies.flatten().all(|study| rules.studies.contains_key(study)));
    for line in lines() {
        match &line.occupation {
            Occupation::Class { alternatives: any_of, .. } => rules.check_classes(any_of).unwrap(),
            Occupation::Trade { alternatives: any_of } => {
                assert!(any_of.iter().all(|trade| rules.trades.contains_key(trade)));
            }
        }
    }
    for ability in &rules.townsfolk.everyday_abilities {
        assert!(
            rules.studies.values().any(|study| study.abilities.values().flatten().any(|name| name == ability)),
            "{ability}"
        );
    }
}

#[test]
fn generated_scholars_have_subjects_where_required() {
    let rules = Rules::built_in();
    let mut studies_seen = BTreeSet::new();
    for seed in 0..12 {
        let roster = generate_from_templates(&rules, &["temple", "sage's household"], seed).unwrap();
        for view in roster.views() {
            for study in view.skilled_studies().into_iter().filter(|study| view.subject_rule(study).is_some()) {
                assert!(view.character.subjects.get(study).is_some_and(|subjects| !subjects.is_empty()), "{study}");
                studies_seen.insert(study.clone());
            }
        }
    }
    assert!(
        studies_seen.contains(&parse_study("Politics")) && studies_seen.contains(&parse_study("Beasts")),
        "{studies_seen:?}"
    );
}

#[test]
fn town_expands_to_groups_and_repeated_group_gets_unique_name() {
    let rules = Rules::built_in();
    let groups = |names: &[&str]| -> Vec<String> {
        let groups = generate_from_templates(&rules, names, 1).unwrap().list_groups();
        groups.iter().map(|group| format!("{} {}", group.name, group.member_indices.len())).collect()
    };
    let expected_groups = ["Sage's household 4", "Temple 7", "Thieves' guild 8", "Town watch 11", "Townsfolk 20"];
    assert_eq!(groups(&["Market Town"]), expected_groups);
    // 30% of 1, 2 and 8 rounds to 0, 1 and 2.
    assert_eq!(groups(&["village"]), ["Temple 2", "Town watch 3", "Village 12"]);
    assert_eq!(groups(&["bandits", "bandits"]), ["Bandits 9", "Bandits 2 9"]);
    assert_eq!(
        generate_from_templates(&rules, &["market town"], 5),
        generate_from_templates(&rules, &["market town"], 5)
    );
}

#[test]
fn rerolled_character_keeps_role_and_group_alignment() {
    let (roster, progress) = (Roster::default(), Progress::default());
    for seed in 0..6 {
        let request = build_template_request(roster.rules(), &["temple"], seed);
        let expansion = TemplateExpansion::new(&request, &roster).unwrap();
        let originals = expansion.generate_all(&mut NameGenerator::default(), &progress).unwrap();
        let rerolled_result =
            &expansion.generate_for_roles(&[0], originals.len(), &mut NameGenerator::default(), &progress).unwrap()[0];
        assert_eq!(
            (&rerolled_result.role, rerolled_result.state().alignment),
            (&originals[0].role, originals[1].state().alignment)
        );
        assert_ne!(rerolled_result.id, originals[0].id);
    }
}

#[test]
fn templates_tolerate_entries_removed_by_house_rules() {
    let rules = parse_house_rules(
        r#"{"classes": {"assassin": null, "mage": null}, "studies": {"Baking": null}, "kits": {"Watchman": null},
            "fields": {"Gastronomy": {"studies": ["Cuisine", "Brewing & Distilling"]}}, "templates": {"temple": null}}"#,
    );
    let (empty_roster, request) = (
        Roster::from_characters(Vec::new(), rules.clone()).unwrap(),
        build_template_request(&rules, &["market town"], 1),
    );
    // One warning each for the baker, the temple, the sage and the pupil.
    assert_eq!(TemplateExpansion::new(&request, &empty_roster).unwrap().warnings().len(), 4);
    let town = generate_from_templates(&rules, &["market town"], 1).unwrap();
    assert_eq!(town.characters().len(), 50 - 1 - 7 - 2);
    assert!(
        town.characters()
            .iter()
            .any(|character| character.role == "Enforcer" && character.format_class_and_level().starts_with("Thief"))
    );
}

#[test]
fn recursive_or_oversized_template_is_rejected() {
    let parts = |parts: &str| {
        generate_from_templates(
            &parse_house_rules(&format!(r#"{{"templates": {{"village": {{"parts": {parts}}}}}}}"#)),
            &["village"],
            1,
        )
    };
    assert_error_contains(parts(r#"[{"template": "village", "percent": 100}]"#), "includes itself");
    let oversized_part = r#"{"template": "market town", "percent": 65000}"#;
    assert_error_contains(parts(&format!("[{oversized_part}]")), "maximum of 20,000");
}

#[test]
fn trade_ranks_follow_3_6_1_ratio() {
    let town =
        generate_roster(&BatchRequest { class_mix: vec![Vec::new()], ..build_batch_request([1, 1], 2) }, 1000).unwrap();
    let points: Vec<i64> =
        town.views().map(|view| view.state.studies.values().map(|value| value.get()).sum()).collect();
    let count_in_range =
        |range: std::ops::RangeInclusive<i64>| points.iter().filter(|value| range.contains(value)).count();
    let [apprentices, journeymen, masters] =
        [count_in_range(10..=19), count_in_range(30..=49), count_in_range(60..=79)];
    assert_eq!(apprentices + journeymen + masters, 1000);
    // Each count is within four standard deviations.
    assert!(apprentices.abs_diff(300) < 58 && journeymen.abs_diff(600) < 62 && masters.abs_diff(100) < 38);
    let everyday_abilities: Vec<_> = town.views().flat_map(|view| view.build_ability_rows()).collect();
    assert!(everyday_abilities.len().abs_diff(333) < 60);
    assert!(everyday_abilities.iter().all(|ability| town.rules().townsfolk.everyday_abilities.contains(&ability.name)));
}

#[test]
fn baking_requirement_generates_bakers() {
    let require_baking = |status| BatchRequest {
        required_knowledge: Some((parse_study("Baking"), status)),
        ..build_batch_request([1, 3], 4)
    };
    let authorities = generate_roster(&require_baking(Status::Authority), 40).unwrap();
    assert!(authorities.views().all(|view| view.get_status(&parse_study("Baking")) >= Status::Authority));
    assert!(
        authorities.characters().iter().any(|character| character.role == "Baker")
            && authorities.views().any(|view| view.is_levelled())
    );
    let masters = generate_roster(&require_baking(Status::Expert), 5).unwrap();
    assert!(masters.characters().iter().all(|character| character.role == "Master baker"));
    assert_error_contains(generate_roster(&require_baking(Status::Sage), 1), "79 in a trade");
}

#[test]
fn batch_respects_race_alignment_and_kit() {
    let (race, alignment) = (Some("halfling".parse().unwrap()), Some("CG".parse().unwrap()));
    let batch_request =
        BatchRequest { race, alignment, kit: Some("Spear".parse().unwrap()), ..build_batch_request([1, 2], 1) };
    // Of a halfling's three classes, only a fighter can be Chaotic Good.
    for view in generate_roster(&batch_request, 20).unwrap().views() {
        assert_eq!((&*view.character.race, &*view.state.classes[0]), ("Halfling", "fighter"));
        assert_eq!((Some(view.state.alignment), &*view.character.gear[0].name), (alignment, "Spear"));
    }
    let mages = vec![Rules::built_in().parse_classes("mage").unwrap()];
    assert_error_contains(
        generate_roster(&BatchRequest { class_mix: mages, ..batch_request }, 1),
        "allowed for a halfling",
    );
}
