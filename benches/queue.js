// A queue of 1,000 logs and 10,000 failures in the page: the longest stall while the user scrolls and filters it.
// scripts/bench prints it as a row; `node benches/queue.js` measures it alone, on the built site.
import { fileURLToPath } from "node:url";
import { chooseFiles, launch, serveSite, visit } from "../tests/browser/harness.js";

const [LOGS, FAILURES_A_LOG] = [1000, 10];

/** A name with no digits, as a fingerprint ignores numbers. @param {number} number */
const word = (number) => `name_${[...String(number)].map((digit) => "ghijklmnop"[Number(digit)]).join("")}`;
/** @param {number} number */
const failure = (number) => `thread 'main' panicked at src/${word(number)}.rs:3:5:\nno ${word(number)} was given\n\n`;

/**
 * The longest time for which the page's thread was held while `act` ran, in seconds.
 * @param {import("playwright-core").Page} page @param {() => Promise<unknown>} act
 */
async function longestStall(page, act) {
  const watch = await page.evaluateHandle(() => {
    const watch = { stall: 0, tick: performance.now(), timer: 0 };
    watch.timer = window.setInterval(() => {
      watch.stall = Math.max(watch.stall, performance.now() - watch.tick);
      watch.tick = performance.now();
    }, 4);
    return watch;
  });
  await act();
  await page.waitForTimeout(200);
  return (await watch.evaluate(({ stall, timer }) => (clearInterval(timer), stall))) / 1000;
}

/** `idle` is the floor: the same watch on the same page, while nothing is done. @param {import("playwright-core").Browser} browser @param {string} url */
export async function queue(browser, url) {
  const page = await browser.newPage({ serviceWorkers: "block", viewport: { width: 1440, height: 900 } });
  try {
    page.setDefaultTimeout(10 * 60_000);
    await visit(page, url);
    /** @param {number} job */
    const log = (job) => Array.from({ length: FAILURES_A_LOG }, (_, at) => failure(job * FAILURES_A_LOG + at)).join("");
    await chooseFiles(page, Object.fromEntries(Array.from({ length: LOGS }, (_, job) => [`job-${job}.log`, log(job)])));
    await page.locator(".findings-head", { hasText: "10,000 failures in 1,000 logs" }).waitFor();
    // The history answers in order, so by then it has stored them all.
    await page.locator('[aria-label="History"]').first().click();
    await page.locator(".remembered").first().waitFor();
    await page.keyboard.press("Escape");

    async function use() {
      await page.mouse.move(300, 500);
      for (const pixels of [...Array(20).fill(400), 30_000, 300_000, -300_000]) {
        await page.mouse.wheel(0, pixels);
        await page.waitForTimeout(30);
      }
      await page.locator(".filters input").pressSequentially(word(9870), { delay: 60 });
      await page.waitForFunction(() => document.querySelectorAll(".queue .failure").length === 1);
      await page.locator(".filters input").fill("");
    }
    const idle = await longestStall(page, () => page.waitForTimeout(1000));
    const byFailure = await longestStall(page, use);
    const byJob = await longestStall(page, () => page.locator(".segments button", { hasText: "By job" }).click().then(use));
    return { idle, byFailure, byJob };
  } finally {
    await page.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [browser, site] = await Promise.all([launch(), serveSite()]);
  try {
    console.log("Longest stalls, in seconds:", await queue(browser, site.url));
  } finally {
    site.close();
    await browser.close();
  }
}
