//! A repository's issues and their comments, on GitHub or GitLab.
//!
//! ```text
//! github.com/{owner}/{repo}        {host}/{owner}/{repo}/issues
//! gitlab.com/{group…}/{project}    {host}/{group…}/{project}/-/issues
//! ```
//! Lists are asked for in the order of their last changes. So a load that a rate limit stops goes on from there the
//! next time, as does a later visit's.

use serde_json::Value;

use super::address::{Address, encode};
use super::explain::Client;
use super::session::{Session, text};
use super::web::{Feed, IssueSink, Refusal};
use super::{Route, github, gitlab};
use crate::limits::ISSUE_PAGES;

pub(super) fn route(address: &Address) -> Option<Route> {
    let is_gitlab = address.is_named(&["gitlab"]) && !address.is_under("gitlab.io");
    let route = match address.segments()[..] {
        [_, _, .., "-", "issues" | "work_items"] => gitlab_route(address, address.segments().len() - 2),
        [.., last] if last.contains('.') && !last.ends_with(".git") && !github::is_host(address) => return None,
        ref path @ [first, _, ..]
            if is_gitlab && first != "api" && !path.iter().any(|it| ["-", "uploads"].contains(it)) =>
        {
            gitlab_route(address, path.len())
        }
        [owner, repo, "issues"] if !is_gitlab => github_route(address, owner, repo),
        [owner, repo] if github::is_site(address) && !repo.ends_with(".log") => github_route(address, owner, repo),
        _ => return None,
    };
    Some(Route { is_log: false, ..route })
}

fn github_route(address: &Address, owner: &str, repo: &str) -> Route {
    let (service, api, page) = github::issue_api(address, owner, repo.trim_end_matches(".git"));
    Route::new(service, format!("the issues of {owner}/{repo}"), async move |session| {
        let Some(sink) = sink(session) else { return Ok(()) };
        for (list, query) in [("issues", "state=all&"), ("issues/comments", "")] {
            let url = format!("{api}/{list}?{query}sort=updated&direction=asc&per_page=100");
            follow(session, sink, Feed { repository: &page, list }, &url, "since", async |_| Ok(())).await?;
        }
        Ok(())
    })
}

/// The project's path is the first `segments` of the address.
fn gitlab_route(address: &Address, segments: usize) -> Route {
    let path: Vec<_> = address.segments()[..segments].iter().map(|part| part.trim_end_matches(".git")).collect();
    let (service, api, page) = gitlab::issue_api(address, &path);
    Route::new(service, format!("the issues of {}", path.join("/")), async move |session| {
        let Some(sink) = sink(session) else { return Ok(()) };
        let may_read_comments = std::cell::Cell::new(true);
        // GitLab has no list of all comments, but a comment counts as a change of its issue.
        let add_comments = async |issue: &mut Value| {
            if issue["user_notes_count"].as_u64() > Some(0) && may_read_comments.get() {
                match session.list(&format!("{api}/issues/{}/notes?per_page=100", issue["iid"]), "").await {
                    Ok(notes) => issue["notes"] = notes.into(),
                    Err(refusal) if refusal.wants_login() => {
                        may_read_comments.set(false);
                        session.report("the issues' comments", None, refusal)?;
                    }
                    Err(refusal) => return Err(refusal),
                }
            }
            Ok(())
        };
        // What was read without a token lacks its comments, so a token starts the list afresh.
        let list = if session.has_token() { "issues with comments" } else { "issues" };
        let url = format!("{api}/issues?order_by=updated_at&sort=asc&per_page=100");
        follow(session, sink, Feed { repository: &page, list }, &url, "updated_after", add_comments).await
    })
}

fn sink<'a>(session: &Session<'a>) -> Option<&'a dyn IssueSink> {
    let sink = session.web.issues();
    if sink.is_none() {
        let advice = match session.client {
            Client::Page => "To look for duplicates among its issues, paste its address.",
            Client::Command => "To look for duplicates among its issues, give it to --known.",
        };
        session.tell("That is a repository, not a log", advice);
    }
    sink
}

/// Hands over each page of a list, from where the sink has read it to. `since` is the parameter that says so.
async fn follow(
    session: &Session<'_>,
    sink: &dyn IssueSink,
    feed: Feed<'_>,
    url: &str,
    since: &str,
    complete: impl AsyncFn(&mut Value) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let read_to = sink.read_to(feed).await?;
    let mut url = read_to.map_or_else(|| url.to_owned(), |time| format!("{url}&{since}={}", encode(&time)));
    for _ in 0..ISSUE_PAGES {
        let (Value::Array(mut items), next) = session.page(&url).await? else { return Err(Refusal::Unexpected) };
        for item in &mut items {
            complete(item).await?;
        }
        sink.take(feed, &items, items.last().map(|last| text(&last["updated_at"]))).await?;
        let Some(next) = next else { return Ok(()) };
        url = next;
    }
    session.tell(format!("The list of issues goes on past {ISSUE_PAGES} pages"), "Load it again to get the next ones.");
    Ok(())
}
