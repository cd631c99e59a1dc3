// Takes a game's waiting rounds to the computer's new address. A browser keeps its storage for each address apart.
import { say } from "../../web/dom.js";
import { put } from "./outbox.js";
import { change, entries, flush } from "./sender.js";

const MARK = "#waiting=";

function originIn(typed) {
  try {
    const url = new URL(typed.includes("://") ? typed : `${location.protocol}//${typed}`);
    if (!url.port && !typed.includes("://")) url.port = location.port;
    return url.protocol.startsWith("http") ? url.origin : null;
  } catch {
    return null;
  }
}

// In a new tab, so that a wrong address does not take away the one page that has the rounds.
export function leave({ uid, page }) {
  const typed = prompt(say("askAddress"), location.host)?.trim();
  if (!typed) return;
  const origin = originIn(typed);
  if (!origin) return alert(say("notAnAddress", { example: location.host }));
  const waiting = entries().filter((each) => each.game === uid);
  open(`${origin}${page}${MARK}${encodeURIComponent(JSON.stringify(waiting))}`, "_blank", "noopener");
}

export function arrive({ uid, api, page }) {
  const waiting = JSON.parse(decodeURIComponent(location.hash.slice(MARK.length)));
  const arrived = waiting.map((each) => ({ ...each, game: uid, api, page, problems: null, undecided: false }));
  change((list) => arrived.reduce(put, list));
  history.replaceState(null, "", page);
  flush();
}
