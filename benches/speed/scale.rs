//! Benchmarks each command on 1, 500 and 5,000 characters, on 500 with photographs, and on a long journal.

use crate::process::Fixture;
use crate::{BenchResult, compute_median_ms, format_verdict, long_journal, portraits, print_table_header};

const ROUND_COUNT: usize = 3;
/// The goal for ten times the input, as a multiple of the time and of the memory.
const MAX_GROWTH: f64 = 11.0;

/// Each label, and its command line. `STEM` is the input's file stem.
const COMMANDS: [(&str, &str); 14] = [
    ("roster", "roster --count STEM --level 1-12 --seed SEED -o STEM.json --force"),
    ("show --json", "show STEM.json --json"),
    ("award", "award STEM.json --xp 1"),
    ("merge", "merge STEM.json STEM-copy.json --dry-run"),
    ("export, sheets", "export STEM.json -o out.pdf"),
    ("export, cards", "export STEM.json --layout cards -o out.pdf"),
    ("export, list", "export STEM.json --layout list -o out.pdf"),
    ("export, deck", "export STEM.json --layout deck -o out.pdf"),
    ("export, handouts", "export STEM.json --layout handout -o out.pdf"),
    ("export, JSON", "export STEM.json -o out-STEM.json --force"),
    ("export, wikitext", "export STEM.json -o out.wiki --force"),
    ("export, Markdown", "export STEM.json -o out.md --force"),
    ("export, CSV", "export STEM.json -o STEM.csv --force"),
    ("import", "import STEM.csv --seed SEED -o in-STEM.json --force"),
];

#[derive(Clone, Copy)]
struct Cost {
    median_ms: f64,
    peak_mib: f64,
}

impl Cost {
    fn measure(fixture: &Fixture, command_line: &str, file_stem: &str) -> BenchResult<Self> {
        if command_line.starts_with("merge") {
            let copy_name = format!("{file_stem}-copy.json");
            std::fs::copy(fixture.resolve_path(&format!("{file_stem}.json")), fixture.resolve_path(&copy_name))?;
            fixture.run_cli(&format!("award {copy_name} --xp 2"))?;
        }
        let runs = (0..ROUND_COUNT)
            .map(|_| fixture.run_cli(&command_line.replace("STEM", file_stem)))
            .collect::<BenchResult<Vec<_>>>()?;
        let peak_mib = runs.iter().map(|run| run.peak_mib).fold(0.0, f64::max);
        Ok(Self { median_ms: compute_median_ms(runs.into_iter().map(|run| run.time).collect()), peak_mib })
    }

    /// Returns the greater of the time and memory ratios to `smaller_cost`.
    fn compute_growth(self, smaller_cost: Self) -> f64 {
        (self.median_ms / smaller_cost.median_ms).max(self.peak_mib / smaller_cost.peak_mib)
    }
}

pub fn run_benchmark(fixture: &Fixture) -> BenchResult {
    portraits::write_roster(fixture)?;
    let (short_stem, _) = long_journal::write_roster(fixture, long_journal::ENTRY_COUNT / 10)?;
    let (long_stem, _) = long_journal::write_roster(fixture, long_journal::ENTRY_COUNT)?;
    print_table_header(&[
        "Command (ms)",
        "1 character",
        "500",
        "5,000",
        "500 with photographs",
        "10,000 entries",
        "MiB at 5,000",
        "Growth for 10×",
        "Goal 11×",
    ]);
    for (name, command_line) in COMMANDS {
        let measure = |file_stem: &str| Cost::measure(fixture, command_line, file_stem);
        let [single, medium, large] = [measure("1")?, measure("500")?, measure("5000")?];
        let mut growth = large.compute_growth(medium);
        // Neither generation nor table import produces photographs or long journals.
        let other_cells = if ["roster", "import"].contains(&name) {
            " | ".to_owned()
        } else {
            let long = measure(&long_stem)?;
            growth = growth.max(long.compute_growth(measure(&short_stem)?));
            format!("{:.0} | {:.0}", measure(portraits::FILE_STEM)?.median_ms, long.median_ms)
        };
        println!(
            "| `{name}` | {:.0} | {:.0} | {:.0} | {other_cells} | {:.0} | {growth:.1}× | {} |",
            single.median_ms,
            medium.median_ms,
            large.median_ms,
            large.peak_mib,
            format_verdict(growth <= MAX_GROWTH)
        );
    }
    Ok(())
}
