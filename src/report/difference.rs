//! What differs between an expected value and the actual one, word by word.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::limits::DIFFERENCE_WORDS;

/// A value in pieces, each with whether the other value lacks it.
pub type Pieces = Vec<(String, bool)>;

/// White space that would go unseen is drawn: at the end of a line, and where it is all that differs.
pub fn between(expected: &str, actual: &str) -> [Pieces; 2] {
    let sides = [expected, actual].map(words);
    let mut differs = sides.each_ref().map(|words| vec![true; words.len()]);
    let [old, new] = sides.each_ref().map(|words| &words[..words.len().min(DIFFERENCE_WORDS)]);
    for (tag, in_old, in_new) in capture_diff_slices(Algorithm::Myers, old, new).iter().map(|op| op.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            differs[0][in_old].fill(false);
            differs[1][in_new].fill(false);
        }
    }
    [0, 1].map(|side| pieces(&sides[side], &differs[side]))
}

/// Runs of letters and digits, and every other character by itself.
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|it: char| !it.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..end]);
        rest = &rest[end..];
    }
    words
}

fn pieces(words: &[&str], differs: &[bool]) -> Pieces {
    let marked: Vec<_> = words.iter().zip(differs).collect();
    let runs: Vec<_> = marked.chunk_by(|one, other| one.1 == other.1).collect();
    let mut pieces = Pieces::new();
    // From the end, to know whether a line ends after each word.
    let mut ends_line = true;
    for run in runs.into_iter().rev() {
        let is_blank_change = *run[0].1 && run.iter().all(|(word, _)| word.trim().is_empty());
        let mut shown = Vec::new();
        for (word, _) in run.iter().rev() {
            ends_line = **word == "\n" || (ends_line && word.trim().is_empty());
            shown.push(match **word {
                " " if ends_line || is_blank_change => "·",
                "\t" if ends_line || is_blank_change => "→",
                "\n" if is_blank_change => "↵\n",
                "\r" => "␍",
                "\u{a0}" => "⍽",
                word => word,
            });
        }
        pieces.push((shown.into_iter().rev().collect(), *run[0].1));
    }
    pieces.reverse();
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(expected: &str, actual: &str) -> [String; 2] {
        let piece = |(text, differs): (String, bool)| if differs { format!("<{text}>") } else { text };
        between(expected, actual).map(|pieces| pieces.into_iter().map(piece).collect())
    }

    #[test]
    fn marks_whole_words_and_leaves_the_rest() {
        assert_eq!(
            marked("{'a': 136, 'é': 2}", "{'a': 137, 'é': 2}"),
            ["{'a': <136>, 'é': 2}", "{'a': <137>, 'é': 2}"]
        );
        assert_eq!(marked("same", "same"), ["same", "same"]);
        assert_eq!(marked("", "x"), ["", "<x>"]);
    }

    #[test]
    fn draws_white_space_that_would_go_unseen() {
        assert_eq!(marked("total: 3", "total: 3  "), ["total: 3", "total: 3<··>"]);
        assert_eq!(marked("'a b'", "'a b\t'"), ["'a b'", "'a b<→>'"]);
        assert_eq!(marked("a \nb", "a \r\nb\n"), ["a·\nb", "a·<␍>\nb<↵\n>"]);
    }
}
