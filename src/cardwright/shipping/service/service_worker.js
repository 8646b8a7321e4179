// Keeps one whole export on the device. The export writes `SITE` above this line.

const service = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = service.registration;
// Other sites, other games included, may share this origin and its caches.
const PREFIX = `cardwright ${scope} `;
const CACHE = PREFIX + SITE.version;
const PAGE = "index.html";
const AT_ONCE = 8;

/** One that is named by its content may be on the device already. @param {string} name */
async function obtain(name) {
  if (!name.includes("/")) return download(name, "reload");
  const kept = await caches.match(new URL(name, scope));
  // The browser's own cache may remember that it was missing.
  return kept ?? download(name, "default").catch(() => download(name, "reload"));
}

/**
 * Fails unless the host has this export's file: an upload may be half done.
 * @param {string} name
 * @param {RequestCache} cache
 */
async function download(name, cache) {
  const response = await fetch(new URL(name, scope), { cache });
  const type = response.headers.get("Content-Type") ?? "";
  const content = await response.blob();
  const fits = name === PAGE ? (await content.text()).includes(SITE.app) : !/html/.test(type);
  if (!response.ok || !fits) throw new Error(`${name} is missing, or is from another export`);
  // A browser will not show a page whose response says that it was redirected.
  return new Response(content, { headers: { "Content-Type": type } });
}

async function keepAll() {
  const [cache, left] = [await caches.open(CACHE), [...SITE.files]];
  const work = async () => {
    for (let name; (name = left.pop());) await cache.put(new URL(name, scope), await obtain(name));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function takeOver() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await service.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const address = origin + pathname === scope ? scope + PAGE : origin + pathname;
  return (await caches.match(address, { cacheName: CACHE })) ?? fetch(request);
}

service.addEventListener("install", (event) => event.waitUntil(keepAll()));
service.addEventListener("activate", (event) => event.waitUntil(takeOver()));
service.addEventListener("message", () => service.skipWaiting());
service.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(scope)) event.respondWith(answer(request));
});
