//! Stores the faces that a player has rolled or entered.
//!
//! A screen runs the rules with a [`DiceTray`] as the dice source. The tray records each roll request, and the screen
//! displays the requests as rows, so screens do not depend on which dice a rule uses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Dice, DiceSource, Roll, RollContext, RollKind, SeededRng};
use crate::base::Level;

impl RollKind {
    /// Returns the prefix of this kind's keys in a [`DiceTray`]. Recovery drafts contain it, so it must not change.
    fn draft_key(self) -> &'static str {
        match self {
            Self::Knowledge => "Knowledge",
            Self::HitPoints => "HitPoints",
            Self::Ability => "Ability",
            Self::AbilityHonour => "AbilityHonour",
            Self::Course => "Course",
            Self::Mastery => "Mastery",
            Self::MasteryHonour => "MasteryHonour",
            Self::Item => "Item",
        }
    }
}

/// One roll requested by the rules.
#[derive(Clone, Debug, PartialEq)]
pub struct RollRequest {
    pub kind: RollKind,
    pub level: Level,
    pub name: String,
    pub index: usize,
    pub dice: Dice,
    /// `None` until rolled or entered.
    pub roll: Option<Roll>,
}

impl RollRequest {
    /// Returns the storage key, which recovery drafts persist. It includes `dice`, so reverting a choice restores the
    /// face associated with it.
    pub fn key(&self) -> String {
        format!("{}/{}/{}/{}/{}", self.kind.draft_key(), self.level, self.index, self.dice, self.name)
    }
}

/// The stored faces, and the roll requests from the last run of the rules.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DiceTray {
    /// Faces by request key. `None` marks a cleared face.
    #[serde(rename = "faces")]
    faces: BTreeMap<String, Option<u32>>,
    #[serde(skip)]
    requests: Vec<RollRequest>,
}

impl PartialEq for DiceTray {
    fn eq(&self, other: &Self) -> bool {
        self.faces == other.faces
    }
}

impl DiceTray {
    /// Clears the recorded requests before the rules run again.
    pub fn clear_requests(&mut self) -> &mut Self {
        self.requests.clear();
        self
    }

    /// Returns the requests of the last run, in order.
    pub fn requests(&self) -> &[RollRequest] {
        &self.requests
    }

    /// Iterates over the requests that have no face yet.
    pub fn pending_requests(&self) -> impl Iterator<Item = &RollRequest> {
        self.requests.iter().filter(|request| request.roll.is_none())
    }

    /// Stores the face of `roll` for `request`, or clears it if `roll` is `None`.
    pub fn set_roll(&mut self, request: &RollRequest, roll: Option<Roll>) {
        self.faces.insert(request.key(), roll.map(Roll::face));
    }

    /// Rolls every pending request that matches `predicate`. A result can trigger further requests, as a passed course
    /// does, so `run_rules` is called repeatedly until none is pending.
    pub fn roll_pending(
        &mut self,
        rng: &mut SeededRng,
        predicate: impl Fn(&RollRequest) -> bool,
        mut run_rules: impl FnMut(&mut Self),
    ) {
        loop {
            run_rules(self.clear_requests());
            let pending: Vec<RollRequest> =
                self.pending_requests().filter(|request| predicate(request)).cloned().collect();
            if pending.is_empty() {
                return;
            }
            for request in pending {
                self.set_roll(&request, Some(rng.roll_dice(request.dice)));
            }
        }
    }
}

impl DiceSource for DiceTray {
    /// A missing face defaults to the worst result, so no gain is displayed before it is rolled.
    fn roll(&mut self, context: RollContext<'_>, dice: Dice) -> Roll {
        let RollContext { kind, level, name, index: nth, previous_face } = context;
        let mut request = RollRequest { kind, level, name: name.to_owned(), index: nth, dice, roll: None };
        let face =
            if dice.is_flat() { Some(0) } else { self.faces.get(&request.key()).copied().unwrap_or(previous_face) };
        request.roll = face.and_then(|face| dice.roll_from_face(face.into()).ok());
        let roll = request.roll.unwrap_or(if kind == RollKind::Course { dice.max_roll() } else { dice.min_roll() });
        self.requests.push(request);
        roll
    }
}
