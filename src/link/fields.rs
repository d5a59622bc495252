//! The number of each field in links and saved files. A field that is listed here is also masked before it is shared.
//!
//! Stored links rely on these numbers: give a new field the next one (up to 63), and never change or reuse any.

use super::Error;
use super::wire::{Field, Hash, Line, Plain, Reader, Record, Value, Visit, Writer, records, shape, variants};
use crate::report::*;

records! {
    Shared { 1 => report, 2 => view, 3 => left_out }
    LeftOut {
        1 => logs, 2 => failures, 3 => tolerated, 4 => occurrences, 5 => tests, 6 => lines, 7 => marked_lines,
        8 => long_texts,
    }

    Report { 1 => logs, 2 => groups, 3 => choices, 4 => baseline; version }
    LogReport {
        1 => name, 2 => source, 3 => lines, 4 => bytes, 5 => digest as Hash, 6 => verdict, 7 => failures,
        8 => tolerated, 9 => steps, 10 => ending, 11 => notes, 12 => started, 13 => facts, 14 => matches,
        15 => excerpt, 16 => is_cut,
    }
    Verdict { 1 => outcome, 2 => evidence }
    Step { 1 => name, 2 => span, 3 => outcome, 4 => duration_ms }
    Fact { 1 => name, 2 => value }
    Span { 1 => first as Line, 2 => last as Line }
    Evidence { 1 => line as Line, 2 => role, 3 => text }

    Failure {
        1 => fingerprint as Hash, 2 => headline, 3 => line as Line, 4 => kind, 5 => tests, 6 => occurrences,
        7 => evidence, 8 => cause, 9 => key, 10 => aliases, 11 => confidence, 12 => reasons, 13 => command,
        14 => step, 15 => tolerance, 16 => known, 17 => matches, 18 => novelty, 19 => fault, 20 => advice,
        21 => duplicates,
    }
    Occurrence { 1 => line as Line, 2 => span, 3 => copies as Line, 4 => test }
    Cause {
        1 => kind, 2 => tool, 3 => class, 4 => message, 5 => expression, 6 => expected, 7 => actual, 8 => location,
        9 => frames, 10 => test, 11 => incidental,
    }
    Location { 1 => file, 2 => line, 3 => column }
    Frame { 1 => function, 2 => location }
    KeyPart { 1 => role, 2 => text, 3 => ignored }
    Alias { 1 => test, 2 => fingerprint as Hash }
    Reason { 1 => signal, 2 => weight }

    Group {
        1 => fingerprint as Hash, 2 => headline, 3 => logs, 4 => occurrences, 5 => kind, 6 => members, 7 => traits,
        8 => near,
    }
    Member { 1 => log, 2 => failure }
    Trait { 1 => name, 2 => value, 3 => spared }
    NearMatch { 1 => fingerprint as Hash, 2 => reason }
    FlatChoice { 1 => merge as Hash, 2 => split as Hash, 3 => digests as Hash }
    KnownMatch { 1 => label, 2 => url, 3 => lines, 4 => hits, 5 => own }
    Duplicate { 1 => number, 2 => title, 3 => url, 4 => state, 5 => closeness, 6 => differences }
    HitCounts { 1 => day, 2 => week, 3 => month }
    Baseline { 1 => logs, 2 => failing, 3 => gone }
    Gone { 1 => fingerprint as Hash, 2 => headline }

    View {
        1 => log, 2 => failure as Hash, 3 => occurrence, 4 => selection, 5 => bookmarks, 6 => filters, 7 => context,
        8 => note,
    }
    Bookmark { 1 => log, 2 => line as Line }
    Filter { 1 => pattern, 2 => exclude }
    Pattern { 1 => text, 2 => regex, 3 => match_case }
}

variants! {
    Kind {
        0 => Unknown, 1 => Crash, 2 => Assertion, 3 => Exception, 4 => Test, 5 => Build, 6 => Lint, 7 => Dependency,
        8 => Infrastructure, 9 => Timeout,
    }
    Role { 0 => Detail, 1 => Cause, 2 => Runner, 3 => Frame, 4 => Command, 5 => Context, 6 => Noise }
    Confidence { 0 => Parsed, 1 => Inferred, 2 => Guessed, 3 => Chosen }
    Tolerance { 0 => PassingJob, 1 => PassingStep, 2 => PassingTest, 3 => Flaky }
    Outcome { 0 => Unknown, 1 => Passed, 2 => Failed }
    Fault { 0 => Configuration, 1 => Network, 2 => Permission, 3 => Disk, 4 => Memory }
    IssueState { 0 => Open, 1 => Closed }
    Closeness { 0 => Near, 1 => Same }
    Novelty { 0 => New, 1 => Shared }
}

/// A [`Choice`] as a record.
#[derive(Default)]
struct FlatChoice {
    merge: Vec<String>,
    split: Option<String>,
    digests: Vec<String>,
}

impl Value<Plain> for Choice {
    const SHAPE: u8 = shape::RECORD;

    fn write(&self, writer: &mut Writer) {
        writer.record(&match self.clone() {
            Self::Merge { fingerprints } => FlatChoice { merge: fingerprints, ..FlatChoice::default() },
            Self::Split { fingerprint, digests } => FlatChoice { merge: Vec::new(), split: Some(fingerprint), digests },
        });
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(match reader.record()? {
            FlatChoice { split: Some(fingerprint), digests, .. } => Self::Split { fingerprint, digests },
            FlatChoice { merge, .. } => Self::Merge { fingerprints: merge },
        })
    }
}
