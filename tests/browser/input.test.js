// The first screen, mistakes in its fields, and servers that keep the user waiting.
import assert from "node:assert/strict";
import { chooseFiles, eventually, headlines, listen, pageTest, paste, settled, startPaste, visit } from "./harness.js";

/** @param {string} name */
const failing = (name) => `src/${name}.c:3:5: error: use of undeclared identifier '${name}'\n`;
const OPEN = { "access-control-allow-origin": "*" };

pageTest("the first screen names what it reads, and opens the guide and the command's page", async ({ page }) => {
  assert.match(await page.locator(".promises").innerText(), /pytest[^]*GitHub Actions/);
  await page.getByRole("link", { name: "Guide" }).click();
  const manual = page.getByRole("dialog", { name: "Manual" });
  await manual.getByRole("link", { name: "The log viewer" }).click();
  await manual.getByRole("heading", { name: "The log viewer" }).waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "The command" }).click();
  await manual.getByRole("cell", { name: "--jobs", exact: true }).waitFor();
});

pageTest("the URL field takes an address with a space or in parts, and makes no log of anything else", async ({ page, t }) => {
  const server = await listen((request, response) => response.writeHead(request.url === "/my%20job.log" ? 200 : 404, OPEN).end(failing("alpha")));
  t.after(server.close);
  const field = page.getByLabel("URL of a log or a CI job");
  for (const typed of ["not a url", "actions/runs/7", "https://"]) {
    await field.fill(typed);
    await field.press("Enter");
    await page.getByRole("alert").getByText(`“${typed}” is not a web address`).waitFor();
  }
  await field.fill(`${server.origin}/`);
  await page.evaluate(() => navigator.clipboard.writeText("my job.log"));
  await field.press("ControlOrMeta+V");
  assert.equal(await field.inputValue(), `${server.origin}/my job.log`);
  await field.press("Enter");
  await page.locator(".detail .headline", { hasText: "alpha" }).waitFor();
});

pageTest("a sixth error is not hidden behind the first five", async ({ page }) => {
  const picture = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");
  await chooseFiles(page, Object.fromEntries([..."abcdef"].map((name) => [`${name}.png`, picture])));
  assert.match(await page.getByRole("alert").first().innerText(), /f\.png/);
  await page.getByRole("button", { name: "Show all 6 errors" }).click();
  assert.equal(await page.getByRole("alert").count(), 6);
});

pageTest("a silent host is named, other logs finish meanwhile, and Cancel keeps what has come", async ({ page, t }) => {
  const server = await listen((_, response) => response.writeHead(200, OPEN).write(failing("arrived") + "still going\n".repeat(60_000)));
  t.after(server.close);
  await startPaste(page, `${server.origin}/hangs.log`);
  await page.locator(".progress").getByText(`Waiting for ${new URL(server.origin).host}: silent for`).waitFor();
  await startPaste(page, failing("pasted"));
  await page.locator(".detail .headline", { hasText: "pasted" }).waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await settled(page);
  assert.match((await headlines(page)).join(), /arrived.*pasted/);
});

pageTest("a short download that hangs shows its lines and its failure, and then what follows", async ({ page, t }) => {
  let goOn;
  const server = await listen((_, response) => {
    response.writeHead(200, OPEN).write(`${failing("early")}still going\nhalf a`);
    goOn = () => response.end(` line\n${failing("late")}`);
  });
  t.after(server.close);
  await startPaste(page, `${server.origin}/hangs.log`);
  await page.locator(".detail .headline", { hasText: "early" }).waitFor();
  await page.locator(".viewer").getByText("still going").waitFor();
  assert.equal(await page.locator("main").getAttribute("aria-busy"), "true");
  goOn();
  await settled(page);
  assert.match((await headlines(page)).join(), /early.*late/);
  await page.locator(".viewer").getByText("half a line").waitFor();
});

pageTest("a team list that hangs is given up by name, and one that cannot be refreshed says how old its copy is", async ({ page, context, site, t }) => {
  let isUp = true;
  const server = await listen((request, response) => {
    if (request.url === "/known.json") response.writeHead(isUp ? 200 : 503, OPEN).end('[{"Title": "Typos", "ErrorMessage": "undeclared"}]');
  });
  t.after(server.close);
  const host = new URL(server.origin).host;
  await page.getByRole("button", { name: "Known issues" }).click();
  for (const [name, ...said] of [["hangs", `Waiting for ${host}`, `${host} did not answer`], ["known", "Loaded 1 known issue."]]) {
    await page.getByLabel("Rules as JSON").fill(`${server.origin}/${name}.json`);
    await page.getByRole("button", { name: "Add", exact: true }).click();
    for (const text of said) await page.getByText(text).waitFor();
  }

  isUp = false;
  const later = await context.newPage();
  await visit(later, site.url);
  await paste(later, failing("alpha"));
  await eventually(async () => assert.match(await later.locator(".triage-bar").innerText(), /known\.json could not be refreshed.*The copy of \d{4}-\d\d-\d\d/));
  await later.locator(".known").getByText("Typos").waitFor();
});
