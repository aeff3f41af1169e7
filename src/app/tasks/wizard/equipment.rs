//! The wizard steps for money, equipment and spells.

use egui::Ui;
use serde::{Deserialize, Serialize};

use crate::app::components::{self, EquipmentEditor, PaymentMode, ShopState};
use crate::app::tasks::Transient;
use crate::app::tasks::step_layout::show_step_header;
use crate::app::widgets::{self, NumberField};
use crate::base::{Gold, KitName, Money, Result, limits, text};
use crate::character::{Character, CharacterView, KnownSpell, Loadout, SpellGroup, StartingEquipment};
use crate::dice::{Roll, SeededRng};

const MAX_KITS: usize = 3;

/// Independent RNG streams derived from the seed, so that no roll depends on whether another was made.
#[derive(Clone, Copy)]
enum RngStream {
    Money,
    Spells,
    Body,
    Magic,
    ShopItems,
}

/// The source of the equipment. A kit is refitted each time, so it tracks changes of class, race and Strength.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum EquipmentSource {
    #[default]
    #[serde(rename = "UsualKit")]
    UsualKit,
    #[serde(rename = "Kit")]
    Kit(KitName),
    #[serde(rename = "Own")]
    Own,
}

/// The new character's money, equipment and spells. Anything the player has not edited is derived from the earlier
/// steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EquipmentStep {
    /// All rolls derive from this seed, so returning to a step never rerolls.
    #[serde(rename = "seed")]
    seed: u64,
    #[serde(rename = "typed_gold")]
    gold_override: Option<i64>,
    #[serde(rename = "source")]
    source: EquipmentSource,
    /// The player's custom loadout, preserved while a kit is selected.
    #[serde(rename = "own")]
    custom_loadout: Loadout,
    #[serde(rename = "spells")]
    spells: Option<Vec<KnownSpell>>,
    #[serde(skip)]
    shop: Transient<ShopState>,
}

/// The part of [`Provisions`] that is stored for each class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProvisionPicks {
    #[serde(rename = "spells")]
    spells: Option<Vec<KnownSpell>>,
    /// `None` if the equipment was not changed, in which case the current equipment is retained.
    #[serde(rename = "equipment")]
    equipment: Option<(EquipmentSource, Loadout)>,
}

fn is_spell_available(spell_groups: &[SpellGroup<'_>], spell: &KnownSpell) -> bool {
    spell_groups.iter().any(|spell_group| *spell_group.list == spell.list && spell_group.level == spell.level)
}

/// Formats the armour class and first attack's damage, such as `AC 4, 1d8+6.`
fn format_combat_summary(view: &CharacterView<'_>) -> String {
    let damage = view.compute_attacks().first().map(|attack| format!(", {}", attack.format_damage()));
    format!("AC {}{}.", view.armour_class(), damage.unwrap_or_default())
}

impl EquipmentStep {
    pub fn new(rng: &mut SeededRng) -> Self {
        let (source, custom_loadout, shop) = Default::default();
        Self { seed: rng.next_u64(), gold_override: None, source, custom_loadout, spells: None, shop }
    }

    fn create_rng(&self, stream: RngStream) -> SeededRng {
        SeededRng::from_stream(self.seed, stream as u64)
    }

    fn roll_gold(&self, base_view: &CharacterView<'_>) -> Gold {
        base_view.compute_starting_gold(self.roll_money_dice(base_view))
    }

    fn roll_money_dice(&self, base_view: &CharacterView<'_>) -> Roll {
        self.create_rng(RngStream::Money).roll_dice(base_view.starting_money().dice)
    }

    fn resolve_gold(&self, base_view: &CharacterView<'_>) -> Gold {
        self.gold_override.map_or_else(|| self.roll_gold(base_view), Gold::new)
    }

    /// Returns the selected kit, or `None` if the loadout is custom.
    pub fn resolve_kit<'k>(&self, kits: &'k [KitName]) -> Option<&'k KitName> {
        match &self.source {
            EquipmentSource::UsualKit => kits.first(),
            EquipmentSource::Kit(name) => kits.iter().find(|kit| *kit == name).or(kits.first()),
            EquipmentSource::Own => None,
        }
    }

    fn resolve_loadout(&self, base_view: &CharacterView<'_>) -> Loadout {
        if let Some(kit) = self.resolve_kit(base_view.kits()) {
            let mut loadout = base_view.resolve_kit(kit, base_view.compute_kit_budget(self.resolve_gold(base_view)));
            base_view.fill_spell_book(&mut loadout);
            base_view.roll_magic_items(&mut loadout, &mut self.create_rng(RngStream::Magic));
            return loadout;
        }
        // The class or level may have changed since these were selected.
        let mut loadout = self.custom_loadout.clone();
        loadout.proficiencies.truncate(base_view.weapon_slot_count().unwrap_or(usize::MAX));
        let can_specialise = base_view.class_rules.can_specialise();
        loadout.specialisation =
            loadout.specialisation.filter(|name| can_specialise && loadout.proficiencies.contains(name));
        loadout.net_cost = (0..loadout.gear.len()).map(|index| loadout.get_price(base_view.rules, index)).sum();
        loadout
    }

    /// Returns the known spells, omitting any from a list or level that the character no longer has.
    fn resolve_spells(&self, base_view: &CharacterView<'_>) -> Vec<KnownSpell> {
        let Some(selected_spells) = &self.spells else {
            return base_view.suggest_spells(&mut self.create_rng(RngStream::Spells));
        };
        let groups = base_view.build_spell_groups();
        selected_spells.iter().filter(|spell| is_spell_available(&groups, spell)).cloned().collect()
    }

    /// Replaces the selected spells that are available to `base_view` with `spells`. Selections of a higher spell level
    /// are retained.
    fn set_spells(&mut self, base_view: &CharacterView<'_>, spells: Vec<KnownSpell>) {
        let (spell_groups, selected_spells) = (base_view.build_spell_groups(), self.spells.get_or_insert_default());
        selected_spells.retain(|spell| !is_spell_available(&spell_groups, spell));
        selected_spells.extend(spells);
    }

    /// Returns the character with age, height and weight rolled for each one that was not entered.
    pub fn fill_in_body(&self, base_view: &CharacterView<'_>) -> Character {
        let (base_character, mut character) = (base_view.character, base_view.character.clone());
        character.roll_physical_traits(base_view.rules, &mut self.create_rng(RngStream::Body));
        character.age = base_character.age.or(character.age);
        character.height_inches = base_character.height_inches.or(character.height_inches);
        character.weight_pounds = base_character.weight_pounds.or(character.weight_pounds);
        character
    }

    /// Returns the character in `base_view` with this step's body, gold, equipment and spells applied.
    pub fn apply_to(&self, base_view: &CharacterView<'_>) -> Result<Character> {
        if !base_view.toggles.adventuring {
            return Ok(base_view.character.clone());
        }
        let starting_equipment = StartingEquipment {
            gold: self.resolve_gold(base_view),
            loadout: self.resolve_loadout(base_view),
            spells: self.resolve_spells(base_view),
        };
        base_view.with_character(&self.fill_in_body(base_view)).apply_starting_equipment(&starting_equipment)
    }

    /// Returns the character in `base_view` with `loadout`, ignoring whether it is affordable.
    fn preview_loadout(&self, base_view: &CharacterView<'_>, loadout: &Loadout) -> Result<Character> {
        let loadout = Loadout { net_cost: Money::ZERO, ..loadout.clone() };
        base_view.apply_starting_equipment(&StartingEquipment {
            gold: self.resolve_gold(base_view),
            loadout,
            spells: Vec::new(),
        })
    }

    pub fn auto_choose_equipment(&mut self) {
        self.source = EquipmentSource::UsualKit;
    }

    /// Retains the selected spells, and fills the remaining slots.
    pub fn auto_choose_spells(&mut self, base_view: &CharacterView<'_>, rng: &mut SeededRng) {
        let mut character = Character { known_spells: self.resolve_spells(base_view), ..base_view.character.clone() };
        let suggested_spells = base_view.with_character(&character).suggest_spells(rng);
        character.known_spells.extend(suggested_spells);
        self.set_spells(base_view, character.known_spells);
    }

    fn show_kit_cards(&mut self, ui: &mut Ui, base_view: &CharacterView<'_>) {
        let (selected_kit, budget) =
            (self.resolve_kit(base_view.kits()), base_view.compute_kit_budget(self.resolve_gold(base_view)));
        let options: Vec<Option<&KitName>> = base_view.kits().iter().take(MAX_KITS).map(Some).chain([None]).collect();
        widgets::show_focus_group(ui, "Kit", |ui| {
            widgets::show_grid(ui, 120.0, &options, |ui, option| {
                let (title, description, source) = match option {
                    Some(kit) => {
                        let equipped_character = self.preview_loadout(base_view, &base_view.resolve_kit(kit, budget));
                        let summary = equipped_character
                            .map(|character| format_combat_summary(&base_view.with_character(&character)))
                            .unwrap_or_default();
                        let description = base_view.rules.kits.get(*kit).map_or("", |kit| &kit.description);
                        (&***kit, format!("{summary} {description}"), EquipmentSource::Kit((*kit).clone()))
                    }
                    None if self.custom_loadout.gear.is_empty() => {
                        ("Nothing yet", "Start with nothing, and shop below.".to_owned(), EquipmentSource::Own)
                    }
                    None => ("Custom", "What you have put together.".to_owned(), EquipmentSource::Own),
                };
                if widgets::show_option_card(ui, title, &description, *option == selected_kit) {
                    self.source = source;
                    self.shop = Transient::default();
                }
            });
        });
    }

    pub fn show_equipment_step(&mut self, ui: &mut Ui, base_view: &CharacterView<'_>) -> Result<()> {
        let (dice, rolled_gold) = (base_view.starting_money(), self.roll_gold(base_view));
        let show_gold_field = |ui: &mut Ui| {
            NumberField::new("Starting gold", 0..=limits::MAX_AMOUNT)
                .with_width(64.0)
                .with_placeholder(rolled_gold)
                .show_optional(ui, &mut self.gold_override);
            widgets::show_hint(ui, "Or type your own gold");
        };
        widgets::show_split_row(ui, show_gold_field, |ui| widgets::show_title(ui, "What do you carry?"));
        let plain_gold = dice.compute_gold(self.roll_money_dice(base_view));
        let gold_text = match self.gold_override {
            Some(gold) => format!("You start with {} gp.", text::format_number(gold)),
            None if plain_gold == rolled_gold => format!("You rolled {dice} = {rolled_gold} gp."),
            None => format!("You rolled {dice} = {plain_gold}, which is {rolled_gold} gp at your level."),
        };
        let hint_text = if base_view.must_pay_for_kit() {
            "Take a ready kit, then change anything you like."
        } else {
            "That is your purse: what you take here is free."
        };
        widgets::show_muted(ui, format!("{gold_text} {hint_text}"));
        self.show_kit_cards(ui, base_view);

        let original_loadout = self.resolve_loadout(base_view);
        let (character, mut loadout) = (self.preview_loadout(base_view, &original_loadout)?, original_loadout.clone());
        let remaining_money = Money::from(self.resolve_gold(base_view)) - original_loadout.net_cost;
        let payment_mode =
            if base_view.must_pay_for_kit() { PaymentMode::Starting(remaining_money) } else { PaymentMode::FreeKit };
        EquipmentEditor {
            view: &base_view.with_character(&character),
            loadout: &mut loadout,
            payment_mode,
            rng: &mut self.create_rng(RngStream::ShopItems),
            state: &mut self.shop.0,
            companions: &[],
        }
        .show(ui, |_| {});
        if loadout != original_loadout {
            self.source = EquipmentSource::Own;
            self.custom_loadout = loadout;
            ui.ctx().request_repaint();
        }
        self.apply_to(base_view).map(drop)
    }

    pub fn show_spells_step(&mut self, ui: &mut Ui, base_view: &CharacterView<'_>) {
        show_step_header(
            ui,
            "Which spells do you know?",
            "You can cast each once a day. Useful ones are selected already: deselect one to make room for another.",
        );
        let character = Character { known_spells: self.resolve_spells(base_view), ..base_view.character.clone() };
        let (view, mut spells) = (base_view.with_character(&character), character.known_spells.clone());
        components::show_spell_picker(ui, &view, &mut spells);
        if spells != character.known_spells {
            self.set_spells(base_view, spells);
            ui.ctx().request_repaint();
        }
    }

    /// Returns the selections of a class that is being deselected. Resets the spells and retains the equipment.
    pub fn take_picks(&mut self) -> ProvisionPicks {
        let is_changed = self.source != EquipmentSource::UsualKit || self.custom_loadout != Loadout::default();
        let equipment = is_changed.then(|| (self.source.clone(), self.custom_loadout.clone()));
        self.shop = Transient::default();
        ProvisionPicks { spells: self.spells.take(), equipment }
    }

    /// Restores `picks` from [`Self::take_picks`].
    pub fn restore_picks(&mut self, picks: ProvisionPicks) {
        self.spells = picks.spells;
        if let Some(equipment) = picks.equipment {
            (self.source, self.custom_loadout) = equipment;
        }
    }
}
