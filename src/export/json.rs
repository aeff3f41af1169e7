//! Builds a JSON export. Unlike a wiki page or a table, it can contain any roster data.

use rayon::prelude::*;

use crate::base::{EncodedImage, Result, UnknownFields, text};
use crate::character::{Character, RuleToggles};
use crate::format;
use crate::roster::{Roster, select_required_rules};
use crate::rules::Rules;

/// How much of the roster's private data a JSON export holds, in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Disclosure {
    /// The characters' known keys, their company and the rules that they need.
    Player,
    /// Also the characters' unknown keys, any of which may be a GM's note.
    GmNotes,
    /// Every key, house rule, session record and treasury.
    WholeRoster,
}

/// Strips the metadata from `image`. If `image` cannot be decoded, removes it and returns a warning that names `owner`.
fn strip_image_metadata(image: &mut Option<EncodedImage>, owner: &str) -> Option<String> {
    match image.take()?.strip_metadata() {
        Ok(stripped) => {
            *image = Some(stripped);
            None
        }
        Err(error) => Some(format!("{}: the picture is left out. {error}", text::truncate_for_message(owner))),
    }
}

fn copy_character(character: &Character, disclosure: Disclosure) -> Result<(Character, Option<String>)> {
    let mut character_copy = if disclosure == Disclosure::Player {
        format::copy_known_character_keys(character)?
    } else {
        character.clone()
    };
    let warning = strip_image_metadata(&mut character_copy.portrait, &character.display_name());
    Ok((character_copy, warning))
}

/// Returns the parts of `roster` and `saved_rules` that `disclosure` allows, and appends any warnings to `warnings`.
pub(super) fn copy_roster(
    roster: &Roster,
    saved_rules: &Rules,
    disclosure: Disclosure,
    warnings: &mut Vec<String>,
) -> Result<(Roster, Rules)> {
    let copies = roster.characters().par_iter().map(|character| copy_character(character, disclosure));
    let (characters, picture_warnings): (Vec<_>, Vec<_>) = copies.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    warnings.extend(picture_warnings.into_iter().flatten());
    let mut company = roster.company().cloned();
    if let Some(company) = &mut company {
        let name = company.display_name();
        warnings.extend(strip_image_metadata(&mut company.image, &name));
    }
    let (switches, rules) = (roster.toggles().clone(), roster.rules().clone());
    if disclosure == Disclosure::WholeRoster {
        let roster_copy = Roster::new(characters, company, switches, rules, roster.unknown_fields().clone())?
            .with_ancestry(roster.ancestry().clone())
            .with_sessions(roster.sessions().to_vec())?
            .with_treasury_records(roster.treasury_records().to_vec())?;
        return Ok((roster_copy, saved_rules.clone()));
    }
    let company = company.as_ref().map(format::copy_known_company_keys).transpose()?;
    let roster_copy = Roster::new(
        characters,
        company,
        RuleToggles { unknown_fields: UnknownFields::new(), ..switches },
        rules,
        UnknownFields::new(),
    )?;
    let required_rules = select_required_rules(saved_rules, roster_copy.characters())?;
    Ok((roster_copy, required_rules))
}
