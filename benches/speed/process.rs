//! Runs and times child processes in a temporary directory.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::BenchResult;

pub struct Fixture {
    directory: tempfile::TempDir,
    /// Random on each run, so that the code cannot be tuned to fixed inputs.
    pub seed: u32,
}

pub struct Measurement {
    pub time: Duration,
    pub peak_mib: f64,
}

pub const CLI: &str = env!("CARGO_BIN_EXE_sagewright-cli");

fn time_command(command: &mut Command) -> BenchResult<Duration> {
    let start = Instant::now();
    let (status, time) = (command.status().map_err(|error| format!("{command:?}: {error}"))?, start.elapsed());
    if !status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(time)
}

impl Fixture {
    pub fn new() -> BenchResult<Self> {
        Ok(Self { directory: tempfile::tempdir()?, seed: rand::random() })
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn get_file_kilobytes(&self, name: &str) -> BenchResult<u64> {
        Ok(self.resolve_path(name).metadata()?.len().div_ceil(1000))
    }

    pub fn build_command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.directory.path()).env("SAGEWRIGHT_DATA", self.resolve_path("data"));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    fn measure_process<'a>(&self, program: &str, args: impl IntoIterator<Item = &'a str>) -> BenchResult<Measurement> {
        let mut command = self.build_command("time");
        command.args(["-f", "%M", "-o", "peak", program]).args(args);
        let time = time_command(&mut command)?;
        Ok(Measurement {
            time,
            peak_mib: std::fs::read_to_string(self.resolve_path("peak"))?.trim().parse::<f64>()? / 1024.0,
        })
    }

    /// Measures only the elapsed time, avoiding the millisecond that GNU time adds to measure memory.
    pub fn time_process<'a>(&self, program: &str, args: impl IntoIterator<Item = &'a str>) -> BenchResult<Duration> {
        time_command(self.build_command(program).args(args))
    }

    /// Runs and measures the CLI with `command_line`, replacing `SEED` with this run's seed.
    pub fn run_cli(&self, command_line: &str) -> BenchResult<Measurement> {
        self.measure_process(CLI, command_line.replace("SEED", &self.seed.to_string()).split(' '))
    }

    /// Generates `count` characters of every class at levels 1 to 12, in `<count>.json`.
    pub fn generate_roster(&self, character_count: usize) -> BenchResult<Measurement> {
        std::fs::remove_file(self.resolve_path(&format!("{character_count}.json"))).ok();
        self.run_cli(&format!("roster --count {character_count} --level 1-12 --seed SEED -o {character_count}.json"))
    }
}
