//! Text for an issue, a comment or a job summary.
//!
//! Whatever comes from a log stands in a code span or a fence. Backslashes would not do: GitHub finds `@name` and
//! `#123` after it has rendered the Markdown, everywhere but in code.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::defuse;
use super::lines::is_among;
use super::summary::{self, Part, Row};
use crate::report::format::{clip, count};
use crate::report::{Evidence, Group, Role, Shared, Span};

/// What could end the address of a Markdown link.
const UNSAFE_IN_ADDRESS: &AsciiSet =
    &CONTROLS.add(b' ').add(b'<').add(b'>').add(b'(').add(b')').add(b'[').add(b']').add(b'\\').add(b'`').add(b'"');

/// How much is said.
#[derive(Clone, Copy)]
struct Detail {
    /// Failures that are described in full.
    described: usize,
    /// Further failures that get a line each.
    listed: usize,
    /// Lines in a fence.
    lines: usize,
    /// Tests or logs in a list.
    items: usize,
    /// Characters of one text.
    chars: usize,
}

const DETAILS: [Detail; 6] = [
    Detail { described: 5, listed: 40, lines: 30, items: 10, chars: 400 },
    Detail { described: 1, listed: 10, lines: 20, items: 5, chars: 240 },
    Detail { described: 1, listed: 3, lines: 10, items: 3, chars: 200 },
    Detail { described: 1, listed: 0, lines: 5, items: 2, chars: 160 },
    Detail { described: 1, listed: 0, lines: 2, items: 1, chars: 100 },
    Detail { described: 0, listed: 0, lines: 0, items: 1, chars: 100 },
];

/// The fullest text that `fits`. An issue's form has a field of its own for the title.
pub(super) fn fit(
    shared: &Shared,
    selected: &[Span],
    link: &str,
    with_title: bool,
    fits: impl Fn(&str) -> bool,
) -> String {
    let mut text = String::new();
    for detail in DETAILS {
        text = Writer { shared, selected, detail, text: String::new() }.report(link, with_title);
        if fits(&text) {
            break;
        }
    }
    text
}

pub(super) fn seen_again(shared: &Shared, link: &str) -> String {
    let mut writer = Writer { shared, selected: &[], detail: DETAILS[3], text: String::new() };
    match summary::groups(shared).next() {
        Some(group) => {
            writer.block(&format!("Seen again: {}", writer.code(&group.headline)));
            writer.note();
            writer.rows(group, |name| {
                ["Test", "Seen", "Log", "Job", "Run", "Commit"].contains(&name.trim_end_matches('s'))
            });
        }
        None => writer.block(&format!("{}.", summary::title(shared))),
    }
    writer.footer(link, true)
}

struct Writer<'a> {
    shared: &'a Shared,
    selected: &'a [Span],
    detail: Detail,
    text: String,
}

impl Writer<'_> {
    fn report(mut self, link: &str, with_title: bool) -> String {
        let shared = self.shared;
        let mut groups = summary::groups(shared);
        if with_title {
            let title = summary::title(shared);
            self.block(&format!("### {}", if shared.report.groups.is_empty() { title } else { code(&title) }));
        }
        self.note();
        for (rank, group) in groups.by_ref().take(self.detail.described).enumerate() {
            if rank > 0 {
                self.block(&format!("#### {}", code(&group.headline)));
            }
            self.describe(group);
            if rank == 0 {
                self.marked_lines();
            }
        }
        if shared.report.groups.is_empty() {
            self.ending();
            self.marked_lines();
        }
        if self.detail.described > 0 {
            self.others(&groups.collect::<Vec<_>>());
        }
        let names_fingerprint = self.detail.described == 0;
        self.footer(link, names_fingerprint)
    }

    fn describe(&mut self, group: &Group) {
        self.rows(group, |_| true);
        let Some((_, failure)) = group.failures(&self.shared.report.logs).next() else { return };
        let mut lines: Vec<_> = failure.evidence.iter().filter(|line| line.role != Role::Noise).collect();
        lines.sort_by_key(|line| (line.role, line.line.abs_diff(failure.line)));
        self.lines(lines);
        if let Some(fault) = failure.fault {
            // A link can hold any text as its advice, so the sentence is today's own.
            self.block(&format!("**{}:** {}", fault.name(), fault.advice()));
        }
        if let Some(command) = &failure.command {
            self.block("To reproduce:");
            // A cut command reproduces nothing, so it gets more room than a line.
            let command = clip(command, self.detail.chars * self.detail.items);
            let lines = command.lines().enumerate();
            self.fence(
                "console",
                lines.map(|(at, line)| format!("{} {line}", if at == 0 { '$' } else { '>' })).collect(),
            );
        }
    }

    fn rows(&mut self, group: &Group, wanted: impl Fn(&str) -> bool) {
        let mut rows = summary::rows(&self.shared.report, group, self.detail.items);
        rows.retain(|row| wanted(row.name));
        self.list(&rows);
    }

    fn list(&mut self, rows: &[Row]) {
        let rows = rows.iter().map(|row| {
            format!("- **{}:** {}", row.name, row.parts.iter().map(|part| self.part(part)).collect::<String>())
        });
        self.block(&rows.collect::<Vec<_>>().join("\n"));
    }

    fn note(&mut self) {
        let lines = self.shared.view.note.lines().filter(|line| !line.trim().is_empty()).take(self.detail.lines);
        let note: Vec<_> = lines.map(|line| format!("> {}", code(line))).collect();
        self.block(&note.join("\n"));
    }

    fn marked_lines(&mut self) {
        let Shared { report, view, .. } = self.shared;
        let Some(log) = report.logs.get(view.log) else { return };
        let lines: Vec<_> = log.quoted_lines().into_iter().filter(|line| is_among(self.selected, line.line)).collect();
        if !lines.is_empty() && self.detail.lines > 0 {
            self.block("Selected lines:");
            self.lines(lines);
        }
    }

    fn ending(&mut self) {
        let Some(log) = self.shared.report.logs.get(self.shared.view.log) else { return };
        self.list(&summary::job_rows(log));
        self.block(
            &log.notes
                .iter()
                .take(self.detail.items)
                .map(|note| format!("> {}", self.code(note)))
                .collect::<Vec<_>>()
                .join("\n"),
        );
        if !log.ending.is_empty() && self.detail.lines > 0 {
            self.block(&format!("The end of {}:", self.part(&summary::log_name(log))));
            self.lines(log.ending.iter().rev().collect());
        }
    }

    fn others(&mut self, groups: &[&Group]) {
        let (listed, unlisted) = groups.split_at(groups.len().min(self.detail.listed));
        if !listed.is_empty() {
            self.block("#### Other failures");
            let line = |group: &&Group| {
                let occurrences = count(group.occurrences, "occurrence");
                format!(
                    "- {} ({}, {occurrences}, {})",
                    code(&group.headline),
                    group.kind.name(),
                    code(&group.fingerprint)
                )
            };
            self.block(&listed.iter().map(line).collect::<Vec<_>>().join("\n"));
        }
        let more = unlisted.len() as u64 + self.shared.left_out.failures;
        if more > 0 {
            self.block(&format!("Not shown here: {}.", count(more, "more failure")));
        }
    }

    fn footer(self, link: &str, names_fingerprint: bool) -> String {
        let group = summary::groups(self.shared).next().filter(|_| names_fingerprint);
        let fingerprint = group.map(|group| format!(" · Fingerprint {}", code(&group.fingerprint))).unwrap_or_default();
        self.text + &format!("[Open in Faultline]({link}){fingerprint}\n")
    }

    /// The first of `lines` that there is room for, in the order of the log.
    fn lines(&mut self, mut lines: Vec<&Evidence>) {
        let more = lines.len().saturating_sub(self.detail.lines) as u64;
        lines.truncate(self.detail.lines);
        lines.sort_by_key(|line| line.line);
        let width = lines.last().map_or(0, |last| last.line.to_string().len());
        let numbered = lines.iter().map(|line| format!("{:>width$} | {}", line.line, self.short(&line.text)));
        let more = (more > 0).then(|| format!("{:>width$} | ({})", "…", count(more, "more line")));
        self.fence("text", numbered.chain(more).collect());
    }

    fn fence(&mut self, language: &str, lines: Vec<String>) {
        if !lines.is_empty() {
            let body = lines.iter().map(|line| defuse(line.trim_end())).collect::<Vec<_>>().join("\n");
            let fence = "`".repeat(longest_ticks(&body).max(2) + 1);
            self.block(&format!("{fence}{language}\n{body}\n{fence}"));
        }
    }

    fn block(&mut self, block: &str) {
        if !block.is_empty() {
            self.text.extend([block, "\n\n"]);
        }
    }

    fn part(&self, part: &Part) -> String {
        match part {
            Part::Words(words) => words.clone(),
            Part::Linked(name, address) if address.len() <= self.detail.chars * 2 => {
                format!("[{}]({})", self.code(name), utf8_percent_encode(address, UNSAFE_IN_ADDRESS))
            }
            Part::Quoted(text) | Part::Linked(text, _) => self.code(text),
        }
    }

    fn code(&self, text: &str) -> String {
        code(&self.short(text))
    }

    fn short(&self, text: &str) -> String {
        clip(text, self.detail.chars)
    }
}

/// A code span that holds `text` on one line.
pub(super) fn code(text: &str) -> String {
    let text = text.split(['\n', '\r']).map(str::trim).collect::<Vec<_>>().join(" ");
    let text = defuse(if text.trim().is_empty() { "\"\"" } else { text.trim() });
    let ticks = "`".repeat(longest_ticks(&text) + 1);
    let space = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

fn longest_ticks(text: &str) -> usize {
    text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0)
}
