// Phones at one table, on a bad network: the real outbox against a real server. Its arguments are the game's API
// URL and a seed. It prints what was entered, and the test in test_phones.py holds the game against that.
import { answered, bodyOf, idOf, nextBatch, put, renewed, without } from "../../static/js/games/sync/outbox.js";

const [api, seed] = process.argv.slice(2);
let state = Number(seed) * 7919 + 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const chance = (likelihood) => random() < likelihood;
const pick = (list) => list[Math.floor(random() * list.length)];

const entered = {}; // by id, the racks as its phone last wanted them, and whether it wanted them removed
let keys = 0;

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

  // The person takes the list as it is offered, perhaps long after it was.
  async decide() {
    const { batch, form } = this.question;
    const body = new URLSearchParams();
    for (const [input] of form.matchAll(/<input[^>]*>/g)) {
      const [name, value] = ["name", "value"].map((part) => input.match(`${part}="([^"]*)"`)[1]);
      const ticked = !input.includes("checkbox") || /\schecked/.test(input);
      if (ticked) body.append(name, value.replaceAll("&#34;", '"'));
    }
    const url = new URL(form.match(/action="([^"]+)/)[1], api);
    const response = await this.call(url, { body, headers: { Cookie: this.cookie } });
    if (response && response.status !== 303 && response.status !== 409) throw new Error(await response.text());
    const sent = batch.map((each) => each.key);
    this.list = response?.status === 303 ? without(this.list, sent) : renewed(this.list, "g");
    this.question = null;
  }

  act() {
    return this.question ? this.decide() : this.flush();
  }
}

const phones = ["a", "b", "c"]
  .slice(0, 2 + (seed % 2))
  .map((device) => Object.assign(new Phone(device), { flaky: true }));
for (let round = 1; round <= 8; round++) {
  const racks = pick([
    ["", round, round],
    [round, "", round],
    [round, round, ""],
  ]);
  for (const phone of phones) {
    if (chance(0.3)) phone.online = !phone.online;
    if (chance(0.6)) await phone.look();
  }
  for (const phone of phones.filter(() => chance(0.6))) {
    phone.enter(racks);
    if (chance(0.7)) await phone.act();
    await pick(phones).look();
  }
  if (chance(0.1)) pick(phones).edit();
  for (let turn = 0; turn < 3; turn++) await pick(phones).act();
}
for (const phone of phones) {
  Object.assign(phone, { online: true, flaky: false });
  for (let turn = 0; phone.list.length; turn++) {
    if (turn > 10) throw new Error(`The outbox of ${phone.device} never empties.`);
    await phone.act();
  }
}
console.log(JSON.stringify(entered));
