// Starts the page. A classic script in plain syntax, so that a browser too old for the rest can still say so.
(function () {
  "use strict";

  const folder = /** @type {HTMLScriptElement} */ (document.currentScript).src;
  /** @type {(string | FileList)[]} */
  const earlyInput = [];

  /** @param {string} name */
  function asset(name) {
    return new URL(name, folder).href;
  }

  /** @param {() => void} action */
  function whenParsed(action) {
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", action);
    else action();
  }

  /** @param {string} message */
  function showFatal(message) {
    whenParsed(function () {
      const alert = document.createElement("p");
      alert.className = "notice danger fatal";
      alert.setAttribute("role", "alert");
      alert.textContent = message;
      const main = document.querySelector("main") || document.body;
      main.setAttribute("aria-busy", "false");
      main.prepend(alert);
    });
  }

  function applyRememberedTheme() {
    try {
      const theme = localStorage.getItem("faultline.theme");
      if (theme) document.documentElement.setAttribute("data-theme", theme);
    } catch {
      // The system's theme applies.
    }
  }

  function missingFeatures() {
    // A module whose one function makes a 128-bit vector.
    const simd = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
    const hasWasm = typeof WebAssembly === "object";
    const features = {
      WebAssembly: hasWasm,
      "WebAssembly SIMD": !hasWasm || WebAssembly.validate(new Uint8Array(simd)),
      "web workers": typeof Worker === "function",
      dialogs: typeof HTMLDialogElement === "function",
      "the CSS function light-dark()": CSS.supports("color", "light-dark(red, red)"),
    };
    return Object.entries(features)
      .filter((feature) => !feature[1])
      .map((feature) => feature[0]);
  }

  /**
   * Holds a paste or a drop until the page can take it.
   * @param {ClipboardEvent | DragEvent} event
   */
  function holdInput(event) {
    event.preventDefault();
    const data = "clipboardData" in event ? event.clipboardData : event.dataTransfer;
    if (!data || event.type === "dragover") return;
    earlyInput.push(data.files.length > 0 ? data.files : data.getData("text/plain"));
    (document.querySelector("main") || document.documentElement).setAttribute("aria-busy", "true");
  }

  const INPUT_EVENTS = /** @type {const} */ (["paste", "dragover", "drop"]);

  function takeEarlyInput() {
    INPUT_EVENTS.forEach((name) => window.removeEventListener(name, holdInput));
    document.documentElement.removeAttribute("aria-busy");
    return earlyInput.splice(0);
  }

  /** @param {string} reason */
  function reportCrash(reason) {
    console.error(reason);
    showFatal("Faultline met a bug and stopped. Reload the page: what you pasted comes back. The error was: " + reason);
  }

  function keepForOffline() {
    // Absent over plain HTTP, and refused in some private windows. The page then needs the network.
    Promise.resolve()
      .then(() => navigator.serviceWorker.register("service_worker.js"))
      .catch(() => {});
  }

  applyRememberedTheme();
  const missing = missingFeatures();
  if (missing.length > 0) {
    showFatal(
      "This browser lacks " +
        missing.join(" and ") +
        ", which Faultline needs. Use Chrome or Edge 123, Firefox 120, Safari 17.5 or later, or the faultline command.",
    );
    return;
  }
  INPUT_EVENTS.forEach((name) => window.addEventListener(name, holdInput));
  Object.assign(window, { faultlineBoot: { asset, takeEarlyInput, reportCrash } });
  const parsed = new Promise((resolve) => whenParsed(() => resolve(null)));
  Promise.all([import(asset("page.js")), fetch(asset("page_bg.wasm")), parsed])
    .then((loaded) => loaded[0].default({ module_or_path: loaded[1] }))
    .then(keepForOffline, (error) => showFatal("Faultline could not start. Check the connection, then reload. " + error));
})();
