"""Reads the Rummikub plays in an export of the app BG Stats, as games with final totals."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import permutations

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from companion.exchange.proposal import FileGame, LeftOut, first_few
from companion.games.starting import seat_count_problems
from companion.rules.language import Text, _, ngettext, quoted
from companion.rules.names import same_names
from companion.rules.problems import Problem, Refused, refuse

RUMMIKUB = 811  # at BoardGameGeek
_SUM = re.compile(r"[-+]?\d{1,6}(?:[-+]\d{1,5}){0,80}")  # the app keeps a score as it was typed: 12+30-5


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)


class _Player(_Part):
    id: int
    name: str = ""
    is_anonymous: bool = False


class _Game(_Part):
    id: int
    bgg_id: int | None = None
    highest_wins: bool = True


class _Score(_Part):
    player_ref_id: int | None = None
    score: str | None = None
    winner: bool = False
    rank: int | None = None
    seat_order: int | None = None


class _Play(_Part):
    uuid: str | None = None
    game_ref_id: int
    play_date: datetime.datetime
    ignored: bool = False
    uses_teams: bool = False
    player_scores: list[_Score] = Field(default_factory=list)


class _Export(_Part):
    players: list[_Player]
    games: list[_Game]
    plays: list[_Play]


def read_bg_stats(data: bytes) -> tuple[list[FileGame], list[LeftOut]]:
    """Returns the games, oldest first, and what is left out. Refuses a file with no play that can count."""
    try:
        export = _Export.model_validate_json(data)
    except ValidationError:
        raise Refused(Problem("not-bg-stats", _("This file is not a complete export from BG Stats."))) from None
    players: dict[int | None, _Player] = {player.id: player for player in export.players}
    highest_wins = {game.id: game.highest_wins for game in export.games if game.bgg_id == RUMMIKUB}
    plays = [play for play in export.plays if play.game_ref_id in highest_wins]
    if not plays:
        text = _("This BG Stats file has no games of Rummikub (number {id} at BoardGameGeek).", id=RUMMIKUB)
        raise Refused(Problem("other-game", text))

    games = []
    notes = []
    for play in sorted(plays, key=lambda play: play.play_date.replace(tzinfo=None)):
        date = play.play_date.date()
        try:
            game, note = _game(play, players, highest_wins[play.game_ref_id])
        except Refused as refused:
            fault = refused.problems[0]
            notes.append(Problem(fault.code, _("The game of {date} is left out. {why}", date=date, why=fault.text)))
            continue
        games.append(game)
        if note:
            notes.append(Problem("winner-only", note))
    if not games:
        refuse(first_few(notes))
    left_out = [LeftOut(note.text) for note in notes]
    if others := len(export.plays) - len(plays):
        text = ngettext(
            "{count} game is left out because it is not Rummikub.",
            "{count} games are left out because they are not Rummikub.",
            others,
        )
        left_out.append(LeftOut(text))
    return games, left_out


def _game(play: _Play, players: Mapping[int | None, _Player], highest_wins: bool) -> tuple[FileGame, Text | None]:
    """Returns the game, and a note if it cannot keep all that the play says. Refuses a play that cannot count."""
    if play.ignored:
        raise Refused(Problem("ignored-play", _("In BG Stats, this game is marked to be ignored.")))
    if play.uses_teams:
        raise Refused(Problem("team-play", _("This game was played in teams.")))
    seats = sorted(play.player_scores, key=lambda seat: seat.seat_order or 0)
    names = []
    for number, seat in enumerate(seats, 1):
        player = players.get(seat.player_ref_id)
        if player and player.name.strip() and not player.is_anonymous:
            names.append(player.name.strip())
        else:  # the app has one player for all guests, who are different people
            names.append(f"? {play.play_date:%Y-%m-%d %H:%M} ({number})")
    refuse([*seat_count_problems(len(names)), *same_names(names)])

    by_name = dict(zip(names, seats, strict=True))
    totals = {name: _total(seat.score) for name, seat in by_name.items() if seat.score and seat.score.strip()}
    winners = [name for name, seat in by_name.items() if seat.winner]
    winners = winners or [name for name, seat in by_name.items() if seat.rank == 1]
    ranks = {name: seat.rank for name, seat in by_name.items() if seat.rank}
    date = play.play_date.date()
    note = None
    if len(totals) < len(names):
        if totals or ranks:
            note = _("A score is missing from the game of {date}, so only its winner is kept.", date=date)
        totals = {}
    if not any(totals.values()) and not winners:
        raise Refused(Problem("no-result", _("A score is missing, and no winner is marked.")))

    # The ranks go before the app's setting for the game, and so does a winner who was marked by hand.
    ways = ["signed", "penalties"] if highest_wins else ["penalties", "signed"]
    ways.sort(key=lambda way: not _agree(ranks, totals, way))
    if not note and not _agree(ranks, totals, ways[0]):
        note = _(
            "In the game of {date}, the places do not match the scores. The winner is kept, and the other "
            "places follow the scores.",
            date=date,
        )
    game = FileGame(names=names, date=date, totals=totals, uid=play.uuid or "")
    for way in ways if any(totals.values()) else ():
        best = max(totals.values()) if way == "signed" else min(totals.values())
        if not winners or winners == [name for name in names if totals[name] == best]:
            return replace(game, house_rules={"scoring": way, "ranking": "total"}), note
    return replace(game, wins=dict.fromkeys(winners, 1), house_rules={"scoring": ways[0], "ranking": "wins"}), note


def _agree(ranks: Mapping[str, int], totals: Mapping[str, int], scoring: str) -> bool:
    """Whether the scores put everyone after the winner in the order of their ranks."""
    sign = 1 if scoring == "signed" else -1
    for one, other in permutations(ranks, 2):
        if 1 < ranks[one] < ranks[other] and sign * totals.get(one, 0) <= sign * totals.get(other, 0):
            return False
    return True


def _total(score: str) -> int:
    typed = re.sub(r"\s|\.0+$", "", score).replace("−", "-")
    if not _SUM.fullmatch(typed):
        raise Refused(Problem("not-a-score", _("“{cell}” is not a whole number of points.", cell=quoted(score))))
    return sum(map(int, re.findall(r"[-+]?\d+", typed)))
