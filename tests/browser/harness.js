// What every browser test needs: the built site on a loopback server, Chromium, and the user's basic moves.
//
//   FAULTLINE_SITE     the built site (default: dist/)
//   FAULTLINE_COMMAND  the built command (default: target/release/faultline)
//   CHROMIUM           the browser (default: found on PATH)
//   FAULTLINE_PATIENCE_MS  how long a test waits for anything (default: 60000)
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContext, BrowserContextOptions, Page } from "playwright-core" */
/** @typedef {{ origin: string, close: () => void, folder: string, url: string }} Site */
/**
 * @typedef {object} Session
 * @property {Page} page
 * @property {BrowserContext} context
 * @property {Site} site
 * @property {string[]} errors
 * @property {(url?: string | null, options?: BrowserContextOptions) => Promise<Page>} open Opens another fresh profile.
 * @property {import("node:test").TestContext} t
 */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SITE = path.resolve(process.env.FAULTLINE_SITE ?? path.join(ROOT, "dist"));
export const COMMAND = process.env.FAULTLINE_COMMAND ?? path.join(ROOT, "target/release/faultline");
const SUB_PATH = "/tools/faultline/";
const PATIENCE_MS = Number(process.env.FAULTLINE_PATIENCE_MS ?? 60_000);
/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @param {string} variable @param {string[]} names */
export function findProgram(variable, ...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = process.env[variable] ?? names.flatMap((name) => folders.map((it) => path.join(it, name))).find(existsSync);
  assert.ok(found, `Install ${names[0]}, or set ${variable} to its path`);
  return found;
}

/** Starts an HTTP server on a free loopback port. @param {import("node:http").RequestListener} handler */
export async function listen(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close };
}

/** A plain static server with the site under a sub-path. Set `folder` on the result to deploy another. */
export async function serveSite(folder = SITE) {
  assert.ok(existsSync(path.join(folder, "index.html")), `No site in ${folder}: run scripts/build`);
  const server = await listen(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://site");
    const file = path.join(site.folder, pathname.slice(SUB_PATH.length) || "index.html");
    const body = pathname.startsWith(SUB_PATH) && (await readFile(file).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(file)] ?? "text/plain" });
    response.end(body || "Not found");
  });
  /** @type {Site} */
  const site = { ...server, folder, url: server.origin + SUB_PATH };
  return site;
}

/** @param {string[]} args */
export function launch(args = []) {
  return chromium.launch({ executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome"), args });
}

/** @type {Promise<[Browser, Site]>} */
let shared;

/**
 * A test with the page open in a fresh profile. It fails on an uncaught error or a breach of the security policy.
 * @param {string} name @param {(session: Session) => Promise<void>} body @param {BrowserContextOptions} options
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
    /** @type {string[]} */
    const errors = [];
    /** @type {Session["open"]} */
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

/** @param {Page} page @param {string} url */
export async function visit(page, url) {
  await page.goto(url);
  await page.locator("header.top").waitFor();
}

/**
 * Runs `check` until it throws no more, for what a locator cannot wait for.
 * @template T @param {() => T | Promise<T>} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await pause(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits for the final report. @param {Page} page */
export function settled(page) {
  return page.locator('main[aria-busy="false"]').waitFor();
}

/** Pastes on the page, outside any field, and does not wait. @param {Page} page @param {string} text */
export function startPaste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** @param {Page} page @param {string} text */
export async function paste(page, text) {
  await startPaste(page, text);
  await settled(page);
}

/** @param {Page} page @param {string[] | Record<string, string | Uint8Array>} files Paths, or contents by name. */
export async function chooseFiles(page, files, { wait = true } = {}) {
  /** @param {[string, string | Uint8Array]} file */
  const inMemory = ([name, content]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
  await page.locator("input[type=file][multiple]").setInputFiles(Array.isArray(files) ? files : Object.entries(files).map(inMemory));
  if (wait) await settled(page);
}

/** @param {Page} page */
export async function openExample(page) {
  await page.getByRole("button", { name: "Try an example" }).click();
  await page.locator(".failure.open").waitFor();
  await settled(page);
}

/** The headlines in the list of failures, in order. A lone failure has no list. @param {Page} page */
export function headlines(page) {
  return page.locator(".queue > .rows .headline, .findings:not(:has(.queue > .rows)) .detail .headline").allTextContents();
}

/** @param {Page} page */
export function clipboard(page) {
  return page.evaluate(() => navigator.clipboard.readText());
}
