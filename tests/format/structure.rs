//! The rules of `docs/architecture.md` on which module may use which.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

const PANELS: [&str; 10] = [
    "curves",
    "dialogs",
    "drafts",
    "inspector",
    "outliner",
    "picture",
    "problems",
    "storyboard",
    "timeline",
    "toolbars",
];

fn files_in(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// The names that follow `parent::` in `source`, alone or within braces.
fn used_from(parent: &str, source: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for after in source.split(&format!("{parent}::")).skip(1) {
        let (mut depth, mut name, mut is_first_name) = (0, String::new(), true);
        for c in after.chars() {
            if c.is_alphanumeric() || c == '_' {
                name.extend(is_first_name.then_some(c));
                continue;
            }
            is_first_name &= name.is_empty();
            names.insert(std::mem::take(&mut name));
            depth += i32::from(c == '{') - i32::from(c == '}');
            is_first_name |= c == ',' && depth == 1;
            if depth <= 0 {
                break;
            }
        }
    }
    names
}

#[test]
fn no_panel_uses_another() {
    for panel in PANELS {
        let mut used = BTreeSet::new();
        for file in files_in(&format!("src/editor/panels/{panel}")) {
            let source = fs::read_to_string(&file).unwrap();
            used.extend(used_from("panels", &source));
            used.extend(used_from(
                if file.ends_with("mod.rs") { "super" } else { "super::super" },
                &source,
            ));
        }
        assert!(used.contains("shared"), "{panel} uses {used:?}");
        assert_eq!(
            PANELS.iter().find(|other| **other != panel && used.contains(**other)),
            None,
            "{panel}"
        );
    }
}

#[test]
fn the_modules_of_authoring_form_no_cycle() {
    let mut uses = BTreeMap::new();
    for file in
        files_in("src/editor/authoring").into_iter().filter(|file| !file.ends_with("mod.rs"))
    {
        let source = fs::read_to_string(&file).unwrap();
        let used = &used_from("super", &source) | &used_from("authoring", &source);
        assert!(
            used.iter().all(|name| name.to_lowercase() == *name),
            "{file:?} goes through mod.rs"
        );
        uses.insert(file.file_stem().unwrap().to_str().unwrap().to_owned(), used);
    }
    assert!(uses["edit"].contains("cutting"));
    while let Some(leaf) =
        uses.iter().find(|(_, used)| used.iter().all(|it| !uses.contains_key(it)))
    {
        uses.remove(&leaf.0.clone());
    }
    assert_eq!(uses, BTreeMap::new());
}

fn sources_under(path: PathBuf) -> Vec<String> {
    match path.is_dir() {
        true => files_in(path.to_str().unwrap()).into_iter().flat_map(sources_under).collect(),
        false => vec![fs::read_to_string(path).unwrap()],
    }
}

#[test]
fn the_table_of_folders_says_exactly_which_uses_which_and_has_no_cycle() {
    let page = include_str!("../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| In `src/` |")).skip(2);
    let quoted = |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect();
    let rows: Vec<(String, BTreeSet<String>)> = table
        .take_while(|line| line.starts_with('|'))
        .map(|line| line.split('|').collect::<Vec<_>>())
        .map(|cells| (cells[1].trim().replace(['`', '/'], ""), quoted(cells[3])))
        .collect();
    let name = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().to_owned();
    let folders: BTreeMap<_, _> = (files_in("src").into_iter())
        .filter(|path| path.is_dir() && !path.ends_with("bin"))
        .map(|path| (name(&path), path))
        .collect();
    assert_eq!(BTreeSet::from_iter(rows.iter().map(|it| &it.0)), folders.keys().collect());

    for (place, (folder, stated)) in rows.iter().enumerate() {
        let sources = sources_under(folders[folder].clone()).concat();
        let code: Vec<_> =
            sources.lines().filter(|it| !it.trim_start().starts_with("//")).collect();
        // This only gives conversations the public path that the manual shows.
        let code: Vec<_> = code
            .into_iter()
            .filter(|it| !it.starts_with("pub use crate::staging::conversation"))
            .collect();
        let mut used = used_from("crate", &code.join("\n"));
        // A plugin that builds on the core adds it.
        used.retain(|name| !["", "base", "DirectorPlugin", folder].contains(&name.as_str()));
        assert_eq!(used, *stated, "what {folder} uses");
        let is_above = |name: &String| rows[..place].iter().any(|(above, _)| above == name);
        assert!(used.iter().all(is_above), "{folder} uses a folder below it");
    }
}
