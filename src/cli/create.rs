//! The `new` and `roster` commands, and the save logic that they share with `import`.

use super::args::{self, OutputArgs};
use super::{CliContext, join_output_lines, print_warning, run_with_progress};
use crate::base::{Error, Honour, Level, Result, check_range, limits, text};
use crate::character::{Character, CharacterSpec, Gear, NameGenerator, RuleToggles, TableRules};
use crate::dice::SeededRng;
use crate::roster::{BatchRequest, Generator, NpcQuery, Roster, TemplateExpansion, TemplateRequest};
use crate::rules::{Alignment, Rules};
use crate::storage::{SaveError, WritePrecondition};

impl OutputArgs {
    pub fn resolve_seed(&self) -> u64 {
        self.seed.unwrap_or_else(rand::random)
    }

    /// Saves the characters that `build_characters` returns. Fails first if the output exists and `--force` is not set.
    pub fn build_and_save(
        &self,
        context: &CliContext,
        build_characters: impl FnOnce(TableRules<'_>) -> Result<Vec<Character>>,
    ) -> Result<Roster> {
        if !self.force && self.output.exists() {
            return Err(Error::from_existing_file(&self.output));
        }
        let rules = context.get_rules();
        let roster = Roster::from_characters(
            build_characters(TableRules { rules: &rules, toggles: &RuleToggles::default(), company: None })?,
            rules.clone(),
        )?;
        let precondition = if self.force { WritePrecondition::Any } else { WritePrecondition::Absent };
        match context.store.save_roster(&self.output, &roster, precondition) {
            Ok(_) => Ok(roster),
            Err(SaveError::PreconditionFailed) => Err(Error::from_existing_file(&self.output)),
            Err(error) => Err(CliContext::convert_save_error(error, &self.output)),
        }
    }

    pub fn format_summary(&self, roster: &Roster) -> String {
        let description = match roster.characters() {
            [character] => format!(
                "{} ({})",
                text::truncate_for_message(&character.display_name()),
                character.format_class_and_level()
            ),
            characters => text::format_plural(characters.len(), "character"),
        };
        format!("Wrote {description} to {}.", self.output.display())
    }
}

pub fn run_new(new_args: &args::NewArgs, context: &CliContext) -> Result<Vec<u8>> {
    let saved_roster = new_args.destination.build_and_save(context, |table_rules| {
        let (rules, seed) = (table_rules.rules, new_args.destination.resolve_seed());
        let classes = rules.parse_classes(&new_args.class)?;
        let find_studies =
            |names: &[String]| names.iter().map(|name| rules.find_study(name)).collect::<Result<Vec<_>>>();
        check_range("Honour", new_args.honour.unwrap_or(0), 0..=limits::MAX_AMOUNT)?;
        let spec = CharacterSpec {
            name: new_args.name.clone().unwrap_or_default(),
            level: new_args.level.unwrap_or(if classes.is_empty() { Level::NONE } else { Level::FIRST }),
            classes,
            is_npc: new_args.npc,
            fields: new_args.field.iter().map(|name| rules.find_field(name)).collect::<Result<_>>()?,
            studies: find_studies(&new_args.study)?,
            dabbled: find_studies(&new_args.dabble)?,
            scores: new_args.scores.map(|scores| scores.map(Some)).unwrap_or_default(),
            alignment: new_args.alignment,
            honour: new_args.honour.map(Honour::new),
            race: new_args.race.clone().unwrap_or_default(),
            has_xp_talent: new_args.talent,
            gear: new_args.gear.iter().map(|(name, count)| Gear::from_input(rules, name, *count)).collect(),
            kit: new_args
                .kit
                .as_ref()
                .map(|kit| text::find_by_name("kit", kit, rules.kits.keys()).cloned())
                .transpose()?,
            specialised_weapon: new_args.specialise.as_ref().map(|weapon| rules.find_weapon(weapon)).transpose()?,
            spells: new_args.spell.clone(),
            is_ready_to_play: true,
            ..CharacterSpec::default()
        };
        for custom_item in
            spec.gear.iter().filter(|gear| !gear.is_in_rules(rules) && gear.format_annotations().is_empty())
        {
            let names = rules.items.keys().chain(rules.magic_items.keys());
            let lookup_error = text::find_by_name("item", &custom_item.name, names).err();
            let lookup_error = lookup_error.map(|error| error.to_string()).unwrap_or_default();
            print_warning(&format!("{lookup_error} It was added as a custom item, with no weight or stats."));
        }
        let mut character = spec.roll_character(table_rules, &mut SeededRng::from_seed(seed))?;
        character.pronouns = new_args.pronouns.clone().unwrap_or_default();
        let rng = &mut SeededRng::from_stream(seed, 1);
        if new_args.name.is_none() {
            NameGenerator::default().assign_name(&mut character, rules, rng);
        }
        character.roll_face(table_rules, rng);
        Ok(vec![character])
    })?;
    for warning in saved_roster.views().flat_map(|view| view.collect_warnings()) {
        print_warning(&warning);
    }
    Ok(join_output_lines([new_args.destination.format_summary(&saved_roster)]))
}

/// Generates the characters of the templates named by `--template`.
fn generate_from_templates(args: &args::RosterArgs, rules: &Rules) -> Result<Vec<Character>> {
    let mut request = TemplateRequest {
        name_prefix: args.town.clone().unwrap_or_default(),
        seed: args.destination.resolve_seed(),
        ..TemplateRequest::default()
    };
    for template_name in &args.template {
        let (name, template) = rules.find_template(template_name)?;
        request.templates.push((name.clone(), template.clone()));
    }
    let empty_roster = Roster::from_characters(Vec::new(), rules.clone())?;
    let expansion = TemplateExpansion::new(&request, &empty_roster)?;
    for warning in expansion.warnings() {
        print_warning(warning);
    }
    run_with_progress(|progress| expansion.generate_all(&mut NameGenerator::default(), progress))
}

/// Generates `--count` characters for each description given to `--trade`.
fn generate_from_queries(args: &args::RosterArgs, rules: &Rules) -> Result<Vec<Character>> {
    let count_per_query = usize::try_from(args.count.unwrap_or(1)).unwrap_or(0);
    limits::check_character_count(count_per_query.saturating_mul(args.trade.len()))?;
    let (race, alignment) =
        (args.race.as_deref().unwrap_or_default(), args.alignment.map(Alignment::code).unwrap_or_default());
    let queries = args.trade.iter().map(|input| NpcQuery::parse(rules, &format!("{input} {race} {alignment}")));
    let queries = queries.collect::<Result<Vec<_>>>()?;
    let (empty_roster, seed) = (Roster::from_characters(Vec::new(), rules.clone())?, args.destination.resolve_seed());
    run_with_progress(|progress| {
        let (mut characters, mut name_generator) = (Vec::new(), NameGenerator::default());
        for query in &queries {
            let indices = characters.len()..characters.len() + count_per_query;
            characters.extend(query.generate(&empty_roster, seed, indices, &mut name_generator, progress)?);
        }
        Ok(characters)
    })
}

pub fn run_roster(args: &args::RosterArgs, context: &CliContext) -> Result<Vec<u8>> {
    let roster = args.destination.build_and_save(context, |table_rules| {
        let rules = table_rules.rules;
        if !args.template.is_empty() {
            return generate_from_templates(args, rules);
        }
        if !args.trade.is_empty() {
            return generate_from_queries(args, rules);
        }
        let required_knowledge = args
            .required_knowledge
            .as_ref()
            .map(|(study, status)| rules.find_study(study).map(|study| (study, *status)))
            .transpose()?;
        let likely_levels =
            required_knowledge.as_ref().map(|(_, status)| BatchRequest::suggest_level_range(rules, *status));
        let (min_level, max_level) = args.level.or(likely_levels).unwrap_or((Level::FIRST, Level::FIRST));
        let class_mix = args.class.iter().map(|class| rules.parse_classes(class)).collect::<Result<_>>()?;
        let race = args
            .race
            .as_ref()
            .map(|race| text::find_by_name("race", rules.resolve_alias(race), rules.races.keys()).cloned());
        let kit = args.kit.as_ref().map(|kit| text::find_by_name("kit", kit, rules.kits.keys()).cloned());
        let (race, kit, alignment) = (race.transpose()?, kit.transpose()?, args.alignment);
        let request = BatchRequest {
            class_mix,
            min_level,
            max_level,
            required_knowledge,
            race,
            alignment,
            kit,
            seed: args.destination.resolve_seed(),
        };
        let character_count = usize::try_from(args.count.unwrap_or(0)).unwrap_or(0);
        run_with_progress(|progress| {
            Generator::new(&request, table_rules)?.generate_batch(
                0..character_count,
                &mut NameGenerator::default(),
                progress,
            )
        })
    })?;
    Ok(join_output_lines([args.destination.format_summary(&roster)]))
}
