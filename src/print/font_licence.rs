//! The embedding permissions that a font declares in the `fsType` field of its OpenType `OS/2` table.

use skrifa::FontRef;
use skrifa::raw::TableProvider;

const RESTRICTED_LICENCE: u16 = 0x0002;
const PREVIEW_AND_PRINT: u16 = 0x0004;
const EDITABLE: u16 = 0x0008;
const NO_SUBSETTING: u16 = 0x0100;
const BITMAP_ONLY: u16 = 0x0200;

fn allows_outline_subset(fs_type: u16) -> bool {
    // Tables before version 3 may set several usage bits, and the least restrictive one applies.
    let is_restricted = fs_type & (RESTRICTED_LICENCE | PREVIEW_AND_PRINT | EDITABLE) == RESTRICTED_LICENCE;
    !is_restricted && fs_type & (NO_SUBSETTING | BITMAP_ONLY) == 0
}

/// Returns `true` if a subset of the outlines of `font` may be embedded in a document.
pub(super) fn is_embeddable(font: &FontRef<'_>) -> bool {
    font.os2().ok().is_none_or(|table| allows_outline_subset(table.fs_type()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fs_type_is_read_as_opentype_specifies() {
        for fs_type in [0x0000, 0x0004, 0x0008, 0x0006, 0x000a] {
            assert!(allows_outline_subset(fs_type), "{fs_type:#06x}");
        }
        for fs_type in [0x0002, 0x0100, 0x0104, 0x0200, 0x0208] {
            assert!(!allows_outline_subset(fs_type), "{fs_type:#06x}");
        }
    }
}
