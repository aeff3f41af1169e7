//! Tests of atomic saves, backups and recovery drafts.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use sagewright::dice::SeededRng;
use sagewright::format;
use sagewright::roster::Roster;
use sagewright::storage::{self, Draft, DraftWriter, SaveError, Settings, Store, WritePrecondition};
use serde_json::json;
use tempfile::{TempDir, tempdir};

use crate::support::*;

fn create_fixture() -> (TempDir, Store, PathBuf) {
    let directory = tempdir().unwrap();
    let (store, path) = (Store::new(directory.path().join("data")), directory.path().join("party.json"));
    (directory, store, path)
}

fn load_sample_rosters() -> [Roster; 2] {
    [PARTY, VERSION_1].map(|text| format::from_text(text).unwrap())
}

fn load_roster(path: &Path) -> Roster {
    storage::load_roster(path).unwrap().roster
}

#[test]
fn two_hundred_kills_during_save_never_corrupt_file() {
    const CHILD_DIRECTORY_VAR: &str = "SAGEWRIGHT_TEST_VICTIM";
    let rosters = load_sample_rosters();
    // The test re-executes itself as a child process that saves until it is killed.
    if let Some(directory) = std::env::var_os(CHILD_DIRECTORY_VAR).map(PathBuf::from) {
        let (store, saves) =
            (Store::new(directory.join("data")), rosters.map(|roster| format::to_bytes(&roster).unwrap()));
        println!("saving");
        for bytes in saves.iter().cycle().take(10_000) {
            store.overwrite_file(&directory.join("party.json"), bytes).unwrap();
        }
        return;
    }
    let ((directory, store, path), rng, mut observed_counts) = (create_fixture(), &mut SeededRng::from_seed(1), [0, 0]);
    store.save_roster(&path, &rosters[0], WritePrecondition::Absent).unwrap();
    for _ in 0..200 {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args(["two_hundred_kills", "--nocapture"])
            .env(CHILD_DIRECTORY_VAR, directory.path())
            .stdout(Stdio::piped());
        let mut child = child.spawn().unwrap();
        let mut stdout_lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(stdout_lines.any(|line| line.unwrap().ends_with("saving")));
        std::thread::sleep(Duration::from_micros(rng.next_index(40_000) as u64));
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        let loaded_file = load_roster(&path);
        observed_counts[rosters.iter().position(|roster| *roster == loaded_file).unwrap()] += 1;
    }
    assert!(
        observed_counts[0] > 0 && observed_counts[1] > 0,
        "both rosters should be observed after a kill: {observed_counts:?}"
    );
}

#[test]
fn externally_modified_file_is_not_overwritten() {
    let ((_directory, store, path), [ours, theirs]) = (create_fixture(), load_sample_rosters());
    let fingerprint = store.save_roster(&path, &ours, WritePrecondition::Absent).unwrap();
    assert_eq!(store.save_roster(&path, &theirs, WritePrecondition::Absent), Err(SaveError::PreconditionFailed));
    store.save_roster(&path, &theirs, WritePrecondition::Unchanged(fingerprint)).unwrap();
    assert_eq!(
        store.save_roster(&path, &ours, WritePrecondition::Unchanged(fingerprint)),
        Err(SaveError::PreconditionFailed)
    );
    assert!(load_roster(&path) == theirs);
}

#[test]
fn external_change_is_detected_when_latest_backup_has_expected_fingerprint() {
    let ((_directory, store, path), [ours, theirs]) = (create_fixture(), load_sample_rosters());
    let fingerprint = store.save_roster(&path, &ours, WritePrecondition::Absent).unwrap();
    let saved_text = fs::read_to_string(&path).unwrap();
    let (same_length_text, longer_text) = (saved_text.replacen("Olivia", "Olivie", 1), format!("{saved_text}\n"));
    for external_text in [same_length_text.as_str(), longer_text.as_str(), saved_text.trim_end()] {
        fs::write(&path, external_text).unwrap();
        let save_result = store.save_roster(&path, &theirs, WritePrecondition::Unchanged(fingerprint));
        assert_eq!(save_result, Err(SaveError::PreconditionFailed));
    }
}

#[test]
fn failed_save_adds_no_backup() {
    let ((_directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    let fingerprint = store.save_roster(&path, &old_roster, WritePrecondition::Absent).unwrap();
    let expected_backups = store.list_backups(&path);
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let save_result = store.save_roster(&path, &new_roster, WritePrecondition::Unchanged(fingerprint));
    assert!(matches!(save_result, Err(SaveError::WriteFailed(_))));
    assert_eq!(store.list_backups(&path), expected_backups);
}

#[test]
fn failed_save_reports_reason_and_preserves_file() {
    let ((directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    store.save_roster(&path, &old_roster, WritePrecondition::Absent).unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    for (target, expected_error) in
        [(path.clone(), "read-only"), (directory.path().join("gone/a.json"), "no such file or directory")]
    {
        assert_error_contains(store.overwrite_file(&target, &format::to_bytes(&new_roster).unwrap()), expected_error);
    }
    assert!(load_roster(&path) == old_roster);
}

#[cfg(unix)]
#[test]
fn save_follows_symlink_and_preserves_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let ((directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    store.save_roster(&path, &old_roster, WritePrecondition::Absent).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    let link = directory.path().join("link.json");
    symlink("party.json", &link).unwrap();
    store.save_roster(&link, &new_roster, WritePrecondition::Any).unwrap();
    assert!(link.is_symlink() && load_roster(&path) == new_roster);
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn last_twenty_backups_are_retained() {
    let ((_directory, store, path), mut thief) = (create_fixture(), CharacterFixture::new("thief", 1));
    for _ in 0..25 {
        thief.award_xp(1);
        store.save_roster(&path, &thief.0, WritePrecondition::Any).unwrap();
    }
    let xp: Vec<i64> = store
        .list_backups(&path)
        .iter()
        .map(|backup| CharacterFixture(load_roster(&backup.path)).state().xp.get())
        .collect();
    assert_eq!(xp, (6..=25).rev().collect::<Vec<_>>());
}

#[test]
fn large_file_prunes_only_its_own_backups() {
    let ((directory, store, small_path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    store.save_roster(&small_path, &old_roster, WritePrecondition::Absent).unwrap();
    store.save_roster(&small_path, &new_roster, WritePrecondition::Any).unwrap();
    let large_path = directory.path().join("city.json");
    for roster in [&old_roster, &new_roster, &old_roster, &new_roster] {
        store.save_roster(&large_path, roster, WritePrecondition::Any).unwrap();
    }
    // `set_len` creates a sparse file, which uses no disk space.
    for version in store.list_backups(&large_path) {
        fs::File::options().write(true).open(version.path).unwrap().set_len(200 << 20).unwrap();
    }
    store.save_roster(&large_path, &old_roster, WritePrecondition::Any).unwrap();
    assert_eq!((store.list_backups(&small_path).len(), store.list_backups(&large_path).len()), (2, 3));
}

#[test]
fn corrupt_file_recovers_newest_valid_backup() {
    let ((_directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    store.save_roster(&path, &old_roster, WritePrecondition::Absent).unwrap();
    store.save_roster(&path, &new_roster, WritePrecondition::Any).unwrap();
    fs::write(&path, "{\"format\": ").unwrap();
    store.overwrite_file(&path, b"worse").unwrap();
    let recoverable = store.find_recoverable_backup(&path).unwrap();
    assert!(recoverable.number == 2 && recoverable.loaded_file.roster == new_roster);
}

#[test]
fn save_aborts_if_backup_fails() {
    let ((directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    fs::write(directory.path().join("data"), "a file where the folder should be").unwrap();
    store.save_roster(&path, &old_roster, WritePrecondition::Absent).unwrap();
    assert!(matches!(store.save_roster(&path, &new_roster, WritePrecondition::Any), Err(SaveError::BackupFailed(_))));
    assert!(load_roster(&path) == old_roster);
    store.with_optional_backup().save_roster(&path, &new_roster, WritePrecondition::Any).unwrap();
    assert!(load_roster(&path) == new_roster);
}

#[cfg(unix)]
#[test]
fn save_preserves_owner() {
    use std::os::unix::fs::{MetadataExt, chown};
    let ((_directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    store.save_roster(&path, &old_roster, WritePrecondition::Absent).unwrap();
    // `chown` succeeds only for root. Otherwise the file keeps its current owner.
    chown(&path, Some(4321), Some(4321)).ok();
    let get_owner = || fs::metadata(&path).map(|metadata| (metadata.uid(), metadata.gid())).unwrap();
    let expected_owner = get_owner();
    store.save_roster(&path, &new_roster, WritePrecondition::Any).unwrap();
    assert_eq!(get_owner(), expected_owner);
}

#[test]
fn fingerprint_is_stable_across_builds() {
    // The published FNV-1a test value for "foobar".
    assert_eq!(json!(storage::Fingerprint::from_bytes(b"foobar")), json!(0x8594_4171_f739_67e8_u64));
}

#[test]
fn draft_is_recoverable_by_one_instance_after_owner_exits() {
    let ((directory, store, _), [roster, _]) = (create_fixture(), load_sample_rosters());
    let writer = DraftWriter::spawn(store.clone());
    writer.queue_draft(Some(Draft {
        roster: Arc::new(roster.clone()),
        origin: None,
        task: json!("half done"),
        sessions: json!(null),
    }));
    let has_draft_file = || {
        fs::read_dir(directory.path().join("data/drafts"))
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| entry.path().extension().unwrap() == "draft")
    };
    assert!((0..3_000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        has_draft_file()
    }));
    assert!(store.scan_drafts().orphans.is_empty());

    drop(writer);
    // A child process spawned by another test can briefly inherit the lock, so retry.
    let orphans = (0..3_000).map(|_| store.scan_drafts().orphans).find(|orphans| !orphans.is_empty()).unwrap();
    assert!(*orphans[0].draft.roster == roster && orphans[0].draft.task == "half done");
    assert!(store.scan_drafts().orphans.is_empty());
    orphans.into_iter().for_each(storage::OrphanedDraft::discard);
    assert!(!has_draft_file());
}

#[test]
fn corrupt_settings_and_drafts_are_ignored() {
    let (directory, store, _) = create_fixture();
    fs::create_dir_all(directory.path().join("data/drafts")).unwrap();
    for corrupt_content in ["", "\0\0\0", "{\"zoom\": 1e30, \"window\": [0, -5]}", "{}\n{\"format\""] {
        fs::write(directory.path().join("data/settings.json"), corrupt_content).unwrap();
        fs::write(directory.path().join("data/drafts/1.draft"), corrupt_content).unwrap();
        assert_eq!((store.load_settings(), store.scan_drafts().orphans.len()), (Settings::default(), 0));
    }
}

#[cfg(windows)]
#[test]
fn save_retries_transient_lock_and_reports_persistent_lock() {
    use std::os::windows::fs::OpenOptionsExt;
    const NO_SHARING: u32 = 0;
    const SHARE_READ: u32 = 1;

    let ((_directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    for share_mode in [NO_SHARING, SHARE_READ] {
        let precondition =
            WritePrecondition::Unchanged(store.save_roster(&path, &old_roster, WritePrecondition::Any).unwrap());
        let lock_handle = fs::File::options().read(true).share_mode(share_mode).open(&path).unwrap();
        let Err(SaveError::WriteFailed(error)) = store.save_roster(&path, &new_roster, precondition) else {
            panic!("expected the save to fail")
        };
        assert!(error.to_string().contains("another program has it open"), "{error}");
        assert!(!error.to_string().contains(r"\\?\"), "{error}");

        let unlock_thread = std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(300));
            drop(lock_handle);
        });
        store.save_roster(&path, &new_roster, precondition).unwrap();
        unlock_thread.join().unwrap();
        assert!(load_roster(&path) == new_roster);
    }
}

#[test]
fn recent_file_is_deduplicated_without_verbatim_prefix() {
    let ((directory, _, path), mut settings) = (create_fixture(), Settings::default());
    fs::write(&path, PARTY).unwrap();
    settings.add_recent_file(&path.canonicalize().unwrap());
    settings.add_recent_file(&directory.path().join(".").join("party.json"));
    let [recent_path] = settings.recent_files.as_slice() else { panic!("{:?}", settings.recent_files) };
    assert!(storage::is_same_file(recent_path, &path) && !recent_path.to_str().unwrap().starts_with(r"\\?\"));
}

#[test]
fn save_reports_moved_file_and_creates_no_copy() {
    let ((directory, store, path), [old_roster, new_roster]) = (create_fixture(), load_sample_rosters());
    let fingerprint = store.save_roster(&path, &old_roster, WritePrecondition::Absent).unwrap();
    fs::rename(&path, directory.path().join("moved.json")).unwrap();
    assert_eq!(
        store.save_roster(&path, &new_roster, WritePrecondition::Unchanged(fingerprint)),
        Err(SaveError::Missing)
    );
    assert!(!path.exists());
}

#[test]
fn save_recreates_file_missing_at_open() {
    let ((_directory, store, path), [roster, _]) = (create_fixture(), load_sample_rosters());
    store.save_roster(&path, &roster, WritePrecondition::Unchanged(storage::Fingerprint::from_bytes(&[]))).unwrap();
    assert!(load_roster(&path) == roster);
}

#[test]
fn last_backup_before_format_upgrade_is_never_deleted() {
    let ((_directory, store, path), mut thief) = (create_fixture(), CharacterFixture::new("thief", 1));
    fs::write(&path, format!("{VERSION_1} ")).unwrap();
    store.overwrite_file(&path, VERSION_1.as_bytes()).unwrap();
    for _ in 0..25 {
        thief.award_xp(1);
        store.save_roster(&path, &thief.0, WritePrecondition::Any).unwrap();
    }
    let versions = store.list_backups(&path);
    assert_eq!(versions.len(), 21);
    assert!(versions[20].has_content(VERSION_1.as_bytes()));
}

#[cfg(unix)]
#[test]
fn save_rejects_file_writable_only_by_other_users() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    const UNPRIVILEGED_USER: u32 = 65_534;
    let (directory, _, path) = create_fixture();
    fs::write(&path, PARTY).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o464)).unwrap();
    // An unprivileged user may have no access to the build directory. Copying in this process could cause ETXTBSY.
    let program = directory.path().join("sagewright-cli");
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_sagewright-cli")).arg(&program).status().unwrap().success());
    let mut command = Command::new(program);
    if fs::metadata(&path).unwrap().uid() == 0 {
        chown(directory.path(), Some(UNPRIVILEGED_USER), None).unwrap();
        command.uid(UNPRIVILEGED_USER).gid(UNPRIVILEGED_USER);
    }
    command.env("SAGEWRIGHT_DATA", directory.path().join("data")).args(["award", "--xp", "5"]).arg(&path);
    let stderr = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(stderr.contains("party.json cannot be written: permission is denied"), "{stderr}");
    assert_eq!(fs::read_to_string(&path).unwrap(), PARTY);
}

#[test]
fn print_files_older_than_24_hours_are_deleted() {
    let (_directory, store, _) = create_fixture();
    let print_directory = store.prepare_print_directory().unwrap();
    let paths = [23, 25].map(|age_hours| {
        let path = print_directory.join(format!("{age_hours}.pdf"));
        let modified_time = std::time::SystemTime::now() - Duration::from_hours(age_hours);
        fs::File::create(&path).unwrap().set_modified(modified_time).unwrap();
        path
    });
    store.remove_expired_prints();
    assert_eq!(paths.map(|path| path.exists()), [true, false]);
}
