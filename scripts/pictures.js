// Makes the pictures in the README and in the guide, sharing and rules pages of docs/ from the built site: node scripts/pictures.js
import { readdirSync } from "node:fs";
import path from "node:path";
import { chooseFiles, clipboard, launch, openExample, paste, ROOT, serveSite, visit } from "../tests/browser/harness.js";

const FIXTURES = path.join(ROOT, "tests/fixtures/logs");
/** Logs of many tools, as a large project's red jobs would be. */
const MORNING = readdirSync(FIXTURES).filter((_, nth) => nth % 4 === 0).slice(0, 30).map((name) => path.join(FIXTURES, name));

const [browser, site] = await Promise.all([launch(["--disable-lcd-text"]), serveSite()]);

/**
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
async function open(url, options) {
  const page = await browser.newPage({ serviceWorkers: "block", permissions: ["clipboard-read", "clipboard-write"], ...options });
  await visit(page, url);
  return page;
}

/**
 * @param {string} name
 * @param {import("playwright-core").Page} page
 * @param {string} [selector] The part to picture, if not the window.
 */
async function picture(name, page, selector) {
  await page.mouse.move(0, 0);
  // The log's rows and the link come from the worker.
  await page.locator(".landing, .log-text:not(:empty)").first().waitFor();
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  await (selector ? page.locator(selector) : page).screenshot({ path: path.join(ROOT, `docs/images/${name}.png`) });
}

try {
  await picture("first-screen", await open(site.url, { viewport: { width: 900, height: 660 } }));

  const page = await open(site.url, { viewport: { width: 1400, height: 860 } });
  await openExample(page);
  await picture("screenshot", page);
  await page.getByRole("button", { name: "Share…" }).click();
  await picture("share", page, "dialog[open]");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByRole("status").getByText(/copied/i).waitFor();
  await picture("link", await open(await clipboard(page), { viewport: { width: 380, height: 700 }, colorScheme: "dark" }));

  const queue = await open(site.url, { viewport: { width: 1440, height: 900 }, colorScheme: "dark" });
  await chooseFiles(queue, MORNING);
  await picture("queue", queue);

  const teaching = await open(site.url, { viewport: { width: 1200, height: 900 } });
  await paste(teaching, "firing 3 pots\nkiln: shelf.kiln(21) rejected: the shelf is full\ncooling\nkiln: lid.kiln(3) rejected: no hinge\n");
  await teaching.getByLabel("Go to line").fill("2");
  await teaching.keyboard.press("Enter");
  await teaching.getByRole("button", { name: "Teach…" }).click();
  await teaching.getByText("line 4 · lid.kiln:3").waitFor();
  await picture("teach", teaching, "dialog[open]");
} finally {
  site.close();
  await browser.close();
}
