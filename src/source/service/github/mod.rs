//! GitHub and GitHub Enterprise.
//!
//! ```text
//! github.com/{owner}/{repo}/actions/runs/{run}[/attempts/{n} | /job/{job}]
//! github.com/{owner}/{repo}/runs/{check}      /pull/{n}[/checks]      /commit/{sha}
//! github.com/{owner}/{repo}/issues/{n}        /pull/{n}#issuecomment-{id}
//! github.com/{owner}/{repo}/blob/{ref}/{path}
//! gist.github.com/[{user}/]{id}
//! ```

mod actions;
mod texts;

use super::Route;
use super::address::{Address, is_number, quoted};
use super::explain::Service;
use super::web::Scheme;

struct Repository {
    api: String,
    page: String,
    /// As `gh --repo` takes it.
    name: String,
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let segments = address.segments();
    if address.host == "gist.github.com" {
        let ([id] | [_, id]) = segments[..] else { return None };
        let (id, service) = (id.to_owned(), service("https://api.github.com", "https://github.com", "none"));
        let service = Service { command: Some(format!("gh gist view --raw {}", quoted(&id))), ..service };
        return Some(Route::new(service, format!("gist {id}"), async move |session| texts::gist(session, &id).await));
    }
    let [owner, repo, ref rest @ ..] = segments[..] else { return None };
    let is_dotcom = matches!(address.host.as_str(), "github.com" | "www.github.com");
    let (site, api, name) = match address.host.as_str() {
        _ if is_dotcom => ("https://github.com", "https://api.github.com".to_owned(), format!("{owner}/{repo}")),
        host => {
            let api =
                if address.is_under("ghe.com") { format!("https://api.{host}") } else { address.under(&["api", "v3"]) };
            (address.origin.as_str(), api, format!("{host}/{owner}/{repo}"))
        }
    };
    let repository =
        Repository { api: format!("{api}/repos/{owner}/{repo}"), page: format!("{site}/{owner}/{repo}"), name };
    let service = |scope: &str, gh: String| {
        let scope = format!("{scope}, in a fine-grained token; a classic token needs repo");
        Service { command: Some(format!("gh {gh} --repo {}", quoted(&repository.name))), ..service(&api, site, &scope) }
    };
    let logs = |what: String| service("Actions: read", format!("run view --log-failed {what}").trim_end().to_owned());
    let owned = |text: &str| text.to_owned();

    // On another host, only shapes that hardly any other site has are taken for GitHub's.
    let is_github = is_dotcom || address.host.contains("github") || address.is_under("ghe.com");
    let is_github = is_github && !address.is_under("githubusercontent.com") && !address.is_under("github.io");
    let check = address.parameter("check_run_id").filter(|id| is_number(id));
    Some(match (rest, check) {
        (["actions", "runs", _, .., "job", job], _) if is_number(job) => {
            let (service, job) = (logs(format!("--job {job}")), owned(job));
            Route::new(service, format!("job {job}"), async move |session| {
                actions::job(session, &repository, &job).await
            })
        }
        (["actions", "runs", run, more @ ..], _) if is_number(run) && more.first() != Some(&"artifacts") => {
            let (service, path) = match more {
                ["attempts", attempt, ..] if is_number(attempt) => {
                    (logs(format!("{run} --attempt {attempt}")), format!("{run}/attempts/{attempt}"))
                }
                _ => (logs(owned(run)), owned(run)),
            };
            Route::new(service, format!("run {run}"), async move |session| {
                actions::run(session, &repository, &path).await
            })
        }
        (&["runs", id], _) | (&["pull" | "commit", _, "checks"], Some(id)) | (&["commit", _, "checks", id, ..], _)
            if is_github && is_number(id) =>
        {
            let (service, id) = (logs(format!("--job {id}")), owned(id));
            Route::new(service, format!("check {id}"), async move |session| {
                actions::check(session, &repository, &id).await
            })
        }
        (["pull", _, "commits", sha] | ["commit", sha, ..], _) if is_hash(sha) => {
            let (service, sha) = (logs(owned("")), owned(sha));
            let what = format!("commit {}", &sha[..7]);
            Route::new(service, what, async move |session| actions::commit(session, &repository, &sha).await)
                .unoffered()
        }
        ([kind @ ("issues" | "pull"), number, more @ ..], _) if is_number(number) => {
            let (is_pull, number) = (*kind == "pull", owned(number));
            let comment = texts::Comment::named_by(&address.fragment);
            let what = format!("{repo}#{number}");
            let route = if is_pull && comment.is_none() {
                let with_thread = more.is_empty();
                Route::new(logs(owned("")), what, async move |session| {
                    actions::pull(session, &repository, &number, with_thread).await
                })
            } else {
                let (scope, noun) = if is_pull { ("Pull requests: read", "pr") } else { ("Issues: read", "issue") };
                Route::new(service(scope, format!("{noun} view {number} --comments")), what, async move |session| {
                    texts::thread(session, &repository, &number, comment).await
                })
            };
            route.unoffered()
        }
        (["blob" | "raw", path @ ..], _) if is_github && path.len() >= 2 => {
            let service = Service { command: None, ..service("Contents: read", String::new()) };
            let path = path.join("/");
            let visit = async move |session: &super::Session| texts::file(session, &repository, &path, is_dotcom).await;
            Route::new(service, address.file_name(), visit).unoffered()
        }
        _ => return None,
    })
}

fn service(api: &str, site: &str, scope: &str) -> Service {
    let origin = api.trim_end_matches("/api/v3");
    Service::new("GitHub").token(Scheme::Bearer, origin, scope, format!("{site}/settings/personal-access-tokens/new"))
}

fn is_hash(text: &str) -> bool {
    text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
