//! Panels for skills, capabilities and upcoming events.

use egui::{Ui, vec2};

use super::{RollLog, show_panel};
use crate::app::action::ViewContext;
use crate::app::widgets::{self, Canvas};
use crate::app::{components, theme};
use crate::base::text;
use crate::character::{Capability, CapabilityGroup, CapabilitySource, CharacterView, GearLocation, TotalKind};

pub fn show_skills(ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog) {
    if view.state.skills.is_empty() {
        return;
    }
    show_panel(ui, "Skills", "Roll this or less on a d100", |ui| {
        for (name, percent) in &view.state.skills {
            let button = ui.button(format!("{name} {percent}%"));
            widgets::show_tooltip(&button, |ui| {
                widgets::show_terms(ui, &view.character.journal.explain_total(TotalKind::Skill(name)));
            });
            if button.clicked() {
                log.roll(ui, cx, view, |roller| roller.roll_skill(name));
            }
            components::show_capability_description(ui, view.describe_skill(name));
        }
    });
}

/// Returns the magic items on the person that have a description, except the supplies, which have their own panel.
fn build_magic_item_group(view: &CharacterView<'_>) -> Option<CapabilityGroup> {
    let (mut items, supplies) = (view.list_magic_items(), view.list_supplies());
    items.retain(|item| {
        item.location != GearLocation::Stored && !item.description.is_empty() && !supplies.contains(item)
    });
    let capabilities: Vec<Capability> =
        items.into_iter().map(|item| Capability::new(item.name, item.description)).collect();
    let (source, title) = (CapabilitySource::Equipment, "Magic items".to_owned());
    (!capabilities.is_empty()).then_some(CapabilityGroup { source, title, capabilities })
}

/// Returns the groups of the capabilities panel.
pub fn list_groups(view: &CharacterView<'_>) -> Vec<CapabilityGroup> {
    // Skills have their own panel, where they can be rolled.
    let mut groups = view.capabilities();
    groups.retain(|group| group.source != CapabilitySource::Skills);
    groups.extend(build_magic_item_group(view));
    groups
}

pub fn show_capabilities(ui: &mut Ui, view: &CharacterView<'_>, groups: &[CapabilityGroup]) {
    show_panel(ui, "What you can do", "", |ui| {
        widgets::show_hint(
            ui,
            "An ability needs no roll unless it names one. A check is a d20 at or under your score.",
        );
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            widgets::show_if_visible(ui, index, |ui| components::show_capability_group(ui, group));
        }
        if groups.is_empty() {
            let amateur_threshold = view.rules.knowledge.thresholds.amateur;
            widgets::show_hint(
                ui,
                format!("Nothing special yet. A study gives its first abilities at {amateur_threshold} points."),
            );
        }
    });
}

pub fn show_areas(ui: &mut Ui, view: &CharacterView<'_>) {
    if !view.toggles.areas || view.character.areas.is_empty() {
        return;
    }
    show_panel(ui, "Areas", "Roll a test under Skills and areas", |ui| {
        for area in &view.character.areas {
            let name = format!("{}{}", text::truncate_for_message(&area.display_name()), area.format_rank_suffix());
            components::show_capability(ui, &Capability { name, ..view.describe_area(area) });
        }
    });
}

pub fn show_upcoming_events(ui: &mut Ui, view: &CharacterView<'_>) {
    let events = view.list_upcoming_events();
    if events.is_empty() {
        return;
    }
    show_panel(ui, "Coming up", "", |ui| {
        for event in events {
            let name = text::join_with_dots([&event.label, &event.timing]);
            let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 18.0), &name, false);
            let right_width = row.draw_text_right(
                row.width(),
                9.0,
                &event.timing,
                theme::regular_font(theme::SMALL),
                row.colours.muted_text,
            );
            row.draw_text(
                0.0,
                9.0,
                row.width() - right_width - 8.0,
                &event.label,
                theme::regular_font(theme::BODY),
                row.colours.text,
            );
        }
    });
}
