// Times the page in Chromium. Each figure comes from a fresh profile, by the page's own clock.
/* global wasm_bindgen */
import { chooseFiles, listen, startPaste, visit } from "../tests/browser/harness.js";

const PATIENCE_MS = 20 * 60_000;
/** A page counts as loaded this long after its worker has started. */
const SETTLE_MS = 1500;

/** @typedef {import("playwright-core").Browser} Browser @typedef {import("playwright-core").Page} Page */

/** Runs in the page before its own code: notes its wasm memory, its stalls, and when an input came and showed. */
function instrument() {
  const probe = (window.probe = /** @type {typeof window.probe} */ ({ stall: 0 }));
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...given) => {
    const made = await instantiate(...given);
    probe.memory = /** @type {WebAssembly.Memory} */ (made.instance.exports.memory);
    return made;
  };
  // An urgent task, as a timer would also wait for what the page has put off until after that frame.
  const afterPaint = (/** @type {() => void} */ act) => requestAnimationFrame(() => scheduler.postTask(act, { priority: "user-blocking" }));
  function begin() {
    const start = performance.now();
    let tick = start;
    setInterval(() => {
      probe.stall = Math.max(probe.stall, performance.now() - tick);
      tick = performance.now();
    }, 4);
    /** @type {{ firstLines?: string, groups?: string, done?: string }} */
    const marks = { firstLines: ".log-text:not(:empty)", groups: ".failure .headline", done: 'main[aria-busy="false"] .failure' };
    new MutationObserver(() => {
      for (const [name, selector] of /** @type {[keyof typeof marks, string][]} */ (Object.entries(marks))) {
        if (!document.querySelector(selector)) continue;
        delete marks[name];
        afterPaint(() => (probe[name] = (performance.now() - start) / 1000));
      }
    }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
  }
  for (const input of ["change", "paste"]) addEventListener(input, begin, { capture: true, once: true });
}

/**
 * @template T @param {Browser} browser @param {string} url @param {(page: Page) => Promise<T>} measure
 * @returns {Promise<T>}
 */
async function inLoadedPage(browser, url, measure) {
  const context = await browser.newContext({ serviceWorkers: "block", viewport: { width: 1280, height: 800 } });
  try {
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    await page.addInitScript(instrument);
    await Promise.all([page.waitForEvent("worker"), visit(page, url)]);
    await page.waitForTimeout(SETTLE_MS);
    return await measure(page);
  } finally {
    await context.close();
  }
}

/** @param {Page} page @returns {Promise<{ seconds: number, groups: number, firstLines: number, stall: number, found: number }>} */
async function result(page) {
  await page.waitForFunction(() => window.probe.done && window.probe.firstLines, null, { polling: 200 });
  const { done, groups, firstLines, stall } = await page.evaluate(() => ({ ...window.probe, memory: null }));
  const announced = await page.getByText(/^Found [\d,]+ failure/).innerText();
  return { seconds: done, groups, firstLines, stall: stall / 1000, found: Number(announced.split(" ")[1].replaceAll(",", "")) };
}

/** Of the page and all of its workers. Wasm memory never shrinks, so this is its peak. @param {Page} page */
async function wasmBytes(page) {
  const ofWorkers = page.workers().map((worker) => worker.evaluate(async () => (await wasm_bindgen()).memory.buffer.byteLength));
  const sizes = await Promise.all([page.evaluate(() => window.probe.memory.buffer.byteLength), ...ofWorkers]);
  return sizes.reduce((sum, size) => sum + size);
}

/**
 * Opens a log. With `lastLine`, goes on to the failure that is there, and checks that its line is on the screen.
 * @param {Browser} browser @param {string} url @param {string} log @param {string} [lastLine]
 */
export function open(browser, url, log, lastLine) {
  return inLoadedPage(browser, url, async (page) => {
    // Helpers would end with the load, before their memory is counted.
    await page.workers()[0].evaluate(() => void (Worker.prototype.terminate = () => {}));
    await chooseFiles(page, [log], { wait: false });
    const opened = await result(page);
    if (lastLine) {
      // A short list has no filter.
      for (const filter of await page.locator(".findings input:visible").all()) await filter.fill(lastLine.slice(-30));
      await page.locator(".findings .headline", { hasText: lastLine.slice(-30) }).first().click({ timeout: 30_000 });
      await page.locator(".log .cause", { hasText: lastLine }).waitFor({ timeout: 30_000 });
    }
    const start = performance.now();
    await page.getByLabel("Search the log").fill("timed out");
    await page.locator(".viewer [role=status]", { hasText: /(lines?|No matches)$/ }).waitFor();
    return { ...opened, searchSeconds: (performance.now() - start) / 1000, wasmBytes: await wasmBytes(page) };
  });
}

/**
 * Only times a load, so it suits any release's page. With `oneWorker`, the worker is told that there is one core.
 * @param {Browser} browser @param {string} url @param {string[]} logs
 */
export function load(browser, url, logs, { oneWorker = false } = {}) {
  return inLoadedPage(browser, url, async (page) => {
    if (oneWorker) await page.workers()[0].evaluate(() => void Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 }));
    await chooseFiles(page, logs, { wait: false });
    await page.waitForFunction(() => window.probe.done, null, { polling: 200 });
    return { seconds: await page.evaluate(() => window.probe.done) };
  });
}

/** @param {Browser} browser @param {string} url @param {string} text */
export function paste(browser, url, text) {
  return inLoadedPage(browser, url, (page) => startPaste(page, text).then(() => result(page)));
}

/** Runs in a worker. */
function readOnly() {
  self.onmessage = async ({ data: file }) => {
    const start = performance.now();
    const reader = file.stream().getReader({ mode: "byob" });
    /** @type {{ value: Uint8Array, done: boolean }} */
    let read = { value: new Uint8Array(1 << 20), done: false };
    while (!read.done) read = await reader.read(new Uint8Array(read.value.buffer));
    self.postMessage((performance.now() - start) / 1000);
  };
}

/** The floor: a worker reads the file the fastest way there is, and does nothing with it. @param {Browser} browser @param {string} log */
export async function read(browser, log) {
  const server = await listen((request, response) => {
    const isWorker = request.url === "/worker.js";
    response.writeHead(200, { "content-type": isWorker ? "text/javascript" : "text/html" });
    response.end(isWorker ? `(${readOnly})()` : "<input type=file>");
  });
  const page = await browser.newPage();
  try {
    await page.goto(server.origin);
    await page.locator("input").setInputFiles(log);
    await page.waitForTimeout(SETTLE_MS);
    const seconds = await page.evaluate(() => {
      const worker = new Worker("worker.js");
      worker.postMessage(document.querySelector("input")?.files?.[0]);
      return new Promise((resolve, reject) => Object.assign(worker, { onmessage: (/** @type {MessageEvent} */ { data }) => resolve(data), onerror: reject }));
    });
    return { seconds: Number(seconds) };
  } finally {
    await page.close();
    server.close();
  }
}
