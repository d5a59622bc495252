//! Some of a report's pieces, put together again as a smaller report that counts what it leaves out.

use std::cell::LazyCell;

use super::lines::is_among;
use super::pieces::{Piece, Place, Tier};
use crate::engine::fingerprint;
use crate::limits::LINK_TEXT_CHARS;
use crate::link;
use crate::report::format::clip;
use crate::report::{
    Baseline, Bookmark, Cause, Choice, Evidence, Failure, Frame, Group, KnownMatch, LeftOut, LogReport, Member,
    Occurrence, Report, Shared, Span, View,
};

/// What to take from a report.
pub(super) struct Plan {
    logs: Taken<LogPlan>,
    /// The most characters of one text. Lists that are no pieces of their own shrink with it.
    text_chars: usize,
}

#[derive(Default)]
struct LogPlan {
    failures: Taken<FailurePlan>,
    tolerated: Taken<FailurePlan>,
    excerpt: Taken<()>,
    ending: Taken<()>,
    facts: bool,
    steps: bool,
}

#[derive(Default)]
struct FailurePlan {
    evidence: Taken<()>,
    listed: usize,
    reasons: bool,
    frames: bool,
}

/// Which items of a list are taken, and what of each.
#[derive(Default)]
struct Taken<T>(Vec<Option<T>>);

impl<T: Default> Taken<T> {
    fn take(&mut self, index: usize) -> &mut T {
        self.0.resize_with(self.0.len().max(index + 1), || None);
        self.0[index].get_or_insert_default()
    }

    fn of<'a, Item>(&'a self, list: &'a [Item]) -> impl Iterator<Item = (&'a Item, &'a T)> {
        list.iter().zip(&self.0).filter_map(|(item, plan)| Some((item, plan.as_ref()?)))
    }

    /// An item's index among those that are taken, and its plan.
    fn find(&self, index: usize) -> Option<(usize, &T)> {
        let plan = self.0.get(index)?.as_ref()?;
        Some((self.0[..index].iter().flatten().count(), plan))
    }
}

/// Tests and occurrences that come with a failure before any piece adds more.
const FIRST_FEW: usize = 4;

/// A list that is no piece of its own may have one item for this many characters that a text may have.
const CHARS_PER_ITEM: usize = 16;

impl Plan {
    pub fn new(pieces: &[(Tier, Piece)], text_chars: usize) -> Self {
        let mut plan = Self { logs: Taken::default(), text_chars };
        for &(_, piece) in pieces {
            match piece {
                Piece::Log(log) => _ = plan.logs.take(log),
                Piece::Failure(place) => _ = plan.failure(place),
                Piece::Evidence(place, index) => _ = plan.failure(place).evidence.take(index),
                Piece::Lists(place, count) => {
                    let failure = plan.failure(place);
                    failure.listed = failure.listed.max(count);
                }
                Piece::Reasons(place) => plan.failure(place).reasons = true,
                Piece::Frames(place) => plan.failure(place).frames = true,
                Piece::Excerpt(log, index) => _ = plan.logs.take(log).excerpt.take(index),
                Piece::Ending(log, index) => _ = plan.logs.take(log).ending.take(index),
                Piece::Facts(log) => plan.logs.take(log).facts = true,
                Piece::Steps(log) => plan.logs.take(log).steps = true,
            }
        }
        plan
    }

    fn failure(&mut self, place: Place) -> &mut FailurePlan {
        let log = self.logs.take(place.log);
        if place.tolerated { &mut log.tolerated } else { &mut log.failures }.take(place.index)
    }

    /// The first items of a list that is no piece of its own.
    fn some<T: Clone>(&self, list: &[T]) -> Vec<T> {
        first(list, (self.text_chars / CHARS_PER_ITEM).max(1))
    }

    /// The planned parts of `shared`, with their texts still whole.
    pub fn apply(&self, shared: &Shared, selected: &[Span]) -> Shared {
        let (report, view, mut left_out) = (&shared.report, &shared.view, shared.left_out);
        let logs: Vec<_> =
            self.logs.of(&report.logs).map(|(log, plan)| self.take_log(log, plan, &mut left_out)).collect();
        let groups = self.take_groups(report, &logs);
        let tolerated = |logs: &[LogReport]| logs.iter().map(|log| log.tolerated.len()).sum::<usize>();
        left_out.logs += (report.logs.len() - logs.len()) as u64;
        left_out.failures += (report.groups.len() - groups.len()) as u64;
        left_out.tolerated += (tolerated(&report.logs) - tolerated(&logs)) as u64;

        let kept_view = self.take_view(view, &logs, &groups);
        // A link that is shared again has counted these before.
        let missing = marked_count(view, selected) - marked_lines_held(&kept_view, selected, &logs);
        left_out.marked_lines = left_out.marked_lines.max(missing);

        let choices: Vec<_> = report.choices.iter().filter(|choice| bears_on(choice, &logs)).cloned().collect();
        let baseline = report.baseline.as_ref().map(|baseline| Baseline {
            logs: first(&self.some(&baseline.logs), FIRST_FEW),
            gone: first(&self.some(&baseline.gone), FIRST_FEW),
            ..baseline.clone()
        });
        let report = Report { logs, groups, choices: self.some(&choices), baseline, ..Report::default() };
        Shared { report, view: kept_view, left_out }
    }

    /// Cuts long texts. It comes after masking, which would not know half a secret.
    pub fn cut(&self, mut shared: Shared) -> Shared {
        let fits = |address: &String| address.chars().count() <= self.text_chars;
        for log in &mut shared.report.logs {
            log.source.take_if(|source| !fits(source));
        }
        let mut long_texts = 0;
        link::each_text(&mut shared, |text| {
            let clipped = clip(text, self.text_chars);
            long_texts += u64::from(clipped != *text);
            *text = clipped;
        });
        shared.left_out.long_texts += long_texts;
        shared
    }

    fn take_log(&self, log: &LogReport, plan: &LogPlan, left_out: &mut LeftOut) -> LogReport {
        let mut failures = |plan: &Taken<FailurePlan>, failures| {
            plan.of(failures).map(|(failure, plan)| self.take_failure(failure, plan, left_out)).collect()
        };
        let mut taken = LogReport {
            failures: failures(&plan.failures, &log.failures),
            tolerated: failures(&plan.tolerated, &log.tolerated),
            name: log.name.clone(),
            source: log.source.clone(),
            lines: log.lines,
            bytes: log.bytes,
            digest: log.digest.clone(),
            verdict: log.verdict.clone(),
            started: log.started,
            is_cut: log.is_cut,
            notes: self.some(&log.notes),
            matches: self.take_matches(&log.matches),
            ending: pick(&log.ending, &plan.ending),
            facts: if plan.facts { log.facts.clone() } else { Vec::new() },
            steps: if plan.steps { log.steps.clone() } else { Vec::new() },
            ..LogReport::default()
        };
        let quoted: Vec<_> = taken.quoted_lines().iter().map(|quoted| quoted.line).collect();
        taken.excerpt = pick(&log.excerpt, &plan.excerpt);
        taken.excerpt.retain(|line| quoted.binary_search(&line.line).is_err());
        taken
    }

    fn take_failure(&self, failure: &Failure, plan: &FailurePlan, left_out: &mut LeftOut) -> Failure {
        let listed = plan.listed.max(self.some(&[(); FIRST_FEW]).len());
        let occurrences = failure.occurrences.iter().take(listed).map(|occurrence| Occurrence {
            copies: first(&occurrence.copies, listed),
            test: occurrence.test.clone(),
            ..*occurrence
        });
        let frames = &failure.cause.frames;
        let taken = Failure {
            tests: first(&failure.tests, listed),
            occurrences: occurrences.collect(),
            evidence: pick(&failure.evidence, &plan.evidence),
            reasons: if plan.reasons { failure.reasons.clone() } else { Vec::new() },
            cause: Cause {
                frames: if plan.frames { frames.clone() } else { self.some(keyed_frames(&failure.cause)) },
                ..failure.cause.clone()
            },
            key: self.some(&failure.key),
            aliases: first(&failure.aliases, listed),
            known: self.some(&failure.known),
            duplicates: first(&self.some(&failure.duplicates), FIRST_FEW),
            matches: self.take_matches(&failure.matches),
            ..failure.clone()
        };
        left_out.tests += (failure.tests.len() - taken.tests.len()) as u64;
        left_out.occurrences += (failure.occurrences.len() - taken.occurrences.len()) as u64;
        left_out.lines += (failure.evidence.len() - taken.evidence.len()) as u64;
        taken
    }

    fn take_matches(&self, matches: &[KnownMatch]) -> Vec<KnownMatch> {
        let mut matches = self.some(matches);
        matches.iter_mut().for_each(|known| known.lines.truncate(FIRST_FEW));
        matches
    }

    /// A group keeps its count of occurrences, even of those in logs that are left out.
    fn take_groups(&self, report: &Report, logs: &[LogReport]) -> Vec<Group> {
        let renumber = |member: &Member| {
            let (log, plan) = self.logs.find(member.log)?;
            Some(Member { log, failure: plan.failures.find(member.failure)?.0 })
        };
        let mut groups = Vec::new();
        for group in &report.groups {
            let members: Vec<_> = group.members.iter().filter_map(renumber).collect();
            if !members.is_empty() {
                let holds = |name: &&String| members.iter().any(|member| logs[member.log].name == **name);
                let names = group.logs.iter().filter(holds).cloned().collect();
                groups.push(Group { logs: names, members, traits: self.some(&group.traits), ..group.clone() });
            }
        }
        let fingerprints: Vec<_> = groups.iter().map(|group| group.fingerprint.clone()).collect();
        groups.iter_mut().for_each(|group| group.near.retain(|near| fingerprints.contains(&near.fingerprint)));
        groups
    }

    fn take_view(&self, view: &View, logs: &[LogReport], groups: &[Group]) -> View {
        let renumber = |log| self.logs.find(log).map(|(log, _)| log).filter(|&log| log < logs.len());
        let bookmarks = view.bookmarks.iter().filter_map(|mark| Some(Bookmark { log: renumber(mark.log)?, ..*mark }));
        let log = renumber(view.log).unwrap_or_default();
        let chosen = groups.iter().find(|group| Some(&group.fingerprint) == view.failure.as_ref());
        let member = chosen.and_then(|group| group.members.iter().find(|member| member.log == log)?.find(logs));
        let is_listed = member.is_some_and(|(_, failure)| view.occurrence < failure.occurrences.len());
        View {
            log,
            occurrence: if is_listed { view.occurrence } else { 0 },
            bookmarks: self.some(&bookmarks.collect::<Vec<_>>()),
            filters: self.some(&view.filters),
            ..view.clone()
        }
    }
}

/// The first few frames, as many as it takes to key the cause again.
fn keyed_frames(cause: &Cause) -> &[Frame] {
    let fingerprint =
        |frames: &[Frame]| fingerprint::of(&fingerprint::key(&Cause { frames: frames.to_vec(), ..cause.clone() }));
    let whole = LazyCell::new(|| fingerprint(&cause.frames));
    let mut starts = (FIRST_FEW..cause.frames.len().min(LINK_TEXT_CHARS / CHARS_PER_ITEM))
        .step_by(2)
        .map(|count| &cause.frames[..count]);
    starts.find(|start| fingerprint(start) == *whole).unwrap_or(&cause.frames)
}

fn bears_on(choice: &Choice, logs: &[LogReport]) -> bool {
    let fingerprints = match choice {
        Choice::Merge { fingerprints } => fingerprints.as_slice(),
        Choice::Split { fingerprint, .. } => std::slice::from_ref(fingerprint),
    };
    logs.iter().flat_map(|log| &log.failures).any(|failure| fingerprints.contains(&failure.fingerprint))
}

fn marked_count(view: &View, selected: &[Span]) -> u64 {
    let bookmarks = view.bookmarks.iter().filter(|mark| mark.log != view.log || !is_among(selected, mark.line));
    selected.iter().map(|span| span.last - span.first + 1).sum::<u64>() + bookmarks.count() as u64
}

fn marked_lines_held(view: &View, selected: &[Span], logs: &[LogReport]) -> u64 {
    let is_marked =
        |log, line| log == view.log && is_among(selected, line) || view.bookmarks.contains(&Bookmark { log, line });
    let held = |(index, log): (usize, &LogReport)| {
        log.quoted_lines().iter().filter(|quoted| is_marked(index, quoted.line)).count() as u64
    };
    logs.iter().enumerate().map(held).sum()
}

fn first<T: Clone>(list: &[T], count: usize) -> Vec<T> {
    list[..count.min(list.len())].to_vec()
}

fn pick(lines: &[Evidence], taken: &Taken<()>) -> Vec<Evidence> {
    taken.of(lines).map(|(line, ())| line.clone()).collect()
}
