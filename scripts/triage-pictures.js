// Makes the pictures in docs/triage.md and docs/duplicates.md from the built site: node scripts/triage-pictures.js
import path from "node:path";
import { ROOT, chooseFiles, launch, serveSite, settled, visit } from "../tests/browser/harness.js";
import { KERNEL, LOCKED, REFUSED, TIMEOUT, job, thirtyJobs } from "../tests/browser/triage-logs.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);

/**
 * Pictures the element that `prepare` returns, in a fresh profile.
 * @param {string} name
 * @param {(page: import("playwright-core").Page) => Promise<import("playwright-core").Locator>} prepare
 */
async function picture(name, prepare, viewport = { width: 1200, height: 900 }) {
  const page = await browser.newPage({ viewport, serviceWorkers: "block" });
  await visit(page, site.url);
  const element = await prepare(page);
  await page.mouse.move(0, 0);
  await element.screenshot({ path: path.join(ROOT, `docs/images/triage-${name}.png`) });
  await page.close();
}

try {
  await picture(
    "jobs",
    async (page) => {
      await chooseFiles(page, thirtyJobs());
      await page.getByRole("button", { name: "By job" }).click();
      return page.locator(".queue");
    },
    { width: 1600, height: 640 },
  );

  await picture(
    "compare",
    async (page) => {
      await chooseFiles(page, { "linux.log": job({ run: 2, failures: [TIMEOUT] }), "macos.log": job({ run: 4, failures: [REFUSED] }) });
      await page.getByRole("button", { name: "Compare" }).click();
      await page.locator(".compared-row").first().waitFor();
      return page.getByRole("dialog");
    },
    { width: 900, height: 600 },
  );

  await picture(
    "baseline",
    async (page) => {
      await chooseFiles(page, { "main.log": job({ failures: [TIMEOUT, LOCKED] }), "pull-request.log": job({ run: 2, failures: [TIMEOUT, KERNEL] }) });
      await page.getByRole("button", { name: "Use as baseline" }).click();
      await page.getByText("Gone: failed only").click();
      await settled(page);
      return page.locator(".queue");
    },
    { width: 1400, height: 480 },
  );

  await picture("history", async (page) => {
    const earlier = [26, 19, 12, 11.9, 5, 2].map((daysAgo, run) => [`nightly-${run + 1}.log`, job({ run: run + 1, daysAgo, failures: [TIMEOUT] })]);
    await chooseFiles(page, Object.fromEntries(earlier));
    await page.getByRole("button", { name: "Clear" }).click();
    await chooseFiles(page, { "attempt-1.log": job({ run: 8, commit: 9, failures: [TIMEOUT] }), "attempt-2.log": job({ run: 9, commit: 9 }) });
    await page.locator(".flaky").waitFor();
    return page.locator(".failure.open");
  }, { width: 1850, height: 800 });

  await picture("rule", async (page) => {
    await chooseFiles(page, { "linux.log": job({ run: 2, failures: [TIMEOUT] }), "macos.log": job({ run: 4, failures: [TIMEOUT] }) });
    await page.getByRole("button", { name: "Make a rule" }).click();
    await page.locator(".caught").first().waitFor();
    return page.getByRole("dialog");
  });

  await picture("trends", async (page) => {
    const runs = Array.from({ length: 14 }, (_, run) => {
      const failures = [...([6, 9, 11, 12, 13].includes(run) ? [TIMEOUT] : []), ...(run % 5 === 0 ? [KERNEL] : []), ...(run < 2 ? [LOCKED] : [])];
      return [`nightly-${run + 1}.log`, job({ run: run + 1, daysAgo: 14 - run, failures })];
    });
    await chooseFiles(page, Object.fromEntries(runs));
    await page.getByRole("button", { name: "Over time…" }).click();
    await page.locator(".trend").first().waitFor();
    return page.getByRole("dialog");
  });

  await picture("duplicates", async (page) => {
    const issues = [
      { number: 212, state: "closed", title: "The sync test times out" },
      { number: 348, state: "open", title: "Nightly is red again" },
    ].map((issue) => ({ ...issue, url: `https://example.com/issues/${issue.number}`, body: job({ failures: [TIMEOUT] }) }));
    await page.getByRole("button", { name: "Known issues" }).click();
    await page.getByLabel("Add from a file…").setInputFiles({ name: "issues.json", mimeType: "application/json", buffer: Buffer.from(JSON.stringify(issues)) });
    await page.getByText("Loaded 2 issues").waitFor();
    await page.keyboard.press("Escape");
    await chooseFiles(page, { "linux.log": job({ run: 2, failures: [TIMEOUT] }) });
    await page.locator(".duplicate").first().waitFor();
    return page.locator(".failure.open");
  }, { width: 1850, height: 800 });
} finally {
  site.close();
  await browser.close();
}
