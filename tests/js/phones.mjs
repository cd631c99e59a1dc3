// Phones at one table, on a bad network: the real outbox against a real server. Its arguments are the game's API
// URL, a seed and the number of players. It prints what was entered, and test_phones.py holds the game against that.
//
// Each rack of round 3 is worth 30, and a phone may miscount one as 29 or 31. So a count shows which round it is of.
import { answered, bodyOf, idOf, nextBatch, put, renewed, without } from "../../static/js/games/sync/outbox.js";

const [api, seed, players] = process.argv.slice(2);
let state = Number(seed) * 7919 + 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const chance = (likelihood) => random() < likelihood;
const pick = (list) => list[Math.floor(random() * list.length)];

const entered = {}; // by id, the racks as its phone last wanted them, and whether it wanted them removed
const undone = []; // the racks of rounds that Undo took back
const asked = { miscounts: 0, again: 0 };
let keys = 0;

const roundOf = (racks) => Math.round(Math.max(...racks) / 10);
const isRight = (racks) => racks.every((rack) => rack % 10 === 0);
const savedRacks = async () => (await (await fetch(api)).json()).rounds.map((each) => each.racks);

// Of two counts the players choose the right one, and of two different rounds both.
function choiceAmong(ids) {
  const [saved, unsent] = ids.map((id) => entered[id].racks);
  if (roundOf(saved) !== roundOf(unsent)) return ids;
  asked.miscounts++;
  return [isRight(unsent) ? ids[1] : ids[0]];
}

class Phone {
  list = [];
  since = 1;
  online = true;
  cookie = "";

  constructor(device) {
    this.device = device;
  }

  // A request may be lost, arrive twice, or arrive and lose its reply.
  async call(url, options) {
    if (!this.online || (this.flaky && chance(0.15))) return null;
    const send = () => fetch(url, { method: "POST", redirect: "manual", ...options });
    const [response] = await Promise.all(this.flaky && chance(0.2) ? [send(), send()] : [send()]);
    this.cookie = response.headers.getSetCookie().find((each) => each.startsWith("companion-session")) ?? this.cookie;
    return this.flaky && chance(0.2) ? null : response;
  }

  async look() {
    if (!this.online) return;
    const page = await (await fetch(api.replace("/api/games/", "/g/"))).text();
    this.since = Number(page.match(/"since": (\d+)/)[1]);
  }

  enter(racks, more = {}) {
    const key = `${this.device}-${++keys}`;
    const entry = {
      key,
      game: "g",
      device: this.device,
      since: this.since,
      at: Date.now(),
      ending: "out",
      racks,
      ...more,
    };
    this.list = put(this.list, entry);
    entered[idOf(entry)] = { racks, removed: Boolean(entry.removed) };
  }

  edit() {
    const entry = pick(this.list);
    if (entry) this.enter(entry.racks, { round: { id: idOf(entry) }, since: entry.since, removed: true });
  }

  async flush() {
    const batch = nextBatch(this.list);
    if (!batch) return;
    const headers = { "Content-Type": "application/json", Cookie: this.cookie };
    const response = await this.call(`${api}/sync`, { headers, body: JSON.stringify(bodyOf(batch, Date.now())) });
    if (!response) return;
    const { problems, form } = await response.json();
    if (problems && !form) throw new Error(JSON.stringify(problems));
    this.list = answered(this.list, batch, problems);
    this.question = form && { batch, form };
  }

  // The players answer where they must, and leave the rest as it is offered, perhaps long after it was.
  async decide() {
    const { batch, form } = this.question;
    const body = new URLSearchParams();
    for (const [input] of form.matchAll(/<input[^>]*>/g)) {
      const [name, value] = ["name", "value"].map((part) => input.match(`${part}="([^"]*)"`)[1]);
      const text = value.replaceAll("&#34;", '"');
      if (name.startsWith("either")) {
        const ids = JSON.parse(text);
        if (ids.length === 2) body.append(name, JSON.stringify(choiceAmong(ids)));
      } else if (!input.includes("checkbox") || /\schecked/.test(input)) body.append(name, text);
    }
    const url = new URL(form.match(/action="([^"]+)/)[1], api);
    const response = await this.call(url, { body, headers: { Cookie: this.cookie } });
    if (response && response.status !== 303 && response.status !== 409) throw new Error(await response.text());
    const sent = batch.map((each) => each.key);
    this.list = response?.status === 303 ? without(this.list, sent) : renewed(this.list, "g");
    this.question = null;
    return response?.status;
  }

  // Somebody taps Undo while this phone's question is open. The answer is then about an older game.
  async decideAfterUndo() {
    const before = await savedRacks();
    const headers = { "Content-Type": "application/json" };
    if (!(await fetch(`${api}/undo`, { method: "POST", headers, body: "{}" })).ok) return;
    const after = await savedRacks();
    undone.push(...before.filter((racks) => !after.map(String).includes(String(racks))));
    const status = await this.decide();
    if (status === 303 || String(await savedRacks()) !== String(after)) throw new Error("An old answer was taken.");
    if (status) asked.again++;
  }

  act() {
    if (!this.question) return this.flush();
    return this.online && chance(0.25) ? this.decideAfterUndo() : this.decide();
  }
}

const phones = ["a", "b", "c"]
  .slice(0, 2 + (seed % 2))
  .map((device) => Object.assign(new Phone(device), { flaky: true }));
for (let round = 1; round <= 8; round++) {
  const seats = [...Array(Number(players)).keys()];
  const winner = pick(seats);
  const racks = seats.map((seat) => (seat === winner ? "" : round * 10));
  for (const phone of phones) {
    if (chance(0.3)) phone.online = !phone.online;
    if (chance(0.6)) await phone.look();
  }
  for (const phone of phones.filter(() => chance(0.6))) {
    const slip = pick([0, 0, -1, 1]);
    const miscounted = pick(seats.filter((seat) => seat !== winner));
    phone.enter(racks.map((rack, seat) => (seat === miscounted ? rack + slip : rack)));
    if (chance(0.7)) await phone.act();
    await pick(phones).look();
  }
  if (chance(0.1)) pick(phones).edit();
  for (let turn = 0; turn < 3; turn++) await pick(phones).act();
}
for (const phone of phones) {
  Object.assign(phone, { online: true, flaky: false });
  for (let turn = 0; phone.list.length; turn++) {
    if (turn > 20) throw new Error(`The outbox of ${phone.device} never empties.`);
    await phone.act();
  }
}
console.log(JSON.stringify({ entered: Object.values(entered), undone, asked }));
