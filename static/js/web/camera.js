// Turns a photo into tiles, and shows each reading on the photo.
import { ask, button, el, say, tile } from "./dom.js";

// Longest sides in pixels: enough to read a full table, and small enough to keep on the phone.
const SENT = 1600;
const KEPT = 1000;

// Gives {picture, rows}, where a tile is {text, x, y, unsure}, or else {trouble, canRetry}.
export async function readPhoto(file) {
  const image = el("img", { src: URL.createObjectURL(file) });
  try {
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  } catch {
    return { trouble: say("notAPhoto") };
  } finally {
    URL.revokeObjectURL(image.src);
  }
  const sent = shrunk(image, SENT);
  const body = await new Promise((done) => sent.toBlob(done, "image/jpeg", 0.85));
  try {
    const response = await ask("/api/photo", { method: "POST", body }, 30);
    const { sets, tiles, problems } = await response.json();
    if (problems) return { trouble: problems[0].message, canRetry: response.status >= 429 };
    const seen = tiles.map(({ tile: text, x, y, sure }) => ({ text, x, y, unsure: !sure }));
    const rows = sets.split(" / ").map((set) => seen.splice(0, set.split(" ").length));
    return { picture: shrunk(sent, KEPT).toDataURL("image/jpeg", 0.7), rows };
  } catch {
    return { trouble: say("photoNotSent"), canRetry: true };
  }
}

// Drawing also turns the picture upright, as its EXIF says.
function shrunk(image, side) {
  const scale = Math.min(1, side / Math.max(image.width, image.height));
  const canvas = el("canvas", { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) });
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

export function troubleNote({ trouble, canRetry }, retry) {
  return el("p", { class: "notice bad row" }, trouble, canRetry && button("tryAgain", retry));
}

// A rack that is only counted has no use for colours, and no key to correct one.
export const uncoloured = (seen) => ({ ...seen, text: seen.text.replace(/^[a-z](?=\d)/, "") });

export function markUnsure(node) {
  node.classList.add("unsure");
  node.setAttribute("aria-label", say("unsure", { tile: node.getAttribute("aria-label") }));
}

// Shows the picture in `holder`. A tile's `look` is a further class for its reading, and `onTap` what a tap on it does.
export function drawPhoto(holder, picture, tiles, hint) {
  if (!picture) return holder.replaceChildren();
  if (holder.querySelector("img")?.src !== picture) {
    const frame = el("button", { type: "button", "aria-label": say("showPlain"), "aria-pressed": false });
    frame.onclick = () => frame.setAttribute("aria-pressed", frame.getAttribute("aria-pressed") === "false");
    frame.append(el("img", { src: picture, alt: "" }), el("span", { class: "readings" }));
    holder.replaceChildren(frame, el("p", { class: "hint" }));
  }
  const readings = tiles.filter((seen) => "x" in seen).map(reading);
  holder.querySelector(".readings").replaceChildren(...readings);
  holder.querySelector(".hint").textContent = say(tiles.some((seen) => seen.unsure) ? "compareUnsure" : hint);
}

function reading({ text, x, y, unsure, look, onTap }) {
  const node = tile(text);
  node.classList.toggle("unsure", unsure);
  if (look) node.classList.add(look);
  if (onTap) {
    node.onclick = (event) => {
      event.stopPropagation();
      onTap();
    };
  }
  Object.assign(node.style, { left: `${x * 100}%`, top: `${y * 100}%` });
  return node;
}
