//! Keeps the two halves of each gift equal.
//!
//! After a merge, a giver may turn out to have sold or used the goods first. The giver's entry then lists them as
//! missing, and the recipient must not gain them. A deleted use likewise changes the charges that a gift carries.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Roster;
use crate::base::Result;
use crate::character::entry::ItemAction;
use crate::character::{Character, CharacterId, GivenTransactions};

/// Bounds the passes over a chain of gifts, which clock differences can make cyclic.
const MAX_PASS_COUNT: usize = 100;

/// Returns, by recipient, the gifts that `givers` made.
fn collect_gifts(givers: &[Arc<Character>]) -> BTreeMap<CharacterId, GivenTransactions<'_>> {
    let mut gifts: BTreeMap<CharacterId, GivenTransactions<'_>> = BTreeMap::new();
    for transaction in givers.iter().flat_map(|giver| giver.journal.iter_transactions()) {
        if let Some(gift) = transaction.gift.as_ref().filter(|_| transaction.action == ItemAction::Given) {
            gifts.entry(gift.character).or_default().entry(gift.id).or_default().push_back(transaction);
        }
    }
    gifts
}

impl Roster {
    /// Updates the recipients of gifts from `giver_ids`, and their recipients in turn. Returns a description of each
    /// change, by character.
    pub(super) fn reconcile_gifts(
        &mut self,
        mut giver_ids: BTreeSet<CharacterId>,
    ) -> Result<Vec<(CharacterId, String)>> {
        let mut effects = Vec::new();
        for _ in 0..MAX_PASS_COUNT {
            let givers: Vec<Arc<Character>> =
                self.characters.iter().filter(|character| giver_ids.remove(&character.id)).cloned().collect();
            let mut gifts = collect_gifts(&givers);
            if gifts.is_empty() {
                break;
            }
            for index in 0..self.characters.len() {
                let id = self.characters[index].id;
                let Some(received_gifts) = gifts.remove(&id) else { continue };
                if let Some(corrected) = self.view(&self.characters[index]).update_received_gifts(received_gifts)? {
                    effects.extend(corrected.effects.into_iter().map(|effect| (id, effect)));
                    self.characters[index] = Arc::new(corrected.character);
                    giver_ids.insert(id);
                }
            }
        }
        Ok(effects)
    }
}
