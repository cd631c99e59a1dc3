// A check's page. It holds the one question, and every tap, key and photo changes that.
import { readPhoto, troubleNote } from "../web/camera.js";
import { $, all, onPhoto, settle } from "../web/dom.js";
import { advance, begin, undo } from "./history.js";
import * as layout from "./layout.js";
import { handToPad, isPadWaiting } from "./pad-rack.js";
import * as question from "./question.js";
import { askAgain, isCurrent, judged, setReadingPhoto } from "./verdict.js";
import * as view from "./view.js";

const form = $("#question");
const { check } = form.dataset;

let steps; // the question as it is `now`, and the `past` ones for Undo
let touchedAt = Date.now();
let colour = ""; // of the next tile. A rack that is only counted needs none
let isTyping = false;
let photoBeingRead = null;
let nextKind = null; // of the question that waits for this one's verdict

// Whether the server understood all that was typed.
const isRead = () => isCurrent() && view.zoneNames.every((zone) => judged().read[zone]);
const tilesOf = (asked) => view.zoneNames.map((zone) => layout.notation(asked.zones[zone])).join("|");
const asSent = (asked) => JSON.stringify([asked.kind, tilesOf(asked), asked.fields]);

// Changing the question

function draw() {
  const tile = layout.picked(steps.now);
  if (tile && tile.text !== "j") colour = layout.colourOf(tile);
  if (check !== "rack") colour ||= "r";
  view.drawQuestion(steps.now, isCurrent() ? judged().marks : {}, edit);
  view.drawColour(colour);
  view.drawTyping(isTyping, isRead());
  $("[data-key=undo]").disabled = !steps.past.length;
  view.measureBars();
}

function moveTo(next) {
  const was = steps.now;
  steps = next;
  nextKind = null;
  touchedAt = Date.now();
  question.keepQuestion(check, steps.now);
  if (steps.now.kind !== was.kind) {
    history.replaceState(null, "", `/check/${steps.now.kind}${location.search}`);
    forgetPhoto();
  }
  if (asSent(steps.now) !== asSent(was)) {
    view.fillForm(steps.now);
    askAgain();
  }
  draw();
  if (steps.now.cursor.zone !== was.cursor.zone) {
    showCursor();
    settle(); // other tiles are now under the thumb
  }
}

function edit(change) {
  moveTo(advance(steps, change(steps.now)));
}

// The whole set that is being edited. If that is too long for the screen, the cursor's part of it.
function showCursor() {
  const cursor = $(".current .drawn [aria-pressed=true]");
  cursor?.parentElement.scrollIntoView({ block: "nearest" });
  cursor?.scrollIntoView({ block: "nearest" });
}

function startAgain(kind) {
  forgetPhoto();
  colour = "";
  const empty = question.emptyQuestion(kind, view.zoneNames);
  if (asSent(empty) !== asSent(steps.now)) edit(() => empty); // else Undo would lead to another empty question
  view.fillForm(steps.now); // also what was typed and could not be read
  askAgain();
  scrollTo(0, 0);
}

// Keys and buttons

function press(key) {
  const corrects = layout.picked(steps.now) && key !== "new"; // perhaps on the photo, which must stay in sight
  if (key === "undo") moveTo(undo(steps));
  else if (key === "back") edit(layout.remove);
  else if (key === "new") edit(layout.newSet);
  else edit((now) => layout.put(now, key === "j" ? key : colour + key));
  // The second half of a double tap would add a tile, or remove another.
  if (corrects) settle();
  else showCursor();
}

function chooseColour(chosen) {
  const isSwitchedOff = check === "rack" && chosen === colour && !layout.picked(steps.now);
  colour = isSwitchedOff ? "" : chosen;
  const { tile } = steps.now.cursor;
  edit((now) => layout.recolour(now, chosen));
  if (steps.now.cursor.tile !== tile) showCursor();
}

$("#tile-pad").addEventListener("click", ({ target }) => {
  const pressed = target.closest("button")?.dataset ?? {};
  if (pressed.colour) chooseColour(pressed.colour);
  else if (pressed.key) press(pressed.key);
});

function switchTo(kind) {
  if (photoBeingRead) return; // the next question would go on without its tiles
  if (steps.now.zones.after?.length && !isCurrent()) {
    nextKind = kind; // only the verdict on the turn tells how the table now lies
    return;
  }
  edit((now) => question.withKind(now, kind, judged().isTakenBack));
  showCursor();
}

// These are links, so that they work without scripts too.
document.addEventListener("click", (event) => {
  const link = event.target.closest("#start-again, [data-ask], [data-separate], [data-show]");
  if (!link) return;
  event.preventDefault();
  if (link.matches("[aria-current]")) return;
  settle(); // each of them moves the page under the thumb
  const { ask, separate, sizes, show } = link.dataset;
  if (ask) {
    switchTo(ask);
  } else if (separate) {
    edit((now) => layout.separate(now, separate, JSON.parse(sizes)));
  } else if (show) {
    edit((now) => layout.enter(now, show));
    $(`#zone-${show}`).scrollIntoView();
  } else {
    startAgain(check);
  }
});

$("#next-zone").onclick = () => edit((now) => layout.enter(now, question.secondZone(now)));
$("#to-round")?.addEventListener("click", () => handToPad(steps.now));
addEventListener("pageshow", draw); // that round may have been saved since

// What opens would else lie behind the pad.
addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }), true);

// Typing

$("#typing").onclick = () => {
  isTyping = !isTyping;
  draw();
  if (isTyping) form[steps.now.cursor.zone].focus();
};

form.onsubmit = (event) => event.preventDefault();
form.addEventListener("input", ({ target }) => {
  if (view.otherInputs.includes(target)) {
    steps = advance(steps, question.withField(steps.now, target.name, view.valueOf(target)));
  }
  touchedAt = Date.now();
  question.keepQuestion(check, steps.now);
  askAgain();
  draw();
});

// Only the server reads notation, so typed tiles are drawn once it has answered.
addEventListener("updated", () => {
  const read = layout.withRead(steps.now, judged().read);
  if (read !== steps.now) question.keepQuestion(check, read);
  steps = advance(steps, read);
  if (!isRead()) isTyping = true;
  draw();
  if (steps.now.kind === "best-opening" && layout.picked(steps.now)) showCursor(); // a longer verdict may cover it
  if (nextKind) switchTo(nextKind);
});

// The camera

// A photo that is still being read belongs to the question that it was taken for.
function forgetPhoto() {
  photoBeingRead = null;
  setReadingPhoto(false);
  for (const note of all(".photo-trouble")) note.replaceChildren();
  for (const input of all(".camera input")) input.disabled = false;
}

async function photograph(zone, file) {
  endIfOver();
  forgetPhoto();
  photoBeingRead = file;
  setReadingPhoto(true);
  for (const input of all(".camera input")) input.disabled = true;
  const photo = await readPhoto(file);
  if (photoBeingRead !== file) return;
  forgetPhoto();
  if (photo.trouble) $(`#zone-${zone} .photo-trouble`).append(troubleNote(photo, () => photograph(zone, file)));
  else edit((now) => question.withNewPhoto(now, zone, photo));
  form.scrollIntoView(); // as much of the question as fits above the photo
  $(`#zone-${zone} ${photo.trouble ? ".photo-trouble" : ".photo"}`).scrollIntoView({ block: "nearest" });
}

for (const camera of all(".camera")) {
  onPhoto($("input", camera), (file) => photograph(camera.dataset.field, file));
}

// Beginning and ending

// The kind of question stays, since a photo may be on its way to one of its zones.
function endIfOver() {
  if (layout.hasTiles(steps.now) && question.isOver(touchedAt)) startAgain(steps.now.kind);
}

function questionInAddress() {
  const asked = layout.withRead(question.emptyQuestion(form.dataset.kind, view.zoneNames), judged().read);
  for (const input of view.otherInputs) if (view.valueOf(input)) asked.fields[input.name] = view.valueOf(input);
  return asked;
}

// The address says what is asked. If its tiles are those of the kept question, the photos come back with them.
function firstSteps() {
  const asked = questionInAddress();
  const kept = question.keptQuestion(check);
  if (!kept) return begin(asked);
  const isSame = kept.question.kind === asked.kind && tilesOf(kept.question) === tilesOf(asked);
  if (!isSame) return advance(begin(kept.question), asked); // Undo leads back to the kept one
  // Following a link asks the question anew. After Back or a reload it is as old as it was.
  const [arrival] = performance.getEntriesByType("navigation");
  if (arrival?.type !== "navigate") touchedAt = kept.touchedAt;
  return begin({ ...layout.letGo(kept.question), fields: asked.fields });
}

function start() {
  steps = firstSteps();
  if (steps.now.kind === "best-opening") steps = advance(steps, layout.pickColourless(steps.now));
  const { zone, set } = steps.now.cursor;
  const lastTile = layout.setsOf(steps.now, zone)[set]?.at(-1);
  if (lastTile) colour = layout.colourOf(lastTile);
  isTyping = !isRead();
  draw();
  if (layout.picked(steps.now) || isPadWaiting()) showCursor();
  endIfOver();
  setInterval(endIfOver, 1000);
}
start();
