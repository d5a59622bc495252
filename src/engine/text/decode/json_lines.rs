//! Logs that wrap each line of output in a JSON object.
//!
//! ```text
//! {"Time":"…","Action":"output","Package":"shop","Output":"--- FAIL: TestTotal (0.00s)\n"}      go test -json
//! {"log":"Segmentation fault\n","stream":"stderr","time":"2026-01-02T03:04:05.123456789Z"}      Docker
//! {"__REALTIME_TIMESTAMP":"1767323045123456","MESSAGE":"Out of memory"}                         journalctl -o json
//! ```
//! Any other line stays as it is. A record without output leaves an empty line, so line numbers stay the file's.

use std::mem;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::limits::JSON_RECORD_BYTES;

const GO_ACTIONS: [&str; 12] =
    ["start", "run", "pause", "cont", "pass", "bench", "fail", "output", "skip", "attr", "build-output", "build-fail"];

/// One of these is in every record, which spares other lines the JSON parser.
const KEYS: [&[u8]; 3] = [b"\"Action\"", b"\"log\"", b"\"MESSAGE\""];

#[derive(Deserialize)]
struct Record {
    #[serde(rename = "Action")]
    action: Option<String>,
    #[serde(rename = "Output")]
    output: Option<String>,
    log: Option<String>,
    stream: Option<IgnoredAny>,
    time: Option<String>,
    #[serde(rename = "MESSAGE")]
    message: Option<String>,
    #[serde(rename = "__REALTIME_TIMESTAMP")]
    journal_time: Option<IgnoredAny>,
}

/// What a record holds.
struct Output<'a> {
    /// What a CI service put before the record.
    prefix: &'a [u8],
    time: Option<String>,
    text: String,
}

fn parse(line: &[u8]) -> Option<Output<'_>> {
    if !line.trim_ascii_end().ends_with(b"}") || !KEYS.iter().any(|key| memchr::memmem::find(line, key).is_some()) {
        return None;
    }
    let (prefix, json) = line.split_at(memchr::memchr(b'{', line)?);
    let (time, text) = match serde_json::from_slice(json).ok()? {
        Record { action: Some(action), output, .. } if GO_ACTIONS.contains(&action.as_str()) => {
            (None, output.unwrap_or_default())
        }
        Record { log: Some(log), stream, time, .. } if stream.is_some() || time.is_some() || log.ends_with('\n') => {
            (time.filter(|time| time.ends_with('Z') && time.get(10..11) == Some("T")), log)
        }
        Record { message: Some(message), journal_time: Some(_), .. } => (None, message + "\n"),
        _ => return None,
    };
    Some(Output { prefix, time, text })
}

pub(super) fn holds_record(head: &[u8]) -> bool {
    let has_key = KEYS.iter().any(|key| memchr::memmem::find(head, key).is_some());
    has_key && head.split(|&byte| byte == b'\n').any(|line| parse(line).is_some())
}

#[derive(Default)]
pub(super) struct JsonLines {
    /// The line being read, without its end.
    line: Vec<u8>,
    /// Whether that line outgrew any record, and is passing through.
    overlong: bool,
    /// Whether the last record's output stopped in the middle of a line.
    open: bool,
    /// Lines read less lines written.
    owed: i64,
}

impl JsonLines {
    pub(super) fn unwrap(&mut self, input: &[u8], out: &mut Vec<u8>, last: bool) {
        let mut from = 0;
        for end in memchr::memchr_iter(b'\n', input) {
            self.extend(&input[from..end], out);
            self.end_line(out, b"\n");
            from = end + 1;
        }
        self.extend(&input[from..], out);
        if last && !self.line.is_empty() {
            self.end_line(out, b"");
        }
    }

    fn extend(&mut self, part: &[u8], out: &mut Vec<u8>) {
        self.line.extend_from_slice(part);
        if self.overlong || self.line.len() > JSON_RECORD_BYTES {
            self.overlong = true;
            self.close(out);
            out.append(&mut self.line);
        }
    }

    fn end_line(&mut self, out: &mut Vec<u8>, end: &[u8]) {
        let mut line = mem::take(&mut self.line);
        self.overlong = false;
        match parse(&line) {
            Some(output) => self.write(&output, out),
            None => {
                self.close(out);
                out.extend_from_slice(&line);
                out.extend_from_slice(end);
            }
        }
        line.clear();
        self.line = line;
    }

    fn write(&mut self, output: &Output, out: &mut Vec<u8>) {
        self.owed += 1;
        for part in output.text.split_inclusive('\n') {
            if !self.open {
                out.extend_from_slice(output.prefix);
                if let Some(time) = &output.time {
                    out.extend_from_slice(time.as_bytes());
                    out.push(b' ');
                }
            }
            out.extend_from_slice(part.as_bytes());
            self.open = !part.ends_with('\n');
            self.owed -= i64::from(!self.open);
        }
        if !self.open {
            self.catch_up(out);
        }
    }

    /// Ends a record's unfinished line before a line that is no record.
    fn close(&mut self, out: &mut Vec<u8>) {
        if mem::take(&mut self.open) {
            out.push(b'\n');
            self.owed -= 1;
            self.catch_up(out);
        }
    }

    fn catch_up(&mut self, out: &mut Vec<u8>) {
        while self.owed > 0 {
            out.push(b'\n');
            self.owed -= 1;
        }
    }
}
