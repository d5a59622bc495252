//! Threads, gists and files.

use serde_json::Value;

use super::{API, Repository, SITE};
use crate::source::service::LinkFinder;
use crate::source::service::address::decode;
use crate::source::service::session::{Job, Session, text};
use crate::source::service::web::{Log, Refusal, Request};

/// How many segments of a file's address are tried as its branch's name.
const REF_SEGMENTS: usize = 4;

/// One comment of a thread, by its path in the API.
pub(super) struct Comment(String);

impl Comment {
    pub(super) fn named_by(fragment: &str) -> Option<Self> {
        let kinds = [("issuecomment-", "issues"), ("discussion_r", "pulls"), ("r", "pulls")];
        let (id, kind) = kinds.iter().find_map(|(prefix, kind)| Some((fragment.strip_prefix(prefix)?, kind)))?;
        Some(Self(format!("{kind}/comments/{}", id.parse::<u64>().ok()?)))
    }
}

pub(super) async fn thread(
    session: &Session<'_>,
    repository: &Repository,
    number: &str,
    comment: Option<Comment>,
) -> Result<(), Refusal> {
    if let Some(Comment(path)) = comment {
        let comment = session.json(&format!("{}/{path}", repository.api)).await?;
        return session.load_text(&log_of(session, repository, number), text(&comment["body"])).await;
    }
    let issue = session.json(&format!("{}/issues/{number}", repository.api)).await?;
    let thread = transcript(session, repository, number, &issue).await?;
    session.load_text(&log_of(session, repository, number), &thread).await
}

/// Beside failed checks, a thread is worth a place only if it quotes something.
pub(super) async fn pull_thread(
    session: &Session<'_>,
    repository: &Repository,
    number: &str,
    pull: &Value,
    has_failed_checks: bool,
) -> Result<(), Refusal> {
    let thread = transcript(session, repository, number, pull).await?;
    if !has_failed_checks || thread.contains("```") {
        return session.load_text(&log_of(session, repository, number), &thread).await;
    }
    let mut finder = LinkFinder::within(thread.len());
    finder.push(thread.as_bytes());
    session.offer_all(&finder.finish());
    Ok(())
}

fn log_of(session: &Session, repository: &Repository, number: &str) -> Log {
    Log { name: format!("{}#{number}", repository.name), source: session.address.shown(), ..Log::default() }
}

/// The opening post and every comment, in order of time.
async fn transcript(
    session: &Session<'_>,
    repository: &Repository,
    number: &str,
    post: &Value,
) -> Result<String, Refusal> {
    let mut comments = Vec::new();
    for (kind, count) in
        [("issues", post["comments"].as_u64().unwrap_or(1)), ("pulls", post["review_comments"].as_u64().unwrap_or(0))]
    {
        if count > 0 {
            match session.list(&format!("{}/{kind}/{number}/comments?per_page=100", repository.api), "").await {
                Ok(listed) => comments.extend(listed),
                Err(refusal) => session.report("the thread's comments", None, refusal)?,
            }
        }
    }
    comments.sort_by_cached_key(|comment| text(&comment["created_at"]).to_owned());
    let mut thread = format!("# {}\n", text(&post["title"]));
    for post in [post].into_iter().chain(&comments) {
        let (author, day) = (text(&post["user"]["login"]), text(&post["created_at"]).get(..10).unwrap_or(""));
        thread += &format!("\n## {author}, {day}\n\n{}\n", text(&post["body"]));
    }
    Ok(thread)
}

pub(super) async fn gist(session: &Session<'_>, id: &str) -> Result<(), Refusal> {
    let gist = session.json(&format!("{API}/gists/{id}")).await?;
    for (name, file) in gist["files"].as_object().ok_or(Refusal::Unexpected)? {
        let job = Job::new(name, session.address.shown(), session.request(text(&file["raw_url"]))).part(name);
        match file["content"].as_str().filter(|_| file["truncated"] != true && file["encoding"] != "base64") {
            Some(content) => session.load_text(&job.log, content).await?,
            None => session.load(&job).await.map(drop)?,
        }
    }
    if gist["truncated"] == true {
        session
            .tell("GitHub lists only a gist's first 300 files", "For the rest, download its zip and drop that here.");
    }
    Ok(())
}

/// `path` starts with the branch, whose name may have slashes of its own.
pub(super) async fn file(session: &Session<'_>, repository: &Repository, path: &str) -> Result<(), Refusal> {
    let is_dotcom = repository.site == SITE;
    let public = is_dotcom.then(|| format!("https://raw.githubusercontent.com/{}/{path}", repository.name));
    let splits = path.match_indices('/').take(REF_SEGMENTS).filter(|_| session.has_token() || !is_dotcom);
    let private = splits.map(|(at, _)| format!("{}/contents{}?ref={}", repository.api, &path[at..], &path[..at]));

    let (name, raw) = (decode(path.rsplit('/').next().unwrap_or(path)), format!("{}/raw/{path}", repository.page));
    let mut refusal = Refusal::Status(404);
    for url in public.into_iter().chain(private) {
        let request = Request { accept: "application/vnd.github.raw+json", may_be_page: true, ..session.request(url) };
        match session.fetch(&Job::new(&name, session.address.shown(), request)).await {
            Ok(links) => {
                session.offer_all(&links);
                return Ok(());
            }
            Err(other) => refusal = other,
        }
        if refusal != Refusal::Status(404) {
            break;
        }
    }
    session.report(&name, Some(&raw), refusal)
}
