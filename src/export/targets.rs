//! Output paths of a PNG export, and which of them already exist.

use std::path::{Path, PathBuf};

/// Appends `page_number` to the file stem: `OUT.png` becomes `OUT-2.png`.
pub(super) fn append_page_number(path: &Path, page_number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{page_number}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}

/// Returns the path for `page_number` of `page_count`. A single page is not numbered.
pub(super) fn build_page_path(path: &Path, page_number: usize, page_count: usize) -> PathBuf {
    if page_count == 1 { path.to_owned() } else { append_page_number(path, page_number) }
}

/// Returns the existing files that a PNG export to `path` could write: `path` itself, then the numbered pages.
pub(super) fn find_existing_pages(path: &Path) -> Vec<PathBuf> {
    let directory = path.parent().filter(|directory| !directory.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let parse_page_number = |entry: std::fs::DirEntry| -> Option<usize> {
        entry.path().file_stem()?.to_string_lossy().rsplit_once('-')?.1.parse().ok()
    };
    let mut page_numbers: Vec<usize> =
        std::fs::read_dir(directory).into_iter().flatten().flatten().filter_map(parse_page_number).collect();
    page_numbers.sort_unstable();
    page_numbers.dedup();
    // Query the file system for each path, because it may or may not be case-sensitive.
    let page_paths = page_numbers
        .into_iter()
        .filter(|page_number| *page_number > 0)
        .map(|page_number| append_page_number(path, page_number));
    [path.to_owned()].into_iter().chain(page_paths).filter(|page| page.exists()).collect()
}
