// Times the command and its peers.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import path from "node:path";
import { COMMAND } from "../tests/browser/harness.js";

const ERROR_WORDS =
  "error:|ERROR|FAILED|FAIL:|panicked|Exception|Traceback|Assertion|Sanitizer|fatal|Segmentation|undefined reference|timed out";

/** @typedef {{ seconds: number, peakBytes: number, found: number }} Run */

/**
 * Output goes to a file, so that no reader of a pipe is timed with the program.
 * @param {string} scratch @param {string[]} command @param {(output: string) => number} count @returns {Run}
 */
function run(scratch, command, count) {
  const [outputFile, memoryFile] = [path.join(scratch, "output"), path.join(scratch, "memory")];
  const output = openSync(outputFile, "w");
  const env = { ...process.env, HOME: scratch, XDG_CONFIG_HOME: scratch };
  const start = performance.now();
  const result = spawnSync("time", ["--format=%M", `--output=${memoryFile}`, ...command], { env, stdio: ["ignore", output, "pipe"] });
  const seconds = (performance.now() - start) / 1000;
  closeSync(output);
  if (result.status !== 0) throw new Error(`${command.join(" ")} failed: ${result.error ?? result.stderr}`);
  return { seconds, peakBytes: 1024 * Number(readFileSync(memoryFile, "utf8")), found: count(readFileSync(outputFile, "utf8")) };
}

/** Counts the lines with an error word. @param {string} scratch @param {string} log */
export function ripgrep(scratch, log) {
  return run(scratch, ["rg", "--no-config", "--text", "--count", ERROR_WORDS, log], Number);
}

/** Only indexes the log. @param {string} scratch @param {string} log */
export function lnav(scratch, log) {
  return run(scratch, ["lnav", "-n", "-q", log], () => NaN);
}

/** Counts the failures. @param {string} scratch @param {string} log */
export function faultline(scratch, log, command = COMMAND) {
  return run(scratch, [command, "--json", log], (json) => JSON.parse(json).logs[0].failures.length);
}

export function versions() {
  const version = (/** @type {string} */ program) => String(spawnSync(program, ["--version"]).stdout).split("\n")[0];
  return [COMMAND, "rg", "lnav"].map(version);
}
