//! The main screens, in both themes, and each print layout match their reference images in `tests/snapshots/`.

mod comparison;
pub mod rasteriser;

use std::sync::Arc;

use clap::ValueEnum;
use egui::{Theme, vec2};
use image::{DynamicImage, RgbImage, RgbaImage};
use sagewright::app::{Command, Route, Tab};
use sagewright::base::PaperSize;
use sagewright::format;
use sagewright::print::{LayoutKind, PrintJob, PrintOptions, raster};

use self::comparison::assert_snapshots;
use crate::driver::Driver;

/// The smallest supported window, which also keeps the files small.
const WINDOW_SIZE: egui::Vec2 = vec2(900.0, 600.0);
/// 72 dpi on A4, at which body text is still legible.
const PAGE_WIDTH: u16 = 595;

fn render_screen(app: &mut Driver, theme: Theme) -> RgbImage {
    app.harness.set_size(WINDOW_SIZE);
    app.harness.ctx.set_theme(theme);
    app.wait_until_idle();
    let context = &app.harness.ctx;
    let primitives = context.tessellate(app.harness.output().shapes.clone(), 1.0);
    rasteriser::rasterise_frame(&primitives, &app.texture_log, context.content_rect())
}

#[track_caller]
fn assert_screen(name: &str, app: &mut Driver) {
    let themes = [("light", Theme::Light), ("dark", Theme::Dark)];
    assert_snapshots(themes.map(|(suffix, theme)| (format!("screen-{name}-{suffix}"), render_screen(app, theme))));
}

#[test]
fn start_screen_matches_reference() {
    assert_screen("start", &mut Driver::new());
}

#[test]
fn wizard_matches_reference() {
    let mut app = Driver::new();
    // Resizing the open wizard would move the focus to another class.
    app.harness.set_size(WINDOW_SIZE);
    assert_screen("wizard", app.run_command(Command::GuidedCharacter));
}

#[test]
fn play_tab_matches_reference() {
    assert_screen("play", Driver::with_sample_party().open_character("Olivia", Tab::Play));
}

#[test]
fn knowledge_tab_matches_reference() {
    assert_screen("knowledge", Driver::with_sample_party().open_character("Olivia", Tab::Knowledge));
}

#[test]
fn equipment_tab_matches_reference() {
    assert_screen("equipment", Driver::with_sample_party().open_character("Olivia", Tab::Inventory));
}

#[test]
fn roster_matches_reference() {
    assert_screen("roster", Driver::with_sample_party().navigate_to(Route::Roster));
}

#[test]
fn company_matches_reference() {
    let mut app = Driver::with_sample_party();
    // The field defaults to the current date.
    app.navigate_to(Route::Company).fill_field("Session date", "2000-01-01");
    assert_screen("company", &mut app);
}

#[test]
fn first_page_of_each_layout_matches_reference() {
    let roster = Arc::new(format::from_bytes(include_bytes!("../../fixtures/party.json")).unwrap());
    let classes = roster.rules().parse_classes("thief").unwrap();
    assert_snapshots(LayoutKind::value_variants().iter().map(|kind| {
        let layout = kind.with_classes(classes.clone());
        let job = PrintJob {
            roster: roster.clone(),
            options: PrintOptions { layout, ..PrintOptions::for_sheets(PaperSize::A4) },
        };
        let ([width, height], bytes) = raster::render_preview(&job.layout_part(0).unwrap()[0], PAGE_WIDTH);
        let page = RgbaImage::from_raw(width.into(), height.into(), bytes).unwrap();
        (format!("page-{}", kind.to_possible_value().unwrap().get_name()), DynamicImage::from(page).into_rgb8())
    }));
}
