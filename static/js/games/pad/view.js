// Draws a draft on the pad.
import { $, all, el, recall, redraw, say, signed, tile } from "../../web/dom.js";
import { atTable, needsRacks, nextSeat, playing, roundOf, tilesOf } from "./draft.js";
import { figuresOf, worth } from "./points.js";

// `actions` are what a tap on a rack does: choose(seat), sitOut(seat) and takeBack(place).
// Its addToRow(row, seat) shows a photo. No round is saved while one `isReading`.
export function drawPad(draft, game, actions, isReading) {
  const seats = atTable(draft, game).filter((seat) => seat !== draft.winner);
  const rows = seats.map((seat) => rackRow(draft, game, seat, actions));
  redraw($("#racks"), rows);
  drawEnding(draft, game);
  drawPenalties(draft, game);
  drawKeys(draft, game, isReading);
  $("#remove").hidden = !draft.waiting;
  $("#round-problem:not(:empty), #racks [aria-current]")?.scrollIntoView({ block: "nearest" });
}

function problemsWith(draft, ...fields) {
  const problems = draft.problems?.filter((each) => fields.includes(each.field)) ?? [];
  return problems.map((each) => each.message).join(" ");
}

// What a seat wins or loses, where the racks alone decide that.
function gainOf(draft, { scoring }, seat) {
  if (draft.winner === "blocked" || !scoring.out.pays || scoring.penalties) return null;
  return figuresOf(roundOf(draft), scoring).figures[seat];
}

function figureOf(draft, game, seat) {
  const rack = draft.racks[seat];
  if (!rack || rack.away) return null;
  const gain = gainOf(draft, game, seat);
  return el("b", {}, gain === null ? String(worth(rack, game.scoring)) : signed(gain));
}

function contentOf(draft, game, seat) {
  const rack = draft.racks[seat];
  const isCurrent = seat === draft.seat;
  if (rack?.away) return null;
  if (rack?.unopened) return say("neverOpened");
  if (typeof rack === "number") return say("total");
  if (rack && isCurrent) return null; // its tiles are buttons, on a line of their own
  if (rack) return el("span", { dir: "ltr" }, ...tilesOf(rack).map((text) => tile(text)));
  if (!needsRacks(draft, game)) return say("optional");
  return say(isCurrent && draft.totals ? "typeTotal" : "notYet");
}

function rackRow(draft, game, seat, { choose, sitOut, takeBack, addToRow }) {
  const rack = draft.racks[seat];
  const isCurrent = seat === draft.seat;
  const isAway = Boolean(rack?.away);
  const name = el("bdi", { id: `name-${seat}` }, game.names[seat]);
  const content = el("span", { class: "held soft" }, contentOf(draft, game, seat));
  const onclick = () => (isAway ? sitOut(seat) : choose(seat));
  const row = el("li", { "aria-current": isCurrent ? "true" : null });
  row.append(el("button", { class: "rack", onclick }, el("span", {}, name, content), figureOf(draft, game, seat)));

  const players = playing(draft).length;
  const mayHaveSatOut = players > game.racks || (players > 2 && !rack);
  if (isAway || (isCurrent && mayHaveSatOut)) {
    const mark = { "aria-pressed": isAway, "aria-describedby": name.id, onclick: () => sitOut(seat) };
    row.append(el("span", { class: "chips" }, el("button", mark, say(isAway ? "satOut" : "sitOut"))));
  }
  const taken = tilesOf(rack).map((text, place) => tile(text, () => takeBack(place)));
  if (isCurrent && taken.length) row.append(el("div", { class: "taken", dir: "ltr" }, taken));
  row.append(el("p", { class: "error" }, problemsWith(draft, `racks.${seat}`)));
  addToRow?.(row, seat);
  return row;
}

function drawEnding(draft, game) {
  const option = (value, text) => new Option(text, value, false, value === draft.winner);
  const winners = atTable(draft, game).map((seat) => option(seat, say("nameWentOut", { name: game.names[seat] })));
  $("#ending").replaceChildren(...winners, option("blocked", say("isBlocked")));
  $("#ending-in-words").textContent = $("#ending").selectedOptions[0]?.text;
  const gain = gainOf(draft, game, draft.winner);
  $("#gain").textContent = gain ? signed(gain) : "";
  $("#blocked-rule").hidden = draft.winner !== "blocked";
}

function drawPenalties(draft, game) {
  const rack = draft.racks[draft.seat];
  for (const each of all("[data-instead]")) each.setAttribute("aria-pressed", each.dataset.instead === rack?.unopened);
  const check = $("#instead a");
  const question = { game: game.page.slice(-32), rack: tilesOf(rack).join(" "), draft: draft.id, seat: draft.seat };
  if (check) check.search = new URLSearchParams(question);
}

function drawKeys(draft, game, isReading) {
  $("#no-count").hidden = needsRacks(draft, game);
  $("#tap-tiles").hidden = !needsRacks(draft, game) || draft.totals || recall("hasSaved");
  $("#tile-keys").hidden = draft.totals;
  $("#digit-keys").hidden = !draft.totals;
  $("#mode").textContent = say(draft.totals ? "enterTiles" : "enterTotals");

  const next = nextSeat(draft, game);
  const isCounted = Boolean(draft.racks[draft.seat]) || !needsRacks(draft, game);
  const tooMany = next === undefined && playing(draft).length > game.racks;
  const crowded = tooMany ? say("tooMany", { most: game.racks }) : "";
  $("#round-problem").textContent = crowded || problemsWith(draft, "racks", "ending", "");
  const onward = $("#onward");
  onward.textContent = next === undefined ? say("save") : say("next", { name: game.names[next] });
  if (document.activeElement === onward) $(".racks").focus(); // a disabled button would drop the focus
  onward.disabled = !isCounted || tooMany || (next === undefined && Boolean(isReading));
}
