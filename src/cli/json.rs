//! `--json`: the report, with what was left out of it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::export::is_unprintable;
use crate::read::Omissions;
use crate::report::Report;

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(flatten)]
    omissions: &'a Omissions,
}

pub(super) fn write(out: &mut dyn Write, report: &Report, omissions: &Omissions) -> io::Result<()> {
    Document { report, omissions }.serialize(&mut Serializer::with_formatter(&mut *out, Inert))?;
    writeln!(out)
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
