//! A headless instance of the app, stepped one frame at a time.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::App as _;
use egui::{Event, Key, Modifiers, RawInput, Rect, Shape, ViewportId, pos2, vec2};
use sagewright::app::App;
use sagewright::dice::SeededRng;
use sagewright::storage::Store;

use crate::process::Fixture;
use crate::{BenchResult, compute_median_ms};

pub const ROUND_COUNT: usize = 21;
/// Enough frames for the median to be unaffected by a brief spike in system load.
const IDLE_FRAME_COUNT: usize = 301;
// Performance goals, in milliseconds.
const FRAME_GOAL_MS: f64 = 0.5;
pub const SEARCH_GOAL_MS: f64 = 2.0;
pub const EDIT_GOAL_MS: f64 = 8.0;
pub const BULK_EDIT_GOAL_MS: f64 = 50.0;

/// A measurement's label, its median time in milliseconds, and its goal, if any.
pub type ResultRow = (String, f64, Option<f64>);

pub struct HeadlessApp {
    context: egui::Context,
    pub app: App,
    time_seconds: f64,
    is_repaint_requested: bool,
    /// Whether a form is still loading its preview.
    is_loading: bool,
}

pub fn build_key_events(key: Key, modifiers: Modifiers) -> Vec<Event> {
    [true, false]
        .map(|is_pressed| Event::Key { key, physical_key: None, pressed: is_pressed, repeat: false, modifiers })
        .into()
}

#[derive(Debug)]
struct StubDroppedFile(PathBuf);

impl egui::DroppedFile for StubDroppedFile {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl HeadlessApp {
    /// Launches the app with `file`, and returns it once it is idle, with the elapsed time.
    pub fn open_file(fixture: &Fixture, file: &Path) -> (Self, Duration) {
        let start = Instant::now();
        let (context, rng) = (egui::Context::default(), SeededRng::from_seed(fixture.seed.into()));
        // Use a separate data directory, so that the app does not offer to recover the previous instance's draft.
        let store = Store::new(fixture.resolve_path(&format!("data-{}", rand::random::<u32>())));
        let app = App::new(&context, store, rng, Some(file.to_owned()));
        let mut window = Self { context, app, time_seconds: 0.0, is_repaint_requested: false, is_loading: false };
        window.wait_until_idle();
        (window, start.elapsed())
    }

    pub fn run_frame(&mut self, events: Vec<Event>) -> Duration {
        self.run_frame_with_input(RawInput { events, ..RawInput::default() })
    }

    /// Drops `file` on the window, and returns the time taken to load it.
    pub fn drop_file(&mut self, file: PathBuf) -> Duration {
        self.run_frame_with_input(RawInput {
            dropped_files: vec![Arc::new(StubDroppedFile(file))],
            ..RawInput::default()
        }) + self.wait_until_idle()
    }

    fn run_frame_with_input(&mut self, input: RawInput) -> Duration {
        self.time_seconds += 1.0 / 60.0;
        let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1280.0, 800.0)));
        let input = RawInput { screen_rect, time: Some(self.time_seconds), ..input };
        let start = Instant::now();
        let mut output = self.context.run_ui(input, |ui| self.app.ui(ui, &mut eframe::Frame::_new_kittest()));
        let elapsed_time = start.elapsed();
        output.textures_delta.clear();
        let is_loading_label = |shape: &Shape| matches!(shape, Shape::Text(text) if text.galley.text() == "Reading…");
        self.is_loading = output.shapes.iter().any(|clipped_shape| is_loading_label(&clipped_shape.shape));
        self.is_repaint_requested = output.viewport_output[&ViewportId::ROOT].repaint_delay != Duration::MAX;
        elapsed_time
    }

    /// Runs frames until the app is idle, and returns the elapsed time.
    pub fn wait_until_idle(&mut self) -> Duration {
        let start = Instant::now();
        // A form's first frame is a sizing pass, so its text appears only in the second.
        let mut idle_frame_count = 0;
        while idle_frame_count < 3 {
            self.run_frame(Vec::new());
            idle_frame_count += 1;
            if self.app.is_busy() || self.is_loading {
                std::thread::sleep(Duration::from_millis(1));
                idle_frame_count = 0;
            }
        }
        start.elapsed()
    }

    /// Measures the idle frame time after previews and animations finish. Returns an error if the app keeps requesting
    /// repaints.
    pub fn measure_idle_frame(&mut self, name: &str) -> BenchResult<ResultRow> {
        const TIMEOUT: Duration = Duration::from_secs(20);
        let (start, mut frame_count) = (Instant::now(), 0);
        while frame_count < 60 || self.is_repaint_requested && start.elapsed() < TIMEOUT {
            std::thread::sleep(Duration::from_millis(3));
            self.run_frame(Vec::new());
            frame_count += 1;
        }
        let time = compute_median_ms((0..IDLE_FRAME_COUNT).map(|_| self.run_frame(Vec::new())).collect());
        if self.is_repaint_requested {
            return Err(format!("{name} repaints while idle").into());
        }
        Ok((format!("Frame: {name}"), time, Some(FRAME_GOAL_MS)))
    }

    /// Measures the slower of two frames: the one that handles the input, and the one that shows its result.
    pub fn measure_input(&mut self, name: &str, mut build_events: impl FnMut(usize) -> Vec<Event>) -> ResultRow {
        let frame_times =
            (0..ROUND_COUNT).map(|round| self.run_frame(build_events(round)).max(self.run_frame(Vec::new())));
        (name.to_owned(), compute_median_ms(frame_times.collect()), Some(EDIT_GOAL_MS))
    }
}
