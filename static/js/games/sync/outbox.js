// What waits on the phone for the server, as pure functions on a list. Nothing here stores or sends.
//
// An entry is a round as this phone wants it to be:
//   key              made anew with every edit, so that the server knows a retry
//   round            {id, number?}, unless this is the round's first entry, whose key is its id
//   ending, racks    and `removed`, to take it out of the game
//   since, at        the changes that the phone had seen when entry began, and when it was saved
//   game, api, page, device, names
//   problems         why the server refused it
//   undecided        the server has asked which rounds count
//
// An entry without racks starts or ends a game: see offline/games.js.

export const idOf = (entry) => entry.round?.id ?? entry.key;

// An edit takes the place of the entry that it edits, so the order holds.
export function put(list, entry) {
  const place = list.findIndex((each) => each.game === entry.game && idOf(each) === idOf(entry));
  return place < 0 ? [...list, entry] : list.map((each, at) => (at === place ? entry : each));
}

export const without = (list, keys) => list.filter((each) => !keys.includes(each.key));

const MOST_AT_ONCE = 200;

// One game's entries that can go together: its start, its end, or its rounds up to the first that was refused.
function firstBatch(own) {
  const stop = own.findIndex((each, place) => each.problems || (place > 0 && !(each.racks && own[0].racks)));
  return own.slice(0, stop < 0 ? MOST_AT_ONCE : Math.min(stop, MOST_AT_ONCE));
}

// What to send next, or null.
export function nextBatch(list) {
  for (const game of new Set(list.map((each) => each.game))) {
    const batch = firstBatch(list.filter((each) => each.game === game));
    if (batch.some((each) => !each.undecided)) return batch;
  }
  return null;
}

export const bodyOf = (batch, now) => ({
  device: batch.at(-1).device ?? "",
  now: now / 1000,
  waiting: batch.map((entry) => {
    const { key, ending, racks, removed = false, since = 0, at } = entry;
    return { key, id: idOf(entry), ending, racks, removed, since, at: at / 1000 };
  }),
});

// The list after the server's answer to a batch. An entry edited meanwhile has a new key, and stays.
export function answered(list, batch, problems) {
  const keys = batch.map((each) => each.key);
  if (!problems) return without(list, keys);
  if (problems[0].code === "undecided") {
    return list.map((each) => (keys.includes(each.key) ? { ...each, undecided: true } : each));
  }
  return list.map((each) => {
    const own = keys.includes(each.key) ? problemsAt(keys.indexOf(each.key), problems) : [];
    return own.length ? { ...each, problems: own } : each;
  });
}

// A problem's field, such as "waiting.2.racks.1", names its entry's place in the batch. Any other is about them all.
function problemsAt(place, problems) {
  return problems.flatMap((problem) => {
    const named = problem.field.match(/^waiting\.(\d+)\.?(.*)/);
    if (!named) return { ...problem, field: "" };
    return Number(named[1]) === place ? { ...problem, field: named[2] } : [];
  });
}

// Forgets what the server said about a game's entries, so that they go again, to the address in `changes`.
export const renewed = (list, game, changes = {}) =>
  list.map((each) => (each.game === game ? { ...each, ...changes, problems: null, undecided: false } : each));
