//! Failed assertions in C and C++, in the wording of each C library, and the checks of glog and GLib.
//!
//! ```text
//! shop: src/cart.c:21: total: Assertion `count > 0' failed.
//! Assertion failed: (count > 0), function total, file cart.c, line 21.
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, location};
use crate::engine::pattern::pattern;
use crate::engine::stack::symbol;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Assertion", "assertion failed", "Check failed"], read };

/// Beyond this, an assertion's own message makes a better title than its source text.
const EXPRESSION_CHARS: usize = 130;

fn read(at: At, out: &mut Events) {
    let mut block = at;
    let Some([expression, function, file, line]) = one_line(at.trimmed()).or_else(|| field_a_line(at, &mut block))
    else {
        return;
    };
    let says = pattern!(r#"&& *"(.+)"\)?$"#).group(expression).filter(|_| expression.len() > EXPRESSION_CHARS);
    let place = location(file, line, "");
    let mut stack = Stack::default();
    if !function.is_empty() {
        stack.push(at, Stack::frame(symbol::bare(function), place.clone()));
    }
    let found = Found::new(at, "assert", Kind::Assertion, says.unwrap_or(expression)).class("Assertion failed");
    let found = if at.text().contains("ERROR:") { found.newly_parsed() } else { found };
    out.cause(at, found.expression(expression).location(place).stack(stack).details(at.through(block).skip(1)));
}

/// The expression, function, file and line.
fn one_line(text: &str) -> Option<[&str; 4]> {
    let glibc = pattern!(r"([^\s:]+):(\d+): (?:(.+): )?Assertion (?:`|'|‘)(.*)(?:'|’) failed\.?$");
    let bsd = pattern!(r"Assertion failed: \((.*)\), function (.+), file (.+), line (\d+)");
    let musl = pattern!(r"Assertion failed: (.*) \(([^\s:]+): (.+): (\d+)\)$");
    let windows = pattern!(r"Assertion failed: (.*), file (.+), line (\d+)");
    let glog = pattern!(r"([\w./-]+)[:(](\d+)\)?\] Check failed: (.+?)(?: \([^()]* vs\. [^()]*\).*)?$");
    let glib = pattern!(r"\bERROR:([^\s:]+):(\d+):([^\s:]+): assertion failed(?:: \((.*)\)$|:? (.+))");
    let glibc = glibc.groups(text).map(|[file, line, function, expression]| [expression, function, file, line]);
    glibc
        .or_else(|| bsd.groups(text))
        .or_else(|| musl.groups(text).map(|[expression, file, function, line]| [expression, function, file, line]))
        .or_else(|| windows.groups(text).map(|[expression, file, line]| [expression, "", file, line]))
        .or_else(|| {
            glib.groups(text).map(|[file, line, function, bare, told]| {
                [if told.is_empty() { bare } else { told }, function, file, line]
            })
        })
        .or_else(|| glog.groups(text).map(|[file, line, expression]| [expression, "", file, line]))
}

/// The same fields on lines of their own, as people and dialogs lay them out.
fn field_a_line<'w>(at: At<'w>, last: &mut At<'w>) -> Option<[&'w str; 4]> {
    let mut fields = [pattern!(r"^Assertion(?: failed)?: (?:\((.*)\)|(.+))$").group(at.trimmed())?, "", "", ""];
    for line in at.below().take(3) {
        match line.trimmed().split_once(": ") {
            Some(("Function", function)) => fields[1] = function,
            Some(("File", place)) => (fields[2], fields[3]) = place.rsplit_once(':').unwrap_or((place, "")),
            Some(("Line", number)) => fields[3] = number,
            _ => break,
        }
        *last = line;
    }
    (last.number > at.number).then_some(fields)
}
