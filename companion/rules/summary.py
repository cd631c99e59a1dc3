"""A rule summary: an edition's statements in reading order, with legal and illegal examples.

The examples' verdicts and points come from the checks and the scoring themselves, so they follow the house rules.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from companion.rules.checks import check_opening, check_turn, turn_kind
from companion.rules.editions import Edition, Statement
from companion.rules.language import Text, _
from companion.rules.notation import parse_sets, parse_tiles
from companion.rules.rounds import WENT_OUT, Held, Round, Total
from companion.rules.scoring import RoundResult, score_round
from companion.rules.sets import TileSet, lay_out, lay_out_all, set_problems
from companion.rules.statements import blocked_statements, scoring_statements, statements
from companion.rules.tiles import Tiles

# By the code of the first problem, or the key of the move.
_CAPTIONS = {
    "13-joined-to-1": _("a 1 after a 13"),
    "repeated-colour": _("the same colour twice"),
    "too-short": _("leaves a set too short"),
    "joker-taken": _("the joker left the table"),
    "split-too-small": _("too short to split"),
    "split": _("a split, leaving a pair"),
}

_TURN_TOPICS = "turn add split pair draw choice unlock first-set time timeout penalty illegal"
_SETS = ("r4 r5 r6", "k12 k13 k1", "r8 b8 k8", "r8 r8 b8")
_JOKER_TURNS = (("r4 j r6 / k9 k10 k11", "r5", "r4 r5 r6 / k9 k10 k11 j"), ("r4 j r6", "r5", "r4 r5 r6"))
_WENT_OUT = Round("out", (WENT_OUT, Held(parse_tiles("7 9 j")), Held(parse_tiles("3 3 12"))))
_BLOCKED = Round("blocked", (Total(15), Total(8), Total(22)))


@dataclass(frozen=True)
class Example:
    """A picture of some sets, with a tick or a cross. A turn also shows the table before and the tiles played."""

    kind: Literal["set", "opening", "turn"]
    legal: bool
    caption: Text
    sets: tuple[TileSet, ...]
    before: tuple[TileSet, ...] = ()
    played: Tiles = ()


def set_example(text: str, edition: Edition) -> Example:
    tiles = lay_out(parse_tiles(text), edition)
    problems = set_problems([tiles], edition, "sets")
    if problems:
        caption = _CAPTIONS[problems[0].code]
    elif len({tile.colour for tile in tiles}) == 1:
        caption = _("a run")
    else:
        caption = _("a group")
    return Example("set", not problems, caption, (tiles,))


def opening_examples(edition: Edition) -> tuple[Example, ...]:
    """Returns the lowest opening that is enough and, if there is one, the highest that falls short."""
    # The candidates are a red run beside none to five high groups, which covers every minimum that can be set.
    groups = [f"b{number} k{number} o{number}" for number in range(13, 8, -1)]
    candidates = ["r9 b9 k9"]
    for count in range(len(groups) + 1):
        for first in range(1, 12):
            candidates.append(" / ".join([*groups[:count], f"r{first} r{first + 1} r{first + 2}"]))
    openings = [check_opening(parse_sets(text), edition) for text in candidates]

    enough = min((each for each in openings if each.legal), key=lambda each: each.points)
    examples = [Example("opening", True, _("{points} points", points=enough.points), enough.sets)]
    short = max((each for each in openings if not each.legal), key=lambda each: each.points, default=None)
    if short:
        caption = _(
            "{points} points: {short} too few", points=short.points, short=edition.opening_points - short.points
        )
        examples.append(Example("opening", False, caption, short.sets))
    return tuple(examples)


def turn_example(before: str, played: str, after: str, edition: Edition) -> Example:
    old = lay_out_all(parse_sets(before), edition)
    from_rack = parse_tiles(played)
    turn = check_turn(old, from_rack, parse_sets(after), edition)
    reason = turn.problems[0].code if turn.problems else turn.move
    caption = _CAPTIONS.get(reason or "", _("every tile is in a set"))
    return Example("turn", turn.legal, caption, turn.sets, old, from_rack)


@dataclass(frozen=True)
class Section:
    title: Text
    statements: tuple[Statement, ...]
    examples: tuple[Example, ...]
    worked: tuple[Round, RoundResult] | None  # a round, and how it is scored


@dataclass(frozen=True)
class Summary:
    sections: tuple[Section, ...]
    errors: tuple[Text, ...]  # that players often make


@lru_cache(maxsize=64)
def summarise(edition: Edition) -> Summary:
    """Returns the edition's summary. A section with no statements, such as RUNO's opening, is left out."""
    by_topic = statements(edition)
    sections = []

    def add(title: Text, topics: Iterable[str], examples: Iterable[Example] = (), entry: Round | None = None) -> None:
        found = tuple(by_topic[topic] for topic in topics if topic in by_topic)
        worked = None
        if entry:
            result = score_round(entry, edition, entry.seats)
            if not result.redealt:
                worked = entry, result
        if found:
            sections.append(Section(title, found, tuple(examples), worked))

    add(_("Set-up"), ["box", "deal", "starter"])
    add(_("Sets"), ["run", "group"], [set_example(text, edition) for text in _SETS])
    add(_("Opening"), ["opening", "opening-turn"], opening_examples(edition))
    add(_("Your turn"), _TURN_TOPICS.split(), [turn_example(*turn, edition) for turn in turn_kind(edition).examples])
    add(_("Jokers"), ["joker"], [turn_example(*turn, edition) for turn in _JOKER_TURNS])
    add(_("Scoring"), scoring_statements(edition), entry=_WENT_OUT)
    add(_("Blocked round"), blocked_statements(edition), entry=_BLOCKED)
    return Summary(tuple(sections), _frequent_errors(edition))


def _frequent_errors(edition: Edition) -> tuple[Text, ...]:
    errors = [
        turn_kind(edition).frequent_error,
        _("Adding a tile to a run after 13, 1.") if edition.wrap else _("Accepting the run 12, 13, 1."),
        _("Accepting a group with the same colour twice."),
        _("Putting a freed joker on your rack."),
        _("Taking a tile from a set and leaving only two."),
    ]
    if not edition.drawn_tile_playable:
        errors.append(_("Playing a tile in the same turn that you drew it."))
    if edition.racks_score:
        wrong = 25 if edition.joker_penalty == 30 else 30
        errors.append(_("Counting a joker as {wrong}. Here it costs {cost}.", wrong=wrong, cost=edition.joker_penalty))
    return tuple(errors)
