//! A prefix that no rule knows, learnt from how the first lines of a log repeat it.

use std::collections::HashMap;

use super::window::At;
use crate::engine::pattern::pattern;

/// The lines to learn from.
const SAMPLE_LINES: usize = 400;
const LONGEST_BYTES: usize = 120;

/// Markdown and mails quote a log by indenting it so far.
const QUOTING_MARGIN: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LearntPrefix {
    /// With `0` for any number and one space for any gap.
    Shape(Vec<u8>),
    /// So many spaces.
    Margin(usize),
}

#[derive(Default)]
struct Uses {
    lines: usize,
    /// Those where the text after it is indented.
    indented: usize,
}

/// Each byte of the text's shape, and where in the text its run starts.
fn shape(text: &[u8]) -> impl Iterator<Item = (u8, usize)> {
    let class = |byte: u8| match byte {
        b'0'..=b'9' => b'0',
        b'\t' => b' ',
        _ => byte,
    };
    let classes = text.iter().enumerate().map(move |(at, byte)| (class(*byte), at));
    classes.filter(move |&(now, at)| at == 0 || !matches!(now, b'0' | b' ') || class(text[at - 1]) != now)
}

impl LearntPrefix {
    /// Something wraps the output if its mark stands before indented and plain lines alike, or before nearly all.
    pub fn of(first: At) -> Option<Self> {
        let sample = std::iter::once(first).chain(first.all_below()).take(SAMPLE_LINES);
        if let Some(margin) = quoting_margin(&sample.clone().map(At::text).collect::<Vec<_>>()) {
            return Some(Self::Margin(margin));
        }
        let lines: Vec<&[u8]> = sample.map(|line| line.text().as_bytes()).filter(|text| !text.is_empty()).collect();
        let mut candidates: HashMap<Vec<u8>, Uses> = HashMap::new();
        for text in lines.iter().filter(|text| !text[0].is_ascii_whitespace()) {
            let mut so_far = Vec::new();
            for (byte, at) in shape(text).take_while(|(_, at)| *at < LONGEST_BYTES) {
                if byte == b' ' && matches!(&*so_far, [.., b'|' | b':' | b'>' | b']' | b')' | b'-'] | b"0s" | b"0.0") {
                    let uses = candidates.entry(so_far.clone()).or_default();
                    uses.lines += 1;
                    uses.indented += usize::from(matches!(text[at + 1..], [b'\t', ..] | [b' ', b' ', ..]));
                }
                so_far.push(byte);
            }
        }
        let is_whole = first.nearby(SAMPLE_LINES as u64).is_none();
        let wraps = |(prefix, uses): &(Vec<u8>, Uses)| {
            let frames_output = uses.lines >= 3 && (1..uses.lines).contains(&uses.indented);
            let counts_time = uses.lines >= 5 && 10 * uses.lines >= 9 * lines.len() && prefix.contains(&b'0');
            (counts_time || (frames_output && (is_whole || 2 * uses.lines >= lines.len()))) && !has_meaning(prefix)
        };
        let best = candidates
            .into_iter()
            .filter(wraps)
            .max_by_key(|(prefix, uses)| (uses.lines, prefix.len(), prefix.clone()));
        best.map(|(prefix, _)| Self::Shape(prefix))
    }

    /// How much of the text it takes, with the space after it.
    pub(super) fn length_in(&self, text: &[u8]) -> Option<usize> {
        let wanted = match self {
            Self::Shape(wanted) => wanted,
            Self::Margin(spaces) => return text.get(..*spaces)?.iter().all(|byte| *byte == b' ').then_some(*spaces),
        };
        let mut shape = shape(text);
        wanted.iter().all(|wanted| shape.next().is_some_and(|(byte, _)| byte == *wanted)).then_some(())?;
        match shape.next() {
            None => Some(text.len()),
            Some((byte, at)) => (byte == b' ').then_some(at + 1),
        }
    }
}

/// The indentation of a log that is quoted by it: each paragraph is either indented, or someone's words around it.
fn quoting_margin(lines: &[&str]) -> Option<usize> {
    let indent = |line: &&str| line.len() - line.trim_start_matches(' ').len();
    let is_remark = |line: &&str| {
        line.starts_with(['#', '*'])
            || pattern!(r"^[A-Z](?:[a-z' ][^:=/\[\]{}]*)?:?$").is_match(line)
                && !pattern!(r"^(?:Err|Fail|Warn|Stack|Trace|Caused|Exce)").is_match(line)
    };
    let paragraphs = lines.split(|line| line.is_empty());
    let quoted: Vec<usize> = paragraphs.filter(|lines| !lines.iter().all(is_remark)).flatten().map(indent).collect();
    quoted.iter().copied().min().filter(|margin| *margin >= QUOTING_MARGIN && quoted.len() > 1)
}

/// Whether it is a tool's own way to start a line: a level, a place in the source, a list's mark or a count.
fn has_meaning(prefix: &[u8]) -> bool {
    let own = pattern!(
        r"(?i)\b(?:err|warn|note|info|debug|fail|fatal|pass)|\.[a-z+]+[:(]0|^[#+-]|^\W*0? ?\W$|^\[ ?0[%/]|^(?:not )?ok |xunit|yn0:|^at "
    );
    own.is_match(&String::from_utf8_lossy(prefix))
}
