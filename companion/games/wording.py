"""A game's racks, sums and changes in words. Nothing is stored in words, so each phone reads its own language."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from companion.games.changes import DeclaredOpening, SavedRound, Setup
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
    seated,
    tile_costs,
    tiles_on,
)
from companion.rules.scoring import RoundResult, ScoredRound
from companion.rules.tiles import Tiles


def figures(text: str) -> Markup:
    """A sum, which runs left to right in every language."""
    return Markup('<bdi dir="ltr">{}</bdi>').format(text)


def rack_in_words(rack: Rack) -> Text | Markup:
    match rack:
        case Held(tiles):
            return figures(" + ".join(str(tile.number or "J") for tile in tiles))
        case Total(points):
            return _("total {points}", points=points)
        case WentOut():
            return _("went out")
        case Away():
            return _("sat out")
        case NeverOpened(could_have):
            return _("never opened, though able to") if could_have else _("never opened")
    return _("not counted")


def entry_in_words(entry: RoundEntry, names: Sequence[str]) -> Markup:
    if isinstance(entry, PointsRound):
        held: list[object] = [
            _("sat out") if each is None else figures(f"{each:+}".replace("-", "−")) for each in entry.points
        ]
    else:
        held = [rack.points if isinstance(rack, Total) else rack_in_words(rack) for rack in entry.racks]
    parts: list[object] = [_("{name}: {rack}", name=name, rack=rack) for name, rack in zip(names, held, strict=False)]
    if not isinstance(entry, PointsRound) and entry.ending == "blocked":
        parts.insert(0, _("Blocked"))
    return Markup(" · ").join(parts)  # type: ignore[arg-type]


class Sum(NamedTuple):
    tiles: Tiles
    steps: list[object]


def sums_of(game: GameRecord, row: ScoredRound) -> list[Sum]:
    entry = seated(row.played.entry, len(game.names))
    if not isinstance(entry, Round):
        return [Sum((), [_("sat out")] if points is None else []) for points in entry.points]
    return [
        Sum(tiles_on(rack), list(_steps(rack, seat, row.result, game.rules))) for seat, rack in enumerate(entry.racks)
    ]


def _steps(rack: Rack, seat: int, result: RoundResult, rules: Edition) -> Iterator[object]:
    held = rack if is_fined(rack, rules) else counted(rack)
    yield _added(tile_costs(held.tiles, rules)) if isinstance(held, Held) else rack_in_words(held)
    cost, points = result.costs[seat] or 0, abs(result.points[seat] or 0)
    if seat in result.winners:
        yield from _winnings(result, rules)
    elif points:
        if result.excused:
            yield figures(f"{cost} − {result.excused} = {cost - result.excused}")
        if points < cost - result.excused:
            yield _("capped at {most}", most=rules.loss_cap)


def _winnings(result: RoundResult, rules: Edition) -> Iterator[object]:
    losses = [-points for points in result.points if points and points < 0]
    if losses and not rules.lowest_is_best:
        if len(result.winners) > 1:
            yield _("shares {sum}", sum=_added(losses))
        else:
            yield _("gets {sum}", sum=_added(losses))
    if rules.win_bonus:
        yield _("bonus of {bonus}", bonus=rules.win_bonus)


def _added(numbers: Sequence[int]) -> Markup:
    terms = " + ".join(map(str, numbers))
    return figures(f"{terms} = {sum(numbers)}" if len(numbers) > 1 else terms)


def describe(game: GameRecord, step: Step) -> list[Text]:
    """What the step did or, for Undo and Redo, what the step did that they walk over."""
    step = game.history.steps[step.original]
    change, before = step.change, step.before
    if step.number == 0:
        return [_("The game began.")]
    said = list(_setup_changes(game, before.setup, change.setup)) if before.setup and change.setup else []
    pairs = list(zip(before.rounds, change.rounds, strict=True))
    if len(pairs) == 1 and not said:
        said.append(_round_change(game, step, *pairs[0]))
    elif change.settles or any(old.removed or old.entry != new.entry or new.removed for old, new in pairs):
        said.insert(0, _("Rounds from two phones were put together."))
    return said + [_opening_change(opening) for opening in change.openings]


def _round_change(game: GameRecord, step: Step, old: SavedRound, new: SavedRound) -> Text:
    number, is_new = game.number_of(new), game.history.rounds[new.id].revisions[0].step == step.number
    # A redeal shares its number with the round that is dealt next, so that number would mislead.
    if (
        is_new != new.removed
        and isinstance(new.entry, Round)
        and is_redealt(new.entry.ending, game.rules, new.one_round_game)
    ):
        return _("A blocked deal was removed.") if new.removed else _("The round was blocked, and dealt again.")
    if is_new:
        return _("A round was set aside.") if new.removed else _("Round {number} was saved.", number=number)
    if new.removed:
        return _("Round {number} was removed.", number=number)
    if old.removed:
        return _("Round {number} was put back.", number=number)
    if old.entry == new.entry:
        return _("Round {number} got another date.", number=number)
    return _("Round {number} was corrected.", number=number)


def _opening_change(opening: DeclaredOpening) -> Text:
    if opening.removed:
        return _("An opening in round {number} was taken off the record.", number=opening.round)
    return _("An opening in round {number} was put on the record.", number=opening.round)


def _setup_changes(game: GameRecord, old: Setup, new: Setup) -> Iterator[Text]:
    if new.edition != old.edition:
        yield _("The edition was changed to {edition}.", edition=new.edition.name)
    if new.house_rules != old.house_rules:
        yield _("The house rules were changed.")
    if (new.rounds, new.target) != (old.rounds, old.target) or new.at_least < old.at_least:
        yield _("The length was changed.")
    elif new.at_least > old.at_least:
        yield _("The game was made longer.")
    if new.ended != old.ended:
        yield _("The game was ended.") if new.ended else _("The game was reopened.")
    if new.starter != old.starter:
        yield _("The first starter was changed to {name}.", name=game.names_in(new)[new.starter])
    if (new.date, new.title, new.note) != (old.date, old.title, old.note):
        yield _("The date, title or note was changed.")
    yield from _seat_changes(game, old, new)


def _seat_changes(game: GameRecord, old: Setup, new: Setup) -> Iterator[Text]:
    for was, seat in zip_longest(old.seats, new.seats):
        if seat is None or (was and seat.left and not was.left):
            yield _("{name} left the game.", name=game.people[was.person])
        elif was is None or (was.left and not seat.left):
            yield _("{name} joined the game.", name=game.people[seat.person])
        elif was.person != seat.person:
            yield _("The seat of {was} went to {name}.", was=game.people[was.person], name=game.people[seat.person])
        elif was != seat:
            yield _("What {name} carried over was changed.", name=game.people[seat.person])


def names_at(game: GameRecord, seats: Iterable[int]) -> Listed:
    return all_of(game.names[seat] for seat in seats)


def rules_line(rules: Edition) -> Text:
    if rules.ranks_by_wins and "ranking" in rules.house:
        return _("Most rounds won · {edition} · joker {cost}", edition=rules.name, cost=rules.joker_penalty)
    if rules.lowest_is_best:
        return _("Lowest wins · {edition} · joker {cost}", edition=rules.name, cost=rules.joker_penalty)
    if rules.house:
        return _("{edition} · joker {cost} · house rules", edition=rules.name, cost=rules.joker_penalty)
    return _("{edition} · joker {cost}", edition=rules.name, cost=rules.joker_penalty)


def file_name(game: GameRecord) -> str:
    return f"{game.setup.date} {game.title or ' '.join(game.names)}"
