//! Benchmarks merging and saving in the window, each side by side with opening the same file.

use std::time::Duration;

use sagewright::app::{Command, Route, Tab};

use crate::frames::{measure_file_drop, write_awarded_copy};
use crate::process::Fixture;
use crate::window::HeadlessApp;
use crate::{BenchResult, compute_median_ms, format_verdict, portraits, print_table_header};

const ROUND_COUNT: usize = 5;
const MAX_RATIO: f64 = 2.0;

/// Calls `measure_round`, which returns the times of the work and of opening, and prints the ratio of their medians.
fn print_ratio(name: &str, mut measure_round: impl FnMut() -> BenchResult<(Duration, Duration)>) -> BenchResult {
    let (work_times, open_times) =
        (0..ROUND_COUNT).map(|_| measure_round()).collect::<BenchResult<(Vec<_>, Vec<_>)>>()?;
    let (work_ms, open_ms) = (compute_median_ms(work_times), compute_median_ms(open_times));
    let ratio = work_ms / open_ms;
    println!(
        "| {name} | {work_ms:.0} ms | {open_ms:.0} ms | {ratio:.1}× | {MAX_RATIO}× | {} |",
        format_verdict(ratio <= MAX_RATIO)
    );
    Ok(())
}

pub fn run_benchmark(fixture: &Fixture) -> BenchResult {
    print_table_header(&["Work", "Time", "Opening", "Result", "Goal", ""]);
    fixture.generate_roster(5000)?;
    let file = fixture.resolve_path("5000.json");
    let theirs = write_awarded_copy(fixture, &sagewright::storage::load_roster(&file)?.roster)?;
    print_ratio("Merging 5,000 characters", || {
        let (mut window, open_time) = HeadlessApp::open_file(fixture, &file);
        let [(_, read_ms, _), _, (_, confirm_ms, _)] = measure_file_drop(&mut window, "Merge", &theirs)?;
        Ok((Duration::from_secs_f64((read_ms + confirm_ms) / 1000.0), open_time))
    })?;

    let file = portraits::write_roster(fixture)?;
    let (mut window, _) = HeadlessApp::open_file(fixture, &file);
    let first_id = window.app.roster().characters().first().ok_or("the roster is empty")?.id;
    window.app.navigate(Route::Character(first_id, Tab::Play));
    print_ratio("Saving 500 photographs", || {
        let character_count = window.app.roster().characters().len();
        window.app.run_command(Command::Duplicate);
        window.wait_until_idle();
        window.app.run_command(Command::Save);
        let save_time = window.wait_until_idle();
        let (reopened_window, open_time) = HeadlessApp::open_file(fixture, &file);
        if reopened_window.app.roster().characters().len() != character_count + 1 {
            return Err("the save did not write the new character".into());
        }
        Ok((save_time, open_time))
    })
}
