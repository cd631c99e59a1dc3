// Other ways out for waiting rounds: as text, or to the computer's new address.
import { $, button, el, json, say } from "../../web/dom.js";
import { put } from "./outbox.js";
import { change, entries, flush } from "./sender.js";

const MARK = "#waiting=";

function rackInWords(rack) {
  if (rack === "") return say("wentOut");
  if (rack === null) return say("notCounted");
  if (rack.away) return say("satOut");
  if (rack.unopened) return say("neverOpened");
  return String(rack).toUpperCase().replaceAll(" ", " + ");
}

export function roundInWords({ ending, racks, names }) {
  const parts = racks.map((rack, seat) => say("named", { name: names[seat], value: rackInWords(rack) }));
  if (ending === "blocked") parts.unshift(say("blocked"));
  return parts.join(" · ");
}

// Each round on a line with its time, and an empty line between games.
function asText() {
  const rounds = entries().filter((each) => each.racks && !each.removed);
  const lines = rounds.map((each, place) => {
    const time = new Date(each.at).toLocaleString(document.documentElement.lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const gap = each.game === rounds[place - 1]?.game ? "" : "\n";
    const correction = each.round?.number ? ` (${each.round.number})` : "";
    return `${gap}${time}${correction} · ${roundInWords(each)}`;
  });
  return lines.join("\n").trim();
}

export function toggleText() {
  if ($("#as-text *")) return hideText();
  const text = el("textarea", { readonly: "", rows: 5, "aria-label": say("notSent") }, asText());
  function copy({ target }) {
    text.select(); // plain HTTP has no clipboard API, but a selection can be copied
    if (document.execCommand("copy")) target.textContent = say("copied");
  }
  const send = () => navigator.share({ text: text.value }).catch(() => {});
  const ways = [button("copy", copy), navigator.share && button("send", send)];
  if (json("#facts")?.api) ways.push(button("newAddress", leave));
  $("#as-text").append(el("p", {}, say("waits")), text, el("p", { class: "buttons" }, ways));
  text.scrollIntoView({ block: "center" });
}

const hideText = () => $("#as-text").replaceChildren();
addEventListener("outbox", hideText);

function originIn(typed) {
  const hasScheme = typed.includes("://");
  try {
    const url = new URL(hasScheme ? typed : `${location.protocol}//${typed}`);
    if (!url.port && !hasScheme) url.port = location.port;
    return url.protocol.startsWith("http") ? url.origin : null;
  } catch {
    return null;
  }
}

// A browser keeps its storage for each address apart, so the rounds travel in the link.
// It opens in a new tab, so that a wrong address does not take away the one page that has them.
function leave() {
  const { uid, page } = json("#facts");
  const typed = prompt(say("askAddress"), location.host)?.trim();
  if (!typed) return;
  const origin = originIn(typed);
  if (!origin) return alert(say("notAnAddress", { example: location.host }));
  const waiting = entries().filter((each) => each.game === uid);
  open(`${origin}${page}${MARK}${encodeURIComponent(JSON.stringify(waiting))}`, "_blank", "noopener");
}

function arrive({ uid, api, page }) {
  const waiting = JSON.parse(decodeURIComponent(location.hash.slice(MARK.length)));
  const arrived = waiting.map((each) => ({ ...each, game: uid, api, page, problems: null, undecided: false }));
  change((list) => arrived.reduce(put, list));
  history.replaceState(null, "", page);
  flush();
}

if (location.hash.startsWith(MARK) && json("#facts")?.api) arrive(json("#facts"));
