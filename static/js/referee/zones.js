// Draws a layout: each zone's photo and tiles, and the keys that apply.
import { drawPhoto, markUnsure } from "../web/camera.js";
import { $, all, el, redraw, say, tile } from "../web/dom.js";
import { aim, canSplit, holdsSets, pick, picked, setsOf } from "./layout.js";

export const zoneNames = all("[data-zone]").map((node) => node.dataset.zone);

// `marks` are the tiles at fault by place, as the server gave them. `edit` takes a change to the layout.
export function drawZones(layout, marks, edit) {
  for (const zone of zoneNames) drawZone(layout, zone, marks, edit);
  const { cursor, photos } = layout;
  $("#cameras").hidden = Boolean(picked(layout));
  $("#picked-tools").hidden = !picked(layout);
  $("[data-key=split]").hidden = !holdsSets(cursor.zone);
  $("[data-key=split]").disabled = !canSplit(layout);
  $("[data-key=new]")?.toggleAttribute("disabled", !holdsSets(cursor.zone));
  const unsure = Boolean($(".drawn .unsure"));
  $("#unsure-left").hidden = !unsure;
  $("#as-shown").hidden = unsure || !Object.keys(photos).length;
}

function drawZone(layout, zone, marks, edit) {
  const node = $(`#zone-${zone}`);
  const sets = setsOf(layout, zone);
  const cursor = layout.cursor.zone === zone ? layout.cursor : {};
  const atFault = ({ text }, set) => ["", zone, `${zone}.${set}`].some((place) => marks[place]?.includes(text));

  const picking = (each, set) => () => edit((now) => pick(now, zone, set, each.id));

  const drawTile = (each, set) => {
    const key = tile(each.text, picking(each, set));
    key.setAttribute("aria-pressed", each.id === cursor.tile);
    if (each.unsure) markUnsure(key);
    if (atFault(each, set)) markFault(key);
    return key;
  };
  const drawSlot = (set) => {
    const isNew = holdsSets(zone) && set === sets.length;
    const word = isNew ? "startSet" : holdsSets(zone) ? "addToSet" : "addTiles";
    const slot = {
      type: "button",
      class: "slot",
      "aria-label": say(word, { zone: $("label", node).textContent, number: set + 1 }),
      "aria-pressed": set === cursor.set && !cursor.tile,
      onclick: () => edit((now) => aim(now, zone, set)),
    };
    return el("button", slot, isNew && set ? say("newSet") : "+");
  };
  const drawSet = (tiles, set) => {
    const keys = tiles.map((each) => drawTile(each, set));
    return el("span", { class: `${zone}.${set}` in marks ? "invalid" : null }, keys, drawSlot(set));
  };
  const offersNew = !sets.length || cursor.set === sets.length || (cursor.tile && holdsSets(zone));
  redraw($(".drawn", node), (offersNew ? [...sets, []] : sets).map(drawSet));
  node.classList.toggle("filled", sets.length > 0);
  node.classList.toggle("current", "zone" in cursor);

  const look = (each, set) => (each.id === cursor.tile ? "new" : atFault(each, set) && "fault");
  const reading = (each, set) => ({ ...each, look: look(each, set), onTap: picking(each, set) });
  const readings = sets.flatMap((tiles, set) => tiles.map((each) => reading(each, set)));
  drawPhoto($(".photo", node), layout.photos[zone], readings, "correctOnPhoto");
}

function markFault(node) {
  node.classList.add("fault");
  node.setAttribute("aria-label", say("atFault", { tile: node.getAttribute("aria-label") }));
}
