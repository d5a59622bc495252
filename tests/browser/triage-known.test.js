// Known issues and the rule editor.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { chooseFiles, clipboard, headlines, listen, pageTest, paste, visit } from "./harness.js";
import { KERNEL, LOCKED, TIMEOUT, job } from "./triage-logs.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const known = (page) => page.locator(".queue .badge, .findings:not(:has(.failure-head)) .detail .badge", { hasText: "known issue" });

async function addKnown(page, text) {
  await button(page, "Known issues").click();
  await page.getByLabel("Rules as JSON").fill(text);
  await button(page, "Add").click();
}

pageTest("a rule labels its failure, shows the line, links the issue and hides nothing", async ({ page, site }) => {
  await paste(page, job({ failures: [TIMEOUT, LOCKED] }));
  const before = await headlines(page);
  const rule = { Title: "Uploads stall", Issue: "https://example.org/issues/7", ErrorPattern: "QUEUE not drained after \\d+" };
  await addKnown(page, `It is back.\n\n> ${JSON.stringify(rule)}\n\n\`\`\`json\n${JSON.stringify(rule, null, 2)}\n\`\`\``);
  await page.getByText("Added 1 known issue.").waitFor();
  await page.keyboard.press("Escape");

  assert.deepEqual(await headlines(page), before);
  assert.equal(await known(page).count(), 1);
  const section = page.locator(".failure.open .known");
  assert.equal(await section.getByRole("link", { name: "Uploads stall" }).getAttribute("href"), rule.Issue);
  assert.match(await section.locator(".quoted-text").textContent(), /TimeoutError: queue not drained after 31.2s/);

  const later = await page.context().newPage();
  await visit(later, site.url);
  await paste(later, job({ run: 2, failures: [TIMEOUT] }));
  assert.equal(await known(later).count(), 1);
});

pageTest("a bad rule is explained and its text is kept", async ({ page }) => {
  await addKnown(page, '{"ErrorPattern": "(?<=a)b"}');
  assert.match(await page.getByRole("dialog").getByRole("alert").textContent(), /refuses lookahead and lookbehind/);
  assert.equal(await page.getByLabel("Rules as JSON").inputValue(), '{"ErrorPattern": "(?<=a)b"}');
});

pageTest("a team's list loads from its address, and follows it", async ({ page, site, t }) => {
  await paste(page, job({ failures: [KERNEL] }));
  const fingerprint = await page.getByText(/^\d+-[0-9a-f]{16}$/).first().textContent();
  let list = [{ Title: "Blank images", Fingerprints: [fingerprint] }];
  const server = await listen((request, response) => {
    response.writeHead(request.url === "/known.json" ? 200 : 404, { "access-control-allow-origin": "*", "cache-control": "no-store" });
    response.end(JSON.stringify(list));
  });
  t.after(server.close);

  await addKnown(page, `${server.origin}/missing.json`);
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await page.getByLabel("Rules as JSON").fill(`${server.origin}/known.json`);
  await button(page, "Add").click();
  await page.getByText("Loaded 1 known issue.").waitFor();
  await page.keyboard.press("Escape");
  assert.match(await page.locator(".known").textContent(), /Blank images.*Matched by fingerprint/);

  list = [{ Title: "Locked tiles", ErrorMessage: "is in use" }];
  const later = await page.context().newPage();
  await visit(later, site.url);
  await paste(later, job({ failures: [LOCKED] }));
  await later.locator(".known").getByText("Locked tiles").waitFor();
});

pageTest("a thread's own rule and hit counts show with its failure", async ({ page }) => {
  const thread = [
    "Sync dies at start-up",
    '{\n  "ErrorMessage": "no such bucket",\n  "BuildRetry": false\n}',
    'Traceback (most recent call last):\n  File "tiles/sync.py", line 12, in connect\nLookupError: no such bucket',
    "24-Hour Hit Count\t7-Day Hit Count\t1-Month Count\n2\t9\t31",
  ];
  await paste(page, thread.join("\n\n"));
  const section = page.locator(".failure.open .known");
  assert.match(await section.textContent(), /own rule.*LookupError: no such bucket.*2 in 24 hours9 in 7 days31 in a month/);
  assert.equal(await known(page).count(), 0);
  await button(page, "Add to my known issues").click();
  await known(page).waitFor();
});

pageTest("a rule is made in one click, previewed while edited, copied, saved and exported", async ({ page }) => {
  await paste(page, job({ run: 1, failures: [KERNEL] }));
  await button(page, "Clear").click();
  await chooseFiles(page, { "a.log": job({ run: 2, failures: [TIMEOUT, LOCKED] }), "b.log": job({ run: 3, failures: [TIMEOUT] }) });
  await button(page, "Make a rule").click();
  const editor = page.getByRole("dialog", { name: "Rule for a known issue" });
  await editor.locator(".caught", { hasText: "in 2 logs" }).first().waitFor();
  assert.equal(await editor.locator(".notice").count(), 0);

  const text = editor.getByLabel("Text to find");
  const drafted = await text.inputValue();
  const wasPattern = await editor.getByLabel("Regular expressions").isChecked();
  await text.fill("Error: ");
  await editor.getByText("It also catches 1 other group").waitFor();
  await editor.getByText("It also catches 1 other failure in the history").waitFor();
  await editor.getByLabel("Regular expressions").check();
  await text.fill("(drained");
  await editor.getByRole("alert").getByText("is never closed").waitFor();
  assert.equal(await button(page, "Save as a known issue").isDisabled(), true);

  await editor.getByLabel("Regular expressions").setChecked(wasPattern);
  await text.fill(drafted);
  await button(page, "Copy in dotnet’s format").click();
  await page.getByText("Copied the rule").waitFor();
  const copied = JSON.parse((await clipboard(page)).match(/^```json\n(.*)```\n$/s)[1]);
  assert.deepEqual(Object.keys(copied), ["ErrorMessage", "ErrorPattern", "BuildRetry", "ExcludeConsoleLog"]);
  assert.deepEqual([copied.ErrorPattern || copied.ErrorMessage].flat(), drafted.split("\n"));

  await editor.getByLabel("Title").fill("Uploads stall");
  await button(page, "Save as a known issue").click();
  await page.locator(".known").getByText("Uploads stall").waitFor();
  assert.equal(await known(page).count(), 1);

  await button(page, "Known issues").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export").click()]);
  const exported = await download.path();
  assert.equal(JSON.parse(await readFile(exported, "utf8"))[0].Title, "Uploads stall");
  await button(page, "Remove Uploads stall").click();
  await known(page).waitFor({ state: "detached" });
  await page.getByLabel("Add from a file").setInputFiles(exported);
  await known(page).waitFor();
});
