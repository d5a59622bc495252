// How the viewer shows lines, and what can be done with them.
import assert from "node:assert/strict";
import axe from "axe-core";
import { chooseFiles, clipboard, pageTest, paste } from "./harness.js";
import { assertInSight, button, counted, goTo, onScreen, row, scrollTo } from "./viewer-moves.js";

const numbered = (count, first = 1) => Array.from({ length: count }, (_, index) => `item ${first + index}`);
const stamped = (clock, lines) => lines.map((line) => `2026-01-02T03:${clock}.0000000Z ${line}`);

// The failure is on line 504.
const JOB = [
  ...stamped("00:00", ["##[group]Run ./fetch", "##[endgroup]", ...numbered(298, 3)]),
  ...stamped("01:30", ["##[group]Run make", "##[endgroup]", ...numbered(201, 303)]),
  ...stamped("01:50", ["src/pump.c:7:1: error: expected ';' before 'return'", "##[error]Process completed with exit code 2."]),
].join("\n");

pageTest("a line shows as a terminal would leave it", async ({ page }) => {
  const lines = [
    "03:04:05 \x1b[38;5;226myellow\x1b[0m \x1b[1;38;2;0;0;128mnavy\x1b[0m",
    "03:04:06 10%\r55%\r100%",
    "03:04:07 see https://example.org/a?b=1. Not javascript:alert(1) or <img src=x>",
  ];
  await chooseFiles(page, { "job.log": lines.join("\n") });
  assert.deepEqual((await onScreen(page)).map((row) => row.text), ["yellow navy", "100%", lines[2].slice(9)]);
  assert.deepEqual(await page.locator(".log a").evaluateAll((links) => links.map((link) => link.href)), ["https://example.org/a?b=1"]);

  const colours = () => row(page, 1).locator(".log-text span").evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
  const light = await colours();
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await colours();
  assert.deepEqual([light[1], dark[0]], ["rgb(0, 0, 128)", "rgb(255, 255, 0)"]);
  assert.ok(light[0] !== dark[0] && light[1] !== dark[1], "what could not be read has changed");

  await page.keyboard.press("t");
  await row(page, 2).getByText("03:04:06 100%").waitFor();
});

pageTest("steps fold and show their time, with the failed one open", async ({ page }) => {
  await paste(page, JOB);
  await assertInSight(page, 504);
  await scrollTo(page, 0);
  const heading = (name) => page.locator(".log-step button", { hasText: name });
  assert.match(await heading("./fetch").innerText(), /300 lines\s+1m 30s/);
  assert.deepEqual([await heading("./fetch").getAttribute("aria-expanded"), await heading("make").getAttribute("aria-expanded")], ["false", "true"]);
  assert.equal((await onScreen(page))[2].line, 301);
  await heading("./fetch").click();
  await assertInSight(page, 1);
  await page.keyboard.press("Enter");
  await assertInSight(page, 301);

  const [fetching, making] = await page.locator(".timeline button").evaluateAll((bars) => bars.map((bar) => bar.offsetWidth));
  assert.ok(Math.abs(fetching / making - 90 / 20) < 0.2);
  await page.getByRole("button", { name: /^Failed: 20s/ }).click();
  await assertInSight(page, 504);

  await page.getByLabel("Search the log").fill("item 123");
  await assertInSight(page, 123);
});

pageTest("z folds the cursor's step, and Z all of them", async ({ page }) => {
  await paste(page, JOB);
  await assertInSight(page, 504);
  async function press(key) {
    await page.keyboard.press(key);
    await scrollTo(page, 0);
    return (await onScreen(page)).slice(0, 3).map((row) => row.line ?? "step");
  }
  assert.deepEqual(await press("z"), ["step", "step"]);
  assert.deepEqual(await press("z"), ["step", "step", 301]);
  assert.deepEqual(await press("Shift+Z"), ["step", 1, 2]);
  assert.deepEqual(await press("Shift+Z"), ["step", "step"]);
});

pageTest("y copies the selected lines", async ({ page }) => {
  await paste(page, JOB);
  await goTo(page, "400-402");
  await page.keyboard.press("y");
  await page.getByText("Copied 3 lines").waitFor();
  assert.equal(await clipboard(page), numbered(3, 400).join("\n"));
});

pageTest("lines are selected, copied and bookmarked, and Back undoes a jump", async ({ page }) => {
  await paste(page, numbered(1000).join("\n"));
  await goTo(page, "200-201");
  await page.keyboard.press("b");
  await row(page, 203).locator(".log-number").click();
  await row(page, 205).locator(".log-number").click({ modifiers: ["Shift"] });
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Control+c");
  await page.getByText("Copied 4 lines").waitFor();
  assert.equal(await clipboard(page), numbered(4, 203).join("\n"));

  await goTo(page, 800);
  await assertInSight(page, 800);
  await page.goBack();
  await assertInSight(page, 203);
  assert.equal(await page.locator(".log .selected").count(), 4);
  await page.goForward();
  await assertInSight(page, 800);
  await page.keyboard.press("]");
  await assertInSight(page, 200);

  await scrollTo(page, 1);
  const { height } = await page.locator(".log-strip").boundingBox();
  await page.locator(".log-strip").click({ position: { x: 5, y: height * 0.2 } });
  await page.locator('.log .cursor[data-line="200"]').waitFor();

  await goTo(page, 1001);
  assert.match(await page.locator(".viewer [role=alert]").textContent(), /from 1 to 1,000/);
});

pageTest("selected text is copied without line numbers", async ({ page }) => {
  await paste(page, "one two\n\n  three\nfour");
  await row(page, 4).getByText("four").waitFor();
  await page.evaluate(() => {
    const texts = document.querySelectorAll(".log-text");
    getSelection().setBaseAndExtent(texts[0].firstChild, 4, texts[3].firstChild, 2);
  });
  await page.keyboard.press("Control+c");
  assert.equal(await clipboard(page), "two\n\n  three\nfo");
});

pageTest("a line of megabytes is clipped, searched and opened", async ({ page }) => {
  await chooseFiles(page, { "job.log": `before\n${"é".repeat(2_000_000)}needle${"x".repeat(1_000_000)}\nafter` });
  assert.deepEqual((await onScreen(page)).map((row) => row.text.length), [6, 2048, 5]);
  await page.getByLabel("Search the log").fill("needle");
  await counted(page, "1 of 1 line");
  await button(page, "Open line (5.0 MB)").click();
  assert.equal(await page.locator(".long-line mark").textContent(), "needle");
  await button(page, "Last").click();
  await counted(page, "Line 2, part 153 of 153");
  await button(page, "Copy the line").click();
  await page.getByText("Copied 1 line").waitFor({ state: "attached" });
  assert.equal((await clipboard(page)).length, 3_000_006);
});

pageTest("a link shows its excerpt with real line numbers before the worker has come", async ({ page, open }) => {
  await paste(page, JOB);
  await goTo(page, 50);
  await page.keyboard.press("b");
  await goTo(page, "400-402");
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText(/Copied/).first().waitFor();
  const link = await clipboard(page);

  const reader = await open(null);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await reader.context().route(/worker/, (route) => released.then(() => route.continue()));
  await reader.goto(link);
  await assertInSight(reader, 400);
  assert.equal(await reader.locator(".log .selected").count(), 3);
  assert.equal(await reader.locator(".log .bookmarked .log-text").textContent(), "item 50");
  assert.match(await reader.locator(".log-gap").first().textContent(), /^\d+ lines not in this link$/);

  release();
  await reader.getByLabel("Search the log").fill("item 401");
  await counted(reader, "1 of 1 line");
  await row(reader, 401).locator("mark").waitFor();
});

pageTest("the viewer passes axe in both themes, and fits a phone", async ({ page }) => {
  async function assertAccessible() {
    await onScreen(page);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate(() => window.axe.run(".viewer"));
      assert.deepEqual(violations.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html}`), []);
    }
  }
  await paste(page, JOB.replace("item 500", "\x1b[33mitem\x1b[0m \x1b[2m500\x1b[0m https://example.org/"));
  await page.evaluate(axe.source);
  await goTo(page, "499-500");
  await assertAccessible();
  await page.keyboard.press("f");
  await page.keyboard.type("item 49\n");
  await counted(page, "11 of 505 lines");
  await page.getByLabel("Search the log").fill("item");
  await page.locator(".log mark").first().waitFor();
  await assertAccessible();

  await page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

pageTest("trailing spaces are searched and copied, and after a search y and b act on the match", async ({ page }) => {
  await paste(page, "first\nclean\npadded  \nlast\n");
  await goTo(page, 1);
  await button(page, "Regular expression").first().click();
  await page.getByLabel("Search the log").fill(" $");
  await counted(page, "1 of 1 line");
  await page.locator(".log").focus();
  await page.keyboard.press("y");
  await page.getByText("Copied 1 line").waitFor();
  assert.equal(await clipboard(page), "padded  ");
  await page.keyboard.press("b");
  assert.equal(await page.locator(".log .bookmarked").getAttribute("data-line"), "3");
});

pageTest("a search under a filter neither counts nor copies hidden lines", async ({ page }) => {
  await paste(page, "keep red\ndrop red\nkeep blue\ndrop red\nkeep red\n");
  await page.keyboard.press("f");
  await page.keyboard.type("keep\n");
  await counted(page, "3 of 5 lines");
  await page.getByLabel("Search the log").fill("red");
  await counted(page, "1 of 2 lines · 2 hidden by the filter");
  await page.keyboard.press("Enter");
  await page.locator(".log").press("Control+a");
  await page.keyboard.press("y");
  await page.getByText("Copied 3 lines").waitFor();
  assert.equal(await clipboard(page), "keep red\nkeep blue\nkeep red");
});
