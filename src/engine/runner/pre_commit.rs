//! pre-commit. Each hook counts as a test, whose cause is what its tool printed.
//!
//! ```text
//! black....................................................................Failed
//! - hook id: black
//! - files were modified by this hook
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::command::word;
use crate::engine::finding::{FailedTest, Found, Strength};
use crate::engine::general::{guess_in, refine};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Kind, Outcome, Role};

pub(super) const DETECTOR: Detector = Detector { triggers: &["Failed", "changes made by hooks"], read };

fn read(at: At, out: &mut Events) {
    if at.text() == "All changes made by hooks:" {
        let is_diff = pattern!(r"^(?:$|[ +\\-]|@@ |diff |index )");
        return out.skip(at, at.until(|line| !is_diff.is_match(line.text())).last().unwrap_or(at));
    }
    if !at.text().ends_with("...Failed") {
        return;
    }
    let Some(hook) = at.next().and_then(|line| line.trimmed().strip_prefix("- hook id: ")) else { return };
    let fields = at.until(|line| !line.trimmed().starts_with("- "));
    let is_next = pattern!(r"\.{3}(?:\(.*\))?(?:Passed|Failed|Skipped)$|^pre-commit hook\(s\) made|^Process completed");
    let output = fields.clone().last().unwrap_or(at).until(|line| is_next.is_match(line.text()));
    let output = output.filter(|line| !line.is_blank());
    let said = output.clone().next().zip(output.clone().last()).and_then(|(first, last)| guess_in(first, last));
    let modified = fields.clone().find(|line| line.text().ends_with("files were modified by this hook"));
    let mut found = match (said.map(refine), modified) {
        (Some(said), _) if modified.is_none() || said.cause.location.is_some() => said,
        (_, Some(line)) => Found::new(line, "", Kind::Lint, &format!("{hook} modified files")).details(output.clone()),
        _ => Found::new(at, "", Kind::Lint, &format!("{hook} failed")),
    };
    if found.cause.tool.is_empty() {
        (found.cause.tool, found.cause.kind, found.worded_kind) = ("pre-commit".to_owned(), Kind::Lint, None);
    }
    // A parser that knows the hook's tool does better.
    let found = found.strength(Strength::Message).showing(fields.clone(), Role::Runner);
    let test = FailedTest::new(at, hook).command(Some(format!("pre-commit run {} --all-files", word(hook))));
    out.summary(at, Outcome::Failed);
    out.failed_test(test.output(fields.chain(output)).caused_by(found));
}
