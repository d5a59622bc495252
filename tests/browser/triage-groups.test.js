// Many logs, and logs against another run.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { chooseFiles, clipboard, COMMAND, headlines, pageTest, paste, settled, visit } from "./harness.js";
import { KERNEL, LOCKED, REFUSED, TIMEOUT, job, thirtyJobs } from "./triage-logs.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const row = (page, text) => page.locator(".queue > .rows .failure").filter({ has: page.locator(".headline", { hasText: text }) });
const labels = (page, text) => row(page, text).locator(".failure-labels .badge").allTextContents();
const heading = (page, text) => page.getByRole("heading", { name: text }).waitFor();

pageTest("one log shows nothing of triage but a way to make a rule", async ({ page }) => {
  await paste(page, job({ failures: [TIMEOUT] }));
  // The history answers in order, so by then the page has whatever it would say of this log.
  await button(page, "History").click();
  await heading(page, "1 failure from 1 log");
  await page.keyboard.press("Escape");
  assert.deepEqual(await page.locator(".triage-details button").allTextContents(), ["Make a rule"]);
  assert.deepEqual(await page.locator(".failure-labels .badge").count(), 0);
  assert.equal(await page.locator(".triage-bar").isVisible(), false);
});

pageTest("thirty logs become three groups with their traits and a row for each job, and another log adds to them", async ({ page }) => {
  await chooseFiles(page, thirtyJobs());
  await heading(page, "3 failures in 30 logs");
  assert.deepEqual(await labels(page, "PermissionError"), ["only on Windows"]);
  assert.deepEqual(await labels(page, "RuntimeError"), ["only on host-opencl"]);
  assert.deepEqual(await labels(page, "TimeoutError"), []);

  assert.deepEqual(await page.locator(".queue .aside").allTextContents(), ["10 jobs", "6 jobs", "3 jobs"]);

  await button(page, "By job").click();
  assert.equal(await page.locator(".jobs .failure").count(), 30);
  await page.getByRole("button", { name: /test \(macos, host-opencl, 3.13\).log.*RuntimeError/ }).click();
  await page.locator(".failure.open .headline", { hasText: "RuntimeError" }).waitFor();
  assert.match(await page.locator("select.log-name option:checked").textContent(), /macos, host-opencl, 3.13/);

  await button(page, "By failure").click();
  await paste(page, job({ run: 40, failures: [TIMEOUT] }));
  await heading(page, "3 failures in 31 logs");
  assert.match(await page.locator(".detail .failure-meta").textContent(), /4 of 31 logs/);
});

pageTest("two occurrences stand side by side with what differs marked", async ({ page }) => {
  await paste(page, job({ run: 1, failures: [TIMEOUT] }));
  await paste(page, job({ run: 2, failures: [TIMEOUT] }));
  await button(page, "Compare").click();
  await page.getByText("They differ in nothing but").waitFor();
  assert.deepEqual(await page.locator(".compared-row", { hasText: "E   TimeoutError" }).locator("mark").allTextContents(), ["31", "32"]);
});

pageTest("a near match is suggested, and a merge is remembered, travels in a link and is undone", async ({ page, site, open }) => {
  const logs = { "a.log": job({ run: 1, failures: [TIMEOUT] }), "b.log": job({ run: 4, failures: [REFUSED] }) };
  await chooseFiles(page, logs);
  await heading(page, "2 failures in 2 logs");
  assert.match(await page.locator(".near").textContent(), /both fail (in flush_queue|at sync.py:81)/);
  await page.locator(".near").getByRole("button", { name: "Compare" }).click();
  await page.locator(".compared-row:not(.alike) mark", { hasText: "ConnectionResetError" }).first().waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Merge").click();
  await heading(page, "1 failure in 2 logs");

  await button(page, "Copy link").click();
  await page.getByText("Copied").waitFor();
  const colleague = await open(await clipboard(page));
  await heading(colleague, "1 failure in 2 logs");
  await button(colleague, "Undo merge").click();
  await heading(colleague, "2 failures in 2 logs");

  const later = await page.context().newPage();
  await visit(later, site.url);
  await chooseFiles(later, { "c.log": job({ run: 7, failures: [TIMEOUT] }), "d.log": job({ run: 8, failures: [REFUSED] }) });
  await heading(later, "1 failure in 2 logs");
  await button(later, "Undo merge").click();
  await heading(later, "2 failures in 2 logs");
});

pageTest("any two groups merge, and a log splits off", async ({ page }) => {
  await chooseFiles(page, { "a.log": job({ run: 1, failures: [LOCKED] }), "b.log": job({ run: 2, failures: [LOCKED, KERNEL] }) });
  await button(page, "Split off this log").click();
  await heading(page, "3 failures in 2 logs");
  await button(page, "Undo split").click();
  await heading(page, "2 failures in 2 logs");

  await button(page, "Merge with…").click();
  await page.getByRole("dialog").getByRole("button", { name: /RuntimeError/ }).click();
  await heading(page, "1 failure in 2 logs");
  await button(page, "Split off this fingerprint").click();
  await heading(page, "2 failures in 2 logs");
});

pageTest("a thousand logs stay usable, and the command groups them alike", async ({ page, t }) => {
  const folder = await mkdtemp(path.join(tmpdir(), "faultline-"));
  t.after(() => rm(folder, { recursive: true }));
  const files = [];
  for (let run = 0; run < 1000; run += 1) {
    const failures = [run % 2 === 0 && LOCKED, run % 5 === 0 && KERNEL, run % 7 === 0 && TIMEOUT].filter(Boolean);
    files.push(path.join(folder, `job-${String(run).padStart(4, "0")}.log`));
    await writeFile(files.at(-1), job({ run, failures }));
  }
  await chooseFiles(page, files);
  await heading(page, "3 failures in 1,000 logs");

  const json = execFileSync(COMMAND, ["--json", folder], { maxBuffer: 1 << 28 });
  const { groups } = JSON.parse(json);
  assert.deepEqual(groups.map((group) => group.logs.length), [500, 200, 143]);
  assert.deepEqual(await headlines(page), groups.map((group) => group.headline));
  for (const group of groups) {
    await row(page, group.headline).locator(".failure-head").click();
    await page.locator(".detail").getByText(group.fingerprint).first().waitFor();
    assert.match(await page.locator(".detail .failure-meta").textContent(), new RegExp(` ${group.logs.length} of 1,000 logs`));
  }

  await button(page, "By job").click();
  await page.getByLabel("Order of jobs").selectOption("By name");
  await page.locator(".jobs .rows").evaluate((rows) => (rows.scrollTop = rows.scrollHeight));
  await page.locator(".jobs").getByText("job-0999.log").waitFor();
  assert.equal(await page.locator(".jobs .failure").count(), 50);
});

pageTest("a passing baseline demotes what it has too, and the viewer shows only new lines", async ({ page }) => {
  const noise = ["Traceback (most recent call last):", '  File "tools/metrics.py", line 9, in send', "KeyError: 'collector'"];
  await chooseFiles(page, {
    "green.log": `${noise.join("\n")}\nupload took 3.1s\nall done\n`,
    "red.log": `${noise.join("\n")}\nupload took 9.4s\nerror: the schema has no table named tiles\n`,
  });
  await page.getByLabel("Log to show").selectOption({ index: 0 });
  await button(page, "Use as baseline").click();
  await page.getByText("Against green.log: 1 new, 1 shared").waitFor();
  await settled(page);
  const [first, second] = await headlines(page);
  assert.match(first, /no table named tiles/);
  assert.match(second, /KeyError/);
  assert.ok((await labels(page, "KeyError")).includes("also in the baseline"));

  const viewer = page.getByRole("region", { name: "Log" });
  await viewer.getByText("upload took 9.4s").waitFor();
  await viewer.getByRole("button", { name: /new lines/i }).click();
  await viewer.getByText("upload took 9.4s").waitFor({ state: "detached" });
  await viewer.getByText("no table named tiles").waitFor();
});

pageTest("against a failing run, failures are new, shared or gone", async ({ page }) => {
  await chooseFiles(page, { "main.log": job({ run: 1, failures: [LOCKED, KERNEL] }) });
  await paste(page, job({ run: 2, failures: [LOCKED, TIMEOUT] }));
  await page.getByLabel("Log to show").selectOption({ index: 0 });
  await button(page, "Use as baseline").click();
  await page.getByText("Against main.log: 1 new, 1 shared, 1 gone.").waitFor();
  assert.match((await headlines(page))[0], /TimeoutError/);
  await page.getByText("Gone: failed only in the baseline").click();
  await page.locator(".baseline-summary").getByText("RuntimeError").waitFor();

  await settled(page);
  await page.getByLabel("Log to show").selectOption({ index: 0 });
  await button(page, "Stop using as baseline").click();
  await heading(page, "3 failures in 2 logs");
});

pageTest("the one log that passed is offered as the baseline", async ({ page }) => {
  await chooseFiles(page, { "green.log": job({ run: 1 }), "red.log": job({ run: 2, failures: [TIMEOUT] }) });
  await button(page, "Compare with green.log, which passed").click();
  await page.getByText("Against green.log: 1 new, 0 shared.").waitFor();
});
