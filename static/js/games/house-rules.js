// Keeps the value in force in every house-rule field. Choosing an edition or saved rules fills them all.
import { $, all } from "../web/dom.js";

const fold = $("[data-fillings]");
const form = fold.closest("form");
const { elements } = form;
const { now, choices } = JSON.parse(fold.dataset.fillings);
const names = Object.keys(now).filter((name) => name !== "edition" && elements[name]);
const chosen = () => choices[elements.edition.value] ?? now;

// The first values count as the page's own, and not as something that was typed.
function fillBlank(name) {
  const field = elements[name];
  if (name === "winner") {
    for (const radio of field) radio.defaultChecked = radio.value === now.winner;
  } else if (field.options) {
    for (const option of field.options) option.defaultSelected = option.value === now[name];
  } else {
    field.defaultValue = now[name];
  }
}

function markEditionsOwn() {
  const own = choices[chosen().edition];
  for (const name of names) {
    const blank = elements[name].options?.[0];
    const unused = own[name] !== ""; // a blank choice is needed only where the edition has no single value
    if (blank) Object.assign(blank, { text: fold.dataset.usual, hidden: unused, disabled: unused });
    else elements[name].placeholder = own[name];
  }
  for (const mark of all(".own-winner")) mark.hidden = mark.closest("label").control.value !== own.winner;
}

function follow({ target }) {
  const filling = chosen();
  if (target.name === "edition") {
    for (const name of names) elements[name].value = filling[name];
  } else if (names.includes(target.name)) {
    elements.edition.value = filling.edition; // saved rules that are changed here are no longer those rules
  }
  // With penalties the lowest total wins, unless the table then says otherwise.
  if (target.name === "scoring" && elements.ranking) {
    elements.ranking.value = target.value === "penalties" ? "total" : choices[filling.edition].ranking;
  }
  markEditionsOwn();
}

form.addEventListener("input", follow, { capture: true }); // before other scripts read the form
names.filter((name) => ["", "own"].includes(elements[name].value)).forEach(fillBlank);
markEditionsOwn();
