// Adds up a round from the values that the server gave. The result is provisional: the server scores.
//
// A rack is as the server takes it: "7 9 j", 41, "" for the winner, {away}, {unopened, rack} or null.

export function worth(rack, scoring) {
  if (rack?.unopened) return scoring.unopened[rack.unopened] || worth(rack.rack, scoring);
  if (typeof rack !== "string") return typeof rack === "number" ? rack : 0;
  return (rack.match(/j|\d+/g) ?? []).reduce((sum, text) => sum + (text === "j" ? scoring.joker : Number(text)), 0);
}

// What the round adds to each player's figure, null for whoever was away. A redeal adds nothing.
export function figuresOf({ ending, racks }, scoring) {
  const { redealt, pays, excused } = scoring[ending];
  if (redealt) return { figures: [], winners: [] };
  const present = [...racks.keys()].filter((seat) => !racks[seat]?.away);
  const costs = racks.map((rack) => worth(rack, scoring));
  const lowest = Math.min(...present.map((seat) => costs[seat]));
  const winners = present.filter((seat) => (ending === "out" ? racks[seat] === "" : costs[seat] === lowest));
  const loss = (seat) => (pays ? Math.min(costs[seat] - (excused ? lowest : 0), scoring.cap || Infinity) : 0);
  const pot = present.reduce((sum, seat) => sum + (winners.includes(seat) ? 0 : loss(seat)), 0);

  const figure = (seat) => {
    const won = winners.includes(seat);
    if (!scoring.points) return won ? 1 : 0;
    if (scoring.penalties) return won ? 0 - scoring.bonus : loss(seat);
    return won ? Math.floor(pot / winners.length) + scoring.bonus : 0 - loss(seat);
  };
  return { figures: racks.map((_, seat) => (present.includes(seat) ? figure(seat) : null)), winners };
}
