"""A game's racks, sums and changes in words. Nothing is stored in words, so each phone reads its own language."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from companion.games.changes import DeclaredOpening, Setup
from companion.games.game import GameRecord
from companion.games.history import Step
from companion.rules.editions import Edition
from companion.rules.language import Listed, Text, _, all_of
from companion.rules.rounds import (
    Away,
    Held,
    NeverOpened,
    PointsRound,
    Rack,
    Round,
    RoundEntry,
    Total,
    WentOut,
    counted,
    is_fined,
    is_redealt,
    round_values,
    seated,
    tile_costs,
    tiles_on,
)
from companion.rules.scoring import RoundResult, ScoredRound
from companion.rules.tiles import Tiles


def figures(text: str) -> Markup:
    """Returns a sum as markup that runs left to right in every language."""
    return Markup('<bdi dir="ltr">{}</bdi>').format(text)


def rack_in_words(rack: Rack) -> Text | Markup:
    match rack:
        case Held(tiles):
            return figures(_tiles_added(tiles))
        case Total(points):
            return _("{points} on the rack", points=points)
        case WentOut():
            return _("went out")
        case Away():
            return _("sat out")
        case NeverOpened(could_have=True):
            return _("could have opened, but did not")
        case NeverOpened():
            return _("never opened")
    return _("not counted")


def _tiles_added(tiles: Tiles) -> str:
    return " + ".join(str(tile.number or "J") for tile in tiles)


def entry_in_words(entry: RoundEntry, names: Sequence[str]) -> Markup:
    """Returns a round on one line, such as "Ana: went out · Ben: 7 + 9 + J"."""
    parts: list[object] = []
    if isinstance(entry, Round) and entry.ending == "blocked":
        parts.append(_("Blocked"))
    for seat, name in enumerate(names[: entry.seats]):
        parts.append(_("{name}: {value}", name=name, value=_seat_in_words(entry, seat)))
    return Markup(" · ").join(parts)  # type: ignore[arg-type]


def _seat_in_words(entry: RoundEntry, seat: int) -> object:
    if isinstance(entry, Round):
        rack = entry.racks[seat]
        return rack.points if isinstance(rack, Total) else rack_in_words(rack)
    points = entry.points[seat]
    if points is None:
        return _("sat out")
    return figures(f"{points:+}".replace("-", "−"))


class ComparedRack(NamedTuple):
    name: str
    words: object
    differs: bool


def compared_racks(game: GameRecord, entry: RoundEntry, other: RoundEntry) -> Iterator[ComparedRack]:
    """Yields each rack of a round with its total, and whether another count of that round differs there."""
    _ending, *costs = round_values(entry, game.rules)
    _ending, *other_costs = round_values(other, game.rules)
    for seat, name in enumerate(game.names[: entry.seats]):
        words = _seat_in_words(entry, seat)
        rack = entry.racks[seat] if isinstance(entry, Round) else None
        if isinstance(rack, Held) and _tiles_added(rack.tiles) != str(costs[seat]):
            words = figures(f"{_tiles_added(rack.tiles)} = {costs[seat]}")
        yield ComparedRack(name, words, differs=costs[seat] != other_costs[seat])


class Sum(NamedTuple):
    """How one player's points in a round came about."""

    tiles: Tiles
    steps: list[object]


def sums_of(game: GameRecord, row: ScoredRound) -> list[Sum]:
    """Returns the round's arithmetic, seat by seat."""
    entry = seated(row.played.entry, len(game.names))
    if isinstance(entry, PointsRound):
        return [Sum((), [_("sat out")] if points is None else []) for points in entry.points]
    sums = []
    for seat, rack in enumerate(entry.racks):
        sums.append(Sum(tiles_on(rack), list(_steps(rack, seat, row.result, game.rules))))
    return sums


def _steps(rack: Rack, seat: int, result: RoundResult, rules: Edition) -> Iterator[object]:
    if not is_fined(rack, rules):
        rack = counted(rack)
    if isinstance(rack, Held):
        yield _added(tile_costs(rack.tiles, rules))
    else:
        yield rack_in_words(rack)

    cost = result.costs[seat] or 0
    points = abs(result.points[seat] or 0)
    if seat in result.winners:
        yield from _winnings(result, rules)
    elif points:
        if result.excused:
            yield figures(f"{cost} − {result.excused} = {cost - result.excused}")
        if points < cost - result.excused:
            yield _("limited to {most}", most=rules.loss_cap)


def _winnings(result: RoundResult, rules: Edition) -> Iterator[object]:
    losses = [-points for points in result.points if points and points < 0]
    if losses and not rules.lowest_is_best:
        if len(result.winners) > 1:
            yield _("gets part of {sum}", sum=_added(losses))
        else:
            yield _("gets {sum}", sum=_added(losses))
    if rules.win_bonus:
        yield _("bonus of {bonus}", bonus=rules.win_bonus)


def _added(numbers: Sequence[int]) -> Markup:
    text = " + ".join(map(str, numbers))
    if len(numbers) > 1:
        text += f" = {sum(numbers)}"
    return figures(text)


def describe(game: GameRecord, step: Step) -> list[Text]:
    """Returns sentences that say what the step did. For Undo and Redo, they are about the step that was undone."""
    step = game.history.steps[step.original]
    change = step.change
    if step.number == 0:
        return [_("The game was started.")]
    if not change.setup and not change.rounds:
        return [_opening_change(opening) for opening in change.openings]

    said: list[Text] = []
    if step.before.setup and change.setup:
        said += _setup_changes(game, step.before.setup, change.setup)
    if len(change.rounds) == 1 and not said:
        return [_round_change(game, step)]
    pairs = zip(step.before.rounds, change.rounds, strict=True)
    if change.settles or any(old.removed or new.removed or old.entry != new.entry for old, new in pairs):
        said.insert(0, _("Rounds from two phones were put together."))
    return said


def _round_change(game: GameRecord, step: Step) -> Text:
    old = step.before.rounds[0]
    new = step.change.rounds[0]
    number = step.round_numbers[0]
    is_new = game.history.rounds[new.id].revisions[0].step == step.number
    # A deal that is played again shares its number with the next one, so the number would mislead.
    dealt_again = isinstance(new.entry, Round) and is_redealt(new.entry.ending, game.rules, new.one_round_game)
    if is_new and new.removed:
        return _("A round was kept, but not counted.")
    if is_new and dealt_again:
        return _("The round was blocked, and dealt again.")
    if is_new:
        return _("Round {number} was saved.", number=number)
    if new.removed and dealt_again:
        return _("A blocked round was removed.")
    if new.removed:
        return _("Round {number} was removed.", number=number)
    if old.removed:
        return _("Round {number} was restored.", number=number)
    if old.entry == new.entry:
        return _("The date of round {number} was changed.", number=number)
    return _("Round {number} was corrected.", number=number)


def _opening_change(opening: DeclaredOpening) -> Text:
    if opening.removed:
        return _("An opening in round {number} was removed.", number=opening.round)
    return _("An opening in round {number} was saved.", number=opening.round)


def _setup_changes(game: GameRecord, old: Setup, new: Setup) -> Iterator[Text]:
    if new.edition != old.edition:
        yield _("The edition was changed to {edition}.", edition=new.edition.name)
    if new.house_rules != old.house_rules:
        yield _("The house rules were changed.")
    if (new.rounds, new.target) != (old.rounds, old.target) or new.at_least < old.at_least:
        yield _("The length of the game was changed.")
    elif new.at_least > old.at_least:
        yield _("The game was made longer.")
    if new.ended != old.ended:
        yield _("The game was ended.") if new.ended else _("The game was reopened.")
    if new.starter != old.starter:
        yield _("{name} now starts the first round.", name=game.names_in(new)[new.starter])
    if (new.date, new.title, new.note) != (old.date, old.title, old.note):
        yield _("The date, title or note was changed.")
    yield from _seat_changes(game, old, new)


def _seat_changes(game: GameRecord, old: Setup, new: Setup) -> Iterator[Text]:
    for was, now in zip_longest(old.seats, new.seats):
        if now is None or (was and now.left and not was.left):
            yield _("{name} left the game.", name=game.people[was.person])
        elif was is None or (was.left and not now.left):
            yield _("{name} joined the game.", name=game.people[now.person])
        elif was.person != now.person:
            yield _(
                "{was} was replaced by {name} in this game.", was=game.people[was.person], name=game.people[now.person]
            )
        elif was != now:
            yield _("The score that {name} carried over was changed.", name=game.people[now.person])


def names_at(game: GameRecord, seats: Iterable[int]) -> Listed:
    return all_of(game.names[seat] for seat in seats)


def rules_line(rules: Edition) -> Text:
    """Returns the few words that name a game's rules in a heading."""
    if rules.ranks_by_wins and "ranking" in rules.house:
        return _("Most rounds won · {edition} · joker costs {cost}", edition=rules.name, cost=rules.joker_penalty)
    if rules.lowest_is_best:
        return _("Lowest total wins · {edition} · joker costs {cost}", edition=rules.name, cost=rules.joker_penalty)
    if rules.house:
        return _("{edition} · joker costs {cost} · house rules", edition=rules.name, cost=rules.joker_penalty)
    return _("{edition} · joker costs {cost}", edition=rules.name, cost=rules.joker_penalty)


def file_name(game: GameRecord) -> str:
    return f"{game.setup.date} {game.title or ' '.join(game.names)}"
