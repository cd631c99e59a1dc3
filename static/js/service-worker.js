// Answers from the server when it can, and else with the pages and files that installed.js kept.
const PATIENCE_MS = 4000;
const STAND_INS = { "/": "/offline", "/new": "/offline/new" };

const kept = (request) => caches.match(request, { ignoreVary: true });
const keptOrFetched = async (request) => (await kept(request)) ?? fetch(request);

// A proxy answers 5xx when the app is down. The app's own error pages name their language.
const isFromProxy = (response) => response.status >= 500 && !response.headers.has("Content-Language");

async function open(request) {
  const { pathname } = new URL(request.url);
  const page = request.method === "GET" && (await kept(STAND_INS[pathname] ?? request));
  const asked = fetch(request).catch(() => null);
  if (!page) {
    const answer = await asked; // however long it takes: it may be a PDF
    if (answer && !isFromProxy(answer)) return answer;
    return (await kept("/offline")) ?? answer ?? Response.error();
  }
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([asked, patience]);
  return answer && answer.status < 500 ? answer : page;
}

addEventListener("install", () => self.skipWaiting());
addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
addEventListener("message", (event) => event.waitUntil(self.clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  const isPage = request.mode === "navigate";
  if (request.headers.get("Content-Type")?.startsWith("multipart/")) return; // an upload goes straight to the server
  if (pathname.startsWith("/static/") || (isPage && pathname.startsWith("/offline"))) {
    event.respondWith(keptOrFetched(request));
  } else if (isPage) {
    event.respondWith(open(request));
  }
});
