//! The short report for a terminal.

use std::fmt::{self, Display};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::export::defuse;
use crate::report::difference::{self, Pieces};
use crate::report::format::{clip, count, input_name, number};
use crate::report::overview::{roll_up, roll_up_headline, totals};
use crate::report::{Closeness, Confidence, Evidence, Failure, Group, KnownMatch, LogReport, Outcome, Report, Role};
use crate::repository::Checkout;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default();

/// How much of each thing is shown.
struct Room {
    detailed_groups: usize,
    groups: usize,
    evidence: usize,
    names: usize,
    tolerated: usize,
    line_chars: usize,
    rolls_up: bool,
}

const SHORT: Room =
    Room { detailed_groups: 3, groups: 10, evidence: 8, names: 3, tolerated: 0, line_chars: 200, rolls_up: true };
const ALL: Room = Room {
    detailed_groups: usize::MAX,
    groups: usize::MAX,
    evidence: usize::MAX,
    names: usize::MAX,
    tolerated: usize::MAX,
    line_chars: usize::MAX,
    rolls_up: false,
};

/// Text in a style, made safe to print. All that comes from a log goes through this.
pub(super) struct Styled<'a>(pub Style, pub &'a str);

impl Display for Styled<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{0}{1}{0:#}", self.0, defuse(self.1))
    }
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    report: &'a Report,
    room: Room,
}

pub(super) fn write(out: &mut dyn Write, report: &Report, all: bool) -> io::Result<()> {
    let mut printer = Printer { out, report, room: if all { ALL } else { SHORT } };
    printer.summary()?;
    printer.totals()?;
    printer.baseline()?;
    printer.groups()?;
    printer.quiet_logs()?;
    printer.tolerated()?;
    printer.notes()
}

impl Printer<'_> {
    fn summary(&mut self) -> io::Result<()> {
        let Report { logs, groups, .. } = self.report;
        let all_end = |outcome| logs.iter().all(|log| log.verdict.outcome == outcome);
        let (style, finding) = match groups.len() {
            0 if all_end(Outcome::Passed) => (GREEN, "✓ No failure found".to_owned()),
            0 => (YELLOW, "? No failure found".to_owned()),
            groups => (RED, format!("✗ {}", count(groups as u64, "failure"))),
        };
        let failing = logs.iter().filter(|log| !log.failures.is_empty()).count();
        let place = match logs.as_slice() {
            [log] => input_name(&log.name).to_owned(),
            _ if failing == 0 || failing == logs.len() => count(logs.len() as u64, "log"),
            _ => format!("{failing} of {}", count(logs.len() as u64, "log")),
        };
        let lines = format!("({})", count(logs.iter().map(|log| log.lines).sum(), "line"));
        writeln!(self.out, "{} in {} {}", Styled(style.bold(), &finding), Styled(PLAIN, &place), Styled(DIM, &lines))
    }

    fn totals(&mut self) -> io::Result<()> {
        if self.report.logs.len() < 2 || self.report.groups.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "  {DIM}{}; --jobs lists them{DIM:#}", totals(self.report))
    }

    fn baseline(&mut self) -> io::Result<()> {
        let Some(baseline) = &self.report.baseline else { return Ok(()) };
        writeln!(self.out, "  {}", Styled(DIM, &baseline.describe(self.report)))?;
        for gone in baseline.gone.iter().take(self.room.names) {
            self.field("gone", std::slice::from_ref(&gone.headline))?;
        }
        Ok(())
    }

    fn known(&mut self, matches: &[KnownMatch]) -> io::Result<()> {
        for found in matches.iter().take(self.room.names) {
            let mut parts = vec![found.label.clone()];
            parts.extend(found.url.clone());
            parts.extend(found.lines.last().map(|last| format!("line {}", last.line)));
            parts.extend(found.hits.map(|hits| {
                format!("hits: {} in 24 hours, {} in 7 days, {} in a month", hits.day, hits.week, hits.month)
            }));
            self.field(if found.own { "rule" } else { "known" }, &[parts.join(" · ")])?;
        }
        Ok(())
    }

    fn groups(&mut self) -> io::Result<()> {
        let Report { logs, groups, .. } = self.report;
        let rows = match self.room.rolls_up {
            true => roll_up(self.report, 0..groups.len()),
            false => (0..groups.len()).map(|group| vec![group]).collect(),
        };
        for (index, row) in rows.iter().enumerate().take(self.room.groups) {
            let group = &groups[row[0]];
            let headline = if row.len() > 1 { roll_up_headline(self.report, row) } else { group.headline.clone() };
            let Some((log, failure)) = group.failures(logs).next() else { continue };
            if index <= self.room.detailed_groups {
                writeln!(self.out)?;
            }
            writeln!(
                self.out,
                "{RED}{:>2}.{RED:#} {}",
                index + 1,
                Styled(BOLD, &clip(&headline, self.room.line_chars))
            )?;
            writeln!(self.out, "    {}", Styled(DIM, &facts(group, log, failure).join(" · ")))?;
            if index < self.room.detailed_groups {
                self.details(group, log, failure)?;
            }
        }
        if let more @ 1.. = rows.iter().skip(self.room.groups).map(Vec::len).sum::<usize>() {
            writeln!(self.out, "\n    {DIM}and {}; --all shows them{DIM:#}", count(more as u64, "more failure"))?;
        }
        Ok(())
    }

    fn details(&mut self, group: &Group, log: &LogReport, failure: &Failure) -> io::Result<()> {
        let mut seen = std::collections::HashSet::new();
        let tests = group.failures(&self.report.logs).flat_map(|(_, failure)| &failure.tests);
        let tests: Vec<_> = tests.filter(|test| seen.insert(*test)).cloned().collect();
        self.field(if tests.len() == 1 { "test" } else { "tests" }, &tests)?;
        self.field("at", Vec::from_iter(failure.cause.location.as_ref().map(ToString::to_string)).as_slice())?;
        let in_source = || Checkout::of(log, None)?.url(failure.cause.location.as_ref()?);
        self.field("code", in_source().as_slice())?;
        self.field("step", failure.step.as_slice())?;
        self.field("logs", if group.logs.len() > 1 { &group.logs } else { &[] })?;
        self.field("seen", &group.traits.iter().map(|shared| shared.describe()).collect::<Vec<_>>())?;
        self.field(
            "like",
            &group.near.iter().map(|near| format!("{} ({})", near.fingerprint, near.reason)).collect::<Vec<_>>(),
        )?;
        self.known(&failure.matches)?;
        for issue in group.duplicates(&self.report.logs).into_iter().take(self.room.names) {
            let parts = [&issue.label(), issue.verdict(), &issue.url].map(str::to_owned);
            self.field("issue", &[parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")])?;
            issue.differences.iter().try_for_each(|difference| self.field("", std::slice::from_ref(difference)))?;
        }
        self.field("next", failure.fault.map(|fault| fault.advice().to_owned()).as_slice())?;
        self.field("rerun", failure.command.as_slice())?;
        if let Some((expected, actual)) = failure.cause.expected.as_ref().zip(failure.cause.actual.as_ref()) {
            let [expected, actual] = difference::between(expected, actual);
            self.value("want", GREEN, &expected)?;
            self.value("got", RED, &actual)?;
        }

        let mut evidence: Vec<_> = failure.evidence.iter().filter(|line| !line.text.trim().is_empty()).collect();
        // A diff's changed lines are what it says, however far down they stand.
        let is_change = |line: &Evidence| line.role == Role::Detail && line.text.trim_start().starts_with(['+', '-']);
        let changes = evidence.iter().filter(|line| is_change(line)).count().min(self.room.evidence);
        let rank = |line: &Evidence| if is_change(line) { Role::Runner } else { line.role };
        evidence.sort_by_key(|line| (rank(line), line.line.abs_diff(failure.line)));
        evidence.truncate(self.room.evidence.saturating_add(changes / 2));
        evidence.sort_by_key(|line| line.line);
        self.excerpt(&evidence)
    }

    /// A value with what differs in it marked. Of one with many lines, only the lines that differ.
    fn value(&mut self, label: &str, colour: Style, pieces: &Pieces) -> io::Result<()> {
        let mut lines = vec![Vec::new()];
        for (text, differs) in pieces {
            for (nth, part) in text.split('\n').enumerate() {
                lines.extend((nth > 0).then(Vec::new));
                lines.last_mut().into_iter().for_each(|line| line.push((part, *differs)));
            }
        }
        if lines.len() > 1 {
            lines.retain(|line| line.iter().any(|(text, differs)| *differs && !text.is_empty()));
        }
        for line in lines.iter().take(self.room.names) {
            let whole: String = line.iter().map(|(text, _)| *text).collect();
            let piece = |&(text, differs): &(&str, bool)| {
                let style = if differs { colour.bold().underline() } else { PLAIN };
                Styled(style, &clip(text, self.room.line_chars)).to_string()
            };
            // Harmless pieces may join into a CI command. Such a line goes without its marks.
            let is_harmless = defuse(&whole) == whole;
            let shown: String = if is_harmless { line.iter().map(piece).collect() } else { piece(&(&whole, false)) };
            writeln!(self.out, "    {DIM}{label:<5}{DIM:#}  {shown}")?;
        }
        Ok(())
    }

    fn field(&mut self, label: &str, values: &[String]) -> io::Result<()> {
        if values.is_empty() {
            return Ok(());
        }
        let mut text = values[..values.len().min(self.room.names)].join(", ");
        if let more @ 1.. = values.len().saturating_sub(self.room.names) {
            text += &format!(" and {} more", number(more as u64));
        }
        writeln!(self.out, "    {DIM}{label:<5}{DIM:#}  {}", Styled(PLAIN, &text))
    }

    fn excerpt(&mut self, lines: &[&Evidence]) -> io::Result<()> {
        let Some(last) = lines.last() else { return Ok(()) };
        let width = last.line.to_string().len().max(3);
        let indent = |line: &&Evidence| line.text.len() - line.text.trim_start_matches(' ').len();
        let margin = lines.iter().map(indent).min().unwrap_or(0);
        writeln!(self.out)?;
        for line in lines {
            let text = clip(&line.text[margin..], self.room.line_chars);
            let (mark, style) = match line.role {
                Role::Cause => ('>', RED),
                Role::Context | Role::Noise => (' ', DIM),
                _ => (' ', PLAIN),
            };
            let text = Styled(style, &text);
            writeln!(self.out, "    {RED}{mark}{RED:#} {DIM}{:>width$} │{DIM:#} {text}", line.line)?;
        }
        Ok(())
    }

    /// Logs in which nothing was found: what they say of themselves, and for a lone one its end.
    fn quiet_logs(&mut self) -> io::Result<()> {
        let logs = &self.report.logs;
        if let [log] = logs.as_slice() {
            self.known(&log.matches)?;
            if !log.failures.is_empty() {
                return Ok(());
            }
            let (sentence, lines) = match log.verdict.outcome {
                _ if log.lines == 0 => ("The log is empty.", &[][..]),
                Outcome::Passed => ("The log says that the job passed.", log.verdict.evidence.as_slice()),
                Outcome::Failed => ("The job failed, but the log does not say why. It ends:", &log.ending[..]),
                Outcome::Unknown => ("The log does not say how the job ended. Its last lines:", &log.ending[..]),
            };
            writeln!(self.out, "\n    {sentence}")?;
            return self.excerpt(&lines[lines.len().saturating_sub(self.room.evidence)..].iter().collect::<Vec<_>>());
        }
        let unexplained = logs.iter().filter(|log| log.failures.is_empty() && log.verdict.outcome == Outcome::Failed);
        let unexplained: Vec<_> = unexplained.map(|log| input_name(&log.name).to_owned()).collect();
        if !unexplained.is_empty() {
            writeln!(self.out, "\n    {YELLOW}Failed with no cause found{YELLOW:#}")?;
        }
        self.field("logs", &unexplained)
    }

    fn tolerated(&mut self) -> io::Result<()> {
        let logs = self.report.logs.iter();
        let tolerated: Vec<_> = logs.flat_map(|log| log.tolerated.iter().map(move |failure| (log, failure))).collect();
        if tolerated.is_empty() {
            return Ok(());
        }
        let hint = if self.room.tolerated == 0 { "; --all shows them" } else { "" };
        let errors = count(tolerated.len() as u64, "error");
        writeln!(self.out, "\n    {DIM}Tolerated: {errors} that did not fail the job{hint}{DIM:#}")?;
        for (log, failure) in tolerated.into_iter().take(self.room.tolerated) {
            let why = failure.tolerance.map_or("tolerated", |tolerance| tolerance.describe());
            let facts = format!("{why} · {}", place(log, failure));
            writeln!(self.out, "    - {}\n      {}", Styled(PLAIN, &failure.headline), Styled(DIM, &facts))?;
        }
        Ok(())
    }

    fn notes(&mut self) -> io::Result<()> {
        let logs = &self.report.logs;
        let notes = logs.iter().flat_map(|log| log.notes.iter().map(move |note| (log, note)));
        for (index, (log, note)) in notes.enumerate() {
            let text = if logs.len() > 1 { format!("{}: {note}", input_name(&log.name)) } else { note.clone() };
            writeln!(
                self.out,
                "{}{YELLOW}note:{YELLOW:#} {}",
                if index == 0 { "\n" } else { "" },
                Styled(PLAIN, &text)
            )?;
        }
        Ok(())
    }
}

fn facts(group: &Group, log: &LogReport, failure: &Failure) -> Vec<String> {
    let doubt = match failure.confidence {
        Confidence::Guessed => Some("best guess"),
        Confidence::Inferred => Some("inferred"),
        Confidence::Parsed | Confidence::Chosen => None,
    };
    let mut facts = vec![group.kind.name().to_owned(), place(log, failure)];
    facts.extend((group.occurrences > 1).then(|| count(group.occurrences, "time")));
    facts.extend((group.logs.len() > 1).then(|| count(group.logs.len() as u64, "log")));
    facts.extend(doubt.into_iter().chain(failure.novelty.map(|novelty| novelty.describe())).map(str::to_owned));
    facts.extend((!failure.known.is_empty()).then(|| "known".to_owned()));
    let same = failure.duplicates.first().filter(|issue| issue.closeness == Closeness::Same);
    facts.extend(same.map(|issue| format!("as in #{}", issue.number)));
    facts.push(group.fingerprint.clone());
    facts
}

/// In the form that terminals and editors make a link of.
fn place(log: &LogReport, failure: &Failure) -> String {
    if log.name == "-" { format!("line {}", failure.line) } else { format!("{}:{}", log.name, failure.line) }
}
