//! The persisted character model: the journal and the non-journal fields.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Area, AttributePool, CharacterStatus, Effect, Gear, Journal, KnownSpell, State, UsedPower};
use crate::base::{
    Ancestry, EncodedImage, Error, HitPoints, Honour, Points, Result, SageAbilityName, StudyName, UnknownFields,
    check_range, is_default, limits, stable_hash, text,
};
use crate::dice::SeededRng;
use crate::portrait::Face;
use crate::rules::{Attribute, Choices, ClassRules, Status};

/// A character ID that is stable across files, so that a newer copy is recognised as an update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharacterId(u64);

impl CharacterId {
    /// Generates an ID, hashing in `description` so that two characters from the same seed differ.
    pub fn new(rng: &mut SeededRng, description: &str) -> Self {
        Self(stable_hash(rng.next_u64(), description.as_bytes()))
    }

    /// Derives a new ID from `salt`, for a copy of the character.
    #[must_use]
    pub fn derive_copy_id(self, salt: usize) -> Self {
        Self(stable_hash(self.0, format!("copy {salt}").as_bytes()))
    }
}

impl From<CharacterId> for u64 {
    fn from(id: CharacterId) -> Self {
        id.0
    }
}

impl fmt::Display for CharacterId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for CharacterId {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        u64::from_str_radix(text, 16).map(Self).map_err(|_| parse_error!("an ID must be 16 hexadecimal digits"))
    }
}

impl_string_serde!(CharacterId, "16 hexadecimal digits", |id| id);

/// A named subdivision of a study, such as a period of history.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Subject {
    pub name: String,
    /// The points in this subject. Used only if the study's points are divided.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Points,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

/// A custom sage ability that the player has added to a study.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CustomAbility {
    pub study: StudyName,
    pub status: Status,
    pub name: SageAbilityName,
    /// The player's description of the ability.
    #[serde(rename = "does", default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(flatten)]
    pub unknown_fields: UnknownFields,
}

macro_rules! define_character {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        /// A character: a journal and the fields stored alongside it.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        pub struct Character {
            pub id: CharacterId,
            pub name: String,
            $($(#[$doc])* #[serde(default, skip_serializing_if = "is_default")] pub $field: $type,)*
            pub journal: Journal,
            #[serde(default, skip_serializing_if = "is_default")]
            pub ancestry: Ancestry,
            #[serde(flatten)]
            pub unknown_fields: UnknownFields,
        }

        impl Character {
            /// Creates a character with all other fields set to their defaults.
            pub fn new(id: CharacterId, name: String, journal: Journal) -> Self {
                let (ancestry, unknown_fields) = Default::default();
                Self { id, name, journal, ancestry, unknown_fields, $($field: Default::default(),)* }
            }

            /// Returns `true` if `other` differs in nothing but its journal, inventory and ancestry.
            pub(crate) fn has_same_fields(&self, other: &Self) -> bool {
                (&self.name, &self.unknown_fields) == (&other.name, &other.unknown_fields)
                    $(&& (stringify!($field) == "gear" || self.$field == other.$field))*
            }
        }
    };
}

define_character! {
    race: String,
    /// Free text, such as "she/her".
    pronouns: String,
    /// The group that the character belongs to, such as a town watch.
    group: String,
    /// The town that the character's group is in.
    town: String,
    /// The character's role in the group, such as sergeant.
    role: String,
    /// The player's name.
    player: String,
    /// A character whose hit points are at the death threshold is dead regardless of this value.
    status: CharacterStatus,
    /// Whether the character takes half a share of divided awards and treasure.
    #[serde(rename = "henchman")]
    is_henchman: bool,
    /// A short description of appearance.
    #[serde(rename = "looks")]
    appearance: String,
    /// A one-line mannerism.
    manner: String,
    age: Option<u16>,
    height_inches: Option<u16>,
    /// Body weight, in pounds.
    weight_pounds: Option<u16>,
    notes: String,
    /// GM-only notes. Excluded from exports and printing unless requested.
    gm_notes: String,
    /// A secret or motive, for the GM alone.
    secret: String,
    tags: Vec<String>,
    /// Whether the character has the Experience Bonus talent.
    #[serde(rename = "talent")]
    has_xp_talent: bool,
    /// Current damage, in hit points.
    wounds: HitPoints,
    /// Free-text conditions, such as "Poisoned".
    conditions: Vec<String>,
    /// Temporary effects, which last until they are removed or the character rests.
    effects: Vec<Effect>,
    /// The daily powers used since the last rest.
    used_powers: Vec<UsedPower>,
    /// A manual override for the calculated AC.
    #[serde(rename = "armour_class")]
    armour_class_override: Option<i32>,
    rerolls_used: u8,
    /// Planned choices for future levels.
    plan: Choices,
    subjects: BTreeMap<StudyName, Vec<Subject>>,
    #[serde(rename = "own_abilities")]
    custom_abilities: Vec<CustomAbility>,
    attributes: BTreeMap<Attribute, AttributePool>,
    areas: Vec<Area>,
    /// Free-text weapons, which have no stats in the rules.
    weapons: Vec<String>,
    gear: Vec<Gear>,
    known_spells: Vec<KnownSpell>,
    /// Free-text spells, which do not count toward any spell list.
    spells: Vec<String>,
    /// Free-text powers.
    powers: Vec<String>,
    /// A picture, which is shown instead of the face.
    portrait: Option<EncodedImage>,
    face: Option<Arc<Face>>,
}

impl Character {
    /// Creates a character with a placeholder journal, which
    /// [`Blueprint::assemble_character`](super::Blueprint::assemble_character) replaces.
    pub fn new_blank(id: CharacterId, name: String) -> Self {
        Self::new(id, name, Journal::new(super::Blueprint::default().build_created_entry(Honour::ZERO)))
    }

    /// Returns the state computed from the journal.
    pub fn state(&self) -> &State {
        self.journal.state()
    }

    /// Returns the name with whitespace collapsed, or "Unnamed" if it is empty.
    pub fn display_name(&self) -> String {
        let name = text::join(self.name.split_whitespace(), " ");
        if name.is_empty() { "Unnamed".to_owned() } else { name }
    }

    /// Formats as `Thief 4`, or `Non-levelled`.
    pub fn format_class_and_level(&self) -> String {
        let State { classes, level, .. } = self.state();
        if classes.is_empty() {
            ClassRules::format_label(classes)
        } else {
            format!("{} {level}", ClassRules::format_label(classes))
        }
    }

    /// Returns an error if a field exceeds its limit.
    pub fn validate(&self) -> Result<()> {
        for (label, text) in [
            ("The name", &self.name),
            ("The race", &self.race),
            ("The pronouns field", &self.pronouns),
            ("The group", &self.group),
            ("The town", &self.town),
            ("The role", &self.role),
            ("The player’s name", &self.player),
            ("The appearance", &self.appearance),
            ("The manner", &self.manner),
            ("The secret", &self.secret),
            ("The notes field", &self.notes),
            ("The GM notes field", &self.gm_notes),
        ] {
            limits::check_text_length(label, text)?;
        }
        let list_texts =
            [&self.tags, &self.weapons, &self.spells, &self.powers, &self.conditions].into_iter().flatten();
        let subjects = self.subjects.values().flatten().map(|subject| &subject.name);
        let names = subjects.chain(self.custom_abilities.iter().map(|custom| &custom.description));
        let areas = self.areas.iter().flat_map(|area| area.origins.iter().chain([&area.name]));
        let entries = self.journal.entries().iter().flat_map(super::Entry::iter_text_fields);
        list_texts
            .chain(names)
            .chain(areas)
            .chain(entries)
            .try_for_each(|text| limits::check_text_length("A text field", text))?;
        let recorded_items = self.journal.iter_transactions().flat_map(|transaction| &transaction.items);
        self.gear.iter().chain(recorded_items).try_for_each(Gear::validate)?;
        self.validate_effects()?;
        check_range("Damage", self.wounds, 0..=limits::MAX_AMOUNT)?;
        for pool in self.attributes.values() {
            check_range("An attribute’s dice pool", pool.dice_count, 0..=limits::MAX_TEST_POOL.into())?;
        }
        Ok(())
    }
}
