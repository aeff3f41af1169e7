//! Shared foundations: errors, limits, units, names, text formatting and images.

#[macro_use]
mod macros;

mod ancestry;
pub mod collation;
mod error;
pub mod fonts;
mod gender;
mod image;
mod image_metadata;
mod key_matcher;
pub mod limits;
mod money;
mod names;
pub mod number_parser;
mod paper_size;
mod progress;
mod record;
pub mod region;
mod sheet_section;
pub mod text;
mod units;

use std::collections::BTreeMap;

pub use ancestry::Ancestry;
pub use error::{Conflict, Error, ErrorKind, ErrorSource, Result, catch_panic};
pub use gender::Gender;
pub use image::EncodedImage;
pub use key_matcher::KeyMatcher;
pub use names::{
    BackgroundName, ClassGroupName, ClassName, FeatureName, FieldName, ItemName, KitName, RaceName, SageAbilityName,
    SkillName, SpellListName, SpellName, StudyName, TemplateName, TradeName, is_name_type,
};
pub use paper_size::PaperSize;
pub use progress::Progress;
pub use record::{IdAllocator, RecordId, RecordTime};
pub use sheet_section::SheetSection;
pub use units::{Fame, Gold, HitPoints, Honour, Level, Money, Points, Xp};

/// Unknown keys in a saved file, preserved unchanged on write.
pub type UnknownFields = BTreeMap<String, serde_json::Value>;

/// Returns `true` if `value` is the default. Used with `skip_serializing_if` to reduce file size.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Returns an error naming `label` if `value` is outside `range`.
pub fn check_range(label: &str, value: impl Into<i64>, range: std::ops::RangeInclusive<i64>) -> Result<()> {
    let value = value.into();
    if range.contains(&value) {
        return Ok(());
    }
    let [min, max, actual] = [*range.start(), *range.end(), value].map(text::format_number);
    Err(user_error!("{label} must be from {min} to {max}, not {actual}."))
}

/// Computes the FNV-1a hash of `bytes` from `seed`. It is stable across platforms and Rust versions, so it can be
/// persisted.
pub fn stable_hash(seed: u64, bytes: &[u8]) -> u64 {
    bytes.iter().fold(seed, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
