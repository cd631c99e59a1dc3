// The result as text and as a picture, for the share sheet or, where there is none, to copy and save.
import { $, all } from "../web/dom.js";

const SIZE = 1080;
const MARGIN = 70;
const source = $("#result");
const textOf = (node) => node.textContent.trim().replace(/\s+/g, " ");
const [heading, about] = [$("h2", source), $("p", source)].map(textOf);
const places = all("tr", source).map((row) => ({ seat: row.dataset.seat, cells: [...row.cells].map(textOf) }));
const text = [heading, about, "", ...places.map(({ cells }) => cells.filter(Boolean).join("  "))].join("\n");

const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
const pen = canvas.getContext("2d");
const colour = (name) => getComputedStyle(source).getPropertyValue(name);
const rightToLeft = document.dir === "rtl";
const across = (x) => (rightToLeft ? SIZE - x : x);

function write(words, x, y, { size, ink = "--ink", align = "start", room = SIZE - 2 * MARGIN }) {
  const font = `700 ${size}px system-ui, sans-serif`;
  Object.assign(pen, { font, fillStyle: colour(ink), textAlign: align, direction: document.dir });
  pen.fillText(words, across(x), y, room);
}

function drawPlaces(top, height) {
  places.forEach(({ seat, cells: [place, name, wins, total] }, at) => {
    const [y, size] = [top + at * height, Math.min(54, height * 0.75)];
    const ink = place === "1." ? "--accent" : "--ink";
    write(place, MARGIN, y, { size, ink });
    write(name, 200, y, { size, ink, room: wins && total ? 370 : 560 });
    write(wins, total ? 790 : SIZE - MARGIN, y, { size: size * 0.75, ink, align: "end", room: 200 });
    write(total, SIZE - MARGIN, y, { size, ink, align: "end", room: 200 });
    pen.fillStyle = colour(`--seat-${seat}`);
    pen.fill(new Path2D(`M${across(160) - 14} ${y - size / 3}a14 14 0 1028 0 14 14 0 10-28 0`));
  });
}

// The page's own chart, in its own coordinates.
function drawChart(top) {
  const chart = $(".chart > svg", source);
  pen.setTransform(2.9, 0, 0, 2.9, 30, top);
  Object.assign(pen, {
    strokeStyle: colour("--line"),
    fillStyle: colour("--soft"),
    direction: "ltr",
    lineJoin: "round",
  });
  pen.font = "12px system-ui, sans-serif";
  for (const level of all(".level", chart)) pen.stroke(new Path2D(level.getAttribute("d")));
  for (const label of all("text", chart)) {
    const [x, y, dx, dy] = ["x", "y", "dx", "dy"].map((name) => Number(label.getAttribute(name)));
    pen.textAlign = dx ? "right" : "center";
    pen.fillText(textOf(label), x + dx, y + dy);
  }
  all("polyline", chart).forEach((line, seat) => {
    Object.assign(pen, { strokeStyle: colour(`--seat-${seat}`), lineWidth: 2.5 });
    pen.stroke(new Path2D(`M${line.getAttribute("points")}`));
  });
}

pen.fillStyle = colour("--felt");
pen.fillRect(0, 0, SIZE, SIZE);
write(heading, SIZE / 2, 125, { size: 84, ink: "--accent", align: "center" });
write(about, SIZE / 2, 185, { size: 36, ink: "--soft", align: "center" });
drawPlaces(270, Math.min(76, 310 / places.length));
drawChart(550);

$("#text").value = text;
$("#copy").onclick = ({ target }) => {
  // Plain HTTP has no clipboard API, but copying a selection works there too.
  $("#text").select();
  if (document.execCommand("copy")) target.textContent = target.dataset.done;
};
canvas.toBlob((picture) => {
  $("#picture").src = $("#save").href = URL.createObjectURL(picture);
  if (!navigator.share) return;
  const files = [new File([picture], $("#save").download, { type: picture.type })];
  const shared = navigator.canShare?.({ files }) ? { text, files } : { text };
  Object.assign($("#share"), { hidden: false, onclick: () => navigator.share(shared).catch(() => {}) });
  for (const other of all("#copy, #save")) other.classList.remove("primary");
});
