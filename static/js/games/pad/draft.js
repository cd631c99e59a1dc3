// A round while it is being entered. Nothing here draws, stores or sends.
//
// A draft has:
//   winner     a seat, or "blocked"
//   racks      by seat, as points.js describes them
//   seat       whose rack the keys enter
//   totals     whether the keys type a total, and not tiles
//   proposed   the seats that were marked as sitting out for the table, until the table changes a mark
//   basis      the `since` and `round` of its entry in the outbox
//   follows    how many rounds had been entered when it was begun
//   layouts    by seat, the colours and the photo of a rack that has them (see photo.js)
//   problems   why it was not saved, each with the field that it is about
//   open       whether the pad shows it
//   untouched  whether it is a round that was only opened, so that closing the pad drops it
//   id, page   how a check finds it again, and leads back to it

// The tiles or the total that were counted. A never-opened penalty keeps them, and so does sitting out.
export function heldIn(rack) {
  if (rack?.unopened || rack?.away) return rack.rack ?? null;
  return rack;
}

export function withHeld(rack, held) {
  return rack?.unopened ? { unopened: rack.unopened, rack: held || null } : held || null;
}

export function tilesOf(rack) {
  const held = heldIn(rack);
  return typeof held === "string" ? held.split(" ") : [];
}

export function roundOf({ winner, racks }) {
  const ending = winner === "blocked" ? "blocked" : "out";
  return { ending, racks: racks.map((rack, seat) => (seat === winner ? "" : rack)) };
}

// Someone who has left the game is not asked about, except in a round that they played.
export const atTable = (draft, game) =>
  [...draft.racks.keys()].filter((seat) => !(game.left[seat] && draft.racks[seat]?.away));

export const playing = (draft) => [...draft.racks.keys()].filter((seat) => !roundOf(draft).racks[seat]?.away);
export const losers = (draft) => playing(draft).filter((seat) => seat !== draft.winner);
export const needsRacks = (draft, game) => game.scoring[roundOf(draft).ending].needsRacks;

// The next seat round the table whose rack is still wanted, if there is one.
export function nextSeat(draft, game) {
  if (!needsRacks(draft, game)) return undefined;
  const wanted = losers(draft).filter((seat) => seat !== draft.seat && !draft.racks[seat]);
  return wanted.find((seat) => seat > draft.seat) ?? wanted[0];
}

// Marks a player as sitting out, or as playing again. Marking someone relieves the one player who was due.
export function toggleSittingOut(draft, seat) {
  const rack = draft.racks[seat];
  if (rack?.away) {
    draft.racks[seat] = heldIn(rack);
  } else {
    draft.racks[seat] = { away: true, rack: heldIn(rack) };
    if (draft.proposed?.length === 1) draft.racks[draft.proposed[0]] = null;
  }
  draft.proposed = [];
}
