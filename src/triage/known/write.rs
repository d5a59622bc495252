//! Makes a rule from a failure, and writes rules out.

use serde::Serialize;
use serde_json::Value;

use crate::engine::fingerprint::mask;
use crate::engine::redact;
use crate::limits::DRAFT_CHARS;
use crate::report::{Evidence, Failure, KnownIssue, Role};

/// A rule for the next time that `failure` happens: what its fingerprint counts, without what changes between runs.
///
/// `raw` gives a line as the log has it, because dotnet matches colour codes too.
pub fn draft(failure: &Failure, raw: impl Fn(u64) -> Option<String>) -> KnownIssue {
    let stated = failure.evidence.iter().find(|line| line.line == failure.line);
    let mut parts: Vec<(&Evidence, &str)> = stated.map(|line| (line, line.text.as_str())).into_iter().collect();
    // One message is common to many crashes and many tests, so the frame or the test that tells them apart is added.
    let telling = ["frame", "function", "test"].into_iter().find_map(|role| {
        let name = &failure.key.iter().find(|part| part.role == role && part.ignored.is_none())?.text;
        let name = failure.cause.test.as_ref().filter(|_| role == "test").unwrap_or(name);
        // A key adds the file to a script's function, and a stack may not spell out a function's module.
        let name = name.split(" (").next().unwrap_or(name);
        let short = name.rsplit([':', '.', '/', ' ']).find(|word| word.len() > 3).unwrap_or(name);
        [name, short].into_iter().find_map(|name| {
            let naming = failure.evidence.iter().filter(|line| line.role <= Role::Detail && line.text.contains(name));
            let line = naming.min_by_key(|line| (line.line != failure.line, line.role))?;
            // A runner names a test when it passes too, so its verdict belongs to the step.
            Some((line, if role == "test" { line.text.as_str() } else { name }))
        })
    });
    parts.extend(telling.filter(|(line, _)| line.line != failure.line));
    parts.sort_by_key(|(line, _)| line.line);

    let pieces = |(line, text): &(&Evidence, &str)| stable_pieces(text, &raw(line.line).unwrap_or(line.text.clone()));
    let steps: Vec<Vec<String>> = parts.iter().map(pieces).filter(|pieces| !pieces.is_empty()).collect();
    let mut issue = KnownIssue { title: Some(failure.headline.clone()), ..KnownIssue::default() };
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

/// The runs of words in `text` that another run would print too, each found whole in `raw`.
fn stable_pieces(text: &str, raw: &str) -> Vec<String> {
    let text = &text[..text.floor_char_boundary(DRAFT_CHARS)];
    let (masked, redacted) = (mask(text), redact::scrub(text));
    let mut pieces = vec![String::new()];
    for token in text.split_inclusive([' ', '\t', '(', ')', '[', ']', ',', '\'', '"', '=']) {
        let word = token.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let is_number = word.contains(|letter: char| letter.is_ascii_digit())
            && !word.trim_start_matches(|letter: char| !letter.is_alphanumeric()).starts_with(char::is_alphabetic);
        let is_stable = !is_number && masked.contains(word) && redacted.contains(word) && !word.starts_with('/');
        let last = pieces.len() - 1;
        if is_stable && raw.contains(&format!("{}{token}", pieces[last])) {
            pieces[last].push_str(token);
        } else if is_stable && raw.contains(word) {
            // The colour changes at one end of the word.
            if raw.contains(token) {
                pieces.push(token.to_owned())
            } else {
                pieces.extend([word.to_owned(), String::new()])
            }
        } else {
            pieces.push(String::new());
        }
    }
    let is_telling = |piece: &&str| piece.chars().filter(|letter| letter.is_alphanumeric()).count() > 1;
    pieces.iter().map(|piece| piece.trim()).filter(is_telling).map(str::to_owned).collect()
}

/// Escapes only what means the same in .NET and in the `regex` crate.
fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|letter| r"\.+*?()|[]{}^$".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Entry<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    issue: Option<&'a str>,
    error_message: Value,
    error_pattern: Value,
    build_retry: bool,
    exclude_console_log: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    fingerprints: &'a [String],
}

impl<'a> Entry<'a> {
    fn new(issue: &'a KnownIssue) -> Self {
        let steps = |steps: &[String]| if steps.len() > 1 { steps.into() } else { steps.concat().into() };
        Self {
            title: issue.title.as_deref(),
            issue: issue.url.as_deref(),
            error_message: steps(&issue.messages),
            error_pattern: steps(&issue.patterns),
            build_retry: issue.build_retry,
            exclude_console_log: issue.exclude_console_log,
            fingerprints: &issue.fingerprints,
        }
    }
}

/// The one fenced block that dotnet reads from an issue's body.
pub fn as_dotnet(issue: &KnownIssue) -> String {
    let rule = Entry { title: None, issue: None, fingerprints: &[], ..Entry::new(issue) };
    let json = serde_json::to_string_pretty(&rule).unwrap_or_default();
    format!("```json\n{}\n```\n", json.replace('`', "\\u0060"))
}

/// A file for `--known`, or for a team's repository.
pub fn as_list(issues: &[KnownIssue]) -> String {
    serde_json::to_string_pretty(&issues.iter().map(Entry::new).collect::<Vec<_>>()).unwrap_or_default() + "\n"
}
