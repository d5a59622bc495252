// Every service against every fault, at the request that lists its jobs and at the request for a log.
import assert from "node:assert/strict";
import { headlines, paste, settled, startPaste } from "./harness.js";
import { FILLER, SIGN_IN, alerts, breakOff, failing, giveToken, logNames, trusted, webTest } from "./mock-web.js";
import { SERVICES } from "./mock-services.js";

const ELSEWHERE = "https://elsewhere.test/moved";
const CLOSED = "https://closed.test/moved";
const BLOCKED = /does not let other sites read it \(CORS\)[^]*(drop the file here|bookmarklet fetches)/;
const NEEDS_TOKEN = (answer) => new RegExp(`needs a token for this: it answered with ${answer}[^]*Use token[^]*Scope: `);
const NEEDS_LOGIN = (answer) => new RegExp(`answered with ${answer}: the log needs a login[^]*Open in Faultline`);
const redirect = (location) => ({ status: 302, headers: { location } });

/**
 * The cause and the next step that the page must give: `says` as a rule, `unsigned` before the user gives a token, and
 * `signed` after.
 */
const FAULTS = {
  "a CORS refusal": { reply: { cors: false }, says: BLOCKED, unsigned: /\(CORS\)[^]*(drop the file here|Give one)/ },
  "a redirect to an origin that refuses": { reply: redirect(CLOSED), says: BLOCKED },
  401: {
    reply: { status: 401 },
    says: NEEDS_LOGIN("HTTP 401"),
    unsigned: NEEDS_TOKEN("HTTP 401"),
    signed: /did not accept the token \(HTTP 401\)[^]*give another[^]*Use token/,
  },
  403: {
    reply: { status: 403 },
    says: NEEDS_LOGIN("HTTP 403"),
    unsigned: NEEDS_TOKEN("HTTP 403"),
    signed: /does not let it read this \(HTTP 403\)\. Give one with the scope below[^]*Scope: /,
  },
  404: {
    reply: { status: 404 },
    says: /did not find it \(HTTP 404\)\. Check the address/,
    unsigned: /did not find it \(HTTP 404\)[^]*if it is private, it needs a token[^]*Use token/,
    signed: /did not find it \(HTTP 404\)[^]*out of this token's reach: check both/,
  },
  410: { reply: { status: 410, json: { message: "Server Error" } }, says: /has expired[^]*\(HTTP 410\)\. Run the job again/ },
  "a rate limit": {
    reply: { status: 429, headers: { "retry-after": "600" } },
    says: /rate limit of .* is used up\. Try again in 10 minutes\./,
    unsigned: /rate limit of .* is used up\. Try again in 10 minutes, or give a token[^]*Use token/,
  },
  502: { reply: { status: 502 }, says: /fault of its own \(HTTP 502\)\. Try again/ },
  "a login page with status 200": {
    reply: SIGN_IN,
    says: NEEDS_LOGIN("a sign-in page"),
    unsigned: NEEDS_TOKEN("a sign-in page"),
    signed: /did not accept the token \(a sign-in page\)[^]*give another[^]*Use token/,
  },
  "a break before the first byte": { reply: { breakOff: true }, says: /connection to .* broke off\. Try again/ },
};

for (const [name, service] of Object.entries(SERVICES)) {
  const { address, list, nextPage, log, token, running } = service;
  const [first, second] = service.names;
  const table = { ...service.routes, [CLOSED]: { cors: false } };

  webTest(`${name}: each fault is explained, and loses no other job`, table, async ({ page, routes, requests, t }) => {
    /** A subtest on an empty page, with some of the service's replies changed. */
    const given = (what, changes, check) =>
      t.test(what, async () => {
        if ((await logNames(page)).length) await page.getByRole("button", { name: "Clear", exact: true }).dispatchEvent("click");
        await page.getByLabel("Log text").waitFor();
        for (const url of Object.keys(routes)) delete routes[url];
        Object.assign(routes, table, changes);
        await check();
      });
    // Where an address stands for one job, the other has been loaded before.
    const loadOther = async () => service.other && paste(page, service.other);
    const shows = async (names, message) => {
      const said = await alerts(page);
      if (message) assert.match(said, message);
      else assert.equal(said, "");
      assert.ok(!message || said.includes(name), said);
      assert.ok(!token || !said.includes(token.secret));
      assert.deepEqual((await logNames(page)).sort(), names);
    };
    const loads = (what, changes, names, message, url = address) =>
      given(what, changes, async () => {
        if (url === address) await loadOther();
        await paste(page, url);
        await shows(names, message);
      });

    if (token) {
      for (const [fault, { reply, unsigned }] of Object.entries(FAULTS).filter(([, it]) => it.unsigned)) {
        await given(`${fault}, without a token`, { [list ?? log]: reply }, async () => {
          await paste(page, address);
          await shows([], unsigned);
        });
      }
      await giveToken(page, token.secret);
    }

    await loads(nextPage ? "a list of two pages" : "no fault", {}, [first, second]);
    for (const [place, url] of Object.entries({ list, log }).filter(([, url]) => url)) {
      const moved = { [url]: redirect(ELSEWHERE), [ELSEWHERE]: service.replies[url] };
      await loads(`a redirect to another origin, at the ${place}`, moved, [first, second]);
      for (const [fault, { reply, says, signed }] of Object.entries(FAULTS)) {
        const message = (token && signed) || says;
        if (url === list) await loads(`${fault}, at the list`, { [url]: reply }, [], message);
        else {
          const [lost, kept] = reply.status === 429 && service.stopsAtLimit ? [`${first}, ${second}`, []] : [first, [second]];
          await loads(`${fault}, at the log`, { [url]: reply }, kept, new RegExp(`Could not read ${lost}\\s[^]*${message.source}`));
        }
      }
    }
    if (list) {
      const logs = Object.keys(service.replies).filter((url) => service.replies[url].body);
      const expired = Object.fromEntries(logs.map((url) => [url, { status: 410 }]));
      await loads("one fault at both logs", expired, [], new RegExp(`^Could not read ${first}, ${second}\\s+The log has expired.*$`));
    }
    if (nextPage) {
      const listed = service.newestFirst ? second : first;
      await loads("a fault at the list's second page", { [nextPage]: { status: 502 } }, [listed], /the rest of the list[^]*HTTP 502/);
    }

    await given("a log that breaks off", { [log]: { body: failing("first") + FILLER, hang: true } }, async () => {
      await loadOther();
      await startPaste(page, address);
      await page.locator(".log-name", { hasText: first }).waitFor();
      breakOff();
      await settled(page);
      assert.match(await alerts(page), new RegExp(`Only the start of ${first} could be read\\s+The connection broke off; load it again`));
      assert.deepEqual((await logNames(page)).sort(), [first, second]);
      assert.equal((await headlines(page)).length, 2);
      await page.locator("select.log-name").selectOption({ index: (await logNames(page)).indexOf(first) });
      await page.getByText("This log is cut").waitFor();
    });

    if (running) {
      await given("a running job", { ...running.routes, [running.log]: { body: "working\n" } }, async () => {
        await paste(page, running.address);
        await shows([running.name]);
        await page.getByText("still running, so this is its log so far").waitFor();
      });
      const noLog = running.withoutLog ?? /The job is still running[^]*Try again when it ends/;
      await loads("a running job with no log yet", { ...running.routes, [running.log]: { status: 404 } }, [], noLog, running.address);
    }
    if (service.undecided) {
      await given("a running build in which nothing has failed", service.undecided, async () => {
        await paste(page, address);
        assert.match(await alerts(page), /Nothing has failed so far[^]*still running\. Try again later/);
      });
    }
    assert.deepEqual(trusted(requests), token ? [new URL(log).origin] : []);
  });
}
