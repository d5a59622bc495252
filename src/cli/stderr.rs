//! Messages on standard error.

use std::io::Write;

use anstyle::{AnsiColor, Style};

use crate::export::defuse;
use crate::limits::SKIPPED_SHOWN;
use crate::read::Omissions;
use crate::report::format::input_name;

pub(super) fn error(message: &str) {
    say("error", AnsiColor::Red.on_default().bold(), message);
}

pub(super) fn warning(message: &str) {
    say("warning", AnsiColor::Yellow.on_default().bold(), message);
}

pub(super) fn note(message: &str) {
    say("note", Style::new().bold(), message);
}

pub(super) fn omissions(omissions: &Omissions) {
    for skipped in omissions.skipped.iter().take(SKIPPED_SHOWN) {
        warning(&format!("skipped {}: it is {}", skipped.name, skipped.cause));
    }
    if let more @ 1.. = omissions.skipped.len().saturating_sub(SKIPPED_SHOWN) {
        warning(&format!("skipped {more} more that are no text; --json lists them"));
    }
    for lost in &omissions.errors {
        error(&format!("{}: {}", input_name(&lost.name), lost.cause));
    }
}

fn say(label: &str, style: Style, message: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "faultline: {style}{label}:{style:#} {}", defuse(message));
}
