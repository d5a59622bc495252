import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";

import { chooseFiles, clipboard, eventually, headlines, listen, pageTest, paste, settled, visit } from "./harness.js";

const steps = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => `step ${from + at}\n`).join("");
const traceback = (where, error) =>
  `Traceback (most recent call last):\n  File "/home/maria/shop/${where}.py", line 7, in ${where}\n    check()\n${error}\n`;
const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;
const LOG =
  steps(1, 100) +
  traceback("cart", "KeyError: 'total'") +
  steps(105, 300) +
  traceback("deploy", `ValueError: db-7 refused ${TOKEN}`) +
  steps(305, 400);

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const line = (page, number) => page.locator(`.log [data-line="${number}"]:not(.parked)`);
const dialog = (page) => page.getByRole("dialog", { name: "Share" });

async function copy(page, scope = page, name = "Copy link") {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await button(scope, name).click();
  return eventually(async () => (await clipboard(page)) || assert.fail("nothing was copied"));
}

/** A link to the site under test. A build with FAULTLINE_URL set makes links to another, which no test may visit. */
async function copyLink(page) {
  const link = await copy(page);
  assert.equal(new URL(link).origin, new URL(page.url()).origin, "build the site without FAULTLINE_URL");
  return link;
}

async function goTo(page, place) {
  await page.getByLabel("Go to line").fill(place);
  await page.keyboard.press("Enter");
}

async function openDialog(page) {
  await button(page, "Share…").click();
  await dialog(page).getByText(/characters ·/).waitFor();
}

async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(dialog(page), name).click()]);
  return { name: download.suggestedFilename(), content: await readFile(await download.path()) };
}

pageTest("a link opens on the sender's view, masked, without the worker or any other host", async ({ page, site, open }) => {
  await paste(page, LOG);
  await page.locator(".queue .headline", { hasText: "KeyError" }).click();
  await goTo(page, "20");
  await page.keyboard.press("b");
  await goTo(page, "200-202");
  await page.keyboard.press("f");
  await page.keyboard.type("step 20");
  await page.keyboard.press("Enter");
  await page.locator(".viewer-chip").waitFor();
  const link = await copyLink(page);
  await page.getByText("Copied the link · 2 items masked").waitFor();
  await page.getByText("colleagues cannot open it").waitFor();
  assert.match(link, /[a-z0-9]$/);
  assert.ok(link.startsWith(`${site.url}#`) && link.length <= 2000);

  const reader = await open(null);
  const requests = [];
  reader.context().on("request", (request) => requests.push(request.url()));
  let releaseWorker;
  const held = new Promise((resolve) => (releaseWorker = resolve));
  await reader.context().route(/worker.*\.wasm/, (route) => held.then(() => route.continue()));
  await visit(reader, link);
  await reader.getByText(/This is an excerpt: \d+ of the log's 400 lines/).waitFor();
  await settled(reader);
  assert.deepEqual(await headlines(reader), (await headlines(page)).map((it) => it.replace(TOKEN, "[masked]")));
  assert.equal(await reader.title(), await page.title());
  await reader.locator(".evidence-lines").getByText("/home/[user]/shop/cart.py").waitFor();
  assert.match(await reader.locator(".viewer-chip").textContent(), /step 20/);

  releaseWorker();
  await line(reader, 201).and(reader.locator(".selected")).getByText("step 201").waitFor();
  await line(reader, 20).and(reader.locator(".bookmarked")).getByText("step 20").waitFor();
  assert.deepEqual(requests.filter((url) => !url.startsWith(site.url)), []);

  // The reader's own choice goes into the link that they pass on.
  await reader.locator(".queue .headline", { hasText: "ValueError" }).click();
  const third = await open(await copyLink(reader));
  await third.locator(".evidence-lines").getByText("deploy.py").waitFor();
});

pageTest("a link to a later occurrence holds that occurrence's lines", async ({ page, open }) => {
  const first = traceback("cart", "KeyError: 'total'");
  const again = first.replace("line 7", "line 9");
  await paste(page, `${steps(1, 100)}${first}${steps(105, 200)}${again}${steps(205, 300)}`);
  await page.locator(".findings").getByRole("button", { name: /line 204/i }).click();
  const reader = await open(await copyLink(page));
  await line(reader, 204).and(reader.locator(".cause")).getByText("KeyError").waitFor();
  await line(reader, 202).getByText("cart.py").waitFor();
});

pageTest("a damaged link is explained, and what was loaded stays", async ({ page, open }) => {
  await paste(page, LOG);
  const [link, before] = [await copyLink(page), await headlines(page)];
  const altered = link.slice(0, -30) + (link.at(-30) === "A" ? "B" : "A") + link.slice(-29);
  for (const [damaged, message] of [
    [link.slice(0, -40), "40 characters are missing"],
    [altered, "was altered"],
    [link.replace("report=1.", "report=7."), "newer version"],
  ]) {
    await paste(page, damaged);
    await page.getByRole("alert").filter({ hasText: message }).waitFor();
    assert.deepEqual(await headlines(page), before);
  }
  await (await open(altered)).getByRole("alert").filter({ hasText: "was altered" }).waitFor();
});

pageTest("the dialog shows what leaves, and the sender has the last word", async ({ page, open }) => {
  await paste(page, LOG);
  await copyLink(page);
  await button(page, "Set a public address").click();
  await dialog(page).getByLabel("Public address").fill("https://ci.example.org/faultline/");
  await dialog(page).getByLabel("Note for the reader").fill("Since <b>Tuesday</b>");
  await dialog(page).getByRole("checkbox", { name: "maria" }).uncheck();
  await dialog(page).getByLabel("Mask more").fill("db-7");
  await page.keyboard.press("Enter");
  await dialog(page).getByLabel("The whole log").check();
  const link = await copy(page, dialog(page), "Copy this link");
  assert.ok(link.startsWith("https://ci.example.org/faultline/#"));
  await dialog(page).getByText(`${link.length.toLocaleString("en")} characters · 2 items masked`).waitFor();
  const preview = await dialog(page).getByRole("region", { name: "What the link holds" }).textContent();
  assert.match(preview, /\[masked\] refused \[masked\].*\/home\/maria\/.*step 399/s);
  assert.doesNotMatch(preview, /db-7|ghp_/);

  const reader = await open();
  await paste(reader, link);
  await reader.getByText("It holds all 400 lines").waitFor();
  await reader.getByText("Since <b>Tuesday</b>").waitFor();
  assert.ok((await headlines(reader)).some((headline) => headline.includes("[masked] refused [masked]")));

  await page.reload();
  await page.locator(".headline").first().waitFor();
  assert.ok((await copy(page)).startsWith("https://ci.example.org/faultline/#"));
  assert.equal(await page.getByText("colleagues cannot open it").count(), 0);
});

pageTest("the dialog opens at the field that was asked for, before the user can type", async ({ page }) => {
  await paste(page, LOG);
  await copyLink(page);
  const focused = await button(page, "Set a public address").evaluate((opener) => {
    opener.click();
    return new Promise((resolve) => setTimeout(() => resolve(document.activeElement.id)));
  });
  assert.equal(focused, "share-address");
});

pageTest("the full log loads on a click, and says if it has changed or expired", async ({ page, open, t }) => {
  let [served, requests] = [LOG, 0];
  const ci = await listen((_, response) => {
    requests += 1;
    response.writeHead(served ? 200 : 410, { "access-control-allow-origin": "*", "content-type": "text/plain" });
    response.end(served ?? "Gone");
  });
  t.after(ci.close);
  await paste(page, `${ci.origin}/job.log`);
  await goTo(page, "200-202");
  const link = await copyLink(page);
  async function loadFullLog() {
    requests = 0;
    const reader = await open(link);
    await reader.getByText("This is an excerpt").waitFor();
    assert.equal(requests, 0);
    await reader.getByRole("button", { name: "Load the full log" }).click();
    return reader;
  }

  const same = await loadFullLog();
  await same.getByText("The full log has taken the excerpt's place").waitFor();
  await line(same, 201).and(same.locator(".selected")).waitFor();
  await line(same, 205).getByText("step 205").waitFor();
  assert.deepEqual(await headlines(same), await headlines(page));
  assert.equal(await same.getByText("This is an excerpt").count(), 0);

  served = `a later run\n${LOG}`;
  await (await loadFullLog()).getByRole("alert").filter({ hasText: "has changed" }).waitFor();

  served = null;
  const late = await loadFullLog();
  await late.getByRole("alert").filter({ hasText: /expire/ }).waitFor();
  assert.equal((await headlines(late)).length, 2);
});

pageTest("Markdown, a new issue and a search are one click each", async ({ page }) => {
  await page.evaluate(() => (window.open = (url) => (window.opened = url)));
  async function opened(scope, name) {
    await page.evaluate(() => (window.opened = undefined));
    await button(scope, name).click();
    return new URL(await (await page.waitForFunction(() => window.opened)).jsonValue());
  }
  await paste(page, LOG);
  await page.locator(".queue .headline", { hasText: "KeyError" }).click();
  const card = page.locator(".findings");
  const markdown = await copy(page, card, "Copy as Markdown");
  assert.match(markdown, /^### `KeyError.*\n104 \| KeyError: 'total'\n.*\[Open in Faultline\]\(http/s);
  assert.ok(!markdown.includes(TOKEN));

  // No repository is known yet, so the dialog asks.
  await button(card, "Open an issue").click();
  await dialog(page).getByLabel("Repository on GitHub").fill("https://gitlab.com/acme/shop");
  const issue = await opened(dialog(page), "Open an issue in gitlab.com/acme/shop");
  assert.equal(issue.origin + issue.pathname, "https://gitlab.com/acme/shop/-/issues/new");
  assert.match(issue.searchParams.get("issue[title]"), /^KeyError/);
  const [fingerprint] = issue.searchParams.get("issue[description]").match(/\d+-[0-9a-f]{16}/);
  assert.equal((await opened(dialog(page), "Search for the fingerprint")).searchParams.get("search"), `"${fingerprint}"`);
  assert.match(await copy(page, dialog(page), "Copy a “seen again” comment"), /^Seen again: `KeyError/);
  await page.keyboard.press("Escape");
  assert.match((await opened(card, "Search for this")).searchParams.get("search"), /^KeyError total/);
});

pageTest("saved files hold everything, masked", async ({ page, open }) => {
  await chooseFiles(page, { "linux.log": LOG, "mac.log": steps(1, 5) + traceback("cart", "KeyError: 'total'") });
  await goTo(page, "3-4");
  await openDialog(page);
  const [html, saved] = [await save(page, "Save an HTML report"), await save(page, "Save a Faultline file")];
  const expected = (await headlines(page)).map((it) => it.replace(TOKEN, "[masked]"));

  const reader = await open();
  await chooseFiles(reader, { [saved.name]: saved.content });
  assert.deepEqual(await headlines(reader), expected);
  await line(reader, 4).and(reader.locator(".selected")).getByText("step 4").waitFor();
  await goTo(reader, "304");
  await line(reader, 304).getByText("db-7 refused [masked]").waitFor();
  await chooseFiles(reader, { "cut.faultline": saved.content.subarray(0, 200) });
  await reader.getByRole("alert").filter({ hasText: "cut short" }).waitFor();

  const offline = await open(null, { javaScriptEnabled: false, offline: true });
  await offline.setContent(html.content.toString());
  assert.deepEqual((await offline.locator("h2").allTextContents()).sort(), expected.toSorted());
  assert.match(await offline.locator("body").textContent(), /step 399/);
  assert.doesNotMatch(html.content.toString(), /maria|ghp_/);
});

pageTest("a link reads on a phone", async ({ page, open }) => {
  await paste(page, LOG);
  const phone = await open(await copyLink(page), { viewport: { width: 360, height: 720 }, isMobile: true });
  const cause = await phone.locator(".evidence-line.cause").first().boundingBox();
  assert.ok(cause.y + cause.height < 720, "the cause shows without scrolling");
  await phone.getByRole("button", { name: "Share…" }).click();
  await dialog(phone).getByText(/characters ·/).waitFor();
  const overflow = (element) => element.scrollWidth - element.clientWidth;
  assert.deepEqual([await phone.locator("html").evaluate(overflow), await dialog(phone).evaluate(overflow)], [0, 0]);
});

pageTest("a page without the clipboard API, as on plain HTTP, still copies", async ({ page }) => {
  await paste(page, LOG);
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined, configurable: true }));
  await button(page, "Copy link").click();
  await page.getByText("Copied the link").waitFor();
  await page.evaluate(() => delete navigator.clipboard);
  assert.match(await clipboard(page), /#report=1\./);
});

pageTest("a card shares its failure alone, at the occurrence in view", async ({ page, open }) => {
  const timeout = (order) => traceback("orders", `TimeoutError: order ${order} is stuck`);
  await chooseFiles(page, {
    "orders.log": steps(1, 10) + timeout(1001) + steps(15, 20) + timeout(2002) + traceback("cart", "KeyError: 'total'"),
    "payroll.log": traceback("wages", "ValueError: salaries are secret"),
  });
  await page.locator(".queue .headline", { hasText: "TimeoutError" }).click();
  const card = page.locator(".findings");
  await card.getByRole("button", { name: /line 24/i }).click();
  const markdown = await copy(page, card, "Copy as Markdown");
  assert.match(markdown, /^### `TimeoutError: order 2002.*\n24 \| TimeoutError: order 2002 is stuck\n/s);
  assert.doesNotMatch(markdown.replace(/\(http.*/, ""), /order 1001|KeyError|payroll|salaries/);

  const link = await copy(page, card, "Link to this failure");
  assert.ok(markdown.includes(link));
  const reader = await open(link);
  await line(reader, 24).and(reader.locator(".cause")).waitFor();
  assert.equal((await headlines(reader)).length, 1);
  assert.doesNotMatch(await reader.locator("main").textContent(), /KeyError|payroll|salaries/);

  await openDialog(page);
  const preview = dialog(page).getByRole("region", { name: "What the link holds" });
  await preview.getByText(/salaries/).first().waitFor();
  await dialog(page).getByLabel("The open failure").check();
  await eventually(async () => assert.doesNotMatch(await preview.textContent(), /KeyError|payroll|salaries/));
});

pageTest("a selection under a filter shares the lines in sight, and all of them", async ({ page, open }) => {
  const noise = (at) => createHash("sha256").update(`${at}`).digest("base64url").replace(/\d/g, " ");
  const lines = Array.from({ length: 900 }, (_, at) => (at % 100 === 99 ? `retry ${at + 1}\n` : `unseen ${noise(at)}\n`));
  await paste(page, lines.join("") + steps(901, 950) + traceback("cart", "KeyError: 'total'"));
  await goTo(page, "100-900");
  await page.keyboard.press("f");
  await page.keyboard.type("retry");
  await page.keyboard.press("Enter");
  await line(page, 800).waitFor();
  const markdown = await copy(page, page.locator(".findings"), "Copy as Markdown");
  assert.match(markdown, /Selected lines:.*100 \| retry 100\n200 \| retry 200\n.*900 \| retry 900\n/s);
  assert.doesNotMatch(markdown, /unseen/);
  await openDialog(page);
  assert.doesNotMatch(await dialog(page).textContent(), /unseen|selected or bookmarked/);
  const reader = await open(await copy(page, dialog(page), "Copy this link"));
  await line(reader, 900).getByText("retry 900").waitFor();

  await page.keyboard.press("Escape");
  await page.locator(".viewer-chip").getByRole("button", { name: /^Remove the filter/ }).click();
  await copyLink(page);
  await page.getByText(/Left out to keep the link short: .*selected or bookmarked lines/).waitFor();
});

pageTest("an issue goes to the repository of its own log, or the page asks", async ({ page }) => {
  await page.evaluate(() => (window.open = (url) => (window.opened = url)));
  const job = (repository, error) => `Syncing repository: ${repository}\n${traceback("cart", error)}`;
  await chooseFiles(page, {
    "a.log": job("acme/shop", "KeyError: 'total'"),
    "b.log": job("acme/bank", "ValueError: no funds"),
    "c.log": traceback("cart", "OSError: no disk"),
  });
  const card = page.locator(".findings");
  await page.locator(".queue .headline", { hasText: "ValueError" }).click();
  await button(card, "Open an issue in acme/bank").click();
  const opened = await (await page.waitForFunction(() => window.opened)).jsonValue();
  assert.ok(opened.startsWith("https://github.com/acme/bank/issues/new?title=ValueError"));
  assert.doesNotMatch(new URL(opened).searchParams.get("body"), /KeyError|OSError/);

  await page.locator(".queue .headline", { hasText: "OSError" }).click();
  await button(card, "Open an issue").click();
  await button(dialog(page), "Use https://github.com/acme/bank again").click();
  await button(dialog(page), "Open an issue in acme/bank").waitFor();
  assert.equal(await page.evaluate(() => window.opened), opened);
  await page.keyboard.press("Escape");
  await page.locator(".queue .headline", { hasText: "KeyError" }).click();
  await button(card, "Open an issue in acme/shop").waitFor();
});

pageTest("a note stays with the failure that it was written for, and with its writer", async ({ page, open }) => {
  await paste(page, LOG);
  await page.locator(".queue .headline", { hasText: "KeyError" }).click();
  await openDialog(page);
  await dialog(page).getByLabel("Note for the reader").fill("Bob broke the cart");
  const link = await copy(page, dialog(page), "Copy this link");
  await page.keyboard.press("Escape");
  const markdown = async (page, headline) => {
    await page.locator(".queue .headline", { hasText: headline }).click();
    return copy(page, page.locator(".findings"), "Copy as Markdown");
  };
  assert.doesNotMatch(await markdown(page, "ValueError"), /Bob broke/);
  assert.match(await markdown(page, "KeyError"), /Bob broke/);

  const reader = await open(link);
  await reader.getByText("Bob broke the cart").waitFor();
  await chooseFiles(reader, { "mine.log": traceback("disk", "OSError: no disk") });
  assert.doesNotMatch(await markdown(reader, "OSError"), /Bob broke/);
});

pageTest("copying starts within the click, as Safari demands", async ({ page }) => {
  await paste(page, LOG);
  await page.evaluate(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    navigator.clipboard.write = (items) => (window.event?.type === "click" ? write(items) : Promise.reject(new Error("late")));
    document.execCommand = () => false;
  });
  assert.match(await copy(page), /#report=1\./);
  assert.match(await copy(page, page.locator(".findings"), "Copy as Markdown"), /^### /);
});

pageTest("text that the browser refuses to copy is shown selected", async ({ page }) => {
  await paste(page, LOG);
  await page.evaluate(() => {
    navigator.clipboard.write = () => Promise.reject(new Error("refused"));
    document.execCommand = () => false;
  });
  await button(page, "Copy link").click();
  const field = page.getByLabel("The text to copy");
  const selected = (field) => document.activeElement === field && field.value.slice(field.selectionStart, field.selectionEnd);
  await eventually(async () => assert.match(`${await field.evaluate(selected)}`, /^http.*#report=1\..*[a-f0-9]{8}$/));
});
