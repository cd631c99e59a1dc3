// What only HTTPS allows: opening offline, and keeping the screen awake during a game.
import { $, json, parse } from "./dom.js";

navigator.serviceWorker?.register("/service-worker.js");

// Scripts that a game's page loads only when it needs them.
const LATER = ["web/installed", "games/timer", "games/pad/keyboard", "games/sync/merge", "games/sync/moving"];
const filesOf = (page) =>
  [...page.querySelectorAll("script[src], link[href]")].map(
    (node) => new URL(node.getAttribute("src") ?? node.getAttribute("href"), location.href).href,
  );

// The one game kept is the last shown that is still being played, with its rules and the files that they need.
async function keepGame() {
  const { page, finished } = json("#facts");
  const cache = await caches.open("game");
  const pages = [new URL(page, location.href).href, $(".tabs [href^='/rules']").href];
  if (finished && !(await cache.match(pages[0], { ignoreVary: true }))) return;
  await cache.addAll(pages);
  const wanted = new Set(LATER.map((name) => new URL(`../${name}.js`, import.meta.url).href));
  for (const url of pages) {
    const kept = await cache.match(url, { ignoreVary: true });
    for (const file of filesOf(parse(await kept.text()))) wanted.add(file);
  }
  await cache.addAll([...wanted]);
  for (const request of await cache.keys()) {
    if (!wanted.has(request.url) && !pages.includes(request.url)) await cache.delete(request);
  }
}

// The browser lets go of the lock whenever the tab is hidden.
// eslint-disable-next-line compat/compat -- a phone without it lets its screen sleep
const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});

if ($("#facts")) {
  const tryToKeep = () => keepGame().catch(() => {});
  stayAwake();
  tryToKeep();
  document.addEventListener("visibilitychange", stayAwake);
  addEventListener("updated", tryToKeep);
}
