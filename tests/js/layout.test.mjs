import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, begin, undo } from "../../static/js/referee/history.js";
import * as edits from "../../static/js/referee/layout.js";

const { accept, aim, blank, canSplit, newSet, notation, pick, put, recolour, remove, separate } = edits;
const { setsOf, split, withPhoto, withRead } = edits;

const OPENING = blank(["sets"]);
const TURN = blank(["table", "after"]);
const shown = (layout, zone = "sets") => notation(setsOf(layout, zone));
const inSets = (text) => text.split(" / ").map((set) => set.split(" "));

// "/" is New set, "<" takes back, and anything else is a tile.
function keys(layout, presses) {
  const press = (now, key) => ({ "/": newSet, "<": remove })[key]?.(now) ?? put(now, key);
  return presses.split(" ").reduce(press, layout);
}

function tap(layout, text, zone = "sets") {
  const tiles = setsOf(layout, zone).flat();
  return pick(layout, zone, tiles.find((tile) => tile.text === text).id);
}

// A tile that ends in "?" is unsure.
function photo(text) {
  const seen = (tile) => ({ text: tile.replace("?", ""), unsure: tile.endsWith("?"), x: 0.5, y: 0.5 });
  return { picture: text, rows: inSets(text).map((row) => row.map(seen)) };
}

for (const [presses, expected] of [
  ["r10 r11 r13 / < r12", "r10 r11 r12"],
  ["r1 r2 r3 / b1 < k1", "r1 r2 r3 / k1"],
  ["r1 r2 r3 / b1 < < r4", "r1 r2 r4"],
  ["/ / r1 / / b1", "r1 / b1"],
  ["< r1 < < b1", "b1"],
]) {
  test(`${presses} gives ${expected}`, () => assert.equal(shown(keys(OPENING, presses)), expected));
}

test("a tap picks a tile, and removes nothing", () => {
  const layout = tap(keys(OPENING, "r1 r2 r3"), "r2");
  assert.equal(shown(layout), "r1 r2 r3");
  assert.equal(shown(keys(layout, "<")), "r1 r3");
  assert.equal(shown(keys(tap(layout, "r2"), "r4")), "r1 r2 r3 r4");
});

test("keys correct the picked tile, and then go on adding", () => {
  const layout = recolour(tap(keys(OPENING, "r1 o2 r3"), "o2"), "b");
  assert.equal(shown(layout), "r1 b2 r3");
  assert.equal(shown(keys(layout, "r2 r4")), "r1 r2 r3 r4");
  assert.equal(shown(recolour(tap(keys(OPENING, "j"), "j"), "b")), "j");
});

test("a picked tile moves to another set or to a new one, and the cursor follows", () => {
  const layout = keys(OPENING, "r4 / r1 r2 r3 / b1 b2");
  assert.equal(shown(keys(aim(tap(layout, "r4"), 1), "r5")), "r1 r2 r3 r4 r5 / b1 b2");
  assert.equal(shown(keys(tap(layout, "r3"), "/ k3")), "r4 / r1 r2 / b1 b2 / r3 k3");
});

test("a set splits before the picked tile", () => {
  const layout = keys(OPENING, "r1 r2 r3 b1 b2 / k1");
  assert.equal(shown(keys(split(tap(layout, "b1")), "b3")), "r1 r2 r3 / b1 b2 b3 / k1");
  assert.deepEqual([layout, tap(layout, "r1"), tap(layout, "r2")].map(canSplit), [false, false, true]);
  assert.equal(shown(separate(layout, "sets", [3, 2, 1])), "r1 r2 r3 / b1 b2 / k1");
});

test("undo takes back one edit with its cursor, and passes over mere taps", () => {
  let history = begin(keys(OPENING, "r1 r2 / b1"));
  for (const edit of [(now) => tap(now, "r2"), remove, (now) => aim(now, 1)]) {
    history = advance(history, edit(history.now));
  }
  assert.equal(history.past.length, 1);
  assert.equal(edits.picked(undo(history).now).text, "r2");
  assert.equal(shown(undo(undo(history)).now), "r1 r2 / b1");
});

test("tiles that were typed leave the cursor after the last of them", () => {
  assert.equal(shown(keys(withRead(OPENING, { sets: inSets("r1 r2 r3 / b1 b2") }), "b3")), "r1 r2 r3 / b1 b2 b3");
});

test("after is a copy of before until a tile is added or moved there", () => {
  const before = keys(TURN, "b5 b6 b7 b8");
  assert.deepEqual([shown(before, "after"), before.zones.after], ["b5 b6 b7 b8", []]);
  const turn = keys(tap(before, "b8", "after"), "/ r8 k8");
  assert.deepEqual([shown(turn, "table"), shown(turn, "after")], ["b5 b6 b7 b8", "b5 b6 b7 / b8 r8 k8"]);
});

test("mending before mends an after that was made from it", () => {
  const turn = withRead(TURN, { table: inSets("b5 b6 b9"), after: inSets("b4 b5 b6 b9") });
  assert.equal(shown(keys(tap(turn, "b9", "table"), "b7 b8 / k1"), "after"), "b4 b5 b6 b7 b8 / k1");
  assert.equal(shown(keys(tap(turn, "b9", "table"), "<"), "after"), "b4 b5 b6");
});

test("two photos are corrected each by itself", () => {
  const turn = withPhoto(withPhoto(TURN, "table", photo("b5 b9 b7")), "after", photo("b5 b6 b7 b8"));
  const mended = keys(tap(turn, "b9", "table"), "b6 b4");
  assert.deepEqual([shown(mended, "table"), shown(mended, "after")], ["b5 b6 b7 b4", "b5 b6 b7 b8"]);
});

test("a rack's rows become one list", () => {
  assert.equal(shown(keys(withPhoto(blank(["rack"]), "rack", photo("r1 b2 / k3")), "j"), "rack"), "r1 b2 k3 j");
});

test("a tile is unsure until it is corrected or accepted, and two taps accept nothing", () => {
  const layout = withPhoto(OPENING, "sets", photo("r6? r7? r8?"));
  const looked = tap(tap(accept(tap(keys(tap(layout, "r6"), "r9"), "r7")), "r8"), "r8");
  assert.deepEqual(
    looked.zones.sets[0].map((tile) => tile.unsure),
    [false, false, true],
  );
});
