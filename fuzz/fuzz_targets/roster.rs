//! A saved roster of any format version.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(roster) = sagewright::format::from_bytes(bytes) {
        sagewright_fuzz::assert_roster_usable(&roster);
    }
});
