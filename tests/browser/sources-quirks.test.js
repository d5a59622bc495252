// Where a service does not behave as one would guess. The page shares this code, so the command stands for both.
import assert from "node:assert/strict";
import { commandTest, failing, faultline, guarded, trusted } from "./mock-web.js";
import { SERVICES } from "./mock-services.js";

/** Loads `address`, which must give no error. @param {string} address @param {Record<string, string>} [env] */
async function loads(address, env) {
  const result = await faultline(address, env);
  assert.equal(result.status, 0, result.said);
  return result;
}

const [SITE, API, SHA] = ["https://github.com/acme/shop", "https://api.github.com/repos/acme/shop", "0123abcd".repeat(5)];
const FINE_GRAINED = { GH_TOKEN: "github_pat_s3cret" };
const NO_CHECKS = { status: 403, json: { message: "Resource not accessible by personal access token" } };
/** A job that ran from ten o'clock until `end`, in minutes and seconds. @param {number} id @param {string} name @param {string} conclusion @param {string} end */
const job = (id, name, conclusion, end) => ({
  id, name, conclusion, status: "completed", html_url: `${SITE}/actions/runs/7/job/${id}`,
  started_at: "2026-01-02T10:00:00Z", completed_at: `2026-01-02T10:${end}Z`,
});
const JOBS = [job(1, "broken", "failure", "03:00"), job(2, "stopped", "cancelled", "03:20"), job(3, "slow", "cancelled", "20:15")];
const INVALID = { id: 9, workflow_id: 3, path: ".github/workflows/docs.yml", status: "completed", conclusion: "startup_failure", html_url: `${SITE}/actions/runs/9` };
const GITHUB = {
  [`${API}/actions/runs/7/jobs`]: { json: { jobs: JOBS } },
  [`${API}/actions/runs/9/jobs`]: { json: { total_count: 0, jobs: [] } },
  [`${API}/actions/runs/9`]: { json: INVALID },
  ...Object.fromEntries(JOBS.map(({ id, name }) => [`${API}/actions/jobs/${id}/logs`, { body: failing(name) }])),
  ...Object.fromEntries(JOBS.map(({ id }) => [`${API}/check-runs/${id}/annotations`, NO_CHECKS])),
};
/** @param {object[]} workflow_runs */
const runs = (...workflow_runs) => ({ [`${API}/actions/runs?head_sha=${SHA}&per_page=100`]: { json: { workflow_runs } } });

// github/docs, "Managing your personal access tokens", and github/rest-api-description#4290.
commandTest("GitHub: a pull request and a commit load without the Checks API", GITHUB, async ({ routes }) => {
  const run = (id, workflow_id, conclusion) => ({ id, workflow_id, conclusion, event: "pull_request", status: "completed" });
  Object.assign(routes, runs(run(8, 2, "success"), run(7, 1, "failure"), run(6, 2, "failure")), {
    [`${API}/pulls/3`]: { json: { head: { sha: SHA }, comments: 0 } },
    [`${API}/commits/0123abc`]: { json: { sha: SHA } },
    [`${API}/commits/${SHA}/check-runs`]: NO_CHECKS,
    [`${API}/commits/${SHA}/status`]: NO_CHECKS,
  });
  for (const place of ["pull/3", `commit/${SHA}`, "commit/0123abc"]) {
    assert.deepEqual((await loads(`${SITE}/${place}`, FINE_GRAINED)).names, ["broken", "slow"]);
  }
  Object.assign(routes, runs(run(8, 2, "success")));
  assert.match((await loads(`${SITE}/commit/${SHA}`, FINE_GRAINED)).said, /Nothing failed.*its other checks could not be listed/);
});

// The conclusion and the annotation are as users report them; no document gives them.
commandTest("GitHub: a job that ran out of time loads beside a failed one", GITHUB, async ({ routes }) => {
  const byTimes = await loads(`${SITE}/actions/runs/7`, FINE_GRAINED);
  assert.deepEqual(byTimes.names, ["broken", "slow"]);
  assert.match(byTimes.logs[1].notes[0], /probably reached its time limit/);
  assert.match(byTimes.said, /not loaded: stopped \(cancelled\)/);

  routes[`${API}/check-runs/2/annotations`] = { json: [{ message: "The job has exceeded the maximum execution time of 3m0s" }] };
  routes[`${API}/check-runs/3/annotations`] = { json: [{ message: "The run was canceled by @octocat." }] };
  assert.deepEqual((await loads(`${SITE}/actions/runs/7`)).names, ["broken", "stopped"]);
});

commandTest("GitHub: a run of an invalid workflow file has no jobs, and is no pass", { ...GITHUB, ...runs(INVALID) }, async () => {
  for (const place of ["actions/runs/9", `commit/${SHA}`]) {
    const { status, said } = await faultline(`${SITE}/${place}`);
    assert.equal(status, 2);
    assert.match(said, /docs.yml failed before any job started.*workflow file is invalid.*actions\/runs\/9/);
    assert.doesNotMatch(said, /Nothing failed/);
  }
});

// GitLab's docs, "Downstream pipelines", and gitlabhq/gitlabhq, lib/api/ci/pipelines.rb.
commandTest("GitLab: child pipelines are followed under trigger jobs that passed", {}, async ({ routes }) => {
  const [site, api] = ["https://gitlab.com/acme/shop/-/pipelines", "https://gitlab.com/api/v4/projects/acme%2Fshop"];
  const pipeline = (id, jobs, bridges) => ({
    [`${api}/pipelines/${id}/jobs`]: { json: jobs },
    [`${api}/pipelines/${id}/bridges`]: ({ url }) => ({ json: bridges.filter((it) => !url.includes("scope") || it.status === "failed") }),
  });
  const passed = (id, status) => ({ status: "success", downstream_pipeline: { id, status, web_url: `${site}/${id}` } });
  const unstarted = { name: "deploy", status: "failed", failure_reason: "downstream_pipeline_creation_failed", downstream_pipeline: null };
  Object.assign(routes, pipeline(1, [], [passed(2, "success")]), pipeline(2, [], [passed(3, "failed")]), pipeline(3, [{ id: 5, name: "deep" }], []));
  Object.assign(routes, pipeline(4, [], [unstarted]), pipeline(5, [], []), {
    [`${api}/jobs/5/trace`]: { body: failing("deep") },
    [`${api}/pipelines/5`]: { json: { status: "failed", yaml_errors: "jobs:test config contains unknown keys: scripts" } },
  });
  assert.deepEqual((await loads(`${site}/1`)).names, ["deep"]);
  assert.match((await loads(`${site}/4`)).headlines, /could not start its pipeline: downstream pipeline creation failed/);
  assert.match((await loads(`${site}/5`)).headlines, /unknown keys: scripts/);
});

const { Azure, Bitbucket, Buildkite, CircleCI, Woodpecker, Zuul } = SERVICES;

commandTest("Azure: a link from a check names its job and task", Azure.replies, async () => {
  assert.deepEqual((await loads(`${Azure.address}&view=logs&jobId=j&taskId=T2&lineStart=4`)).names, ["Linux / second"]);
  for (const job of ["j", "of-an-earlier-attempt"]) assert.deepEqual((await loads(`${Azure.address}&jobId=${job}`)).names, Azure.names);
});

// apache/devlake#5083 and #5386.
commandTest("Azure: a timeline of 204 is invalid YAML, or a deleted build", { [Azure.list]: { status: 204 } }, async ({ routes }) => {
  const [build, message] = [Azure.list.replace("/timeline", ""), "/azure-pipelines.yml (Line: 9, Col: 3): Unexpected value 'scrip'"];
  routes[build] = { json: { id: 7, status: "completed", result: "failed", validationResults: [{ result: "error", message }] } };
  assert.match((await loads(Azure.address)).headlines, /Unexpected value 'scrip'/);
  routes[build] = { json: { id: 7, status: "completed", deleted: true } };
  assert.match((await faultline(Azure.address)).said, /The log has expired/);
});

// buildkite/docs, pages/apis/rest_api/builds.md.
commandTest("Buildkite: earlier tries load when named, or when their retry passed", Buildkite.replies, async ({ routes }) => {
  const build = (state) => ({ url }) => {
    const jobs = [{ id: "first", name: "Unit", state: "failed", retried: true }, { id: "second", name: "Unit", state }];
    return { json: { state, jobs: jobs.slice(url.includes("include_retried_jobs=true") ? 0 : 1) } };
  };
  routes[Buildkite.list] = build("failed");
  assert.deepEqual((await loads(`${Buildkite.address}#first`)).names, ["Unit (earlier try)"]);
  assert.match((await loads(Buildkite.address)).said, /not loaded: Unit \(earlier try\), at \S+#first/);
  routes[Buildkite.list] = build("passed");
  assert.deepEqual((await loads(Buildkite.address)).names, ["Unit (earlier try)"]);
  routes[Buildkite.list] = { status: 404 };
  assert.match((await faultline(Buildkite.address, Buildkite.environment)).said, /only the organisations that its user belongs to/);
});

const PAGE = (text) => ({ body: `<!DOCTYPE html><html><title>Build</title><pre>${text}</pre></html>` });

commandTest("Jenkins: views in an address are passed over, and another site's /job/ is a file", {}, async ({ routes }) => {
  Object.assign(routes, {
    "https://ci.acme.test/job/shop/view/change-requests/job/PR-4/2/": PAGE("Build 2"),
    "https://ci.acme.test/job/shop/job/PR-4/2/consoleText": { body: failing("viewed") },
    "https://ci.acme.test/job/fine/": PAGE("Project"),
    "https://ci.acme.test/job/fine/api/json": { json: { name: "fine" } },
    "https://logs.acme.test/job/nightly/42": { body: failing("text") },
    "https://logs.acme.test/job/42": PAGE(failing("paged")),
  });
  assert.deepEqual((await loads("https://ci.acme.test/job/shop/view/change-requests/job/PR-4/2/")).names, ["shop/PR-4 #2"]);
  assert.match((await loads("https://logs.acme.test/job/nightly/42")).headlines, /'text'/);
  assert.match((await loads("https://logs.acme.test/job/42")).headlines, /'paged'/);
  assert.match((await faultline("https://ci.acme.test/job/fine/")).said, /Jenkins did not find it/);
});

// go-gitea/gitea#36842 and #37152.
commandTest("Gitea: a run is found by its number or its id, on a host that might be GitHub's", {}, async ({ routes, requests }) => {
  const [site, api] = ["https://git.acme.test/acme/shop/actions/runs", "https://git.acme.test/api/v1/repos/acme/shop/actions"];
  const jobs = (name, id, place) => ({ json: { jobs: [{ id, name, status: "completed", conclusion: "failure", html_url: place }] } });
  Object.assign(routes, {
    "https://git.acme.test/api/v1/version": { json: { version: "1.26.1" } },
    [`${api}/runs`]: { json: { workflow_runs: [{ id: 907, html_url: `${site}/7` }] } },
    [`${api}/runs/907/jobs`]: jobs("numbered", 1, `${site}/7/jobs/0`),
    [`${api}/runs/30`]: { json: { id: 30, html_url: `${site}/30` } },
    [`${api}/runs/30/jobs`]: jobs("by id", 2, `${site}/30/jobs/2`),
    [`${api}/runs/5`]: { json: { id: 5, html_url: `${site}/2` } },
    [`${api}/jobs/1/logs`]: guarded("Bearer tea", { body: failing("one") }),
    [`${api}/jobs/2/logs`]: { body: failing("two") },
    [`${site}/5/jobs/0/logs`]: { body: failing("raw") },
  });
  const env = { GITEA_SERVER_URL: "https://git.acme.test", GITEA_TOKEN: "tea" };
  assert.deepEqual((await loads(`${site}/7`, env)).names, ["numbered"]);
  assert.deepEqual((await loads(`${site}/30/jobs/2`)).names, ["by id"]);
  assert.match((await loads(`${site}/5/jobs/0`)).headlines, /'raw'/);
  assert.ok(requests.every((it) => !it.url.endsWith("/runs/5/jobs")));
});

commandTest("Zuul: a build's page, one of its files, and a build without logs", Zuul.replies, async ({ routes }) => {
  const uuid = "1".repeat(32);
  const [page, api] = [`https://zuul.acme.test/build/${uuid}`, `https://zuul.acme.test/api/build/${uuid}`];
  const build = { uuid, job_name: "unit", result: "FAILURE", log_url: "https://gate.acme.test/logs/first/" };
  Object.assign(routes, { [api]: { json: build }, [`${build.log_url}tox/py3.log`]: { body: failing("tox") } });
  assert.match((await loads(`${page}/console`)).headlines, /'first'/);
  assert.deepEqual((await loads(`${page}/log/tox/py3.log#12`)).names, ["unit / tox/py3.log"]);
  routes[api] = { json: { ...build, result: "NODE_FAILURE", log_url: null, error_detail: "Node request failed" } };
  assert.match((await loads(page)).headlines, /NODE_FAILURE Node request failed/);
  routes[api] = { json: { ...build, result: null } };
  assert.match((await faultline(page)).said, /still running/);
});

commandTest("CircleCI: a pipeline leads to a step's signed output, which is never shown", CircleCI.replies, async ({ routes, requests }) => {
  const [api, output_url] = ["https://circleci.com/api", "https://output.acme.test/1?X-Amz-Signature=signed"];
  Object.assign(routes, {
    [`${api}/v2/project/github/acme/shop/pipeline/7`]: { json: { id: "p", errors: [] } },
    [`${api}/v2/pipeline/p/workflow`]: { json: { items: [{ id: "v", status: "success" }, { id: "w", status: "failed" }] } },
    [`${api}/v1.1/project/github/acme/shop/1`]: { json: { parallel: 2, steps: [{ actions: [{ name: "make", step: 102, index: 1, status: "failed", output_url }] }] } },
    [output_url]: { json: [{ type: "out", time: "2026-01-02T03:04:05Z", message: failing("signal").replaceAll("\n", "\r\n") }] },
  });
  const { names, headlines, printed } = await loads("https://app.circleci.com/pipelines/github/acme/shop/7", CircleCI.environment);
  assert.deepEqual(names, ["job 1 (1) / make", "second / make"]);
  assert.match(headlines, /'signal'/);
  assert.doesNotMatch(printed, /signed/);
  assert.deepEqual(trusted(requests), ["https://circleci.com"]);
});

commandTest("a build whose configuration is wrong gives the service's message", {}, async ({ routes }) => {
  const message = "Unknown key 'scrip' at line 9";
  Object.assign(routes, {
    [Bitbucket.list]: { json: { values: [] } },
    [Bitbucket.list.replace(/\/steps.*/, "")]: { json: { state: { result: { name: "ERROR", error: { message } } } } },
    [Woodpecker.list]: { json: { status: "error", errors: [{ message: "deprecated", is_warning: true }, { message, is_warning: false }] } },
    [Zuul.list]: { json: { uuid: "7", result: "CONFIG_ERROR", message } },
    "https://circleci.com/api/v2/project/gh/acme/shop/pipeline/7": { json: { id: "p", errors: [{ type: "config", message }] } },
  });
  const older = "https://bitbucket.org/acme/shop/addon/pipelines/home#!/results/7";
  for (const address of [older, Woodpecker.address, Zuul.address, "https://app.circleci.com/pipelines/gh/acme/shop/7"]) {
    assert.equal((await loads(address)).headlines, message, address);
  }
});
