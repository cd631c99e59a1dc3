// The tile editor, for the checks and the round pad. A tap picks a tile, among the tiles or on their photo. The pad's
// keys then correct it, and a bar above them accepts or removes it.
//
// `edit` takes a function that changes a layout (see layout.js).
import { pictureOf } from "../web/camera.js";
import { $, button, el, redraw, say, settle, tile } from "../web/dom.js";
import { accept, canSplit, pick, picked, remove, setsOf, split } from "./layout.js";

// In pixels.
const CLOSE_UP = 56;
const FINGER = 22; // how far a tap may miss a small tile
const READING_BELOW = 8; // from a tile's centre to its reading's

// A tile with its marks. With `onclick` it is a button.
export function markedTile({ text, unsure }, onclick) {
  const node = tile(text, onclick);
  if (unsure) addMark(node, "unsure", "unsure");
  return node;
}

export function addMark(node, look, word) {
  node.classList.add(look);
  node.setAttribute("aria-label", say(word, { tile: node.getAttribute("aria-label") }));
}

export function tileButton(layout, zone, each, edit) {
  const node = markedTile(each, () => {
    edit((now) => pick(now, zone, each.id));
    $("button.tile[aria-pressed=true]")?.scrollIntoView({ block: "nearest" }); // the bar may have covered it
  });
  node.setAttribute("aria-pressed", each.id === layout.cursor.tile);
  return node;
}

// The bar for the picked tile. With no tile picked it is empty.
export function drawEditor(bar, layout, edit, { canAccept = true } = {}) {
  const each = layout && picked(layout);
  bar.className = "editor";
  if (!each) return bar.replaceChildren();
  const key = (word, change, look) => {
    const onclick = () => {
      settle(); // the bar goes, and uncovers other tiles
      edit(change);
    };
    return button(word, onclick, look);
  };
  redraw(bar, [
    closeUp(layout.photos[layout.cursor.zone], each),
    markedTile(each),
    canAccept && key("itIsRight", accept, "primary"),
    key("removeTile", remove),
    canSplit(layout) && key("splitHere", split),
  ]);
}

// The part of the photo that shows this tile.
function closeUp(photo, each) {
  const picture = photo && pictureOf(photo);
  if (!picture || !each.size) return null;
  const width = CLOSE_UP / (each.size * 1.4);
  const height = (width * photo.height) / photo.width;
  const image = el("img", { src: picture, alt: "" });
  image.style.width = `${width}px`;
  image.style.left = `calc(50% - ${each.x * width}px)`;
  image.style.top = `calc(50% - ${each.y * height}px)`;
  return el("span", { class: "close-up" }, image);
}

// Shows a zone's photo in `holder`, with each tile's reading on it.
export function drawPhoto(holder, layout, zone, edit, isAtFault = () => false) {
  const photo = layout.photos[zone];
  const picture = photo && pictureOf(photo);
  if (!picture) return holder.replaceChildren();
  if ($("button", holder)?.value !== String(photo.id)) holder.replaceChildren(...framed(photo, picture));
  const seen = setsOf(layout, zone)
    .flat()
    .filter((each) => "x" in each);
  const readings = seen.map((each) => {
    const node = markedTile(each);
    node.classList.toggle("new", each.id === layout.cursor.tile);
    node.classList.toggle("fault", isAtFault(each));
    node.style.left = `${each.x * 100}%`;
    node.style.top = `${each.y * 100}%`;
    return node;
  });
  $(".readings", holder).replaceChildren(...readings);
  $(".hint", holder).textContent = say(seen.some((each) => each.unsure) ? "compareUnsure" : "comparePhoto");

  const frame = $("button", holder);
  // A tap beside the tiles takes the readings off the photo, and the next tap puts them back.
  frame.onclick = (event) => {
    const isPlain = frame.getAttribute("aria-pressed") === "true";
    const isPointer = event.detail > 0; // a key press has no place on the photo
    const tapped = !isPlain && isPointer && nearestTile(seen, event, frame.getBoundingClientRect());
    if (!tapped) return frame.setAttribute("aria-pressed", !isPlain);
    edit((now) => pick(now, zone, tapped.id));
    $(".readings .new")?.scrollIntoView({ block: "nearest" }); // the bar may have covered it
  };
}

function framed({ id, width, height, advice }, picture) {
  const frame = el("button", { type: "button", value: id, "aria-label": say("showPlain"), "aria-pressed": false });
  frame.style.setProperty("--shape", width / height);
  frame.append(el("img", { src: picture, alt: "", width, height }), el("span", { class: "readings" }));
  const notice = advice ? [el("p", { class: "notice", role: "status" }, advice)] : [];
  return [...notice, el("p", { class: "hint" }), frame];
}

// Readings overlap on a small photo, so a tap picks the tile whose centre, or whose reading's centre, is nearest.
function nearestTile(tiles, tap, box) {
  function distance(each) {
    const across = tap.clientX - box.left - each.x * box.width;
    const down = tap.clientY - box.top - each.y * box.height;
    return Math.min(Math.hypot(across, down), Math.hypot(across, down - READING_BELOW));
  }
  const inReach = tiles.filter((each) => distance(each) <= Math.max(FINGER, each.size * box.width));
  return inReach.sort((one, other) => distance(one) - distance(other))[0];
}
