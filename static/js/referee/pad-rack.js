// A rack that the round pad asks about stays that round's rack: what is corrected in the check is corrected there too.
//
// Such a question has `onPad`: the `key` of the round's draft, and the `seat`.
import { heldIn, withHeld } from "../games/pad/draft.js";
import { keep, recall } from "../web/dom.js";
import { letGo, notation, withoutColours } from "./layout.js";

const drafts = () => recall("drafts") ?? {};
const numbersOf = (question) => notation(withoutColours(question).zones.rack);

// Returns the `onPad` that this page's address names, if any.
export function padInAddress() {
  const key = new URLSearchParams(location.search).get("draft");
  const draft = drafts()[key];
  return draft && { key, seat: draft.seat };
}

// Returns the question's draft, unless that round has been saved or its rack has been changed on the pad.
export function draftOf(question) {
  const draft = drafts()[question.onPad?.key];
  if (!draft) return null;
  const rack = draft.racks[question.onPad.seat];
  const isSame = !rack?.away && (heldIn(rack) ?? "") === numbersOf(question);
  return isSame ? draft : null;
}

export function correctOnPad(was, now) {
  const draft = draftOf(was);
  if (!draft || !now.onPad || now.zones === was.zones) return;
  const { key, seat } = now.onPad;
  const { zones, photos, cursor } = letGo(now);
  draft.racks[seat] = withHeld(draft.racks[seat], numbersOf(now));
  draft.layouts = { ...draft.layouts, [seat]: { zones, photos, cursor } };
  draft.untouched = false;
  draft.problems = undefined;
  if (seat === draft.seat) draft.totals = false;
  keep("drafts", { ...drafts(), [key]: draft });
}
