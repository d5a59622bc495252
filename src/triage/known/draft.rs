//! Makes a rule from a failure, out of what is particular to its cause.

use crate::engine::fingerprint::{OWN_ENDING, mask};
use crate::engine::redact::{Redactor, is_ordinary};
use crate::limits::DRAFT_CHARS;
use crate::report::{Evidence, Failure, Kind, KnownIssue, Masking, Role};

/// What a word tells: one that any log has, any other, and a name from the code such as `parse_file`.
const ORDINARY: usize = 1;
const RARE: usize = 3;
const NAME: usize = 6;
/// A rule that tells less than the first matches other bugs too. A draft quotes further lines until it tells the second.
const ENOUGH: usize = 7;
const AMPLE: usize = 14;

/// A rule for the next time that `failure` happens: what its fingerprint counts, without what changes between runs.
/// If its lines say nothing that other failures would not, the rule holds its fingerprint instead.
///
/// `raw` gives a line as the log has it, because dotnet matches colour codes too.
pub fn draft(failure: &Failure, raw: impl Fn(u64) -> Option<String>) -> KnownIssue {
    draft_masked(failure, &mut Redactor::new(&Masking::default()), &raw)
}

/// As [`draft`], without anything that `redactor` masks. Rules are posted in issues.
pub(crate) fn draft_masked(
    failure: &Failure,
    redactor: &mut Redactor,
    raw: &dyn Fn(u64) -> Option<String>,
) -> KnownIssue {
    let mut steps: Vec<(u64, Vec<String>)> = Vec::new();
    let particulars = |steps: &[(u64, Vec<String>)]| particularity(steps.iter().flat_map(|(_, pieces)| pieces));
    for (line, text, is_needed) in candidates(failure) {
        let so_far = particulars(&steps);
        if (is_needed || so_far < AMPLE) && steps.iter().all(|(taken, _)| *taken != line.line) {
            let pieces = stable_pieces(text, &raw(line.line).unwrap_or(line.text.clone()), redactor);
            if !pieces.is_empty() && (is_needed || particularity(&pieces) >= RARE) {
                steps.push((line.line, pieces));
            }
        }
    }
    if particulars(&steps) < ENOUGH || failure.key.iter().any(|part| part.role == OWN_ENDING) {
        steps.clear();
    }
    steps.sort_by_key(|(line, _)| *line);
    let steps: Vec<Vec<String>> = steps.into_iter().map(|(_, pieces)| pieces).collect();

    let mut issue =
        KnownIssue { title: Some(redactor.redact(&failure.headline).into_owned()), ..KnownIssue::default() };
    if steps.is_empty() {
        issue.fingerprints.push(failure.fingerprint.clone());
    } else if steps.iter().all(|pieces| pieces.len() == 1) {
        issue.messages = steps.concat();
    } else {
        let pattern = |pieces: &Vec<String>| pieces.iter().map(|piece| escape(piece)).collect::<Vec<_>>().join(".*");
        issue.patterns = steps.iter().map(pattern).collect();
    }
    issue
}

/// Whether a rule looks only for words that many unrelated failures print.
pub fn is_too_general(issue: &KnownIssue) -> bool {
    !issue.steps().is_empty() && particularity(issue.steps()) < ENOUGH
}

/// How well the words of `texts` tell one failure from others.
fn particularity<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    let words = texts.into_iter().flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it)));
    let weight = |word: &str| {
        let is_camel_case = word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
        let is_type = word.ends_with("Error") || word.ends_with("Exception") || word.starts_with("SIG");
        match word {
            _ if word.len() < 3 => 0,
            _ if is_type || is_ordinary(word) => ORDINARY,
            _ if is_camel_case || word.contains(['_', ':']) => NAME,
            _ => RARE,
        }
    };
    crate::triage::distinct(words.map(|word| word.trim_matches(['_', ':']))).into_iter().map(weight).sum()
}

/// The lines that a rule might quote, the best first: each with the part to quote, and whether the rule needs it.
fn candidates(failure: &Failure) -> Vec<(&Evidence, &str, bool)> {
    let lines = || failure.evidence.iter().filter(|line| line.role <= Role::Detail);
    let holding = |text: &str| {
        let holding = lines().filter(|line| !text.is_empty() && line.text.contains(text));
        holding.min_by_key(|line| (line.line != failure.line, line.role))
    };
    // A stack may not spell out a function's module, nor a runner a test's.
    let naming = |name| {
        let short = str::rsplit(name, [':', '.', '/', ' ']).find(|word| word.len() > 3).unwrap_or(name);
        [name, short].into_iter().find_map(|name| Some((holding(name)?, name)))
    };
    let counted = |role| failure.key.iter().find(|part| part.role == role && part.ignored.is_none());
    fn whole(line: &Evidence, is_needed: bool) -> (&Evidence, &str, bool) {
        (line, &line.text, is_needed)
    }

    let mut candidates = Vec::new();
    if let Some(line) = lines().find(|line| line.line == failure.line) {
        // What stands before an exception's type is the harness's.
        let class = failure.cause.class.as_deref().filter(|_| failure.kind == Kind::Exception);
        let start = class.and_then(|class| line.text.find(class)).unwrap_or(0);
        candidates.push((line, &line.text[start..], true));
    }
    let message = holding(failure.cause.message.lines().next().unwrap_or_default().trim());
    candidates.extend(message.map(|line| whole(line, counted("message").is_some())));
    // One message is common to many crashes and many tests, so the frame or the test that tells them apart is added.
    let frame = counted("frame").or(counted("function")).and_then(|part| part.text.split(" (").next());
    candidates
        .extend(frame.filter(|name| !name.starts_with('<')).and_then(naming).map(|(line, name)| (line, name, true)));
    // A runner names a test when it passes too, so its verdict is quoted with the name.
    let test = failure.cause.test.as_deref().and_then(naming);
    candidates.extend(test.map(|(line, _)| whole(line, counted("test").is_some())));
    let file = failure.cause.location.as_ref().and_then(|place| place.file.rsplit(['/', '\\']).next());
    candidates.extend(file.and_then(|file| Some((holding(file)?, file, counted("file").is_some()))));
    // A runner's lines are shared by all that fails under it.
    let details = lines().filter(|line| line.line > failure.line && line.role != Role::Runner);
    candidates.extend(details.take(2).map(|line| whole(line, false)));
    candidates
}

/// The runs of words in `text` that another run would print too, each found whole in `raw`.
fn stable_pieces(text: &str, raw: &str, redactor: &mut Redactor) -> Vec<String> {
    let redacted = redactor.redact(text);
    let text = &text[..text.floor_char_boundary(DRAFT_CHARS)];
    let masked = mask(text);
    let is_stable = |token: &str| {
        let word = token.trim_matches(|letter: char| !letter.is_alphanumeric());
        let is_path = word.contains(['/', '\\']) || (token.starts_with('/') && !word.is_empty());
        // Rules of dashes are as wide as the terminal, and columns are padded to the longest name.
        let letters: Vec<char> = token.chars().collect();
        let is_padding = letters.windows(4).any(|run| !run[0].is_alphanumeric() && run.iter().all(|it| *it == run[0]));
        let is_number = word.starts_with(|letter: char| letter.is_ascii_digit());
        !(is_path || is_padding || is_number) && masked.contains(word) && redacted.contains(word)
    };
    let mut pieces = vec![String::new()];
    for token in text.split_inclusive([' ', '\t', '(', ')', '[', ']', ',', '\'', '"']) {
        let last = pieces.len() - 1;
        if is_stable(token) && raw.contains(&format!("{}{token}", pieces[last])) {
            pieces[last].push_str(token);
        } else if is_stable(token) && raw.contains(token) {
            pieces.push(token.to_owned());
        } else {
            // What is left of `src/cache.c:31:9:`, of `==71==ERROR:` or of a word at which the colour changes.
            let name = token.rsplit(['/', '\\']).next().unwrap_or(token);
            let parts = name.split([':', '=']).map(|part| part.trim_matches(|letter: char| !letter.is_alphanumeric()));
            pieces.extend(
                parts.filter(|part| part.len() > 2 && is_stable(part) && raw.contains(part)).map(str::to_owned),
            );
            pieces.push(String::new());
        }
    }
    let is_telling = |piece: &&str| piece.chars().filter(|letter| letter.is_alphanumeric()).count() > 1;
    let trimmed = pieces.iter().map(|piece| {
        let piece = piece.trim_start_matches([':', ',']).trim_end_matches(['(', '[', ' ']);
        piece.strip_suffix(" '").or(piece.strip_suffix(" \"")).unwrap_or(piece).trim()
    });
    trimmed.filter(is_telling).map(str::to_owned).collect()
}

/// Escapes only what means the same in .NET and in the `regex` crate.
fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|letter| r"\.+*?()|[]{}^$".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}
