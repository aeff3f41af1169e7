//! Lists a character's capabilities, each with its description.

use egui::text::{LayoutJob, TextFormat};
use egui::{Ui, vec2};

use super::show_status_badge;
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas};
use crate::base::{StudyName, text};
use crate::character::{Capability, CapabilityGroup, CapabilitySource, CharacterView};
use crate::rules::{Rulebook, SageAbility, Status};

const UNCERTAIN_STATUS_TOOLTIP: &str = "The status that unlocks this is not certain. The study’s wiki page may say.";
const SUGGESTION_TOOLTIP: &str = "Sagewright’s own, and unofficial. A GM can change it under House rules.";

/// Returns the abilities of `study` that `new_view` has and `old_view` lacks.
pub fn list_new_abilities(
    old_view: &CharacterView<'_>,
    new_view: &CharacterView<'_>,
    study: &StudyName,
) -> Vec<Capability> {
    let [old_abilities, mut abilities] = [old_view.study_capabilities(study), new_view.study_capabilities(study)];
    abilities.retain(|ability| old_abilities.iter().all(|old_ability| old_ability.name != ability.name));
    abilities
}

/// Returns as many names of `capabilities` as fit in `width`, and a count of the rest: `Burrowing, Freeze, 2 more`.
pub(super) fn summarise_capabilities(ui: &Ui, capabilities: &[Capability], font: &egui::FontId, width: f32) -> String {
    let mut summary = String::new();
    for name_count in 1..=capabilities.len() {
        let names = text::join(capabilities[..name_count].iter().map(|capability| &capability.name), ", ");
        let candidate = match capabilities.len() - name_count {
            0 => names,
            omitted_count => format!("{names}, {omitted_count} more"),
        };
        if ui.painter().layout_no_wrap(candidate.clone(), font.clone(), egui::Color32::PLACEHOLDER).size().x > width {
            break;
        }
        summary = candidate;
    }
    match capabilities.len() {
        0 => summary,
        1 if summary.is_empty() => "1 ability".to_owned(),
        count if summary.is_empty() => format!("{count} abilities"),
        _ => summary,
    }
}

fn show_capability_text(ui: &mut Ui, capability: &Capability, is_unlocked: bool) {
    let colours = colours(ui);
    let colour = if is_unlocked { colours.text } else { colours.muted_text };
    let mut job = LayoutJob::default();
    let full_stop = if capability.description.is_empty() { "" } else { "." };
    if !capability.name.is_empty() {
        let name = format!("{}{full_stop} ", capability.name);
        job.append(&name, 0.0, TextFormat::simple(theme::bold_font(theme::LABEL), colour));
    }
    job.append(&capability.display_description(), 0.0, TextFormat::simple(theme::regular_font(theme::LABEL), colour));
    if capability.is_unconfirmed {
        job.append("†", 2.0, TextFormat::simple(theme::regular_font(theme::LABEL), colours.muted_text));
    }
    if capability.is_suggested {
        job.append(" Suggested", 2.0, TextFormat::simple(theme::regular_font(theme::SMALL), colours.muted_text));
    }
    let label = ui.add(egui::Label::new(job).wrap());
    if capability.is_unconfirmed {
        label.on_hover_text(UNCERTAIN_STATUS_TOOLTIP);
    } else if capability.is_suggested {
        label.on_hover_text(SUGGESTION_TOOLTIP);
    }
}

/// Shows a capability's name in bold, followed by its description. A dagger marks an uncertain status.
pub fn show_capability(ui: &mut Ui, capability: &Capability) {
    show_capability_text(ui, capability, true);
}

/// Shows a capability's description and marks without its name, or nothing if it has neither.
pub fn show_capability_description(ui: &mut Ui, capability: Capability) {
    if capability.is_suggested || !capability.description.is_empty() {
        show_capability(ui, &Capability { name: String::new(), ..capability });
    }
}

/// Shows a study, race or class heading above the capabilities that it grants.
pub fn show_capability_group(ui: &mut Ui, group: &CapabilityGroup) {
    let status = if let CapabilitySource::Study { status, .. } = group.source { Some(status) } else { None };
    let name = text::join_with_dots([group.title.as_str(), status.map_or("", Status::as_str)]);
    let row = Canvas::new_graphic(ui, vec2(ui.available_width(), 18.0), &name, false);
    let mut available_width = row.width();
    if let Some(status) = status {
        available_width -= row.draw_text_right(
            available_width,
            9.0,
            &status.title(),
            theme::regular_font(theme::LABEL),
            row.colours.text,
        ) + 52.0;
        row.draw_pips(available_width, 9.0, status);
    }
    row.draw_text(0.0, 9.0, available_width - 8.0, &group.title, theme::bold_font(theme::BODY), row.colours.text);
    for capability in &group.capabilities {
        show_capability(ui, capability);
    }
}

/// Shows a study's abilities by status, dimming those above `reached_status`. If `abilities` is empty, shows each
/// status's general description instead.
pub fn show_study_abilities(
    ui: &mut Ui,
    rules: &Rulebook,
    study: &StudyName,
    reached_status: Status,
    abilities: &[SageAbility<'_>],
) {
    ui.push_id(("abilities", &**study), |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for status in Status::EARNED {
            let status_abilities: Vec<&SageAbility<'_>> =
                abilities.iter().filter(|ability| ability.status == status).collect();
            let is_unlocked = status <= reached_status;
            if status_abilities.is_empty() && !abilities.is_empty() && status != reached_status {
                continue;
            }
            let requirement = format!("at {} points", rules.knowledge.thresholds.min_points(status));
            show_status_badge(ui, status, "", &requirement);
            if status_abilities.is_empty() {
                let colour = if is_unlocked { colours(ui).text } else { colours(ui).muted_text };
                ui.label(
                    egui::RichText::new(rules.knowledge.get_status_description(status))
                        .font(theme::regular_font(theme::LABEL))
                        .color(colour),
                );
            }
            for ability in status_abilities {
                show_capability_text(ui, &Capability::from(*ability), is_unlocked);
            }
        }
        if abilities.iter().any(|ability| ability.is_unconfirmed) {
            widgets::show_hint(ui, "† Its status is not certain.");
        }
    });
}
