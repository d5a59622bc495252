// Starts the worker, so that the page hears of its end however that comes.

// A trap inside a promise would be silent.
self.addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof WebAssembly.RuntimeError || event.reason instanceof RangeError) reportError(event.reason);
});

/** Takes a lock that only this worker's end releases. The page waits for the same lock. */
function holdLock() {
  return new Promise((resolve, reject) => {
    navigator.locks.request(self.name, () => new Promise(() => resolve(null))).catch(reject);
  });
}

/** The release build packs the code, and scripts/stamp-site then changes this name. */
const CODE = "worker_bg.wasm";

async function fetchCode() {
  if (!CODE.endsWith(".lzma")) return fetch(CODE);
  const [response, unpacker] = await Promise.all([fetch(CODE), import(new URL("worker_unpacker.js", location.href).href)]);
  if (!response.ok) throw new Error(`${CODE}: HTTP ${response.status}`);
  const [packed] = await Promise.all([response.arrayBuffer(), unpacker.default()]);
  return /** @type {Uint8Array} */ (unpacker.unpack(new Uint8Array(packed)));
}

importScripts("worker.js");
holdLock()
  // There are no locks over plain HTTP, or with storage blocked.
  .catch(() => {})
  .then(() => wasm_bindgen({ module_or_path: fetchCode() }))
  .catch((error) => reportError(error));
