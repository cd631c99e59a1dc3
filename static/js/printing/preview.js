import { answer } from "../web/answers.js";
import { $ } from "../web/dom.js";

const form = $("#options");
form.addEventListener("input", () => answer(form));

// Another sheet keeps the options chosen for this one.
$(".chips").addEventListener("click", ({ target }) => {
  if (!target.href) return;
  const options = new URLSearchParams(new FormData(form));
  options.set("sheet", new URL(target.href).searchParams.get("sheet"));
  target.search = options;
});
