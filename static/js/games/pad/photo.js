// The round pad's camera. A photographed rack is corrected with the tile editor of the checks.
//
// `draft.layouts[seat]` has its tiles with their colours and their places on the photo. The rack that is saved has only
// the numbers, since a misread colour must not get a round refused.
import { drawEditor, drawPhoto, markedTile, tileButton } from "../../referee/editor.js";
import { advance, undo } from "../../referee/history.js";
import {
  blank,
  colourOf,
  exactNotation,
  letGo,
  notation,
  pick,
  picked,
  put,
  remove,
  withoutColours,
  withPhoto,
  withRead,
} from "../../referee/layout.js";
import { emptyQuestion, keepQuestion } from "../../referee/question.js";
import { readPhoto, troubleNote } from "../../web/camera.js";
import { $, all, button, el, say, settle } from "../../web/dom.js";
import { heldIn, losers, tilesOf } from "./draft.js";

document.head.append(
  el("link", { rel: "stylesheet", href: new URL("../../../css/referee/editor.css", import.meta.url) }),
);
const bar = el("div");
const addKey = button("addTile", showKeys, "wide");
addKey.hidden = true;
$("#pad .controls").prepend(bar, addKey);

let pad; // what entry.js offers: draft(), show(), choose(seat) and setHeld(held, seat)
let shown; // the draft that `seats` are about
let seats = {}; // what lasts only as long as the page: {past, photo, trouble, isAdding}, and the `file` being read

export function connect(offered) {
  pad = offered;
}

function stateOf(seat) {
  if (shown !== pad.draft()) seats = {};
  shown = pad.draft();
  seats[seat] ??= { past: [], photo: el("div", { class: "photo" }) };
  return seats[seat];
}

export const isReading = () => shown === pad.draft() && Object.values(seats).some((state) => state.file);

// Returns the seat's layout, unless its rack was since entered in another way.
function layoutOf(seat) {
  const draft = pad.draft();
  const layout = draft?.layouts?.[seat];
  if (!layout || draft.racks[seat]?.away || (draft.totals && seat === draft.seat)) return null;
  const isSame = notation(withoutColours(layout).zones.rack) === (heldIn(draft.racks[seat]) ?? "");
  return isSame ? layout : null;
}

function moveTo(seat, { now, past }) {
  const draft = pad.draft();
  stateOf(seat).past = past;
  draft.layouts = { ...draft.layouts, [seat]: now };
  pad.setHeld(notation(withoutColours(now).zones.rack), seat);
}

// A rack that was tapped in becomes a layout too, so that Undo brings it back after a photo.
function edit(seat, change) {
  const tapped = tilesOf(pad.draft().racks[seat]);
  const now = layoutOf(seat) ?? withRead(blank(["rack"]), { rack: [tapped] });
  moveTo(seat, advance({ now, past: stateOf(seat).past }, change(now)));
}

// Returns whether the key was for a photographed rack. A corrected tile keeps its colour.
export function press(key) {
  const { seat } = pad.draft();
  const layout = layoutOf(seat);
  if (!layout) return false;
  if (picked(layout)) settle(); // the second half of a double tap would add a tile, or remove another
  const colour = picked(layout) && key !== "j" ? colourOf(picked(layout)) : "";
  edit(seat, key === "back" ? remove : (now) => put(now, colour + key));
  if (!picked(layout)) showLastTile();
  return true;
}

// Returns whether a tile is still unsure, and then picks it. A round does not count a tile that nobody has looked at.
export function pickUnsure() {
  const draft = pad.draft();
  for (const seat of losers(draft)) {
    const layout = layoutOf(seat);
    const unsure = layout?.zones.rack.flat().find((each) => each.unsure);
    if (!unsure || draft.racks[seat].unopened) continue;
    draft.layouts[seat] = pick(letGo(layout), "rack", unsure.id);
    draft.problems = [{ field: `racks.${seat}`, message: say("unsureLeft") }];
    pad.choose(seat);
    $("#racks [aria-current] .error").scrollIntoView({ block: "nearest" });
    $("#racks .taken [aria-pressed=true]").scrollIntoView({ block: "nearest" });
    return true;
  }
  return false;
}

function showKeys() {
  stateOf(pad.draft().seat).isAdding = true;
  pad.show();
  showLastTile();
}

function showLastTile() {
  all("#racks .taken .tile").at(-1)?.scrollIntoView({ block: "nearest" });
}

export async function photograph(seat, file) {
  const state = stateOf(seat);
  state.file = file;
  state.trouble = null;
  state.isAdding = false;
  pad.show();
  reveal(seat);
  const photo = await readPhoto(file);
  if (stateOf(seat) !== state || state.file !== file) return; // the round was discarded, or another photo was taken
  state.file = null;
  const draft = pad.draft();
  if (photo.trouble) state.trouble = troubleNote(photo, () => photograph(seat, file));
  if (photo.trouble || draft.racks[seat]?.away) {
    pad.show();
  } else {
    if (seat === draft.seat) draft.totals = false;
    edit(seat, (now) => withPhoto(now, "rack", photo));
  }
  reveal(seat);
}

// Scrolls to the notice about a photo, or else to its tiles. One that comes late moves nothing.
function reveal(seat) {
  const row = $("#racks [aria-current]");
  if (!row || seat !== pad.draft().seat) return;
  row.scrollIntoView();
  $(".notice, .taken", row)?.scrollIntoView({ block: "nearest" });
}

// Adds to a rack's row before it is shown.
export function addToRow(row, seat) {
  const state = stateOf(seat);
  const note = state.file ? el("p", { class: "notice" }, say("readingPhoto")) : state.trouble;
  if (note) $(".taken, .error", row).before(el("div", { class: "photo", role: "status" }, note));
  const layout = layoutOf(seat);
  if (layout && seat === pad.draft().seat) {
    addEditableRack(row, seat, layout);
  } else if (layout) {
    pad.draft().layouts[seat] = letGo(layout);
    const tiles = withoutColours(layout).zones.rack.flat();
    $(".held span", row)?.replaceChildren(...tiles.map((each) => markedTile(each)));
  }
}

function addEditableRack(row, seat, layout) {
  const { photo, past } = stateOf(seat);
  const plain = withoutColours(layout);
  const editSeat = (change) => edit(seat, change);
  drawPhoto(photo, plain, "rack", editSeat);
  const tiles = plain.zones.rack.flat().map((each) => tileButton(plain, "rack", each, editSeat));
  const undoKey = past.length > 0 && button("undoEdit", () => moveTo(seat, undo({ now: layout, past })));
  $(".taken", row)?.remove();
  $(".error", row).before(photo, el("div", { class: "taken", dir: "ltr" }, tiles, undoKey));
}

// A phone has no room for a photo, its tiles and the keys, so the keys wait until a tile is corrected or added.
function drawKeys(layout, seat) {
  const isComparing = Boolean(layout?.photos.rack) && !picked(layout) && !stateOf(seat).isAdding;
  if (addKey.hidden === isComparing) settle(); // the keys come or go under the thumb
  addKey.hidden = !isComparing;
  if (isComparing) $("#tile-keys").hidden = true;
}

// Draws what lies outside the rows.
export function draw() {
  const seat = pad.draft()?.seat;
  const layout = layoutOf(seat);
  drawEditor(bar, layout && withoutColours(layout), (change) => edit(seat, change));
  drawKeys(layout, seat);
  if (!layout) return;
  $("#tap-tiles").hidden = true;
  // "Could this rack have opened?" takes the colours and the photo along.
  const link = $("#instead a");
  if (!link) return;
  const query = new URLSearchParams(link.search);
  query.set("rack", exactNotation(layout.zones.rack));
  link.search = query;
  link.onclick = () => keepQuestion("rack", { ...emptyQuestion("best-opening", ["rack"]), ...layout });
}
