//! Collects all modifiers to a character's stats.

use std::borrow::Cow;
use std::fmt;

use super::StatValue;
use super::stacking::{ActiveItem, Suppression};
use crate::base::ItemName;
use crate::character::{CharacterView, Gear, ProficiencyLevel};
use crate::rules::{Ability, HonourBand, ModifierRule, Score, Scores, Stat};

/// The source of a modifier.
#[derive(Clone, Copy, Debug)]
enum ModifierSource<'a> {
    Score(Ability),
    Honour(HonourBand),
    CompanyHonour(HonourBand),
    /// A trait, a power or an effect.
    Feature(&'a str),
    Item(&'a Gear),
}

impl fmt::Display for ModifierSource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score(ability) => f.write_str(ability.name()),
            Self::Honour(band) => write!(f, "Honour ({})", band.as_str()),
            Self::CompanyHonour(band) => write!(f, "Company’s honour ({})", band.as_str()),
            Self::Feature(name) => f.write_str(name),
            Self::Item(gear) => f.write_str(&gear.display_name()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Modifier<'a> {
    target: Stat,
    amount: i64,
    source: ModifierSource<'a>,
    /// The weapons that it applies to. Empty means all.
    weapons: &'a [ItemName],
    /// The one inventory row whose attacks it applies to, for a weapon's own modifier.
    weapon_row: Option<&'a Gear>,
    suppression: Option<Suppression<'a>>,
}

impl<'a> Modifier<'a> {
    fn new(target: Stat, amount: i64, source: ModifierSource<'a>) -> Self {
        Self { target, amount, source, weapons: &[], weapon_row: None, suppression: None }
    }
}

/// The weapon of an attack. The default is no weapon.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::character) struct WeaponRef<'a> {
    pub name: Option<&'a ItemName>,
    pub row: Option<&'a Gear>,
}

/// All of one character's modifiers.
#[derive(Debug, Default)]
pub(in crate::character) struct Modifiers<'a>(Vec<Modifier<'a>>);

impl<'a> Modifiers<'a> {
    fn push(&mut self, target: Stat, amount: impl Into<i64>, source: ModifierSource<'a>) {
        self.0.push(Modifier::new(target, amount.into(), source));
    }

    fn push_rules(&mut self, rules: &'a [ModifierRule], source: ModifierSource<'a>, view: &CharacterView<'_>) {
        for rule in rules {
            let amount = rule.amount.evaluate(view.state.level, &view.state.scores);
            let build_modifier =
                |target: &Stat| Modifier { weapons: &rule.weapons, ..Modifier::new(*target, amount, source) };
            self.0.extend(rule.target_stats.iter().map(build_modifier));
        }
    }

    pub fn push_effects(&mut self, view: &CharacterView<'a>) {
        for effect in view.applied_effects {
            self.push_rules(&effect.modifiers, ModifierSource::Feature(effect.get_term_label()), view);
        }
    }

    fn push_item(&mut self, item: &ActiveItem<'a>, view: &CharacterView<'_>) {
        let is_weapon = !item.gear.is_wearable(view.rules);
        let granted_proficiencies = item.magic_item.map_or(&[][..], |magic_item| &magic_item.granted_proficiencies);
        for rule in &item.modifiers {
            let amount = rule.amount.evaluate(view.state.level, &view.state.scores);
            // A rule that is computed from the magic bonus is owned, and has no weapon list.
            let weapons: &'a [ItemName] = if let Cow::Borrowed(rule) = rule { &rule.weapons } else { &[] };
            for &target in &rule.target_stats {
                let modifier = Modifier {
                    weapons,
                    weapon_row: (is_weapon && target.is_attack_stat()).then_some(item.gear),
                    suppression: item.get_suppression(target),
                    ..Modifier::new(target, amount, ModifierSource::Item(item.gear))
                };
                if granted_proficiencies.is_empty() || weapons.is_empty() {
                    self.0.push(modifier);
                    continue;
                }
                self.0.extend(weapons.iter().map(|weapon| {
                    let is_granted = granted_proficiencies.contains(weapon)
                        && view.get_proficiency(weapon) == ProficiencyLevel::NotProficient;
                    let suppression = modifier.suppression.or(is_granted.then_some(Suppression::GrantsProficiency));
                    Modifier { weapons: std::slice::from_ref(weapon), suppression, ..modifier }
                }));
            }
        }
    }

    /// Adds to `stat_value` each modifier to `targets` that is unrestricted or applies to `weapon`.
    pub fn add_for_weapon(&self, stat_value: &mut StatValue, targets: &[Stat], weapon: WeaponRef<'_>) {
        for modifier in self.0.iter().filter(|modifier| targets.contains(&modifier.target)) {
            let is_applicable = (modifier.weapons.is_empty()
                || weapon.name.is_some_and(|name| modifier.weapons.contains(name)))
                && modifier.weapon_row.is_none_or(|row| weapon.row.is_some_and(|other| std::ptr::eq(row, other)));
            match modifier.suppression {
                _ if !is_applicable => {}
                Some(suppression) => stat_value.add_suppressed_term(modifier.source, suppression),
                None => stat_value.add_term(modifier.source, modifier.amount),
            }
        }
    }

    /// Returns `scores` with the modifiers to each score added.
    fn adjust_scores(&self, mut scores: Scores) -> Scores {
        for ability in Ability::ALL {
            let (score, amount) = (scores[ability], self.sum(Stat::from_ability(ability)).value);
            scores[ability] = Score::new_clamped(score.base() + amount, score.percentile());
        }
        scores
    }

    /// Returns `stat_value` with each unrestricted modifier to `targets` added.
    pub fn apply_to(&self, mut stat_value: StatValue, targets: &[Stat]) -> StatValue {
        self.add_for_weapon(&mut stat_value, targets, WeaponRef::default());
        stat_value
    }

    /// Returns the sum of the modifiers to `target`.
    pub fn sum(&self, target: Stat) -> StatValue {
        self.apply_to(StatValue::default(), &[target])
    }
}

impl CharacterView<'_> {
    /// Collects the temporary modifiers: those of worn gear, held weapons and effects. Only these change a
    /// score.
    fn collect_temporary_modifiers(&self) -> Modifiers<'_> {
        let mut modifiers = Modifiers::default();
        for item in self.list_active_items() {
            modifiers.push_item(&item, self);
        }
        modifiers.push_effects(self);
        modifiers
    }

    /// Returns the scores with temporary modifiers added. XP bonuses and class minimums use the unmodified scores.
    pub fn current_scores(&self) -> Scores {
        self.collect_temporary_modifiers().adjust_scores(self.state.scores)
    }

    /// Collects the modifiers from scores and, if the adventuring rules are enabled, from honour, race, powers and
    /// gear.
    pub(in crate::character) fn collect_modifiers(&self) -> Modifiers<'_> {
        let (mut modifiers, temporary_modifiers) =
            (Modifiers(Vec::with_capacity(24)), self.collect_temporary_modifiers());
        let scores = temporary_modifiers.adjust_scores(self.state.scores);
        for (ability, target, amount) in self.rules.tables.compute_score_modifiers(&scores) {
            modifiers.push(target, amount, ModifierSource::Score(ability));
        }
        if !self.toggles.adventuring {
            return modifiers;
        }
        for (name, feature) in self.traits().chain(self.powers()) {
            modifiers.push_rules(&feature.modifiers, ModifierSource::Feature(name), self);
        }
        modifiers.0.extend(temporary_modifiers.0);
        let honour = &self.rules.honour;
        let personal_modifiers = self
            .honour_at_level()
            .map(|honour_at_level| (honour_at_level, ModifierSource::Honour(honour_at_level.band(honour))));
        let company = self
            .company_honour()
            .map(|honour_at_level| (honour_at_level, ModifierSource::CompanyHonour(honour_at_level.band(honour))));
        for (honour_at_level, source) in personal_modifiers.into_iter().chain(company) {
            let roll_modifier = i64::from(honour_at_level.effects(honour).roll_modifier);
            modifiers.push(Stat::ToHit, roll_modifier, source);
            modifiers.push(Stat::Damage, roll_modifier, source);
            // A bonus to the roll is equivalent to a lower target number.
            modifiers.push(Stat::EverySave, -roll_modifier, source);
        }
        modifiers
    }
}
