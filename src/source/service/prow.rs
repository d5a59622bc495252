//! Prow, and other logs in Google Cloud Storage, whose JSON API any site may read.
//!
//! ```text
//! {deck}/view/gs/{bucket}/{path…}/{job}/{id}
//! storage.googleapis.com/{bucket}/{object…}
//! storage.cloud.google.com/{bucket}/{object…}
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, decode, encode};
use super::explain::Service;
use super::session::{Job, Session, text};
use super::web::{Refusal, Request};

const STORAGE: &str = "https://storage.googleapis.com";
const LOG: &str = "build-log.txt";

pub(super) fn route(address: &Address) -> Option<Route> {
    let is_storage = matches!(address.host.as_str(), "storage.googleapis.com" | "storage.cloud.google.com");
    // A signature covers the address as it stands.
    let is_signed = address.parameter("X-Goog-Signature").or(address.parameter("Signature")).is_some();
    match address.segments()[..] {
        ["view", "gs" | "gcs", bucket, ref path @ ..] if path.len() >= 2 => {
            let (bucket, folder) = (bucket.to_owned(), decode(&path.join("/")));
            let (job, id) = (path[path.len() - 2], path[path.len() - 1]);
            let (name, live) = (format!("{job} #{id}"), format!("{}/log?job={job}&id={id}", address.origin));
            let visit = async move |session: &Session| load_run(session, &name, &bucket, &folder, live).await;
            Some(Route::new(Service::new("Prow"), format!("{job} #{id}"), visit))
        }
        [bucket, ref path @ ..]
            if is_storage && !is_signed && !path.is_empty() && !["storage", "download"].contains(&bucket) =>
        {
            let (bucket, path, name) = (bucket.to_owned(), decode(&path.join("/")), address.file_name());
            let is_log = name.ends_with(".log") || name.ends_with(LOG);
            let route = Route::new(Service::new("Cloud Storage"), name.clone(), async move |session| {
                session.load(&object(session, &name, &bucket, &path)).await.map(drop)
            });
            Some(Route { is_log, ..route })
        }
        _ => None,
    }
}

fn object(session: &Session, name: &str, bucket: &str, path: &str) -> Job {
    let url = format!("{STORAGE}/storage/v1/b/{bucket}/o/{}?alt=media", encode(path));
    let raw = format!("{STORAGE}/{bucket}/{}", encode(path).replace("%2F", "/"));
    Job::new(name, session.address.shown(), Request { may_be_page: true, ..session.request(url) }).shown_at(raw)
}

async fn load_run(session: &Session<'_>, name: &str, bucket: &str, folder: &str, live: String) -> Result<(), Refusal> {
    let whole = object(session, name, bucket, &format!("{folder}/{LOG}"));
    match session.fetch(&whole).await {
        Err(Refusal::Status(404)) => {}
        outcome => return outcome.map(drop).or_else(|refusal| session.report_job(&whole, refusal)),
    }

    // A pod with several containers has a log for each.
    let list = format!("{STORAGE}/storage/v1/b/{bucket}/o?delimiter=%2F&prefix={}%2F", encode(folder));
    let next =
        |page: &Value, _| page["nextPageToken"].as_str().map(|token| format!("{list}&pageToken={}", encode(token)));
    let (objects, refusal) = match session.list_by(&list, "items", next).await {
        Ok(objects) => (objects, Refusal::Status(404)),
        // The list of an empty folder has no `items`.
        Err(Refusal::Unexpected) => (Vec::new(), Refusal::Status(404)),
        Err(refusal) => (Vec::new(), refusal),
    };
    let logs: Vec<_> = objects.iter().map(|object| text(&object["name"])).filter(|path| path.ends_with(LOG)).collect();
    for path in &logs {
        let container = path.rsplit('/').next().unwrap_or(path).trim_end_matches(LOG).trim_end_matches('-');
        session.load(&object(session, &format!("{name} / {container}"), bucket, path).part(container)).await?;
    }

    // Until the job ends, only Deck has its log.
    let running = Job::new(name, session.address.shown(), session.request(live)).running(true);
    if logs.is_empty() && session.fetch(&running).await.is_err() {
        // The run has no log of that name, so there is no raw address to give.
        return Err(refusal);
    }
    Ok(())
}
