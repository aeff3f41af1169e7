//! The character data parsed from one record. Blank cells become `None` or empty values.

use std::collections::BTreeMap;

use super::columns::{Column, HeaderMap};
use super::{item_lists, knowledge, plausibility};
use crate::base::{ClassName, Fame, HitPoints, Honour, Level, Money, Result, Xp, limits, text};
use crate::character::CharacterStatus;
use crate::exchange::tables::{Orientation, cells};
use crate::rules::{Ability, Alignment, Rules, Score};

pub(super) type Row<'a> = crate::exchange::tables::Row<'a, Column>;

/// The only score at which `18/00` means 18/100. Applies to Strength only.
const EXCEPTIONAL_STRENGTH: i64 = 18;
const LEVEL_PREFIXES: [&str; 5] = ["level", "lvl", "lev", "lv", "l"];

#[derive(Clone, Debug, Default)]
pub(super) struct ParsedRecord {
    pub name: String,
    pub classes: Vec<ClassName>,
    pub level: Level,
    pub xp: Option<Xp>,
    pub is_npc: Option<bool>,
    pub has_talent: Option<bool>,
    pub status: Option<CharacterStatus>,
    pub is_henchman: Option<bool>,
    pub alignment: Option<Alignment>,
    pub scores: BTreeMap<Ability, i64>,
    pub percentiles: BTreeMap<Ability, i64>,
    pub max_hit_points: Option<HitPoints>,
    pub current_hit_points: Option<HitPoints>,
    pub honour: Option<Honour>,
    pub fame: Option<Fame>,
    pub armour_class: Option<i64>,
    pub purse: Option<Money>,
    /// Free-text cells, such as race, player and notes.
    pub text_cells: BTreeMap<Column, String>,
    pub tags: Vec<String>,
    pub knowledge: knowledge::ParsedKnowledge,
    pub inventory: item_lists::ParsedInventory,
    /// Whether the record comes from a wiki page, in which case invalid choices are tolerated and no study is rolled.
    pub is_from_wiki_page: bool,
    pub warnings: Vec<String>,
}

/// Parses the level in `3`, `3rd` or `L3`.
fn parse_level(word: &str) -> Option<i64> {
    let word = word.to_lowercase();
    let unprefixed_word = LEVEL_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(&word);
    cells::parse_integer(unprefixed_word.trim_matches(['.', '-']).trim_end_matches("-level"), false).ok()
}

/// Splits a cell such as `Fighter 4/Thief 4` or `3rd level cleric` into the remaining text and the level.
fn extract_level(text: &str) -> Result<(String, Option<i64>)> {
    cells::check_not_date(text)?;
    let spaced_text = text.replace('/', " / ").replace(['(', ')', '[', ']'], " ");
    let (mut rest, mut levels) = (Vec::new(), Vec::new());
    for word in
        spaced_text.split_whitespace().filter(|word| !LEVEL_PREFIXES.contains(&text::normalise_name(word).as_str()))
    {
        let word = word.trim_end_matches(',');
        let name = word.trim_end_matches(|ch: char| ch.is_ascii_digit());
        match parse_level(word) {
            Some(level) => levels.push(level),
            None if name.ends_with(char::is_alphabetic) => {
                levels.extend(parse_level(&word[name.len()..]));
                rest.push(name);
            }
            None => rest.push(word),
        }
    }
    levels.dedup();
    ensure!(
        levels.len() <= 1,
        "“{}” contains more than one level, but a character’s classes share one. Enter a single level.",
        text::truncate_for_message(text)
    );
    Ok((rest.join(" ").trim_matches([' ', '/']).to_owned(), levels.first().copied()))
}

/// Parses `Wizard`, `fighter/thief 4` or `Fighter-Thief`.
fn parse_classes_and_level(text: &str, rules: &Rules) -> Result<(Vec<ClassName>, Option<i64>)> {
    if let Ok(classes) = rules.parse_classes(text) {
        return Ok((classes, None));
    }
    let (names, level) = extract_level(text)?;
    let find_split_classes =
        || rules.parse_classes(&text::join(names.split(['-', ' ', '&', '/']).filter(|name| !name.is_empty()), "/"));
    let classes = rules.parse_classes(&names).or_else(|error| find_split_classes().map_err(|_| error))?;
    Ok((classes, level))
}

/// Returns the occupation, which may be empty, if `level` is 0 and `class_text`, read from the column `source`, is not
/// specified as a class.
fn parse_occupation(class_text: &str, source: &Column, level: Option<i64>, rules: &Rules) -> Option<String> {
    let (occupation, embedded_level) = extract_level(class_text).ok()?;
    let is_class = || *source == Column::Class && parse_classes_and_level(class_text, rules).is_ok();
    (embedded_level.or(level) == Some(0) && !is_class()).then_some(occupation)
}

/// Returns the race for an adjective or a plural, such as `dwarven`, `Half-Elves` or `gnomish`.
fn normalise_race(text: &str, rules: &Rules) -> Option<String> {
    const SUFFIXES: [(&str, &str); 8] =
        [("", ""), ("ven", "f"), ("vish", "f"), ("ves", "f"), ("fin", "f"), ("ish", ""), ("ish", "e"), ("s", "")];
    if rules.lookup_race(text).is_some() {
        return None;
    }
    let key = text::normalise_name(&text.replace("1/2", "half").replace('½', "half"));
    let mut candidates =
        SUFFIXES.iter().filter_map(|(suffix, replacement)| Some(format!("{}{replacement}", key.strip_suffix(suffix)?)));
    candidates.find_map(|race_name| rules.lookup_race(&race_name)).map(|(name, _)| text::capitalise_first(name))
}

fn parse_percentile(row: &Row<'_>, text: &str, ability: Ability, score: Option<i64>) -> Result<i64> {
    let is_exceptional = ability == Ability::Strength && score == Some(EXCEPTIONAL_STRENGTH);
    if is_exceptional && text.trim().trim_end_matches('%') == "00" {
        Ok(100)
    } else {
        row.parse_integer_text(text, 0..=100)
    }
}

impl ParsedRecord {
    /// Parses `row`, recording every error on it, and returns the values that were valid.
    pub fn parse(row: &Row<'_>, header_map: &HeaderMap, rules: &Rules) -> Self {
        let amount_range = || 0..=limits::MAX_AMOUNT;
        let mut record = Self {
            name: row.parse_text(&Column::Name).unwrap_or_default(),
            // Sheets often append the next level's XP threshold after a slash.
            xp: row
                .parse_value(&Column::Xp, |text| row.parse_integer_text(extract_current_xp(text)?, amount_range()))
                .map(Xp::new),
            is_npc: row.parse_bool(&Column::Npc),
            has_talent: row.parse_bool(&Column::Talent),
            alignment: row.parse_value(&Column::Alignment, str::parse),
            honour: row.parse_integer(&Column::Honour, amount_range()).map(Honour::new),
            fame: row.parse_integer(&Column::Fame, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT).map(Fame::new),
            armour_class: row.parse_value(&Column::ArmourClass, |text| {
                row.parse_integer_text(cells::split_brackets(text).0, -99..=99)
            }),
            tags: row.parse_list(&Column::Tags, |text| cells::split_list(text, |_| false)),
            is_from_wiki_page: row.table.orientation() == Orientation::WikiPage,
            ..Self::default()
        };
        record.parse_class_and_level(row, rules);
        record.parse_scores(row);
        record.parse_hit_points(row);
        record.parse_status(row);
        record.parse_purse(row);
        record.parse_text_cells(row, header_map, rules);
        record.knowledge = knowledge::ParsedKnowledge::parse(row, header_map, rules);
        record.inventory = item_lists::ParsedInventory::parse(row, rules);
        record.warnings.extend(record.inventory.describe_ambiguous_numbers());
        record.warnings.extend(plausibility::collect_warnings(&record, rules));
        record
    }

    fn parse_class_and_level(&mut self, row: &Row<'_>, rules: &Rules) {
        let level_cell = row.parse_value(&Column::Level, |text| match extract_level(text)? {
            (rest, Some(level)) if rest.is_empty() => Ok(level),
            _ => Err(parse_error!("“{}” is not a valid level.", text::truncate_for_message(text))),
        });
        // A table with no class column lists classes among its occupations.
        let class_column = if row.has_column(&Column::Class) { Column::Class } else { Column::Role };
        let class_text = row.text(&class_column);
        let (classes, inline_level) = if let Some(occupation) =
            parse_occupation(class_text, &class_column, level_cell, rules)
        {
            self.set_occupation(row, occupation, &class_column);
            (Vec::new(), Some(0))
        } else if class_text.is_empty() {
            return row
                .add_error(&class_column, user_error!("A class is required: enter a class name or “non-levelled”."));
        } else {
            let Some(parsed_classes) = row.parse_value(&class_column, |text| parse_classes_and_level(text, rules))
            else {
                return;
            };
            parsed_classes
        };
        let class_rules = rules.class_rules(&classes);
        let level = match (level_cell, inline_level, self.xp) {
            (Some(cell_value), Some(inline_value), _) if cell_value != inline_value => {
                return row.add_error(
                    &Column::Level,
                    user_error!("This value conflicts with {}.", row.describe_cell(&class_column)),
                );
            }
            (Some(level), ..) | (None, Some(level), _) => level,
            _ if !row.text(&Column::Level).is_empty() => return,
            _ if classes.is_empty() => 0,
            (None, None, Some(xp)) => {
                let reached_level = Level::NONE
                    .iter_up_to(class_rules.max_level())
                    .rfind(|level| class_rules.xp_threshold(*level) <= xp);
                let level = reached_level.unwrap_or(Level::FIRST);
                self.warnings.push(format!("The level is missing, so level {level} was inferred from {xp} XP."));
                level.get()
            }
            (None, None, None) => return row.add_error(&Column::Level, user_error!("A level is required.")),
        };
        match Level::try_from(level).and_then(|level| class_rules.check_level(level).map(|()| level)) {
            Ok(level) => self.level = level,
            Err(error) => return row.add_error(&Column::Level, error),
        }
        let min_xp = class_rules.xp_threshold(self.level);
        match self.xp {
            Some(xp) if classes.is_empty() && xp > Xp::ZERO => {
                row.add_error(&Column::Xp, user_error!("XP must be 0 for a non-levelled character."));
            }
            Some(xp) if xp < min_xp => {
                row.add_error(
                    &Column::Xp,
                    user_error!("Level {} requires at least {min_xp} XP, not {xp}.", self.level),
                );
            }
            Some(xp) => {
                if let Some(next_threshold) =
                    class_rules.next_xp_threshold(self.level).filter(|next_threshold| xp > *next_threshold)
                {
                    let level = self.level.next();
                    self.warnings.push(format!("{xp} XP exceeds the {next_threshold} required for level {level}. The value was imported unchanged."));
                }
            }
            None => {}
        }
        self.classes = classes;
    }

    /// Marks the record as non-levelled with `occupation`. It is an NPC unless `row` specifies otherwise or names a
    /// player.
    fn set_occupation(&mut self, row: &Row<'_>, occupation: String, source: &Column) {
        self.is_npc = self.is_npc.or(Some(row.text(&Column::Player).is_empty()));
        if *source == Column::Class && !occupation.is_empty() {
            let name = text::truncate_for_message(&occupation);
            self.warnings.push(format!("“{name}” is not a class, so at level 0 it was read as an occupation."));
            self.text_cells.insert(Column::Role, occupation);
        }
    }

    fn parse_scores(&mut self, row: &Row<'_>) {
        for ability in Ability::ALL {
            let (column, percentile_column) = (Column::Score(ability), Column::Percentile(ability));
            let score_cell = row.parse_value(&column, |text| {
                cells::check_not_date(text)?;
                let (score, remainder) = cells::split_pair(text).unwrap_or((text, ""));
                let score = row.parse_integer_text(score, 1..=Score::MAX)?;
                // A signed suffix is the score's modifier, not a percentile.
                if remainder.is_empty() || remainder.starts_with(['+', '-', '−']) {
                    return Ok((score, None));
                }
                Ok((score, Some(parse_percentile(row, remainder, ability, Some(score))?)))
            });
            let (score, inline_percentile) = score_cell.unzip();
            let percentile_cell =
                row.parse_value(&percentile_column, |text| parse_percentile(row, text, ability, score));
            if inline_percentile
                .flatten()
                .zip(percentile_cell)
                .is_some_and(|(inline_percentile, cell_value)| inline_percentile != cell_value)
            {
                let error = user_error!(
                    "{} conflicts with {}.",
                    row.describe_cell(&percentile_column),
                    row.describe_cell(&column)
                );
                row.add_error(&percentile_column, error);
            }
            if let Some(score) = score {
                self.scores.insert(ability, score);
            }
            if let Some(percentile) = percentile_cell.or(inline_percentile.flatten()) {
                self.percentiles.insert(ability, percentile);
            }
        }
    }

    fn parse_hit_points(&mut self, row: &Row<'_>) {
        let (mut current, mut max) = (None, None);
        let has_max_cell = !row.text(&Column::MaxHitPoints).is_empty();
        for column in [Column::MaxHitPoints, Column::CurrentHitPoints, Column::HitPoints] {
            let is_current = column == Column::CurrentHitPoints || (column == Column::HitPoints && has_max_cell);
            let parsed_score = row.parse_value(&column, |text| {
                cells::check_not_date(text)?;
                let parse_current = |text| row.parse_integer_text(text, -limits::MAX_AMOUNT..=limits::MAX_AMOUNT);
                let parse_max = |text| row.parse_integer_text(text, 1..=limits::MAX_AMOUNT);
                Ok(match cells::split_pair(text) {
                    Some((current_text, max_text)) => [Some(parse_current(current_text)?), Some(parse_max(max_text)?)],
                    None if is_current => [Some(parse_current(text)?), None],
                    None => [None, Some(parse_max(text)?)],
                })
            });
            for (slot, value) in [&mut current, &mut max].into_iter().zip(parsed_score.unwrap_or_default()) {
                match (&*slot, value) {
                    (Some((previous, other_column)), Some(value)) if *previous != value => {
                        row.add_error(
                            &column,
                            user_error!("This value conflicts with {}.", row.describe_cell(other_column)),
                        );
                    }
                    (_, Some(value)) => *slot = Some((value, column.clone())),
                    (_, None) => {}
                }
            }
        }
        if let (Some((current, column)), Some((max, _))) = (&current, &max)
            && current > max
        {
            row.add_error(column, user_error!("Current HP ({current}) exceeds Max HP ({max})."));
        }
        self.current_hit_points = current.map(|(value, _)| HitPoints::new(value));
        self.max_hit_points = max.map(|(value, _)| HitPoints::new(value));
    }

    /// An unknown status is only a warning, because sheets also use that header for conditions and social rank.
    fn parse_status(&mut self, row: &Row<'_>) {
        let status_text = row.text(&Column::Status);
        let is_henchman_text = |text: &str| text::normalise_name(text) == "henchman";
        if is_henchman_text(status_text) || is_henchman_text(row.text(&Column::Role)) {
            self.is_henchman = Some(true);
        }
        self.is_henchman = row.parse_bool(&Column::Henchman).or(self.is_henchman);
        if !status_text.is_empty() && !is_henchman_text(status_text) {
            match status_text.parse() {
                Ok(status) => self.status = Some(status),
                Err(error) => self.warnings.push(format!("{error} It was skipped.")),
            }
        }
        if row.parse_bool(&Column::Dead) == Some(true) {
            self.status = Some(CharacterStatus::Dead);
        }
    }

    fn parse_purse(&mut self, row: &Row<'_>) {
        let parse_coins = |column: Column, denomination: &str| {
            // A denomination in the cell overrides the column's denomination.
            if row.text(&column).contains(char::is_alphabetic) {
                return row.parse_money(&column);
            }
            row.parse_value(&column, |text| {
                ensure!(
                    !text.ends_with('%'),
                    parse_error!("“{}” is a percentage, not a number of coins.", text::truncate_for_message(text))
                );
                format!("{} {denomination}", row.parse_integer_text(text, 0..=limits::MAX_AMOUNT)?).parse::<Money>()
            })
        };
        let parts = [
            parse_coins(Column::Platinum, "pp"),
            row.parse_money(&Column::Gold),
            parse_coins(Column::Electrum, "ep"),
            parse_coins(Column::Silver, "sp"),
            parse_coins(Column::Copper, "cp"),
        ];
        self.purse = parts.into_iter().flatten().reduce(|sum, part| sum + part);
    }

    fn parse_text_cells(&mut self, row: &Row<'_>, header_map: &HeaderMap, rules: &Rules) {
        for column in [
            Column::Race,
            Column::Pronouns,
            Column::Manner,
            Column::Looks,
            Column::Player,
            Column::Group,
            Column::Town,
            Column::Role,
        ] {
            if let Some(text) = row.parse_text(&column) {
                self.text_cells.insert(column, text);
            }
        }
        if let Some(race) = normalise_race(row.text(&Column::Race), rules) {
            self.text_cells.insert(Column::Race, race);
        }
        for column in [Column::Notes, Column::GmNotes, Column::Secret] {
            let is_only_cell = row.cells(&column).count() == 1;
            let format_paragraph = |(index, text): (usize, &str)| {
                let header = &row.table.columns[index].header;
                let should_omit_header = text::normalise_name(header) == text::normalise_name(&column.to_string())
                    || header.is_empty()
                    || (is_only_cell && header_map.is_notes_header(header));
                if should_omit_header { text.to_owned() } else { format!("{header}: {text}") }
            };
            let text = text::join(row.cells(&column).map(format_paragraph), "\n");
            match limits::check_text_length("The text", &text) {
                Err(error) => row.add_error(&column, error),
                Ok(()) if text.is_empty() => {}
                Ok(()) => {
                    self.text_cells.insert(column, text);
                }
            }
        }
    }
}

fn extract_current_xp(text: &str) -> Result<&str> {
    cells::check_not_date(text)?;
    Ok(cells::split_pair(text).map_or(text, |(current, _)| current))
}
