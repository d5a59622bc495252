//! Helix, where .NET runs its tests.
//!
//! ```text
//! helix.dot.net/api[/{version}]/jobs/{job}/workitems/{name}/console
//! helix.dot.net/api[/{version}]/jobs/{job}[/workitems]
//! helix{…}.blob.core.windows.net/{container}/{name}/{attempt}/console.{hex}.log
//! ```

use super::Route;
use super::address::{Address, decode, encode, is_number};
use super::explain::Service;
use super::session::{Job, Session, text};
use super::web::Refusal;
use crate::limits::JOBS_PER_ADDRESS;

const VERSION: &str = "api-version=2019-06-17";

pub(super) fn is_storage(address: &Address) -> bool {
    address.host.starts_with("helix") && address.is_under("blob.core.windows.net")
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let segments = address.segments();
    let item = match segments[..] {
        [_, item, .., file] if is_storage(address) && file.starts_with("console.") && !is_number(item) => item,
        _ if address.host != "helix.dot.net" => return None,
        ["api", .., "jobs", _, "workitems", item] | ["api", .., "jobs", _, "workitems", item, "console"] => item,
        ["api", .., "jobs", job] | ["api", .., "jobs", job, "workitems" | "details"] => {
            let items = format!("{}/api/jobs/{job}/workitems", address.origin);
            return Some(Route::new(Service::new("Helix"), format!("job {job}"), async move |session| {
                failed_items(session, &items).await
            }));
        }
        _ => return None,
    };
    let name = decode(item);
    let is_console = segments.last().is_some_and(|last| last.starts_with("console"));
    let url = if is_console { address.url() } else { format!("{}/console?{VERSION}", address.under(&segments)) };
    Some(Route::new(Service::new("Helix"), name.clone(), async |session| {
        session.load(&Job::new(name, session.address.shown(), session.request(url))).await.map(drop)
    }))
}

async fn failed_items(session: &Session<'_>, items: &str) -> Result<(), Refusal> {
    let listed = session.list(&format!("{items}?{VERSION}"), "").await?;
    let has_failed = |item: &&serde_json::Value| item["ExitCode"].as_i64().is_some_and(|code| code != 0);
    let mut wanted: Vec<_> = listed.iter().filter(has_failed).collect();
    // Some deployments list no exit codes.
    if listed.iter().all(|item| item["ExitCode"].is_null()) {
        wanted = listed.iter().take(JOBS_PER_ADDRESS + 1).collect();
    }
    if wanted.is_empty() {
        session.nothing_failed("job", listed.iter().any(|item| item["State"] != "Finished"));
    }
    for item in wanted {
        let name = text(&item["Name"]);
        let is_running = matches!(text(&item["State"]), "Unscheduled" | "Waiting" | "Running");
        let console = format!("{items}/{}/console?{VERSION}", encode(name));
        session.load(&Job::new(name, &console, session.request(&console)).running(is_running)).await?;
    }
    Ok(())
}
