"""Previews or imports an uploaded file, whichever kind it is.

A small file is read at once. Heavy ones take turns in a worker process, which has a ceiling on its memory.
"""

import datetime
import hashlib
import signal
import sys
import threading
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, current_app

from companion.exchange.bg_stats import read_bg_stats
from companion.exchange.game_csv import read_own_game
from companion.exchange.importing import (
    GIVEN_UP_AFTER,
    MOST_LISTED,
    FileContents,
    GameStatus,
    Ticket,
    batches,
    begin_import,
    clear_away,
    give_up,
    import_games,
)
from companion.exchange.matching import Match, Matcher
from companion.exchange.proposal import Choices, FileGame
from companion.exchange.scorebook_file import FORMAT, read_scorebook
from companion.exchange.spreadsheets import FileReading, read_spreadsheet
from companion.exchange.spreadsheets.grid import is_workbook, read_csv, read_workbook
from companion.games.game import GameRecord
from companion.games.starting import NewGame, new_game, with_rounds
from companion.rules.editions import EDITIONS, Edition
from companion.rules.house_rules import HouseRules, with_house_rules
from companion.rules.language import _, for_programs, quoted, reader
from companion.rules.names import name_key
from companion.rules.problems import Problem, Refused, TooLarge, refuse
from companion.storage.database import db, prepare
from companion.storage.values import Name, decode
from companion.web.access import own_scorebook
from companion.web.limits import queued
from companion.workers import Lane, WorkFailed

Answer = TypeVar("Answer")

LARGEST_SHEET = 10_000_000
SMALL_FILE = 100_000
MOST_MEMORY = 290_000_000
_TOO_MUCH = Problem(
    "file-too-large", _("This file is too large to read, or one of its cells is very far from the others.")
)
_LANE = Lane(megabytes=230)


@dataclass(frozen=True, kw_only=True)
class Upload:
    """A spreadsheet, a game's CSV or a BG Stats export, and what the person says about it."""

    content: bytes = field(repr=False)
    scorebook_id: int | None
    edition: str | None
    house_rules: HouseRules
    choices: Choices
    code_page: str
    again: bool
    differing: str | None
    date: datetime.date | None  # for games that have none
    today: datetime.date


@dataclass
class Preview:
    """What importing would do, before the person has said what becomes of games that differ."""

    reading: FileReading
    has_dates: bool
    counts: Counter[str] = field(default_factory=Counter)  # of the games, by status
    new: list[Match] = field(default_factory=list)  # the first games that would be added or continued
    differing: list[Match] = field(default_factory=list)
    seen: str = ""  # changes with the choices and the counts, so that only what was on the screen is saved


def preview_upload(upload: Upload) -> Preview:
    reading, contents, matcher = _read(replace(upload, differing=None))
    preview = Preview(reading.excerpt(), matcher.file_has_dates)
    for batch in batches(contents.games):
        for match in matcher.match(batch):
            preview.counts[match.status] += 1
            shown = preview.differing if match.status == "both-kept" else preview.new
            if match.status not in ("known", "deleted") and len(shown) < MOST_LISTED:
                shown.append(match._replace(stored=match.stored[:3]))
    choices = replace(upload.choices, known_players=())
    said = (upload.edition, upload.house_rules, choices, upload.code_page, upload.again)
    preview.seen = _digest(said, sorted(preview.counts.items()))
    return preview


def import_upload(ticket: Ticket, upload: Upload) -> tuple[list[GameStatus], FileReading]:
    reading, contents, matcher = _read(upload)
    refuse(reading.problems)
    return import_games(ticket, contents, matcher), reading.excerpt()


def import_scorebook_file(ticket: Ticket, path: Path) -> None:
    scorebook_id = None if ticket.into_id == ticket.holding_id else ticket.into_id
    with path.open("rb") as file:
        contents = read_scorebook(file)
        import_games(ticket, contents, Matcher(scorebook_id, file_uids=contents.uids))


def _read(upload: Upload) -> tuple[FileReading, FileContents, Matcher]:
    """Returns how the file is read, its games, and what compares them with those that are here."""
    content = upload.content.removeprefix(BOM_UTF8).strip(b" \r\n")
    if not content:
        raise Refused(Problem("empty-file", _("This file is empty.")))
    reading = FileReading()
    own_game = None
    if content.startswith(b"{"):
        if FORMAT.encode() in content[:200]:
            raise Refused(Problem("not-csv", _("This file is a whole scorebook. Use “Import a scorebook” for it.")))
        reading.games, reading.left_out = read_bg_stats(content)
    else:
        grids = read_workbook(upload.content) if is_workbook(content) else [read_csv(upload.content, upload.code_page)]
        if len(grids) == 1:
            own_game = read_own_game(grids[0], upload.edition, upload.date or upload.today)
        if not own_game:
            reading = read_spreadsheet(grids, with_house_rules(_edition(upload), upload.house_rules), upload.choices)

    games = [(own_game, "")] if own_game else ((_new_game(game, upload), game.uid) for game in reading.games)
    has_dates = all(game.date for game in reading.games)
    is_dateless = not upload.date and not has_dates
    matcher = Matcher(upload.scorebook_id, upload.again, upload.differing, has_dates, is_dateless)
    return reading, FileContents(_with_uids(games), len(reading.games) or 1), matcher


def _edition(upload: Upload) -> Edition:
    if upload.edition is None:
        raise Refused(
            Problem("missing", for_programs("Say which edition these games were played by."), field="edition")
        )
    return EDITIONS[upload.edition]


def _new_game(game: FileGame, upload: Upload) -> GameRecord:
    edition = _edition(upload)
    house_rules = upload.house_rules | game.house_rules
    for name, value in game.house_rules.items():  # what the edition says anyway is no house rule
        if value == getattr(edition, name):
            del house_rules[name]
    settings = {
        "edition": edition.key,
        "house_rules": house_rules,
        "players": list(map(_checked_name, game.names)),
        "carried": [game.totals.get(name, 0) for name in game.names],
        "carried_wins": [game.wins.get(name, 0) for name in game.names],
        "open": True,
        "ended": True,
    }
    return with_rounds(new_game(decode(NewGame, settings), game.date or upload.date or upload.today), game.rounds)


def _with_uids(games: Iterable[tuple[GameRecord, str]]) -> Iterator[GameRecord]:
    """Gives each game a uid that the same file gives it again, from its id in the file or its players and date."""
    seen: Counter[object] = Counter()
    for game, id_in_file in games:
        carried = tuple((seat.carried, seat.carried_wins) for seat in game.setup.seats)
        source = id_in_file or (tuple(map(name_key, game.names)), str(game.setup.date), carried)
        seen[source] += 1
        yield replace(game, uid=_digest(source, seen[source]))


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _checked_name(written: str) -> str:
    try:
        return str(decode(Name, written))
    except Refused as refused:
        fault = refused.problems[0]
        text = _("“{name}” cannot be a player’s name. {why}", name=quoted(written), why=fault.text)
        raise Refused(Problem(fault.code, text)) from None


# Where an import runs


def is_heavy(content: bytes) -> bool:
    return len(content) > SMALL_FILE or is_workbook(content)


def run(heavy: bool, task: Callable[..., Answer], *arguments: object) -> Answer:
    """Returns what the task returns, from the worker if it is heavy."""
    if not heavy:
        return task(*arguments)
    database = current_app.config.get_namespace("SQLALCHEMY_", lowercase=False, trim_namespace=False)
    ask_evening = current_app.extensions["ask_evening"]
    try:
        answer: Answer = _LANE.run(GIVEN_UP_AFTER / 2, _run_in_worker, database, ask_evening, task, *arguments)
    except WorkFailed as failed:
        # This is how the reader of workbooks ends when it is denied more memory.
        if failed.exit_code == -signal.SIGABRT:
            raise TooLarge(_TOO_MUCH) from None
        raise
    return answer


@contextmanager
def new_import(file_name: str = "") -> Iterator[Ticket]:
    """Begins an import, and gives it up if the block raises. Meanwhile other processes can see that it runs."""
    with queued("imports"), current_app.config["LOCATION"].temporary_folder() as folder:
        clear_away()
        ticket = begin_import(own_scorebook(), folder.name, file_name)
        try:
            yield ticket
        except Refused as refused:
            give_up(ticket, [problem.message for problem in refused.problems])
            raise
        except Exception:
            give_up(ticket, [str(_("Something went wrong in the app. Try again."))])
            raise


def run_in_background(cleanup: ExitStack, task: Callable[..., object], *arguments: object) -> None:
    """Runs a heavy task, and then the cleanup. Returns when it has ended or after two seconds."""
    context = current_app.app_context()
    language = reader.get()

    def work() -> None:
        reader.set(language)
        with context, suppress(Refused), cleanup:
            run(True, task, *arguments)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(2)


def _run_in_worker(
    database: Mapping[str, Any], ask_evening: object, task: Callable[..., Answer], *arguments: object
) -> Answer:
    if sys.platform == "linux":
        import resource

        # A workbook is laid out in full before it can be measured, so one stray cell could take gigabytes.
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY if hard < 0 else min(MOST_MEMORY, hard), hard))
    app = Flask(__name__)
    app.config.update(database)
    app.extensions["ask_evening"] = ask_evening
    db.init_app(app)
    with app.app_context():
        prepare(db.engine)
        try:
            return task(*arguments)
        except MemoryError:
            raise TooLarge(_TOO_MUCH) from None
        finally:
            db.engine.dispose()
