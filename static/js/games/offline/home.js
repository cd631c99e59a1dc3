// The page that stands in for any other while there is no connection.
import { $, ask, el, say } from "../../web/dom.js";
import { keptGames } from "../../web/installed.js";
import { players } from "../sync/cards.js";
import { entries } from "../sync/sender.js";

const isHome = location.pathname === "/";

// A game with something waiting has a card of its own.
async function offerKeptGames() {
  const waiting = entries().map((each) => each.game);
  for (const { uid, names, page, finished } of await keptGames()) {
    if (finished || !names || waiting.includes(uid)) continue;
    const goOn = el("span", { class: "button" }, say("continue"));
    $("#kept-games").append(el("a", { class: "card game", href: page }, el("b", {}, players({ names })), goOn));
  }
}

async function returnWhenConnected() {
  const response = await ask("/health").catch(() => null);
  if (response?.ok) location.reload();
  else setTimeout(returnWhenConnected, 3000);
}

$("#other-page").hidden = isHome;
$("#reload").onclick = () => location.reload();
if (isHome) setTimeout(returnWhenConnected, 3000);
if (isSecureContext) offerKeptGames();
