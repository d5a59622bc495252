//! Yarn's own errors, in version 1 and in later ones. A script's exit code, which it passes on, is no cause.
//!
//! ```text
//! error Couldn't find any versions for "barcodes" that matches "^9.1.0"
//! info Visit https://yarnpkg.com/en/docs/cli/install for documentation about this command.
//!
//! ➤ YN0082: │ barcodes@npm:^9.1.0: No candidates found
//! ➤ YN0000: · Failed with errors in 0s 65ms
//! ```

use super::npm::kind;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::Found;
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["error"], read };

/// Lines between an error and Yarn's last line.
const REACH: usize = 40;

fn read(at: At, out: &mut Events) {
    if let Some(message) = at.trimmed().strip_prefix("error ") {
        read_classic(at, message, out);
    } else if pattern!(r"YN0000: \W*Failed with errors").is_match(at.trimmed()) {
        read_coded(at, out);
    }
}

/// Many tools start a line with `error`. Only the last line says that this is Yarn.
fn read_classic(at: At, message: &str, out: &mut Events) {
    let is_passed_on = |line: At| pattern!(r"Command failed|please open a bug report").is_match(line.trimmed());
    let goes_on = |line: At| pattern!(r"^(?:error|at) ").is_match(line.trimmed()) && !is_passed_on(line);
    let Some(last) = at.below().take(REACH).find(|line| !goes_on(*line)) else { return };
    let is_yarn = pattern!(r"^info Visit https://yarnpkg\.com/").is_match(last.trimmed());
    if is_yarn && !is_passed_on(at) && !at.previous().is_some_and(|line| line.trimmed().starts_with("error ")) {
        let kind = if message.starts_with("Command \"") { Kind::Build } else { kind(message) };
        out.cause(at, Found::new(at, "yarn", kind, message.trim_start_matches("Error: ")).reaching(last));
    }
}

/// Without colour, only its code tells an error from a warning. Indented lines and those of a diff say more of one.
fn read_coded(end: At, out: &mut Events) {
    let error = pattern!(r"(YN00(?:0[19]|1[01268]|2[0178]|3[3-6]|41|5[678]|64|7[18]|8[012])): (?:│ )?([\w@].*)");
    let mut run = end.above().take(REACH).take_while(|line| !line.trimmed().contains("YN0000: ┌"));
    let Some((at, [code, message])) = run.find_map(|line| Some((line, error.groups(line.trimmed())?))) else { return };
    let details = at.until(|line| !line.trimmed().contains(code));
    out.cause(at, Found::new(at, "yarn", kind(message), message).class(code).details(details));
}
