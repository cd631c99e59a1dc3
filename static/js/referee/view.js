// Draws a question: its fields, its zones and the keys that apply.
import { $, all, say } from "../web/dom.js";
import { drawEditor } from "./editor.js";
import { exactNotation, hasTiles, holdsSets, lacksColour, picked } from "./layout.js";
import { isPadWaiting } from "./pad-rack.js";
import { secondZone } from "./question.js";
import { drawZone } from "./zones.js";

const form = $("#question");
const FIELDS = JSON.parse(form.dataset.fields); // by kind of question

export const zoneNames = all("[data-zone]").map((node) => node.dataset.zone);
export const valueOf = (input) => (input.type === "checkbox" ? input.checked : input.value);
export const otherInputs = all("input:not([type=hidden], .zone input)", form); // the ticks and the announced total

// The server judges what the form holds, so this writes the whole question into it.
export function fillForm(question) {
  for (const zone of zoneNames) form[zone].value = exactNotation(question.zones[zone]);
  for (const input of otherInputs) {
    const value = question.fields[input.name];
    if (input.type === "checkbox") input.checked = Boolean(value);
    else input.value = value ?? "";
  }
}

export function drawQuestion(question, marks, edit) {
  drawKind(question.kind);
  for (const zone of zoneNames) drawZone(question, zone, marks, edit);
  // While the colours are asked for one by one, a number would land on the tile after the one that was meant.
  const awaitsColour = question.kind !== "rack" && Boolean(picked(question)) && lacksColour(picked(question));
  for (const key of all("#tile-pad [data-key]:not(.tool)")) key.disabled = awaitsColour;
  drawEditor($("#editor"), question, edit, { canAccept: !awaitsColour });
  drawNextZone(question);
  drawWayBack(question);
  $("[data-key=new]").disabled = !holdsSets(question.cursor.zone);
  const isUnsure = Object.values(question.zones).some((sets) => sets.flat().some((tile) => tile.unsure));
  $("#unsure-left").hidden = !isUnsure;
  $(".banner").classList.toggle("provisional", isUnsure);
  $("#as-shown").hidden = isUnsure || !Object.keys(question.photos).length;
}

function drawKind(kind) {
  for (const node of all("[data-field]")) node.hidden = !FIELDS[kind].includes(node.dataset.field);
  for (const chip of all(".kinds a")) {
    if (chip.dataset.ask === kind) chip.setAttribute("aria-current", "true");
    else chip.removeAttribute("aria-current");
  }
  if (!form.table) return;
  $("#zone-table label").textContent = say(kind === "turn" ? "tableBefore" : "table");
  const cameraLabel = $(".camera[data-field=table] span");
  if (cameraLabel) cameraLabel.textContent = say(kind === "turn" ? "before" : "table");
}

// The keys stay with the table until this button, or a tap on the next zone, says that it is complete.
function drawNextZone(question) {
  const next = secondZone(question);
  const isOffered = next && question.cursor.zone === "table" && question.zones.table.length && !picked(question);
  $("#next-zone").hidden = !isOffered;
  if (isOffered) $("#next-zone").textContent = say(next === "after" ? "enterAfter" : "enterRack");
}

function drawWayBack(question) {
  const button = $("#to-round");
  if (button) button.hidden = !isPadWaiting() || !hasTiles(question) || Boolean(picked(question));
}

export function drawColour(colour) {
  for (const key of all("[data-colour]")) {
    const isChosen = key.dataset.colour === colour;
    key.setAttribute("aria-pressed", isChosen);
    $("#tile-pad .keys").classList.toggle(key.dataset.colour, isChosen);
  }
}

export function drawTyping(isTyping, isRead) {
  document.body.classList.toggle("typing", isTyping);
  for (const zone of zoneNames) form[zone].classList.toggle("without-script", !isTyping);
  $("#typing").textContent = say(isTyping ? "usePad" : "typeIt");
  $("#typing").disabled = isTyping && !isRead; // the pad would write over text that it has not taken in
}

// Scrolling must leave room for the verdict and the keys, whose heights change.
export function measureBars() {
  const { style } = document.documentElement;
  style.setProperty("--banner", `${$(".banner").offsetHeight}px`);
  style.setProperty("--tile-pad", `${$("#tile-pad").offsetHeight}px`);
}
