//! What a handout may tell players about a character, as stored in `handouts.json`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rulebook;
use crate::base::text;

/// The roles that a handout shows to players. Every other role is treated as a secret.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct HandoutRules {
    /// The roles that are shown for a character in no group or in a public one. A trade is always shown.
    pub visible_roles: Vec<String>,
    /// The groups that do not hide. A group's name may have its town as a prefix, and a number.
    pub public_groups: Vec<String>,
}

impl Rulebook {
    /// Returns `true` if anyone can see that a character in `group`, who lives in `town`, has `role`.
    ///
    /// The whole role must match, so `Baker and spy` is hidden. A listed role is hidden in a group that is not listed,
    /// because the `High priest` of a cult is a secret. The only prefix that a listed group may have is `town`, so a
    /// `Secret temple` is not public.
    pub fn is_role_visible(&self, role: &str, group: &str, town: &str) -> bool {
        let role_key = text::normalise_name(role);
        let is_role = |name: &str| !role_key.is_empty() && text::normalise_name(name) == role_key;
        let mut trade_roles =
            self.trades.keys().flat_map(|trade| self.townsfolk.ranks.iter().map(move |rank| rank.format_role(trade)));
        if self.trades.keys().any(|trade| is_role(trade)) || trade_roles.any(|trade_role| is_role(&trade_role)) {
            return true;
        }
        let group_words = split_into_keys(group.trim_end_matches(|ch: char| ch.is_ascii_digit() || ch.is_whitespace()));
        let unprefixed_words = group_words.strip_prefix(split_into_keys(town).as_slice()).unwrap_or(&group_words);
        let mut public_groups = self.handouts.public_groups.iter().map(|name| split_into_keys(name));
        let is_public = group.trim().is_empty()
            || public_groups.any(|words| !words.is_empty() && (words == group_words || words == unprefixed_words));
        is_public && self.handouts.visible_roles.iter().any(|name| is_role(name))
    }
}

/// Returns the normalised words of `name`.
fn split_into_keys(name: &str) -> Vec<String> {
    name.split_whitespace().map(text::normalise_name).collect()
}
