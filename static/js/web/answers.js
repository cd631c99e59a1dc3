// Answers a form as it is filled in, by asking the server for the page that submitting it would give.
import { ask, update } from "./dom.js";

let timer;
let asked = 0;

// `failed` gets the status of a refusal, or nothing if no answer came.
export function answer(form, failed = () => {}) {
  const fields = new URLSearchParams(new FormData(form));
  const turn = ++asked;
  fields.delete("csrf_token");
  fields.delete("once");
  clearTimeout(timer);
  timer = setTimeout(async () => {
    // A question stays in the address, for Back and a reload. A form that posts is kept by typed.js.
    if (form.method === "get") history.replaceState(null, "", `?${fields}`);
    try {
      const response = await ask(`?${fields}`);
      if (!response.ok && response.status !== 422) throw response;
      const html = await response.text();
      if (turn === asked) update(html);
    } catch (failure) {
      if (turn === asked) failed(failure.status);
    }
  }, 120);
}
