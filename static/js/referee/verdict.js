// Asks the server for the verdict, and shows one only while it is about what is on the screen.
import { answer } from "../web/answers.js";
import { $, all, ask, json, say } from "../web/dom.js";

const form = $("#question");
export const judged = () => json("#judged");

let waiting = ""; // the key of the message that says why there is no verdict
let isReadingPhoto = false;
let retry;

export const isCurrent = () => !waiting;

// Asking again would get the same answer. With no connection there is no status, and that is no refusal.
const isRefusal = (status) => status < 429;

function show() {
  const word = isReadingPhoto ? "readingPhoto" : waiting;
  $("#progress").textContent = word && say(word);
  document.body.classList.toggle("undecided", Boolean(word));
  $("#without-game").hidden = waiting !== "gameGone";
  const question = new URLSearchParams(new FormData(form));
  question.delete("game");
  $("#without-game").href = `?${question}`;
}

export function setReadingPhoto(isReading) {
  isReadingPhoto = isReading;
  for (const chip of all(".kinds a")) chip.setAttribute("aria-disabled", isReading);
  show();
}

export function askAgain() {
  if (!waiting) waiting = "checking";
  clearTimeout(retry);
  show();
  answer(form, failed);
}

// Only a server that is busy or out of reach is asked again.
function failed(status) {
  if (status === 404 || status === 410) {
    waiting = "gameGone";
  } else if (isRefusal(status)) {
    waiting = "refused";
  } else {
    waiting = "noAnswer";
    retry = setTimeout(askAgain, 3000);
  }
  show();
}

addEventListener("updated", () => {
  waiting = "";
  show();
});

// Another phone may change the game's rules, or delete the game.
async function gameHasChanged() {
  try {
    const response = await ask(judged().versionUrl);
    if (!response.ok) return isRefusal(response.status);
    const { version } = await response.json();
    return version !== judged().version;
  } catch {
    return false;
  }
}

async function followGame() {
  const hasChanged = judged().versionUrl && !document.hidden && !waiting && (await gameHasChanged());
  if (hasChanged && !waiting) answer(form, failed);
  setTimeout(followGame, 2000);
}
followGame();
