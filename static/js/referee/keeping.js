// Keeps each check's tiles and photos on the phone for one evening.
import { $, all, keep, recall } from "../web/dom.js";

const HOURS = 12;
const { check } = $("#question").dataset;
const inputs = all("#question input:not([type=hidden])");

function kept() {
  const recent = ([, { at }]) => Date.now() - at < HOURS * 3_600_000;
  return Object.fromEntries(Object.entries(recall("checks") ?? {}).filter(recent));
}

export function keepCheck(layout) {
  const fields = inputs.map((input) => [input.name, { value: input.value, checked: input.checked }]);
  keep("checks", { ...kept(), [check]: { at: Date.now(), layout, fields: Object.fromEntries(fields) } });
}

export const keptLayout = () => kept()[check]?.layout;

export function restoreFields() {
  const { fields } = kept()[check];
  for (const input of inputs) Object.assign(input, fields[input.name]);
}
