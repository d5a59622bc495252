//! The failures and their evidence as plain text of a given length: what one hands on in place of the log.
//!
//! Each line has a rank, and the best-ranked that fit are printed in their order.

use std::collections::BTreeMap;

use super::{defuse, summary};
use crate::limits::EVIDENCE_CHARS;
use crate::report::format::{clip, count, input_name};
use crate::report::{Evidence, Failure, Group, LogReport, Role, Shared};

/// Failures that get their evidence before the others get a headline.
const LEADING: usize = 3;
/// Lines of a failure's evidence that come before the further failures do.
const FIRST_LINES: usize = 6;
const CONTEXT_LINES: u64 = 20;
/// Room for the last line, which counts the failures that are left out.
const FOOTER_CHARS: usize = 32;

/// The stage at which a line is added, its order in that stage, and its failure.
type Rank = (u8, u64, usize);

/// Its failure, its part of that failure's text, and its place in that part.
type Place = (usize, u8, u64);

pub(super) fn text(shared: &Shared, most: usize) -> String {
    let groups: Vec<&Group> = summary::groups(shared).collect();
    let line_chars = (most / 4).clamp(80, EVIDENCE_CHARS);
    let mut lines = Lines { all: Vec::new(), line_chars };
    for (index, group) in groups.iter().enumerate() {
        if let Some((log, failure)) = group.failures(&shared.report.logs).next() {
            lines.failure(index, group, log, failure);
        }
    }
    if groups.is_empty() {
        lines.add((0, 0, 0), (0, 0, 0), summary::title(shared));
        for line in shared.report.logs.get(shared.view.log).iter().flat_map(|log| &log.ending) {
            lines.quote((1, u64::MAX - line.line, 0), 0, line);
        }
    }
    lines.all.sort_by_key(|(rank, ..)| *rank);

    let all = groups.len() as u64 + shared.left_out.failures;
    let mut room = most - if all > 1 && most > 3 * FOOTER_CHARS { FOOTER_CHARS } else { 0 };
    let mut taken = BTreeMap::<Place, String>::new();
    for (_, place @ (failure, part, _), mut line) in lines.all {
        if taken.is_empty() {
            line = clip(&line, room - 1);
        }
        let has_headline = part == 0 || taken.contains_key(&(failure, 0, 0));
        let is_next = part > 0 || failure == 0 || taken.contains_key(&(failure - 1, 0, 0));
        if let Some(left) = room.checked_sub(line.chars().count() + 1)
            && has_headline
            && is_next
            && !taken.contains_key(&place)
        {
            room = left;
            taken.insert(place, line);
        }
    }
    let more = all.saturating_sub(taken.keys().filter(|(_, part, _)| *part == 0).count() as u64);
    let footer = (more > 0 && most > 3 * FOOTER_CHARS).then(|| format!("\nAnd {}.", count(more, "more failure")));
    taken.into_values().chain(footer).map(|line| line + "\n").collect()
}

struct Lines {
    all: Vec<(Rank, Place, String)>,
    line_chars: usize,
}

impl Lines {
    fn failure(&mut self, index: usize, group: &Group, log: &LogReport, failure: &Failure) {
        let stage = |stage: u8| match index {
            0 => stage,
            1..LEADING => stage + 2,
            _ => stage + 6,
        };
        let headline = format!("{}{}. {}", if index == 0 { "" } else { "\n" }, index + 1, defuse(&group.headline));
        self.all.push(((stage(0), 0, index), (index, 0, 0), headline));

        let mut about = vec![summary::kind(failure), format!("{} line {}", input_name(&log.name), failure.line)];
        about.extend((group.occurrences > 1).then(|| count(group.occurrences, "time")));
        about.extend((group.logs.len() > 1).then(|| count(group.logs.len() as u64, "log")));
        let cause = &failure.cause;
        let fields = [
            ("", Some(about.join(", "))),
            ("At: ", cause.location.as_ref().map(ToString::to_string)),
            ("Test: ", cause.test.clone()),
            ("Expected: ", cause.expected.clone()),
            ("Actual: ", cause.actual.clone()),
            ("Step: ", failure.step.clone()),
            ("Reproduce: ", failure.command.clone().filter(|command| command.len() + 14 < self.line_chars)),
            ("Next: ", failure.fault.map(|fault| fault.advice().to_owned())),
            ("Issue: ", failure.duplicates.first().map(|it| format!("{} ({})", it.label(), it.verdict()))),
            ("Known: ", failure.known.first().filter(|_| failure.duplicates.is_empty()).cloned()),
        ];
        for (order, (label, text)) in (0..).zip(fields) {
            let rank = if order < 2 { (stage(1), 1 + order, index) } else { (stage(4), order, index) };
            text.into_iter().for_each(|text| self.add(rank, (index, 1, order), format!("   {label}{text}")));
        }

        let distance = |line: &Evidence| line.line.abs_diff(failure.line);
        let mut evidence: Vec<_> = failure.evidence.iter().filter(|line| line.role != Role::Noise).collect();
        evidence.sort_by_key(|line| (line.role, distance(line)));
        for (order, line) in evidence.into_iter().enumerate() {
            let rank = match order {
                0 => (stage(1), 0, index),
                1..FIRST_LINES => (stage(3), order as u64, index),
                _ => (stage(8), order as u64, index),
            };
            self.quote(rank, index, line);
        }
        let is_near = |line: &&Evidence| distance(line) <= CONTEXT_LINES && !line.text.trim().is_empty();
        for line in log.excerpt.iter().filter(is_near) {
            self.quote((stage(10), distance(line), index), index, line);
        }
    }

    fn quote(&mut self, rank: Rank, failure: usize, line: &Evidence) {
        self.add(rank, (failure, 2, line.line), format!("   {} | {}", line.line, line.text.trim_end()));
    }

    fn add(&mut self, rank: Rank, place: Place, line: String) {
        self.all.push((rank, place, clip(&defuse(&line.replace('\n', " ")), self.line_chars)));
    }
}
