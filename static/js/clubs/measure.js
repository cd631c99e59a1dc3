// Wins and points rank a table's game themselves, so the house rule for its winner shows only under places.
import { $ } from "../web/dom.js";

const form = $("#step");

function showWinnerRule() {
  $("#ranking").closest(".field").hidden = form.elements.measure.value !== "places";
}

form.addEventListener("input", showWinnerRule);
showWinnerRule();
