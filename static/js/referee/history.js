// The layouts that Undo leads back to.
const MOST_STEPS = 200;

export const begin = (now) => ({ now, past: [] });

// Moving the cursor is no step of its own.
export function advance({ now, past }, next) {
  return { now: next, past: next.zones === now.zones ? past : [...past, now].slice(-MOST_STEPS) };
}

export const undo = ({ now, past }) => ({ now: past.at(-1) ?? now, past: past.slice(0, -1) });
