// What page.js finds in the page and in its workers.

/** Set by `instrument`. Times are from the input: `stall` in milliseconds, the others in seconds. */
declare var probe: { stall: number; firstLines: number; groups: number; done: number; memory: WebAssembly.Memory };

declare var scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> };

/** Starting a module that has started returns its exports. */
declare function wasm_bindgen(): Promise<{ memory: WebAssembly.Memory }>;
