// Keeps what was typed or chosen in this page's forms through Back and a reload. A fresh visit starts empty.
const key = `typed ${location.pathname}${location.search}`;
const SELECTOR =
  "form:is([method=post], [method=dialog]) :is(input, select, textarea)[name]:not([type=hidden], [type=file])";

const fields = () => [...document.querySelectorAll(SELECTOR)];
const isTick = (field) => field.type === "radio" || field.type === "checkbox";
const stateOf = (field) => (isTick(field) ? field.checked : field.value);

// Several forms may have a field of one name, and several ticks share one.
const nameOf = (field) => `${field.form.action} ${field.id} ${field.name} ${isTick(field) ? field.value : ""}`;

function servedState(field) {
  if (isTick(field)) return field.defaultChecked;
  if (!field.options) return field.defaultValue;
  const served = [...field.options].find((option) => option.defaultSelected) ?? field.options[0];
  return served?.value;
}

function keep() {
  const changed = fields().filter((field) => stateOf(field) !== servedState(field));
  const typed = Object.fromEntries(changed.map((field) => [nameOf(field), stateOf(field)]));
  sessionStorage.setItem(key, JSON.stringify(typed));
}

function bringBack() {
  const typed = JSON.parse(sessionStorage.getItem(key) ?? "{}");
  const changed = fields().filter((field) => nameOf(field) in typed);
  for (const field of changed) {
    field[isTick(field) ? "checked" : "value"] = typed[nameOf(field)];
    unfold(field); // what will be saved must be in sight
  }
  for (const form of new Set(changed.map((field) => field.form))) {
    form.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function unfold(node) {
  const fold = node.parentElement.closest("details");
  if (!fold) return;
  fold.open = true;
  unfold(fold);
}

const [arrival] = performance.getEntriesByType("navigation");
if (arrival?.type !== "navigate") bringBack();
keep(); // where storage is blocked, the module ends here
addEventListener("pagehide", keep);
addEventListener("visibilitychange", keep);
