import assert from "node:assert/strict";
import { test } from "node:test";
import { answered, bodyOf, nextBatch, put, renewed } from "../../static/js/games/sync/outbox.js";

const entry = (key, more) => ({ key, game: "g", ending: "out", racks: ["", 5], since: 1, at: 9000, ...more });
const keys = (list) => list?.map((each) => each.key);
const refusal = (field) => [{ code: "rack-missing", message: "Not counted.", field }];

test("an edit keeps the place of the entry that it edits", () => {
  const list = [entry("a"), entry("b")].reduce(put, []);
  const edited = put(put(list, entry("c", { round: { id: "a" } })), entry("d", { round: { id: "a" } }));
  assert.deepEqual(keys(edited), ["d", "b"]);
  assert.deepEqual(keys(put(list, entry("a", { game: "other" }))), ["a", "b", "a"]);
});

test("all of one game's entries go together, with the phone's own time", () => {
  const list = [entry("a"), entry("x", { game: "other" }), entry("b", { round: { id: "r1" }, device: "d" })];
  const round = { ending: "out", racks: ["", 5], removed: false, since: 1, at: 9 };
  assert.deepEqual(bodyOf(nextBatch(list), 12_000), {
    device: "d",
    now: 12,
    waiting: [
      { key: "a", id: "a", ...round },
      { key: "b", id: "r1", ...round },
    ],
  });
});

test("an answer clears what was sent, and not what was edited or added meanwhile", () => {
  const batch = [entry("a"), entry("b")];
  const meanwhile = [entry("c", { round: { id: "a" } }), entry("d")].reduce(put, batch);
  assert.deepEqual(keys(answered(meanwhile, batch)), ["c", "d"]);
});

test("a refused entry holds back those after it, until it is removed", () => {
  const batch = [entry("a"), entry("b"), entry("c")];
  const list = answered(batch, batch, refusal("waiting.1.racks.0"));
  assert.deepEqual(list[1].problems, refusal("racks.0"));
  assert.deepEqual(keys(nextBatch(list)), ["a"]);
  assert.deepEqual(keys(nextBatch(put(list, entry("e", { round: { id: "b" }, removed: true })))), ["a", "e", "c"]);
});

test("a refusal of the whole batch stops that game alone, until it is renewed", () => {
  const batch = [entry("a"), entry("b")];
  const list = answered([...batch, entry("x", { game: "other" })], batch, refusal(""));
  assert.deepEqual(keys(nextBatch(list)), ["x"]);
  assert.equal(nextBatch(renewed(list, "g", { api: "/new" }))[1].api, "/new");
});

test("a question is not asked again until there is something new", () => {
  const batch = [entry("a")];
  const list = answered(batch, batch, [{ code: "undecided", field: "" }]);
  assert.equal(nextBatch(list), null);
  assert.deepEqual(keys(nextBatch(put(list, entry("b")))), ["a", "b"]);
});
