//! What `sagewright-cli` writes to the terminal and to rules files.

use crate::command_line::CliFixture;

/// CSI, DEL, a right-to-left override, an isolate, a mark and a line separator.
const CONTROLS: [char; 6] = ['\u{9b}', '\u{7f}', '\u{202e}', '\u{2066}', '\u{200f}', '\u{2028}'];

#[test]
fn no_command_prints_control_or_bidi_characters() {
    let (shell, name) = (CliFixture::new(), format!("A{}\u{1b}[2Jnn", String::from_iter(CONTROLS)));
    shell.write_file("r.json", &serde_json::json!({"version": 2, "studies": {"Forgery": {"about": name}}}).to_string());
    for command in [
        format!("new --class thief --name {name} --race {name} --gear {name} -o a.json"),
        "show a.json".to_owned(),
        "show a.json --json".to_owned(),
        "award a.json --xp 5".to_owned(),
        "rules check r.json".to_owned(),
        "--rules r.json rules dump --changes".to_owned(),
        format!("show {name}.json"),
        format!("show a.json --{name}"),
    ] {
        let output = shell.run_for_output(&command);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("nn") && !text.contains(CONTROLS) && !text.contains('\u{1b}'), "{command:?}: {text:?}");
    }
}

#[test]
fn json_output_preserves_escaped_characters() {
    let (shell, name) = (CliFixture::new(), "A\u{202e}\u{9b}nn");
    shell.run_successfully(&format!("new --class thief --name {name} -o a.json"));
    assert_eq!(shell.run_for_json("show a.json --json")[0]["name"], name);
}

#[test]
fn rules_output_file_equals_standard_output() {
    let shell = CliFixture::new();
    shell.write_file("t.csv", "item,weight,price\nÉpée case,3,5 gp");
    for command in ["rules dump", "rules dump --changes", "rules import t.csv"] {
        assert_eq!(shell.run_successfully(&format!("{command} -o r.json --force")), "Wrote the rules to r.json.\n");
        assert_eq!(shell.read_file("r.json").unwrap(), shell.run_successfully(command).into_bytes());
    }
}

#[test]
fn rules_output_protects_existing_files() {
    let shell = CliFixture::with_olivia();
    shell.assert_fails("rules dump -o o.csv", "--force");
    shell.assert_fails("--rules o.json rules dump -o o.json --force", "is a roster");
    shell.assert_fails("rules import o.csv -o o.csv --force", "would replace the table");
}
