/** Defined by worker.js, which wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: Promise<Response | Uint8Array> }): Promise<unknown>;
