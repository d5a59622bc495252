// The CI jobs of a made-up project, as GitHub Actions and pytest print them. Tests and the guide's pictures use them.
import { createHash } from "node:crypto";

const DAY = 24 * 60 * 60 * 1000;

/** @typedef {(run: number) => { test: string, report: string[], summary: string }} Failure */

/** @type {(test: string, file: string, func: string, error: (run: number) => string) => Failure} */
const raised = (test, file, func, error) => (run) => ({
  test: `tests/test_${file}.py::${test}`,
  report: [
    `${"_".repeat(16)} ${test} ${"_".repeat(16)}`,
    `tests/test_${file}.py:41: in ${test}`,
    `    ${func}(tiles)`,
    `tiles/${file}.py:${80 + (run % 3)}: in ${func}`,
    "    raise error",
    `E   ${error(run)}`,
  ],
  summary: error(run),
});

export const TIMEOUT = raised("test_upload", "sync", "flush_queue", (run) => `TimeoutError: queue not drained after ${30 + run}.2s`);
export const REFUSED = raised("test_upload", "sync", "flush_queue", () => "ConnectionResetError: peer closed the socket");
export const LOCKED = raised("test_evict", "cache", "remove_tile", (run) => `PermissionError: tile ${700 + run} is in use`);
export const KERNEL = raised("test_blur", "gpu", "launch_kernel", () => "RuntimeError: kernel returned no image");

/**
 * A job's log. It passes if it has no `failures`, and `retried` ones pass on their second try.
 * @param {{ run?: number, name?: string, os?: string, commit?: number, daysAgo?: number,
 *   failures?: Failure[], retried?: Failure[], before?: string[] }} job
 */
export function job({ run = 1, name = "test", os = "Ubuntu", commit = run, daysAgo = 0, failures = [], retried = [], before = [] }) {
  const failed = failures.map((failure) => failure(run));
  const hash = createHash("sha1").update(String(commit)).digest("hex");
  const lines = [
    "Current runner version: '2.322.0'",
    "##[group]Operating System",
    os,
    "##[endgroup]",
    `Complete job name: ${name}`,
    "##[group]Run actions/checkout@v4",
    "##[endgroup]",
    "[command]/usr/bin/git log -1 --format=%H",
    hash,
    "##[group]Run pytest -v --tb=short",
    "pytest -v --tb=short",
    "##[endgroup]",
    ...before,
    `${"=".repeat(29)} test session starts ${"=".repeat(30)}`,
    `collecting ... collected ${2 + failed.length + retried.length} items`,
    "",
    "tests/test_cache.py::test_lookup PASSED                                  [ 25%]",
    "tests/test_cache.py::test_store PASSED                                   [ 50%]",
    ...retried.flatMap((failure) => ["RERUN ", "PASSED"].map((verdict) => `${failure(run).test} ${verdict}    [ 75%]`)),
    ...failed.map(({ test }) => `${test} FAILED                                   [100%]`),
    "",
    ...(failed.length
      ? [
          `${"=".repeat(35)} FAILURES ${"=".repeat(35)}`,
          ...failed.flatMap(({ report }) => report),
          `${"=".repeat(27)} short test summary info ${"=".repeat(28)}`,
          ...failed.map(({ test, summary }) => `FAILED ${test} - ${summary}`),
          `${"=".repeat(25)} ${failed.length} failed, 2 passed in ${run}.31s ${"=".repeat(25)}`,
          "##[error]Process completed with exit code 1.",
        ]
      : [`${"=".repeat(30)} ${2 + retried.length} passed in ${run}.05s ${"=".repeat(30)}`]),
    "Post job cleanup.",
    "Cleaning up orphan processes",
  ];
  const start = Date.now() - daysAgo * DAY - 3_600_000 + run;
  return lines.map((line, index) => `${new Date(start + index * 700).toISOString().replace("Z", "0000Z")} ${line}\n`).join("");
}

/** Thirty jobs of one run: one bug only on Windows, one only on host-opencl, and one here and there. */
export function thirtyJobs() {
  const systems = { linux: "Ubuntu", macos: "macOS", windows: "Microsoft Windows Server 2022" };
  /** @type {Record<string, string>} */
  const logs = {};
  let run = 0;
  for (const [system, os] of Object.entries(systems)) {
    for (const target of ["host", "host-cuda", "host-opencl", "host-vulkan", "wasm"]) {
      for (const python of ["3.11", "3.13"]) {
        run += 1;
        const failures = [system === "windows" && LOCKED, target === "host-opencl" && KERNEL, [2, 13, 19].includes(run) && TIMEOUT];
        const name = `test (${system}, ${target}, ${python})`;
        logs[`${name}.log`] = job({ run, name, os, commit: 1, failures: failures.filter((failure) => failure !== false) });
      }
    }
  }
  return logs;
}
