//! Writes rules out.

use serde::Serialize;
use serde_json::Value;

use crate::report::KnownIssue;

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
