// axe-core on every screen, in both themes; narrow windows; and the main job by keyboard alone.
import assert from "node:assert/strict";
import axe from "axe-core";
import { chooseFiles, clipboard, listen, openExample, pageTest, paste, settled, startPaste, visit } from "./harness.js";
import { thirtyJobs } from "./triage-logs.js";
import { goTo } from "./viewer-moves.js";

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();

/** What each dialog holds once it is complete. Most fill in when the worker has answered. */
const DIALOGS = {
  "the keys": "kbd",
  "Add logs": "textarea",
  "Share…": ".share-size p",
  History: ".remembered",
  "Known issues": "textarea",
  "Make a rule": ".rule-preview",
  Compare: ".compared-row",
  "Merge with…": ".pick",
  "Teach…": ".rule-preview",
  "Over time…": ".trend",
  Guide: ".manual table",
};

/** Goes through the screens, and calls `check` with the page and the name of each. */
async function tour({ page, open, t }, check) {
  async function checkDialog(name, opener = () => button(page, name).click()) {
    await opener();
    await page.getByRole("dialog").locator(DIALOGS[name]).first().waitFor({ state: "attached" });
    await check(page, name);
    await page.keyboard.press("Escape");
  }

  await check(page, "the first screen");
  await checkDialog("the keys", () => page.keyboard.press("?"));
  await checkDialog("Guide", () => page.getByRole("link", { name: "Guide" }).click());
  await paste(page, "Started by timer\nAll 12 pages were built\nFinished: SUCCESS\n");
  await paste(page, "");
  await check(page, "nothing found, with an error");
  await button(page, "Clear").click();
  await openExample(page);
  await page.locator(".log-text:not(:empty)").first().waitFor();
  await check(page, "a result");
  await page.locator(".findings details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
  await page.locator(".tolerated .failure-head").click();
  await page.getByLabel("Search the log").fill("overflow");
  await page.locator(".log mark").first().waitFor();
  await check(page, "a result, all unfolded");
  await page.locator(".queue > .rows .failure-head").first().click();
  for (const name of ["Add logs", "Share…", "Known issues", "Make a rule", "Compare", "Merge with…"]) await checkDialog(name);
  await goTo(page, 3);
  await checkDialog("Teach…");

  await button(page, "Copy link").click();
  await page.getByRole("status").getByText(/copied/i).waitFor();
  const reader = await open(await clipboard(page));
  await reader.locator(".log-text:not(:empty)").first().waitFor();
  await check(reader, "a link");

  await chooseFiles(page, thirtyJobs());
  await check(page, "many logs");
  await checkDialog("History");
  await checkDialog("Over time…");
  await button(page, "By job").click();
  await check(page, "the jobs");
  await button(page, "Search all").click();
  await page.getByLabel("Search all logs").fill("error");
  await page.locator(".hits .failure").first().waitFor();
  await check(page, "a search of all logs");

  const server = await listen((request, response) => {
    if (request.url === "/refused.log") return response.end("no header allows a page to read this");
    response.writeHead(200, { "access-control-allow-origin": "*" }).write("still running\n");
  });
  t.after(server.close);
  await paste(page, `${server.origin}/refused.log`);
  await page.getByRole("alert").waitFor();
  await check(page, "a URL that may not be read");
  await startPaste(page, `${server.origin}/running.log`);
  await page.waitForFunction(() => document.querySelector(".progress")?.checkVisibility({ opacityProperty: true }));
  await check(page, "a load in progress");
}

for (const colorScheme of ["light", "dark"]) {
  pageTest(
    `axe-core finds nothing serious on any screen, ${colorScheme}`,
    async (session) => {
      const faults = [];
      await tour(session, async (page, screen) => {
        await page.evaluate(axe.source);
        const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, resultTypes: ["violations"] }));
        for (const { id, nodes } of violations.filter(({ impact }) => ["serious", "critical"].includes(impact))) {
          faults.push(`${screen}: ${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
        }
      });
      assert.deepEqual(faults, []);
    },
    { colorScheme },
  );
}

// The second is a window of 1280 by 800 at 200% zoom.
for (const viewport of [{ width: 360, height: 740 }, { width: 640, height: 400 }]) {
  pageTest(
    `no screen scrolls sideways at ${viewport.width} px`,
    async (session) => {
      const tooWide = [];
      await tour(session, async (page, screen) => {
        const overflows = (all) => all.some((element) => element.scrollWidth > element.clientWidth + 1);
        if (await page.locator("html, dialog[open]").evaluateAll(overflows)) tooWide.push(screen);
      });
      assert.deepEqual(tooWide, []);
    },
    { viewport },
  );
}

pageTest("the main job works by keyboard, with the focus in sight and the result announced", async ({ page, open }) => {
  async function tabTo(name, key) {
    const target = await button(page, name).elementHandle();
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 60, `Tab never reaches "${name}"`);
      await page.keyboard.press(key);
    }
    assert.equal(await target.evaluate((element) => getComputedStyle(element).outlineStyle), "solid");
  }
  await tabTo("Try an example", "Tab");
  await page.keyboard.press("Enter");
  await page.getByRole("status").getByText("Found 2 failures in 1 log.").waitFor();
  await page.keyboard.press("j");
  const headline = await page.locator(".failure-head[aria-current]:focus .headline").innerText();
  await tabTo("Copy link", "Shift+Tab");
  await page.keyboard.press("Enter");
  await page.getByRole("status").getByText(/copied/i).waitFor();

  const reader = await open(null);
  await visit(reader, await clipboard(page));
  await settled(reader);
  assert.equal(await reader.locator(".failure.open .headline").innerText(), headline);
});
