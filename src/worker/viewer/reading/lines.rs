//! Reads lines back by their numbers, a block of the index at a time.

use std::borrow::Cow;
use std::ops::Range;

use super::index::LineIndex;
use crate::engine::text::{Line, Time};
use crate::limits::{INDEX_STRIDE_BYTES, LINE_PART_BYTES, LINE_READ_BYTES, TIMELINE_SAMPLES};
use crate::protocol::Problem;
use crate::protocol::viewer::Moment;
use crate::report::Span;

/// How many lines may stand between a sampled line and the timestamp that speaks for it.
const UNSTAMPED_LINES: u64 = 20;

pub struct RawLine<'a> {
    pub number: u64,
    /// Without its `\n`, and at most [`LINE_READ_BYTES`] long.
    pub start: &'a [u8],
    /// Where all of it is in the text.
    pub place: Range<u64>,
}

impl RawLine<'_> {
    pub fn size(&self) -> u64 {
        self.place.end - self.place.start
    }
}

pub struct LineReader<'a> {
    pub index: &'a LineIndex,
    pub read: &'a dyn Fn(Range<u64>) -> Result<Vec<u8>, Problem>,
}

impl LineReader<'_> {
    /// Visits those lines of the ascending `spans` that the text has.
    pub fn visit(&self, spans: &[Span], visit: &mut dyn FnMut(RawLine) -> Result<(), Problem>) -> Result<(), Problem> {
        let mut loaded = 0..0;
        let (mut bytes, mut offset, mut places) = (Vec::new(), 0, Vec::new());
        for span in spans {
            for number in span.first.max(1)..=span.last.min(self.index.lines()) {
                if !loaded.contains(&number) {
                    let block = self.index.block(number);
                    (loaded, offset) = (block.lines, block.bytes.start);
                    bytes = (self.read)(offset..block.bytes.end.min(offset + INDEX_STRIDE_BYTES + LINE_READ_BYTES))?;
                    places = self.places(&bytes, block.bytes)?;
                }
                let place = places.get((number - loaded.start) as usize).ok_or_else(changed)?.clone();
                let end = place.end.min(place.start + LINE_READ_BYTES);
                let start = bytes.get((place.start - offset) as usize..(end - offset) as usize).ok_or_else(changed)?;
                visit(RawLine { number, start, place })?;
            }
        }
        Ok(())
    }

    /// Where each line of a block is, given the block's start. Only its last line can reach beyond that.
    fn places(&self, bytes: &[u8], block: Range<u64>) -> Result<Vec<Range<u64>>, Problem> {
        let mut start = block.start;
        let ends = memchr::memchr_iter(b'\n', bytes).map(|at| block.start + at as u64);
        let mut places: Vec<_> = ends.map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
        if start < block.end {
            let has_line_end = (self.read)(block.end - 1..block.end)? == b"\n";
            places.push(start..block.end - u64::from(has_line_end));
        }
        Ok(places)
    }

    /// The bytes to draw a line from, and whether they show all of it. A progress bar can rewrite itself for
    /// megabytes, and what shows is its end.
    pub fn drawable<'a>(&self, line: &RawLine<'a>) -> Result<(Cow<'a, [u8]>, bool), Problem> {
        let is_whole = line.size() <= LINE_READ_BYTES;
        if let Some(first_return) = memchr::memchr(b'\r', line.start).filter(|_| !is_whole) {
            let end = (self.read)(line.place.end - LINE_READ_BYTES..line.place.end)?;
            if let Some(at) = memchr::memchr(b'\r', end.trim_ascii_end()) {
                return Ok((Cow::Owned([&line.start[..first_return], &end[at..]].concat()), true));
            }
        }
        Ok((Cow::Borrowed(line.start), is_whole))
    }

    /// One of the parts of the line at `place`. Parts meet between characters.
    pub fn part(&self, place: &Range<u64>, part: u64) -> Result<Vec<u8>, Problem> {
        let start = (place.start + part * LINE_PART_BYTES).min(place.end);
        let mut bytes = (self.read)(start..place.end.min(start + LINE_PART_BYTES + 3))?;
        let boundary = |at: usize| at + bytes[at..].iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
        let (from, to) = (boundary(0), boundary(bytes.len().min(LINE_PART_BYTES as usize)));
        bytes.truncate(to);
        Ok(bytes.split_off(if part == 0 { 0 } else { from }))
    }

    /// The times at evenly spaced lines. Where the clock jumps back, as between joined logs, no time passes.
    pub fn moments(&self) -> Result<Vec<Moment>, Problem> {
        let mut moments: Vec<Moment> = Vec::new();
        let mut before: Option<Time> = None;
        let lines = self.index.lines();
        for sample in 0..=TIMELINE_SAMPLES {
            let last = sample == TIMELINE_SAMPLES;
            let first =
                if last { lines.saturating_sub(UNSTAMPED_LINES) } else { 1 + lines * sample / TIMELINE_SAMPLES };
            let mut found = None;
            self.visit(&[Span { first, last: first + UNSTAMPED_LINES }], &mut |line| {
                if last || found.is_none() {
                    found = Line::new(line.start).time().map(|time| (line.number, time)).or(found);
                }
                Ok(())
            })?;
            let previous = moments.last().copied().unwrap_or(Moment { line: 0, ms: 0 });
            if let Some((line, time)) = found.filter(|&(line, _)| line > previous.line) {
                let passed = before.replace(time).and_then(|before| before.until(time));
                moments.push(Moment { line, ms: previous.ms + passed.unwrap_or(0) });
            }
        }
        Ok(moments)
    }
}

fn changed() -> Problem {
    Problem::new("The file has changed since it was opened", "Open it again.")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn with_reader<T>(text: &[u8], chunk: usize, test: impl FnOnce(LineReader) -> T) -> T {
        let mut index = LineIndex::default();
        text.chunks(chunk).for_each(|chunk| index.push(chunk));
        test(LineReader { index: &index, read: &|range| Ok(text[range.start as usize..range.end as usize].to_vec()) })
    }

    fn length() -> impl Strategy<Value = usize> {
        let stride = INDEX_STRIDE_BYTES as usize;
        prop_oneof![8 => 0..200usize, 2 => stride - 2..stride + 2, 1 => Just(LINE_READ_BYTES as usize + stride + 5)]
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_line_reads_back(
            lengths in prop::collection::vec(length(), 1..30),
            chunk in 100..100_000usize,
            first in 0..30u64,
            has_line_end: bool,
        ) {
            let mut lines: Vec<_> = lengths.iter().zip(b'A'..).map(|(&length, byte)| vec![byte; length]).collect();
            lines.push(vec![b'z'; lengths[0] + 1]);
            let mut text = lines.join(&b'\n');
            text.extend(has_line_end.then_some(b'\n'));

            let mut read = Vec::new();
            with_reader(&text, chunk, |reader| {
                reader.visit(&[Span { first, last: u64::MAX }], &mut |line| {
                    read.push((line.number, line.start.to_vec(), line.size()));
                    Ok(())
                })
            }).unwrap();
            let expected = (1..).zip(&lines).filter(|&(number, _)| number >= first).map(|(number, line)| {
                (number, line[..line.len().min(LINE_READ_BYTES as usize)].to_vec(), line.len() as u64)
            });
            prop_assert!(read.into_iter().eq(expected));
        }
    }

    #[test]
    fn a_progress_bar_of_megabytes_shows_its_last_state() {
        let text = format!("03:04:05 start{}\rdone\r\nnext", "\rbusy".repeat(400_000));
        let mut shown = None;
        with_reader(text.as_bytes(), 4096, |reader| {
            reader.visit(&[Span::line(1)], &mut |line| {
                let (bytes, is_whole) = reader.drawable(&line)?;
                shown = Some((Line::new(&bytes).visible().to_owned(), is_whole));
                Ok(())
            })
        })
        .unwrap();
        assert_eq!(shown, Some(("03:04:05 done".to_owned(), true)));
    }

    #[test]
    fn the_parts_of_a_line_split_no_character() {
        let text = "€".repeat(LINE_PART_BYTES as usize);
        let joined: String = with_reader(text.as_bytes(), 4096, |reader| {
            (0..3).map(|part| String::from_utf8(reader.part(&(0..text.len() as u64), part).unwrap()).unwrap()).collect()
        });
        assert!(joined == text);
    }

    #[test]
    fn moments_run_from_the_first_timestamp_to_the_last() {
        let text = "no time\n23:59:50 a\n23:59:55 b\n00:01:00 c\nno time\n";
        let moments = with_reader(text.as_bytes(), 7, |reader| reader.moments()).unwrap();
        let expected = [(2, 0), (3, 5000), (4, 70_000)].map(|(line, ms)| Moment { line, ms });
        assert_eq!(moments, expected);
    }
}
