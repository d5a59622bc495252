// Nothing that the user did is lost: by a reload, a second input, a closed browser or a slip of the hand.
import assert from "node:assert/strict";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { chooseFiles, clipboard, eventually, headlines, listen, openExample, pageTest, paste, settled, visit } from "./harness.js";
import { logNames, zip } from "./mock-web.js";
import { KERNEL, LOCKED, REFUSED, TIMEOUT, job } from "./triage-logs.js";
import { goTo, row } from "./viewer-moves.js";

/** @import { Page } from "playwright-core" */

/** @param {Page | import("playwright-core").Locator} scope @param {string | RegExp} name */
const button = (scope, name) => scope.getByRole("button", { name, exact: true });
/** @param {Page} page @param {string} name */
const heading = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();
/** @param {string} name */
const failing = (name) => `preparing ${name}\nthe licence server said no\nsrc/${name}.c:3:5: error: use of undeclared identifier '${name}'\n`;

/** @param {Page} page */
async function reload(page) {
  await settled(page);
  await page.reload();
  await page.locator("header.top").waitFor();
  await settled(page);
}

/** @param {Page} page @param {string} name */
async function show(page, name) {
  await page.getByLabel("Log to show").selectOption({ index: (await logNames(page)).indexOf(name) });
}

/** @param {Page} page */
async function copyLink(page) {
  await button(page, "Copy link").click();
  await page.getByText("Copied the link").waitFor();
  return clipboard(page);
}

/** @param {import("node:test").TestContext} t @param {Record<string, string>} files */
async function folderOf(t, files) {
  const folder = await mkdtemp(path.join(tmpdir(), "faultline-"));
  t.after(() => rm(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), text);
  }
  return folder;
}

/** A server whose log can be taken down. @param {import("node:test").TestContext} t */
async function logServer(t) {
  const server = await listen((_, response) => {
    response.writeHead(state.isUp ? 200 : 503, { "access-control-allow-origin": "*" }).end(failing("remote"));
  });
  t.after(server.close);
  const state = { isUp: true, url: `${server.origin}/remote.log` };
  return state;
}

pageTest("a reload keeps the cause, baseline, masks, note, bookmarks, filters, selection and every log", async ({ page, t }) => {
  await paste(page, "Finished: SUCCESS\n");
  await button(page, "Use as baseline").click();
  await paste(page, (await logServer(t)).url);
  await paste(page, failing("alpha"));
  await row(page, 2).locator(".log-number").click();
  await button(page, "This is the cause").click();
  await page.locator(".detail").getByText("chosen by hand").waitFor();
  await goTo(page, 1);
  await page.keyboard.press("b");
  await page.keyboard.press("f");
  await page.keyboard.type("undeclared\n");
  await page.locator(".viewer-chip").waitFor();
  await button(page, "Share…").click();
  await page.getByLabel("Note for the reader").fill("Since Tuesday");
  await page.getByLabel("Mask more").fill("licence");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  const before = await headlines(page);

  await reload(page);
  assert.deepEqual([await headlines(page), before[0]], [before, "the licence server said no"]);
  assert.deepEqual(await logNames(page), ["Pasted log", "remote.log", "Pasted log (2)"]);
  await page.getByText("Against Pasted log: 3 new").waitFor();
  await page.locator('.log .bookmarked.selected[data-line="1"]').getByText("preparing alpha").waitFor();
  await page.locator(".viewer-chip", { hasText: "undeclared" }).waitFor();
  await button(page, "Share…").click();
  assert.equal(await page.getByLabel("Note for the reader").inputValue(), "Since Tuesday");
  await page.locator(".share-preview").getByText(/the \[masked\] server/).waitFor();
  assert.doesNotMatch(await page.locator(".share-preview").innerText(), /licence/);
});

pageTest("of two logs of one name, the one that was closed stays closed", async ({ page, t }) => {
  await paste(page, failing("alpha"));
  await paste(page, failing("beta"));
  const folder = await folderOf(t, { "a/build.log": failing("gamma"), "b/build.log": failing("delta") });
  await chooseFiles(page, ["a", "b"].map((name) => path.join(folder, name, "build.log")));
  await reload(page);
  for (const name of ["Pasted log", "build.log (2)"]) {
    await show(page, name);
    await button(page, "Close this log").click();
    await settled(page);
  }
  await reload(page);
  assert.deepEqual((await headlines(page)).map((headline) => headline.match(/'(\w+)'/)?.[1]), ["beta", "gamma"]);
});

pageTest("a file that is too large to keep has its place kept, and takes it again", async ({ page, t }) => {
  const folder = await folderOf(t, { "big.log": failing("big") + "ok\n".padStart(1024, ".").repeat(66 * 1024), "small.log": failing("small") });
  await chooseFiles(page, ["big.log", "small.log"].map((name) => path.join(folder, name)));
  await goTo(page, 2);
  await page.keyboard.press("b");
  await reload(page);
  await page.getByRole("alert").getByText("The browser did not keep big.log").waitFor();
  assert.deepEqual(await logNames(page), ["small.log"]);
  await chooseFiles(page, [path.join(folder, "big.log")]);
  await page.locator('.log .bookmarked[data-line="2"]').waitFor();
  assert.deepEqual([(await logNames(page)).sort(), await page.getByRole("alert").count()], [["big.log", "small.log"], 0]);
});

pageTest("an address whose server is down at a reload keeps its place", async ({ page, t }) => {
  const server = await logServer(t);
  await paste(page, server.url);
  await goTo(page, 2);
  await page.keyboard.press("b");
  server.isUp = false;
  await reload(page);
  await reload(page);
  server.isUp = true;
  await button(page.locator(".placeholder"), "Load it again").click();
  await page.locator('.log .bookmarked[data-line="2"]').waitFor();
});

pageTest("a link and a saved report open beside the reader's log and work", async ({ page, open }) => {
  const sender = await open();
  await paste(sender, failing("linked"));
  const link = await copyLink(sender);
  await button(sender, "Clear").click();
  await chooseFiles(sender, { "saved.log": failing("saved") });
  await button(sender, "Share…").click();
  const [download] = await Promise.all([sender.waitForEvent("download"), button(sender, "Save a Faultline file").click()]);
  const saved = { "report.faultline": await readFile(await download.path()) };

  await chooseFiles(page, { "own.log": failing("own") });
  await goTo(page, 2);
  await page.keyboard.press("b");
  await button(page, "Share…").click();
  await page.getByLabel("Note for the reader").fill("mine");
  await page.keyboard.press("Escape");
  for (let time = 0; time < 2; time++) {
    await paste(page, link);
    await chooseFiles(page, saved);
  }
  await reload(page);
  assert.deepEqual(await logNames(page), ["own.log", "Pasted log", "saved.log"]);
  await show(page, "own.log");
  await page.locator('.log .bookmarked[data-line="2"]').waitFor();
  await button(page, "Share…").click();
  assert.equal(await page.getByLabel("Note for the reader").inputValue(), "mine");
});

pageTest("a link that was closed does not come back from the address bar", async ({ page, open }) => {
  await paste(page, failing("linked"));
  const reader = await open(await copyLink(page));
  await button(reader, "Clear").click();
  await reload(reader);
  await reader.getByLabel("Log text").waitFor();
});

pageTest("the same file or example counts once, and the example stays out of the history", async ({ page }) => {
  await openExample(page);
  await button(page, "History").click();
  await heading(page, "0 failures from 0 logs");
  await page.keyboard.press("Escape");
  for (let time = 0; time < 2; time++) await chooseFiles(page, { "a.log": failing("alpha") });
  await page.getByText("open already").waitFor();
  assert.deepEqual(await logNames(page), ["example.log", "a.log"]);
  await page.keyboard.press("Control+z");
  await heading(page, "2 failures");
});

pageTest("closing one of two baseline logs keeps the other, and Undo and Redo walk each step", async ({ page }) => {
  await chooseFiles(page, { "a.log": job({ run: 1 }), "b.log": job({ run: 2 }), "red.log": job({ run: 3, failures: [TIMEOUT] }) });
  await show(page, "a.log");
  await button(page, "Use as baseline").dblclick();
  await page.getByText("Against a.log:").waitFor();
  await show(page, "b.log");
  await button(page, "Use as baseline").click();
  await page.getByText("Against 2 logs:").waitFor();
  await show(page, "a.log");
  await button(page, "Close this log").click();
  await page.getByText("Against b.log:").waitFor();
  await button(page, "Undo").click();
  await page.getByText("Against 2 logs:").waitFor();
  await button(page, "Undo: change the baseline").click();
  await page.getByText("Against a.log:").waitFor();
  await page.keyboard.press("Control+Shift+z");
  await page.getByText("Against 2 logs:").waitFor();
});

const THREE = { "a.log": job({ run: 1, failures: [TIMEOUT] }), "b.log": job({ run: 4, failures: [REFUSED] }), "c.log": job({ run: 5, failures: [KERNEL] }) };

/** @param {Page} page */
async function mergeWithAnother(page) {
  await button(page, "Merge with…").click();
  await page.locator(".pick").first().click();
  await settled(page);
}

pageTest("a double click undoes one merge, and an exported history holds the other", async ({ page }) => {
  await chooseFiles(page, THREE);
  await mergeWithAnother(page);
  await mergeWithAnother(page);
  await heading(page, "1 failure in 3 logs");
  await button(page, "Undo merge").dblclick({ delay: 100 });
  await settled(page);
  await heading(page, "2 failures in 3 logs");

  await button(page, "History").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  await button(page, "Erase…").click();
  await button(page, "Erase all").click();
  await page.locator(".findings-head", { hasText: "3 failures" }).waitFor();
  await page.getByLabel("Import").setInputFiles(await download.path());
  await page.locator(".findings-head", { hasText: "2 failures" }).waitFor();
});

pageTest("Undo merge in a received link leaves the reader's own merge", async ({ page, context, site }) => {
  await chooseFiles(page, THREE);
  await mergeWithAnother(page);
  const [link, tab] = [await copyLink(page), await context.newPage()];
  await visit(tab, link);
  await button(tab, "Undo merge").click();
  await heading(tab, "3 failures in 3 logs");
  await visit(tab, `${site.url}?later`);
  await chooseFiles(tab, THREE);
  await heading(tab, "2 failures in 3 logs");
});

pageTest("a rule keeps its title through a second draft, comes back by Undo, and shows in a second tab, as does an erase", async ({ page, context, site }) => {
  const other = await context.newPage();
  await visit(other, site.url);
  await paste(page, job({ run: 1, failures: [LOCKED] }));
  await paste(other, job({ run: 2, failures: [LOCKED] }));
  await other.locator(".detail").getByText("seen 1 time before").waitFor();
  await button(page, "Make a rule").click();
  await page.getByLabel("Title").fill("Locked tiles");
  await page.getByLabel("Issue’s address").fill("https://example.org/7");
  await button(page, "Save as a known issue").click();
  const link = other.getByRole("link", { name: "Locked tiles" });
  await link.waitFor();

  await button(page, "Make a rule").click();
  assert.equal(await page.getByLabel("Title").inputValue(), "Locked tiles");
  await button(page, "Save as a known issue").click();
  await button(page, "Known issues").click();
  await button(page, "Remove Locked tiles").click();
  await link.waitFor({ state: "detached" });
  await button(page.getByRole("dialog"), "Undo").click();
  assert.equal(await link.getAttribute("href"), "https://example.org/7");
  await page.keyboard.press("Escape");

  await button(page, "History").click();
  await button(page, "Erase…").click();
  await button(page, "Erase all").click();
  await other.locator(".detail").getByText("seen 1 time before").waitFor({ state: "detached" });
});

/** The keys under which the browser holds files. @param {Page} page @returns {Promise<string[]>} */
function storedFiles(page) {
  return page.evaluate(async () => {
    /** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("faultline-tabs"));
    return (await done(database.transaction("inputs").objectStore("inputs").getAllKeys())).map(String);
  });
}

pageTest("a later visit offers to resume, or to forget", async ({ page, context, site }) => {
  await chooseFiles(page, { "a.log": failing("alpha"), "b.log": failing("beta") });
  await page.keyboard.press("d");
  await page.close();
  const later = await context.newPage();
  await visit(later, site.url);
  assert.match(await later.locator(".earlier").innerText(), /2 logs, .*a\.log/s);
  await button(later, "Resume").click();
  await later.locator(".queue .failure", { hasText: "alpha" }).getByText("done").waitFor();

  await visit(later, `${site.url}?again`);
  assert.equal((await storedFiles(later)).length, 1);
  await button(later, "Forget these logs").click();
  await eventually(async () => assert.deepEqual([await storedFiles(later), await later.evaluate(() => localStorage.length)], [[], 0]));
});

pageTest("a tab of release 1 is reloaded with its files and addresses, and without what it had closed", async ({ page, t }) => {
  await paste(page, "so that the database is there");
  await button(page, "Clear").click();
  const archive = [...zip({ "a.log": failing("a"), "b.log": failing("b") })];
  await page.evaluate(
    async ({ archive, pasted, url }) => {
      const files = [new File([pasted], "Pasted log"), new File([new Uint8Array(archive)], "logs.zip")];
      const opening = indexedDB.open("faultline-tabs", 1);
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const writing = opening.result.transaction("inputs", "readwrite");
      writing.objectStore("inputs").put([Date.now(), ...files, `${archive.length} logs.zip\n0`], "4601");
      await new Promise((resolve) => (writing.oncomplete = resolve));
      sessionStorage.clear();
      sessionStorage.setItem("faultline.tab", "4601");
      sessionStorage.setItem("faultline.addresses", `${url}\n`);
    },
    { archive, pasted: failing("pasted"), url: (await logServer(t)).url },
  );
  for (let time = 0; time < 2; time++) {
    await reload(page);
    assert.deepEqual(await logNames(page), ["remote.log", "Pasted log", "logs.zip/b.log"]);
  }
});

pageTest("with all storage refused, as in some private windows, a log is still analysed and shared", async ({ open, site }) => {
  const page = await open(null);
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: refuse });
  });
  await page.context().route("**/worker_loader.js", async (route) => {
    const response = await route.fetch();
    const refusal = 'IDBFactory.prototype.open = () => { throw new DOMException("denied", "SecurityError"); };\n';
    await route.fulfill({ response, body: refusal + (await response.text()) });
  });
  await visit(page, site.url);
  await paste(page, failing("alpha"));
  await page.locator(".triage-bar").getByText("storage is blocked").waitFor();
  await button(page, "Clear").click();
  await button(page, "Undo").click();
  await settled(page);
  await (await open(await copyLink(page))).locator(".detail .headline", { hasText: "alpha" }).waitFor();
});

pageTest("after each of many random actions, a reload shows the same page", async ({ page }) => {
  let seed = 20261227;
  /** @param {number} below */
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const failures = [TIMEOUT, LOCKED, KERNEL, REFUSED];
  let run = 0;
  const add = () => paste(page, job({ run: ++run, failures: [failures[random(4)], failures[random(4)]] }));
  /** @param {string | RegExp} name */
  const press = async (name) => {
    for (const found of (await button(page, name).all()).slice(0, 1)) await found.click();
  };
  const actions = [
    add,
    add,
    () => press("Close this log"),
    () => press(/^(Use|Stop using) as baseline$/),
    () => press("Split off this log"),
    () => page.keyboard.press("drxj"[random(4)]),
    () => goTo(page, `${15 + random(5)}-20`),
    () => goTo(page, 3 + random(9)).then(() => page.keyboard.press("b")),
    () => goTo(page, 5).then(() => press("This is the cause")).then(() => page.locator(".viewer-selection").waitFor({ state: "detached" })),
    () => press(["By job", "By failure"][random(2)]),
    () => add().then(() => page.keyboard.press("Control+z")),
  ];
  const look = async () => ({
    workspace: await page.evaluate(() => sessionStorage.getItem("faultline.workspace")),
    rows: await page.locator(".queue :is(.lead, .headline), .detail .headline, .baseline-summary, .viewer-selection .viewer-count").allTextContents(),
    log: await page.locator("span.log-name, .log-name option:checked").allTextContents(),
  });
  for (let step = 0; step < 24; step++) {
    await ((await logNames(page)).length < 2 ? add() : actions[random(actions.length)]());
    await settled(page);
    await page.locator(".viewer").waitFor();
    const before = await look();
    await reload(page);
    await eventually(async () => assert.deepEqual(await look(), before));
  }
});
