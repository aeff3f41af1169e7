//! Journal entries. Each records an outcome, so its meaning is independent of the current rules.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::adjustments::{
    Award, AwardBonus, Coins, ManualChange, ManualOverride, PointsGain, PointsSource, PointsTarget, Proficiency,
    SessionLabel, SkillChange,
};
pub use self::advancement::{Course, HitDice, LevelGain, ModifiedRoll, Payment, School, SchoolTerm, Training};
pub use self::alignment::{Act, Atonement, Loss};
pub use self::creation::{CopiedTotals, Created};
use crate::base::{Fame, HitPoints, Honour, RecordId, UnknownFields};
pub use crate::character::equipment::transaction::{Gift, ItemAction, Transaction};

/// Declares serialized structs that preserve unknown keys. Fields in the `optional` block are omitted when they have
/// their default value.
macro_rules! define_saved_structs {
    ($($(#[$doc:meta])* $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    } $(optional {
        $($(#[$optional_doc:meta])* $optional:ident: $optional_type:ty,)*
    })?;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
            $($(
                $(#[$optional_doc])*
                #[serde(default, skip_serializing_if = "is_default")]
                pub $optional: $optional_type,
            )*)?
            #[serde(flatten)]
            pub unknown_fields: UnknownFields,
        }
    )*};
}

mod adjustments;
mod advancement;
mod alignment;
mod creation;

/// One event in a character's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Entry {
    Created(Created),
    Paper(CopiedTotals),
    Level(Arc<LevelGain>),
    Points(PointsGain),
    Award(Award),
    Honour(ManualChange<Honour>),
    Fame(ManualChange<Fame>),
    Coins(Coins),
    Items(Transaction),
    HitPoints(ManualChange<HitPoints>),
    School(School),
    Skill(SkillChange),
    Weapon(Proficiency),
    Amended(ManualOverride),
    Act(Act),
    Atonement(Atonement),
}

impl Entry {
    /// The unknown keys at the top level of this entry.
    pub(super) fn unknown_keys_mut(&mut self) -> &mut UnknownFields {
        match self {
            Self::Created(entry) => &mut entry.unknown_fields,
            Self::Paper(entry) => &mut entry.unknown_fields,
            Self::Level(entry) => &mut Arc::make_mut(entry).unknown_fields,
            Self::Points(entry) => &mut entry.unknown_fields,
            Self::Award(entry) => &mut entry.unknown_fields,
            Self::Honour(entry) => &mut entry.unknown_fields,
            Self::Fame(entry) => &mut entry.unknown_fields,
            Self::Coins(entry) => &mut entry.unknown_fields,
            Self::Items(entry) => &mut entry.unknown_fields,
            Self::HitPoints(entry) => &mut entry.unknown_fields,
            Self::School(entry) => &mut entry.unknown_fields,
            Self::Skill(entry) => &mut entry.unknown_fields,
            Self::Weapon(entry) => &mut entry.unknown_fields,
            Self::Amended(entry) => &mut entry.unknown_fields,
            Self::Act(entry) => &mut entry.unknown_fields,
            Self::Atonement(entry) => &mut entry.unknown_fields,
        }
    }

    /// Returns the entry tagged with the session `label`, if its kind supports one.
    #[must_use]
    pub fn with_session(mut self, label: &SessionLabel) -> Self {
        match &mut self {
            Self::Award(Award { session, .. })
            | Self::Honour(ManualChange { session, .. })
            | Self::Fame(ManualChange { session, .. })
            | Self::HitPoints(ManualChange { session, .. })
            | Self::Coins(Coins { session, .. })
            | Self::Items(Transaction { session, .. })
            | Self::Act(Act { session, .. }) => *session = Some(label.clone()),
            Self::Created(_)
            | Self::Paper(_)
            | Self::Level(_)
            | Self::Points(_)
            | Self::School(_)
            | Self::Skill(_)
            | Self::Weapon(_)
            | Self::Amended(_)
            | Self::Atonement(_) => {}
        }
        self
    }

    /// Returns the entry as a share of the treasury record `id`, if it holds coins or items.
    #[must_use]
    pub fn with_treasury_record(mut self, id: RecordId) -> Self {
        if let Self::Coins(Coins { treasury_record_id, .. }) | Self::Items(Transaction { treasury_record_id, .. }) =
            &mut self
        {
            *treasury_record_id = Some(id);
        }
        self
    }

    /// Returns the ID of the treasury record that the entry is a share of.
    pub fn treasury_record_id(&self) -> Option<RecordId> {
        if let Self::Coins(Coins { treasury_record_id, .. }) | Self::Items(Transaction { treasury_record_id, .. }) =
            self
        {
            *treasury_record_id
        } else {
            None
        }
    }

    /// Returns the other party, if the entry is half of a gift.
    pub fn gift(&self) -> Option<&Gift> {
        if let Self::Items(transaction) = self { transaction.gift.as_ref() } else { None }
    }

    /// Returns the session that the entry is tagged with.
    pub fn session(&self) -> Option<&SessionLabel> {
        match self {
            Self::Award(Award { session, .. })
            | Self::Honour(ManualChange { session, .. })
            | Self::Fame(ManualChange { session, .. })
            | Self::HitPoints(ManualChange { session, .. })
            | Self::Coins(Coins { session, .. })
            | Self::Items(Transaction { session, .. })
            | Self::Act(Act { session, .. }) => session.as_ref(),
            Self::Created(_)
            | Self::Paper(_)
            | Self::Level(_)
            | Self::Points(_)
            | Self::School(_)
            | Self::Skill(_)
            | Self::Weapon(_)
            | Self::Amended(_)
            | Self::Atonement(_) => None,
        }
    }
}
