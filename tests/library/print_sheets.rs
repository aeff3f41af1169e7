//! Tests of the sheet's optional sections, magic, pagination and large type.

use sagewright::base::{PaperSize, Progress, SheetSection};
use sagewright::character::Gear;
use sagewright::format;
use sagewright::print::{Layout, LayoutKind, Page, pdf};
use sagewright::rules::Rules;
use strum::{IntoEnumIterator, VariantArray};

use crate::print::{PAPER_SIZES, build_playable_spec, layout_all_pages, render_text};
use crate::support::*;

/// Returns a level 1 mage who carries a wand with 12 charges.
pub fn create_mage_with_wand() -> CharacterFixture {
    let mut mage = CharacterFixture::from_spec(&build_playable_spec("mage", 1));
    let wand = Gear { charges: Some(12), ..Gear::from_input(&Rules::built_in(), "Wand of Fire", None) };
    mage.update_character(move |character| character.gear.push(wand));
    mage
}

/// Returns the fraction of the paper's height that is above the last text of the body.
fn measure_text_extent(page: &Page) -> f32 {
    let is_content = |text: &str| !text.contains("page ") && !["Notes ", "More notes "].contains(&text);
    let lines = page.iter_lines().filter(|(_, line)| line.runs.iter().all(|run| is_content(&run.text)));
    lines.map(|(position, _)| position.y * page.scale / page.size.height).fold(0.0, f32::max)
}

#[test]
fn only_level_1_sheet_explains_each_roll() {
    let render_sheet = |level| render_text(&CharacterFixture::new("fighter", level).0, Layout::Sheet);
    let first_level_text = render_sheet(1);
    for expected in ["Initiative.", "Attack.", "Save.", "Ability check.", "Area test."] {
        assert!(first_level_text.contains(expected), "{expected}");
    }
    assert!(!render_sheet(2).contains("How to play"));
}

#[test]
fn each_section_can_be_omitted() {
    let mage = create_mage_with_wand();
    for &section in SheetSection::VARIANTS.iter().filter(|section| **section != SheetSection::Portrait) {
        let mut job = build_print_job(&mage.0, Layout::Sheet, PaperSize::A4);
        let count_headings = |pages: Vec<Page>| -> usize {
            pages.iter().map(|page| page.extract_text().lines().filter(|line| *line == section.label()).count()).sum()
        };
        let full_count = count_headings(layout_all_pages(&job));
        job.options.omitted_sections.insert(section);
        assert_eq!(count_headings(layout_all_pages(&job)) + 1, full_count, "{section:?}");
    }
}

#[test]
fn omitted_portrait_is_not_in_pdf() {
    let mut job = build_print_job(&create_mage_with_wand().0, Layout::Sheet, PaperSize::A4);
    for has_portrait in [true, false] {
        let bytes = pdf::write_pdf(&job, &Progress::default()).unwrap().bytes;
        assert_eq!(String::from_utf8_lossy(&bytes).contains("The portrait of Ann"), has_portrait);
        job.options.omitted_sections.insert(SheetSection::Portrait);
    }
}

#[test]
fn magic_item_has_its_text_and_checkbox_per_charge() {
    let text = render_text(&create_mage_with_wand().0, Layout::Sheet);
    assert!(text.contains("Wand of Fire. One charge casts Pyrotechnics"), "{text}");
    assert!(text.contains("\n□□□□□ □□□□□ □□\n"), "{text}");
}

#[test]
fn daily_power_has_checkboxes_with_spent_uses_filled() {
    let mut druid = CharacterFixture::new("druid", 7);
    druid.update_character(|character| character.use_power("Shapeshift"));
    assert!(render_text(&druid.0, Layout::Sheet).contains("□□■\u{a0}Shapeshift."));
}

#[test]
fn chosen_studies_precede_spell_details_and_other_studies() {
    let mage = CharacterFixture::from_spec(&build_playable_spec("mage", 12));
    let text = render_text(&mage.0, Layout::Sheet);
    let find_line = |line: &str| text.find(&format!("\n{line}\n")).unwrap();
    for study in mage.view().skilled_studies() {
        let is_chosen = mage.state().choices.has_study(study);
        assert_eq!(find_line(study) < find_line("Spell details"), is_chosen, "{study}");
    }
}

#[test]
fn no_page_of_long_sheet_is_nearly_empty() {
    let roster = generate_roster(&build_batch_request([2, 16], 11), 40).unwrap();
    for (paper_size, is_large_type) in PAPER_SIZES.into_iter().flat_map(|size| [(size, false), (size, true)]) {
        let mut job = build_print_job(&roster, Layout::Sheet, paper_size);
        job.options.is_large_type = is_large_type;
        for (index, page) in layout_all_pages(&job).iter().enumerate() {
            assert!(measure_text_extent(page) >= 0.24, "page {index}, {paper_size:?}, large type: {is_large_type}");
        }
    }
}

#[test]
fn large_type_enlarges_every_layout_within_paper() {
    let party = format::from_text(PARTY).unwrap();
    for kind in LayoutKind::iter() {
        let mut job =
            build_print_job(&party, kind.with_classes(party.rules().parse_classes("thief").unwrap()), PaperSize::A4);
        job.options.is_large_type = true;
        let mut font_sizes = Vec::new();
        for page in layout_all_pages(&job) {
            for (position, line) in page.iter_lines() {
                assert!((position.x + line.width) * page.scale < page.size.width - 28.0, "{kind:?}");
                font_sizes.extend(line.runs.iter().map(|run| run.size * page.scale));
            }
        }
        font_sizes.sort_by(f32::total_cmp);
        assert!(font_sizes[font_sizes.len() / 2] >= 10.5, "{kind:?}");
    }
}

#[test]
fn page_count_matches_pdf() {
    let job = build_print_job(&format::from_text(PARTY).unwrap(), Layout::Sheet, PaperSize::A4);
    assert_eq!(job.count_pages(&Progress::default()).unwrap().iter().sum::<usize>(), extract_pdf_pages(&job).len());
}
