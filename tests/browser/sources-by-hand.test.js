// The terminal lines that the page offers where it may not read a log, run in a shell against the same mocks.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { COMMAND, headlines, paste, visit } from "./harness.js";
import { COMMAND_ENVIRONMENT, PROXY, alerts, failing, webTest, zip } from "./mock-web.js";
import { SERVICES } from "./mock-services.js";

const { Azure, Buildbot, Buildkite, CircleCI, Forgejo, GitHub, GitLab, Helix, Jenkins, Prow, Taskcluster, Woodpecker } = SERVICES;
const [FIRST, SECOND] = ["first", "second"].map((word) => ({ body: failing(word) }));

/** The service's replies, with its logs, or all of them, closed to other sites. */
function closed({ replies }, { all = false } = {}) {
  return Object.fromEntries(Object.entries(replies).map(([url, reply]) => [url, { ...reply, cors: !(all || reply.body) }]));
}

const CASES = {
  "GitLab, without a token": {
    address: GitLab.address,
    routes: { ...GitLab.routes, "https://gitlab.com/acme/shop/-/jobs/1/raw": FIRST, "https://gitlab.com/acme/shop/-/jobs/2/raw": SECOND },
  },
  "Azure, a whole build": {
    address: Azure.address,
    routes: {
      ...closed(Azure, { all: true }),
      "https://dev.azure.com/acme/shop/_apis/build/builds/7/logs?$format=zip": { body: zip({ "1_a.txt": FIRST.body, "2_b.txt": SECOND.body }) },
    },
  },
  "Azure, its tasks": { address: Azure.address, routes: closed(Azure) },
  "Helix, through a redirect": {
    address: Helix.address,
    routes: { ...closed(Helix), [Helix.log]: { status: 302, headers: { location: "https://blob.test/1" } }, "https://blob.test/1": { ...FIRST, cors: false } },
  },
  "Buildbot, a build": { address: Buildbot.address, routes: closed(Buildbot, { all: true }) },
  "Buildbot, a step": { address: `${Buildbot.address}/steps/1`, routes: closed(Buildbot, { all: true }), words: ["first"] },
  Jenkins: { address: Jenkins.address, routes: closed(Jenkins), words: ["first"] },
  "Buildkite, without a token": {
    address: `${Buildkite.address}#first`,
    routes: { [Buildkite.list]: { status: 401 }, "https://buildkite.com/organizations/acme/pipelines/shop/builds/7/jobs/first/download.txt": FIRST },
    words: ["first"],
  },
  "Taskcluster, whose logs come compressed": {
    address: Taskcluster.address,
    routes: Object.fromEntries(
      Object.entries(closed(Taskcluster)).map(([url, it]) => [url, it.body ? { ...it, body: gzipSync(it.body), headers: { "content-encoding": "gzip" } } : it]),
    ),
  },
  Prow: {
    address: Prow.address,
    routes: {
      ...closed(Prow),
      "https://storage.googleapis.com/ci/unit/7/first-build-log.txt": FIRST,
      "https://storage.googleapis.com/ci/unit/7/second-build-log.txt": SECOND,
    },
  },
  "Forgejo, a job": {
    address: `${Forgejo.address}/jobs/0/attempt/1`,
    routes: { ...closed(Forgejo, { all: true }), [`${Forgejo.address}/jobs/0/attempt/1/logs`]: FIRST },
    words: ["first"],
  },
  "Forgejo, a run": { address: Forgejo.address, routes: closed(Forgejo, { all: true }) },
  "CircleCI, a workflow": { address: CircleCI.address, routes: closed(CircleCI, { all: true }) },
  "Woodpecker, whose logs are JSON": { address: Woodpecker.address, routes: closed(Woodpecker) },
  "an address with a shell's and curl's special characters": {
    address: "https://logs.acme.test/it's[linux]$HOME.log?a=1&b=2",
    routes: { "https://logs.acme.test/it's[linux]$HOME.log": { cors: false }, "https://logs.acme.test/it%27s[linux]$HOME.log?a=1&b=2": FIRST },
    words: ["first"],
  },
};

webTest("each terminal line that the page offers makes a link to the failures", {}, async ({ page, open, site, routes, t }) => {
  const home = await mkdtemp(path.join(tmpdir(), "faultline-"));
  t.after(() => rm(home, { recursive: true }));
  await writeFile(path.join(home, ".curlrc"), `proxy = ${PROXY}\ninsecure\n`);
  await symlink(COMMAND, path.join(home, "faultline"));
  const env = { ...COMMAND_ENVIRONMENT, HOME: home, PATH: home + path.delimiter + process.env.PATH, FAULTLINE_URL: site.url };
  const reader = await open(null);

  for (const [name, { address, routes: table, words = ["first", "second"] }] of Object.entries(CASES)) {
    await t.test(name, async () => {
      for (const url of Object.keys(routes)) delete routes[url];
      Object.assign(routes, table);
      await paste(page, address);
      const line = await page.locator(".way-command").innerText();
      const { stdout } = await promisify(execFile)("bash", ["-o", "pipefail", "-c", line], { env });
      await reader.goto("about:blank");
      await visit(reader, stdout.trim());
      await reader.locator(".headline").first().waitFor();
      assert.deepEqual((await headlines(reader)).map((it) => it.match(/'(\w+)'/)?.[1]).sort(), words);
    });
  }
});

webTest("no curl line is offered that would be refused as the page was", { [Jenkins.log]: { status: 403 } }, async ({ page }) => {
  await paste(page, Jenkins.address);
  assert.equal(await page.getByRole("link", { name: Jenkins.log }).getAttribute("href"), Jenkins.log);
  assert.doesNotMatch(await alerts(page), /curl/);
});

webTest("the gh lines name what the address names", {}, async ({ page }) => {
  const [site, repo, sha] = ["https://github.com/acme/shop", "--repo 'acme/shop'", "0123abcd".repeat(5)];
  const failedRuns = (commit) =>
    `gh run list --commit ${commit} --status failure --json databaseId --jq '.[].databaseId' ${repo} | xargs -I @@ gh run view --log-failed @@ ${repo}`;
  for (const [address, line] of [
    [`${GitHub.address}/attempts/2`, `gh run view --log-failed 7 --attempt 2 ${repo}`],
    [`${GitHub.address}/job/1`, `gh run view --log --job 1 ${repo}`],
    [`${site}/commit/${sha}`, failedRuns(sha)],
    [`${site}/commit/0123abc`, failedRuns("$(gh api 'https://api.github.com/repos/acme/shop'/commits/0123abc --jq .sha)")],
    [`${site}/pull/3`, failedRuns(`$(gh pr view 3 --json headRefOid --jq .headRefOid ${repo})`)],
    [`${site}/issues/5`, `gh issue view 5 --json body,comments --jq '.body, .comments[].body' ${repo}`],
    ["https://gist.github.com/u/ab12", "gh gist view --raw 'ab12'"],
  ]) {
    await paste(page, address);
    assert.equal(await page.locator(".way-command").innerText(), `${line} | faultline --link`);
  }
});
