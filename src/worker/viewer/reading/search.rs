//! Tells which lines pass a set of filters. A pattern is matched against what the viewer shows, not the raw bytes.

use std::rc::Rc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x16, u8x16};
use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};

use crate::engine::text::Line;
use crate::limits::{FILTERS, PATTERN_PROGRAM_BYTES, SEARCH_OVERLAP_BYTES, SEARCH_PIECE_BYTES};
use crate::protocol::Problem;
use crate::report::{Filter, Pattern, Span};

/// Tells whether a raw line is new against the baseline.
pub type Novelty = Rc<dyn Fn(&[u8]) -> bool>;

pub struct Matcher {
    regex: Regex,
    sieve: Sieve,
}

/// How to rule out a plain line from its raw bytes, which is several times cheaper than cleaning it.
enum Sieve {
    Literal(Box<Finder<'static>>),
    /// The literal in lower case, for a line in lower case.
    Folded(Box<Finder<'static>>),
    Regex,
    /// An anchor may match where the prefix ends.
    None,
}

impl Matcher {
    pub fn new(pattern: &Pattern) -> Result<Self, Problem> {
        let text = &pattern.text;
        let source = if pattern.regex { text.clone() } else { regex::escape(text) };
        let regex = RegexBuilder::new(&source)
            .case_insensitive(!pattern.match_case)
            .size_limit(PATTERN_PROGRAM_BYTES)
            .build()
            .map_err(|error| explain(&error))?;
        let finder = |text: &str| Box::new(Finder::new(text).into_owned());
        let sieve = match (pattern.regex, pattern.match_case) {
            (true, _) if ["^", "$", r"\A", r"\z"].iter().any(|anchor| text.contains(anchor)) => Sieve::None,
            (false, true) => Sieve::Literal(finder(text)),
            (false, false) if text.is_ascii() => Sieve::Folded(finder(&text.to_ascii_lowercase())),
            _ => Sieve::Regex,
        };
        Ok(Self { regex, sieve })
    }

    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (usize, usize)> + 'a {
        let found = self.regex.find_iter(text.as_bytes()).map(|found| (found.start(), found.end()));
        found.filter(|&(start, end)| start < end && text.is_char_boundary(start) && text.is_char_boundary(end))
    }

    fn may_match(&self, raw: &[u8], folded: &[u8]) -> bool {
        match &self.sieve {
            Sieve::Literal(finder) => finder.find(raw).is_some(),
            Sieve::Folded(finder) => finder.find(folded).is_some(),
            Sieve::Regex => self.regex.is_match(raw),
            Sieve::None => true,
        }
    }
}

/// The regex crate draws the pattern with a caret under the fault, and states the fault on its last line.
fn explain(error: &regex::Error) -> Problem {
    let regex::Error::Syntax(drawing) = error else {
        return Problem::new("This pattern is too large", "Use smaller repeat counts.");
    };
    let fault = drawing.lines().last().unwrap_or_default().trim_start_matches("error: ");
    let is_caret_line = |line: &&str| line.contains('^') && line.chars().all(|c| matches!(c, ' ' | '^'));
    let column = drawing.lines().rfind(is_caret_line).and_then(|line| line.find('^')?.checked_sub(3));
    let place = column.map(|column| format!(" at character {column}")).unwrap_or_default();
    Problem::new(
        format!("Not a valid regular expression: {fault}{place}"),
        "Put \\ before a special character, or switch regular expressions off.",
    )
}

/// Puts the line in lower case into `folded`, and tells whether cleaning can only take bytes off its ends.
fn fold(raw: &[u8], folded: &mut Vec<u8>) -> bool {
    let raw = raw.strip_suffix(b"\r").unwrap_or(raw);
    folded.clear();
    folded.extend_from_slice(raw);
    folded.extend_from_slice(&[b' '; 16]);
    dispatch!(Level::baseline(), simd => {
        let (mut special, mut rest) = (mask8x16::splat(simd, false), folded.as_mut_slice());
        while let Some((block, after)) = rest.split_first_chunk_mut::<16>() {
            let bytes = u8x16::from_slice(simd, block);
            special |= ((bytes - b' ').simd_ge(0x60) & !bytes.simd_eq(b'\t')) | bytes.simd_eq(b'^');
            (bytes - b'A').simd_le(25).select(bytes | 0x20, bytes).store_slice(block);
            rest = after;
        }
        special.all_false()
    })
}

/// What a pattern is matched against. Trailing spaces stay, as they do for `grep`.
pub fn searched<'a>(line: &'a Line, prefixes: bool) -> &'a str {
    if prefixes { line.visible() } else { &line.visible()[line.prefix().len()..] }
}

/// Takes a text in chunks, and collects the lines that pass.
pub struct Scanner {
    matchers: Vec<Matcher>,
    /// Sets of `matchers`, a bit each.
    including: u64,
    excluding: u64,
    novelty: Option<Novelty>,
    prefixes: bool,
    line: u64,
    /// The start of a line that the next chunk goes on with, and which matchers its dropped pieces matched.
    carried: Vec<u8>,
    carried_matches: u64,
    folded: Vec<u8>,
    passed: Vec<Span>,
}

impl Scanner {
    pub fn new(filters: &[Filter], novelty: Option<Novelty>, prefixes: bool, line: u64) -> Result<Self, Problem> {
        if filters.len() > FILTERS {
            return Err(Problem::new(format!("At most {FILTERS} filters work at once"), "Remove some."));
        }
        let set = |exclude| (0..).zip(filters).map(|(bit, filter)| u64::from(filter.exclude == exclude) << bit).sum();
        Ok(Self {
            matchers: filters.iter().map(|filter| Matcher::new(&filter.pattern)).collect::<Result<_, _>>()?,
            including: set(false),
            excluding: set(true),
            novelty,
            prefixes,
            line,
            carried: Vec::new(),
            carried_matches: 0,
            folded: Vec::new(),
            passed: Vec::new(),
        })
    }

    pub fn push(&mut self, chunk: &[u8]) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', chunk) {
            if self.carried.is_empty() {
                self.judge(self.line, &chunk[start..end]);
            } else {
                self.carried.extend_from_slice(&chunk[start..end]);
                self.judge_carried();
            }
            start = end + 1;
        }
        self.carried.extend_from_slice(&chunk[start..]);
        if self.carried.len() > SEARCH_PIECE_BYTES {
            let piece = std::mem::take(&mut self.carried);
            self.carried_matches |= self.matches(&piece);
            self.carried = piece[piece.len() - SEARCH_OVERLAP_BYTES..].to_vec();
        }
    }

    pub fn finish(mut self) -> Vec<Span> {
        if !self.carried.is_empty() {
            self.judge_carried();
        }
        self.passed
    }

    fn judge_carried(&mut self) {
        let raw = std::mem::take(&mut self.carried);
        self.judge(self.line, &raw);
    }

    /// Takes one whole line.
    pub fn judge(&mut self, line: u64, raw: &[u8]) {
        let matches = self.matches(raw) | std::mem::take(&mut self.carried_matches);
        let is_included = self.including == 0 || matches & self.including != 0;
        if is_included && matches & self.excluding == 0 && self.novelty.as_ref().is_none_or(|is_new| is_new(raw)) {
            match self.passed.last_mut() {
                Some(run) if run.last + 1 == line => run.last = line,
                _ => self.passed.push(Span::line(line)),
            }
        }
        self.line = line.saturating_add(1);
    }

    fn matches(&mut self, raw: &[u8]) -> u64 {
        let is_plain = fold(raw, &mut self.folded);
        let mut cleaned = None;
        let mut matches = 0;
        for (bit, matcher) in self.matchers.iter().enumerate() {
            if !is_plain || matcher.may_match(raw, &self.folded) {
                let text = searched(cleaned.get_or_insert_with(|| Line::new(raw)), self.prefixes);
                matches |= u64::from(matcher.regex.is_match(text.as_bytes())) << bit;
            }
        }
        matches
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const LOG: &str = "03:04:05 Error: one\n03:04:06 \x1b[31merr\x1b[0mor: two\r\nwarning: a.c\nerror\rgone\nabc";

    fn filter(text: &str, regex: bool, exclude: bool) -> Filter {
        Filter { pattern: Pattern { text: text.into(), regex, match_case: false }, exclude }
    }

    fn scan(text: &[u8], chunk: usize, filters: &[Filter], prefixes: bool) -> Vec<u64> {
        let mut scanner = Scanner::new(filters, None, prefixes, 1).unwrap();
        text.chunks(chunk).for_each(|chunk| scanner.push(chunk));
        scanner.finish().iter().flat_map(|run| run.first..=run.last).collect()
    }

    fn passed(filters: &[Filter]) -> Vec<u64> {
        scan(LOG.as_bytes(), 7, filters, false)
    }

    #[test]
    fn matches_what_is_shown() {
        assert_eq!(passed(&[filter("error:", false, false)]), [1, 2]);
        assert_eq!(passed(&[filter("^error.*(one|two)$", true, false)]), [1, 2]);
        assert_eq!(passed(&[filter("a.c", false, false)]), [3]);
        assert_eq!(passed(&[filter("a.c", true, false)]), [3, 5]);
        assert_eq!(passed(&[filter("04:06", false, false)]), [0; 0]);
        assert_eq!(scan(LOG.as_bytes(), 7, &[filter("04:06", false, false)], true), [2]);
    }

    #[test]
    fn includes_add_up_and_excludes_win() {
        let (error, warning) = (filter("error", false, false), filter("warning", false, false));
        assert_eq!(passed(&[error, warning, filter("two", false, true)]), [1, 3]);
        assert_eq!(passed(&[filter("error", false, true)]), [3, 4, 5]);
    }

    #[test]
    fn only_new_lines_pass_against_a_baseline() {
        let mut scanner = Scanner::new(&[], Some(Rc::new(|raw| raw.starts_with(b"new"))), false, 10).unwrap();
        scanner.push(b"old\nnew 1\nnew 2\nold\n");
        assert_eq!(scanner.finish(), [Span { first: 11, last: 12 }]);
    }

    #[test]
    fn finds_a_match_anywhere_in_a_line_of_megabytes() {
        let padding = |length| "x".repeat(length);
        let text = format!("{}needle{}\nno", padding(SEARCH_PIECE_BYTES - 2), padding(2 * SEARCH_PIECE_BYTES));
        assert_eq!(scan(text.as_bytes(), SEARCH_PIECE_BYTES + 1, &[filter("needle", false, false)], false), [1]);
    }

    #[test]
    fn explains_a_bad_pattern() {
        let problem = Matcher::new(&filter("ab(c", true, false).pattern).err().unwrap();
        assert_eq!(problem.title, "Not a valid regular expression: unclosed group at character 3");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn neither_the_sieve_nor_the_chunks_change_a_result(
            words in prop::collection::vec(prop::sample::select(vec![
                &b"a"[..], b"B", b" ", b"\n", b"\n", b"\r", b"\x08", b"\x1b[1m", b"^[[0m", b"\xff", b"03:04:05 ",
            ]), 0..60),
            text in prop::sample::select(vec!["ab", "aB", "a.b", "^a", "b$", r"\ba", "5 a"]),
            chunk in 1..20usize,
            (regex, match_case, prefixes) in any::<(bool, bool, bool)>(),
        ) {
            let log = [words.concat(), b".".to_vec()].concat();
            let pattern = Pattern { text: text.into(), regex, match_case };
            let matcher = Matcher::new(&pattern).unwrap();
            let is_match = |raw| matcher.regex.is_match(searched(&Line::new(raw), prefixes).as_bytes());
            let lines = (1..).zip(log.split(|&byte| byte == b'\n'));
            let expected: Vec<u64> = lines.filter(|&(_, raw)| is_match(raw)).map(|(line, _)| line).collect();
            prop_assert_eq!(scan(&log, chunk, &[Filter { pattern, exclude: false }], prefixes), expected);
        }
    }
}
