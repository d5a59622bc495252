//! Apple's crash reports, as text and as `.ips` JSON, and Objective-C's uncaught exceptions.
//!
//! ```text
//! Exception Type:        EXC_BAD_ACCESS (SIGSEGV)
//! Thread 0 Crashed:
//! 0   Till    0x1028c41a8 Cart::total() + 104
//!
//! *** Terminating app due to uncaught exception 'NSRangeException', reason: 'index 3 beyond bounds'
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location};
use crate::engine::general::record::{field, fields};
use crate::engine::pattern::pattern;
use crate::engine::stack::{native, symbol};
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["EXC_", "uncaught exception"], read };

/// Other threads may be listed before the one that crashed.
const REPORT_LINES: usize = 1500;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let uncaught = pattern!(r"Terminating app due to uncaught exception '(\w+)', reason: '(.*?)'?$");
    let found = if let Some([class, reason]) = uncaught.groups(text) {
        let stack = frames_under(at);
        // The C++ runtime then says so again.
        let again = stack.end.unwrap_or(at).below().take(3).find(|line| line.text().contains("of type NSException"));
        Found::new(at, "apple", Kind::Exception, reason).class(class).stack(stack).reaching(again)
    } else if let Some(exception) = pattern!(r"^(?:Exception )?[Tt]ype: +(EXC_\w+(?: \(\w+\))?)").group(text) {
        report(at, exception)
    } else if pattern!(r#"^"exception" ?: ?\{.*"EXC_"#).is_match(text) {
        ips(at)
    } else {
        return;
    };
    out.cause(at, found);
}

fn frames_under(heading: At) -> Stack {
    let top = heading.below().take(6).find(|line| native::frame(line.trimmed()).is_some());
    Stack::read(top.into_iter().chain(top.into_iter().flat_map(At::below)), native::frame)
}

fn report<'w>(at: At<'w>, exception: &str) -> Found {
    let rest = at.until(|line| line.text().starts_with("Exception Type:")).take(REPORT_LINES);
    let crashed = rest.clone().find(|line| {
        pattern!(r"^(?:Thread \d+ (?i:\(?crashed)|Last Exception Backtrace:|Call stack:)").is_match(line.trimmed())
    });
    let head = rest.clone().take(40).take_while(|line| crashed.is_none_or(|crashed| line.number < crashed.number));
    let signal = head.clone().take(2).find_map(|line| pattern!(r"^Signal: +(SIG\w+)").group(line.trimmed()));
    let class = signal.map_or_else(|| exception.to_owned(), |signal| format!("{exception} ({signal})"));
    let told = head.clone().skip_while(|line| line.trimmed() != "Application Specific Information:").skip(1);
    let told = told.take_while(|line| !line.is_blank());
    let reason = told.clone().find(|line| pattern!(r"(?i)error|assert|exception|fail|bug in").is_match(line.text()));
    let found = Found::new(at, "apple", Kind::Crash, reason.map_or("", At::trimmed)).class(&class);
    let end = rest.filter(|line| native::frame(line.trimmed()).is_some()).last();
    let stack = crashed.map(frames_under).unwrap_or_default();
    found.strength(Strength::Effect).details(head.take(3)).details(told.take(3)).stack(stack).reaching(end)
}

fn ips(at: At) -> Found {
    let exception = fields(at.trimmed());
    let [kind, signal] = ["type", "signal"].map(|name| field(&exception, name).unwrap_or_default());
    let rest = at.until(|line| line.text() == "}").take(REPORT_LINES);
    let mut stack = Stack::default();
    // All of a thread is on one line.
    if let Some((line, (_, thread))) =
        rest.clone().find_map(|line| Some((line, line.text().split_once("\"triggered\":true")?)))
    {
        let frames =
            thread.split_once("\"frames\":[").map_or("", |(_, frames)| frames.split("}]").next().unwrap_or(frames));
        for frame in frames.split("},{").map(fields) {
            let [name, file, number] =
                ["symbol", "sourceFile", "sourceLine"].map(|name| field(&frame, name).unwrap_or_default());
            stack.push(line, Stack::frame(symbol::bare(&name), location(&file, &number, "")));
        }
    }
    let found = Found::new(at, "apple", Kind::Crash, "").class(&format!("{kind} ({signal})"));
    found.strength(Strength::Effect).stack(stack).reaching(rest.last())
}
