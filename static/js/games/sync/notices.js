// Tells the table about entries that need a decision, or that wait where no board shows them.
import { $, button, discardButton, el, json, redraw, say, unstored } from "../../web/dom.js";
import { renewed, without } from "./outbox.js";
import { change, entries, flush } from "./sender.js";

const here = json("#facts");
let delay;

function inWords({ ending, racks, names }) {
  const words = (rack) => {
    if (rack === "") return say("wentOut");
    if (rack?.away) return say("satOut");
    if (rack?.unopened) return say("neverOpened");
    return rack === null ? say("notCounted") : String(rack).toUpperCase().replaceAll(" ", " + ");
  };
  const parts = racks.map((rack, seat) => say("rack", { name: names[seat], rack: words(rack) }));
  return [...(ending === "blocked" ? [say("blocked")] : []), ...parts].join(" · ");
}

function again(game) {
  change((list) => renewed(list, game));
  flush();
}

// Only for an entry that cannot reach its game: any other is kept there as a removed round.
function discard(entry) {
  change((list) => without(list, [entry.key]));
  flush();
}

function remedies(entry) {
  const edit = () => dispatchEvent(new CustomEvent("edit", { detail: entry }));
  if (entry.problems?.[0].field && entry.game === here?.uid) return [button("edit", edit, "primary")];
  if (entry.problems && !entry.problems[0].field) {
    return [button("retry", () => again(entry.game)), discardButton(() => discard(entry))];
  }
  return entry.game === here?.uid ? [] : [el("a", { class: "button", href: entry.page }, say("elsewhere"))];
}

function card(entry) {
  const { problems, names } = entry;
  const why = problems?.map(({ message, field }) => [names[field.split(".")[1]], message].filter(Boolean).join(": "));
  return el(
    "section",
    { class: `card waiting ${problems ? "refused" : "late"}` },
    el("b", { role: problems && "alert" }, say(problems ? "notSaved" : entry.undecided ? "question" : "waits")),
    el("p", {}, inWords(entry)),
    el("p", { class: "hint" }, why?.join(" ")),
    el("div", { class: "buttons" }, remedies(entry)),
  );
}

let drawn;
function draw() {
  const list = entries();
  const state = JSON.stringify([list, delay]);
  if (state === drawn) return;
  drawn = state;
  const own = list.filter((each) => each.game === here?.uid);
  const onBoard = $(".newest") ? own : [];
  const isAskedAlready = (entry) =>
    entry.undecided && (own.includes(entry) || entry !== list.find((each) => each.game === entry.game));
  const question = el("span", {}, say("question"));
  redraw(
    $("#waiting"),
    own.some((each) => each.undecided) &&
      el(
        "p",
        { class: "notice bad row" },
        question,
        button("compare", () => again(here.uid), "primary"),
      ),
    list.length && delay && el("p", { class: "notice bad" }, delay),
    list.length && unstored.has("outbox") && el("p", { class: "notice bad" }, say("unstored")),
    list.filter((each) => each.problems || !(onBoard.includes(each) || isAskedAlready(each))).map(card),
  );
}

addEventListener("delayed", ({ detail }) => {
  delay = detail;
  draw();
});
addEventListener("answered", async ({ detail: { batch, form } }) => {
  delay = null;
  draw();
  if (!form || batch[0].game !== here?.uid || $("#pad[open]")) return;
  const merge = await import("./merge.js").catch(() => null); // the notice's button asks again
  merge?.decide(batch, form);
});
for (const event of ["outbox", "storage", "pageshow"]) addEventListener(event, draw);

// Opening a game sends its entries afresh: it may have a new link, or have been played on.
if (here?.device) change((list) => renewed(list, here.uid, { api: here.api, page: here.page }));
if (here && location.hash.startsWith("#waiting=")) import("./moving.js").then(({ arrive }) => arrive(here));
draw();
flush();
