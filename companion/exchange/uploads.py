"""What is done with an uploaded file. Each public function here can run in a worker process."""

import datetime
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from companion.exchange.bg_stats import read_bg_stats
from companion.exchange.copies import Arrival, ByHistory, ByScores, Fate, uid_from
from companion.exchange.game_csv import read_own_game
from companion.exchange.importing import Contents, Outcome, Ticket, batches, import_games
from companion.exchange.proposal import Choices, FileGame, LeftOut
from companion.exchange.scorebook_file import FORMAT, read_scorebook
from companion.exchange.spreadsheets.grid import is_workbook, read_csv, read_workbook
from companion.exchange.spreadsheets.reading import FileReading, read_spreadsheet
from companion.games.game import GameRecord
from companion.games.starting import NewGame, new_game, with_rounds
from companion.rules.editions import EDITIONS
from companion.rules.house_rules import HouseRules, with_house_rules
from companion.rules.language import _, quoted
from companion.rules.names import name_key
from companion.rules.problems import Problem, Refused, refuse
from companion.storage.database import reading
from companion.storage.values import Name, decode

LARGEST_SHEET = 10_000_000
_GAMES_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class Upload:
    """A spreadsheet or a BG Stats export, and what the person says about it."""

    content: bytes = field(repr=False)
    edition: str | None
    house_rules: HouseRules
    choices: Choices
    code_page: str
    date: datetime.date  # for games that have none
    again: bool  # add the games even if they are here already


class Preview(NamedTuple):
    sheet: FileReading | None  # None for a file that leaves nothing to choose
    left_out: Sequence[LeftOut]
    games: Sequence[Arrival]  # the first few
    counts: Counter[Fate]
    is_dated: bool


class _Found(NamedTuple):
    games: Iterable[GameRecord]
    how_many: int
    is_dated: bool = True
    left_out: Sequence[LeftOut] = ()
    sheet: FileReading | None = None


def preview_upload(upload: Upload, scorebook_id: int | None) -> Preview:
    found, matching = _read(upload), ByScores()
    shown: list[Arrival] = []
    counts: Counter[Fate] = Counter()
    for batch in batches(found.games):
        with reading():
            arrivals = matching.arrivals(None if upload.again else scorebook_id, batch)
        shown += arrivals[: _GAMES_SHOWN - len(shown)]
        counts.update(fate for fate, _game in arrivals)
    return Preview(found.sheet and found.sheet.excerpt(), found.left_out, shown, counts, found.is_dated)


def import_upload(ticket: Ticket, upload: Upload) -> tuple[Outcome, Sequence[LeftOut]]:
    found = _read(upload)
    refuse(found.sheet.problems if found.sheet else ())
    outcome = import_games(ticket, Contents(found.games, found.how_many), ByHistory() if upload.again else ByScores())
    return outcome, found.left_out


def import_scorebook(ticket: Ticket, path: Path) -> Outcome:
    with path.open("rb") as file:
        return import_games(ticket, read_scorebook(file), ByHistory()).brief


def _read(upload: Upload) -> _Found:
    content = upload.content.removeprefix(BOM_UTF8).strip(b" \r\n")
    if not content:
        raise Refused(Problem("empty-file", _("This file is empty.")))
    if content.startswith(b"{"):
        if FORMAT.encode() in content[:200]:
            raise Refused(Problem("not-csv", _("This is a whole scorebook. Use “Import a scorebook” for it.")))
        games, left_out = read_bg_stats(content)
        return _Found(_records(games, upload), len(games), left_out=left_out)

    sheets = read_workbook(upload.content) if is_workbook(content) else [read_csv(upload.content, upload.code_page)]
    if len(sheets) == 1 and (own := read_own_game(sheets[0], upload.edition, upload.date)):
        return _Found([own if upload.again else replace(own, uid=uid_from(_likeness(own, own.setup.date), 1))], 1)
    rules = with_house_rules(EDITIONS[_edition(upload)], upload.house_rules)
    sheet = read_spreadsheet(sheets, rules, upload.choices)
    is_dated = all(game.date for game in sheet.games)
    return _Found(_records(sheet.games, upload), len(sheet.games), is_dated, sheet.left_out, sheet)


def _edition(upload: Upload) -> str:
    if upload.edition is None:
        raise Refused(Problem("missing", _("Say which edition these games were played by."), field="edition"))
    return upload.edition


def _records(games: Sequence[FileGame], upload: Upload) -> Iterator[GameRecord]:
    edition = EDITIONS[_edition(upload)]
    seen: Counter[object] = Counter()
    for found in games:
        needed = {name: value for name, value in found.house_rules.items() if value != getattr(edition, name)}
        chosen = {name: value for name, value in upload.house_rules.items() if name not in found.house_rules}
        settings = {
            "edition": edition.key,
            "house_rules": chosen | needed,
            "players": [_name(name) for name in found.names],
            "carried": [found.totals.get(name, 0) for name in found.names],
            "carried_wins": [found.wins.get(name, 0) for name in found.names],
            "open": True,
            "ended": True,
        }
        game = with_rounds(new_game(decode(NewGame, settings), found.date or upload.date), found.rounds)
        seen[likeness := _likeness(game, found.date)] += 1
        yield game if upload.again else replace(game, uid=uid_from(likeness, seen[likeness]))


def _likeness(game: GameRecord, date: datetime.date | None) -> object:
    """What stays the same when a sheet grows or is corrected."""
    carried = tuple((seat.carried, seat.carried_wins) for seat in game.setup.seats)
    return tuple(map(name_key, game.names)), str(date), carried


def _name(written: str) -> str:
    try:
        return str(decode(Name, written))
    except Refused as refused:
        fault = refused.problems[0]
        text = _("“{name}” cannot be a player’s name. {why}", name=quoted(written), why=fault.text)
        raise Refused(Problem(fault.code, text)) from None
