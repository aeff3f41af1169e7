//! The kinds of table that can be imported into the house rules, and their columns.

use std::collections::BTreeSet;
use std::fmt;

use strum::VariantArray;

use crate::base::text;
use crate::exchange::tables::{ColumnSchema, Table, cells};

/// The kind of rule that a table lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, clap::ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum RuleTableKind {
    Skills,
    Weapons,
    /// Goods, or armour if the row has an AC.
    Gear,
    Spells,
    #[strum(serialize = "sage abilities")]
    Abilities,
}

/// The kind of data in a column of a rule table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Column {
    Name,
    Description,
    Price,
    Weight,
    Pack,
    Damage,
    DamageLarge,
    Range,
    Shots,
    Hands,
    Uses,
    Ammunition,
    ArmourClass,
    ArmourBonus,
    MoveCap,
    Ability,
    MasteryDie,
    Difficulty,
    List,
    Level,
    Duration,
    Area,
    CastingTime,
    Save,
    Reverse,
    Healing,
    Study,
    Status,
}

impl Column {
    /// Returns the canonical header, followed by its accepted aliases.
    fn headers(self) -> &'static [&'static str] {
        match self {
            Self::Name => &[
                "name",
                "skill",
                "weapon",
                "item",
                "gear",
                "armour",
                "armor",
                "spell",
                "spell name",
                "sage ability",
                "weapon name",
                "weapon type",
                "item name",
                "armour type",
                "armor type",
                "skill name",
            ],
            Self::Description => &["what it does", "does", "about", "description", "effect", "notes", "summary"],
            Self::Price => &["price", "cost", "fee", "gp", "value", "course cost", "course fee"],
            Self::Weight => &["weight", "wt", "lb", "lbs", "pounds", "encumbrance", "enc"],
            Self::Pack => &["pieces", "pack", "quantity", "qty"],
            Self::Damage => &[
                "damage",
                "dmg",
                "damage s m",
                "dmg s m",
                "damage vs s m",
                "s m",
                "damage small",
                "dmg sm md",
                "damage sm md",
                "damage small medium",
                "damage vs small or medium",
                "damage vs s or m",
            ],
            Self::DamageLarge => &[
                "damage to large",
                "damage large",
                "damage l",
                "dmg l",
                "damage vs l",
                "vs l",
                "large",
                "l",
                "dmg lg",
                "damage lg",
                "dmg large",
                "damage vs large",
            ],
            Self::Range => &["range", "range increment", "rng"],
            Self::Shots => &["shots", "rate of fire", "rof", "fire rate", "shots per round"],
            Self::Hands => &["hands", "two handed"],
            Self::Uses => &["uses", "use", "attack"],
            Self::Ammunition => &["ammunition", "ammo"],
            Self::ArmourClass => &["armour class", "armor class", "ac", "ac rating"],
            Self::ArmourBonus => {
                &["AC bonus", "armour bonus", "armor bonus", "ac adjustment", "ac modifier", "effect on ac"]
            }
            Self::MoveCap => &["move", "move cap", "max move", "movement"],
            Self::Ability => &["ability", "relevant ability", "stat", "attribute"],
            Self::MasteryDie => &["mastery die", "mastery", "die"],
            Self::Difficulty => &["difficulty", "difficulty modifier", "course difficulty", "modifier"],
            Self::List => &["list", "spell list", "class", "caster"],
            Self::Level => &["level", "spell level", "lvl"],
            Self::Duration => &["duration"],
            Self::Area => &["area", "area of effect", "aoe"],
            Self::CastingTime => &["casting time", "casting", "cast time"],
            Self::Save => &["save", "saving throw"],
            Self::Reverse => &["reverse", "reversed"],
            Self::Healing => &["healing", "heals"],
            Self::Study => &["study", "sage study"],
            Self::Status => &["status", "rank", "tier"],
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.headers().first().copied().unwrap_or_default())
    }
}

impl RuleTableKind {
    /// Returns the columns that apply to this kind of table.
    pub fn columns(self) -> &'static [Column] {
        use Column as C;
        match self {
            Self::Skills => &[C::Name, C::Ability, C::MasteryDie, C::Price, C::Difficulty, C::Description],
            Self::Weapons => &[
                C::Name,
                C::Damage,
                C::DamageLarge,
                C::Price,
                C::Weight,
                C::Range,
                C::Shots,
                C::Hands,
                C::Uses,
                C::Ammunition,
                C::Description,
            ],
            Self::Gear => {
                &[C::Name, C::Price, C::Weight, C::Pack, C::ArmourClass, C::ArmourBonus, C::MoveCap, C::Description]
            }
            Self::Spells => &[
                C::Name,
                C::List,
                C::Level,
                C::Range,
                C::Duration,
                C::Area,
                C::CastingTime,
                C::Save,
                C::Damage,
                C::Healing,
                C::Description,
                C::Reverse,
            ],
            Self::Abilities => &[C::Name, C::Study, C::Status, C::Description],
        }
    }

    /// Infers the kind of `table` from its headers.
    pub fn from_table(table: &Table<Column>) -> Self {
        let has_any = |columns: &[Column]| table.column_kinds().any(|column| columns.contains(column));
        let has_header =
            |key: &str| table.columns.iter().any(|column| text::normalise_name(&column.header).starts_with(key));
        let has_spell_statistics = has_any(&[Column::CastingTime, Column::Duration, Column::Save])
            && has_any(&[Column::Range, Column::Area])
            && !has_any(&[Column::Price, Column::Weight]);
        if has_header("spell") || has_spell_statistics && !has_header("weapon") {
            Self::Spells
        } else if has_any(&[Column::Damage]) && (has_header("weapon") || !has_any(&[Column::Level])) {
            Self::Weapons
        } else if has_any(&[Column::ArmourClass, Column::ArmourBonus]) {
            Self::Gear
        } else if has_any(&[Column::Study, Column::Status]) {
            Self::Abilities
        } else if has_any(&[Column::MasteryDie, Column::Ability, Column::Difficulty]) || has_header("skill") {
            Self::Skills
        } else if has_any(&[Column::Level, Column::List]) {
            Self::Spells
        } else {
            Self::Gear
        }
    }
}

/// Maps headers to columns for one kind of table, or for every kind if it is `None`.
pub struct HeaderMap(pub Option<RuleTableKind>);

impl ColumnSchema for HeaderMap {
    type Column = Column;

    fn parse_header(&self, header: &str) -> Option<Column> {
        let find_column = |header: &str| {
            let key = text::normalise_name(header);
            Column::VARIANTS
                .iter()
                .copied()
                .find(|known_column| known_column.headers().iter().any(|alias| text::normalise_name(alias) == key))
        };
        // Ignore a bracketed unit only if it is one that the values are parsed in.
        let column = find_column(header).or_else(|| {
            let (name, unit) = cells::split_brackets(header);
            match (find_column(name)?, text::normalise_name(unit?).as_str()) {
                (column @ Column::Price, "gp")
                | (column @ Column::Weight, "lb" | "lbs" | "pounds")
                | (column @ (Column::Range | Column::MoveCap), "ft" | "feet") => Some(column),
                _ => None,
            }
        })?;
        let column =
            if column == Column::Ability && self.0 == Some(RuleTableKind::Abilities) { Column::Name } else { column };
        self.columns().contains(&column).then_some(column)
    }

    fn identifies_header(&self, columns: &BTreeSet<Column>) -> bool {
        columns.contains(&Column::Name) || columns.contains(&Column::Study)
    }

    fn columns(&self) -> Vec<Column> {
        self.0.map_or(Column::VARIANTS, RuleTableKind::columns).to_vec()
    }
}
