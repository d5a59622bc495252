//! Imports run one way, as the tables in `docs/architecture.md` say.

use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The rows under a heading: each module, and what it may use.
fn rules(heading: &str) -> Vec<(String, Vec<String>)> {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)(?:/|\.rs)` \|.*\| ([^|]*) \|$").unwrap();
    row.captures_iter(section).map(|row| (row[1].to_owned(), row[2].split(", ").map(str::to_owned).collect())).collect()
}

/// The imports under `folder` that its rules do not allow. `parent` is the path of the folder's own module.
fn violations(folder: &str, parent: &str, rules: &[(String, Vec<String>)]) -> Vec<String> {
    let folder = Path::new(ROOT).join(folder);
    let mut found = Vec::new();
    for entry in WalkDir::new(&folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file()) {
        let path = entry.path().strip_prefix(&folder).unwrap();
        let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        if path.extension().is_none_or(|extension| extension != "rs") || ["lib", "mod", "bin"].contains(&module) {
            continue;
        }
        let Some((_, allowed)) = rules.iter().find(|(name, _)| name == module) else {
            found.push(format!("{module} is missing from the table"));
            continue;
        };
        let is_top = path.iter().count() == 1 || path.ends_with(format!("{module}/mod.rs"));
        let import =
            Regex::new(&format!(r"(?:{parent}{})::(\w+|\{{[^}}]*)", if is_top { "|use super" } else { "" })).unwrap();
        let source = std::fs::read_to_string(entry.path()).unwrap();
        let source = source.split("#[cfg(test)]").next().unwrap();
        let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for import in import.captures_iter(&code.join("\n")) {
            let names = import[1].split(|c: char| !c.is_alphanumeric() && c != '_');
            let used = names
                .filter(|name| *name != module && *name != "limits" && rules.iter().any(|(known, _)| known == name));
            found.extend(
                used.filter(|name| !allowed.iter().any(|it| it == name))
                    .map(|name| format!("{} uses {name}", path.display())),
            );
        }
    }
    found
}

#[test]
fn modules_use_only_what_they_may() {
    assert_eq!(violations("src", "crate", &rules("Modules")), Vec::<String>::new());
}

#[test]
fn the_engines_parts_use_only_what_they_may() {
    assert_eq!(violations("src/engine", "crate::engine", &rules("The engine")), Vec::<String>::new());
}

#[test]
fn each_module_uses_only_those_above_it() {
    for table in [rules("Modules"), rules("The engine")] {
        assert!(table.len() > 8);
        for (index, (module, allowed)) in table.iter().enumerate() {
            let above = |name: &String| name == "nothing" || table[..index].iter().any(|(earlier, _)| earlier == name);
            assert!(allowed.iter().all(above), "{module} may use {allowed:?}");
        }
    }
}
