//! Lines up two occurrences, and marks the words that differ.

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag};
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::fingerprint::mask;
use crate::limits::{COMPARED_CHARS, COMPARED_LINES};
use crate::report::format::clip;
use crate::report::{ComparedLine, ComparedRow, Evidence};

pub fn compare(left: &[Evidence], right: &[Evidence]) -> Vec<ComparedRow> {
    let (left, right) = (&left[..left.len().min(COMPARED_LINES)], &right[..right.len().min(COMPARED_LINES)]);
    // Lines are matched up by their shape, so that two addresses do not pull a stack out of step.
    let shapes = |lines: &[Evidence]| lines.iter().map(|line| mask(line.text.trim())).collect::<Vec<_>>();
    let mut rows = Vec::new();
    for change in diff(&shapes(left), &shapes(right)) {
        let (left, right) = (&left[change.old_range()], &right[change.new_range()]);
        for index in 0..left.len().max(right.len()) {
            let (left, right) = pair(left.get(index), right.get(index));
            rows.push(ComparedRow { left, right, alike: change.tag() == DiffTag::Equal });
        }
    }
    rows
}

fn diff(left: &[impl AsRef<str>], right: &[impl AsRef<str>]) -> Vec<DiffOp> {
    fn hashes(texts: &[impl AsRef<str>]) -> Vec<u64> {
        texts.iter().map(|text| xxh3_64(text.as_ref().as_bytes())).collect()
    }
    // The crate's shorter way would bring all its algorithms into the worker.
    let (left, right) = (hashes(left), hashes(right));
    let mut changes = Compact::new(Replace::new(Capture::new()), &left, &right);
    let Ok(()) = myers::diff(&mut changes, &left, 0..left.len(), &right, 0..right.len());
    changes.into_inner().into_inner().into_ops()
}

fn pair(left: Option<&Evidence>, right: Option<&Evidence>) -> (Option<ComparedLine>, Option<ComparedLine>) {
    let text = |side: Option<&Evidence>| side.map(|line| clip(&line.text, COMPARED_CHARS)).unwrap_or_default();
    let (left_text, right_text) = (text(left), text(right));
    let (left_words, right_words) = (words(&left_text), words(&right_text));
    let (mut left_pieces, mut right_pieces) = (Vec::new(), Vec::new());
    for change in diff(&left_words, &right_words) {
        // A space that two changed phrases happen to share is part of the change.
        let is_inner_space = left_words[change.old_range()] == [" "] && !left_pieces.is_empty();
        let differs = change.tag() != DiffTag::Equal || is_inner_space;
        append(&mut left_pieces, &left_words[change.old_range()], differs);
        append(&mut right_pieces, &right_words[change.new_range()], differs);
    }
    let line = |side: Option<&Evidence>, pieces| side.map(|side| ComparedLine { line: side.line, pieces });
    (line(left, left_pieces), line(right, right_pieces))
}

fn append(pieces: &mut Vec<(String, bool)>, words: &[&str], differs: bool) {
    match pieces.last_mut() {
        Some((text, last)) if *last == differs => text.push_str(&words.concat()),
        _ if words.is_empty() => {}
        _ => pieces.push((words.concat(), differs)),
    }
}

/// Runs of letters and digits, and each other character alone.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len());
        let (word, rest) = text.split_at(run.max(first.len_utf8()));
        words.push(word);
        text = rest;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<Evidence> {
        text.lines().zip(1..).map(|(text, line)| Evidence { line, text: text.into(), ..Evidence::default() }).collect()
    }

    fn draw(side: &Option<ComparedLine>) -> String {
        let piece = |(text, differs): &(String, bool)| if *differs { format!("«{text}»") } else { text.clone() };
        side.iter().flat_map(|line| &line.pieces).map(piece).collect()
    }

    #[test]
    fn aligns_by_shape_and_marks_words() {
        let left = lines("read of freed memory\nat 0x7f00aa10 in flush\nat 0x7f00aa90 in main");
        let right = lines("write of freed memory\nat 0x55de0010 in flush\nretrying\nat 0x7f00aa90 in main");
        let rows = compare(&left, &right);
        let drawn: Vec<_> =
            rows.iter().map(|row| format!("{}|{}|{}", draw(&row.left), draw(&row.right), row.alike)).collect();
        assert_eq!(
            drawn,
            [
                "«read» of freed memory|«write» of freed memory|false",
                "at «0x7f00aa10» in flush|at «0x55de0010» in flush|true",
                "|«retrying»|false",
                "at 0x7f00aa90 in main|at 0x7f00aa90 in main|true",
            ]
        );
    }
}
