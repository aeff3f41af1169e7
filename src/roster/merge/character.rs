//! Merges two copies of one character.

use super::difference::Resolver;
use super::fields::FieldMerger;
use super::journal::{build_journal, select_whole_journal};
use super::matching::JournalCopy;
use super::selection::select_entries;
use crate::base::{Money, Result, Xp};
use crate::character::{Character, CharacterView};

/// The merged character, and the changes that the merge makes to our copy.
pub struct MergedCharacter {
    pub character: Character,
    pub effects: Vec<String>,
    pub xp_lost: Xp,
}

/// Merges `theirs` into the character of `view`, under our rules.
pub fn merge_character(
    view: &CharacterView<'_>,
    theirs: &Character,
    resolver: &mut Resolver<'_>,
) -> Result<MergedCharacter> {
    let ours = view.character;
    let copies = [ours, theirs].map(JournalCopy::new);
    let mut selection = select_whole_journal([&ours.journal, &theirs.journal], resolver)
        .unwrap_or_else(|| select_entries(&copies, resolver));
    let mut merger = FieldMerger { our_ancestry: &ours.ancestry, their_ancestry: &theirs.ancestry, resolver };
    let opening_counts = merger.merge_opening_counts(view, theirs, &selection.legacy_reasons);
    let fields = if ours.has_same_fields(theirs) {
        ours.clone()
    } else {
        let mut fields = ours.with_fields(merger.merge_fields(&ours.to_fields(theirs), &theirs.to_fields(ours)))?;
        if ours.portrait == theirs.portrait {
            fields.portrait.clone_from(&ours.portrait);
        }
        fields
    };
    let mut replay = build_journal(view, &copies, &mut selection, &opening_counts, merger.resolver)?;
    let gear = merger.merge_gear(ours, theirs, &replay);
    let mut character = Character { gear, journal: replay.journal, ancestry: selection.answers, ..fields };
    character.record_ancestor(ours);
    character.record_ancestor(theirs);
    character.validate()?;

    let mut effects = ours.describe_changed_totals(&character);
    let purse = character.state().purse;
    if purse < view.state.purse.min(Money::ZERO) {
        effects.push(format!("Together, the two copies overspend the purse by {}.", -purse));
    }
    effects.append(&mut replay.notes);
    Ok(MergedCharacter { character, effects, xp_lost: replay.xp_lost })
}
