//! JSON that is safe to print.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::is_unprintable;

/// Writes `value` as one line.
pub(crate) fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Inert))?;
    writeln!(out)
}

pub(super) fn inert_json(value: &serde_json::Value) -> String {
    let mut bytes = Vec::new();
    write_json(&mut bytes, value).expect("a value can be written to memory");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Spells as `\uXXXX` what a terminal or a CI runner would act on. A JSON reader gets the same text.
struct Inert;

impl Formatter for Inert {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if fragment.bytes().fold(true, |is_plain, byte| is_plain & (byte < 0x7f) & (byte != b'#')) {
            return out.write_all(fragment.as_bytes());
        }
        let mut from = 0;
        for (at, character) in fragment.char_indices() {
            if is_unprintable(character) || (character == '#' && fragment[..at].ends_with('#')) {
                write!(out, "{}\\u{:04x}", &fragment[from..at], u32::from(character))?;
                from = at + character.len_utf8();
            }
        }
        out.write_all(&fragment.as_bytes()[from..])
    }
}
