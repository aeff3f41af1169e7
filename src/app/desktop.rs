//! Desktop integration: platform capabilities, and opening files and URLs in other programs.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use egui::{Context, Id};
use rfd::AsyncFileDialog;

/// An opener that finds no program fails within this time. One that succeeds may run for as long as the program is
/// open.
const OPENER_TIMEOUT: Duration = Duration::from_secs(2);

/// Information about the native window. Tests have no window, and use the default.
#[derive(Clone, Default)]
pub struct Desktop {
    /// A dialog builder with only its parent window set.
    dialog: AsyncFileDialog,
    is_wayland: bool,
}

#[cfg(not(any(windows, target_os = "macos")))]
fn is_wayland(creation_context: &eframe::CreationContext<'_>) -> bool {
    use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
    creation_context.display_handle().is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Wayland(_)))
}

#[cfg(any(windows, target_os = "macos"))]
fn is_wayland(_: &eframe::CreationContext<'_>) -> bool {
    false
}

impl Desktop {
    /// Inspects the newly created window, and stores the result in its egui context.
    pub fn register(creation_context: &eframe::CreationContext<'_>) {
        let desktop = Self {
            dialog: AsyncFileDialog::new().set_parent(creation_context),
            is_wayland: is_wayland(creation_context),
        };
        creation_context.egui_ctx.data_mut(|data| data.insert_temp(Id::NULL, desktop));
    }

    /// Returns the value stored in `context` by [`Self::register`].
    pub fn from_context(context: &Context) -> Self {
        context.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    /// Returns a file dialog parented to the window, so that it stays on top of it.
    pub fn file_dialog(self) -> AsyncFileDialog {
        self.dialog
    }

    /// Returns a sentence ending that explains how to add files. Under Wayland, winit does not report dropped files.
    pub fn get_add_files_hint(&self) -> &'static str {
        if self.is_wayland {
            "bring in your players’ files with Roster › Add from files"
        } else {
            "drop your players’ files on this window"
        }
    }
}

/// Returns `true` if `exit_code` means that `program` opened its target. `explorer.exe` exits with 1 on success.
fn is_success(program: &OsStr, exit_code: Option<i32>) -> bool {
    exit_code == Some(0) || program == "explorer.exe" && exit_code == Some(1)
}

fn try_run_opener(mut opener: Command) -> bool {
    let Ok(mut child) = opener.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() else {
        return false;
    };
    let start = Instant::now();
    while start.elapsed() < OPENER_TIMEOUT {
        if let Ok(Some(status)) = child.try_wait() {
            return is_success(opener.get_program(), status.code());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    true
}

/// Opens `target`, a file or a URL, in its default program, and returns whether that succeeded. Blocks for up to
/// `OPENER_TIMEOUT` per opener.
pub fn open_externally(target: impl AsRef<OsStr>) -> bool {
    open::commands(target).into_iter().any(try_run_opener)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exit_code_1_is_success_only_for_explorer() {
        assert!(is_success("explorer.exe".as_ref(), Some(1)));
        assert!(!is_success("powershell.exe".as_ref(), Some(1)));
        assert!(is_success("xdg-open".as_ref(), Some(0)));
    }
}
