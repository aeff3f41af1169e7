//! The user's region, which may differ from the region of the display language.

/// Returns a locale for the "Country or region" setting, or else the regional format. Neither is the display language.
#[cfg(windows)]
pub fn read_region_locale() -> Option<String> {
    let read_value = |key: &str, name: &str| windows_registry::CURRENT_USER.open(key).ok()?.get_string(name).ok();
    let region = read_value(r"Control Panel\International\Geo", "Name");
    region.map(|region| format!("und-{region}")).or_else(|| read_value(r"Control Panel\International", "LocaleName"))
}

/// Returns the locale of the Region setting, which the list of preferred languages need not reflect.
#[cfg(target_os = "macos")]
#[expect(clippy::unnecessary_wraps, reason = "the signature is the same on every system")]
pub fn read_region_locale() -> Option<String> {
    Some(objc2_foundation::NSLocale::currentLocale().localeIdentifier().to_string())
}

/// Other systems have only the POSIX locale variables.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn read_region_locale() -> Option<String> {
    None
}
