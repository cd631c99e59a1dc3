// What every page does.

// The server dates games by this. Loading the zones is slow, so it waits for the first paint.
function tellZone() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  document.cookie = `companion-zone=${timeZone}; path=/; max-age=34560000; samesite=lax`;
}
requestAnimationFrame(() => setTimeout(tellZone));

// A double tap sends a form once.
let sentAt = -Infinity;
addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - sentAt < 2000) event.preventDefault();
  else sentAt = event.timeStamp;
});
addEventListener("pageshow", () => (sentAt = -Infinity));

addEventListener("click", ({ target }) => target.readOnly && target.select());

// The cookie keeps the language. Left in the address, Back or a refresh would choose it again.
const address = new URL(location);
if (address.searchParams.has("lang")) {
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
}

if (isSecureContext) import("./installed.js");
