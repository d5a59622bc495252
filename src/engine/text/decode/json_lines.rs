//! Logs that wrap each line of output in a JSON object.
//!
//! ```text
//! {"Time":"…","Action":"output","Package":"shop","Output":"--- FAIL: TestTotal (0.00s)\n"}      go test -json
//! {"log":"Segmentation fault\n","stream":"stderr","time":"2026-01-02T03:04:05.123456789Z"}      Docker
//! {"__REALTIME_TIMESTAMP":"1767323045123456","MESSAGE":"Out of memory"}                         journalctl -o json
//! ```
//! Any other line stays as it is. A record without output leaves an empty line, so line numbers stay the file's.
//!
//! `go test -json` may be one step of a long job, so a file that starts without records is still searched for Go's.

use std::mem;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::limits::JSON_RECORD_BYTES;

const GO_ACTIONS: [&str; 12] =
    ["start", "run", "pause", "cont", "pass", "bench", "fail", "output", "skip", "attr", "build-output", "build-fail"];

/// One of these is in every record, which spares other lines the JSON parser.
const KEYS: [&[u8]; 3] = [b"\"Action\"", b"\"log\"", b"\"MESSAGE\""];

/// In every event of `go test -json`, as Go spells it.
const GO_MARK: &[u8] = b"\"Action\":\"";

/// Lines without a record after which Go's events are taken to have ended.
const PATIENCE_LINES: u32 = 1000;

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

/// The output in one such record, wherever it stands.
pub(super) fn text_of(record: &[u8]) -> Option<String> {
    parse(record).map(|output| output.text)
}

fn holds_record(head: &[u8]) -> bool {
    let has_key = KEYS.iter().any(|key| memchr::memmem::find(head, key).is_some());
    has_key && head.split(|&byte| byte == b'\n').any(|line| parse(line).is_some())
}

#[derive(Default)]
enum Watch {
    /// The file starts with records, so every line is looked at.
    #[default]
    Always,
    /// Text passes untouched. Holds its last few bytes, in which a mark may start.
    Asleep(Vec<u8>),
    /// The mark is in this line, whose start has passed. Records are read from the next.
    Waking,
    Awake {
        plain_lines: u32,
    },
}

#[derive(Default)]
pub(super) struct JsonLines {
    watch: Watch,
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
    pub(super) fn new(head: &[u8]) -> Self {
        Self { watch: if holds_record(head) { Watch::Always } else { Watch::Asleep(Vec::new()) }, ..Self::default() }
    }

    /// Writes the text to `out`, unless it is `input` as it stands. Returns whether it did.
    pub(super) fn unwrap(&mut self, input: &[u8], out: &mut Vec<u8>, last: bool) -> bool {
        let Some(start) = self.first_to_read(input) else { return false };
        let (passed, mut rest) = input.split_at(start);
        out.extend_from_slice(passed);
        while let Some(end) = memchr::memchr(b'\n', rest) {
            self.extend(&rest[..end], out);
            self.end_line(out, b"\n");
            rest = &rest[end + 1..];
            let start = self.first_to_read(rest).unwrap_or(rest.len());
            out.extend_from_slice(&rest[..start]);
            rest = &rest[start..];
        }
        self.extend(rest, out);
        if last && !self.line.is_empty() {
            self.end_line(out, b"");
        }
        true
    }

    /// Where in `input` lines must be looked at again, if anywhere.
    fn first_to_read(&mut self, input: &[u8]) -> Option<usize> {
        let mark = match &mut self.watch {
            Watch::Always | Watch::Awake { .. } => return Some(0),
            Watch::Waking => 0,
            Watch::Asleep(tail) => {
                let reach = input.len().min(GO_MARK.len());
                tail.extend_from_slice(&input[..reach]);
                let found = memchr::memmem::find(tail, GO_MARK).filter(|&at| at < tail.len() - reach).map(|_| 0);
                tail.extend_from_slice(&input[reach.max(input.len() - reach)..]);
                tail.drain(..tail.len().saturating_sub(GO_MARK.len()));
                found.or_else(|| memchr::memmem::find(input, GO_MARK))?
            }
        };
        let end = memchr::memchr(b'\n', &input[mark..]);
        self.watch = if end.is_some() { Watch::Awake { plain_lines: 0 } } else { Watch::Waking };
        end.map(|end| mark + end + 1)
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
        let output = parse(&line);
        if let Watch::Awake { plain_lines } = &mut self.watch {
            *plain_lines = if output.is_some() { 0 } else { *plain_lines + 1 };
            if *plain_lines == PATIENCE_LINES {
                self.watch = Watch::Asleep(Vec::new());
            }
        }
        match output {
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
