// The history of failures that the browser keeps.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { chooseFiles, headlines, pageTest, paste, settled, visit } from "./harness.js";
import { KERNEL, LOCKED, TIMEOUT, job } from "./triage-logs.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });

async function anotherTab(page, site) {
  const tab = await page.context().newPage();
  await visit(tab, site.url);
  return tab;
}

/** Opens the history, waits until it says `summary`, and closes it. */
async function historySays(page, summary) {
  await button(page, "History").click();
  await page.getByRole("heading", { name: summary, exact: true }).waitFor();
  await page.keyboard.press("Escape");
}

pageTest("a fresh paste was seen before, by the logs' own times, each log counted once", async ({ page, site }) => {
  const earlier = [40, 20, 5, 2].map((daysAgo) => job({ run: daysAgo, daysAgo, failures: [TIMEOUT] }));
  for (const log of [...earlier, earlier[0]]) await paste(page, log);
  await historySays(page, "1 failure from 4 logs");

  const today = await anotherTab(page, site);
  await paste(today, job({ run: 1, failures: [TIMEOUT] }));
  await today.getByText("seen 4 times before").waitFor();
  assert.deepEqual(await today.locator(".hit-count").allTextContents(), ["1 in 24 hours", "3 in 7 days", "4 in a month"]);
  assert.equal((await today.locator(".chart path").getAttribute("d")).match(/M/g).length, 5);
  assert.equal(await today.getByText("flaky", { exact: true }).count(), 0);
});

pageTest("another day's spelling of a test is suggested, and counts once merged", async ({ page, site }) => {
  const wrong = (test) => `=== RUN   ${test}\n    blur_test.go:21: got 3, want 4\n--- FAIL: ${test} (0.01s)\nFAIL\n`;
  await paste(page, wrong("TestGpu/blur_edges"));
  await historySays(page, "1 failure from 1 log");

  const today = await anotherTab(page, site);
  await paste(today, "1/1 Test #1: blur_edges .......................***Failed    0.02 sec\nmismatch at 3, 4\n");
  await today.getByText("the test may be the same, spelled blur_edges and TestGpu/blur_edges").waitFor();
  await button(today, "Merge").click();
  await today.getByText("seen 1 time before").waitFor();
});

pageTest("a pass on the same commit shows a failure to be flaky", async ({ page }) => {
  await paste(page, job({ run: 1, commit: 7 }));
  await paste(page, job({ run: 2, commit: 8, failures: [TIMEOUT] }));
  await historySays(page, "1 failure from 2 logs");
  assert.equal(await page.locator(".flaky").count(), 0);
  await paste(page, job({ run: 3, commit: 8 }));
  await page.getByText(/On commit \w{7}, the same job failed in .* and passed in/).waitFor();
});

pageTest("passes that name no commit prove nothing, and the page says why", async ({ page }) => {
  const run = (number, failures) => [`run-${number}.log`, job({ run: number, failures }).replace(/.*git log.*\n.*\n/, "")];
  await chooseFiles(page, Object.fromEntries([run(1, [TIMEOUT]), run(2, []), run(3, [TIMEOUT])]));
  await historySays(page, "1 failure from 2 logs");
  await page.getByText("1 other log passed, naming no commit").waitFor();
  assert.equal(await page.locator(".flaky").count(), 0);
});

pageTest("a pass on retry shows a failure to be flaky", async ({ page, site }) => {
  await chooseFiles(page, { "monday.log": job({ run: 1, daysAgo: 3, retried: [TIMEOUT] }) });
  await historySays(page, "1 failure from 1 log");
  const today = await anotherTab(page, site);
  await paste(today, job({ run: 2, failures: [TIMEOUT] }));
  await today.getByText("failed, then passed on retry, in monday.log.").waitFor();
});

pageTest("the history is exported without whole logs, erased, imported and switched off", async ({ page }) => {
  await paste(page, job({ failures: [TIMEOUT, LOCKED], before: ["a line that proves nothing"] }));
  await button(page, "History").click();
  await page.getByRole("heading", { name: "2 failures from 1 log" }).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  const exported = await readFile(await download.path(), "utf8");
  assert.equal(JSON.parse(exported).version, 1);
  assert.match(exported, /queue not drained/);
  assert.doesNotMatch(exported, /proves nothing/);

  await button(page, "Erase…").click();
  await button(page, "Erase all").click();
  await page.getByText("Erased the history.").waitFor();
  await page.reload();
  await page.locator(".failure").first().waitFor();
  await settled(page);
  await button(page, "History").click();
  await page.getByRole("heading", { name: "0 failures from 0 logs" }).waitFor();

  const file = (text) => ({ name: "history.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await page.getByLabel("Import").setInputFiles(file(exported.slice(0, 200)));
  await page.getByRole("alert").getByText("not whole JSON").waitFor();
  await page.getByLabel("Import").setInputFiles(file(exported));
  await page.getByRole("heading", { name: "2 failures from 1 log" }).waitFor();

  await page.getByLabel("Remember failures").uncheck();
  await page.getByText("Working…").waitFor({ state: "detached" });
  await page.keyboard.press("Escape");
  await paste(page, job({ run: 2, failures: [KERNEL] }));
  await historySays(page, "2 failures from 1 log");
});

pageTest("two tabs lose no entry", async ({ page, site }) => {
  const tabs = [page, await anotherTab(page, site)];
  const logs = (tab) => Array.from({ length: 8 }, (_, run) => job({ run: 10 * tab + run, failures: [TIMEOUT] }));
  await Promise.all(tabs.map(async (tab, index) => {
    for (const log of logs(index)) await paste(tab, log);
    // A tab lists the history only once it has stored its own entries.
    await historySays(tab, /^1 failure from \d+ logs$/);
    await tab.locator(".detail").getByText(/seen \d+ times before/).waitFor();
  }));
  for (const tab of tabs) await historySays(tab, "1 failure from 16 logs");
});

async function worksAndSays(page, sentence) {
  await paste(page, job({ run: 1, failures: [TIMEOUT] }));
  await paste(page, job({ run: 2, failures: [TIMEOUT, LOCKED] }));
  await page.locator(".triage-bar").getByText(sentence).waitFor();
  assert.equal((await headlines(page)).length, 2);
  await page.locator(".detail, .queue").getByText("seen 1 time before").first().waitFor();
  await page.locator(".failure-head", { hasText: "TimeoutError" }).click();
  await button(page, "Split off this log").click();
  await page.getByRole("heading", { name: "3 failures in 2 logs" }).waitFor();
}

pageTest("with storage full, all else works and the page says so", async ({ site, open }) => {
  const page = await open(null);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: site.origin, quotaSize: 1 });
  await visit(page, site.url);
  await worksAndSays(page, "storage is full");
});

pageTest("with storage blocked, all else works and the page says so", async ({ page }) => {
  await paste(page, "warming up");
  await button(page, "Clear").click();
  await page.workers()[0].evaluate(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await worksAndSays(page, "storage is blocked");
});
