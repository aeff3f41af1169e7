//! One-to-one matching of list items by key, in linear time.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// The unmatched items of one list, collected from `(key, item)` pairs.
pub struct KeyMatcher<K, V>(HashMap<K, VecDeque<V>>);

impl<K: Hash + Eq, V> KeyMatcher<K, V> {
    /// Removes and returns the earliest unmatched item with `key`.
    pub fn take_match(&mut self, key: &K) -> Option<V> {
        self.0.get_mut(key)?.pop_front()
    }
}

impl<K: Hash + Eq, V> FromIterator<(K, V)> for KeyMatcher<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(keyed_items: I) -> Self {
        let mut items_by_key: HashMap<K, VecDeque<V>> = HashMap::new();
        for (key, item) in keyed_items {
            items_by_key.entry(key).or_default().push_back(item);
        }
        Self(items_by_key)
    }
}
