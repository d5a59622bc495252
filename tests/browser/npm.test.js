// The npm package, installed from its packed file into a folder outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { COMMAND, ROOT, pageTest, serveSite } from "./harness.js";

const project = mkdtempSync(path.join(tmpdir(), "faultline-"));
after(() => rmSync(project, { recursive: true }));
const put = (name, content) => writeFileSync(path.join(project, name), content);
const run = (program, ...args) => execFileSync(program, args, { cwd: project, encoding: "utf8", maxBuffer: 1 << 28 });
const byCommand = (input, ...args) => JSON.parse(execFileSync(COMMAND, ["--json", ...args], { cwd: project, input, env: {} }));

const [, VERSION] = run(COMMAND, "--version").trim().split(" ");
put("package.json", '{ "type": "module" }');
run("npm", "install", "--offline", "--no-audit", "--no-fund", path.join(ROOT, `target/npm/faultline-${VERSION}.tgz`));
put("entry.js", 'export * from "faultline";');
const { analyze } = await import(pathToFileURL(path.join(project, "entry.js")));

const FIXTURES = path.join(ROOT, "tests/fixtures/logs");
const LOG = "pot.c:3:5: error: unknown type name 'lid'\n";

test("every fixture gives the command's JSON", () => {
  for (const name of readdirSync(FIXTURES)) {
    const bytes = readFileSync(path.join(FIXTURES, name));
    assert.deepEqual(analyze(bytes), byCommand(bytes), name);
  }
});

test("it takes text, any view of bytes, packed bytes and rules", () => {
  const padded = new TextEncoder().encode(`xx${LOG}`);
  for (const log of [LOG, padded.subarray(2), padded.slice(2).buffer, gzipSync(LOG)]) {
    assert.deepEqual(analyze(log).logs[0].failures, byCommand(LOG).logs[0].failures);
  }
  const rules = { problemMatcher: [{ owner: "kiln", pattern: [{ regexp: "^oops (.+)", message: 1 }] }] };
  const [log] = analyze("oops no lid\n", { name: "kiln.log", rules }).logs;
  assert.deepEqual([log.name, log.failures[0].cause.tool], ["kiln.log", "kiln"]);
});

test("bad input is explained, and the engine goes on", () => {
  assert.throws(() => analyze(LOG, { rules: ['{"noise": ["("]}'] }), /rules\[0\]: line 1, noise\[0\]/);
  assert.throws(() => analyze(new Blob([LOG])), /a string or as bytes/);
  assert.equal(analyze(gzipSync(LOG).subarray(0, 14)).errors.length, 1);
  assert.equal(analyze(LOG).groups.length, 1);
});

test("the types describe the real results, field for field", () => {
  const results = ["pytest.log", "asan.log", "github-actions.log"].map((name) => analyze(readFileSync(path.join(FIXTURES, name))));
  put("types.ts", `import { analyze, type Analysis } from "faultline";
    export const real: Analysis[] = ${JSON.stringify(results)};
    export const line: number = analyze(new Uint8Array(), { name: "a" }).logs[0].failures[0].line;
    // @ts-expect-error A number is no log.
    analyze(7);`);
  assert.equal(run(path.join(ROOT, "node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "types.ts"), "");
});

test("the manual's example runs", () => {
  put("example.js", readFileSync(path.join(project, "node_modules/faultline/README.md"), "utf8").split("```js")[1].split("```")[0]);
  put("build.log", LOG);
  assert.match(run(process.execPath, "example.js"), /^1-[0-9a-f]{16} 1 .*'lid'/);
});

pageTest("it gives the same in a browser", async ({ page, t }) => {
  put("index.html", "<!doctype html><title>Package</title>");
  const site = await serveSite(project);
  t.after(site.close);
  await page.goto(site.url);
  const result = await page.evaluate(async (log) => (await import("./node_modules/faultline/browser.js")).analyze(log), LOG);
  assert.deepEqual(result, byCommand(LOG));
});
