// The steps of action.yml, the GitLab template's script and the manual's recipe, as each service would run them.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { parse, parseAllDocuments } from "yaml";
import { COMMAND, ROOT } from "./harness.js";
import { SERVICES } from "./mock-services.js";
import { COMMAND_ENVIRONMENT, commandTest, failing, trusted } from "./mock-web.js";

const scratch = mkdtempSync(path.join(tmpdir(), "faultline-"));
after(() => rmSync(scratch, { recursive: true }));
const source = (name) => readFileSync(path.join(ROOT, name), "utf8");

/** A release of this machine's command, under the name that the scripts look for here. */
function release() {
  const system = process.platform === "darwin" ? "apple-darwin" : "unknown-linux-musl";
  const [version, target] = [execFileSync(COMMAND, ["-V"], { encoding: "utf8" }).trim().split(" ")[1], `${process.arch === "x64" ? "x86_64" : "aarch64"}-${system}`];
  execFileSync(path.join(ROOT, "scripts/pack-command"), [COMMAND, target, scratch]);
  const name = `faultline-${version}-${target}.tar.gz`;
  const [folder, archive] = [`https://github.com/tools/faultline/releases/download/v${version}`, readFileSync(path.join(scratch, name))];
  const sums = `${createHash("sha256").update(archive).digest("hex")}  ./${name}\n`;
  return { [`${folder}/${name}`]: { body: archive }, [`${folder}/SHA256SUMS`]: { body: sums } };
}
const RELEASE = release();

class Runner {
  folder = mkdtempSync(path.join(scratch, "job-"));
  path = (name) => path.join(this.folder, name);
  read = (name) => (existsSync(this.path(name)) ? readFileSync(this.path(name), "utf8") : "");
  write = (name, text, mode) => writeFileSync(this.path(name), text, { mode });

  shell(shell, script, variables, folders = []) {
    const PATH = [...folders, process.env.PATH].join(":");
    const env = { PATH, TMPDIR: this.folder, ...COMMAND_ENVIRONMENT, CURL_CA_BUNDLE: COMMAND_ENVIRONMENT.SSL_CERT_FILE, ...variables };
    return new Promise((resolve) => {
      execFile(shell, ["-ec", script], { cwd: this.folder, env }, (error, printed, said) => resolve({ status: error?.code ?? 0, printed, said }));
    });
  }
}

/** Runs the steps until one fails. Gives the last one's result, and the job summary. */
async function action(given = {}, { files = {}, event = { pull_request: { number: 12 } } } = {}) {
  const [{ inputs, runs }, runner] = [parse(source("action.yml")), new Runner()];
  const context = { "github.token": "s3cret", "github.action_repository": "tools/faultline", "job.status": "failure" };
  const expand = (text) => text.replace(/\$\{\{ (.+?) \}\}/g, (_, name) => context[name] ?? assert.fail(name));
  for (const [name, input] of Object.entries(inputs)) context[`inputs.${name}`] = given[name] ?? expand(input.default ?? "");
  for (const [name, text] of Object.entries({ ...files, "event.json": JSON.stringify(event) })) runner.write(name, text);
  const variables = {
    GITHUB_ACTION_PATH: ROOT, RUNNER_TEMP: runner.folder, GITHUB_PATH: runner.path("path"), GITHUB_STEP_SUMMARY: runner.path("summary"),
    GITHUB_EVENT_PATH: runner.path("event.json"), GITHUB_SERVER_URL: "https://github.com", GITHUB_API_URL: "https://api.github.com",
    GITHUB_REPOSITORY: "acme/shop", GITHUB_RUN_ID: event.workflow_run ? "8" : "7", GITHUB_WORKFLOW: "CI", GITHUB_JOB: "faultline", GITHUB_SHA: "abc1234",
  };
  let result;
  for (const step of runs.steps) {
    const own = Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)]));
    result = await runner.shell(step.shell, step.run, { ...variables, ...own }, runner.read("path").split("\n").filter(Boolean));
    if (result.status !== 0) break;
  }
  return { ...result, summary: runner.read("summary") };
}

/**
 * A thread of 120 comments. Ours will be number 120.
 * Follows github/rest-api-description, "Issue comments", and gitlabhq/gitlabhq, doc/api/notes.md.
 */
function thread(routes, list, items, updating) {
  const comments = Array.from({ length: 120 }, (_, id) => ({ id, body: "Looks good" }));
  routes[list] = ({ method, url, body }) => {
    const page = Number(new URL(url).searchParams.get("page"));
    if (method === "GET") return { json: comments.slice(100 * page - 100, 100 * page) };
    comments.push({ id: comments.length, ...JSON.parse(body) });
    return { status: 201, json: comments.at(-1) };
  };
  routes[`${items}/120`] = ({ method, body }) => (method === updating ? { json: Object.assign(comments[120], JSON.parse(body)) } : { status: 405 });
  return () => comments.slice(120).map((comment) => comment.body);
}

const { GitHub, GitLab } = SERVICES;
const ISSUES = "https://api.github.com/repos/acme/shop/issues";
const ON_GITHUB = { ...RELEASE, ...GitHub.routes };
const pullRequest = (routes) => thread(routes, `${ISSUES}/12/comments`, `${ISSUES}/comments`, "PATCH");

commandTest("the action gets the command, reads the failed jobs, and keeps one comment up to date", ON_GITHUB, async ({ routes, requests }) => {
  const ours = pullRequest(routes);
  const { status, printed, said, summary } = await action({ page: "https://acme.example/faultline/" });
  assert.equal(status, 0, said);
  assert.match(summary, /'first'[^]*'second'[^]*https:\/\/acme\.example\/faultline\/#/);
  assert.match(printed, /^::error file=first\.c,line=3,col=5,title=.*\n::error file=second\.c,.*\n$/);
  assert.deepEqual(ours(), [`<!-- faultline: CI faultline -->\n${summary}`]);
  assert.deepEqual(trusted(requests), ["https://api.github.com"]);

  routes[GitHub.log] = { body: failing("third") };
  await action({}, { event: { workflow_run: { id: 7, name: "CI", pull_requests: [{ number: 12 }] } } });
  assert.match(ours().join("another comment"), /^(?![^]*another comment)[^]*'third'/);

  Object.assign(routes, GitHub.undecided);
  assert.deepEqual([(await action()).summary, ours()], ["", ["<!-- faultline: CI faultline -->\nNothing has failed in the latest run.\n"]]);
});

commandTest("a run with no failure gets no comment, and a token that may not comment fails no job", ON_GITHUB, async ({ routes }) => {
  const refused = await action();
  assert.deepEqual([refused.status, /could not write its comment/.test(refused.said), /'first'/.test(refused.summary)], [0, true, true]);
  const ours = pullRequest(routes);
  await action({ comment: "false" });
  await action({}, { event: {} });
  Object.assign(routes, GitHub.undecided);
  assert.deepEqual([(await action()).status, ours()], [0, []]);
});

commandTest("the action takes files, rules, known issues and secrets, and the job's real status", RELEASE, async () => {
  const files = {
    "my test.log": "oops the oven refused walnut grove\n",
    "fine.log": "===== 3 passed in 0.10s =====\n",
    "rules.json": JSON.stringify({ problemMatcher: [{ owner: "kiln", pattern: [{ regexp: "^oops (.+)", message: 1 }] }] }),
    "issues.json": JSON.stringify([{ number: 4, title: "Oven", state: "open", body: "oops the oven refused walnut grove" }]),
  };
  const { summary } = await action({ logs: "my test.log\n", rules: "rules.json", known: "issues.json", mask: "walnut grove\n" }, { files, event: {} });
  assert.ok([/the oven refused \[masked\]/, /#4/, /abc1234/, /actions\/runs\/7/].every((part) => part.test(summary)) && !summary.includes("walnut"), summary);
  assert.match((await action({ logs: "fine.log" }, { files, event: {} })).summary, /failed/);
  assert.equal((await action({ logs: "fine.log", "exit-status": "success" }, { files, event: {} })).summary, "");
  const missing = await action({ logs: "absent.log" }, { event: {} });
  assert.deepEqual([missing.status, /absent\.log/.test(missing.said)], [2, true]);
});

commandTest("a download with another checksum is not run", ON_GITHUB, async ({ routes }) => {
  routes[Object.keys(RELEASE)[0]] = { body: "other bytes" };
  const { status, said } = await action();
  assert.deepEqual([status, /does not have the checksum/.test(said)], [1, true]);
});

if (process.platform === "linux") {
  commandTest("the GitLab template reports the failed jobs, and keeps one comment up to date", { ...RELEASE, ...GitLab.routes }, async ({ routes }) => {
    const [{ spec }, { faultline: job }] = parseAllDocuments(source("ci/gitlab.yml")).map((part) => part.toJS());
    const inputs = { version: spec.inputs.version.default, repository: "https://github.com/tools/faultline" };
    const own = Object.entries(job.variables).map(([name, value]) => [name, value.replace(/\$\[\[ inputs\.(\w+) \]\]/, (_, input) => inputs[input])]);
    const notes = "https://gitlab.com/api/v4/projects/31/merge_requests/12/notes";
    const [ours, runner] = [thread(routes, notes, notes, "PUT"), new Runner()];
    const run = () => runner.shell("sh", job.script.join("\n"), {
      ...Object.fromEntries(own), GITLAB_TOKEN: "s3cret", CI_SERVER_URL: "https://gitlab.com", CI_API_V4_URL: "https://gitlab.com/api/v4",
      CI_PIPELINE_URL: GitLab.address, CI_MERGE_REQUEST_PROJECT_ID: "31", CI_MERGE_REQUEST_IID: "12", CI_JOB_NAME: "faultline",
    });
    const { status, printed, said } = await run();
    assert.equal(status, 0, said);
    assert.match(printed, /'first'[^]*'second'/);
    assert.match(runner.read(job.artifacts.paths[0]), /second/);
    assert.deepEqual(JSON.parse(runner.read(job.artifacts.reports.codequality)).map((it) => it.location.path), ["first.c", "second.c"]);
    routes[GitLab.log] = { body: failing("third") };
    await run();
    assert.deepEqual(ours().map((body) => body.includes("'third'")), [true]);
  });
}

commandTest("the manual's recipe reports a test run that was killed, and keeps its status", {}, async () => {
  const runner = new Runner();
  runner.write("make", "#!/bin/sh\necho '=== RUN   TestTax'; exit 137\n", 0o755);
  const recipe = source("docs/ci.md").split("```bash")[1].split("```")[0];
  assert.equal((await runner.shell("bash", recipe, {}, [runner.folder, path.dirname(COMMAND)])).status, 137);
  assert.match(runner.read("faultline.xml"), /<failure /);
});
