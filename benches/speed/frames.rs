//! Benchmarks headless frame time: each screen when idle, and each kind of edit.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers};
use sagewright::app::{Command, Route, Tab};
use sagewright::base::{Level, Progress};
use sagewright::character::{AreaTest, Goal, Solver};
use sagewright::dice::SeededRng;
use sagewright::roster::{AwardRequest, Edit, GroupId, Roster};
use sagewright::rules::Status;
use sagewright::{format, storage};

use crate::process::Fixture;
use crate::window::{
    BULK_EDIT_GOAL_MS, EDIT_GOAL_MS, HeadlessApp, ROUND_COUNT, ResultRow, SEARCH_GOAL_MS, build_key_events,
};
use crate::{BenchResult, compute_median_ms, format_verdict, long_journal, portraits, print_table_header};

fn build_single_sample_row(name: &str, time: Duration) -> ResultRow {
    (name.to_owned(), compute_median_ms(vec![time]), None)
}

/// Drops `file` on the window and confirms the resulting form, timing each phase.
pub fn measure_file_drop(window: &mut HeadlessApp, name: &str, file: &Path) -> BenchResult<[ResultRow; 3]> {
    let original_roster = window.app.roster().clone();
    let read_row =
        build_single_sample_row(&format!("{name}: read, in the background"), window.drop_file(file.to_owned()));
    let idle_row = window.measure_idle_frame(name)?;
    let confirm_time =
        window.run_frame(build_key_events(Key::Enter, Modifiers::COMMAND)).max(window.run_frame(Vec::new()));
    window.wait_until_idle();
    if std::sync::Arc::ptr_eq(window.app.roster(), &original_roster) {
        return Err(format!("{name} did not change the roster").into());
    }
    Ok([
        read_row,
        idle_row,
        (format!("{name}: confirm"), compute_median_ms(vec![confirm_time]), Some(BULK_EDIT_GOAL_MS)),
    ])
}

/// Writes a copy of `roster` in which every character has gained XP, and returns its path.
pub fn write_awarded_copy(fixture: &Fixture, roster: &Roster) -> BenchResult<PathBuf> {
    let theirs = roster.apply(Edit::Award(Box::new(build_award_request(roster)?)))?;
    let path = fixture.resolve_path("theirs.json");
    std::fs::write(&path, format::to_bytes(&theirs)?)?;
    Ok(path)
}

/// Times merging a copy in which every character has gained XP, showing a group of all characters, and importing the
/// same number of characters.
fn measure_merge_and_import(fixture: &Fixture, file: &Path) -> BenchResult<Vec<ResultRow>> {
    const GROUP: &str = "Host";
    let (mut window, _) = HeadlessApp::open_file(fixture, file);
    let roster = window.app.roster().clone();
    let mut rows = Vec::from(measure_file_drop(&mut window, "Merge", &write_awarded_copy(fixture, &roster)?)?);

    let all_ids = roster.characters().iter().map(|character| character.id).collect();
    std::fs::write(
        fixture.resolve_path("host.json"),
        format::to_bytes(&roster.apply(Edit::set_group(&all_ids, GROUP)?)?)?,
    )?;
    let (mut window, _) = HeadlessApp::open_file(fixture, &fixture.resolve_path("host.json"));
    window.app.navigate(Route::Group(GroupId::from_name(GROUP).ok_or("no group")?));
    rows.push(window.measure_idle_frame("A group of everyone")?);

    fixture.run_cli("export theirs.json -o theirs.csv --force")?;
    std::fs::write(fixture.resolve_path("empty.json"), format::to_bytes(&roster.extract_ordered(&[]))?)?;
    let (mut window, _) = HeadlessApp::open_file(fixture, &fixture.resolve_path("empty.json"));
    rows.extend(measure_file_drop(&mut window, "Import", &fixture.resolve_path("theirs.csv"))?);
    Ok(rows)
}

fn build_award_request(roster: &Roster) -> BenchResult<AwardRequest> {
    let rule = roster.rules().experience.awards.first().ok_or("no award")?.clone();
    let recipient_ids = roster.characters().iter().map(|character| character.id).collect();
    Ok(AwardRequest { rule, input: Some(9), note: String::new(), recipient_ids })
}

/// Times the search field that the Find command focuses on `route`.
fn measure_search(window: &mut HeadlessApp, name: &str, route: Route) -> ResultRow {
    window.app.navigate(route);
    window.wait_until_idle();
    window.app.run_command(Command::Find);
    window.run_frame(Vec::new());
    let queries = ["who knows poisoning", "thief 5", "an"].map(|query| Event::Text(query.to_owned()));
    let select_all = || build_key_events(Key::A, Modifiers::COMMAND);
    let (label, time, _) =
        window.measure_input(name, |round| [select_all(), vec![queries[round % 3].clone()]].concat());
    if route != Route::Roster {
        window.run_frame([select_all(), build_key_events(Key::Backspace, Modifiers::NONE)].concat());
    }
    (label, time, Some(SEARCH_GOAL_MS))
}

fn measure_roster(fixture: &Fixture, file: &Path) -> BenchResult<Vec<ResultRow>> {
    let exchange_rows = measure_merge_and_import(fixture, file)?;
    let (mut window, open_time) = HeadlessApp::open_file(fixture, file);
    let mut rows = vec![build_single_sample_row("Open, in the background", open_time)];

    let roster = window.app.roster().clone();
    let largest = roster
        .views()
        .max_by_key(|view| view.state.studies.len() as i64 * view.state.level.get())
        .ok_or("the roster is empty")?;
    for route in Route::list_available(&largest) {
        window.app.navigate(route);
        rows.push(window.measure_idle_frame(&if let Route::Character(_, tab) = route {
            format!("{tab:?}")
        } else {
            format!("{route:?}")
        })?);
    }
    window.app.navigate(Route::Character(largest.character.id, Tab::Knowledge));
    for command in [Command::AwardXp, Command::CorrectLevels] {
        window.app.run_command(command);
        rows.push(window.measure_idle_frame(command.label().trim_end_matches('…'))?);
        window.run_frame(build_key_events(Key::Escape, Modifiers::NONE));
    }
    for (name, shortcut_key) in [("Edit", Key::D), ("Undo", Key::Z), ("Redo", Key::Y)] {
        let initial_count = window.app.roster().characters().len();
        rows.push(window.measure_input(name, |_| build_key_events(shortcut_key, Modifiers::COMMAND)));
        if window.app.roster().characters().len().abs_diff(initial_count) != ROUND_COUNT {
            return Err(format!("{name} did not change the character count as expected").into());
        }
    }
    rows.push(measure_search(&mut window, "Search people and rules", Route::HouseRules));
    rows.push(measure_search(&mut window, "Search the roster table", Route::Roster));
    window.app.navigate(Route::Roster);
    rows.push(window.measure_input("Edit or undo under a search", |round| {
        build_key_events([Key::Z, Key::Y][round % 2], Modifiers::COMMAND)
    }));
    window.run_frame(build_key_events(Key::Escape, Modifiers::NONE));
    window.run_frame(build_key_events(Key::A, Modifiers::COMMAND));
    rows.push(window.measure_idle_frame("Roster, search selected")?);
    window.app.run_command(Command::Save);
    rows.push(build_single_sample_row("Save, in the background", window.wait_until_idle()));
    let (request, rng) = (build_award_request(&roster)?, &mut SeededRng::from_seed(1));
    let award_time = measure_median(|| roster.apply(Edit::Award(Box::new(request.clone()))));
    let roll_time = measure_median(|| roster.build_level_grant_edit(&request.recipient_ids, rng));
    let mut record_times = Vec::new();
    for _ in 0..5 {
        let (level_edit, _) = roster.build_level_grant_edit(&request.recipient_ids, rng);
        let start = Instant::now();
        let _granted = roster.apply(level_edit)?;
        record_times.push(start.elapsed());
    }
    rows.extend([
        ("Award XP to everyone".to_owned(), award_time, Some(BULK_EDIT_GOAL_MS)),
        ("Grant everyone a level: roll, in the background".to_owned(), roll_time, None),
        ("Grant everyone a level: record".to_owned(), compute_median_ms(record_times), Some(BULK_EDIT_GOAL_MS)),
    ]);
    window.app.run_command(Command::GuidedCharacter);
    rows.push(window.measure_idle_frame("Wizard")?);
    rows.extend(exchange_rows);
    Ok(rows)
}

fn measure_median<T>(mut operation: impl FnMut() -> T) -> f64 {
    let measure_once = |_| {
        let start = Instant::now();
        // The document retains an edit's result, so exclude dropping it from the measurement.
        let _result = std::hint::black_box(operation());
        start.elapsed()
    };
    compute_median_ms((0..5).map(measure_once).collect())
}

fn measure_solvers(fixture: &Fixture) -> BenchResult {
    fixture.run_cli("new --class bard --seed SEED -o bard.json --force")?;
    let roster = storage::load_roster(&fixture.resolve_path("bard.json"))?.roster;
    let view = roster.views().next().ok_or("the roster is empty")?;
    let (forecaster, cap) = (view.forecaster(), Level::new(26));
    let chosen_study = view.state.choices.studies().next().ok_or("no study")?;
    let other_studies = view.class_rules.curriculum.fields.iter().skip(3).filter_map(|field| field.studies.first());
    let goals: Vec<Goal> =
        other_studies.take(3).map(|study| Goal { study: study.clone(), status: Status::Expert, level: cap }).collect();
    forecaster.find_best_plan(&goals)?;
    print_table_header(&["Work", "ms", "Goal"]);
    println!(
        "| A bard's forecast to level 26 | {:.2} | {EDIT_GOAL_MS} |",
        measure_median(|| forecaster.forecast_study(chosen_study, &forecaster.current_choices(), cap))
    );
    println!(
        "| A plan for three goals by level 26 | {:.2} | in the background |",
        measure_median(|| forecaster.find_best_plan(&goals))
    );
    for (required_successes, rerolls, modifiers) in [(6, 3, 3), (12, 20, 20)] {
        let test = AreaTest::new(&roster.rules().areas, 20, required_successes, rerolls, modifiers, false)?;
        let time = measure_median(|| Solver::new(test, &Progress::default()).compute_pass_probability());
        println!(
            "| Odds: pool 20, need {required_successes}, {rerolls} rerolls, {modifiers} modifiers | {time:.2} | in the background |"
        );
    }
    Ok(())
}

pub fn run_benchmark(fixture: &Fixture) -> BenchResult {
    let mut columns = Vec::new();
    for character_count in [1, 500, 5000] {
        fixture.generate_roster(character_count)?;
        columns.push(measure_roster(fixture, &fixture.resolve_path(&format!("{character_count}.json")))?);
    }
    columns.push(measure_roster(fixture, &portraits::write_roster(fixture)?)?);
    columns.push(measure_roster(fixture, &long_journal::write_roster(fixture, long_journal::ENTRY_COUNT)?.1)?);
    print_table_header(&[
        "In the window (ms)",
        "1 character",
        "500",
        "5,000",
        "500 with photographs",
        "10,000 entries",
        "Goal",
        "",
    ]);
    for (index, (name, _, goal)) in columns[0].iter().enumerate() {
        let frame_times: Vec<f64> = columns.iter().map(|column| column[index].1).collect();
        let goal = goal.map_or(" |".to_owned(), |goal| {
            format!("{goal} | {}", format_verdict(frame_times.iter().all(|time| *time < goal)))
        });
        let frame_times: Vec<String> = frame_times.iter().map(|time| format!("{time:.2}")).collect();
        println!("| {name} | {} | {goal} |", frame_times.join(" | "));
    }
    measure_solvers(fixture)
}
