//! The few exit codes that name a cause by themselves.

use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

/// A failed step's last line: a cause if its exit code is that of `timeout` or of a signal, else last words.
pub(crate) fn exit_status(at: At) -> Found {
    let (kind, class) = match pattern!(r"(?:code|status|with) '?(\d+)'?\.?$").group(at.text()) {
        Some("124") => (Kind::Timeout, "Timed out"),
        Some("137") => (Kind::Infrastructure, "Killed, most often for want of memory"),
        Some("134") => (Kind::Crash, "Aborted"),
        Some("139") => (Kind::Crash, "Segmentation fault"),
        _ => return Found::verdict(at, "", Kind::Unknown),
    };
    Found::verdict(at, "signal", kind).message("").class(class).strength(Strength::Effect)
}
