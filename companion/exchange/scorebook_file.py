"""Writes and reads a whole scorebook as one JSON file. It holds no links: an import gets new ones."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, islice, pairwise
from typing import IO, Annotated, Any, NamedTuple

import ijson
from pydantic import BaseModel, Field
from pydantic_core import to_json

from companion.clubs.club_file import PackedClub, Uid, pack_club
from companion.exchange.importing import FileContents
from companion.games.at_table import table_problems
from companion.games.changes import Change
from companion.games.checks import can_be_replayed, game_problems
from companion.games.game import GAME_TOO_LARGE, MOST_CHANGES, GameRecord
from companion.games.history import replay
from companion.games.store import LARGEST_GAME, LARGEST_SCOREBOOK, MOST_GAMES, SCOREBOOK_FULL, stored_games
from companion.rules.language import _
from companion.rules.problems import Problem, Refused, TooLarge, refuse
from companion.rules.timer import MOST_TAPS, Action, Tap
from companion.scorebook.players import current_names
from companion.scorebook.saved_rules import NamedRules, list_saved_rules
from companion.storage import values
from companion.storage.database import reading
from companion.storage.old_formats import mend_changes, series_of, told_apart, upgraded

FORMAT = "tile-companion-scorebook"
VERSION = 3
LARGEST_FILE = LARGEST_SCOREBOOK + 50_000_000  # beside the changes, it holds names, clocks and saved rules
DEEPEST = 20  # looking for a path takes memory by the square of the nesting

NOT_A_SCOREBOOK = Problem("not-a-scorebook", _("This is not a complete scorebook file from Tile Companion."))

FormerNames = Annotated[dict[values.Title, values.Name], Field(max_length=MOST_GAMES)]


class PackedTap(NamedTuple):
    action: Action
    at: values.Moment
    seats: tuple[values.SeatNumber, ...]
    rounds_before: values.Count = 0


class GameJson(BaseModel):
    uid: Uid
    series: Uid
    people: list[values.Name]
    in_statistics: values.Flag
    deleted: values.Flag
    changes: Annotated[list[Change], Field(min_length=1, max_length=MOST_CHANGES)]
    taps: Annotated[list[PackedTap], Field(max_length=MOST_TAPS)]


def write_scorebook(scorebook_id: int, file: IO[bytes]) -> None:
    """Writes a few games at a time, with their changes as they are stored."""
    with reading():
        head: dict[str, object] = {"format": FORMAT, "version": VERSION, "saved_rules": list_saved_rules(scorebook_id)}
        if former_names := current_names(scorebook_id):
            head["former_names"] = former_names
        if club := pack_club(scorebook_id):
            head["club"] = club
        file.write(to_json(head)[:-1] + b',"games":[')
        for number, (about, changes) in enumerate(stored_games(scorebook_id)):
            file.write(b",\n" if number else b"\n")
            file.write(to_json(about)[:-1] + f',"changes":[{",".join(changes)}]}}'.encode())
        file.write(b"]}")


def read_scorebook(file: IO[bytes]) -> FileContents:
    """Refuses a file that is no scorebook, or too new or too large. Its games are read as they are asked for."""
    if _depth(file) > DEEPEST or _value_at(file, "format") != FORMAT:
        raise Refused(NOT_A_SCOREBOOK)
    version = values.decode(values.Count, _value_at(file, "version"))
    if version > VERSION:
        raise Refused(
            Problem("newer-file", _("This file comes from a newer version of the app. Update the app to import it."))
        )
    saved_rules = values.decode(list[NamedRules], _value_at(file, "saved_rules"))
    club = values.decode(PackedClub | None, _value_at(file, "club"))
    former_names = values.decode(FormerNames, _value_at(file, "former_names") or {})
    uids = _uids(file)
    if len(set(map(str, uids))) < len(uids) or (not uids and _value_at(file, "games") != []):
        raise Refused(NOT_A_SCOREBOOK)
    bodies = _of_first_format(file, uids) if version == 1 else _values_at(file, "games.item")
    if version < 3:
        bodies = map(_mended, bodies)
    evenings = club.evenings if club else []
    at_tables = {table.game for evening in evenings for table in evening.tables}
    return FileContents(_games(bodies, at_tables), len(uids), saved_rules, club, former_names, set(map(str, uids)))


def _uids(file: IO[bytes]) -> list[Any]:
    """Returns the games' uids. Refuses what is past a limit before any game is held in memory."""
    uids = [(uid, file.tell()) for uid in islice(_values_at(file, "games.item.uid"), MOST_GAMES + 1)]
    if len(uids) > MOST_GAMES:
        raise TooLarge(SCOREBOOK_FULL)
    places = [*(place for _uid, place in uids), file.tell()]
    # This is only roughly a game's size. Saving measures it exactly.
    if any(end - start > 2 * LARGEST_GAME for start, end in pairwise(places)):
        raise TooLarge(GAME_TOO_LARGE)
    return [uid for uid, _place in uids]


def _value_at(file: IO[bytes], path: str) -> Any:
    return next(_values_at(file, path), None)


def _values_at(file: IO[bytes], path: str) -> Iterator[Any]:
    """Yields the values at that path, without holding the rest of the file."""
    with _from_the_start(file):
        yield from ijson.items(file, path, use_float=True)


def _depth(file: IO[bytes]) -> int:
    steps = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
    with _from_the_start(file):
        events = ijson.basic_parse(file, use_float=True)
        return max(accumulate(steps[event] for event, _value in events if event in steps), default=0)


@contextmanager
def _from_the_start(file: IO[bytes]) -> Iterator[None]:
    file.seek(0)
    if file.read(len(BOM_UTF8)) != BOM_UTF8:
        file.seek(0)
    try:
        yield
    except (ijson.JSONError, ValueError):
        raise Refused(NOT_A_SCOREBOOK) from None


def _games(bodies: Iterable[Any], at_tables: set[str]) -> Iterator[GameRecord]:
    for number, body in enumerate(bodies, 1):
        try:
            decoded = values.decode(GameJson, body)
            body.clear()  # the parser holds on to it, and a long game's is tens of megabytes
            game = _read_game(decoded)
            if game.uid in at_tables:
                refuse(table_problems(game.setup))
            yield game
        except Refused as refused:
            problem = refused.problems[0]
            why = _("Game {number} in the file: {why}", number=number, why=problem.text)
            raise Refused(Problem(problem.code, why)) from None


def _of_first_format(file: IO[bytes], uids: list[Any]) -> Iterator[dict[str, Any]]:
    try:
        series = series_of(zip(uids, list(_values_at(file, "games.item.rematch_uid")), strict=True))
        editions = list(_values_at(file, "editions.item"))
        for game in _values_at(file, "games.item"):
            yield game | upgraded(game, editions[game["edition"]]) | {"series": series[game["uid"]]}
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise Refused(NOT_A_SCOREBOOK) from None


def _mended(body: Any) -> Any:
    """Repairs what an earlier release let into a game. If the game is damaged besides, decoding it says how."""
    with suppress(LookupError, TypeError, AttributeError, ArithmeticError):
        seated = mend_changes(body["changes"])
        body["people"] = told_apart(body["people"], seated)
    return body


def _read_game(body: GameJson) -> GameRecord:
    if not can_be_replayed(body.changes, len(body.people)):
        raise Refused(NOT_A_SCOREBOOK)
    game = GameRecord(
        people=tuple(body.people),
        history=replay(body.changes),
        taps=tuple(Tap(*tap) for tap in body.taps),
        in_statistics=body.in_statistics,
        deleted=body.deleted,
        uid=body.uid,
        series=body.series,
    )
    refuse(islice(game_problems(game), 1))
    return game
