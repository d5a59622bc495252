// Prints the table of docs/speed.md. Run it through scripts/bench, which builds what it measures.
import { createReadStream, createWriteStream } from "node:fs";
import { appendFile, mkdtemp, open, rm, stat, statfs, writeFile } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { launch, serveSite } from "../tests/browser/harness.js";
import * as page from "./page.js";
import * as programs from "./programs.js";
import { queue } from "./queue.js";

const PASTE_BYTES = 100_000;
const PASTES = 5;
const MANY_LOGS = 100;
const MANY_BYTES = 2_000_000;
const LAST_LINE = "src/bench.c:1:1: error: this failure is on the very last line";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { against: { type: "string" }, runs: { type: "string", default: "5" }, "no-tenfold": { type: "boolean" } },
});
const [log] = positionals;
const runs = Number(options.runs);
if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs takes a whole number, 1 or more");
const { size } = await stat(log);
/** Another checkout, in which scripts/build has run. */
const other = options.against && {
  command: path.join(options.against, "target/release/faultline"),
  site: await serveSite(path.join(options.against, "dist")),
};

/** @param {Record<string, number>[]} results @param {string} field */
const sorted = (results, field) => results.map((result) => result[field]).sort((a, b) => a - b);
/** @param {Record<string, number>[]} results @param {string} field */
const median = (results, field) => sorted(results, field)[results.length >> 1];
/** @type {typeof median} */
const most = (results, field) => sorted(results, field)[results.length - 1];

/** @type {Record<string, (value: number) => string>} */
const as = {
  seconds: (value) => `${value.toFixed(2)} s`,
  ms: (seconds) => `${Math.round(seconds * 1000)} ms`,
  mib: (bytes) => `${Math.round(bytes / 2 ** 20)} MiB`,
  times: (ratio) => `${ratio.toFixed(1)}×`,
  count: (count) => count.toLocaleString("en"),
};

/** @type {string[][]} */
const table = [];

/** @param {string} what @param {string} unit @param {number} value @param {string} detail @param {number} [bound] */
function report(what, unit, value, detail, bound) {
  const verdict = bound === undefined ? "" : `${as[unit](bound)}${value > bound ? ", MISSED" : ""}`;
  table.push([what, as[unit](value), verdict, detail]);
}

/** @param {string} what @param {number} slower @param {number} faster @param {number} least @param {string} [more] */
function reportGain(what, slower, faster, least, more = "") {
  const [gain, detail] = [slower / faster, `${as.seconds(faster)} against ${as.seconds(slower)}${more}`];
  table.push([what, `${gain.toFixed(2)}× as fast`, `at least ${least}×${gain < least ? ", MISSED" : ""}`, detail]);
}

/** Files cut from along the log. @param {string} scratch */
async function writeMany(scratch) {
  const files = Array.from({ length: MANY_LOGS }, (_, index) => path.join(scratch, `job-${index}.log`));
  for (const [index, file] of files.entries()) {
    const start = Math.floor((index / MANY_LOGS) * Math.max(0, size - MANY_BYTES));
    await pipeline(createReadStream(log, { start, end: start + MANY_BYTES - 1 }), createWriteStream(file, { flush: true }));
  }
  return files;
}

/** Pieces from along the log that hold a failure, as what people paste does. @param {string} scratch */
async function pastes(scratch) {
  const file = await open(log);
  const found = [];
  for (let attempt = 0; attempt < 100 && found.length < PASTES; attempt++) {
    // Steps of the golden ratio spread over the log, however soon they stop.
    const position = Math.floor(((attempt * 0.618) % 1) * Math.max(0, size - PASTE_BYTES));
    const { buffer, bytesRead } = await file.read(Buffer.alloc(PASTE_BYTES), 0, PASTE_BYTES, position);
    const [piece, text] = [path.join(scratch, "paste.log"), buffer.toString("utf8", 0, bytesRead)];
    await writeFile(piece, text);
    if (programs.faultline(scratch, piece).found > 0) found.push(text);
  }
  await file.close();
  if (found.length === 0) throw new Error(`${log} holds too few failures to be a fair test`);
  return found;
}

/** @param {string} scratch */
async function writeTenfold(scratch) {
  const { bavail, bsize } = await statfs(scratch);
  if (bavail * bsize < 11 * size) throw new Error(`No room in ${tmpdir()} for ten copies of the log: set TMPDIR, or pass --no-tenfold`);
  const tenfold = path.join(scratch, "tenfold.log");
  for (let copy = 0; copy < 10; copy++) await pipeline(createReadStream(log), createWriteStream(tenfold, { flags: "a", flush: true }));
  await appendFile(tenfold, `\n${LAST_LINE}`);
  return tenfold;
}

/** @param {import("playwright-core").Browser} browser @param {string} url @param {string} scratch */
async function measure(browser, url, scratch) {
  /** @type {Record<string, number>[][]} */
  const [rg, command, floor, opened, pasted, shared, alone, otherCommand, otherPage, otherPasted] = Array.from({ length: 10 }, () => []);
  const many = await writeMany(scratch);
  // Once unmeasured, to fill the file cache; then in turns, so that a busy moment does not fall on one alone.
  programs.ripgrep(scratch, log);
  for (let run = 1; run <= runs; run++) {
    console.error(`Run ${run} of ${runs}`);
    rg.push(programs.ripgrep(scratch, log));
    command.push(programs.faultline(scratch, log));
    if (other) otherCommand.push(programs.faultline(scratch, log, other.command));
  }
  for (let run = 1; run <= runs; run++) {
    console.error(`Run ${run} of ${runs} in the page`);
    floor.push(await page.read(browser, log));
    opened.push(await page.open(browser, url, log));
    if (other) otherPage.push(await page.load(browser, other.site.url, [log]));
    shared.push(await page.load(browser, url, many));
    alone.push(await page.load(browser, url, many, { oneWorker: true }));
  }
  for (const text of await pastes(scratch)) {
    pasted.push(await page.paste(browser, url, text));
    if (other) otherPasted.push(await page.paste(browser, other.site.url, text));
  }
  const lnav = programs.lnav(scratch, log);

  const [rgTime, commandTime, floorTime, pageTime] = [rg, command, floor, opened].map((results) => median(results, "seconds"));
  const failures = (/** @type {Record<string, number>} */ { found }) => `${as.count(found)} failures`;
  report("`rg -c` for 13 error words", "times", 1, `${as.seconds(rgTime)}, ${as.count(rg[0].found)} lines`);
  report("`lnav`, only indexing", "times", lnav.seconds / rgTime, `${as.seconds(lnav.seconds)}, ${as.mib(lnav.peakBytes)}`);
  report("`faultline --json`", "times", commandTime / rgTime, `${as.seconds(commandTime)}, ${failures(command[0])}`, 8);
  const pageDetail = `${as.seconds(pageTime)} less ${as.seconds(floorTime)}, ${failures(opened[0])}`;
  report("The page, beyond only reading the file", "times", (pageTime - floorTime) / rgTime, pageDetail, 16);
  if (other) {
    reportGain("The command, against the other build", median(otherCommand, "seconds"), commandTime, 1.25, `, ${failures(otherCommand[0])} there`);
    reportGain("The page beyond reading, against the other build", median(otherPage, "seconds") - floorTime, pageTime - floorTime, 2);
  }
  reportGain(`${MANY_LOGS} logs of 2 MB in the page, against one worker`, median(alone, "seconds"), median(shared, "seconds"), 1.5);
  report("Peak memory of the command", "mib", most(command, "peakBytes"), "", 128 * 2 ** 20);
  report("Wasm memory", "mib", most(opened, "wasmBytes"), "page, worker and helpers", 256 * 2 ** 20);
  report("Longest stall of the page", "ms", median(opened, "stall"), `${as.ms(most(opened, "stall"))} in the worst run`, 0.1);
  report("Until the first failures show", "ms", median(opened, "groups"), `${as.ms(most(opened, "groups"))} in the worst run`);
  report("Until the first lines show", "ms", median(opened, "firstLines"), "");
  report("Search of the whole log", "seconds", median(opened, "searchSeconds"), "a literal, in any case");
  const otherPaste = other ? `; ${as.ms(median(otherPasted, "groups"))} in the other build` : "";
  const pasteDetail = `${as.ms(most(pasted, "groups"))} for the slowest of ${pasted.length}${otherPaste}`;
  report("Paste of 100 kB until its groups show", "ms", median(pasted, "groups"), pasteDetail, 0.1);
  const { idle, byFailure, byJob } = await queue(browser, url);
  const queueDetail = `${as.ms(byFailure)} by failure, ${as.ms(byJob)} by job, ${as.ms(idle)} with nothing done`;
  report("1,000 logs, 10,000 failures: longest stall in scrolling and filtering", "ms", Math.max(byFailure, byJob), queueDetail, 0.1);
  if (options["no-tenfold"]) return;

  console.error("Ten times the size");
  const tenfold = await writeTenfold(scratch);
  const long = Array.from({ length: runs }, () => programs.faultline(scratch, tenfold));
  const longInPage = await page.open(browser, url, tenfold, LAST_LINE);
  const longDetail = `${as.seconds(median(long, "seconds"))}, ${as.mib(most(long, "peakBytes"))}, ${failures(long[0])}`;
  report("Ten times the size: the command's time", "times", median(long, "seconds") / commandTime, longDetail, 12);
  const longPageDetail = `${as.seconds(longInPage.seconds)}, ${failures(longInPage)}, longest stall ${as.ms(longInPage.stall)}`;
  report("Ten times the size: the page's time", "times", longInPage.seconds / pageTime, longPageDetail, 12);
  report("Ten times the size: wasm memory", "mib", longInPage.wasmBytes, "after a jump to a failure on the last line", 256 * 2 ** 20);
}

const [scratch, browser, site] = await Promise.all([mkdtemp(path.join(tmpdir(), "faultline-bench-")), launch(), serveSite()]);
try {
  await measure(browser, site.url, scratch);
} finally {
  const heading = [`On ${as.count(Math.round(size / 1e6))} MB`, "Measured", "Bound", "Detail"];
  const widths = heading.map((_, column) => Math.max(...[heading, ...table].map((row) => row[column].length)));
  for (const row of [heading, widths.map((width) => "-".repeat(width)), ...table]) {
    console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`);
  }
  console.log(`\n${cpus().length} × ${cpus()[0].model}; ${[...programs.versions(), `Chromium ${browser.version()}`].join("; ")}`);
  site.close();
  if (other) other.site.close();
  await Promise.all([browser.close(), rm(scratch, { recursive: true })]);
}
