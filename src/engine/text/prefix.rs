//! Peels what CI services, wrappers and mail clients put before a tool's own text. Prefixes stack, in any order.
//!
//! Each line is peeled on its own, so that the viewer can show any line without reading those before it.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::learnt::LearntPrefix;
use super::logger;
use super::time::{self, Time};
use crate::engine::rules::ToolRules;

/// More stacked prefixes than this are the text itself.
const MOST_LAYERS: usize = 12;
/// The longest job and step names that `gh run view --log` puts before a timestamp.
const GH_NAMES_BYTES: usize = 400;
/// Zuul gives microseconds and no zone. Loggers that also put a bar after the time give milliseconds.
const ZUUL_TIME_BYTES: usize = "2026-01-02 03:04:05.123456 ".len();

const CODEBUILD: &[u8] = b"[Container] ";

/// The severity that a wrapper gave the line, as in Maven's `[ERROR] `.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    Info,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prefix {
    /// Where the part that the viewer hides ends. Quote marks and levels after it stay in sight.
    pub hidden: usize,
    /// Where the tool's own text starts.
    pub end: usize,
    pub quotes: u8,
    pub level: Option<Level>,
    pub time: Option<Time>,
    pub stamps: u8,
    /// Equal for lines of one job, container or build stage, where several interleave.
    pub stream: u64,
    /// Where the part starts that only this log was seen to repeat.
    pub learnt: Option<usize>,
}

/// `has_tab` may be false only if the line holds none.
pub(super) fn peel(line: &[u8], has_tab: bool) -> Prefix {
    peel_on(Prefix::default(), line, has_tab)
}

/// The same, and the prefix that this log was seen to repeat.
pub(super) fn peel_with(learnt: Option<&LearntPrefix>, line: &[u8], has_tab: bool) -> Prefix {
    let prefix = peel(line, has_tab);
    match learnt.and_then(|learnt| learnt.length_in(&line[prefix.end..])) {
        Some(length) => {
            let end = prefix.end + length;
            peel_on(Prefix { end, hidden: end, learnt: Some(prefix.end), ..prefix }, line, has_tab)
        }
        None => prefix,
    }
}

/// The same, and a prefix that a team's rule names. That may stand before the known prefixes, or after them.
pub(super) fn peel_taught(rules: &ToolRules, line: &str, has_tab: bool) -> Option<Prefix> {
    let known = peel(line.as_bytes(), has_tab);
    let after_time = line.find(' ').filter(|space| *space < known.hidden).map_or(0, |space| space + 1);
    let end =
        [0, after_time, known.hidden, known.end].into_iter().find_map(|at| Some(at + rules.prefix_in(&line[at..])?))?;
    let end = end.max(known.hidden);
    Some(peel_on(Prefix { end, hidden: end, ..known }, line.as_bytes(), has_tab))
}

fn peel_on(mut prefix: Prefix, line: &[u8], has_tab: bool) -> Prefix {
    for _ in 0..MOST_LAYERS {
        let rest = &line[prefix.end..];
        match rest {
            [b'>'] | [b'>', b' ' | b'>' | b'\t' | b'[' | b'A'..=b'Z' | b'a'..=b'z', ..]
                if !rest.starts_with(b">>>") =>
            {
                prefix.end += 1 + usize::from(rest.get(1) == Some(&b' '));
                prefix.quotes += 1;
                continue;
            }
            [b'[', b']', b'(', ..] if let Some(length) = line_link(rest) => prefix.end += length,
            [b'#' | b'n' | b'|' | 0xe2, ..] if let Some(length) = frame(rest) => {
                prefix.end += length;
                continue;
            }
            [b'0'..=b'9', _, b'-', _, _, b' ', ..]
            | [b'A'..=b'W', b'/', ..]
            | [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]
                if (prefix.stamps > 0 || matches!(rest, [_, b'/', ..] | [_, _, b'-', ..]))
                    && let Some((length, level)) = logger::logcat(rest) =>
            {
                (prefix.end, prefix.level) = (prefix.end + length, Some(level));
                continue;
            }
            [b'#' | b'[', ..] if let Some((length, level)) = level_tag(rest) => {
                prefix.end += length;
                // The innermost wrapper knows best.
                prefix.level = Some(level);
                prefix.end += logger::name(&line[prefix.end..]).unwrap_or(0);
                continue;
            }
            [b'0'..=b'9', b'/' | b':' | b'.', ..]
            | [b'0'..=b'9', _, b'/' | b'.' | b'-', ..]
            | [_, _, b':', _, _, b':', _, _, b' ', b'A' | b'P', b'M', ..]
                if let Some(length) = logger::local_time(rest) =>
            {
                prefix.end += length;
                prefix.stamps += 1;
            }
            [b'[' | b'0'..=b'9', ..] | [b'A'..=b'S', _, _, b' ', _, _, b' ', ..]
                if let Some((length, time)) = timestamp(rest) =>
            {
                prefix.end += length;
                prefix.time.get_or_insert(time);
                prefix.stamps += 1;
                if let Some((length, host)) = zuul_host(&line[prefix.end..]).filter(|_| length == ZUUL_TIME_BYTES) {
                    prefix.end += length;
                    prefix.stream =
                        if host.is_empty() { prefix.stream } else { xxh3_64_with_seed(host, prefix.stream) };
                } else if let Some((length, level)) = harness_level(&line[prefix.end..]) {
                    prefix.end += length;
                    prefix.level = Some(level);
                } else if is_syslogs(&rest[..length])
                    && let Some((name_length, program)) = logger::syslog(&line[prefix.end..])
                {
                    (prefix.hidden, prefix.end) = (prefix.end, prefix.end + name_length);
                    prefix.stream = xxh3_64_with_seed(program, prefix.stream);
                    continue;
                }
            }
            [b'[', b' ' | b'+' | b'0'..=b'9' | b'F'..=b'W', ..] if let Some(length) = logger::uptime(rest) => {
                prefix.end += length
            }
            [b'[', b'C', ..] if rest.starts_with(CODEBUILD) => prefix.end += CODEBUILD.len(),
            [b'k', b'e', b'r', b'n', b'e', b'l', b':', b' ', ..] => prefix.end += "kernel: ".len(),
            [first, ..]
                if *first != b' '
                    && let Some((length, name)) = stream(rest, has_tab) =>
            {
                prefix.end += length;
                prefix.stream = xxh3_64_with_seed(name, prefix.stream);
            }
            [b' ' | b'[', ..] if let Some(length) = task_tag(rest) => prefix.end += length,
            _ => break,
        }
        prefix.hidden = prefix.end;
    }
    prefix
}

#[inline(always)]
fn count(text: &[u8], accept: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|&&byte| accept(byte)).count()
}

/// The length with the one space that ends a prefix; a prefix may also end the line.
fn then_space(text: &[u8], length: usize) -> Option<usize> {
    match text.get(length) {
        None => Some(length),
        Some(b' ') => Some(length + 1),
        Some(_) => None,
    }
}

/// The frame that a tool draws around another's output, or its own: lit, R's reprex, npm, Terraform and BitBake.
fn frame(text: &[u8]) -> Option<usize> {
    let marks = ["# |", "#>", "npm error", "npm ERR!", "│", "|"];
    let mark = marks.into_iter().find(|mark| text.starts_with(mark.as_bytes()))?;
    let is_a_tables_row = mark == "|" && text.len() > 1 && text.trim_ascii_end()[1..].ends_with(b"|");
    then_space(text, mark.len()).filter(|_| !is_a_tables_row)
}

/// Syslog's time has a month's name, or a zone's offset.
fn is_syslogs(stamp: &[u8]) -> bool {
    matches!(stamp, [b'A'..=b'S', ..] | [.., b'+' | b'-', _, _, _, _, b' '] | [.., b'+' | b'-', _, _, b':', _, _, b' '])
}

/// A bare timestamp, or one in brackets: Jenkins' `[…] `, Taskcluster's `[task …] `.
fn timestamp(text: &[u8]) -> Option<(usize, Time)> {
    if text.first() != Some(&b'[') {
        let (length, time) = time::read(text)?;
        return Some((gitlab_stream(&text[length..]).map(|flag| length + flag).or(then_space(text, length))?, time));
    }
    let label = count(&text[1..], |byte| byte.is_ascii_lowercase() || byte == b'-');
    let start = if label > 0 && text.get(1 + label) == Some(&b' ') { label + 2 } else { 1 };
    let (length, time) = time::read(&text[start..])?;
    (text.get(start + length) == Some(&b']')).then_some(())?;
    Some((then_space(text, start + length + 1)?, time))
}

/// GitLab follows its timestamp with a stream number, `O` or `E`, and `+` if the line continues the one before.
fn gitlab_stream(text: &[u8]) -> Option<usize> {
    match text {
        [b' ', high, low, b'O' | b'E', flag @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
            if flag.first() == Some(&b'+') { Some(5) } else { then_space(text, 4) }
        }
        _ => None,
    }
}

/// Zuul's `| `, and then `host | ` before a task's output. Returns their length and that host.
fn zuul_host(text: &[u8]) -> Option<(usize, &[u8])> {
    let bar = then_space(text.starts_with(b"|").then_some(text)?, 1)?;
    let rest = &text[bar..];
    let host = &rest[..count(rest, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))];
    let is_named = !host.is_empty() && level(host).is_none() && rest[host.len()..].starts_with(b" |");
    let named = then_space(rest, host.len() + 2).filter(|_| is_named);
    Some(named.map_or((bar, b""), |length| (bar + length, host)))
}

/// Text copied from GitHub's log viewer into Markdown: `[](https://github.com/…#step:5:13)`.
fn line_link(text: &[u8]) -> Option<usize> {
    let end = memchr::memchr2(b')', b' ', text).filter(|&end| text[end] == b')')?;
    memchr::memmem::find(&text[..end], b"#step:").map(|_| end + 1)
}

fn level(word: &[u8]) -> Option<Level> {
    match word {
        b"INFO" | b"info" | b"DEBUG" | b"debug" => Some(Level::Info),
        b"WARNING" | b"WARN" | b"warning" | b"warn" => Some(Level::Warning),
        b"ERROR" | b"error" | b"FATAL" | b"CRITICAL" => Some(Level::Error),
        _ => None,
    }
}

/// Maven's and sbt's `[ERROR] `, and the `##[error]` of GitHub and Azure.
fn level_tag(text: &[u8]) -> Option<(usize, Level)> {
    for (tag, level) in [("##[error]", Level::Error), ("##[warning]", Level::Warning)] {
        if text.starts_with(tag.as_bytes()) {
            return Some((tag.len(), level));
        }
    }
    let inside = text.strip_prefix(b"[")?;
    let word = count(inside, |byte| byte.is_ascii_alphabetic());
    (inside.get(word) == Some(&b']')).then_some(())?;
    Some((then_space(text, word + 2)?, level(&inside[..word])?))
}

/// Mozharness's `    INFO - `, after a time of day. It indents a child's output by one more space.
fn harness_level(text: &[u8]) -> Option<(usize, Level)> {
    let start = count(text, |byte| byte == b' ');
    let end = start + count(&text[start..], |byte| byte.is_ascii_uppercase());
    text[end..].starts_with(b" -").then_some(())?;
    let length = then_space(text, end + 2)?;
    Some((length + usize::from(text.get(length) == Some(&b' ')), level(&text[start..end])?))
}

/// Ant's `    [junit] `, which is right-aligned to twelve columns, and a Jenkins branch's `[linux] `.
fn task_tag(text: &[u8]) -> Option<usize> {
    let indent = count(text, |byte| byte == b' ');
    let inside = text[indent..].strip_prefix(b"[")?;
    let name = count(inside, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-');
    let width = indent + name + 2;
    let is_tag = name > 1 && inside[0].is_ascii_lowercase() && inside.get(name) == Some(&b']');
    // pytest-xdist's `[gw0]` starts lines of its own format.
    let is_worker = inside.starts_with(b"gw");
    (is_tag && !is_worker && (indent == 0 || width == 11) && level(&inside[..name]).is_none()).then_some(())?;
    then_space(text, width).filter(|&length| length > width || indent > 0)
}

/// A prefix that names one of several interleaved outputs. Returns its length and that name.
fn stream(text: &[u8], has_tab: bool) -> Option<(usize, &[u8])> {
    let gh_job = |text| if has_tab { gh_job(text) } else { None };
    match text.first()? {
        b'#' => buildx_stage(text),
        byte if byte.is_ascii_digit() => numbered_process(text).or_else(|| gh_job(text)),
        b' ' | b'\t' => None,
        b'[' | b'=' => logger::process(text).or_else(|| gh_job(text)),
        _ => container(text).or_else(|| gh_job(text)),
    }
}

/// docker buildx: `#12 3.456 `.
fn buildx_stage(text: &[u8]) -> Option<(usize, &[u8])> {
    let name = 1 + count(&text[1..], |byte| byte.is_ascii_digit());
    let seconds = text[name..].strip_prefix(b" ").filter(|_| name > 1)?;
    let length = count(seconds, |byte| byte.is_ascii_digit() || byte == b'.');
    seconds[..length].contains(&b'.').then_some(())?;
    Some((then_space(text, name + 1 + length)?, &text[..name]))
}

/// MSBuild's `12>` and verbose ctest's `12: `.
fn numbered_process(text: &[u8]) -> Option<(usize, &[u8])> {
    let name = count(text, |byte| byte.is_ascii_digit());
    match text.get(name)? {
        b'>' if name <= 3 && text.get(name + 1) != Some(&b'&') => Some((name + 1, &text[..name])),
        b':' if name <= 4 => Some((then_space(text, name + 1)?, &text[..name])),
        _ => None,
    }
}

/// docker compose's `web-1  | `, and a daemon's `till[4182]: `.
fn container(text: &[u8]) -> Option<(usize, &[u8])> {
    let name = &text[..count(text, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))];
    if let [b'[', rest @ ..] = &text[name.len()..] {
        // make counts its depth in the same way.
        let pid = count(rest, |byte| byte.is_ascii_digit());
        (pid >= 3 && rest[pid..].starts_with(b"]:")).then_some(())?;
        return Some((then_space(text, name.len() + pid + 3)?, name));
    }
    let replica = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let bar = name.len() + count(&text[name.len()..], |byte| byte == b' ');
    let is_numbered = replica > 0 && matches!(name[..name.len() - replica].last(), Some(b'-' | b'_'));
    (is_numbered && bar > name.len() && text.get(bar) == Some(&b'|')).then_some(())?;
    Some((then_space(text, bar + 1)?, name))
}

/// `gh run view --log`: the job, a tab, the step, a tab, then the line with its timestamp.
fn gh_job(text: &[u8]) -> Option<(usize, &[u8])> {
    let mut tabs = memchr::memchr_iter(b'\t', &text[..text.len().min(GH_NAMES_BYTES)]);
    let (job, step) = (tabs.next()?, tabs.next()?);
    // Each step's file starts with a byte-order mark, which `gh` passes on.
    let start = step + 1 + if text[step + 1..].starts_with(b"\xef\xbb\xbf") { 3 } else { 0 };
    time::read(&text[start..]).filter(|(_, time)| time.dated).map(|_| (start, &text[..job]))
}
