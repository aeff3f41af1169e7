//! The set of characters in an export. Every export specifies one scope, and includes no character outside it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::text;
use crate::character::CharacterId;
use crate::roster::Roster;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum ScopeKind {
    Single,
    Selected,
    Filtered,
    Company,
    #[default]
    All,
    Named(String),
}

/// A subset of a roster's characters, in page order. The default is all characters in file order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    kind: ScopeKind,
    ids: Arc<[CharacterId]>,
}

impl Scope {
    fn new(kind: ScopeKind, ids: impl IntoIterator<Item = CharacterId>) -> Self {
        Self { kind, ids: ids.into_iter().collect() }
    }

    /// Creates a scope of the single character `id`.
    pub fn from_id(id: CharacterId) -> Self {
        Self::new(ScopeKind::Single, [id])
    }

    /// Creates a scope of the characters selected in a list.
    pub fn from_selection(ids: impl IntoIterator<Item = CharacterId>) -> Self {
        Self::new(ScopeKind::Selected, ids)
    }

    /// Creates a scope of the characters that match a search.
    pub fn from_search_results(ids: impl IntoIterator<Item = CharacterId>) -> Self {
        Self::new(ScopeKind::Filtered, ids)
    }

    /// Creates a scope of the company's members.
    pub fn from_company(roster: &Roster) -> Self {
        Self::new(ScopeKind::Company, roster.members().map(|member| member.id))
    }

    /// Creates a scope of the whole roster. Characters missing from `order` come last.
    pub fn all_in_order(order: impl IntoIterator<Item = CharacterId>) -> Self {
        Self::new(ScopeKind::All, order)
    }

    /// Creates any other scope, such as a group. `name` is phrased to follow "Print".
    pub fn with_name(name: impl Into<String>, ids: impl IntoIterator<Item = CharacterId>) -> Self {
        Self::new(ScopeKind::Named(name.into()), ids)
    }

    /// Returns `true` if the scope is the whole roster, including characters added later.
    pub fn is_all(&self) -> bool {
        self.kind == ScopeKind::All
    }

    /// Returns `true` if the scope tracks the company's current membership.
    pub fn is_company(&self) -> bool {
        self.kind == ScopeKind::Company
    }

    /// Returns the first character of a resolved scope.
    pub fn first_id(&self) -> Option<CharacterId> {
        self.ids.first().copied()
    }

    /// Returns `true` if the two scopes are of the same kind, ignoring their members.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        self.kind == other.kind
    }

    /// Resolves the scope against `roster`, which may have changed since the scope was created.
    #[must_use]
    pub fn resolve(&self, roster: &Roster) -> Self {
        let eligible_ids: Vec<CharacterId> = match self.kind {
            ScopeKind::Company => roster.members().map(|member| member.id).collect(),
            _ => roster.characters().iter().map(|character| character.id).collect(),
        };
        let mut remaining_ids: HashSet<CharacterId> = eligible_ids.iter().copied().collect();
        let mut ids: Vec<CharacterId> = self.ids.iter().copied().filter(|id| remaining_ids.remove(id)).collect();
        if self.is_all() || self.is_company() {
            ids.extend(eligible_ids.into_iter().filter(|id| remaining_ids.contains(id)));
        }
        Self::new(self.kind.clone(), ids)
    }

    /// Returns a roster of only these characters, in scope order.
    pub fn select(&self, roster: &Roster) -> Roster {
        roster.extract_ordered(&self.resolve(roster).ids)
    }

    /// Returns the number of characters in the scope.
    pub fn character_count(&self, roster: &Roster) -> usize {
        if self.is_all() { roster.characters().len() } else { self.ids.len() }
    }

    /// Returns the ID of the scope's only character, or `None` if it has none or several.
    pub fn find_lone_id(&self, roster: &Roster) -> Option<CharacterId> {
        if self.character_count(roster) == 1 { self.resolve(roster).ids.first().copied() } else { None }
    }

    /// Returns a phrase to follow a verb on a button or in a message: `Olivia`, `3 selected` or `the company (4)`.
    pub fn format_label(&self, roster: &Roster) -> String {
        let count_text = text::format_count(self.character_count(roster));
        match &self.kind {
            ScopeKind::Single => match self.ids.first().and_then(|id| roster.get(*id)) {
                Some(character) => text::truncate_for_message(&character.display_name()),
                None => "nobody".to_owned(),
            },
            ScopeKind::Selected => format!("{count_text} selected"),
            ScopeKind::Filtered => format!("{count_text} shown"),
            ScopeKind::Company => format!("the company ({count_text})"),
            ScopeKind::All if roster.characters().len() == 1 => {
                text::truncate_for_message(&roster.characters()[0].display_name())
            }
            ScopeKind::All => format!("everyone ({count_text})"),
            ScopeKind::Named(name) => format!("{} ({count_text})", text::truncate_for_message(name)),
        }
    }
}
