"""A round as it was entered: each player's rack, what it costs, and whether the round can have happened.

A round ends with a player going *out*, or is *blocked*. A `Rack` is what is known of one seat at that moment. A *seat*
is a player's position in the game, from 0. In a *one-round game*, one that was announced as a single round, a blocked
round is never dealt again.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from companion.rules.editions import DEALT, FEWEST_PLAYERS, MOST_SEATS, Edition
from companion.rules.language import _, ngettext
from companion.rules.problems import Problem
from companion.rules.sets import box_problems
from companion.rules.tiles import Tile, Tiles

Ending = Literal["out", "blocked"]
MOST_POINTS = 100_000


@dataclass(frozen=True)
class WentOut:
    """The empty rack of the player who went out."""


@dataclass(frozen=True, slots=True)
class Held:
    """A rack that was entered tile by tile."""

    tiles: Tiles


@dataclass(frozen=True, slots=True)
class Total:
    """A rack that was entered as its sum."""

    points: int


@dataclass(frozen=True)
class NotCounted:
    """A rack that was not entered."""


@dataclass(frozen=True)
class NeverOpened:
    """The rack of a player who never opened, which some editions replace with a fine."""

    could_have: bool
    rack: Held | Total | NotCounted = NotCounted()  # counts in an edition without that fine


@dataclass(frozen=True)
class Away:
    """The seat of a player who did not play this round."""


Rack = WentOut | Held | Total | NotCounted | NeverOpened | Away
WENT_OUT = WentOut()
NOT_COUNTED = NotCounted()
AWAY = Away()


def counted(rack: Rack) -> Rack:
    """Returns the rack itself or, for a player who never opened, the tiles or total that were entered."""
    return rack.rack if isinstance(rack, NeverOpened) else rack


def tiles_on(rack: Rack) -> Tiles:
    """Returns the rack's tiles, or () if they were not entered."""
    rack = counted(rack)
    return rack.tiles if isinstance(rack, Held) else ()


def is_fined(rack: Rack, edition: Edition) -> bool:
    """Returns whether a fine for never opening takes the rack's place."""
    return isinstance(rack, NeverOpened) and edition.unopened_unable > 0


def rack_cost(rack: Rack, edition: Edition) -> int | None:
    """Returns what the rack is worth before any cap, or None if it was not counted or its player was away."""
    match rack:
        case Held(tiles):
            return sum(tile_costs(tiles, edition))
        case Total(points):
            return points
        case WentOut():
            return 0
        case NeverOpened(could_have) if is_fined(rack, edition):
            return edition.unopened_declined if could_have else edition.unopened_unable
        case NeverOpened():
            return rack_cost(rack.rack, edition)
    return None


def tile_costs(tiles: Iterable[Tile], edition: Edition) -> list[int]:
    """Returns what each tile costs on a rack."""
    return [tile.number or edition.joker_penalty for tile in tiles]


def capped(cost: int, edition: Edition) -> int:
    """Returns the cost, or the most that one rack can cost if that is less."""
    return min(cost, edition.loss_cap or cost)


@dataclass(frozen=True, slots=True)
class Round:
    """How a round ended, and the rack of each seat."""

    ending: Ending
    racks: tuple[Rack, ...]  # whoever joined later has none

    @property
    def seats(self) -> int:
        return len(self.racks)

    @property
    def present(self) -> list[int]:
        """The seats that played."""
        return [seat for seat, rack in enumerate(self.racks) if rack != AWAY]


@dataclass(frozen=True)
class PointsRound:
    """An imported round of which only the signed points are known, and not the racks."""

    points: tuple[int | None, ...]  # None for whoever was away
    winners: tuple[int, ...]

    @property
    def seats(self) -> int:
        return len(self.points)

    @property
    def present(self) -> list[int]:
        """The seats that played."""
        return [seat for seat, points in enumerate(self.points) if points is not None]


RoundEntry = Round | PointsRound


def seated(entry: RoundEntry, seats: int) -> RoundEntry:
    """Returns the round with this many seats. Added seats were away, and a seat that played is never cut off."""
    if entry.seats == seats:
        return entry
    seats = max(seats, max(entry.present, default=-1) + 1)
    added = seats - entry.seats
    if isinstance(entry, PointsRound):
        return PointsRound(entry.points[:seats] + (None,) * added, entry.winners)
    return Round(entry.ending, entry.racks[:seats] + (AWAY,) * added)


def round_values(entry: RoundEntry, edition: Edition) -> tuple[object, ...]:
    """Returns the ending and each rack's cost, which are the same whether racks were entered as tiles or as totals."""
    entry = seated(entry, MOST_SEATS)
    if isinstance(entry, PointsRound):
        return "points", *entry.points
    costs = [AWAY if rack == AWAY else rack_cost(rack, edition) for rack in entry.racks]
    return entry.ending, *costs


def is_redealt(ending: Ending, edition: Edition, one_round_game: bool) -> bool:
    """Returns whether such a round is dealt again, and does not count."""
    return ending == "blocked" and edition.blocked == "family" and not one_round_game


def needs_racks(ending: Ending, edition: Edition, one_round_game: bool) -> bool:
    """Returns whether every rack must be counted to score such a round."""
    if ending == "out":
        return edition.racks_score
    return not is_redealt(ending, edition, one_round_game)


def wrong_rack_count(seats: int) -> Problem:
    text = ngettext(
        "There must be one rack for the {count} player.",
        "There must be one rack for each of the {count} players.",
        seats,
    )
    return Problem("rack-count", text, field="racks")


def wrong_player_count(edition: Edition, count: int, field: str) -> Problem:
    """Returns the problem of too few or too many players, in a round if the field is "racks" and else in a game."""
    facts = {"edition": edition.name, "low": FEWEST_PLAYERS, "high": edition.most_players, "count": count}
    if field == "racks" and count > edition.most_players:
        text = _("{edition} is for {low} to {high} players, not {count}. Mark who sat this round out.", **facts)
    else:
        text = _("{edition} is for {low} to {high} players, not {count}.", **facts)
    return Problem("player-count", text, field=field)


def round_problems(entry: RoundEntry, edition: Edition, seats: int, one_round_game: bool) -> Iterator[Problem]:
    """Yields each reason why the round cannot have happened in a game with this many seats."""
    present = entry.present
    if any(seat >= seats for seat in present):
        yield wrong_rack_count(seats)
    elif not FEWEST_PLAYERS <= len(present) <= edition.most_players:
        yield wrong_player_count(edition, len(present), "racks")
    elif isinstance(entry, Round):
        yield from _ending_problems(entry)
        if needs_racks(entry.ending, edition, one_round_game):
            yield from _missing_racks(entry, edition)
        yield from _impossible_racks(entry, edition.for_players(len(present)))


def can_be_scored(entry: RoundEntry) -> bool:
    """Returns whether the round has players and a clear ending, which is the least that `score_round` needs."""
    if isinstance(entry, Round) and any(_ending_problems(entry)):
        return False
    return bool(entry.present)


def nobody_went_out() -> Problem:
    return Problem(
        "no-winner",
        _("Nobody is marked as the winner. Choose who went out, or choose that the round is blocked."),
        field="ending",
    )


def _ending_problems(entry: Round) -> Iterator[Problem]:
    empty = [f"racks.{seat}" for seat, rack in enumerate(entry.racks) if rack == WENT_OUT]
    if entry.ending == "blocked":
        text = _("In a blocked round, everyone still has tiles. A player with no tiles left has gone out.")
        for field in empty:
            yield Problem("empty-in-blocked", text, field=field)
    elif not empty:
        yield nobody_went_out()
    elif len(empty) > 1:
        text = _("Only one player can go out. Enter this player’s tiles, or choose this player as the winner.")
        for field in empty:
            yield Problem("two-winners", text, field=field)


def _missing_racks(entry: Round, edition: Edition) -> Iterator[Problem]:
    for seat, rack in enumerate(entry.racks):
        if rack == AWAY or rack_cost(rack, edition) is not None:
            continue
        if isinstance(rack, NeverOpened):
            text = _("{edition} has no penalty for never opening. Enter the tiles that are left.", edition=edition.name)
            yield Problem("no-unopened-penalty", text, field=f"racks.{seat}")
        else:
            yield Problem("rack-missing", _("Enter what this player has left."), field=f"racks.{seat}")


def _impossible_racks(entry: Round, edition: Edition) -> Iterator[Problem]:
    """Yields a problem for each rack that the box cannot supply, and one if it cannot supply the others together."""
    box = edition.box.values(edition.joker_penalty)
    most_tiles = edition.tiles - DEALT * (len(entry.present) - 1)  # a player's own deal and the whole pool
    most_points = sum(box[:most_tiles])
    totals = 0
    held: Tiles = ()
    for seat, rack in enumerate(map(counted, entry.racks)):
        field = f"racks.{seat}"
        if isinstance(rack, Total):
            if rack.points > most_points:
                text = _("In this game, the tiles on one rack cannot add up to more than {most}.", most=most_points)
                yield Problem("impossible-total", text, field=field)
            else:
                totals += rack.points
        elif isinstance(rack, Held):
            too_many_copies = box_problems(held + rack.tiles, edition.box)
            if too_many_copies:
                yield from (problem.within(field) for problem in too_many_copies)
            elif len(rack.tiles) > most_tiles:
                text = _("In this game, one player cannot have more than {most} tiles.", most=most_tiles)
                yield Problem("impossible-rack", text, field=field)
            else:
                held += rack.tiles
    if totals + sum(tile_costs(held, edition)) > sum(box):
        text = _("These points add up to more than all the tiles in the box, which are worth {most}.", most=sum(box))
        yield Problem("impossible-racks", text, field="racks")
