//! How the first release read a finding's lines, where that differs. Its fingerprint then is an alias now.

use crate::engine::text::At;
use crate::report::{Cause, Kind};

#[derive(Clone, Debug, Default)]
pub(crate) struct Formerly {
    pub message: Option<String>,
    /// The kind that it took from the wording.
    pub kind: Option<Kind>,
    /// Of a failed check, the kind that it took from the frames.
    pub kind_of_check: Option<Kind>,
    /// The source of the frame that it took for the check. Empty if it found none.
    pub expression: Option<String>,
    /// What it parsed from another line of the same block.
    pub cause: Option<Box<Cause>>,
    /// Whether it could not parse the line, and so took it for a guess.
    pub was_a_guess: bool,
    /// The line as it may have peeled it: with a prefix that it did not know, or without a level.
    pub line: Option<String>,
    /// It took any mark of failure for a test of this name.
    pub test: Option<String>,
}

impl Formerly {
    pub(super) fn of(at: At) -> Self {
        let learnt = at.with_learnt_prefix().filter(|line| *line != at.trimmed());
        let other = || match at.level() {
            Some(_) => Some(at.trimmed()),
            None => at.readings().last().filter(|text| text.len() > at.text().len()).map(str::trim_start),
        };
        Self { was_a_guess: learnt.is_some(), line: learnt.or_else(other).map(str::to_owned), ..Self::default() }
    }
}
