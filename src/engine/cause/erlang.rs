//! Erlang's errors, as the shell words them and as bare terms; and the compiler's errors.
//!
//! ```text
//! exception error: no match of right hand side value error
//!   in function  cart:price_of/2 (cart.erl, line 8)
//!
//! {{badmatch,error},[{cart,price_of,2,[{file,"cart.erl"},{line,8}]}]}
//! ```

use super::diagnostic;
use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, location};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::{Frame, Kind};

pub(super) const DETECTOR: Detector = Detector {
    triggers: &[
        "exception e",
        "exception throw",
        "terminating in",
        "during boot",
        "exit value",
        "Reason for termination",
        "erl:",
        "hrl:",
    ],
    read,
};

/// A reason and the shell's words for it. Both forms give the same cause.
const REASONS: [(&str, &str); 13] = [
    ("badmatch", "no match of right hand side value"),
    ("badarith", "an error occurred when evaluating an arithmetic expression"),
    ("badarg", "bad argument"),
    ("function_clause", "no function clause matching"),
    ("case_clause", "no case clause matching"),
    ("if_clause", "no true branch found when evaluating an if expression"),
    ("try_clause", "no try clause matching"),
    ("undef", "undefined function"),
    ("badkey", "bad key:"),
    ("badmap", "bad map:"),
    ("badfun", "bad function"),
    ("badrecord", "bad record"),
    ("noproc", "no such process or port"),
];
const TERM_LINES: usize = 60;

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    if let Some([file, line, column, message]) = pattern!(r"^(\S+\.[eh]rl):(\d+)(?::(\d+))?: (.+)").groups(text) {
        if !message.starts_with("Warning:") {
            let source = at.until(|line| !line.trimmed().starts_with('%'));
            let found = Found::new(at, "erlc", Kind::Build, message).location(location(file, line, column));
            diagnostic::report(at, found.details(source), out);
        }
    } else if let Some([by, said]) = pattern!(r"^(escript: |\*\* )?exception (?:error|exit|throw): (.+)").groups(text) {
        let top = at
            .below()
            .take(TERM_LINES)
            .take_while(|line| line.indent() > at.indent())
            .find(|line| frame(line.trimmed()).is_some());
        let stack = stack(top.into_iter().chain(top.into_iter().flat_map(At::below)));
        let found = match REASONS.iter().find(|(_, words)| said.starts_with(words)) {
            Some((reason, _)) => Found::new(at, "erlang", Kind::Exception, said).class(reason).stack(stack),
            None => failed_with(at, said, stack),
        };
        out.cause(at, found.strength(if by.is_empty() { Strength::Logged } else { Strength::Fatal }));
    } else if let Some(term) = pattern!(r#"(?:terminating in do_boot",|terminating during boot \()(\{.*)"#).group(text)
    {
        let again = at.next().filter(|line| line.text().contains("terminating in do_boot"));
        out.cause(at, with_stack(at, term, [at]).reaching(again));
    } else if pattern!(r"^(?:Error in process .* with exit value:|\*\* Reason for termination ==)$").is_match(text)
        && let Some(first) = at.next()
    {
        let lines = std::iter::once(first).chain(first.until(|line| line.indent() <= first.indent())).take(TERM_LINES);
        let term: String = lines.clone().map(At::trimmed).collect();
        out.cause(
            at,
            with_stack(first, term.trim_start_matches("** "), lines)
                .details([at])
                .reaching(at.previous().filter(|line| line.text().contains("REPORT====")))
                .strength(Strength::Logged),
        );
    }
}

/// An error with the reason `term`, such as `badarg` or `{badmatch,error}`.
pub(crate) fn failed_with(at: At, term: &str, stack: Stack) -> Found {
    let [reason, value] =
        pattern!(r"^\{(\w+),(.*)\}$|^").groups(term).filter(|[reason, _]| !reason.is_empty()).unwrap_or([term, ""]);
    let found = match REASONS.iter().find(|(known, _)| *known == reason) {
        Some((_, words)) => Found::new(at, "erlang", Kind::Exception, &format!("{words} {value}")).class(reason),
        None => Found::new(at, "erlang", Kind::Exception, term),
    };
    found.stack(stack)
}

/// Reads `{Reason, [Frame, …]}`.
fn with_stack<'w>(at: At<'w>, term: &str, lines: impl IntoIterator<Item = At<'w>> + Clone) -> Found {
    let start = pattern!(r"^\{(.*?),\[\{[\w'.]+,[\w'/-]+,");
    let entry = pattern!(r#"\{'?([\w.]+)'?,'?([\w/-]+)'?,(?:\d+|\[.*?\]),\[(?:\{file,"([^"]+)"\},\{line,(\d+)\})?"#);
    let reason = start.group(term).unwrap_or(term);
    let mut rest = &term[(reason.len() + 1).min(term.len())..];
    let mut stack = Stack::default();
    while let Some((range, [module, function, file, line])) = entry.find(rest).zip(entry.groups(rest)) {
        let start = format!("{module},{function},");
        let printed = lines.clone().into_iter().find(|line| line.text().replace('\'', "").contains(&start));
        if let Some(frame) = own_frame(module, function, file, line) {
            stack.push(printed.unwrap_or(at), frame);
        }
        rest = &rest[range.end..];
    }
    failed_with(at, reason, stack).reaching(lines.into_iter().last())
}

/// The frame on a line; `Some(None)` for one of the runtime's.
fn frame(text: &str) -> Option<Option<Frame>> {
    let call =
        pattern!(r"^in (?:function|call from|operator) +(?:'?([\w.]+)'?:)?'?(.+?)'?/\d+(?: \((.+), line (\d+)\))?$");
    let [module, function, file, line] = call.groups(text)?;
    Some(own_frame(module, function, file, line))
}

fn own_frame(module: &str, function: &str, file: &str, line: &str) -> Option<Frame> {
    let otp = pattern!(
        r"^(?:|erlang|erl_eval|escript|init|lists|maps|ets|gen|gen_\w+|proc_lib|supervisor|test_server|eunit\w*)$"
    );
    // A fun is named after the function that holds it, and numbered.
    let function = pattern!(r"^-(\w+)/").group(function).unwrap_or(function);
    (!otp.is_match(module)).then(|| Stack::frame(format!("{module}:{function}"), location(file, line, "")))
}

/// Reads frames in the shell's wording. A call's arguments may follow its frame.
pub(crate) fn stack<'w>(lines: impl Iterator<Item = At<'w>>) -> Stack<'w> {
    let mut stack = Stack::default();
    for line in lines {
        match frame(line.trimmed()) {
            Some(Some(frame)) => stack.push(line, frame),
            Some(None) => stack.reach(line),
            None if line.trimmed().starts_with("called as ") || line.trimmed().starts_with("*** ") => stack.reach(line),
            None => break,
        }
    }
    stack
}
