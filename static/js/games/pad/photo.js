// The round pad's camera key. A photo stays beside its rack until the round is saved; the draft keeps only the tiles.
import { drawPhoto, markUnsure, readPhoto, troubleNote, uncoloured } from "../../web/camera.js";
import { $, all, el, say } from "../../web/dom.js";

// By seat: {node, picture, seen}. `seen` are the first tiles of the rack, as they were read.
const photos = new Map();
let shownFor; // the draft

// Adds to the pad as it was just drawn.
export function draw(draft) {
  if (draft !== shownFor) photos.clear();
  shownFor = draft;
  const { node, picture, seen } = photos.get(draft?.seat) ?? {};
  if (!node || (seen && draft.totals)) return;
  $("#racks [aria-current]").append(node);
  if (!seen) return;
  drawPhoto(node, picture, seen, "comparePhoto");
  for (const [at, tile] of all("#racks .taken .tile").entries()) if (seen[at]?.unsure) markUnsure(tile);
}

export const takeBack = (seat, at) => photos.get(seat)?.seen?.splice(at, 1);

// `land` gets the seat and its tiles.
export async function photograph(draft, seat, file, land) {
  const node = el("div", { class: "photo", role: "status" }, el("p", { class: "notice" }, say("readingPhoto")));
  draw(draft);
  photos.get(seat)?.node.remove();
  photos.set(seat, { node });
  draw(draft);
  node.scrollIntoView({ block: "nearest" });
  const photo = await readPhoto(file);
  if (photos.get(seat)?.node !== node) return; // the round was saved or discarded, or another photo was taken
  if (photo.trouble) {
    node.replaceChildren(troubleNote(photo, () => photograph(draft, seat, file, land)));
    return node.scrollIntoView({ block: "nearest" });
  }
  const seen = photo.rows.flat().map(uncoloured);
  photos.set(seat, { node, picture: photo.picture, seen });
  land(seat, seen.map(({ text }) => text).join(" "));
}
