// What is particular to each CI service but GitHub. sources-faults.test.js has what they share.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { headlines, paste } from "./harness.js";
import { SIGN_IN, alerts, failing, giveToken, guarded, logNames, trusted, webTest } from "./mock-web.js";

const basic = (pair) => `Basic ${btoa(pair)}`;
const clear = (page) => page.getByRole("button", { name: "Clear" }).click();
const redirect = (status, location) => ({ status, headers: { location } });

const [LAB, PROJECT] = ["https://lab.acme.test/web/team/shop", "https://lab.acme.test/api/v4/projects/web%2Fteam%2Fshop"];
const CHILD = "https://lab.acme.test/api/v4/projects/web%2Fdocs";
const trace = (body) => guarded("Bearer glpat", { body });
const GITLAB = {
  [`${PROJECT}/merge_requests/2/pipelines`]: { json: [{ id: 40, web_url: `${LAB}/-/pipelines/40` }] },
  [`${PROJECT}/pipelines/40/jobs?scope[]=failed&per_page=100`]: {
    json: [{ id: 2, name: "erased", status: "failed" }],
    headers: { link: `<${PROJECT}/pipelines/40/jobs?page=2>; rel="next"` },
  },
  [`${PROJECT}/pipelines/40/jobs?page=2`]: { json: [{ id: 1, name: "unit", status: "failed" }] },
  [`${PROJECT}/pipelines/40/bridges`]: { json: [{ downstream_pipeline: { id: 41, web_url: "https://lab.acme.test/web/docs/-/pipelines/41" } }] },
  [`${CHILD}/pipelines/41/jobs`]: { json: [{ id: 3, name: "docs", status: "failed" }] },
  [`${PROJECT}/jobs/1/trace`]: trace(failing("unit")),
  [`${PROJECT}/jobs/2/trace`]: trace(""),
  [`${CHILD}/jobs/3/trace`]: trace(failing("docs")),
};

webTest("GitLab: a self-hosted merge request, its child pipeline and an erased log", GITLAB, async ({ page }) => {
  await paste(page, `${LAB}/-/merge_requests/2/diffs`);
  assert.match(await alerts(page), /Could not read 3 logs from GitLab[^]*HTTP 401[^]*read_api/);
  assert.equal(await page.getByRole("link", { name: "unit" }).getAttribute("href"), `${LAB}/-/jobs/1/raw`);
  await giveToken(page, "glpat");
  assert.deepEqual(await logNames(page), ["unit", "docs"]);
  assert.match(await alerts(page), /Could not read erased\s+GitLab sent an empty log/);
});

const [RESULTS, BUILD] = ["https://dev.azure.com/acme/shop/_build/results?buildId=9", "https://dev.azure.com/acme/shop/_apis/build/builds/9"];
const HELIX = "https://helix.dot.net/api/2019-06-17/jobs/ab/workitems";
const CONSOLE = "https://helixr1.blob.core.windows.net/box/Cart.Tests/1/console.1f.log";
const signedIn = (reply) => guarded(basic(":pat"), reply, { ...SIGN_IN, status: 203 });
const records = [
  { id: "j1", type: "Job", name: "Linux", result: "failed", log: { id: 1 } },
  { id: "t1", type: "Task", parentId: "j1", name: "Build", result: "succeeded", log: { id: 2 } },
  { id: "t2", type: "Task", parentId: "j1", name: "Send to Helix", result: "failed", log: { id: 3 } },
  { id: "j2", type: "Job", name: "Mac", result: "canceled", log: null, issues: [{ type: "error", message: "The job ran longer than 60 minutes." }] },
];
const sent = ["Cart.Tests", "Gone.Tests"].map((item) => `2026-01-02T03:04:05.0Z Failure log: ${HELIX}/${item}/console [/s/tests.proj]\n`);
const AZURE = {
  [`${BUILD}/timeline?api-version=7.1`]: signedIn({ json: { records } }),
  [`${BUILD}/logs/2?api-version=7.1`]: signedIn({ body: "built\n" }),
  [`${BUILD}/logs/3?api-version=7.1`]: signedIn({ body: `${sent.join("")}See https://other.test/helix/console.log\n` }),
  [`${HELIX}/Cart.Tests/console`]: redirect(302, `${CONSOLE}?helixlogtype=result`),
  [CONSOLE]: { body: failing("cart") },
};

webTest("Azure: a sign-in page, then failed tasks, a job without a log, and on to Helix", AZURE, async ({ page, requests }) => {
  await paste(page, RESULTS);
  assert.match(await alerts(page), /needs a token for this: it answered with a sign-in page[^]*Build: Read/);
  await giveToken(page, "pat");
  assert.deepEqual(await logNames(page), ["Linux / Send to Helix", "Mac", "Cart.Tests"]);
  assert.match((await headlines(page)).join(), /'cart'/);
  assert.match(await alerts(page), /Could not read Gone.Tests\s+Helix did not find it/);
  assert.deepEqual(trusted(requests), ["https://dev.azure.com"]);
  assert.ok(requests.every((it) => it.origin !== "https://other.test"));

  await clear(page);
  await paste(page, `${RESULTS}&view=logs&j=j1&t=t1&l=4`);
  assert.deepEqual(await logNames(page), ["Linux / Build"]);
});

webTest("Helix: a token in the address is sent, and never shown", AZURE, async ({ page, routes }) => {
  routes[`${HELIX}/Inner/console?access_token=s3cret`] = { cors: false };
  await paste(page, `${HELIX}/Inner/console?access_token=s3cret`);
  assert.match(await alerts(page), /CORS/);
  assert.ok(!(await page.content()).includes("s3cret"));
});

const [MASTER, REST] = ["https://bots.acme.test/main/#", "https://bots.acme.test/main/api/v2"];
const STEPS = `${REST}/builders/5/builds/12/steps`;
const BUILDBOT = {
  [`${REST}/buildrequests/77/builds`]: { json: { builds: [{ builderid: 5, number: 12 }] } },
  [`${REST}/builders/5`]: { json: { builders: [{ name: "arm64" }] } },
  [STEPS]: { json: { steps: [{ stepid: 50, number: 0, name: "fetch", results: 0 }, { stepid: 51, number: 1, name: "compile", results: 2 }] } },
  [`${REST}/steps/51/logs`]: { json: { logs: [{ slug: "stdio", complete: true }, { slug: "warnings", complete: true }] } },
  [`${STEPS}/1/logs/stdio/raw`]: { body: failing("bot") },
};

webTest("Buildbot: failed steps where it allows other sites, and the way by hand where not", BUILDBOT, async ({ page, routes }) => {
  for (const url of [`${MASTER}/builders/5/builds/12`, `${MASTER}buildrequests/77`]) {
    await paste(page, url);
    assert.deepEqual(await logNames(page), ["arm64 #12 / compile"]);
  }
  routes[STEPS] = routes[`${STEPS}/1/logs/stdio/raw`] = { status: 400, cors: false };
  await paste(page, `${MASTER}/builders/5/builds/12`);
  assert.match(await alerts(page), /bookmarklet fetches this build's failed steps[^]*paste the address of that step's log[^]*allowed_origins/);
  await paste(page, `${MASTER}/builders/5/builds/12/steps/1/logs/stdio`);
  assert.equal(await page.getByRole("link", { name: STEPS }).getAttribute("href"), `${STEPS}/1/logs/stdio/raw`);
  assert.equal((await headlines(page)).length, 1);
});

const JOB = "https://ci.acme.test/jenkins/job/web/job/shop/job/fix%252Fcart";
const JENKINS = {
  [`${JOB}/3/consoleText`]: { cors: false, body: failing("closed") },
  [`${JOB}/4/consoleText`]: guarded(basic("me:key"), { body: failing("open") }, { status: 403 }),
  [`${JOB}/lastFailedBuild/consoleText`]: SIGN_IN,
};

webTest("Jenkins: the raw address when it refuses, and the log when it allows", JENKINS, async ({ page }) => {
  await paste(page, `${JOB}/3/consoleFull`);
  assert.equal(await page.getByRole("link", { name: JOB }).getAttribute("href"), `${JOB}/3/consoleText`);
  await paste(page, `${JOB}/`);
  assert.match(await alerts(page), /sign-in page/);
  await paste(page, "https://ci.acme.test/jenkins/blue/organizations/jenkins/web%2Fshop/detail/fix%2Fcart/4/pipeline");
  await giveToken(page, "me:key");
  assert.deepEqual(await logNames(page), ["web/shop/fix/cart #4"]);
});

const KITE = "https://api.buildkite.com/v2/organizations/acme/pipelines/shop/builds/6";
const jobs = [
  { id: "a", type: "script", name: ":docker: Image", state: "passed" },
  { type: "waiter" },
  { id: "b", type: "script", name: "Unit", state: "failed", retried: true },
  { id: "c", type: "script", name: "Unit", state: "failed" },
  { id: "d", type: "script", name: "Slow", state: "timed_out" },
];
const BUILDKITE = {
  [KITE]: guarded("Bearer bkua", { json: { state: "failed", jobs } }),
  [`${KITE}/jobs/a/log`]: guarded("Bearer bkua", { body: "built\n" }),
  [`${KITE}/jobs/c/log`]: ({ headers }) => (headers.accept === "text/plain" ? { body: failing("unit") } : { status: 406 }),
  [`${KITE}/jobs/d/log`]: { body: "working\n" },
};

webTest("Buildkite: a build's failed jobs, or the one that the address names", BUILDKITE, async ({ page, requests }) => {
  await paste(page, "https://buildkite.com/acme/shop/builds/6");
  assert.match(await alerts(page), /read_builds and read_build_logs/);
  await giveToken(page, "bkua");
  await paste(page, "https://buildkite.com/acme/shop/builds/6#a");
  assert.deepEqual(await logNames(page), ["Unit", "Slow", "Image"]);
  assert.deepEqual(trusted(requests), ["https://api.buildkite.com"]);
});

const ROOT = "https://firefox-ci-tc.services.mozilla.com";
const [QUEUE, LOG] = [`${ROOT}/api/queue/v1`, "artifacts/public/logs/live_backing.log"];
const [A, B] = [..."AB"].map((letter) => letter.repeat(22));
const TASKCLUSTER = {
  [`${QUEUE}/task/${B}/${LOG}`]: { status: 424 },
  [`${QUEUE}/task/${A}/runs/1/${LOG}`]: redirect(303, "https://artifacts.test/c"),
  [`${QUEUE}/task/${A}`]: { json: { metadata: { name: "mochitest" } } },
  "https://artifacts.test/c": { headers: { "content-encoding": "gzip" }, body: gzipSync(failing("shell")) },
};

webTest("Taskcluster: a task that left no log, and one from Treeherder", TASKCLUSTER, async ({ page }) => {
  await paste(page, `${ROOT}/tasks/${B}`);
  assert.match(await alerts(page), /The job never uploaded/);
  await paste(page, `https://treeherder.mozilla.org/jobs?repo=try&selectedTaskRun=${A}.1`);
  await paste(page, `${ROOT}/tasks/${A}/runs/1/logs/live/public/logs/live.log`);
  assert.deepEqual(await logNames(page), ["mochitest"]);
});

const [DECK, BUCKET] = ["https://prow.k8s.io", "https://storage.googleapis.com/storage/v1/b/ci/o"];
const PROW = {
  [`${BUCKET}/logs%2Funit%2F1%2Fbuild-log.txt?alt=media`]: { body: failing("one") },
};

webTest("Prow: a run with one container, and its object in Cloud Storage", PROW, async ({ page }) => {
  await paste(page, "https://storage.cloud.google.com/ci/logs/unit/1/build-log.txt");
  await paste(page, `${DECK}/view/gs/ci/logs/unit/1`);
  assert.deepEqual(await logNames(page), ["build-log.txt", "unit #1"]);
});
