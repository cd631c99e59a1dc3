// Cards for entries that were refused, that need a decision, or that wait where no board shows them.
import { $, button, discardButton, el, json, say } from "../../web/dom.js";
import { renewed } from "./outbox.js";
import { roundInWords, toggleText } from "./rescue.js";
import { change, flush } from "./sender.js";

const here = json("#facts");
const isHere = (entry) => entry.game === here?.uid;
export const players = ({ names }) => names.flatMap((name) => [" · ", el("bdi", {}, name)]).slice(1);
const openButton = (entry) => el("a", { class: "button wide", href: entry.page }, say("openGame"));
const editButton = (entry) => button("edit", () => dispatchEvent(new CustomEvent("edit", { detail: entry })));

function sendAgain(game) {
  change((list) => renewed(list, game));
  flush();
}

// Only for an entry that cannot reach its game: any other is kept there as a removed round.
// The rounds of a game that could not be started go with it.
function discard(entry) {
  const goes = (each) => (entry.start ? each.game === entry.game : each.key === entry.key);
  change((list) => list.filter((each) => !goes(each)));
  flush();
}

function remedies(entry) {
  if (entry.problems[0].field) return isHere(entry) ? editButton(entry) : openButton(entry);
  const buttons = [button("retry", () => sendAgain(entry.game)), discardButton(() => discard(entry))];
  if (entry.start && !isHere(entry)) buttons.unshift(openButton(entry));
  return buttons;
}

function refusalCard(entry) {
  function reason({ message, field }) {
    const name = entry.names[field.split(".")[1]];
    return name ? say("named", { name, value: message }) : message;
  }
  return el(
    "section",
    { class: "card waiting refused" },
    el("b", { role: "alert" }, say(entry.racks ? "notSaved" : "gameNotSaved")),
    el("p", {}, entry.racks ? roundInWords(entry) : players(entry)),
    el("p", { class: "hint" }, entry.problems.map(reason).join(" ")),
    el("div", { class: "buttons" }, remedies(entry)),
  );
}

// `waiting` are the entries of one game.
function gameCard(waiting) {
  const [first] = waiting;
  const day = new Date(first.at).toLocaleDateString(document.documentElement.lang, { dateStyle: "medium" });
  const rounds = waiting.filter((each) => each.racks && !each.removed);
  const card = el("section", { class: "card waiting late" }, el("b", {}, players(first)));
  card.append(el("p", { class: "hint" }, day, " · ", say("named", { name: say("notSent"), value: rounds.length })));
  if (first.undecided) card.append(el("p", {}, say("question")));
  if (!isHere(first)) card.append(openButton(first));
  else for (const round of rounds) card.append(el("p", { class: "row" }, roundInWords(round), editButton(round)));
  return card;
}

function question() {
  const compare = button("compare", () => sendAgain(here.uid), "primary");
  return el("p", { class: "notice bad row" }, el("span", {}, say("question")), compare);
}

// A board shows its own rounds as rows, and has no room for other games that only wait.
export function cardsFor(list) {
  const hasBoard = Boolean($(".newest"));
  const cards = list.filter((each) => each.problems).map(refusalCard);
  if (list.some((each) => each.undecided && isHere(each))) cards.unshift(question());
  const waiting = list.filter((each) => !each.problems);
  for (const game of [...new Set(waiting.map((each) => each.game))].reverse()) {
    const own = waiting.filter((each) => each.game === game);
    const isShown = own[0].undecided ? !isHere(own[0]) : !hasBoard;
    if (isShown) cards.push(gameCard(own));
  }
  if (list.length && !hasBoard) {
    const asText = button("notSent", toggleText);
    cards.push(el("p", { class: "late row" }, waiting.length > 0 && say("waits"), asText));
  }
  return cards;
}
