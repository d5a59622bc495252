//! lldb stopping on a signal or a Mach exception, and the backtrace that was asked of it.
//!
//! ```text
//! * thread #1, name = 'shop', stop reason = signal SIGSEGV: invalid address (fault address: 0x8)
//!   * frame #0: 0x000055555555526e shop`item_sell(item=0x0) at stock.c:20:13
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::stack::symbol;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

pub(super) const DETECTOR: Detector = Detector { triggers: &["stop reason"], read };

/// The source or the disassembly that is shown on stopping.
const LISTING_LINES: usize = 30;

fn read(at: At, out: &mut Events) {
    let stopped = pattern!(r"^\* thread #\d+.*stop reason = (?:signal )?(SIG[A-Z]+|EXC_[A-Z_]+)(?:: ([^(]*))?");
    let Some([signal, meaning]) = stopped.groups(at.trimmed()).filter(|[signal, _]| *signal != "SIGSTOP") else {
        return;
    };
    // `bt` prints the same heading again.
    let backtrace = at.below().take(LISTING_LINES).find(|line| line.text() == at.text()).unwrap_or(at);
    let running = at.below().take(LISTING_LINES).find(|line| line.text().starts_with("-> "));
    let signal = if signal == "EXC_BAD_ACCESS" { "SIGSEGV" } else { signal };
    let found = Found::new(at, "lldb", Kind::Crash, meaning).class(signal).strength(Strength::Effect);
    out.cause(at, found.details(running).stack(Stack::read(backtrace.below(), frame)));
}

fn frame(text: &str) -> Option<Frame> {
    let [module, rest] = pattern!(r"^(?:\* )?frame #\d+: 0x[0-9a-f]+(?: ([^`]+)`(.*))?").groups(text)?;
    let [call, place] = pattern!(r"^(.*) at ([^ ()]+)(?: \[\w+\])*$").groups(rest).unwrap_or([rest, ""]);
    let call = call.rsplit(" [inlined] ").next().unwrap_or(call);
    let name = pattern!(r"\(\w+=| \+ \d+$").find(call).map_or(call, |arguments| &call[..arguments.start]);
    // lldb gives file names without their folders, so only the module shows that a frame is the C library's.
    let is_system = pattern!(r"^lib(?:c|stdc\+\+|c\+\+\w*|system_\w+)\.").is_match(module);
    Some(Stack::frame(symbol::bare(name), parse_location(if place.is_empty() || is_system { module } else { place })))
}
