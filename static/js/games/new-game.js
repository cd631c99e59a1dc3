// Earlier players are one tap each, Enter goes to the next name, and the line of rules follows its fields.
import { answer } from "../web/answers.js";
import { $, all } from "../web/dom.js";

const form = $("#new-game");
const seats = all("[name^=players-]", form);
const earlier = all("[data-name]", form);
const seatOf = (name) => seats.find((seat) => seat.value.trim().toLowerCase() === name.toLowerCase());

function draw() {
  for (const chip of earlier) chip.setAttribute("aria-pressed", Boolean(seatOf(chip.dataset.name)));
  seats.forEach((seat, place) => {
    const name = seat.value || seat.placeholder;
    const empty = !seat.value && place > 0;
    const carried = $(`[data-seat="${place}"]`, form);
    Object.assign(form.starter.options[place], { text: name, hidden: empty });
    $("bdi", carried).textContent = name;
    carried.hidden = empty;
    if (seat.value) seat.closest("details")?.setAttribute("open", "");
  });
}

for (const chip of earlier) {
  chip.onclick = () => {
    const taken = seatOf(chip.dataset.name);
    const seat = taken ?? seats.find((each) => !each.value.trim());
    if (seat) seat.value = taken ? "" : chip.dataset.name;
    draw();
  };
}

// After an empty name, or the last in sight, comes Start.
form.addEventListener("keydown", (event) => {
  const place = seats.indexOf(event.target);
  if (event.key !== "Enter" || place < 0 || event.isComposing) return;
  event.preventDefault();
  const next = seats[place + 1];
  const inSight = next && (next.closest("details")?.open ?? true);
  (event.target.value && inSight ? next : $(".pinned button")).focus();
});
form.addEventListener("input", ({ target }) => {
  draw();
  if (!seats.includes(target)) answer(form);
});
$(".rules-line > summary").onclick = ({ currentTarget }) => setTimeout(() => currentTarget.scrollIntoView());
addEventListener("pageshow", draw);
draw();
