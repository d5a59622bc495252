// GitHub's addresses, and the life of a token.
import assert from "node:assert/strict";
import { clipboard, headlines, paste, settled, visit } from "./harness.js";
import { alerts, failing, giveToken, guarded, logNames, trusted, webTest } from "./mock-web.js";

const [SITE, API, BLOB] = ["https://github.com/acme/shop", "https://api.github.com/repos/acme/shop", "https://results.blob.core.windows.net"];
const RUN = `${SITE}/actions/runs/7`;
const TOKEN = "github_pat_s3cret";
const ID = 2 ** 33;

const job = (number, name, conclusion) => ({
  id: ID + number,
  name,
  conclusion,
  status: conclusion ? "completed" : "in_progress",
  html_url: `${RUN}/job/${ID + number}`,
});
const [lint, linux, mac, arm] = [job(0, "lint", "success"), job(1, "linux", "failure"), job(2, "mac", "timed_out"), job(3, "arm", "cancelled")];
const needsAdmin = { status: 403, json: { message: "Must have admin rights to Repository." } };

function routesOf({ id, name }) {
  const redirect = { status: 302, headers: { location: `${BLOB}/${name}?sig=signed` } };
  const log = (request) => (request.headers.authorization ? guarded(`Bearer ${TOKEN}`, redirect)(request) : needsAdmin);
  return {
    [`${API}/actions/jobs/${id}/logs`]: log,
    [`${BLOB}/${name}`]: { body: failing(name) },
    [`${API}/check-runs/${id}/annotations`]: {
      json: [{ path: `${name}.c`, start_line: 3, annotation_level: "failure", message: `${name} does not compile` }],
    },
  };
}

const ACTIONS = {
  [`${API}/actions/runs/7/jobs?per_page=100`]: {
    json: { jobs: [lint, linux] },
    headers: { link: `<${API}/actions/runs/7/jobs?page=2>; rel="next", <${API}/actions/runs/7/jobs?page=2>; rel="last"` },
  },
  [`${API}/actions/runs/7/jobs?page=2`]: { json: { jobs: [mac, arm] } },
  [`${API}/actions/runs/7/attempts/1/jobs`]: { json: { jobs: [lint, arm] } },
  [`${API}/actions/jobs/${linux.id}`]: { json: linux },
  ...routesOf(linux),
  ...routesOf(mac),
  ...routesOf(arm),
};

async function withToken(page, url = RUN) {
  await paste(page, url);
  await giveToken(page, TOKEN);
}

webTest("a run shows annotations at once, and its failed jobs' logs with a token", ACTIONS, async ({ page, requests }) => {
  await paste(page, RUN);
  assert.deepEqual(await logNames(page), ["linux (annotations)", "mac (annotations)"]);
  assert.match(await alerts(page), /needs a token[^]*Actions: read[^]*gh run view --log-failed 7 --repo 'acme\/shop' \| faultline/);
  assert.equal(await page.getByRole("alert").count(), 1);

  await giveToken(page, "wrong");
  assert.match(await alerts(page), /did not accept the token \(HTTP 401\)/);
  await giveToken(page, TOKEN);
  assert.equal(await alerts(page), "");
  assert.deepEqual(await logNames(page), ["linux", "mac"]);
  assert.match((await headlines(page)).join(), /undeclared identifier 'linux'/);
  assert.deepEqual(trusted(requests), ["https://api.github.com"]);

  await page.getByRole("button", { name: /arm \(cancelled\)/ }).waitFor();
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText(/^Copied|copied/).first().waitFor();
  assert.ok(!(await page.content()).includes(TOKEN) && !(await clipboard(page)).includes(TOKEN));
});

webTest("a token is kept for the tab, or for longer if asked, until it is forgotten", ACTIONS, async ({ page, context, site, requests }) => {
  const stored = (tab) => tab.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
  await withToken(page);
  await page.reload();
  await page.locator("select.log-name").waitFor();
  await settled(page);
  assert.deepEqual(await logNames(page), ["linux", "mac"]);

  const other = await context.newPage();
  await visit(other, site.url);
  await paste(other, RUN);
  await other.getByLabel("Remember after this tab closes").check();
  await giveToken(other, TOKEN);
  const third = await context.newPage();
  await visit(third, site.url);
  await paste(third, RUN);
  assert.deepEqual(await logNames(third), ["linux", "mac"]);

  await third.getByRole("button", { name: "Tokens" }).click();
  await third.getByRole("button", { name: "Forget" }).click();
  assert.ok(!(await stored(third)).includes(TOKEN));
  await other.getByRole("button", { name: "Tokens" }).waitFor({ state: "detached" });
  requests.length = 0;
  await paste(third, RUN);
  assert.deepEqual(trusted(requests), []);
});

webTest("a token follows no page link to another origin", ACTIONS, async ({ page, routes, requests }) => {
  routes[`${API}/actions/runs/7/jobs?per_page=100`] = { json: { jobs: [linux] }, headers: { link: '<https://other.test/2>; rel="next"' } };
  routes["https://other.test/2"] = { json: { jobs: [mac] } };
  await withToken(page);
  assert.deepEqual(await logNames(page), ["linux", "mac"]);
  assert.deepEqual(trusted(requests), ["https://api.github.com"]);
});

webTest("an attempt and a job load what they name", ACTIONS, async ({ page }) => {
  await withToken(page, `${linux.html_url}?pr=3#step:2:10`);
  await paste(page, `${RUN}/attempts/1`);
  assert.deepEqual(await logNames(page), ["linux", "arm"]);
});

webTest("a spent hourly limit tells when it ends, and a running job is offered", {}, async ({ page, routes }) => {
  const jobs = `${API}/actions/runs/7/jobs`;
  const reset = () => String(Math.floor(Date.now() / 1000) + 1799);
  routes[jobs] = () => ({ status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset() } });
  await paste(page, RUN);
  assert.match(await alerts(page), /rate limit of GitHub is used up. Try again in 30 minutes, or give a token/);

  routes[jobs] = { json: { jobs: [lint, job(5, "slow", null)] } };
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByRole("button", { name: /^slow/ }).waitFor();
});

const SHA = "0123abcd".repeat(5);
const CHECKS = {
  ...ACTIONS,
  [`${API}/pulls/3`]: { json: { head: { sha: SHA }, title: "Faster carts", body: "No log here.", comments: 0 } },
  [`${API}/actions/runs?head_sha=${SHA}&per_page=100`]: { json: { workflow_runs: [{ id: 8, conclusion: "failure" }] } },
  [`${API}/actions/runs/8/jobs`]: { json: { jobs: [lint, linux] } },
  [`${API}/actions/jobs/${mac.id}`]: { json: mac },
  // A fine-grained token may not use the Checks API: github/docs, "Managing your personal access tokens".
  [`${API}/check-runs/${mac.id}`]: { status: 403 },
  [`${API}/commits/${SHA}/check-runs`]: { status: 403 },
  [`${API}/commits/${SHA}/status`]: {
    json: {
      statuses: [
        { state: "failure", context: "e2e", target_url: "https://prow.k8s.io/view/gs/logs/e2e/9" },
        { state: "error", context: "in-house", target_url: "https://ci.acme.test/job/shop/4/" },
      ],
    },
  },
  "https://storage.googleapis.com/storage/v1/b/logs/o/e2e%2F9%2Fbuild-log.txt": { body: failing("e2e") },
};

webTest("a pull request or a commit loads its failed checks, and only offers an unknown host's", CHECKS, async ({ page, requests }) => {
  await withToken(page, `${SITE}/pull/3`);
  assert.deepEqual(await logNames(page), ["linux", "e2e #9"]);
  await page.getByRole("button", { name: /in-house\s*ci.acme.test/ }).waitFor();
  await paste(page, `${SITE}/commit/${SHA}`);
  await paste(page, `${SITE}/pull/3/checks?check_run_id=${mac.id}`);
  assert.deepEqual(await logNames(page), ["linux", "e2e #9", "mac"]);
  assert.ok(requests.every((it) => it.origin !== "https://ci.acme.test"));
});

const post = (body) => ({ user: { login: "octocat" }, created_at: "2026-01-02T03:04:05Z", body });
const TEXTS = {
  [`${API}/issues/5`]: { json: { ...post(`Seen in ${RUN}.\n\`\`\`\n${failing("first")}\`\`\``), title: "Red", comments: 2 } },
  [`${API}/issues/5/comments?per_page=100`]: { json: [post("Same here.")], headers: { link: `<${API}/issues/5/comments?page=2>; rel="next"` } },
  [`${API}/issues/5/comments?page=2`]: { json: [post(`\`\`\`\n${failing("second")}\`\`\``)] },
  [`${API}/issues/comments/88`]: { json: post(failing("third")) },
  "https://api.github.com/gists/ab12": {
    json: {
      files: {
        "big.log": { truncated: true, content: "cc -c", raw_url: "https://gist.githubusercontent.com/u/ab12/raw/big.log" },
        "small.log": { content: failing("small") },
      },
    },
  },
  "https://gist.githubusercontent.com/u/ab12/raw/big.log": { body: failing("big") },
  "https://raw.githubusercontent.com/acme/shop/main/public.log": { body: failing("open") },
  [`${API}/contents/ci/private.log?ref=fix/cart`]: guarded(`Bearer ${TOKEN}`, { body: failing("closed") }),
  "https://github.com/user-attachments/files/1/job.log": { cors: false, body: failing("attached") },
};

webTest("threads, comments, gists and files load, and a thread's CI links wait for a click", TEXTS, async ({ page, requests }) => {
  await paste(page, `${SITE}/issues/5`);
  await page.getByRole("button", { name: /GitHub: run 7/ }).waitFor();
  assert.ok(requests.every((it) => !it.url.includes("/actions/")));
  await withToken(page, `${SITE}/blob/fix/cart/ci/private.log`);
  for (const url of [`${SITE}/pull/6#issuecomment-88`, "https://gist.github.com/u/ab12", `${SITE}/blob/main/public.log`]) {
    await paste(page, url);
  }
  assert.deepEqual(await logNames(page), ["acme/shop#5", "private.log", "acme/shop#6", "big.log", "small.log", "public.log"]);
  const words = (await headlines(page)).map((headline) => headline.match(/'(\w+)'/)?.[1]);
  assert.deepEqual(words.sort(), ["big", "closed", "first", "open", "second", "small", "third"]);
  assert.deepEqual(trusted(requests), ["https://api.github.com"]);

  await paste(page, "https://github.com/user-attachments/files/1/job.log");
  assert.match(await alerts(page), /CORS[^]*user-attachments\/files\/1\/job.log/);
});

webTest("GitHub Enterprise has an API and a token of its own", ACTIONS, async ({ page, routes, requests }) => {
  const api = "https://git.acme.test/api/v3/repos/acme/shop";
  routes[`${api}/actions/runs/8/jobs`] = guarded("Bearer inside", { json: { jobs: [{ ...lint, html_url: null, conclusion: "failure" }] } });
  routes[`${api}/actions/jobs/${lint.id}/logs`] = guarded("Bearer inside", { body: failing("lint") });
  await withToken(page);
  await paste(page, "https://git.acme.test/acme/shop/actions/runs/8");
  assert.deepEqual(trusted(requests), ["https://api.github.com"]);
  await giveToken(page, "inside");
  assert.deepEqual(await logNames(page), ["linux", "mac", "lint"]);
});
