//! The columns of a character table, shared by export and import.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::qualifiers;
use crate::base::{StudyName, text};
use crate::exchange::tables::{ColumnSchema, Table, cells};
use crate::rules::{Ability, Rules};

/// Declares each simple column with its export header, followed by the aliases accepted on import.
macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident: $header:literal $(, $alias:literal)*;)*) => {
        /// The kind of data in a column of a character table.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Column {
            $($(#[$doc])* $name,)*
            Score(Ability),
            Percentile(Ability),
            /// The points in a study.
            Study(StudyName),
            /// The points that a study has in one subject.
            Subject(StudyName, String),
        }

        const SIMPLE_COLUMNS: &[(Column, &[&str])] = &[$((Column::$name, &[$header $(, $alias)*])),*];

        impl fmt::Display for Column {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$name => f.write_str($header),)*
                    Self::Score(ability) => f.write_str(ability.code()),
                    Self::Percentile(ability) => write!(f, "{} percentile", ability.code()),
                    Self::Study(study) => f.write_str(study),
                    Self::Subject(study, subject) => write!(f, "{study} ({subject})"),
                }
            }
        }
    };
}

columns! {
    Name: "name", "character", "character name", "char", "char name", "pc name", "npc name", "full name", "who", "hero";
    Class: "class", "classes", "character class", "class and level", "class level", "class lvl", "level and class", "level class", "profession";
    Level: "level", "lvl", "lv", "lev", "character level", "current level";
    Xp: "XP", "experience", "exp", "experience points", "xp total", "total xp", "current xp", "ep", "eps";
    Npc: "NPC", "is npc", "pc npc", "pc or npc";
    Race: "race", "species", "ancestry";
    Pronouns: "pronouns", "pronoun";
    Alignment: "alignment", "align", "al";
    /// Maximum hit points, or `current/max` in one cell. If the table also has a maximum column, this is the current
    /// value.
    HitPoints: "hit points", "hp", "hits", "health", "hps", "hp current max", "hp cur max";
    MaxHitPoints: "maximum hit points", "max hp", "hp max", "maximum hp", "hp maximum", "max hit points", "hit points max", "hit points maximum", "total hp", "hp total", "full hp";
    CurrentHitPoints: "current hit points", "current hp", "hp current", "cur hp", "curr hp", "hp now", "hp left", "hit points current", "hit points now", "remaining hp";
    Honour: "honour", "honor", "hon";
    Fame: "fame";
    Talent: "XP talent", "talent";
    Fields: "chosen fields", "chosen field", "fields", "field", "sage field", "sage fields", "field of knowledge";
    Studies: "chosen studies", "chosen study", "studies", "study", "sage study", "sage studies";
    Dabbled: "dabbled studies", "dabbled", "dabbles";
    Subjects: "subjects", "subject", "concentrations", "concentration";
    SingleAbilities: "single abilities", "single ability";
    Skills: "skills", "skill";
    Tags: "tags", "tag", "labels";
    Manner: "manner", "personality", "quirk";
    Looks: "looks", "appearance";
    Player: "player", "player name", "players name", "played by", "owner";
    Group: "group", "party", "faction", "unit";
    Town: "town";
    Role: "role", "job", "occupation", "trade";
    Status: "status", "character status", "dead or alive";
    /// A yes/no alternative to the status column.
    Dead: "dead", "deceased", "is dead";
    Henchman: "henchman", "is henchman";
    ArmourClass: "armour class", "armor class", "ac";
    Gold: "gold", "gp", "money", "purse", "coins", "cash", "gold pieces", "wealth";
    Platinum: "platinum", "pp", "platinum pieces";
    /// `EP` denotes electrum or XP, depending on the table's other columns.
    Electrum: "electrum", "electrum pieces";
    Silver: "silver", "sp", "silver pieces";
    Copper: "copper", "cp", "copper pieces";
    Weapons: "weapons", "weapon", "arms", "main weapon", "melee weapon", "missile weapon", "ranged weapon";
    Proficiencies: "proficiencies", "proficiency", "weapon proficiencies", "weapon proficiency", "proficient";
    Specialisation: "specialisation", "specialization", "specialised", "specialized";
    Armour: "armour", "armor", "armour worn", "armor worn", "shield";
    Gear: "gear", "equipment", "items", "item", "inventory", "possessions", "magic items", "kit";
    WornGear: "worn gear", "worn", "gear worn", "worn items", "items worn";
    CarriedGear: "carried gear", "carried", "gear carried", "carried items", "items carried", "backpack";
    StoredGear: "stored gear", "stored", "gear stored", "stored items", "items stored", "stored equipment", "storage";
    Spells: "spells", "spell", "spells known", "known spells", "spellbook", "spell list";
    Notes: "notes", "note", "comments", "comment", "remarks", "background", "backstory", "bio", "description";
    GmNotes: "GM’s notes", "gm notes", "gm note", "dm notes", "dms notes", "dm note", "gm only", "dm only";
    Secret: "secret", "secrets", "motive", "motives", "secret or motive";
}

impl Column {
    /// Returns every column except the studies, in export order.
    pub fn fixed_columns() -> Vec<Self> {
        let mut columns = Vec::new();
        for (column, _) in SIMPLE_COLUMNS {
            if *column == Self::HitPoints {
                columns.extend(Ability::ALL.map(Self::Score));
            }
            columns.push(column.clone());
        }
        columns.extend(Ability::ALL.map(Self::Percentile));
        columns
    }

    /// Returns the header written on export.
    pub(super) fn header(&self) -> String {
        match self {
            Self::Xp | Self::Npc | Self::Talent => self.to_string().to_lowercase(),
            _ => self.to_string(),
        }
    }

    /// Returns `true` if numbered headers such as `Weapon 1` and `Weapon 2` both map to this column.
    pub(super) fn is_list(&self) -> bool {
        use Column::{Armour, Fields, Gear, Notes, Proficiencies, Skills, Spells, Studies, Tags, Weapons};
        matches!(self, Fields | Studies | Skills | Tags | Weapons | Proficiencies | Armour | Gear | Spells | Notes)
    }
}

fn normalise_header(header: &str) -> String {
    text::normalise_name(&header.replace('%', "percentile"))
}

/// Maps header text to columns for a given set of rules.
pub struct HeaderMap {
    rules: Rules,
    by_key: HashMap<String, Column>,
}

impl HeaderMap {
    pub fn new(rules: &Rules) -> Self {
        let mut by_key = HashMap::new();
        // Later insertions overwrite earlier ones, so a study never shadows the header of a fixed column.
        for (alias, canonical) in &rules.aliases {
            if let Some((study, _)) = rules.studies.get_key_value(canonical.as_str()) {
                by_key.insert(normalise_header(alias), Column::Study(study.clone()));
            }
        }
        for study in rules.studies.keys() {
            by_key.insert(normalise_header(&study.replace("Armour", "Armor")), Column::Study(study.clone()));
            by_key.insert(normalise_header(study), Column::Study(study.clone()));
        }
        for (column, headers) in SIMPLE_COLUMNS {
            by_key.extend(headers.iter().map(|header| (normalise_header(header), column.clone())));
        }
        for ability in Ability::ALL {
            for name in [ability.code(), ability.name()] {
                by_key.insert(normalise_header(name), Column::Score(ability));
                by_key.insert(normalise_header(&format!("{name} score")), Column::Score(ability));
                for header in [format!("{name} %"), format!("% {name}"), format!("exceptional {name}")] {
                    by_key.insert(normalise_header(&header), Column::Percentile(ability));
                }
            }
        }
        Self { rules: rules.clone(), by_key }
    }

    fn find_exact(&self, heading: &str) -> Option<Column> {
        let find = |header: &str| self.by_key.get(&normalise_header(header)).cloned();
        find(heading).or_else(|| find(&qualifiers::expand_abbreviations(heading)))
    }

    /// Returns the column that `header` names, if it also marks that column as private: `Alignment (secret)`.
    fn parse_private_header(&self, header: &str) -> Option<Column> {
        self.find_exact(&qualifiers::strip_private_marker(header)?)
    }

    /// Returns `true` if `header` is a synonym of public or private notes, so its cells need no label.
    pub(super) fn is_notes_header(&self, header: &str) -> bool {
        matches!(
            self.parse_private_header(header).or_else(|| self.parse_header(header)),
            Some(Column::Notes | Column::GmNotes | Column::Secret)
        )
    }

    fn parse_qualified_header(&self, name: &str, qualifier: &str) -> Option<Column> {
        let column = self.find_exact(name)?;
        let is_field = matches!(column, Column::Study(_) | Column::Studies) && self.rules.find_field(qualifier).is_ok();
        if is_field || self.find_exact(qualifier).as_ref() == Some(&column) {
            return Some(column);
        }
        qualifiers::apply_qualifier(&column, qualifier).or_else(|| match column {
            Column::Study(study) if self.has_subjects(&study) => Some(Column::Subject(study, qualifier.to_owned())),
            _ => None,
        })
    }

    /// Returns the study that `name` refers to, in any spelling accepted in a header.
    pub(in crate::exchange) fn find_study(&self, name: &str) -> Option<StudyName> {
        match self.find_exact(name) {
            Some(Column::Study(study)) => Some(study),
            _ => None,
        }
    }

    pub(in crate::exchange) fn has_subjects(&self, study: &StudyName) -> bool {
        self.rules.studies.get(study).is_some_and(|study| study.subject_rule.is_some())
    }
}

/// Decides from the other columns whether `EP` and `PP` are coins. They also abbreviate experience points and pick
/// pockets.
fn resolve_coin_abbreviations(table: &mut Table<Column>) {
    for index in 0..table.columns.len() {
        let key = text::normalise_name(&table.columns[index].header);
        let has_other = |expected: &[Column]| {
            let mut other_columns = table.columns.iter().enumerate().filter(|(other_index, _)| *other_index != index);
            other_columns.any(|(_, other)| other.kind.as_ref().is_some_and(|meaning| expected.contains(meaning)))
        };
        let (meaning, alternatives) = match key.as_str() {
            "ep" if has_other(&[Column::Xp, Column::Platinum, Column::Silver, Column::Copper]) => {
                (Some(Column::Electrum), None)
            }
            "ep" if has_other(&[Column::Gold]) => (None, Some("electrum or XP")),
            "pp" if !has_other(&[Column::Gold, Column::Silver, Column::Copper]) => {
                (None, Some("platinum or something else"))
            }
            _ => continue,
        };
        let name = table.column_name(index);
        table
            .warnings
            .extend(alternatives.map(|text| format!("{name} could be {text}. Choose its meaning to import it.")));
        table.columns[index].kind = meaning;
    }
}

impl ColumnSchema for HeaderMap {
    type Column = Column;

    fn parse_header(&self, header: &str) -> Option<Column> {
        let exact = self.find_exact(header);
        if !matches!(exact, Some(Column::Study(_) | Column::Secret)) && self.parse_private_header(header).is_some() {
            return Some(Column::GmNotes);
        }
        if exact.is_some() {
            return exact;
        }
        if let (name, Some(qualifier)) = cells::split_brackets(header) {
            return self.parse_qualified_header(name, qualifier);
        }
        let key = normalise_header(header);
        let study = ["points", "pts"].iter().find_map(|suffix| self.find_study(key.strip_suffix(suffix)?));
        let find_unnumbered = || self.find_exact(key.trim_end_matches(|ch: char| ch.is_ascii_digit()));
        study.map(Column::Study).or_else(|| find_unnumbered().filter(Column::is_list))
    }

    fn identifies_header(&self, columns: &BTreeSet<Column>) -> bool {
        columns.contains(&Column::Class) || (columns.contains(&Column::Role) && columns.contains(&Column::Level))
    }

    fn columns(&self) -> Vec<Column> {
        Column::fixed_columns().into_iter().chain(self.rules.studies.keys().cloned().map(Column::Study)).collect()
    }

    fn refine_mapping(&self, table: &mut Table<Column>) {
        resolve_coin_abbreviations(table);
        for index in 0..table.columns.len() {
            let is_number = |cell: &str| cells::parse_integer(cells::split_brackets(cell).0, false).is_ok();
            let starts_with_digit = |cell: &str| cell.starts_with(|ch: char| ch.is_ascii_digit());
            let values: Vec<&str> = table.non_empty_cells(index).filter(|cell| !cells::is_blank(cell)).collect();
            let is_text = || !values.iter().any(|cell| starts_with_digit(cell));
            let (column_kind, warning) = match &table.columns[index].kind {
                _ if values.is_empty() => continue,
                Some(Column::Study(_)) if is_text() => {
                    (Column::Notes, "contains text instead of points, so it was imported as notes")
                }
                // The qualifier is not a subject, so it may mark the text as private.
                Some(Column::Subject(..)) if is_text() => {
                    (Column::GmNotes, "contains text instead of points, so it was imported as GM’s notes")
                }
                Some(Column::Name)
                    if text::normalise_name(&table.columns[index].header) == "char"
                        && values.iter().all(|cell| is_number(cell)) =>
                {
                    (Column::Score(Ability::Charisma), "contains numbers, so it was imported as Charisma")
                }
                Some(Column::Armour) if values.iter().all(|cell| is_number(cell)) => {
                    (Column::ArmourClass, "contains numbers, so it was imported as AC")
                }
                _ => continue,
            };
            table.warnings.push(format!("{} {warning}.", table.column_name(index)));
            table.columns[index].kind = Some(column_kind);
        }
    }
}
