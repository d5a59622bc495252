//! `--json`: the report, with what was left out of it.

use std::io::{self, Write};

use serde::Serialize;

use crate::export::write_json;
use crate::read::Omissions;
use crate::report::{Report, Trends};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(flatten)]
    omissions: &'a Omissions,
    #[serde(skip_serializing_if = "Option::is_none")]
    trends: Option<Trends>,
}

pub(super) fn write(
    out: &mut dyn Write,
    report: &Report,
    omissions: &Omissions,
    trends: Option<Trends>,
) -> io::Result<()> {
    write_json(out, &Document { report, omissions, trends })
}
