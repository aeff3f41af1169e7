//! End-to-end tests of the `sagewright-cli` binary.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

pub struct CliFixture(pub TempDir);

impl CliFixture {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with_olivia() -> Self {
        let cli = Self::new();
        let table = "name,class,level,DEX,honour,chosen studies,Forgery,Chicanery\nOlivia,thief,4,16,30,Forgery,32,13";
        cli.write_file("o.csv", table);
        cli.run_successfully("import o.csv --seed 1 -o o.json");
        cli
    }

    pub fn run_for_output(&self, command_line: &str) -> std::process::Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sagewright-cli"));
        command.current_dir(self.0.path()).env("SAGEWRIGHT_DATA", self.0.path().join("data"));
        command.args(command_line.split(' ')).output().unwrap()
    }

    #[track_caller]
    pub fn run_successfully(&self, command_line: &str) -> String {
        let output = self.run_for_output(command_line);
        assert!(output.status.success(), "{command_line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run_for_json(&self, command_line: &str) -> Value {
        serde_json::from_str(&self.run_successfully(command_line)).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, command_line: &str, expected_error: &str) {
        let output = self.run_for_output(command_line);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && output.stdout.is_empty() && stderr.contains(expected_error),
            "{command_line}: {stderr}"
        );
    }

    pub fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    pub fn write_file(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

#[test]
fn show_json_has_documented_keys() {
    let cli = CliFixture::new();
    cli.run_successfully("new --class Thief --name Olivia --field fraud --study FORGERY --scores 9,13,9,17,12,14,11 --honour 18 --talent -o o.json");
    let sheet = &cli.run_for_json("show o.json --json")[0];
    let keys = ["name", "classes", "level", "xp", "xp_bonus_percent", "honour", "fame", "chosen_fields"];
    assert_eq!(json!(keys.map(|key| &sheet[key])), json!(["Olivia", ["thief"], 1, 0, 20, 18, 1, ["Fraud"]]));
    let studies = sheet["studies"].as_array().unwrap();
    let forgery = studies.iter().find(|study| study["name"] == "Forgery").unwrap();
    assert_eq!(
        json!(["field", "points", "status", "chosen"].map(|key| &forgery[key])),
        json!(["Fraud", 12, "amateur", true])
    );
    assert_eq!(studies.len(), 16);
    assert!(cli.run_successfully("show o.json").starts_with("Olivia: Thief 1"));
}

#[test]
fn seed_is_reproducible_and_overwrite_requires_force() {
    let cli = CliFixture::with_olivia();
    for command in ["new --class fighter/thief --level 9", "roster --count 9 --level 2-6", "import o.csv"] {
        let original_contents = cli.read_file("o.json");
        cli.assert_fails(&format!("{command} -o o.json"), "--force");
        assert_eq!(cli.read_file("o.json"), original_contents);
        cli.run_successfully(&format!("{command} --seed 5 -o o.json --force"));
        cli.run_successfully(&format!("{command} --seed 5 -o again.json --force"));
        assert!(cli.read_file("o.json") == cli.read_file("again.json") && cli.read_file("o.json") != original_contents);
    }
}

#[test]
fn invalid_commands_report_error_and_write_nothing() {
    let cli = CliFixture::with_olivia();
    let original_contents = cli.read_file("o.json");
    cli.write_file("bad.csv", "name,class,level\nAl,thief,1\nBo,thief,x");
    cli.write_file("cut.json", &PARTY[..300]);
    for (command_line, expected_error) in [
        ("new --class theif -o x.json", "Did you mean “thief”?"),
        ("new --class assassin --level 16 -o x.json", "must be from 1 to 15"),
        ("new --class thief --field Fraud --study Burglary -o x.json", "Theft, has not been chosen"),
        ("roster --count 20001 -o x.json", "20,000"),
        ("import bad.csv -o x.json", "Row 3, column “level”"),
        ("export cut.json -o x.json", "cut.json cannot be opened"),
        ("export o.json -o ./o.json", "cannot overwrite"),
        ("export o.json -o x.png --dpi 1201", "1,200"),
        ("export o.json -o x.json --who Oliver", "Did you mean “Olivia”?"),
        ("award o.json --xp 0", "must not be 0"),
        ("award o.json --xp 99999999999", "999,999,999"),
        ("forecast o.json --study Forgery --level 3", "already level 4"),
        ("forecast o.json --study Forgery --level 9 --plan 5:Burglary", "not been chosen by that level"),
        ("odds --pool 21 --need 1", "20 dice"),
    ] {
        cli.assert_fails(command_line, expected_error);
        assert!(cli.read_file("x.json").is_none() && cli.read_file("o.json") == original_contents, "{command_line}");
    }
}

#[test]
fn versions_lists_and_restores_backups_of_corrupt_file() {
    let cli = CliFixture::with_olivia();
    cli.run_successfully("award o.json --xp 100");
    let expected = cli.read_file("o.json");
    cli.write_file("o.json", "{\"format\": ");
    cli.assert_fails("show o.json", "--restore 1");
    let listing = cli.run_successfully("versions o.json");
    assert!(
        listing.lines().count() == 2 && listing.starts_with(" 1  ") && listing.contains("1 character"),
        "{listing}"
    );
    cli.assert_fails("versions o.json --restore 3", "numbered 1 to 2");
    cli.run_successfully("versions o.json --restore 1");
    assert_eq!(cli.read_file("o.json"), expected);
    assert!(cli.run_successfully("versions o.json").lines().next().unwrap().ends_with("cannot be opened"));
}

#[test]
fn award_prints_bonuses_and_xp_lost_to_freeze() {
    let cli = CliFixture::with_olivia();
    let stdout = cli.run_successfully("award o.json --xp 5000");
    assert!(
        stdout.contains("+10% for Dexterity 16+ is 5,500") && stdout.contains("500 lost to the freeze"),
        "{stdout}"
    );
    assert_eq!(cli.run_for_json("show o.json --json")[0]["xp"], 10_001);
}

#[test]
fn forecast_and_odds_print_exact_probabilities() {
    let cli = CliFixture::with_olivia();
    let forecast = cli.run_for_json("forecast o.json --study chicanery --level 7 --plan 5:Chicanery --json");
    let pass_probability = cli.run_for_json("odds --pool 3 --need 1 --rerolls 1 --modifiers 1 --json")["pass"].clone();
    for (key, expected) in [("amateur", 1.0), ("authority", 0.682_870), ("sage", 0.0), ("mean", 32.5)] {
        assert!((forecast[key].as_f64().unwrap() - expected).abs() < 1e-6, "{key}");
    }
    assert!((pass_probability.as_f64().unwrap() - 0.7599).abs() < 1e-9);
    assert_eq!(cli.run_for_json("odds --pool 1 --need 2 --json")["pass"], 0.0);
}

#[test]
fn export_writes_each_format_and_numbers_png_pages() {
    let cli = CliFixture::with_olivia();
    for (name, signature) in
        [("x.pdf", &b"%PDF"[..]), ("x.png", b"\x89PNG"), ("x.csv", b"\xef\xbb\xbfname,"), ("x.wiki", b"== ")]
    {
        cli.run_successfully(&format!("export o.json --dpi 50 -o {name}"));
        assert!(cli.read_file(name).unwrap().starts_with(signature));
    }
    cli.run_successfully("export o.json -o x.json");
    assert_eq!(cli.run_for_json("show x.json --json"), cli.run_for_json("show o.json --json"));

    cli.run_successfully("roster --count 11 --knows Forgery:expert -o town.json");
    cli.run_successfully("export town.json --layout cards --paper letter --dpi 50 -o town.png");
    assert_eq!(["town.png", "town-1.png", "town-2.png"].map(|name| cli.read_file(name).is_some()), [false, true, true]);
}

#[test]
fn per_character_export_uses_unique_safe_file_names() {
    let cli = CliFixture::new();
    cli.write_file(
        "t.csv",
        "name,class,level\nA/B,thief,1\nCON,thief,1\n..,thief,1\n,thief,1\nAnn,thief,1\nANN,thief,1",
    );
    cli.run_successfully("import t.csv -o t.json");

    cli.run_successfully("export t.json --each pdf -o out");
    assert_eq!(fs::read_dir(cli.0.path().join("out")).unwrap().count(), 6);
}

#[test]
fn house_rules_are_dumped_validated_and_embedded_in_roster() {
    let cli = CliFixture::new();
    cli.write_file(
        "rules.json",
        &cli.run_successfully("rules dump").replace("\"first_study_points\": 12", "\"first_study_points\": 30"),
    );
    assert!(cli.run_successfully("rules check rules.json").contains("30 instead of 12"));
    cli.run_successfully("--rules rules.json new --class thief --study Forgery -o o.json");
    assert_eq!(
        cli.run_for_json("rules dump --changes --rules o.json"),
        json!({ "knowledge": { "first_study_points": 30 } })
    );
    assert_eq!(cli.run_for_json("forecast o.json --study Forgery --level 1 --json")["authority"], 1.0);
}
