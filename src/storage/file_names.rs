//! Generates file names that are valid on every platform.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

const MAX_STEM_BYTES: usize = 120;

/// Appends the first of `extensions` unless `path` already has one of them. The suffix of "Dr. Who" does not count as
/// an extension.
pub fn ensure_extension(path: &Path, extensions: &[&str]) -> PathBuf {
    let has_extension = path.extension().is_some_and(|actual_extension| {
        extensions.iter().any(|expected_extension| actual_extension.eq_ignore_ascii_case(expected_extension))
    });
    match extensions.first() {
        Some(default_extension) if !has_extension => path.with_added_extension(default_extension),
        _ => path.to_owned(),
    }
}

/// Converts character names to file names that are unique, case-insensitively.
#[derive(Debug, Default)]
pub struct FileNameGenerator {
    used_names: HashSet<String>,
    /// The last numeric suffix tried for each stem.
    last_suffixes: HashMap<String, usize>,
}

impl FileNameGenerator {
    /// Creates a generator that also avoids the existing files in `directory`, so that none is overwritten.
    pub fn for_directory(directory: &Path) -> Self {
        let mut used_names = HashSet::new();
        for file in std::fs::read_dir(directory).into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().to_lowercase();
            if let Some((stem, extension)) = name.rsplit_once('.') {
                // Multi-page PNG exports append a hyphen and a page number.
                used_names.extend(stem.rsplit_once('-').map(|(stem, _)| format!("{stem}.{extension}")));
            }
            used_names.insert(name);
        }
        Self { used_names, last_suffixes: HashMap::new() }
    }

    pub fn generate_name(&mut self, name: &str, extension: &str) -> String {
        let sanitise_char = |ch: char| if ch.is_control() || r#"<>:"/\|?*"#.contains(ch) { '_' } else { ch };
        let mut stem: String = name.trim().chars().map(sanitise_char).collect();
        stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));
        let mut stem = stem.trim_matches([' ', '.']).trim_start_matches('-').to_owned();
        // Windows reserves device names, regardless of what follows the first dot.
        let first_segment = stem.split('.').next().unwrap_or_default().trim_end().to_uppercase();
        let is_numbered_device = first_segment
            .strip_prefix("COM")
            .or(first_segment.strip_prefix("LPT"))
            .is_some_and(|suffix| suffix.chars().count() == 1 && suffix.chars().all(char::is_numeric));
        if is_numbered_device || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&first_segment.as_str()) {
            stem.insert(0, '_');
        }
        if stem.is_empty() {
            stem.push_str("Unnamed");
        }
        // A trailing hyphen and digits is reserved for page numbers.
        if let Some((prefix, digits)) = stem.rsplit_once('-').filter(|(_, tail)| tail.parse::<u32>().is_ok()) {
            stem = format!("{prefix}_{digits}");
        }
        let suffix = self.last_suffixes.entry(stem.to_lowercase()).or_insert(0);
        loop {
            *suffix += 1;
            let file_name =
                if *suffix == 1 { format!("{stem}.{extension}") } else { format!("{stem} ({suffix}).{extension}") };
            if self.used_names.insert(file_name.to_lowercase()) {
                return file_name;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_and_duplicate_names_become_unique_file_names() {
        let mut generator = FileNameGenerator::default();
        let names = ["A/B", "CON", "..", "", "Ann", "ANN", "ann (2)", "lpt1.x", "Ann-1"]
            .map(|name| generator.generate_name(name, "pdf"));
        let expected = ["A_B", "_CON", "Unnamed", "Unnamed (2)", "Ann", "ANN (2)", "ann (2) (2)", "_lpt1.x", "Ann_1"];
        assert_eq!(names, expected.map(|stem| format!("{stem}.pdf")));
    }

    #[test]
    fn missing_extension_is_added() {
        for (input, expected) in
            [("party", "party.sagewright"), ("Dr. Who", "Dr. Who.sagewright"), ("a.JSON", "a.JSON")]
        {
            assert_eq!(ensure_extension(Path::new(input), &["sagewright", "json"]), Path::new(expected));
        }
    }
}
