// What this package uses of engine.js, which wasm-bindgen writes.
export function analyzeToJson(name: string, bytes: Uint8Array, ruleFiles: string[]): string;
export function initSync(options: { module: Uint8Array }): unknown;
export default function start(): Promise<unknown>;
