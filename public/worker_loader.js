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

importScripts("worker.js");
holdLock()
  // There are no locks over plain HTTP, or with storage blocked.
  .catch(() => {})
  .then(() => wasm_bindgen({ module_or_path: "worker_bg.wasm" }))
  .then(() => wasm_bindgen.serve())
  .catch((error) => reportError(error));
