//! Finds known issues in a JSON file or anywhere in an issue's text, fenced, quoted or bare.

use std::ops::Range;

use serde_json::{Map, Value};

use super::dialect::Scope;
use super::rules::Rule;
use crate::limits::RULE_NESTING;
use crate::report::{HitCounts, KnownIssue};

const RULE_KEYS: [&str; 4] = ["ErrorMessage", "ErrorPattern", "BuildRetry", "ExcludeConsoleLog"];

/// The issues in a text, each once, and a sentence for each rule that could not be read.
#[derive(Debug, Default)]
pub(super) struct Found {
    pub issues: Vec<KnownIssue>,
    pub problems: Vec<String>,
}

/// The issues in `text` that can be used, and what is wrong with the others. An error if all are wrong.
pub fn read_usable(text: &str) -> Result<(Vec<KnownIssue>, Vec<String>), String> {
    let Found { mut issues, mut problems } = read(text);
    issues.retain(|issue| Rule::new(issue, Scope::Line).map_err(|problem| problems.push(problem)).is_ok());
    if issues.is_empty() && !problems.is_empty() { Err(problems.join(" ")) } else { Ok((issues, problems)) }
}

pub(super) fn read(text: &str) -> Found {
    let mut found = Found::default();
    found.search(text, 0);
    let is_empty_list = text.split_whitespace().collect::<String>().trim_start_matches('\u{feff}') == "[]";
    if found.issues.is_empty() && found.problems.is_empty() && !is_empty_list {
        found.problems.push(
            "It holds no known issue. Give JSON such as {\"ErrorMessage\": \"text to find\"}, an array of such rules, \
             or an issue's text that holds one."
                .to_owned(),
        );
    }
    found
}

/// The rules that a thread holds, and its text without them, line for line. `None` for an ordinary log.
pub(super) fn own_rules(head: &[u8]) -> Option<(Vec<KnownIssue>, String)> {
    let is_rule_key = |at: usize| head[at + 6..].starts_with(b"Message\"") || head[at + 6..].starts_with(b"Pattern\"");
    memchr::memmem::find_iter(head, b"\"Error").find(|at| is_rule_key(*at))?;

    let text = unquote(&String::from_utf8_lossy(head));
    let (mut found, mut rest, mut done) = (Found::default(), String::new(), 0);
    for (range, value) in objects(&text) {
        let Ok(Value::Object(fields)) = value else { continue };
        // Programs print error messages as JSON too; a rule is fenced, or has more of dotnet's keys.
        let is_fenced = text[..range.start].trim_end().trim_end_matches("json").ends_with("```");
        if is_fenced || RULE_KEYS.iter().filter(|key| fields.contains_key(**key)).count() > 1 {
            found.add(entry(&fields));
            found.count_hits(&text[range.end..]);
            rest.push_str(&text[done..range.start]);
            rest.extend(text[range.clone()].matches('\n'));
            done = range.end;
        }
    }
    rest.push_str(&text[done..]);
    // dotnet's bot repeats the rule when it has checked it.
    let lines = rest.split('\n').map(|line| if line.contains("Error message validated") { "" } else { line });
    (!found.issues.is_empty()).then(|| (found.issues, lines.collect::<Vec<_>>().join("\n")))
}

impl Found {
    fn search(&mut self, text: &str, depth: usize) {
        let text = unquote(text);
        for (range, value) in objects(&text) {
            match value {
                Ok(value) => {
                    if self.walk(&value, depth) {
                        self.count_hits(&text[range.end..]);
                    }
                }
                Err(error) if mentions_rule(text[range.clone()].split(['}', '{']).nth(1).unwrap_or_default()) => {
                    let line = text[..range.start].matches('\n').count() + error.line();
                    let error = error.to_string();
                    let reason = error.split(" at line ").next().unwrap_or_default();
                    self.problems.push(format!("The rule is not valid JSON at line {line}: {reason}."));
                }
                Err(_) => {}
            }
        }
    }

    /// Returns whether `value` is itself an issue.
    fn walk(&mut self, value: &Value, depth: usize) -> bool {
        match value {
            Value::Array(values) => values.iter().for_each(|value| _ = self.walk(value, depth)),
            Value::Object(fields) if self.add(entry(fields)) => return true,
            Value::Object(fields) => {
                let before = self.issues.len();
                fields.values().for_each(|value| _ = self.walk(value, depth));
                // An issue as GitHub's API gives it has the rule in its body, and the title beside that.
                if field(fields, &["body", "rule"]).is_some() {
                    let about = entry(fields);
                    for issue in &mut self.issues[before..] {
                        issue.title = issue.title.take().or(about.title.clone());
                        issue.url = issue.url.take().or(about.url.clone());
                    }
                }
            }
            Value::String(text) if depth < RULE_NESTING && mentions_rule(text) => self.search(text, depth + 1),
            _ => {}
        }
        false
    }

    /// Returns whether `issue` looks for anything. A repeat only adds what the first lacked.
    fn add(&mut self, issue: KnownIssue) -> bool {
        if issue.steps().is_empty() && issue.fingerprints.is_empty() {
            return false;
        }
        match self.issues.iter_mut().find(|known| known.looks_for_the_same(&issue)) {
            Some(known) => {
                known.title = known.title.take().or(issue.title);
                known.url = known.url.take().or(issue.url);
            }
            None => self.issues.push(issue),
        }
        true
    }

    /// Gives the latest issue the hit counts that follow it, before any other rule.
    fn count_hits(&mut self, after: &str) {
        let before_next = RULE_KEYS[..2].iter().filter_map(|key| after.find(&format!("\"{key}\""))).min();
        if let Some(issue) = self.issues.last_mut() {
            issue.hits = issue.hits.or(hit_counts(&after[..before_next.unwrap_or(after.len())]));
        }
    }
}

/// The three numbers under dotnet's headings, in a Markdown table or as a browser copies one.
fn hit_counts(text: &str) -> Option<HitCounts> {
    let (_, row) = text.split_once("24-Hour Hit Count")?.1.split_once("1-Month Count")?;
    let mut cells = row.split(|letter: char| !letter.is_alphanumeric()).filter(|cell| !cell.is_empty());
    let mut next = || cells.next()?.parse().ok();
    Some(HitCounts { day: next()?, week: next()?, month: next()? })
}

/// Whether a field of this name makes its object a rule.
pub(crate) fn is_rule_key(key: &str) -> bool {
    ["errormessage", "errorpattern", "fingerprint", "fingerprints"].contains(&key.to_ascii_lowercase().as_str())
}

fn mentions_rule(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ["\"errormessage\"", "\"errorpattern\"", "\"fingerprints\""].iter().any(|key| text.contains(key))
}

/// Drops the quote marks of replies, and the no-break spaces with which a browser copies indentation.
fn unquote(text: &str) -> String {
    let lines = text.split('\n').map(|line| line.trim_start_matches(['>', ' ', '\u{a0}', '\u{feff}']));
    lines.collect::<Vec<_>>().join("\n")
}

/// Each outermost JSON object in `text`, or what is wrong with one that starts like it.
fn objects(text: &str) -> impl Iterator<Item = (Range<usize>, serde_json::Result<Value>)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let starts_object = |at: &usize| text[at + 1..].trim_start().starts_with(['"', '/']);
        let start = text[from..].match_indices('{').map(|(at, _)| from + at).find(starts_object)?;
        let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let value = values.next()?;
        from = start + if value.is_ok() { values.byte_offset() } else { 1 };
        Some((start..if value.is_ok() { from } else { text.len() }, value))
    })
}

/// The first of these fields, in any case.
fn field<'a>(fields: &'a Map<String, Value>, names: &[&str]) -> Option<&'a Value> {
    let named = |name: &&str| fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
    names.iter().find_map(named).map(|(_, value)| value)
}

fn entry(fields: &Map<String, Value>) -> KnownIssue {
    let strings = |names: &[&str]| -> Vec<String> {
        let values =
            field(fields, names).map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
        values.into_iter().flatten().filter_map(Value::as_str).filter(|text| !text.is_empty()).map(Into::into).collect()
    };
    let flag = |name| field(fields, &[name]).and_then(Value::as_bool).unwrap_or(false);
    let mut addresses = ["html_url", "Issue", "IssueUrl", "Url", "Link"].into_iter().flat_map(|name| strings(&[name]));
    KnownIssue {
        title: strings(&["Title"]).pop(),
        url: addresses.find(|address| KnownIssue::is_address(address)),
        messages: strings(&["ErrorMessage"]),
        patterns: strings(&["ErrorPattern"]),
        fingerprints: strings(&["Fingerprints", "Fingerprint"]),
        build_retry: flag("BuildRetry"),
        exclude_console_log: flag("ExcludeConsoleLog"),
        hits: None,
    }
}
