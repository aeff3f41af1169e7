//! A rolled ability score with its dice, which can be swapped with another by dragging or by selecting both.

use egui::emath::easing;
use egui::{CursorIcon, Id, Key, LayerId, Modifiers, Order, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::app::theme;
use crate::app::widgets::{self, Animation, Canvas, Die, DieEmphasis, TUMBLE_DURATION};
use crate::base::text;
use crate::rules::{Ability, Score};

const GRIP_WIDTH: f32 = 22.0;
const SCORE_WIDTH: f32 = 80.0;
const SLIDE_DURATION: f32 = 0.18;

/// Returns the animation that starts when the scores are rolled.
pub fn get_score_tumble() -> Animation {
    Animation::new("ability scores")
}

/// View state that is not part of a draft.
#[derive(Default)]
pub struct SwapState {
    /// The ability whose score is selected, and awaits a second one.
    selected: Option<Ability>,
    /// The screen area of each ability's tile, in the order of `Ability::ALL`.
    rects: [Option<Rect>; 7],
    /// The abilities whose scores were last swapped.
    last_swap: Option<[Ability; 2]>,
}

pub struct ScoreTile<'a> {
    pub ability: Ability,
    /// The score, including any race adjustment.
    pub score: Score,
    /// The faces of the dice, of which a fourth is dropped. Empty if they are unknown.
    pub faces: &'a [u32],
    pub is_bonus_ability: bool,
    pub is_swappable: bool,
    pub height: f32,
}

impl ScoreTile<'_> {
    fn get_die_pitch(&self) -> f32 {
        (self.height * 0.76).floor()
    }

    fn get_size(&self) -> Vec2 {
        vec2(GRIP_WIDTH + 4.0 * self.get_die_pitch() + SCORE_WIDTH, self.height)
    }

    fn describe(&self) -> String {
        let dice = match self.faces {
            [] => String::new(),
            [kept @ .., dropped] if kept.len() == 3 => {
                format!(", from {}, dropping {dropped}", text::format_list(kept))
            }
            faces => format!(", from {}", text::format_list(faces)),
        };
        format!("{} {}{dice}", self.ability.name(), self.score)
    }

    fn draw(&self, tile: &Canvas, is_raised: bool) {
        let (colours, y) = (tile.colours, self.height / 2.0);
        let (pitch, percentile_x) = (self.get_die_pitch(), tile.width() - 40.0);
        if self.is_swappable {
            let (fill, border) = match (is_raised, tile.response.hovered()) {
                (true, _) => (colours.selection, colours.accent),
                (_, true) => (colours.background, colours.muted_text),
                _ => (colours.background, colours.divider),
            };
            tile.painter.rect(tile.response.rect, 8.0, fill, Stroke::new(1.0, border), StrokeKind::Inside);
            for (x, dy) in [9.0, 14.0].into_iter().flat_map(|x| [-5.0, 0.0, 5.0].map(|dy| (x, dy))) {
                tile.painter.circle_filled(tile.to_screen(x, y + dy), 1.2, colours.muted_text);
            }
        }
        let tumble = get_score_tumble().with_delay(0.04 * f32::from(self.ability as u8));
        let emphasis = if self.is_bonus_ability { DieEmphasis::High } else { DieEmphasis::Medium };
        for (index, face) in self.faces.iter().enumerate() {
            let die = Die::new(6, Some(*face)).with_size(pitch - 1.0).with_emphasis(emphasis).with_dropped(index == 3);
            die.with_tumble(tumble.with_delay(0.03 * index as f32)).draw(
                tile,
                GRIP_WIDTH + pitch * (index as f32 + 0.5),
                y,
            );
        }
        let opacity = tumble.with_delay(TUMBLE_DURATION - 0.1).get_progress(tile.painter.ctx(), 0.2);
        let [colour, muted_colour] = [colours.text, colours.muted_text].map(|colour| colour.gamma_multiply(opacity));
        let font_size = if self.height < 64.0 { theme::STAT_VALUE } else { theme::TITLE };
        tile.draw_text_right(
            percentile_x - 2.0,
            y,
            &self.score.base().to_string(),
            theme::bold_font(font_size),
            colour,
        );
        let percentile = format!("/{:02}", self.score.percentile());
        tile.draw_text(percentile_x, y + 3.0, 36.0, &percentile, theme::regular_font(theme::SMALL), muted_colour);
    }

    /// Shows the tile. Returns the ability to swap scores with, if a drag or a second selection has just ended.
    pub fn show(&self, ui: &mut Ui, state: &mut SwapState) -> Option<Ability> {
        if !self.is_swappable {
            self.draw(&Canvas::new_graphic(ui, self.get_size(), &self.describe(), false), false);
            return None;
        }
        let is_selected = state.selected == Some(self.ability);
        let mut tile = Canvas::new_button(ui, self.get_size(), Role::Button, &self.describe(), is_selected);
        let response = tile.response.interact(Sense::drag()).on_hover_cursor(CursorIcon::Grab);
        state.rects[self.ability as usize] = Some(response.rect);
        let slide = Animation::new("score swap");
        let mut offset = state.get_slide_distance(self.ability)
            * (1.0 - easing::cubic_out(slide.get_progress(ui.ctx(), SLIDE_DURATION)));
        let (origin, pointer) = ui.input(|input| (input.pointer.press_origin(), input.pointer.interact_pos()));
        let pointed_ability = pointer.and_then(|pointer| state.find_ability_at(pointer.y));
        if let Some((origin, pointer)) = origin.zip(pointer).filter(|_| response.dragged()) {
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
            tile.painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, Id::unique("dragged score")));
            offset = pointer.y - origin.y;
            if let Some(rect) = pointed_ability.and_then(|ability| state.rects[ability as usize]) {
                tile.painter.rect_stroke(rect, 8.0, Stroke::new(2.0, tile.colours.gain), StrokeKind::Outside);
            }
        }
        tile.response.rect = response.rect.translate(vec2(if response.dragged() { 10.0 } else { 0.0 }, offset));
        self.draw(&tile, is_selected || response.dragged());

        if is_selected && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            state.selected = None;
        }
        let other_ability = if response.drag_stopped() {
            state.selected = None;
            pointed_ability
        } else if response.clicked() && state.selected.is_none() {
            state.selected = Some(self.ability);
            widgets::announce(ui.ctx(), "Selected. Select another score to swap them.");
            None
        } else {
            state.selected.take_if(|_| response.clicked())
        };
        let other_ability = other_ability.filter(|ability| *ability != self.ability)?;
        state.last_swap = Some([self.ability, other_ability]);
        slide.start(ui.ctx());
        Some(other_ability)
    }
}

impl SwapState {
    fn find_ability_at(&self, y: f32) -> Option<Ability> {
        let contains_y = |rect: Rect| rect.expand(3.0).y_range().contains(y);
        Ability::ALL.into_iter().find(|ability| self.rects[*ability as usize].is_some_and(contains_y))
    }

    /// Returns the vertical distance to the tile that the score of `ability` came from in the last swap.
    fn get_slide_distance(&self, ability: Ability) -> f32 {
        let get_top = |ability: Ability| self.rects[ability as usize].map_or(0.0, |rect| rect.top());
        match self.last_swap {
            Some([a, other] | [other, a]) if a == ability => get_top(other) - get_top(ability),
            _ => 0.0,
        }
    }
}
