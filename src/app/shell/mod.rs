//! The application shell around the screens: menus, the sidebar, files, dialogs and recovery.

mod actions;
mod backups;
mod bars;
mod close_guard;
mod dispatch;
#[cfg(target_os = "macos")]
mod edit_menu;
mod export;
mod file_dialog;
mod file_picker;
mod help;
mod import;
mod jobs;
mod level_grant;
mod modals;
mod search_results;
mod session_dialogs;
mod session_driver;
mod sidebar;
mod sidebar_sections;
mod table_import;
mod view_draft;

use file_picker::{DialogMode, PathRequest};
pub use jobs::PendingJob;
pub use modals::Modal;
pub use sidebar::Sidebar;
pub use view_draft::ViewDraftCache;
