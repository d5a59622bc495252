// Keeps the site's own files, so that it works with no network. It never sees or stores a log.
//
// Each release has a folder named by its content, so a page only ever loads files of its own release.
// scripts/stamp-site fills in the next two lines.
const RELEASE = "%RELEASE%";
const FILES = "%FILES%".split(" ");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = worker.registration.scope;
// Other sites may share this origin, and with it the list of caches.
const CACHE_PREFIX = `faultline ${SITE} `;
/** A tab that is still open may need an earlier release's worker. */
const RELEASES_KEPT = 3;
/** How long a visit waits for a newer page before it takes the stored one. */
const NETWORK_PATIENCE_MS = 3000;

async function store() {
  const page = await fetch(SITE, { cache: "no-cache" });
  if (!page.ok || !(await page.clone().text()).includes(RELEASE)) throw new Error("The site changed while it was stored");
  const cache = await caches.open(CACHE_PREFIX + RELEASE);
  await cache.addAll(FILES.map((name) => `${RELEASE}/${name}`));
  await cache.put(SITE, page);
  await worker.skipWaiting();
}

async function dropOldReleases() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && !name.endsWith(RELEASE));
  await Promise.all(earlier.slice(0, 1 - RELEASES_KEPT).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function newestPage(request) {
  const stored = await caches.match(SITE, { cacheName: CACHE_PREFIX + RELEASE });
  // Past the browser's own cache, whose page may name a release that the server no longer has.
  const fresh = fetch(request, { cache: "no-cache" });
  if (!stored) return fresh;
  const usable = fresh.then(
    (response) => (response.status < 400 ? response : stored),
    () => stored,
  );
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, NETWORK_PATIENCE_MS, stored));
  return Promise.race([usable, late]);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldReleases()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(SITE)) return;
  const path = request.url.slice(SITE.length).replace(/[?#].*/, "");
  if (request.mode === "navigate" && (path === "" || path === "index.html")) {
    event.respondWith(newestPage(request));
  } else if (/^release-[0-9a-f]+\//.test(path)) {
    event.respondWith(caches.match(request, { ignoreVary: true }).then((stored) => stored ?? fetch(request)));
  }
});
