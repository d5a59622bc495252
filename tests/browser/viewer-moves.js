// What a user does and sees in the log viewer.
import assert from "node:assert/strict";
import { eventually } from "./harness.js";

export const row = (page, line) => page.locator(`.log [data-line="${line}"]:not(.parked)`);
export const button = (page, name) => page.locator(".viewer").getByRole("button", { name, exact: true });

/** Waits until the viewer's counts read as expected. */
export const counted = (page, text) => page.locator(".viewer [role=status]").getByText(text, { exact: true }).waitFor();

/** The rows on the screen, once all have their text: `{ line, text, top }`, without `line` for a heading or a gap. */
export async function onScreen(page) {
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const rows = await page.waitForFunction(() => {
    const screen = document.querySelector(".log")?.getBoundingClientRect();
    if (!screen) return false;
    const rows = [...document.querySelectorAll(".log-rows > :not(.parked)")]
      .map((row) => ({ row, bounds: row.getBoundingClientRect() }))
      .filter(({ bounds }) => bounds.bottom > screen.top && bounds.top < screen.bottom)
      .map(({ row, bounds }) => ({
        line: Number(row.dataset.line) || undefined,
        text: (row.querySelector(".log-text") ?? row).textContent,
        top: bounds.top - screen.top,
      }));
    return rows.length > 0 && rows.every((row) => row.text) && rows;
  });
  return rows.jsonValue();
}

/** A row may be drawn, just off the screen, before the jump to it. */
export function assertInSight(page, line) {
  return eventually(async () => {
    const lines = (await onScreen(page)).map((row) => row.line);
    assert.ok(lines.includes(line), `line ${line} is not among ${lines}`);
  });
}

/** Drags the scrollbar to this share of its length. */
export function scrollTo(page, share) {
  return page.locator(".log").evaluate((log, share) => (log.scrollTop = share * log.scrollHeight), share);
}

export function scrollBy(page, pixels) {
  return page.locator(".log").evaluate((log, pixels) => (log.scrollTop += pixels), pixels);
}

export async function goTo(page, place) {
  await page.getByLabel("Go to line").fill(String(place));
  await page.keyboard.press("Enter");
}
