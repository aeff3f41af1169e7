//! Newtypes for the names of rule entities, interned so that cloning is cheap.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use foldhash::HashSet;

use super::{Error, Result, limits};

/// Interns `text`. A large roster repeats a few hundred names millions of times, so equal names share one allocation.
fn intern_name(text: &str) -> Arc<str> {
    const MAX_CACHE_SIZE: usize = 4096;
    thread_local!(static CACHE: RefCell<HashSet<Arc<str>>> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        cache.get(text).cloned().unwrap_or_else(|| {
            let name = Arc::<str>::from(text);
            if cache.len() < MAX_CACHE_SIZE {
                cache.insert(name.clone());
            }
            name
        })
    })
}

/// Equivalent to `str::cmp`. Names are the keys of most maps, and the first byte usually decides without a call to
/// `memcmp`.
fn compare_names(first_name: &str, second_name: &str) -> Ordering {
    first_name.as_bytes().first().cmp(&second_name.as_bytes().first()).then_with(|| first_name.cmp(second_name))
}

macro_rules! define_name_types {
    ($($name:ident $description:literal),*) => {
        /// Returns `true` if `schema_name` is the `JsonSchema::schema_name` of a type in this module.
        pub fn is_name_type(schema_name: &str) -> bool {
            [$(<$name as schemars::JsonSchema>::schema_name()),*].iter().any(|name| name == schema_name)
        }

        $(define_name_type!($name, $description);)*
    };
}

macro_rules! define_name_type {
    ($name:ident, $description:literal) => {
        #[doc = $description]
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name(Arc<str>);

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                compare_names(&self.0, &other.0)
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl_string_serde!($name, $description, |name| name);

        impl FromStr for $name {
            type Err = Error;
            fn from_str(text: &str) -> Result<Self> {
                let text = text.trim();
                ensure!(!text.is_empty(), "A name is required.");
                ensure!(
                    text.len() <= limits::MAX_NAME_CHARS || text.chars().nth(limits::MAX_NAME_CHARS).is_none(),
                    limit_error!("The name exceeds the maximum length of {} characters.", limits::MAX_NAME_CHARS)
                );
                Ok(Self(intern_name(text)))
            }
        }

        impl Deref for $name {
            type Target = str;
            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

define_name_types! {
    ClassName "the name of a class",
    ClassGroupName "the name of a group of classes",
    FieldName "the name of a field",
    StudyName "the name of a study",
    SageAbilityName "the name of a sage ability",
    RaceName "the name of a race",
    FeatureName "the name of a trait or a power",
    ItemName "the name of an item",
    KitName "the name of a kit",
    BackgroundName "the name of a background",
    TradeName "the name of a trade",
    TemplateName "the name of a template",
    SpellName "the name of a spell",
    SpellListName "the name of a spell list",
    SkillName "the name of a skill or a weapon"
}
