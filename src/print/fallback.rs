//! Finds installed fonts by character coverage. parley queries one family per script, which misses most symbols.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fontique::{Blob, CharmapIndex, Collection, CollectionOptions, FamilyId, Script};
use parley::FontContext;
use skrifa::FontRef;

use super::font_licence::is_embeddable;

/// The default font of an installed family.
struct InstalledFont {
    family_name: String,
    /// Memory-mapped, so only the pages of the `cmap` and `OS/2` tables are read.
    data: Blob<u8>,
    charmap_index: CharmapIndex,
    is_embeddable: bool,
}

impl InstalledFont {
    fn load(collection: &mut Collection, family_name: String) -> Option<Self> {
        let family = collection.family_by_name(&family_name)?;
        let font = family.default_font()?;
        let data = font.load(None)?;
        let is_embeddable = is_embeddable(&FontRef::from_index(data.data(), font.index()).ok()?);
        Some(Self { family_name, data, charmap_index: font.charmap_index(), is_embeddable })
    }

    fn has_glyph(&self, ch: char) -> bool {
        self.charmap_index.charmap(self.data.data()).and_then(|charmap| charmap.map(ch)).is_some_and(|id| id != 0)
    }
}

/// Returns embeddable fonts first, then sorted by name, so that the result is deterministic.
fn load_installed_fonts() -> Vec<InstalledFont> {
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: true });
    // macOS's LastResort maps every character to a placeholder box.
    let names: Vec<String> =
        collection.family_names().filter(|name| !name.contains("LastResort")).map(str::to_owned).collect();
    let mut fonts: Vec<_> = names.into_iter().filter_map(|name| InstalledFont::load(&mut collection, name)).collect();
    fonts.sort_by_cached_key(|font| (!font.is_embeddable, font.family_name.clone()));
    fonts
}

/// Returns the names of installed families that together cover as many of `chars` as possible.
pub(super) fn find_families(chars: &BTreeSet<char>) -> Vec<&'static str> {
    static FONTS: LazyLock<Vec<InstalledFont>> = LazyLock::new(load_installed_fonts);
    let indexes: BTreeSet<usize> =
        chars.iter().filter_map(|ch| FONTS.iter().position(|font| font.has_glyph(*ch))).collect();
    indexes.into_iter().map(|index| FONTS[index].family_name.as_str()).collect()
}

/// Calls `operation` with `family_names` as the last fallbacks of every script, then restores `context`.
pub(super) fn with_families<T>(
    context: &mut FontContext,
    family_names: &[&str],
    operation: impl FnOnce(&mut FontContext) -> T,
) -> T {
    /// fontique ends every query with the fallbacks of this script.
    const HAN: Script = Script::from_bytes(*b"Hani");
    let defaults: Vec<FamilyId> = context.collection.fallback_families(HAN).collect();
    let extras: Vec<FamilyId> = family_names.iter().filter_map(|name| context.collection.family_id(name)).collect();
    context.collection.set_fallbacks(HAN, defaults.iter().copied().chain(extras));
    let result = operation(context);
    context.collection.set_fallbacks(HAN, defaults.into_iter());
    result
}
