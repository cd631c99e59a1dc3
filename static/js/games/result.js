// Draws the page's result as a picture, and offers it and the text to share or, where a phone cannot, to copy and save.
import { $, all } from "../web/dom.js";

const WIDTH = 1080;
const MARGIN = 70;
const ROW = 84;
const source = $("#result .finish");
const textOf = (node) => node?.textContent.trim().replace(/\s+/g, " ") ?? "";
const colour = (name) => getComputedStyle(source).getPropertyValue(name);
const across = (x) => (document.dir === "rtl" ? WIDTH - x : x);

// It is drawn on a tall canvas, of which the used part is kept.
const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: 3000 });
const pen = canvas.getContext("2d");
const widthOf = (words) => pen.measureText(words).width;

function usePen(size, ink, align) {
  const font = `700 ${size}px system-ui, sans-serif`;
  Object.assign(pen, { font, fillStyle: colour(ink), textAlign: align, direction: document.dir });
}

function shortened(words, room) {
  const letters = [...words];
  while (letters.length > 1 && widthOf(letters.join("")) > room) letters.splice(-2, 2, "…");
  return letters.join("");
}

// Writes centred lines below `top`, and returns where they end.
function drawParagraph(words, top, size, ink) {
  const room = WIDTH - 2 * MARGIN;
  const lines = [];
  usePen(size, ink, "center");
  // A name in its isolates stays on one line.
  for (const word of words.match(/(?:\u2068[^\u2069]*\u2069|\S)+/g) ?? []) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && widthOf(longer) <= room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  lines.forEach((line, at) => pen.fillText(shortened(line, room), WIDTH / 2, top + (at + 1) * size * 1.2));
  return top + lines.length * size * 1.2 + 20;
}

function drawMarker(line, x, y) {
  pen.setTransform(3, 0, 0, 3, x, y);
  pen.fillStyle = getComputedStyle(line).color;
  pen.fill(new Path2D($("path", line).getAttribute("d")));
  pen.resetTransform();
}

function drawPlace(place, y) {
  const ink = place.matches(".leads") ? "--accent" : "--ink";
  const sample = $(".sample", place);
  const start = sample ? 200 : 150;
  let end = WIDTH - MARGIN;
  for (const [part, size] of Object.entries({ ".total": 56, ".aside": 36 })) {
    const words = textOf($(part, place));
    usePen(size, ink, "end");
    pen.fillText(words, across(end), y);
    if (words) end -= Math.max(widthOf(words), size * 3) + 24;
  }
  usePen(56, ink, "start");
  pen.fillText(textOf($(".rank", place)), across(MARGIN), y);
  // A long name gets smaller type before it is cut.
  const name = textOf($(".cut", place));
  usePen(Math.max(28, Math.min(56, Math.floor((55 * (end - start)) / widthOf(name)))), ink, "start");
  pen.fillText(`\u2068${shortened(name, end - start)}\u2069`, across(start), y);
  if (sample) drawMarker(sample, across(155), y - 20);
}

// The page's chart gives its coordinates in per cent.
function drawChart(chart, top, height) {
  const labels = all("text", chart);
  usePen(32, "--soft", "right");
  const left = MARGIN + Math.max(...labels.map((label) => widthOf(textOf(label))));
  const x = (percent) => left + ((WIDTH - MARGIN - left) * parseFloat(percent)) / 100;
  const y = (percent) => top + (height * parseFloat(percent)) / 100;
  Object.assign(pen, { direction: "ltr", lineJoin: "round", lineWidth: 2, strokeStyle: colour("--line") });
  for (const level of all("line", chart)) pen.stroke(new Path2D(`M${x(0)} ${y(level.getAttribute("y1"))}H${x(100)}`));
  for (const label of labels) {
    const shift = (name) => 2.5 * label.getAttribute(name);
    pen.textAlign = shift("dx") ? "right" : "center";
    pen.fillText(textOf(label), x(label.getAttribute("x")) + shift("dx"), y(label.getAttribute("y")) + shift("dy"));
  }
  for (const line of all("g", chart)) {
    const points = Array.from($("polyline", line).points, (point) => [x(point.x), y(point.y)]);
    Object.assign(pen, { strokeStyle: getComputedStyle(line).color, lineWidth: 6 });
    pen.stroke(new Path2D(`M${points.join(" ")}`));
    drawMarker(line, ...points.at(-1));
  }
}

function drawPicture() {
  pen.fillStyle = colour("--felt");
  pen.fillRect(0, 0, canvas.width, canvas.height);
  const headline = textOf($(".winner", source));
  let y = drawParagraph(headline, 40, headline.length > 36 ? 60 : 84, "--accent");
  y = drawParagraph($("#result").dataset.about, y, 36, "--soft");
  for (const place of all(".places li", source)) {
    y += ROW;
    drawPlace(place, y);
  }
  y = drawParagraph(textOf($(".hint", source)), y + 30, 36, "--soft");
  const chart = $(".chart", source);
  if (chart) {
    drawChart(chart, y + 20, 380);
    y += 480;
  }
  const used = pen.getImageData(0, 0, WIDTH, y + 20);
  canvas.height = used.height;
  pen.putImageData(used, 0, 0);
}

$("#copy").onclick = ({ target }) => {
  // Plain HTTP has no clipboard API, but copying a selection works there too.
  $("#text").select();
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
};

drawPicture();
canvas.toBlob((picture) => {
  $("#picture").src = $("#save").href = URL.createObjectURL(picture);
  if (!navigator.share) return;
  const text = $("#text").value;
  const files = [new File([picture], $("#save").download, { type: picture.type })];
  const shared = navigator.canShare?.({ files }) ? { text, files } : { text };
  Object.assign($("#share"), { hidden: false, onclick: () => navigator.share(shared).catch(() => {}) });
  $("#copy").classList.remove("primary");
});
