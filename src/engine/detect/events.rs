//! Where a detector writes. Each method makes an [`Event`] of lines; nothing can be read back.

use super::running::running_test;
use crate::engine::event::{Event, Test, Verdict};
use crate::engine::finding::{FailedTest, Found, Strength, TestId, clip, evidence};
use crate::engine::general;
use crate::engine::pattern::pattern;
use crate::engine::text::{At, Level};
use crate::limits::{EVIDENCE_CHARS, HEADLINE_CHARS, LINES_AHEAD};
use crate::report::{Fact, Kind, Outcome, Role, Span};

#[derive(Clone, Default)]
pub(crate) struct Events {
    list: Vec<Event>,
    /// The stream and the last line of the block that was read last.
    read_to: (u64, u64),
}

impl Events {
    pub(super) fn take(&mut self) -> impl Iterator<Item = Event> {
        self.list.drain(..)
    }

    pub(super) fn has_read(&self, at: At) -> bool {
        at.number <= self.read_to.1 && at.stream() == self.read_to.0
    }

    pub fn push(&mut self, event: Event) {
        self.list.push(event);
    }

    /// Keeps the other detectors from this line and those before it.
    pub fn claim(&mut self, last: At) {
        self.claim_to(last.stream(), last.number);
    }

    fn claim_to(&mut self, stream: u64, last: u64) {
        if last >= self.read_to.1 || stream != self.read_to.0 {
            self.read_to = (stream, last);
        }
    }

    /// Lines that are no output of this step. Nothing reads them.
    pub fn skip(&mut self, first: At, last: At) {
        self.claim(last);
        self.push(Event::Skipped(Span { first: first.number, last: last.number }));
    }

    /// A cause, found from the line `at`. No other detector reads its block.
    pub fn cause(&mut self, at: At, mut found: Found) {
        // An issue's title often quotes the error.
        if at.nearby(found.line).is_some_and(general::is_heading) {
            return;
        }
        self.claim_to(found.stream, found.span.last);
        if at.nearby(found.line).is_some_and(|line| line.is_noise()) {
            return self.push(Event::Skipped(found.span));
        }
        found.is_warning |= found.strength != Strength::Fatal && at.level() == Some(Level::Warning);
        // An exception that only passes on an exit code or a count is a runner's last words.
        let said = Some(&found.cause.message).filter(|message| !message.is_empty()).or(found.cause.class.as_ref());
        if found.cause.kind == Kind::Exception
            && said.is_some_and(|it| !it.ends_with(':') && general::is_last_words(it))
        {
            found.strength = if found.strength == Strength::Fatal { Strength::Message } else { Strength::Mention };
        }
        // A tool says why before it throws or aborts.
        found.clues.only_wraps = match found.strength {
            Strength::Logged | Strength::Fatal => {
                found.cause.kind == Kind::Exception && general::only_wraps(&found.cause.message)
            }
            Strength::Effect => matches!(
                found.cause.class.as_deref(),
                Some("Aborted" | "Abort trap" | "SIGABRT" | "Trace/breakpoint trap")
            ),
            _ => false,
        };
        let ends_process = found.strength >= Strength::Effect && found.strength != Strength::Logged;
        if ends_process
            && found.cause.test.is_none()
            && matches!(found.cause.kind, Kind::Crash | Kind::Assertion | Kind::Exception)
            && let Some((header, name)) = running_test(at)
        {
            found = found.test(name).showing([header], Role::Runner);
        }
        if found.span.last >= at.number + LINES_AHEAD as u64 - 1 {
            self.push(Event::TooLong { line: at.number });
        }
        self.push(Event::Cause(Box::new(found)));
    }

    /// See [`Event::Packed`].
    pub fn packed(&mut self, at: At, text: String, is_warning: bool) {
        self.claim(at);
        self.push(Event::Packed { line: at.number, text, is_warning });
    }

    pub fn failed_test(&mut self, test: FailedTest) {
        let FailedTest { header, name, output, remark, cause, command, is_doubtful } = test;
        let (first, last) = output.map_or((header.number, header.number), |(first, last)| (first.number, last.number));
        let mut span = Span { first: first.min(header.number), last: last.max(header.number) };
        if header.is_noise() {
            return self.skip(header, output.map_or(header, |(_, last)| last));
        }
        let has_output = cause.is_some() || output.is_some();
        let bare = || {
            let mut found = Found::new(header, "", Kind::Test, remark.as_deref().unwrap_or_default());
            found.evidence[0].role = if remark.is_some() { Role::Cause } else { Role::Runner };
            found.strength(Strength::BareTest)
        };
        let fallback = match cause {
            Some(guess) if guess.strength < Strength::Effect => guess,
            Some(cause) => {
                span = Span { first: span.first.min(cause.span.first), last: span.last.max(cause.span.last) };
                self.claim_to(cause.stream, if output.is_some() { cause.span.last } else { span.last });
                self.push(Event::Cause(Box::new(cause)));
                bare()
            }
            None => output.and_then(|(first, last)| general::guess_in(first, last)).unwrap_or_else(bare),
        };
        self.claim(header);
        self.push(Event::TestFailed(Box::new(Test {
            id: TestId::new(&name),
            header: evidence(header, header.quotes(), Role::Runner),
            span,
            stream: output.map_or(header, |(first, _)| first).stream(),
            has_output,
            has_remark: remark.is_some(),
            is_doubtful,
            fallback,
            command,
        })));
    }

    pub fn passed_test(&mut self, at: At, name: &str) {
        self.push(Event::TestPassed { line: at.number, name: name.to_owned() });
    }

    /// A tool's verdict on its own run.
    pub fn summary(&mut self, at: At, outcome: Outcome) {
        let counts_tests = pattern!(
            r"(?i)\d.*\b(?:tests?|passed|passing|failing|failures?|examples?|specs?)\b|\b(?:tests?|passed|failures)\b.*\d"
        );
        let counts_failed_tests =
            outcome == Outcome::Failed && counts_tests.is_match(at.text()) && !at.text().contains("exit");
        self.push(Event::Summary { statement: evidence(at, at.quotes(), Role::Runner), outcome, counts_failed_tests });
    }

    /// A runner's last words. They are a failing summary, and the title if nothing better is found.
    pub fn last_words(&mut self, at: At, tool: &str, kind: Kind) {
        self.summary(at, Outcome::Failed);
        self.cause(at, Found::verdict(at, tool, kind));
        self.skip(at, at);
    }

    pub fn step_began(&mut self, at: At, name: &str, command: Option<&str>, previous: Outcome) {
        let command = command.map(|command| clip(command.trim(), EVIDENCE_CHARS));
        self.push(Event::StepBegan { line: at.number, time: at.time(), name: title(name), command, previous });
    }

    /// See [`Event::StepFailing`].
    pub fn step_failing(&mut self, at: At) {
        self.push(Event::StepFailing(verdict(at, Outcome::Failed)));
    }

    /// See [`Event::JobFailing`]. It is the line `stated` that says so.
    pub fn job_failing(&mut self, at: At, stated: At) {
        self.push(Event::JobFailing { line: at.number, verdict: verdict(stated, Outcome::Failed) });
    }

    /// See [`Event::StepEnded`].
    pub fn step_ended(&mut self, at: At, name: Option<&str>, outcome: Outcome) {
        let cause = (outcome == Outcome::Failed).then(|| Box::new(general::exit_status(at)));
        let verdict = Verdict { cause, ..verdict(at, Outcome::Unknown) };
        self.push(Event::StepEnded { name: name.map(title), outcome, verdict });
    }

    /// See [`Event::JobEnded`].
    pub fn job_ended(&mut self, at: At, outcome: Option<Outcome>) {
        self.push(Event::JobEnded { outcome, verdict: verdict(at, outcome.unwrap_or_default()) });
    }

    pub fn fact(&mut self, name: &str, value: &str) {
        if !value.is_empty() {
            self.push(Event::Fact(Fact { name: name.to_owned(), value: title(value) }));
        }
    }
}

fn title(text: &str) -> String {
    clip(text.trim(), HEADLINE_CHARS)
}

fn verdict(at: At, outcome: Outcome) -> Verdict {
    Verdict {
        statement: evidence(at, at.quotes(), Role::Runner),
        time: at.time(),
        cause: (outcome == Outcome::Failed).then(|| Box::new(Found::verdict(at, "", Kind::Unknown))),
    }
}
