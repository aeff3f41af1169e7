//! The native Edit menu, through which macOS routes Cmd+V and the other editing shortcuts to a file dialog.

use muda::{Menu, PredefinedMenuItem, Submenu};

/// Keeps the Edit menu in the menu bar until dropped. Its items consume their shortcuts before winit receives them, so
/// it must not outlive the dialog.
pub struct EditMenuGuard {
    menu_bar: Menu,
    edit_menu: Submenu,
}

impl EditMenuGuard {
    /// Must be called on the main thread.
    pub fn install() -> muda::Result<Self> {
        let edit_menu = Submenu::with_items(
            "Edit",
            true,
            &[
                &PredefinedMenuItem::undo(None),
                &PredefinedMenuItem::redo(None),
                &PredefinedMenuItem::separator(),
                &PredefinedMenuItem::cut(None),
                &PredefinedMenuItem::copy(None),
                &PredefinedMenuItem::paste(None),
                &PredefinedMenuItem::select_all(None),
            ],
        )?;
        // macOS uses the first submenu as the application menu.
        let menu_bar = Menu::with_items(&[&Submenu::new("Sagewright", true), &edit_menu])?;
        menu_bar.init_for_nsapp();
        Ok(Self { menu_bar, edit_menu })
    }
}

impl Drop for EditMenuGuard {
    fn drop(&mut self) {
        self.menu_bar.remove(&self.edit_menu).ok();
    }
}
