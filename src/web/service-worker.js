// Keeps one whole release for use offline. The build puts RELEASE in front of this.
// The page names its files by hash, so an old page never meets a new file.
const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `estimator-lab ${scope.registration.scope} `;
const CACHE = PREFIX + RELEASE.version;
const PATIENCE_MS = 3000;

/** Checked against the hash in its name, since some hosts answer for a missing file with a page. @param {string} name */
async function wholeFile(name) {
  const response = (await caches.match(name)) ?? (await fetch(name, { cache: "no-cache" }));
  const digest = await crypto.subtle.digest("SHA-256", await response.clone().arrayBuffer());
  const hash = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (!name.includes(hash.slice(0, 12))) throw new Error(`${name} has not arrived whole`);
  return response;
}

/** Stores nothing unless every file arrives. The page goes last, and so marks a whole release. @param {typeof RELEASE} release @param {Response} page */
async function storeRelease({ version, files }, page) {
  const responses = await Promise.all(files.map(wholeFile));
  const cache = await caches.open(PREFIX + version);
  await Promise.all(files.map((name, index) => cache.put(name, responses[index])));
  await cache.put("./", page);
}

/** @param {string} version */
const storedPage = (version) => caches.match("./", { cacheName: PREFIX + version });

/** Nothing for a page that is not the app, such as a notice that it has moved. @param {Response} page */
async function releaseOf(page) {
  const manifest = (await page.clone().text()).match(/id="manifest">(.*?)<\/script>/);
  if (!manifest) return undefined;
  /** @type {{ version: string, sources: Record<string, string> }} */
  const { version, sources } = JSON.parse(manifest[1]);
  return { version, files: Object.values(sources) };
}

async function install() {
  const page = await fetch("./", { cache: "no-cache" });
  const release = await releaseOf(page);
  // In the middle of a deployment, the page can be of another release than this worker.
  if (release?.version !== RELEASE.version) throw new Error("the site is being updated");
  await storeRelease(RELEASE, page);
  await scope.skipWaiting();
}

/** The release before this one stays, for the tabs that still run it. */
async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await scope.clients.claim();
}

/** The site's redirect, or its page once all that the page needs is stored. @param {Request} request */
async function freshPage(request) {
  const response = await fetch(request);
  if (response.type === "opaqueredirect") return response;
  if (!response.ok) throw new Error(`the site answers ${response.status}`);
  const release = await releaseOf(response);
  if (release && !(await storedPage(release.version))) await storeRelease(release, response.clone());
  return response;
}

/** The newest page if it is ready soon, and otherwise the stored one. @param {Request} request */
async function page(request) {
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const fresh = await Promise.race([freshPage(request).catch(() => undefined), late]);
  return fresh ?? (await storedPage(RELEASE.version)) ?? fetch(request);
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(activate()));
scope.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname.replace(/index\.html$/, "");
  const isPage = request.mode === "navigate" && path === new URL(scope.registration.scope).pathname;
  event.respondWith(isPage ? page(request) : caches.match(request).then((stored) => stored ?? fetch(request)));
});
