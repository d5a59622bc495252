//! Compares logs with another run: what it has too is demoted, never deleted.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64;

use super::blocks::Blocks;
use super::group::{fingerprints, join_and_choose};
use super::stored::rekey;
use crate::engine::fingerprint::mask;
use crate::engine::text::Line;
use crate::limits::{BASELINE_LINES, LINE_BYTES};
use crate::report::{Baseline, Choice, Failure, Gone, LogReport, Novelty, Outcome, Reason, Role};

/// The lines of a run, without their order, times and ids.
#[derive(Default)]
pub struct Lines {
    shapes: HashSet<u64>,
    blocks: Blocks,
    /// The fingerprints of its logs that came from a link or a file, which an earlier release may have made.
    stored: HashSet<String>,
}

impl Lines {
    /// Takes a log's decoded text, in any chunks.
    pub fn push(&mut self, chunk: &[u8]) {
        self.blocks.push(chunk, |block| learn(&mut self.shapes, block));
    }

    /// Takes the last line, if no line break ends it.
    pub fn end_log(&mut self) {
        self.blocks.finish(|block| learn(&mut self.shapes, block));
    }

    /// Adds the lines of another of the run's logs.
    pub fn absorb(&mut self, other: Self) {
        if self.shapes.is_empty() {
            self.shapes = other.shapes;
        } else {
            self.shapes.extend(other.shapes.into_iter().take(BASELINE_LINES.saturating_sub(self.shapes.len())));
        }
    }

    /// Takes a log of the run that was analysed elsewhere, and keys it by today's rules.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command takes a link as a baseline"))]
    pub fn add_stored(&mut self, log: &mut LogReport) {
        for failure in log.failures.iter_mut().chain(&mut log.tolerated) {
            self.stored.insert(failure.fingerprint.clone());
            rekey(failure);
        }
    }

    /// Whether the run has no line like this raw one.
    pub fn is_new(&self, raw: &[u8]) -> bool {
        shape(raw).is_some_and(|shape| !self.shapes.contains(&shape))
    }
}

fn learn(shapes: &mut HashSet<u64>, block: &[u8]) {
    let room = BASELINE_LINES.saturating_sub(shapes.len());
    block.split(|byte| *byte == b'\n').filter_map(shape).take(room).for_each(|shape| _ = shapes.insert(shape));
}

/// `None` for a blank line.
fn shape(raw: &[u8]) -> Option<u64> {
    let line = Line::new(&raw[..raw.len().min(LINE_BYTES)]);
    let text = line.text().trim_start();
    (!text.is_empty()).then(|| xxh3_64(mask(text).as_bytes()))
}

/// Marks each failure of `logs` as new or shared with the run made of `base` and its `lines`, and ranks the new first.
pub fn compare(logs: &mut [LogReport], base: &[LogReport], lines: &Lines, choices: &[Choice]) -> Baseline {
    let failing = base.iter().any(|log| log.verdict.outcome != Outcome::Passed && !log.failures.is_empty());
    // A run that failed has failures of its own, which only their fingerprints tell from look-alikes.
    let trust_lines = base.iter().all(|log| log.verdict.outcome != Outcome::Failed);
    let merges = merges(logs, base, choices);
    let theirs = with_merged(base.iter().flat_map(|log| log.failures.iter().chain(&log.tolerated)), &merges);

    for log in logs.iter_mut() {
        if lines.shapes.len() >= BASELINE_LINES {
            log.notes.push(format!("Only the baseline's first {BASELINE_LINES} different lines were compared."));
        }
        if log.is_cut {
            log.notes
                .push("The failures that are not listed were not compared with the baseline, and may be new.".into());
        }
        for failure in &mut log.failures {
            let shared = todays(failure).any(|fingerprint| theirs.contains(fingerprint))
                || fingerprints(failure).any(|fingerprint| lines.stored.contains(fingerprint))
                || (trust_lines && has_no_new_line(failure, lines));
            failure.novelty = Some(if shared { Novelty::Shared } else { Novelty::New });
        }
        demote(&mut log.failures);
    }

    let ours = || logs.iter().flat_map(|log| &log.failures);
    let mut seen = with_merged(ours(), &merges);
    seen.extend(ours().flat_map(fingerprints).filter(|fingerprint| lines.stored.contains(*fingerprint)));
    let mut gone = Vec::new();
    for failure in base.iter().flat_map(|log| &log.failures) {
        if !fingerprints(failure).any(|fingerprint| seen.contains(fingerprint)) {
            gone.push(Gone { fingerprint: failure.fingerprint.clone(), headline: failure.headline.clone() });
            seen.extend(with_merged([failure].into_iter(), &merges));
        }
    }
    Baseline { logs: base.iter().map(|log| log.name.clone()).collect(), failing, gone }
}

/// Without those of an earlier release, whose keys may have been too wide to tell two bugs apart.
fn todays(failure: &Failure) -> impl Iterator<Item = &str> {
    failure.test_aliases().map(|alias| alias.fingerprint.as_str()).chain([failure.fingerprint.as_str()])
}

/// The fingerprints of each group that the user's choices make of several, across both runs.
fn merges(logs: &[LogReport], base: &[LogReport], choices: &[Choice]) -> Vec<Vec<String>> {
    if choices.is_empty() {
        return Vec::new();
    }
    let both = [logs, base].concat();
    let groups = join_and_choose(&both, choices).0.into_iter();
    let groups = groups.map(|group| super::distinct(group.failures(&both).map(|(_, it)| it.fingerprint.clone())));
    groups.filter(|fingerprints| fingerprints.len() > 1).collect()
}

fn with_merged<'a>(failures: impl Iterator<Item = &'a Failure>, merges: &'a [Vec<String>]) -> HashSet<&'a str> {
    let mut all: HashSet<&str> = failures.flat_map(todays).collect();
    let met: Vec<_> = merges.iter().filter(|merge| merge.iter().any(|it| all.contains(it.as_str()))).collect();
    all.extend(met.into_iter().flatten().map(String::as_str));
    all
}

/// Whether the baseline has the lines that state the failure, and the verdict of its test if it has one.
fn has_no_new_line(failure: &Failure, lines: &Lines) -> bool {
    let states_it = |role| role == Role::Cause || (role == Role::Runner && !failure.tests.is_empty());
    let mut stated = failure.evidence.iter().filter(|line| states_it(line.role)).peekable();
    stated.peek().is_some() && stated.all(|line| !lines.is_new(line.text.as_bytes()))
}

/// Moves shared failures below the new ones, with a reason whose weight keeps the scores in order.
fn demote(failures: &mut [Failure]) {
    // A log from a link may have been compared before.
    for failure in failures.iter_mut() {
        failure.reasons.retain(|reason| reason.signal != Novelty::Shared.describe());
    }
    let score = |failure: &Failure| failure.reasons.iter().map(|reason| reason.weight).sum::<i32>();
    let spread = failures.iter().map(score).max().unwrap_or(0) - failures.iter().map(score).min().unwrap_or(0);
    for failure in failures.iter_mut().filter(|failure| failure.novelty == Some(Novelty::Shared)) {
        failure.reasons.push(Reason { signal: Novelty::Shared.describe().to_owned(), weight: -spread - 1 });
    }
    failures.sort_by_key(|failure| failure.novelty == Some(Novelty::Shared));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::triage::samples::{failure, log, log_of};

    fn lines(text: &str) -> Lines {
        let mut lines = Lines::default();
        text.as_bytes().chunks(7).for_each(|chunk| lines.push(chunk));
        lines.end_log();
        lines
    }

    fn standing(log: &LogReport) -> Vec<(&str, Novelty)> {
        log.failures.iter().map(|failure| (failure.fingerprint.as_str(), failure.novelty.unwrap())).collect()
    }

    #[test]
    fn ignores_times_ids_colour_and_order() {
        let base = lines("2026-01-02T03:04:05.1234567Z built in 3.2s\r\nimage 3f9c2a7b5d10e846 is ready");
        assert!(!base.is_new(b"image \x1b[1m77aa01bc9d3e2f10\x1b[0m is ready"));
        assert!(!base.is_new(b"2026-02-03T00:00:00.0000000Z built in 41.7s"));
        assert!(!base.is_new(b"  "));
        assert!(base.is_new(b"image 3f9c2a7b5d10e846 is missing"));
    }

    #[test]
    fn demotes_what_a_passing_run_prints_too() {
        let found = vec![failure("noise", 1, "error: no cache after 12.5s"), failure("real", 9, "error: bad schema")];
        let mut logs = [log("red", found)];
        let summary = compare(&mut logs, &[log_of("green", &[])], &lines("error: no cache after 3.1s\n"), &[]);
        assert_eq!(standing(&logs[0]), [("real", Novelty::New), ("noise", Novelty::Shared)]);
        assert!(logs[0].failures[1].reasons[0].weight < 0);
        assert!(!summary.failing);
    }

    #[test]
    fn what_the_user_merged_is_shared_and_not_gone() {
        let mut logs = [log_of("branch", &["renamed", "other"])];
        let merge = Choice::Merge { fingerprints: vec!["old".into(), "renamed".into()] };
        let summary = compare(&mut logs, &[log_of("main", &["old"])], &Lines::default(), &[merge]);
        assert_eq!(standing(&logs[0]), [("other", Novelty::New), ("renamed", Novelty::Shared)]);
        assert_eq!(summary.gone, []);
    }

    #[test]
    fn a_former_fingerprint_counts_only_against_a_stored_run() {
        let novelty = |is_stored: bool| {
            let (mut logs, mut base, mut lines) =
                ([log_of("branch", &["new"])], log_of("main", &["old"]), Lines::default());
            logs[0].failures[0].aliases.push(crate::report::Alias { test: String::new(), fingerprint: "old".into() });
            if is_stored {
                lines.add_stored(&mut base);
            }
            let gone = compare(&mut logs, &[base], &lines, &[]).gone.len();
            (logs[0].failures[0].novelty.unwrap(), gone)
        };
        assert_eq!([false, true].map(novelty), [(Novelty::New, 1), (Novelty::Shared, 0)]);
    }

    #[test]
    fn tells_new_shared_and_gone_against_a_failing_run() {
        let mut main = log_of("main", &["old", "fixed"]);
        main.verdict.outcome = Outcome::Failed;
        let mut logs = [log_of("branch", &["old", "look-alike"])];
        let summary = compare(&mut logs, &[main], &lines("old\nfixed\nlook-alike\n"), &[]);
        assert_eq!(standing(&logs[0]), [("look-alike", Novelty::New), ("old", Novelty::Shared)]);
        assert!(summary.failing);
        assert_eq!(summary.gone, [Gone { fingerprint: "fixed".into(), headline: "fixed".into() }]);
    }
}
