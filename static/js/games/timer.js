// The timer: it counts down, warns by sound and vibration, and sends the taps.
import { $, post, refresh, settle } from "../web/dom.js";
import { facts, serverTime } from "./sync/live.js";

const WARNING_SECONDS = 10;
let warned;

// A tone as a WAV file. An iPhone's silent switch mutes the Web Audio API, but not an audio element.
function tone(seconds, pitch) {
  const rate = 8000;
  const samples = Uint8Array.from(
    { length: rate * seconds },
    (_, at) => 128 + 60 * Math.sin((2 * Math.PI * pitch * at) / rate),
  );
  const numbers = (...values) => new Uint32Array(values);
  const format = numbers(16, 0x10001, rate, rate, 0x80001); // PCM, one channel, eight bits
  const parts = ["RIFF", numbers(36 + samples.length), "WAVEfmt ", format, "data", numbers(samples.length), samples];
  return new Audio(URL.createObjectURL(new Blob(parts, { type: "audio/wav" })));
}
const sounds = { soon: tone(0.2, 880), over: tone(0.8, 440) };

// Browsers let an element sound only once a tap has played it.
function allowSound() {
  for (const sound of Object.values(sounds)) {
    sound.play().catch(() => {});
    sound.pause();
  }
}
addEventListener("click", allowSound, { once: true });

function warn(sound) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(sound.duration * 1000);
  sound.play().catch(() => {});
}

function tick() {
  const face = $("[data-deadline]");
  if (!face) return;
  const left = Math.max(0, Math.ceil(face.dataset.deadline - serverTime()));
  const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  if (face.textContent !== text) face.textContent = text;
  face.classList.toggle("soon", left <= WARNING_SECONDS);
  $(".time-up").hidden = left > 0;
  const moment = `${face.dataset.deadline} ${left > 0}`;
  if (left > WARNING_SECONDS || warned === moment) return;
  warned = moment;
  warn(left ? sounds.soon : sounds.over);
}

// Staying on the page keeps its permission to sound. A failure stays in sight until the next tap.
async function sendTap(form, action) {
  const problem = $("#tap-problem");
  const fields = new FormData(form);
  const tap = { action, taps: Number(fields.get("taps")) };
  if (form.elements.seats) tap.seats = fields.getAll("seats").map(Number);
  let why = problem.dataset.lost;
  try {
    const response = await post(`${facts().api}/clock`, tap);
    const { problems } = await response.json();
    why = problems?.[0].message ?? "";
    await refresh();
  } catch {
    // The next poll shows the timer as it is.
  }
  problem.textContent = why;
  problem.hidden = !why;
}

$("#taps")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  settle();
  await sendTap(event.target, event.submitter.value);
  settle(); // the keys now end the next player's turn
});

setInterval(tick, 250);
addEventListener("updated", tick);
tick();
