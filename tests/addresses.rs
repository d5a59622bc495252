//! Which request each address leads to. `tests/browser/sources-*.test.js` follow each service to its logs.

use std::cell::RefCell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use faultline::source::service::{self, Body, LoadReport, Log, Pending, Refusal, Reply, Request, Web};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Records each request, and answers an API's with `reply`.
struct Recorder {
    reply: Result<&'static str, Refusal>,
    requests: RefCell<Vec<Request>>,
}

impl Web for Recorder {
    fn get<'a>(&'a self, request: &'a Request) -> Pending<'a, Reply> {
        self.requests.borrow_mut().push(request.clone());
        Box::pin(async { self.reply.clone().map(|body| Reply { body: body.into(), link: None }) })
    }

    fn load<'a>(&'a self, _: &'a Log, body: Body<'a>) -> Pending<'a, Vec<String>> {
        if let Body::Fetch(request) = body {
            self.requests.borrow_mut().push(request.clone());
        }
        Box::pin(async { self.reply.clone().map(|_| Vec::new()) })
    }

    fn has_token(&self, _: &str) -> bool {
        false
    }
}

fn visit(url: &str, chosen: bool, reply: Result<&'static str, Refusal>) -> (Vec<Request>, LoadReport) {
    let web = Recorder { reply, requests: RefCell::default() };
    let polled = pin!(service::load(url, chosen, &web)).poll(&mut Context::from_waker(Waker::noop()));
    let Poll::Ready(outcome) = polled else { panic!("the recorder never waits") };
    (web.requests.take(), outcome)
}

fn last_request(url: &str) -> String {
    visit(&format!("https://{url}"), true, Err(Refusal::Blocked)).0.pop().unwrap().url.replacen("https://", "", 1)
}

#[test]
fn each_shape_of_address_finds_its_api() {
    let table = "
        github.com/o/r/actions/runs/1/jobs/2                  api.github.com/repos/o/r/actions/runs/1/jobs?per_page=100
        www.github.com/o/r/actions/runs/1/attempts/2/job/3    api.github.com/repos/o/r/actions/jobs/3
        github.com/o/r/runs/4?check_suite_focus=true          api.github.com/repos/o/r/check-runs/4
        github.com/o/r/pull/5/files                           api.github.com/repos/o/r/pulls/5
        github.com/o/r/pull/5/files#r6                        api.github.com/repos/o/r/pulls/comments/6
        github.com/o/r/pull/5/commits/abcdef0                 api.github.com/repos/o/r/commits/abcdef0
        github.com/o/r/raw/refs/heads/main/a%20b.log          raw.githubusercontent.com/o/r/refs/heads/main/a%20b.log
        acme.ghe.com/o/r/issues/7                             api.acme.ghe.com/repos/o/r/issues/7
        github.acme.test/o/r/blob/main/a.log                  github.acme.test/api/v3/repos/o/r/contents/a.log?ref=main
        gitlab.com/a/b/c/-/jobs/8/raw                         gitlab.com/api/v4/projects/a%2Fb%2Fc/jobs/8/trace
        acme.visualstudio.com/p/_build/results?buildId=9      acme.visualstudio.com/p/_apis/build/builds/9/timeline?api-version=7.1
        dev.azure.com/o/p/_apis/build/builds/9/logs/10        dev.azure.com/o/p/_apis/build/builds/9/logs/10?api-version=7.1
        helix.dot.net/api/jobs/j/workitems/w                  helix.dot.net/api/jobs/j/workitems/w/console?api-version=2019-06-17
        ci.test/view/All/job/a/os=linux/11/testReport/x       ci.test/view/All/job/a/os=linux/11/consoleText
        ci.test/blue/organizations/jenkins/a/detail/a/12      ci.test/job/a/12/consoleText
        buildkite.com/o/p/builds/13/steps/canvas?sid=s        api.buildkite.com/v2/organizations/o/pipelines/p/builds/13?include_retried_jobs=true
        ci.test/job/a/view/tags/job/v1/14/console             ci.test/job/a/job/v1/14/consoleText
        travis-ci.org/o/r/builds/15                           api.travis-ci.org/v3/build/15/jobs
        app.travis-ci.com/github/o/r/jobs/16/config           api.travis-ci.com/v3/job/16/log.txt
        ci.test/birds/repos/1/pipeline/17/errors              ci.test/birds/api/repos/1/pipelines/17
        git.test/forge/o/r/actions/runs/18/jobs/0             git.test/forge/api/v1/repos/o/r/actions/runs?run_number=18&limit=50
        circleci.com/gh/o/r/19                                circleci.com/api/v1.1/project/github/o/r/19
        circleci.com/workflow-run/w                           circleci.com/api/v2/workflow/w/job";
    for (pasted, wanted) in table.lines().filter_map(|row| row.trim().split_once(' ')) {
        assert_eq!(last_request(pasted), wanted.trim());
    }
}

#[test]
fn a_file_whose_path_only_resembles_a_service_is_fetched_as_it_is() {
    for url in [
        "logs.test/acme/shop/pull/12/build.log",
        "logs.test/acme/shop/actions/runs/12/job.txt",
        "logs.test/job/build.log",
        "logs.test/tasks/12",
        "logs.test/build/0123456789abcdef0123456789abcdef",
        "codeberg.org/o/r/actions/runs/1/jobs/0/logs",
        "ci.test/job/a/12/artifact/out.log",
        "raw.githubusercontent.com/o/r/raw/main/a.log",
        "gist.github.com/u/ab12/raw/cd34/a.log",
        "gitlab.com/a/b/-/jobs/8/artifacts/raw/out.log",
        "storage.googleapis.com/bucket/a.log?X-Goog-Signature=1",
    ] {
        assert_eq!(last_request(url), url);
    }
}

#[test]
fn a_link_may_load_unasked_only_from_a_public_service() {
    let asks = |url| visit(url, false, Ok("")).0.is_empty();
    assert!(!asks("https://gist.githubusercontent.com/a.log"));
    for url in ["https://notgithub.com/a", "https://github.com.test/a", "http://github.com/a", "https://github.com:8/a"]
    {
        assert!(asks(url), "{url}");
    }
}

#[test]
fn azure_offers_a_token_when_the_browser_is_kept_out() {
    let (_, outcome) = visit("https://dev.azure.com/o/p/_build/results?buildId=9", true, Err(Refusal::Blocked));
    assert_eq!(outcome.obstacles[0].token.as_ref().unwrap().origin, "https://dev.azure.com");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn any_address_and_any_reply_give_a_request_and_safe_advice(
        start in prop::sample::select(vec![
            "github.com/o/r", "github.com/o/r/actions/runs", "gist.github.com", "ci.test/a/b/-", "ci.test/job", "ci.test/#",
            "ci.test/#/builders/1/builds", "dev.azure.com/o/_apis/build/builds", "helix.dot.net/api/jobs", "ci.test/view/gs",
            "buildkite.com/o/p/builds", "treeherder.mozilla.org/?task=", "ci.test/blue/organizations/j/a/detail", "ci.test/tasks",
            "travis-ci.com/o/r", "ci.test/repos/1/pipeline", "ci.test/t/t/build", "codeberg.org/o/r/actions/runs",
            "bitbucket.org/o/r/pipelines/results", "app.circleci.com/pipelines/gh/o/r",
        ]),
        parts in prop::collection::vec(prop::sample::select(vec![
            "1", "1", "job", "jobs", "pull", "commit", "blob", "logs", "steps", "pipelines", "groups", "runs", "console",
            "abcdef0", "AAAAAAAAAAAAAAAAAAAAAA", "é", "%", "", "';$(id)'", "?buildId=1",
        ]), 0..6),
        reply in prop::sample::select(vec![Ok("{}"), Ok("[{}]"), Ok("<html>"), Err(Refusal::Blocked), Err(Refusal::Status(404))]),
    ) {
        let (requests, outcome) = visit(&format!("https://{start}/{}", parts.join("/")), true, reply);
        // This caller has no use for a repository's issues, and is told so.
        prop_assert!(!requests.is_empty() || outcome.obstacles[0].title == "That is a repository, not a log");
        for obstacle in outcome.obstacles {
            prop_assert!(obstacle.raw.iter().all(|link| link.url.starts_with("https://")));
            let command = obstacle.command.unwrap_or_default();
            prop_assert!(command.split('\'').step_by(2).all(|unquoted| !unquoted.contains("$(id)")), "{}", command);
        }
    }
}
