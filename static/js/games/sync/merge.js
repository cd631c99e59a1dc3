// Shows the server's question of which rounds count. Its form is the one that works without scripts.
import { $, ask, el, parse, refresh, settle } from "../../web/dom.js";
import { renewed, without } from "./outbox.js";
import { change, flush } from "./sender.js";

// The scoreboard leaves out these styles. Without them the question is plain, but can still be answered.
const styles = el("link", { rel: "stylesheet", href: new URL("../../../merge.css", import.meta.url) });
const styled = new Promise((resolve) => (styles.onload = styles.onerror = resolve));
document.head.append(styles);

export async function decide(batch, html) {
  await styled;
  if ($("#merge")) return;
  const dialog = el("dialog", { class: "merge", "aria-labelledby": "merge-title", onclose: () => dialog.remove() });
  const show = (form) => {
    dialog.replaceChildren(form);
    settle(dialog.open ? undefined : 1000); // it opens where a slow second tap on Save would land
  };
  let busy = false;

  dialog.onsubmit = async (event) => {
    const { target: form, submitter } = event;
    event.preventDefault();
    if (submitter?.getAttribute("formmethod") === "dialog") return dialog.close();
    if (busy) return;
    const body = new URLSearchParams(new FormData(form));
    if (submitter?.name) body.set(submitter.name, submitter.value);
    busy = true;
    try {
      const response = await ask(form.action, { method: "POST", body });
      const next = $("#merge", parse(await response.text()));
      if (next) return show(next);
      if (response.redirected) {
        await refresh();
        const keys = batch.map((each) => each.key);
        change((list) => without(list, keys));
      }
    } catch {
      // The answer may have been saved. Sent afresh, the entries are either known or asked about again.
      change((list) => renewed(list, batch[0].game));
    } finally {
      busy = false;
    }
    dialog.close();
    settle();
    flush();
  };
  show($("#merge", parse(html)));
  document.body.append(dialog);
  dialog.showModal();
  $("h1", dialog).focus();
  showOurs(dialog);
}

// Rounds that are saved already may come first, but the question is about those from this phone.
function showOurs(dialog) {
  const ours = $(".ours", dialog).getBoundingClientRect();
  const hidden = ours.bottom - $(".decide", dialog).getBoundingClientRect().top;
  const above = ours.top - $("header", dialog).getBoundingClientRect().bottom;
  dialog.scrollBy(0, Math.min(hidden, above));
}
