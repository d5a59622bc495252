//! Ranking: a finding's score is the sum of the weights of the signals that hold for it.

use super::finding::{Clues, Strength};
use crate::report::Reason;

/// How far a finding is from the end of its step, in lines that say something.
pub(super) const AT_THE_END: u64 = 2;
pub(super) const NEAR_THE_END: u64 = 25;
pub(super) const FAR_FROM_THE_END: u64 = 400;

/// What is known of a finding once its job has ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Circumstances {
    pub strength: Strength,
    pub in_failed_test: bool,
    pub in_failed_step: bool,
    pub in_later_failed_step: bool,
    pub outside_failed_step: bool,
    /// From the end of its block to the end of its step.
    pub distance: u64,
    pub before_failing_summary: bool,
    pub before_passing_summary: bool,
    pub before_another_command: bool,
    pub is_warning: bool,
    /// Whether a summary in its step counts failed tests.
    pub tests_failed: bool,
    /// Whether it is the first of its strength in its step.
    pub is_first: bool,
    /// Whether it has a timestamp of its own, as a line of a program's running log has.
    pub is_log_record: bool,
    pub is_outside_fault: bool,
    pub clues: Clues,
    pub is_guess_with_stack: bool,
    pub in_cancelled_step: bool,
    /// Whether its step was cancelled, in a log where another step failed by itself.
    pub is_cancelled_for_another: bool,
}

type Signal = (&'static str, i32, fn(&Circumstances) -> bool);

const SIGNALS: &[Signal] = &[
    ("a crash, a compiler's error or a failed check", 60, |it| it.strength == Strength::Fatal),
    ("a stack trace or a tool's error report", 41, |it| it.strength == Strength::Logged),
    ("a signal, a time-out or a cancellation", 36, |it| it.strength == Strength::Effect),
    ("a test that failed", 20, |it| it.strength == Strength::BareTest),
    ("marks a test or a check as failed", 35, |it| it.strength == Strength::Marker),
    ("a summary counts failed tests", 12, |it| {
        it.tests_failed && (it.strength == Strength::Marker || it.in_failed_test)
    }),
    ("tests failed, and this is not one of them", -6, |it| {
        it.tests_failed && it.strength < Strength::Message && !it.in_failed_test
    }),
    ("the first of its kind in the step", 2, |it| it.is_first),
    ("a line of a program's running log", -6, |it| it.is_log_record),
    ("reads as an error message", 30, |it| it.strength == Strength::Message),
    ("holds a word of failure", 11, |it| it.strength == Strength::Mention),
    ("the last thing that the step printed", 6, |it| it.strength == Strength::LastOutput),
    ("only says that something failed", 0, |it| it.strength == Strength::Verdict),
    ("belongs to a test that failed", 30, |it| it.in_failed_test && it.strength != Strength::Fatal),
    ("the check that failed a test", 8, |it| it.in_failed_test && it.strength == Strength::Fatal),
    ("speaks of the network, the machine or a package", 4, |it| it.is_outside_fault),
    ("names a reason", 3, |it| it.clues.names_a_reason),
    ("says what failed, but not why", -9, |it| it.clues.only_wraps),
    ("a stack follows it", 6, |it| it.is_guess_with_stack),
    ("outside the output that was pasted", -10, |it| it.clues.is_beside_the_output),
    ("in a step that was cancelled, while another failed by itself", -40, |it| it.is_cancelled_for_another),
    ("in a step that failed", 20, |it| it.in_failed_step),
    ("an earlier step failed too", -6, |it| it.in_later_failed_step),
    ("not in the step that failed", -20, |it| it.outside_failed_step),
    ("in the block that ended the step", 13, |it| it.distance <= AT_THE_END),
    ("near the end of the step", 8, |it| it.distance > AT_THE_END && it.distance <= NEAR_THE_END),
    ("far from the end of the step", -6, |it| it.distance > FAR_FROM_THE_END && !it.in_failed_test),
    ("a failing summary follows", 1, |it| it.before_failing_summary),
    ("a passing summary follows", -25, |it| it.before_passing_summary),
    ("another command ran after it", -10, |it| it.before_another_command),
    ("logged as a warning", -12, |it| it.is_warning),
];

pub(super) fn score(circumstances: &Circumstances) -> i32 {
    SIGNALS.iter().filter(|(_, _, holds)| holds(circumstances)).map(|(_, weight, _)| weight).sum()
}

pub(super) fn reasons(circumstances: &Circumstances) -> Vec<Reason> {
    let holding = SIGNALS.iter().filter(|(_, _, holds)| holds(circumstances));
    holding.map(|&(signal, weight, _)| Reason { signal: signal.to_owned(), weight }).collect()
}
