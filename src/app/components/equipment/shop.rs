//! The searchable catalogue of items and magic items.

use egui::{Button, Key, Ui, vec2};

use super::editor::GearEditState;
use super::{EquipmentEditor, PaymentMode, ShopMode};
use crate::app::theme;
use crate::app::widgets::{self, Canvas};
use crate::base::{Money, text};
use crate::character::{Character, Gear, GearKind, ProficiencyLevel, split_magic_bonus};
use crate::rules::Rules;

/// The height of a row without its description.
const TITLE_HEIGHT: f32 = 32.0;
const LINE_HEIGHT: f32 = 15.0;
const MAX_LINE_COUNT: usize = 3;

/// Estimates the lines that the longest description among `matches` takes in a list of `list_width`.
fn estimate_line_count(rules: &Rules, matches: &[Gear], list_width: f32) -> usize {
    const CHAR_WIDTH: f32 = 6.2;
    const ICON_AND_BUTTON_WIDTH: f32 = 95.0;
    let magic_gear = matches.iter().filter(|gear| gear.magic_item.is_some());
    let char_count = magic_gear.map(|gear| gear.get_description(rules).chars().count()).max().unwrap_or(0);
    let line_count = char_count as f32 * CHAR_WIDTH / (list_width - ICON_AND_BUTTON_WIDTH).max(1.0);
    (line_count.ceil() as usize).clamp(1, MAX_LINE_COUNT)
}

impl EquipmentEditor<'_> {
    /// Returns the available money, or `None` if items are free.
    fn get_funds(&self) -> Option<Money> {
        match self.payment_mode {
            PaymentMode::Starting(remaining) => Some(remaining),
            PaymentMode::InPlay if self.state.shop_mode != Some(ShopMode::Loot) => Some(self.view.state.purse),
            PaymentMode::InPlay | PaymentMode::FreeKit => None,
        }
    }

    /// Returns the price of `gear`, or `None` if it is not sold. Starting money buys only ordinary items.
    fn get_price(&self, gear: &Gear) -> Option<Money> {
        let is_ordinary = gear.magic_bonus == 0 && gear.magic_item.is_none() && gear.value.is_none();
        let is_sold = is_ordinary || !matches!(self.payment_mode, PaymentMode::Starting(_));
        gear.compute_value(self.view.rules, gear.count).filter(|_| is_sold)
    }

    fn can_afford(&self, gear: &Gear) -> bool {
        self.get_funds().is_none_or(|funds| self.get_price(gear).is_some_and(|price| price <= funds))
    }

    fn is_disallowed(&self, gear: &Gear) -> bool {
        match gear.lookup_item(self.view.rules) {
            Some((name, item)) if gear.magic_item.is_none() => self.view.get_item_warning(name, item).is_some(),
            _ => self.view.get_magic_item_warning(gear).is_some(),
        }
    }

    /// Returns a warning if the class may not use `gear`, or if carrying it would reduce movement.
    fn get_item_warning(&self, gear: &Gear) -> Option<String> {
        let view = self.view;
        if self.is_disallowed(gear) {
            return Some("not for this class".to_owned());
        }
        let mut loadout = self.loadout.clone();
        loadout.add_gear(view.rules, gear.clone());
        let loaded_character = Character { gear: loadout.gear, ..view.character.clone() };
        let (current_move, new_move) =
            (view.move_feet()?.value, view.with_character(&loaded_character).move_feet()?.value);
        (new_move < current_move).then(|| format!("slows you to {new_move} ft"))
    }

    /// Returns the items that match `query`, best first, each with any magic bonus in `query`.
    fn search_catalogue(&self, query: &str) -> Vec<Gear> {
        let (rules, (name, magic_bonus)) = (self.view.rules, split_magic_bonus(query));
        let mut matches: Vec<Gear> = Vec::new();
        // A magic bonus applies only to what can have one.
        for (name, item) in rules.search_items(name) {
            let gear = Gear { magic_bonus, ..Gear::from_item(name, item, item.pack_quantity()) };
            let is_combat_item = || gear.kind(rules) <= GearKind::Shield;
            matches.extend((magic_bonus == 0 || is_combat_item()).then(|| gear.clone()));
        }
        let is_loot = self.state.shop_mode == Some(ShopMode::Loot);
        let has_magic_items = is_loot || !query.is_empty() && !matches!(self.payment_mode, PaymentMode::Starting(_));
        let magic_items = if has_magic_items { rules.search_magic_items(name) } else { Vec::new() };
        for (name, magic_item) in magic_items {
            let gear = Gear::from_magic_item(rules, name, magic_item);
            if magic_bonus == 0 {
                matches.push(gear);
            } else if gear.magic_bonus != 0 {
                matches.push(Gear { magic_bonus, ..gear });
            }
        }
        let first_word = name.split_whitespace().next().unwrap_or_default().to_lowercase();
        matches.sort_by_cached_key(|gear| {
            let is_inside_word = gear.magic_item.is_some()
                && !gear.name.to_lowercase().split_whitespace().any(|word| word.starts_with(&first_word));
            (is_inside_word, is_loot != gear.magic_item.is_some(), !is_loot && self.is_disallowed(gear))
        });
        let exact_match = Gear::from_input(rules, query, None);
        if !query.is_empty() && (exact_match.is_in_rules(rules) || exact_match.value.is_some()) {
            matches.retain(|gear| gear.name != exact_match.name);
            matches.insert(0, Gear { name: text::capitalise_first(&exact_match.name), ..exact_match });
        }
        matches
    }

    fn acquire_item(&mut self, mut gear: Gear) {
        let rules = self.view.rules;
        let weapon = gear.lookup_item(rules).filter(|_| gear.kind(rules) == GearKind::Weapon);
        gear.roll_properties(rules, self.rng);
        self.state.scroll_to_index = match self.get_funds() {
            Some(_) => self.loadout.buy_gear(rules, gear).ok(),
            None => Some(self.loadout.add_gear(rules, gear)),
        };
        // In play, a weapon slot is only filled explicitly. For a new character it is filled automatically, since that
        // is reversible.
        if let Some((name, _)) = weapon
            && self.payment_mode != PaymentMode::InPlay
            && self.view.get_proficiency(name) == ProficiencyLevel::NotProficient
            && let Ok(new_loadout) = self.try_set_proficiency(name, ProficiencyLevel::Proficient)
        {
            *self.loadout = new_loadout;
        }
    }

    fn show_item_row(&mut self, ui: &mut Ui, gear: &Gear, height: f32) {
        let (rules, name) = (self.view.rules, gear.display_name());
        let verb = if self.get_funds().is_some() { "Buy" } else { "Add" };
        ui.spacing_mut().button_padding = vec2(9.0, 3.0);
        ui.spacing_mut().interact_size.y = 25.0;
        let button = ui.add_enabled(self.can_afford(gear), Button::new(verb)).accessible_name(format!("{verb} {name}"));
        let no_price = if self.get_funds().is_some() { "not sold" } else { "" };
        let price = self.get_price(gear).map_or(no_price.to_owned(), |price| price.to_string());
        let title = if gear.count > 1 { format!("{name}, {}", gear.count) } else { name };
        let warning = self.get_item_warning(gear).unwrap_or_default();
        let summary = match gear.lookup_item(rules) {
            Some((_, item)) if gear.magic_item.is_none() => item.format_summary(),
            _ => gear.format_description(rules),
        };
        let description = text::join_with_dots([&title, &summary, &warning]);

        let accessible_text = text::join_with_dots([&description, &price]);
        let canvas = Canvas::new_graphic(ui, vec2(ui.available_width(), height), &accessible_text, false);
        let (width, colours) = (canvas.width(), canvas.colours);
        let y = if summary.is_empty() { height / 2.0 } else { 15.0 };
        let (x, small_font) = (self.draw_gear_icon(&canvas, y, gear), theme::regular_font(theme::SMALL));
        let price_x =
            width - canvas.draw_text_right(width, y, &price, theme::regular_font(theme::BODY), colours.text) - 8.0;
        let warning_x =
            x + canvas.draw_text(x, y, price_x - x, &title, theme::bold_font(theme::BODY), colours.text) + 8.0;
        if price_x - warning_x > 30.0 {
            canvas.draw_text(warning_x, y + 1.0, price_x - warning_x, &warning, small_font.clone(), colours.warning);
        }
        let line_count = ((height - TITLE_HEIGHT) / LINE_HEIGHT).round() as usize;
        // A single line is positioned by its centre, and wrapped lines by their top.
        let summary_y = if line_count == 1 { 33.0 } else { 26.0 };
        canvas.draw_wrapped_lines(line_count, (x, summary_y), width - x, &summary, small_font, colours.muted_text);
        if description != title {
            widgets::show_tooltip(&canvas.response, |ui| drop(ui.label(&description)));
        }
        if button.on_disabled_hover_text("There is not enough money for it.").clicked() {
            self.acquire_item(gear.clone());
        }
    }

    fn show_shop_header(&mut self, ui: &mut Ui) {
        let Some(mut mode) = self.state.shop_mode else { return widgets::show_heading(ui, "Shop") };
        let (title, mut is_closed) = (if mode == ShopMode::Loot { "Add loot" } else { "Shop" }, false);
        let show_buttons = |ui: &mut Ui| {
            is_closed = widgets::show_icon_button(ui, "×", "Close the shop");
            let mut is_loot = mode == ShopMode::Loot;
            ui.checkbox(&mut is_loot, "Loot").on_hover_text("Adds items without paying.");
            mode = if is_loot { ShopMode::Loot } else { ShopMode::Buy };
        };
        widgets::show_split_row(ui, show_buttons, |ui| widgets::show_heading(ui, title));
        self.state.shop_mode = (!is_closed).then_some(mode);
    }

    /// Shows the search field. Returns whether Enter was pressed in it.
    fn show_search_field(&mut self, ui: &mut Ui) -> bool {
        let id = ui.scope_id().with("search");
        let is_submitted = ui.memory(|memory| memory.has_focus(id)) && ui.input(|input| input.key_pressed(Key::Enter));
        let placeholder = match self.state.shop_mode {
            Some(ShopMode::Loot) => "Healing potion, dagger +1, ruby (500 gp)…",
            Some(ShopMode::Buy) | None => "Sword, armour, rope…",
        };
        widgets::show_search_field(ui, id, "Search the shop", placeholder, &mut self.state.query);
        if std::mem::take(&mut self.state.should_focus_search) || is_submitted {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        is_submitted
    }

    pub(super) fn show_shop(&mut self, ui: &mut Ui) {
        self.show_shop_header(ui);
        let is_submitted = self.show_search_field(ui);
        let query = self.state.query.trim().to_owned();
        let matches = self.search_catalogue(&query);
        // Enter adds the first match only if it costs nothing.
        if let Some(gear) = matches.first().filter(|_| is_submitted && !query.is_empty() && self.get_funds().is_none())
        {
            self.acquire_item(gear.clone());
            self.state.query.clear();
        }
        let height =
            TITLE_HEIGHT + LINE_HEIGHT * estimate_line_count(self.view.rules, &matches, ui.available_width()) as f32;
        // A query that names no item ends with a row that adds it as a custom item.
        let custom_gear = Gear::from_input(self.view.rules, &query, None);
        let has_custom_row =
            !query.is_empty() && !custom_gear.is_in_rules(self.view.rules) && custom_gear.value.is_none();
        let rows: Vec<Option<Gear>> = matches.into_iter().map(Some).chain(has_custom_row.then_some(None)).collect();
        let custom_label = format!("Add “{}” as a custom item", text::truncate_for_message(&query));
        widgets::show_virtual_list(ui, &format!("shop: {query}"), height, &rows, |ui, row| {
            if let Some(gear) = row {
                widgets::show_ruled_row(ui, height, |ui| self.show_item_row(ui, gear, height));
            } else if ui.add(Button::new(&custom_label).truncate()).clicked() {
                self.add_custom_item(Gear { name: text::capitalise_first(&custom_gear.name), ..custom_gear.clone() });
                self.state.query.clear();
            }
        });
    }

    /// Adds `gear`, which is not from the catalogue, and opens its editor.
    pub(super) fn add_custom_item(&mut self, gear: Gear) {
        self.state.edit_state = Some(GearEditState::for_new_row(self.view.rules, self.loadout.gear.len(), gear));
    }
}
