// A stand-in for the CI services, on loopback. The browser and the command use it as their proxy, so they see the
// services' real host names, and the browser applies its cross-origin rules to real responses. Nothing is forwarded anywhere.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { after, test } from "node:test";
import { createSecureContext } from "node:tls";
import { crc32 } from "node:zlib";
import { COMMAND, findProgram, pageTest } from "./harness.js";

/** Hosts of files, which answer no preflight: a request with a token fails there. */
const STORAGE = /githubusercontent\.com$|blob\.core\.windows\.net$/;
const EXPOSED = "Link, Retry-After, X-RateLimit-Remaining, X-RateLimit-Reset";

let routes = {};
const requests = [];
const hanging = [];

/**
 * A route's key is an address, with or without its query. Its value is a reply, or a function from the request to one:
 * `{ status, headers, json | body, cors: false, breakOff: true, hang: true, silent: true }`. One that hangs ends at
 * `breakOff()`, and a silent one sends not even its headers.
 */
async function answer(scheme, request, response) {
  const url = new URL(request.url, `${scheme}://${request.headers.host}`);
  const seen = { url: url.href, origin: url.origin, method: request.method, headers: request.headers, body: await text(request) };
  requests.push(seen);
  const route = routes[url.href] ?? routes[url.origin + url.pathname] ?? { status: 404, json: { message: "Not Found" } };
  const reply = typeof route === "function" ? route(seen) : route;
  const cors = reply.cors === false ? {} : { "access-control-allow-origin": "*", "access-control-expose-headers": EXPOSED };
  if (request.method === "OPTIONS") {
    const allowed = { "access-control-allow-origin": "*", "access-control-allow-headers": "Authorization" };
    return response.writeHead(204, STORAGE.test(url.host) ? {} : allowed).end();
  }
  if (reply.silent) return hanging.push(response);
  response.writeHead(reply.status ?? 200, { ...cors, ...reply.headers });
  const body = reply.json ? JSON.stringify(reply.json) : (reply.body ?? "");
  if (!reply.breakOff && !reply.hang) return response.end(body);
  response.flushHeaders();
  response.write(body);
  hanging.push(response);
  if (reply.breakOff) breakOff();
}

/** Closes the connections of unfinished replies. A browser drops what it has not yet handed on, so wait for that first. */
export function breakOff() {
  for (const response of hanging.splice(0)) response.socket?.end();
}

/** A key and its certificate, as PEM. @param {string} name @param {string[]} more */
function certify(name, ...more) {
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout - -out -".split(" ");
  return execFileSync(findProgram("OPENSSL", "openssl"), [...options, "-subj", `/CN=${name}`, ...more], { stdio: "pipe" });
}

const folder = mkdtempSync(path.join(tmpdir(), "faultline-"));
const AUTHORITY = path.join(folder, "authority.pem");
writeFileSync(AUTHORITY, certify("authority"));
after(() => rmSync(folder, { recursive: true }));

/** @type {Record<string, import("node:tls").SecureContext>} */
const contexts = {};
/** Each host gets a certificate from an authority that only the tests' commands trust. @param {string} host */
function contextFor(host) {
  const extensions = ["-addext", `subjectAltName=DNS:${host}`, "-addext", "basicConstraints=CA:FALSE"];
  const pem = certify("mock", "-CA", AUTHORITY, "-CAkey", AUTHORITY, ...extensions);
  return createSecureContext({ key: pem, cert: pem });
}

const secure = createSecureServer(
  { SNICallback: (host, done) => done(null, (contexts[host] ??= contextFor(host))) },
  (request, response) => answer("https", request, response),
);
const proxy = createServer((request, response) => answer("http", request, response));
proxy.on("connect", (_, socket) => {
  socket.on("error", () => {}).unref();
  socket.write("HTTP/1.1 200 OK\r\n\r\n");
  secure.emit("connection", socket);
});
await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
after(() => proxy.close().closeAllConnections());

export const PROXY = `http://127.0.0.1:${proxy.address().port}`;
const options = { ignoreHTTPSErrors: true, proxy: { server: PROXY, bypass: "127.0.0.1,localhost" } };

/** A page test in which the web is `table`. `body` also gets `requests`, and `routes` to change. */
export function webTest(name, table, body) {
  const run = async (tools) => {
    routes = { ...table };
    requests.length = 0;
    await body({ ...tools, routes, requests });
    for (const { url, method, headers } of requests.filter((it) => it.headers["sec-fetch-site"] === "cross-site")) {
      assert.ok(["GET", "OPTIONS"].includes(method) && !headers.cookie && !headers.referer, `${method} ${url}`);
    }
  };
  pageTest(name, run, options);
}

/** The environment in which the command reaches the mock, and nothing else. */
export const COMMAND_ENVIRONMENT = { ALL_PROXY: PROXY, SSL_CERT_FILE: AUTHORITY };

/**
 * @typedef {object} CommandResult
 * @property {number} status
 * @property {string} said Standard error.
 * @property {any[]} logs
 * @property {string[]} names
 * @property {string} headlines
 * @property {string} printed Standard output.
 */

/** Runs `faultline --json`. @param {string | string[]} args @param {Record<string, string>} env @returns {Promise<CommandResult>} */
export function faultline(args, env = {}) {
  return new Promise((resolve) => {
    execFile(COMMAND, ["--json", args].flat(), { env: { ...COMMAND_ENVIRONMENT, ...env } }, (error, printed, said) => {
      const { logs } = printed ? JSON.parse(printed) : { logs: [] };
      const headlines = logs.flatMap((log) => log.failures.map((it) => it.headline)).join("\n");
      resolve({ status: error ? Number(error.code) : 0, said, printed, logs, names: logs.map((log) => log.name), headlines });
    });
  });
}

/** A test of the command in which the web is `table`. @param {string} name @param {object} table @param {Function} body */
export function commandTest(name, table, body) {
  test(name, { timeout: 600_000 }, async (t) => {
    routes = { ...table };
    requests.length = 0;
    t.after(breakOff);
    await body({ routes, requests, t });
  });
}

/** A log whose one failure names `word`. */
export function failing(word) {
  return `cc -c ${word}.c\n${word}.c:3:5: error: use of undeclared identifier '${word}'\nmake: *** [${word}.o] Error 1\n`;
}

/** Makes a log long enough for the page to show it while it still downloads. */
export const FILLER = "compiling another unit\n".repeat(5000);

/** A zip of stored files. */
export function zip(files) {
  const numbers = (width, ...values) => Buffer.from(new width(values).buffer);
  const [data, directory] = [[], []];
  for (const [name, content] of Object.entries(files).map((entry) => entry.map((it) => Buffer.from(it)))) {
    const fields = [numbers(Uint16Array, 20, 0, 0, 0, 33), numbers(Uint32Array, crc32(content), content.length, content.length), numbers(Uint16Array, name.length, 0)];
    directory.push(Buffer.from("PK\x01\x02\x14\0"), ...fields, Buffer.alloc(10), numbers(Uint32Array, Buffer.concat(data).length), name);
    data.push(Buffer.from("PK\x03\x04"), ...fields, name, content);
  }
  const count = Object.keys(files).length;
  const sizes = numbers(Uint32Array, Buffer.concat(directory).length, Buffer.concat(data).length);
  return Buffer.concat([...data, ...directory, Buffer.from("PK\x05\x06"), numbers(Uint16Array, 0, 0, count, count), sizes, Buffer.alloc(2)]);
}

export const SIGN_IN = {
  headers: { "content-type": "text/html" },
  body: '<!DOCTYPE html><html><head><title>Sign in</title></head><body><input type="password"></body></html>',
};

/** Gives `reply` to a request with this `Authorization` header, and `refusal` to any other. */
export function guarded(authorization, reply, refusal = { status: 401, json: { message: "Unauthorized" } }) {
  return (request) => (request.headers.authorization === authorization ? reply : refusal);
}

export async function logNames(page) {
  const listed = await page.locator("select.log-name option").allTextContents();
  return listed.length ? listed.map((name) => name.replace(/ — .*/, "")) : page.locator(".log-name").allTextContents();
}

export async function alerts(page) {
  return (await page.getByRole("alert").allInnerTexts()).join("\n");
}

export async function giveToken(page, token) {
  await page.locator(".token-form .field").fill(token);
  await page.getByRole("button", { name: "Use token" }).click();
  await page.locator('main[aria-busy="false"]').waitFor();
}

/** The origins that were sent a token. */
export function trusted(requests) {
  return [...new Set(requests.filter((it) => it.headers.authorization).map((it) => it.origin))];
}
