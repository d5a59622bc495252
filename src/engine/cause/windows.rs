//! A crash in Windows' event log.
//!
//! ```text
//! Faulting application name: till.exe, version: 1.2.0.0, time stamp: 0x691d0000
//! Faulting module name: drawer.dll, version: 3.1.7.0, time stamp: 0x1822598a
//! Exception code: 0xc0000005
//! ```

use crate::engine::detect::{Detector, Events};
use crate::engine::finding::{Found, Strength};
use crate::engine::pattern::pattern;
use crate::engine::text::At;
use crate::report::Kind;

pub(super) const DETECTOR: Detector = Detector { triggers: &["Faulting application"], read };

const CODES: [(&str, &str); 8] = [
    ("c0000005", "Access violation"),
    ("c000001d", "Illegal instruction"),
    ("c00000fd", "Stack overflow"),
    ("c0000374", "Heap corruption"),
    ("c0000409", "Fail-fast exception"),
    ("80000003", "Breakpoint"),
    ("e0434352", "Unhandled CLR exception"),
    ("e06d7363", "Unhandled C++ exception"),
];

fn read(at: At, out: &mut Events) {
    let Some(program) = pattern!(r"Faulting application name: ([^,]+)").group(at.text()) else { return };
    let is_field = pattern!(r"^(?:$|Fault|Exception code|Report Id)");
    let fields = std::iter::once(at).chain(at.until(|line| !is_field.is_match(line.trimmed())));
    let module = fields.clone().find_map(|line| pattern!(r"Faulting module name: ([^,]+)").group(line.text()));
    let code = fields.clone().find_map(|line| pattern!(r"Exception code: 0x(\w+)").group(line.text()));
    let code = code.unwrap_or_default().to_ascii_lowercase();
    let name = CODES.iter().find(|(known, _)| *known == code).map_or("Crash", |(_, name)| name);
    let class = if code.is_empty() { name.to_owned() } else { format!("{name} (0x{code})") };
    let message = format!("{program} faulted in {}", module.unwrap_or("an unknown module"));
    out.cause(
        at,
        Found::new(at, "windows", Kind::Crash, &message).class(&class).strength(Strength::Effect).details(fields),
    );
}
