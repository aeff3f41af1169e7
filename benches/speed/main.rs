//! Measures every performance goal against its baseline, and prints the tables of `docs/performance.md`.
//!
//! Requires Linux with Chromium, Xvfb and GNU time. Pass `print`, `start`, `frames`, `files`, `scale` or `drafts` to run only
//! that benchmark.

mod drafts;
mod file_ratios;
mod frames;
mod long_journal;
mod portraits;
mod print;
mod process;
mod scale;
mod start;
mod window;

use std::time::Duration;

type BenchResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Returns the median of `times`, in milliseconds.
fn compute_median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(f64::NAN, |time| time.as_secs_f64() * 1000.0)
}

fn print_table_header(headers: &[&str]) {
    println!("\n| {} |\n|{}", headers.join(" | "), "---|".repeat(headers.len()));
}

fn format_verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

fn main() -> BenchResult {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if args == [start::BASELINE_WINDOW_ARG] {
        return start::run_baseline_window();
    }
    let fixture = process::Fixture::new()?;
    println!("{} cores, seed {}", std::thread::available_parallelism()?, fixture.seed);
    for (name, benchmark) in [
        ("print", print::run_benchmark as fn(&process::Fixture) -> BenchResult),
        ("start", start::run_benchmark),
        ("frames", frames::run_benchmark),
        ("files", file_ratios::run_benchmark),
        ("scale", scale::run_benchmark),
        ("drafts", drafts::run_benchmark),
    ] {
        if args.is_empty() || args.iter().any(|arg| arg == name) {
            benchmark(&fixture)?;
        }
    }
    Ok(())
}
