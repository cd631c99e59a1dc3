// Draws a half-entered round.
import { $, all, el, redraw, say, signed, tile } from "../../web/dom.js";
import { facts } from "../sync/live.js";
import { figuresOf, worth } from "./points.js";

// What was counted, which a never-opened penalty keeps.
export const heldIn = (rack) => (rack?.unopened ? (rack.rack ?? null) : rack?.away ? null : rack);
export const tilesOf = (rack) => (typeof heldIn(rack) === "string" ? heldIn(rack).split(" ") : []);

export const roundOf = ({ winner, racks }) => ({
  ending: winner === "blocked" ? winner : "out",
  racks: racks.map((rack, seat) => (seat === winner ? "" : rack)),
});

// Someone who has left the game is not asked about, except in a round that they played.
const atTable = (draft) => [...draft.racks.keys()].filter((seat) => !(facts().left[seat] && draft.racks[seat]?.away));
export const losers = (draft) => atTable(draft).filter((seat) => seat !== draft.winner);
const needsRacks = (draft) => facts().scoring[roundOf(draft).ending].needsRacks;

// The next seat round the table whose rack is still wanted.
export function nextSeat(draft) {
  const waiting = needsRacks(draft) ? losers(draft).filter((seat) => seat !== draft.seat && !draft.racks[seat]) : [];
  return waiting.find((seat) => seat > draft.seat) ?? waiting[0];
}

function inWords(rack, draft, current) {
  if (rack?.away) return say("satOut");
  if (rack?.unopened) return say("neverOpened");
  if (typeof rack === "number") return say("total");
  if (rack) return !current && el("span", { dir: "ltr" }, ...tilesOf(rack).map((text) => tile(text)));
  return say(current && draft.totals ? "typeTotal" : needsRacks(draft) ? "notYet" : "optional");
}

export function drawPad(draft, { choose, takeBack }) {
  const { names, scoring } = facts();
  const { racks, winner, problems = [] } = draft;
  const { figures } = figuresOf(roundOf(draft), scoring);
  const withSigns = winner !== "blocked" && scoring.out.pays && !scoring.penalties;
  const saidOf = (...fields) =>
    problems
      .filter((each) => fields.includes(each.field))
      .map((each) => each.message)
      .join(" ");

  const row = (seat) => {
    const rack = racks[seat];
    const current = seat === draft.seat;
    const taken = current ? tilesOf(rack).map((text, at) => tile(text, () => takeBack(at))) : [];
    return el(
      "li",
      { "aria-current": current ? "true" : null },
      el(
        "button",
        { class: "rack", onclick: () => choose(seat) },
        el("bdi", {}, names[seat]),
        el("span", { class: "held soft" }, inWords(rack, draft, current)),
        el("b", {}, rack && !rack.away && (withSigns ? signed(figures[seat]) : String(worth(rack, scoring)))),
      ),
      taken.length && el("div", { class: "taken", dir: "ltr" }, taken),
      el("p", { class: "error" }, saidOf(`racks.${seat}`)),
    );
  };
  redraw($("#racks"), losers(draft).map(row));

  const endings = atTable(draft).map((seat) => [seat, say("nameWentOut", { name: names[seat] })]);
  const option = ([value, text]) => new Option(text, value, false, value === winner);
  $("#ending").replaceChildren(...[...endings, ["blocked", say("isBlocked")]].map(option));
  $("#gain").textContent = withSigns && figures[winner] ? signed(figures[winner]) : "";
  $("#round-problem").textContent = saidOf("racks", "ending", "");
  $("#overtaken").hidden = !draft.overtaken;
  $("#remove").hidden = !draft.waiting;
  $("#blocked-rule").hidden = winner !== "blocked";
  $("#tile-keys").hidden = draft.totals;
  $("#digit-keys").hidden = !draft.totals;
  $("#mode").textContent = say(draft.totals ? "enterTiles" : "enterTotals");
  const rack = racks[draft.seat];
  for (const each of all("[data-instead]")) {
    each.setAttribute("aria-pressed", each.dataset.instead === (rack?.away ? "away" : rack?.unopened));
  }
  const check = $("#instead a");
  if (check) check.search = new URLSearchParams({ game: facts().page.slice(-32), rack: tilesOf(rack).join(" ") });

  const next = nextSeat(draft);
  $("#onward").textContent = next === undefined ? say("save") : say("next", { name: names[next] });
  if (document.activeElement.id === "onward") $(".racks").focus(); // a disabled button would drop the focus
  $("#onward").disabled = needsRacks(draft) && !rack;
  $("#round-problem:not(:empty), #racks [aria-current]")?.scrollIntoView({ block: "nearest" });
}
