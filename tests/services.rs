//! The steps that CI services mark, where a snapshot does not show them.

use faultline::engine::analyze;
use faultline::report::{LogReport, Outcome};

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/logs/{name}.log", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn steps(log: &str) -> Vec<(String, Outcome)> {
    analyze("", log.as_bytes()).steps.into_iter().map(|step| (step.name, step.outcome)).collect()
}

fn headlines(report: LogReport) -> Vec<String> {
    report.failures.into_iter().map(|failure| failure.headline).collect()
}

/// The fixture follows gitlab-runner's `timestamper.go`, whose versions end a record before or after the erase code.
#[test]
fn gitlab_has_the_same_sections_with_and_without_timestamps() {
    assert_eq!(steps(&fixture("gitlab-timestamps")), steps(&fixture("gitlab")));
    assert_eq!(steps(&fixture("gitlab")).len(), 4);
}

#[test]
fn the_failed_step_is_named() {
    for (name, step) in [("zuul", "Build"), ("forgejo", "Build"), ("circleci", "make CC=gcc 'CFLAGS=-g -Wall -Werror'")]
    {
        let failed: Vec<_> = steps(&fixture(name)).into_iter().filter(|(_, it)| *it == Outcome::Failed).collect();
        assert_eq!(failed, [(step.to_owned(), Outcome::Failed)], "{name}");
    }
}

/// As `zuul_stream.py` writes a task and the recap of its play.
#[test]
fn a_zuul_module_gives_its_message_unless_the_play_is_rescued() {
    let log = |failed: u8| {
        let recap = format!("node | ok: 1 changed: 0 unreachable: 0 failed: {failed} skipped: 0");
        let lines = [
            "TASK [Install]",
            "node | ERROR",
            "node | {",
            r#"node |   "msg": "No package matching 'till'""#,
            "node | }",
        ];
        let lines =
            lines.into_iter().chain(["", "PLAY RECAP", &recap, "", "RUN END RESULT_NORMAL: [trusted : a.yaml@main]"]);
        lines.map(|line| format!("2026-03-02 10:00:00.123456 | {line}\n")).collect::<String>()
    };
    assert_eq!(headlines(analyze("", log(1).as_bytes())), ["No package matching 'till'"]);
    assert_eq!(headlines(analyze("", log(0).as_bytes())), [""; 0]);
}
