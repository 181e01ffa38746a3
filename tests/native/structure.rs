//! The shape of the source: who may import whom.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::*;

type Imports = BTreeMap<String, BTreeSet<String>>;

/// The first name of each path in `code` that begins with `prefix`, as in `super::a::b` and `super::{a, b}`.
fn names_after(prefix: &str, code: &str) -> Vec<String> {
    let name = |text: &str| text.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect::<String>();
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => names.extend(list.split('}').next().unwrap().split(',').map(name)),
            None => names.push(name(rest)),
        }
    }
    names
}

/// Which of a folder's files and folders each of them imports. `absolute` is the folder's own path in code.
fn imports(folder: &str, absolute: &str) -> Imports {
    let root = path(folder);
    let mut imports = Imports::new();
    for file in files_in(&root).iter().filter(|file| file.extension().is_some_and(|ending| ending == "rs")) {
        let relative = file.strip_prefix(&root).unwrap();
        let module = Path::new(relative.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let text = std::fs::read_to_string(file).unwrap();
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let imported = imports.entry(module.to_owned()).or_default();
        imported.extend(names_after(absolute, &code));
        if relative.iter().count() == 1 {
            imported.extend(names_after("super::", &code));
        }
        imported.remove(module);
    }
    imports
}

/// What is left once every module that imports none of the rest has been taken away, again and again.
fn in_circles(mut imports: Imports) -> Vec<String> {
    while let Some((leaf, _)) = imports.iter().find(|(_, used)| used.iter().all(|name| !imports.contains_key(name))) {
        imports.remove(&leaf.clone());
    }
    imports.into_keys().collect()
}

#[test]
fn the_page_has_no_import_circle() {
    assert!(imports("src/ui", "crate::ui::")["driver"].contains("results"));
    for folder in ["ui", "ui/controls", "ui/figure"] {
        let absolute = format!("crate::{}::", folder.replace('/', "::"));
        assert_eq!(in_circles(imports(&format!("src/{folder}"), &absolute)), [""; 0], "{folder}");
    }
}

#[test]
fn the_library_is_in_layers_and_no_lab_imports_another() {
    let mut library = imports("src", "crate::");
    library.retain(|name, _| !["numerics", "reader", "benchmark", "tables", "text"].contains(&name.as_str()));
    assert!(library["labs"].contains("fitting"));
    assert_eq!(in_circles(library), [""; 0]);
    assert!(imports("src/labs", "crate::labs::").values().all(BTreeSet::is_empty));
}

#[test]
fn a_circle_would_be_found() {
    let entry = |name: &str, code: &str| (name.to_owned(), names_after("super::", code).into_iter().collect());
    let imports = Imports::from([entry("a", "use super::{b, c};"), entry("b", "use super::a::A;"), entry("c", "")]);
    assert_eq!(in_circles(imports), ["a", "b"]);
}

#[test]
fn no_two_settings_of_a_lab_share_a_key() {
    for lab in estimator_lab::labs::LABS {
        let first = |key| lab.setting(key).unwrap();
        let shadowed: Vec<&str> =
            lab.all_settings().filter(|&own| !std::ptr::eq(own, first(own.key))).map(|own| own.key).collect();
        assert!(shadowed.is_empty(), "{}: {shadowed:?}", lab.id);
    }
}
