"""Loads games from their rows and saves them, with the columns that are derived from their history."""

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
from sqlalchemy import ColumnElement, Select, bindparam, delete, insert, select

from companion.games.at_table import AtTable, FromEvening, ask_evening, keep_evening_in_step, mark_evenings_changed
from companion.games.changes import Change
from companion.games.game import GameKey, GameRecord, new_version, scores_version
from companion.games.history import History, replay
from companion.rules.editions import Edition
from companion.rules.house_rules import scoring_system
from companion.rules.names import name_key
from companion.rules.problems import NotFound
from companion.rules.scoring import Tallies
from companion.rules.timer import Tap
from companion.storage.database import db, reading, writing
from companion.storage.limits import require_room
from companion.storage.links import GONE
from companion.storage.models import Game, Player, Setting, StoredChange, StoredSeat, StoredTally
from companion.storage.values import adapter

Arguments = ParamSpec("Arguments")

BATCH = 500
_PLAIN = ("uid", "series", "score_link", "watch_link", "version", "in_statistics", "deleted")
_DROP_TALLY = delete(StoredTally).where(StoredTally.game_id == bindparam("game"), StoredTally.day == bindparam("on"))
_BY_KEY = select(Game).where(Game.id == bindparam("game"), Game.scorebook_id == bindparam("scorebook"))

_ROOM = 25_000  # in changes
_IN_BULK = 50  # games read at once, which would only push out those that are being played

# By id and version. A version is random and never reused, so none of these can be outdated.
_kept: LRUCache[tuple[int, str], History] = LRUCache(
    _ROOM, lambda history: min(4 + max(len(history.steps), len(history.rounds)), _ROOM // 2)
)
_lock = threading.Lock()


def get_game(key: GameKey) -> GameRecord:
    with reading():
        return load_game(key)


def load_game(key: GameKey) -> GameRecord:
    return replace(_records([_row(key)])[0], device=key.device)


def load_games(*which: ColumnElement[bool]) -> list[GameRecord]:
    """A few games, oldest first, in two queries."""
    return _records(db.session.scalars(select(Game).where(*which).order_by(Game.id)).unique().all())


def each_game(*which: ColumnElement[bool]) -> Iterator[GameRecord]:
    """Any number of games, oldest first, without holding them all."""
    ids = db.session.scalars(select(Game.id).where(*which).order_by(Game.id)).all()
    for start in range(0, len(ids), BATCH):
        yield from load_games(Game.id.in_(ids[start : start + BATCH]))


def stored_games(scorebook_id: int) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """What an export needs of each game, and its changes as JSON. Nothing is replayed."""
    theirs, connection = Game.scorebook_id == scorebook_id, db.session.connection()
    people = defaultdict(list)
    sitters = select(StoredSeat.game_id, Player.name).join(StoredSeat.player).join(Game, Game.id == StoredSeat.game_id)
    for game_id, name in connection.execute(sitters.where(theirs).order_by(StoredSeat.game_id, StoredSeat.number)):
        people[game_id].append(sys.intern(name))
    kept = select(Game.id, Game.uid, Game.series, Game.in_statistics, Game.deleted, Game.taps)
    changes = select(StoredChange.change).where(StoredChange.game_id == bindparam("game")).order_by(StoredChange.number)
    for row in connection.execute(kept.where(theirs).order_by(Game.id)):
        about = row._asdict() | {"people": people.pop(row.id)}
        yield about, list(connection.scalars(changes, {"game": about.pop("id")}))


def insert_games(scorebook_id: int, new: Sequence[GameRecord], players_of: int | None = None) -> list[GameRecord]:
    """`players_of` is the scorebook that the games are on their way to."""
    players = player_ids(players_of or scorebook_id, (name for game in new for name in game.people))
    changes = [_change_rows(game) for game in new]
    rows = [
        Game(scorebook_id=scorebook_id, size=_size(its), **_columns(game))
        for game, its in zip(new, changes, strict=True)
    ]
    db.session.add_all(rows)
    db.session.flush()
    require_room(scorebook_id, *(row.size for row in rows))
    stored = [replace(game, id=row.id, scorebook_id=scorebook_id) for game, row in zip(new, rows, strict=True)]
    sitters = [
        {"game_id": game.id, "number": person, "player_id": players[name], **of_person(game, person)}
        for game in stored
        for person, name in enumerate(game.people)
    ]
    _insert(StoredSeat, sitters)
    _insert(
        StoredChange, [row | {"game_id": game.id} for game, its in zip(stored, changes, strict=True) for row in its]
    )
    _insert(StoredTally, [row for game in stored for row in _tally_rows(game.id, game.history.tallies)])
    for row in rows:
        db.session.expunge(row)
    return stored


def save_game(old: GameRecord, new: GameRecord) -> GameRecord:
    """Writes what differs between two states of one game."""
    if new.version == old.version:
        new = replace(new, version=new_version())
    keep_evening_in_step(old, new)
    row = db.session.get_one(Game, new.id)
    if newcomers := new.people[len(old.people) :]:
        players = player_ids(new.scorebook_id, newcomers)
        row.sitters += [StoredSeat(number=new.people.index(name), player_id=players[name]) for name in newcomers]
    _update(row, new)
    if changes := _change_rows(new, len(old.history.steps)):
        row.size += _size(changes)
        require_room(new.scorebook_id, row.size)
        _insert(StoredChange, [each | {"game_id": new.id} for each in changes])
    _save_tallies(new.id, old.history.tallies, new.history.tallies)
    move_on(old, new)
    if new.at_table:
        touch_evenings([new.at_table.evening_id])
    # A name is spelled as the scorebook spells it, and a final's places come from its evening.
    if new.people != old.people or (new.at_table and new.at_table.final):
        db.session.flush()
        db.session.expire_all()
        return load_game(new.key)
    return new


def touch_evenings(ids: Collection[int] | Select[Any]) -> None:
    """Call it after any change to these evenings. The wall, the season and the finals' tables then follow."""
    derive_again(mark_evenings_changed(ids, new_version()))


def derive_again(*which: ColumnElement[bool]) -> None:
    """Rewrites the derived columns of games whose evening has changed, and makes their phones fetch them again."""
    db.session.flush()
    query = select(Game).where(*which, ~Game.deleted).execution_options(populate_existing=True)
    _derive(db.session.scalars(query).unique().all())


def changes_game(
    change: Callable[Concatenate[GameRecord, Arguments], GameRecord],
) -> Callable[Concatenate[GameKey, Arguments], GameRecord]:
    """Makes a use case of a function from one record to the next: lock, load, change, save."""

    @wraps(change)
    def use_case(key: GameKey, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> GameRecord:
        with writing(key.scorebook_id):
            row = _row(key)  # held, so that saving finds it in the session
            old = replace(_records([row])[0], device=key.device)
            new = change(old, *arguments, **named)
            return old if new is old else save_game(old, new)

    return use_case


def player_ids(scorebook_id: int, names: Iterable[str]) -> dict[str, int]:
    """A name that the scorebook knows is that person; any other is a new one."""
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
    """Derives everything afresh whenever the code that scores has changed, so that a fix reaches old standings."""
    current = code_digest()
    with writing(None):
        if db.session.scalar(select(Setting.value).where(Setting.name == "scoring")) == current:
            return
        db.session.execute(delete(StoredTally))
        ids = db.session.scalars(select(Game.id)).all()
        for start in range(0, len(ids), BATCH):
            rows = db.session.scalars(select(Game).where(Game.id.in_(ids[start : start + BATCH]))).unique().all()
            games = _derive(rows)
            _insert(StoredTally, [row for game in games for row in _tally_rows(game.id, game.history.tallies)])
        derive_again(
            Game.final.is_(True), Game.finished.is_(True)
        )  # their places rest on the columns of all the other tables
        db.session.merge(Setting(name="scoring", value=current))


def _derive(rows: Sequence[Game]) -> list[GameRecord]:
    games = _records(rows)
    for row, game in zip(rows, games, strict=True):
        _update(row, replace(game, version=new_version(keeping=game.version)))
    db.session.flush()
    return games


def _row(key: GameKey) -> Game:
    row = db.session.scalars(_BY_KEY, {"game": key.id, "scorebook": key.scorebook_id}).unique().one_or_none()
    if row is None:
        raise NotFound(GONE)
    return row


def _records(rows: Sequence[Game]) -> list[GameRecord]:
    replayed = histories(rows)
    ask = cache(ask_evening)  # the tables of a sitting get one answer
    return [
        GameRecord(
            people=tuple(sitter.player.name for sitter in row.sitters),
            history=replayed[row.id],
            taps=adapter(tuple[Tap, ...]).validate_python(row.taps),
            at_table=AtTable._make(getattr(row, name) for name in AtTable._fields) if row.evening_id else None,
            from_evening=ask(row.evening_id, row.sitting, row.final) if row.evening_id else FromEvening(),
            **{name: getattr(row, name) for name in (*_PLAIN, "id", "scorebook_id")},
        )
        for row in rows
    ]


def _columns(game: GameRecord) -> dict[str, Any]:
    place = game.at_table._asdict() if game.at_table else {}
    taps = adapter(tuple[Tap, ...]).dump_python(game.taps, mode="json")
    return {name: getattr(game, name) for name in _PLAIN} | place | {"taps": taps} | of_game(game)


def _update(row: Game, game: GameRecord) -> None:
    for name, value in _columns(game).items():
        setattr(row, name, value)
    for sitter in row.sitters:
        for name, value in of_person(game, sitter.number).items():
            setattr(sitter, name, value)


def _change_rows(game: GameRecord, first: int = 0) -> list[dict[str, Any]]:
    as_json = adapter(Change).dump_json
    return [
        {"number": step.number, "change": as_json(step.change, exclude_defaults=True).decode()}
        for step in game.history.steps[first:]
    ]


def _size(changes: list[dict[str, Any]]) -> int:
    return sum(len(row["change"].encode()) for row in changes)


def _tally_rows(game_id: int, tallies: Tallies) -> list[dict[str, Any]]:
    return [{"game_id": game_id, "day": day, "seat": seat, **tally._asdict()} for (day, seat), tally in tallies.items()]


def _save_tallies(game_id: int, old: Tallies, new: Tallies) -> None:
    if old is new:
        return
    days = {day for (day, _seat), _tally in old.items() ^ new.items()}
    if stored := days & {day for day, _seat in old}:
        db.session.connection().execute(_DROP_TALLY, [{"game": game_id, "on": day} for day in stored])
    _insert(StoredTally, _tally_rows(game_id, {key: tally for key, tally in new.items() if key[0] in days}))


def _insert(model: type[StoredSeat | StoredChange | StoredTally], rows: list[dict[str, Any]]) -> None:
    if rows:
        db.session.connection().execute(insert(model), rows)


def histories(rows: Sequence[Game]) -> dict[int, History]:
    keys = {row.id: _key(row) for row in rows}
    with _lock:
        found = {game_id: _kept[key] for game_id, key in keys.items() if key in _kept}
    if missing := keys.keys() - found.keys():
        stored = select(StoredChange.game_id, StoredChange.change).where(StoredChange.game_id.in_(missing))
        changes = defaultdict(list)
        for game_id, change in db.session.execute(stored.order_by(StoredChange.game_id, StoredChange.number)):
            changes[game_id].append(adapter(Change).validate_json(change))
        found |= {game_id: replay(changes[game_id]) for game_id in missing}
        if len(rows) < _IN_BULK:
            with _lock:
                _kept.update({keys[game_id]: found[game_id] for game_id in missing})
    return found


def move_on(old: GameRecord, new: GameRecord) -> None:
    with _lock:
        _kept.pop(_key(old), None)
        _kept[_key(new)] = new.history


def _key(game: Game | GameRecord) -> tuple[int, str]:
    return game.id, scores_version(game.version)


def of_game(game: GameRecord) -> dict[str, object]:
    setup = game.setup
    return {
        "played_on": game.last_day,
        "changed_at": game.history.steps[-1].change.at,
        "edition_key": setup.edition.key,
        "scoring": _scoring_text(setup.rules),
        "finished": game.score.finished,
        "played": game.score.played,
        "words": name_key(f"{setup.title}/{setup.note}"),
    }


def of_person(game: GameRecord, person: int) -> dict[str, int | None]:
    seats = [seat.person for seat in game.setup.seats]
    if person not in seats:
        return dict.fromkeys(("seat", "rank", "place", "total", "wins"))
    seat, score = seats.index(person), game.score
    place = game.own_score.ranks[seat] if score.has_begun else None
    rank = score.ranks[seat] if score.has_begun and score.finished else None
    return {"seat": seat, "rank": rank, "place": place, "total": score.totals[seat], "wins": score.wins[seat]}


def code_digest() -> str:
    """Changes with any of the app's code, so that no fix to a rule can miss these columns or the tallies."""
    sources = sorted(Path(str(files("companion"))).rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


@lru_cache(maxsize=64)
def _scoring_text(rules: Edition) -> str:
    system = Edition(key="", **scoring_system(rules))
    return adapter(Edition).dump_json(system, exclude_defaults=True).decode()
