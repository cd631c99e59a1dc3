// The pad: entering or correcting a round. Every tap is kept on the phone at once.
import { $, button, discardButton, el, keep, onPhoto, recall, redraw, say, settle } from "../../web/dom.js";
import { facts } from "../sync/live.js";
import { idOf, put } from "../sync/outbox.js";
import { change, entries, flush, newKey } from "../sync/sender.js";
import { heldIn, losers, nextSeat, roundOf, tilesOf, toggleSittingOut, withHeld } from "./draft.js";
import { sittingOut, unsentRounds } from "./rows.js";
import { drawPad } from "./view.js";

const pad = $("#pad");
const { uid, saved } = facts();
const DRAFT_KEY = `${uid} ${saved?.id ?? ""}`;

let draft;
let steppingBack = false;
let photos; // the camera's module, loaded with the first photo
let loadingPhotos = false;

const drafts = () => recall("drafts") ?? {};
const holdsRacks = () => draft?.racks.some((rack) => rack && !rack.away);
const waitingEntry = (id) => entries().find((each) => each.game === uid && idOf(each) === id);
const roundsEntered = () => facts().seen + unsentRounds().length;

// Showing the draft

function show() {
  if (draft && !draft.open && (draft.untouched || !holdsRacks())) draft = null;
  if (draft) {
    draft.id ??= newKey();
    draft.page = location.pathname;
    seatNewcomers();
  }
  keep("drafts", { ...drafts(), [DRAFT_KEY]: draft ?? undefined });
  redraw($("#draft"), draft && !draft.open && reminder());
  if (draft?.open) {
    if (!pad.open) pad.showModal();
    $("#overtaken").hidden = !(holdsRacks() && roundsEntered() > draft.follows);
    const isReading = loadingPhotos || photos?.isReading();
    drawPad(draft, facts(), { choose, sitOut, takeBack, addToRow: photos?.addToRow }, isReading);
    photos?.draw();
  } else {
    pad.close();
  }
  followInHistory();
}

function edit(changes) {
  Object.assign(draft, changes);
  show();
}

// Whoever joins while a new round is entered is asked about. They were away for a round that is corrected.
function seatNewcomers() {
  while (draft.racks.length < facts().names.length) draft.racks.push(draft.basis.round ? { away: true } : null);
}

function reminder() {
  const goOn = button("continue", () => edit({ open: true }), "primary");
  return el("p", { class: "notice row" }, say("halfEntered"), goOn, discardButton(discard));
}

function discard() {
  draft = null;
  show();
}

// The open pad has a place in the history, so that Back closes it and stays in the game.
function followInHistory() {
  if (steppingBack || pad.open === Boolean(history.state?.pad)) return;
  if (pad.open) {
    history.pushState({ pad: true }, "");
  } else {
    steppingBack = true;
    history.back();
  }
}

// Entering racks

// Typing totals is remembered for this game alone: in the next, 7 and 9 must not become 79.
function choose(seat) {
  const held = heldIn(draft.racks[seat]);
  const totals = held ? typeof held === "number" : recall("totals") === uid;
  edit({ seat, totals, overwrite: true });
}

function chooseFirstWanted() {
  const isAtFault = (seat) => draft.problems?.some(({ field }) => field === `racks.${seat}`);
  const seats = losers(draft);
  choose(seats.find((seat) => isAtFault(seat) || !draft.racks[seat]) ?? seats.at(0));
}

function setWinner(ending) {
  draft.winner = ending === "blocked" ? ending : Number(ending);
  draft.open = true;
  if (!losers(draft).length) draft.racks = draft.racks.map(heldIn); // nobody plays alone
  chooseFirstWanted();
}

function sitOut(seat) {
  toggleSittingOut(draft, seat);
  draft.untouched = false;
  draft.problems = undefined;
  chooseFirstWanted();
}

function setRack(rack, seat = draft.seat) {
  const aboutAnother = ({ field }) => field.startsWith("racks.") && field !== `racks.${seat}`;
  draft.racks[seat] = rack || null;
  edit({ untouched: false, overwrite: false, problems: draft.problems?.filter(aboutAnother) });
}

function setHeld(held, seat = draft.seat) {
  setRack(withHeld(draft.racks[seat], held), seat);
}

function takeBack(place) {
  const tiles = tilesOf(draft.racks[draft.seat]);
  tiles.splice(place, 1);
  setHeld(tiles.join(" "));
}

function press(key) {
  const rack = draft.racks[draft.seat];
  if (!draft.totals) return setHeld([...tilesOf(rack), key].join(" "));
  const typed = draft.overwrite ? "" : (heldIn(rack) ?? ""); // the first digit replaces a total that was there
  setHeld(Number(`${typed}${key}`.slice(0, 4)));
}

function pressBack() {
  const rack = draft.racks[draft.seat];
  const held = heldIn(rack);
  if (!held) setRack(null);
  else if (typeof held === "number") setHeld(Math.floor(held / 10));
  else takeBack(tilesOf(rack).length - 1);
}

// `unopened` is "unable" or "declined". A second tap brings back what was counted.
function togglePenalty(unopened) {
  const rack = draft.racks[draft.seat];
  setRack(rack?.unopened === unopened ? heldIn(rack) : { unopened, rack: heldIn(rack) });
}

// What was entered the other way is put by, and comes back with that way.
function switchKeys() {
  const earlier = draft.putBy?.[draft.seat];
  draft.putBy = { ...draft.putBy, [draft.seat]: heldIn(draft.racks[draft.seat]) };
  draft.totals = !draft.totals;
  keep("totals", draft.totals ? uid : null);
  setHeld(earlier);
}

async function loadPhotos() {
  loadingPhotos = true;
  show();
  photos = await import("./photo.js").catch(() => {});
  photos?.connect({ draft: () => draft, show, choose, setHeld });
  loadingPhotos = false;
  show();
}

async function photograph(file) {
  const taken = draft;
  const { seat } = draft;
  await loadPhotos();
  if (draft !== taken) return;
  if (photos) photos.photograph(seat, file);
  else edit({ problems: [{ field: `racks.${seat}`, message: say("photoNotSent") }] });
}

// Beginning and saving

function begin(ending) {
  const { since, left } = facts();
  const proposed = sittingOut();
  const racks = left.map((hasLeft, seat) => (hasLeft || proposed.includes(seat) ? { away: true } : null));
  draft = { basis: { since }, racks, proposed, follows: roundsEntered() };
  setWinner(ending);
}

// Opens a round that is saved or that waits. One known only by its points starts with empty racks.
function reopen({ ending, racks, points, winners }, about) {
  draft = { untouched: true, ...about };
  if (racks) {
    draft.racks = racks.map((rack) => rack || null);
    setWinner(ending === "blocked" ? ending : racks.indexOf(""));
  } else {
    draft.racks = points.map((each) => (each === null ? { away: true } : null));
    setWinner(winners[0] ?? 0);
  }
}

function reopenWaiting(entry) {
  const basis = { since: entry.since, round: entry.round ?? { id: entry.key } };
  reopen(entry, { basis, waiting: true, at: entry.at, problems: entry.problems ?? undefined });
}

function correctSaved() {
  const { since, saved: round, shown, winners } = facts();
  const { id, number, revision } = round;
  const waiting = waitingEntry(id);
  if (draft?.basis.round.revision === revision) return edit({ open: true });
  if (waiting && !waiting.removed) return reopenWaiting(waiting);
  reopen(round, { basis: { since, round: { id, number, revision, figures: shown[id], winners: winners[id] } } });
}

async function save(removed) {
  const { api, page, device, names } = facts();
  const key = newKey();
  const entry = { key, game: uid, api, page, device, names, at: draft.at ?? Date.now(), removed };
  change((list) => put(list, { ...entry, ...draft.basis, ...roundOf(draft) }));
  keep("hasSaved", true);
  settle(2500); // a question may be on its way, and even a slow second tap must not leave the board before it
  discard();
  scrollTo(0, 0);
  await flush();
  await flush(); // the first may have been under way already
  const unsent = entries().find((each) => each.key === key);
  if (!unsent?.undecided) settle();
  if (unsent?.problems?.[0].field && !draft) reopenWaiting(unsent);
  if ($("#board")) return;
  if (unsent) $(".table")?.scrollIntoView();
  else location.assign(page);
}

function nextOrSave() {
  if (!draft) return; // the second half of a double tap
  const next = nextSeat(draft, facts());
  if (next !== undefined) choose(next);
  else if (!photos?.pickUnsure()) save(false);
}

function resume() {
  draft = drafts()[DRAFT_KEY];
  // A correction that was begun before the round last changed is about something that is no longer there.
  if (saved && !draft?.waiting && draft?.basis.round.revision !== facts().saved.revision) draft = null;
  if (draft?.racks[draft.seat]?.away) chooseFirstWanted();
  else show();
  if (draft?.open) settle(); // a double tap may have led to this page
  if (draft?.layouts) loadPhotos();
}

// Taps and events

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-ending], [data-correct]");
  if (!link) return;
  event.preventDefault();
  settle();
  if (!link.dataset.ending) correctSaved();
  else if (draft) setWinner(link.dataset.ending);
  else begin(link.dataset.ending);
});
pad.addEventListener("click", (event) => {
  const { key, instead } = event.target.closest("button")?.dataset ?? {};
  if (key && photos?.press(key)) return;
  if (key === "back") pressBack();
  else if (key) press(key);
  else if (instead) togglePenalty(instead);
});
pad.onclose = () => draft?.open && !pad.open && edit({ open: false });
$("#close").onclick = () => edit({ open: false });
$("#remove").onclick = () => save(true);
$("#onward").onclick = nextOrSave;
$("#mode").onclick = switchKeys;
$("#afresh").onclick = () => begin(draft.winner);
$("#ending").onchange = ({ target }) => {
  draft.untouched = false;
  setWinner(target.value);
};
if ($("#pad .camera")) onPhoto($("#pad .camera input"), photograph);

addEventListener("edit", ({ detail: entry }) => {
  settle();
  if (holdsRacks()) edit({ open: true, problems: [{ field: "ending", message: say("finishFirst") }] });
  else reopenWaiting(entry);
});
// Other rules can make a refused round good, and it is then saved while its refusal is still on the pad.
addEventListener("outbox", () => {
  if (!draft?.waiting || !draft.problems || waitingEntry(draft.basis.round.id)) return;
  edit({ problems: undefined, open: draft.open && !draft.untouched });
});
addEventListener("updated", () => draft?.open && show());
addEventListener("popstate", ({ state }) => {
  if (draft && !steppingBack) draft.open = Boolean(state?.pad);
  steppingBack = false;
  show();
});
addEventListener("pageshow", ({ persisted }) => persisted && resume());
addEventListener("storage", ({ key }) => key === "drafts" && resume()); // another tab
addEventListener("focusin", () => import("./keyboard.js").catch(() => {}), { once: true }); // the keys work without it

history.scrollRestoration = "manual"; // closing the pad goes back, which must not scroll a refusal away
resume();
