// Keeps the outbox on the phone, and sends it until the server has answered.
import { keep, post, recall, refresh } from "../../web/dom.js";
import { answered, bodyOf, nextBatch } from "./outbox.js";

export const entries = () => recall("outbox") ?? [];
export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export function change(edit) {
  const list = edit(entries());
  keep("outbox", list.length ? list : null);
  dispatchEvent(new Event("outbox"));
}

let sending, timer;
export const flush = () => (sending ??= sendAll().finally(() => (sending = null)));

async function sendAll() {
  clearTimeout(timer);
  for (let batch; (batch = nextBatch(entries()));) {
    try {
      await send(batch);
    } catch (failure) {
      dispatchEvent(new CustomEvent("delayed", { detail: failure.problems?.[0].message }));
      timer = setTimeout(flush, 1500);
      return;
    }
  }
}

async function send(batch) {
  const response = await post(`${batch.at(-1).api}/sync`, bodyOf(batch, Date.now()));
  const answer = await response.json();
  if (response.status >= 500 || response.status === 429) throw answer;
  // The page shows a round as saved before it stops showing it as waiting.
  if (response.ok) await refresh();
  change((list) => answered(list, batch, answer.problems));
  dispatchEvent(new CustomEvent("answered", { detail: { batch, ...answer } }));
}

addEventListener("online", flush);
