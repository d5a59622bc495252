//! Bytes in, report out. No I/O, no clock, no browser.

pub mod redact;
pub mod text;
