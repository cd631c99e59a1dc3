// The layout as it is now, and those that Undo leads back to.
const MOST_STEPS = 200;

export const begin = (now) => ({ now, past: [] });

// Moving the cursor is no step of its own.
export function advance({ now, past }, next) {
  if (next.zones === now.zones && next.fields === now.fields) return { now: next, past };
  return { now: next, past: [...past, now].slice(-MOST_STEPS) };
}

export function undo({ now, past }) {
  return { now: past.at(-1) ?? now, past: past.slice(0, -1) };
}
