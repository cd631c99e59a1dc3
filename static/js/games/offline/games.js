// Games that the server has not seen. Each is an entry in the outbox, before its rounds, with these fields:
//   key, game   an id that the phone made up
//   start       the body of the call that starts it
//   page        its board among the offline pages, with the id after "#"
//   follows     the id of the game that "Play again" ended
// An entry with `end` ends its game, after the rounds before it.
import { $, ask, keep, post, recall } from "../../web/dom.js";
import { keepBoard } from "../../web/installed.js";
import { change, entries, newKey } from "../sync/sender.js";

export const gameInAddress = () => entries().find((each) => each.start && `#${each.game}` === location.hash);

function today() {
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 10);
}

// Adds a game to the outbox, and opens it.
export function startGame(settings, names, board, follows) {
  const id = newKey();
  const page = `${board}#${id}`;
  const start = { ...settings, id, players: names, date: today() };
  change((list) => [...list, { key: id, game: id, start, names, page, follows, at: Date.now() }]);
  $("main").hidden = true; // a second tap, or Back, must not start another
  location.replace(page);
}

export function endGame({ game, names, page }) {
  if (entries().some((each) => each.game === game && each.end)) return;
  change((list) => [...list, { key: newKey(), game, end: true, names, page, at: Date.now() }]);
}

// Sends an entry that starts or ends a game, and returns the server's response.
export async function sendStartOrEnd(entry) {
  if (entry.end) return post(entry.api, { ended: true }, "PATCH");
  const body = { ...entry.start, seconds_ago: Math.max(0, Math.round((Date.now() - entry.at) / 1000)) };
  // Two tabs of a phone that has no scorebook yet would each get one.
  const response = await navigator.locks.request("start", () => post("/api/games", body));
  if (!response.ok) return response;
  const links = await response.clone().json();
  const facts = await keepBoard(new URL(links.score_url).pathname);
  if (!facts) return ask(new URL(links.api_url).pathname); // it was deleted since an earlier try, and this says so
  handOver(entry.game, facts);
  return response;
}

// From here on it is an ordinary game, whose rounds wait.
function handOver(id, { uid, api, page }) {
  const { [`${id} `]: draft, ...drafts } = recall("drafts") ?? {};
  keep("drafts", { ...drafts, [`${uid} `]: draft });
  if (recall("totals") === id) keep("totals", uid);
  keep("arrived", { id, page });
  const moved = (each) => (each.game === id ? { ...each, game: uid, api, page } : each);
  change((list) => list.filter((each) => each.key !== id).map(moved));
}
