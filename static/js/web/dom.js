// Drawing, wording, asking the server, and keeping things on the phone.
export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const json = (selector) => JSON.parse($(selector)?.textContent ?? "null");

// Every sentence comes from the server, in the reader's language.
const words = Object.assign({}, ...all("script.words").map((node) => JSON.parse(node.textContent)));
export const say = (key, facts = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => isolated(facts[name]));

// As on the server, a name keeps its own direction wherever two directions can meet.
function isolated(fact) {
  const meets = document.dir === "rtl" || /[\u0590-\u08ff]/.test(fact);
  return meets ? `\u2068${fact}\u2069` : fact;
}

// The mark keeps a sign before its number in a line that runs right to left.
export const signed = (number, plus = "+") =>
  `${document.dir === "rtl" ? "\u200e" : ""}${number > 0 ? plus : ""}${String(number).replace("-", "−")}`;

// Text is only ever added as text, so a name cannot become markup.
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const button = (word, onclick, look) => el("button", { type: "button", onclick, class: look }, say(word));

// `text` is a tile as the server writes it: "r7", "7" or "j". With `onclick` it is a button.
export function tile(text, onclick) {
  const [, colour, number] = text.match(/([a-z]?)(\d*)/);
  const label = !number ? say("joker") : colour ? say("tile", { colour: say(colour), number }) : number;
  const kind = onclick ? { type: "button", onclick } : { role: "img" };
  return el(onclick ? "button" : "span", { class: `tile ${colour}`, "aria-label": label, ...kind }, number || "J");
}

// Replaces an element's content, and keeps the keyboard's place in it.
export function redraw(node, ...children) {
  const stops = () => all("a, button, summary", node);
  const place = stops().indexOf(document.activeElement);
  node.replaceChildren(...children.flat().filter(Boolean));
  if (place >= 0) (stops()[place] ?? stops().at(-1))?.focus({ preventScroll: true });
}

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");

// Copies the changed data-live elements from a fresh copy of this page.
const shown = new Map(all("[data-live]").map((node) => [node, node.innerHTML]));
export function update(html) {
  const page = parse(html);
  for (const [node, was] of shown) {
    const fresh = page.getElementById(node.id);
    if (!fresh || fresh.innerHTML === was) continue;
    shown.set(node, fresh.innerHTML);
    redraw(node, [...fresh.childNodes]);
  }
  dispatchEvent(new Event("updated"));
}

// A request that gives up, body and all, so that a stalled connection counts as none.
export function ask(url, options = {}, seconds = 8) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), seconds * 1000);
  return fetch(url, { cache: "no-store", signal: patience.signal, ...options });
}

export const post = (url, body, method = "POST") =>
  ask(url, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

// Of two answers that cross, the one asked for last is shown.
let asked = 0;
export async function refresh() {
  const turn = ++asked;
  const response = await ask(location.href);
  if (response.redirected) return location.replace(response.url); // a watcher follows the rematch
  const html = await response.text();
  if (turn === asked && response.ok) update(html);
}

// The second half of a double tap must not land on whatever the first one uncovered.
let settled;
export function settle(milliseconds = 350) {
  document.body.classList.add("settling");
  clearTimeout(settled);
  settled = setTimeout(() => document.body.classList.remove("settling"), milliseconds);
}

export const discardButton = (discard) =>
  button("discard", ({ target }) => {
    target.textContent = say("discardForGood");
    return target.classList.toggle("danger") ? settle() : discard();
  });

export function onPhoto(input, taken) {
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // or the same file could not be chosen again
    if (file) taken(file);
  };
}

// Where storage is blocked or full, things last as long as the page does.
export const unstored = new Map();
export function recall(key) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}
export function keep(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, JSON.stringify(value));
  }
}
