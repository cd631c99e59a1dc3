// Joins the tile pad, the camera, the typed notation and the server's verdict.
import { readPhoto, troubleNote, uncoloured } from "../web/camera.js";
import { $, all, onPhoto, say } from "../web/dom.js";
import { advance, begin, undo } from "./history.js";
import { keepCheck, keptLayout, restoreFields } from "./keeping.js";
import * as layout from "./layout.js";
import { askAgain, facts, isCurrent, whileReading } from "./verdict.js";
import { drawZones, zoneNames } from "./zones.js";

const form = $("#question");
const colourKeys = all("[data-colour]");
const EMPTY = layout.blank(zoneNames);
let steps = begin(EMPTY);
let colour = "";
let typing = false;

const isRead = () => isCurrent() && zoneNames.every((zone) => facts().read[zone]);
const tiles = () => zoneNames.map((zone) => layout.notation(steps.now.zones[zone]));

function draw() {
  drawZones(steps.now, isCurrent() ? facts().marks : {}, edit);
  for (const key of colourKeys) {
    key.setAttribute("aria-pressed", key.dataset.colour === colour);
    $("#tile-pad").classList.toggle(key.dataset.colour, key.dataset.colour === colour);
  }
  document.body.classList.toggle("typing", typing);
  for (const zone of zoneNames) form[zone].classList.toggle("without-script", !typing);
  $("#typing").textContent = say(typing ? "usePad" : "typeIt");
  $("#typing").disabled = typing && !isRead(); // the pad would write over text that it has not taken in
  $("[data-key=undo]").disabled = !steps.past.length;
  keepCheck(steps.now);
}

function moveTo(next) {
  const before = tiles();
  steps = next;
  if (tiles().some((text, index) => text !== before[index])) {
    for (const zone of zoneNames) form[zone].value = layout.notation(steps.now.zones[zone]);
    askAgain();
  }
  if (layout.picked(steps.now)) takeColourOf(layout.picked(steps.now));
  draw();
}

function edit(change) {
  moveTo(advance(steps, change(steps.now)));
}

function takeColourOf(tile) {
  colour = colourKeys.find((key) => tile?.text.startsWith(key.dataset.colour))?.dataset.colour ?? colour;
}

const KEYS = { back: layout.takeOff, off: layout.takeOff, new: layout.newSet, split: layout.split };

$("#tile-pad").addEventListener("click", (event) => {
  const { key, colour: chosen } = event.target.closest("button")?.dataset ?? {};
  const corrects = layout.picked(steps.now) && key !== "new"; // perhaps on the photo, which must stay in sight
  if (chosen) {
    colour = chosen;
    edit((now) => layout.recolour(now, chosen));
  } else if (key === "undo") moveTo(undo(steps));
  else if (key) edit(KEYS[key] ?? ((now) => layout.put(now, key === "j" ? key : colour + key)));
  if (key && !corrects) $(".current .drawn [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
});

$("#verdict").addEventListener("click", (event) => {
  const { part, sizes } = event.target.closest("[data-part]")?.dataset ?? {};
  if (!part) return;
  event.preventDefault();
  edit((now) => layout.part(now, part, JSON.parse(sizes)));
});

// What opens would else lie behind the pad.
addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }), true);

$("#clear").onclick = () => {
  edit(() => EMPTY);
  for (const input of all("input:not([type=hidden])", form)) {
    Object.assign(input, input.type === "checkbox" ? { checked: false } : { value: "" });
  }
  askAgain();
  draw();
};

$("#typing").onclick = () => {
  typing = !typing;
  draw();
  if (typing) form[steps.now.cursor.zone].focus();
};

form.onsubmit = (event) => event.preventDefault();
form.addEventListener("input", () => {
  askAgain();
  draw();
});

// Only the server reads notation, so typed tiles are drawn once it has answered.
addEventListener("updated", () => {
  steps = advance(steps, layout.withRead(steps.now, facts().read));
  if (!isRead()) typing = true;
  draw();
  revealPlay();
});

// The sets to make lie under the rack, which a long table pushes off the screen.
let revealed;
function revealPlay() {
  const { cursor, zones } = steps.now;
  if (!$(".new-sets") || typing || cursor.zone !== "rack" || cursor.tile || zones.rack === revealed) return;
  revealed = zones.rack;
  $("#zone-rack .drawn").scrollIntoView();
}

async function photograph(zone, file) {
  const [node, trouble] = [$(`#zone-${zone}`), $(`#zone-${zone} .photo-trouble`)];
  for (const each of all(".photo-trouble")) each.replaceChildren();
  const photo = await whileReading(readPhoto(file));
  if (photo.trouble) trouble.append(troubleNote(photo, () => photograph(zone, file)));
  else {
    const rows = colourKeys.length ? photo.rows : photo.rows.map((row) => row.map(uncoloured));
    edit((now) => layout.withPhoto(now, zone, { ...photo, rows }));
    await $("img", node).decode();
  }
  node.scrollIntoView();
}
for (const input of all("[data-camera]")) onPhoto(input, (file) => photograph(input.dataset.camera, file));

// Tiles in the address come first. If they are the kept ones, the cursor and the photos come back with them.
function start() {
  const kept = keptLayout();
  const isAsked = zoneNames.some((zone) => form[zone].value);
  if (isAsked) {
    const same = kept && layout.withRead(kept, facts().read) === kept;
    steps = begin(same ? kept : layout.withRead(EMPTY, facts().read));
    typing = !isRead();
  } else if (kept) {
    steps = begin(kept);
    restoreFields();
    if (zoneNames.some((zone) => form[zone].value)) askAgain();
  }
  colour = colourKeys[0]?.dataset.colour ?? "";
  takeColourOf(layout.setsOf(steps.now, steps.now.cursor.zone)[steps.now.cursor.set]?.at(-1));
  draw();
  revealPlay();
}
start();
