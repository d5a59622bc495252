// The main job in Firefox. Puppeteer drives it, as Playwright needs a patched build.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram, ROOT, serveSite } from "./harness.js";

const textOf = (page, selector) => page.waitForSelector(selector).then((it) => it.evaluate((element) => element.textContent));

async function withControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

test("Firefox: a file, its link, a paste and a reload", { timeout: 600_000 }, async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox", "firefox-esr"),
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: { "dom.events.testing.asyncClipboard": true },
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const errors = [];
  async function open(context, url) {
    const page = await context.newPage();
    page.setDefaultTimeout(90_000);
    page.on("pageerror", (error) => errors.push(String(error)));
    await page.goto(url);
    await page.waitForSelector("header.top");
    return page;
  }

  const page = await open(browser, site.url);
  await (await page.$("input[type=file]")).uploadFile(path.join(ROOT, "public/example.log"));
  await page.waitForSelector('main[aria-busy="false"] .failure.open');
  const headline = await textOf(page, ".failure.open .headline");
  assert.match(headline, /attempt to subtract with overflow/);
  await page.waitForSelector(".log-side ::-p-text(attempt to subtract with overflow)");

  await page.locator("header ::-p-text(Copy link)").click();
  await page.waitForSelector(".toast");
  const link = await page.evaluate(() => navigator.clipboard.readText());

  await page.evaluate(() => navigator.clipboard.writeText("src/a.c:1:1: error: unknown type name 'pasted'\n"));
  await page.click("h1");
  await withControl(page, "v");
  await page.waitForSelector(".failure.open ::-p-text(unknown type name)");
  await page.waitForSelector('main[aria-busy="false"]');
  await page.reload();
  await page.waitForSelector("::-p-text(3 failures in 2 logs)");

  const reader = await open(await browser.createBrowserContext(), link);
  assert.equal(await textOf(reader, ".failure.open .headline"), headline);
  assert.deepEqual(errors, []);
});
