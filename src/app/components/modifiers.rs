//! An editor for a list of stat modifiers.

use std::fmt;

use egui::Ui;
use strum::VariantArray;

use crate::app::widgets::{self, NumberField};
use crate::base::text;
use crate::character::Gear;
use crate::rules::{ModifierRule, Stat};

const MAX_BONUS: i64 = 999;
/// The stats that are listed first.
const COMMON_STATS: [Stat; 5] = [Stat::ArmourClass, Stat::ToHit, Stat::Damage, Stat::EverySave, Stat::Move];

#[derive(Clone, Copy, PartialEq)]
struct StatOption(Stat);

impl fmt::Display for StatOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.label())
    }
}

/// Shows the fields of a constant modifier to one stat, and any other `modifier` as text. The field has the bonus,
/// which is the negated amount where lower is better.
fn show_modifier_fields(ui: &mut Ui, number: usize, modifier: &mut ModifierRule) {
    let (&[stat], Some(amount), true) =
        (modifier.target_stats.as_slice(), modifier.flat_amount(), modifier.weapons.is_empty())
    else {
        ui.add(egui::Label::new(text::capitalise_first(&modifier.format_summary())).truncate());
        return;
    };
    let (mut option, mut bonus) = (StatOption(stat), stat.to_improvement(amount.into()));
    let is_bonus_changed = NumberField::new(&format!("Bonus of modifier {number}"), -MAX_BONUS..=MAX_BONUS)
        .with_width(48.0)
        .show(ui, &mut bonus);
    let other_stats = Stat::VARIANTS.iter().copied().filter(|stat| !COMMON_STATS.contains(stat));
    let options = COMMON_STATS.into_iter().chain(other_stats).map(StatOption);
    if widgets::show_combo_box(ui, &format!("Stat of modifier {number}"), &mut option, options) || is_bonus_changed {
        *modifier =
            ModifierRule::new_flat(&[option.0], i16::try_from(option.0.to_improvement(bonus)).unwrap_or(amount));
    }
    if stat.is_lower_better() && bonus != 0 {
        widgets::show_hint(ui, if bonus > 0 { "better" } else { "worse" });
    }
}

/// Shows a row for each of `modifiers`, and a button that adds one. Returns whether they changed.
pub fn show_modifiers_editor(ui: &mut Ui, modifiers: &mut Vec<ModifierRule>) -> bool {
    let (previous_modifiers, mut removed_index) = (modifiers.clone(), None);
    for (index, modifier) in modifiers.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            if widgets::show_icon_button(ui, "×", &format!("Remove modifier {}", index + 1)) {
                removed_index = Some(index);
            }
            show_modifier_fields(ui, index + 1, modifier);
        });
    }
    if let Some(index) = removed_index {
        modifiers.remove(index);
    }
    let add_button = ui.add_enabled(modifiers.len() < Gear::MAX_MODIFIERS, egui::Button::new("Add a modifier"));
    if add_button.on_hover_text("A positive number is a bonus, and a negative one a penalty.").clicked() {
        let is_unused = |stat: &Stat| !modifiers.iter().any(|modifier| modifier.target_stats.contains(stat));
        let stat = COMMON_STATS.into_iter().find(is_unused).unwrap_or(Stat::ToHit);
        modifiers.push(ModifierRule::new_flat(&[stat], if stat.is_lower_better() { -1 } else { 1 }));
    }
    *modifiers != previous_modifiers
}
