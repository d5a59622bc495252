// Makes the pictures in docs/triage.md from the built site: node scripts/triage-pictures.js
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
} finally {
  site.close();
  await browser.close();
}
