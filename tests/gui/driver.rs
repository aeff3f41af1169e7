//! Drives the app through its accessibility tree.

use std::path::{Path, PathBuf};

use std::time::Duration;

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use sagewright::app::{App, Command, Route, Tab};
use sagewright::character::{Character, State};
use sagewright::dice::SeededRng;
use sagewright::storage::{Settings, Store};
use tempfile::TempDir;

use crate::snapshots::rasteriser::TextureLog;

pub struct Driver {
    pub harness: Harness<'static, App>,
    pub texture_log: TextureLog,
    temp_directory: TempDir,
}

pub fn get_accessible_name(node: &Node<'_>) -> String {
    let node = node.accesskit_node();
    if node.role() == Role::Label { node.value() } else { node.label() }.unwrap_or_default()
}

impl Driver {
    fn launch(temp_directory: TempDir, seed: u64, file: Option<PathBuf>) -> Self {
        let store = Store::new(temp_directory.path().join("data"));
        store.save_settings(&Settings { should_use_built_in_picker: true, ..Settings::default() }).unwrap();
        let builder = Harness::builder().with_size([1280.0, 800.0]).with_step_dt(0.02).with_max_steps(300);
        let texture_log = TextureLog::default();
        let harness = builder.renderer(texture_log.clone()).build_eframe(|creation_context| {
            App::new(&creation_context.egui_ctx, store, SeededRng::from_seed(seed), file)
        });
        let mut driver = Self { harness, texture_log, temp_directory };
        driver.wait_until_idle();
        driver
    }

    pub fn new() -> Self {
        Self::launch(tempfile::tempdir().unwrap(), 1, None)
    }

    /// Launches the app with the sample party, loaded from `party.json`.
    pub fn with_sample_party() -> Self {
        Self::with_file(include_bytes!("../fixtures/party.json"))
    }

    /// Writes `roster_bytes` to `party.json`, and launches the app with that file.
    pub fn with_file(roster_bytes: &[u8]) -> Self {
        Self::with_named_file("party.json", roster_bytes)
    }

    /// Writes `content` to `file_name`, and launches the app with that file as its argument.
    pub fn with_named_file(file_name: &str, content: &[u8]) -> Self {
        let temp_directory = tempfile::tempdir().unwrap();
        let file = temp_directory.path().join(file_name);
        std::fs::write(&file, content).unwrap();
        Self::launch(temp_directory, 1, Some(file))
    }

    /// Simulates a restart after a crash: launches a new instance, with a different seed, on a copy of the current
    /// drafts. This instance performs no cleanup.
    pub fn restart_after_crash(&self) -> Self {
        let temp_directory = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(temp_directory.path().join("data/drafts")).unwrap();
        for draft in self.list_drafts() {
            std::fs::copy(&draft, temp_directory.path().join("data/drafts").join(draft.file_name().unwrap())).unwrap();
        }
        Self::launch(temp_directory, 2, None)
    }

    pub fn list_drafts(&self) -> Vec<PathBuf> {
        let files = std::fs::read_dir(self.resolve_path("data/drafts")).into_iter().flatten().flatten();
        files.map(|file| file.path()).filter(|path| path.extension().unwrap() == "draft").collect()
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.temp_directory.path().join(name)
    }

    /// Steps frames until `predicate` is true, to wait for background threads. Panics after 6,000 frames.
    #[track_caller]
    pub fn wait_until(&mut self, predicate: impl Fn(&Self) -> bool) {
        for _ in 0..6_000 {
            self.harness.step();
            if predicate(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("timed out waiting for the condition; accessible names: {:#?}", self.accessible_names());
    }

    /// Waits until the app is idle. Panics if it keeps requesting repaints.
    pub fn wait_until_idle(&mut self) {
        self.wait_until(|driver| !driver.harness.state().is_busy());
        self.harness.run();
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        self.harness.query_all_by(|_| true)
    }

    pub fn accessible_names(&self) -> Vec<String> {
        self.nodes().map(|node| get_accessible_name(&node)).filter(|name| !name.is_empty()).collect()
    }

    pub fn has_text(&self, text: &str) -> bool {
        self.accessible_names().iter().any(|name| name.contains(text))
    }

    #[track_caller]
    pub fn assert_has_text(&mut self, text: &str) -> &mut Self {
        assert!(self.has_text(text), "expected “{text}” in {:#?}", self.accessible_names());
        self
    }

    /// Returns the frontmost control named `name`, or else the frontmost whose name starts with it.
    #[track_caller]
    pub fn find_control(&self, name: &str) -> Node<'_> {
        let controls = || {
            self.nodes().rev().filter(|node| {
                !matches!(
                    node.accesskit_node().role(),
                    Role::Label | Role::Image | Role::Group | Role::List | Role::Dialog | Role::Status | Role::Window
                )
            })
        };
        let matching_node = controls()
            .find(|node| get_accessible_name(node) == name)
            .or_else(|| controls().find(|node| get_accessible_name(node).starts_with(name)));
        matching_node.unwrap_or_else(|| panic!("no control named “{name}” in {:#?}", self.accessible_names()))
    }

    pub fn is_enabled(&self, name: &str) -> bool {
        !self.find_control(name).accesskit_node().is_disabled()
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) -> &mut Self {
        assert!(self.is_enabled(name), "“{name}” is disabled among {:#?}", self.accessible_names());
        self.find_control(name).click_accesskit();
        self.wait_until_idle();
        self
    }

    #[track_caller]
    pub fn click_all(&mut self, names: &[&str]) -> &mut Self {
        for name in names {
            self.click(name);
        }
        self
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        self.harness.event(Event::Text(text.to_owned()));
        self.wait_until_idle();
        self
    }

    #[track_caller]
    pub fn fill_field(&mut self, name: &str, text: &str) -> &mut Self {
        self.find_control(name).focus();
        self.wait_until_idle();
        self.press_shortcut(Key::A).type_text(text)
    }

    pub fn press_key(&mut self, key: Key) -> &mut Self {
        self.harness.key_press(key);
        self.wait_until_idle();
        self
    }

    pub fn press_shortcut(&mut self, key: Key) -> &mut Self {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.wait_until_idle();
        self
    }

    fn focused_node(&self) -> Option<Node<'_>> {
        self.nodes().find(Node::is_focused)
    }

    /// Returns the accessible name of the focused node.
    pub fn focused_name(&self) -> String {
        self.focused_node().map(|node| get_accessible_name(&node)).unwrap_or_default()
    }

    /// Presses Tab, and the arrow keys within lists, until the control whose name starts with `name` has focus.
    #[track_caller]
    pub fn tab_to(&mut self, name: &str) -> &mut Self {
        for _ in 0..150 {
            // Traverse a list from its first item to its last.
            let is_in_list = self.focused_node().is_some_and(|node| {
                let node = node.accesskit_node();
                !node.is_text_input()
                    && std::iter::successors(node.parent(), |node| node.parent()).any(|node| node.role() == Role::List)
            });
            let mut keys = [Key::Home].into_iter().chain(std::iter::repeat(Key::ArrowRight)).take_while(|_| is_in_list);
            loop {
                if self.focused_name().starts_with(name)
                    && self.focused_node().is_some_and(|node| node.accesskit_node().role() != Role::Label)
                {
                    return self;
                }
                let (previous_id, Some(key)) =
                    (self.focused_node().map(|node| node.accesskit_node().id()), keys.next())
                else {
                    break;
                };
                if self.press_key(key).focused_node().map(|node| node.accesskit_node().id()) == previous_id
                    && key != Key::Home
                {
                    break;
                }
            }
            self.press_key(Key::Tab);
        }
        panic!("“{name}” is not reachable with Tab; accessible names: {:#?}", self.accessible_names());
    }

    pub fn run_command(&mut self, command: Command) -> &mut Self {
        self.harness.state_mut().run_command(command);
        self.wait_until_idle();
        self
    }

    pub fn navigate_to(&mut self, route: Route) -> &mut Self {
        self.harness.state_mut().navigate(route);
        self.wait_until_idle();
        self
    }

    pub fn open_character(&mut self, name: &str, tab: Tab) -> &mut Self {
        self.navigate_to(Route::Character(self.find_character(name).id, tab))
    }

    /// Enters `path` in the built-in file picker and confirms it.
    pub fn pick_file(&mut self, path: &Path) -> &mut Self {
        self.fill_field("File name", path.to_str().unwrap()).press_shortcut(Key::Enter)
    }

    pub fn character_count(&self) -> usize {
        self.harness.state().roster().characters().len()
    }

    /// Returns the first character whose name starts with `name`.
    pub fn find_character(&self, name: &str) -> &Character {
        self.harness.state().roster().characters().iter().find(|character| character.name.starts_with(name)).unwrap()
    }

    pub fn get_state(&self, name: &str) -> &State {
        self.find_character(name).state()
    }

    pub fn get_points(&self, name: &str, study: &str) -> i64 {
        self.get_state(name).points(&study.parse().unwrap()).get()
    }
}
