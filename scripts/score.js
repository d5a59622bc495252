// Scores the command on a folder of labelled logs. docs/causes.md describes the folder and the measures.
//
//   node scripts/score.js [--misses] FOLDER COMMAND [ARGUMENT...]
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

/** @typedef {{ line: number, headline: string, kind: string, fingerprint: string }} Failure */
/** @typedef {[number, number]} Span */
/** @typedef {{ file: string, clean: boolean, spans: Span[], alt_spans?: Span[], key?: string, alt_keys?: string[], kind?: string, bug?: string }} Case */

/** A failure this many lines outside a labelled span still counts. */
const SLACK = 2;
const BATCH = 100;
/** Kinds that ask the same of the reader. */
const FAMILIES = [
  ["crash", "assertion", "exception", "test"],
  ["build", "lint"],
  ["dependency", "infrastructure", "timeout"],
];

const showMisses = process.argv[2] === "--misses";
const [folder, command, ...commandArguments] = process.argv.slice(showMisses ? 3 : 2);
if (!command || !existsSync(path.join(folder, "cases.jsonl"))) {
  console.error("Usage: node scripts/score.js [--misses] FOLDER COMMAND [ARGUMENT...]\nFOLDER holds cases.jsonl and the logs that it names.");
  process.exit(2);
}

/** @type {Case[]} */
const cases = readFileSync(path.join(folder, "cases.jsonl"), "utf8").trim().split("\n").map((line) => JSON.parse(line));

/** @type {Map<string, Failure[]>} */
const found = new Map();
for (let start = 0; start < cases.length; start += BATCH) {
  const files = cases.slice(start, start + BATCH).map(({ file }) => path.join(folder, file));
  const json = execFileSync(command, [...commandArguments, "--json", ...files], { encoding: "utf8", maxBuffer: 2 ** 29 });
  for (const log of JSON.parse(json).logs) found.set(log.name, log.failures);
}

/** @param {Case} one @returns {Failure[]} */
const failuresOf = (one) => found.get(path.join(folder, one.file)) ?? [];

/** @type {Map<string, boolean[]>} */
const results = new Map(["first", "top3", "quiet", "headline", "kind", "merged", "pure"].map((measure) => [measure, []]));

/** @param {string} measure @param {boolean} hit @param {string} what */
function count(measure, hit, what) {
  results.get(measure)?.push(hit);
  if (showMisses && !hit) console.log(`${measure}: ${what}`);
}

for (const one of cases) {
  const failures = failuresOf(one);
  const [first] = failures;
  const what = `${one.file} gave ${first ? `${first.line}: ${first.headline}` : "nothing"}`;
  if (one.clean) {
    count("quiet", !first, what);
    continue;
  }
  const spans = [...one.spans, ...(one.alt_spans ?? [])];
  /** @param {Failure} failure */
  const isLabelled = ({ line }) => spans.some(([from, to]) => from - SLACK <= line && line <= to + SLACK);
  count("first", failures.slice(0, 1).some(isLabelled), what);
  count("top3", failures.slice(0, 3).some(isLabelled), what);
  const headline = (first?.headline ?? "").toLowerCase();
  if (one.key) count("headline", [one.key, ...(one.alt_keys ?? [])].some((key) => headline.includes(key.toLowerCase())), what);
  const family = FAMILIES.find((kinds) => kinds.includes(one.kind ?? ""));
  if (family) count("kind", family.includes(first?.kind), what);
}

const withBug = cases.filter(({ bug }) => bug);
for (const [index, one] of withBug.entries()) {
  for (const other of withBug.slice(index + 1)) {
    const fingerprint = failuresOf(one)[0]?.fingerprint;
    const joined = fingerprint !== undefined && fingerprint === failuresOf(other)[0]?.fingerprint;
    if (one.bug === other.bug) count("merged", joined, `${one.file} and ${other.file}`);
    if (joined) count("pure", one.bug === other.bug, `${one.file} and ${other.file}`);
  }
}

for (const [measure, hits] of results) {
  if (hits.length) console.log(`${measure.padEnd(9)}${((100 * hits.filter(Boolean).length) / hits.length).toFixed(1)}% of ${hits.length}`);
}
