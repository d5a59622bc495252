//! The command on a morning's logs: the table by job, its CSV, and what the short report makes of them.

use std::process::Command;

const NODE_DIFF: &str = "\
AssertionError [ERR_ASSERTION]: Expected values to be strictly deep-equal:
+ actual - expected

  {
    a: 1,
    b: 2,
    c: 3,
    d: 4,
    e: 5,
    f: 6,
    g: 7,
+   total: 137
-   total: 136
  }

    at check (/shop/cart.test.js:9:10)
";

const LOGS: [(&str, &str); 4] = [
    ("=linux.log", "a.c:1:1: error: expected \";\"\nb.c:1:1: error: expected \";\"\nc.c:1:1: error: expected \";\"\n"),
    ("fetch.log", "fatal: unable to access 'https://example.org/': Could not resolve host: example.org\n"),
    ("docs.log", "Started by timer\nFinished: SUCCESS\n"),
    ("cut.log", "step one\n"),
];

/// The exit status and the output.
fn run(logs: &[(&str, &str)], options: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    logs.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_faultline"));
    let output = command.current_dir(&folder).args(options).args(logs.iter().map(|(name, _)| name)).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_table_says_which_jobs_to_retry_and_which_to_fix() {
    let (_, table) = run(&LOGS, &["--jobs"]);
    let starts: Vec<_> =
        table.lines().take(5).map(|row| row.split_whitespace().take(2).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(starts, ["Next Job", "retry fetch.log", "fix =linux.log", "inspect cut.log", "passed docs.log"]);
    assert!(table.contains("4 jobs: 1 to retry, 1 to fix, 1 to inspect, 1 passed"), "{table}");
}

#[test]
fn in_csv_log_text_stays_text() {
    let (_, csv) = run(&LOGS, &["--csv", "--kind", "build,lint"]);
    let [head, row] = csv.lines().collect::<Vec<_>>()[..] else { panic!("{csv}") };
    assert_eq!(head, "next,job,verdict,failed_step,kind,first_cause,line,fingerprint,failures");
    assert!(
        row.starts_with(r#""fix","'=linux.log","#) && row.contains(r#"expected "";"""#) && row.ends_with(",3"),
        "{row}"
    );
}

#[test]
fn a_kind_narrows_the_exit_status_too() {
    let status = |kind| run(&LOGS, &["--fail-on", "any", "--kind", kind]).0;
    assert_eq!([status("build"), status("crash"), status("typo")], [1, 0, 2]);
}

#[test]
fn one_message_in_many_files_is_one_entry_unless_all_are_asked_for() {
    assert!(run(&LOGS[..1], &[]).1.contains("1. expected \";\", in 3 files"));
    assert!(run(&LOGS[..1], &["--all"]).1.contains(" 3. "));
}

#[test]
fn a_diff_keeps_its_changed_lines() {
    let (_, report) = run(&[("node.log", NODE_DIFF)], &[]);
    assert!(report.contains("+   total: 137") && report.contains("-   total: 136"), "{report}");
}

#[test]
fn what_differs_in_a_value_is_marked() {
    let log = "thread 'sum' panicked at src/a.rs:3:5:\nassertion `left == right` failed\n  left: \"total 3 \"\n right: \"total 3\"\n";
    let (_, report) = run(&[("a.log", log)], &[]);
    assert!(report.contains("\"total 3·\""), "{report}");
}
