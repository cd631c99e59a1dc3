// Keeps a game's page in step with the server.
import { $, ask, button, el, json, recall, redraw, refresh, say, settle } from "../../web/dom.js";

export const facts = () => json("#facts");

// The turn clock runs on the server's time. The page's own figure may be from a cache, so polls give it.
let serverAhead = 0;
export const serverTime = () => Date.now() / 1000 + serverAhead;

let offline = false;
let said = "";
let moving; // loaded beforehand: it is needed when the server is gone
let refusedAt = 0;

// The answer to a tap stays long enough to be read.
function refuse() {
  refusedAt = Date.now();
  report(say("needsServer"));
}

function report(message) {
  const canMove = offline && moving && recall("outbox")?.some((each) => each.game === facts().uid);
  if (said === message + canMove) return;
  said = message + canMove;
  const move = canMove && button("newAddress", () => moving.leave(facts()));
  redraw($("#connection"), message && el("span", {}, message), move);
}

// If the network drops the script, the next poll asks for it again.
const runClock = () => $(".clock, #taps") && import("../timer.js").catch(() => {});

let timer;
let touchedAt = Date.now();
async function poll() {
  clearTimeout(timer);
  try {
    const response = await ask(`${facts().api}/version`);
    const { version, now, problems } = await response.json();
    if (response.status >= 500) throw response;
    const isCounting = $("#pad[open], #draft *"); // that round must not vanish with its game
    if (problems?.[0].code === "table-moved-on" && !isCounting) return location.replace(facts().page);
    if (version) serverAhead = now - Date.now() / 1000;
    // A watcher's game may have been deleted, and the page then leads to another game of its series.
    if (version ? version !== facts().version : !facts().device) await refresh();
    offline = false;
    runClock();
    report(problems?.[0].message ?? "");
  } catch {
    offline = true;
    report(say(Date.now() - refusedAt < 5000 ? "needsServer" : "offline"));
  }
  const idle = facts().finished && Date.now() - touchedAt > 600_000;
  clearTimeout(timer);
  timer = setTimeout(poll, document.hidden ? 15_000 : idle ? 5000 : 1000);
}

let expiry;
function shown() {
  touchedAt = Date.now();
  const undo = $(".undo[data-seconds]");
  clearTimeout(expiry);
  if (undo) expiry = setTimeout(() => undo.remove(), undo.dataset.seconds * 1000);
  runClock();
}

// Over plain HTTP a page that is left cannot be opened again until the server is back.
function stayWhileOffline(event) {
  const kept = navigator.serviceWorker?.controller && event.target.closest("[data-offline], .tabs [href^='/rules']");
  if ((!offline && navigator.onLine) || kept || event.defaultPrevented) return;
  event.preventDefault();
  refuse();
}

// Undo comes right after a save, when no poll may have noticed yet that the server is gone.
async function sendIfAnswered(event) {
  if (event.defaultPrevented || !event.target.matches(".action")) return;
  event.preventDefault();
  const form = event.target.cloneNode(true); // a refresh may take the original away
  document.body.classList.add("settling");
  try {
    await ask(`${facts().api}/version`, {}, 3);
    document.body.appendChild(Object.assign(form, { hidden: true })).submit();
  } catch {
    refuse();
  }
  settle();
}

addEventListener("click", (event) => event.target.closest("a[href]") && stayWhileOffline(event));
addEventListener("submit", stayWhileOffline);
addEventListener("submit", sendIfAnswered);
addEventListener("updated", shown);
addEventListener("online", poll);
addEventListener("pageshow", poll);
document.addEventListener("visibilitychange", poll);
addEventListener("load", async () => {
  if (facts().device) moving = await import("./moving.js").catch(() => null);
});
shown();
