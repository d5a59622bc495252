//! The `file:line:column: message` family: linters, and compilers such as Go's that print no word of severity.
//!
//! No trigger can find these lines, so they are recognised in the close reading of a step's end.

use crate::engine::finding::{Found, Strength, location};
use crate::engine::pattern::{Pattern, pattern};
use crate::report::{Confidence, Kind};

static LOCATED: Pattern =
    Pattern::new(r"^(?:vet: )?((?:[A-Za-z]:)?[\w./\\@+-]+\.[A-Za-z]\w*):(\d+):(?:(\d+):? )?(?: *)(\S.*)$");

pub(super) fn is_located(text: &str) -> bool {
    pattern!(r"^(?:vet: )?(?:[A-Za-z]:)?[\w./\\@+-]+\.[A-Za-z]\w*:\d+:(?:\d+:? +\S| +[A-Z]+\d+\b)").is_match(text)
}

/// Splits a guess of that shape into its place, its rule and its message.
pub(super) fn refine(found: Found) -> Found {
    let text = found.cause.message.clone();
    let Some([file, line, column, message]) = LOCATED.groups(&text).filter(|_| is_located(&text)) else { return found };
    let rule = pattern!(r"^(?:[CWEFR]: )?(?:\[Correctable\] )?([A-Z]+\d+|[A-Z]\w+/\w+):? (?:\[\*\] )?(.*)");
    let [rule, message] = rule.groups(message).unwrap_or(["", message]);
    let is_compiler = file.ends_with(".go") && !pattern!(r" \(\w+\)$").is_match(message);
    let mut found = found.class(rule).location(location(file, line, column)).strength(Strength::Logged);
    found.cause.tool = if is_compiler { "go" } else { "linter" }.to_owned();
    found.cause.kind = if is_compiler { Kind::Build } else { Kind::Lint };
    found.cause.message = message.to_owned();
    found.confidence = Confidence::Parsed;
    if is_compiler { found.strength(Strength::Fatal) } else { found }
}
