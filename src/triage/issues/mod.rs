//! A tracker's issues, and the failures that each holds.

mod held;
mod index;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use held::Held;
pub use index::Index;

use super::stored::rekey;
use crate::report::{Duplicate, Failure, IssueState, KnownIssue, LogReport, Report};

/// The page stores it as JSON. Fields may be added, never changed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Catalog {
    /// By address, or by number if the list gives none.
    issues: BTreeMap<String, Issue>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Issue {
    about: Duplicate,
    /// By the id of the comment, which is empty for the body. Those that hold nothing are left out.
    posts: BTreeMap<String, Held>,
}

/// An issue's body or a comment, still to be analysed.
pub struct Post<'v> {
    issue: String,
    id: String,
    pub text: &'v str,
}

/// The issues and comments in a file, if it is a tracker's list: an array, or several in a row as paging gives them.
pub fn listed_in(text: &str) -> Result<Option<Vec<Value>>, String> {
    fn gather(value: Value, items: &mut Vec<Value>) {
        match value {
            Value::Array(values) => values.into_iter().for_each(|value| gather(value, items)),
            mut search if search["items"].is_array() => gather(search["items"].take(), items),
            item => items.push(item),
        }
    }
    let (text, mut items) = (text.trim_start_matches('\u{feff}').trim_start(), Vec::new());
    let start = &text[..text.floor_char_boundary(1 << 18)];
    let is_list = text.starts_with(['[', '{']) && ["\"number\":", "\"iid\":"].iter().any(|key| start.contains(key));
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value {
            Ok(value) => gather(value, &mut items),
            Err(error) if is_list => {
                return Err(format!("The list of issues is not whole JSON ({error}). Save it again."));
            }
            Err(_) => return Ok(None),
        }
    }
    let is_issue = |item: &Value| number(item).is_some() && item["title"].is_string();
    let has_text = |item: &Value| ["body", "description", "comments"].iter().any(|field| item.get(field).is_some());
    let is_rule = |item: &Value| item.as_object().is_some_and(|it| it.keys().any(|key| super::known::is_rule_key(key)));
    match items.iter().any(is_issue) && !items.iter().any(is_rule) {
        true if !items.iter().any(has_text) => {
            Err("The issues have no text. List them with --json number,title,body,url,state,comments.".to_owned())
        }
        is_list => Ok(is_list.then_some(items)),
    }
}

/// GitLab's `id` counts the issues of all its projects.
fn number(issue: &Value) -> Option<u64> {
    issue["number"].as_u64().or(issue["iid"].as_u64())
}

/// The page that a person opens. In GitHub's API, `url` is the API's own.
fn address(item: &Value) -> &str {
    let address = ["html_url", "web_url", "url"].into_iter().find_map(|field| item[field].as_str());
    address.filter(|address| KnownIssue::is_address(address)).unwrap_or_default()
}

fn body(post: &Value) -> &str {
    post["body"].as_str().or(post["description"].as_str()).unwrap_or_default()
}

impl Catalog {
    pub fn count(&self) -> usize {
        self.issues.values().filter(|issue| !issue.is_pull_request()).count()
    }

    /// Takes issues and comments as a tracker lists them, and returns the posts to analyse and [`Self::file`].
    pub fn list<'v>(&mut self, items: &'v [Value]) -> Vec<Post<'v>> {
        let mut posts = Vec::new();
        for item in items {
            let url = address(item);
            let Some(number) = number(item) else {
                let issue = url.split('#').next().unwrap_or_default().to_owned();
                posts.push(Post { issue, id: item["id"].to_string(), text: body(item) });
                continue;
            };
            let is_open = item["state"].as_str().is_none_or(|state| state.to_ascii_lowercase().starts_with("open"));
            let key = if url.is_empty() { number.to_string() } else { url.to_owned() };
            self.issues.entry(key.clone()).or_default().about = Duplicate {
                number,
                title: item["title"].as_str().unwrap_or_default().to_owned(),
                url: url.to_owned(),
                state: if is_open { IssueState::Open } else { IssueState::Closed },
                ..Duplicate::default()
            };
            posts.push(Post { issue: key.clone(), id: String::new(), text: body(item) });
            let comments = ["comments", "notes"].into_iter().filter_map(|field| item[field].as_array()).flatten();
            posts.extend(comments.enumerate().map(|(index, comment)| Post {
                issue: key.clone(),
                id: comment.get("id").map_or_else(|| index.to_string(), Value::to_string),
                text: body(comment),
            }));
        }
        posts.retain(|post| self.issues.contains_key(&post.issue));
        posts
    }

    pub fn file(&mut self, post: Post, held: Held) {
        let Some(issue) = self.issues.get_mut(&post.issue) else { return };
        if held.is_empty() {
            issue.posts.remove(&post.id);
        } else {
            issue.posts.insert(post.id, held);
        }
    }

    /// Brings the failures of a stored catalog up to today's keys.
    pub fn rekey(&mut self) {
        let posts = self.issues.values_mut().flat_map(|issue| issue.posts.values_mut());
        posts.flat_map(|held| &mut held.failures).for_each(rekey);
    }

    /// The Known Build Error rules in the issues.
    pub fn rules(&self) -> Vec<KnownIssue> {
        self.issues.values().flat_map(Issue::rules).collect()
    }

    /// A sentence on each rule in an issue that cannot be used.
    pub fn problems(&self) -> Vec<String> {
        let of_issue = |issue: &Issue| {
            let problems = issue.posts.values().flat_map(|held| &held.problems);
            problems.map(|problem| format!("In #{}: {problem}", issue.about.number)).collect::<Vec<_>>()
        };
        self.issues.values().flat_map(of_issue).collect()
    }
}

impl Issue {
    /// GitHub lists those among the issues. One may quote a failure, but does not track it.
    fn is_pull_request(&self) -> bool {
        self.about.url.rsplit('/').nth(1) == Some("pull")
    }

    /// Each once.
    fn failures(&self) -> Vec<&Failure> {
        let mut seen = std::collections::HashSet::new();
        let all = self.posts.values().flat_map(|held| &held.failures);
        all.filter(|failure| seen.insert(&failure.fingerprint)).collect()
    }

    fn rules(&self) -> Vec<KnownIssue> {
        let mut rules: Vec<KnownIssue> = Vec::new();
        for rule in self.posts.values().flat_map(|held| &held.rules) {
            if !rules.iter().any(|other| other.looks_for_the_same(rule)) {
                let title = rule.title.clone().or(Some(self.about.title.clone()));
                let url = rule.url.clone().or(Some(self.about.url.clone()).filter(|url| !url.is_empty()));
                rules.push(KnownIssue { title, url, ..rule.clone() });
            }
        }
        rules
    }
}

/// By number.
fn issues<'c>(catalogs: impl IntoIterator<Item = &'c Catalog>) -> Vec<&'c Issue> {
    let all: BTreeMap<_, _> = catalogs.into_iter().flat_map(|catalog| &catalog.issues).collect();
    let mut all: Vec<_> = all.into_values().filter(|issue| !issue.is_pull_request()).collect();
    all.sort_by_key(|issue| issue.about.number);
    all
}

/// The issues that are duplicates of each other. Each is a log of the report, with the failures that another holds too.
pub fn duplicates_among<'c>(catalogs: impl IntoIterator<Item = &'c Catalog> + Clone) -> Report {
    let (issues, index) = (issues(catalogs.clone()), Index::new(catalogs));
    let mut holders: HashMap<&str, usize> = HashMap::new();
    for failure in issues.iter().flat_map(|issue| issue.failures()) {
        *holders.entry(&failure.fingerprint).or_default() += 1;
    }
    let as_log = |issue: &&Issue| {
        let shared = issue.failures().into_iter().filter(|failure| holders[failure.fingerprint.as_str()] > 1);
        let closed = if issue.about.state == IssueState::Closed { " (closed)" } else { "" };
        let mut log = LogReport {
            name: issue.about.label() + closed,
            source: Some(issue.about.url.clone()).filter(|url| !url.is_empty()),
            failures: shared.cloned().collect(),
            ..LogReport::default()
        };
        index.label(&mut log);
        for failure in &mut log.failures {
            failure.duplicates.retain(|other| (other.number, &other.url) != (issue.about.number, &issue.about.url));
        }
        (!log.failures.is_empty()).then_some(log)
    };
    let mut report = super::group(issues.iter().filter_map(as_log).collect());
    report.groups.iter_mut().for_each(|group| group.traits.clear());
    report
}
