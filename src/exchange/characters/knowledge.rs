//! Parses the knowledge columns of a record.

use std::collections::BTreeMap;

use super::columns::{Column, HeaderMap};
use super::parsed_record::Row;
use crate::base::{FieldName, Points, Result, SageAbilityName, SkillName, StudyName, check_range, limits, text};
use crate::character::Subject;
use crate::exchange::tables::cells;
use crate::rules::{Rules, SubjectRule};

#[derive(Clone, Debug, Default)]
pub(super) struct ParsedKnowledge {
    pub fields: Vec<FieldName>,
    pub studies: Vec<StudyName>,
    /// Whether the studies were listed with points, in which case the list may include studies that were not chosen.
    pub has_study_points: bool,
    pub dabbled: Vec<StudyName>,
    pub totals: BTreeMap<StudyName, Points>,
    pub subjects: BTreeMap<StudyName, Vec<Subject>>,
    /// `None` if the table has no column for single abilities.
    pub single_abilities: Option<Vec<(SageAbilityName, Points)>>,
    pub skills: Vec<(SkillName, Points)>,
}

/// A parsed subject: its study, its name and its points, if any.
type ParsedSubject = (StudyName, String, Option<Points>);

fn validate_points(amount: i64) -> Result<Points> {
    check_range("Points", amount, 0..=limits::MAX_AMOUNT)?;
    Ok(Points::new(amount))
}

/// Parses a list of names with `find`. Slashes are also accepted as separators.
fn parse_names<T>(text: &str, find: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let items = cells::split_list(&text.replace('/', ";"), |name| find(name).is_ok())?;
    items.iter().map(|name| find(name)).collect()
}

/// Parses `Lookout 23; Swimming 12`.
fn parse_named_points<T: std::str::FromStr<Err = crate::base::Error>>(text: &str) -> Result<Vec<(T, Points)>> {
    let parse_item = |item: &String| match cells::split_name_and_number(item) {
        (name, Some(amount)) => Ok((name.parse()?, validate_points(amount)?)),
        (name, None) => {
            Err(parse_error!("Write “{}” followed by its value, as in “Lookout 23”.", text::truncate_for_message(name)))
        }
    };
    cells::split_list(text, |_| false)?.iter().map(parse_item).collect()
}

struct KnowledgeParser<'a> {
    header_map: &'a HeaderMap,
    rules: &'a Rules,
}

impl KnowledgeParser<'_> {
    fn find_study(&self, name: &str) -> Result<StudyName> {
        self.header_map.find_study(name).map_or_else(|| self.rules.find_study(name), Ok)
    }

    /// Parses `Forgery`, `Forgery 32` or `History (Ancient Asia) 11`.
    fn parse_chosen_study(&self, item: &str) -> Result<(StudyName, Option<String>, Option<Points>)> {
        if let Some(study) = self.header_map.find_study(item) {
            return Ok((study, None, None));
        }
        let (name, amount) = cells::split_name_and_number(item);
        let (name, subject) = cells::split_brackets(name);
        let study = self.find_study(name)?;
        let subject = subject.filter(|_| self.header_map.has_subjects(&study)).map(str::to_owned);
        Ok((study, subject, amount.map(validate_points).transpose()?))
    }

    /// Parses `History: Ancient Asia 12` or `History (Ancient Asia) 12`. Only the subjects of a divided study have
    /// points.
    fn parse_subject(&self, item: &str) -> Result<ParsedSubject> {
        let Some((study, subject)) = item.split_once(':') else {
            return match self.parse_chosen_study(item)? {
                (study, Some(subject), amount) => Ok((study, subject, amount)),
                _ => Err(parse_error!(
                    "Write “{}” after its study, as in “History: Ancient Asia 12”.",
                    text::truncate_for_message(item)
                )),
            };
        };
        let study = self.find_study(study)?;
        let (subject, amount) = match self.subject_rule(&study) {
            Some(SubjectRule::Divided) => cells::split_name_and_number(subject.trim()),
            _ => (subject.trim(), None),
        };
        Ok((study, subject.to_owned(), amount.map(validate_points).transpose()?))
    }

    fn subject_rule(&self, study: &StudyName) -> Option<SubjectRule> {
        self.rules.studies.get(study)?.subject_rule
    }
}

impl ParsedKnowledge {
    pub fn parse(row: &Row<'_>, header_map: &HeaderMap, rules: &Rules) -> Self {
        let parser = KnowledgeParser { header_map, rules };
        // The Zingor tracker puts a class in brackets after some fields.
        let find_field =
            |name: &str| rules.find_field(name).or_else(|_| rules.find_field(cells::split_brackets(name).0));
        let mut knowledge = Self {
            fields: row.parse_list(&Column::Fields, |text| parse_names(text, find_field)),
            dabbled: row.parse_list(&Column::Dabbled, |text| parse_names(text, |name| parser.find_study(name))),
            skills: row.parse_list(&Column::Skills, parse_named_points),
            ..Self::default()
        };
        if row.has_column(&Column::SingleAbilities) {
            knowledge.single_abilities = Some(row.parse_list(&Column::SingleAbilities, parse_named_points));
        }
        let mut subjects: Vec<ParsedSubject> = Vec::new();
        for (study, subject, amount) in
            row.parse_list(&Column::Studies, |text| parse_names(text, |item| parser.parse_chosen_study(item)))
        {
            knowledge.has_study_points |= amount.is_some();
            if let Some(amount) = amount {
                knowledge.totals.insert(study.clone(), amount);
            }
            if let Some(subject) = subject {
                subjects.push((study.clone(), subject, None));
            }
            knowledge.studies.push(study);
        }
        for column in row.column_kinds() {
            match column {
                Column::Study(study) => subjects.extend(knowledge.parse_total(row, study, header_map)),
                Column::Subject(study, subject) => {
                    let amount = row.parse_integer(column, 0..=limits::MAX_AMOUNT).filter(|amount| *amount > 0);
                    subjects.extend(amount.map(|amount| (study.clone(), subject.clone(), Some(Points::new(amount)))));
                }
                _ => {}
            }
        }
        let parse_subjects =
            |text: &str| cells::split_list(text, |_| false)?.iter().map(|item| parser.parse_subject(item)).collect();
        subjects.extend(row.parse_list(&Column::Subjects, parse_subjects));
        knowledge.add_subjects(subjects, &parser);
        knowledge
    }

    /// Parses `11`, `11*` or `11 (Old Empires)` as the total of `study`, and returns the subject, if any.
    fn parse_total(&mut self, row: &Row<'_>, study: &StudyName, header_map: &HeaderMap) -> Option<ParsedSubject> {
        let column = Column::Study(study.clone());
        let (amount, annotation) = row.parse_value(&column, |text| {
            let (amount, annotation) = cells::split_brackets(text);
            let amount = row.parse_integer_text(amount.trim_matches(['*', '★']), 0..=limits::MAX_AMOUNT)?;
            Ok((Points::new(amount), annotation.map(str::to_owned)))
        })?;
        if self.totals.insert(study.clone(), amount).is_some_and(|previous_amount| previous_amount != amount) {
            row.add_error(&column, user_error!("This value conflicts with {}.", row.describe_cell(&Column::Studies)));
        }
        let is_status = |annotation: &String| {
            annotation.parse::<crate::rules::Status>().is_ok() || text::normalise_name(annotation) == "unskilled"
        };
        let subject = annotation.filter(|annotation| header_map.has_subjects(study) && !is_status(annotation))?;
        Some((study.clone(), subject, None))
    }

    /// Groups `subjects` by study, and infers the total of any study that appears only through its subjects.
    fn add_subjects(&mut self, subjects: Vec<ParsedSubject>, parser: &KnowledgeParser<'_>) {
        let mut by_study: BTreeMap<StudyName, Vec<(String, Option<Points>)>> = BTreeMap::new();
        for (study, name, amount) in subjects {
            let known_subjects = parser.rules.studies.get(&study).map_or(&[][..], |study| &study.subjects);
            let name = known_subjects
                .iter()
                .find(|canonical| text::normalise_name(canonical) == text::normalise_name(&name))
                .cloned()
                .unwrap_or(name);
            let existing_subjects = by_study.entry(study).or_default();
            if !name.is_empty() && !existing_subjects.iter().any(|(other, _)| *other == name) {
                existing_subjects.push((name, amount));
            }
        }
        for (study, entries) in by_study {
            let (rule, amounts) = (parser.subject_rule(&study), entries.iter().filter_map(|(_, amount)| *amount));
            let implied_total = match rule {
                Some(SubjectRule::Divided) => amounts.reduce(|sum, share| sum + share),
                Some(SubjectRule::OnePerStep) => {
                    let steps =
                        Points::new(parser.rules.knowledge.points_per_subject.into()).times(entries.len() as i64);
                    Some(amounts.max().unwrap_or_default().max(steps))
                }
                Some(SubjectRule::OneInFull) | None => amounts.max(),
            };
            if let Some(implied_total) = implied_total {
                self.totals.entry(study.clone()).or_insert(implied_total);
            }
            // A sole subject with no explicit value receives all of the study's points.
            let study_total = self.totals.get(&study).copied().filter(|_| entries.len() == 1);
            let build_subject = |(name, amount): (String, Option<Points>)| {
                let points = amount.or(study_total).filter(|_| rule == Some(SubjectRule::Divided)).unwrap_or_default();
                Subject { name, points, ..Subject::default() }
            };
            self.subjects.insert(study, entries.into_iter().map(build_subject).collect());
        }
    }
}
