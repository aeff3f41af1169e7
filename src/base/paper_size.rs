//! Paper sizes, and detection of the default size from the locale.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum PaperSize {
    A4,
    Letter,
}

use super::region::read_region_locale;

impl PaperSize {
    /// Returns the paper size for the system locale.
    pub fn from_system() -> Self {
        match read_region_locale() {
            Some(locale) => Self::from_locale(&locale),
            None => Self::from_environment(|name| std::env::var(name).ok()),
        }
    }

    /// Returns the paper size for the POSIX locale variables. `LC_MESSAGES` is ignored, because many users of American
    /// English print on A4.
    pub fn from_environment(get_variable: impl Fn(&str) -> Option<String>) -> Self {
        let mut locales = ["LC_ALL", "LC_PAPER", "LANG"].into_iter().filter_map(get_variable);
        Self::from_locale(&locales.find(|locale| !locale.is_empty()).unwrap_or_default())
    }

    /// Returns the paper size for a `locale` such as `en-US`, using the Unicode CLDR list of territories that use
    /// Letter.
    pub fn from_locale(locale: &str) -> Self {
        const LETTER_TERRITORIES: [&str; 14] =
            ["BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"];
        // macOS appends a region that differs from the language's own: `en_US@rg=dezzzz`.
        let is_letter = match locale.split(['@', ';']).find_map(|keyword| keyword.strip_prefix("rg=")?.get(..2)) {
            Some(region) => LETTER_TERRITORIES.contains(&region.to_ascii_uppercase().as_str()),
            None => locale.split(['-', '_', '.', '@']).skip(1).any(|part| LETTER_TERRITORIES.contains(&part)),
        };
        if is_letter { Self::Letter } else { Self::A4 }
    }
}
