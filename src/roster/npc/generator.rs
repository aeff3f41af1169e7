//! Batch generation of NPCs.

use std::ops::Range;

use super::conditioned_dice::{ConditionedDice, StudyDistribution};
use super::identity;
use crate::base::{ClassName, KitName, Level, Points, Progress, RaceName, Result, StudyName, TradeName, text};
use crate::character::random_details::RolledTrade;
use crate::character::{Character, CharacterSpec, NameGenerator, TableRules};
use crate::dice::SeededRng;
use crate::rules::{Alignment, ClassRules, Rules, Status, Trade};

/// The parameters of an NPC batch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BatchRequest {
    /// The class combinations, sampled uniformly, so a duplicate doubles its weight. An empty combination is a
    /// non-levelled character. If the list is empty, all classes are used, plus any trade with the required study.
    pub class_mix: Vec<Vec<ClassName>>,
    pub min_level: Level,
    pub max_level: Level,
    pub required_knowledge: Option<(StudyName, Status)>,
    /// If set, `race`, `alignment` and `kit` apply to every NPC.
    pub race: Option<RaceName>,
    pub alignment: Option<Alignment>,
    pub kit: Option<KitName>,
    pub seed: u64,
}

impl BatchRequest {
    /// Returns a level range around the level at which a chosen study's mean reaches `status`.
    pub fn suggest_level_range(rules: &Rules, status: Status) -> (Level, Level) {
        let twice_threshold = rules.knowledge.thresholds.min_points(status).times(2).get();
        let level = ((twice_threshold - 1) / rules.knowledge.chosen_die.twice_mean().max(1) + 1).max(1);
        (Level::new(level - 1).max(Level::FIRST), Level::new(level + 2))
    }

    /// Returns the minimum points that every NPC must have in the required study.
    fn required_points(&self, rules: &Rules) -> Points {
        self.required_knowledge
            .as_ref()
            .map_or(Points::ZERO, |(_, status)| rules.knowledge.thresholds.min_points(*status))
    }

    /// Returns the trades that satisfy the required study.
    fn list_eligible_trades<'a>(&self, rules: &'a Rules) -> Vec<(&'a TradeName, &'a Trade)> {
        let has_required_study =
            |trade: &Trade| self.required_knowledge.as_ref().is_none_or(|(study, _)| trade.study == *study);
        rules.iter_available_trades().filter(|(_, trade)| has_required_study(trade)).collect()
    }

    /// Returns the requested class combinations, or by default all classes that can reach `min_level`.
    fn resolve_requested_mix(&self, rules: &Rules) -> Result<Vec<Vec<ClassName>>> {
        let (min_level, max_level) = (self.min_level, self.max_level);
        ensure!(min_level <= max_level, "Minimum level {min_level} exceeds maximum level {max_level}.");
        for classes in self.class_mix.iter().filter(|classes| !classes.is_empty()) {
            rules.check_classes(classes)?;
            rules.class_rules(classes).check_level(min_level)?;
        }
        if !self.class_mix.is_empty() {
            return Ok(self.class_mix.clone());
        }
        ensure!(
            min_level >= Level::FIRST,
            "Levels start at 1. For NPCs with no level, select the class “non-levelled”."
        );
        let mut mix: Vec<Vec<ClassName>> = rules.classes.keys().map(|class| vec![class.clone()]).collect();
        mix.retain(|classes| rules.class_rules(classes).max_level() >= min_level);
        ensure!(!mix.is_empty(), "No class reaches level {min_level}.");
        if self.required_knowledge.is_some() {
            mix.push(Vec::new());
        }
        Ok(mix)
    }

    /// Returns the requested class combinations that allow the required study, race and alignment.
    fn resolve_eligible_mix(&self, rules: &Rules) -> Result<Vec<Vec<ClassName>>> {
        let mut mix = self.resolve_requested_mix(rules)?;
        if let Some((study, _)) = &self.required_knowledge {
            let has_study = |classes: &[ClassName]| rules.class_rules(classes).curriculum.has_study(study);
            let trades = self.list_eligible_trades(rules);
            mix.retain(|classes| if classes.is_empty() { !trades.is_empty() } else { has_study(classes) });
            let classes =
                rules.classes.keys().filter(|class| has_study(std::slice::from_ref(class))).map(|class| &**class);
            let eligible_classes = text::format_list(classes.chain((!trades.is_empty()).then_some("non-levelled")));
            ensure!(
                !mix.is_empty(),
                "None of these classes studies {study} at these levels. It is available to: {eligible_classes}."
            );
        }
        if let Some(race) = &self.race {
            mix.retain(|classes| rules.get_race_warning(race, classes).is_none());
            ensure!(!mix.is_empty(), "None of these classes is allowed for {}.", text::with_article(race));
        }
        if let Some(alignment) = self.alignment {
            mix.retain(|classes| rules.class_rules(classes).allowed_alignments().contains(&alignment));
            ensure!(!mix.is_empty(), "None of these classes can be {alignment}.");
        }
        Ok(mix)
    }
}

/// One class combination, with its possible levels and their weights.
struct NpcProfile {
    classes: Vec<ClassName>,
    levels: Vec<Level>,
    weights: Vec<f64>,
    /// The maximum points that it can roll in one study.
    max_points: Points,
}

impl NpcProfile {
    fn new(
        classes: Vec<ClassName>,
        request: &BatchRequest,
        distribution: Option<&StudyDistribution>,
        rules: &Rules,
    ) -> Self {
        if classes.is_empty() {
            let max_points = RolledTrade::max_points(rules);
            return Self { classes, levels: vec![Level::NONE], weights: vec![1.0], max_points };
        }
        let top_level = request.max_level.min(rules.class_rules(&classes).max_level());
        let levels: Vec<Level> = request.min_level.previous().iter_up_to(top_level).collect();
        let weights = levels
            .iter()
            .map(|level| distribution.map_or(1.0, |distribution| distribution.compute_success_probability(*level)))
            .collect();
        let max_points = Points::new(rules.knowledge.chosen_die.max_roll().value() * top_level.get());
        Self { classes, levels, weights, max_points }
    }
}

/// Generates NPCs for a [`BatchRequest`].
pub struct Generator<'a> {
    request: &'a BatchRequest,
    table_rules: TableRules<'a>,
    profiles: Vec<NpcProfile>,
    distribution: Option<StudyDistribution>,
}

impl<'a> Generator<'a> {
    /// Creates a generator. Returns a descriptive error if `request` cannot be satisfied.
    pub fn new(request: &'a BatchRequest, table_rules: TableRules<'a>) -> Result<Self> {
        let (rules, required_points) = (table_rules.rules, request.required_points(table_rules.rules));
        let mix = request.resolve_eligible_mix(rules)?;
        let distribution = request.required_knowledge.as_ref().map(|(study, _)| {
            StudyDistribution::new(study.clone(), required_points.get(), rules.knowledge.chosen_die, request.max_level)
        });
        let mut profiles: Vec<NpcProfile> =
            mix.into_iter().map(|classes| NpcProfile::new(classes, request, distribution.as_ref(), rules)).collect();
        if let Some((study, status)) = &request.required_knowledge
            && let Some(best_profile) = profiles.iter().max_by_key(|profile| profile.max_points)
            && best_profile.max_points < required_points
        {
            let (status_label, max_points) =
                (text::capitalise_first(&text::with_article(status.as_str())), best_profile.max_points);
            let qualifier = match best_profile.levels.last() {
                Some(top_level) if *top_level > Level::NONE => format!("by level {top_level}"),
                _ => "in a trade".to_owned(),
            };
            return Err(user_error!(
                "{status_label} in {study} requires {required_points} points, and the maximum possible is {max_points} {qualifier}."
            ));
        }
        profiles.retain(|profile| profile.max_points >= required_points);
        Ok(Self { request, table_rules, profiles, distribution })
    }

    /// Generates the NPCs with the sequence numbers in `indices`.
    pub fn generate_batch(
        &self,
        indices: Range<usize>,
        name_generator: &mut NameGenerator,
        progress: &Progress,
    ) -> Result<Vec<Character>> {
        identity::generate_batch(
            self.table_rules,
            self.request.seed,
            indices,
            name_generator,
            progress,
            |_, spec, rng| {
                let profile =
                    rng.choose(&self.profiles).ok_or_else(|| user_error!("No class is eligible for this batch."))?;
                self.generate_npc(profile, spec, rng)
                    .map_err(|error| error.with_context(ClassRules::format_label(&profile.classes)))
            },
        )
    }

    fn generate_npc(&self, profile: &NpcProfile, spec: CharacterSpec, rng: &mut SeededRng) -> Result<Character> {
        let (request, table_rules) = (self.request, self.table_rules);
        let level = rng
            .choose_weighted_index(&profile.weights)
            .and_then(|index| profile.levels.get(index))
            .copied()
            .unwrap_or_default();
        let mut spec = CharacterSpec {
            classes: profile.classes.clone(),
            level,
            race: request.race.as_deref().map(text::capitalise_first).unwrap_or_default(),
            alignment: request.alignment,
            kit: request.kit.clone(),
            ..spec
        };
        if profile.classes.is_empty() {
            let (rules, min_points) = (table_rules.rules, request.required_points(table_rules.rules));
            let trade = RolledTrade::choose_trade(&request.list_eligible_trades(rules), rng);
            spec.trade = trade.and_then(|trade| RolledTrade::roll_rank(rules, trade, min_points, rng));
            return spec.roll_character(table_rules, rng);
        }
        let Some(distribution) = &self.distribution else { return spec.roll_character(table_rules, rng) };
        spec.studies.extend(request.required_knowledge.iter().map(|(study, _)| study.clone()));
        let blueprint = spec.build_blueprint(table_rules, rng)?;
        let journal = blueprint
            .roll_journal(table_rules, &mut ConditionedDice { distribution, last_level: level, points: 0, rng })?;
        spec.build_character(table_rules, &blueprint, journal, rng)
    }
}
