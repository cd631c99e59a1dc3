// The tiles of a check, and what each tap does to them. Every edit returns a new layout, so undo keeps the old ones.
//
// zones:  each zone's sets. A rack is one set. A tile is {id, text}, with x, y and unsure if it came from a photo.
// photos: each zone's picture, if it has one.
// cursor: the zone and set that the next tile joins (one past the last starts a new set), and the id of the tile
//         that is picked there, if any.
//
// A turn's "after" is empty for as long as it is a copy of "before". Once it differs, the two share their tiles' ids.

export const holdsSets = (zone) => zone !== "rack";
export const notation = (sets) => sets.map((set) => set.map((tile) => tile.text).join(" ")).join(" / ");

export function blank(names) {
  return { zones: Object.fromEntries(names.map((name) => [name, []])), photos: {}, cursor: { zone: names[0], set: 0 } };
}

export function setsOf({ zones }, zone) {
  return zone === "after" && !zones.after.length ? zones.before : zones[zone];
}

export function picked(layout) {
  const { zone, set, tile } = layout.cursor;
  return setsOf(layout, zone)[set]?.find(({ id }) => id === tile);
}

export const canSplit = (layout) => holdsSets(layout.cursor.zone) && placeOfPicked(layout) > 0;

// Picks a tile, or lets go of it. Having been looked at, it is no longer unsure.
export function pick(layout, zone, set, id) {
  if (layout.cursor.zone === zone && layout.cursor.tile === id) return letGo(changeTile(layout, {}));
  return { ...layout, cursor: { zone, set, tile: id } };
}

// Aims at the end of a set. A picked tile of that zone moves there.
export function aim(layout, zone, set) {
  const tile = zone === layout.cursor.zone && picked(layout);
  if (!tile) return { ...layout, cursor: { zone, set } };
  const sets = withoutTile(setsOf(layout, zone), tile.id);
  sets[set] = [...(sets[set] ?? []), tile];
  return withSets(layout, sets, set);
}

export const newSet = (layout) => aim(layout, layout.cursor.zone, setsOf(layout, layout.cursor.zone).length);

// Adds a tile at the cursor, or corrects the picked one.
export function put(layout, text) {
  if (picked(layout)) return letGo(changeTile(layout, { text }));
  const { zone, set } = layout.cursor;
  const [tile, sets] = [{ id: nextId(layout), text }, [...setsOf(layout, zone)]];
  const beside = sets[set]?.at(-1).id;
  sets[set] = [...(sets[set] ?? []), tile];
  const mirrored = inAfterToo(layout, (after) => {
    const home = after.find((tiles) => tiles.some(({ id }) => id === beside));
    return home ? after.map((tiles) => (tiles === home ? [...tiles, tile] : tiles)) : [...after, [tile]];
  });
  return withSets(mirrored, sets, set);
}

export function recolour(layout, colour) {
  const number = picked(layout)?.text.match(/\d+/);
  return number ? changeTile(layout, { text: colour + number }) : layout;
}

// Takes off the picked tile, or else the one before the cursor. The cursor stays where that tile was.
export function takeOff(layout) {
  const sets = setsOf(layout, layout.cursor.zone);
  const set = Math.min(layout.cursor.set, sets.length - 1);
  if (set < 0) return layout;
  const { id } = picked(layout) ?? sets[set].at(-1);
  const mirrored = inAfterToo(layout, (after) => withoutTile(after, id));
  return withSets(mirrored, withoutTile(sets, id), set);
}

// Starts a new set with the picked tile and those after it.
export function split(layout) {
  const { zone, set } = layout.cursor;
  const [sets, place] = [[...setsOf(layout, zone)], placeOfPicked(layout)];
  sets.splice(set, 1, sets[set].slice(0, place), sets[set].slice(place));
  return withSets(layout, sets, set + 1);
}

// Parts a zone's tiles, in their order, into sets of these sizes.
export function part(layout, zone, sizes) {
  const tiles = setsOf(layout, zone).flat();
  const sets = sizes.map((size) => tiles.splice(0, size));
  return withSets({ ...layout, cursor: { zone } }, sets, sets.length - 1);
}

// A photo replaces its zone. A new table "before" starts a new turn.
export function withPhoto(layout, zone, { picture, rows }) {
  let id = nextId(layout);
  const seen = rows.map((row) => row.map((tile) => ({ ...tile, id: id++ })));
  const sets = holdsSets(zone) ? seen : [seen.flat()];
  const [zones, photos] = [{ ...layout.zones }, { ...layout.photos, [zone]: picture }];
  if (zone === "before" && zones.before.length) {
    zones.after = [];
    delete photos.after;
  }
  return withSets({ zones, photos, cursor: { zone } }, sets, sets.length - 1);
}

// Takes over tiles as the server read them from notation: each zone's sets, as lists of text.
export function withRead(layout, read) {
  let [result, id] = [layout, nextId(layout)];
  for (const zone of Object.keys(layout.zones)) {
    // A tile that is still there keeps its id, and so its place on the photo and its twin in "before".
    const known = zone === "after" && !layout.photos.after ? result.zones.before.flat() : layout.zones[zone].flat();
    const asTile = (text) => {
      const place = known.findIndex((tile) => tile.text === text);
      return place < 0 ? { id: id++, text } : known.splice(place, 1)[0];
    };
    const sets = read[zone]?.map((set) => set.map(asTile));
    if (!sets || notation(sets) === notation(result.zones[zone])) continue;
    result = withSets({ ...result, cursor: { zone } }, sets, Math.max(0, sets.length - 1));
  }
  return result;
}

const letGo = (layout) => ({ ...layout, cursor: { zone: layout.cursor.zone, set: layout.cursor.set } });
const withoutTile = (sets, gone) => sets.map((set) => set.filter(({ id }) => id !== gone));
const filled = (sets) => sets.filter((set) => set.length);

function nextId({ zones }) {
  const tiles = Object.values(zones).flat(2);
  return Math.max(0, ...tiles.map(({ id }) => id)) + 1;
}

function placeOfPicked(layout) {
  return setsOf(layout, layout.cursor.zone)[layout.cursor.set]?.indexOf(picked(layout));
}

function changeTile(layout, changes) {
  const { zone, set, tile: id } = layout.cursor;
  const change = (sets) =>
    sets.map((tiles) => tiles.map((tile) => (tile.id === id ? { ...tile, ...changes, unsure: false } : tile)));
  return { ...withSets(inAfterToo(layout, change), change(setsOf(layout, zone)), set), cursor: layout.cursor };
}

// Mending "before" also mends an "after" that was made from it.
function inAfterToo(layout, change) {
  const { zones, photos, cursor } = layout;
  if (cursor.zone !== "before" || !zones.after.length || photos.after) return layout;
  return { ...layout, zones: { ...zones, after: filled(change(zones.after)) } };
}

// Replaces the sets of the cursor's zone, and puts the cursor at `set`, or at a new set if that one is now empty.
function withSets(layout, sets, set) {
  const { zone } = layout.cursor;
  const [zones, photos] = [{ ...layout.zones, [zone]: filled(sets) }, { ...layout.photos }];
  if (!zones[zone].length) delete photos[zone];
  if (zones.after && !photos.after && notation(zones.after) === notation(zones.before)) zones.after = [];
  const place = sets[set]?.length ? filled(sets.slice(0, set)).length : filled(sets).length;
  return { zones, photos, cursor: { zone, set: place } };
}
