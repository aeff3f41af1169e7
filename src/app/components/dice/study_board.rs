//! The hit dice and knowledge dice of consecutive levels, with a bar for each study that grows as they are rolled.

use egui::{Ui, vec2};

use super::growth::{BarSpan, CHANGE_WIDTH, draw_change, draw_row_highlight};
use super::input::{DiceInput, DieStyle, format_roll_name, get_animated_value, is_revealed};
use crate::app::components::capabilities::{list_new_abilities, summarise_capabilities};
use crate::app::components::show_capability;
use crate::app::theme;
use crate::app::widgets::{self, Canvas, DieEmphasis};
use crate::base::{Level, Points, StudyName, text};
use crate::character::CharacterView;
use crate::dice::{DiceTray, RollKind, RollRequest, SeededRng};
use crate::rules::{DieTier, Status};

const HEADER_HEIGHT: f32 = 28.0;
const HEADING_HEIGHT: f32 = 19.0;
const NOTATION_WIDTH: f32 = 46.0;
const MIN_SCALE: f32 = 0.89;
const MAX_SCALE: f32 = 1.5;

/// The dice of one study or one hit die, with at most one for each level.
struct Row<'a> {
    /// `None` for a hit die.
    study: Option<StudyName>,
    requests: Vec<&'a RollRequest>,
    tier: DieTier,
}

impl Row<'_> {
    fn get_height(&self) -> f32 {
        match self.tier {
            DieTier::Chosen => 36.0,
            DieTier::InField => 30.0,
            DieTier::Other => 26.0,
        }
    }
}

/// A heading, which is empty for the hit dice, and its rows.
type Section<'a> = (String, Vec<Row<'a>>);

/// The x coordinates of the columns.
struct Columns {
    dice_x: f32,
    die_pitch: f32,
    bar: BarSpan,
    status_x: f32,
}

impl Columns {
    /// `scale` enlarges the dice, and `total_width` is the width of the column of totals.
    fn new(width: f32, level_count: usize, scale: f32, total_width: f32) -> Self {
        let dice_x = (width * 0.2).clamp(152.0, 210.0);
        let die_pitch = if level_count > 1 { 37.0 } else { 44.0 } * scale;
        let bar_x = dice_x + die_pitch * level_count as f32 + NOTATION_WIDTH;
        let status_x = width - ((width - bar_x) * 0.28).clamp(118.0, 260.0);
        let bar = BarSpan { x: bar_x, width: (status_x - bar_x - total_width - 6.0).max(30.0) };
        Self { dice_x, die_pitch, bar, status_x }
    }

    fn get_die_x(&self, level_index: i64) -> f32 {
        self.dice_x + self.die_pitch * (level_index as f32 + 0.5)
    }
}

pub struct StudyBoard<'a> {
    /// The character before the board's levels.
    pub old_view: &'a CharacterView<'a>,
    /// The character after them.
    pub new_view: &'a CharacterView<'a>,
}

impl StudyBoard<'_> {
    pub const INSTRUCTIONS: &'static str = "Each study adds its die. Click a die to roll it, or press R on it.";

    fn iter_levels(&self) -> impl Iterator<Item = Level> {
        self.old_view.state.level.iter_up_to(self.new_view.state.level)
    }

    /// Groups `requests` into rows: the hit dice, then the chosen fields, then the others.
    fn build_sections<'r>(&self, requests: &'r [RollRequest]) -> Vec<Section<'r>> {
        let choices = &self.new_view.state.choices;
        let mut rows: Vec<Row<'r>> = Vec::new();
        for request in requests {
            let get_key = |request: &'r RollRequest| (request.kind, &request.name, request.index);
            if let Some(row) = rows.iter_mut().find(|row| get_key(row.requests[0]) == get_key(request)) {
                row.requests.push(request);
                continue;
            }
            let study = request.name.parse().ok().filter(|_| request.kind == RollKind::Knowledge);
            let gain = study.as_ref().and_then(|study| self.old_view.forecaster().get_gain(study, choices));
            rows.push(Row { study, requests: vec![request], tier: gain.map_or(DieTier::InField, |gain| gain.tier) });
        }
        rows.sort_by_key(|row| (row.tier != DieTier::Chosen, row.tier != DieTier::InField));
        let mut sections = vec![(String::new(), rows.extract_if(.., |row| row.study.is_none()).collect())];
        let mut fields: Vec<_> = self.old_view.class_rules.curriculum.fields.iter().collect();
        fields.sort_by_key(|field| {
            (!choices.has_field(&field.name), !field.studies.iter().any(|study| choices.has_study(study)))
        });
        for field in fields {
            let is_in_field = |row: &mut Row<'_>| row.study.as_ref().is_some_and(|study| field.studies.contains(study));
            let note = if choices.has_field(&field.name) { "chosen field" } else { "" };
            sections.push((text::join_with_dots([&field.name, note]), rows.extract_if(.., is_in_field).collect()));
        }
        sections.push(("Other studies".to_owned(), rows));
        sections.retain(|(_, rows)| !rows.is_empty());
        sections
    }

    /// Shows the board as a card. Its rows are scaled, within limits, to fill `available_height`.
    pub fn show(&self, ui: &mut Ui, tray: &mut DiceTray, rng: &mut SeededRng, available_height: f32) {
        let mut requests = tray.requests().to_vec();
        requests.retain(|request| {
            matches!(request.kind, RollKind::Knowledge | RollKind::HitPoints)
                && self.iter_levels().any(|level| level == request.level)
        });
        let sections = self.build_sections(&requests);
        let iter_rows = || sections.iter().flat_map(|(_, rows)| rows);
        let ordered_requests: Vec<&RollRequest> = iter_rows().flat_map(|row| row.requests.iter().copied()).collect();
        let mut input = DiceInput::new(ui, tray, rng, &ordered_requests);
        let height = iter_rows().map(Row::get_height).sum::<f32>() + HEADING_HEIGHT * sections.len() as f32;
        widgets::show_card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let max_scale = (ui.available_width() / 720.0).clamp(1.0, MAX_SCALE);
            let scale = ((available_height - HEADER_HEIGHT - 32.0) / height).clamp(MIN_SCALE, max_scale);
            // A new character has no previous totals to show.
            let total_width = if self.old_view.state.level == Level::NONE { 38.0 } else { CHANGE_WIDTH };
            let columns = Columns::new(ui.available_width(), self.iter_levels().count(), scale, total_width);
            let header = self.show_header(ui, &columns);
            if requests.iter().any(|request| request.roll.is_none()) {
                input.show_typing_button(ui, &header);
            }
            for (heading, rows) in &sections {
                if !heading.is_empty() {
                    let size = vec2(ui.available_width(), (HEADING_HEIGHT * scale).floor());
                    let (row, font) = (Canvas::new_graphic(ui, size, "", false), theme::bold_font(theme::CAPTION));
                    row.draw_text(0.0, size.y - 7.0, size.x, &heading.to_uppercase(), font, row.colours.muted_text);
                }
                for (index, row) in rows.iter().enumerate() {
                    let size = vec2(ui.available_width(), (row.get_height() * scale).floor());
                    let canvas = match &row.study {
                        Some(study) => self.show_study_row(ui, size, &columns, row, study),
                        None => self.show_hit_die_row(ui, size, &columns, row, (index == 0).then_some(rows)),
                    };
                    self.show_dice(ui, &canvas, &columns, row, &mut input);
                }
            }
        });
    }

    /// Shows the level above each column of dice, and the thresholds above the bars.
    fn show_header(&self, ui: &mut Ui, columns: &Columns) -> Canvas {
        let thresholds = &self.old_view.rules.knowledge.thresholds;
        let size = vec2(ui.available_width(), HEADER_HEIGHT);
        let header = Canvas::new_graphic(ui, size, &format!("Thresholds: {thresholds}"), false);
        let draw_label = |x: f32, name: &str, value: String| {
            let colour = header.colours.muted_text;
            header.draw_text_centred(x, 5.0, 80.0, name, theme::regular_font(theme::CAPTION), colour);
            header.draw_text_centred(x, 19.0, 80.0, &value, theme::bold_font(theme::EXTRA_SMALL), colour);
        };
        for (index, level) in (0..).zip(self.iter_levels()) {
            draw_label(columns.get_die_x(index), "Level", level.to_string());
        }
        for status in Status::EARNED {
            let points = thresholds.min_points(status);
            let name = if columns.bar.width >= 190.0 { status.title() } else { String::new() };
            draw_label(columns.bar.get_x(thresholds.compute_bar_position(points)), &name, points.to_string());
        }
        header
    }

    fn show_dice(&self, ui: &mut Ui, canvas: &Canvas, columns: &Columns, row: &Row<'_>, input: &mut DiceInput<'_>) {
        let height = canvas.response.rect.height();
        let style = DieStyle { size: height - 2.0, emphasis: DieEmphasis::from(row.tier) };
        for request in &row.requests {
            let x = columns.get_die_x(request.level.get() - self.old_view.state.level.next().get());
            input.show_die(ui, canvas, x, request, style);
        }
        if let Some(request) = row.requests.iter().rfind(|request| !request.dice.is_flat()) {
            let (x, font) = (columns.bar.x - NOTATION_WIDTH + 3.0, theme::regular_font(theme::SMALL));
            let notation = request.dice.to_string();
            canvas.draw_text(x, height / 2.0, NOTATION_WIDTH - 3.0, &notation, font, canvas.colours.muted_text);
        }
    }

    /// Shows a hit die's row. The first also shows the hit points, for which it takes `all_rows` of hit dice.
    fn show_hit_die_row(
        &self,
        ui: &mut Ui,
        size: egui::Vec2,
        columns: &Columns,
        row: &Row<'_>,
        all_rows: Option<&Vec<Row<'_>>>,
    ) -> Canvas {
        let iter_requests = || all_rows.into_iter().flatten().flat_map(|row| &row.requests);
        let is_rolled = all_rows.is_some() && iter_requests().all(|request| request.roll.is_some());
        let [old_total, new_total] = [self.old_view, self.new_view].map(|view| view.state.hit_points);
        let last_record = self.new_view.state.level_records.last().filter(|_| self.iter_levels().count() == 1);
        let breakdown = last_record.map(|record| record.gain.hit_points.format_breakdown()).unwrap_or_default();
        let description = if is_rolled {
            text::join_with_dots([&format!("Hit points {new_total}"), &breakdown])
        } else {
            String::new()
        };
        let canvas = Canvas::new_graphic(ui, size, &description, false);
        let (y, colours) = (size.y / 2.0, canvas.colours);
        let name = format_roll_name(row.requests[0]);
        canvas.draw_text(0.0, y, columns.dice_x, &name, theme::bold_font(theme::BODY), colours.text);
        if all_rows.is_some() {
            let is_visible = iter_requests().all(|request| is_revealed(ui.ctx(), request));
            let old_text = (old_total.get() > 0).then(|| old_total.to_string());
            draw_change(&canvas, columns.status_x - 10.0, old_text, is_visible.then(|| new_total.to_string()));
            let font = theme::regular_font(theme::SMALL);
            canvas.draw_text(columns.status_x, y, 100.0, "Hit points", font.clone(), colours.muted_text);
            if is_visible && !breakdown.is_empty() {
                let galley = ui.painter().layout(breakdown, font, colours.muted_text, columns.bar.width + 12.0);
                // Several hit dice have a long breakdown, which extends beside their other rows.
                let top = y - galley.size().y.min(size.y) / 2.0;
                canvas.painter.galley(canvas.to_screen(columns.bar.x, top), galley, colours.muted_text);
            }
        }
        canvas
    }

    fn show_study_row(
        &self,
        ui: &mut Ui,
        size: egui::Vec2,
        columns: &Columns,
        row: &Row<'_>,
        study: &StudyName,
    ) -> Canvas {
        let (thresholds, old_points) = (&self.old_view.rules.knowledge.thresholds, self.old_view.state.points(study));
        let old_status = thresholds.get_status(old_points);
        let is_rolled = row.requests.iter().all(|request| request.roll.is_some());
        let new_abilities =
            if is_rolled { list_new_abilities(self.old_view, self.new_view, study) } else { Vec::new() };
        let ability_names = text::join(new_abilities.iter().map(|ability| &ability.name), ", ");
        let (total, new_status) = (self.new_view.state.points(study), self.new_view.get_status(study));
        let description = match (is_rolled, new_status > old_status) {
            (false, _) => String::new(),
            (true, false) => format!("{study} total {total}"),
            (true, true) => format!("{study} total {total}, now {new_status}: {ability_names}"),
        };
        if is_rolled && new_status > old_status {
            widgets::announce_on_appear(ui, &format!("{study} reaches {new_status}"));
        }
        let canvas = Canvas::new_graphic(ui, size, &description, false);
        let gain: f32 = row.requests.iter().map(|request| get_animated_value(ui.ctx(), request)).sum();
        let points = old_points + Points::new(gain.round() as i64);
        let (status, y, colours) = (thresholds.get_status(points), size.y / 2.0, canvas.colours);
        if status > old_status {
            draw_row_highlight(&canvas);
        }
        let (name, font) = match row.tier {
            DieTier::Chosen => (format!("{study} ★"), theme::bold_font(theme::BODY)),
            DieTier::InField | DieTier::Other => (study.to_string(), theme::regular_font(theme::BODY)),
        };
        canvas.draw_text(0.0, y, columns.dice_x, &name, font, colours.text);
        columns.bar.draw_study(&canvas, thresholds, old_points, gain);
        let has_result = points != old_points || row.requests.iter().any(|request| is_revealed(ui.ctx(), request));
        let old_text = (old_points > Points::ZERO).then(|| old_points.to_string());
        draw_change(&canvas, columns.status_x - 10.0, old_text, has_result.then(|| points.to_string()));

        let (x, width) = (columns.status_x, size.x - columns.status_x);
        if status > old_status {
            let (title, font) = (format!("▲ {}", status.title()), theme::bold_font(theme::SMALL));
            canvas.draw_text(x, if is_rolled { y - 6.0 } else { y }, width, &title, font, colours.warning);
            let font = theme::regular_font(theme::EXTRA_SMALL);
            let summary = summarise_capabilities(ui, &new_abilities, &font, width);
            canvas.draw_text(x, y + 6.5, width, &summary, font, colours.text);
        } else if status > Status::Unskilled {
            canvas.draw_text(x, y, width, &status.title(), theme::regular_font(theme::SMALL), colours.muted_text);
        }
        let is_status_hovered = canvas.response.hover_pos().is_some_and(|pointer| pointer.x > canvas.to_screen(x, y).x);
        if is_status_hovered && !new_abilities.is_empty() {
            canvas.response.clone().on_hover_ui_at_pointer(|ui| {
                for ability in &new_abilities {
                    show_capability(ui, ability);
                }
            });
        }
        canvas
    }
}
