// Keeps one whole release for use offline. The build puts RELEASE in front of this.
// The page names its files by hash, so an old page never meets a new file.
const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `estimator-lab ${scope.registration.scope} `;
const CACHE = PREFIX + RELEASE.version;
const PATIENCE_MS = 3000;

async function install() {
  const page = await fetch("./", { cache: "no-cache" });
  // In the middle of a deployment, the page can be of another release than this worker.
  if (!(await page.clone().text()).includes(RELEASE.version)) throw new Error("the site is being updated");
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.files);
  await cache.put("./", page);
  await scope.skipWaiting();
}

/** The release before this one stays, for the tabs that still run it. */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** The newest page if the network answers soon, and otherwise the stored one. @param {Request} request */
async function page(request) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([fetch(request).catch(() => undefined), late]);
  return fresh?.ok ? fresh : ((await caches.match("./", { cacheName: CACHE })) ?? fetch(request));
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname.replace(/index\.html$/, "");
  const isPage = request.mode === "navigate" && path === new URL(scope.registration.scope).pathname;
  event.respondWith(isPage ? page(request) : caches.match(request).then((stored) => stored ?? fetch(request)));
});
