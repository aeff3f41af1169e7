//! Tests of NPC cards, the compact list, the deck and handouts.

use sagewright::base::{PaperSize, Progress};
use sagewright::character::{CharacterSpec, Gear, KnownSpell};
use sagewright::export::{Export, ExportRequest, Format, Scope};
use sagewright::print::{Layout, pdf};
use sagewright::roster::Edit;
use sagewright::rules::Rules;
use sagewright::storage::Store;

use crate::print::{PAPER_SIZES, build_playable_spec, layout_all_pages, render_text};
use crate::print_sheets::create_mage_with_wand;
use crate::support::*;

fn assert_page_contains(fixture: &CharacterFixture, layout: Layout, expected: &str) {
    let text = render_text(&fixture.0, layout);
    assert!(strip_whitespace(&text).contains(&strip_whitespace(expected)), "{expected} is not in {text}");
}

fn create_level_5_mage(spell_names: &[&str]) -> CharacterFixture {
    let mut mage = CharacterFixture::new("mage", 5);
    let spells: Vec<KnownSpell> = spell_names.iter().map(|name| mage.view().parse_spell(name).unwrap()).collect();
    mage.update_character(move |character| character.known_spells = spells);
    mage
}

#[test]
fn card_and_list_have_spell_statistics_and_effect() {
    let mage = create_level_5_mage(&["Fireball"]);
    for layout in [Layout::Cards, Layout::List] {
        for expected in [
            "3rd-level mage spells, caster level 5",
            "□ Fireball 150 ft · 20 ft radius · save for half · cast in 3 segments.",
            "5d6",
        ] {
            assert_page_contains(&mage, layout.clone(), expected);
        }
    }
}

#[test]
fn spell_scroll_has_statistics_at_its_own_caster_level() {
    // A mage first casts 1st-level spells at level 1, and 5th-level spells at level 9.
    for (spell_name, expected) in [("Magic Missile", "At caster level 6: 120 ft"), ("Cone of Cold", "10d4+10")] {
        let mut mage = create_level_5_mage(&[]);
        let scroll = Gear::from_input(&Rules::built_in(), "Spell Scroll", None);
        let scroll = Gear { name: format!("Spell Scroll ({spell_name})"), ..scroll };
        mage.update_character(|character| character.gear = vec![scroll]);
        for layout in [Layout::Sheet, Layout::Deck, Layout::Cards, Layout::List] {
            assert_page_contains(&mage, layout, expected);
        }
    }
}

#[test]
fn card_and_list_have_racial_resistance() {
    let mut elf = CharacterFixture::create_olivia();
    elf.update_character(|character| character.race = "elf".to_owned());
    for layout in [Layout::Cards, Layout::List] {
        assert_page_contains(&elf, layout, "Resists sleep and charm 90%");
    }
}

#[test]
fn card_explains_power_that_needs_a_save() {
    let monk = CharacterFixture::new("monk", 9);
    let power = monk.view().class_capabilities().into_iter().find(|power| power.name == "Deflect missiles").unwrap();
    assert_page_contains(&monk, Layout::Cards, &power.description);
}

#[test]
fn card_has_save_bonus_of_magic_armour() {
    let mut fighter = CharacterFixture::new("fighter", 1);
    crate::magic_items::add_items(&mut fighter, &["Chain mail +2"]);
    assert_page_contains(&fighter, Layout::Cards, "saves against acid, fire");
}

#[test]
fn reference_explains_initiative() {
    assert_page_contains(&CharacterFixture::create_olivia(), Layout::Reference, "Initiative is a d6 for each side");
}

#[test]
fn list_has_range_and_rate_of_missile_attack() {
    let mut archer = CharacterFixture::new("fighter", 1);
    archer.update_character(|character| character.gear = vec![Gear::from_input(&Rules::built_in(), "Long bow", None)]);
    assert_page_contains(&archer, Layout::List, "70 ft, 2 per round");
}

#[test]
fn card_and_list_have_powers_and_possessions() {
    for layout in [Layout::Cards, Layout::List] {
        assert_page_contains(&CharacterFixture::new("paladin", 6), layout.clone(), "□ Lay on hands Heal 12 hit points");
        assert_page_contains(&create_mage_with_wand(), layout, "Wand of Fire (12 charges)");
    }
}

#[test]
fn card_and_list_say_what_best_study_does() {
    let thief = CharacterFixture::from_paper(&build_spec("thief", 4), &[("Forgery", 59)]);
    for layout in [Layout::Cards, Layout::List] {
        assert_page_contains(&thief, layout, "Forgery 59 authority. False Papers: In a day");
    }
}

#[test]
fn high_level_caster_has_effect_of_every_spell() {
    let druid = CharacterFixture::from_spec(&build_playable_spec("druid", 14));
    for layout in [Layout::Cards, Layout::List] {
        let text = strip_whitespace(&render_text(&druid.0, layout));
        for spell in &druid.character().known_spells {
            let effect = druid.view().compute_spell_stats(&spell.list, &spell.name).effect;
            assert!(text.contains(&strip_whitespace(&effect)), "{}", spell.name);
        }
    }
}

#[test]
fn card_text_is_at_least_7_points() {
    let roster = generate_roster(&build_batch_request([1, 14], 9), 20).unwrap();
    for page in layout_all_pages(&build_print_job(&roster, Layout::Cards, PaperSize::Letter)) {
        let runs = page.iter_lines().flat_map(|(_, line)| &line.runs);
        for run in runs.filter(|run| !run.text.contains("per box")) {
            assert!(run.size >= 7.0, "{} is {} pt", run.text, run.size);
        }
    }
}

#[test]
fn later_card_fills_gap_before_tall_card() {
    let mut fixture = CharacterFixture::new("fighter", 1);
    let create_character = |name: &str, class: &str, level: i64| {
        let spec = CharacterSpec { name: name.into(), ..build_playable_spec(class, level) };
        CharacterFixture::from_spec(&spec).character().clone()
    };
    for (name, class, level) in [("Bea", "fighter", 1), ("Cyd", "druid", 14), ("Dunstan", "fighter", 1)] {
        fixture.apply_edit(Edit::Insert(vec![create_character(name, class, level)]));
    }
    let pages = layout_all_pages(&build_print_job(&fixture.0, Layout::Cards, PaperSize::A4));
    let find_page_index = |name: &str| pages.iter().position(|page| page.extract_text().contains(name));
    assert_eq!(["Bea", "Cyd", "Dunstan"].map(find_page_index), [Some(0), Some(1), Some(0)]);
}

#[test]
fn crowded_card_drops_minor_studies() {
    let druid = CharacterFixture::from_spec(&build_playable_spec("druid", 11));
    let (view, text) = (druid.view(), render_text(&druid.0, Layout::Cards));
    let least_study = view.skilled_studies().pop().unwrap();
    assert!(!text.contains(&format!("{least_study}\u{a0}")), "{text}");
}

#[test]
fn long_notes_continue_in_full_on_cards_and_list() {
    let mut fixture = CharacterFixture::create_olivia();
    fixture.update_character(|character| {
        character.notes = "A line of a long saga.\n".repeat(100);
        character.gm_notes = "Owes the baron".to_owned();
    });
    for layout in [Layout::Cards, Layout::List] {
        assert_eq!(render_text(&fixture.0, layout.clone()).matches("A line of a long saga.").count(), 100);
        assert_page_contains(&fixture, layout, "GM’s notes Owes the baron");
    }
}

#[test]
fn deck_has_spell_study_and_item_cards() {
    let mage = create_level_5_mage(&["Magic Missile"]);
    assert_page_contains(&mage, Layout::Deck, "Magic Missile □ 1st-level mage spell RANGE 110 ft");
    assert_page_contains(&mage, Layout::Deck, "3 × 1d4+1 damage");
    assert_page_contains(&CharacterFixture::create_olivia(), Layout::Deck, "Forgery Chosen study POINTS");
    assert_page_contains(&create_mage_with_wand(), Layout::Deck, "12 charges □□□□□ □□□□□ □□");
}

#[test]
fn deck_has_nine_poker_size_cards_per_page() {
    let names = ["Sleep", "Shield", "Web", "Fireball", "Haste", "Light", "Fly", "Knock", "Levitate", "Slow"];
    for paper_size in PAPER_SIZES {
        let pages = layout_all_pages(&build_print_job(&create_level_5_mage(&names).0, Layout::Deck, paper_size));
        let range_labels = pages[0].iter_lines().filter(|(_, line)| line.runs[0].text == "RANGE ");
        let positions: Vec<_> = range_labels.map(|(position, _)| position).collect();
        assert_eq!(positions.len(), 9);
        // Two cards of 2.5 × 3.5 inches separate the first from the last.
        let (dx, dy) = (positions[8].x - positions[0].x, positions[8].y - positions[0].y);
        assert_eq!(((dx * pages[0].scale).round(), (dy * pages[0].scale).round()), (360.0, 504.0));
    }
}

#[test]
fn role_is_visible_only_if_trade_or_listed_in_public_group() {
    let rules = Rules::built_in();
    for (role, group, expected) in [
        ("Master blacksmith", "", true),
        (" baker ", "Cult of the Worm", true),
        ("Sergeant", "Dunmow town watch 2", true),
        ("Mayor", "", true),
        ("High priest", "Temple", true),
        ("High priest", "Dunmow temple", true),
        ("High priest", "Secret temple", false),
        ("Acolyte", "Dunmow hidden temple", false),
        ("Cutpurse", "", false),
        ("Gambler", "Inn", false),
        ("High priest", "Cult of the Worm", false),
        ("Captain", "Servants of the djinn", false),
        ("Baker (spy)", "", false),
        ("Wererat", "Village", false),
    ] {
        assert_eq!(rules.is_role_visible(role, group, "Dunmow"), expected, "{role} in {group}");
    }
}

#[test]
fn handout_has_only_name_race_and_looks() {
    let mut thief = CharacterFixture::create_olivia();
    thief.update_character(|character| {
        (character.race, character.appearance) = ("gnome".to_owned(), "a notched ear".to_owned());
        (character.role, character.group) = ("Cutpurse".to_owned(), "Hushhush".to_owned());
        for field in [&mut character.notes, &mut character.gm_notes, &mut character.secret, &mut character.manner] {
            *field = "Hushhush".to_owned();
        }
    });
    let job = build_print_job(&thief.0, Layout::Handout, PaperSize::A4);
    assert_eq!(extract_pdf_pages(&job), ["AnnGnomeAnotchedear"]);
    let bytes = pdf::write_pdf(&job, &Progress::default()).unwrap().bytes;
    for secret in ["Hushhush", "Cutpurse", "Thief", "thief"] {
        assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{secret}");
    }
}

#[test]
fn deck_bookmark_omits_group() {
    let mut thief = CharacterFixture::create_olivia();
    thief.update_character(|character| character.group = "Cult of the Worm".to_owned());
    let bytes =
        pdf::write_pdf(&build_print_job(&thief.0, Layout::Deck, PaperSize::A4), &Progress::default()).unwrap().bytes;
    let outline = pdf_extract::Document::load_mem(&bytes).unwrap().get_toc().unwrap().toc;
    assert_eq!(outline.iter().map(|entry| entry.title.as_str()).collect::<Vec<_>>(), ["Ann"]);
}

#[test]
fn handout_omits_race_that_rules_do_not_define() {
    let mut fixture = CharacterFixture::create_olivia();
    fixture.update_character(|character| character.race = "doppelganger".to_owned());
    assert!(!render_text(&fixture.0, Layout::Handout).contains("oppelganger"));
}

#[test]
fn handout_is_rejected_in_data_format() {
    let mut request = ExportRequest::for_sheets(Scope::default(), PaperSize::A4);
    request.options.layout = Layout::Handout;
    let directory = tempfile::tempdir().unwrap();
    let store = Store::new(directory.path().join("data"));
    assert_error_contains(Export::new(&CharacterFixture::create_olivia().0, &request, Format::Csv, store), "Only PDF");
}

#[test]
fn card_and_list_explain_their_rolls() {
    for layout in [Layout::Cards, Layout::List] {
        assert_page_contains(
            &CharacterFixture::create_olivia(),
            layout,
            "Subtract the target’s AC from the roll for AC 0",
        );
    }
}

#[test]
fn large_type_card_continues_instead_of_shrinking() {
    let druid = CharacterFixture::from_spec(&build_playable_spec("druid", 11));
    let mut job = build_print_job(&druid.0, Layout::Cards, PaperSize::A4);
    job.options.is_large_type = true;
    assert!(layout_all_pages(&job)[1].extract_text().contains("continued"));
}
