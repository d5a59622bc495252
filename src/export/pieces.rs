//! A report taken apart into pieces, the most useful first. A link holds as many as fit.

use super::lines::is_among;
use super::summary;
use crate::report::{Failure, LogReport, Member, Role, Shared, Span};

/// Where a failure is in a report.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub log: usize,
    pub tolerated: bool,
    pub index: usize,
}

impl From<Member> for Place {
    fn from(member: Member) -> Self {
        Self { log: member.log, tolerated: false, index: member.failure }
    }
}

/// A piece brings along the failure and the log that it is part of.
#[derive(Clone, Copy, Debug)]
pub(super) enum Piece {
    /// A log's name, address and verdict.
    Log(usize),
    /// A failure's headline, cause and key, with its first few tests and occurrences.
    Failure(Place),
    /// The line of a failure's evidence with this index.
    Evidence(Place, usize),
    /// This many of a failure's tests and occurrences.
    Lists(Place, usize),
    /// Why a failure ranks where it does.
    Reasons(Place),
    /// The frames of a failure's cause beyond those that its key names.
    Frames(Place),
    /// Of a log, the line of its excerpt or its ending with this index.
    Excerpt(usize, usize),
    Ending(usize, usize),
    Facts(usize),
    Steps(usize),
}

/// From the most useful to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tier {
    /// The chosen failure, and the lines that state it.
    Answer,
    /// The lines that the sender selected or bookmarked.
    Marked,
    /// Enough of the chosen failure's evidence to believe it.
    Proof,
    /// The next few failures, and the chosen one in a few more logs.
    Neighbours,
    /// The rest of what tells about the chosen failure.
    Depth,
    /// Every other failure, with the line that states it.
    Breadth,
    /// Each failure in every log that has it, and the other logs.
    Repeats,
    /// The other failures' evidence.
    Evidence,
    Tolerated,
    /// What a reader can do without: context, frames of the runtime, steps.
    Extra,
}

/// How many failures count as the next few.
const NEIGHBOURS: usize = 4;

/// The pieces of `shared`, in the order in which to take them. The first is always there.
pub(super) fn pieces(shared: &Shared, selected: &[Span]) -> Vec<(Tier, Piece)> {
    let Shared { report, view, .. } = shared;
    let mut list = List::default();
    list.add(Tier::Answer, 0, Piece::Log(view.log));
    for (rank, group) in summary::groups(shared).enumerate() {
        let in_view = group.members.iter().find(|member| rank == 0 && member.log == view.log);
        for (order, member) in group.members.iter().enumerate() {
            let Some((_, failure)) = member.find(&report.logs) else { continue };
            // The first member gives the group its headline.
            let leads = order == 0 || in_view == Some(member);
            let tier = match (rank, leads) {
                (0, true) => Tier::Answer,
                (0, false) if order <= NEIGHBOURS => Tier::Neighbours,
                (1..=NEIGHBOURS, true) => Tier::Neighbours,
                (_, true) => Tier::Breadth,
                (_, false) => Tier::Repeats,
            };
            list.add_failure(tier, (*member).into(), failure);
            if in_view == Some(member) {
                list.add(Tier::Proof, 2, Piece::Lists((*member).into(), view.occurrence.saturating_add(1)));
            }
        }
    }
    for (index, log) in report.logs.iter().enumerate() {
        list.add_log(shared, selected, index, log);
    }
    list.0.sort_by_key(|&(tier, order, _)| (tier, order));
    list.0.into_iter().map(|(tier, _, piece)| (tier, piece)).collect()
}

/// Within a tier, pieces go by a number, and then as they were added.
#[derive(Default)]
struct List(Vec<(Tier, u64, Piece)>);

impl List {
    fn add(&mut self, tier: Tier, order: u64, piece: Piece) {
        self.0.push((tier, order, piece));
    }

    fn add_failure(&mut self, tier: Tier, place: Place, failure: &Failure) {
        let is_chosen = tier == Tier::Answer;
        let (proof, depth) = match tier {
            Tier::Answer => (Tier::Proof, Tier::Depth),
            Tier::Tolerated => (Tier::Tolerated, Tier::Extra),
            _ => (Tier::Evidence, Tier::Evidence),
        };
        self.add(tier, 0, Piece::Failure(place));
        let telling = failure.evidence.iter().filter(|line| matches!(line.role, Role::Cause | Role::Frame));
        let telling: Vec<_> = telling.map(|line| line.line).collect();
        let mut seen = [0; Role::Noise as usize + 1];
        for (index, evidence) in failure.evidence.iter().enumerate() {
            let nth = seen[evidence.role as usize];
            seen[evidence.role as usize] += 1;
            let (tier, order) = match (evidence.role, nth) {
                _ if evidence.line == failure.line => (tier, 0),
                (Role::Cause, 0) => (tier, 0),
                (Role::Cause, ..3) | (Role::Runner, 0) if is_chosen => (tier, 1),
                (Role::Cause | Role::Detail, ..6) | (Role::Runner | Role::Frame, ..3) => (proof, 1 + nth),
                (Role::Context | Role::Noise, _) => (Tier::Extra, distance(&telling, evidence.line)),
                _ => (depth, 4 + nth),
            };
            self.add(tier, order, Piece::Evidence(place, index));
        }
        let listed = failure.tests.len().max(failure.occurrences.iter().map(|each| 1 + each.copies.len()).sum());
        self.add(proof, 1, Piece::Lists(place, 24));
        for (order, count) in (8..).step_by(4).zip([48, 100, 200, 400, usize::MAX]).filter(|_| listed > 24) {
            self.add(depth, order, Piece::Lists(place, count));
        }
        self.add(depth, if is_chosen { 0 } else { 8 }, Piece::Reasons(place));
        self.add(Tier::Extra, 0, Piece::Frames(place));
    }

    fn add_log(&mut self, Shared { report, view, .. }: &Shared, selected: &[Span], index: usize, log: &LogReport) {
        self.add(Tier::Repeats, 1, Piece::Log(index));
        self.add(Tier::Evidence, 8, Piece::Facts(index));
        self.add(Tier::Extra, u64::MAX, Piece::Steps(index));
        for (at, failure) in log.tolerated.iter().enumerate() {
            self.add_failure(Tier::Tolerated, Place { log: index, tolerated: true, index: at }, failure);
        }

        // Where nothing was found, the end of the log is the answer.
        for (from_end, at) in (0..).zip((0..log.ending.len()).rev()) {
            let (tier, order) = match (log.failures.is_empty(), index == view.log && report.groups.is_empty()) {
                (_, true) if from_end < 10 => (Tier::Proof, from_end),
                (true, _) => (Tier::Evidence, from_end),
                _ if from_end < 3 => (Tier::Extra, 100 + from_end),
                _ => break,
            };
            self.add(tier, order, Piece::Ending(index, at));
        }

        let selection = view.selection.filter(|_| view.log == index);
        let bookmarks = view.bookmarks.iter().filter(|bookmark| bookmark.log == index);
        let mut bookmarks: Vec<_> = bookmarks.map(|bookmark| bookmark.line).collect();
        bookmarks.sort_unstable();
        let causes = log.failures.iter().map(|failure| failure.line);
        let mut anchors: Vec<_> = causes.chain(selection.map(|span| span.first)).chain(bookmarks.clone()).collect();
        anchors.push(log.lines);
        anchors.sort_unstable();
        let chosen = summary::failure_in_view(report, view).filter(|_| view.log == index);
        let occurrences = chosen.map_or(&[][..], |failure| &failure.occurrences);
        let block = chosen.and_then(|_| summary::other_occurrence(report, view));
        for (at, quoted) in log.excerpt.iter().enumerate() {
            let is_in_view = block.is_some_and(|span| span.contains(quoted.line));
            let nearness = occurrences.get(view.occurrence).map_or(0, |each| each.line.abs_diff(quoted.line));
            let (tier, order) = match selection.filter(|_| is_among(selected, quoted.line)) {
                _ if bookmarks.binary_search(&quoted.line).is_ok() => (Tier::Marked, 0),
                Some(span) => (Tier::Marked, quoted.line - span.first),
                None if is_in_view && nearness < 6 => (Tier::Proof, nearness),
                None if is_in_view || occurrences.iter().any(|each| each.line == quoted.line) => {
                    (Tier::Depth, nearness.min(12))
                }
                None => (Tier::Extra, distance(&anchors, quoted.line)),
            };
            self.add(tier, order, Piece::Excerpt(index, at));
        }
    }
}

/// From `line` to the nearest of the sorted `anchors`.
fn distance(anchors: &[u64], line: u64) -> u64 {
    let next = anchors.partition_point(|&anchor| anchor < line);
    anchors[next.saturating_sub(1)..].iter().take(2).map(|anchor| anchor.abs_diff(line)).min().unwrap_or(u64::MAX)
}
