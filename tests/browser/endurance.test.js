// Large inputs, long sessions and a worker that dies.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import path from "node:path";
import { chooseFiles, headlines, listen, pageTest, paste, ROOT, settled, startPaste } from "./harness.js";

const EXAMPLE = await readFile(path.join(ROOT, "public/example.log"), "utf8");
/** A name with no digits, as a fingerprint ignores numbers. */
const word = (number) => `name_${[...String(number)].map((digit) => "ghijklmnop"[digit]).join("")}`;
const failure = (number) => `thread 'main' panicked at src/${word(number)}.rs:3:5:\nno ${word(number)} was given\n\n`;
const FILLER = "test storage::tests::writes_are_ordered ... ok\n".repeat(20_000);

pageTest("failures show while a log streams, and Cancel keeps them", async ({ page, t }) => {
  const server = await listen((request, response) => {
    response.writeHead(200, { "access-control-allow-origin": "*", "content-type": "text/plain" });
    response.write(failure(1) + FILLER);
    const timer = setInterval(() => response.write(FILLER.slice(0, 47_000)), 50);
    response.on("close", () => clearInterval(timer));
  });
  t.after(server.close);
  await startPaste(page, `${server.origin}/endless.log`);
  await page.getByRole("heading", { name: "1 failure so far" }).waitFor();
  assert.match(await page.locator(".progress").innerText(), /\d MB|\d kB/);

  // The reports that keep coming leave a dialog open.
  await page.getByRole("button", { name: "Add logs", exact: true }).click();
  const size = await page.locator(".log-size").textContent();
  await page.locator(".log-size", { hasNotText: size }).waitFor();
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();

  await page.locator(".progress").getByRole("button", { name: "Cancel" }).click();
  await settled(page);
  assert.match((await headlines(page)).join(), /no name_h was given/);
  assert.match(await page.locator(".log-notes").innerText(), /Cancelled/);
});

pageTest("many logs are shared with helpers, which end with the load", async ({ page, t }) => {
  if (availableParallelism() < 2) return t.skip("one core has no helpers");
  await paste(page, failure(0));
  const helpers = [];
  page.on("worker", (helper) => helpers.push(new Promise((resolve) => helper.on("close", resolve))));
  await chooseFiles(page, Object.fromEntries(Array.from({ length: 20 }, (_, job) => [`job-${job}.log`, failure(job + 1) + FILLER])));
  assert.equal(await page.locator(".findings-head h2").innerText(), "21 failures in 21 logs");
  assert.ok(helpers.length > 0);
  await Promise.all(helpers);
});

/** Each runs in the worker, and decides what becomes of its helpers. */
const HELPERS = {
  "read by a helper": () => {},
  "read by the worker alone": () => void Object.defineProperty(navigator, "hardwareConcurrency", { value: 1 }),
  "whose helper dies halfway": () => {
    const post = Worker.prototype.postMessage;
    let batches = 0;
    Worker.prototype.postMessage = function (...message) {
      if (++batches === 8) setTimeout(() => this.dispatchEvent(new Event("error")));
      post.apply(this, message);
    };
  },
};
for (const [how, prepare] of Object.entries(HELPERS)) {
  pageTest(`a long log ${how} gives all its failures`, async ({ page }) => {
    await paste(page, failure(0));
    await page.workers()[0].evaluate(prepare);
    const numbers = Array.from({ length: 12 }, (_, index) => index + 1);
    await chooseFiles(page, { "long.log": numbers.map((number) => FILLER + failure(number)).join("") });
    const names = (await headlines(page)).map((headline) => headline.match(/no (name_\w+)/)[1]);
    assert.deepEqual(names.sort(), [0, ...numbers].map(word).sort());
  });
}

pageTest("10,000 failures draw one page of rows, and any can be found", async ({ page }) => {
  const log = (first) => Array.from({ length: 1000 }, (_, number) => failure(first + number)).join("");
  await chooseFiles(page, Object.fromEntries(Array.from({ length: 10 }, (_, job) => [`job-${job}.log`, log(job * 1000)])));
  assert.equal(await page.locator(".findings-head h2").innerText(), "10,000 failures in 10 logs");
  assert.equal((await headlines(page)).length, 50);
  await page.getByLabel("Filter failures").fill(word(9876));
  assert.match((await headlines(page)).join("\n"), new RegExp(`^.*no ${word(9876)} was given.*$`));
});

const DEATHS = {
  "a trap": () => setTimeout(() => Promise.reject(new WebAssembly.RuntimeError("unreachable"))),
  "no word": () => setTimeout(() => self.close()),
};
for (const [how, die] of Object.entries(DEATHS)) {
  pageTest(`a worker that dies with ${how} is replaced, and the input kept`, async ({ page, errors }) => {
    await paste(page, EXAMPLE);
    const before = await headlines(page);
    await page.workers()[0].evaluate(die);
    await page.getByRole("alert").getByText("The analyser stopped, and has been restarted").waitFor();
    await settled(page);
    assert.deepEqual(await headlines(page), before);
    await page.getByRole("region", { name: "Log", exact: true }).getByText(/panicked at src\/money/).first().waitFor();
    errors.splice(0, Infinity, ...errors.filter((error) => !error.includes("unreachable")));
  });
}

pageTest("a worker that cannot be downloaded is reported, and the input can be tried again", async ({ open, site, errors }) => {
  const page = await open(null);
  await page.context().route("**/worker_bg.wasm*", (route) => route.abort());
  await page.goto(site.url);
  await paste(page, EXAMPLE);
  await page.getByRole("alert").getByText("The analyser could not be downloaded").waitFor();
  await page.context().unrouteAll();
  await page.getByRole("button", { name: "Try it again" }).click();
  await settled(page);
  assert.equal((await headlines(page)).length, 2);
  errors.splice(0, Infinity, ...errors.filter((error) => !error.includes("Failed to fetch")));
});

/**
 * Runs beside a wasm module, and returns the bytes of its memory that are in use. The memory's size would not do: it
 * hides a leak while there is room, and then jumps. So this takes all that is free, for good, and counts it.
 */
function bytesInUse({ memory, __wbindgen_malloc: allocate }) {
  const size = memory.buffer.byteLength;
  let blocks = 0;
  for (allocate(12, 4); memory.buffer.byteLength === size; allocate(12, 4)) blocks++;
  const blockBytes = Math.abs(allocate(12, 4) - allocate(12, 4));
  globalThis.taken = (globalThis.taken ?? 0) + blocks * blockBytes;
  return size - globalThis.taken;
}

pageTest("loading and closing 100 logs keeps none of them in memory", async ({ page, context, t }) => {
  const devtools = await context.newCDPSession(page);
  async function cycle(from, to) {
    for (let number = from; number < to; number++) {
      await paste(page, `${EXAMPLE}${FILLER.slice(0, 47_000)}run ${number}\n`);
      await page.getByRole("button", { name: "Close this log" }).click();
      await page.getByLabel("Log text").waitFor();
    }
  }
  async function measure() {
    await devtools.send("HeapProfiler.collectGarbage");
    await devtools.send("HeapProfiler.collectGarbage");
    const { nodes, jsEventListeners } = await devtools.send("Memory.getDOMCounters");
    return {
      nodes,
      listeners: jsEventListeners,
      script: (await devtools.send("Runtime.getHeapUsage")).usedSize,
      // Starting a module that has started returns its exports.
      page: await page.evaluate(`import(faultlineBoot.asset("page.js")).then((it) => it.default()).then(${bytesInUse})`),
      worker: await page.workers()[0].evaluate(`wasm_bindgen().then(${bytesInUse})`),
    };
  }
  async function switchHistory(on) {
    await page.getByRole("button", { name: "History" }).click();
    await page.getByLabel("Remember failures").setChecked(on);
    await page.getByText("Working…").waitFor({ state: "detached" });
    await page.keyboard.press("Escape");
  }
  // The history is meant to grow with each new log. So logs that it has come with it on, and new ones with it off.
  await cycle(0, 5);
  await switchHistory(false);
  await cycle(5, 10);
  await switchHistory(true);
  const before = await measure();
  for (let round = 0; round < 10; round++) await cycle(0, 5);
  await switchHistory(false);
  await cycle(10, 60);
  const after = await measure();
  t.diagnostic(JSON.stringify({ before, after }));
  // Script grows as V8 compiles. The `idb` crate never frees its requests' callbacks: 0.7 kB a log in the worker.
  // A Leptos signal keeps a stub of each view that has read it: 12 kB a log in the page. The logs come to 9 MB.
  const slack = { nodes: 50, listeners: 10, script: 500_000, page: 1_500_000, worker: 150_000 };
  for (const [name, allowed] of Object.entries(slack)) {
    assert.ok(after[name] <= before[name] + allowed, `${name} grew from ${before[name]} to ${after[name]}`);
  }
});
