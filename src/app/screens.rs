//! Routing between screens, and each screen's state.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{CentralPanel, Frame, Margin, Ui, UiBuilder};

use super::action::ViewContext;
use super::background::Snapshot;
use super::roster::{generator, group, house_rules, print, roster_table};
use super::theme::colours;
use super::{Route, Tab, character, start};
use crate::character::CharacterId;
use crate::export::{ExportRequest, Scope};
use crate::roster::{GroupId, Roster};
use crate::storage::Settings;

#[derive(Default)]
pub struct Screens {
    route: Route,
    /// The characters selected in the roster table.
    pub selected: BTreeSet<CharacterId>,
    last_validated: Option<(Snapshot, Route)>,
    character: character::CharacterScreen,
    roster: roster_table::RosterScreen,
    pub generator: generator::GeneratorScreen,
    pub group: group::GroupScreen,
    pub print: print::PrintScreen,
    house_rules: house_rules::HouseRulesScreen,
}

impl Screens {
    pub fn route(&self) -> Route {
        self.route
    }

    pub fn character_order(&self) -> roster_table::CharacterOrder {
        self.roster.order()
    }

    pub fn set_route(&mut self, route: Route) {
        self.route = route;
    }

    /// Describes pending work that is held by a screen and is not yet in the roster, if any.
    pub fn describe_pending_work(&self) -> Option<&'static str> {
        let pending_rules = self.house_rules.has_unapplied_changes().then_some("House rules not yet applied");
        let pending_session = self.group.has_unrecorded_session().then_some("Session not yet recorded");
        pending_rules.or(pending_session).or(self.generator.has_batch().then_some("NPCs not yet added"))
    }

    /// Updates the route, the selected ids and the session grids after an edit or an undo has invalidated them.
    pub fn validate_route(&mut self, roster: &Arc<Roster>) {
        let current_key = Some((Snapshot::new(roster), self.route));
        let previous_key = std::mem::replace(&mut self.last_validated, current_key.clone());
        if previous_key == current_key {
            return;
        }
        if let Some((Snapshot(previous_roster), _)) = previous_key {
            self.group.move_renamed_grids(&previous_roster, roster);
        }
        if !self.selected.is_empty() {
            self.selected = roster
                .characters()
                .iter()
                .map(|character| character.id)
                .filter(|id| self.selected.contains(id))
                .collect();
        }
        let first_character =
            || roster.characters().first().map(|first_character| Route::Character(first_character.id, Tab::Play));
        self.route = match self.route {
            Route::Character(id, tab) => match roster.get(id) {
                Some(character) if Tab::list_available(&roster.view(character)).contains(&tab) => self.route,
                Some(_) => Route::Character(id, Tab::Play),
                None => first_character().unwrap_or(Route::Start),
            },
            Route::Start => first_character().unwrap_or(Route::Start),
            Route::Group(id) if roster.get_group(id).is_none() => Route::Roster,
            other => other,
        };
    }

    pub fn cycle_tab(&mut self, roster: &Roster, is_forward: bool) {
        let Route::Character(id, tab) = self.route else { return };
        let mut tabs = roster.get(id).map(|character| Tab::list_available(&roster.view(character))).unwrap_or_default();
        if !is_forward {
            tabs.reverse();
        }
        let next_tab = tabs.iter().skip_while(|other_tab| **other_tab != tab).nth(1).or(tabs.first());
        self.route = Route::Character(id, next_tab.copied().unwrap_or(tab));
        self.character.pending_focus = Some(character::FocusTarget::TabBar);
    }

    /// Navigates to a character's Sheet tab, and focuses its Print button.
    pub fn show_sheet(&mut self, id: CharacterId) {
        self.route = Route::Character(id, Tab::Sheet);
        self.character.pending_focus = Some(character::FocusTarget::TabContent);
    }

    /// Returns the export request for the current screen.
    pub fn build_export_request(&self, roster: &Roster, settings: &Settings) -> ExportRequest {
        let scope = match self.route {
            Route::Print => return self.print.build_request(roster, settings),
            Route::Character(id, _) => Scope::from_id(id),
            Route::Roster => self.roster.scope.clone(),
            Route::Company => group::compute_scope(roster, &roster.party_group()),
            Route::Group(id) => roster.get_group(id).map_or_else(
                || Scope::from_search_results([]),
                |target_group| group::compute_scope(roster, &target_group),
            ),
            Route::Start | Route::Generator | Route::HouseRules => Scope::default(),
        };
        print::build_default_request(scope, settings)
    }

    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>) {
        let margin = if ui.available_height() < 640.0 { Margin::symmetric(14, 8) } else { Margin::symmetric(22, 14) };
        CentralPanel::default().frame(Frame::new().fill(colours(ui).background).inner_margin(margin)).show(ui, |ui| {
            let ui =
                &mut ui.new_child(UiBuilder::new().max_rect(super::widgets::clamp_to_readable_width(ui.max_rect())));
            super::widgets::begin_screen(ui, self.route.format_title(cx.roster));
            match self.route {
                Route::Start => start::ui(ui, cx),
                Route::Character(id, tab) => {
                    if let Ok(view) = cx.view(id) {
                        self.character.ui(ui, cx, &view, tab);
                    }
                }
                Route::Roster => self.roster.ui(ui, cx, &mut self.selected),
                Route::Generator => self.generator.ui(ui, cx),
                Route::Company => self.group.ui(ui, cx, GroupId::PARTY),
                Route::Group(id) => self.group.ui(ui, cx, id),
                Route::Print => {
                    super::widgets::show_title(ui, "Print");
                    self.print.ui(ui, cx);
                }
                Route::HouseRules => self.house_rules.ui(ui, cx),
            }
        });
    }
}
