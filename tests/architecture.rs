//! Imports run one way. `docs/architecture.md` says what each module is for.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// Each module of a folder, and those beside it that it may use.
type Rules = &'static [(&'static str, &'static str)];

/// `limits` is open to all.
const CRATE: Rules = &[
    ("limits", ""),
    ("report", ""),
    ("engine", "report"),
    ("source", "report"),
    ("triage", "report engine link export"),
    ("read", "report engine source triage"),
    ("link", "report"),
    ("repository", "report link"),
    ("export", "report engine link repository"),
    ("workspace", "report"),
    ("protocol", "report workspace"),
    ("worker", "report engine source triage read link repository export workspace protocol"),
    ("app", "report link repository workspace protocol"),
    ("cli", "report engine source triage read link repository export"),
    ("package", "engine read"),
];

const ENGINE: Rules = &[
    ("pattern", ""),
    ("scan", ""),
    ("rules", "pattern"),
    ("redact", "pattern rules text"),
    ("text", "pattern scan rules"),
    ("finding", "pattern text"),
    ("event", "text finding"),
    ("language", "pattern"),
    ("general", "pattern text finding"),
    ("fingerprint", "pattern redact finding language"),
    ("headline", "pattern finding language fingerprint"),
    ("rank", "finding"),
    ("assemble", "pattern rules text finding event language general fingerprint headline rank"),
    ("detect", "pattern scan rules text finding event general assemble"),
    ("stack", "pattern text finding"),
    ("cause", "pattern text finding event language general fingerprint detect stack"),
    ("runner", "pattern text finding event language general detect stack cause"),
    ("service", "pattern text finding event detect"),
    ("test_report", "pattern"),
    ("detectors", "detect cause runner service"),
    ("analyzer", "scan rules text detect test_report detectors"),
    ("choose", "text finding general assemble analyzer"),
];

/// Folders whose modules may use each other freely, but never in a circle.
const WITHOUT_CYCLES: &[&str] = &["", "engine", "engine/test_report", "cli"];

/// The code of a file, without its comments and its inline test modules.
fn code(source: &str) -> String {
    let noise = Regex::new(r"(?m)^\s*//.*|^#\[cfg\((?:all\()?test\b.*\nmod \w+ \{\n(?s:.*?)^\}").unwrap();
    noise.replace_all(source, "").into_owned()
}

/// The paths from the crate's root that the code of `module` names.
fn paths(code: &str, module: &[String]) -> Vec<Vec<String>> {
    let path = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^;]*))?").unwrap();
    let item = Regex::new(r"(\w+)(?:[^,{]|\{[^}]*\})*").unwrap();
    let mut found = Vec::new();
    for path in path.captures_iter(code) {
        let mut whole = module.to_vec();
        for segment in path[1].split("::") {
            match segment {
                "crate" => whole.clear(),
                "super" => drop(whole.pop()),
                name => whole.push(name.to_owned()),
            }
        }
        let items = item.captures_iter(path.get(2).map_or("", |group| group.as_str()));
        found.extend(items.map(|item| [&whole[..], &[item[1].to_owned()]].concat()));
        found.push(whole);
    }
    found
}

/// The modules in `folder`, and each pair of them of which the first uses the second.
fn uses(folder: &str) -> (BTreeSet<String>, BTreeSet<(String, String)>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let parent: Vec<String> = folder.split_terminator('/').map(str::to_owned).collect();
    let child = |path: &[String]| path.strip_prefix(&parent[..])?.first().cloned();
    let (mut modules, mut pairs) = (BTreeSet::new(), BTreeSet::new());
    for file in WalkDir::new(root.join(folder)).into_iter().map(|entry| entry.unwrap().into_path()) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<String> =
            path.iter().map(|name| name.to_str().unwrap().to_owned()).filter(|name| name != "mod").collect();
        let is_module = file.extension().is_some_and(|it| it == "rs") && !["lib", "bin"].contains(&&*module[0]);
        let Some(user) = child(&module).filter(|_| is_module && !file.ends_with("tests.rs")) else { continue };
        let named = paths(&code(&std::fs::read_to_string(&file).unwrap()), &module);
        pairs.extend(named.iter().filter_map(|path| child(path)).map(|used| (user.clone(), used)));
        modules.insert(user);
    }
    pairs.retain(|(user, used)| user != used && modules.contains(used) && used != "limits");
    (modules, pairs)
}

#[test]
fn modules_use_only_what_they_may() {
    for (folder, rules) in [("", CRATE), ("engine", ENGINE)] {
        let (modules, mut pairs) = uses(folder);
        assert_eq!(modules, rules.iter().map(|(name, _)| name.to_string()).collect(), "in src/{folder}");
        pairs.retain(|(user, used)| {
            !rules.iter().any(|(name, may)| name == user && may.split(' ').any(|it| it == used))
        });
        assert!(pairs.is_empty(), "in src/{folder}, the first of each pair may not use the second: {pairs:?}");
    }
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    for folder in WITHOUT_CYCLES {
        let (modules, mut pairs) = uses(folder);
        assert!(!pairs.is_empty(), "nothing in src/{folder} uses anything");
        // Each round takes away the uses of modules that use nothing.
        for _ in &modules {
            let users: BTreeSet<_> = pairs.iter().map(|(user, _)| user.clone()).collect();
            pairs.retain(|(_, used)| users.contains(used));
        }
        assert!(pairs.is_empty(), "in src/{folder}, these lead into a circle: {pairs:?}");
    }
}

#[test]
fn imports_are_found_in_groups_and_after_a_test_module() {
    let source =
        "use super::{a::{X, Y}, b};\n// crate::c\n#[cfg(test)]\nmod tests {\n    use crate::d;\n}\nuse crate::e::Z;\n";
    let found = paths(&code(source), &["up".to_owned(), "here".to_owned()]);
    assert_eq!(found.iter().map(|path| path.join("::")).collect::<Vec<_>>(), ["up::a", "up::b", "up", "e::Z"]);
}
