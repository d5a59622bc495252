//! `--baseline`, `--known` and `--fail-on`, as a CI job meets them.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

const OLD: &str = "old.c:3:5: error: use of undeclared identifier 'legacy'\n";
const NEW: &str = "new.c:8:1: error: expected ';' after expression\n";
const FIXED: &str = "fixed.c:2:9: error: unknown type name 'tile_t'\n";
const FAILED: &str = "##[error]Process completed with exit code 2.\n";

fn run(files: &[(&str, &str)], arguments: &str) -> Output {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    Command::new(env!("CARGO_BIN_EXE_faultline")).args(arguments.split(' ')).current_dir(&folder).output().unwrap()
}

fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A field of each failure of the first log.
fn each(output: &Output, field: &str) -> Value {
    report(output)["logs"][0]["failures"].as_array().unwrap().iter().map(|failure| failure[field].clone()).collect()
}

#[test]
fn a_known_issue_labels_its_failure_and_hides_nothing() {
    let rules = r#"[{"ErrorPattern": "UNDECLARED \\w+", "Title": "Legacy", "Issue": "https://example.org/4"}]"#;
    let files = [("job.log", &*format!("{OLD}{NEW}")), ("known.json", rules)];
    let output = run(&files, "--json --known known.json job.log");
    assert_eq!(each(&output, "known"), json!([["Legacy"], []]));
    assert_eq!(each(&output, "matches")[0][0]["lines"][0]["text"], OLD.trim());
    assert_eq!(each(&output, "fingerprint"), each(&run(&files, "--json job.log"), "fingerprint"));

    let terminal = String::from_utf8(run(&files, "--known known.json job.log").stdout).unwrap();
    assert!(terminal.contains("known  Legacy · https://example.org/4 · line 1"), "{terminal}");
}

#[test]
fn against_a_failing_run_failures_are_new_shared_or_gone() {
    let files = [("job.log", &*format!("{OLD}{NEW}{FAILED}")), ("main.log", &format!("{FIXED}{OLD}{FAILED}"))];
    let output = run(&files, "--json --baseline main.log job.log");
    assert_eq!((each(&output, "line"), each(&output, "novelty")), (json!([2, 1]), json!(["new", "shared"])));
    assert_eq!(report(&output)["logs"].as_array().unwrap().len(), 1);
    assert!(report(&output)["baseline"]["gone"][0]["headline"].as_str().unwrap().contains("tile_t"));

    let terminal = String::from_utf8(run(&files, "--baseline main.log job.log").stdout).unwrap();
    assert!(
        terminal.contains("Against main.log: 1 new, 1 shared, 1 gone") && terminal.contains("tile_t"),
        "{terminal}"
    );
}

#[test]
fn fail_on_new_spares_what_is_known_or_in_the_baseline() {
    let files = [
        ("job.log", &*format!("{OLD}{NEW}")),
        ("main.log", OLD),
        ("known.json", r#"{"ErrorMessage": "expected ';'"}"#),
        ("green.log", "all done\n"),
    ];
    for (arguments, status) in [
        ("job.log", 0),
        ("--fail-on any green.log", 0),
        ("--fail-on any --baseline main.log --known known.json job.log", 1),
        ("--fail-on new --baseline main.log job.log", 1),
        ("--fail-on new --known known.json job.log", 1),
        ("--fail-on new --baseline main.log --known known.json job.log", 0),
        ("--fail-on any job.log missing.log", 2),
    ] {
        assert_eq!(run(&files, arguments).status.code(), Some(status), "{arguments}");
    }
}

#[test]
fn a_log_cannot_excuse_itself() {
    let log = format!("{{\"ErrorMessage\": \"undeclared\", \"BuildRetry\": false}}\n{OLD}");
    assert_eq!(run(&[("job.log", &log)], "--fail-on new job.log").status.code(), Some(1));
    assert_eq!(run(&[("job.log", &log)], "--fail-on new --known job.log job.log").status.code(), Some(0));
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_its_fault() {
    let files = [
        ("job.log", OLD),
        ("prose.txt", "see the wiki"),
        ("behind.json", r#"{"ErrorPattern": "(?<=a)b"}"#),
        ("mixed.json", r#"[{"ErrorPattern": "(a"}, {"ErrorMessage": "legacy"}]"#),
    ];
    for (option, status, message) in [
        ("--known prose.txt", 2, "holds no known issue"),
        ("--known behind.json", 2, "lookbehind"),
        ("--known missing.json", 2, ""),
        ("--baseline missing.log", 2, ""),
        ("--known mixed.json", 0, "never closed"),
    ] {
        let output = run(&files, &format!("{option} job.log"));
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{option}");
        assert!(error.contains(option) && error.contains(message), "{error}");
    }
}

#[test]
fn one_new_failure_after_a_full_list_of_old_ones_is_new() {
    let name = |at: usize| at.to_string().bytes().map(|digit| char::from(digit - b'0' + b'g')).collect::<String>();
    let error = |at| format!("old.c:3:5: error: use of undeclared identifier '{}'\n", name(at));
    let old: String = (0..=faultline::limits::FAILURES).map(error).collect();
    let files = [
        ("main.log", &*format!("{old}{FAILED}")),
        ("job.log", &format!("{old}{NEW}{FAILED}")),
        ("known.json", r#"{"ErrorMessage": "undeclared identifier"}"#),
    ];
    let output = run(&files, "--fail-on new --baseline main.log job.log");
    assert!(output.status.code() == Some(1) && String::from_utf8(output.stdout).unwrap().contains(": 1 new, "));
    assert_eq!(run(&files, "--fail-on new --known known.json job.log").status.code(), Some(1));
    assert_eq!(run(&files, "--fail-on new --known known.json main.log").status.code(), Some(0));
}
