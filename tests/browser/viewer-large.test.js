// The viewer on a log of a million lines, which is taller than an element can be.
import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { gzipSync } from "node:zlib";
import { chooseFiles, clipboard, headlines, listen, pageTest, settled, startPaste } from "./harness.js";
import { assertInSight, button, counted, goTo, onScreen, row, scrollBy, scrollTo } from "./viewer-moves.js";

const LINES = 1_000_000;
const FAILURE = "src/pump.c:7:1: error: expected ';' before 'return'";

function shown(line) {
  if (line === LINES) return FAILURE;
  return `item ${line} ${line % 1000 === 0 ? "milestone" : "done"}${line % 97 === 0 ? " long".repeat(60) : ""}`;
}

const text = Array.from({ length: LINES }, (_, index) => `03:04:05 ${shown(index + 1)}\n`).join("");
const folder = await mkdtemp(path.join(tmpdir(), "faultline-"));
const file = path.join(folder, "million.log");
await writeFile(file, text);
after(() => rm(folder, { recursive: true }));

/** The screen is full of lines that follow one another, each with its own text. */
async function assertWhole(page) {
  const rows = await onScreen(page);
  assert.deepEqual(
    rows.map((row) => row.text),
    rows.map((_, index) => shown(rows[0].line + index)),
  );
  assert.ok(rows[0].top <= 0 && rows.length > 20, JSON.stringify(rows));
  return rows;
}

async function assertScrollsTruly(page, pixels) {
  const before = await assertWhole(page);
  await scrollBy(page, pixels);
  const moved = await assertWhole(page);
  const both = before.find(({ line }) => moved.some((row) => row.line === line));
  assert.equal(moved.find((row) => row.line === both.line).top, both.top - pixels);
}

pageTest("scrolls to any of a million lines", async ({ page, t }) => {
  await chooseFiles(page, [file]);

  await t.test("opens on the failure in the last line", async () => {
    assert.match((await headlines(page))[0], /expected ';'/);
    await assertInSight(page, LINES);
    assert.equal(await page.locator(".log .cause .log-text").textContent(), FAILURE);
  });

  for (const wrap of [false, true]) {
    await t.test(`the scrollbar spans the log and the wheel moves it pixel for pixel, wrap ${wrap}`, async () => {
      if (wrap) await button(page, "Wrap").click();
      await scrollTo(page, 0.5);
      assert.ok(Math.abs((await assertWhole(page))[0].line - LINES / 2) < 2000);
      for (const pixels of [130, 400, 400, 400, 400, -7, -400]) await assertScrollsTruly(page, pixels);
      await scrollTo(page, 1);
      assert.equal((await assertWhole(page)).at(-1).line, LINES);
      await assertScrollsTruly(page, -300);
      await goTo(page, 150);
      await assertInSight(page, 150);
      while ((await assertWhole(page))[0].line > 25) await assertScrollsTruly(page, -400);
      await scrollTo(page, 0);
      assert.deepEqual((await assertWhole(page))[0], { line: 1, text: shown(1), top: 0 });
      assert.ok((await page.locator(".log-line").count()) < 200);
    });
  }

  await t.test("the scrollbar keeps its length through a drag, or its thumb would lag", async () => {
    const heights = new Set();
    for (const share of [0.2, 0.4, 0.6, 0.8]) {
      await scrollTo(page, share);
      await assertWhole(page);
      heights.add(await page.locator(".log").evaluate((log) => log.scrollHeight));
    }
    assert.equal(heights.size, 1);
  });

  await t.test("the text stays still when the scrollbar catches up with a long scroll", async () => {
    await goTo(page, "654,321");
    await assertInSight(page, 654_321);
    const before = await assertWhole(page);
    await page.waitForFunction(() => {
      const { scrollTop, scrollHeight } = document.querySelector(".log");
      return Math.abs(scrollTop / scrollHeight - 0.654) < 0.005;
    });
    assert.deepEqual(await assertWhole(page), before);
  });

  await t.test("selected text is copied whole though its start has scrolled away", async () => {
    await goTo(page, 5000);
    await assertInSight(page, 5000);
    await row(page, 5000).locator(".log-text").dblclick({ position: { x: 5, y: 5 } });
    await goTo(page, 5400);
    await assertInSight(page, 5400);
    await row(page, 5400).locator(".log-text").dblclick({ position: { x: 5, y: 5 } });
    for (let turn = 0; turn < 4; turn++) await scrollBy(page, 1000).then(() => onScreen(page));
    const { line } = (await onScreen(page))[5];
    await row(page, line).locator(".log-text").click({ modifiers: ["Shift"], position: { x: 30, y: 5 } });
    await page.keyboard.press("Control+c");
    await page.getByText(`Copied ${line - 5399} lines`).waitFor();
    assert.equal(await clipboard(page), Array.from({ length: line - 5399 }, (_, index) => shown(5400 + index)).join("\n"));
  });
});

pageTest("searches and filters a million lines", async ({ page, t }) => {
  await chooseFiles(page, [file]);
  const search = page.getByLabel("Search the log");

  await t.test("counts the matches and walks them", async () => {
    await goTo(page, 499_990);
    await assertInSight(page, 499_990);
    await page.keyboard.press("/");
    // In one piece: a pause between keys starts a search for "MI", which has the same count.
    await page.keyboard.insertText("MILESTONE");
    await counted(page, "500 of 999 lines");
    await assertInSight(page, 500_000);
    assert.equal(await row(page, 500_000).locator("mark").textContent(), "milestone");
    await page.keyboard.press("Enter");
    await assertInSight(page, 501_000);
    await page.locator(".log").press("p");
    await page.keyboard.press("p");
    await counted(page, "499 of 999 lines");
    assert.ok((await page.locator(".log-strip .matches").getAttribute("d")).split("M").length > 390);
    await button(page, "Match case").click();
    await counted(page, "No matches");
  });

  await t.test("takes a regular expression, and explains a bad one", async () => {
    await button(page, "Regular expression").click();
    await search.fill("^item (7+) ");
    await counted(page, "6 of 6 lines");
    await assertInSight(page, 777_777);
    await search.fill("^item (7+ ");
    assert.match(await page.locator(".viewer [role=alert]").textContent(), /unclosed group at character 7/);
    await search.press("Escape");
    await page.locator(".viewer [role=alert]").waitFor({ state: "detached" });
  });

  await t.test("folds what a filter hides into counted rows", async () => {
    const texts = async (count) => (await onScreen(page)).slice(0, count).map((row) => row.text.replace(/ hidden.*/, " hidden"));
    await page.keyboard.press("Escape");
    await page.keyboard.press("f");
    await page.keyboard.type("milestone\n");
    await counted(page, "999 of 1,000,000 lines");
    await scrollTo(page, 0);
    assert.deepEqual(await texts(3), ["999 lines hidden", shown(1000), "999 lines hidden"]);

    await page.getByLabel("Filter lines", { exact: true }).fill("item 1000 ");
    await button(page, "Exclude").click();
    await counted(page, "998 of 1,000,000 lines");
    await page.getByLabel("Context").fill("1");
    await row(page, 2001).waitFor();
    assert.deepEqual(await texts(5), ["1,998 lines hidden", shown(1999), shown(2000), shown(2001), "997 lines hidden"]);

    await button(page, "Show first 10").first().click();
    assert.deepEqual((await texts(11)).slice(9), [shown(10), "1,988 lines hidden"]);
    await counted(page, "998 of 1,000,000 lines");
    await scrollTo(page, 1);
    assert.equal((await onScreen(page)).at(-1).text, FAILURE, "no filter hides the chosen failure");
    await button(page, "Remove all").click();
    await assertWhole(page);
  });
});

pageTest("a search can be stopped, and continued", async ({ page }) => {
  await chooseFiles(page, [file]);
  await onScreen(page);
  // Holds back all but the first question, so that the search is under way however fast the machine is.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    const held = [];
    Worker.prototype.postMessage = function (...message) {
      if (document.querySelector(".log-strip .matches").getAttribute("d")) held.push(() => post.apply(this, message));
      else post.apply(this, message);
    };
    window.release = () => {
      Worker.prototype.postMessage = post;
      held.forEach((send) => send());
    };
  });
  await page.getByLabel("Search the log").fill("milestone");
  await button(page, "Stop").click();
  await page.evaluate(() => window.release());
  const stopped = await page.getByText(/stopped at \d+%/).textContent();
  await scrollTo(page, 0.3);
  await assertWhole(page);
  assert.equal(await page.getByText(/stopped at/).textContent(), stopped);
  await button(page, "Continue").click();
  await page.getByText(/ 999 lines$/).waitFor();
});

pageTest("the first lines show while the rest streams in, and Cancel keeps them", async ({ page, t }) => {
  const half = text.slice(0, text.indexOf("03:04:05 item 500001 "));
  let hungUp;
  const server = await listen((_, response) => {
    hungUp = new Promise((resolve) => response.on("close", resolve));
    response.writeHead(200, { "access-control-allow-origin": "*", "content-length": text.length });
    response.write(half);
  });
  t.after(server.close);
  await startPaste(page, `${server.origin}/million.log`);
  await assertInSight(page, 1);
  await page.getByLabel("Search the log").fill("item 499000 ");
  await assertInSight(page, 499_000);
  assert.equal(await page.locator("main").getAttribute("aria-busy"), "true");

  await page.getByRole("button", { name: "Cancel" }).click();
  await settled(page);
  await hungUp;
  await scrollTo(page, 1);
  const { line } = (await onScreen(page)).at(-1);
  assert.ok(line >= 499_000 && line <= 500_000, `ends at ${line}`);
});

pageTest("reads lines back from a compressed log", async ({ page }) => {
  await chooseFiles(page, { "million.log.gz": gzipSync(text, { level: 1 }) });
  await goTo(page, 765_432);
  await assertInSight(page, 765_432);
  await assertWhole(page);
});
