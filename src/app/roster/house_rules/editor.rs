//! A schema-driven editor for any part of the rulebook, so that a new rule needs no new control.
//!
//! Each method returns whether it changed the value, and writes to it only in that case: drawing a rule never modifies
//! it.

use std::fmt;

use egui::{CollapsingHeader, Ui};
use serde_json::{Map, Value, json};

use super::labels::{SavedUnit, format_key_label, format_row_label, is_by_level};
use super::schema::{NameIndex, Schema, SchemaProperty, SchemaType, SchemaVariant};
use crate::app::widgets::{self, NumberField};
use crate::base::{Money, Result, number_parser, text};
use crate::dice::Dice;

/// Below this width, a value is placed under its name.
const TWO_COLUMN_MIN_WIDTH: f32 = 380.0;
/// The minimum width for a multi-row value to be placed beside its name.
const NESTED_COLUMN_MIN_WIDTH: f32 = 820.0;
const NAME_FIELD_WIDTH: f32 = 200.0;
const LEVEL_COLUMN_WIDTH: f32 = 76.0;

pub struct RuleEditor<'a> {
    pub names: &'a NameIndex,
    /// The range of honour in each row of the honour dice table, for the labels of those rows.
    pub honour_per_row: i64,
    /// The innermost rulebook key that contains the value, which selects its labels and unit.
    pub key: &'static str,
}

fn format_value(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// A serialized key that is displayed as a human-readable label.
#[derive(Clone, PartialEq)]
struct KeyLabel(&'static str);

impl fmt::Display for KeyLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format_key_label("", self.0))
    }
}

fn parse_integer_value(text: &str) -> Result<Value> {
    number_parser::parse_integer(text).map(Value::from)
}

fn parse_dice_value(text: &str) -> Result<Value> {
    text.parse::<Dice>().map(|dice| json!(dice))
}

/// Shows a text field whose input is applied to `value` only once it is committed and parses.
fn show_parsed_field(
    ui: &mut Ui,
    label: &str,
    value: &mut Value,
    width: f32,
    parse: impl Fn(&str) -> Result<Value>,
) -> bool {
    NumberField::with_parser(label, |text| parse(text).map_err(|error| error.with_context(label)), format_value)
        .with_width(width)
        .show(ui, value)
}

/// Shows a list of numbers or dice as one comma-separated field.
fn show_comma_separated_field(
    ui: &mut Ui,
    label: &str,
    items: &mut Vec<Value>,
    parse: fn(&str) -> Result<Value>,
) -> bool {
    let parse_all = |text: &str| {
        let tokens = text.split([',', ' ', ';']).filter(|token| !token.is_empty());
        tokens.map(|token| parse(token).map_err(|error| error.with_context(label))).collect()
    };
    let format_all = |items: &Vec<Value>| text::join(items.iter().map(format_value), ", ");
    NumberField::with_parser(label, parse_all, format_all).with_width(f32::INFINITY).show(ui, items)
}

/// Shows `amount`, which is saved in `unit`, in pounds or in coins.
fn show_converted_field(ui: &mut Ui, label: &str, unit: SavedUnit, amount: &mut i64) -> bool {
    let (mut pounds, mut money) = (*amount as f64 / 10.0, Money::new(*amount));
    match unit {
        SavedUnit::TenthsOfPound if NumberField::for_weight(label).show(ui, &mut pounds) => {
            *amount = (pounds * 10.0).round() as i64;
        }
        SavedUnit::Copper if NumberField::for_money(label).show(ui, &mut money) => *amount = money.get(),
        _ => return false,
    }
    true
}

/// Shows a field for each level's value in `items`, and buttons that add or remove the last level.
fn show_level_fields(
    ui: &mut Ui,
    label: &str,
    items: &mut Vec<Value>,
    initial_value: Value,
    parse: fn(&str) -> Result<Value>,
) -> bool {
    let (mut has_changed, indexes) = (false, (0..items.len()).collect::<Vec<_>>());
    widgets::show_grid(ui, LEVEL_COLUMN_WIDTH, &indexes, |ui, index| {
        let caption = format!("Level {}", index + 1);
        has_changed |= widgets::show_labelled(ui, &caption, |ui| {
            show_parsed_field(ui, &format!("{label}: {caption}"), &mut items[*index], LEVEL_COLUMN_WIDTH, parse)
        });
    });
    ui.horizontal(|ui| {
        if ui.button("Add a level").accessible_name(format!("Add to {label}")).clicked() {
            items.push(items.last().cloned().unwrap_or(initial_value));
            has_changed = true;
        }
        if !items.is_empty()
            && ui.button("Remove the last").accessible_name(format!("Remove the last of {label}")).clicked()
        {
            has_changed = items.pop().is_some();
        }
    });
    has_changed
}

/// Shows a combo box of `options` (a text field if `None`) and an Add button. Returns the name to add.
fn show_add_control(ui: &mut Ui, label: &str, options: Option<Vec<String>>) -> Option<String> {
    let (label, memory_id) = (format!("Add to {label}"), ui.scope_id().with(("adding", label)));
    let mut pending_name: Option<String> = ui.data(|data| data.get_temp(memory_id)).flatten();
    let response = ui.horizontal(|ui| {
        if let Some(options) = options {
            widgets::show_optional_combo_box(ui, &label, None, &mut pending_name, options);
        } else {
            let width = NAME_FIELD_WIDTH.min(ui.available_width() - 80.0);
            widgets::show_text_input(ui, &label, "Another", width, pending_name.get_or_insert_default());
        }
        let has_name = pending_name.as_ref().is_some_and(|name| !name.trim().is_empty());
        ui.add_enabled(has_name, egui::Button::new("Add")).accessible_name(format!("{label} now")).clicked()
    });
    let added_name = pending_name.take_if(|_| response.inner).map(|name| name.trim().to_owned());
    ui.data_mut(|data| data.insert_temp(memory_id, pending_name));
    added_name
}

/// Lays out a name and its value, side by side if the width allows. `body` receives `true` for the name and `false` for
/// the value.
fn show_property_row(ui: &mut Ui, is_large: bool, mut body: impl FnMut(&mut Ui, bool)) {
    let available_width = ui.available_width();
    if available_width >= if is_large { NESTED_COLUMN_MIN_WIDTH } else { TWO_COLUMN_MIN_WIDTH } {
        widgets::show_columns(ui, &[(available_width * 0.36).min(300.0), 0.0], |ui, column_index| {
            body(ui, column_index == 0);
        });
    } else {
        ui.vertical(|ui| body(ui, true));
        ui.indent("value", |ui| body(ui, false));
    }
}

impl RuleEditor<'_> {
    /// Edits a large value under a collapsible header. Returns whether it changed, and whether it should be removed.
    fn edit_collapsible(
        &self,
        ui: &mut Ui,
        heading: &str,
        label: &str,
        value: &mut Value,
        schema: Schema,
    ) -> (bool, bool) {
        let response = CollapsingHeader::new(text::truncate_for_message(heading)).id_salt(label).show(ui, |ui| {
            let has_changed = self.edit_value(ui, label, value, schema);
            (has_changed, ui.button("Remove").accessible_name(format!("Remove {label}")).clicked())
        });
        response.body_returned.unwrap_or_default()
    }

    fn edit_name_list(ui: &mut Ui, label: &str, items: &mut Vec<Value>, options: Option<Vec<String>>) -> bool {
        let is_removed = !items.is_empty() && widgets::show_removable_chips(ui, items, format_value);
        let available_options = options.map(|all_options| {
            all_options.into_iter().filter(|name| items.iter().all(|existing_item| existing_item != name)).collect()
        });
        let Some(added_name) = show_add_control(ui, label, available_options) else { return is_removed };
        items.push(added_name.into());
        true
    }

    fn edit_rows(&self, ui: &mut Ui, label: &str, items: &mut Vec<Value>, schema: Schema) -> bool {
        let (mut has_changed, mut removed_index) = (false, None);
        for (index, value) in items.iter_mut().enumerate() {
            let row_title = format_row_label(self.key, index, value, self.honour_per_row);
            // A row of a table is by level only in the honour dice, whose columns are levels.
            let row_key = if self.key == "honour_dice" {
                "dice_by_level"
            } else if value.is_array() {
                ""
            } else {
                self.key
            };
            let row_editor = Self { key: row_key, ..*self };
            let (is_edited, should_remove) =
                row_editor.edit_collapsible(ui, &row_title, &format!("{label} {}", index + 1), value, schema);
            has_changed |= is_edited;
            if should_remove {
                removed_index = Some(index);
            }
        }
        if let Some(index) = removed_index {
            items.remove(index);
        }
        let should_add = ui.button("Add another").accessible_name(format!("Add to {label}")).clicked();
        if should_add {
            // Rows of a table must have the same length, so copy the last row.
            let prototype = items.last().filter(|last_item| last_item.is_array()).cloned();
            items.push(prototype.unwrap_or_else(|| schema.create_initial_value(self.names)));
        }
        has_changed || should_add || removed_index.is_some()
    }

    fn edit_list(&self, ui: &mut Ui, label: &str, items: &mut Vec<Value>, item: Schema) -> bool {
        if is_by_level(self.key) && !matches!(item.classify(), SchemaType::List(_) | SchemaType::Record(_)) {
            let parse: fn(&str) -> Result<Value> = match item.classify() {
                SchemaType::Integer(_) => parse_integer_value,
                SchemaType::Dice => parse_dice_value,
                _ => |text| Ok(text.into()),
            };
            return show_level_fields(ui, label, items, item.create_initial_value(self.names), parse);
        }
        match item.classify() {
            SchemaType::Integer(_) => show_comma_separated_field(ui, label, items, parse_integer_value),
            SchemaType::Dice => show_comma_separated_field(ui, label, items, parse_dice_value),
            SchemaType::Text => {
                let lines: Vec<String> = items.iter().map(format_value).collect();
                let Some(lines) = widgets::show_lines_editor(ui, label, &lines) else { return false };
                *items = lines.into_iter().map(Value::from).collect();
                true
            }
            SchemaType::FormattedString => {
                Self::edit_name_list(ui, label, items, self.names.get_options(item).map(<[String]>::to_vec))
            }
            SchemaType::Enum(variants) if !item.is_large() => Self::edit_name_list(
                ui,
                label,
                items,
                Some(variants.iter().map(|variant| variant.name.to_owned()).collect()),
            ),
            _ => self.edit_rows(ui, label, items, item),
        }
    }

    fn edit_property(
        &self,
        ui: &mut Ui,
        label: &str,
        fields: &mut Map<String, Value>,
        property: SchemaProperty,
    ) -> bool {
        let SchemaProperty { key, schema, is_required } = property;
        let (name, editor) = (format_key_label(self.key, key), Self { key, ..*self });
        let label = format!("{label}: {name}");
        // An absent boolean, list or text is treated as empty, so it needs no checkbox to enable it.
        let may_be_empty = matches!(
            schema.classify(),
            SchemaType::Boolean | SchemaType::List(_) | SchemaType::Map(_) | SchemaType::Text
        );
        let is_optional = schema.is_nullable() || !(is_required || may_be_empty || schema.default_value().is_some());
        let mut has_changed = false;
        show_property_row(ui, schema.is_large() || is_by_level(key), |ui, is_name| {
            let mut is_present = fields.get(key).is_some_and(|value| !value.is_null());
            if is_name {
                ui.spacing_mut().item_spacing.y = 1.0;
                if !is_optional {
                    ui.add_space(4.0);
                    widgets::show_bold(ui, &name);
                } else if ui.checkbox(&mut is_present, &name).accessible_name(format!("{label} is used")).changed() {
                    has_changed = true;
                    if is_present {
                        fields.insert(key.to_owned(), schema.create_initial_value(self.names));
                    } else {
                        fields.shift_remove(key);
                    }
                }
                // The schema's description of a converted value names the unit of the file.
                if SavedUnit::from_key(key).is_some() {
                    widgets::show_hint(ui, "For one, or for a whole pack.");
                } else if !schema.format_description().is_empty() {
                    widgets::show_hint(ui, schema.format_description());
                }
            } else if let Some(value) = fields.get_mut(key).filter(|_| is_present) {
                has_changed |= editor.edit_value(ui, &label, value, schema);
            } else if !is_optional {
                let mut value = schema.create_initial_value(self.names);
                if editor.edit_value(ui, &label, &mut value, schema) {
                    fields.insert(key.to_owned(), value);
                    has_changed = true;
                }
            }
        });
        has_changed
    }

    fn edit_map(&self, ui: &mut Ui, label: &str, entries: &mut Map<String, Value>, schema: Schema) -> bool {
        let (mut has_changed, is_large) = (false, schema.is_large());
        entries.retain(|name, value| {
            let (label, mut is_edited, mut should_remove) = (format!("{label}: {name}"), false, false);
            if is_large {
                (is_edited, should_remove) =
                    self.edit_collapsible(ui, &text::capitalise_first(name), &label, value, schema);
            } else {
                ui.push_id(name, |ui| {
                    show_property_row(ui, false, |ui, is_name| {
                        if is_name {
                            ui.horizontal(|ui| {
                                should_remove = widgets::show_icon_button(ui, "×", &format!("Remove {label}"));
                                ui.add(egui::Label::new(name).wrap());
                            });
                        } else {
                            is_edited = self.edit_value(ui, &label, value, schema);
                        }
                    });
                });
            }
            has_changed |= is_edited || should_remove;
            !should_remove
        });
        if let Some(name) = show_add_control(ui, label, None).filter(|name| !entries.contains_key(name)) {
            entries.insert(name, schema.create_initial_value(self.names));
            has_changed = true;
        }
        has_changed
    }

    fn edit_enum(&self, ui: &mut Ui, label: &str, value: &mut Value, variants: &[SchemaVariant]) -> bool {
        let mut name =
            variants.iter().find(|variant| variant.matches_value(value)).map(|variant| KeyLabel(variant.name));
        let is_variant_changed = widgets::show_optional_combo_box(
            ui,
            label,
            None,
            &mut name,
            variants.iter().map(|variant| KeyLabel(variant.name)),
        );
        let Some(variant) = variants.iter().find(|variant| Some(KeyLabel(variant.name)) == name) else { return false };
        if is_variant_changed {
            *value = variant.create_initial_value(self.names);
        }
        if !variant.description.is_empty() {
            widgets::show_hint(ui, variant.description.replace('\n', " "));
        }
        let Some((schema, body)) = variant.body.zip(value.get_mut(variant.name)) else { return is_variant_changed };
        let label = format!("{label}: {}", format_key_label("", variant.name));
        ui.push_id(variant.name, |ui| self.edit_value(ui, &label, body, schema)).inner || is_variant_changed
    }

    /// Edits `value` according to `schema`. `label` is the accessible name of the value's controls.
    pub fn edit_value(&self, ui: &mut Ui, label: &str, value: &mut Value, schema: Schema) -> bool {
        let width = NAME_FIELD_WIDTH.min(ui.available_width() - 16.0);
        match (schema.classify(), value) {
            (SchemaType::Boolean, Value::Bool(flag)) => ui.checkbox(flag, "").accessible_name(label).changed(),
            (SchemaType::Integer(range), value) if value.is_i64() => {
                let mut number = value.as_i64().unwrap_or_default();
                let has_changed = match SavedUnit::from_key(self.key) {
                    Some(unit) => show_converted_field(ui, label, unit, &mut number),
                    None => NumberField::new(label, range).show(ui, &mut number),
                };
                *value = number.into();
                has_changed
            }
            (SchemaType::Decimal, value) => show_parsed_field(ui, label, value, width / 2.0, |text| {
                number_parser::parse_decimal(text).map(Value::from)
            }),
            (SchemaType::Dice, value) => show_parsed_field(ui, label, value, width / 2.0, parse_dice_value),
            (SchemaType::Text, Value::String(text)) => {
                widgets::show_text_input(ui, label, "", f32::INFINITY, text).changed()
            }
            (SchemaType::FormattedString, value) => match (self.names.get_options(schema), value) {
                (Some(options), Value::String(text)) => {
                    widgets::show_combo_box(ui, label, text, options.iter().cloned())
                }
                (_, value) => show_parsed_field(ui, label, value, width, |text| Ok(text.into())),
            },
            (SchemaType::Enum(variants), value) => self.edit_enum(ui, label, value, &variants),
            (SchemaType::List(item), Value::Array(items)) => self.edit_list(ui, label, items, item),
            (SchemaType::Map(item), Value::Object(entries)) => self.edit_map(ui, label, entries, item),
            (SchemaType::Record(properties), Value::Object(fields)) => {
                let mut has_changed = false;
                for property in properties {
                    has_changed |= ui.push_id(property.key, |ui| self.edit_property(ui, label, fields, property)).inner;
                }
                has_changed
            }
            (_, value) => {
                let parse = |text: &str| {
                    serde_json::from_str(text).map_err(|error| parse_error!("{label}: {error}").with_source(error))
                };
                NumberField::with_parser(label, parse, Value::to_string).with_width(f32::INFINITY).show(ui, value)
            }
        }
    }
}
