//! Where detectors report.

mod steps;

use super::job::{Job, JobStep, Test};
use super::running::running_test;
use super::table::Table;
use super::{judge, nest};
use crate::engine::finding::{FailedTest, Found, Strength, clip, evidence};
use crate::engine::fingerprint::test_leaf;
use crate::engine::general::{self, Ending, LoudLines};
use crate::engine::pattern::pattern;
use crate::engine::text::{At, Level};
use crate::limits::{EVIDENCE_CHARS, FAILURES, HEADLINE_CHARS, LINES_AHEAD, LINES_BEHIND, STEPS};
use crate::report::{Evidence, Fact, Kind, LogReport, Outcome, Role, Span, Step, Verdict};

/// Lines shown of a log's end.
const ENDING_LINES: usize = 20;
/// How far below an echoed command its first error may stand.
const ECHO_LINES: u64 = 30;

#[derive(Clone, Default)]
pub(crate) struct Findings {
    job: Job,
    table: Table,
    /// The stream and the last line of the block that was read last.
    claimed: (u64, u64),
    loud: LoudLines,
    /// The last command that a runner echoed, and where.
    echoed: Option<(u64, String)>,
    verdict: Verdict,
    steps: Vec<Step>,
    ending: Vec<Evidence>,
    facts: Vec<Fact>,
    notes: Vec<String>,
    /// The first report that goes on below what may be read of it.
    too_long: Option<u64>,
}

impl Findings {
    pub fn is_claimed(&self, at: At) -> bool {
        at.number <= self.claimed.1 && at.stream() == self.claimed.0
    }

    /// Keeps the other detectors from this line and those before it.
    pub fn claim(&mut self, last: At) {
        self.claim_to(last.stream(), last.number);
    }

    fn claim_to(&mut self, stream: u64, last: u64) {
        if last >= self.claimed.1 || stream != self.claimed.0 {
            self.claimed = (stream, last);
        }
    }

    /// Lines that are no output of this step, such as its echoed script or a recap. Nothing reads them.
    pub fn skip(&mut self, first: At, last: At) {
        self.claim(last);
        // Only the close reading asks for these, and it looks no further back than a detector may.
        if self.job.skipped.len() >= 4 * LINES_BEHIND {
            self.job.skipped.drain(..2 * LINES_BEHIND);
        }
        self.job.skipped.push(Span { first: first.number, last: last.number });
    }

    /// A runner echoes the command whose output follows.
    pub fn echo(&mut self, at: At, command: &str) {
        self.skip(at, at);
        self.echoed = Some((at.number, clip(command, EVIDENCE_CHARS)));
    }

    /// A cause, found on being woken at `at`. No other detector reads its block.
    pub fn cause(&mut self, at: At, mut found: Found) {
        self.claim_to(found.stream, found.span.last);
        found.is_warning |= found.strength != Strength::Fatal && at.level() == Some(Level::Warning);
        let echoed = self
            .echoed
            .take_if(|_| found.strength > Strength::Verdict)
            .filter(|(line, _)| at.number <= line + ECHO_LINES);
        found.command = found.command.or(echoed.map(|(_, command)| command));
        // An exception that only passes on an exit code or a count is a runner's last words.
        let message = &found.cause.message;
        if found.cause.kind == Kind::Exception && !message.ends_with(':') && general::is_last_words(message) {
            found.strength = if found.strength == Strength::Fatal { Strength::Message } else { Strength::Mention };
        }
        let ends_process = found.strength >= Strength::Effect && found.strength != Strength::Logged;
        if ends_process
            && found.cause.test.is_none()
            && matches!(found.cause.kind, Kind::Crash | Kind::Assertion | Kind::Exception)
            && let Some((header, name)) = running_test(at)
        {
            found = found.test(name).showing([header], Role::Runner);
        }
        if found.span.last >= at.number + LINES_AHEAD as u64 - 1 {
            self.too_long(at);
        }
        self.job.causes.push(found);
        self.make_room(at);
    }

    /// A cause, unless it `follows` from the same tool's last one, at most `lines` above. Then it folds under that.
    pub fn cause_or_follow_on(&mut self, at: At, found: Found, lines: u64, follows: impl Fn(&Found, &Found) -> bool) {
        let last = self.job.causes.iter_mut().rev().take(4).find(|last| last.cause.tool == found.cause.tool);
        let is_near = |last: &Found| found.span.first <= last.span.last + lines && last.stream == found.stream;
        match last.filter(|last| is_near(last) && follows(last, &found)) {
            Some(first) => {
                first.fold(&found);
                self.claim_to(found.stream, found.span.last);
            }
            None => self.cause(at, found),
        }
    }

    /// A line that may be an error message or mark a failed test. It counts if its step fails, however much follows.
    pub fn loud_line(&mut self, at: At) {
        self.loud.consider(at);
    }

    pub fn failed_test(&mut self, test: FailedTest) {
        let FailedTest { header, name, output, remark, cause, command } = test;
        let (first, last) = output.map_or((header.number, header.number), |(first, last)| (first.number, last.number));
        let mut span = Span { first: first.min(header.number), last: last.max(header.number) };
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
                self.job.causes.push(cause);
                bare()
            }
            None => output.and_then(|(first, last)| general::guess_in(first, last)).unwrap_or_else(bare),
        };
        self.claim(header);
        self.job.tests.push(Test {
            name: clip(name.trim(), EVIDENCE_CHARS),
            header: evidence(header, header.quotes(), Role::Runner),
            span,
            stream: output.map_or(header, |(first, _)| first).stream(),
            has_output,
            has_remark: remark.is_some(),
            fallback,
            command,
        });
        self.make_room(header);
    }

    /// Whether a pass could matter. Detectors ask first, since passing tests are many.
    pub fn has_failed_tests(&self) -> bool {
        !self.job.tests.is_empty()
    }

    /// A test passed. If it failed before, it is flaky.
    pub fn passed_test(&mut self, at: At, name: &str) {
        if self.job.tests.iter().rev().take(200).any(|test| test.name == name) {
            self.job.passes.push((at.number, test_leaf(name)));
        }
    }

    /// A tool's summary of its own run.
    pub fn summary(&mut self, at: At, outcome: Outcome) {
        self.record_summary(at, outcome);
        self.make_room(at);
    }

    fn record_summary(&mut self, at: At, outcome: Outcome) {
        let counts_tests = pattern!(
            r"(?i)\d.*\b(?:tests?|passed|passing|failing|failures?|examples?|specs?)\b|\b(?:tests?|passed|failures)\b.*\d"
        );
        if outcome == Outcome::Failed && counts_tests.is_match(at.text()) && !at.text().contains("exit") {
            self.job.failed_counts.push(at.number);
        }
        match self.job.summaries.last_mut() {
            // One line can wake two detectors.
            Some((line, known)) if *line == at.number => {
                *known = if *known == Outcome::Failed { *known } else { outcome }
            }
            _ => self.job.summaries.push((at.number, outcome)),
        }
        let is_news = self.verdict.evidence.is_none() || outcome == Outcome::Failed;
        if self.steps.is_empty() && self.job.steps.is_empty() && is_news {
            self.verdict = verdict(at, outcome);
        }
    }

    /// A build target failed. Its name can tie two spellings of a test together.
    pub fn failed_target(&mut self, at: At, name: &str) {
        self.job.targets.push((at.number, name.to_owned()));
    }

    /// A runner's last words. They are a failing summary, and the title if nothing better is found.
    pub fn last_words(&mut self, at: At, tool: &str, kind: Kind) {
        self.record_summary(at, Outcome::Failed);
        self.cause(at, Found::verdict(at, tool, kind));
        self.skip(at, at);
    }

    pub fn fact(&mut self, name: &str, value: &str) {
        if !value.is_empty() && !self.facts.iter().any(|fact| fact.name == name) {
            self.facts.push(Fact { name: name.to_owned(), value: clip(value.trim(), HEADLINE_CHARS) });
        }
    }

    /// The report that starts here goes on below what may be read of it.
    pub fn too_long(&mut self, at: At) {
        self.too_long.get_or_insert(at.number);
    }

    /// A sentence for the user on what the log lacks.
    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|known| known == note) {
            self.notes.push(note.to_owned());
        }
    }

    fn read_ending(&mut self, last: At, first: u64) -> Ending {
        let causes = self.job.causes.iter().rev().map(|found| (found.span, found.strength));
        let tests = self.job.tests.iter().rev().map(|test| (test.span, Strength::BareTest));
        let skipped = self.job.skipped.iter().rev().map(|span| (*span, Strength::BareTest));
        let is_recent = |(span, _): &(Span, Strength)| span.last + LINES_BEHIND as u64 > last.number;
        let parsed: Vec<_> = causes
            .take_while(is_recent)
            .chain(tests.take_while(is_recent))
            .chain(skipped.take_while(is_recent))
            .collect();
        let known = |line| parsed.iter().filter(|(span, _)| span.contains(line)).map(|(_, strength)| *strength).max();
        let mut ending = general::read_ending(last, first, known);
        let guesses = std::mem::take(&mut self.loud).merge(first, last.number, &mut ending);
        self.job.causes.extend(guesses);
        ending
    }

    /// Settles early when too much waits, which bounds memory. Those findings are judged without a later verdict.
    fn make_room(&mut self, at: At) {
        if self.job.size() >= 2 * FAILURES {
            let open = self.job.open_step().cloned();
            self.job.steps.truncate(self.job.steps.len() - usize::from(open.is_some()));
            self.job.steps.extend(open.clone().map(|step| JobStep { name: String::new(), ..step }));
            self.settle(at.number);
            self.job.steps.extend(open);
        }
    }

    fn settle(&mut self, last: u64) {
        let mut job = std::mem::replace(&mut self.job, Job { first: last + 1, ..Job::default() });
        let nested = nest::nest(&mut job);
        self.table.add(judge::judge(&job, nested.found, last), &nested.ties, &nested.restatements);
        let named = job.steps.into_iter().filter(|step| !step.name.is_empty());
        self.steps.extend(named.take(STEPS - self.steps.len()).map(|step| Step {
            name: step.name,
            span: Span { first: step.first, last: step.last.unwrap_or(last) },
            outcome: step.outcome,
            duration_ms: step.duration_ms,
        }));
    }

    /// The log ends at `at`, perhaps with no verdict: it is a fragment, a thread, or was cut.
    pub fn log_ended(&mut self, at: At) {
        self.end_doomed_step(at);
        // What follows a job's verdict is the service tidying up.
        let is_epilogue = self.job.first > 1 && self.job.steps.is_empty() && self.job.tests.is_empty();
        if !self.has_failed_step() && !is_epilogue {
            let first = self.job.open_step().map_or(1, |step| step.first).max(self.job.first);
            self.job.ending = Some(self.read_ending(at, first));
            if self.job.silence_means_failure {
                self.job.outcome = Outcome::Failed;
            }
        }
        self.close_step(at, at.number, Outcome::Unknown);
        if self.ending.is_empty() {
            self.ending = last_lines(at);
        }
    }

    pub fn into_report(mut self, lines: u64) -> LogReport {
        self.settle(lines);
        if self.steps.len() == STEPS {
            self.notes.push(format!("Only the first {STEPS} steps are listed."));
        }
        self.notes.extend(self.too_long.map(|line| {
            format!(
                "The stack or report at line {line} is very long; at most {LINES_AHEAD} of its lines were analysed."
            )
        }));
        let (failures, tolerated) = self.table.finish(&mut self.notes);
        // A summary that passed says nothing of what crashed after it.
        if !failures.is_empty() && self.verdict.outcome == Outcome::Passed {
            self.verdict = Verdict::default();
        }
        let Self { verdict, steps, ending, facts, notes, .. } = self;
        LogReport { verdict, failures, tolerated, steps, ending, facts, notes, ..LogReport::default() }
    }
}

fn verdict(at: At, outcome: Outcome) -> Verdict {
    Verdict { outcome, evidence: Some(evidence(at, at.quotes(), Role::Runner)) }
}

fn last_lines(last: At) -> Vec<Evidence> {
    let lines = std::iter::once(last).chain(last.all_above()).take(10 * ENDING_LINES);
    let lines = lines.filter(|line| line.text().contains(char::is_alphanumeric) && !line.is_fence()).take(ENDING_LINES);
    let mut lines: Vec<_> = lines.map(|line| evidence(line, 0, Role::Context)).collect();
    lines.reverse();
    lines
}
