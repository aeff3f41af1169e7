//! Exports character sheets as MediaWiki text.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::{SAGEWRIGHT_PREFIX, SCALAR_TOKENS, ZINGOR_PREFIX};
use crate::base::{Points, text};
use crate::character::CharacterView;
use crate::exchange::characters::{Column, format_cell, format_subject};
use crate::exchange::tables::cells::join_list;
use crate::roster::Roster;
use crate::rules::{Ability, Rules};

/// Zingor uses the Strength percentile only at this score.
const EXCEPTIONAL_STRENGTH: i64 = 18;
const MAX_NAME_LENGTH: usize = 200;

/// How Zingor stores the subjects of a study.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SubjectEncoding {
    /// Each subject has points, and must be listed in the built-in rules.
    ListedShares,
    Shares,
    /// Names only: Zingor computes the points.
    Names,
    /// The first name only: Zingor derives the other subjects and never lists them.
    FirstName,
    /// Each subject is a sage ability derived from the study.
    Abilities,
}

#[derive(Deserialize)]
struct FieldAlias {
    #[serde(rename = "ours")]
    field: String,
    class: String,
    #[serde(rename = "theirs")]
    zingor_name: String,
}

/// The names that Zingor 0.6.0 recognises.
#[derive(Default, Deserialize)]
struct ZingorNames {
    classes: Vec<String>,
    races: Vec<String>,
    fields: Vec<FieldAlias>,
    subjects: BTreeMap<String, SubjectEncoding>,
}

static ZINGOR: LazyLock<ZingorNames> =
    LazyLock::new(|| serde_json::from_str(include_str!("zingor.json")).unwrap_or_default());

/// Escapes every wikitext metacharacter in `text` as a character reference.
fn escape_wikitext(text: &str) -> String {
    let mut escaped_text = String::with_capacity(text.len());
    for ch in text.chars() {
        match ch {
            '&' => escaped_text.push_str("&amp;"),
            '<' | '>' | '[' | ']' | '{' | '}' | '|' | '\'' | '"' | '=' | '*' | '#' | ':' | ';' | '~' | '_' | '!'
            | '\n' => {
                escaped_text.extend(["&#", &u32::from(ch).to_string(), ";"]);
            }
            _ if ch.is_control() => escaped_text.push(' '),
            _ => escaped_text.push(ch),
        }
    }
    escaped_text
}

/// An exported page, with warnings about data that Zingor cannot import.
pub struct WikiPage {
    pub text: String,
    pub warnings: Vec<String>,
}

/// Writes one character's sheet.
struct SheetWriter<'a> {
    view: &'a CharacterView<'a>,
    has_markup: bool,
    lines: Vec<String>,
    /// Warnings about character data that Zingor cannot represent.
    warnings: Vec<String>,
}

impl SheetWriter<'_> {
    /// Returns the `class` attribute for `token` with a leading space, or an empty string if markup is off.
    fn format_class_attribute(&self, token: &str) -> String {
        if self.has_markup { format!(" class=\"{token}\"") } else { String::new() }
    }

    /// Wraps already escaped `wikitext` in a span that carries `token`.
    fn wrap_in_span(&self, token: &str, wikitext: &str) -> String {
        if self.has_markup {
            format!("<span{}>{wikitext}</span>", self.format_class_attribute(token))
        } else {
            wikitext.to_owned()
        }
    }

    fn wrap_zingor_value(&self, token: &str, text: &str) -> String {
        self.wrap_in_span(&format!("{ZINGOR_PREFIX}{token}"), &escape_wikitext(text))
    }

    fn wrap_sagewright_value(&self, column: &Column, wikitext: &str) -> String {
        let header = column.to_string().to_lowercase().replace('’', "").replace(' ', "-");
        self.wrap_in_span(&format!("{SAGEWRIGHT_PREFIX}{header}"), wikitext)
    }

    /// Formats `column` under its Zingor token, or else under a Sagewright token. Returns an empty string for an empty
    /// value.
    fn format_value(&self, column: &Column) -> String {
        let text = format_cell(self.view, column);
        match SCALAR_TOKENS.iter().find(|(_, candidate)| candidate == column) {
            _ if text.is_empty() => text,
            Some((token, _)) => self.wrap_zingor_value(token, &text),
            None => self.wrap_sagewright_value(column, &escape_wikitext(&text)),
        }
    }

    fn write_item(&mut self, label: &str, wikitext: &str) {
        if !wikitext.is_empty() {
            self.lines.push(format!("* {label}: {wikitext}"));
        }
    }

    fn write_items(&mut self, columns: &[Column]) {
        for column in columns {
            self.write_item(&text::capitalise_first(&column.to_string()), &self.format_value(column));
        }
    }

    /// Runs `body`, and inserts `heading` above its output if there is any.
    fn write_section(&mut self, heading: &str, body: impl FnOnce(&mut Self)) {
        let start = self.lines.len();
        body(self);
        if self.lines.len() > start {
            self.lines.insert(start, format!("\n=== {heading} ==="));
        }
    }

    fn format_classes(&mut self) -> String {
        let class_list = format_cell(self.view, &Column::Class).to_lowercase();
        let (first_class, other_classes) = class_list.split_at(class_list.find('/').unwrap_or(class_list.len()));
        if !self.view.is_levelled() {
            self.warnings.push("Zingor will show a non-levelled person a fighter’s saves and no THAC0.".to_owned());
        } else if !ZINGOR.classes.iter().any(|known_class| known_class == first_class) {
            self.warnings.push(format!(
                "Zingor has no {first_class} class, and will show a fighter’s saves and a commoner’s THAC0."
            ));
        } else if !other_classes.is_empty() {
            self.warnings.push(format!(
                "Zingor does not support multiclass characters, and will read {} only.",
                text::with_article(first_class)
            ));
        }
        self.wrap_sagewright_value(
            &Column::Class,
            &(self.wrap_zingor_value("class", first_class) + &escape_wikitext(other_classes)),
        )
    }

    fn write_summary(&mut self) {
        let (view, character) = (self.view, self.view.character);
        self.lines.push(format!("== {} ==", self.wrap_zingor_value("name", &character.display_name())));
        if character.name.chars().count() > MAX_NAME_LENGTH {
            self.warnings.push(format!("Zingor limits a name to {MAX_NAME_LENGTH} characters."));
        }
        let race = view.rules.lookup_race(&character.race).map(|(name, _)| text::normalise_name(name));
        match race.filter(|race| self.has_markup && ZINGOR.races.contains(race)) {
            Some(race) => self.write_item("Race", &self.wrap_zingor_value("race", &race)),
            None => self.write_items(&[Column::Race]),
        }
        let classes = self.format_classes();
        self.write_item("Class", &classes);
        self.write_items(&[Column::Level]);
        self.write_item("XP", &self.format_value(&Column::Xp));
        self.write_items(&[Column::Alignment]);
        self.write_item(
            "Hit points",
            &format!("{} of {}", self.format_value(&Column::CurrentHitPoints), self.format_value(&Column::HitPoints)),
        );
        self.write_items(&[Column::ArmourClass]);
        if view.has_honour() {
            self.write_items(&[Column::Honour, Column::Fame]);
        }
        for (label, column, is_set) in
            [("NPC", Column::Npc, view.state.is_npc), ("XP talent", Column::Talent, character.has_xp_talent)]
        {
            if is_set {
                self.write_item(label, &self.format_value(&column));
            }
        }
        self.write_items(&[
            Column::Pronouns,
            Column::Player,
            Column::Group,
            Column::Town,
            Column::Role,
            Column::Tags,
            Column::Looks,
        ]);
        if !character.manner.is_empty() {
            self.write_item(
                "Manner",
                &self.wrap_in_span(
                    &format!("{ZINGOR_PREFIX}background {SAGEWRIGHT_PREFIX}manner"),
                    &escape_wikitext(&character.manner),
                ),
            );
        }
    }

    fn write_abilities(&mut self) {
        for ability in Ability::ALL {
            let (score, column) = (self.view.scores()[ability], Column::Percentile(ability));
            let is_exceptional =
                ability == Ability::Strength && score.base() == EXCEPTIONAL_STRENGTH && score.percentile() > 0;
            let percentile = if is_exceptional {
                self.format_value(&column)
            } else {
                self.wrap_sagewright_value(&column, &format_cell(self.view, &column))
            };
            self.write_item(ability.name(), &format!("{}/{percentile}", self.format_value(&Column::Score(ability))));
        }
    }

    /// Formats a Zingor record of type `root`. Each of `parts` is a separator, a field name and its text.
    fn format_record(&self, root: &str, parts: &[(&str, &str, &str)]) -> String {
        let format_part = |(separator, name, text): &(&str, &str, &str)| {
            format!("{separator}{}", self.wrap_zingor_value(&format!("{root}-{name}"), text))
        };
        self.wrap_in_span(&format!("{ZINGOR_PREFIX}{root}"), &text::join(parts.iter().map(format_part), ""))
    }

    fn write_choices(&mut self) {
        let state = self.view.state;
        for field in state.choices.fields() {
            let is_match = |alias: &&FieldAlias| {
                alias.field == **field && state.classes.iter().any(|class| **class == alias.class)
            };
            let name = ZINGOR
                .fields
                .iter()
                .find(is_match)
                .filter(|_| self.has_markup)
                .map_or(&**field, |alias| &alias.zingor_name);
            self.write_item("Chosen field", &self.format_record("chosen-field", &[("", "name", name)]));
        }
        // The studies table also marks the chosen studies, but does not preserve their order.
        self.write_items(&[Column::Studies, Column::Dabbled]);
    }

    fn warn_of_omitted_suggestion(&mut self, name: &str) {
        self.warnings.push(format!("{name} is left out, because it is a suggestion and not a published rule."));
    }

    fn write_skills(&mut self) {
        let (view, mut skills) = (self.view, Vec::new());
        for (name, percent) in &view.state.skills {
            if view.rules.get_skill(name, view.toggles.suggestions).is_some_and(|entry| entry.is_suggested) {
                self.warn_of_omitted_suggestion(name);
            } else {
                skills.push(format!("{name} {}", percent.get()));
            }
        }
        if !skills.is_empty() {
            let wikitext = self.wrap_sagewright_value(&Column::Skills, &escape_wikitext(&join_list(&skills)));
            self.write_item("Skills", &wikitext);
        }
    }

    fn write_subjects_and_abilities(&mut self) {
        let (view, mut unsupported) = (self.view, Vec::new());
        // A duplicate ability would make Zingor's entire sync fail.
        let mut abilities = BTreeSet::new();
        for (name, (points, source)) in view.state.abilities.iter().filter(|(_, (points, _))| *points > Points::ZERO) {
            if view.describe_single_ability(name).is_suggested {
                self.warn_of_omitted_suggestion(name);
                continue;
            }
            abilities.insert(text::normalise_name(name));
            let parts = [
                ("", "name", &**name),
                (", ", "points", &points.get().to_string()),
                (", by ", "source", source.as_str()),
            ];
            self.write_item("Single ability", &self.format_record("sage-ability", &parts));
        }
        for (study, subjects) in &view.character.subjects {
            let built_in = Rules::built_in();
            let is_offered =
                |name: &String| built_in.studies.get(study).is_some_and(|entry| entry.subjects.contains(name));
            for (index, subject) in subjects.iter().enumerate() {
                let (name, points) = (subject.name.as_str(), subject.points.get().to_string());
                let fields = [("", "study", &**study), (": ", "name", name), (", ", "points", &points)];
                let record = match ZINGOR.subjects.get(&**study) {
                    Some(SubjectEncoding::Shares) => self.format_record("sage-concentration", &fields),
                    Some(SubjectEncoding::ListedShares) if is_offered(&subject.name) => {
                        self.format_record("sage-concentration", &fields)
                    }
                    Some(SubjectEncoding::Names) => self.format_record("sage-concentration", &fields[..2]),
                    Some(SubjectEncoding::FirstName) if index == 0 => {
                        self.format_record("sage-concentration", &fields[..2])
                    }
                    Some(SubjectEncoding::Abilities) if abilities.insert(text::normalise_name(name)) => {
                        self.format_record("sage-ability", &[("", "from-study", study), fields[1], fields[2]])
                    }
                    _ => {
                        unsupported.push(format_subject(view, study, subject));
                        continue;
                    }
                };
                self.write_item("Subject", &record);
            }
        }
        if !unsupported.is_empty() {
            self.write_item(
                "Other subjects",
                &self.wrap_sagewright_value(&Column::Subjects, &escape_wikitext(&join_list(&unsupported))),
            );
            self.warnings.push(format!(
                "Zingor does not support these subjects: {}.",
                text::format_list(unsupported.iter().map(|entry| text::truncate_for_message(entry)))
            ));
        }
    }

    fn write_study_table(&mut self) {
        let study_rows = self.view.build_study_rows();
        if study_rows.is_empty() {
            return;
        }
        self.lines.push("{| class=\"wikitable sortable\"\n! Study !! Field !! Points !! Status !! Chosen".to_owned());
        for study in &study_rows {
            let tracker_name =
                self.view.rules.studies.get(&study.name).and_then(|definition| definition.tracker_name.as_deref());
            let format_marked_cell = |part: &str, text: &str| match self
                .format_class_attribute(&format!("{ZINGOR_PREFIX}sage-study-{part}"))
            {
                class if class.is_empty() => format!("| {}", escape_wikitext(text)),
                class => format!("|{class} | {}", escape_wikitext(text)),
            };
            let row = [
                format!("|-{}", self.format_class_attribute(&format!("{ZINGOR_PREFIX}sage-study"))),
                format_marked_cell("name", tracker_name.filter(|_| self.has_markup).unwrap_or(&study.name)),
                format!("| {}", escape_wikitext(study.heading())),
                format_marked_cell("points", &study.points.get().to_string()),
                format!("| {}", study.status),
                format_marked_cell("chosen", if study.is_chosen { "X" } else { "" }),
            ];
            self.lines.extend(row);
        }
        self.lines.push("|}".to_owned());
    }

    fn write_spells(&mut self) {
        let (character, mut seen) = (self.view.character, BTreeSet::new());
        let mut unsupported_spells = character.spells.clone();
        for spell in &character.known_spells {
            // A duplicate spell would make Zingor's entire sync fail.
            if !seen.insert(text::normalise_name(&spell.name)) {
                unsupported_spells.push(format!("{} (level {})", spell.name, spell.level));
                continue;
            }
            let (level, memorised_text) = (spell.level.to_string(), if spell.is_cast { "no" } else { "yes" });
            let parts =
                [("", "name", &*spell.name), (", level ", "level", &level), (", ready: ", "memorized", memorised_text)];
            self.lines.push(format!("* {}", self.format_record("spell", &parts)));
        }
        if !unsupported_spells.is_empty() {
            self.write_item(
                "Other spells",
                &self.wrap_sagewright_value(&Column::Spells, &escape_wikitext(&join_list(&unsupported_spells))),
            );
            let names = text::format_list(unsupported_spells.iter().map(|name| text::truncate_for_message(name)));
            self.warnings.push(format!(
                "Zingor requires each spell to be unique and to have a level, so it will not import {names}."
            ));
        }
    }

    fn write_paragraph(&mut self, column: &Column) {
        let text = self.format_value(column);
        if !text.is_empty() {
            self.lines.push(format!("<div style=\"white-space: pre-line\">{text}</div>"));
        }
    }

    fn write_sheet(&mut self) {
        self.write_summary();
        self.write_section("Abilities", Self::write_abilities);
        self.write_section("Knowledge", |writer| {
            writer.write_choices();
            writer.write_subjects_and_abilities();
            writer.write_skills();
            writer.write_study_table();
        });
        self.write_section("Spells", Self::write_spells);
        let equipment = [
            Column::Gold,
            Column::Weapons,
            Column::Proficiencies,
            Column::Specialisation,
            Column::Armour,
            Column::Gear,
        ];
        self.write_section("Equipment", |writer| writer.write_items(&equipment));
        self.write_section("Notes", |writer| writer.write_paragraph(&Column::Notes));
        self.write_section("GM’s notes", |writer| writer.write_paragraph(&Column::GmNotes));
        self.write_section("Secret or motive", |writer| writer.write_paragraph(&Column::Secret));
    }
}

/// Exports `roster` as one page. Markup is included only for a single character, because Zingor would merge several
/// into one.
pub fn to_page(roster: &Roster) -> WikiPage {
    let has_markup = roster.characters().len() == 1;
    let (mut sheets, mut warnings) = (Vec::new(), Vec::new());
    for view in roster.views() {
        let mut writer = SheetWriter { view: &view, has_markup, lines: Vec::new(), warnings: Vec::new() };
        writer.write_sheet();
        sheets.push(writer.lines.join("\n") + "\n");
        if has_markup {
            let name = text::truncate_for_message(&view.character.display_name());
            warnings.extend(writer.warnings.iter().map(|warning| format!("{name}: {warning}")));
        }
    }
    warnings.push(if has_markup { UNSUPPORTED_FIELDS_WARNING } else { MULTIPLE_CHARACTERS_WARNING }.to_owned());
    WikiPage { text: sheets.join("\n"), warnings }
}

const UNSUPPORTED_FIELDS_WARNING: &str = "Zingor has no fields for alignment, Comeliness, maximum hit points, honour, skills, money or gear. \
    They are on the page, and Sagewright can import them. Zingor calculates saves from its own table, so they may \
    differ from the sheet’s.";
const MULTIPLE_CHARACTERS_WARNING: &str = "Zingor reads one character per page, so this multi-character page has no Zingor markup and cannot be \
    imported. For Zingor, export one file per character (--each wiki on the command line).";
