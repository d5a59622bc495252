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
mod conclusion;
mod texts;

use serde_json::Value;

use super::Route;
use super::address::{Address, is_hex, is_number, quoted};
use super::explain::Service;
use super::session::Session;
use super::web::{Refusal, Scheme};
use texts::Comment;

pub(super) const NAME: &str = "GitHub";
const SITE: &str = "https://github.com";
const API: &str = "https://api.github.com";
const FULL_HASH_CHARS: usize = 40;

struct Repository {
    site: String,
    api_origin: String,
    api: String,
    page: String,
    /// As `gh --repo` takes it.
    name: String,
}

/// What an address names in a repository.
enum Target {
    Run { id: String, attempt: Option<String> },
    Job(String),
    Check(String),
    Commit(String),
    Pull { number: String, with_thread: bool },
    Thread { number: String, is_pull: bool, comment: Option<Comment> },
    File(String),
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let (owner, repo, rest) = match address.segments()[..] {
        [id] | [_, id] if address.host == "gist.github.com" => return Some(gist(id.to_owned())),
        [owner, repo, ref rest @ ..] => (owner, repo, rest.to_vec()),
        _ => return None,
    };
    let (target, repository) = (Target::of(address, &rest)?, Repository::new(address, owner, repo));
    let scope = format!("{}, in a fine-grained token; a classic token needs repo", target.scope());
    let service = service(&repository.site, &repository.api_origin, &scope, target.command(&repository));
    let (what, is_log) = match &target {
        Target::Run { id, .. } => (format!("run {id}"), true),
        Target::Job(id) | Target::Check(id) => (format!("job {id}"), true),
        Target::Commit(sha) => (format!("commit {}", &sha[..7]), false),
        Target::Pull { number, .. } | Target::Thread { number, .. } => (format!("{repo}#{number}"), false),
        Target::File(_) => (address.file_name(), false),
    };
    Some(Route { is_log, ..Route::new(service, what, async move |session| target.visit(session, &repository).await) })
}

/// Whether the host's name alone says that it is GitHub's.
pub(super) fn is_host(address: &Address) -> bool {
    address.host.split('.').any(|label| label == "github") && !address.is_under("github.io")
        || address.is_under("ghe.com")
}

/// Whether the host serves repositories' pages, and not gists, files or the API.
pub(super) fn is_site(address: &Address) -> bool {
    is_host(address) && !address.is_named(&["gist", "api", "raw", "codeload", "docs"])
}

/// The service that has a repository's issues, the repository in its API, and the repository's page.
pub(super) fn issue_api(address: &Address, owner: &str, repo: &str) -> (Service, String, String) {
    let Repository { site, api_origin, api, page, .. } = Repository::new(address, owner, repo);
    (service(&site, &api_origin, "Issues: read, in a fine-grained token; a classic token needs repo", None), api, page)
}

fn gist(id: String) -> Route {
    let service = service(SITE, API, "none", Some(format!("gh gist view --raw {}", quoted(&id))));
    Route::new(service, format!("gist {id}"), async move |session| texts::gist(session, &id).await)
}

fn service(site: &str, api_origin: &str, scope: &str, command: Option<String>) -> Service {
    let create = format!("{site}/settings/personal-access-tokens/new");
    Service { command, ..Service::new(NAME).token(Scheme::Bearer, api_origin, scope, create) }
}

impl Repository {
    fn new(address: &Address, owner: &str, repo: &str) -> Self {
        let (host, path) = (&address.host, format!("{owner}/{repo}"));
        let (site, api_origin, root, name) = match host.as_str() {
            "github.com" | "www.github.com" => (SITE.to_owned(), API.to_owned(), "", path.clone()),
            _ if address.is_under("ghe.com") => {
                (address.origin.clone(), format!("https://api.{host}"), "", format!("{host}/{path}"))
            }
            _ => (address.origin.clone(), address.origin.clone(), "/api/v3", format!("{host}/{path}")),
        };
        Self { api: format!("{api_origin}{root}/repos/{path}"), page: format!("{site}/{path}"), site, api_origin, name }
    }

    fn annotations_of(&self, check: &Value) -> String {
        format!("{}/check-runs/{}/annotations?per_page=100", self.api, check["id"])
    }
}

impl Target {
    fn of(address: &Address, path: &[&str]) -> Option<Self> {
        // Enterprise may be on any host, so elsewhere only whole paths that hardly another site has are claimed.
        let is_github = is_host(address);
        let check = address.parameter("check_run_id").filter(|id| is_number(id));
        Some(match (path, check) {
            (&["actions", "runs", _, .., "job", job], _) if is_number(job) => Self::Job(job.into()),
            (&["actions", "runs", id, "attempts", attempt], _) if is_number(id) && is_number(attempt) => {
                Self::Run { id: id.into(), attempt: Some(attempt.into()) }
            }
            (
                &["actions", "runs", id]
                | &["actions", "runs", id, "jobs", _]
                | &["actions", "runs", id, "jobs" | "workflow" | "usage"],
                _,
            ) if is_number(id) => Self::Run { id: id.into(), attempt: None },
            (&["pull" | "commit", _, "checks"], Some(id)) => Self::Check(id.into()),
            (&["runs", id] | &["commit", _, "checks", id, ..], _) if is_github && is_number(id) => {
                Self::Check(id.into())
            }
            (&["pull", _, "commits", sha] | &["commit", sha] | &["commit", sha, "checks"], _) if is_hash(sha) => {
                Self::Commit(sha.into())
            }
            (
                &[kind @ ("issues" | "pull"), number]
                | &[kind @ "pull", number, "checks" | "files" | "changes" | "commits"],
                _,
            ) if is_number(number) => match Comment::named_by(&address.fragment) {
                None if kind == "pull" => Self::Pull { number: number.into(), with_thread: path.len() == 2 },
                comment => Self::Thread { number: number.into(), is_pull: kind == "pull", comment },
            },
            (&["blob" | "raw", _, _, ..], _) if is_github && address.host != "gist.github.com" => {
                Self::File(path[1..].join("/"))
            }
            _ => return None,
        })
    }

    fn scope(&self) -> &'static str {
        match self {
            Self::Commit(sha) if sha.len() < FULL_HASH_CHARS => "Actions: read and Contents: read",
            Self::Run { .. } | Self::Job(_) | Self::Check(_) | Self::Commit(_) => "Actions: read",
            Self::Pull { .. } => "Actions: read and Pull requests: read",
            Self::Thread { is_pull: true, .. } => "Pull requests: read",
            Self::Thread { .. } => "Issues: read",
            Self::File(_) => "Contents: read",
        }
    }

    /// How GitHub's own command prints it, with the login that it has.
    fn command(&self, repository: &Repository) -> Option<String> {
        let repo = format!("--repo {}", quoted(&repository.name));
        let failed_runs = |sha: &str| {
            format!(
                "gh run list --commit {sha} --status failure --json databaseId --jq '.[].databaseId' {repo} \
                 | xargs -I @@ gh run view --log-failed @@ {repo}"
            )
        };
        Some(match self {
            Self::Run { id, attempt: None } => format!("gh run view --log-failed {id} {repo}"),
            Self::Run { id, attempt: Some(attempt) } => {
                format!("gh run view --log-failed {id} --attempt {attempt} {repo}")
            }
            Self::Job(id) | Self::Check(id) => format!("gh run view --log --job {id} {repo}"),
            // `--commit` finds nothing for a short hash.
            Self::Commit(sha) if sha.len() < FULL_HASH_CHARS => {
                failed_runs(&format!("$(gh api {}/commits/{sha} --jq .sha)", quoted(&repository.api)))
            }
            Self::Commit(sha) => failed_runs(sha),
            Self::Pull { number, .. } => {
                failed_runs(&format!("$(gh pr view {number} --json headRefOid --jq .headRefOid {repo})"))
            }
            Self::Thread { number, is_pull, .. } => {
                format!(
                    "gh {} view {number} --json body,comments --jq '.body, .comments[].body' {repo}",
                    if *is_pull { "pr" } else { "issue" }
                )
            }
            Self::File(_) => return None,
        })
    }

    async fn visit(self, session: &Session<'_>, repository: &Repository) -> Result<(), Refusal> {
        match self {
            Self::Run { id, attempt: None } => actions::run(session, repository, &id).await,
            Self::Run { id, attempt: Some(attempt) } => {
                actions::run(session, repository, &format!("{id}/attempts/{attempt}")).await
            }
            Self::Job(id) => actions::job(session, repository, &id).await,
            Self::Check(id) => actions::check(session, repository, &id).await,
            Self::Commit(sha) => actions::commit(session, repository, &sha).await,
            Self::Pull { number, with_thread } => actions::pull(session, repository, &number, with_thread).await,
            Self::Thread { number, comment, .. } => texts::thread(session, repository, &number, comment).await,
            Self::File(path) => texts::file(session, repository, &path).await,
        }
    }
}

fn is_hash(text: &str) -> bool {
    text.len() >= 7 && is_hex(text)
}
