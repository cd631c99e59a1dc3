// Starts a game with no connection or, with a game's id in the address, changes its names.
import { $, all, say } from "../../web/dom.js";
import "../../web/typed.js";
import { change, entries } from "../sync/sender.js";
import { gameInAddress, startGame } from "./games.js";

const form = $("#new-game");
const fields = all("[name=players]", form);
const renamed = gameInAddress();

// The server judges the names when the game arrives. This only spares the table the usual refusals.
function problemWith(names) {
  const keys = names.map((name) => name.toLowerCase().replace(/\s/g, ""));
  const twice = names.find((_, seat) => keys.indexOf(keys[seat]) < seat);
  if (names.length < 2) return say("playerCount", { low: 2, high: fields.length, count: names.length });
  return twice && say("sameName", { name: twice });
}

function rename(names) {
  function withNames(each) {
    if (each.game !== renamed.game) return each;
    return { ...each, names, problems: null, start: each.start && { ...each.start, players: names } };
  }
  change((list) => list.map(withNames));
  location.replace(renamed.page);
}

// The last game may be one that the server has not seen.
function offerLast({ names, page }) {
  fields.forEach((field, seat) => (field.defaultValue = names[seat] ?? ""));
  const rules = all("[name=rules]").find((each) => page.startsWith(`${JSON.parse(each.value).page}#`));
  if (!rules) return;
  rules.defaultChecked = true;
  rules.closest("details")?.setAttribute("open", "");
}

form.onsubmit = (event) => {
  event.preventDefault();
  const names = fields.map((field) => field.value.trim()).filter(Boolean);
  const problem = problemWith(names);
  $("#problem").textContent = problem;
  $("#problem").hidden = !problem;
  if (problem) return scrollTo(0, 0);
  if (renamed) return rename(names);
  const { settings, page } = JSON.parse(form.rules.value);
  startGame(settings, names, page);
};

const last =
  renamed ??
  entries()
    .filter((each) => each.start)
    .pop();
if (last) offerLast(last);
if (renamed) {
  $("h1").textContent = say("changeNames");
  $(".pinned button").textContent = say("save");
  $("#rules").hidden = true;
  fields.forEach((field, seat) => {
    field.required = seat < renamed.names.length;
    field.parentElement.hidden = !field.required;
  });
}
