//! The private directory that stores temporary PDFs for the system viewer.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Store, disk};
use crate::base::Result;

const DEFAULT_NAME: &str = "print";
const MAX_AGE: Duration = Duration::from_hours(24);

/// Returns a print directory that a snap can read, in the first suitable one of `parents`.
///
/// A snap has a private `/tmp`, and snapd's `home` interface grants only paths below `home` whose first component is
/// not hidden. Deeper components may be hidden. AppArmor checks the path after resolving symbolic links.
fn select_snap_directory<'a>(home: &Path, parents: impl IntoIterator<Item = &'a Path>) -> Option<PathBuf> {
    let home = home.canonicalize().ok()?;
    let is_readable = |parent: &PathBuf| {
        let first_component = parent.strip_prefix(&home).ok().and_then(|relative| relative.iter().next());
        first_component.is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
    };
    let parent = parents.into_iter().filter_map(|parent| parent.canonicalize().ok()).find(is_readable)?;
    Some(parent.join(".sagewright-print"))
}

/// Returns the print directory for a system with desktop snaps, or `None` on any other system.
pub(super) fn find_snap_directory() -> Option<PathBuf> {
    if !Path::new("/var/lib/snapd/desktop/applications").is_dir() {
        return None;
    }
    let user = directories::UserDirs::new()?;
    select_snap_directory(user.home_dir(), [user.download_dir(), user.document_dir()].into_iter().flatten())
}

impl Store {
    /// Deletes printed PDFs that are more than 24 hours old.
    pub fn remove_expired_prints(&self) {
        for directory in self.snap_print_directory.iter().chain([&self.get_path(DEFAULT_NAME)]) {
            for file in fs::read_dir(directory).into_iter().flatten().flatten() {
                let age = file.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
                if age.is_some_and(|age| age > MAX_AGE) {
                    fs::remove_file(file.path()).ok();
                }
            }
        }
    }

    /// Creates the print directory with access for this user only, and removes the expired PDFs from it.
    pub fn prepare_print_directory(&self) -> Result<PathBuf> {
        self.remove_expired_prints();
        let directory = self.snap_print_directory.clone().unwrap_or_else(|| self.get_path(DEFAULT_NAME));
        disk::create_private_directory(&directory)?;
        // Outside the private data directory, an existing one may have wider permissions or another owner.
        #[cfg(unix)]
        if self.snap_print_directory.is_some() {
            fs::set_permissions(&directory, std::os::unix::fs::PermissionsExt::from_mode(0o700))
                .map_err(|error| disk::make_write_error(&directory, error))?;
        }
        Ok(directory)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snap_directory_is_under_non_hidden_home_subdirectory() {
        let root = tempfile::tempdir().unwrap();
        let home = root.path().canonicalize().unwrap().join("home");
        let [hidden, outside, visible] = [home.join(".local/share"), root.path().join("media"), home.join("Downloads")];
        for directory in [&hidden, &outside, &visible] {
            fs::create_dir_all(directory).unwrap();
        }
        let missing_directory = home.join("Documents");
        let unsuitable = [&*home, &hidden, &outside, &missing_directory];
        assert_eq!(select_snap_directory(&home, unsuitable), None);
        let selected_directory = select_snap_directory(&home, unsuitable.into_iter().chain([&*visible]));
        assert_eq!(selected_directory, Some(visible.join(".sagewright-print")));
    }
}
