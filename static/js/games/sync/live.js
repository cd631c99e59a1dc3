// Keeps a game's page in step with the server, and says when there is no connection.
import { $, ask, button, el, json, recall, redraw, refresh, say, settle } from "../../web/dom.js";

const IDLE_MS = 600_000;
const READING_MS = 5000; // for which the answer to a tap stays in sight

export const facts = () => json("#facts");

// The timer runs on the server's time, which each poll gives.
let serverAhead = 0;
export const serverTime = () => Date.now() / 1000 + serverAhead;

let offline = false;
let rescue; // its module, loaded beforehand: it is needed when the server is gone
let reported;
let refusedAt = 0;
let changedAt = Date.now();
let nextPoll;
let undoExpiry;

// An installed app has pages of its own for when there is no connection.
const isInstalled = () => Boolean(navigator.serviceWorker?.controller);

function report(message) {
  const hasRoom = message === say("offline"); // a whole sentence needs the whole bar
  const hasWaiting = hasRoom && rescue && recall("outbox")?.some((each) => each.racks);
  if (reported === message + hasWaiting) return;
  reported = message + hasWaiting;
  const worksOffline = offline && isInstalled();
  document.body.classList.toggle("offline-app", worksOffline);
  const home = worksOffline && $(".top .brand").cloneNode(); // the bar covers the page's own
  if (home) home.append($(".top .brand svg").cloneNode(true));
  const text = message && el("span", {}, message);
  redraw($("#connection"), home, text, hasWaiting && button("notSent", rescue.toggleText));
}

function refuse() {
  refusedAt = Date.now();
  report(say("needsConnection"));
}

// If the network drops the script, the next poll asks for it again.
const runTimer = () => $(".clock, #taps") && import("../timer.js").catch(() => {});

// Brings the page up to date, and returns what the server objects to, if anything. Throws if it does not answer.
async function follow() {
  if (!facts().api) throw new Error("The server has not seen this game.");
  const response = await ask(`${facts().api}/version`);
  if (response.status >= 500) throw response;
  const { version, now, problems } = await response.json();
  if (problems) {
    const isCounting = $("#pad[open], #draft *"); // that round must not vanish with its game
    if (problems[0].code === "table-moved-on" && !isCounting) location.replace(facts().page);
    // A watcher's game may have been deleted, and the page then leads to another game of its series.
    if (!facts().device) await refresh();
    return problems[0].message;
  }
  serverAhead = now - Date.now() / 1000;
  if (version !== facts().version) await refresh();
  return "";
}

function pause() {
  if (document.hidden) return 15_000;
  return facts().finished && Date.now() - changedAt > IDLE_MS ? 5000 : 1000;
}

async function poll() {
  clearTimeout(nextPoll);
  try {
    const problem = await follow();
    offline = false;
    runTimer();
    report(problem);
    dispatchEvent(new Event("polled"));
  } catch {
    offline = true;
    report(say(Date.now() - refusedAt < READING_MS ? "needsConnection" : "offline"));
  }
  clearTimeout(nextPoll);
  nextPoll = setTimeout(poll, pause());
}

function pageChanged() {
  changedAt = Date.now();
  const undo = $(".undo[data-seconds]");
  clearTimeout(undoExpiry);
  if (undo) undoExpiry = setTimeout(() => undo.remove(), undo.dataset.seconds * 1000);
  runTimer();
}

// Over plain HTTP, a page that is left cannot be opened again until the server is back.
function stayWhileOffline(event) {
  if (event.defaultPrevented || !offline) return;
  event.preventDefault();
  refuse();
}

// Undo comes right after a save, when no poll may have noticed yet that the server is gone.
async function sendIfAnswered(event) {
  if (event.defaultPrevented || !event.target.matches(".action")) return;
  event.preventDefault();
  const form = event.target.cloneNode(true); // a refresh may take the original away
  form.hidden = true;
  document.body.classList.add("settling");
  try {
    await ask(`${facts().api}/version`, {}, 3);
    document.body.appendChild(form).submit();
  } catch {
    refuse();
  }
  settle();
}

addEventListener("click", (event) => event.target.closest("a[href]") && !isInstalled() && stayWhileOffline(event));
addEventListener("submit", stayWhileOffline);
addEventListener("submit", sendIfAnswered);
addEventListener("updated", pageChanged);
addEventListener("offline", () => (offline = true)); // until the next poll: the server may be on this very computer
addEventListener("online", poll);
addEventListener("pageshow", poll);
document.addEventListener("visibilitychange", poll);
addEventListener("load", async () => {
  if (facts().device) rescue = await import("./rescue.js").catch(() => null);
});
pageChanged();
