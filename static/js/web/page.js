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

// A form is answered by a page or by a redirect. See typed.js.
const [arrival] = performance.getEntriesByType("navigation");
try {
  if (arrival?.redirectCount || document.body.matches(".answers-form")) sessionStorage.removeItem("unanswered");
} catch {
  // Where storage is blocked, nothing was kept.
}

if (document.querySelector("form[method=post] :is(input:not([type=hidden]), select, textarea)")) {
  import("./typed.js").catch(() => {});
}
if (isSecureContext) import("./installed.js");
