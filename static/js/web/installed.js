// What only HTTPS allows: keeping pages for when there is no connection, and the screen awake during a game.
import { $, all, ask, json, parse, recall } from "./dom.js";

const openCache = () => caches.open("game");
const absolute = (url) => new URL(url, location.href).href.split("#")[0];
const isBoard = (url) => new URL(url).pathname.startsWith("/g/");
const linksIn = (page, selector) =>
  all(selector, page).map((node) => absolute(node.getAttribute("src") ?? node.getAttribute("href")));
const filesOf = (page) => linksIn(page, "script[src], link[href]");
const rulesOf = (page) => linksIn(page, ".tabs [href^='/rules']");

async function keptUrls() {
  const requests = await (await openCache()).keys();
  return requests.map((request) => request.url);
}

async function keptPage(url) {
  const response = await caches.match(url, { ignoreVary: true });
  return response && parse(await response.text());
}

async function keepMissing(urls) {
  const kept = await keptUrls();
  const missing = [...new Set(urls)].filter((url) => !kept.includes(url));
  await (await openCache()).addAll(missing);
}

// Fetches a page and keeps it, after the files that it needs. One that is gone or has moved is forgotten.
async function keepPage(url) {
  const cache = await openCache();
  const response = await ask(url);
  if (response.status === 404 || response.redirected) {
    await cache.delete(url, { ignoreVary: true });
    return null;
  }
  if (!response.ok) throw response;
  const html = await response.text(); // at once: `ask` withdraws its answer, perhaps before the files have come
  const page = parse(html);
  await keepMissing(filesOf(page));
  await cache.put(url, new Response(html, response));
  return page;
}

const factsOf = (page) => JSON.parse($("#facts", page).textContent);

// Keeps a game's board and its rules, and returns its facts.
export async function keepBoard(url) {
  const page = await keepPage(url);
  if (!page) return null;
  await keepPage(rulesOf(page)[0]);
  return factsOf(page);
}

// The facts of each game whose board is kept.
export async function keptGames() {
  const pages = await Promise.all((await keptUrls()).filter(isBoard).map(keptPage));
  return pages.map(factsOf);
}

// The boards that are kept are that of the last running game shown, and those whose rounds wait.
async function keepBoards() {
  const here = json("#facts");
  const waiting = (recall("outbox") ?? []).map((entry) => absolute(entry.page));
  let boards = (await keptUrls()).filter(isBoard);
  if (here?.api && !here.finished) {
    await keepBoard(here.page);
    const others = boards.filter((url) => url !== absolute(here.page));
    const cache = await openCache();
    for (const url of others) if (!waiting.includes(url)) await cache.delete(url, { ignoreVary: true });
    boards = others.filter((url) => waiting.includes(url));
  }
  for (const url of boards) await keepBoard(url);
}

// The offline page lists what to keep. All of it is fetched anew only for another release, language or last rules.
async function keepOfflinePages() {
  const response = await ask("/offline");
  if (!response.ok) throw response;
  const html = await response.text(); // at once, as in keepPage
  const home = parse(html);
  const summary = (page) => page && page.documentElement.lang + $("#to-keep", page).textContent;
  const hasChanged = summary(home) !== summary(await keptPage("/offline"));
  if (hasChanged) await keepListed(home);
  await keepPage("/offline/new");
  await (await openCache()).put("/offline", new Response(html, response));
  if (hasChanged) await forgetUnused(home);
}

function listedIn(home) {
  const { pages, files } = JSON.parse($("#to-keep", home).textContent);
  return {
    pages: [...pages.map(absolute), ...linksIn(home, ".menu a")],
    files: [...files.map(absolute), ...filesOf(home)],
  };
}

async function keepListed(home) {
  const { pages, files } = listedIn(home);
  await keepMissing(files);
  for (const url of pages) await (url.includes("/offline/") ? keepBoard(url) : keepPage(url));
}

async function forgetUnused(home) {
  const { pages, files } = listedIn(home);
  const waiting = (recall("outbox") ?? []).map((entry) => entry.page);
  const kept = await keptUrls();
  const used = new Set(
    [...files, ...pages, ...kept.filter(isBoard), ...waiting, "/offline", "/offline/new"].map(absolute),
  );
  // A set's loop also visits what is added on the way.
  for (const url of used) {
    const page = !url.includes("/static/") && (await keptPage(url));
    if (page) for (const needed of [...filesOf(page), ...rulesOf(page)]) used.add(needed);
  }
  const cache = await openCache();
  for (const url of kept) if (!used.has(url)) await cache.delete(url, { ignoreVary: true });
}

// One job at a time. With no connection a job fails, and what is kept stays as it is.
let jobs = Promise.resolve();
function attempt(job) {
  jobs = jobs.then(job).catch(() => {});
}

// The browser lets go of the lock whenever the tab is hidden.
// eslint-disable-next-line compat/compat -- a phone without it lets its screen sleep
const stayAwake = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});

// With no connection, Rematch starts the next game on the phone.
function rematchOffline(event) {
  if (!document.body.matches(".offline-app") || !event.target.action.endsWith("/rematch")) return;
  event.preventDefault();
  location.assign("/offline/new");
}

navigator.serviceWorker?.register("/service-worker.js");
// The worker misses a page that was on its way when it started, and one that was reloaded past the cache.
navigator.serviceWorker?.ready.then(({ active }) => navigator.serviceWorker.controller || active.postMessage("claim"));

if ($("#facts")) {
  stayAwake();
  document.addEventListener("visibilitychange", stayAwake);
  addEventListener("submit", rematchOffline, { capture: true });
}
// Home and a game's pages bring what is kept up to date. Any other page only begins it.
const keepsUp = Boolean($("#waiting, #facts"));
if (keepsUp) attempt(keepBoards);
attempt(async () => (keepsUp || !(await keptPage("/offline"))) && keepOfflinePages());
addEventListener("updated", () => $("#facts") && attempt(keepBoards));
addEventListener("answered", () => attempt(keepBoards));
// Safari may else clear a site's storage after a week without a visit.
addEventListener("delayed", () => navigator.storage?.persist?.(), { once: true });
