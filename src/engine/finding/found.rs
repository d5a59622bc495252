//! One statement of a cause, with its lines.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Formerly, Stack, TestId, evidence, shorten};
use crate::engine::text::At;
use crate::limits::{EVIDENCE_CHARS, EVIDENCE_LINES};
use crate::report::{Cause, Confidence, Evidence, Kind, Location, Role, Span};

const LEAD_UP_LINES: usize = 12;

/// How surely a finding is why something failed, from the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strength {
    /// A runner's last words, which name no cause: `exit code 1`.
    Verdict,
    /// The last thing that a failed command printed.
    LastOutput,
    /// A line with a word of failure in it.
    Mention,
    /// A line that reads as an error message.
    Message,
    /// A line that marks a test or a check as failed, in a format that no parser knows.
    Marker,
    /// A failed test of which nothing more is known.
    BareTest,
    /// A signal, a time-out or a cancellation: the cause, unless something just before explains it.
    Effect,
    /// A report that a program may print and survive, such as a stack trace.
    Logged,
    /// A report that ends its process: a compiler error, a crash, a failed check.
    Fatal,
}

#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub cause: Cause,
    /// The test that `cause` names, taken apart.
    pub test: Option<TestId>,
    /// The kind as its wording tells it, once that has been asked. The cause keeps the kind that its format gave it.
    pub worded_kind: Option<Kind>,
    pub formerly: Formerly,
    pub strength: Strength,
    pub confidence: Confidence,
    pub line: u64,
    pub span: Span,
    pub stream: u64,
    pub command: Option<String>,
    pub evidence: Vec<Evidence>,
    /// The line of each of the cause's frames.
    pub frame_lines: Vec<u64>,
    /// Of the cause's line and frames as printed. Equal for copies.
    pub digest: u64,
    /// The runner's test around it, once known.
    pub in_failed_test: bool,
    /// Whether it was logged below the level of an error.
    pub is_warning: bool,
    /// How many timestamps stood before its line.
    pub stamps: u8,
    pub clues: Clues,
    pub sequel: Option<Sequel>,
    /// How many `>` before its lines belong to a mail or thread.
    pub quotes: u8,
}

/// What its wording and its setting say of a finding.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clues {
    /// It says why, as "no such file" does.
    pub names_a_reason: bool,
    /// It says only what failed.
    pub only_wraps: bool,
    /// It stands outside the code blocks of a text that has an error inside one.
    pub is_beside_the_output: bool,
    /// It is a CI service's annotation or a mail's quotation, either of which may repeat another finding.
    pub may_repeat: bool,
}

/// When a finding only follows from the same tool's last one, and so folds under that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequel {
    /// The most lines between the two.
    lines: u64,
    needs_same_file: bool,
}

fn text_of(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| shorten(text.trim(), EVIDENCE_CHARS))
}

impl Found {
    /// A fatal cause stated at `at` in the format of `tool`.
    pub fn new(at: At, tool: &str, kind: Kind, message: &str) -> Self {
        let neighbour = at.next_filled().or_else(|| at.previous_filled());
        let quotes = neighbour.map_or(at.quotes(), |line| line.quotes().min(at.quotes()));
        let digest = xxh3_64_with_seed(at.trimmed().as_bytes(), xxh3_64(message.as_bytes()));
        let stated = Self::stated(evidence(at, quotes, Role::Cause), tool, kind, message);
        let clues = Clues { may_repeat: quotes > 0 || at.shown().starts_with("##[error]"), ..Clues::default() };
        Self { clues, formerly: Formerly::of(at), stream: at.stream(), digest, stamps: at.stamps(), quotes, ..stated }
    }

    /// A fatal cause stated on a line that is no longer at hand.
    pub fn stated(line: Evidence, tool: &str, kind: Kind, message: &str) -> Self {
        let message = text_of(message).unwrap_or_default();
        Self {
            digest: xxh3_64(line.text.as_bytes()),
            cause: Cause { kind, tool: tool.to_owned(), message, ..Cause::default() },
            test: None,
            worded_kind: None,
            formerly: Formerly::default(),
            strength: Strength::Fatal,
            confidence: Confidence::Parsed,
            line: line.line,
            span: Span::line(line.line),
            stream: 0,
            command: None,
            evidence: vec![line],
            frame_lines: Vec::new(),
            in_failed_test: false,
            is_warning: false,
            stamps: 0,
            clues: Clues::default(),
            sequel: None,
            quotes: 0,
        }
    }

    pub fn kind(&self) -> Kind {
        self.worded_kind.unwrap_or(self.cause.kind)
    }

    /// A line that no parser knows.
    pub fn guess(at: At, strength: Strength) -> Self {
        Self { strength, confidence: Confidence::Guessed, ..Self::new(at, "", Kind::Unknown, at.trimmed()) }
    }

    /// A runner's last words. They say too little to tell two logs apart, so the lines before them go into the digest.
    pub fn verdict(at: At, tool: &str, kind: Kind) -> Self {
        Self::new(at, tool, kind, at.trimmed()).strength(Strength::Verdict).with_lead_up(at)
    }

    /// Shows the lines before `at`, and makes them part of the digest.
    pub fn with_lead_up(mut self, at: At) -> Self {
        let lead_up = at.above().take(LEAD_UP_LINES).take_while(|line| !line.is_fence());
        lead_up.clone().for_each(|line| self.mix(line.text()));
        self.showing(lead_up.take(4), Role::Context)
    }

    pub fn strength(mut self, strength: Strength) -> Self {
        self.strength = strength;
        self
    }

    /// For a new format of a tool that had a parser before.
    pub fn newly_parsed(mut self) -> Self {
        self.formerly.was_a_guess = true;
        self
    }

    /// Marks a cause that the log does not state, but that its stack shows.
    pub fn inferred(mut self) -> Self {
        self.confidence = Confidence::Inferred;
        self
    }

    pub fn message(mut self, message: &str) -> Self {
        self.mix(message);
        self.cause.message = text_of(message).unwrap_or_default();
        self
    }

    pub fn class(mut self, class: &str) -> Self {
        self.cause.class = text_of(class);
        self
    }

    pub fn expression(mut self, expression: &str) -> Self {
        self.mix(expression);
        self.cause.expression = text_of(expression);
        self
    }

    pub fn values(mut self, expected: &str, actual: &str) -> Self {
        (self.cause.expected, self.cause.actual) = (text_of(expected), text_of(actual));
        self
    }

    pub fn location(mut self, location: Option<Location>) -> Self {
        self.mix(location.as_ref().map_or("", |place| &place.file));
        self.cause.location = location;
        self
    }

    pub fn test(mut self, name: &str) -> Self {
        self.mix(name);
        self.cause.test = text_of(name);
        self.test = self.cause.test.as_deref().map(TestId::new);
        self
    }

    pub fn command(mut self, command: &str) -> Self {
        self.command = text_of(command);
        self
    }

    pub fn stack(mut self, stack: Stack) -> Self {
        for (line, frame) in stack.frames {
            self.digest = xxh3_64_with_seed(line.trimmed().as_bytes(), self.digest);
            self.evidence.push(evidence(line, self.quotes, Role::Frame));
            self.frame_lines.push(line.number);
            self.cause.frames.push(frame);
            self.reach(line);
        }
        self.reaching(stack.end)
    }

    /// Adds lines of the cause's block as evidence, as many as fit.
    pub fn details<'w>(self, lines: impl IntoIterator<Item = At<'w>>) -> Self {
        self.showing(lines, Role::Detail)
    }

    /// Adds lines as evidence. Those of the cause's own block also extend its span.
    pub fn showing<'w>(mut self, lines: impl IntoIterator<Item = At<'w>>, role: Role) -> Self {
        let mut room = EVIDENCE_LINES.saturating_sub(self.evidence.len() - self.frame_lines.len());
        for line in lines.into_iter().filter(|line| !line.is_blank()) {
            if room > 0 || role < Role::Detail {
                self.evidence.push(evidence(line, self.quotes, role));
                room = room.saturating_sub(1);
            }
            if matches!(role, Role::Cause | Role::Detail) {
                self.reach(line);
            }
        }
        self
    }

    /// Extends the block to a line that is no evidence, so that no other detector reads up to there.
    pub fn reaching<'w>(mut self, line: impl Into<Option<At<'w>>>) -> Self {
        if let Some(line) = line.into() {
            self.reach(line);
        }
        self
    }

    /// Marks it as following from the same tool's last finding, if that ends at most `lines` above.
    pub fn follows_within(self, lines: u64) -> Self {
        Self { sequel: Some(Sequel { lines, needs_same_file: false }), ..self }
    }

    /// The same, but only from a finding in the same file.
    pub fn follows_in_file_within(self, lines: u64) -> Self {
        Self { sequel: Some(Sequel { lines, needs_same_file: true }), ..self }
    }

    pub fn follows(&self, first: &Self) -> bool {
        let Some(Sequel { lines, needs_same_file }) = self.sequel else { return false };
        let [file, first_file] = [self, first].map(|found| found.cause.location.as_ref().map(|place| &place.file));
        // The same line again is a summary's copy.
        let is_in_same_file = file == first_file && self.digest != first.digest;
        self.span.first <= first.span.last + lines
            && self.stream == first.stream
            && (!needs_same_file || is_in_same_file)
    }

    /// Takes in a later error that only follows from this one. Its first line is shown.
    pub fn fold(&mut self, follower: &Self) {
        self.span.last = self.span.last.max(follower.span.last);
        if self.evidence.len() < EVIDENCE_LINES {
            self.evidence
                .extend(follower.evidence.first().map(|line| Evidence { role: Role::Context, ..line.clone() }));
        }
    }

    /// Puts a finding in text that was unpacked from one line back on that line.
    pub fn packed_into(mut self, at: At) -> Self {
        (self.line, self.span, self.stream, self.stamps) = (at.number, Span::line(at.number), at.stream(), at.stamps());
        self.frame_lines.fill(at.number);
        self.evidence = vec![evidence(at, at.quotes(), Role::Cause)];
        self.newly_parsed()
    }

    fn reach(&mut self, line: At) {
        self.span = Span { first: self.span.first.min(line.number), last: self.span.last.max(line.number) };
    }

    /// Makes what else was printed part of telling a copy from a new occurrence.
    pub fn mix(&mut self, text: &str) {
        self.digest = xxh3_64_with_seed(text.trim().as_bytes(), self.digest);
    }
}
