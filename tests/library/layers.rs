//! Enforces the layers in `docs/architecture.md` by reading the `crate::` and `super::` paths in `src/`.

use std::fs;
use std::path::{Path, PathBuf};

/// The top-level modules. Each may import only itself and those before it.
const CRATE_LAYERS: [&[&str]; 14] = [
    &["base"],
    &["dice"],
    &["rules"],
    &["portrait"],
    &["character"],
    &["roster"],
    &["format"],
    &["storage"],
    &["exchange"],
    &["print"],
    &["export"],
    &["session"],
    &["cli"],
    &["app"],
];

/// The modules of `app`, and the types that it re-exports. Each may import only from its own layer and those before it.
const APP_LAYERS: [&[&str]; 15] = [
    &["theme"],
    &["background"],
    &["widgets"],
    &["desktop"],
    &["commands", "Command"],
    &["route", "Route", "Tab"],
    &["file_action"],
    &["action"],
    &["form"],
    &["prompt_dialog"],
    &["components", "character", "roster", "start"],
    &["tasks"],
    &["screens"],
    &["shell", "App"],
    &["launch"],
];

struct SourceFile {
    path: PathBuf,
    /// The module path below the crate root, such as `["app", "shell", "jobs"]`.
    module: Vec<String>,
    /// The source without line comments and unit tests.
    code: String,
}

fn read_sources(directory: &Path, parent_module: &[String]) -> Vec<SourceFile> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module: Vec<String> = parent_module.iter().cloned().chain((name != "mod").then_some(name)).collect();
        if path.is_dir() {
            files.extend(read_sources(&path, &module));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let source = fs::read_to_string(&path).unwrap();
            let lines = source.lines().take_while(|line| *line != "mod tests {");
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            files.push(SourceFile { path, module, code });
        }
    }
    files
}

fn read_crate_sources() -> Vec<SourceFile> {
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[])
}

/// Expands the path or `use` tree at the start of `code`, relative to `prefix`, into `paths`. Returns the remainder.
fn expand_path<'a>(code: &'a str, mut prefix: Vec<String>, paths: &mut Vec<Vec<String>>) -> &'a str {
    let code = code.trim_start();
    if let Some(mut remainder) = code.strip_prefix('{') {
        loop {
            remainder = expand_path(remainder, prefix.clone(), paths);
            let (separator, tail) = remainder[remainder.find([',', '}']).unwrap()..].split_at(1);
            if separator == "}" {
                return tail;
            }
            remainder = tail;
        }
    }
    let (segment, remainder) = code.split_at(code.find(|ch: char| !ch.is_alphanumeric() && ch != '_').unwrap());
    match segment {
        "" => return remainder,
        "self" => {}
        "crate" => prefix.clear(),
        "super" => prefix.truncate(prefix.len().saturating_sub(1)),
        _ => prefix.push(segment.to_owned()),
    }
    if let Some(tail) = remainder.strip_prefix("::").filter(|tail| !tail.starts_with(['*', '<'])) {
        return expand_path(tail, prefix, paths);
    }
    paths.push(prefix);
    remainder
}

/// Returns the absolute form of each `crate::` and `super::` path in `file`.
fn list_imports(file: &SourceFile) -> Vec<Vec<String>> {
    let (mut paths, mut code) = (Vec::new(), file.code.as_str());
    while let Some(index) = ["crate::", "super::"].iter().filter_map(|root| code.find(root)).min() {
        code = expand_path(&code[index..], file.module.clone(), &mut paths);
    }
    paths
}

/// Describes each import between the children of the module `parent` that points to a later layer.
fn find_upward_imports(files: &[SourceFile], parent: &[&str], layers: &[&[&str]]) -> Vec<String> {
    let get_layer = |path: &[String]| {
        let name = path.get(parent.len()).filter(|_| path[..parent.len()] == *parent)?;
        let layer = layers.iter().position(|layer| layer.contains(&name.as_str()));
        Some(layer.unwrap_or_else(|| panic!("`{name}` has no layer; add it to {}", file!())))
    };
    let mut violations = Vec::new();
    for file in files {
        for import in list_imports(file) {
            if get_layer(&file.module).zip(get_layer(&import)).is_some_and(|(source, target)| target > source) {
                violations.push(format!("{} imports {}", file.path.display(), import.join("::")));
            }
        }
    }
    violations
}

#[test]
fn top_level_imports_respect_layers() {
    assert_eq!(find_upward_imports(&read_crate_sources(), &[], &CRATE_LAYERS), [""; 0]);
}

#[test]
fn app_imports_respect_layers() {
    assert_eq!(find_upward_imports(&read_crate_sources(), &["app"], &APP_LAYERS), [""; 0]);
}

#[test]
fn only_app_uses_gui_crates() {
    let uses_gui = |file: &SourceFile| ["egui", "eframe", "winit", "rfd::"].iter().any(|name| file.code.contains(name));
    let violations: Vec<PathBuf> = read_crate_sources()
        .into_iter()
        .filter(|file| file.module[0] != "app" && uses_gui(file))
        .map(|file| file.path)
        .collect();
    assert_eq!(violations, Vec::<PathBuf>::new());
}

#[test]
fn upward_imports_are_found_in_use_trees_and_expressions() {
    let file = SourceFile {
        path: "action.rs".into(),
        module: vec!["app".to_owned(), "action".to_owned()],
        code: "use super::{Route, tasks::{self, Task}, form::*,};\nfn run(app: crate::app::App) {}".to_owned(),
    };
    let expected = ["tasks", "tasks::Task", "form", "App"].map(|name| format!("action.rs imports app::{name}"));
    assert_eq!(find_upward_imports(&[file], &["app"], &APP_LAYERS), expected);
}
