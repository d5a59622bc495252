import { analyzeToJson } from "./engine.js";

/**
 * The engine must have been started.
 * @param {string | ArrayBuffer | ArrayBufferView} log
 * @param {import("./index.js").Options} options
 * @returns {import("./index.js").Analysis}
 */
export function analyze(log, { name = "-", rules = [] } = {}) {
  const texts = [rules].flat().map((file) => (typeof file === "string" ? file : JSON.stringify(file)));
  return JSON.parse(analyzeToJson(name, bytesOf(log), texts));
}

/** @param {unknown} log */
function bytesOf(log) {
  if (typeof log === "string") return new TextEncoder().encode(log);
  if (log instanceof ArrayBuffer) return new Uint8Array(log);
  if (ArrayBuffer.isView(log)) return new Uint8Array(log.buffer, log.byteOffset, log.byteLength);
  throw new TypeError("Give the log as a string or as bytes. For a File, give `await file.arrayBuffer()`.");
}
