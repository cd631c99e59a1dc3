// Ticks many members at once, counts the ticks, and lets the line of rules follow its fields.
import { answer } from "../web/answers.js";
import { $, all, say } from "../web/dom.js";

const form = $("#step");

function count() {
  const ticked = all("[name=here]:checked").length;
  $("#ticked").textContent = ticked ? say("ticked", { count: ticked }) : "";
}

for (const chip of all("[data-tick]")) {
  chip.onclick = () => {
    for (const box of all("#members input")) box.checked = box.matches(chip.dataset.tick);
    count();
  };
}
form.addEventListener("input", ({ target }) => {
  count();
  if (target === form || target.closest(".rules-line")) answer(form);
});
addEventListener("pageshow", count);
count();
