//! Runs rules over a log as it streams. Like dotnet, it reads raw lines: timestamps and colour codes stay in.

use std::collections::VecDeque;
use std::sync::Arc;

use super::read::own_rules;
use super::rules::{Rule, Rules};
use crate::engine::text::Line;
use crate::limits::{MATCHED_CHARS, OWN_RULE_BYTES, RULE_HITS};
use crate::report::format::clip;
use crate::report::{Evidence, Role};
use crate::triage::blocks::Blocks;

const REPORT_ROOTS: [&str; 5] = ["<testsuite", "<test-run", "<test-results", "<assemblies", "<TestRun"];

/// Takes the same decoded chunks as the analyzer. With no rules it only keeps the log's start.
pub struct Scan {
    matcher: Matcher,
    blocks: Blocks,
    /// Where a pasted thread has its own rule.
    head: Vec<u8>,
}

/// Where rules matched in one log.
#[derive(Default)]
pub struct Findings {
    pub(super) given: Matcher,
    /// Of the rules that stand in the log itself.
    pub(super) own: Matcher,
    /// Whether the log is a JUnit, NUnit, xUnit or TRX file.
    pub(super) is_test_report: bool,
}

#[derive(Default)]
pub(super) struct Matcher {
    pub rules: Arc<Rules>,
    /// One for each rule.
    pub progress: Vec<Progress>,
    /// Lines before the text that is being read.
    lines: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// The lines of the first steps, until all have matched in order.
    partial: Vec<Evidence>,
    /// The first match of the whole rule, as dotnet finds it: a line for every step.
    pub first: Option<Vec<Evidence>>,
    /// For each step, the lines that it matches. Empty until one does.
    pub steps: Vec<Hits>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Hits {
    /// The first and the last, in order.
    pub lines: VecDeque<Evidence>,
    count: usize,
}

impl Scan {
    pub fn new(rules: Arc<Rules>) -> Self {
        Self { matcher: Matcher::new(rules), blocks: Blocks::default(), head: Vec::new() }
    }

    pub fn push(&mut self, chunk: &[u8]) {
        self.head.extend_from_slice(&chunk[..chunk.len().min(OWN_RULE_BYTES - self.head.len())]);
        if self.matcher.rules.read_text() {
            self.blocks.push(chunk, |block| self.matcher.read(block));
        }
    }

    pub fn finish(mut self) -> Findings {
        self.blocks.finish(|block| self.matcher.read(block));
        let mut own = Matcher::default();
        if let Some((issues, rest)) = own_rules(&self.head) {
            own = Matcher::new(Arc::new(Rules::new(&issues).0));
            own.read(rest.as_bytes());
        }
        let start = String::from_utf8_lossy(&self.head[..self.head.len().min(1024)]);
        let is_test_report = start.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).starts_with('<')
            && REPORT_ROOTS.iter().any(|root| start.contains(root));
        Findings { given: self.matcher, own, is_test_report }
    }
}

impl Findings {
    /// Whether these are the findings of `rules`.
    pub fn are_of(&self, rules: &Arc<Rules>) -> bool {
        Arc::ptr_eq(&self.given.rules, rules)
    }

    /// The last line of the first hit.
    pub fn first_line(&self) -> Option<u64> {
        self.given.progress.iter().filter_map(|progress| Some(progress.first.as_ref()?.last()?.line)).min()
    }
}

impl Matcher {
    fn new(rules: Arc<Rules>) -> Self {
        Self { progress: vec![Progress::default(); rules.rules.len()], rules, lines: 0 }
    }

    fn read(&mut self, block: &[u8]) {
        let text = std::str::from_utf8(block).map_or_else(|_| String::from_utf8_lossy(block), Into::into);
        let bytes = text.as_bytes();
        let mut done = 0;
        for candidates in self.rules.gate.candidates(&text).chunk_by(|one, next| one.0 == next.0) {
            let start = candidates[0].0;
            self.skip(&bytes[done..start]);
            done = start;
            // To dotnet a lone CR ends a line too, though it does not count as one here.
            for part in text[start..].lines().next().unwrap_or_default().split('\r') {
                for &(_, rule) in candidates {
                    self.progress[rule].advance(&self.rules.rules[rule], self.lines + 1, part);
                }
            }
        }
        self.skip(&bytes[done..]);
    }

    fn skip(&mut self, lines: &[u8]) {
        self.lines += memchr::memchr_iter(b'\n', lines).count() as u64;
    }
}

impl Progress {
    fn advance(&mut self, rule: &Rule, line: u64, raw: &str) {
        let next = self.partial.len();
        for (index, step) in rule.steps.iter().enumerate() {
            let Some(at) = step.find(raw) else { continue };
            let hit = Evidence { line, text: excerpt(raw, at), role: Role::Detail };
            if index == next && self.first.is_none() {
                self.partial.push(hit.clone());
                self.first = (self.partial.len() == rule.steps.len()).then(|| std::mem::take(&mut self.partial));
            }
            self.steps.resize_with(rule.steps.len(), Hits::default);
            self.steps[index].push(hit);
        }
    }
}

impl Hits {
    fn push(&mut self, hit: Evidence) {
        self.count += 1;
        self.lines.push_back(hit);
        if self.lines.len() > RULE_HITS {
            self.lines.remove(RULE_HITS / 2);
        }
    }

    pub fn has_dropped(&self) -> bool {
        self.count > self.lines.len()
    }
}

/// The line as shown, or of a long one the part around `at`.
fn excerpt(raw: &str, at: usize) -> String {
    let start = if at < MATCHED_CHARS / 2 { 0 } else { raw.floor_char_boundary(at - MATCHED_CHARS / 4) };
    let part = &raw[start..raw.floor_char_boundary(start + 4 * MATCHED_CHARS)];
    let text = clip(Line::new(part.as_bytes()).shown(), MATCHED_CHARS);
    if start == 0 { text } else { format!("…{text}") }
}
