//! Finds, in one pass over many lines, which rules are worth trying on which.
//!
//! One pattern for all steps is the fastest way for a few. For hundreds, its automaton outgrows any cache, so each step
//! is then known by a piece of text that it cannot match without.

use std::collections::HashMap;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

use super::dialect::{Scope, translate};
use super::rules::Rule;
use crate::limits::{RULES_GATE_BYTES, RULES_GATE_STEPS};

/// Shorter pieces stand in most lines.
const PIECE_BYTES: usize = 3;

#[derive(Default)]
pub(super) struct Gate {
    /// Finds the pieces, and for each the rules that need it.
    pieces: Option<(NFA, Vec<Vec<usize>>)>,
    /// The rules with a step that has no piece.
    others: Vec<usize>,
    /// Matches wherever such a step does. `None` if it would be too large.
    pattern: Option<Regex>,
}

impl Gate {
    pub fn new(rules: &[Rule]) -> Self {
        let steps = rules.iter().map(|rule| rule.steps.len()).sum::<usize>();
        Self::with_pieces(rules, steps > RULES_GATE_STEPS)
    }

    /// One that lets every line through.
    #[cfg(test)]
    pub fn open(rules: &[Rule]) -> Self {
        Self { others: (0..rules.len()).collect(), ..Self::default() }
    }

    pub fn with_pieces(rules: &[Rule], use_pieces: bool) -> Self {
        let mut steps = Vec::new();
        for (index, Rule { issue, .. }) in rules.iter().enumerate() {
            for step in issue.steps() {
                let pattern = match issue.patterns.is_empty() {
                    true => regex::escape(step),
                    false => translate(step, Scope::Block).unwrap_or_default(),
                };
                steps.push((index, if use_pieces { needed_pieces(&pattern) } else { Vec::new() }, pattern));
            }
        }
        let mut uses: HashMap<&[u8], usize> = HashMap::new();
        steps.iter().flat_map(|(_, pieces, _)| pieces).for_each(|piece| *uses.entry(piece).or_default() += 1);

        let (mut gate, mut patterns, mut needs) = (Self::default(), Vec::new(), HashMap::<&[u8], Vec<usize>>::new());
        for (rule, pieces, pattern) in &steps {
            // A piece that many steps share would wake them all.
            match pieces.iter().min_by_key(|piece| (uses[piece.as_slice()], usize::MAX - piece.len())) {
                Some(piece) => needs.entry(piece).or_default().push(*rule),
                None => {
                    gate.others.push(*rule);
                    patterns.push(pattern.as_str());
                }
            }
        }
        gate.others.dedup();
        let mut pattern = RegexBuilder::new(&patterns.join("|"));
        gate.pattern = pattern.size_limit(RULES_GATE_BYTES).dfa_size_limit(RULES_GATE_BYTES).build().ok();
        let (pieces, needs): (Vec<_>, Vec<_>) = needs.into_iter().unzip();
        let finder = || NFA::builder().prefilter(false).ascii_case_insensitive(true).build(&pieces);
        gate.pieces = (!pieces.is_empty()).then(|| (finder().expect("a file of rules is far below its limits"), needs));
        gate
    }

    /// Each line of `text` that a rule may match, as the place where the line starts, with that rule. In order.
    pub fn candidates(&self, text: &str) -> Vec<(usize, usize)> {
        let bytes = text.as_bytes();
        let line_end = |at: usize| memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end + 1);
        let line_start = |at: usize| memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);
        let mut found = Vec::new();

        let mut done = if self.others.is_empty() { bytes.len() } else { 0 };
        while done < bytes.len() {
            let Some(hit) = self.pattern.as_ref().map_or(Some(done..done), |it| Some(it.find_at(text, done)?.range()))
            else {
                break;
            };
            let (mut start, end) = (line_start(hit.start), line_end(hit.end));
            while start < end {
                found.extend(self.others.iter().map(|&rule| (start, rule)));
                start = line_end(start);
            }
            done = end;
        }
        if let Some((finder, needs)) = &self.pieces {
            let (mut line, mut last_lines) = (0..0, vec![usize::MAX; needs.len()]);
            for hit in finder.try_find_overlapping_iter(text.into()).expect("the pieces may overlap") {
                if !line.contains(&hit.start()) {
                    line = line_start(hit.start())..line_end(hit.start());
                }
                if std::mem::replace(&mut last_lines[hit.pattern()], line.start) != line.start {
                    found.extend(needs[hit.pattern()].iter().map(|&rule| (line.start, rule)));
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The runs of ASCII that every match of a translated pattern holds, in lower case.
fn needed_pieces(pattern: &str) -> Vec<Vec<u8>> {
    fn collect(hir: &Hir, pieces: &mut Vec<Vec<u8>>) {
        match hir.kind() {
            HirKind::Literal(text) => {
                let runs = text.0.split(|byte| !byte.is_ascii()).filter(|run| run.len() >= PIECE_BYTES);
                pieces.extend(runs.map(<[u8]>::to_ascii_lowercase));
            }
            HirKind::Concat(parts) => parts.iter().for_each(|part| collect(part, pieces)),
            HirKind::Capture(group) => collect(&group.sub, pieces),
            HirKind::Repetition(repeated) if repeated.min > 0 => collect(&repeated.sub, pieces),
            _ => {}
        }
    }
    // Where case is ignored, each letter parses as a class.
    let exact = pattern.strip_prefix("(?i:").map_or_else(|| pattern.to_owned(), |rest| format!("(?:{rest}"));
    let mut pieces = Vec::new();
    regex_syntax::parse(&exact).iter().for_each(|hir| collect(hir, &mut pieces));
    pieces
}
