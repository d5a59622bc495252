// Archives, encodings and folders in the page. tests/archives and tests/decode.rs have each format's details.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, chooseFiles, headlines, pageTest, settled } from "./harness.js";
import { alerts, failing, logNames, zip } from "./mock-web.js";

const PNG = Buffer.from("89504e470d0a1a0a0000000d", "hex");
const RUN = {
  "0_linux.txt": failing("linux"),
  "linux/1_Set up job.txt": failing("linux"),
  "mac/1_Set up job.txt": "ready",
  "mac/2_Build.txt": failing("mac"),
  "shot.png": PNG,
};

async function writeFolder(t, files) {
  const parent = await mkdtemp(path.join(tmpdir(), "faultline-"));
  t.after(() => rm(parent, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(parent, "run", name)), { recursive: true });
    await writeFile(path.join(parent, "run", name), content);
  }
  return path.join(parent, "run");
}

pageTest("a run's archive gives each job once, and lists what it skips", async ({ page }) => {
  await chooseFiles(page, { "logs.zip": zip(RUN) });
  assert.deepEqual(await logNames(page), ["logs.zip/0_linux.txt", "logs.zip/mac"]);
  assert.equal((await headlines(page)).length, 2);
  await page.getByText("Skipped 1 binary file").click();
  await page.getByText("logs.zip/shot.png: a PNG image").waitFor();
  assert.equal(await alerts(page), "");
});

pageTest("a log that was closed in an archive stays closed after a reload, until the archive is given again", async ({ page }) => {
  const archive = { "logs.zip": zip({ "a.log": failing("a"), "b.log": failing("b"), "c.log": failing("c") }) };
  const afterReload = async () => {
    await settled(page);
    await page.reload();
    await page.locator(".log-name").waitFor();
    await settled(page);
    return logNames(page);
  };
  await chooseFiles(page, archive);
  await page.locator("select.log-name").selectOption({ index: 1 });
  await page.getByRole("button", { name: "Close this log" }).click();
  await page.getByRole("heading", { name: /^2 failures/ }).waitFor();
  assert.deepEqual(await afterReload(), ["logs.zip/a.log", "logs.zip/c.log"]);
  assert.deepEqual(await afterReload(), ["logs.zip/a.log", "logs.zip/c.log"]);

  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await chooseFiles(page, archive);
  assert.deepEqual(await afterReload(), ["logs.zip/a.log", "logs.zip/b.log", "logs.zip/c.log"]);
});

pageTest("a dropped folder is read like its archive", async ({ page, context, t }) => {
  const data = { items: [], files: [await writeFolder(t, RUN)], dragOperationsMask: 1 };
  const session = await context.newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 50, y: 300, data });
  await page.locator("select.log-name").waitFor();
  await settled(page);
  assert.deepEqual((await logNames(page)).sort(), ["run/0_linux.txt", "run/mac"]);
  await page.getByText("Skipped 1 binary file").waitFor();
});

pageTest("packing and encoding change no finding, and the viewer shows the decoded text", async ({ page, t }) => {
  const log = `déjà vu\n${failing("same")}`;
  const tar = execFileSync("tar", ["-c", "-C", await writeFolder(t, { "a.log": log }), "a.log"]);
  await chooseFiles(page, {
    latin: Buffer.from(log, "latin1"),
    wide: Buffer.from(log, "utf16le"),
    returns: log.replaceAll("\n", "\r"),
    holes: "\0".repeat(100_000) + log,
    docker: log.replace(/.*\n/g, (line) => `${JSON.stringify({ log: line, stream: "stdout" })}\n`),
    twice: Buffer.concat([gzipSync(log.slice(0, 20)), gzipSync(log.slice(20))]),
    tarball: gzipSync(tar),
  });
  assert.equal((await headlines(page)).length, 1);
  assert.equal((await logNames(page)).length, 7);
  await page.getByText("déjà vu").first().waitFor();
  await chooseFiles(page, [path.join(ROOT, "tests/archives/steps.xz")]);
  await page.getByText("step 2999: compiled").first().waitFor();
});

pageTest("an image and a cut archive are named with the cause, and the rest is kept", async ({ page }) => {
  const packed = gzipSync(failing("early") + Array.from({ length: 5000 }, (_, step) => `step ${step}\n`).join(""));
  await chooseFiles(page, { "shot.png": PNG, "cut.gz": packed.subarray(0, packed.length / 2), "whole.log": failing("whole") });
  assert.match(await alerts(page), /start of cut.gz could be read\s+The gzip data is cut short[^]*shot.png\s+It is a PNG image/);
  assert.deepEqual(await logNames(page), ["cut.gz", "whole.log"]);
  assert.equal((await headlines(page)).length, 2);
});
