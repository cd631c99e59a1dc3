// Entering or correcting a round. Every tap is kept on the phone at once.
//
// A draft is {winner, racks, seat, totals, open, basis}, and its basis is the `since` and `round` of its entry.
import { $, button, discardButton, el, keep, onPhoto, recall, redraw, say, settle } from "../../web/dom.js";
import { facts } from "../sync/live.js";
import { idOf, put } from "../sync/outbox.js";
import { change, entries, flush, newKey } from "../sync/sender.js";
import { drawPad, heldIn, losers, nextSeat, roundOf, tilesOf } from "./pad.js";

const pad = $("#pad");
const { uid, saved } = facts();
const KEY = `${uid} ${saved?.id ?? ""}`;
const drafts = () => recall("drafts") ?? {};
history.scrollRestoration = "manual"; // closing the pad goes back, which must not scroll a refusal away
let draft, steppingBack;
let photos; // the camera's module, loaded with the first photo

const holdsRacks = () => draft?.racks.some((rack) => rack && !rack.away);

function show() {
  if (draft && !draft.open && (!holdsRacks() || draft.untouched)) draft = null;
  keep("drafts", { ...drafts(), [KEY]: draft ?? undefined });
  const discard = () => {
    draft = null;
    show();
  };
  const buttons = [button("continue", () => edit({ open: true }), "primary"), discardButton(discard)];
  redraw($("#draft"), draft && !draft.open && el("p", { class: "notice row" }, say("halfEntered"), buttons));
  if (draft?.open && !pad.open) pad.showModal();
  if (!draft?.open && pad.open) pad.close();
  if (pad.open) drawPad(draft, { choose, takeBack });
  photos?.draw(draft);
  // The open pad has a place in the history, so that Back closes it and stays in the game.
  if (steppingBack || pad.open === Boolean(history.state?.pad)) return;
  if (pad.open) return history.pushState({ pad: true }, "");
  steppingBack = true;
  history.back();
}

function edit(changes) {
  Object.assign(draft, changes);
  show();
}

// Typing totals is remembered for this game alone: in the next, 7 and 9 must not become 79.
function choose(seat) {
  const held = heldIn(draft.racks[seat]);
  edit({ seat, overwrite: true, totals: held ? typeof held === "number" : recall("totals") === uid });
}

function setWinner(ending) {
  Object.assign(draft, { winner: ending === "blocked" ? ending : Number(ending), open: true });
  const atFault = (seat) => draft.problems?.some(({ field }) => field === `racks.${seat}`);
  choose(losers(draft).find((seat) => atFault(seat) || !draft.racks[seat]) ?? losers(draft)[0]);
}

function setRack(rack) {
  draft.racks[draft.seat] = rack || null;
  const problems = draft.problems?.filter(({ field }) => field.startsWith("racks.") && field !== `racks.${draft.seat}`);
  edit({ untouched: false, overwrite: false, problems });
}

function setHeld(held) {
  const { unopened } = draft.racks[draft.seat] ?? {};
  setRack(unopened ? { unopened, rack: held || null } : held);
}

function takeBack(at) {
  const tiles = tilesOf(draft.racks[draft.seat]);
  photos?.takeBack(draft.seat, at);
  setHeld(tiles.filter((_, place) => place !== at).join(" "));
}

function press(key) {
  const rack = draft.racks[draft.seat];
  const total = typeof heldIn(rack) === "number" ? String(heldIn(rack)) : "";
  const typed = draft.overwrite ? key : total + key; // the first digit replaces a total that was there
  if (key !== "back") setHeld(draft.totals ? Number(typed.slice(0, 4)) : [...tilesOf(rack), key].join(" "));
  else if (!heldIn(rack)) setRack(null);
  else if (total) setHeld(Number(total.slice(0, -1)));
  else takeBack(tilesOf(rack).length - 1);
}

// "away", "unable" or "declined". A second tap brings back what was counted.
function toggle(state) {
  const rack = draft.racks[draft.seat];
  const held = rack?.away ? rack.rack : heldIn(rack);
  if (state === (rack?.away ? "away" : rack?.unopened)) setRack(held);
  else setRack(state === "away" ? { away: true, rack: held } : { unopened: state, rack: held });
}

const ownEntries = () => entries().filter((each) => each.game === uid);
const roundsEntered = () => facts().seen + ownEntries().filter((each) => !(idOf(each) in facts().shown)).length;

function begin() {
  const { since, left } = facts();
  return { basis: { since }, racks: left.map((gone) => (gone ? { away: true } : null)), follows: roundsEntered() };
}

// Opens a round that is saved or that waits. One known only by its points starts with empty racks.
function reopen({ ending, racks, points, winners }, more) {
  const shown = racks?.map((rack) => rack || null) ?? points.map((each) => (each === null ? { away: true } : null));
  draft = { racks: shown, untouched: true, ...more };
  setWinner(ending === "blocked" ? ending : (racks?.indexOf("") ?? winners[0] ?? 0));
}

function reopenWaiting(entry) {
  const basis = { since: entry.since, round: entry.round ?? { id: entry.key } };
  reopen(entry, { basis, waiting: true, at: entry.at, problems: entry.problems ?? undefined });
}

function correct() {
  const { since, saved: round, shown } = facts();
  const waiting = ownEntries().find((each) => idOf(each) === round.id && !each.removed);
  const { id, number, revision } = round;
  if (draft?.basis.round.revision === revision) edit({ open: true });
  else if (waiting) reopenWaiting(waiting);
  else reopen(round, { basis: { since, round: { id, number, revision, figures: shown[id] } } });
}

async function save(removed) {
  const { api, page, device, names } = facts();
  const key = newKey();
  const entry = { key, game: uid, api, page, device, names, at: draft.at ?? Date.now(), removed };
  change((list) => put(list, { ...entry, ...draft.basis, ...roundOf(draft) }));
  draft = null;
  settle();
  show();
  scrollTo(0, 0);
  await flush();
  await flush(); // the first may have been under way already
  const left = entries().find((each) => each.key === key);
  if (left?.problems?.[0].field && !draft) reopenWaiting(left);
  if (!left && !$("#board")) location.assign(page);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-ending], [data-correct]");
  if (!link) return;
  event.preventDefault();
  settle();
  if (!link.dataset.ending) return correct();
  draft ??= begin();
  if (!draft.waiting) {
    draft.overtaken = roundsEntered() > draft.follows;
    draft.racks = begin().racks.map((rack, seat) => draft.racks[seat] ?? rack); // someone may have joined
  }
  setWinner(link.dataset.ending);
});

pad.addEventListener("click", (event) => {
  const { key, instead } = event.target.closest("button")?.dataset ?? {};
  if (key) press(key);
  if (instead) toggle(instead);
});
pad.onclose = () => draft?.open && !pad.open && edit({ open: false });
$("#close").onclick = () => edit({ open: false });
$("#remove").onclick = () => save(true);
$("#onward").onclick = () => draft && (nextSeat(draft) === undefined ? save(false) : choose(nextSeat(draft)));
$("#ending").onchange = ({ target }) => {
  draft.untouched = false;
  setWinner(target.value);
};
$("#mode").onclick = () => {
  keep("totals", draft.totals ? null : uid);
  // What was entered the other way is put by, and comes back with that way.
  const putBy = { ...draft.putBy, [draft.seat]: heldIn(draft.racks[draft.seat]) };
  const earlier = draft.putBy?.[draft.seat];
  Object.assign(draft, { totals: !draft.totals, putBy });
  setHeld(earlier);
};
$("#afresh").onclick = () => {
  const { winner } = draft;
  draft = begin();
  setWinner(winner);
};

async function photograph(file) {
  const notSent = { field: `racks.${draft.seat}`, message: say("photoNotSent") }; // it goes when the rack is entered
  photos = await import("./photo.js").catch(() => edit({ problems: [notSent] }));
  photos?.photograph(draft, draft.seat, file, (seat, tiles) => {
    Object.assign(draft, { seat, totals: false });
    setHeld(tiles);
  });
}
if ($("#pad .camera")) onPhoto($("#pad .camera input"), photograph);

addEventListener("edit", ({ detail }) => {
  settle();
  if (!holdsRacks()) return reopenWaiting(detail);
  edit({ open: true, problems: [{ field: "ending", message: say("finishFirst") }] });
});
// Other rules can make a refused round good, and it is then saved while its refusal is still on the pad.
addEventListener("outbox", () => {
  if (!draft?.waiting || !draft.problems || ownEntries().some((each) => idOf(each) === draft.basis.round.id)) return;
  edit({ problems: undefined, open: draft.open && !draft.untouched });
});
addEventListener("popstate", ({ state }) => {
  if (draft && !steppingBack) draft.open = Boolean(state?.pad);
  steppingBack = false;
  show();
});

function resume() {
  draft = drafts()[KEY];
  // A correction that was begun before the round last changed is about something that is no longer there.
  if (saved && !draft?.waiting && draft?.basis.round.revision !== facts().saved.revision) draft = null;
  show();
}
addEventListener("pageshow", ({ persisted }) => persisted && resume());
addEventListener("storage", ({ key }) => key === "drafts" && resume()); // another tab
addEventListener("load", () => import("./keyboard.js").catch(() => {})); // the pad works without it
resume();
