//! The trade and everyday abilities of a generated non-levelled character.

use std::ops::RangeInclusive;

use crate::base::{Gold, Points, Result, SageAbilityName, TradeName, limits};
use crate::character::entry::{PointsSource, PointsTarget};
use crate::character::{Character, CharacterView, Gear, TableRules};
use crate::dice::{Distribution, SeededRng};
use crate::rules::{Occupation, Rank, Rules, TemplateRow, Trade, Ware};

/// Rolls `ability_count` distinct everyday abilities and their points.
pub(super) fn roll_everyday_abilities(
    rules: &Rules,
    ability_count: usize,
    rng: &mut SeededRng,
) -> Vec<(SageAbilityName, Points)> {
    let mut candidates: Vec<&SageAbilityName> = rules.townsfolk.everyday_abilities.iter().collect();
    let mut abilities = Vec::new();
    while abilities.len() < ability_count && !candidates.is_empty() {
        let name = candidates.swap_remove(rng.next_index(candidates.len())).clone();
        abilities.push((name, Points::new(rng.roll_dice(rules.non_levelled.ability_points).value())));
    }
    abilities
}

/// A trade with its rolled rank and points.
#[derive(Clone, Debug)]
pub struct RolledTrade {
    pub name: TradeName,
    pub trade: Trade,
    rank: Rank,
    points: Points,
}

impl RolledTrade {
    /// Chooses one of `trades`, weighted by frequency.
    pub fn choose_trade<'a>(
        trades: &[(&'a TradeName, &'a Trade)],
        rng: &mut SeededRng,
    ) -> Option<(&'a TradeName, &'a Trade)> {
        let weights: Vec<f64> = trades.iter().map(|(_, trade)| f64::from(trade.frequency)).collect();
        rng.choose_weighted_index(&weights).and_then(|index| trades.get(index)).or(trades.first()).copied()
    }

    /// Returns the maximum points that any rank can roll.
    pub fn max_points(rules: &Rules) -> Points {
        let ranks = rules.townsfolk.ranks.iter().filter(|rank| rank.frequency > 0);
        Points::new(ranks.map(|rank| rank.points.max_roll().value()).max().unwrap_or(0))
    }

    /// Samples a rank and its points, conditioned on at least `min_points`. Equivalent to rejection sampling.
    pub fn roll_rank(
        rules: &Rules,
        trade: (&TradeName, &Trade),
        min_points: Points,
        rng: &mut SeededRng,
    ) -> Option<Self> {
        Self::roll_rank_within(rules, trade, min_points..=Self::max_points(rules), rng)
    }

    /// Samples a rank and its points, conditioned on `points_range`. Returns `None` if no rank can roll such points.
    pub fn roll_rank_within(
        rules: &Rules,
        (name, trade): (&TradeName, &Trade),
        points_range: RangeInclusive<Points>,
        rng: &mut SeededRng,
    ) -> Option<Self> {
        let (mut outcomes, mut weights) = (Vec::new(), Vec::new());
        for rank in &rules.townsfolk.ranks {
            let distribution = Distribution::from_constant(0).add_dice(rank.points);
            for total in
                distribution.min().max(points_range.start().get())..=distribution.max().min(points_range.end().get())
            {
                outcomes.push((rank, Points::new(total)));
                weights.push(f64::from(rank.frequency) * distribution.probability_of(total));
            }
        }
        let (rank, points) = *outcomes.get(rng.choose_weighted_index(&weights)?)?;
        Some(Self { name: name.clone(), trade: trade.clone(), rank: rank.clone(), points })
    }

    /// Applies the trade's points, role and appearance to `character`, with a chance of one everyday ability.
    pub(super) fn apply_to(
        &self,
        character: &mut Character,
        table_rules: TableRules<'_>,
        rng: &mut SeededRng,
    ) -> Result<()> {
        let rules = table_rules.rules;
        let odds = usize::from(rules.townsfolk.everyday_ability_odds);
        let everyday_count = usize::from(odds > 0 && rng.next_index(odds) == 0);
        let mut gains = vec![(PointsTarget::Study(self.trade.study.clone()), self.points, PointsSource::Instruction)];
        for (name, points) in roll_everyday_abilities(rules, everyday_count, rng) {
            gains.push((PointsTarget::Ability(name), points, PointsSource::Progenitor));
        }
        for (target, points, source) in gains {
            let entry = table_rules.view(character).build_points_entry(target, points, source, "", false)?;
            character.journal.append_entry(entry);
        }
        character.role = self.rank.format_role(&self.name);
        character.appearance.clone_from(&self.trade.appearance);
        Ok(())
    }

    /// Infers the trade and rank of a non-levelled character from its studies, its role and its template `row`.
    pub(super) fn from_character(view: &CharacterView<'_>, row: Option<&TemplateRow>) -> Option<Self> {
        let role = view.character.role.to_lowercase();
        let is_named = |name: &TradeName| {
            let occupation = row.map(|row| &row.occupation);
            role.ends_with(&name.to_lowercase())
                || matches!(occupation, Some(Occupation::Trade { alternatives }) if alternatives.contains(name))
        };
        let trades = view.rules.iter_available_trades().filter(|_| !view.is_levelled());
        let candidates = trades.filter_map(|(name, trade)| Some((name, trade, *view.state.studies.get(&trade.study)?)));
        let (name, trade, points) =
            candidates.max_by_key(|(name, trade, points)| (is_named(name), *points, trade.frequency))?;
        let ranks = view.rules.townsfolk.ranks.iter().filter(|rank| rank.points.min_roll().value() <= points.get());
        let rank = ranks.max_by_key(|rank| rank.points.min_roll().value())?;
        Some(Self { name: name.clone(), trade: trade.clone(), rank: rank.clone(), points })
    }

    /// Scales `rolled_gold` by the wealth of the trade and the rank, rounding up.
    pub(super) fn scale_gold(&self, rolled_gold: Gold) -> Gold {
        let factor = u128::from(self.trade.wealth_percent) * u128::from(self.rank.wealth_percent);
        let amount = (u128::from(rolled_gold.get().unsigned_abs()) * factor).div_ceil(100 * 100);
        Gold::new(i64::try_from(amount).unwrap_or(i64::MAX).min(limits::MAX_AMOUNT))
    }

    /// Returns the trade's stock in the rank's quantities.
    pub(super) fn list_stock(&self, rules: &Rules) -> Vec<Gear> {
        let build_gear = |ware: &Ware| {
            let count = (u32::from(ware.count) * u32::from(self.rank.stock_percent)).div_ceil(100);
            if let Some((name, item)) = rules.items.get_key_value(ware.name.as_str()) {
                return Gear::from_item(name, item, count);
            }
            let value = ware.unit_gold.map(|gold| Gold::new(gold.into()).into());
            Gear { name: ware.name.clone(), count, value, ..Gear::default() }
        };
        self.trade.stock.iter().map(build_gear).filter(|gear| gear.count > 0).collect()
    }

    /// Rolls the years spent reaching the rank.
    pub(super) fn roll_years(&self, rng: &mut SeededRng) -> i64 {
        rng.roll_dice(self.rank.years).value()
    }
}
