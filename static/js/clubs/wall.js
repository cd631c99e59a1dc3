// Turns the pages of a panel that holds more than the screen does.
import { all } from "../web/dom.js";

let turns = 0;
function show() {
  for (const panel of all(".panel")) {
    all(".page", panel).forEach((page, at, pages) => (page.hidden = at !== turns % pages.length));
  }
}

setInterval(() => {
  turns += 1;
  show();
}, 10_000);
addEventListener("updated", show);
show();
