// Rounds that wait for the server, as rows on the board and in provisional totals.
import { $, all, el, say, signed } from "../../web/dom.js";
import { facts } from "../sync/live.js";
import { idOf } from "../sync/outbox.js";
import { entries } from "../sync/sender.js";
import { figuresOf } from "./points.js";

function row(entry, { names, scoring }) {
  const { figures, winners } = figuresOf(entry, scoring);
  const cell = (name, seat) => {
    const won = winners.includes(seat);
    const text = scoring.points ? written(figures[seat], scoring) : won ? say("won") : "·";
    return el(
      "span",
      { class: won ? "won" : null },
      el("span", { class: "unseen" }, name),
      figures[seat] != null && text,
    );
  };
  const number = entry.round?.number;
  const remark = entry.problems ? say("refusedRow") : number ? say("waitingCorrection", { number }) : say("waitingRow");
  const edit = () => dispatchEvent(new CustomEvent("edit", { detail: entry }));
  return el(
    "li",
    { class: "pending" },
    el(
      "button",
      { class: `row-of ${entry.problems ? "uncounted" : ""}`, onclick: edit },
      el("span", { class: "number" }),
      el(
        "span",
        { class: "points" },
        figures.length ? names.map(cell) : el("span", { class: "whole" }, say("redealt")),
      ),
      el("small", { class: "remark" }, remark),
    ),
  );
}

const written = (figure, { points, penalties }) => signed(figure, points && !penalties ? "+" : "");

function draw() {
  const table = $(".table:not(.finished)");
  if (!table) return;
  const game = facts();
  // An entry whose reply was lost may be on the board already.
  const waiting = entries().filter((each) => each.game === game.uid && !(each.key in game.shown));
  for (const old of all(".pending", table)) old.remove();
  $(".rounds", table).append(...waiting.filter((each) => !each.removed).map((each) => row(each, game)));

  const totals = [...game.totals];
  const counted = waiting.filter((each) => !each.problems && !each.undecided);
  for (const entry of counted) {
    const was = game.shown[idOf(entry)] ?? entry.round?.figures ?? [];
    const now = entry.removed ? [] : figuresOf(entry, game.scoring).figures;
    for (const seat of totals.keys()) totals[seat] += (now[seat] ?? 0) - (was[seat] ?? 0);
  }
  all(".total", table).forEach((node, seat) => (node.textContent = written(totals[seat], game.scoring)));
  table.classList.toggle("provisional", counted.length > 0);
  if (counted.length) $(".heading", table).append(el("p", { class: "pending" }, say("provisional")));
}

for (const event of ["outbox", "updated", "storage", "pageshow"]) addEventListener(event, draw);
draw();
