// Firefox and WebKit behind one small interface. Playwright needs patched builds of both, so Puppeteer drives Firefox,
// and WebKitGTK's own WebDriver server drives WebKit, on a virtual display.
//
//   FIREFOX, WEBKIT_DRIVER, XVFB   the programs (default: found on PATH)
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import puppeteer from "puppeteer-core";
import { eventually, findProgram, listen } from "./harness.js";

/**
 * @typedef {object} Tab
 * @property {(url: string) => Promise<unknown>} goto
 * @property {() => Promise<unknown>} reload
 * @property {<T>(script: (argument: any) => T, argument?: unknown) => Promise<T>} evaluate
 * @property {(x: number, y: number) => Promise<unknown>} click A real click, which lets the page use the clipboard.
 * @property {(text: string) => Promise<unknown>} type
 * @property {(key: string) => Promise<unknown>} pressWithControl
 * @property {(selector: string, file: string) => Promise<unknown>} chooseFile
 * @property {() => Promise<void>} close Ends the browser.
 */

const SIZE = { width: 1280, height: 900 };

/** @returns {Promise<Tab>} */
export async function firefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox", "firefox-esr"),
    defaultViewport: SIZE,
    timeout: 120_000,
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  return {
    goto: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (script, argument) => page.evaluate(script, argument),
    click: (x, y) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    async pressWithControl(key) {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    },
    chooseFile: async (selector, file) => (await page.$(selector)).uploadFile(file),
    close: () => browser.close(),
  };
}

/** @param {import("node:child_process").ChildProcess} child */
async function stop(child) {
  if (child.kill()) await once(child, "exit");
}

/** WebDriver gives WebKit no profile on disk, so the tab is like one in a private window. @returns {Promise<Tab>} */
export async function webkit() {
  const [xvfb, webDriver] = [findProgram("XVFB", "Xvfb"), findProgram("WEBKIT_DRIVER", "WebKitWebDriver")];
  const display = spawn(xvfb, ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1100x24"], { stdio: ["ignore", "pipe", "ignore"] });
  const DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  const HOME = await mkdtemp(path.join(tmpdir(), "faultline-"));
  const { origin, close: freePort } = await listen(() => {});
  freePort();
  const env = { PATH: process.env.PATH, HOME, DISPLAY, NO_AT_BRIDGE: "1", WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn(webDriver, [`--port=${new URL(origin).port}`], { env, stdio: "ignore" });

  let session = `${origin}/session`;
  /** @param {string} command @param {object} [body] @returns {Promise<any>} */
  async function send(command, body = {}) {
    const response = await fetch(session + command, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${command}: ${value?.error} ${value?.message}`);
    return value;
  }
  async function close() {
    await fetch(session, { method: "DELETE" }).catch(() => {});
    await stop(driver);
    await stop(display);
    await rm(HOME, { recursive: true, maxRetries: 5 });
  }
  try {
    await eventually(() => fetch(`${origin}/status`));
    session += `/${(await send("", { capabilities: {} })).sessionId}`;
    await send("/window/rect", SIZE);
  } catch (error) {
    await close();
    throw error;
  }

  const CONTROL = "\uE009";
  /** @param {string} type @param {object[]} actions */
  const act = (type, actions) => send("/actions", { actions: [{ type, id: type, actions }] });
  /** @param {string} value */
  const stroke = (value) => [{ type: "keyDown", value }, { type: "keyUp", value }];
  return {
    goto: (url) => send("/url", { url }),
    reload: () => send("/refresh"),
    evaluate: (script, argument = null) => send("/execute/sync", { script: `return (${script})(arguments[0])`, args: [argument] }),
    click: (x, y) => act("pointer", [{ type: "pointerMove", x, y }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }]),
    type: (text) => act("key", [...text].flatMap(stroke)),
    pressWithControl: (key) => act("key", [{ type: "keyDown", value: CONTROL }, ...stroke(key), { type: "keyUp", value: CONTROL }]),
    async chooseFile(selector, text) {
      const [element] = Object.values(await send("/element", { using: "css selector", value: selector }));
      await send(`/element/${element}/value`, { text });
    },
    close,
  };
}
