// Keeps what was typed or chosen in this page's forms through Back and a reload. A fresh visit starts empty,
// unless the form was sent and no answer came. page.js notes that one has come.
const key = `typed ${location.pathname}${location.search}`;
// The answer to a form, such as a refusal, has the same address, and is served with what was typed.
const isAnswer = document.body.matches(".answers-form");
const ownKey = isAnswer ? `${key} answer` : key;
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

function store(under, kept) {
  const typed = Object.fromEntries(kept.map((field) => [nameOf(field), stateOf(field)]));
  sessionStorage.setItem(under, JSON.stringify(typed));
}

function keep() {
  const changed = fields().filter((field) => stateOf(field) !== servedState(field));
  store(ownKey, changed);
  if (isAnswer) store(key, fields()); // for the empty form that Back leads to
}

function bringBack() {
  const typed = JSON.parse(sessionStorage.getItem(ownKey) ?? "{}");
  const changed = fields().filter((field) => nameOf(field) in typed && typed[nameOf(field)] !== servedState(field));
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
if (arrival?.type !== "navigate" || sessionStorage.getItem("unanswered") === key) bringBack();
keep(); // where storage is blocked, the module ends here
addEventListener("submit", ({ defaultPrevented, target }) => {
  if (!defaultPrevented && target.method === "post") sessionStorage.setItem("unanswered", key);
});
addEventListener("pagehide", keep);
addEventListener("visibilitychange", keep);
