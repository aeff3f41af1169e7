//! The equipment editor (shop, inventory and resulting stats), shared by the wizard and the Inventory tab.

mod editor;
mod effects;
mod inventory;
mod proficiencies;
mod row;
mod shop;
mod transaction;

use egui::{Ui, vec2};

pub use self::row::get_gear_icon;
pub use self::transaction::{TransactionKind, TransactionRequest};
use crate::app::widgets;
use crate::base::Money;
use crate::character::{CharacterId, CharacterView, Loadout};
use crate::dice::SeededRng;

/// The minimum width of the inventory and of the shop. With less, the resulting stats are placed under them.
const MIN_LIST_WIDTH: f32 = 470.0;
const EFFECTS_WIDTH: f32 = 250.0;
const EFFECTS_HEIGHT: f32 = 58.0;

/// How items are paid for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PaymentMode {
    /// A new character with this remaining budget, who can return any item for a refund.
    Starting(Money),
    /// A new character whose kit costs nothing.
    FreeKit,
    /// A character in play, who pays from the purse and may sell.
    InPlay,
}

/// How the shop adds items in play.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ShopMode {
    Buy,
    /// At no cost.
    Loot,
}

#[derive(Clone, Copy)]
enum Pane {
    Inventory,
    Shop,
    Effects,
}

/// The editor's state that persists between frames.
#[derive(Default)]
pub struct ShopState {
    query: String,
    /// In play, `None` while the shop is closed. A new character's shop is always open.
    shop_mode: Option<ShopMode>,
    should_focus_search: bool,
    edit_state: Option<editor::GearEditState>,
    /// The index of the most recently added row, until it has been scrolled into view.
    scroll_to_index: Option<usize>,
    /// Set in the frame in which the user sells, uses, splits or gives an item.
    pub transaction_request: Option<TransactionRequest>,
}

impl ShopState {
    fn open_shop(&mut self, mode: ShopMode) {
        (self.shop_mode, self.should_focus_search) = (Some(mode), true);
        self.query.clear();
        self.edit_state = None;
    }

    /// Returns `true` if a row's editor is open.
    pub fn is_editing(&self) -> bool {
        self.edit_state.is_some()
    }
}

pub struct EquipmentEditor<'a> {
    /// The character with `loadout` as it was at the start of the frame.
    pub view: &'a CharacterView<'a>,
    pub loadout: &'a mut Loadout,
    pub payment_mode: PaymentMode,
    pub state: &'a mut ShopState,
    /// Rolls the charges and bonuses of added magic items.
    pub rng: &'a mut SeededRng,
    /// The ID and name of each character who can receive a gift.
    pub companions: &'a [(CharacterId, String)],
}

impl EquipmentEditor<'_> {
    /// Fills the remaining space. `show_footer` is drawn at the end of the inventory. Returns whether the purse button
    /// was clicked.
    pub fn show(mut self, ui: &mut Ui, mut show_footer: impl FnMut(&mut Ui)) -> bool {
        if widgets::is_screen_reader_active(ui.ctx()) {
            widgets::announce_on_change(ui, "effects", &self.describe_effects());
        }
        let mut panes = match (self.payment_mode, self.state.shop_mode) {
            (PaymentMode::InPlay, None) => vec![Pane::Inventory],
            (PaymentMode::InPlay, Some(_)) => vec![Pane::Inventory, Pane::Shop],
            _ => vec![Pane::Shop, Pane::Inventory],
        };
        let mut widths = vec![0.0; panes.len()];
        let is_wide = ui.available_width() >= MIN_LIST_WIDTH * panes.len() as f32 + EFFECTS_WIDTH;
        if is_wide {
            panes.push(Pane::Effects);
            widths.push(EFFECTS_WIDTH);
        }
        let strip_height = if is_wide { 0.0 } else { EFFECTS_HEIGHT + ui.spacing().item_spacing.y };
        let mut is_purse_clicked = false;
        ui.allocate_ui(vec2(ui.available_width(), (ui.available_height() - strip_height).max(170.0)), |ui| {
            widgets::show_columns(ui, &widths, |ui, column_index| {
                widgets::begin_region(ui);
                widgets::show_card(ui, |ui| {
                    ui.set_height(ui.available_height());
                    match panes[column_index] {
                        Pane::Shop => self.show_shop(ui),
                        Pane::Inventory => self.show_inventory(ui, &mut show_footer),
                        Pane::Effects => is_purse_clicked = self.show_effects_column(ui),
                    }
                });
            });
        });
        if !is_wide {
            is_purse_clicked = self.show_effects_strip(ui);
        }
        is_purse_clicked
    }
}
