//! Fits a report into a link: finds how many of its pieces there is room for.

use super::pieces::{Tier, pieces};
use super::plan::Plan;
use crate::limits::{LINE_BYTES, LINK_TEXT_CHARS};
use crate::report::{Shared, Span};

/// The plan whose `length` is at most `most`. It passes `aim` only for what a reader would miss.
pub(super) fn plan(
    shared: &Shared,
    selected: &[Span],
    aim: usize,
    most: usize,
    length: &dyn Fn(&Shared) -> usize,
) -> Plan {
    let pieces = pieces(shared, selected);
    let through = |last: Tier| pieces.partition_point(|&(tier, _)| tier <= last);
    let take = |count: usize, text_chars| Plan::new(&pieces[..count], text_chars);
    let fits = |count, text_chars, room| {
        let plan = take(count, text_chars);
        length(&plan.cut(plan.apply(shared, selected))) <= room
    };

    // Texts stay whole if all fits; they are cut harder only until the answer itself fits.
    if pieces.len() < aim && fits(pieces.len(), LINE_BYTES, aim) {
        return take(pieces.len(), LINE_BYTES);
    }
    let mut text_chars = LINK_TEXT_CHARS;
    while text_chars > 8 && !fits(through(Tier::Answer), text_chars, most) {
        text_chars /= 2;
    }
    let short = largest(pieces.len(), |count| fits(count, text_chars, aim));
    let is_one_failure = shared.report.logs.len() == 1 && shared.report.groups.len() <= 1;
    let needed = through(if is_one_failure { Tier::Proof } else { Tier::Tolerated });
    if short >= needed {
        return take(short, text_chars);
    }
    take(largest(through(Tier::Tolerated), |count| fits(count, text_chars, most)), text_chars)
}

/// The largest count from 1 to `all` that fits. It doubles before it halves, so no trial is far too large.
fn largest(all: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut fitting, mut too_many) = (1, all + 1);
    while too_many - fitting > 1 {
        let trial = if too_many > all { (fitting * 2).max(16).min(all) } else { fitting.midpoint(too_many) };
        if fits(trial) { fitting = trial } else { too_many = trial }
    }
    fitting
}
