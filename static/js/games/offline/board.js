// Fills the empty board with a game that the server has not seen. It runs before the board's other scripts.
import { $, all, el, recall } from "../../web/dom.js";
import { change, entries } from "../sync/sender.js";
import { endGame, gameInAddress, startGame } from "./games.js";

const entry = gameInAddress() ?? { names: ["", ""] };
const { game, names, page } = entry;
const ownEntries = () => entries().filter((each) => each.game === game);
const earlierGame = () => entries().find((each) => each.start && each.game === entry.follows);
const reopen = (id) => change((list) => list.filter((each) => !(each.game === id && each.end)));

// The last word may take a second line.
function pieces(name) {
  const lastWord = name.lastIndexOf(" ") + 1;
  if (!lastWord) return [el("span", {}, name)];
  return [el("span", {}, name.slice(0, lastWord - 1)), " ", el("span", {}, name.slice(lastWord))];
}

function fillBoard() {
  const template = $(`#board-of-${names.length}`);
  $("#facts").textContent = JSON.stringify({ ...JSON.parse(template.dataset.facts), uid: game, names, page });
  $("#board").append(template.content);
  // Each list of names on the board is in seat order.
  all("#board .cut").forEach((node, place) => node.replaceChildren(...pieces(names[place % names.length])));
  const beginnings = new Set(names.map((name) => name.slice(0, 3)));
  $("#board").classList.toggle("alike", beginnings.size < names.length);
  const longest = Math.max(4, ...names.map((name) => name.length));
  for (const node of all(".name, .names")) node.style.setProperty("--letters", Math.min(longest, 11));
  $(".names").classList.toggle("letters-9", longest > 5);
  $("#rename").hash = location.hash;
}

function draw() {
  if (!gameInAddress()) return leave();
  const isOver = ownEntries().some((each) => each.end);
  $("#running").hidden = isOver;
  $("#over").hidden = !isOver;
  $("#end").hidden = isOver;
  const hasRounds = ownEntries().some((each) => each.racks && !each.removed);
  $(".again .button").hidden = !hasRounds;
  $("#undo-again").hidden = hasRounds || !earlierGame();
}

// The game has reached the server, or was discarded. Nothing more may be entered on this page.
function leave() {
  const arrived = recall("arrived");
  $("main").hidden = true;
  location.replace(`#${arrived?.id}` === location.hash ? arrived.page : "/");
}

function playAgain(event) {
  event.preventDefault();
  endGame(entry);
  startGame(entry.start, names, page.split("#")[0], game);
}

// Drops this game, in which nothing was played, and goes back to the one before.
function undoPlayAgain() {
  removeEventListener("outbox", draw);
  change((list) => list.filter((each) => each.game !== game));
  reopen(entry.follows);
  location.replace(earlierGame().page);
}

fillBoard();
$(".again .button").onclick = playAgain;
$("#end").onclick = () => {
  endGame(entry);
  scrollTo(0, 0);
};
$("#reopen").onclick = () => reopen(game);
$("#undo-again").onclick = undoPlayAgain;
addEventListener("hashchange", () => location.reload()); // another game with the same rules
for (const event of ["outbox", "storage", "pageshow"]) addEventListener(event, draw);
draw();
