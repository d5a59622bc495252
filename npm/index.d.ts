/**
 * Finds the failures in a log, a compressed log or an archive of logs. The result is what `faultline --json` prints.
 * @throws If a rule cannot be used. What cannot be read is listed in `errors` instead.
 */
export function analyze(log: string | ArrayBuffer | ArrayBufferView, options?: Options): Analysis;

export interface Options {
  /** The log's name in the report. */
  name?: string;
  /** Problem matchers: a file's text or its parsed JSON, or several. */
  rules?: string | object | (string | object)[];
}

export interface Analysis {
  version: number;
  logs: Log[];
  /** Failures joined across logs, the likeliest root cause first. */
  groups: Group[];
  baseline: { logs: string[]; failing: boolean; gone: { fingerprint: string; headline: string }[] } | null;
  choices: unknown[];
  /** Binary files in an archive. */
  skipped: Omission[];
  /** What could not be read to its end. */
  errors: Omission[];
}

export interface Omission {
  name: string;
  cause: string;
}

export interface Log {
  name: string;
  source: string | null;
  lines: number;
  bytes: number;
  digest: string;
  verdict: { outcome: Outcome; evidence: Evidence | null };
  /** The likeliest root cause first. */
  failures: Failure[];
  /** Whether it has more failures than are listed. */
  is_cut: boolean;
  /** Failures that did not fail the job. */
  tolerated: Failure[];
  steps: { name: string; span: Span; outcome: Outcome; duration_ms: number | null }[];
  ending: Evidence[];
  notes: string[];
  /** In milliseconds since 1970. */
  started: number | null;
  facts: { name: string; value: string }[];
  matches: KnownMatch[];
  excerpt: Evidence[];
}

export interface Failure {
  /** The same bug has the same one in any log. */
  fingerprint: string;
  headline: string;
  /** Where the cause is stated, counted from 1. */
  line: number;
  kind: Kind;
  /** What is at fault, where that is not the code. */
  fault: "network" | "permission" | "disk" | "memory" | "configuration" | null;
  advice: string | null;
  tests: string[];
  occurrences: { line: number; copies: number[]; span: Span; test: string | null }[];
  evidence: Evidence[];
  known: string[];
  matches: KnownMatch[];
  duplicates: Duplicate[];
  novelty: "new" | "shared" | null;
  cause: Cause;
  /** What the fingerprint is made of. */
  key: { role: string; text: string; ignored: string | null }[];
  /** Its other fingerprints. Match a stored one against these too. */
  aliases: { test: string; fingerprint: string }[];
  confidence: "parsed" | "inferred" | "guessed" | "chosen";
  reasons: { signal: string; weight: number }[];
  /** Reproduces it. */
  command: string | null;
  step: string | null;
  tolerance: "flaky" | "passing_test" | "passing_step" | "passing_job" | null;
}

export interface Cause {
  kind: Kind;
  tool: string;
  class: string | null;
  message: string;
  expression: string | null;
  expected: string | null;
  actual: string | null;
  location: Location | null;
  /** Innermost first. */
  frames: { function: string; location: Location | null }[];
  test: string | null;
  incidental: string[];
}

export interface Group {
  fingerprint: string;
  headline: string;
  logs: string[];
  occurrences: number;
  kind: Kind;
  /** Each is `logs[log].failures[failure]`. */
  members: { log: number; failure: number }[];
  traits: { name: string; value: string; spared: number }[];
  near: { fingerprint: string; reason: string }[];
}

export interface Duplicate {
  number: number;
  title: string;
  url: string;
  state: "open" | "closed";
  match: "same" | "near";
  differences: string[];
}

export interface KnownMatch {
  label: string;
  url: string | null;
  lines: Evidence[];
  hits: { day: number; week: number; month: number } | null;
  own: boolean;
}

/** A line of the log, without CI prefix or colour. */
export interface Evidence {
  line: number;
  text: string;
  role: "cause" | "runner" | "frame" | "detail" | "command" | "context" | "noise";
}

export interface Location {
  file: string;
  line: number | null;
  column: number | null;
}

/** Both lines are included. */
export interface Span {
  first: number;
  last: number;
}

export type Outcome = "passed" | "failed" | "unknown";

export type Kind =
  | "crash"
  | "assertion"
  | "exception"
  | "test"
  | "build"
  | "lint"
  | "dependency"
  | "infrastructure"
  | "timeout"
  | "unknown";
