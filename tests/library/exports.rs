//! An export contains only the requested data, and overwrites nothing without confirmation.

use sagewright::export::Scope;
use sagewright::format;
use sagewright::roster::Edit;
use serde_json::{Value, json};

use crate::command_line::CliFixture;
use crate::house_rules::TINKER;
use crate::support::*;

/// Writes the sample with every entry kind to `p.json`. Each character has notes and GM's notes, and the last two have
/// a group.
fn create_fixture_with_gm_notes() -> (CliFixture, Vec<String>) {
    let mut file: Value = serde_json::from_str(VERSION_1).unwrap();
    let characters = file["characters"].as_array_mut().unwrap();
    for (index, character) in characters.iter_mut().rev().enumerate() {
        character["notes"] = json!("Plainnote");
        character["gm_notes"] = json!("Hushhush");
        character["group"] = json!(if index < 2 { "Night watch" } else { "" });
    }
    let names = characters.iter().map(|character| character["name"].as_str().unwrap().to_owned()).collect();
    let cli = CliFixture::new();
    cli.write_file("p.json", &file.to_string());
    (cli, names)
}

fn extract_text(cli: &CliFixture, name: &str) -> String {
    let bytes = cli.read_file(name).unwrap();
    String::from_utf8(bytes.clone()).unwrap_or_else(|_| pdf_extract::extract_text_from_mem(&bytes).unwrap())
}

fn read_character_names(cli: &CliFixture, file: &str) -> Vec<String> {
    format::from_bytes(&cli.read_file(file).unwrap())
        .unwrap()
        .characters()
        .iter()
        .map(|character| character.name.clone())
        .collect()
}

#[test]
fn note_flags_apply_to_every_format() {
    let (cli, _) = create_fixture_with_gm_notes();
    for file in ["x.json", "x.pdf", "x.csv", "x.wiki"] {
        for (flags, has_notes, has_gm_notes) in [
            ("", true, false),
            (" --no-notes", false, false),
            (" --gm-notes", true, true),
            (" --no-notes --gm-notes", false, true),
        ] {
            cli.run_successfully(&format!("export p.json --force --history -o {file}{flags}"));
            let text = extract_text(&cli, file);
            assert_eq!(
                (text.contains("Plainnote"), text.contains("Hushhush")),
                (has_notes, has_gm_notes),
                "{file}{flags}"
            );
        }
    }
    cli.run_successfully("export p.json --each json -o each");
    for file in std::fs::read_dir(cli.0.path().join("each")).unwrap() {
        assert!(!std::fs::read_to_string(file.unwrap().path()).unwrap().contains("Hushhush"));
    }
    assert!(!cli.run_successfully("show p.json --json").contains("Hushhush"));
}

#[test]
fn scope_limits_export_and_appears_in_summary() {
    let (cli, names) = create_fixture_with_gm_notes();
    let roster = format::from_text(VERSION_1).unwrap();
    let members: Vec<String> = roster.members().map(|character| character.name.clone()).collect();
    assert!((1..names.len()).contains(&members.len()));
    let first_name = names[0].replace(' ', "");
    for (flags, expected, label) in [
        ("--force".to_owned(), &names[..], "everyone (7)".to_owned()),
        (format!("--force --who {first_name}"), &names[..1], names[0].clone()),
        ("--force --group NIGHT-WATCH".to_owned(), &names[5..], "Night watch (2)".to_owned()),
        ("--force --company".to_owned(), &members, format!("the company ({})", members.len())),
        ("--force --layout company".to_owned(), &members, format!("the company ({})", members.len())),
    ] {
        assert_eq!(
            cli.run_successfully(&format!("export p.json -o x.json {flags}")),
            format!("Wrote {label} to x.json.\n")
        );
        assert_eq!(read_character_names(&cli, "x.json"), expected);
    }
    for layout in ["blank", "reference"] {
        cli.assert_fails(&format!("export p.json --layout {layout} -o y.json"), "Only PDF and PNG");
        cli.assert_fails(&format!("export p.json --layout {layout} --each pdf -o y"), "one file per character");
    }
    assert!(cli.read_file("y.json").is_none());
}

#[test]
fn scope_preserves_order_and_tracks_roster_changes() {
    let roster = format::from_text(PARTY).unwrap();
    let ids: Vec<_> = roster.characters().iter().map(|character| character.id).collect();
    let reduced_roster = roster.apply(Edit::Remove([ids[0]].into())).unwrap();
    let resolve_ids = |scope: &Scope| {
        scope.select(&reduced_roster).characters().iter().map(|character| character.id).collect::<Vec<_>>()
    };
    let selection = Scope::from_selection([ids[3], ids[0], ids[1]]);
    assert_eq!(resolve_ids(&selection), [ids[3], ids[1]]);
    assert_eq!(selection.resolve(&reduced_roster).format_label(&reduced_roster), "2 selected");
    assert_eq!(resolve_ids(&Scope::all_in_order([ids[3]])), [ids[3], ids[1], ids[2]]);
    assert_eq!(resolve_ids(&Scope::from_search_results([])), []);
}

#[test]
fn only_generated_pdf_and_png_are_overwritten_without_force() {
    let cli = CliFixture::with_olivia();
    for name in ["x.pdf", "x.png", "x.csv", "x.json", "x.wiki"] {
        let command = format!("export o.json --dpi 20 --layout cards -o {name}");
        cli.write_file(name, "mine");
        cli.assert_fails(&command, "--force");
        assert_eq!(cli.read_file(name).unwrap(), b"mine");
        cli.run_successfully(&format!("{command} --force"));
        assert_eq!(cli.run_for_output(&command).status.success(), ["x.pdf", "x.png"].contains(&name), "{name}");
    }
    cli.write_file("rules.json", "{}");
    cli.assert_fails("--rules rules.json export o.json -o rules.json --force", "cannot overwrite");
}

#[test]
fn png_export_checks_all_pages_first_and_reports_stale_files() {
    let cli = CliFixture::new();
    cli.run_successfully("roster --count 31 --seed 1 -o town.json");
    let command = "export town.json --layout handout --dpi 20 -o t.png";
    cli.write_file("t-4.png", "mine");
    cli.assert_fails(command, "t-4.png already exists");
    assert!(cli.read_file("t-1.png").is_none());
    cli.run_successfully(&format!("{command} --force"));

    cli.write_file("t-9.png", "mine");
    cli.run_successfully("roster --count 11 --seed 1 -o town.json --force");
    let output = cli.run_for_output(command);
    assert!(output.status.success() && cli.read_file("t-9.png").unwrap() == b"mine");
    assert!(String::from_utf8_lossy(&output.stderr).contains("t-3.png, t-4.png and t-9.png"));
}

#[test]
fn export_with_rules_override_preserves_original_rules() {
    let cli = CliFixture::new();
    cli.write_file("tinker.json", TINKER);
    cli.write_file("sage.json", r#"{"knowledge": {"thresholds": {"amateur": 13}}}"#);
    cli.run_successfully("--rules tinker.json new --class tinker --study Springs -o t.json");
    cli.run_successfully("--rules sage.json export t.json -o x.json");
    let [saved_output, exported_output] =
        ["t.json", "x.json"].map(|name| serde_json::from_slice::<Value>(&cli.read_file(name).unwrap()).unwrap());
    assert_eq!(exported_output["house_rules"], saved_output["house_rules"]);
    let sheet = &exported_output["characters"][0]["sheet"];
    let springs = sheet["studies"].as_array().unwrap().iter().find(|row| row["name"] == "Springs").unwrap();
    assert_eq!(json!([sheet["thac0"], springs["points"], springs["status"]]), json!([21, 12, "unskilled"]));
}
