// The site as a host serves it: its size, its security policy, offline use and updates.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { clipboard, headlines, openExample, pageTest, paste, serveSite, settled, SITE, visit } from "./harness.js";

// The site misses its budgets (docs/hosting.md). These ceilings keep it from growing further.
const PERMALINK_CEILING = 662_000;
const SITE_CEILING = 2_555_000;
const gzipped = (files) => files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
const releaseOf = (folder) => readdirSync(folder).find((name) => name.startsWith("release-"));
const offlineReady = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

pageTest("a permalink shows without the worker, and the site has not grown", async ({ page, open, site, t }) => {
  await openExample(page);
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByRole("status").getByText(/copied/i).waitFor();
  const link = await clipboard(page);

  const reader = await open(null);
  const needed = [];
  await reader.context().route("**/*", (route) => {
    const url = route.request().url();
    if (url.includes("/worker")) return;
    needed.push(url);
    return route.continue();
  });
  await visit(reader, link);
  await reader.locator(".failure.open").getByText("attempt to subtract with overflow").first().waitFor();
  assert.deepEqual(needed.filter((url) => !url.startsWith(site.url)), []);

  const permalink = gzipped(needed.map((url) => path.join(SITE, url.slice(site.url.length) || "index.html")));
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const whole = gzipped(files.map((file) => path.join(file.parentPath, file.name)));
  t.diagnostic(`gzipped: a permalink needs ${permalink} bytes, and the site is ${whole}`);
  assert.ok(permalink <= PERMALINK_CEILING, `a permalink needs ${permalink} bytes`);
  assert.ok(whole <= SITE_CEILING, `the site is ${whole} bytes`);
});

pageTest("the security policy allows no inline or foreign script, and no eval", async ({ page, errors }) => {
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  assert.match(policy, /^default-src 'none'; script-src 'self' 'wasm-unsafe-eval';/);
  await assert.rejects(page.addScriptTag({ content: "document.title = 'ran'" }), /Content Security Policy/);
  assert.equal(await page.title(), "Faultline");
  errors.length = 0;
});

pageTest("after one visit it works with no server", async ({ open }) => {
  const site = await serveSite();
  const page = await open(site.url, { serviceWorkers: "allow" });
  await offlineReady(page).finally(site.close);
  await page.close();
  const offline = await page.context().newPage();
  await visit(offline, site.url);
  await openExample(offline);
  assert.equal((await headlines(offline)).length, 2);
});

pageTest("a new release replaces the stored one, mixes with none and loses nothing", async ({ open, t }) => {
  const [old, next] = [releaseOf(SITE), "release-0123456789ab"];
  const folder = mkdtempSync(path.join(tmpdir(), "faultline-site-"));
  t.after(() => rmSync(folder, { recursive: true }));
  cpSync(SITE, folder, { recursive: true });
  renameSync(path.join(folder, old), path.join(folder, next));
  for (const file of ["index.html", "service_worker.js"].map((name) => path.join(folder, name))) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(old, next));
  }
  const site = await serveSite();
  t.after(site.close);
  const oldTab = await open(site.url, { serviceWorkers: "allow" });
  await offlineReady(oldTab);
  await paste(oldTab, "src/a.c:1:1: error: unknown type name 'before'\n");

  site.folder = folder;
  await oldTab.evaluate(() => {
    globalThis.replaced = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", () => resolve()));
  });
  const newTab = await oldTab.context().newPage();
  await visit(newTab, site.url);
  await openExample(newTab);
  assert.ok(newTab.workers()[0].url().includes(next));
  await oldTab.evaluate(() => globalThis.replaced);

  // The server no longer has the old release, yet the old tab's next worker is of that one.
  await oldTab.workers()[0].evaluate(() => setTimeout(() => self.close()));
  await oldTab.getByRole("alert").getByText("has been restarted").waitFor();
  await settled(oldTab);
  assert.ok(oldTab.workers().at(-1).url().includes(old));
  assert.match((await headlines(oldTab)).join(), /before/);

  site.close();
  await oldTab.reload();
  await oldTab.locator(".failure.open").getByText("before").first().waitFor();
  assert.ok(oldTab.workers().at(-1).url().includes(next));
});

pageTest("a browser that lacks a feature is told which", async ({ open, site }) => {
  const page = await open(null);
  await page.addInitScript(() => (WebAssembly.validate = () => false));
  await page.goto(site.url);
  assert.match(await page.getByRole("alert").innerText(), /lacks WebAssembly SIMD.*Firefox 120/);
});

pageTest("with storage blocked, the main job still works", async ({ open, site }) => {
  const page = await open(null);
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
  });
  await visit(page, site.url);
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await openExample(page);
  assert.equal((await headlines(page)).length, 2);
});
