//! The Play tab: everything needed during a game session.

mod attacks;
mod capabilities;
mod effects;
mod offer;
mod roll_log;
mod spells;
mod stats;
mod supplies;
mod vitals;

use egui::{Align, Button, Layout, Rect, Response, RichText, Stroke, Ui, UiBuilder, vec2};

use self::Panel::{Capabilities, Checks, Combat, Notes, Offer, Skills, Spells, Supplies, UpcomingEvents, Vitals};
pub use self::roll_log::RollLog;
use self::roll_log::{EARLIER_ROW_HEIGHT, LATEST_ROW_HEIGHT};
use crate::app::action::ViewContext;
use crate::app::background::{Memo, Snapshot};
use crate::app::theme::{self, colours};
use crate::app::widgets::{self, Canvas};
use crate::character::{CapabilityGroup, CharacterView, FoeSize, PowerCounter};

const TWO_COLUMN_MIN_WIDTH: f32 = 900.0;
const THREE_COLUMN_MIN_WIDTH: f32 = 1480.0;
const MIN_SPELLS_PER_COLUMN: usize = 4;
const CARD_GAP: f32 = 9.0;
/// The height of a compact button or chip.
const CONTROL_HEIGHT: f32 = 22.0;

/// A card of the tab, other than the roll log.
#[derive(Clone, Copy, Debug, Hash)]
enum Panel {
    Vitals,
    Offer,
    Combat,
    Checks,
    Supplies,
    Spells,
    Skills,
    Capabilities,
    UpcomingEvents,
    Notes,
}

const ONE_COLUMN: &[Panel] =
    &[Vitals, Offer, Combat, Checks, Supplies, Spells, Skills, Capabilities, UpcomingEvents, Notes];
const TWO_COLUMNS: &[&[Panel]] =
    &[&[Vitals, Offer, Combat, Checks, Supplies, Skills], &[Spells, Capabilities, UpcomingEvents, Notes]];
const THREE_COLUMNS: &[&[Panel]] =
    &[&[Vitals, Offer, Combat, Checks, Supplies, Skills], &[Spells, Capabilities], &[UpcomingEvents, Notes]];
/// A spell list fills a column by itself.
const THREE_COLUMNS_WITH_SPELLS: &[&[Panel]] =
    &[&[Vitals, Offer, Combat, Checks, Supplies, Skills, UpcomingEvents], &[Spells, Notes], &[Capabilities]];

#[derive(Default)]
pub struct PlayTab {
    /// The amount for Damage, Heal and Rest.
    amount: Option<i64>,
    effect_input: String,
    foe_size: FoeSize,
    power_counters: Memo<Snapshot, Vec<PowerCounter>>,
    capability_groups: Memo<Snapshot, Vec<CapabilityGroup>>,
}

/// The part of a panel that is being shown.
#[derive(Clone, Copy)]
enum PanelPart {
    /// The controls beside the heading.
    Controls,
    Body,
}

fn show_panel_heading(ui: &mut Ui, title: &str, subtitle: &str, width: f32) {
    let description = format!("{title}. {subtitle}");
    let header = Canvas::new_graphic(ui, vec2(width, CONTROL_HEIGHT), description.trim_end_matches([' ', '.']), false);
    let (title_font, subtitle_font) = (theme::heading_font(theme::HEADING), theme::regular_font(theme::SMALL));
    let subtitle_width = header.draw_text_right(width, 12.0, subtitle, subtitle_font, colours(ui).muted_text);
    header.draw_text(0.0, 10.0, width - subtitle_width, title, title_font, colours(ui).text);
}

/// Shows a card with `title` as its heading and `subtitle` right-aligned in muted text.
fn show_panel(ui: &mut Ui, title: &str, subtitle: &str, body: impl FnOnce(&mut Ui)) {
    ui.push_id(title, |ui| {
        widgets::show_card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            show_panel_heading(ui, title, subtitle, ui.available_width());
            body(ui);
        });
    });
}

/// Shows a card with `title` as its heading, and compact controls in the last `controls_width` points of that row.
fn show_panel_with_controls(
    ui: &mut Ui,
    title: &str,
    controls_width: f32,
    mut show_part: impl FnMut(&mut Ui, PanelPart),
) {
    ui.push_id(title, |ui| {
        widgets::show_card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 5.0;
            let title_width = ui.available_width() - controls_width;
            let rect = Rect::from_min_size(ui.cursor().min + vec2(title_width, -3.0), vec2(controls_width, 26.0));
            show_panel_heading(ui, title, "", title_width);
            let mut controls =
                ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
            use_compact_spacing(&mut controls);
            show_part(&mut controls, PanelPart::Controls);
            show_part(ui, PanelPart::Body);
        });
    });
}

fn use_compact_spacing(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    (spacing.interact_size.y, spacing.button_padding, spacing.item_spacing.x) = (CONTROL_HEIGHT, vec2(9.0, 2.0), 6.0);
}

fn build_small_button(label: &str) -> Button<'static> {
    Button::new(RichText::new(label).font(theme::regular_font(theme::SMALL)))
}

/// Shows a tinted button that rolls the dice in `label`.
fn show_dice_button(ui: &mut Ui, label: &str) -> Response {
    let label = RichText::new(label).font(theme::bold_font(theme::LABEL)).color(colours(ui).accent);
    ui.add(Button::new(label).fill(colours(ui).selection).stroke(Stroke::NONE))
}

impl PlayTab {
    /// Shows `panels` in a column that scrolls by itself, so that hit points stay visible beside a long spell list.
    fn show_column(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext<'_>,
        view: &CharacterView<'_>,
        log: &mut RollLog,
        panels: &[Panel],
    ) {
        widgets::show_scroll_area(ui, "tab", |ui| {
            for panel in panels {
                widgets::show_if_visible(ui, panel, |ui| match panel {
                    Vitals => widgets::show_card(ui, |ui| {
                        vitals::ui(ui, cx, view, &mut self.amount);
                        effects::ui(ui, cx, view, log, &mut self.effect_input);
                    }),
                    Offer => offer::ui(ui, cx),
                    Combat => attacks::ui(ui, cx, view, log, &mut self.foe_size),
                    Checks => stats::show_checks(ui, cx, view, log),
                    Supplies => {
                        let powers = self.power_counters.get(Snapshot::new(cx.roster), || view.list_power_counters());
                        supplies::ui(ui, cx, view, log, powers);
                    }
                    Spells => spells::ui(ui, cx, view, log),
                    Skills => {
                        capabilities::show_skills(ui, cx, view, log);
                        capabilities::show_areas(ui, view);
                    }
                    Capabilities => {
                        let groups =
                            self.capability_groups.get(Snapshot::new(cx.roster), || capabilities::list_groups(view));
                        capabilities::show_capabilities(ui, view, groups);
                    }
                    UpcomingEvents => capabilities::show_upcoming_events(ui, view),
                    Notes => cx.edit_fields(ui, "Edit notes", view, |ui, _, character| {
                        show_panel(ui, "Notes", "", |ui| {
                            widgets::show_text_area(ui, "Notes", 3, &mut character.notes);
                        });
                    }),
                });
            }
        });
    }

    /// Shows one, two or three columns. The roll log is outside every scroll area, so that each result is visible.
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut ViewContext<'_>, view: &CharacterView<'_>, log: &mut RollLog) {
        const LOG_FRAME_HEIGHT: f32 = 58.0;
        ui.spacing_mut().item_spacing.y = CARD_GAP;
        let (view, width) = (&view.with_effects(), ui.available_width());
        if width < TWO_COLUMN_MIN_WIDTH {
            let height = ui.available_height() - LATEST_ROW_HEIGHT - LOG_FRAME_HEIGHT - CARD_GAP;
            ui.allocate_ui(vec2(width, height), |ui| self.show_column(ui, cx, view, log, ONE_COLUMN));
            return log.ui(ui, cx, view, LATEST_ROW_HEIGHT);
        }
        let (widths, columns, earlier_row_count) = if width < THREE_COLUMN_MIN_WIDTH {
            (vec![(width * 0.55).floor(), 0.0], TWO_COLUMNS, 1.0)
        } else {
            let has_many_spells = view.character.known_spells.len() >= MIN_SPELLS_PER_COLUMN;
            let columns = if has_many_spells { THREE_COLUMNS_WITH_SPELLS } else { THREE_COLUMNS };
            (vec![(width * 0.37).floor(), 0.0, (width * 0.3).floor()], columns, 6.0)
        };
        widgets::show_columns(ui, &widths, |ui, column_index| {
            if column_index + 1 == columns.len() {
                log.ui(ui, cx, view, LATEST_ROW_HEIGHT + earlier_row_count * EARLIER_ROW_HEIGHT);
            }
            self.show_column(ui, cx, view, log, columns[column_index]);
        });
    }
}
