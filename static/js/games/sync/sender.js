// Keeps the outbox on the phone, and sends it until the server has answered.
import { keep, post, recall, refresh } from "../../web/dom.js";
import { answered, bodyOf, nextBatch } from "./outbox.js";

const RETRY_MS = 1500;

export const entries = () => recall("outbox") ?? [];
export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export function change(edit) {
  const list = edit(entries());
  keep("outbox", list.length ? list : null);
  dispatchEvent(new Event("outbox"));
}

let sending;
let retry;

// Sends all that can be sent. While that is under way, a second call waits for the first.
export function flush() {
  sending ??= sendAll().finally(() => (sending = null));
  return sending;
}

async function sendAll() {
  clearTimeout(retry);
  try {
    while (nextBatch(entries())) await send(nextBatch(entries()));
  } catch (failure) {
    dispatchEvent(new CustomEvent("delayed", { detail: failure.problems?.[0].message }));
    retry = setTimeout(flush, RETRY_MS);
  }
}

async function request(batch) {
  if (batch[0].racks) return post(`${batch.at(-1).api}/sync`, bodyOf(batch, Date.now()));
  const { sendStartOrEnd } = await import("../offline/games.js");
  return sendStartOrEnd(batch[0]);
}

async function send(batch) {
  const response = await request(batch);
  const answer = await response.json();
  if (response.status >= 500 || response.status === 429) throw answer;
  // The page shows a round as saved before it stops showing it as waiting.
  if (response.ok) await refresh();
  change((list) => answered(list, batch, answer.problems));
  dispatchEvent(new CustomEvent("answered", { detail: { batch, ...answer } }));
}

addEventListener("online", flush);
