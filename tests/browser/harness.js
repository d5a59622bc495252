// What every browser test needs: the built site on a loopback server, Chromium, and the user's basic moves.
//
//   FAULTLINE_SITE     the built site (default: dist/)
//   FAULTLINE_COMMAND  the built command (default: target/release/faultline)
//   CHROMIUM           the browser (default: found on PATH)
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = path.resolve(process.env.FAULTLINE_SITE ?? path.join(ROOT, "dist"));
export const COMMAND = process.env.FAULTLINE_COMMAND ?? path.join(ROOT, "target/release/faultline");
const SUB_PATH = "/tools/faultline/";
const PATIENCE_MS = 60_000;
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export function findProgram(variable, ...names) {
  const folders = process.env.PATH.split(path.delimiter);
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((it) => path.join(it, name))).find(existsSync);
  assert.ok(found, `Install ${names[0]}, or set ${variable} to its path`);
  return found;
}

/** Starts an HTTP server on a free loopback port. */
export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** A plain static server with the site under a sub-path. Set `folder` on the result to deploy another. */
export async function serveSite(folder = SITE) {
  assert.ok(existsSync(path.join(folder, "index.html")), `No site in ${folder}: run scripts/build`);
  const server = await listen(async (request, response) => {
    const { pathname } = new URL(request.url, "http://site");
    const file = path.join(site.folder, pathname.slice(SUB_PATH.length) || "index.html");
    const body = pathname.startsWith(SUB_PATH) && (await readFile(file).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(file)] ?? "text/plain" });
    response.end(body || "Not found");
  });
  const site = { ...server, folder, url: server.origin + SUB_PATH };
  return site;
}

export function launch(args = []) {
  return chromium.launch({ executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome"), args });
}

let shared;

/**
 * A test with the page open in a fresh profile. It fails on an uncaught error or a breach of the security policy.
 * `body` gets `{ page, context, site, errors, open, t }`; `open(url, options)` opens another fresh profile.
 * `options` are Playwright's for a context.
 */
export function pageTest(name, body, options = {}) {
  if (!shared) {
    shared = Promise.all([launch(), serveSite()]);
    after(async () => {
      const [browser, site] = await shared;
      site.close();
      await browser.close();
    });
  }
  test(name, { timeout: 10 * PATIENCE_MS }, async (t) => {
    const [browser, site] = await shared;
    const errors = [];
    async function open(url = site.url, contextOptions = options) {
      const context = await browser.newContext({
        permissions: ["clipboard-read", "clipboard-write"],
        serviceWorkers: "block",
        viewport: { width: 1280, height: 800 },
        ...contextOptions,
      });
      t.after(() => context.close());
      context.setDefaultTimeout(PATIENCE_MS);
      context.on("weberror", (error) => errors.push(String(error.error().stack ?? error.error())));
      context.on("console", (message) => {
        if (/Content Security Policy|panicked/.test(message.text())) errors.push(message.text());
      });
      const page = await context.newPage();
      if (url) await visit(page, url);
      return page;
    }
    const page = await open();
    try {
      await body({ page, context: page.context(), site, errors, open, t });
    } finally {
      errors.forEach((error) => t.diagnostic(error));
    }
    assert.deepEqual(errors, []);
  });
}

export async function visit(page, url) {
  await page.goto(url);
  await page.locator("header.top").waitFor();
}

/** Runs `check` until it throws no more, for what a locator cannot wait for. Returns its result. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await pause(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits for the final report. */
export function settled(page) {
  return page.locator('main[aria-busy="false"]').waitFor();
}

/** Pastes on the page, outside any field, and does not wait. */
export function startPaste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

export async function paste(page, text) {
  await startPaste(page, text);
  await settled(page);
}

/** `files` is a list of paths, or an object from names to contents. */
export async function chooseFiles(page, files, { wait = true } = {}) {
  const inMemory = ([name, content]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  await page.locator("input[type=file][multiple]").setInputFiles(Array.isArray(files) ? files : Object.entries(files).map(inMemory));
  if (wait) await settled(page);
}

export async function openExample(page) {
  await page.getByRole("button", { name: "Try an example" }).click();
  await page.locator(".failure.open").waitFor();
  await settled(page);
}

/** The headlines in the list of failures, in order. */
export function headlines(page) {
  return page.locator(".findings > .failures .headline").allTextContents();
}

export function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}

/** The text of a log in tests/fixtures/logs. */
export function fixture(name) {
  return readFile(path.join(ROOT, "tests/fixtures/logs", name), "utf8");
}
