//! Tests of wiki page export and import in the Zingor tracker's markup.

use sagewright::character::Subject;
use sagewright::exchange::characters::to_csv;
use sagewright::exchange::wiki;
use sagewright::format;
use sagewright::roster::Roster;
use serde_json::json;

use crate::support::*;
use crate::tables::{assert_report_contains, import_roster, import_sheet_values, import_table};

pub const HANDWRITTEN_WIKITEXT: &str = r#"'''<span class="zingor-name">Mother [[Gudrun (priest)|Gudrun]]</span>''' is a level <span class="zingor-level">5th</span>
<span class="big zingor-class">[[Cleric]]</span>, a <span class="zingor-race">halfelf</span> with <span class="zingor-xp">13,450 xp (+10%)</span>.
Strength <span class="zingor-strength">18</span>/<span class="zingor-percentile-strength">100</span>, hp <span class="zingor-current-hp">21</span>
{| class="wikitable"
! Study !! Points !! Chosen
|- class="zingor-sage-study"
| class="zingor-sage-study-name" | '''Medicine''' || amateur || class="zingor-sage-study-points" | 19 || class="zingor-sage-study-chosen" | ✓
|- class="zingor-sage-study"
| class="zingor-sage-study-name" | [[Dweomercraft (sage study)|Dweomercraft]]<br>
| class="zingor-sage-study-points" | 41
| class="zingor-sage-study-chosen" | yes
|- class="zingor-sage-study"
| class="zingor-sage-study-name" | Bee Lore || class="zingor-sage-study-points" | 3
|-
| Ritual || 8
|}
* <span class="zingor-spell"><span class="zingor-spell-name">Bless</span><span class="zingor-spell-level" style="display:none">1</span></span>
* <span class="zingor-spell"><span class="zingor-spell-name">Command</span></span>
* <span class="zingor-sage-concentration"><span class="zingor-sage-concentration-study">History</span> <span class="zingor-sage-concentration-name">ancient asia</span> <span class="zingor-sage-concentration-points">7</span></span>
"#;

pub const SAVED_HTML: &str = r#"<!DOCTYPE html>
<html><head><meta charset="utf-8"><title>Wat</title></head><body>
<h1 class="title zingor-name">Wat <b>the</b> Bold</h1>
<p><span class="zingor-class">Thief</span> <span class="zingor-level">2</span>, AC <span class="zingor-armor-class">7</span></p>
<p><span class="zingor-gp">12</span> gp, <span class="zingor-sp">5</span> sp</p>
<table><tr class="zingor-sage-study"><td class="zingor-sage-study-name">Lockpicking</td><td class="zingor-sage-study-points">17</td></tr></table>
<div class="zingor-notes">Salt &amp; pepper hair.<br>Hums.</div>
</body></html>"#;

fn split_roster(roster: &Roster) -> impl Iterator<Item = Roster> {
    roster.characters().iter().map(|character| roster.extract_subset(&[character.id].into()))
}

#[test]
fn export_uses_zingor_tokens_and_spellings() {
    let table = "name,class,level,race,STR,hp,ac,field,subjects,single abilities,spells,notes,looks
Al,mage,1,Half-elf,18/00,3/4,7,Civitas,Geography: The Fens 12; Athletics: Running 4; Sea Life: Fish 2,Lookout 23,Sleep (cast),Hums,Tall";
    let page = wiki::to_page(&import_roster(table));
    for (token, value) in [
        ("class", "mage"),
        ("race", "halfelf"),
        ("percentile-strength", "100"),
        ("current-hp", "3"),
        ("armor-class", "7"),
        ("notes", "Hums"),
        ("appearance", "Tall"),
        ("chosen-field-name", "Civitas (Mage)"),
        ("sage-concentration-name", "The Fens"),
        ("sage-concentration-points", "12"),
        ("sage-ability-name", "Lookout"),
        ("sage-ability-from-study", "Athletics"),
        ("spell-name", "Sleep"),
        ("spell-level", "1"),
        ("spell-memorized", "no"),
    ] {
        assert!(
            page.text.contains(&format!(r#"<span class="zingor-{token}">{value}</span>"#)),
            "{token}: {}",
            page.text
        );
    }
    assert!(page.warnings[0].contains("does not support these subjects: Sea Life: Fish 2"), "{:?}", page.warnings);

    let druid = CharacterFixture::from_spec(&with_choices(build_spec("druid", 1), &["Animal Life"], &["Slime Moulds"]));
    let row = "|- class=\"zingor-sage-study\"\n| class=\"zingor-sage-study-name\" | Slime Molds\n| Animal Life
| class=\"zingor-sage-study-points\" | 12\n| amateur\n| class=\"zingor-sage-study-chosen\" | X";
    assert!(wiki::to_page(&druid.0).text.contains(row));
    let multiclass_page = wiki::to_page(&CharacterFixture::new("fighter/thief", 1).0);
    assert!(
        multiclass_page.text.contains(r#""zingor-class">fighter<"#)
            && multiclass_page.warnings[0].contains("multiclass")
    );
}

#[test]
fn export_warns_of_zingor_saves_and_thac0_for_non_levelled_character() {
    let page = wiki::to_page(&CharacterFixture::new("non-levelled", 0).0);
    assert!(page.warnings[0].ends_with("a fighter’s saves and no THAC0."), "{:?}", page.warnings);
}

#[test]
fn export_warns_that_zingor_has_its_own_save_table() {
    let page = wiki::to_page(&CharacterFixture::create_olivia().0);
    assert!(page.warnings.concat().contains("saves from its own table"), "{:?}", page.warnings);
}

#[test]
fn export_escapes_wikitext() {
    const MARKUP_TEXT: &str = "[[A]] {{b}} <i> ~~~~ '' | &amp;";
    let mut thief = CharacterFixture::create_olivia();
    thief.update_character(|character| {
        (character.name, character.notes) = (MARKUP_TEXT.to_owned(), format!("{MARKUP_TEXT}\n== Two =="));
    });
    let text = wiki::to_page(&thief.0).text;
    assert!(["[[", "{{", "<i>", "~~", "''", "== Two"].iter().all(|markup| !text.contains(markup)));
    let reimported_fixture = CharacterFixture(import_roster(text));
    assert_eq!(
        (&reimported_fixture.character().name, &reimported_fixture.character().notes),
        (&thief.character().name, &thief.character().notes)
    );
}

#[test]
fn multi_character_page_omits_markup_and_warns() {
    let page = wiki::to_page(&format::from_text(PARTY).unwrap());
    assert!(
        !page.text.contains("zingor-")
            && page.text.contains("== Olivia ==")
            && page.warnings[0].contains("one file per character")
    );
    assert_error_contains(import_table(page.text), "none of the markup");
}

#[test]
fn export_round_trips_all_totals() {
    let mut historian = CharacterFixture::from_spec(&with_choices(build_spec("cleric", 3), &[], &["History"]));
    let build_subject =
        |name: &str| Subject { name: name.to_owned(), points: sagewright::base::Points::new(5), ..Subject::default() };
    historian.update_character(move |character| {
        character
            .subjects
            .insert(parse_study("History"), vec![build_subject("Ancient Asia"), build_subject("Lost Kings")]);
    });
    let rosters = [
        format::from_text(PARTY).unwrap(),
        generate_roster(&build_batch_request([1, 20], 9), 40).unwrap(),
        historian.0,
    ];
    for single_roster in rosters.iter().flat_map(split_roster) {
        let page = wiki::to_page(&single_roster).text;
        let (_, report) = import_table(&page).unwrap();
        assert!(!report.contains("Rolled") && !report.contains("Ignored"), "{report}");
        let [expected, actual] =
            [single_roster, import_roster(&page)].map(|roster| String::from_utf8(to_csv(&roster).unwrap()).unwrap());
        assert_eq!(expected.to_lowercase(), actual.to_lowercase());
    }
}

#[test]
fn partial_handwritten_page_imports_as_paper_character() {
    let keys = ["name", "race", "classes", "level", "xp", "percentiles/STR", "hit_points", "chosen_studies"];
    let spell_keys = ["spells/0/name", "spells/0/level", "spells/1/name", "spells/1/level"];
    assert_eq!(import_sheet_values(HANDWRITTEN_WIKITEXT, &spell_keys)[0], json!(["Bless", 1, "Command", 1]));
    assert_eq!(
        import_sheet_values(HANDWRITTEN_WIKITEXT, &keys)[0],
        json!(["Mother Gudrun", "Half-elf", ["cleric"], 5, 13_450, 100, 21, ["Medicine", "Dweomercraft"]])
    );
    let gudrun = CharacterFixture(import_roster(HANDWRITTEN_WIKITEXT));
    assert_eq!(["Dweomercraft", "Medicine", "History", "Ritual"].map(|name| gudrun.get_points(name)), [41, 19, 7, 0]);
    assert_eq!(gudrun.character().subjects[&parse_study("History")][0].name, "Ancient Asia");
    assert_report_contains(
        HANDWRITTEN_WIKITEXT,
        &["Ignored 1 column: “Bee Lore”", "so they are 0", "21 is also used as Max HP"],
    );
}

#[test]
fn saved_html_imports_with_line_breaks_and_entities() {
    assert_eq!(
        import_sheet_values(SAVED_HTML, &["name", "level", "armour_class", "purse_cp"]),
        json!([["Wat the Bold", 2, 7, 1250]])
    );
    let fixture = CharacterFixture(import_roster(SAVED_HTML));
    assert_eq!((fixture.get_points("Lockpicking"), &*fixture.character().notes), (17, "Salt & pepper hair.\nHums."));
    assert_error_contains(
        import_table(SAVED_HTML.replace("zingor-class", "x")),
        "The page, “class”: A class is required",
    );
}

#[test]
fn page_exceeding_limit_is_rejected() {
    assert_error_contains(import_table(format!("{SAVED_HTML}{}", "<b>".repeat(300))), "nesting depth of 200 tags");
    assert_error_contains(import_table(format!("{SAVED_HTML}{}", "<br>".repeat(30_000))), "30,000 tags");
    assert_error_contains(import_table(format!("{SAVED_HTML}{}", " ".repeat(8 << 20))), "8 MiB");
}

#[test]
fn typographic_characters_in_tag_preserve_field() {
    for tag in [
        "<span\u{a0}class=\"zingor-level\">",
        "<span class=\"big\u{a0}zingor-level\u{202f}\">",
        "<span class=\"big&nbsp;zingor-level\">",
        "<span class\u{a0}=\u{a0}\"zingor\u{2011}level\u{200b}\">",
        "<span class=“big zingor-level”>",
    ] {
        let page = SAVED_HTML.replace("<span class=\"zingor-level\">", tag);
        assert_eq!(import_sheet_values(page, &["level"]), json!([[2]]), "{tag}");
    }
}

#[test]
fn no_break_spaces_in_wikitext_tables_preserve_studies() {
    let page = HANDWRITTEN_WIKITEXT.replace(" class=", "\u{a0}class=").replace("\n|", "\n\u{a0}|");
    assert!(import_roster(page) == import_roster(HANDWRITTEN_WIKITEXT));
}

#[test]
fn nested_marked_values_are_limited() {
    let page = format!("{SAVED_HTML}{}{}", "<div class=\"zingor-notes\">".repeat(100), "x".repeat(7 << 20));
    assert_error_contains(import_table(page), "64 MiB for the marked values");
}
