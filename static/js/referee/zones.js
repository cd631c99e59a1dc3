// Draws the zones of a check. The one that takes the keys is large. The others are small, so that they stay in sight.
import { pictureOf } from "../web/camera.js";
import { $, el, redraw, say } from "../web/dom.js";
import { addMark, drawPhoto, markedTile, tileButton } from "./editor.js";
import { aim, enter, holdsSets, setsOf } from "./layout.js";

// `marks` are the tiles at fault by place, as the server gave them. `edit` takes a function that changes the layout.
export function drawZone(layout, zone, marks, edit) {
  const node = $(`#zone-${zone}`);
  const sets = setsOf(layout, zone);
  const isCurrent = layout.cursor.zone === zone;
  const name = $("label", node).textContent;

  function isAtFault(each) {
    const set = sets.findIndex((tiles) => tiles.includes(each));
    return ["", zone, `${zone}.${set}`].some((place) => marks[place]?.includes(each.text));
  }

  function drawTile(each) {
    const drawn = isCurrent ? tileButton(layout, zone, each, edit) : markedTile(each);
    if (isAtFault(each)) addMark(drawn, "fault", "atFault");
    return drawn;
  }

  function drawSet(tiles, set) {
    const look = `${zone}.${set}` in marks ? "invalid" : null;
    return el("span", { class: look }, tiles.map(drawTile), isCurrent && slot(layout, set, name, edit));
  }

  if (isCurrent) {
    redraw($(".drawn", node), withRoomForNewSet(layout).map(drawSet));
    drawPhoto($(".photo", node), layout, zone, edit, isAtFault);
  } else {
    const onclick = () => edit((now) => enter(now, zone));
    const whole = el("button", { type: "button", class: "small-zone", onclick });
    whole.append(el("span", { class: "unseen" }, say("addTiles", { zone: name })));
    whole.append(...thumbnail(layout.photos[zone]), ...(sets.length ? sets.map(drawSet) : ["+"]));
    redraw($(".drawn", node), whole);
    $(".photo", node).replaceChildren();
  }
  node.classList.toggle("current", isCurrent);
  node.classList.toggle("hinted", isCurrent && sets.length > 0 && !layout.photos[zone]);
}

function thumbnail(photo) {
  const src = photo && pictureOf(photo);
  return src ? [el("img", { src, alt: "" })] : [];
}

function withRoomForNewSet(layout) {
  const { zone, set, tile } = layout.cursor;
  const sets = setsOf(layout, zone);
  const needsRoom = set === sets.length || (tile && holdsSets(zone));
  return needsRoom ? [...sets, []] : sets;
}

// The + at the end of a set.
function slot(layout, set, name, edit) {
  const { cursor } = layout;
  const isNew = holdsSets(cursor.zone) && set === setsOf(layout, cursor.zone).length;
  let word = holdsSets(cursor.zone) ? "addToSet" : "addTiles";
  if (isNew) word = "startSet";
  const attributes = {
    type: "button",
    class: "slot",
    "aria-label": say(word, { zone: name, number: set + 1 }),
    "aria-pressed": set === cursor.set && !cursor.tile,
    onclick: () => edit((now) => aim(now, set)),
  };
  return el("button", attributes, isNew && set > 0 ? say("newSet") : "+");
}
