//! Puts the cause that the user has chosen first among a log's failures.

use crate::report::{Confidence, Failure, LogReport, Occurrence, Span};

/// `made` is the failure that the lines of `span` state by themselves. If the log lists one there already, that one is
/// promoted, with its fingerprint and its other occurrences.
pub fn promote(log: &mut LogReport, span: Span, made: &Failure) {
    let is_there = |occurrence: &Occurrence| {
        let is_within = occurrence.span.contains(span.first) && occurrence.span.contains(span.last);
        is_within || occurrence.copies.iter().chain([&occurrence.line]).any(|&line| span.contains(line))
    };
    let take = |failures: &mut Vec<Failure>| {
        let at_the_lines = failures.iter().position(|failure| failure.occurrences.iter().any(is_there));
        let alike = || failures.iter().position(|failure| failure.fingerprint == made.fingerprint);
        at_the_lines.or_else(alike).map(|index| failures.remove(index))
    };
    let failure = take(&mut log.failures).or_else(|| take(&mut log.tolerated)).unwrap_or_else(|| made.clone());
    log.failures.insert(0, Failure { confidence: Confidence::Chosen, tolerance: None, ..failure });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{analyze, choose_cause};

    const LOG: &str = "the licence server said no\nsrc/a.c:1:1: error: expected ';'\n\
        Traceback (most recent call last):\n  File \"cart.py\", line 7, in total\n    check()\nKeyError: 'total'\n";

    fn choose(line: u64) -> Vec<(String, Confidence)> {
        let mut log = analyze("", LOG.as_bytes());
        let made = choose_cause(&[(line, LOG.lines().nth(line as usize - 1).unwrap().as_bytes())]).unwrap();
        promote(&mut log, Span::line(line), &made);
        log.failures.into_iter().map(|failure| (failure.fingerprint, failure.confidence)).collect()
    }

    #[test]
    fn any_line_of_a_listed_failure_promotes_it_and_another_line_makes_a_new_one() {
        let found = analyze("", LOG.as_bytes()).failures;
        let listed = found.iter().find(|failure| failure.line == 6).unwrap();
        for line in [4, 6] {
            assert_eq!((choose(line).len(), &choose(line)[0]), (2, &(listed.fingerprint.clone(), Confidence::Chosen)));
        }
        assert_eq!((choose(1).len(), choose(1)[0].1), (3, Confidence::Chosen));
    }
}
