//! Expands templates into groups and roles, and generates an NPC for each role.

use std::collections::HashSet;

use super::identity;
use crate::base::{ClassName, Level, Points, Progress, Result, TemplateName, TradeName, limits, text};
use crate::character::random_details::RolledTrade;
use crate::character::{Character, CharacterSpec, NameGenerator, TableRules, random_details};
use crate::dice::SeededRng;
use crate::roster::{GroupId, Roster};
use crate::rules::{Alignment, Choices, Occupation, Rules, Template, TemplateRow, Trade};

/// Bounds the expansion of nested templates, which can grow exponentially.
const MAX_GROUPS: usize = 200;
/// The RNG stream for expansion. Per-NPC streams count up from 0, and word list streams count down from `u64::MAX`.
const EXPANSION_STREAM: u64 = 1 << 62;

/// A request to generate groups from templates. The templates need not be in the rules, so a GM can edit one first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TemplateRequest {
    pub templates: Vec<(TemplateName, Template)>,
    /// The town that holds the groups, and prefixes their names. If it is blank, a template with several groups is a
    /// town of its own name.
    pub name_prefix: String,
    pub seed: u64,
}

/// One group to generate.
struct PlannedGroup<'a> {
    name: String,
    town: String,
    template: &'a Template,
    /// The alignment shared by the whole group, if any.
    alignment: Option<Alignment>,
}

/// One NPC to generate.
struct Role<'a> {
    /// An index into `TemplateExpansion::groups`.
    group_index: usize,
    row: &'a TemplateRow,
    /// The trade for the first roll, unique within the group while unused trades remain.
    assigned_trade: Option<(&'a TradeName, &'a Trade)>,
}

/// All groups and roles that a request expands to.
pub struct TemplateExpansion<'a> {
    request: &'a TemplateRequest,
    table_rules: TableRules<'a>,
    groups: Vec<PlannedGroup<'a>>,
    roles: Vec<Role<'a>>,
    /// The group and town IDs already used by the roster or this expansion.
    used_group_ids: HashSet<GroupId>,
    warnings: Vec<String>,
}

/// Returns the classes in `alternatives` (or all, if it is empty) that exist and can reach `min_level`.
fn list_eligible_classes<'a>(rules: &'a Rules, alternatives: &[ClassName], min_level: Level) -> Vec<&'a ClassName> {
    let candidates = rules.classes.keys().filter(|class| alternatives.is_empty() || alternatives.contains(class));
    candidates.filter(|class| rules.class_rules(std::slice::from_ref(class)).max_level() >= min_level).collect()
}

/// Returns the available trades in `alternatives`, or all if it is empty.
fn list_eligible_trades<'a>(rules: &'a Rules, alternatives: &[TradeName]) -> Vec<(&'a TradeName, &'a Trade)> {
    rules.iter_available_trades().filter(|(name, _)| alternatives.is_empty() || alternatives.contains(name)).collect()
}

fn get_class_alignments(rules: &Rules, class: &ClassName) -> Vec<Alignment> {
    rules.class_rules(std::slice::from_ref(class)).allowed_alignments()
}

/// Returns the `items` that satisfy `predicate`, or all of them if none does, so that the rules override a template's
/// preferences.
fn filter_or_all<T: Clone>(items: &[T], predicate: impl Fn(&T) -> bool) -> Vec<T> {
    let matching: Vec<T> = items.iter().filter(|item| predicate(item)).cloned().collect();
    if matching.is_empty() { items.to_vec() } else { matching }
}

/// Chooses one of the template's alignments that is allowed for every row.
fn choose_shared_alignment(rules: &Rules, template: &Template, rng: &mut SeededRng) -> Option<Alignment> {
    let is_allowed = |row: &TemplateRow, alignment: &Alignment| match &row.occupation {
        Occupation::Class { alternatives, min_level, .. } => list_eligible_classes(rules, alternatives, *min_level)
            .iter()
            .any(|class| get_class_alignments(rules, class).contains(alignment)),
        Occupation::Trade { .. } => true,
    };
    let template_alignments =
        if template.alignments.is_empty() { Alignment::all().to_vec() } else { template.alignments.clone() };
    let candidates =
        filter_or_all(&template_alignments, |alignment| template.rows.iter().all(|row| is_allowed(row, alignment)));
    rng.choose(&candidates).copied()
}

impl<'a> TemplateExpansion<'a> {
    /// Expands `request`. Returns an error if it produces no NPCs or too many. Group names do not collide with those in
    /// `roster`.
    pub fn new(request: &'a TemplateRequest, roster: &'a Roster) -> Result<Self> {
        let mut expansion = Self {
            request,
            table_rules: roster.table_rules(),
            groups: Vec::new(),
            roles: Vec::new(),
            used_group_ids: (roster.list_groups().iter().map(|group| group.id))
                .chain(roster.list_towns().iter().map(|town| town.residents.id))
                .collect(),
            warnings: Vec::new(),
        };
        let mut rng = SeededRng::from_stream(request.seed, EXPANSION_STREAM);
        for (name, template) in &request.templates {
            template.validate()?;
            let first_group_index = expansion.groups.len();
            expansion.expand_template(name, template, 100, &mut Vec::new(), &mut rng)?;
            expansion.assign_town(name, first_group_index);
        }
        ensure!(!expansion.roles.is_empty(), "This template generates no NPCs. {}", expansion.warnings.join(" "));
        Ok(expansion)
    }

    /// Adds the group of `template`, then its nested templates. `ancestors` is the chain of enclosing templates, for
    /// cycle detection.
    fn expand_template(
        &mut self,
        name: &'a TemplateName,
        template: &'a Template,
        percent: usize,
        ancestors: &mut Vec<&'a TemplateName>,
        rng: &mut SeededRng,
    ) -> Result<()> {
        let rules = self.table_rules.rules;
        ensure!(
            self.groups.len() < MAX_GROUPS,
            limit_error!("The group count exceeds the maximum of {MAX_GROUPS} per request.")
        );
        let alignment =
            if template.has_shared_alignment { choose_shared_alignment(rules, template, rng) } else { None };
        let group_name = if template.rows.is_empty() { String::new() } else { self.reserve_group_name(name) };
        self.groups.push(PlannedGroup { name: group_name, town: String::new(), template, alignment });
        let mut assigned_trades = HashSet::new();
        for row in &template.rows {
            let scaled_count = (usize::from(row.count) * percent + 50) / 100;
            limits::check_character_count(self.roles.len() + scaled_count)?;
            self.expand_row(row, scaled_count, &mut assigned_trades, rng);
        }
        for nested in &template.nested_templates {
            ensure!(!ancestors.contains(&&nested.template), "The template “{}” includes itself.", nested.template);
            let Some(nested_template) = rules.templates.get(&nested.template) else {
                self.warnings.push(format!("Skipped unknown template “{}”.", nested.template));
                continue;
            };
            let percent = (percent * usize::from(nested.percent) / 100).min(100 * limits::MAX_CHARACTERS);
            ancestors.push(&nested.template);
            self.expand_template(&nested.template, nested_template, percent, ancestors, rng)?;
            ancestors.pop();
        }
        Ok(())
    }

    fn expand_row(
        &mut self,
        row: &'a TemplateRow,
        count: usize,
        assigned_trades: &mut HashSet<&'a TradeName>,
        rng: &mut SeededRng,
    ) {
        let (rules, group_index) = (self.table_rules.rules, self.groups.len() - 1);
        let (trades, has_candidates) = match &row.occupation {
            Occupation::Class { alternatives, min_level, .. } => {
                (Vec::new(), !list_eligible_classes(rules, alternatives, *min_level).is_empty())
            }
            Occupation::Trade { alternatives } => {
                (list_eligible_trades(rules, alternatives), !list_eligible_trades(rules, alternatives).is_empty())
            }
        };
        if !has_candidates {
            let role = if row.role.trim().is_empty() { "a row" } else { row.role.trim() };
            return self.warnings.push(format!("Skipped {role}: these rules have no matching class or trade."));
        }
        for _ in 0..count {
            let assigned_trade =
                RolledTrade::choose_trade(&filter_or_all(&trades, |(name, _)| !assigned_trades.contains(name)), rng);
            assigned_trades.extend(assigned_trade.map(|(name, _)| name));
            self.roles.push(Role { group_index, row, assigned_trade });
        }
    }

    /// Reserves a unique group name, such as `Bandits` or `Dunmow town watch`, appending a number on collision.
    fn reserve_group_name(&mut self, template: &TemplateName) -> String {
        let prefix = text::truncate_for_message(self.request.name_prefix.trim());
        self.reserve_name(&format!("{prefix} {template}"), GroupId::from_name)
    }

    /// Sets the town of the groups that `template` expanded to, which start at `first_group_index`.
    fn assign_town(&mut self, template: &TemplateName, first_group_index: usize) {
        let mut town = text::capitalise_first(&text::truncate_for_message(self.request.name_prefix.trim()));
        if town.is_empty() && self.groups[first_group_index..].iter().filter(|group| !group.name.is_empty()).count() > 1
        {
            town = self.reserve_name(template, GroupId::from_town_name);
        }
        for group in &mut self.groups[first_group_index..] {
            group.town.clone_from(&town);
        }
    }

    /// Capitalises `name`, and appends a number if the ID that `compute_id` returns for it is in use.
    fn reserve_name(&mut self, name: &str, compute_id: fn(&str) -> Option<GroupId>) -> String {
        let base_name = text::capitalise_first(name.trim());
        let mut name = base_name.clone();
        for suffix in 2..=self.used_group_ids.len() + 2 {
            if compute_id(&name).is_none_or(|id| self.used_group_ids.insert(id)) {
                break;
            }
            name = format!("{base_name} {suffix}");
        }
        name
    }

    /// Returns the number of NPCs.
    pub fn role_count(&self) -> usize {
        self.roles.len()
    }

    /// Iterates over the group name and the town name of each role.
    pub fn iter_group_names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.roles.iter().map(|role| &self.groups[role.group_index]).map(|group| (&*group.name, &*group.town))
    }

    /// Returns warnings about skipped rows and templates.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Generates an NPC for every role.
    pub fn generate_all(&self, name_generator: &mut NameGenerator, progress: &Progress) -> Result<Vec<Character>> {
        self.generate_for_roles(&(0..self.role_count()).collect::<Vec<_>>(), 0, name_generator, progress)
    }

    /// Generates an NPC for each of `role_indices`, which index the result of [`Self::generate_all`]. `generated_count`
    /// is the number of NPCs already generated from the seed, so that these are distinct.
    pub fn generate_for_roles(
        &self,
        role_indices: &[usize],
        generated_count: usize,
        name_generator: &mut NameGenerator,
        progress: &Progress,
    ) -> Result<Vec<Character>> {
        identity::generate_batch(
            self.table_rules,
            self.request.seed,
            generated_count..generated_count + role_indices.len(),
            name_generator,
            progress,
            |npc_index, spec, rng| {
                let role = self
                    .roles
                    .get(role_indices[npc_index - generated_count])
                    .ok_or_else(|| user_error!("The template has changed."))?;
                self.generate_npc(role, generated_count == 0, spec, rng)
            },
        )
    }

    fn generate_npc(
        &self,
        role: &Role<'_>,
        is_first_roll: bool,
        mut spec: CharacterSpec,
        rng: &mut SeededRng,
    ) -> Result<Character> {
        let (rules, group, row) = (self.table_rules.rules, &self.groups[role.group_index], role.row);
        let alignments = match group.alignment {
            Some(shared_alignment) => vec![shared_alignment],
            None if row.alignments.is_empty() => group.template.alignments.clone(),
            None => row.alignments.clone(),
        };
        match &row.occupation {
            Occupation::Class { alternatives, min_level, max_level } => {
                let classes = list_eligible_classes(rules, alternatives, *min_level);
                let classes = filter_or_all(&classes, |class| {
                    get_class_alignments(rules, class).iter().any(|alignment| alignments.contains(alignment))
                });
                spec.classes.extend(rng.choose(&classes).map(|class| (*class).clone()));
                let class_rules = rules.class_rules(&spec.classes);
                let levels: Vec<Level> =
                    min_level.previous().iter_up_to(class_rules.max_level().min(*max_level)).collect();
                spec.level = rng.choose(&levels).copied().unwrap_or(Level::FIRST);
                let available_studies: Vec<_> =
                    row.studies.iter().filter(|study| class_rules.curriculum.has_study(study)).collect();
                if class_rules.curriculum.get_required_choices(Level::FIRST, &Choices::default()).needs_study {
                    spec.studies.extend(rng.choose(&available_studies).map(|study| (*study).clone()));
                }
                spec.preferred_studies = [&row.studies[..], &group.template.studies].concat();
                spec.backgrounds.clone_from(&group.template.backgrounds);
            }
            Occupation::Trade { alternatives } => {
                let assigned_trade = role.assigned_trade.filter(|_| is_first_roll);
                let trade = assigned_trade
                    .or_else(|| RolledTrade::choose_trade(&list_eligible_trades(rules, alternatives), rng));
                let points_range = row.min_points..=row.max_points.unwrap_or_else(|| RolledTrade::max_points(rules));
                spec.trade = trade.and_then(|trade| {
                    RolledTrade::roll_rank_within(rules, trade, points_range, rng)
                        .or_else(|| RolledTrade::roll_rank(rules, trade, Points::ZERO, rng))
                });
            }
        }
        let class_alignments = rules.class_rules(&spec.classes).allowed_alignments();
        let candidates: Vec<Alignment> =
            alignments.into_iter().filter(|alignment| class_alignments.contains(alignment)).collect();
        spec.alignment = rng.choose(&candidates).copied();
        spec.race = random_details::roll_preferred_race(rules, &spec.classes, &group.template.races, rng);
        spec.kit = row.kit.clone().filter(|kit| rules.kits.contains_key(kit));
        spec.tier = row.tier;
        if !row.backgrounds.is_empty() {
            spec.backgrounds.clone_from(&row.backgrounds);
        }

        let mut character = spec.roll_character(self.table_rules, rng)?;
        character.group.clone_from(&group.name);
        character.town.clone_from(&group.town);
        if !row.role.trim().is_empty() {
            row.role.trim().clone_into(&mut character.role);
        }
        Ok(character)
    }
}
