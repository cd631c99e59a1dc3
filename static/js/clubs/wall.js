// Gives the wall the largest type in which every name stands whole, and turns the pages of what does not fit.
import { $, all } from "../web/dom.js";

const SECONDS_A_PAGE = 10;
const TABLE_COLUMNS = [1, 2, 3, 4];
// Each is tried only if the one before it would need type that is too small.
const LAYOUTS = ["side-by-side", "in-turns", "in-turns wrapped"];
const wide = matchMedia("(min-width: 56em)");

function setType(panels, { size, columns }) {
  panels.style.setProperty("--size", `${size}px`);
  panels.style.setProperty("--columns", columns);
}

function fits(panels, type) {
  setType(panels, type);
  return panels.scrollWidth <= panels.clientWidth && panels.scrollHeight <= panels.clientHeight;
}

// Returns the largest size that fits and its number of table columns, or nothing if `least` is too large.
function largestType(panels, least, most) {
  let best;
  for (const columns of TABLE_COLUMNS) {
    let size = best ? best.size + 1 : least;
    for (; size <= most && fits(panels, { size, columns }); size += 1) best = { size, columns };
  }
  return best;
}

function fit() {
  const panels = $(".panels");
  const unit = Math.min(innerHeight / 100, innerWidth / 178);
  const least = Math.max(14, Math.floor(1.9 * unit));
  let type;
  for (const layout of wide.matches ? LAYOUTS : []) {
    panels.className = `panels ${layout}`;
    type = largestType(panels, least, 5.6 * unit);
    if (type) break;
  }
  setType(panels, type ?? { size: 14, columns: 3 });
  show();
}

let turns = 0;
function show() {
  const panels = all(".panel");
  const taking = wide.matches && $(".in-turns") ? panels.length : 1;
  panels.forEach((panel, number) => {
    const pages = all(".page", panel);
    const due = number % taking === turns % taking && pages[Math.floor(turns / taking) % pages.length];
    for (const page of pages) page.classList.toggle("waits", page !== due);
  });
}

setInterval(() => {
  turns += 1;
  show();
}, SECONDS_A_PAGE * 1000);
addEventListener("updated", fit);
addEventListener("resize", fit);
fit();
