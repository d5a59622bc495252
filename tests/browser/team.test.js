// A team's day in the page: duplicates, their own tools, the site's team.json, briefs, source links and trends.
import assert from "node:assert/strict";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { SITE, chooseFiles, clipboard, eventually, headlines, pageTest, paste, serveSite, settled, visit } from "./harness.js";
import { alerts, commandTest, failing, faultline, webTest } from "./mock-web.js";
import { LOCKED, TIMEOUT, job } from "./triage-logs.js";
import { goTo } from "./viewer-moves.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const reported = (page) => page.locator(".detail .duplicate").allInnerTexts();
const asFile = (name, value) => ({ name, mimeType: "application/json", buffer: Buffer.from(JSON.stringify(value)) });

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await download.path(), "utf8");
}

// Follows github/rest-api-description, "List repository issues" and "List issue comments for a repository".
const [REPOSITORY, API] = ["https://github.com/acme/shop", "https://api.github.com/repos/acme/shop/issues"];
const fenced = (log) => `It broke:\n\n\`\`\`\n${log}\`\`\`\n`;
const issue = (number, body, state = "open") => ({
  number, state, body, title: `Bug ${number}`, html_url: `${REPOSITORY}/issues/${number}`, updated_at: `2026-01-0${number}T00:00:00Z`,
});
const comment = { id: 90, body: fenced(failing("lid")), html_url: `${REPOSITORY}/issues/3#issuecomment-90`, updated_at: "2026-01-05T00:00:00Z" };
const GITHUB = {
  [API]: ({ url }) => url.includes("since=") ? { json: [] } : { json: [issue(1, fenced(failing("lid")), "closed")], headers: { link: `<${API}?page=2>; rel="next"` } },
  [`${API}?page=2`]: { json: [issue(2, fenced(failing("spout"))), issue(3, "See below")] },
  [`${API}/comments`]: ({ url }) => ({ json: url.includes("since=") ? [] : [comment] }),
};

webTest("a repository's issues name a paste's duplicates, and the next visit fetches only what changed", GITHUB, async ({ page, context, site, routes, requests }) => {
  await paste(page, REPOSITORY);
  await page.getByText(`Loaded 3 issues from ${REPOSITORY}`).waitFor();
  await button(page, "Show duplicates").click();
  assert.match(await page.locator(".duplicate-set").innerText(), /'lid'.*\s+#1 Bug 1 \(closed\)\s+#3 Bug 3$/);
  await page.keyboard.press("Escape");
  await paste(page, failing("lid"));
  const [open, closed] = await reported(page);
  assert.match(open, /#3 Bug 3\s+same failure$/);
  assert.match(closed, /#1 Bug 1[^]*it may have come back/);
  assert.equal(await page.getByRole("link", { name: "#3 Bug 3" }).getAttribute("href"), `${REPOSITORY}/issues/3`);

  requests.length = 0;
  routes[API] = { json: [issue(4, fenced(failing("spout")))] };
  const later = await context.newPage();
  await visit(later, site.url);
  await paste(later, failing("spout"));
  await later.getByRole("link", { name: "#4 Bug 4" }).waitFor();
  assert.match((await reported(later))[0], /#2 Bug 2/);
  assert.deepEqual(requests.map(({ url }) => new URL(url).searchParams.get("since")), ["2026-01-03T00:00:00Z", "2026-01-05T00:00:00Z"]);
});

webTest("a rate limit keeps the issues that have come, and the next load goes on from there", GITHUB, async ({ page, routes, requests }) => {
  routes[`${API}?page=2`] = { status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "2000000000" }, json: { message: "API rate limit exceeded" } };
  await paste(page, REPOSITORY);
  assert.match(await alerts(page), /limit/);
  await page.getByText("Loaded 1 issue from").waitFor();
  requests.length = 0;
  await paste(page, REPOSITORY);
  assert.equal(new URL(requests[0].url).searchParams.get("since"), "2026-01-01T00:00:00Z");
});

webTest("a link to a repository adds nothing to what the browser remembers", GITHUB, async ({ open, site, requests }) => {
  const page = await open(`${site.url}#url=${encodeURIComponent(REPOSITORY)}`);
  await page.getByText("That is a repository, not a log").waitFor();
  assert.deepEqual(requests, []);
});

// Follows gitlabhq/gitlabhq, doc/api/issues.md and notes.md.
const LAB = "https://gitlab.com/api/v4/projects/acme%2Fshop/issues";
const GITLAB = {
  [LAB]: { json: [{ id: 77, iid: 5, title: "Lid", state: "opened", description: "Below", user_notes_count: 1, web_url: "https://gitlab.com/acme/shop/-/issues/5" }] },
  [`${LAB}/5/notes`]: { json: [{ id: 1, body: fenced(failing("lid")) }] },
};

commandTest("the command reads the issues at a repository's address", { ...GITHUB, ...GITLAB, "https://logs.test/a.log": { body: failing("lid") } }, async () => {
  const { logs, said } = await faultline(["--known", REPOSITORY, "--known", "https://gitlab.com/acme/shop", "https://logs.test/a.log"]);
  assert.deepEqual(logs[0].failures[0].duplicates.map((it) => `${it.number} ${it.state}`), ["3 open", "5 open", "1 closed"], said);
  assert.match((await faultline(REPOSITORY)).said, /give it to --known/);
});

pageTest("a saved list of issues is kept, and its removal can be undone", async ({ page }) => {
  await paste(page, failing("lid"));
  await button(page, "Known issues").click();
  await page.getByLabel("Add from a file…").setInputFiles(asFile("issues.json", [issue(1, failing("lid"))]));
  await page.getByText("Loaded 1 issue from issues.json").waitFor();
  await button(page, "Remove list").click();
  await eventually(async () => assert.deepEqual(await reported(page), []));
  await page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
  await page.locator(".duplicate").waitFor();
  await page.reload();
  await page.getByRole("link", { name: "#1 Bug 1" }).waitFor();
});

const KILN = "firing 3 pots\nkiln: shelf.kiln(21) rejected: the shelf is full\ncooling\nkiln: lid.kiln(3) rejected: no hinge\ndone\n";
const MATCHER = { problemMatcher: [{ owner: "kiln", pattern: [{ regexp: "^kiln: (\\S+)\\((\\d+)\\) rejected: (.+)$", file: 1, line: 2, message: 3 }] }] };
const assertTaught = (page) => eventually(async () => assert.match((await headlines(page)).join("\n"), /^[^\n(]*the shelf is full[^\n]*\n[^\n(]*no hinge[^\n]*$/));

pageTest("selected lines become a rule, with a live preview, that is applied, kept and exported", async ({ page }) => {
  await paste(page, KILN);
  await goTo(page, 2);
  await button(page, "Teach…").click();
  await page.getByText("line 4 · lid.kiln:3").waitFor();
  const field = page.getByLabel("Rules, as problem-matcher JSON");
  const draft = await field.inputValue();
  await field.fill(draft.replace("(.+)", "(.+"));
  assert.match(await page.getByRole("dialog").getByRole("alert").innerText(), /line \d+, problemMatcher\[0\]\.pattern\[0\]\.regexp/);
  assert.ok(await button(page, "Save and apply").isDisabled());
  await field.fill(draft);
  await button(page, "Save and apply").click();
  await assertTaught(page);
  await page.reload();
  await assertTaught(page);

  await button(page, "Known issues").click();
  await button(page, "Your own tools…").click();
  assert.deepEqual(JSON.parse(await downloaded(page, "Export yours")), JSON.parse(draft));
  await button(page, "Remove Our tool's errors").click();
  await eventually(async () => assert.doesNotMatch((await headlines(page)).join("\n"), /^[^\n(]*no hinge/m));
  await page.getByRole("dialog", { name: "Your own tools" }).getByRole("button", { name: "Undo" }).click();
  await assertTaught(page);
});

pageTest("a file of rules reaches the helpers of a long log, masks its secrets, and cannot hang the page", async ({ page }) => {
  const slow = { owner: "slow", pattern: { regexp: "^(a|a|aa)+(?=b)\\1c" } };
  await button(page, "Known issues").click();
  await button(page, "Your own tools…").click();
  await page.getByLabel("Add a file of rules…").setInputFiles(asFile("kiln.json", { problemMatcher: [...MATCHER.problemMatcher, slow], secret: ["badge (\\w+)"] }));
  await page.getByText("Saved kiln.json.").waitFor();
  await page.reload();
  await chooseFiles(page, { "long.log": `badge hinge\n${`${"a".repeat(99)}\n`.repeat(200_000)}${KILN}` });
  await assertTaught(page);
  assert.match(await page.locator(".log-notes").innerText(), /took too long and was switched off/);
  await button(page, "Share…").click();
  await page.getByRole("dialog").getByRole("button", { name: "Copy a brief" }).click();
  await eventually(async () => assert.match(await clipboard(page), /no \[masked\]/));
});

pageTest("a hosted copy names its team's rules and known issues, and says what is wrong with them", async ({ open, t }) => {
  const folder = await mkdtemp(path.join(tmpdir(), "faultline-"));
  await cp(SITE, folder, { recursive: true });
  const site = await serveSite(folder);
  t.after(() => Promise.all([site.close(), rm(folder, { recursive: true })]));
  const put = (name, value) => writeFile(path.join(folder, name), JSON.stringify(value));
  await put("team.json", { rules: ["kiln.json"], known: ["issues.json"] });
  await put("kiln.json", MATCHER);
  await put("issues.json", [issue(8, fenced("kiln: shelf.kiln(2) rejected: the shelf is full\n"))]);

  const page = await open(site.url);
  await paste(page, KILN);
  await assertTaught(page);
  await page.getByRole("link", { name: "#8 Bug 8" }).waitFor();

  await put("kiln.json", { noise: ["("] });
  await page.reload();
  await eventually(async () => assert.match(await alerts(page), /team\.json could not all be used[^]*kiln\.json[^]*noise\[0\]/));
  await assertTaught(page);

  await put("team.json", {});
  await page.reload();
  await page.locator(".detail, .nothing-found").first().waitFor();
  await settled(page);
  assert.deepEqual(await reported(page), []);
});

pageTest("a brief, SARIF and JUnit come from the page", async ({ page }) => {
  await paste(page, `export API_TOKEN=walnut-grove-77\n${failing("lid")}`);
  await button(page, "Copy a brief").click();
  await eventually(async () => assert.match(await clipboard(page), /^1\. .*'lid'[^]*1 \| export API_TOKEN=\[masked\]/));
  await button(page, "Share…").click();
  assert.equal(JSON.parse(await downloaded(page, "Save SARIF")).runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri, "lid.c");
  assert.match(await downloaded(page, "Save JUnit XML"), /<failure /);
});

pageTest("the location and the frames link to the source, once the repository is named", async ({ page }) => {
  await paste(page, job({ failures: [TIMEOUT] }));
  await button(page, "Link to the source…").click();
  await page.getByLabel("Repository", { exact: true }).fill("acme/tiles");
  await page.keyboard.press("Enter");
  const frame = page.getByRole("group", { name: "Evidence" }).getByRole("link", { name: "Open tests/test_sync.py:41" });
  assert.match(await frame.getAttribute("href"), /^https:\/\/github\.com\/acme\/tiles\/blob\/[0-9a-f]{40}\/tests\/test_sync\.py#L41$/);
  assert.match(await page.locator(".facts .source-link").getAttribute("href"), /\/tiles\/sync\.py#L81$/);
});

pageTest("many runs show each failure over time, the costliest first, and copy as Markdown", async ({ page }) => {
  const failures = (run) => (run > 6 ? [TIMEOUT] : run < 3 ? [LOCKED] : []);
  const runs = Array.from({ length: 10 }, (_, at) => [`${9 - at}.log`, job({ run: at + 1, daysAgo: 10 - at, failures: failures(at + 1) })]);
  await chooseFiles(page, Object.fromEntries(runs));
  await button(page, "Over time…").click();
  await page.getByRole("img", { name: "It is in 4 of 10 runs, and rising" }).waitFor();
  const [first, second] = await page.locator(".trend").allInnerTexts();
  assert.match(first, /TimeoutError[^]*First seen\s+3\.log[^]*Last run without it\s+4\.log[^]*Jobs\s+test/);
  assert.match(second, /PermissionError[^]*falling/);
  await button(page, "Copy the report as Markdown").click();
  await eventually(async () => assert.match(await clipboard(page), /\| 1 \| `.*TimeoutError.*\*\*rising\*\*/));
  await page.locator(".trend").getByRole("button", { name: /PermissionError/ }).click();
  await page.locator(".detail .headline", { hasText: "PermissionError" }).waitFor();
});
