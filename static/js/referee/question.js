// A question is all that a verdict rests on: a layout (see layout.js), its `kind`, and the `fields` that were filled in.
// This module decides where one question ends and the next begins.
import { keepInTab, recallFromTab } from "../web/camera.js";
import { blank, enter, hasTiles, pickColourless, withPhoto } from "./layout.js";

const MINUTES_UNTIL_OVER = 30;
const SECOND_ZONES = { turn: "after", play: "rack" };

export const secondZone = (question) => SECOND_ZONES[question.kind];
export const emptyQuestion = (kind, zoneNames) => ({ ...blank(zoneNames), kind, fields: {} });
const startAgain = (question) => emptyQuestion(question.kind, Object.keys(question.zones));

export function withField(question, name, value) {
  return { ...question, fields: { ...question.fields, [name]: value } };
}

// Another kind of question about the same rack, or about the table as it now lies. Nothing else is taken along.
// A turn that `isTakenBack` leaves the table as it was before.
export function withKind(question, kind, isTakenBack) {
  const next = { ...startAgain(question), kind };
  const [zone] = Object.keys(question.zones);
  const latest = question.zones.after?.length && !isTakenBack ? "after" : zone;
  next.zones[zone] = question.zones[latest];
  if (question.photos[latest]) next.photos[zone] = question.photos[latest];
  if (kind === "best-opening") return pickColourless(enter(next, zone));
  return enter(next, (hasTiles(next) && secondZone(next)) || zone);
}

// A photo that replaces tiles is of another moment, and perhaps of another player. Only the table may stay.
export function withNewPhoto(question, zone, photo) {
  const { zones } = question;
  const replacesTiles = zones[zone].length > 0 || (zone === "table" && zones.after.length > 0);
  if (!replacesTiles) return withPhoto(question, zone, photo);
  if (zone === secondZone(question)) return withPhoto({ ...question, fields: {} }, zone, photo);
  return withPhoto(startAgain(question), zone, photo);
}

// Each check's last question is kept for Back, a reload and Undo.
export function keepQuestion(check, question) {
  if (hasTiles(question)) keepInTab(`check ${check}`, { question, touchedAt: Date.now() });
}

export const keptQuestion = (check) => recallFromTab(`check ${check}`);
export const isOver = (touchedAt) => Date.now() - touchedAt > MINUTES_UNTIL_OVER * 60_000;
