"""A round as it was entered: each player's rack, what it costs, and whether the round can have happened."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from companion.rules.box import box_problems
from companion.rules.editions import DEALT, FEWEST_PLAYERS, MOST_SEATS, Edition
from companion.rules.language import _, ngettext
from companion.rules.problems import Problem, Problems, Refused, refuse
from companion.rules.tiles import Tile, Tiles

Ending = Literal["out", "blocked"]
MOST_POINTS = 100_000


@dataclass(frozen=True)
class WentOut:
    pass


@dataclass(frozen=True, slots=True)
class Held:
    tiles: Tiles


@dataclass(frozen=True, slots=True)
class Total:
    points: int


@dataclass(frozen=True)
class NotCounted:
    pass


@dataclass(frozen=True)
class NeverOpened:
    could_have: bool
    rack: Held | Total | NotCounted = NotCounted()  # counts where an edition has no such penalty


@dataclass(frozen=True)
class Away:
    pass


Rack = WentOut | Held | Total | NotCounted | NeverOpened | Away
WENT_OUT, NOT_COUNTED, AWAY = WentOut(), NotCounted(), Away()


def counted(rack: Rack) -> Rack:
    """The tiles or the total behind a never-opened penalty."""
    return rack.rack if isinstance(rack, NeverOpened) else rack


def tiles_on(rack: Rack) -> Tiles:
    """Those that are known."""
    return held.tiles if isinstance(held := counted(rack), Held) else ()


def is_fined(rack: Rack, edition: Edition) -> bool:
    return isinstance(rack, NeverOpened) and edition.unopened_unable > 0


def rack_cost(rack: Rack, edition: Edition) -> int | None:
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
    return [tile.number or edition.joker_penalty for tile in tiles]


def capped(cost: int, edition: Edition) -> int:
    return min(cost, edition.loss_cap or cost)


@dataclass(frozen=True, slots=True)
class Round:
    ending: Ending
    racks: tuple[Rack, ...]  # whoever joined later has none

    @property
    def seats(self) -> int:
        return len(self.racks)

    @property
    def present(self) -> list[int]:
        return [seat for seat, rack in enumerate(self.racks) if rack != AWAY]


@dataclass(frozen=True)
class PointsRound:
    """An imported round whose racks cannot be told from its signed points. None is a player who was away."""

    points: tuple[int | None, ...]
    winners: tuple[int, ...]

    @property
    def seats(self) -> int:
        return len(self.points)

    @property
    def present(self) -> list[int]:
        return [seat for seat, points in enumerate(self.points) if points is not None]


RoundEntry = Round | PointsRound


def seated(entry: RoundEntry, seats: int) -> RoundEntry:
    """The round with a place for each seat. Whoever joined later was away, and an empty place may have gone."""
    if entry.seats == seats:
        return entry
    places = max([seats, *(seat + 1 for seat in entry.present)])
    if isinstance(entry, PointsRound):
        return PointsRound((*entry.points, *[None] * places)[:places], entry.winners)
    return Round(entry.ending, (*entry.racks, *[AWAY] * places)[:places])


def round_values(entry: RoundEntry, edition: Edition) -> tuple[object, ...]:
    """Equal for two entries of one round, whether its racks were given as tiles or as totals."""
    entry = seated(entry, MOST_SEATS)
    if isinstance(entry, PointsRound):
        return "points", *entry.points
    return entry.ending, *(rack if rack == AWAY else rack_cost(rack, edition) for rack in entry.racks)


def is_redealt(ending: Ending, edition: Edition, one_round_game: bool) -> bool:
    """`one_round_game` says that the game was announced as this one round."""
    return ending == "blocked" and edition.blocked == "family" and not one_round_game


def needs_racks(ending: Ending, edition: Edition, one_round_game: bool) -> bool:
    return edition.racks_score if ending == "out" else not is_redealt(ending, edition, one_round_game)


def wrong_rack_count(seats: int) -> Problem:
    text = ngettext(
        "There must be one rack for the {count} player.",
        "There must be one rack for each of the {count} players.",
        seats,
    )
    return Problem("rack-count", text, field="racks")


def wrong_player_count(edition: Edition, count: int, field: str) -> Problem:
    facts = {"edition": edition.name, "low": FEWEST_PLAYERS, "high": edition.most_players, "count": count}
    if field == "racks" and count > edition.most_players:
        text = _(
            "{edition} is for {low} to {high} players, not {count}. "
            "Mark who sat this round out, or choose XP as the edition.",
            **facts,
        )
    else:
        text = _("{edition} is for {low} to {high} players, not {count}.", **facts)
    return Problem("player-count", text, field=field)


def round_problems(entry: RoundEntry, edition: Edition, seats: int, one_round_game: bool) -> Iterator[Problem]:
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
    return bool(entry.present) and (isinstance(entry, PointsRound) or not any(_ending_problems(entry)))


def nobody_went_out() -> Problem:
    return Problem("no-winner", _("Nobody went out. Choose who did, or record a blocked round."), field="ending")


def _ending_problems(entry: Round) -> Iterator[Problem]:
    empty = [f"racks.{seat}" for seat, rack in enumerate(entry.racks) if rack == WENT_OUT]
    if entry.ending == "blocked":
        text = _("In a blocked round everyone still holds tiles. An empty rack has gone out.")
        yield from (Problem("empty-in-blocked", text, field=field) for field in empty)
    elif not empty:
        yield nobody_went_out()
    elif len(empty) > 1:
        text = _("Only one player can go out. Enter this rack, or choose this player as the winner.")
        yield from (Problem("two-winners", text, field=field) for field in empty)


def _missing_racks(entry: Round, edition: Edition) -> Iterator[Problem]:
    for seat, rack in enumerate(entry.racks):
        if rack == AWAY or rack_cost(rack, edition) is not None:
            continue
        if isinstance(rack, NeverOpened):
            text = _("{edition} has no penalty for never opening. Count the rack’s tiles.", edition=edition.name)
            yield Problem("no-unopened-penalty", text, field=f"racks.{seat}")
        else:
            yield Problem("rack-missing", _("This rack is not counted yet."), field=f"racks.{seat}")


def _impossible_racks(entry: Round, edition: Edition) -> list[Problem]:
    box = edition.box.values(edition.joker_penalty)
    most_tiles = edition.tiles - DEALT * (len(entry.present) - 1)  # the deal and the whole pool
    most = sum(box[:most_tiles])
    problems, worth = Problems(), 0
    held: list[Tile] = []
    for seat, rack in enumerate(map(counted, entry.racks)):
        with problems.at(f"racks.{seat}"):
            if isinstance(rack, Total):
                if rack.points > most:
                    text = _("No rack in this game can add up to more than {most}.", most=most)
                    raise Refused(Problem("impossible-total", text))
                worth += rack.points
            elif isinstance(rack, Held):
                refuse(box_problems([*held, *rack.tiles], edition.box))
                if len(rack.tiles) > most_tiles:
                    text = _("No rack in this game can hold more than {most} tiles.", most=most_tiles)
                    raise Refused(Problem("impossible-rack", text))
                held += rack.tiles
    if worth + sum(tile_costs(held, edition)) > sum(box):
        text = _("Together these racks are worth more than the whole box, which is {most}.", most=sum(box))
        problems.append(Problem("impossible-racks", text, field="racks"))
    return problems
