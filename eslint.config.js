import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "fuzz", "tests/fixtures"] },
  js.configs.recommended,
  // Tests and scripts run in Node, and hold functions that run in the page.
  { ignores: ["public/*"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["public/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["public/boot.js"], languageOptions: { globals: globals.browser } },
  { files: ["public/service_worker.js"], languageOptions: { globals: globals.serviceworker } },
  { files: ["public/worker_loader.js"], languageOptions: { globals: { ...globals.worker, wasm_bindgen: "readonly" } } },
];
