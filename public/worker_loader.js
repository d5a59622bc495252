// Starts the worker. Any failure becomes an error event, which the page hears; a rejected promise would be silent.
self.addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof WebAssembly.RuntimeError || event.reason instanceof RangeError) reportError(event.reason);
});
importScripts("worker.js");
wasm_bindgen({ module_or_path: "worker_bg.wasm" }).catch((error) => reportError(error));
