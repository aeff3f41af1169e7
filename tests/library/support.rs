//! Shared test fixtures: characters, dice and assertions.

use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use sagewright::base::{Gold, HitPoints, Honour, Level, PaperSize, Points, Progress, RecordId, Result, StudyName, Xp};
use sagewright::character::{
    Character, CharacterSpec, CharacterView, Entry, LevelUpRequest, NameGenerator, PaperTotals, RuleToggles, State,
    complete_level_choices,
};
use sagewright::dice::{Dice, DiceSource, Roll, RollContext, SeededRng};
use sagewright::print::{Layout, PrintJob, PrintOptions, pdf};
use sagewright::roster::{BatchRequest, Edit, Generator, Roster};
use sagewright::rules::{LevelChoices, Rules};

pub const PARTY: &str = include_str!("../fixtures/party.json");
pub const VERSION_1: &str = include_str!("../saved/version-1.json");

/// Returns a proptest configuration with a fixed seed, so that runs are reproducible.
pub fn build_proptest_config(case_count: u32) -> Config {
    Config { cases: case_count, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() }
}

pub fn make_level(level: i64) -> Level {
    Level::new(level)
}

pub fn parse_study(name: &str) -> StudyName {
    name.parse().unwrap()
}

pub fn build_choices(level_number: i64, field: Option<&str>, study_name: Option<&str>) -> LevelChoices {
    LevelChoices {
        field: field.map(|name| name.parse().unwrap()),
        study: study_name.map(parse_study),
        ..LevelChoices::new(make_level(level_number))
    }
}

/// Makes the required choices for `level` at random.
pub fn roll_level_choices(view: &CharacterView<'_>, level: Level, rng: &mut SeededRng) -> LevelChoices {
    let curriculum = &view.class_rules.curriculum;
    complete_level_choices(curriculum, &view.state.choices, LevelChoices::new(level), &|_| Points::ZERO, rng)
}

pub fn parse_house_rules(differences: &str) -> Rules {
    sagewright::format::rules_file::from_bytes(differences.as_bytes()).unwrap()
}

#[track_caller]
pub fn assert_error_contains<T>(result: Result<T>, expected: &str) {
    let Err(error) = result else { panic!("expected an error containing “{expected}”, got Ok") };
    assert!(error.to_string().contains(expected), "“{error}” does not contain “{expected}”");
}

/// Dice whose faces a callback supplies. If it returns `None`, the recorded face is used, or else the lowest.
struct StubDice<F>(F);

impl<F: FnMut(RollContext<'_>) -> Option<i64>> DiceSource for StubDice<F> {
    fn roll(&mut self, purpose: RollContext<'_>, dice: Dice) -> Roll {
        match (self.0)(purpose) {
            Some(face) if !dice.is_flat() => dice.roll_from_face(face).unwrap(),
            _ => {
                purpose.previous_face.and_then(|face| dice.roll_from_face(face.into()).ok()).unwrap_or(dice.min_roll())
            }
        }
    }
}

pub fn stub_dice(choose_face: impl FnMut(RollContext<'_>) -> Option<i64>) -> impl DiceSource {
    StubDice(choose_face)
}

/// Builds a spec with every score at 10/00 and average honour, so that no modifier applies.
pub fn build_spec(classes: &str, level_number: i64) -> CharacterSpec {
    CharacterSpec {
        name: "Ann".to_owned(),
        classes: Rules::built_in().parse_classes(classes).unwrap(),
        level: make_level(level_number),
        scores: [Some(10); 7],
        percentiles: [Some(0); 7],
        alignment: Some("LG".parse().unwrap()),
        honour: Some(Honour::new(6 * level_number + 6)),
        ..CharacterSpec::default()
    }
}

pub fn with_choices(spec: CharacterSpec, fields: &[&str], studies: &[&str]) -> CharacterSpec {
    let fields = fields.iter().map(|name| name.parse().unwrap()).collect();
    CharacterSpec { fields, studies: studies.iter().map(|name| parse_study(name)).collect(), ..spec }
}

/// A roster whose first character is the one under test.
#[derive(Clone, Debug, PartialEq)]
pub struct CharacterFixture(pub Roster);

impl CharacterFixture {
    pub fn with_rules(rules: Rules, spec: &CharacterSpec, seed: u64) -> Self {
        let empty_roster = Roster::from_characters(Vec::new(), rules.clone()).unwrap();
        let character = spec.roll_character(empty_roster.table_rules(), &mut SeededRng::from_seed(seed)).unwrap();
        Self(Roster::from_characters(vec![character], rules).unwrap())
    }

    pub fn from_spec(spec: &CharacterSpec) -> Self {
        Self::with_rules(Rules::built_in(), spec, 1)
    }

    pub fn new(classes: &str, level_number: i64) -> Self {
        Self::from_spec(&build_spec(classes, level_number))
    }

    pub fn from_paper(spec: &CharacterSpec, totals: &[(&str, i64)]) -> Self {
        let (rules, rng) = (Rules::built_in(), &mut SeededRng::from_seed(1));
        let paper_totals = PaperTotals {
            xp: rules.class_rules(&spec.classes).xp_threshold(spec.level),
            hit_points: HitPoints::new(20),
            studies: totals.iter().map(|(name, points)| (parse_study(name), Points::new(*points))).collect(),
        };
        let empty_roster = Roster::default();
        let blueprint = spec.build_blueprint(empty_roster.table_rules(), rng).unwrap();
        let journal = blueprint.build_journal_from_totals(&rules, &paper_totals).unwrap();
        let character = spec.build_character(empty_roster.table_rules(), &blueprint, journal, rng).unwrap();
        Self(Roster::from_characters(vec![character], rules).unwrap())
    }

    pub fn create_olivia() -> Self {
        let thief = with_choices(build_spec("thief", 4), &["Fraud"], &["Forgery"]);
        Self::from_paper(&thief, &[("Forgery", 32), ("Chicanery", 13), ("Double-dealing", 11)])
    }

    pub fn character(&self) -> &Character {
        &self.0.characters()[0]
    }

    pub fn view(&self) -> CharacterView<'_> {
        self.0.view(self.character())
    }

    pub fn state(&self) -> &State {
        self.character().state()
    }

    pub fn get_points(&self, name: &str) -> i64 {
        self.state().points(&parse_study(name)).get()
    }

    pub fn get_skill(&self, name: &str) -> Option<i64> {
        self.state().skills.get(name).map(|percent| percent.get())
    }

    pub fn apply_edit(&mut self, edit: Edit) {
        self.0 = self.0.apply(edit).unwrap();
    }

    pub fn update_character(&mut self, change: impl FnOnce(&mut Character) + Send + 'static) {
        self.apply_edit(Edit::modify_character(self.character().id, change));
    }

    pub fn update_toggles(&mut self, change: impl FnOnce(&mut RuleToggles)) {
        let mut toggles = self.0.toggles().clone();
        change(&mut toggles);
        self.apply_edit(Edit::SetToggles(toggles));
    }

    #[track_caller]
    pub fn record_entry(&mut self, build_entry: impl FnOnce(&CharacterView<'_>) -> Result<Entry>) {
        let entry = build_entry(&self.view()).unwrap();
        self.apply_edit(Edit::append_entry(self.character().id, entry));
    }

    /// Returns the ID of the entry that has `index_from_end` entries after it.
    pub fn get_entry_id_from_end(&self, index_from_end: usize) -> RecordId {
        self.character().journal.stamps().iter().nth_back(index_from_end).unwrap().id
    }

    #[track_caller]
    pub fn delete_entry(&mut self, id: RecordId) {
        self.apply_edit(self.0.delete_entry(self.character().id, id).unwrap().edit);
    }

    pub fn award_xp(&mut self, xp: i64) {
        self.record_entry(|view| view.build_award("", Xp::new(xp)).map(Entry::Award));
    }

    pub fn add_gold(&mut self, gold: i64) {
        self.record_entry(|view| view.build_coins_entry(Gold::new(gold).into(), ""));
    }

    #[track_caller]
    pub fn level_up(&mut self, request: &LevelUpRequest, dice: &mut dyn DiceSource) {
        self.record_entry(|view| view.roll_level_up(request, dice).map(|gain| Entry::Level(Arc::new(gain))));
    }

    /// Grants one level, making any required choices at random.
    pub fn grant_level(&mut self, rng: &mut SeededRng) {
        let view = self.view();
        let level_choices = roll_level_choices(&view, view.state.level.next(), rng);
        self.level_up(&LevelUpRequest { choices: level_choices, ..LevelUpRequest::default() }, rng);
    }
}

pub fn build_batch_request(levels: [i64; 2], seed: u64) -> BatchRequest {
    BatchRequest { min_level: make_level(levels[0]), max_level: make_level(levels[1]), seed, ..BatchRequest::default() }
}

pub fn generate_roster(request: &BatchRequest, character_count: usize) -> Result<Roster> {
    let empty_roster = Roster::default();
    let batch = Generator::new(request, empty_roster.table_rules())?.generate_batch(
        0..character_count,
        &mut NameGenerator::default(),
        &Progress::default(),
    );
    Roster::from_characters(batch?, Rules::built_in())
}

pub fn build_print_job(roster: &Roster, layout: Layout, paper_size: PaperSize) -> PrintJob {
    PrintJob {
        roster: Arc::new(roster.clone()),
        options: PrintOptions { layout, ..PrintOptions::for_sheets(paper_size) },
    }
}

/// Returns the text of each page as an independent PDF parser extracts it, without whitespace.
pub fn extract_pdf_pages(job: &PrintJob) -> Vec<String> {
    let pdf = pdf::write_pdf(job, &Progress::default()).unwrap();
    pdf_extract::extract_text_from_mem_by_pages(&pdf.bytes).unwrap().iter().map(|page| strip_whitespace(page)).collect()
}

pub fn strip_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}
