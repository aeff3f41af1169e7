//! The attack table, with the roll needed for each armour class.

use crate::base::text;
use crate::character::{Attack, CharacterView};
use crate::print::flow;
use crate::print::layouts::summaries;
use crate::print::row::Row;
use crate::print::styles::{BODY, COMPACT_MUTED, LABEL, STRONG};
use crate::print::table::{self, Column};
use crate::print::text_blocks::{self, PARAGRAPH_GAP};

/// Returns the armour classes that have a column, in print order: from 10 (unarmoured) to 0.
fn armour_classes() -> impl Iterator<Item = i64> {
    (0..=10).rev()
}

/// The columns of the attack table.
pub struct AttackTable {
    weapon: Column,
    to_hit: Column,
    damage: Column,
    damage_large: Column,
    rolls: Column,
}

impl AttackTable {
    pub fn new(width: f32) -> Self {
        let (to_hit, damage, damage_large, rolls) = if flow::is_narrow(width) {
            (Column::new("Hit", 22.0), Column::new("Damage", 42.0), Column::new("Large", 42.0), Column::new("", 154.0))
        } else {
            (
                Column::new("To hit", 32.0),
                Column::new("Damage", 44.0),
                Column::new("Large foe", 46.0),
                Column::new("", 209.0),
            )
        };
        let weapon = Column::new("Weapon", width - to_hit.width - damage.width - damage_large.width - rolls.width);
        Self { weapon, to_hit, damage, damage_large, rolls }
    }

    /// Lays out the section heading and the header row. `note` follows the heading's subtitle.
    pub fn layout_header(&self, note: &str, width: f32) -> Vec<Row> {
        let mut classes: Vec<String> = armour_classes().map(|class| class.to_string()).collect();
        classes[0].insert_str(0, "AC ");
        let mut cells = [&self.weapon, &self.to_hit, &self.damage, &self.damage_large]
            .map(|column| (column, column.build_header_cell()))
            .to_vec();
        cells.push((&self.rolls, table::build_spaced_cell(LABEL, &classes, self.rolls.width)));
        let subtitle = text::join_with_dots(["minimum d20 roll to hit each AC, with the bonus already included", note]);
        vec![text_blocks::layout_heading("Attacks", &subtitle, width), table::layout_header_row(cells)]
    }

    fn layout_row(&self, attack: &Attack) -> Row {
        let (title, notes) = (attack.title(), format!("  {}", attack.format_details().join(", ")));
        let rolls: Vec<String> = armour_classes().map(|class| attack.compute_target_roll(class).to_string()).collect();
        table::layout_row(vec![
            self.weapon.build_cell(&[(STRONG, &title), (COMPACT_MUTED, &notes)]),
            self.to_hit.build_cell(&[(BODY, &text::format_signed(attack.to_hit.value))]),
            self.damage.build_cell(&[(STRONG, &attack.format_damage())]),
            self.damage_large.build_cell(&[(BODY, &attack.format_large_damage())]),
            (&self.rolls, table::build_spaced_cell(BODY, &rolls, self.rolls.width)),
        ])
    }
}

/// Lays out the computed attacks, followed by the free-text weapons.
pub fn layout_attacks(view: &CharacterView<'_>, width: f32) -> Vec<Row> {
    let freeform = text::join_with_dots(summaries::filter_non_blank(&view.character.weapons));
    let freeform = text_blocks::layout_paragraph(&[(BODY, &freeform)], width);
    let attacks = view.compute_attacks();
    if attacks.is_empty() {
        return text_blocks::layout_section("Weapons", "", freeform, width);
    }
    let table = AttackTable::new(width);
    let has_range = attacks.iter().any(|attack| attack.range_feet.is_some());
    let range_penalty = if has_range { summaries::format_range_penalty(view.rules) } else { String::new() };
    let mut rows = table.layout_header(&range_penalty, width);
    rows.extend(attacks.iter().map(|attack| table.layout_row(attack)));
    if !freeform.is_empty() {
        rows.push(Row::new(PARAGRAPH_GAP));
        rows.extend(freeform);
    }
    rows
}
