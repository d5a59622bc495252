// Plain addresses, links that name one, and the bookmarklet.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { headlines, listen, pageTest, paste, settled, startPaste, visit } from "./harness.js";
import { FILLER, SIGN_IN, alerts, failing, logNames, webTest } from "./mock-web.js";
import { SERVICES } from "./mock-services.js";

const HOST = "https://logs.acme.test";
const FILES = {
  [`${HOST}/build.log`]: { body: FILLER + failing("plain") },
  [`${HOST}/moved`]: { status: 302, headers: { location: "https://cdn.acme.test/packed" } },
  "https://cdn.acme.test/packed": { body: gzipSync(Buffer.from(failing("packed"), "utf16le")) },
  [`${HOST}/console.html`]: { body: `<html><title>Console</title><pre>${failing("paged")}</pre></html>` },
  [`${HOST}/closed.log`]: { cors: false },
  [`${HOST}/login`]: SIGN_IN,
  [`${HOST}/forbidden`]: { status: 403 },
  [`${HOST}/shot.png`]: { body: Buffer.from("89504e470d0a1a0a0000", "hex") },
  [`${HOST}/endless.log`]: { body: failing("endless") + FILLER, hang: true },
  "https://raw.githubusercontent.com/acme/shop/main/a.log": { body: failing("public") },
};

webTest("a plain address is read by its content", FILES, async ({ page }) => {
  for (const name of ["build.log", "moved", "console.html"]) await paste(page, `${HOST}/${name}`);
  assert.deepEqual(await logNames(page), ["build.log", "moved", "console.html"]);
  assert.deepEqual((await headlines(page)).map((it) => it.match(/'(\w+)'/)[1]).sort(), ["packed", "paged", "plain"]);
});

webTest("an address that gives no log says why, and what was loaded stays", FILES, async ({ page, context }) => {
  await paste(page, failing("kept"));
  for (const [name, message] of [
    ["closed.log", /CORS[^]*save it and drop/],
    ["login", /answered with a sign-in page/],
    ["forbidden", /HTTP 403: the log needs a login/],
    ["nothing", /HTTP 404/],
    ["shot.png", /Could not read shot.png\s+It is a PNG image/],
  ]) {
    await paste(page, `${HOST}/${name}`);
    assert.match(await alerts(page), message);
  }
  await context.setOffline(true);
  await paste(page, `${HOST}/build.log`);
  assert.match(await alerts(page), /offline|cannot be reached/);
  assert.deepEqual(await logNames(page), ["Pasted log"]);
});

webTest("a log that is cancelled is kept and marked", FILES, async ({ page }) => {
  await startPaste(page, `${HOST}/endless.log`);
  await page.locator(".log-name").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await settled(page);
  await page.getByText("Cancelled: only the start").waitFor();
  assert.equal(await alerts(page), "");
  assert.equal((await headlines(page)).length, 1);
});

webTest("a connection that breaks before its first byte is tried again", FILES, async ({ page, routes, requests }) => {
  routes[`${HOST}/shaky.log`] = () => (requests.length === 1 ? { breakOff: true } : { body: failing("shaky") });
  await paste(page, `${HOST}/shaky.log`);
  assert.deepEqual([await logNames(page), await alerts(page), requests.length], [["shaky.log"], "", 2]);
});

const { Helix } = SERVICES;

webTest("a silent host is given up, and the other jobs load", { ...Helix.routes, [Helix.log]: { silent: true } }, async ({ page }) => {
  await paste(page, Helix.address);
  assert.match(await alerts(page), /Could not read first\s+Helix cannot be reached: helix.dot.net sent nothing for 30 seconds/);
  assert.deepEqual(await logNames(page), ["second"]);
});

webTest("#url= opens a public service at once, and asks before any other host", FILES, async ({ open, site, requests }) => {
  const linked = (url) => open(`${site.url}#url=${encodeURIComponent(url)}`);
  const known = await linked("https://raw.githubusercontent.com/acme/shop/main/a.log");
  await settled(known);
  assert.deepEqual(await logNames(known), ["a.log"]);

  requests.length = 0;
  const page = await linked(`https://github.com@logs.acme.test/build.log`);
  await page.getByText("Load a log from logs.acme.test?").waitFor();
  await paste(page, `${site.url}#url=${encodeURIComponent("https://github.com.acme.test/a.log")}`);
  await page.getByText("Load a log from github.com.acme.test?").waitFor();
  await paste(page, `${site.url}#url=javascript%3Aalert(1)`);
  assert.match(await alerts(page), /not a web address/);
  await paste(page, `${site.url}#url=${HOST}/build.log`);
  assert.deepEqual(requests, []);
  await page.getByRole("button", { name: "Load from logs.acme.test" }).click();
  await settled(page);
  assert.deepEqual(await logNames(page), ["build.log"]);
});

webTest("links in a pasted thread are fetched only on a click", FILES, async ({ page, requests }) => {
  await paste(page, `It failed again, see [the log](${HOST}/build.log) and ${HOST}/about.\n\nAny idea?`);
  assert.equal(await page.locator(".offer").count(), 1);
  assert.deepEqual(requests, []);
  await page.locator(".offer").click();
  await settled(page);
  assert.deepEqual(await logNames(page), ["Pasted log", "build.log"]);
  assert.equal(await page.locator(".offer").count(), 0);
});

/** Opens `path` on a CI server that allows no other origin and wants a login, and clicks the bookmarklet there. */
async function clickBookmarklet({ page, context, site, t }, path, pages, headers = {}) {
  const server = await listen((request, response) => {
    const isPage = request.url === path.split("#")[0];
    const body = isPage ? "<title>CI</title><h1>Build</h1>" : request.headers.cookie === "user=me" && pages[request.url];
    response.writeHead(body ? 200 : 403, isPage ? { "content-type": "text/html", "set-cookie": "user=me; Path=/", ...headers } : {});
    response.end(body || "");
  });
  t.after(server.close);
  const url = server.origin.replace("127.0.0.1", "localhost") + path;
  await visit(page, site.url);
  await paste(page, url);
  const href = await page.getByRole("link", { name: "Open in Faultline" }).getAttribute("href");
  const ci = await context.newPage();
  await ci.goto(url);
  await ci.evaluate((href) => Object.assign(document.body.appendChild(document.createElement("a")), { href, text: "Bookmark" }), href);
  return { ci, click: () => ci.getByText("Bookmark").click() };
}

pageTest("the bookmarklet hands Buildbot's failed steps to a new tab", async (tools) => {
  const steps = "/bots/api/v2/builders/5/builds/12/steps";
  const results = Object.entries({ fetch: 0, compile: 2, trigger: 2, upload: 4 });
  const logs = (...slugs) => JSON.stringify({ logs: slugs.map((slug) => ({ slug })) });
  const { click } = await clickBookmarklet(tools, "/bots/#/builders/5/builds/12", {
    [steps]: JSON.stringify({ steps: results.map(([name, results], number) => ({ name, results, number })) }),
    [`${steps}/1/logs`]: logs("stdio", "warnings"),
    [`${steps}/2/logs`]: logs(),
    [`${steps}/3/logs`]: logs("err_text"),
    [`${steps}/3/logs/err_text/raw`]: "the worker is gone\n",
    [`${steps}/1/logs/stdio/raw`]: failing("bot"),
  });
  const [tab] = await Promise.all([tools.context.waitForEvent("page"), click()]);
  await tab.locator(".headline", { hasText: "'bot'" }).first().waitFor();
  await settled(tab);
  assert.deepEqual(await logNames(tab), ["compile", "upload"]);
});

pageTest("the bookmarklet hands over a GitLab job's raw log", async (tools) => {
  const { click } = await clickBookmarklet(tools, "/web/shop/-/jobs/41#L12", { "/web/shop/-/jobs/41/raw": failing("tanuki") });
  const [tab] = await Promise.all([tools.context.waitForEvent("page"), click()]);
  await tab.locator(".headline", { hasText: "'tanuki'" }).first().waitFor();
  assert.deepEqual(await logNames(tab), ["job 41"]);
});

const CONSOLE = { "/job/shop/3/consoleText": failing("butler") };
const ISOLATED = { "cross-origin-opener-policy": "same-origin" };

pageTest("the bookmarklet uses a frame on a Jenkins that is cut off from its tabs", async (tools) => {
  const { ci, click } = await clickBookmarklet(tools, "/job/shop/3/console", CONSOLE, ISOLATED);
  await click();
  await ci.frameLocator("iframe").locator(".headline", { hasText: "'butler'" }).first().waitFor();
  await ci.getByRole("button", { name: "Close Faultline" }).click();
  assert.equal(await ci.locator("iframe").count(), 0);
});

pageTest("the bookmarklet downloads the log where frames are forbidden too", async (tools) => {
  const { ci, click } = await clickBookmarklet(tools, "/job/shop/3/", CONSOLE, { ...ISOLATED, "content-security-policy": "frame-src 'none'" });
  const [download] = await Promise.all([ci.waitForEvent("download"), click()]);
  assert.equal(Buffer.concat(await (await download.createReadStream()).toArray()).toString(), failing("butler"));
  // The breach that the browser reports is of the CI page's policy.
  tools.errors.splice(0, Infinity, ...tools.errors.filter((error) => !error.includes("frame-src 'none'")));
});
