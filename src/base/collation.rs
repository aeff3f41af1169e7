//! Unicode collation and accent-insensitive name matching.

use std::sync::LazyLock;

use icu_collator::options::CollatorOptions;
use icu_collator::preferences::CollationNumericOrdering;
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use super::text;

/// A collation key with numeric ordering: Ædric sorts under A, and Guard 2 before Guard 10.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SortKey(Vec<u8>);

impl SortKey {
    pub fn new(text: &str) -> Self {
        static COLLATOR: LazyLock<Option<CollatorBorrowed<'static>>> = LazyLock::new(|| {
            let mut preferences = CollatorPreferences::default();
            preferences.numeric_ordering = Some(CollationNumericOrdering::True);
            Collator::try_new(preferences, CollatorOptions::default()).ok()
        });
        let mut bytes = Vec::new();
        // The collation data is compiled in, so `COLLATOR` is always `Some`.
        if let Some(collator) = &*COLLATOR {
            let Ok(()) = collator.write_sort_key_to(text.trim(), &mut bytes);
        }
        Self(bytes)
    }
}

/// Returns the transliteration of `ch` if it is a letter with no Unicode decomposition.
fn transliterate_char(ch: char) -> Option<&'static str> {
    Some(match ch {
        'æ' => "ae",
        'œ' => "oe",
        'ß' => "ss",
        'þ' => "th",
        'ð' | 'đ' => "d",
        'ø' => "o",
        'ł' => "l",
        'ħ' => "h",
        'ı' => "i",
        'ς' => "σ",
        _ => return None,
    })
}

/// Normalises `text` like [`text::normalise_name`], and also strips composed or decomposed accents: `Éowyn` becomes
/// `eowyn`.
pub fn fold_accents(text: &str) -> String {
    let mut folded_key = String::with_capacity(text.len());
    append_folded(&mut folded_key, text);
    folded_key
}

/// Appends the result of [`fold_accents`] to `folded_key`.
pub fn append_folded(folded_key: &mut String, text: &str) {
    if text.is_ascii() {
        return text::append_normalised_name(folded_key, text);
    }
    // NFKD splits off the combining marks, and name normalisation retains only alphanumeric characters.
    let key = text::normalise_name(&DecomposingNormalizerBorrowed::new_nfkd().normalize(text));
    for ch in key.chars() {
        match transliterate_char(ch) {
            Some(replacement) => folded_key.push_str(replacement),
            None => folded_key.push(ch),
        }
    }
}

/// Returns `text` in Unicode NFC, the form that most keyboards produce.
pub fn normalise_nfc(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned()
}
