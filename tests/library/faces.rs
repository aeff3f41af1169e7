//! Tests of generated faces: their data, generation, saved form and printing.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use sagewright::base::{Gender, PaperSize, Progress, stable_hash};
use sagewright::character::CharacterSpec;
use sagewright::dice::SeededRng;
use sagewright::format;
use sagewright::portrait::{AgeGroup, DisplayList, Face, FaceSpec, Framing, Slot};
use sagewright::print::raster::{self, Dpi};
use sagewright::print::{Layout, PrintJob, pdf, png};
use serde_json::{Value, json};
use vello_cpu::kurbo::Rect;

use crate::command_line::CliFixture;
use crate::merge::preview_merge;
use crate::support::*;

fn generate_faces(spec: &FaceSpec<'_>) -> Vec<Face> {
    (0..60).map(|seed| spec.generate_face(&mut SeededRng::from_seed(seed))).collect()
}

fn collect_values(spec: &FaceSpec<'_>, slot: Slot) -> Vec<String> {
    let values: BTreeSet<String> = generate_faces(spec).iter().map(|face| face.get(slot).to_owned()).collect();
    values.into_iter().collect()
}

fn parse_face(value: Value) -> Face {
    serde_json::from_value(value).unwrap()
}

/// Hashes the colours, stroke widths and transformed paths of `face`, rounded to 0.1 of a unit.
fn hash_drawing(face: &Face) -> u32 {
    let display_list = DisplayList::new(face);
    let transform = display_list.compute_transform(Framing::Full, Rect::new(0.0, 0.0, 100.0, 120.0));
    let mut text = format!("{:.2?}", transform.as_coeffs().map(|coefficient| coefficient + 0.0));
    for shape in &display_list.shapes {
        text += &json!([shape.fill.map(|colour| colour.0), shape.stroke.map(|(colour, width)| (colour.0, width))])
            .to_string();
        for segment in shape.path.segments() {
            let cubic = vello_cpu::kurbo::PathSeg::to_cubic(&segment);
            let points = [cubic.p0, cubic.p1, cubic.p2, cubic.p3];
            text +=
                &json!(points.map(|point| [point.x, point.y].map(|value| (value * 10.0).round() as i32))).to_string();
        }
    }
    (stable_hash(1, text.as_bytes()) >> 32) as u32
}

fn build_sheet_job() -> PrintJob {
    let spec = CharacterSpec { is_ready_to_play: true, ..build_spec("fighter", 1) };
    let mut fixture = CharacterFixture::from_spec(&spec);
    fixture.update_character(|character| Arc::make_mut(character.face.as_mut().unwrap()).set(Slot::Skin, "#00ff00"));
    build_print_job(&fixture.0, Layout::Sheet, PaperSize::A4)
}

/// A saved face must look the same in every later version. For a new part, add a line; never change one.
#[test]
fn every_part_is_drawn_as_pinned() {
    let base_face = parse_face(json!({
        "hair": "flowing", "hair_colour": "#102030", "skin": "#e0b090", "eye_colour": "#3060a0",
        "garment_colour": "#903020", "headgear_colour": "#206040", "background": "#d0d0f0",
    }));
    let mut lines = BTreeSet::new();
    for slot in Slot::ALL {
        for option in slot.list_options().into_iter().filter(|option| !option.value.starts_with('#')) {
            let mut face = base_face.clone();
            face.set(*slot, option.value);
            lines.insert(format!("{:08x} {slot:?}: {}", hash_drawing(&face), option.name));
        }
    }
    let pinned_text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/library/face_parts.txt"));
    let pinned_lines: BTreeSet<String> = pinned_text.unwrap().lines().map(str::to_owned).collect();
    let differences: Vec<&str> = lines.symmetric_difference(&pinned_lines).map(String::as_str).collect();
    assert!(differences.is_empty(), "unpinned or changed parts:\n{}", differences.join("\n"));
}

#[test]
fn every_part_is_drawn_differently() {
    for slot in Slot::ALL {
        let draw_option = |value: &str| {
            let mut face = parse_face(json!({ "hair": "long", "headgear": "circlet" }));
            face.set(*slot, value);
            (hash_drawing(&face), DisplayList::new(&face).shapes.len())
        };
        let hashes: HashSet<_> = slot.list_options().iter().map(|option| draw_option(option.value)).collect();
        assert_eq!(hashes.len(), slot.list_options().len(), "{slot}");
    }
}

#[test]
fn every_part_parses_with_all_its_shapes() {
    let catalogue: Value = serde_json::from_str(include_str!("../../icons/portrait-parts.json")).unwrap();
    for (key, parts) in catalogue["parts"].as_object().unwrap() {
        let count_shapes = |part: &Value| part[1]["shapes"].as_array().map_or(0, Vec::len);
        let count_other_shapes = |part: &Value| {
            DisplayList::new(&parse_face(json!({ key: part[0] }))).shapes.len().checked_sub(count_shapes(part))
        };
        for part in parts.as_array().unwrap().iter().filter(|part| part[1]["hides"].is_null()) {
            assert_eq!(count_other_shapes(part), count_other_shapes(&parts[0]), "{key}: {}", part[0]);
        }
    }
}

#[test]
fn style_rules_name_only_existing_options() {
    let rules: Vec<Value> = serde_json::from_str(include_str!("../../icons/portrait-styles.json")).unwrap();
    for (key, weights) in rules.iter().flat_map(|rule| rule["choose"].as_object().unwrap()) {
        let options = serde_json::from_value::<Slot>(json!(key)).unwrap().list_options();
        for name in weights.as_object().unwrap().keys() {
            assert!(options.iter().any(|option| option.name == name), "{key}: {name}");
        }
    }
}

#[test]
fn thousand_people_of_one_kind_differ_in_more_than_clothing() {
    let spec = FaceSpec { race: "human", gender: Some(Gender::Female), role: "Baker", ..FaceSpec::default() };
    let slots = [Slot::Head, Slot::Skin, Slot::Hair, Slot::HairColour, Slot::Eyes, Slot::EyeColour];
    let list_features = |seed| {
        let face = spec.generate_face(&mut SeededRng::from_seed(seed));
        let slots = slots.iter().chain(&[Slot::Brows, Slot::Nose, Slot::Mouth, Slot::Ears, Slot::Mark]);
        slots.map(|slot| face.get(*slot).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!((0..1000).map(list_features).collect::<HashSet<_>>().len(), 1000);
}

#[test]
fn race_determines_features() {
    let build_spec = |race| FaceSpec { race, gender: Some(Gender::Male), ..FaceSpec::default() };
    assert_eq!(collect_values(&build_spec("elf"), Slot::Ears), ["long"]);
    assert_eq!(collect_values(&build_spec("half-orc"), Slot::Head), ["tusked"]);
    assert_eq!(collect_values(&build_spec("dwarf"), Slot::Beard), ["braided", "forked", "long", "spade"]);
}

#[test]
fn house_rule_race_and_class_get_default_features() {
    let custom_spec = FaceSpec { race: "lizardfolk", classes: vec!["witch"], ..FaceSpec::default() };
    assert_eq!(generate_faces(&custom_spec), generate_faces(&FaceSpec { race: "human", ..FaceSpec::default() }));
}

#[test]
fn armour_overrides_class_and_trade_garments() {
    let spec = FaceSpec { role: "Master baker", ..FaceSpec::default() };
    assert_eq!(collect_values(&spec, Slot::Garment), ["apron", "striped apron"]);
    let spec = FaceSpec { classes: vec!["mage"], armour: Some(("Dragon hide", 2)), ..spec };
    assert_eq!(collect_values(&spec, Slot::Garment), ["plate"]);
}

#[test]
fn age_group_is_relative_to_starting_age() {
    let ages = [(22, 17.5), (23, 17.5), (42, 17.5), (58, 17.5), (150, 147.5)];
    assert_eq!(
        ages.map(|(age, starting_age)| AgeGroup::from_age(age, starting_age)),
        [AgeGroup::Young, AgeGroup::Adult, AgeGroup::MiddleAged, AgeGroup::Old, AgeGroup::Young]
    );
}

#[test]
fn generated_npcs_match_their_descriptions_and_pronouns() {
    let roster = generate_roster(&build_batch_request([1, 9], 3), 200).unwrap();
    for (description, slot, expected) in [
        ("a shaved head", Slot::Hair, "shaved"),
        ("a long braid", Slot::Hair, "long braid"),
        ("freckles", Slot::Mark, "freckles"),
        ("a hood always up", Slot::Headgear, "hood"),
        ("bright green eyes", Slot::EyeColour, "#3f9457"),
    ] {
        let characters = roster.characters().iter().filter(|character| character.appearance == description);
        let values: BTreeSet<&str> = characters.map(|character| character.face.as_ref().unwrap().get(slot)).collect();
        assert_eq!(values, [expected].into(), "{description}");
    }
    for character in roster.characters().iter().filter(|character| character.pronouns == "she/her") {
        assert_eq!(character.face.as_ref().unwrap().get(Slot::Beard), "", "{}", character.name);
    }
}

#[test]
fn changed_part_outdates_only_a_generated_description() {
    let face = parse_face(json!({ "hair": "long" }));
    for (description, expected) in [("a shaved head", true), ("stooped", false), ("Tall, with a shaved head", false)] {
        let mut fixture = CharacterFixture::create_olivia();
        fixture.update_character(move |character| description.clone_into(&mut character.appearance));
        assert_eq!(fixture.view().is_description_outdated_by(&face), expected, "{description}");
    }
}

#[test]
fn old_characters_gain_faces_only_on_request() {
    let roster = format::from_text(VERSION_1).unwrap();
    assert!(roster.characters().iter().all(|character| character.face.is_none()));
    let roster = roster.apply(roster.build_missing_faces_edit(&mut SeededRng::from_seed(1))).unwrap();
    assert!(roster.characters().iter().all(|character| character.has_portrait()));
    assert_eq!(roster.apply(roster.build_missing_faces_edit(&mut SeededRng::from_seed(2))).unwrap(), roster);
}

#[test]
fn face_with_unknown_parts_is_preserved_and_printed() {
    let face = json!({ "hair": "serpents", "skin": "#ééé", "horns": { "count": 2 } });
    let mut party: Value = serde_json::from_str(PARTY).unwrap();
    party["characters"][0]["face"] = face.clone();
    let roster = format::from_text(&party.to_string()).unwrap();
    let saved_party: Value = serde_json::from_slice(&format::to_bytes(&roster).unwrap()).unwrap();
    assert_eq!(saved_party["characters"][0]["face"], face);
    assert!(!extract_pdf_pages(&build_print_job(&roster, Layout::Sheet, PaperSize::A4))[0].contains("portrait"));
}

#[test]
fn new_command_draws_a_face_for_the_pronouns() {
    let cli = CliFixture::new();
    for (pronouns, has_beard) in [("he/him", true), ("she/they", false)] {
        cli.run_successfully(&format!(
            "new --class fighter --race dwarf --name Ann --pronouns {pronouns} --force -o a.json"
        ));
        assert_eq!(cli.run_for_json("show a.json --json")[0]["pronouns"], pronouns);
        let saved_roster: Value = serde_json::from_slice(&cli.read_file("a.json").unwrap()).unwrap();
        assert_eq!(saved_roster["characters"][0]["face"]["beard"].is_string(), has_beard, "{pronouns}");
    }
}

#[test]
fn imported_character_has_no_face() {
    let roster = format::from_bytes(&CliFixture::with_olivia().read_file("o.json").unwrap()).unwrap();
    assert_eq!(roster.characters()[0].face, None);
}

#[test]
fn export_for_players_has_the_face_without_unknown_keys() {
    let (cli, mut party) = (CliFixture::new(), serde_json::from_str::<Value>(PARTY).unwrap());
    let expected_face = party["characters"][0]["face"].clone();
    party["characters"][0]["face"]["disguise"] = json!("a spy");
    cli.write_file("party.json", &party.to_string());
    cli.run_successfully("export party.json --who Olivia -o olivia.json");
    let exported_roster: Value = serde_json::from_slice(&cli.read_file("olivia.json").unwrap()).unwrap();
    assert_eq!(exported_roster["characters"][0]["face"], expected_face);
}

#[test]
fn merge_conflict_has_both_faces() {
    let faces = ["bob", "bun"].map(|hair| parse_face(json!({ "hair": hair })));
    let [ours, theirs] = faces.clone().map(|face| {
        let mut fixture = CharacterFixture::create_olivia();
        fixture.update_character(|character| character.face = Some(Arc::new(face)));
        fixture.0
    });
    let merge = preview_merge(&ours, &theirs);
    let difference = &merge.sources[0].characters[0].differences[0];
    assert_eq!((difference.label.as_str(), difference.theirs.as_str()), ("Face", "Hair: bun."));
    assert_eq!(difference.faces.as_deref(), Some(&faces));
}

#[test]
fn pdf_sheet_with_face_has_no_image_and_is_under_70_kb() {
    let bytes = pdf::write_pdf(&build_sheet_job(), &Progress::default()).unwrap().bytes;
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("The portrait of Ann"));
    assert!(!text.contains("/Image"));
    assert!(bytes.len() < 70_000, "{} bytes", bytes.len());
}

fn assert_png_has_face_colours(job: &PrintJob) {
    let page = &job.layout_part(0).unwrap()[0];
    let pixels = image::load_from_memory(&png::write_png(page, Dpi::PRINT).unwrap()).unwrap().into_rgba8();
    let (_, preview_bytes) = raster::render_preview(page, pixels.width() as u16);
    let count_skin_pixels = |bytes: &[u8]| bytes.chunks(4).filter(|pixel| pixel[..3] == [0, 255, 0]).count();
    let (actual_count, expected_count) = (count_skin_pixels(&pixels), count_skin_pixels(&preview_bytes));
    assert!(expected_count > 3000, "{expected_count}");
    assert!(actual_count.abs_diff(expected_count) < expected_count / 8, "{actual_count} and {expected_count}");
}

#[test]
fn secret_role_does_not_change_face() {
    let expected_faces = generate_faces(&FaceSpec::default());
    for role in ["Cultist", "Cult leader", "Executioner", "Spy", "Cutpurse", "Fence", "Burglar", "Villain", "Bandit"] {
        assert!(generate_faces(&FaceSpec { role, ..FaceSpec::default() }) == expected_faces, "{role}");
    }
}

#[test]
fn indexed_png_matches_true_colour_rendering() {
    assert_png_has_face_colours(&build_sheet_job());
}

#[test]
fn indexed_png_of_scaled_page_matches_true_colour_rendering() {
    let mut job = build_sheet_job();
    job.options.is_large_type = true;
    assert_png_has_face_colours(&job);
}
