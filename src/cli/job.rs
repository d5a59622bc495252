//! What the caller knows of the job that a log may not say: its exit status, its repository, its commit and its run.

use std::env;

use crate::report::{Fact, LogReport, Outcome};
use crate::repository::Tracker;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "About the job")]
#[group(skip)]
pub(super) struct Options {
    /// How the job really ended: the number, or a word such as success or failure
    #[arg(long, value_name = "STATUS", value_parser = outcome, allow_negative_numbers = true)]
    exit_status: Option<Outcome>,

    /// The repository, for links to the source: owner/name on GitHub, or its address
    #[arg(long, value_name = "REPOSITORY", value_parser = Tracker::parse)]
    repository: Option<Tracker>,

    /// The commit that the job ran
    #[arg(long, value_name = "HASH")]
    commit: Option<String>,

    /// In a CI job, do not take the logs for this job's own
    #[arg(long)]
    no_ci_env: bool,
}

fn outcome(status: &str) -> Result<Outcome, String> {
    match status.trim().to_ascii_lowercase().as_str() {
        "0" | "success" | "succeeded" | "passed" => Ok(Outcome::Passed),
        "failure" | "failed" | "cancelled" | "canceled" | "aborted" | "timedout" => Ok(Outcome::Failed),
        number if number.parse::<i64>().is_ok() => Ok(Outcome::Failed),
        _ => Err("give the command's exit status, or success or failure".to_owned()),
    }
}

/// Where a CI service states the commit, the job, the run and the repository. Each `$NAME` is a variable.
const SERVICES: [[&str; 4]; 6] = [
    [
        "$GITHUB_SHA",
        "$GITHUB_JOB",
        "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID",
        "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY",
    ],
    ["$CI_COMMIT_SHA", "$CI_JOB_NAME", "$CI_PIPELINE_URL", "$CI_PROJECT_URL"],
    [
        "$BUILD_SOURCEVERSION",
        "$SYSTEM_JOBDISPLAYNAME",
        "$SYSTEM_COLLECTIONURI$SYSTEM_TEAMPROJECTID/_build/results?buildId=$BUILD_BUILDID",
        "$BUILD_REPOSITORY_URI",
    ],
    ["$BUILDKITE_COMMIT", "$BUILDKITE_LABEL", "$BUILDKITE_BUILD_URL", "$BUILDKITE_REPO"],
    ["$CIRCLE_SHA1", "$CIRCLE_JOB", "$CIRCLE_BUILD_URL", "$CIRCLE_REPOSITORY_URL"],
    ["$GIT_COMMIT", "$JOB_NAME", "$BUILD_URL", "$GIT_URL"],
];

/// `None` if one of its variables is not set.
fn expand(template: &str) -> Option<String> {
    let variable = |part: &str| {
        let (name, rest) = part.split_at(part.find(['/', '?']).unwrap_or(part.len()));
        let default = || (name == "GITHUB_SERVER_URL").then(|| "https://github.com".to_owned());
        Some(env::var(name).ok().filter(|value| !value.is_empty()).or_else(default)? + rest)
    };
    template.split('$').skip(1).map(variable).collect()
}

impl Options {
    pub fn outcome(&self) -> Outcome {
        self.exit_status.unwrap_or_default()
    }

    pub fn describe(&self, log: &mut LogReport) {
        state(log, self.commit.clone(), [("repository", self.repository.as_ref().map(Tracker::to_string))], true);
        // A log that was fetched, or that names its own job or commit, may be another run's.
        let is_another = log.source.is_some()
            || log.fact("job").is_some()
            || (self.commit.is_none() && log.fact("commit").is_some());
        let service = SERVICES.into_iter().map(|templates| templates.map(expand)).find(|[commit, ..]| commit.is_some());
        if let Some([commit, job, run, repository]) = service.filter(|_| !is_another && !self.no_ci_env) {
            // Parsing refuses an address that holds a password.
            let repository = repository.and_then(|address| Some(Tracker::parse(&address).ok()?.to_string()));
            let commit = commit.filter(|_| self.commit.is_none());
            state(log, commit, [("job", job), ("run", run), ("repository", repository)], false);
        }
    }
}

fn state<const N: usize>(
    log: &mut LogReport,
    commit: Option<String>,
    facts: [(&str, Option<String>); N],
    overrides: bool,
) {
    let short = commit.as_ref().map(|hash| if hash.len() < 40 { hash.clone() } else { hash.chars().take(7).collect() });
    for (name, value) in [("commit", short), (Fact::FULL_COMMIT, commit)].into_iter().chain(facts) {
        if let Some(value) = value.filter(|_| overrides || log.fact(name).is_none()) {
            log.facts.retain(|fact| fact.name != name);
            log.facts.push(Fact { name: name.to_owned(), value });
        }
    }
}
