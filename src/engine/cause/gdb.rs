//! gdb stopping on a signal, and the backtrace that was asked of it.
//!
//! ```text
//! Program received signal SIGSEGV, Segmentation fault.
//! #0  0x0000555555555139 in total (cart=0x0) at src/cart.c:21
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength};
use crate::engine::pattern::pattern;
use crate::engine::stack::native;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["received signal", "terminated with signal"], read };

fn read(at: At, out: &mut Events) {
    let stopped =
        pattern!(r#"^(?:Program|Thread (\d+)(?: ".*")?) (?:received|terminated with) signal (SIG\w+), (.*?)\.?$"#);
    let Some([thread, signal, meaning]) = stopped.groups(at.trimmed()) else { return };
    // With all threads listed, the one that stopped need not come first.
    let heading = format!("Thread {} (", if thread.is_empty() { "1" } else { thread });
    let is_top = |line: &At| line.text().starts_with("#0 ");
    let top = at.below().take(20).find(is_top).map(|first| match first.previous() {
        Some(above) if above.text().starts_with("Thread ") && above.text().ends_with("):") => {
            at.below().find(|line| line.text().starts_with(&heading)).and_then(At::next).filter(is_top).unwrap_or(first)
        }
        _ => first,
    });
    let mut stack = Stack::default();
    // `bt full` puts each frame's variables under it.
    for line in top.into_iter().chain(top.into_iter().flat_map(|top| top.until(|line| line.is_blank()))) {
        match native::frame(line.text()) {
            Some(frame) => stack.push(line, frame),
            None if line.indent() > 0 || line.text().starts_with("No ") => stack.reach(line),
            None => break,
        }
    }
    let source = at.until(|line| line.is_blank() || is_top(&line)).take(3);
    let meaning = if stack.is_empty() { meaning } else { "" };
    let found = Found::new(at, "gdb", Kind::Crash, meaning).class(signal).strength(Strength::Effect);
    out.cause(at, found.details(source).stack(stack));
}
