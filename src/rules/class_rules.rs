//! The combined rules for a character's classes.

use std::collections::BTreeMap;

use super::{Ability, Alignment, AlignmentDirection, Class, ClassGroup, Curriculum, MultiClassRules, Rulebook, Scores};
use crate::base::{ClassGroupName, ClassName, Level, Result, Xp, text};
use crate::dice::Dice;

/// The combined rules for zero or more classes. An empty class list represents a non-levelled character.
#[derive(Debug)]
pub struct ClassRules {
    pub classes: Vec<(ClassName, Class)>,
    pub curriculum: Curriculum,
    pub adventuring: MultiClassRules,
    groups: Vec<ClassGroup>,
    non_levelled_thac0: i16,
    non_levelled_saves: [i16; 6],
}

impl ClassRules {
    pub(super) fn new(rulebook: &Rulebook, names: &[ClassName]) -> Self {
        let classes: Vec<(ClassName, Class)> =
            names.iter().filter_map(|name| Some((name.clone(), rulebook.classes.get(name)?.clone()))).collect();
        Self {
            curriculum: Curriculum::new(rulebook, classes.iter().map(|(_, class)| class)),
            adventuring: MultiClassRules::new(
                rulebook,
                classes.iter().map(|(_, class)| class.adventuring.clone()).collect(),
            ),
            groups: classes.iter().filter_map(|(_, class)| rulebook.groups.get(&class.group).cloned()).collect(),
            non_levelled_thac0: rulebook.non_levelled.thac0,
            non_levelled_saves: rulebook.non_levelled.saves,
            classes,
        }
    }

    /// Formats `classes` as `Fighter/Thief`, or `Non-levelled` if empty.
    pub fn format_label(classes: &[ClassName]) -> String {
        if classes.is_empty() {
            return "Non-levelled".to_owned();
        }
        text::join(classes.iter().map(|class| text::capitalise_first(class)), "/")
    }

    fn iter_classes(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter().map(|(_, class)| class)
    }

    /// Returns the lowest level cap among the classes, or 0 if there is no class.
    pub fn max_level(&self) -> Level {
        Level::new(self.iter_classes().map(|class| class.xp_by_level.len() as i64).min().unwrap_or(0))
    }

    /// Returns an error if `level` is out of range for these classes.
    pub fn check_level(&self, level: Level) -> Result<()> {
        let max_level = self.max_level();
        if self.classes.is_empty() {
            ensure!(level == Level::NONE, "A non-levelled character cannot have a level.");
            return Ok(());
        }
        let classes = text::with_article(&text::join(self.classes.iter().map(|(name, _)| name), "/"));
        ensure!(
            (Level::FIRST..=max_level).contains(&level),
            "The level of {classes} must be from 1 to {max_level}, not {level}."
        );
        Ok(())
    }

    /// Returns the minimum XP for `level`.
    pub fn xp_threshold(&self, level: Level) -> Xp {
        if level <= Level::FIRST {
            return Xp::ZERO;
        }
        let one_xp = Xp::new(1);
        self.iter_classes().filter_map(|class| level.look_up(&class.xp_by_level)).map(|xp| *xp - one_xp).sum::<Xp>()
            + one_xp
    }

    /// Returns the minimum XP for the level after `level`, or `None` at the level cap.
    pub fn next_xp_threshold(&self, level: Level) -> Option<Xp> {
        (level < self.max_level()).then(|| self.xp_threshold(level.next()))
    }

    /// Returns the best base THAC0 among the classes at `level`.
    pub fn thac0(&self, level: Level) -> i16 {
        self.iter_classes()
            .filter_map(|class| level.look_up(&class.thac0_by_level))
            .copied()
            .min()
            .unwrap_or(self.non_levelled_thac0)
    }

    /// Returns the best base value of each save among the class groups at `level`.
    pub fn saves(&self, level: Level) -> [i16; 6] {
        let rows = self.groups.iter().filter_map(|group| level.look_up(&group.saves_by_level)).copied();
        rows.reduce(|a, b| std::array::from_fn(|save_index| a[save_index].min(b[save_index])))
            .unwrap_or(self.non_levelled_saves)
    }

    /// Returns the class titles for `level`, joined with `/`.
    pub fn title(&self, level: Level) -> String {
        let titles = self.iter_classes().filter_map(|class| level.look_up(&class.titles));
        text::join(titles.filter(|title| !title.is_empty()), "/")
    }

    /// Returns the highest weapon slot count among the classes at `level`.
    pub fn weapon_slot_count(&self, level: Level) -> usize {
        let count_slots = |class: &Class| {
            usize::from(class.weapon_slots)
                + class.weapon_slot_levels.iter().filter(|slot_level| **slot_level <= level).count()
        };
        self.iter_classes().map(count_slots).max().unwrap_or(0)
    }

    /// Returns the best die added to the percentile of `ability` on level-up.
    pub fn ability_die(&self, ability: Ability) -> Option<Dice> {
        self.groups
            .iter()
            .filter_map(|group| group.ability_dice.get(&ability))
            .copied()
            .max_by_key(|dice| dice.twice_mean())
    }

    /// Returns the lowest level at which any of the classes can train without a school.
    pub fn self_taught_min_level(&self) -> Option<Level> {
        self.iter_classes().map(|class| class.self_taught_min_level).min()
    }

    /// Returns `true` if any of the classes passes courses without a roll.
    pub fn can_auto_pass_courses(&self) -> bool {
        self.iter_classes().any(|class| class.can_auto_pass_courses)
    }

    /// Returns `true` if any of the classes can specialise in a weapon.
    pub fn can_specialise(&self) -> bool {
        self.iter_classes().any(|class| class.can_specialise)
    }

    /// Returns `true` if any of the classes belongs to `group` and so qualifies for its awards.
    pub fn is_in_group(&self, group: &ClassGroupName) -> bool {
        self.iter_classes().any(|class| class.group == *group)
    }

    /// Returns the abilities that determine the class XP bonus. Empty for a multiclass character.
    pub fn bonus_abilities(&self) -> &[Ability] {
        match self.classes.as_slice() {
            [(_, class)] => &class.bonus_abilities,
            _ => &[],
        }
    }

    /// Returns the minimum score per ability that satisfies all the classes.
    pub fn min_scores(&self) -> BTreeMap<Ability, i64> {
        let mut minimums = BTreeMap::new();
        for class in self.iter_classes() {
            let multi_class_scores = class.multi_class_min_scores.iter().filter(|_| self.classes.len() > 1);
            for (ability, min) in class.min_scores.iter().chain(multi_class_scores) {
                let entry = minimums.entry(*ability).or_insert(0);
                *entry = i64::from(*min).max(*entry);
            }
        }
        minimums
    }

    /// Returns the alignments allowed by every class, or those of the first class if the intersection is empty.
    pub fn allowed_alignments(&self) -> Vec<Alignment> {
        let is_allowed =
            |class: &Class, alignment: &Alignment| class.alignments.is_empty() || class.alignments.contains(alignment);
        let intersect_first = |class_count: usize| -> Vec<Alignment> {
            Alignment::all()
                .into_iter()
                .filter(|alignment| self.iter_classes().take(class_count).all(|class| is_allowed(class, alignment)))
                .collect()
        };
        Some(intersect_first(usize::MAX))
            .filter(|intersection| !intersection.is_empty())
            .unwrap_or_else(|| intersect_first(1))
    }

    /// Returns the allowed non-evil alignments, or all allowed alignments if every one is evil.
    pub fn preferred_alignments(&self) -> Vec<Alignment> {
        let allowed_alignments = self.allowed_alignments();
        let preferred_alignments: Vec<Alignment> = allowed_alignments
            .iter()
            .copied()
            .filter(|alignment| alignment.axis_position(AlignmentDirection::Good) >= 0)
            .collect();
        if preferred_alignments.is_empty() { allowed_alignments } else { preferred_alignments }
    }

    /// Returns a non-blocking warning for each score below its minimum.
    pub fn get_score_warnings(&self, scores: &Scores) -> Vec<String> {
        let unmet_minimums = self.min_scores().into_iter().filter(|(ability, min)| scores[*ability].base() < *min);
        unmet_minimums
            .map(|(ability, min)| format!("The class normally requires {} {min} or more.", ability.name()))
            .collect()
    }

    /// Returns a non-blocking warning if the classes do not allow `alignment`.
    pub fn get_alignment_warning(&self, alignment: Alignment) -> Option<String> {
        let allowed_alignments = self.allowed_alignments();
        (!allowed_alignments.contains(&alignment)).then(|| match allowed_alignments.len() {
            ..=3 => format!("The class is usually {}.", text::join(allowed_alignments, " or ")),
            _ => format!("The class is not usually {alignment}."),
        })
    }
}
