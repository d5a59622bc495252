//! Zuul, on any host. A build's logs lie on a server of their own.
//!
//! ```text
//! {base}/t/{tenant}/build/{uuid}[/logs | /console | /log/{file…}]
//! {base}/t/{tenant}/buildset/{uuid}
//! ```
//! A site with one tenant leaves `/t/{tenant}` out.

use serde_json::Value;

use super::Route;
use super::address::{Address, is_hex};
use super::explain::Service;
use super::session::{Job, Session, items, text};
use super::web::{Refusal, Scheme};

const LOG: &str = "job-output.txt";
const UUID_CHARS: usize = 32;

/// The results that are no failure of the job's own. A build that was retried is followed by another.
const NOT_FAILED: [&str; 6] = ["", "SUCCESS", "SKIPPED", "RETRY", "CANCELED", "ABORTED"];

pub(super) fn route(address: &Address) -> Option<Route> {
    let segments = address.segments();
    let at = segments.iter().position(|segment| matches!(*segment, "build" | "buildset"))?;
    let [kind, uuid, ref rest @ ..] = segments[at..] else { return None };
    let api = match segments[..at] {
        _ if uuid.len() != UUID_CHARS || !is_hex(uuid) => return None,
        [ref base @ .., "t", tenant] => format!("{}/api/tenant/{tenant}", address.under(base)),
        ref base if address.is_named(&["zuul"]) || base.contains(&"zuul") => format!("{}/api", address.under(base)),
        _ => return None,
    };
    let file = match rest {
        ["log", file @ ..] if !file.is_empty() => file.join("/"),
        [] | ["logs" | "console" | "artifacts"] => LOG.to_owned(),
        _ => return None,
    };
    let (api, tenant, is_set) = (format!("{api}/{kind}/{uuid}"), address.under(&segments[..at]), kind == "buildset");
    let service =
        Service::new("Zuul").token(Scheme::Bearer, &address.origin, "read access to the tenant", tenant.clone());
    Some(Route::new(service, format!("{kind} {}", &uuid[..7]), async move |session| {
        let reply = session.json(&api).await?;
        reply["uuid"].as_str().ok_or(Refusal::Unexpected)?;
        if !is_set {
            return load(session, &tenant, &reply, &file).await;
        }
        let builds = items(&reply["builds"]).iter();
        let mut failed: Vec<_> = builds.filter(|build| !NOT_FAILED.contains(&text(&build["result"]))).collect();
        failed.sort_by_key(|build| build["voting"] == false);
        // A change that does not merge, or whose configuration is wrong, starts no build.
        let error = if NOT_FAILED.contains(&text(&reply["result"])) { "" } else { text(&reply["message"]) };
        if failed.is_empty() && !session.load_errors("buildset", &session.address.shown(), &[error]).await? {
            session.nothing_failed("buildset", reply["result"].is_null());
        }
        for build in failed {
            load(session, &tenant, build, LOG).await?;
        }
        Ok(())
    }))
}

async fn load(session: &Session<'_>, tenant: &str, build: &Value, file: &str) -> Result<(), Refusal> {
    let (mut name, mut source) =
        (text(&build["job_name"]).to_owned(), format!("{tenant}/build/{}", text(&build["uuid"])));
    if file != LOG {
        (name, source) = (format!("{name} / {file}"), format!("{source}/log/{file}"));
    }
    // Logs are uploaded when the build ends.
    let Some(result) = build["result"].as_str() else { return session.report(&name, None, Refusal::Running) };
    match Address::parse(text(&build["log_url"])) {
        Some(folder) => {
            let request = session.request(format!("{}/{file}", folder.under(&folder.segments())));
            session.load(&Job::new(name, source, request)).await.map(drop)
        }
        None => {
            let error = format!("{result} {}", text(&build["error_detail"]));
            session.load_errors(&name, &source, &[error.trim_end()]).await.map(drop)
        }
    }
}
