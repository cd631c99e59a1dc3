// Tiles as they lie, and what each tap does to them. Every edit returns a new layout, so Undo keeps the old ones.
//
// A layout has:
//   zones   each zone's sets. A rack is one set. A tile is {id, text}, with x, y, size and unsure if it was photographed
//   photos  each zone's photo, if it has one
//   cursor  the zone and the set that the next tile joins, and the id of the tile that is picked there, if any.
//           The set after the last one is a new set
//
// The zone "after" is empty for as long as it is a copy of "table". Once it differs, the two share their tiles' ids.

export const holdsSets = (zone) => zone !== "rack";
export const notation = (sets) => sets.map((set) => set.map((tile) => tile.text).join(" ")).join(" / ");
export const colourOf = (tile) => tile.text.match(/^[a-z](?=\d)/)?.[0] ?? "";
export const lacksColour = (tile) => /^\d/.test(tile.text);
export const hasTiles = (layout) => Object.values(layout.zones).some((sets) => sets.length);

// The server reads "10 11 b12" as three blue tiles. With a break after each, every tile keeps the colour that it has.
export function exactNotation(sets) {
  const tiles = sets.flat();
  const isPartlyColoured = tiles.some(lacksColour) && tiles.some(colourOf);
  return notation(isPartlyColoured ? tiles.map((tile) => [tile]) : sets);
}

const uncoloured = (tile) => ({ ...tile, text: tile.text.slice(colourOf(tile).length) });

export function withoutColours(layout) {
  const rack = layout.zones.rack.map((tiles) => tiles.map(uncoloured));
  return { ...layout, zones: { rack } };
}

export function blank(names) {
  const zones = Object.fromEntries(names.map((name) => [name, []]));
  return { zones, photos: {}, cursor: { zone: names[0], set: 0 } };
}

export function setsOf({ zones }, zone) {
  if (zone === "after" && !zones.after.length) return zones.table;
  return zones[zone];
}

// Picking and aiming

export function picked(layout) {
  const { zone, set, tile } = layout.cursor;
  return setsOf(layout, zone)[set]?.find(({ id }) => id === tile);
}

// A second tap lets go of the tile, and changes nothing.
export function pick(layout, zone, id) {
  if (layout.cursor.zone === zone && layout.cursor.tile === id) return letGo(layout);
  const set = setsOf(layout, zone).findIndex((tiles) => tiles.some((tile) => tile.id === id));
  return { ...layout, cursor: { zone, set, tile: id } };
}

export function pickColourless(layout) {
  const tile = layout.zones.rack?.flat().find(lacksColour);
  if (!tile) return layout;
  return pick(letGo(layout), "rack", tile.id);
}

export function letGo(layout) {
  const { zone, set } = layout.cursor;
  return { ...layout, cursor: { zone, set } };
}

// Puts the cursor at the end of a zone.
export function enter(layout, zone) {
  const set = Math.max(0, setsOf(layout, zone).length - 1);
  return { ...layout, cursor: { zone, set } };
}

// Puts the cursor at the end of a set. A picked tile moves there.
export function aim(layout, set) {
  const { zone } = layout.cursor;
  const tile = picked(layout);
  if (!tile) return { ...layout, cursor: { zone, set } };
  const sets = withoutTile(setsOf(layout, zone), tile.id);
  sets[set] = [...(sets[set] ?? []), tile];
  return withSets(layout, sets, set);
}

export const newSet = (layout) => aim(layout, setsOf(layout, layout.cursor.zone).length);

// Changing tiles

// Adds a tile at the cursor, or corrects the picked one.
export function put(layout, text) {
  if (picked(layout)) return letGo(changePicked(layout, text));
  const { zone, set } = layout.cursor;
  const tile = { id: nextId(layout), text };
  const sets = [...setsOf(layout, zone)];
  const neighbour = sets[set]?.at(-1).id; // in "after", the new tile goes wherever this one went
  sets[set] = [...(sets[set] ?? []), tile];
  const mended = inAfterToo(layout, (after) => {
    const home = after.find((tiles) => tiles.some(({ id }) => id === neighbour));
    if (!home) return [...after, [tile]];
    return after.map((tiles) => (tiles === home ? [...tiles, tile] : tiles));
  });
  return withSets(mended, sets, set);
}

export const accept = (layout) => put(layout, picked(layout).text);

// The tile stays picked, since its number may be wrong too. A rack without colours goes on to its next tile.
export function recolour(layout, colour) {
  const tile = picked(layout);
  const number = tile?.text.match(/\d+/);
  if (!number) return layout;
  const changed = changePicked(layout, colour + number);
  return lacksColour(tile) ? pickColourless(letGo(changed)) : changed;
}

// Removes the picked tile, or else the one before the cursor. The cursor stays where that tile was.
export function remove(layout) {
  const sets = setsOf(layout, layout.cursor.zone);
  const set = Math.min(layout.cursor.set, sets.length - 1);
  if (set < 0) return layout;
  const { id } = picked(layout) ?? sets[set].at(-1);
  const mended = inAfterToo(layout, (after) => withoutTile(after, id));
  return withSets(mended, withoutTile(sets, id), set);
}

// Changing sets

export const canSplit = (layout) => holdsSets(layout.cursor.zone) && placeOfPicked(layout) > 0;

// Starts a new set with the picked tile and those after it.
export function split(layout) {
  const { zone, set } = layout.cursor;
  const sets = [...setsOf(layout, zone)];
  const place = placeOfPicked(layout);
  sets.splice(set, 1, sets[set].slice(0, place), sets[set].slice(place));
  return withSets(layout, sets, set + 1);
}

// Separates a zone's tiles, in their order, into sets of these sizes.
export function separate(layout, zone, sizes) {
  const tiles = setsOf(layout, zone).flat();
  const sets = sizes.map((size) => tiles.splice(0, size));
  return withZone(layout, zone, sets);
}

// The photo's tiles replace those of its zone.
export function withPhoto(layout, zone, { rows, ...photo }) {
  let id = nextId(layout);
  const seen = rows.map((row) => row.map((tile) => ({ ...tile, id: id++ })));
  const photos = { ...layout.photos, [zone]: photo };
  return withZone({ ...layout, photos }, zone, holdsSets(zone) ? seen : [seen.flat()]);
}

// Takes over tiles as the server read them from notation: each zone's sets, as lists of text.
export function withRead(layout, read) {
  let result = layout;
  let id = nextId(layout);
  for (const zone of Object.keys(layout.zones)) {
    // A tile that is still there keeps its id, and so its place on the photo and its twin in "table".
    const source = zone === "after" && !layout.photos.after ? "table" : zone;
    const known = result.zones[source].flat();
    const asTile = (text) => {
      const place = known.findIndex((tile) => tile.text === text);
      return place < 0 ? { id: id++, text } : known.splice(place, 1)[0];
    };
    const sets = read[zone]?.map((set) => set.map(asTile));
    if (sets && notation(sets) !== notation(result.zones[zone])) result = withZone(result, zone, sets);
  }
  return result;
}

const withoutTile = (sets, gone) => sets.map((set) => set.filter(({ id }) => id !== gone));
const filled = (sets) => sets.filter((set) => set.length);

function nextId({ zones }) {
  const tiles = Object.values(zones).flat(2);
  return Math.max(0, ...tiles.map(({ id }) => id)) + 1;
}

function placeOfPicked(layout) {
  const { zone, set } = layout.cursor;
  return setsOf(layout, zone)[set]?.indexOf(picked(layout));
}

// Someone has looked at the tile, so it is no longer unsure.
function changePicked(layout, text) {
  const { cursor } = layout;
  const changeTile = (tile) => (tile.id === cursor.tile ? { ...tile, text, unsure: false } : tile);
  const change = (sets) => sets.map((tiles) => tiles.map(changeTile));
  const changed = withSets(inAfterToo(layout, change), change(setsOf(layout, cursor.zone)), cursor.set);
  return { ...changed, cursor };
}

// Mending "table" also mends an "after" that was made from it.
function inAfterToo(layout, change) {
  const { zones, photos, cursor } = layout;
  if (cursor.zone !== "table" || !zones.after.length || photos.after) return layout;
  return { ...layout, zones: { ...zones, after: filled(change(zones.after)) } };
}

const withZone = (layout, zone, sets) => withSets({ ...layout, cursor: { zone } }, sets, sets.length - 1);

// Replaces the sets of the cursor's zone, and puts the cursor at `set`, or at a new set if that one is now empty.
function withSets(layout, sets, set) {
  const { zone } = layout.cursor;
  const zones = { ...layout.zones, [zone]: filled(sets) };
  const photos = { ...layout.photos };
  if (!zones[zone].length) delete photos[zone];
  if (zones.after && !photos.after && notation(zones.after) === notation(zones.table)) zones.after = [];
  const setsBefore = sets[set]?.length ? sets.slice(0, set) : sets;
  return { ...layout, zones, photos, cursor: { zone, set: filled(setsBefore).length } };
}
