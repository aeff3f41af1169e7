//! A batch of generated NPCs that have not been added to the roster yet.

use std::sync::Arc;

use egui::Ui;

use super::npc_card;
use crate::app::action::ViewContext;
use crate::app::roster::reroll_menu;
use crate::app::widgets;
use crate::base::{Progress, Result, text};
use crate::character::{Character, NameGenerator};
use crate::roster::{BatchRequest, Generator, NpcPart, Roster, TemplateExpansion, TemplateRequest};
use crate::rules::Template;

/// The width reserved for the Reroll menu at the end of a row.
const MENU_WIDTH: f32 = 56.0;

/// The specification of a batch to generate.
#[derive(Clone, Debug, PartialEq)]
pub enum BatchSpec {
    Custom { request: BatchRequest, count: usize },
    Template(TemplateRequest),
}

/// A preview of what a `BatchSpec` would generate.
#[derive(Clone, Debug)]
pub struct BatchPreview {
    pub npc_count: usize,
    pub warnings: Vec<String>,
}

impl BatchSpec {
    pub fn seed(&self) -> u64 {
        match self {
            Self::Custom { request, .. } => request.seed,
            Self::Template(template_request) => template_request.seed,
        }
    }

    /// Returns a preview of the batch, or an error if the specification cannot be satisfied.
    pub fn build_preview(&self, roster: &Roster) -> Result<BatchPreview> {
        match self {
            Self::Custom { request, count } => Generator::new(request, roster.table_rules())
                .map(|_| BatchPreview { npc_count: *count, warnings: Vec::new() }),
            Self::Template(template_request) => TemplateExpansion::new(template_request, roster).map(|expansion| {
                BatchPreview { npc_count: expansion.role_count(), warnings: expansion.warnings().to_vec() }
            }),
        }
    }
}

pub struct Batch {
    pub spec: BatchSpec,
    /// Each NPC, with whether it is marked to keep.
    pub npcs: Vec<(Character, bool)>,
    /// The number of NPCs generated from the seed so far.
    generated_count: usize,
}

impl Batch {
    pub fn new(spec: BatchSpec) -> Self {
        Self { spec, npcs: Vec::new(), generated_count: 0 }
    }

    /// Returns whether the batch was generated from the current version of `template`.
    pub fn matches_template(&self, template: &Template) -> bool {
        matches!(&self.spec, BatchSpec::Template(template_request) if template_request.templates.iter().all(|(_, used_template)| used_template == template))
    }

    pub fn iter_retained(&self) -> impl Iterator<Item = &Character> {
        self.npcs.iter().filter(|(_, is_retained)| *is_retained).map(|(character, _)| character)
    }

    /// Returns a job that generates the whole batch, or on later calls replaces the discarded NPCs. Each replacement
    /// inherits its predecessor's role.
    pub fn create_roll_job(
        &self,
        roster: &Arc<Roster>,
    ) -> impl FnOnce(&Progress) -> Result<Vec<Character>> + Send + 'static {
        let mut name_generator = self.create_name_generator(roster);
        let discarded_indexes: Vec<usize> = (0..self.npcs.len()).filter(|index| !self.npcs[*index].1).collect();
        let (spec, generated_count, roster) = (self.spec.clone(), self.generated_count, roster.clone());
        move |progress| match &spec {
            BatchSpec::Custom { request, count } => {
                let count = if generated_count == 0 { *count } else { discarded_indexes.len() };
                Generator::new(request, roster.table_rules())?.generate_batch(
                    generated_count..generated_count + count,
                    &mut name_generator,
                    progress,
                )
            }
            BatchSpec::Template(template_request) if generated_count == 0 => {
                TemplateExpansion::new(template_request, &roster)?.generate_all(&mut name_generator, progress)
            }
            BatchSpec::Template(template_request) => TemplateExpansion::new(template_request, &roster)?
                .generate_for_roles(&discarded_indexes, generated_count, &mut name_generator, progress),
        }
    }

    /// Names a template's groups after `town`, avoiding the group names currently in `roster`.
    pub fn name_groups(&mut self, town: &str, roster: &Roster) {
        let BatchSpec::Template(template_request) = &mut self.spec else { return };
        town.clone_into(&mut template_request.name_prefix);
        let Some(expansion) = TemplateExpansion::new(template_request, roster)
            .ok()
            .filter(|expansion| expansion.role_count() == self.npcs.len())
        else {
            return;
        };
        for ((character, _), (group, town)) in self.npcs.iter_mut().zip(expansion.iter_group_names()) {
            group.clone_into(&mut character.group);
            town.clone_into(&mut character.town);
        }
    }

    /// Stores the result of the job from [`Self::create_roll_job`].
    pub fn apply_results(&mut self, new_npcs: Vec<Character>) {
        self.generated_count += new_npcs.len();
        let mut new_npcs = new_npcs.into_iter().map(|character| (character, true));
        for slot in self.npcs.iter_mut().filter(|(_, is_retained)| !is_retained) {
            if let Some(replacement) = new_npcs.next() {
                *slot = replacement;
            }
        }
        self.npcs.extend(new_npcs);
    }

    /// Creates a generator that avoids the names in `roster` and in this batch.
    fn create_name_generator(&self, roster: &Roster) -> NameGenerator {
        let mut name_generator = roster.create_name_generator();
        for (character, _) in &self.npcs {
            name_generator.reserve_name(&character.name);
        }
        name_generator
    }

    fn reroll_part(&mut self, cx: &mut ViewContext<'_>, index: usize, part: NpcPart) {
        let mut name_generator = self.create_name_generator(cx.roster);
        let Some((character, _)) = self.npcs.get_mut(index) else { return };
        match cx.roster.reroll_npc_part(character, part, &mut name_generator, cx.rng) {
            Ok(rerolled_character) => *character = rerolled_character,
            Err(error) => cx.send(error),
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        if let Some((first, _)) = self.npcs.first() {
            widgets::announce_on_appear(
                ui,
                &format!("Rolled {}, starting with {}", text::format_plural(self.npcs.len(), "NPC"), first.name),
            );
        }
        let indexes: Vec<usize> = (0..self.npcs.len()).collect();
        widgets::show_virtual_list(ui, "batch", npc_card::ROW_HEIGHT, &indexes, |ui, index| {
            let Some((character, is_retained)) = self.npcs.get_mut(*index) else { return };
            ui.checkbox(is_retained, "").accessible_name(format!("Keep {}", character.name));
            let view = cx.roster.view(character);
            npc_card::show_row(ui, &view, ui.available_width() - MENU_WIDTH);
            let (button, name) = (reroll_menu::build_compact_button(ui), format!("Reroll part of {}", character.name));
            let clicked_part =
                reroll_menu::show(ui, button.frame_when_inactive(false), &name, |part| part.is_available(&view));
            drop(view);
            if let Some(part) = clicked_part {
                self.reroll_part(cx, *index, part);
            }
        });
    }
}
