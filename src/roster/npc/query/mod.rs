//! Generates an NPC from a short query, such as `blacksmith` or `dwarf cleric 5`.

mod terms;

use std::ops::Range;

use self::terms::{QueryOccupation, Term, parse_terms};
use super::{BatchRequest, Generator, TemplateExpansion, TemplateRequest};
use crate::base::{ClassName, Gender, Level, Points, Progress, RaceName, Result, check_range, limits, text};
use crate::character::{Character, NameGenerator};
use crate::dice::SeededRng;
use crate::roster::Roster;
use crate::rules::{Alignment, Occupation, Rank, Rules, Template, TemplateRow};

/// A parsed description of one NPC, which the rules can satisfy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NpcQuery {
    /// If `None`, the NPC has any class if `level` is set, and otherwise any trade.
    occupation: Option<QueryOccupation>,
    occupation_name: String,
    race: Option<RaceName>,
    gender: Option<Gender>,
    level: Option<Level>,
    rank: Option<Rank>,
    /// If `None`, the occupation's usual alignments apply.
    alignments: Option<Vec<Alignment>>,
}

/// Stores `value` in `slot`. Returns an error if `slot` holds a different value.
fn set_once<T: PartialEq>(slot: &mut Option<T>, value: T, label: &str) -> Result<()> {
    ensure!(slot.as_ref().is_none_or(|existing_value| *existing_value == value), "Enter only one {label}.");
    *slot = Some(value);
    Ok(())
}

impl NpcQuery {
    /// Parses `input`, whose words can be in any order. Returns an error that names an unknown word or a conflict.
    pub fn parse(rules: &Rules, input: &str) -> Result<Self> {
        let mut query = Self::default();
        for term in parse_terms(rules, input)? {
            match term {
                Term::Occupation(occupation, name) => {
                    set_once(&mut query.occupation, occupation, "trade, role or class. Join a multiclass with “/”")?;
                    query.occupation_name = name;
                }
                Term::Race(race) => set_once(&mut query.race, race, "race")?,
                Term::Gender(gender) => set_once(&mut query.gender, gender, "gender")?,
                Term::Level(level) => {
                    check_range("The level", level, 0..=limits::MAX_LEVEL.into())?;
                    set_once(&mut query.level, Level::new(level), "level")?;
                }
                Term::Rank(rank) => set_once(&mut query.rank, rank, "rank")?,
                Term::Alignments(mut alignments) => {
                    alignments.retain(|alignment| query.allows_alignment(*alignment));
                    ensure!(!alignments.is_empty(), "Enter only one alignment.");
                    query.alignments = Some(alignments);
                }
                Term::Filler => {}
            }
        }
        ensure!(query.occupation.is_some() || query.race.is_some(), "Enter a trade, a role, a class or a race.");
        query.list_class_options(rules)?;
        Ok(query)
    }

    /// Returns `true` if the query names a trade, role or class.
    pub fn has_occupation(&self) -> bool {
        self.occupation.is_some()
    }

    /// Formats as `Dwarf cleric 5` or `Master blacksmith`.
    pub fn format_label(&self) -> String {
        let words = [
            self.race.as_ref().map(ToString::to_string),
            self.rank.as_ref().map(|rank| rank.qualifier().to_lowercase()),
            self.has_occupation().then(|| self.occupation_name.clone()),
            self.level.filter(|level| *level > Level::NONE).map(|level| level.to_string()),
        ];
        text::capitalise_first(&text::join(words.into_iter().flatten(), " "))
    }

    fn allows_alignment(&self, alignment: Alignment) -> bool {
        self.alignments.as_ref().is_none_or(|alignments| alignments.contains(&alignment))
    }

    /// Returns the template and row of the role, if the query names one.
    fn get_role<'a>(&self, rules: &'a Rules) -> Option<(&'a Template, &'a TemplateRow)> {
        let Some(QueryOccupation::Role(name, row_index)) = &self.occupation else { return None };
        let template = rules.templates.get(name)?;
        Some((template, template.rows.get(*row_index)?))
    }

    /// Returns the class combinations that satisfy the query, which are none for a tradesperson.
    fn list_class_options(&self, rules: &Rules) -> Result<Vec<Vec<ClassName>>> {
        let list_classes = |alternatives: &[ClassName]| -> Vec<Vec<ClassName>> {
            let classes = rules.classes.keys().filter(|class| alternatives.is_empty() || alternatives.contains(class));
            classes.map(|class| vec![class.clone()]).collect()
        };
        let has_level = self.level.is_some_and(|level| level > Level::NONE);
        let options = match (&self.occupation, self.get_role(rules).map(|(_, row)| &row.occupation)) {
            (Some(QueryOccupation::Classes(classes)), _) => vec![classes.clone()],
            (_, Some(Occupation::Class { alternatives, .. })) => list_classes(alternatives),
            (None, _) if has_level => list_classes(&[]),
            _ => {
                let subject = text::capitalise_first(&text::with_article(&self.occupation_name));
                ensure!(!has_level, "{subject} has a trade and no level. Leave out the level, or enter a class.");
                return Ok(Vec::new());
            }
        };
        if let Some(rank) = &self.rank {
            return Err(user_error!("“{}” is a rank in a trade. For a class, enter a level.", rank.qualifier()));
        }
        let (mut valid_options, mut error) = (Vec::new(), user_error!("These rules have no class for that role."));
        for classes in options {
            match self.check_classes(rules, &classes) {
                Ok(()) => valid_options.push(classes),
                Err(class_error) => error = class_error,
            }
        }
        if valid_options.is_empty() { Err(error) } else { Ok(valid_options) }
    }

    /// Returns an error if `classes` conflict with the query's level, race or alignment.
    fn check_classes(&self, rules: &Rules, classes: &[ClassName]) -> Result<()> {
        rules.check_classes(classes)?;
        let (class_rules, class_name) = (rules.class_rules(classes), text::with_article(&text::join(classes, "/")));
        self.level.map_or(Ok(()), |level| class_rules.check_level(level))?;
        if let Some(race) = self.race.as_ref().filter(|race| rules.get_race_warning(race, classes).is_some()) {
            let allowed_races: Vec<_> = rules.iter_allowed_races(classes).map(|(name, _)| name).collect();
            let hint = if allowed_races.is_empty() { "none".to_owned() } else { text::format_list(allowed_races) };
            let subject = text::capitalise_first(&text::with_article(race));
            return Err(user_error!("{subject} cannot be {class_name}. Races that can: {hint}."));
        }
        let allowed_alignments = class_rules.allowed_alignments();
        ensure!(
            self.alignments.is_none() || allowed_alignments.iter().any(|alignment| self.allows_alignment(*alignment)),
            "{} cannot have that alignment. Valid alignments: {}.",
            text::capitalise_first(&class_name),
            text::format_list(allowed_alignments)
        );
        Ok(())
    }

    /// Generates the NPCs with the sequence numbers in `indices`. They belong to no group.
    pub fn generate(
        &self,
        roster: &Roster,
        seed: u64,
        indices: Range<usize>,
        name_generator: &mut NameGenerator,
        progress: &Progress,
    ) -> Result<Vec<Character>> {
        let mut characters = self.generate_any_gender(roster, seed, indices, name_generator, progress)?;
        let Some(gender) = self.gender else { return Ok(characters) };
        for character in characters.iter_mut().filter(|npc| Gender::from_pronouns(&npc.pronouns) != Some(gender)) {
            let rng = &mut SeededRng::from_seed(character.id.into());
            gender.default_pronouns().clone_into(&mut character.pronouns);
            name_generator.assign_name(character, roster.rules(), rng);
            character.roll_face(roster.table_rules(), rng);
        }
        Ok(characters)
    }

    fn generate_any_gender(
        &self,
        roster: &Roster,
        seed: u64,
        indices: Range<usize>,
        name_generator: &mut NameGenerator,
        progress: &Progress,
    ) -> Result<Vec<Character>> {
        limits::check_character_count(indices.len())?;
        let rules = roster.rules();
        let class_options = self.list_class_options(rules)?;
        if !class_options.is_empty() && self.get_role(rules).is_none() {
            let request = self.build_batch_request(rules, class_options, seed, indices.start);
            return Generator::new(&request, roster.table_rules())?.generate_batch(indices, name_generator, progress);
        }
        let template = self.build_template(rules, class_options.concat());
        let templates = vec![(rules.generation.commoner_template.clone(), template)];
        let request = TemplateRequest { templates, seed, ..TemplateRequest::default() };
        let mut characters = TemplateExpansion::new(&request, roster)?.generate_for_roles(
            &vec![0; indices.len()],
            indices.start,
            name_generator,
            progress,
        )?;
        for character in &mut characters {
            character.group.clear();
        }
        Ok(characters)
    }

    fn build_batch_request(
        &self,
        rules: &Rules,
        class_mix: Vec<Vec<ClassName>>,
        seed: u64,
        stream: usize,
    ) -> BatchRequest {
        let class_alignments = class_mix.iter().flat_map(|classes| rules.class_rules(classes).allowed_alignments());
        let alignments: Vec<Alignment> =
            class_alignments.filter(|alignment| self.allows_alignment(*alignment)).collect();
        let alignment = SeededRng::from_stream(!seed, stream as u64).choose(&alignments).copied();
        let level = self.level.unwrap_or(Level::FIRST);
        BatchRequest {
            class_mix,
            min_level: level,
            max_level: level,
            race: self.race.clone(),
            alignment: alignment.filter(|_| self.alignments.is_some()),
            seed,
            ..BatchRequest::default()
        }
    }

    /// Builds a template with one row, for a role with one of `classes` or for a trade.
    fn build_template(&self, rules: &Rules, classes: Vec<ClassName>) -> Template {
        let (template, mut row) = match self.get_role(rules) {
            Some((template, row)) => (Some(template), TemplateRow { count: 1, ..row.clone() }),
            None => (rules.templates.get(&rules.generation.commoner_template), self.build_trade_row(rules)),
        };
        if let Occupation::Class { alternatives, min_level, max_level } = &mut row.occupation {
            *alternatives = classes;
            (*min_level, *max_level) = self.level.map_or((*min_level, *max_level), |level| (level, level));
        }
        if let Some(rank) = &self.rank {
            restrict_to_rank(&mut row, rank);
        }
        if let Some(alignments) = &self.alignments {
            row.alignments.clone_from(alignments);
        }
        let mut template = template.cloned().unwrap_or_default();
        if let Some(race) = &self.race {
            template.races = vec![race.clone()];
        }
        Template { rows: vec![row], nested_templates: Vec::new(), has_shared_alignment: false, ..template }
    }

    /// Builds the row of a tradesperson, of the most frequent rank.
    fn build_trade_row(&self, rules: &Rules) -> TemplateRow {
        let alternatives = match &self.occupation {
            Some(QueryOccupation::Trade(trade)) => vec![trade.clone()],
            _ => Vec::new(),
        };
        let mut row = TemplateRow::new(Occupation::Trade { alternatives });
        if let Some(rank) = rules.townsfolk.ranks.iter().max_by_key(|rank| rank.frequency) {
            restrict_to_rank(&mut row, rank);
        }
        row
    }
}

fn restrict_to_rank(row: &mut TemplateRow, rank: &Rank) {
    row.min_points = Points::new(rank.points.min_roll().value());
    row.max_points = Some(Points::new(rank.points.max_roll().value()));
}
