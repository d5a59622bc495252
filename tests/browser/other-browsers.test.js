// The main jobs in Firefox and in WebKit, with real clicks, keys and clipboard. The page is found by its contracts.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { eventually, listen, ROOT, serveSite } from "./harness.js";
import { firefox, webkit } from "./other-browsers.js";

/** @import { Tab } from "./other-browsers.js" */

const EXAMPLE = /attempt to subtract with overflow/;
/** @param {string} word */
const failing = (word) => `cc -c ${word}.c\n${word}.c:3:5: error: use of undeclared identifier '${word}'\n`;

/** Waits for a final report whose text has each pattern, and no error. @param {Tab} tab @param {RegExp[]} patterns */
function shows(tab, ...patterns) {
  return eventually(async () => {
    const text = await tab.evaluate(() => document.querySelector('main[aria-busy="false"]')?.innerText ?? "");
    patterns.forEach((pattern) => assert.match(text, pattern));
    assert.deepEqual(await tab.evaluate(() => [...document.querySelectorAll('[role="alert"]')].map((it) => it.innerText).filter(Boolean)), []);
  });
}

/** Clicks the first button or field in sight with this name. @param {Tab} tab @param {string} name */
async function click(tab, name) {
  const findCentre = (name) => {
    for (const control of document.querySelectorAll("button, input, textarea")) {
      const { x, y, width, height } = control.getBoundingClientRect();
      const centre = [Math.round(x + width / 2), Math.round(y + height / 2)];
      const isNamed = [control.getAttribute("aria-label"), control.textContent.trim()].includes(name);
      if (isNamed && !control.disabled && control.contains(document.elementFromPoint(...centre))) return centre;
    }
    throw new Error(`No control named ${name}`);
  };
  await tab.click(...(await eventually(() => tab.evaluate(findCentre, name))));
}

/**
 * Presses Control and `key` in a field of the test's own that holds `text`, and returns what it holds then.
 * @param {Tab} tab @param {string} text @param {"c" | "v"} key
 */
async function inScratchField(tab, text, key) {
  await tab.evaluate((value) => {
    const field = Object.assign(document.createElement("textarea"), { id: "scratch", value });
    for (const kind of ["copy", "paste", "keydown"]) field.addEventListener(kind, (event) => event.stopPropagation());
    field.addEventListener("keyup", () => (field.dataset.pressed = ""));
    field.style.position = "fixed";
    document.body.prepend(field);
    field.focus();
    field.select();
  }, text);
  await tab.pressWithControl(key);
  await eventually(async () => assert.ok(await tab.evaluate(() => "pressed" in document.getElementById("scratch").dataset)));
  return tab.evaluate(() => {
    const field = document.getElementById("scratch");
    field.remove();
    return field.value;
  });
}

/** @param {Tab} tab @param {string} text */
async function paste(tab, text) {
  await inScratchField(tab, text, "c");
  await tab.pressWithControl("v");
}

/** WebDriver cannot drag from the desktop. @param {Tab} tab @param {string} name @param {string} text */
function drop(tab, name, text) {
  const dispatch = ([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  };
  return tab.evaluate(dispatch, [name, text]);
}

/** @param {Tab} tab @param {string} url */
async function visit(tab, url) {
  await tab.goto(url);
  await shows(tab, /./);
}

/** A Jenkins that wants no login and lets other sites read it, as a CORS filter makes it. */
function serveJenkins() {
  return listen((request, response) => {
    const isLog = request.url === "/job/shop/3/consoleText";
    response.writeHead(isLog ? 200 : 404, { "access-control-allow-origin": "*" }).end(isLog ? failing("fetched") : "");
  });
}

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webkit })) {
  test(`${name}: the main jobs`, { timeout: 900_000 }, async (t) => {
    // To a browser, the second site is another origin, with nothing stored.
    const servers = await Promise.all([serveSite(), serveSite(), serveJenkins()]);
    t.after(() => servers.forEach((server) => server.close()));
    const [site, elsewhere, jenkins] = servers;
    const tab = await launch();
    t.after(tab.close);
    let link = "";

    await t.test("a file is chosen", async () => {
      await visit(tab, site.url);
      await tab.chooseFile("input[type=file][multiple]", path.join(ROOT, "public/example.log"));
      await shows(tab, EXAMPLE);
    });
    await t.test("a link is copied", async () => {
      await click(tab, "Copy link");
      link = await eventually(async () => {
        const copied = await inScratchField(tab, "", "v");
        assert.ok(copied.startsWith(`${site.url}#`), `The clipboard holds "${copied}"`);
        return copied;
      });
    });
    await t.test("the log is searched", async () => {
      await click(tab, "Search the log");
      await tab.type("overflow");
      await shows(tab, /\b[1-9]\d* of \d+/);
    });
    await t.test("a log is pasted", async () => {
      await paste(tab, failing("pasted"));
      await shows(tab, /identifier 'pasted'/, EXAMPLE);
    });
    await t.test("a file is dropped", async () => {
      await drop(tab, "dropped.log", failing("dropped"));
      await shows(tab, /identifier 'dropped'/);
    });
    await t.test("an address is pasted", async () => {
      await paste(tab, `${jenkins.origin}/job/shop/3/console`);
      await shows(tab, /identifier 'fetched'/);
    });
    await t.test("a reload keeps them all", async () => {
      await tab.reload();
      await shows(tab, EXAMPLE, /'pasted'/, /'dropped'/, /'fetched'/);
    });
    await t.test("the link opens where nothing is stored", async () => {
      await visit(tab, link.replace(site.url, elsewhere.url));
      await shows(tab, EXAMPLE);
    });
    await t.test("a page that was left holds up no later one, and comes back whole", async () => {
      for (const word of ["first", "second", "third"]) {
        await drop(tab, `${word}.log`, failing(word));
        await tab.goto("about:blank");
        await visit(tab, elsewhere.url);
        await drop(tab, "later.log", failing(`after_${word}`));
        await shows(tab, new RegExp(`'after_${word}'`));
      }
      await tab.goto("about:blank");
      await tab.evaluate(() => void setTimeout(() => history.back()));
      await shows(tab, /'after_third'/);
      await paste(tab, failing("back"));
      await shows(tab, /identifier 'back'/);
    });
    await t.test("the page works offline", async () => {
      await eventually(async () => assert.ok(await tab.evaluate(async () => (await navigator.serviceWorker.getRegistration())?.active?.state === "activated")));
      elsewhere.close();
      await tab.goto("about:blank");
      await visit(tab, elsewhere.url);
      await paste(tab, failing("offline"));
      await shows(tab, /identifier 'offline'/);
    });
  });
}
