// What every page does.

// The server dates games by this. Loading the zones is slow, so it waits for the first paint.
function tellZone() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  document.cookie = `companion-zone=${timeZone}; path=/; max-age=34560000; samesite=lax`;
}
requestAnimationFrame(() => setTimeout(tellZone));

addEventListener("click", ({ target }) => target.readOnly && target.select());

// The cookie keeps the language. Left in the address, Back or a refresh would choose it again.
const address = new URL(location);
if (address.searchParams.has("lang")) {
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
}

// Choosing saved house rules fills their fields. Changing one of those makes the rules this form's own again.
function followSavedRules({ target }) {
  const rules = target.form?.querySelector("[data-saved-rules]");
  const saved = rules && JSON.parse(rules.dataset.savedRules)[target.form.edition?.value];
  if (!saved) return;
  const inputs = [...rules.querySelectorAll("[name]:not([name=save_as])")];
  if (inputs.includes(target)) target.form.edition.value = saved.edition;
  if (target.name !== "edition") return;
  for (const input of inputs) input.value = saved[input.name] ?? "";
  if (target.form.agreed_joker) target.form.agreed_joker.value = "";
}
addEventListener("input", followSavedRules, { capture: true });

if (document.querySelector("form[method=post] :is(input:not([type=hidden]), select, textarea)")) {
  import("./typed.js").catch(() => {});
}
if (isSecureContext) import("./installed.js");
