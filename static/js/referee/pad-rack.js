// Hands a rack back to the round pad that asked about it. Nothing else in a check changes a round.
//
// The check's form carries the id of the pad's `draft` and the `seat`, so they stay in the address.
import { losers, withHeld } from "../games/pad/draft.js";
import { $, keep, recall } from "../web/dom.js";
import { letGo, notation, withoutColours } from "./layout.js";

const form = $("#question");
const seat = Number(form.seat?.value);

function draftAmong(drafts) {
  const draft = Object.values(drafts ?? {}).find(({ id }) => form.draft && id === form.draft.value);
  return draft && losers(draft).includes(seat) ? draft : null;
}

// Whether that round is still being entered, with a rack for this seat.
export const isPadWaiting = () => Boolean(draftAmong(recall("drafts")));

export function handToPad(question) {
  const drafts = recall("drafts");
  const draft = draftAmong(drafts);
  if (!draft) return;
  const { zones, photos, cursor } = letGo(question);
  draft.racks[seat] = withHeld(draft.racks[seat], notation(withoutColours(question).zones.rack));
  draft.layouts = { ...draft.layouts, [seat]: { zones, photos, cursor } };
  draft.problems = draft.problems?.filter(({ field }) => field !== `racks.${seat}`);
  Object.assign(draft, { seat, open: true, totals: false, untouched: false });
  keep("drafts", drafts);
  location.assign(draft.page);
}
