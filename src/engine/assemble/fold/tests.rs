//! The fold on lists of events, with no log text.

use super::*;
use crate::engine::event::Verdict;
use crate::engine::finding::TestId;
use crate::report::{Kind, Role, Tolerance};

struct NoText;

impl Finder for NoText {
    fn consider(&mut self, _: u64) {}
    fn forget(&mut self) {}
    fn read_ending(&mut self, lines: Span, _: &dyn Fn(u64) -> Option<Strength>) -> Ending {
        Ending { first: lines.first, ..Ending::default() }
    }
    fn last_lines(&self, last: u64) -> Vec<Evidence> {
        vec![line(last)]
    }
}

fn fold(events: impl IntoIterator<Item = Event>) -> LogReport {
    let mut fold = Fold::default();
    events.into_iter().for_each(|event| fold.apply(event, &mut NoText));
    fold.log_ended(99, None, &mut NoText);
    fold.into_report(99)
}

fn line(line: u64) -> Evidence {
    Evidence { line, text: format!("line {line}"), role: Role::Cause }
}

fn error(at: u64, message: &str) -> Found {
    Found::stated(line(at), "kiln", Kind::Build, message)
}

fn cause(at: u64, message: &str) -> Event {
    Event::Cause(Box::new(error(at, message)))
}

fn step(line: u64, name: &str) -> Event {
    Event::StepBegan { line, time: None, name: name.to_owned(), command: None, previous: Outcome::Passed }
}

fn exit_code(at: u64) -> Verdict {
    Verdict { statement: line(at), time: None, cause: Some(Box::new(error(at, "exit 1").strength(Strength::Verdict))) }
}

fn step_failed(at: u64) -> Event {
    Event::StepEnded { name: None, outcome: Outcome::Failed, verdict: exit_code(at) }
}

fn job_ended(at: u64) -> Event {
    Event::JobEnded { outcome: None, verdict: Verdict { cause: None, ..exit_code(at) } }
}

/// With no line after its first, it is only a mention.
fn test(name: &str, first: u64, last: u64) -> Event {
    Event::TestFailed(Box::new(Test {
        id: TestId::new(name),
        header: line(first),
        span: Span { first, last },
        stream: 0,
        has_output: last > first,
        has_remark: false,
        is_doubtful: false,
        fallback: Found::stated(line(first), "", Kind::Test, "").strength(Strength::BareTest),
        command: None,
    }))
}

fn lines(failures: &[crate::report::Failure]) -> Vec<u64> {
    failures.iter().map(|failure| failure.line).collect()
}

#[test]
fn the_failed_steps_cause_counts_and_a_passed_steps_is_tolerated() {
    let report =
        fold([step(1, "probe"), cause(2, "cold"), step(5, "fire"), cause(6, "hot"), step_failed(7), job_ended(9)]);
    assert_eq!((lines(&report.failures), report.failures[0].step.as_deref()), (vec![6], Some("fire")));
    assert_eq!((lines(&report.tolerated), report.verdict.outcome), (vec![2], Outcome::Failed));
}

#[test]
fn a_job_with_no_failed_step_has_passed() {
    let report = fold([step(1, "probe"), cause(2, "cold"), job_ended(9)]);
    assert_eq!((report.verdict.outcome, report.tolerated[0].tolerance), (Outcome::Passed, Some(Tolerance::PassingJob)));
}

#[test]
fn the_verdict_is_the_cause_only_where_nothing_else_is() {
    assert_eq!(lines(&fold([step(1, "fire"), step_failed(7)]).failures), [7]);
}

#[test]
fn a_late_verdict_blames_only_the_first_step_that_it_is_said_of() {
    let failing = |line| Event::JobFailing { line, verdict: exit_code(20) };
    let report = fold([step(1, "fire"), failing(4), step(4, "upload"), failing(8), step(8, "tidy")]);
    let outcomes: Vec<_> = report.steps.iter().map(|step| step.outcome).collect();
    assert_eq!(outcomes, [Outcome::Failed, Outcome::Passed, Outcome::Unknown]);
}

#[test]
fn a_cause_in_a_tests_output_is_that_tests_and_a_mention_adds_nothing() {
    let report =
        fold([test("door", 1, 1), test("door", 3, 9), cause(5, "stuck"), test("door", 12, 12), test("vent", 13, 13)]);
    assert_eq!((lines(&report.failures), &*report.failures[0].tests[0]), (vec![5, 13], "door"));
}

#[test]
fn a_pass_excuses_only_the_same_test_after_its_failure() {
    let passed = |line, name: &str| Event::TestPassed { line, name: name.to_owned() };
    let report = fold([
        passed(1, "vent[1]"),
        test("vent[1]", 2, 2),
        test("door", 3, 3),
        passed(4, "door"),
        passed(5, "vent[2]"),
    ]);
    assert_eq!((lines(&report.failures), report.tolerated[0].tolerance), (vec![2], Some(Tolerance::Flaky)));
}

#[test]
fn a_sequel_folds_under_the_finding_just_before_it() {
    let sequel = |at, message| Event::Cause(Box::new(error(at, message).follows_within(3)));
    assert_eq!(lines(&fold([sequel(1, "cold"), sequel(3, "so no glaze"), sequel(20, "hot")]).failures), [1, 20]);
}
