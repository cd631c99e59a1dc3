// Sends what waits on the phone, and tells the table what needs its attention.
import { $, el, json, redraw, say, unstored } from "../../web/dom.js";
import { renewed } from "./outbox.js";
import { change, entries, flush } from "./sender.js";

const here = json("#facts");
let cards; // its module, loaded when a board's rows do not say it all
let delay; // why the server cannot save now
let drawn;

async function draw() {
  const needsCard = (entry) => entry.problems || entry.undecided || !$(".newest");
  if (!cards && entries().some(needsCard)) cards = await import("./cards.js").catch(() => null);
  const list = entries();
  const state = JSON.stringify([list, delay, !cards]);
  if (state === drawn) return;
  drawn = state;
  const warnings = list.length ? [delay, unstored.has("outbox") && say("unstored")] : [];
  const notices = warnings.filter(Boolean).map((text) => el("p", { class: "notice bad" }, text));
  redraw($("#waiting"), notices, cards?.cardsFor(list));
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
for (const event of ["outbox", "storage", "pageshow", "polled"]) addEventListener(event, draw);

// Opening a game sends its entries afresh: it may have a new link, or have been played on.
if (here?.device) change((list) => renewed(list, here.uid, { api: here.api, page: here.page }));
draw();
flush();
