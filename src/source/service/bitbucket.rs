//! Bitbucket Pipelines.
//!
//! ```text
//! bitbucket.org/{workspace}/{repo}/pipelines/results/{number}[/steps/{uuid}]
//! bitbucket.org/{workspace}/{repo}/addon/pipelines/home#!/results/{number}[/steps/{uuid}]
//! ```

use serde_json::Value;

use super::Route;
use super::address::{Address, decode, encode, is_number};
use super::explain::Service;
use super::session::{Job, Session, text};
use super::web::{Refusal, Scheme};

const API: &str = "https://api.bitbucket.org";
const SCOPE: &str =
    "read:pipeline:bitbucket. Give an API token after your e-mail address and a colon, or an access token alone";

struct Pipeline {
    api: String,
    page: String,
    /// The id of the step that the address names, in its braces.
    step: Option<String>,
}

pub(super) fn route(address: &Address) -> Option<Route> {
    let mut segments = address.segments();
    segments.extend(address.fragment.strip_prefix("!/").into_iter().flat_map(|place| place.split('/')));
    let (workspace, repo, number, rest) = match segments[..] {
        _ if address.host != "bitbucket.org" => return None,
        [workspace, repo, "pipelines", "results", number, ref rest @ ..]
        | [workspace, repo, "addon", "pipelines", "home", "results", number, ref rest @ ..]
            if is_number(number) =>
        {
            (workspace, repo, number, rest)
        }
        _ => return None,
    };
    let pipeline = Pipeline {
        api: format!("{API}/2.0/repositories/{workspace}/{repo}/pipelines/{number}"),
        page: format!("{}/{workspace}/{repo}/pipelines/results/{number}", address.origin),
        step: rest.iter().skip_while(|part| **part != "steps").nth(1).map(|id| decode(id)),
    };
    let create = "https://id.atlassian.com/manage-profile/security/api-tokens".to_owned();
    let service = Service::new("Bitbucket").token(Scheme::Bearer, API, SCOPE, create);
    Some(Route::new(service, format!("{repo} #{number}"), async move |session| pipeline.failed_steps(session).await))
}

impl Pipeline {
    async fn failed_steps(&self, session: &Session<'_>) -> Result<(), Refusal> {
        let next = |page: &Value, _| page["next"].as_str().map(str::to_owned);
        let steps = session.list_by(&format!("{}/steps/?pagelen=100", self.api), "values", next).await?;
        let mut wanted: Vec<_> =
            steps.iter().filter(|step| self.step.as_deref() == Some(text(&step["uuid"]))).collect();
        if wanted.is_empty() {
            wanted.extend(
                steps.iter().filter(|step| matches!(text(&step["state"]["result"]["name"]), "FAILED" | "ERROR")),
            );
        }
        if wanted.is_empty() {
            // With a wrong `bitbucket-pipelines.yml`, the pipeline has an error and no steps.
            let pipeline = session.json(&self.api).await.unwrap_or_default();
            if !session.load_errors("pipeline", &self.page, &[error(&pipeline)]).await? {
                session.nothing_failed("pipeline", steps.iter().any(is_running));
            }
        }
        for step in wanted {
            let (name, id) = (step["name"].as_str().unwrap_or("step"), encode(text(&step["uuid"])));
            let source = format!("{}/steps/{id}", self.page);
            // A step that ran out of memory or time says so here, and not in its log.
            session.load_errors(&format!("{name} (error)"), &source, &[error(step)]).await?;
            let request = session.request(format!("{}/steps/{id}/log", self.api));
            session.load(&Job::new(name, source, request).running(is_running(step))).await?;
        }
        Ok(())
    }
}

fn error(part: &Value) -> &str {
    text(&part["state"]["result"]["error"]["message"])
}

fn is_running(step: &Value) -> bool {
    matches!(text(&step["state"]["name"]), "PENDING" | "READY" | "IN_PROGRESS")
}
