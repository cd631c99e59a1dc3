// Turns a photo into tiles, and keeps the latest pictures for as long as the browser's tab is open.
import { $, ask, button, el, say } from "./dom.js";

// Longest sides in pixels: enough to read a full table, and small enough to keep on the phone.
const SENT = 1600;
const KEPT = 1000;
const MOST_PICTURES = 8;

// Returns the photo as {id, width, height, advice, rows}, where a tile in a row is {text, x, y, size, unsure}.
// If it cannot be read, returns {trouble, canRetry}.
export async function readPhoto(file) {
  const image = await opened(file);
  if (!image) return { trouble: say("notAPhoto") };
  const sent = shrunk(image, SENT);
  const body = await new Promise((done) => sent.toBlob(done, "image/jpeg", 0.85));
  const { edition } = $(".camera input").dataset;
  try {
    const response = await ask(`/api/photo?edition=${edition}`, { method: "POST", body }, 30);
    const reading = await response.json();
    if (reading.problems) return { trouble: reading.problems[0].message, canRetry: response.status >= 429 };
    const kept = shrunk(sent, KEPT);
    const id = keepPicture(kept.toDataURL("image/jpeg", 0.7));
    return { id, width: kept.width, height: kept.height, advice: reading.advice, rows: rowsOf(reading) };
  } catch {
    return { trouble: say("photoNotSent"), canRetry: true };
  }
}

export function troubleNote({ trouble, canRetry }, retry) {
  return el("p", { class: "notice bad row" }, trouble, canRetry && button("tryAgain", retry));
}

async function opened(file) {
  const image = el("img", { src: URL.createObjectURL(file) });
  const loaded = await new Promise((done) => {
    image.onload = () => done(image);
    image.onerror = () => done(null);
  });
  URL.revokeObjectURL(image.src);
  return loaded;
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

// The call lists its tiles in the order of its sets.
function rowsOf({ sets, tiles }) {
  const seen = tiles.map(({ tile, x, y, size, sure }) => ({ text: tile, x, y, size, unsure: !sure }));
  return sets.split(" / ").map((set) => seen.splice(0, set.split(" ").length));
}

// Pictures lie apart from the rounds that wait on the phone, so that they never take those rounds' room.
export function keepInTab(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Where storage is blocked or full, things last as long as the page does.
  }
}

export function recallFromTab(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

let pictures = recallFromTab("pictures") ?? [];

// Back may show this page as it was left, while another has added pictures.
addEventListener("pageshow", () => (pictures = recallFromTab("pictures") ?? pictures));

function keepPicture(url) {
  const id = Math.random();
  pictures = [...pictures, { id, url }].slice(-MOST_PICTURES);
  keepInTab("pictures", pictures);
  return id;
}

// Returns the picture's address, or nothing once it is forgotten.
export const pictureOf = (photo) => pictures.find(({ id }) => id === photo.id)?.url;
