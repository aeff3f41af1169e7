//! The `item` command: adds, buys, sells, uses, splits or gives an item.

use clap::{Args, ValueEnum};

use super::args::{InputArgs, parse_gear};
use super::{CliContext, join_output_lines, print_warning};
use crate::base::{Money, Result, text};
use crate::character::{CharacterView, Gear};
use crate::dice::SeededRng;
use crate::roster::{Edit, Roster};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ItemOperation {
    /// Add loot, at no cost
    Add,
    Buy,
    Sell,
    /// Use up pieces or charges. A potion of healing heals
    Use,
    Give,
    /// Move pieces to a separate stack
    Split,
}

#[derive(Args)]
pub struct ItemArgs {
    #[command(flatten)]
    pub input: InputArgs,
    pub operation: ItemOperation,
    /// The item, such as "Torch:3". Without a count, one pack is added or bought, and one piece is sold, used or given
    #[arg(value_name = "ITEM[:COUNT]", value_parser = parse_gear)]
    pub item: (String, Option<u32>),
    /// The price of the whole lot, such as 12 or "3 gp 5 sp". The default is the item's value
    #[arg(long, value_name = "MONEY")]
    pub price: Option<Money>,
    /// The character who receives a gift
    #[arg(long = "to", value_name = "NAME", required_if_eq("operation", "give"))]
    pub recipient_name: Option<String>,
    /// The seed for any charges or healing that are rolled
    #[arg(long)]
    pub seed: Option<u64>,
}

/// Returns the inventory row that matches `input`. If several match, prefers an unworn row with `item_count` units.
fn find_gear<'a>(view: &CharacterView<'a>, input: &str, item_count: u32) -> Result<&'a Gear> {
    let inventory = || view.character.gear.iter().filter(|gear| gear.count > 0);
    let catalogue_name = Gear::from_input(view.rules, input, None).display_name();
    let find_row = |name: &str| {
        let rows = inventory().filter(|gear| gear.display_name().to_lowercase() == name.trim().to_lowercase());
        rows.min_by_key(|gear| (gear.count < item_count, gear.is_worn()))
    };
    find_row(input).or_else(|| find_row(&catalogue_name)).ok_or_else(|| {
        let suggestion =
            text::find_closest_match(input, inventory().map(Gear::display_name), text::MatchTolerance::Loose);
        user_error!(
            "{} has no “{}”.{}",
            text::truncate_for_message(&view.character.display_name()),
            text::truncate_for_message(input),
            suggestion.map(|name| format!(" Did you mean “{name}”?")).unwrap_or_default()
        )
    })
}

/// Returns `--price`, or the value of `item_count` units of `gear`.
fn resolve_price(args: &ItemArgs, view: &CharacterView<'_>, gear: &Gear, item_count: u32) -> Result<Money> {
    let name = text::truncate_for_message(&gear.display_name());
    args.price
        .or_else(|| gear.compute_value(view.rules, item_count))
        .ok_or_else(|| user_error!("The shop has no price for “{name}”. Add --price."))
}

fn build_edit(args: &ItemArgs, roster: &Roster, view: &CharacterView<'_>) -> Result<Edit> {
    let (name, requested_count) = &args.item;
    let (mut new_gear, item_count) =
        (Gear::from_input(view.rules, name, *requested_count), requested_count.unwrap_or(1));
    let rng = &mut SeededRng::from_seed(args.seed.unwrap_or_else(rand::random));
    new_gear.roll_properties(view.rules, rng);
    let entry = match args.operation {
        ItemOperation::Add => view.build_purchase(new_gear, Money::ZERO),
        ItemOperation::Buy => {
            let price = resolve_price(args, view, &new_gear, new_gear.count)?;
            view.build_purchase(new_gear, price)
        }
        ItemOperation::Sell => {
            let gear = find_gear(view, name, item_count)?;
            view.build_sale(gear.id, item_count, resolve_price(args, view, gear, item_count)?)
        }
        ItemOperation::Use => {
            let gear = find_gear(view, name, item_count)?;
            let item_use = view.use_item_repeatedly(gear.id, item_count, rng)?;
            item_use.warning.iter().for_each(|warning| print_warning(warning));
            return Ok(Edit::use_item(view.character.id, &item_use));
        }
        ItemOperation::Split => {
            let gear = find_gear(view, name, item_count.saturating_add(1))?;
            ensure!(item_count < gear.count, "The count must be less than the stack’s {}.", gear.count);
            view.build_split(gear.id, item_count, gear.location)
        }
        ItemOperation::Give => {
            let recipient = roster.find_by_name(args.recipient_name.as_deref().unwrap_or_default())?;
            return roster.build_gift_edit(
                view.character.id,
                recipient.id,
                find_gear(view, name, item_count)?.id,
                item_count,
            );
        }
    };
    Ok(Edit::append_entry(view.character.id, entry?))
}

pub fn run_item(args: &ItemArgs, context: &CliContext) -> Result<Vec<u8>> {
    let is_trade = matches!(args.operation, ItemOperation::Buy | ItemOperation::Sell);
    ensure!(is_trade || args.price.is_none(), "--price applies only to buy and sell.");
    ensure!(args.operation == ItemOperation::Give || args.recipient_name.is_none(), "--to applies only to give.");
    let loaded_file = context.load_file(&args.input.file)?;
    let roster = context.apply_rules_override(&loaded_file.roster)?;
    let edit = build_edit(args, &roster, &roster.view(args.input.select_character(&roster)?))?;
    let updated_roster = context.save_edit(&args.input.file, &loaded_file, edit)?;

    let character = args.input.select_character(&updated_roster)?;
    let entry = character.journal.entries().last();
    let entry_title = entry.map(crate::character::Entry::format_heading).unwrap_or_default();
    let reason = entry.and_then(|entry| entry.editable_values().reason).unwrap_or_default();
    let outcome = format!("{entry_title}. {reason}");
    let name = text::truncate_for_message(&character.display_name());
    Ok(join_output_lines([format!("{name}: {} The purse has {}.", outcome.trim_end(), character.state().purse)]))
}
