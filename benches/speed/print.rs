//! Benchmarks sheet export against a headless browser printing a similar page.

use std::time::Duration;

use crate::process::{CLI, Fixture};
use crate::{BenchResult, compute_median_ms, format_verdict, print_table_header};

const ROUND_COUNT: usize = 9;

fn time_browser(fixture: &Fixture, task_flags: &str) -> BenchResult<Duration> {
    const BASE_FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir=browser";
    // Chromium's sandbox does not start as root.
    let sandbox_flag =
        (std::process::Command::new("id").arg("-u").output()?.stdout == b"0\n").then_some("--no-sandbox");
    let page = concat!("file://", env!("CARGO_MANIFEST_DIR"), "/benches/speed/baseline.html");
    let time = fixture.time_process(
        "chromium",
        BASE_FLAGS.split(' ').chain(task_flags.split(' ')).chain(sandbox_flag).chain([page]),
    )?;
    // Chromium's helper processes exit slightly later, and would slow the next measurement.
    std::thread::sleep(Duration::from_millis(300));
    Ok(time)
}

pub fn run_benchmark(fixture: &Fixture) -> BenchResult {
    fixture.run_cli("new --class thief --level 4 --seed SEED -o one.json")?;
    let (mut times, mut peak_mib) = (<[Vec<Duration>; 5]>::default(), 0f64);
    // The first round is a warm-up: it fills the caches and creates the browser profile.
    for round in 0..=ROUND_COUNT {
        let (generate_run, export_run) =
            (fixture.generate_roster(1000)?, fixture.run_cli("export 1000.json --paper a4 -o all.pdf")?);
        peak_mib = peak_mib.max(generate_run.peak_mib).max(export_run.peak_mib);
        let round_times = [
            time_browser(fixture, "--no-pdf-header-footer --print-to-pdf=browser.pdf")?,
            fixture.time_process(CLI, "export one.json --paper a4 -o one.pdf".split(' '))?,
            time_browser(fixture, "--window-size=794,1123 --force-device-scale-factor=3.125 --screenshot=browser.png")?,
            fixture.time_process(CLI, "export one.json --paper a4 -o one.png".split(' '))?,
            generate_run.time + export_run.time,
        ];
        times.iter_mut().zip(round_times).filter(|_| round > 0).for_each(|(times, time)| times.push(time));
    }
    let [browser_pdf, pdf, browser_png, png, batch_ms] = times.map(compute_median_ms);
    print_table_header(&["Work", "Sagewright", "Chromium, one page", "Result", "Goal", ""]);
    for (label, sagewright_ms, browser_ms, file, times, max_kilobytes) in
        [("PDF", pdf, browser_pdf, "one.pdf", 75.0, 70), ("PNG at 300 dpi", png, browser_png, "one.png", 50.0, 700)]
    {
        let (ratio, size) = (browser_ms / sagewright_ms, fixture.get_file_kilobytes(file)?);
        println!(
            "| One sheet to {label} | {sagewright_ms:.1} ms | {browser_ms:.0} ms | {ratio:.0}× faster, {size} KB | {times}×, {max_kilobytes} KB | {} |",
            format_verdict(ratio >= times && size < max_kilobytes)
        );
    }
    let ratio = batch_ms / browser_pdf;
    println!(
        "| 1,000 NPCs generated, equipped and printed | {batch_ms:.0} ms | {browser_pdf:.0} ms | {ratio:.2}× the time, {peak_mib:.0} MiB | 0.75×, 200 MiB | {} |",
        format_verdict(ratio <= 0.75 && peak_mib < 200.0)
    );
    Ok(())
}
