// The main job: give a log, see what failed, and find your way around it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { chooseFiles, clipboard, COMMAND, eventually, headlines, listen, openExample, pageTest, paste, ROOT, settled, startPaste, visit } from "./harness.js";
import { assertInSight, onScreen } from "./viewer-moves.js";

const EXAMPLE = await readFile(path.join(ROOT, "public/example.log"), "utf8");
const compilerError = (name) => `src/${name}.c:12:5: error: use of undeclared identifier '${name}'\n`;
const card = (page) => page.locator(".failure.open").first();
const fact = (page, name) => card(page).locator(`dt:text-is("${name}") + dd`);

pageTest("the example shows one cause behind five tests, a wrong value and a flaky test", async ({ page }) => {
  await openExample(page);
  const [first, second, ...others] = await headlines(page);
  assert.match(first, /attempt to subtract with overflow/);
  assert.match(second, /VAT on 19\.50|reduced_rate_rounds_half_up/);
  assert.deepEqual(others, []);
  assert.match(await card(page).locator(".failure-meta").innerText(), /5 occurrences · 5 tests/);
  assert.equal(await fact(page, "Location").innerText(), "src/money.rs:13:24");
  assert.match(await page.title(), /attempt to subtract with overflow/);

  const runtimeFrame = card(page).getByText("core::panicking::panic_fmt").first();
  assert.equal(await runtimeFrame.isVisible(), false);
  await card(page).locator(".noise-fold summary").first().click();
  assert.equal(await runtimeFrame.isVisible(), true);

  await card(page).getByText("Why this group").click();
  assert.match(await card(page).locator(".why[open]").innerText(), /allocate|money\.rs/);
  await card(page).getByRole("button", { name: "Copy the fingerprint" }).click();
  await page.getByText("Copied the fingerprint").waitFor();
  assert.match(await clipboard(page), /^\d+-[0-9a-f]{16}$/);

  await page.keyboard.press("j");
  assert.deepEqual((await card(page).locator(".value").allTextContents()).sort(), ["136", "137"]);

  await page.getByText("1 tolerated").click();
  assert.match(await page.locator(".tolerated .failure").innerText(), /flaky: passed on retry/);
});

pageTest("choosing an occurrence scrolls the log to it", async ({ page }) => {
  await openExample(page);
  const log = page.getByRole("region", { name: "Log", exact: true });
  await log.getByText(/credit_note_keeps_total' \(\d+\) panicked/).waitFor();
  await card(page).locator(".chip:not(.copy)").last().click();
  await log.getByText(/voucher_with_shipping' \(\d+\) panicked/).waitFor();
  assert.equal(await card(page).locator(".chip:not(.copy)").last().getAttribute("aria-current"), "true");
});

pageTest("a stack that is longer than the evidence leads on to the log", async ({ page }) => {
  const frames = Array.from({ length: 300 }, (_, at) => `   at Shop.Step${at}.Run() in /src/Step${at}.cs:line 9`);
  await paste(page, ["Unhandled exception. System.InvalidOperationException: closed", ...frames].join("\n"));
  await assertInSight(page, 1);
  assert.ok((await onScreen(page)).every(({ line }) => line < 45));
  await card(page).getByText("26 more lines of the stack").waitFor();
  const rest = page.getByRole("button", { name: "The stack goes on for 268 lines in the log" });
  await rest.click();
  await assertInSight(page, 45);

  await page.setViewportSize({ width: 360, height: 640 });
  await rest.click();
  await eventually(async () => assert.ok((await page.locator(".log-side").boundingBox()).y < 320));
});

pageTest("the list grows while its log loads", async ({ page, t }) => {
  const errors = Array.from({ length: 30 }, (_, at) => compilerError(`${"abcde"[at % 5]}${"uvwxyz"[at % 6]}`));
  let end;
  const server = await listen((_, response) => {
    response.writeHead(200, { "access-control-allow-origin": "*" });
    response.write(errors.slice(0, 12).join("") + "still going\n".repeat(60_000));
    end = () => response.end(errors.slice(12).join(""));
  });
  t.after(server.close);
  await startPaste(page, `${server.origin}/job.log`);
  await page.getByText("12 failures so far").waitFor();
  assert.equal((await headlines(page)).length, 12);
  end();
  await settled(page);
  assert.equal((await headlines(page)).length, 30);
});

pageTest("every fixture gives the command's groups and fingerprints", async ({ page }) => {
  const folder = path.join(ROOT, "tests/fixtures/logs");
  const files = readdirSync(folder).map((name) => path.join(folder, name));
  const { groups } = JSON.parse(execFileSync(COMMAND, ["--json", ...files], { maxBuffer: 1 << 28 }));
  await chooseFiles(page, files);
  // The keys walk every row, however few are drawn. A roll-up is opened on the way.
  const seen = [];
  while (seen.length < groups.length) {
    for (const rollUp of await page.locator('.queue [aria-current][aria-expanded="false"]').all()) await rollUp.click();
    seen.push(await card(page).evaluate((card) => [".headline", ".copyable:last-of-type"].map((part) => [...card.querySelectorAll(part)].at(-1).textContent)));
    await page.keyboard.press("j");
  }
  const expected = groups.map((group) => [group.headline, group.fingerprint]);
  assert.deepEqual(seen.toSorted(), expected.toSorted());
  assert.deepEqual(seen[0], expected[0]);
});

pageTest("a real paste in the box is analysed, and one in another field is not", async ({ page }) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), compilerError("alpha") + "make: *** [all] Error 1\n");
  await page.getByLabel("Log text").press("ControlOrMeta+V");
  await card(page).waitFor();
  await paste(page, compilerError("beta"));
  await page.evaluate(() => navigator.clipboard.writeText("alpha"));
  await page.getByLabel("Filter failures").press("ControlOrMeta+V");
  await page.locator(".queue .headline", { hasText: "beta" }).waitFor({ state: "detached" });
  assert.match(await page.locator(".findings-head h2").innerText(), /2 failures in 2 logs/);
});

pageTest("typed text and dropped files are analysed, and each new log's failure opens", async ({ page }) => {
  await page.getByLabel("Log text").fill(compilerError("alpha"));
  await page.getByRole("button", { name: "Analyse" }).click();
  await card(page).getByText("alpha").first().waitFor();
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.log"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, compilerError("beta"));
  await card(page).getByText("beta").first().waitFor();
  assert.equal((await headlines(page)).length, 2);
});

pageTest("an input that ends first does not keep a later one's failure from opening", async ({ page, t }) => {
  const waiting = {};
  const server = await listen((request, response) => (waiting[request.url] = response));
  t.after(server.close);
  const names = ["alpha", "beta"];
  for (const name of names) await startPaste(page, `${server.origin}/${name}.log`);
  for (const name of names) {
    const response = await eventually(() => waiting[`/${name}.log`] ?? assert.fail(`${name} was not asked for`));
    response.writeHead(200, { "access-control-allow-origin": "*" }).end(compilerError(name));
    await card(page).locator(".headline", { hasText: name }).waitFor();
  }
});

for (const file of ["page_bg.wasm", "worker_bg.wasm"]) {
  pageTest(`a paste waits for ${file}`, async ({ open, site }) => {
    const page = await open(null);
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.context().route(`**/${file}*`, (route) => held.then(() => route.continue()));
    await page.goto(site.url);
    const pasted = paste(page, compilerError("early"));
    await page.locator('main[aria-busy="true"]').waitFor();
    release();
    await pasted;
    assert.match((await headlines(page)).join(), /early/);
  });
}

pageTest("an empty paste is explained, and what was loaded stays", async ({ page }) => {
  await paste(page, EXAMPLE);
  await paste(page, " \n");
  assert.match(await page.getByRole("alert").innerText(), /The paste was empty/);
  assert.equal((await headlines(page)).length, 2);
});

pageTest("with nothing found, it gives the log's verdict and its end", async ({ page }) => {
  await paste(page, "Started by timer\nAll 12 pages were built\nFinished: SUCCESS\n");
  const text = await page.locator(".nothing-found").innerText();
  assert.match(text, /No failures found[^]*the job passed[^]*All 12 pages were built/);
});

pageTest("log text is never markup", async ({ page }) => {
  await paste(page, "src/a.c:1:1: error: <img src=x><b>bold</b>\n");
  assert.match((await headlines(page))[0], /<img src=x><b>bold<\/b>/);
  assert.equal(await page.locator("main img, .findings b").count(), 0);
});

pageTest("a reload brings back what was pasted, and Clear can be undone", async ({ page, site }) => {
  await paste(page, compilerError("alpha"));
  await paste(page, compilerError("beta"));
  const before = await headlines(page);
  await page.reload();
  await card(page).waitFor();
  await settled(page);
  assert.deepEqual(await headlines(page), before);

  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await page.getByLabel("Log text").waitFor();
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await settled(page);
  assert.deepEqual(await headlines(page), before);

  await visit(page, `${site.url}?a-fresh-visit`);
  await settled(page);
  assert.deepEqual(await headlines(page), []);
});

pageTest("a log that was closed stays closed after a reload", async ({ page }) => {
  await chooseFiles(page, { "a.log": compilerError("alpha"), "b.log": compilerError("beta") });
  await page.getByRole("button", { name: "Close this log" }).click();
  await page.getByRole("heading", { name: "1 failure", exact: true }).waitFor();
  await settled(page);
  await page.reload();
  await card(page).waitFor();
  await settled(page);
  assert.match((await headlines(page)).join("\n"), /^.*beta.*$/);
});

pageTest("the list filters by kind and text, and j and k walk what is left", async ({ page }) => {
  await chooseFiles(page, { "example.log": EXAMPLE, "a.log": compilerError("alpha"), "b.log": compilerError("beta") });
  await page.getByLabel("Kind of failure").selectOption("build");
  assert.equal((await headlines(page)).length, 2);
  await page.locator(".failure-head").first().click();
  for (const [key, name] of [["j", /beta/], ["j", /beta/], ["k", /alpha/]]) {
    await page.keyboard.press(key);
    assert.match(await card(page).locator(".headline").innerText(), name);
  }
  await page.getByLabel("Filter failures").fill("PARTIAL_refund");
  await page.getByText("The filter hides every failure.").waitFor();
  await page.getByLabel("Kind of failure").selectOption("");
  assert.match((await headlines(page)).join("\n"), /^.*subtract with overflow.*$/);
});

pageTest("j leaves the focus where the next key puts it", async ({ page }) => {
  await openExample(page);
  const focused = await page.evaluate(async () => {
    const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise(requestAnimationFrame);
    press("j");
    await new Promise((resolve) => setTimeout(resolve));
    press("/");
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    return document.activeElement.id;
  });
  assert.equal(focused, "search");
});

pageTest("? lists the keys, and Escape gives the focus back", async ({ page }) => {
  const button = page.getByRole("button", { name: "Try an example" });
  await button.focus();
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Next and previous failure").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await button.evaluate((element) => element === document.activeElement), true);
});

pageTest(
  "the theme follows the system until it is switched, and is remembered",
  async ({ page }) => {
    const isDark = () => page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128);
    assert.equal(await isDark(), true);
    await page.getByRole("button", { name: "Switch between light and dark" }).click();
    assert.equal(await isDark(), false);
    await page.reload();
    assert.equal(await isDark(), false);
  },
  { colorScheme: "dark" },
);

pageTest("lines that the user marks as the cause become the first failure", async ({ page }) => {
  await paste(page, `preparing\nthe licence server said no\n${compilerError("alpha")}`);
  await page.locator('.log [data-line="2"]:not(.parked) .log-number').click();
  await page.getByRole("button", { name: "This is the cause" }).click();
  await card(page).getByText("chosen by hand").waitFor();
  assert.match((await headlines(page)).join("\n"), /^the licence server said no\n.*alpha/);
  assert.match(await fact(page, "Fingerprint").innerText(), /^\d+-[0-9a-f]{16}$/);
});
