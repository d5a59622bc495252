//! Android's tombstones, and its report of an app that stopped answering.
//!
//! ```text
//! signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x20
//! Cause: null pointer dereference
//!       #00 pc 000000000004c1f8  /data/app/lib/arm64/libtill.so (shop::Cart::total()+24)
//!
//! ANR in example.shop (example.shop/.TillActivity)
//! Reason: Input dispatching timed out
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::stack::symbol;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

pub(super) const DETECTOR: Detector = Detector { triggers: &["fault addr", "Fatal signal", "ANR in"], read };

/// The device and the registers come before the frames.
const HEAD_LINES: usize = 50;

fn read(at: At, out: &mut Events) {
    let head = at.until(|_| false).take(HEAD_LINES);
    if let Some(signal) = pattern!(r"^(?:Fatal )?signal \d+ \((SIG\w+)\)(?:,| at )").group(at.trimmed()) {
        let top = head.clone().find(|line| frame(line.trimmed()).is_some());
        let told = pattern!(r"^(?:Abort message: '(.*?)'?|Cause: (.*))$");
        let reason = head.chain(at.above().take(3)).find_map(|line| Some((line, told.group(line.trimmed())?)));
        let stack = Stack::read(top.into_iter().chain(top.into_iter().flat_map(At::below)), frame);
        let found = Found::new(at, "tombstone", Kind::Crash, reason.map_or("", |(_, said)| said)).class(signal);
        out.cause(at, found.strength(Strength::Effect).details(reason.map(|(line, _)| line)).stack(stack));
    } else if let Some(app) = pattern!(r"^ANR in (\S+)").group(at.trimmed()) {
        let reason = head.take(4).find_map(|line| Some((line, pattern!(r"^Reason: ([^({]+)").group(line.trimmed())?)));
        let message = format!("{app} is not responding: {}", reason.map_or("", |(_, said)| said));
        let load = at.until(|line| line.level() != at.level() || line.is_blank()).take(HEAD_LINES).last();
        let found = Found::new(at, "anr", Kind::Timeout, message.trim_end_matches([':', ' '])).class("ANR");
        out.cause(at, found.details(reason.map(|(line, _)| line)).reaching(load));
    }
}

fn frame(text: &str) -> Option<Frame> {
    let entry = pattern!(r"^#\d+ +pc \w+ +(\S+)(?: \(offset \w+\))?(?: \((.*?)\+\d+\))?");
    let [module, name] = entry.groups(text)?;
    Some(Stack::frame(symbol::bare(name), location(module, "", "")))
}
