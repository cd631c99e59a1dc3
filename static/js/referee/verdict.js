// Asks the server for the verdict, and shows one only while it is about the tiles on the screen.
import { answer } from "../web/answers.js";
import { $, ask, json, say } from "../web/dom.js";

const form = $("#question");
export const facts = () => json("#facts");

let waiting = ""; // the word for why there is no verdict
let photos = 0; // being read
let retry;

export const isCurrent = () => !waiting;

function show() {
  const word = photos ? "readingPhoto" : waiting;
  $("#headline").hidden = Boolean(word);
  $("#progress").hidden = !word;
  $("#progress").textContent = word && say(word);
  document.body.classList.toggle("undecided", Boolean(word));
}

export function askAgain() {
  if (!waiting) waiting = "checking";
  clearTimeout(retry);
  show();
  answer(form, () => {
    waiting = "noAnswer";
    retry = setTimeout(askAgain, 3000);
    show();
  });
}

export async function whileReading(reading) {
  photos += 1;
  show();
  try {
    return await reading;
  } finally {
    photos -= 1;
    show();
  }
}

addEventListener("updated", () => {
  waiting = "";
  show();
});

// Another phone may change the game's rules.
async function followGame() {
  if (!document.hidden && !waiting) {
    const response = await ask(facts().versionUrl).catch(() => null);
    const game = response?.ok && (await response.json().catch(() => null));
    if (game && game.version !== facts().version && !waiting) answer(form);
  }
  setTimeout(followGame, 2000);
}
if (facts().versionUrl) followGame();
