//! Bitbucket Pipelines. A step's log states no verdict, and its teardown counts "0 failures" even when the step failed.

use crate::engine::detect::{Detector, Events};
use crate::engine::pattern::pattern;
use crate::engine::text::At;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Searching for", "Skipping cache"], read };

fn read(at: At, out: &mut Events) {
    let opens = pattern!(
        r"^(?:Searching for (?:test report files in directories named|files matching artifact pattern)|Skipping cache upload for failed step)"
    );
    if opens.is_match(at.text()) {
        let continues = pattern!(
            r"^(?:$|Searching for |Found matching test report|Located test suite|Finished scanning for test|Merged test suites|(?:Finished u|U)ploading |Artifact pattern |Compressed files |Successfully uploaded )"
        );
        out.skip(at, at.until(|line| !continues.is_match(line.text())).last().unwrap_or(at));
    }
}
