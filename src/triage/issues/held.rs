//! What one post of an issue holds: logs, Faultline links, fingerprints and rules.

use serde::{Deserialize, Serialize};

use crate::engine::text::Decoder;
use crate::engine::{Options, analyze_with};
use crate::limits::ISSUE_FAILURES;
use crate::link;
use crate::report::{Confidence, Failure, KnownIssue, LogReport, Role, Tolerance};
use crate::triage::known::read_usable;
use crate::triage::stored::rekey;

/// In this very case: `errorMessage` is what many programs call their own.
const RULE_KEYS: [&str; 3] = ["\"ErrorMessage\"", "\"ErrorPattern\"", "\"Fingerprints\""];
const HASH_DIGITS: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Held {
    pub(super) failures: Vec<Failure>,
    /// Those that the text quotes. Any release may have made them.
    pub(super) fingerprints: Vec<String>,
    pub(super) rules: Vec<KnownIssue>,
    pub(super) problems: Vec<String>,
}

impl Held {
    pub fn of(text: &str, options: &Options) -> Self {
        let mut held = Self { fingerprints: fingerprints(text).map(str::to_owned).collect(), ..Self::default() };
        let has_rule = |text: &str| RULE_KEYS.iter().any(|key| text.contains(key));
        if has_rule(text) {
            (held.rules, held.problems) = read_usable(text).unwrap_or_else(|problem| (Vec::new(), vec![problem]));
        }
        let is_outside_link = |letter: char| letter.is_whitespace() || "()<>\"[]".contains(letter);
        for shared in text.split(is_outside_link).filter_map(|word| link::decode(word).ok()) {
            for mut failure in shared.report.logs.into_iter().flat_map(|log| log.failures) {
                rekey(&mut failure);
                held.fingerprints.push(failure.fingerprint.clone());
                held.add(failure);
            }
        }
        // Each block is read as it would be if it were pasted alone, so that it gets the same fingerprints.
        let (blocks, rest) = code_blocks(text);
        for block in blocks.iter().filter(|block| held.rules.is_empty() || !has_rule(block)).collect::<Vec<_>>() {
            held.add_log(analyze(block, options), true);
        }
        if !rest.trim().is_empty() {
            held.add_log(analyze(&rest, options), held.is_empty());
        }
        held
    }

    pub(super) fn is_empty(&self) -> bool {
        self.failures.is_empty() && self.fingerprints.is_empty() && self.rules.is_empty() && self.problems.is_empty()
    }

    /// A guess that is only an alternative is not what the issue is about.
    fn add_log(&mut self, log: LogReport, may_guess: bool) {
        let flaky = log.tolerated.into_iter().filter(|failure| failure.tolerance == Some(Tolerance::Flaky));
        for (rank, failure) in log.failures.into_iter().chain(flaky).take(ISSUE_FAILURES).enumerate() {
            if failure.confidence != Confidence::Guessed || (rank == 0 && may_guess) {
                self.add(failure);
            }
        }
    }

    /// Keeps what it takes to show the failure in a line, and to key it again.
    fn add(&mut self, mut failure: Failure) {
        failure.evidence.retain(|line| line.role == Role::Cause);
        failure.occurrences.truncate(1);
        failure.key.retain(|part| part.ignored.is_none());
        let (known, matches, duplicates, reasons) = Default::default();
        self.failures.push(Failure { known, matches, duplicates, reasons, novelty: None, tolerance: None, ..failure });
    }
}

/// Decoding also takes the text out of JSON records and test reports.
fn analyze(text: &str, options: &Options) -> LogReport {
    let mut bytes = text.as_bytes().to_vec();
    Decoder::default().decode(&mut bytes, true).map(|_| analyze_with("", &bytes, options)).unwrap_or_default()
}

fn fingerprints(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').filter(|word| {
        word.split_once('-').is_some_and(|(scheme, hash)| {
            scheme.parse::<u8>().is_ok() && hash.len() == HASH_DIGITS && hash.bytes().all(|it| it.is_ascii_hexdigit())
        })
    })
}

/// The content of each fenced block of Markdown, and the text around them. A fence that is never closed runs to the end.
fn code_blocks(text: &str) -> (Vec<String>, String) {
    let (mut blocks, mut rest, mut open) = (Vec::<String>::new(), String::new(), None::<(&str, usize)>);
    for line in text.split_inclusive('\n') {
        let trimmed = line.trim();
        let mark = trimmed.chars().next().filter(|mark| matches!(mark, '`' | '~')).unwrap_or('`');
        let (marks, info) = trimmed.split_at(trimmed.len() - trimmed.trim_start_matches(mark).len());
        let indent = line.len() - line.trim_start_matches(' ').len();
        match (open, blocks.last_mut()) {
            (Some((fence, margin)), _) if marks.starts_with(fence) && info.is_empty() && indent < margin + 4 => {
                open = None
            }
            (Some((_, margin)), Some(block)) => block.push_str(&line[indent.min(margin)..]),
            // With more than a language's name after it, the log starts on the fence's own line.
            _ if marks.len() >= 3 && !info.contains(['`', '^']) && !(mark == '~' && indent > 3) => {
                open = Some((marks, indent));
                blocks.push(if info.trim().contains(' ') { format!("{info}\n") } else { String::new() });
            }
            _ => rest.push_str(line),
        }
    }
    (blocks, rest)
}
