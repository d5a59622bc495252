// A morning's queue: many failures at a glance, by job, marked, and searched.
import assert from "node:assert/strict";
import { chooseFiles, eventually, headlines, pageTest, paste, settled } from "./harness.js";
import { KERNEL, job } from "./triage-logs.js";
import { assertInSight, counted, row } from "./viewer-moves.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page @param {string | RegExp} name */
const button = (page, name) => page.getByRole("button", { name, exact: true });
/** A name with no digits, as a fingerprint ignores numbers. @param {number} number */
const word = (number) => `name_${[...String(number)].map((digit) => "ghijklmnop"[Number(digit)]).join("")}`;
/** @param {string} name */
const undeclared = (name) => `src/${name}.c:3:5: error: use of undeclared identifier '${name}'\n`;
const OFFLINE = "fatal: unable to access 'https://example.org/': Could not resolve host: example.org\n";
const MORNING = {
  ...Object.fromEntries(Array.from({ length: 24 }, (_, at) => [`build-${at}.log`, `job ${at}\n${undeclared(word(at))}`])),
  "z-linux.log": job({ run: 1, failures: [KERNEL] }),
  "z-mac.log": job({ run: 2, failures: [KERNEL] }),
  "fetch.log": OFFLINE,
  "docs.log": "Started by timer\nFinished: SUCCESS\n",
};
const DESK = { viewport: { width: 1440, height: 900 } };

/** How many of these elements are wholly in sight. @param {import("playwright-core").Locator} elements */
function inSight(elements) {
  return elements.evaluateAll((all) =>
    all.filter((element) => {
      const { left, top, bottom } = element.getBoundingClientRect();
      return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(left + 8, y)));
    }).length,
  );
}

pageTest("a dozen failures, their jobs and the chosen one's actions are in sight, the widest first", async ({ page }) => {
  await chooseFiles(page, MORNING);
  const [rows, actions] = [page.locator(".queue .failure-head"), page.locator(".failure-actions button")];
  assert.ok((await inSight(rows)) >= 12);
  assert.match(await rows.first().innerText(), /RuntimeError[^]*2 jobs[^]*z-linux\.log, z-mac\.log/);
  assert.equal(await inSight(actions), await actions.count());
  assert.match(await page.locator(".totals").innerText(), /1 to retry\s+fetch\.log\s+26 to fix[^]*1 passed\s+docs\.log/);
}, DESK);

pageTest("one log with one failure has no list, filter or marks", async ({ page }) => {
  await paste(page, undeclared("alpha"));
  assert.equal(await page.locator(".failure-head, .filters, .segments, .totals").count(), 0);
  await page.locator(".detail .headline", { hasText: "alpha" }).waitFor();
});

pageTest("the view by job names each verdict, step, cause and kind, and is sorted and filtered", async ({ page }) => {
  await chooseFiles(page, MORNING);
  await button(page, "By job").click();
  const jobs = () => page.locator(".jobs .headline").allTextContents();
  assert.deepEqual([(await jobs()).length, (await jobs())[0], (await jobs()).at(-1)], [28, "fetch.log", "docs.log"]);
  await page.getByLabel("Order of jobs").selectOption("By name");
  assert.equal((await jobs()).at(-1), "z-mac.log");
  await page.getByLabel("Filter jobs").fill("pytest mac");
  assert.match(await page.locator(".jobs .failure").innerText(), /z-mac\.log\s+failed in .*pytest[^]*exception\s+.*RuntimeError/);
  await page.getByLabel("Filter jobs").fill("");
  await button(page, /^1 passed/).click();
  await page.locator(".jobs .failure-head").click();
  await page.locator(".nothing-found").getByText("the job passed").waitFor();
});

pageTest("one compiler message in eleven files is one row that opens, and is marked as one", async ({ page }) => {
  const same = Array.from({ length: 11 }, (_, at) => `src/${word(at)}.c:1:1: error: expected ';'\n`);
  await paste(page, same.join("") + undeclared("alpha"));
  assert.deepEqual((await headlines(page)).map((it) => it.slice(0, 25)), ["expected ';', in 11 files", (await headlines(page))[1].slice(0, 25)]);
  await button(page, "Noise").click();
  await page.locator(".failure-head").first().click();
  assert.equal((await headlines(page)).length, 13);
  assert.equal(await page.locator(".nested .lead", { hasText: "noise" }).count(), 11);
});

pageTest("marks stay with the fingerprint, and marked failures and guesses can be hidden", async ({ page }) => {
  await chooseFiles(page, { "a.log": undeclared("alpha"), "b.log": undeclared("beta"), "c.log": "kiln: fatal error: the shelf is full\n##[error]Process completed with exit code 1.\n" });
  await page.locator(".queue").getByText("guessed").waitFor();
  await button(page, "Hide guesses").click();
  assert.equal((await headlines(page)).length, 2);
  await button(page, "Retried").click();
  await button(page, "Hide marked").click();
  assert.match((await headlines(page)).join("\n"), /^.*beta.*$/);

  await button(page, "Clear").click();
  await chooseFiles(page, { "again.log": `a later run\n${undeclared("alpha")}` });
  assert.equal(await button(page, "Retried").getAttribute("aria-pressed"), "true");
});

pageTest("a filter left on does not hide a new log's failure", async ({ page }) => {
  await chooseFiles(page, { "a.log": undeclared("alpha"), "b.log": undeclared("beta") });
  await page.getByLabel("Filter failures").fill("alpha");
  await page.getByLabel("Kind of failure").selectOption("build");
  await paste(page, OFFLINE);
  await page.locator(".queue [aria-current]").getByText("example.org").waitFor();
  assert.deepEqual([await page.getByLabel("Filter failures").inputValue(), await page.getByLabel("Kind of failure").inputValue()], ["", ""]);
});

pageTest("Expected and Actual mark the words that differ, and show a trailing space", async ({ page }) => {
  await paste(page, "thread 'sum' panicked at src/a.rs:3:5:\nassertion `left == right` failed\n  left: \"net 7, total 3 \"\n right: \"net 8, total 3\"\n");
  assert.deepEqual((await page.locator(".value mark").allTextContents()).sort(), ["7", "8", "·"]);
});

pageTest("all logs are searched, each with its count, and a hit opens at its line", async ({ page }) => {
  await chooseFiles(page, { "a.log": "one needle\n", "b.log": "hay\n", "c.log": `${"hay\n".repeat(500)}needle\nNEEDLE\n` });
  await button(page, "Search all").click();
  await page.keyboard.type("needle");
  await page.getByText("3 lines in 2 of 3 logs").waitFor();
  assert.deepEqual(await page.locator(".hits .first-line").allTextContents(), ["a.log1 line", "c.log2 lines"]);
  await page.locator(".hits .failure-head").last().click();
  await assertInSight(page, 501);
  await counted(page, "1 of 2 lines");
  await page.locator(".queue").getByRole("button", { name: "Regular expression" }).click();
  await page.getByLabel("Search all logs").fill("(");
  await page.getByRole("alert").getByText("unclosed group").waitFor();
});

pageTest("dragging over a listed failure's text promotes it above wider ones, until it is taken back", async ({ page }) => {
  await chooseFiles(page, MORNING);
  await paste(page, undeclared("zeta") + undeclared("zulu"));
  const [before, box] = [await headlines(page), await row(page, 2).getByText("zulu").boundingBox()];
  assert.ok(box);
  await page.mouse.move(box.x + 150, box.y + 8);
  await page.mouse.down();
  await page.mouse.move(box.x + 250, box.y + 8);
  await page.mouse.up();
  await button(page, "This is the cause").click();
  await page.locator(".detail").getByText("chosen by hand").waitFor();
  const after = await headlines(page);
  assert.deepEqual([after[0], after.toSorted()], [before.at(-1), before.toSorted()]);
  await button(page, "Not the cause").click();
  await settled(page);
  await eventually(async () => assert.deepEqual(await headlines(page), before));
}, DESK);

pageTest("on a phone no field is small enough to zoom the page, and rows hold enlarged text", async ({ page }) => {
  const sizes = () => page.locator("input:visible, select:visible, textarea:visible").evaluateAll((all) => all.map((it) => parseFloat(getComputedStyle(it).fontSize)));
  assert.ok(Math.min(...(await sizes())) >= 16);
  await chooseFiles(page, MORNING);
  assert.ok(Math.min(...(await sizes())) >= 16);

  await page.evaluate(() => (document.documentElement.style.fontSize = "200%"));
  const heights = await page.locator(".queue .failure-head").evaluateAll((all) => all.map((it) => [it.clientHeight, it.scrollHeight]));
  assert.deepEqual([...new Set(heights.flat())], [95]);
  assert.deepEqual([...new Set(await page.locator(".log-line").evaluateAll((all) => all.map((it) => it.clientHeight)))], [20]);
}, { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true });
