"""Adds any number of games, all or none, without holding up anyone's saves.

The games go in short writes to a holding scorebook, whose link nobody has. One last write hands them over.
"""

import datetime
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from flask import current_app
from sqlalchemy import Integer, bindparam, delete, select, update

from companion.clubs.moving import PackedClub, move_club, unpack_club, unpack_evenings
from companion.exchange.copies import Arrival, ByHistory, Fate
from companion.games.game import GameRecord, new_version
from companion.games.settings import forget_unseated
from companion.games.store import derive_again, insert_games
from companion.rules.language import _
from companion.rules.problems import Conflict, Problem
from companion.scorebook.saved_rules import NamedRules, add_saved_rules
from companion.storage.database import db, flush_erased, reading, writing
from companion.storage.limits import require_room
from companion.storage.links import new_link, open_scorebook
from companion.storage.models import Game, Import, Player, Scorebook, StoredChange, StoredSeat, StoredTally
from companion.storage.values import adapter

GIVEN_UP_AFTER = 3600  # seconds without a sign of life
_BATCH = 750  # rounds and changes in one write
_EVENINGS = 40  # in one write
_CLEARED = 500  # games deleted in one write
_PAUSE = 0.1  # between writes that follow at once: a waiting save tries again this often
_REPLACED = ("taps", "size", "played_on", "changed_at", "edition_key", "scoring", "finished", "played", "words")
_UNFINISHED = Import.outcome.is_(None)
STOPPED = Problem("import-stopped", _("The import was stopped."))
_MOVED_ON = Problem("outdated", _("These games changed during the import, so nothing was saved. Import them again."))


@dataclass(frozen=True)
class Contents:
    games: Iterable[GameRecord]  # may be read as they are needed, and may refuse on the way
    count: int
    saved_rules: list[NamedRules] = field(default_factory=list)
    club: PackedClub | None = None


class Ticket(NamedTuple):
    """An import that has begun."""

    key: str
    holding_id: int
    into_id: int  # the holding scorebook itself, if the games are to start a new one
    into_link: str


class Brought(NamedTuple):
    fate: Fate
    date: datetime.date
    score_link: str
    watch_link: str


@dataclass(frozen=True)
class Outcome:
    link: str = ""  # the scorebook's
    games: list[Brought] = field(default_factory=list)
    counts: dict[Fate, int] = field(default_factory=dict)
    refusal: list[str] = field(default_factory=list)

    @property
    def brief(self) -> "Outcome":
        """With only the few games that a page names."""
        return replace(self, games=[game for game in self.games if game.fate == "both-kept"][:5])


class Progress(NamedTuple):
    done: float
    outcome: Outcome | None


def begin_import(into: Scorebook | None, key: str = "") -> Ticket:
    """`key` is the name of a temporary folder that the caller holds until the import ends. See `clear_away`."""
    with writing(into.id if into else None):
        holding = target = open_scorebook(into)
        if into:
            db.session.add(holding := Scorebook(link=new_link()))
            db.session.flush()
        ticket = Ticket(key or new_link(), holding.id, target.id, target.link)
        db.session.add(Import(ticket=ticket.key, holding_id=holding.id, touched_at=time.time(), done=0))
    return ticket


def import_games(ticket: Ticket, contents: Contents, matching: ByHistory) -> Outcome:
    brought: list[Brought] = []
    replaced: list[dict[str, Any]] = []
    for batch in batches(contents.games):
        with reading():
            arrivals = matching.arrivals(None if ticket.into_id == ticket.holding_id else ticket.into_id, batch)
        brought += [Brought(fate, game.setup.date, game.score_link, game.watch_link) for fate, game in arrivals]
        with writing(ticket.into_id):
            _touch(ticket, len(brought) / contents.count)
            replaced += _hold(ticket, arrivals)
    evenings = contents.club.evenings if contents.club else []
    for start in range(0, len(evenings), _EVENINGS):
        time.sleep(_PAUSE)
        with writing(ticket.into_id):
            _touch(ticket, 1)
            unpack_evenings(ticket.holding_id, evenings[start : start + _EVENINGS])

    outcome = Outcome(ticket.into_link, brought, dict(Counter(game.fate for game in brought)))
    with writing(ticket.into_id):
        row = _touch(ticket, 1)
        if ticket.into_id != ticket.holding_id:
            _hand_over(ticket, replaced)
        if contents.club:
            unpack_club(ticket.into_id, contents.club)
        add_saved_rules(ticket.into_id, contents.saved_rules)
        row.holding_id, row.outcome = None, _as_json(outcome)
    return outcome


def give_up(ticket: Ticket, refusal: list[str]) -> None:
    """Notes why an import failed, unless it did not, and clears away what it and any abandoned ones left."""
    with writing(ticket.into_id):
        failed = update(Import).where(Import.ticket == ticket.key, _UNFINISHED)
        db.session.execute(failed.values(outcome=_as_json(Outcome(refusal=refusal))))
    clear_away()


def clear_away() -> None:
    """Deletes what failed and killed imports left behind, and leaves running ones alone.

    An import whose temporary folder is no longer in use was killed. One that has no folder here may be running on
    another machine, so it is given up only after a long silence.
    """
    location = current_app.config["LOCATION"]
    running = []
    for key, in_use in location.temporary_folders().items():
        if in_use:
            running.append(key)
        else:
            with writing(None):
                db.session.execute(update(Import).where(Import.ticket == key, _UNFINISHED).values(touched_at=0))
            location.delete_temporary(key)

    silent = (Import.touched_at < time.time() - GIVEN_UP_AFTER) & Import.ticket.not_in(running)
    with reading():
        ended = select(Import.ticket, Import.holding_id).where(Import.holding_id.is_not(None), silent | ~_UNFINISHED)
        holdings = db.session.execute(ended).all()
        any_silent = db.session.scalar(select(Import.ticket).where(silent).limit(1))
    for key, holding_id in holdings:
        _delete_holding(key, holding_id)
    if any_silent:
        with writing(None):
            db.session.execute(delete(Import).where(silent, Import.holding_id.is_(None)))


def progress_of(key: str) -> Progress | None:
    """None if the import is unknown, or was abandoned."""
    with reading():
        row = db.session.get(Import, key)
    if row is None or (row.outcome is None and row.touched_at < time.time() - GIVEN_UP_AFTER):
        return None
    return Progress(row.done, None if row.outcome is None else adapter(Outcome).validate_json(row.outcome))


def _delete_holding(key: str, holding_id: int | None) -> None:
    """Deletes a holding scorebook in short writes, and the players whom only its games had brought."""
    held = select(Game.id).where(Game.scorebook_id == holding_id)
    with reading():
        owners = select(Player.scorebook_id).join(StoredSeat, StoredSeat.player_id == Player.id)
        into_id = db.session.scalar(owners.where(StoredSeat.game_id.in_(held)).limit(1))
    while True:
        with writing(into_id):
            if not db.session.scalar(select(Import.holding_id).where(Import.ticket == key)):
                return  # another process was quicker, and a new scorebook may have this number by now
            ids = db.session.scalars(held.limit(_CLEARED)).all()
            db.session.execute(delete(Game).where(Game.id.in_(ids)))
            if into_id:
                forget_unseated(into_id)
            if len(ids) < _CLEARED:
                db.session.execute(delete(Scorebook).where(Scorebook.id == holding_id))
                break
        time.sleep(_PAUSE)
    flush_erased()


def batches(games: Iterable[GameRecord]) -> Iterator[list[GameRecord]]:
    batch, weight = [], 0
    for game in games:
        batch.append(game)
        weight += 3 + max(len(game.history.steps), game.rounds_recorded)
        if weight >= _BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _touch(ticket: Ticket, done: float) -> Import:
    open_scorebook(Scorebook(id=ticket.into_id, link=ticket.into_link))
    row = db.session.get(Import, ticket.key)
    if row is None or row.holding_id is None or row.outcome:
        raise Conflict(STOPPED)
    row.touched_at, row.done = time.time(), done
    return row


def _hold(ticket: Ticket, arrivals: list[Arrival]) -> list[dict[str, Any]]:
    """Returns, for each game that goes on, its id and version and the id of the copy that is to replace it."""
    new = [game for fate, game in arrivals if fate in ("added", "both-kept")]
    longer = [game for fate, game in arrivals if fate == "continued"]
    copies = [replace(game, score_link=new_link(), watch_link=new_link()) for game in longer]
    held = insert_games(ticket.holding_id, [*copies, *new], players_of=ticket.into_id)
    return [{"old": old.id, "was": old.version, "copy": copy.id} for old, copy in zip(longer, held, strict=False)]


def _hand_over(ticket: Ticket, replaced: list[dict[str, Any]]) -> None:
    connection = db.session.connection()
    if replaced:
        _replace(replaced)
        derive_again(Game.id.in_(game["old"] for game in replaced), Game.evening_id.is_not(None))
    uids = select(Game.uid).where(Game.scorebook_id == ticket.holding_id)
    if connection.scalar(select(Game.id).where(Game.scorebook_id == ticket.into_id, Game.uid.in_(uids)).limit(1)):
        raise Conflict(_MOVED_ON)
    connection.execute(update(Game).where(Game.scorebook_id == ticket.holding_id).values(scorebook_id=ticket.into_id))
    move_club(ticket.holding_id, ticket.into_id)
    connection.execute(delete(Scorebook).where(Scorebook.id == ticket.holding_id))
    require_room(ticket.into_id)


def _replace(replaced: list[dict[str, Any]]) -> None:
    """Each game keeps its row and its links, and takes its copy's history."""
    connection, old, copy = db.session.connection(), bindparam("old", type_=Integer), bindparam("copy", type_=Integer)
    for each in replaced:
        theirs = connection.execute(select(*(getattr(Game, name) for name in _REPLACED)).where(Game.id == copy), each)
        unchanged = update(Game).where(Game.id == each["old"], Game.version == each["was"])
        if not connection.execute(unchanged, {**theirs.one()._asdict(), "version": new_version()}).rowcount:
            raise Conflict(_MOVED_ON)
    for model in (StoredSeat, StoredChange, StoredTally):
        connection.execute(delete(model).where(model.game_id == old), replaced)
        connection.execute(update(model).where(model.game_id == copy).values(game_id=old), replaced)
    connection.execute(delete(Game).where(Game.id == copy), replaced)


def _as_json(outcome: Outcome) -> str:
    return adapter(Outcome).dump_json(outcome.brief).decode()
