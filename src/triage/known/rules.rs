//! Known issues, compiled for matching.

use regex::Regex;

use super::dialect::{Scope, translate};
use super::gate::Gate;
use super::label::own_evidence;
use crate::report::format::clip;
use crate::report::{Evidence, Failure, KnownIssue, KnownMatch};
use crate::triage::group::fingerprints;

#[derive(Default)]
pub struct Rules {
    pub(super) rules: Vec<Rule>,
    pub(super) gate: Gate,
}

pub(super) struct Rule {
    pub issue: KnownIssue,
    pub steps: Vec<Step>,
}

pub(super) enum Step {
    Message(String),
    Pattern(Regex),
}

impl Rules {
    /// Compiles the issues that can be, and returns a sentence for each of the others.
    pub fn new(issues: &[KnownIssue]) -> (Self, Vec<String>) {
        let mut problems = Vec::new();
        let compile = |issue| Rule::new(issue, Scope::Line).map_err(|problem| problems.push(problem)).ok();
        let rules: Vec<_> = issues.iter().filter_map(compile).collect();
        (Self { gate: Gate::new(&rules), rules }, problems)
    }

    /// Whether any rule needs a log's text, and not just its fingerprints.
    pub fn read_text(&self) -> bool {
        self.rules.iter().any(|rule| !rule.steps.is_empty())
    }

    /// Whether any rule matches a failure's evidence or fingerprint.
    pub fn match_evidence(&self, failure: &Failure) -> bool {
        self.rules.iter().any(|rule| rule.match_evidence(failure).is_some())
    }
}

impl Rule {
    pub fn new(issue: &KnownIssue, scope: Scope) -> Result<Self, String> {
        let step = |text: &String| {
            if issue.patterns.is_empty() {
                return Ok(Step::Message(text.clone()));
            }
            let compile = |pattern: String| {
                Regex::new(&pattern).map_err(|error| match error {
                    regex::Error::CompiledTooBig(_) => "it is too large; use `+` or `*` for a long count".to_owned(),
                    // The rest of the message quotes the translation, which the user never wrote.
                    error => error.to_string().rsplit("error: ").next().unwrap_or_default().to_owned(),
                })
            };
            let regex = translate(text, scope).and_then(compile);
            regex
                .map(Step::Pattern)
                .map_err(|reason| format!("The pattern `{}` cannot be used: {reason}.", clip(text, 120)))
        };
        Ok(Self { issue: issue.clone(), steps: issue.steps().iter().map(step).collect::<Result<_, _>>()? })
    }

    /// The lines of a failure's evidence that the steps match in order; none if it matches by fingerprint.
    pub fn match_evidence(&self, failure: &Failure) -> Option<Vec<Evidence>> {
        let mut lines = own_evidence(failure);
        let matched = self.steps.iter().map(|step| lines.find(|line| step.find(&line.text).is_some()).cloned());
        matched.collect::<Option<Vec<_>>>().filter(|lines| !lines.is_empty()).or(self.lists(failure).then(Vec::new))
    }

    pub fn lists(&self, failure: &Failure) -> bool {
        fingerprints(failure).any(|ours| self.issue.fingerprints.iter().any(|theirs| theirs == ours))
    }

    pub fn as_match(&self, own: bool) -> KnownMatch {
        KnownMatch {
            label: self.issue.label(),
            url: self.issue.url.clone(),
            lines: Vec::new(),
            hits: self.issue.hits,
            own,
        }
    }
}

impl Step {
    /// Where in `line` it matches.
    pub fn find(&self, line: &str) -> Option<usize> {
        match self {
            Self::Message(message) => line.find(message.as_str()),
            Self::Pattern(pattern) => pattern.find(line).map(|found| found.start()),
        }
    }
}
