//! The XP bonus, XP awards and the freeze.

use crate::base::{Level, Result, UnknownFields, Xp, check_range, limits, text};
use crate::character::entry::{Award, AwardBonus};
use crate::character::{CharacterView, HonourAtLevel, ShareFraction};
use crate::rules::{AwardRule, HonourBand, Stat};

/// One component of the XP bonus, whether or not it is earned.
#[derive(Clone, Debug, PartialEq)]
pub struct XpBonus {
    pub name: String,
    pub percent: i32,
    /// Why the bonus applies, or which requirement is unmet.
    pub explanation: String,
    /// Whether this is the Experience Bonus talent, which the player can toggle.
    pub is_talent: bool,
}

/// Returns `true` if `rule` is an unrestricted, unshared award of an arbitrary amount. Such an amount can be negative.
pub fn allows_penalty(rule: &AwardRule) -> bool {
    let is_plain_xp = rule.input_label.is_some() && rule.xp == Xp::new(1) && rule.unit_size.unwrap_or(1) == 1;
    is_plain_xp && !rule.is_shared && rule.group.is_none() && *rule.input_range().end() >= limits::MAX_AMOUNT
}

/// Returns one recipient's XP before bonuses. `input` is the value of the award's numeric input, and `share` applies
/// only to a shared award.
pub fn compute_base_award(rule: &AwardRule, input: i64, share: ShareFraction) -> Result<Xp> {
    if input < 0 && allows_penalty(rule) {
        return Ok(Xp::new(input));
    }
    let unit_count = match &rule.input_label {
        Some(label) => check_range(label, input, rule.input_range())
            .map(|()| input / i64::from(rule.unit_size.unwrap_or(1).max(1)))?,
        None => 1,
    };
    let total = rule.xp.times(unit_count);
    Ok(if rule.is_shared { Xp::new(share.apply_to(total.get())) } else { total })
}

impl CharacterView<'_> {
    fn compute_class_bonus(&self) -> XpBonus {
        let rules = &self.rules.experience;
        let (min_score, bonus_abilities) = (i64::from(rules.bonus_score), self.class_rules.bonus_abilities());
        let names = text::format_list(bonus_abilities.iter().map(|ability| ability.name()));
        let low_scores: Vec<String> = bonus_abilities
            .iter()
            .map(|ability| (ability.name(), self.state.scores[*ability].base()))
            .filter(|(_, score)| *score < min_score)
            .map(|(name, score)| format!("{name} is {score}"))
            .collect();
        let make_unearned =
            |explanation: String| XpBonus { name: "Class bonus".to_owned(), percent: 0, explanation, is_talent: false };
        if self.state.classes.len() > 1 {
            make_unearned("A multiclass character has no class bonus.".to_owned())
        } else if bonus_abilities.is_empty() {
            make_unearned("This class has no bonus for high scores.".to_owned())
        } else if low_scores.is_empty() {
            let explanation = format!("The class rewards {names} of {min_score} or more.");
            XpBonus {
                name: format!("{names} {min_score}+"),
                percent: rules.class_bonus_percent.into(),
                explanation,
                is_talent: false,
            }
        } else {
            let percent = text::format_signed(rules.class_bonus_percent);
            make_unearned(format!(
                "{percent}% requires {names} of {min_score} or more, and {}.",
                text::format_list(low_scores)
            ))
        }
    }

    fn compute_honour_bonus(&self, label: &str, honour_at_level: HonourAtLevel) -> XpBonus {
        let rules = &self.rules.honour;
        let (band, HonourAtLevel { honour, level }) = (honour_at_level.band(rules), honour_at_level);
        let great_range = format!("{} to {}", rules.great_min.evaluate(level), rules.great_max.evaluate(level));
        let explanation = match band {
            HonourBand::Great => format!("Honour {honour} is within level {level}’s great band, {great_range}."),
            _ => format!(
                "Honour {honour} is {}. {}% requires great honour: {great_range} at level {level}.",
                band.as_str(),
                text::format_signed(rules.great.xp_percent)
            ),
        };
        XpBonus {
            name: format!("{label} ({})", band.as_str()),
            percent: honour_at_level.effects(rules).xp_percent.into(),
            explanation,
            is_talent: false,
        }
    }

    /// Returns every XP bonus component. Those at 0% explain the unmet requirement.
    pub fn compute_xp_bonuses(&self) -> Vec<XpBonus> {
        if !self.is_levelled() {
            return Vec::new();
        }
        let talent = self.rules.experience.talent_percent;
        let talent = XpBonus {
            name: "Experience Bonus talent".to_owned(),
            percent: if self.character.has_xp_talent { talent.into() } else { 0 },
            explanation: format!("A talent that the GM may allow. It adds {talent}%."),
            is_talent: true,
        };
        let personal_bonus =
            self.honour_at_level().map(|honour_at_level| self.compute_honour_bonus("Honour", honour_at_level));
        let company =
            self.company_honour().map(|honour_at_level| self.compute_honour_bonus("Company’s honour", honour_at_level));
        let mut bonuses: Vec<XpBonus> =
            [Some(self.compute_class_bonus()), personal_bonus, company].into_iter().flatten().collect();
        for term in self.collect_modifiers().sum(Stat::XpBonus).terms {
            let (percent, explanation) =
                (term.amount.clamp(i16::MIN.into(), i16::MAX.into()) as i32, "From the house rules.".to_owned());
            bonuses.push(XpBonus { name: term.label, percent, explanation, is_talent: false });
        }
        bonuses.push(talent);
        bonuses
    }

    /// Returns the sum of [`Self::compute_xp_bonuses`].
    pub fn xp_bonus_percent(&self) -> i32 {
        self.compute_xp_bonuses().iter().map(|bonus| bonus.percent).sum()
    }

    /// Returns the XP required for the next level, or `None` at the level cap.
    pub fn next_xp_threshold(&self) -> Option<Xp> {
        self.class_rules.next_xp_threshold(self.state.level)
    }

    /// Returns `true` if the character has enough XP for the next level.
    pub fn has_xp_for_next_level(&self) -> bool {
        self.next_xp_threshold().is_some_and(|next_threshold| self.state.xp >= next_threshold)
    }

    /// Clamps an `xp` gain to the freeze limit of a character at `level`.
    pub(in crate::character) fn clamp_to_freeze(&self, xp: Xp, level: Level) -> Xp {
        let freeze = self.class_rules.next_xp_threshold(level).filter(|_| self.toggles.training);
        freeze.map_or(xp, |freeze| xp.min((freeze - self.state.xp).max(Xp::ZERO)))
    }

    /// Clamps a negative `xp` so that the total does not fall below the current level's threshold.
    pub(in crate::character) fn clamp_xp_penalty(&self, xp: Xp) -> Xp {
        let surplus = self.state.xp - self.class_rules.xp_threshold(self.state.level);
        xp.max(-surplus.max(Xp::ZERO))
    }

    /// Returns an error if `rule` is restricted to a class group that the character is not in.
    pub fn check_award(&self, rule: &AwardRule) -> Result<()> {
        self.check_classes()?;
        match rule.group.as_ref().filter(|group| !self.class_rules.is_in_group(group)) {
            Some(group) => Err(user_error!(
                "Only the {group} group can earn this award, and {} is not in it.",
                self.character.display_name()
            )),
            None => Ok(()),
        }
    }

    /// Builds an award with bonuses applied, clamped to the freeze. A negative `base` is a penalty, to which neither
    /// applies.
    pub fn build_award(&self, reason: &str, base: Xp) -> Result<Award> {
        self.check_classes()?;
        let base_entry = Award {
            reason: reason.trim().to_owned(),
            base,
            gained: base,
            bonuses: Vec::new(),
            lost: Xp::ZERO,
            session: None,
            unknown_fields: UnknownFields::new(),
        };
        if base < Xp::ZERO {
            return Ok(Award { gained: self.clamp_xp_penalty(base), ..base_entry });
        }
        let bonuses: Vec<AwardBonus> = self
            .compute_xp_bonuses()
            .into_iter()
            .filter(|bonus| bonus.percent != 0)
            .map(|XpBonus { name, percent, .. }| AwardBonus { name, percent, unknown_fields: UnknownFields::new() })
            .collect();
        let total = base.percent(100 + bonuses.iter().map(|bonus| bonus.percent).sum::<i32>()).max(Xp::ZERO);
        let gained_xp = self.clamp_to_freeze(total, self.state.level);
        Ok(Award { gained: gained_xp, bonuses, lost: total - gained_xp, ..base_entry })
    }
}
