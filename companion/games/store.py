"""Loads games from the database and saves them.

A game's changes are the record. The other columns, and the tallies, are derived from them with every write, so that
lists and standings need not replay each game. Replayed histories are cached.
"""

import hashlib
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, wraps
from importlib.resources import files
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from cachetools import LRUCache
from sqlalchemy import ColumnElement, Select, bindparam, delete, func, insert, select, update

from companion.games.at_table import AtTable, FromEvening, ask_evening, keep_evening_in_step, mark_evenings_changed
from companion.games.changes import Change
from companion.games.game import GAME_TOO_LARGE, GameKey, GameRecord, new_version, scores_version
from companion.games.history import History, Tallies, replay
from companion.rules.editions import Edition
from companion.rules.house_rules import scoring_system
from companion.rules.language import _
from companion.rules.names import name_key, search_key
from companion.rules.problems import NotFound, Problem, Refused
from companion.rules.timer import Tap
from companion.storage.database import db, reading, writing
from companion.storage.links import GONE
from companion.storage.models import Game, Player, Scorebook, Setting, StoredChange, StoredSeat, StoredTally
from companion.storage.values import adapter

Arguments = ParamSpec("Arguments")
Columns = dict[str, Any]

# Saving and importing obey the same limits, so whatever is exported can come back. A club that fills ten tables three
# times every week makes 31,200 games and about 45 MB in twenty years.
MOST_GAMES = 50_000
LARGEST_GAME = 5_000_000  # bytes of history
LARGEST_SCOREBOOK = 150_000_000
SCOREBOOK_FULL = Problem(
    "scorebook-full", _("This scorebook has no room for more games. Delete some permanently, or start a new scorebook.")
)

BATCH = 500  # games that are held in memory at once
CACHED_CHANGES = 25_000
MOST_TO_CACHE = 50  # more games than this, read at once, would only push out those that are being played
RECENT_GAMES = 5  # of a series: one of these is on the watchers' screens

# The columns that a GameRecord has under the same names.
_OWN_COLUMNS = ("uid", "series", "score_link", "watch_link", "version", "in_statistics", "deleted")

# Every saved round runs these, so they are built only once.
_BY_KEY = select(Game).where(Game.id == bindparam("game"), Game.scorebook_id == bindparam("scorebook"))
_DROP_TALLY = delete(StoredTally).where(StoredTally.game_id == bindparam("game"), StoredTally.day == bindparam("on"))
_USED = select(func.count(), func.coalesce(func.sum(Game.size), 0)).where(Game.scorebook_id == bindparam("scorebook"))
_RECENT = (
    select(Game.id, Game.version)
    .where(Game.scorebook_id == bindparam("scorebook"), Game.series == bindparam("series"))
    .where(Game.deleted.is_not(True))  # with `= false`, SQLite would search the whole scorebook
    .order_by(Game.changed_at.desc())
    .limit(RECENT_GAMES)
)


def _room_for(history: History) -> int:
    """Returns a history's size in the cache, in changes. Even the longest game leaves half of it to the others."""
    return min(4 + max(len(history.steps), len(history.rounds)), CACHED_CHANGES // 2)


# By game id and version. A version is random and never reused, so nothing here can be outdated.
_cached: LRUCache[tuple[int, str], History] = LRUCache(CACHED_CHANGES, _room_for)
_cache_lock = threading.Lock()


def changes_game(
    change: Callable[Concatenate[GameRecord, Arguments], GameRecord],
) -> Callable[Concatenate[GameKey, Arguments], GameRecord]:
    """Turns a function from one game to the next into a use case, which takes a key: lock, load, change and save."""

    @wraps(change)
    def use_case(key: GameKey, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> GameRecord:
        with writing(key.scorebook_id):
            row = _row(key)  # held here, so that saving finds it in the session
            old = replace(_records([row])[0], device=key.device)
            new = change(old, *arguments, **named)
            if new is old:
                return old
            return save_game(old, new)

    return use_case


# Reading. All but `get_game` need their caller's transaction.


def get_game(key: GameKey) -> GameRecord:
    """Returns the game. Raises NotFound if it was erased."""
    with reading():
        return replace(_records([_row(key)])[0], device=key.device)


def load_games(*which: ColumnElement[bool]) -> list[GameRecord]:
    """Returns a few games, oldest first."""
    return _records(_rows(*which))


def each_game(*which: ColumnElement[bool]) -> Iterator[GameRecord]:
    """Yields any number of games, oldest first, without holding them all."""
    for rows in _batches(*which):
        yield from _records(rows)


def recent_in_series(scorebook_id: int, series: str) -> dict[int, str]:
    """Returns the versions, by id, of the series' games that were changed last. Deleted ones are left out."""
    found = db.session.execute(_RECENT, {"scorebook": scorebook_id, "series": series})
    return {row.id: row.version for row in found}


def stored_games(scorebook_id: int) -> Iterator[tuple[Columns, list[str]]]:
    """Yields what an export needs of each game, and its changes as JSON. Nothing is replayed."""
    connection = db.session.connection()
    in_scorebook = Game.scorebook_id == scorebook_id
    seats = select(StoredSeat.game_id, Player.name).join(StoredSeat.player).join(Game, Game.id == StoredSeat.game_id)
    people = defaultdict(list)
    for game_id, name in connection.execute(seats.where(in_scorebook).order_by(StoredSeat.game_id, StoredSeat.number)):
        people[game_id].append(sys.intern(name))

    games = select(Game.id, Game.uid, Game.series, Game.in_statistics, Game.deleted, Game.taps)
    changes = select(StoredChange.change).where(StoredChange.game_id == bindparam("game")).order_by(StoredChange.number)
    for row in connection.execute(games.where(in_scorebook).order_by(Game.id)):
        columns = row._asdict()
        game_id = columns.pop("id")
        columns["people"] = people.pop(game_id)
        yield columns, list(connection.scalars(changes, {"game": game_id}))


def _row(key: GameKey) -> Game:
    row = db.session.scalars(_BY_KEY, {"game": key.id, "scorebook": key.scorebook_id}).unique().one_or_none()
    if row is None:
        raise NotFound(GONE)
    return row


def _rows(*which: ColumnElement[bool]) -> Sequence[Game]:
    return db.session.scalars(select(Game).where(*which).order_by(Game.id)).unique().all()


def _batches(*which: ColumnElement[bool]) -> Iterator[Sequence[Game]]:
    ids = db.session.scalars(select(Game.id).where(*which).order_by(Game.id)).all()
    for start in range(0, len(ids), BATCH):
        yield _rows(Game.id.in_(ids[start : start + BATCH]))


def _records(rows: Sequence[Game]) -> list[GameRecord]:
    histories = _histories(rows)
    ask_once = cache(ask_evening)  # the tables of a sitting get the same answer
    games = []
    for row in rows:
        at_table = None
        from_evening = FromEvening()
        if row.evening_id:
            at_table = AtTable._make(getattr(row, name) for name in AtTable._fields)
            from_evening = ask_once(row.evening_id, row.sitting, row.final)
        game = GameRecord(
            id=row.id,
            scorebook_id=row.scorebook_id,
            people=tuple(seat.player.name for seat in row.sitters),
            history=histories[row.id],
            taps=adapter(tuple[Tap, ...]).validate_python(row.taps),
            at_table=at_table,
            from_evening=from_evening,
            **{name: getattr(row, name) for name in _OWN_COLUMNS},
        )
        games.append(game)
    return games


def _histories(rows: Sequence[Game]) -> dict[int, History]:
    """Returns each game's history by its id, from the cache or else by replaying it."""
    keys = {row.id: _cache_key(row) for row in rows}
    with _cache_lock:
        histories = {game_id: _cached[key] for game_id, key in keys.items() if key in _cached}
    missing = keys.keys() - histories.keys()
    if not missing:
        return histories

    stored = select(StoredChange.game_id, StoredChange.change).where(StoredChange.game_id.in_(missing))
    changes = defaultdict(list)
    for game_id, change in db.session.execute(stored.order_by(StoredChange.game_id, StoredChange.number)):
        changes[game_id].append(adapter(Change).validate_json(change))
    for game_id in missing:
        histories[game_id] = replay(changes[game_id])
        if len(rows) < MOST_TO_CACHE:
            with _cache_lock:
                _cached[keys[game_id]] = histories[game_id]
    return histories


def _cache_key(game: Game | GameRecord) -> tuple[int, str]:
    return game.id, scores_version(game.version)


# Writing. All but `rescore_if_needed` run inside their caller's transaction.


def insert_games(scorebook_id: int, new: Sequence[GameRecord], players_of: int | None = None) -> list[GameRecord]:
    """Stores new games, and returns them with their ids. An import names the scorebook whose players they have."""
    players = player_ids(players_of or scorebook_id, (name for game in new for name in game.people))
    changes = [_changes_as_json(game) for game in new]
    rows = []
    for game, texts in zip(new, changes, strict=True):
        rows.append(Game(scorebook_id=scorebook_id, size=_size(texts), **_game_columns(game)))
    db.session.add_all(rows)
    db.session.flush()
    require_room(scorebook_id, *(row.size for row in rows))

    stored = []
    seat_rows = []
    change_rows = []
    for game, row, texts in zip(new, rows, changes, strict=True):
        stored.append(replace(game, id=row.id, scorebook_id=scorebook_id))
        change_rows += _change_rows(row.id, texts, first=0)
        for person, name in enumerate(game.people):
            seat = {"game_id": row.id, "number": person, "player_id": players[name]}
            seat_rows.append(seat | _seat_columns(game, person))
        db.session.expunge(row)
    _insert(StoredSeat, seat_rows)
    _insert(StoredChange, change_rows)
    _insert_tallies(stored)
    return stored


def save_game(old: GameRecord, new: GameRecord) -> GameRecord:
    """Writes what differs between two states of one game, and returns the game as it is now stored."""
    if new.version == old.version:
        new = replace(new, version=new_version())
    if new.at_table:
        keep_evening_in_step(old, new)

    row = db.session.get_one(Game, new.id)
    newcomers = new.people[len(old.people) :]
    if newcomers:
        players = player_ids(new.scorebook_id, newcomers)
        row.sitters += [StoredSeat(number=new.people.index(name), player_id=players[name]) for name in newcomers]
    _update(row, new)
    first_new = len(old.history.steps)
    changes = _changes_as_json(new, first_new)
    if new.setup is not old.setup:
        for change in changes:
            adapter(Change).validate_json(change)  # one that could not be read again would lock the game away
    if changes:
        row.size += _size(changes)
        require_room(new.scorebook_id, row.size)
        _insert(StoredChange, _change_rows(new.id, changes, first_new))
    _save_tallies(new.id, old.history.tallies, new.history.tallies)
    with _cache_lock:
        _cached.pop(_cache_key(old), None)
        _cached[_cache_key(new)] = new.history

    if new.at_table:
        touch_evenings([new.at_table.evening_id])
    elif changes or new.deleted != old.deleted:
        touch_series(new)
    # A name is spelled as the scorebook spells it, and a final's places come from its evening.
    if new.people != old.people or (new.at_table and new.at_table.final):
        db.session.flush()
        db.session.expire_all()
        return get_game(new.key)
    return new


def require_room(scorebook_id: int, *game_sizes: int) -> None:
    """Raises Refused if a limit is passed. `game_sizes` are the new sizes of the games that grew."""
    if max(game_sizes, default=0) > LARGEST_GAME:
        raise Refused(GAME_TOO_LARGE)
    games, size = db.session.execute(_USED, {"scorebook": scorebook_id}).one()
    if games > MOST_GAMES or size > LARGEST_SCOREBOOK:
        raise Refused(SCOREBOOK_FULL)


def touch_series(game: GameRecord) -> None:
    """Makes the phones that show another game of the series look again, since this may now be the one to show."""
    others = []
    for game_id, version in recent_in_series(game.scorebook_id, game.series).items():
        if game_id != game.id:
            others.append({"id": game_id, "version": new_version(keeping=version)})
    if others:
        db.session.execute(update(Game), others)


def touch_evenings(ids: Collection[int] | Select[Any]) -> None:
    """Call it after any change to these evenings. The wall, the season and the finals' tables then follow."""
    derive_again(mark_evenings_changed(ids, new_version()))


def derive_again(*which: ColumnElement[bool]) -> None:
    """Rewrites the derived columns of games whose evening has changed, and makes their phones fetch them again."""
    db.session.flush()
    query = select(Game).where(*which, ~Game.deleted).execution_options(populate_existing=True)
    _derive(db.session.scalars(query).unique().all())


def player_ids(scorebook_id: int, names: Iterable[str]) -> dict[str, int]:
    """Returns the id of the scorebook's player of each name. A name that it does not know becomes a new player."""
    keys = {name: name_key(name) for name in dict.fromkeys(names)}
    known = select(Player).where(Player.scorebook_id == scorebook_id, Player.name_key.in_(keys.values()))
    players = {player.name_key: player for player in db.session.scalars(known)}
    for name, key in keys.items():
        if key not in players:
            players[key] = Player(scorebook_id=scorebook_id, name=name, name_key=key)
            db.session.add(players[key])
    db.session.flush()
    return {name: players[key].id for name, key in keys.items()}


def rescore_if_needed() -> None:
    """Derives everything afresh if any of the app's code has changed, so that a fix to a rule reaches old standings."""
    sources = sorted(Path(str(files("companion"))).rglob("*.py"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    with writing(None):
        if db.session.scalar(select(Setting.value).where(Setting.name == "scoring")) == digest:
            return
        db.session.execute(delete(StoredTally))
        for rows in _batches():
            _insert_tallies(_derive(rows))
        # The places of a final rest on the columns of all the other tables.
        derive_again(Game.final.is_(True), Game.finished.is_(True))
        db.session.execute(update(Scorebook).values(version=new_version()))  # so that no standings are remembered
        db.session.merge(Setting(name="scoring", value=digest))


def _derive(rows: Sequence[Game]) -> list[GameRecord]:
    games = _records(rows)
    for row, game in zip(rows, games, strict=True):
        _update(row, replace(game, version=new_version(keeping=game.version)))
    db.session.flush()
    return games


def _update(row: Game, game: GameRecord) -> None:
    for name, value in _game_columns(game).items():
        setattr(row, name, value)
    for seat in row.sitters:
        for name, value in _seat_columns(game, seat.number).items():
            setattr(seat, name, value)


def _game_columns(game: GameRecord) -> Columns:
    setup = game.setup
    columns = {name: getattr(game, name) for name in _OWN_COLUMNS}
    if game.at_table:
        columns |= game.at_table._asdict()
    return columns | {
        "taps": adapter(tuple[Tap, ...]).dump_python(game.taps, mode="json"),
        "played_on": game.last_day,
        "changed_at": game.history.steps[-1].change.at,
        "edition_key": setup.edition.key,
        "scoring": _scoring_as_json(setup.rules),
        "by_wins": setup.rules.ranks_by_wins,
        "finished": game.score.finished,
        "played": game.score.played,
        "words": search_key(f"{setup.title}/{setup.note}"),
    }


def _seat_columns(game: GameRecord, person: int) -> Columns:
    columns: Columns = dict.fromkeys(("seat", "rank", "place", "total", "wins", "has_left"))
    seated = [seat.person for seat in game.setup.seats]
    if person not in seated:
        return columns
    seat = seated.index(person)
    score = game.score
    columns.update(seat=seat, total=score.totals[seat], wins=score.wins[seat], has_left=game.setup.seats[seat].left)
    if score.has_begun:
        columns["place"] = game.own_score.ranks[seat]
        if score.finished:
            columns["rank"] = score.ranks[seat]
    return columns


@lru_cache(maxsize=64)
def _scoring_as_json(rules: Edition) -> str:
    system = Edition(key="", **scoring_system(rules))
    return adapter(Edition).dump_json(system, exclude_defaults=True).decode()


def _changes_as_json(game: GameRecord, first: int = 0) -> list[str]:
    as_json = adapter(Change).dump_json
    return [as_json(step.change, exclude_defaults=True).decode() for step in game.history.steps[first:]]


def _size(changes: Iterable[str]) -> int:
    return sum(len(change.encode()) for change in changes)


def _change_rows(game_id: int, changes: Iterable[str], first: int) -> list[Columns]:
    return [{"game_id": game_id, "number": number, "change": change} for number, change in enumerate(changes, first)]


def _tally_rows(game_id: int, tallies: Tallies) -> list[Columns]:
    return [{"game_id": game_id, "day": day, "seat": seat, **tally._asdict()} for (day, seat), tally in tallies.items()]


def _insert_tallies(games: Iterable[GameRecord]) -> None:
    rows = []
    for game in games:
        rows += _tally_rows(game.id, game.history.tallies)
    _insert(StoredTally, rows)


def _save_tallies(game_id: int, old: Tallies, new: Tallies) -> None:
    """Rewrites the tallies of the days on which any of them differs."""
    changed_days = {day for (day, _seat), _tally in old.items() ^ new.items()}
    stored_days = {day for day, _seat in old if day in changed_days}
    if stored_days:
        db.session.connection().execute(_DROP_TALLY, [{"game": game_id, "on": day} for day in stored_days])
    changed = {(day, seat): tally for (day, seat), tally in new.items() if day in changed_days}
    _insert(StoredTally, _tally_rows(game_id, changed))


def _insert(model: type[StoredSeat | StoredChange | StoredTally], rows: list[Columns]) -> None:
    if rows:
        db.session.connection().execute(insert(model), rows)
