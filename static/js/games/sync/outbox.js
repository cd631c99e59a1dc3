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

export const idOf = (entry) => entry.round?.id ?? entry.key;

// An edit takes the place of the entry that it edits, so the order holds.
export function put(list, entry) {
  const place = list.findIndex((each) => each.game === entry.game && idOf(each) === idOf(entry));
  return place < 0 ? [...list, entry] : list.map((each, at) => (at === place ? entry : each));
}

export const without = (list, keys) => list.filter((each) => !keys.includes(each.key));

const MOST_AT_ONCE = 200;

// What to send next: one game's entries, up to the first that was refused.
export function nextBatch(list) {
  for (const game of new Set(list.map((each) => each.game))) {
    const own = list.filter((each) => each.game === game);
    const refused = own.findIndex((each) => each.problems);
    const batch = (refused < 0 ? own : own.slice(0, refused)).slice(0, MOST_AT_ONCE);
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
  // A problem's field, such as "waiting.2.racks.1", names its entry. Any other is about them all.
  const about = (key) =>
    problems.flatMap((problem) => {
      const [, at, field] = problem.field.match(/^waiting\.(\d+)\.?(.*)/) ?? [null, keys.indexOf(key), ""];
      return keys[at] === key ? [{ ...problem, field }] : [];
    });
  return list.map((each) => (about(each.key).length ? { ...each, problems: about(each.key) } : each));
}

// Forgets what the server said about a game's entries, so that they go again, to the address in `changes`.
export const renewed = (list, game, changes = {}) =>
  list.map((each) => (each.game === game ? { ...each, ...changes, problems: null, undecided: false } : each));
