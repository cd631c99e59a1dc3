// Rounds that wait for the server, as rows on the board and in provisional totals.
import { $, all, el, say, signed } from "../../web/dom.js";
import { facts } from "../sync/live.js";
import { idOf } from "../sync/outbox.js";
import { entries } from "../sync/sender.js";
import { figuresOf } from "./points.js";

const NOTHING = { figures: [], winners: [] };

// An entry whose reply was lost may be on the board already.
const waitingIn = (game) => entries().filter((each) => each.game === game.uid && each.racks && !game.shown[each.key]);

// The new rounds of this game that the server does not have yet.
export function unsentRounds() {
  const game = facts();
  return waitingIn(game).filter((each) => !each.removed && !each.round?.number && !game.shown[idOf(each)]);
}

// The server says who is due to sit out in each of the rounds to come. A redeal does not move that on.
export function sittingOut() {
  const { scoring, sitOut } = facts();
  const played = unsentRounds().filter((each) => !scoring[each.ending].redealt);
  return sitOut[played.length] ?? [];
}

const written = (figure, { points, penalties }) => signed(figure, points && !penalties ? "+" : "");

function cells(entry, { names, scoring }) {
  const { figures, winners } = figuresOf(entry, scoring);
  if (!figures.length) return el("span", { class: "whole" }, say("redealt"));
  return names.map((name, seat) => {
    const won = winners.includes(seat);
    let text = written(figures[seat], scoring);
    if (!scoring.points) text = won ? say("won") : "·";
    if (figures[seat] == null) text = "–";
    return el("span", { class: won ? "won" : null }, el("span", { class: "unseen" }, name), text);
  });
}

function remark({ problems, round }) {
  if (problems) return say("refusedRow");
  return round?.number ? say("waitingCorrection", round) : say("notSent");
}

function row(entry, game) {
  const onclick = () => dispatchEvent(new CustomEvent("edit", { detail: entry }));
  const line = el(
    "button",
    { class: entry.problems ? "row-of uncounted" : "row-of", onclick },
    el("span", { class: "number" }),
    el("span", { class: "points" }, cells(entry, game)),
    el("small", { class: "remark" }, remark(entry)),
  );
  return el("li", { class: "pending" }, line);
}

// Each seat's total and rounds won, with these entries in place of the rounds that they correct.
function provisional(game, counted) {
  const totals = [...game.totals];
  const wins = [...game.wins];
  const add = (sign, { figures = [], winners = [] }) => {
    figures.forEach((figure, seat) => (totals[seat] += sign * figure));
    for (const seat of winners) wins[seat] += sign;
  };
  for (const entry of counted) {
    const id = idOf(entry);
    add(-1, game.shown[id] ? { figures: game.shown[id], winners: game.winners[id] } : (entry.round ?? NOTHING));
    add(1, entry.removed ? NOTHING : figuresOf(entry, game.scoring));
  }
  return { totals, wins };
}

function draw() {
  const table = $(".table:not(.finished)");
  if (!table) return;
  const game = facts();
  const waiting = waitingIn(game);
  for (const old of all(".pending", table)) old.remove();
  $(".rounds", table).append(...waiting.filter((each) => !each.removed).map((each) => row(each, game)));

  const counted = waiting.filter((each) => !each.problems && !each.undecided);
  const { totals, wins } = provisional(game, counted);
  table.classList.toggle("has-waiting", waiting.length > 0);
  table.classList.toggle("provisional", counted.length > 0);
  all(".seats .total", table).forEach((total, seat) => {
    total.textContent = written(totals[seat], game.scoring);
    if (!counted.length) return;
    // Only the server gives places, so their line stays empty. Wins are shown where the board shows them anyway.
    const won = $(".wins:not(.pending)", table) && say("roundsWon", { count: wins[seat] });
    total.after(el("span", { class: "pending wins" }, won));
    if (sittingOut().includes(seat)) total.after(el("span", { class: "pending badge gone" }, say("sitsOut")));
  });
  for (const name of all(".names a")) {
    name.classList.toggle("primary", !sittingOut().includes(Number(name.dataset.ending)));
  }
  if (counted.length) $(".heading", table).append(el("p", { class: "pending" }, say("provisional")));
}

for (const event of ["outbox", "updated", "storage", "pageshow"]) addEventListener(event, draw);
draw();
