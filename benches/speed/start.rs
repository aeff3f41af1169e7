//! Benchmarks the time from launch to first frame, against a minimal eframe window. eframe maps a window after its
//! first paint.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask};

use crate::process::Fixture;
use crate::{BenchResult, compute_median_ms, format_verdict, print_table_header};

/// The argument that makes this executable run as the baseline window.
pub const BASELINE_WINDOW_ARG: &str = "bare-window";
const ROUND_COUNT: usize = 21;

pub fn run_baseline_window() -> BenchResult {
    let viewport = egui::ViewportBuilder::default().with_inner_size([1280.0, 800.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    Ok(eframe::run_ui_native("Bare", options, |ui, _| drop(ui.label("Hello"))).map_err(|error| error.to_string())?)
}

struct ChildGuard(Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

fn time_first_frame(connection: &impl Connection, command: &mut Command) -> BenchResult<Duration> {
    let start = Instant::now();
    let mut child = ChildGuard(command.spawn()?);
    while !matches!(connection.poll_for_event()?, Some(Event::MapNotify(_))) {
        if child.0.try_wait()?.is_some() {
            return Err(format!("{command:?} exited without opening a window").into());
        }
        std::thread::sleep(Duration::from_micros(300));
    }
    Ok(start.elapsed())
}

pub fn run_benchmark(fixture: &Fixture) -> BenchResult {
    let mut server = fixture.build_command("Xvfb");
    server.args("-displayfd 1 -screen 0 1280x800x24 -nolisten tcp".split(' ')).stdout(Stdio::piped());
    let mut server = ChildGuard(server.spawn().map_err(|error| format!("Xvfb: {error}"))?);
    let display_number = server.0.stdout.take().and_then(|stdout| BufReader::new(stdout).lines().next());
    let display = format!(":{}", display_number.ok_or("Xvfb did not start")??);
    let (connection, _) = x11rb::connect(Some(&display))?;
    let attributes = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    connection.change_window_attributes(connection.setup().roots[0].root, &attributes)?.check()?;

    let mut commands =
        [fixture.build_command(std::env::current_exe()?), fixture.build_command(env!("CARGO_BIN_EXE_sagewright"))];
    commands[0].arg(BASELINE_WINDOW_ARG);
    let mut durations = [Vec::new(), Vec::new()];
    for _ in 0..ROUND_COUNT {
        for (command, durations) in commands.iter_mut().zip(&mut durations) {
            durations
                .push(time_first_frame(&connection, command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY"))?);
        }
    }
    let [baseline_ms, sagewright_ms] = durations.map(compute_median_ms);
    print_table_header(&["Work", "Sagewright", "Bare eframe window", "Result", "Goal", ""]);
    let ratio = sagewright_ms / baseline_ms;
    println!(
        "| Start to first frame | {sagewright_ms:.0} ms | {baseline_ms:.0} ms | {ratio:.2}× | 1.10× | {} |",
        format_verdict(ratio <= 1.10)
    );
    Ok(())
}
