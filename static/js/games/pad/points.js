// Adds up a round from the values that the server gave. The result is provisional: the server scores.
//
// A rack is as the server takes it: "7 9 j", 41, "" for the winner, {away}, {unopened, rack} or null.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function worth(rack, scoring) {
  if (rack?.unopened) return scoring.rules[`unopened_${rack.unopened}`] || worth(rack.rack, scoring);
  if (typeof rack === "number") return rack;
  if (typeof rack !== "string") return 0;
  const tiles = rack.match(/j|\d+/g) ?? [];
  return sum(tiles.map((text) => (text === "j" ? scoring.rules.joker_penalty : Number(text))));
}

// What the round adds to each player's figure, null for whoever was away. A redeal adds nothing.
export function figuresOf({ ending, racks }, scoring) {
  const { redealt, pays, excused } = scoring[ending];
  if (redealt) return { figures: [], winners: [] };
  const present = [...racks.keys()].filter((seat) => !racks[seat]?.away);
  const costs = racks.map((rack) => worth(rack, scoring));
  const lowest = Math.min(...present.map((seat) => costs[seat]));
  const winners = present.filter((seat) => (ending === "out" ? racks[seat] === "" : costs[seat] === lowest));

  function lossOf(seat) {
    if (!pays || winners.includes(seat)) return 0;
    const charged = excused ? costs[seat] - lowest : costs[seat];
    return Math.min(charged, scoring.rules.loss_cap || Infinity);
  }
  const share = Math.floor(sum(present.map(lossOf)) / winners.length);

  function figureOf(seat) {
    const won = winners.includes(seat);
    if (!present.includes(seat)) return null;
    if (!scoring.points) return Number(won);
    if (scoring.penalties) return won ? 0 - scoring.rules.win_bonus : lossOf(seat);
    return won ? share + scoring.rules.win_bonus : 0 - lossOf(seat);
  }
  return { figures: [...racks.keys()].map(figureOf), winners };
}
