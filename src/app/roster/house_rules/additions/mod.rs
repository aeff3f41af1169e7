//! Short forms that add an item, a magic item, a spell or a sage ability to the house rules.

mod ability;
mod item;
mod magic_item;
mod spell;

use std::str::FromStr;

use egui::{Button, Ui};

use self::ability::AbilityDraft;
use self::item::ItemDraft;
use self::magic_item::MagicItemDraft;
use self::spell::SpellDraft;
use crate::app::action::{Action, ViewContext};
use crate::app::form::Form;
use crate::app::widgets;
use crate::base::{Error, Result, text};
use crate::roster::Edit;
use crate::rules::{Rulebook, Rules};

/// The input of one form, apart from the name.
trait Draft: Clone + Default + PartialEq + 'static {
    const NOUN: &'static str;
    const NAME_PLACEHOLDER: &'static str;

    fn ui(&mut self, ui: &mut Ui, name: &str, rules: &Rules);

    /// Adds the entry `name` to `rulebook`.
    fn add_to(&self, name: &str, rulebook: &mut Rulebook) -> Result<()>;
}

/// Parses `input` as a name. Returns an error if it matches one of `existing_names`.
fn parse_new_name<'a, N>(input: &str, existing_names: impl IntoIterator<Item = &'a N>) -> Result<N>
where
    N: FromStr<Err = Error> + AsRef<str> + 'a,
{
    let key = text::normalise_name(input);
    match existing_names.into_iter().find(|name| text::normalise_name(name.as_ref()) == key) {
        Some(name) => Err(user_error!("{} is already in the rules.", text::truncate_for_message(name.as_ref()))),
        None => input.parse(),
    }
}

fn show_text_field(ui: &mut Ui, label: &str, placeholder: &str, text: &mut String) {
    widgets::show_labelled(ui, label, |ui| widgets::show_text_input(ui, label, placeholder, f32::INFINITY, text));
}

#[derive(Default)]
struct AdditionForm<D> {
    name: String,
    draft: D,
    /// The last input and its result, because validating a rulebook is too slow for every frame.
    cache: Option<((Rules, String, D), Result<Rules>)>,
}

impl<D: Draft> AdditionForm<D> {
    fn build_rules(&mut self, rules: &Rules) -> Result<Rules> {
        let name = self.name.trim();
        ensure!(!name.is_empty(), "Enter a name.");
        let input = (rules.clone(), name.to_owned(), self.draft.clone());
        self.cache.take_if(|(cached_input, _)| *cached_input != input);
        let build_entry = || {
            let mut rulebook = Rulebook::clone(rules);
            (input, self.draft.add_to(name, &mut rulebook).and_then(|()| Rules::from_rulebook(rulebook)))
        };
        self.cache.get_or_insert_with(build_entry).1.clone()
    }
}

impl<D: Draft> Form for AdditionForm<D> {
    fn title(&self) -> String {
        format!("New {}", D::NOUN)
    }

    fn button_labels(&self) -> Vec<&'static str> {
        vec!["Add to the rules"]
    }

    fn width(&self) -> f32 {
        570.0
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) -> Result<Action> {
        show_text_field(ui, "Name", D::NAME_PLACEHOLDER, &mut self.name);
        self.draft.ui(ui, &self.name, cx.roster.rules());
        let edit = Edit::SetRules(self.build_rules(cx.roster.rules())?);
        let toast =
            Action::toast(format!("Added {} to the house rules.", text::truncate_for_message(self.name.trim())));
        Ok(Action::Sequence(vec![Action::edit(&format!("Add {}", text::with_article(D::NOUN)), edit), toast]))
    }
}

fn show_button<D: Draft>(ui: &mut Ui, cx: &mut ViewContext<'_>, is_enabled: bool) {
    let button = ui.add_enabled(is_enabled, Button::new(format!("+ {}", text::capitalise_first(D::NOUN))));
    if button.accessible_name(format!("New {}", D::NOUN)).clicked() {
        cx.open_form(AdditionForm::<D>::default());
    }
}

/// Shows a button for each form, from left to right.
pub fn show_buttons(ui: &mut Ui, cx: &mut ViewContext<'_>, is_enabled: bool) {
    show_button::<ItemDraft>(ui, cx, is_enabled);
    show_button::<MagicItemDraft>(ui, cx, is_enabled);
    show_button::<SpellDraft>(ui, cx, is_enabled);
    show_button::<AbilityDraft>(ui, cx, is_enabled);
}
