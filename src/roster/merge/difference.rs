//! The differences that a merge reports, and the user's choices about them.

use std::collections::BTreeMap;

use crate::base::{EncodedImage, RecordId};
use crate::character::CharacterId;
use crate::portrait::Face;

/// Identifies a difference. It is the same each time that a merge is previewed.
pub type DifferenceId = RecordId;

/// Which copy to use where the two differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Ours,
    Theirs,
    Both,
}

/// The type of a difference between two copies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DifferenceKind {
    /// Added or changed only in their copy. `Ours` rejects it.
    Incoming,
    /// Removed only in their copy. `Ours` keeps it.
    Removed,
    /// Probably one event that both sides recorded. It counts once unless the resolution is `Both`.
    Pair,
    /// Mutually exclusive values.
    Conflict,
    /// Conflicting values that can also both be retained.
    Overlap,
}

impl DifferenceKind {
    pub fn is_conflict(self) -> bool {
        matches!(self, Self::Conflict | Self::Overlap)
    }
}

/// One difference between two copies, formatted for display.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub id: DifferenceId,
    pub kind: DifferenceKind,
    pub label: String,
    /// Empty if that copy has no value.
    pub ours: String,
    pub theirs: String,
    /// Our image and theirs, if the values are images.
    pub images: Option<[EncodedImage; 2]>,
    /// Our face and theirs, if the values are faces.
    pub faces: Option<Box<[Face; 2]>>,
    /// `None` if the user must choose.
    pub resolution: Option<Resolution>,
}

impl Difference {
    /// Creates a difference with the default resolution of `kind`. `id` must be unique within its character.
    pub(super) fn new(id: RecordId, kind: DifferenceKind, label: String, ours: String, theirs: String) -> Self {
        let resolution = (!kind.is_conflict()).then_some(Resolution::Theirs);
        Self { id, kind, label, ours, theirs, images: None, faces: None, resolution }
    }

    #[must_use]
    pub(super) fn with_default(self, resolution: Resolution) -> Self {
        Self { resolution: Some(resolution), ..self }
    }
}

/// The action to apply to an incoming character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharacterChoice {
    /// Adds a new character, or merges the two copies of an existing one.
    Include,
    Skip,
    /// Adds their copy as a separate character.
    AddCopy,
}

/// The user's overrides of a merge's defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MergeChoices {
    pub resolutions: BTreeMap<DifferenceId, Resolution>,
    pub characters: BTreeMap<CharacterId, CharacterChoice>,
    /// Resolves each conflict that is not in `resolutions`.
    pub preferred: Option<Resolution>,
}

/// Records the differences of one character or company as they are found, and returns their resolutions.
pub(super) struct Resolver<'a> {
    choices: &'a MergeChoices,
    /// Distinguishes these differences from those of other characters and files.
    scope_id: RecordId,
    pub differences: Vec<Difference>,
}

impl<'a> Resolver<'a> {
    pub fn new(choices: &'a MergeChoices, scope_id: RecordId) -> Self {
        Self { choices, scope_id, differences: Vec::new() }
    }

    /// Records `difference` and returns its resolution. Returns `Ours` if it is unresolved, so that the preview can
    /// continue.
    pub fn resolve(&mut self, mut difference: Difference) -> Resolution {
        difference.id = self.scope_id.derive(difference.id.to_string());
        let can_keep_both = matches!(difference.kind, DifferenceKind::Pair | DifferenceKind::Overlap);
        let preferred_resolution = self.choices.preferred.filter(|_| difference.kind.is_conflict());
        let chosen = self.choices.resolutions.get(&difference.id).copied().or(preferred_resolution);
        let resolution = chosen.filter(|chosen| can_keep_both || *chosen != Resolution::Both).or(difference.resolution);
        self.differences.push(Difference { resolution, ..difference });
        resolution.unwrap_or(Resolution::Ours)
    }
}
