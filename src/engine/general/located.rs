//! The `file:line:column: message` family: linters, and compilers such as Go's that print no word of severity.
//!
//! No trigger can find these lines, so they are recognised in the close reading of a step's end.
//!
//! ```text
//! shop/cart.py:2:1: F401 'os' imported but unused
//! lib/cart.rb:3:5: C: [Correctable] Style/For: Prefer each over for.
//! cart.go:9:2: ineffectual assignment to err (ineffassign)
//! README.md:3:1 MD018/no-missing-space-atx No space after hash
//! ```

use crate::engine::finding::{Found, Strength, location};
use crate::engine::pattern::{Pattern, pattern};
use crate::report::{Confidence, Kind};

static LOCATED: Pattern = Pattern::new(
    r"^(?:vet: )?((?:[A-Za-z]:)?[\w./\\@+-]+\.[A-Za-z]\w*|\S*Dockerfile):(\d+)(?::(\d+))?:? +(?:- )?(\S.*)$",
);

/// Without a column, a place also starts lines of loggers, grep and stack traces. So a rule must be named too.
static NAMES_A_RULE: Pattern = Pattern::new(r"^(?:error )?[A-Z]+\d{3,}\b|^\S+ ==> \S|\[\w+/\w+\] \[\d\]$");

fn parts(text: &str) -> Option<[&str; 4]> {
    let parts = text.contains(':').then(|| LOCATED.groups(text))??;
    let [_, _, column, message] = parts;
    (!column.is_empty() || NAMES_A_RULE.is_match(message)).then_some(parts)
}

pub(super) fn is_located(text: &str) -> bool {
    parts(text).is_some()
}

/// Splits a guess of that shape into its place, its rule and its message.
pub(crate) fn refine(found: Found) -> Found {
    let text = found.cause.message.clone();
    let Some([file, line, column, said]) = parts(&text) else { return found };
    let [rule, message] = rule_and_message(said);
    let compiler = [(".go", "go"), (".hs", "ghc")].into_iter().find(|(end, _)| file.ends_with(end) && rule.is_empty());
    let is_compiler = compiler.is_some();
    let mut found = found.class(rule).message(message).location(location(file, line, column));
    found.cause.tool = compiler.map_or("linter", |(_, tool)| tool).to_owned();
    found.cause.kind = if is_compiler { Kind::Build } else { Kind::Lint };
    found.worded_kind = None;
    found.confidence = Confidence::Parsed;
    found.strength(if is_compiler { Strength::Fatal } else { Strength::Logged })
}

/// A linter names its rule before the message or in brackets after it.
fn rule_and_message(said: &str) -> [&str; 2] {
    let severity = pattern!(r"^(?:[CWEFR]: (?:\[Correct\w+\] )?|\[(?:error|warning)\] |(?:error|warning|note):? )");
    let said = &said[severity.find(said).map_or(0, |severity| severity.end)..];
    let before = pattern!(r"^([A-Z]+\d+|[A-Z]\w+/\w+)(?:/\S+)?:? (?:\[\*\] )?(.+)");
    let after = pattern!(r"^(.+?) +(?:\(([a-z][\w-]+|report\w+)\)|\[([\w/.-]+)\](?: \[\d\])?)$");
    let after =
        || after.groups(said).map(|[message, round, square]| [if round.is_empty() { square } else { round }, message]);
    before.groups(said).or_else(after).unwrap_or(["", said])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_rule_in_each_linters_line() {
        for (line, rule, message) in [
            ("a.py:2:8: F401 [*] `os` imported but unused", "F401", "`os` imported but unused"),
            ("a.rb:3:5: C: [Correctable] Style/For: Prefer each.", "Style/For", "Prefer each."),
            ("a.go:9:2: ineffectual assignment (ineffassign)", "ineffassign", "ineffectual assignment"),
            ("a.yml:1:4: [error] trailing spaces (trailing-spaces)", "trailing-spaces", "trailing spaces"),
            ("a.md:3 MD022/blanks-around-headings Needs a blank", "MD022", "Needs a blank"),
            ("a.cc:7:  Tab found  [whitespace/tab] [1]", "whitespace/tab", "Tab found"),
            ("a.sh:2:1: warning: Use cd or exit. [SC2164]", "SC2164", "Use cd or exit."),
            ("a.txt:4: teh ==> the", "", "teh ==> the"),
        ] {
            assert_eq!(parts(line).map(|[.., said]| rule_and_message(said)), Some([rule, message]), "{line}");
        }
        assert!(!is_located("cart_test.go:12: opening the shop"));
    }
}
