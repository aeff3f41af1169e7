//! Tests of towns, which hold groups.

use sagewright::format;
use sagewright::roster::{Roster, SearchIndex};

use crate::command_line::CliFixture;
use crate::tables::import_roster;

const TABLE: &str = "name,class,level,group,town\nAnn,thief,1,Dunmow watch,Dunmow\nBo,thief,1,Ferrymen,Dunmow\n\
    Cy,thief,1,,dunmow\nDi,thief,1,Ely watch,Ely\nEd,thief,1,Bandits,";

/// Formats each town as `Name 3: group, group`.
fn describe_towns(roster: &Roster) -> Vec<String> {
    let describe_town = |town: sagewright::roster::Town| {
        let groups: Vec<&str> = town.groups.iter().map(|group| group.name.as_str()).collect();
        format!("{} {}: {}", town.residents.name, town.residents.member_indices.len(), groups.join(", "))
    };
    roster.list_towns().into_iter().map(describe_town).collect()
}

fn rename_dunmow(name: &str) -> Vec<String> {
    let roster = import_roster(TABLE);
    describe_towns(&roster.apply(roster.build_town_rename_edit(&roster.list_towns()[0], name).unwrap()).unwrap())
}

fn generate_with_flags(cli: &CliFixture, flags: &str) -> Roster {
    cli.run_successfully(&format!("roster {flags} --seed 1 --force -o t.json"));
    format::from_bytes(&cli.read_file("t.json").unwrap()).unwrap()
}

#[test]
fn town_holds_its_groups_and_ungrouped_residents() {
    assert_eq!(describe_towns(&import_roster(TABLE)), ["Dunmow 3: Dunmow watch, Ferrymen", "Ely 1: Ely watch"]);
}

#[test]
fn newcomer_does_not_move_a_group() {
    let roster = import_roster("name,class,level,group,town\nA,thief,1,Gang,Ely\nB,thief,1,Gang,\nC,thief,1,Gang,");
    assert_eq!(roster.list_towns(), []);
}

#[test]
fn rename_updates_the_groups_named_after_the_town() {
    assert_eq!(rename_dunmow("Ash"), ["Ash 3: Ash watch, Ferrymen", "Ely 1: Ely watch"]);
}

#[test]
fn move_into_another_town_does_not_merge_groups() {
    assert_eq!(rename_dunmow("Ely"), ["Ely 4: Dunmow watch, Ely watch, Ferrymen"]);
}

#[test]
fn blank_name_dissolves_the_town() {
    assert_eq!(rename_dunmow(" "), ["Ely 1: Ely watch"]);
}

#[test]
fn search_matches_the_town() {
    assert_eq!(import_roster(TABLE).search(&SearchIndex::default(), "dunmow").hits.len(), 3);
}

#[test]
fn unnamed_template_is_a_town_only_if_it_has_several_groups() {
    let roster = generate_with_flags(&CliFixture::new(), "--template village --template village --template bandits");
    let names: Vec<String> = roster.list_towns().into_iter().map(|town| town.residents.name).collect();
    assert_eq!(names, ["Village", "Village 2"]);
}

#[test]
fn export_of_a_town_has_all_its_groups() {
    let cli = CliFixture::new();
    let roster = generate_with_flags(&cli, "--template village --town Dunmow");
    cli.run_successfully("export t.json --group dunmow -o d.json");
    let exported = format::from_bytes(&cli.read_file("d.json").unwrap()).unwrap();
    assert_eq!(exported.characters().len(), roster.characters().len());
}
