//! Edits a template before it is rolled.

use std::fmt::Display;

use egui::Ui;
use strum::VariantArray;

use crate::app::widgets::{self, NumberField, show_labelled};
use crate::base::{Level, TemplateName, limits, text};
use crate::roster::Roster;
use crate::rules::{Alignment, NestedTemplate, Occupation, Rules, Template, TemplateRow, Tier};

const ROLE_WIDTH: f32 = 140.0;
const SMALL_NUMBER_WIDTH: f32 = 52.0;
const MAX_PERCENT: i64 = 1000;

/// Shows an editable list: a removable chip for each item, and a drop-down menu that adds one.
fn show_list_editor<T: PartialEq + Clone + Display>(
    ui: &mut Ui,
    [caption, label, empty_text]: [&str; 3],
    items: &mut Vec<T>,
    options: impl IntoIterator<Item = T> + Clone,
) {
    super::show_chip_row(ui, |ui| {
        widgets::show_muted(ui, caption);
        if items.is_empty() {
            widgets::show_muted(ui, empty_text);
        }
        let mut removed_index = None;
        for (index, item) in items.iter().enumerate() {
            let name = text::capitalise_first(&text::truncate_for_message(&item.to_string()));
            if ui.button(format!("{name}  ×")).accessible_name(format!("Remove {name} from {label}")).clicked() {
                removed_index = Some(index);
            }
        }
        if let Some(index) = removed_index {
            items.remove(index);
        }
        if items.len() < Template::MAX_LIST_LENGTH {
            items.extend(show_option_menu(ui, "Add…", &format!("Add to {label}"), options));
        }
    });
}

/// Shows a menu button that lists `options`. Returns the selected option.
fn show_option_menu<T: Display>(
    ui: &mut Ui,
    button_text: &str,
    label: &str,
    options: impl IntoIterator<Item = T>,
) -> Option<T> {
    const MAX_LIST_HEIGHT: f32 = 300.0;
    let mut selected_option = None;
    let menu = ui.menu_button(button_text, |ui| {
        egui::ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).show(ui, |ui| {
            for option in options {
                if ui.button(text::capitalise_first(&text::truncate_for_message(&option.to_string()))).clicked() {
                    selected_option = Some(option);
                }
            }
        });
    });
    menu.response.accessible_name(label);
    selected_option
}

/// Shows a field for a non-negative number, with a visible `caption` and an accessible `label`. Returns the new value.
fn show_number_field(
    ui: &mut Ui,
    [caption, label]: [&str; 2],
    range: std::ops::RangeInclusive<i64>,
    value: i64,
) -> i64 {
    let mut value = value;
    show_labelled(ui, caption, |ui| NumberField::new(label, range).with_width(SMALL_NUMBER_WIDTH).show(ui, &mut value));
    value
}

/// Shows the editor for one template line. Returns `false` if the line was removed.
fn show_line_editor(ui: &mut Ui, roster: &Roster, line_number: usize, line: &mut TemplateRow) -> bool {
    let (rules, mut should_retain) = (roster.rules(), true);
    let format_label = |field_name: &str| format!("{field_name} of line {line_number}");
    ui.horizontal(|ui| {
        line.count = show_number_field(
            ui,
            ["Count", &format_label("Count")],
            0..=limits::MAX_CHARACTERS as i64,
            line.count.into(),
        ) as u16;
        let placeholder = if matches!(line.occupation, Occupation::Trade { .. }) { "The trade" } else { "" };
        show_labelled(ui, "Role", |ui| {
            widgets::show_text_input(ui, &format_label("Role"), placeholder, ROLE_WIDTH, &mut line.role)
        });
        if let Occupation::Class { min_level: from_level, max_level: to_level, .. } = &mut line.occupation {
            let level_range = 1..=limits::MAX_LEVEL.into();
            *from_level = Level::new(show_number_field(
                ui,
                ["From level", &format_label("Lowest level")],
                level_range.clone(),
                from_level.get(),
            ));
            *to_level = Level::new(show_number_field(
                ui,
                ["To level", &format_label("Highest level")],
                level_range,
                to_level.get(),
            ));
        }
        if roster.toggles().adventuring {
            let kits = rules.kits.keys().cloned();
            show_labelled(ui, "Kit", |ui| {
                widgets::show_optional_combo_box(ui, &format_label("Kit"), Some("Default kit"), &mut line.kit, kits)
            });
        }
        show_labelled(ui, "Tier", |ui| {
            widgets::show_combo_box(ui, &format_label("Tier"), &mut line.tier, Tier::VARIANTS.iter().copied())
        });
        should_retain = !widgets::show_icon_button(ui, "×", &format!("Remove line {line_number}"));
    });
    match &mut line.occupation {
        Occupation::Class { alternatives: any_of, .. } => {
            show_list_editor(
                ui,
                ["Class:", &format_label("the classes"), "any"],
                any_of,
                rules.classes.keys().cloned(),
            );
            show_list_editor(
                ui,
                ["First study:", &format_label("the studies"), "any"],
                &mut line.studies,
                rules.studies.keys().cloned(),
            );
        }
        Occupation::Trade { alternatives: any_of } => {
            show_list_editor(ui, ["Trade:", &format_label("the trades"), "any"], any_of, rules.trades.keys().cloned());
        }
    }
    if !line.alignments.is_empty() {
        show_list_editor(
            ui,
            ["Alignment:", &format_label("the alignments"), ""],
            &mut line.alignments,
            Alignment::all(),
        );
    }
    should_retain
}

/// Shows the editor for one nested template. Returns `false` if it was removed.
fn show_part_editor(ui: &mut Ui, part_number: usize, part: &mut NestedTemplate) -> bool {
    let should_retain = ui.horizontal(|ui| {
        let mut percent = i64::from(part.percent);
        NumberField::new(&format!("Size of part {part_number}"), 0..=MAX_PERCENT)
            .with_width(SMALL_NUMBER_WIDTH)
            .show(ui, &mut percent);
        part.percent = percent as u16;
        widgets::show_muted(ui, "% of");
        widgets::show_bold(ui, text::capitalise_first(&text::truncate_for_message(&part.template)));
        !widgets::show_icon_button(ui, "×", &format!("Remove part {part_number}"))
    });
    should_retain.inner
}

fn show_add_buttons(ui: &mut Ui, rules: &Rules, name: &TemplateName, template: &mut Template) {
    super::show_chip_row(ui, |ui| {
        if let Some(class) =
            show_option_menu(ui, "Add people of a class…", "Add people of a class", rules.classes.keys())
        {
            let occupation = Occupation::Class {
                alternatives: vec![class.clone()],
                min_level: Level::FIRST,
                max_level: Level::FIRST,
            };
            template.rows.push(TemplateRow { role: text::capitalise_first(class), ..TemplateRow::new(occupation) });
        }
        if ui.button("Add tradespeople").clicked() {
            template.rows.push(TemplateRow::new(Occupation::Trade { alternatives: Vec::new() }));
        }
        let other_templates = rules.templates.keys().filter(|template_name| *template_name != name);
        if let Some(template_name) = show_option_menu(ui, "Add another group…", "Add another group", other_templates)
        {
            template.nested_templates.push(NestedTemplate { template: template_name.clone(), percent: 100 });
        }
    });
}

pub fn ui(ui: &mut Ui, roster: &Roster, name: &TemplateName, template: &mut Template) {
    let rules = roster.rules();
    let mut ordinal = 0;
    template.rows.retain_mut(|entry| {
        ordinal += 1;
        let should_retain = ui.push_id(("line", ordinal), |ui| show_line_editor(ui, roster, ordinal, entry)).inner;
        ui.separator();
        should_retain
    });
    let mut ordinal = 0;
    template.nested_templates.retain_mut(|entry| {
        ordinal += 1;
        show_part_editor(ui, ordinal, entry)
    });
    show_add_buttons(ui, rules, name, template);
    if !template.rows.is_empty() {
        ui.separator();
        show_list_editor(ui, ["Alignments:", "the alignments", "any"], &mut template.alignments, Alignment::all());
        ui.checkbox(&mut template.has_shared_alignment, "Everyone shares one of them");
        show_list_editor(ui, ["Races:", "the races", "any"], &mut template.races, rules.races.keys().cloned());
    }
    if template.rows.iter().any(|line| matches!(line.occupation, Occupation::Class { .. })) {
        show_list_editor(
            ui,
            ["Later studies:", "the later studies", "any"],
            &mut template.studies,
            rules.studies.keys().cloned(),
        );
    }
}
