//! The print preview, rendered on a background thread.

use std::sync::Arc;

use egui::{Color32, ColorImage, Key, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui, vec2};

use crate::app::background::{AsyncMemo, Snapshot};
use crate::app::widgets::{
    Canvas, is_clicked_allowing_repeats, show_error, show_hint, show_scroll_area, show_split_row, show_warning,
};
use crate::base::text;
use crate::print::{Page, Pagination, PrintJob, PrintOptions, Size, raster};

/// The maximum preview width in pixels, within the texture size that every graphics driver supports.
const MAX_PIXEL_WIDTH: f32 = 1400.0;

/// The scroll distance per arrow key press.
const ARROW_STEP: f32 = 60.0;

/// The pages, the index of the page to render, and the width in pixels.
type RenderKey = (Snapshot<Vec<Page>>, usize, u16);

#[derive(Default)]
pub struct Preview {
    part_index: usize,
    page_index: usize,
    should_fit_page: bool,
    pages: AsyncMemo<(Snapshot, PrintOptions, usize), Arc<Vec<Page>>>,
    /// The number of pages in each part of the job.
    page_counts: AsyncMemo<(Snapshot, PrintOptions), Vec<usize>>,
    rendered_page: AsyncMemo<RenderKey, Arc<ColorImage>>,
    /// The displayed image, which stays visible until the next one is ready.
    displayed: Option<(Arc<ColorImage>, TextureHandle)>,
}

impl Preview {
    /// Returns the number of pages in each part of `job`, or `None` while a background job counts them.
    fn count_pages(&mut self, ui: &Ui, job: &PrintJob) -> Option<&Vec<usize>> {
        let key = (Snapshot::new(&job.roster), job.options.clone());
        let page_counts = self.page_counts.get(ui.ctx(), &key, |(roster, options), progress| {
            PrintJob { roster: roster.0, options }.count_pages(progress)
        });
        page_counts?.as_ref().ok()
    }

    /// Shows the total number of pages in `job`.
    pub fn show_page_count(&mut self, ui: &mut Ui, job: &PrintJob) {
        let label = match self.count_pages(ui, job) {
            Some(page_counts) => format!("{} in all", text::format_plural(page_counts.iter().sum::<usize>(), "page")),
            None => "Counting the pages…".to_owned(),
        };
        show_hint(ui, label);
    }

    pub fn show(&mut self, ui: &mut Ui, job: &PrintJob) {
        let part_count = match job.count_parts() {
            Ok(part_count) => part_count,
            Err(error) => return show_hint(ui, error.to_string()),
        };
        self.part_index = self.part_index.min(part_count - 1);
        let key = (Snapshot::new(&job.roster), job.options.clone(), self.part_index);
        let pages = match self.pages.get(ui.ctx(), &key, |(roster, options, part_index), _| {
            PrintJob { roster: roster.0, options }.layout_part(part_index).map(Arc::new)
        }) {
            Some(Err(error)) => return show_error(ui, error),
            result => result.cloned().and_then(Result::ok),
        };
        if let Some(pages) = &pages {
            self.page_index = self.page_index.min(pages.len().saturating_sub(1));
        }
        self.show_controls(ui, job, part_count, pages.as_ref().map(|pages| pages.len()));
        let page = pages.as_ref().and_then(|pages| pages.get(self.page_index));
        for text in page.iter().flat_map(|page| &page.warnings).take(2) {
            show_warning(ui, text);
        }

        let Size { width: paper_width, height: paper_height } = job.options.paper_size.into();
        let available_size = ui.available_size();
        let width = if self.should_fit_page { (available_size.y - 4.0) * paper_width / paper_height } else { 900.0 }
            .min(available_size.x - 10.0)
            .max(100.0)
            .floor();
        if let Some(pages) = &pages {
            let key = (
                Snapshot::new(pages),
                self.page_index,
                (width * ui.ctx().pixels_per_point()).min(MAX_PIXEL_WIDTH) as u16,
            );
            let rendered_page = self.rendered_page.get(ui.ctx(), &key, |(pages, page, width), _| {
                let (size, bytes) = raster::render_preview(
                    pages.0.get(page).ok_or_else(|| user_error!("Page index {page} is out of range."))?,
                    width,
                );
                Ok(Arc::new(ColorImage::from_rgba_premultiplied(size.map(usize::from), &bytes)))
            });
            if let Some(Err(error)) = rendered_page {
                return show_error(ui, error);
            }
            if let Some(Ok(image)) = rendered_page
                && self.displayed.as_ref().is_none_or(|(displayed, _)| !Arc::ptr_eq(displayed, image))
            {
                self.displayed =
                    Some((image.clone(), ui.ctx().load_texture("preview", image.clone(), TextureOptions::LINEAR)));
            }
        }
        let description = format!("Preview of {}, page {}", job.title(), self.page_index + 1);
        show_scroll_area(ui, "page", |ui| {
            ui.vertical_centered(|ui| {
                let size = vec2(width, (width * paper_height / paper_width).round());
                let canvas = Canvas::new_button(ui, size, egui::Role::Image, &description, false);
                if canvas.response.has_focus() {
                    let filter = egui::EventFilter { vertical_arrows: true, ..egui::EventFilter::default() };
                    ui.memory_mut(|memory| memory.set_focus_lock_filter(canvas.response.id, filter));
                    let step_count = ui.input(|input| {
                        input.num_presses(Key::ArrowUp) as f32 - input.num_presses(Key::ArrowDown) as f32
                    });
                    ui.scroll_with_delta(vec2(0.0, step_count * ARROW_STEP));
                }
                let area = canvas.response.rect;
                canvas.painter.rect(
                    area,
                    0.0,
                    Color32::WHITE,
                    Stroke::new(1.0, canvas.colours.border),
                    StrokeKind::Outside,
                );
                if let Some((_, texture)) = &self.displayed {
                    canvas.draw_image(texture, area);
                }
            });
        });
    }

    fn show_controls(&mut self, ui: &mut Ui, job: &PrintJob, part_count: usize, known_page_count: Option<usize>) {
        let (part_index, page_index, page_count) = (self.part_index, self.page_index, known_page_count.unwrap_or(1));
        let position_label = match job.options.layout.content().pagination() {
            _ if known_page_count.is_none() => "Laying out…".to_owned(),
            Some(Pagination::Cards) if part_count > 1 => match self.count_pages(ui, job) {
                Some(page_counts) => {
                    let page_number = page_counts.iter().take(part_index).sum::<usize>() + page_index + 1;
                    format!("Page {page_number} of {}", page_counts.iter().sum::<usize>())
                }
                None => "Counting the pages…".to_owned(),
            },
            Some(Pagination::PerCharacter) if part_count > 1 => {
                format!("Character {} of {part_count} · page {} of {page_count}", part_index + 1, page_index + 1)
            }
            Some(Pagination::PerCharacter | Pagination::Cards | Pagination::Continuous) | None => {
                format!("Page {} of {page_count}", page_index + 1)
            }
        };
        let mut should_fit_page = self.should_fit_page;
        show_split_row(
            ui,
            |ui| drop(ui.checkbox(&mut should_fit_page, "Whole page")),
            |ui| {
                if part_count > 1 || page_count > 1 {
                    let previous_button = ui
                        .add_enabled(part_index > 0 || page_index > 0, egui::Button::new("‹"))
                        .accessible_name("Previous page");
                    if is_clicked_allowing_repeats(&previous_button) {
                        (self.part_index, self.page_index) =
                            if page_index > 0 { (part_index, page_index - 1) } else { (part_index - 1, 0) };
                    }
                    let next_button = ui
                        .add_enabled(part_index + 1 < part_count || page_index + 1 < page_count, egui::Button::new("›"))
                        .accessible_name("Next page");
                    if is_clicked_allowing_repeats(&next_button) {
                        (self.part_index, self.page_index) = if page_index + 1 < page_count {
                            (part_index, page_index + 1)
                        } else {
                            (part_index + 1, 0)
                        };
                    }
                }
                crate::app::widgets::announce_on_change(
                    ui,
                    "page",
                    if known_page_count.is_some() { &position_label } else { "" },
                );
                show_hint(ui, position_label);
            },
        );
        self.should_fit_page = should_fit_page;
    }
}
