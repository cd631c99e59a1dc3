"""Checks what a rack costs, and finds the likely mistake behind a wrong count."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.rules.box import box_problems
from companion.rules.editions.catalogue import EDITIONS
from companion.rules.editions.edition import Edition
from companion.rules.language import _
from companion.rules.problems import Problem, Verdict
from companion.rules.scoring.rack import capped, tile_costs
from companion.rules.tiles import JOKER, NUMBERS, Tiles


@dataclass(frozen=True)
class Penalty(Verdict):
    """The verdict on a rack: what it costs, and whether it was counted right."""

    rack: Tiles
    penalty: int

    @property
    def miscounted(self) -> bool:
        return any(problem.field == "declared" for problem in self.problems)

    @property
    def elsewhere(self) -> dict[str, int]:
        """What the rack costs in each edition, by key."""
        return {key: sum(tile_costs(self.rack, edition)) for key, edition in EDITIONS.items()}


def check_rack(rack: Tiles, edition: Edition, declared: int | None = None) -> Penalty:
    """Returns what the rack costs. `declared` is the player's own count, which is a problem if it differs."""
    penalty = capped(sum(tile_costs(rack, edition)), edition)
    problems = box_problems(rack, edition.box)
    if declared is not None and declared != penalty:
        mistake = _likely_mistake(rack, edition, declared, penalty)
        problems.append(mistake.within("declared"))
    return Penalty(tuple(problems), rack, penalty)


def _likely_mistake(rack: Tiles, edition: Edition, declared: int, penalty: int) -> Problem:
    """Returns the first of the usual mistakes, the most usual first, that would give the declared count."""
    costs = tile_costs(rack, edition)
    excess = declared - sum(costs)
    facts = {"declared": declared, "penalty": penalty}

    def joker_counted_as(values: Iterable[int]) -> Problem | None:
        for value in values:
            if excess == (value - edition.joker_penalty) * rack.count(JOKER):
                text = _(
                    "{declared} counts the joker as {counted}; in this edition it costs {cost}, so {penalty}.",
                    counted=value,
                    cost=edition.joker_penalty,
                    **facts,
                )
                return Problem("joker-miscounted", text, (JOKER,))
        return None

    if excess == 0:
        text = _("{declared} is the sum, but at this table a rack costs at most {penalty}.", **facts)
        return Problem("cap-forgotten", text)
    as_in_another_edition = joker_counted_as(other.joker_penalty for other in EDITIONS.values())
    if as_in_another_edition:
        return as_in_another_edition
    for tile, cost in zip(rack, costs, strict=True):
        if excess == -cost:
            text = _("{declared} leaves out the {tile}; with it the rack costs {penalty}.", tile=tile.name, **facts)
            return Problem("tile-forgotten", text, (tile,))
        if excess == cost:
            text = _("{declared} counts the {tile} twice; the rack costs {penalty}.", tile=tile.name, **facts)
            return Problem("tile-counted-twice", text, (tile,))
        if (tile.number, tile.number + excess) in ((6, 9), (9, 6)):
            text = _("{declared} reads the {tile} upside down; the rack costs {penalty}.", tile=tile.name, **facts)
            return Problem("tile-upside-down", text, (tile,))
    if declared > penalty:
        text = _("{declared} is {off} too high; the rack costs {penalty}.", off=declared - penalty, **facts)
    else:
        text = _("{declared} is {off} too low; the rack costs {penalty}.", off=penalty - declared, **facts)
    return joker_counted_as(NUMBERS) or Problem("wrong-total", text)
