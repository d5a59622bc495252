//! A file that is one JSON array of log records, on one line or indented, as log services export it.
//!
//! ```text
//! [{"timestamp": "2026-01-02T03:04:05Z", "textPayload": "Out of memory"}]       Google Cloud Logging
//! {"events": [{"timestamp": 1767323045123, "message": "Out of memory"}]}        CloudWatch
//! [{"step_id": 7, "line": 0, "data": "T3V0IG9mIG1lbW9yeQ=="}]                   Woodpecker
//! ```
//! Each record gives its text. Any other, such as an application's own with a level, stays a record, on one line.

use std::mem;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::json_lines;
use crate::engine::pattern::pattern;
use crate::limits::JSON_ARRAY_RECORD_BYTES;

/// Where the services nest a record: Elasticsearch, Datadog, Splunk and Google Cloud.
const HOLDERS: [&str; 5] = ["", "/_source", "/attributes", "/result", "/jsonPayload"];
const TEXT_KEYS: [&str; 9] = ["message", "@message", "Message", "msg", "line", "_raw", "log", "content", "text"];
const TIME_KEYS: [&str; 7] = ["timestamp", "@timestamp", "time", "_time", "ts", "date", "TimeGenerated"];
const LEVEL_KEYS: [&str; 7] = ["level", "Level", "levelname", "lvl", "log.level", "severity", "@l"];

/// Woodpecker's types of record that hold output: standard output and standard error.
const WOODPECKER_OUTPUT: [u64; 2] = [0, 1];

#[derive(Clone, Copy)]
enum State {
    /// Holds how many bytes are left before the first record.
    Opening(usize),
    Between,
    Record {
        depth: usize,
        in_string: bool,
        is_escaped: bool,
    },
    /// The rest of a line that is no part of the array.
    Text,
}

pub(super) struct JsonArray {
    state: State,
    record: Vec<u8>,
    /// Whether that record outgrew the limit, and is passing through.
    overlong: bool,
    /// Empty lines to write first, which keep the file's line numbers where it has a record a line.
    leading_lines: usize,
    /// Whether the last record's text stopped in the middle of a line.
    open: bool,
}

impl JsonArray {
    /// `None` unless the first record is a log's: plenty of other JSON is an array of objects.
    pub(super) fn new(head: &[u8]) -> Option<Self> {
        if !matches!(head.trim_ascii_start(), [b'[' | b'{', ..]) {
            return None;
        }
        let start = String::from_utf8_lossy(&head[..head.len().min(512)]);
        let opening = pattern!(r#"^(\s*(?:\{\s*"events"\s*:\s*)?\[\s*)\{"#).group(&start)?;
        let mut records = serde_json::Deserializer::from_slice(&head[opening.len()..]).into_iter::<Value>();
        let is_log = match records.next()? {
            Ok(first) => {
                (has_any(&first, &LEVEL_KEYS) && has_any(&first, &TIME_KEYS))
                    || text_of(&first, &head[opening.len()..][..records.byte_offset()]).is_some()
            }
            // CircleCI puts a step's whole output into one record.
            Err(cut) => cut.is_eof() && pattern!(r#"^\{[^{\[]*"message""#).is_match(&start[opening.len()..]),
        };
        let is_indented = head[opening.len()..][..records.byte_offset()].contains(&b'\n');
        let leading_lines = if is_indented { 0 } else { opening.matches('\n').count() };
        let state = State::Opening(opening.len());
        is_log.then_some(Self { state, record: Vec::new(), overlong: false, leading_lines, open: false })
    }

    pub(super) fn unwrap(&mut self, input: &[u8], out: &mut Vec<u8>, last: bool) {
        out.extend(std::iter::repeat_n(b'\n', mem::take(&mut self.leading_lines)));
        for &byte in input {
            self.state = self.step(byte, out);
        }
        if last && !self.record.is_empty() {
            self.end_line(out);
            out.append(&mut self.record);
        }
    }

    fn step(&mut self, byte: u8, out: &mut Vec<u8>) -> State {
        match (self.state, byte) {
            (State::Opening(1), _) => State::Between,
            (State::Opening(left), _) => State::Opening(left - 1),
            (State::Between, b'[' | b']' | b'}' | b',' | b' ' | b'\t' | b'\r' | b'\n') => State::Between,
            (State::Between, b'{') => {
                self.record.push(byte);
                State::Record { depth: 1, in_string: false, is_escaped: false }
            }
            (State::Between | State::Text, _) => {
                self.end_line(out);
                out.push(byte);
                if byte == b'\n' { State::Between } else { State::Text }
            }
            (State::Record { mut depth, in_string, is_escaped }, _) => {
                self.record.push(byte);
                if self.record.len() > JSON_ARRAY_RECORD_BYTES {
                    self.overlong = true;
                    self.end_line(out);
                    out.append(&mut self.record);
                }
                if !in_string {
                    depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
                }
                if depth == 0 {
                    self.write_record(out);
                    return State::Between;
                }
                let in_string = in_string != (byte == b'"' && !is_escaped);
                State::Record { depth, in_string, is_escaped: in_string && byte == b'\\' && !is_escaped }
            }
        }
    }

    fn write_record(&mut self, out: &mut Vec<u8>) {
        let record = mem::take(&mut self.record);
        let parsed = serde_json::from_slice(&record).ok().filter(|_| !self.overlong);
        self.overlong = false;
        if let Some(text) = parsed.and_then(|parsed| text_of(&parsed, &record)) {
            self.open = if text.is_empty() { self.open } else { !text.ends_with('\n') };
            return out.extend_from_slice(text.as_bytes());
        }
        self.end_line(out);
        record.split(|&byte| byte == b'\n').for_each(|line| out.extend_from_slice(line.trim_ascii()));
        out.push(b'\n');
    }

    fn end_line(&mut self, out: &mut Vec<u8>) {
        if mem::take(&mut self.open) {
            out.push(b'\n');
        }
    }
}

fn has_any(record: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|key| record.get(key).is_some())
}

/// The output that a record holds. It ends in a line break unless the next record continues the line.
fn text_of(record: &Value, bytes: &[u8]) -> Option<String> {
    let line = |text: &str| format!("{}\n", text.strip_suffix('\n').unwrap_or(text));
    if let Some(text) = record["textPayload"].as_str() {
        return Some(line(text));
    }
    if record["step_id"].is_number() && record["line"].is_number() {
        let data = STANDARD.decode(record["data"].as_str().unwrap_or("")).ok()?;
        let is_output = WOODPECKER_OUTPUT.contains(&record["type"].as_u64().unwrap_or(0));
        return Some(if is_output { line(&String::from_utf8_lossy(&data)) } else { String::new() });
    }
    if let (Some("out" | "err"), Some(piece)) = (record["type"].as_str(), record["message"].as_str()) {
        return Some(piece.to_owned());
    }
    json_lines::text_of(bytes).or_else(|| {
        let (holder, text) = HOLDERS
            .iter()
            .filter_map(|path| record.pointer(path))
            .find_map(|holder| Some((holder, TEXT_KEYS.iter().find_map(|key| holder[key].as_str())?)))?;
        let is_dated = has_any(record, &TIME_KEYS) || has_any(holder, &TIME_KEYS);
        let is_bare = holder.as_object().is_some_and(|fields| fields.len() == 1);
        ((is_dated || is_bare) && !has_any(holder, &LEVEL_KEYS)).then(|| line(text))
    })
}
