// The round pad by keyboard: 1 then 2 is the tile 12 unless a space parts them, and Enter goes on.
import { $ } from "../../web/dom.js";

const padKey = (key) => $(`#pad .keys:not([hidden]) [data-key="${CSS.escape(key)}"]`);
let typedOne = false;

addEventListener("pointerdown", () => (typedOne = false));
addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  if (!$("#pad").open || target.id === "ending" || ctrlKey || metaKey) return;
  const twoDigits = typedOne && padKey(`1${key}`);
  typedOne = key === "1" && !twoDigits;
  if (key === "Enter" && !target.closest("a, button")) return $("#onward").click();
  if (twoDigits) padKey("back").click();
  const button = twoDigits || padKey(key === "Backspace" ? "back" : key.toLowerCase());
  button?.click();
  if (button) $(".racks").focus();
});
