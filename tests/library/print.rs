//! Tests of page content, page count and margins.

use sagewright::base::{HitPoints, PaperSize, Progress};
use sagewright::character::{CharacterSpec, Gear};
use sagewright::format;
use sagewright::print::raster::{self, Dpi};
use sagewright::print::{Layout, Page, PrintJob, has_creator_tag, pdf};
use sagewright::roster::{Edit, Roster};
use sagewright::rules::Rules;
use serde_json::Value;

use crate::support::*;

pub const PAPER_SIZES: [PaperSize; 2] = [PaperSize::A4, PaperSize::Letter];

pub fn layout_all_pages(job: &PrintJob) -> Vec<Page> {
    (0..job.count_parts().unwrap()).flat_map(|part_index| job.layout_part(part_index).unwrap()).collect()
}

pub fn render_text(roster: &Roster, layout: Layout) -> String {
    layout_all_pages(&build_print_job(roster, layout, PaperSize::A4)).iter().map(Page::extract_text).collect()
}

/// Returns a spec with all values rolled, plus a kit and spells.
pub fn build_playable_spec(classes: &str, level_number: i64) -> CharacterSpec {
    let classes = Rules::built_in().parse_classes(classes).unwrap();
    CharacterSpec {
        name: "Ann".to_owned(),
        classes,
        level: make_level(level_number),
        is_ready_to_play: true,
        ..CharacterSpec::default()
    }
}

fn create_bard_with_long_text() -> CharacterFixture {
    let mut bard = CharacterFixture::new("bard", 26);
    bard.update_character(|bard| {
        bard.name = "Wilhelmina of the Very Long Name ".repeat(4);
        bard.notes = "A line of a long saga, told at length.\n".repeat(150) + &"x".repeat(400) + " zymurgy";
    });
    bard
}

#[test]
fn level_1_sheet_fits_one_page_for_every_class_and_race() {
    let rules = Rules::built_in();
    for class in rules.classes.keys().map(|class| vec![class.clone()]) {
        for ((race, _), seed) in rules.iter_allowed_races(&class).flat_map(|race| (0..4).map(move |seed| (race, seed)))
        {
            let spec = CharacterSpec { race: race.to_string(), ..build_playable_spec(&class[0], 1) };
            let fixture = CharacterFixture::with_rules(rules.clone(), &spec, seed);
            for paper_size in PAPER_SIZES {
                assert_eq!(
                    layout_all_pages(&build_print_job(&fixture.0, Layout::Sheet, paper_size)).len(),
                    1,
                    "{race} {class:?} {seed} {paper_size:?}"
                );
            }
        }
    }
}

#[test]
fn blank_sheet_and_reference_fit_one_page() {
    let (roster, rules) = (Roster::default(), Rules::built_in());
    let blank_layouts = rules.classes.keys().map(|class| Layout::Blank(vec![class.clone()]));
    for layout in blank_layouts.chain([Layout::Blank(Vec::new()), Layout::Reference]) {
        for paper_size in PAPER_SIZES {
            assert_eq!(
                layout_all_pages(&build_print_job(&roster, layout.clone(), paper_size)).len(),
                1,
                "{layout:?} {paper_size:?}"
            );
        }
    }
    assert!(render_text(&roster, Layout::Reference).contains("Combat"));
}

#[test]
fn blank_sheet_omits_study_dice_and_shows_field_die_per_class() {
    let classes = Rules::built_in().parse_classes("fighter/druid").unwrap();
    let text = strip_whitespace(&render_text(&Roster::default(), Layout::Blank(classes)));
    for expected in ["NOW XP NOW", "Leadership (d8−1) Heroism Judgment", "Plant Life (d6−1) Bushes & Shrubs Flowers"]
    {
        assert!(text.contains(&strip_whitespace(expected)), "{expected} is not in {text}");
    }
}

#[test]
fn sheet_card_and_list_contain_combat_stats() {
    // STR 16 gives +2 to hit and +4 damage, specialisation gives +1 and +2, and a level 1 fighter's THAC0 is 20.
    let rules = Rules::built_in();
    let gear = ["Long sword", "Chain mail", "Medium shield"].map(|name| Gear::from_input(&rules, name, None)).to_vec();
    let mut spec =
        CharacterSpec { gear, specialised_weapon: Some("Long sword".parse().unwrap()), ..build_spec("fighter", 1) };
    spec.scores[0] = Some(16);
    let mut fixture = CharacterFixture::from_spec(&spec);
    fixture.update_character(|character| {
        character.weapons.push("Grandmother’s ladle, d3".to_owned());
        character.wounds = HitPoints::new(1);
    });
    let max_hit_points = fixture.state().hit_points.get();
    let hit_points_text = format!("{} of {max_hit_points}", max_hit_points - 1);
    for (layout, expected) in [
        (Layout::Sheet, ["Long sword specialised +3 1d8+6 1d12+6 7 8 9 10 11 12 13 14 15 16 17", "AC 4"]),
        (Layout::Cards, ["Long sword hits AC 0 on 17, 1d8+6", &format!("hp {hit_points_text}")]),
        (Layout::List, ["Long sword 17, 1d8+6", &hit_points_text]),
    ] {
        let text = extract_pdf_pages(&build_print_job(&fixture.0, layout, PaperSize::A4)).concat();
        for expected in expected.into_iter().chain(["Grandmother’s ladle, d3"]) {
            assert!(text.contains(&strip_whitespace(expected)), "{expected} is not in {text}");
        }
    }
}

#[test]
fn card_has_checkbox_per_hit_point_and_crosses_damage() {
    // A checkbox is one draw command, and a cross is two.
    let count_commands = |max_hit_points: i64, wounds: i64| {
        let mut fixture = CharacterFixture::create_olivia();
        let gain = HitPoints::new(max_hit_points) - fixture.state().hit_points;
        fixture.record_entry(|view| view.build_hit_points_entry(gain, ""));
        fixture.update_character(move |character| character.wounds = HitPoints::new(wounds));
        layout_all_pages(&build_print_job(&fixture.0, Layout::Cards, PaperSize::A4))[0].commands.len()
    };
    assert_eq!(count_commands(31, 0) - count_commands(24, 0), 7);
    assert_eq!(count_commands(24, 3) - count_commands(24, 0), 3 * 2);
}

#[test]
fn long_sheet_starts_with_play_sections_and_history_preserves_layout() {
    let caster = CharacterFixture::from_spec(&build_playable_spec("cleric/mage", 9));
    let mut job = build_print_job(&caster.0, Layout::Sheet, PaperSize::Letter);
    let sheet_pages = layout_all_pages(&job);
    let first_page = sheet_pages[0].extract_text();
    assert!(["Attacks", "Spells", "Equipment", "What you can do"].iter().all(|title| first_page.contains(title)));
    assert!(!first_page.contains("Knowledge") && sheet_pages.len() > 1);
    let full_text = strip_whitespace(&sheet_pages.iter().map(Page::extract_text).collect::<String>());
    for ability in caster.view().all_sage_abilities() {
        assert!(
            full_text.contains(&strip_whitespace(&ability.name))
                && full_text.contains(&strip_whitespace(&ability.display_description())),
            "{}",
            ability.name
        );
    }

    job.roster = CharacterFixture::from_spec(&build_playable_spec("thief", 1)).0.into();
    let render_top = |page: &Page| raster::render_preview(page, 150).1[..150 * 4 * 180].to_vec();
    let without_history = render_top(&layout_all_pages(&job)[0]);
    job.options.should_include_history = true;
    let with_history = layout_all_pages(&job);
    assert!(render_top(&with_history[0]) == without_history && with_history[1].extract_text().contains("History"));
}

#[test]
fn adventuring_off_omits_empty_sections() {
    let mut mage = CharacterFixture::from_spec(&build_playable_spec("mage", 1));
    mage.update_toggles(|toggles| toggles.adventuring = false);
    for layout in [Layout::Sheet, Layout::Cards, Layout::List, Layout::Blank(mage.state().classes.clone())] {
        let text = render_text(&mage.0, layout);
        for omitted_title in ["Attacks", "Weapons", "Spells", "MOVE"] {
            assert!(!text.lines().any(|line| line == omitted_title), "{omitted_title} is in {text}");
        }
        assert!(text.contains("THAC0"));
    }
    assert!(!render_text(&mage.0, Layout::Reference).contains("Combat"));
}

#[test]
fn unassigned_subject_points_print_only_when_skilled() {
    let render_sheet = |points| {
        render_text(&CharacterFixture::from_paper(&build_spec("cleric", 3), &[("Politics", points)]).0, Layout::Sheet)
    };
    assert!(!render_sheet(9).contains("unassigned") && render_sheet(10).contains("unassigned 10"));
}

#[test]
fn pdf_has_language_tags_and_bookmarks() {
    let mut roster = CharacterFixture(generate_roster(&build_batch_request([1, 2], 4), 3).unwrap());
    let ids: Vec<_> = roster.0.characters().iter().map(|character| character.id).collect();
    roster.apply_edit(Edit::set_group(&[ids[0], ids[2]].into(), "Night Watch").unwrap());
    let names: Vec<&str> = roster.0.characters().iter().map(|character| character.name.as_str()).collect();
    for layout in [Layout::Sheet, Layout::Cards, Layout::List] {
        let has_table = layout != Layout::Cards;
        let bytes =
            pdf::write_pdf(&build_print_job(&roster.0, layout, PaperSize::A4), &Progress::default()).unwrap().bytes;
        let document = pdf_extract::Document::load_mem(&bytes).unwrap();
        let outline = document.get_toc().unwrap().toc;
        let outline: Vec<(usize, &str)> = outline.iter().map(|entry| (entry.level, entry.title.as_str())).collect();
        assert_eq!(outline, [(1, "Night Watch"), (2, names[0]), (2, names[2]), (1, names[1])]);
        let catalog = document.catalog().unwrap();
        assert_eq!(catalog.get(b"Lang").unwrap().as_str().unwrap(), b"en-GB");
        assert!(catalog.has(b"StructTreeRoot"));
        assert_eq!(String::from_utf8_lossy(&bytes).contains("/S/TD"), has_table);
    }
}

#[test]
fn text_line_ends_with_space_excluded_from_width() {
    let page =
        &layout_all_pages(&build_print_job(&CharacterFixture::create_olivia().0, Layout::Sheet, PaperSize::A4))[0];
    let (_, name) = page.iter_lines().next().unwrap();
    let glyphs = &name.runs[0].glyphs;
    assert_eq!(name.runs[0].text, "Ann ");
    assert!((glyphs[..3].iter().map(|glyph| glyph.advance).sum::<f32>() - name.width).abs() < 0.01);
}

#[test]
fn rtl_word_does_not_reorder_surrounding_text() {
    let mut fixture = CharacterFixture::create_olivia();
    fixture.update_character(|character| {
        character.race = "גמד".to_owned();
        character.weapons = vec!["חרב 2 of iron".to_owned(), "\u{202e}sling".to_owned()];
    });
    let card = render_text(&fixture.0, Layout::Cards);
    // Page text is in visual order, from left to right.
    assert!(card.contains("דמג thief 4 · LG") && card.contains("ברח 2 of iron\nsling"), "{card}");
}

#[test]
fn thirty_level_1_fighters_fill_three_card_pages() {
    let request = sagewright::roster::BatchRequest {
        class_mix: vec![vec!["fighter".parse().unwrap()]],
        ..build_batch_request([1, 1], 4)
    };
    let roster = generate_roster(&request, 30).unwrap();
    for paper_size in PAPER_SIZES {
        let pages = extract_pdf_pages(&build_print_job(&roster, Layout::Cards, paper_size));
        assert_eq!(pages.len(), 3);
        assert!(
            roster
                .characters()
                .iter()
                .enumerate()
                .all(|(index, character)| pages[index / 10].contains(&strip_whitespace(&character.name)))
        );
    }
}

#[test]
fn long_sheet_pdf_contains_all_studies_and_complete_notes() {
    let bard = create_bard_with_long_text();
    for paper_size in PAPER_SIZES {
        let text = extract_pdf_pages(&build_print_job(&bard.0, Layout::Sheet, paper_size)).concat();
        for name in bard.view().class_rules.curriculum.studies() {
            assert!(text.contains(&strip_whitespace(name)), "{name}");
        }
        assert!(text.contains("zymurgy") && text.contains(&strip_whitespace(&bard.character().name)));
    }
}

#[test]
fn printed_stats_match_json_export() {
    let party = format::from_text(PARTY).unwrap();
    let exported_json: Value = serde_json::from_slice(&format::to_export(&party).unwrap()).unwrap();
    let text = |layout| {
        extract_pdf_pages(&build_print_job(&party, layout, PaperSize::A4))
            .concat()
            .replace(['★', ','], "")
            .replace('−', "-")
    };
    let [sheets, cards, list, company] = [Layout::Sheet, Layout::Cards, Layout::List, Layout::Company].map(text);
    for sheet in exported_json["characters"].as_array().unwrap().iter().map(|character| &character["sheet"]) {
        let get_value = |key: &str| sheet.pointer(&format!("/{key}")).unwrap().to_string().replace('"', "");
        let assert_contains = |text: &str, expected: String| {
            assert!(text.contains(&strip_whitespace(&expected).replace(',', "")), "{expected} is not in {text}");
        };
        let (hp, ac, thac0, honour) =
            (get_value("hit_points"), get_value("armour_class"), get_value("thac0"), get_value("honour"));
        let mut studies: Vec<(i64, &str)> = (sheet["studies"].as_array().unwrap().iter())
            .map(|study| (-study["points"].as_i64().unwrap(), study["name"].as_str().unwrap()))
            .collect();
        studies.sort_unstable();
        let study_labels: Vec<String> =
            studies.iter().map(|(negated_points, name)| format!("{name} {}", -negated_points)).collect();
        let codes = ["STR", "INT", "WIS", "DEX", "CON", "CHA", "COM"];
        let scores = codes.map(|code| get_value(&format!("scores/{code}")));

        for study in &study_labels {
            assert_contains(&sheets, study.clone());
        }
        assert_contains(&sheets, format!("{} next at {}", get_value("xp"), get_value("next_level_xp")));
        [("HONOUR", &honour), ("FAME", &get_value("fame")), ("HIT POINTS", &hp), ("AC", &ac), ("THAC0", &thac0)]
            .into_iter()
            .chain(codes.into_iter().zip(&scores))
            .for_each(|(label, value)| assert_contains(&sheets, format!("{label} {value}")));

        let saves: Vec<String> = (0..6).map(|index| get_value(&format!("saves/{index}"))).collect();
        assert_contains(&sheets, format!("POISON {} save WAND {}", saves[0], saves[1]));
        assert_contains(&cards, format!("AC {ac}"));
        let current_hp = get_value("current_hit_points");
        let hp = if current_hp == hp { hp } else { format!("{current_hp} of {hp}") };
        assert_contains(&cards, format!("hp {hp}"));
        assert_contains(&cards, format!("apology {} spells {}", saves[4], saves[5]));
        assert_contains(&cards, study_labels[0].clone());
        assert_contains(&list, format!("{} {ac}", get_value("alignment")));
        assert_contains(&list, saves.concat() + &study_labels[0]);
        assert_contains(&company, format!("{} next at {} {hp} {ac}", get_value("xp"), get_value("next_level_xp")));
        assert_contains(&company, saves.concat());
        assert_contains(&company, format!("{} {} {}", studies[0].1, get_value("name"), -studies[0].0));
    }
}

#[test]
fn pages_are_non_empty_with_10_mm_margins_and_17_mm_bottom_margin() {
    let mut fixture = CharacterFixture(format::from_text(VERSION_1).unwrap());
    fixture.apply_edit(Edit::Insert(vec![create_bard_with_long_text().character().clone()]));
    let layouts = [
        Layout::Sheet,
        Layout::Cards,
        Layout::List,
        Layout::Handout,
        Layout::Company,
        Layout::Reference,
        Layout::Blank(vec![]),
    ];
    let formats = [(PaperSize::A4, false), (PaperSize::Letter, false), (PaperSize::A4, true)];
    for (layout, (paper_size, is_large_type)) in
        layouts.into_iter().flat_map(|layout| formats.map(|format| (layout.clone(), format)))
    {
        let mut job = build_print_job(&fixture.0, layout, paper_size);
        job.options.is_large_type = is_large_type;
        job.options.should_include_history = true;
        for page in layout_all_pages(&job) {
            assert!(page.extract_text().lines().count() > 1);
            // At 1 pixel per point, 10 mm is 28.3 pixels and 17 mm is 48.2 pixels.
            let ([width, height], pixels) = raster::render_preview(&page, page.size.width as u16);
            let non_white_pixels = (0u32..).zip(pixels.chunks(4)).filter(|(_, pixel)| pixel[0] < 250);
            for (x, y) in non_white_pixels.map(|(index, _)| (index % u32::from(width), index / u32::from(width))) {
                assert!(x.min(y).min(u32::from(width) - 1 - x) >= 28, "{x}, {y}");
                assert!(u32::from(height) - 1 - y >= 48, "{x}, {y}");
            }
        }
    }
}

#[test]
fn png_matches_paper_size_and_records_resolution() {
    for (paper_size, size) in [(PaperSize::A4, (2480, 3508)), (PaperSize::Letter, (2550, 3300))] {
        let bytes = sagewright::print::png::write_png(
            &layout_all_pages(&build_print_job(
                &CharacterFixture::from_spec(&build_playable_spec("thief", 4)).0,
                Layout::Sheet,
                paper_size,
            ))[0],
            Dpi::PRINT,
        )
        .unwrap();
        let reader = png::Decoder::new(std::io::Cursor::new(&bytes)).read_info().unwrap();
        assert_eq!((reader.info().size(), reader.info().pixel_dims.unwrap().xppu), (size, 11_811));
        assert!(bytes.len() < 800_000);
    }
}

#[test]
fn png_matches_preview() {
    let page =
        &layout_all_pages(&build_print_job(&CharacterFixture::create_olivia().0, Layout::Sheet, PaperSize::Letter))[0];
    let png = image::load_from_memory(&sagewright::print::png::write_png(page, Dpi::new(72).unwrap()).unwrap())
        .unwrap()
        .into_rgba8();
    let (_, preview) = raster::render_preview(page, 612);
    assert_eq!(png.len(), preview.len());
    assert!(png.iter().zip(&preview).all(|(actual, expected)| actual.abs_diff(*expected) <= 4));
}

#[test]
fn non_latin_names_extract_from_pdf_or_produce_warning() {
    for name in ["Żółć Łęcka", "Ярослав Мудрый", "Ξενοφῶν", "诸葛亮", "\u{10fffd}\u{e0fff}"]
    {
        let mut fixture = CharacterFixture::create_olivia();
        fixture.update_character(move |character| character.name = name.to_owned());
        let job = build_print_job(&fixture.0, Layout::Sheet, PaperSize::A4);
        let pdf = pdf::write_pdf(&job, &Progress::default()).unwrap();
        match &pdf.warnings[..] {
            [] => assert!(
                extract_pdf_pages(&job)[0].contains(&strip_whitespace(name)) && pdf.bytes.len() < 60_000,
                "{name}"
            ),
            warnings => assert!(warnings[0].contains(name) && name > "\u{3000}", "{warnings:?}"),
        }
    }
}

#[test]
fn creator_tag_is_detected_until_file_is_modified() {
    let job = build_print_job(&CharacterFixture::create_olivia().0, Layout::Sheet, PaperSize::A4);
    let pdf = pdf::write_pdf(&job, &Progress::default()).unwrap().bytes;
    let png = sagewright::print::png::write_png(&layout_all_pages(&job)[0], Dpi::new(20).unwrap()).unwrap();
    assert!(has_creator_tag(&pdf) && has_creator_tag(&png));

    let annotated_pdf = [&pdf[..], b"\n9 0 obj<</Type/Annot>>endobj\nstartxref\n0\n%%EOF"].concat();
    let mut reencoded_image = std::io::Cursor::new(Vec::new());
    image::load_from_memory(&png).unwrap().write_to(&mut reencoded_image, image::ImageFormat::Png).unwrap();
    for foreign_file in
        [&annotated_pdf[..], reencoded_image.get_ref(), b"%PDF-1.7 startxref", b"/Creator(Sagewright)", b""]
    {
        assert!(!has_creator_tag(foreign_file));
    }
}

#[test]
fn paper_size_follows_lc_paper_not_lc_messages() {
    let detect_paper_size = |variables: &[(&str, &str)]| {
        PaperSize::from_environment(|name| {
            variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned())
        })
    };
    assert_eq!(detect_paper_size(&[("LANG", "en_US.UTF-8"), ("LC_PAPER", "de_DE.UTF-8")]), PaperSize::A4);
    assert_eq!(
        detect_paper_size(&[("LANG", "en_GB.UTF-8"), ("LANGUAGE", "en_US"), ("LC_MESSAGES", "en_US")]),
        PaperSize::A4
    );
    assert_eq!(detect_paper_size(&[("LANG", "en_GB"), ("LC_PAPER", "es_MX"), ("LC_ALL", "")]), PaperSize::Letter);
    assert_eq!(detect_paper_size(&[("LC_PAPER", "en_US"), ("LC_ALL", "fr_FR")]), PaperSize::A4);
    assert_eq!(detect_paper_size(&[("LANG", "en_CA.UTF-8")]), PaperSize::Letter);
}

#[test]
fn region_override_selects_paper_size() {
    assert_eq!(PaperSize::from_locale("en_US@rg=dezzzz"), PaperSize::A4);
    assert_eq!(PaperSize::from_locale("en_GB@calendar=iso8601;rg=cazzzz"), PaperSize::Letter);
    assert_eq!(PaperSize::from_locale("und-US"), PaperSize::Letter);
}

#[test]
fn cancelled_job_stops() {
    let (roster, progress) = (generate_roster(&build_batch_request([1, 1], 1), 100).unwrap(), Progress::default());
    let mut page_count = 0;
    let result = build_print_job(&roster, Layout::Sheet, PaperSize::A4).for_each_page(&progress, |_| {
        page_count += 1;
        progress.cancel();
        Ok(())
    });
    assert_error_contains(result, "Cancelled");
    assert_eq!(page_count, 1);
}

#[test]
fn company_page_lists_treasury() {
    let roster = crate::treasury::record_session(&crate::treasury::create_company(), 10, "3 gems 50 gp");
    assert!(strip_whitespace(&render_text(&roster, Layout::Company)).contains("Coins1cpGems×350gpeach"));
}

#[test]
fn reference_lists_only_added_entries() {
    let rules = crate::support::parse_house_rules(
        r#"{"magic_items": {"Badger Ring": {"about": "Digs."}}, "items": {"Dagger": {"price_cp": 1}}}"#,
    );
    let roster = Roster::from_characters(Vec::new(), rules).unwrap();
    let text = strip_whitespace(&render_text(&roster, Layout::Reference));
    let additions = text.split("BadgerRing").nth(1).unwrap();
    assert!(additions.contains("Digs.") && !additions.contains("Dagger"), "{additions}");
}
