//! Honour bands, their effects, and fame. The same rules apply to characters and companies.

use crate::base::{Fame, Honour, Level, text};
use crate::character::{CharacterView, Term};
use crate::dice::Dice;
use crate::rules::{Ability, HonourBand, HonourEffects, HonourRules, Rulebook, Scores};

/// An honour value and a level, which together determine the band.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HonourAtLevel {
    pub honour: Honour,
    pub level: Level,
}

/// Returns the minimum honour for the average, great and above-great bands at `level`.
pub fn compute_band_thresholds(rules: &HonourRules, level: Level) -> [Honour; 3] {
    [
        rules.dishonourable_below.evaluate(level),
        rules.great_min.evaluate(level),
        rules.great_max.evaluate(level) + Honour::new(1),
    ]
}

impl HonourAtLevel {
    /// Returns the band for this honour and level.
    pub fn band(self, rules: &HonourRules) -> HonourBand {
        let [average, great, above_great] = compute_band_thresholds(rules, self.level);
        match self.honour {
            honour if honour < average => HonourBand::Dishonourable,
            honour if honour < great => HonourBand::Average,
            honour if honour < above_great => HonourBand::Great,
            _ => HonourBand::AboveGreat,
        }
    }

    /// Returns the effects of the band.
    pub fn effects(self, rules: &HonourRules) -> HonourEffects {
        rules.get_effects(self.band(rules))
    }

    /// Computes the fame derived from honour plus `gained`, and its effects.
    pub fn compute_fame(self, rules: &HonourRules, gained_fame: Fame) -> FameEffects {
        let from_honour = Fame::new(self.honour.times(self.level.get()).get() / i64::from(rules.fame_divisor.max(1)));
        let fame = from_honour + gained_fame;
        let milestone = if fame >= rules.great_hero_min {
            Some("Great Hero")
        } else if fame >= rules.songs_min {
            Some("Sung of")
        } else {
            (self.level == Level::FIRST && (rules.notable_min..=rules.notable_max).contains(&fame)).then_some("Notable")
        };
        FameEffects {
            fame,
            from_honour,
            morale_modifier: -(fame.get().max(0) / i64::from(rules.fame_per_morale_point.max(1))),
            milestone,
        }
    }
}

/// A fame total and its effects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FameEffects {
    pub fame: Fame,
    pub from_honour: Fame,
    /// The modifier to the morale of intelligent enemies.
    pub morale_modifier: i64,
    pub milestone: Option<&'static str>,
}

impl FameEffects {
    /// Formats the milestone and the morale modifier, if any.
    pub fn format_summary(self) -> String {
        let morale =
            (self.morale_modifier != 0).then(|| format!("enemy morale {}", text::format_signed(self.morale_modifier)));
        text::join_with_dots(self.milestone.map(str::to_owned).into_iter().chain(morale))
    }
}

/// Returns the terms of a new character's honour. The caller clamps a negative sum to 0.
pub fn compute_starting_honour_terms(rules: &Rulebook, scores: &Scores, level: Level) -> Vec<Term> {
    if level > Level::FIRST {
        let [average, great, _] = compute_band_thresholds(&rules.honour, level);
        return vec![Term::new(
            format!("Midpoint of level {level}’s average band"),
            (average.get() + great.get() - 1) / 2,
        )];
    }
    let sum: i64 = scores.iter().map(|(_, score)| score.base()).sum();
    let charisma = scores[Ability::Charisma];
    vec![
        Term::new("Average of the seven scores", (2 * sum + 7) / 14),
        Term::new(format!("Charisma {}", charisma.base()), charisma.look_up(&rules.tables.starting_honour)),
    ]
}

impl CharacterView<'_> {
    /// Returns `None` if the honour rules are disabled or the character is non-levelled.
    pub fn honour_at_level(&self) -> Option<HonourAtLevel> {
        self.has_honour().then_some(HonourAtLevel { honour: self.state.honour, level: self.state.level })
    }

    /// Returns `None` if the character is not a company member or does not use honour.
    pub fn company_honour(&self) -> Option<HonourAtLevel> {
        self.company.filter(|_| self.has_honour())
    }

    /// Returns the sum of the effects of personal and company honour.
    pub fn honour_effects(&self) -> HonourEffects {
        let honour_sources = self.honour_at_level().into_iter().chain(self.company_honour());
        honour_sources
            .fold(HonourEffects::default(), |sum, honour_at_level| sum + honour_at_level.effects(&self.rules.honour))
    }

    /// Returns the die that honour adds to mastery and ability rolls.
    pub fn honour_die(&self) -> Option<Dice> {
        self.honour_at_level()
            .map(|honour_at_level| self.rules.tables.get_honour_die(honour_at_level.honour, honour_at_level.level))
    }

    /// Returns the character's fame and its effects.
    pub fn fame_effects(&self) -> Option<FameEffects> {
        self.honour_at_level()
            .map(|honour_at_level| honour_at_level.compute_fame(&self.rules.honour, self.state.fame_gained))
    }

    /// Returns a warning if the next level and its honour gain would change the band. `honour_override` is the GM's
    /// value for that gain.
    pub fn get_band_warning_with(&self, honour_override: Option<Honour>) -> Option<String> {
        let current_honour = self.honour_at_level()?;
        let next_honour = HonourAtLevel {
            level: current_honour.level.next(),
            honour: current_honour.honour + self.get_level_honour(honour_override),
        };
        let [current_band, next_band] =
            [current_honour, next_honour].map(|honour_at_level| honour_at_level.band(&self.rules.honour));
        (current_band != next_band).then(|| {
            let effects = next_honour.effects(&self.rules.honour).format_summary();
            format!(
                "Honour {} is {} now. At level {} it will be {}, which is {} and gives {effects}.",
                current_honour.honour,
                current_band.as_str(),
                next_honour.level,
                next_honour.honour,
                next_band.as_str(),
            )
        })
    }

    /// Returns the band change warning for the default honour gain.
    pub fn get_band_warning(&self) -> Option<String> {
        self.get_band_warning_with(None)
    }
}
