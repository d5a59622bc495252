//! LLVM's fatal errors, and the dump that its tools print when they crash.
//!
//! ```text
//! Stack dump:
//! 0.  Program arguments: llc -O2 cart.ll
//! 1.  Running pass 'Loop Strength Reduction' on function '@total'
//!  #0 0x00007f3a llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (libLLVM.so+0xea5291)
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Stack, Strength, parse_location};
use crate::engine::pattern::pattern;
use crate::engine::stack::native;
use crate::engine::text::At;
use crate::report::{Kind, Role};

pub(super) const DETECTOR: Detector =
    Detector { triggers: &["Stack dump", "LLVM ERROR", "backend:", "UNREACHABLE"], read };

/// The prefix of each sanitizer's frames.
const SANITIZERS: [(&str, &str); 5] = [
    ("__msan", "MemorySanitizer"),
    ("__asan", "AddressSanitizer"),
    ("__tsan", "ThreadSanitizer"),
    ("__ubsan", "UndefinedBehaviorSanitizer"),
    ("__lsan", "LeakSanitizer"),
];

fn read(at: At, out: &mut Events) {
    let text = at.trimmed();
    let fatal = |at, message| Found::new(at, "LLVM ERROR", Kind::Crash, message);
    if text == "Stack dump:" {
        out.cause(at, dump(at));
    } else if let Some(message) = pattern!(r"(?:^LLVM ERROR|error: error in backend): (.+)").group(text) {
        out.cause(at, fatal(at, message).class("LLVM ERROR"));
    } else if let Some(place) = pattern!(r"^UNREACHABLE executed(?: at (.+))?!").groups(text).map(|[place]| place) {
        let reason = at.previous().filter(|line| !line.is_blank());
        let found = fatal(at, reason.map_or("", At::trimmed)).class("UNREACHABLE executed");
        out.cause(at, found.location(parse_location(place)).details(reason));
    }
}

fn dump(at: At) -> Found {
    // Mail turns the tab after the number into spaces, or spells it out.
    let numbered = pattern!(r"^\d+\.(?:\s+|\\t)(.*)");
    let doing: Vec<At> = at.until(|line| native::frame(line.trimmed()).is_some() || line.is_blank()).take(30).collect();
    let entries = doing.iter().filter_map(|line| Some((*line, numbered.group(line.trimmed())?)));
    let command = entries.clone().find_map(|(line, entry)| Some((line, entry.strip_prefix("Program arguments: ")?)));
    let pass =
        entries.clone().filter_map(|(_, entry)| pattern!(r#"^Running pass ['"](.+?)['"] on"#).group(entry)).next_back();
    let stack = Stack::read(doing.last().unwrap_or(&at).below(), native::frame);

    // A sanitizer's report can be missing where its frames are not.
    let names = || stack.frames.iter().map(|(_, frame)| frame.function.as_str());
    let died = names().any(|name| name == "__sanitizer::Die");
    let sanitizer = SANITIZERS.iter().find(|(prefix, _)| died && names().any(|name| name.starts_with(prefix)));
    let is_named = names().any(|name| !name.is_empty() && !name.starts_with("llvm::sys::"));
    let message = pass.filter(|_| !is_named).map(|pass| format!("pass '{pass}'")).unwrap_or_default();
    let mut found = match sanitizer {
        Some((_, tool)) => Found::new(at, tool, Kind::Crash, "").class("abort").inferred(),
        None => Found::new(at, "LLVM", Kind::Crash, &message).class("Compiler crash"),
    };

    let request = at.previous().filter(|line| line.trimmed().starts_with("PLEASE submit"));
    // The driver then reports the same crash at length.
    let is_epilogue = pattern!(r": (?:note: diagnostic msg|error: (?:unable to execute command|.* command failed))");
    let epilogue =
        stack.end.into_iter().flat_map(At::below).take(24).filter(|line| is_epilogue.is_match(line.text())).last();
    if let Some((line, command)) = command {
        found = found.command(command).showing([line], Role::Command);
    }
    let rest = entries.filter(|(_, entry)| !entry.starts_with("Program arguments")).map(|(line, _)| line);
    found.strength(Strength::Effect).details(rest).stack(stack).reaching(request).reaching(epilogue)
}
