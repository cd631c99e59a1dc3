"""Saves an import, all or nothing, and undoes one, without holding up anyone's saves.

The games go in short writes to a holding scorebook, whose link nobody has. One last write hands them over. Undoing
hands them back to a holding scorebook, which is then deleted in short writes.
"""

import datetime
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from flask import current_app
from pydantic import BaseModel
from sqlalchemy import delete, exists, insert, literal, select, update

from companion.clubs.club_file import PackedClub, move_club, unpack_club, unpack_evenings
from companion.exchange.matching import Match, Matcher, Status
from companion.games.game import GameRecord, new_version
from companion.games.history import replay
from companion.games.settings import forget_unseated
from companion.games.store import each_game, insert_games, load_games, require_room, save_game, touch_evenings
from companion.rules.language import _
from companion.rules.names import name_key
from companion.rules.problems import Conflict, Problem
from companion.scorebook.saved_rules import NamedRules, add_saved_rules
from companion.storage.database import db, flush_erased, reading, writing
from companion.storage.links import new_link, open_scorebook
from companion.storage.models import (
    Evening,
    FormerName,
    Game,
    Import,
    ImportedGame,
    Player,
    SavedRules,
    Scorebook,
    StoredChange,
    StoredSeat,
)

GIVEN_UP_AFTER = 3600  # seconds without a sign of life
MOST_LISTED = 50
_BATCH = 750  # rounds and changes in one write
_EVENINGS = 40  # in one write
_CLEARED = 500  # games deleted in one write
_PAUSE = 0.1  # between writes that follow at once: a waiting save tries again this often
_UNFINISHED = Import.outcome.is_(None)
STOPPED = Problem("import-stopped", _("The import was stopped."))
_CHANGED = Problem("outdated", _("These games changed during the import, so nothing was saved. Import them again."))


@dataclass(frozen=True)
class FileContents:
    games: Iterable[GameRecord]  # may be read as they are needed, and may refuse on the way
    count: int
    saved_rules: Sequence[NamedRules] = ()
    club: PackedClub | None = None
    former_names: Mapping[str, str] = field(default_factory=dict)  # today's name, by the key of each former one
    uids: set[str] = field(default_factory=set)  # of a scorebook file's games


class Ticket(NamedTuple):
    """An import that has begun."""

    key: str
    holding_id: int
    into_id: int  # the holding scorebook itself, if the games are to start a new one
    into_link: str


class GameStatus(NamedTuple):
    status: Status
    date: datetime.date
    score_link: str
    watch_link: str


class ImportOutcome(BaseModel):
    """What an import did, as it is stored."""

    link: str = ""  # the scorebook's
    counts: Counter[str] = Counter()  # of the games by status, and by note
    notes: dict[str, str] = {}  # by uid, for the first games that need a look
    saved_rules: set[str] = set()  # the keys of the names that it added
    members: set[str] = set()
    former_names: set[str] = set()
    refusal: list[str] = []
    undone: bool = False


def begin_import(into: Scorebook | None, key: str = "", file_name: str = "") -> Ticket:
    """`key` is the name of a temporary folder that the caller holds until the import ends. See `clear_away`."""
    into_id = into.id if into else None
    with writing(into_id):
        target = open_scorebook(into)
        ticket = Ticket(key or new_link(), _new_holding() if into else target.id, target.id, target.link)
        db.session.add(
            Import(ticket=ticket.key, holding_id=ticket.holding_id, scorebook_id=into_id, file_name=file_name)
        )
    return ticket


def import_games(ticket: Ticket, contents: FileContents, matcher: Matcher) -> list[GameStatus]:
    """Saves what the matcher finds to be new. Raises Conflict if a game that it would change was changed meanwhile."""
    outcome = ImportOutcome(link=ticket.into_link)
    statuses = []
    changing = []
    for batch in batches(contents.games):
        new_games = []
        for in_file, match in zip(batch, matcher.match(batch), strict=True):
            game = match.game
            statuses.append(GameStatus(match.status, game.setup.date, game.score_link, game.watch_link))
            _count(outcome, match, in_file if contents.uids else game)  # only a scorebook file tells what was deleted
            if match.status in ("continued", "replaced"):
                changing.append(match)
            if match.status == "both-kept":
                game = replace(game, in_statistics=False)
            if not game.id:
                new_games.append(game)
        with writing(ticket.into_id):
            _touch(ticket, len(statuses) / contents.count)
            insert_games(ticket.holding_id, new_games, players_of=ticket.into_id)
    club = contents.club
    evenings = club.evenings if club else []
    for start in range(0, len(evenings), _EVENINGS):
        time.sleep(_PAUSE)
        with writing(ticket.into_id):
            _touch(ticket, 1)
            unpack_evenings(ticket.holding_id, evenings[start : start + _EVENINGS])

    with writing(ticket.into_id):
        _touch(ticket, 1)
        _change_stored_games(ticket, changing)
        outcome.counts["outside-evening"] = _hand_over(ticket)
        _add_the_rest(ticket.into_id, contents, matcher, outcome)
        ended = update(Import).where(Import.ticket == ticket.key)
        db.session.execute(
            ended.values(holding_id=None, scorebook_id=ticket.into_id, outcome=outcome.model_dump_json())
        )
    return statuses


def _add_the_rest(scorebook_id: int, contents: FileContents, matcher: Matcher, outcome: ImportOutcome) -> None:
    """Adds the saved rules, club members and former names that the scorebook lacks, and notes them for Undo."""
    rules = select(SavedRules.name_key).filter_by(scorebook_id=scorebook_id)
    rules_before = set(db.session.scalars(rules))
    add_saved_rules(scorebook_id, contents.saved_rules)
    outcome.saved_rules = set(db.session.scalars(rules)) - rules_before

    if club := contents.club:
        members = select(Player.name_key).filter_by(scorebook_id=scorebook_id, member=True)
        members_before = set(db.session.scalars(members))
        unpack_club(scorebook_id, replace(club, members=list(map(matcher.current_name, club.members))))
        outcome.members = set(db.session.scalars(members)) - members_before

    former = select(FormerName.name_key).join(Player).filter_by(scorebook_id=scorebook_id)
    for key, name in contents.former_names.items():
        player = select(Player.id).filter_by(scorebook_id=scorebook_id, name_key=name_key(matcher.current_name(name)))
        player_id = db.session.scalar(player.where(Player.name_key != key))
        if player_id and not db.session.scalar(former.where(FormerName.name_key == key)):
            db.session.add(FormerName(player_id=player_id, name_key=key))
            outcome.former_names.add(key)


def batches(games: Iterable[GameRecord]) -> Iterator[list[GameRecord]]:
    """Yields as many games at a time as one short write can hold."""
    batch = []
    weight = 0
    for game in games:
        batch.append(game)
        weight += 3 + max(len(game.history.steps), game.rounds_recorded)
        if weight >= _BATCH:
            yield batch
            batch = []
            weight = 0
    if batch:
        yield batch


def _count(outcome: ImportOutcome, match: Match, in_file: GameRecord) -> None:
    """Counts the game, and notes it if it differs, or if it counts here and no longer where the file comes from."""
    outcome.counts[match.status] += 1
    game = match.game
    if match.status == "both-kept":
        note = "both-kept"
    elif (in_file.deleted or not in_file.in_statistics) and game.in_statistics and not game.deleted:
        note = "deleted-there" if in_file.deleted else "left-out-there"
        outcome.counts[note] += 1
    else:
        return
    if len(outcome.notes) < MOST_LISTED:
        outcome.notes[game.uid] = note


def _new_holding() -> int:
    return db.session.scalars(insert(Scorebook).values(link=new_link()).returning(Scorebook.id)).one()


def _touch(ticket: Ticket, done: float) -> None:
    """Notes the progress. Raises if the import was given up, or the scorebook's link no longer holds."""
    open_scorebook(Scorebook(id=ticket.into_id, link=ticket.into_link))
    running = update(Import).where(Import.ticket == ticket.key, Import.holding_id.is_not(None), _UNFINISHED)
    if not db.session.connection().execute(running.values(touched_at=time.time(), done=done)).rowcount:
        raise Conflict(STOPPED)


def _change_stored_games(ticket: Ticket, matches: Sequence[Match]) -> None:
    """Continues or deletes stored games, and notes how to take that back."""
    changes = {stored.id: (stored, match) for match in matches for stored in match.stored}
    for stored, match in changes.values():
        row = db.session.get(Game, stored.id)
        if row is None or row.version != stored.version:
            raise Conflict(_CHANGED)
        noted = ImportedGame(ticket=ticket.key, game_id=stored.id, status=match.status, old_size=row.size)
        save_game(stored, match.game if match.status == "continued" else replace(stored, deleted=True))
        noted.old_steps = len(stored.history.steps)
        noted.size = db.session.get_one(Game, stored.id).size
        db.session.add(noted)


def _hand_over(ticket: Ticket) -> int:
    """Moves the held games into the scorebook. Returns how many do not fit their evening, and stay outside it."""
    held = Game.scorebook_id == ticket.holding_id
    added = select(literal(ticket.key), Game.id, literal("added"), Game.size).where(held)
    db.session.execute(insert(ImportedGame).from_select(["ticket", "game_id", "status", "size"], added))
    if ticket.into_id == ticket.holding_id:
        return 0
    uids = select(Game.uid).where(held)
    if db.session.scalar(select(Game.id).where(Game.scorebook_id == ticket.into_id, Game.uid.in_(uids)).limit(1)):
        raise Conflict(_CHANGED)  # another import of the same file was quicker
    db.session.connection().execute(update(Game).where(held).values(scorebook_id=ticket.into_id))
    outside = move_club(ticket.holding_id, ticket.into_id)
    db.session.execute(delete(Scorebook).where(Scorebook.id == ticket.holding_id))
    require_room(ticket.into_id)
    return outside


def progress_of(key: str) -> tuple[float, ImportOutcome | None]:
    """Returns the part that is done, and the outcome once there is one."""
    with reading():
        row = db.session.get(Import, key)
    if row and row.outcome:
        return 1, ImportOutcome.model_validate_json(row.outcome)
    if row and row.touched_at > time.time() - GIVEN_UP_AFTER:
        return row.done, None
    return 0, ImportOutcome(refusal=[STOPPED.message])


def past_imports(scorebook_id: int, key: str) -> list[tuple[Import, ImportOutcome, list[GameRecord]]]:
    """Returns the latest imports, or the one with this key. That one comes with the games that need a look."""
    query = select(Import).where(Import.scorebook_id == scorebook_id, ~_UNFINISHED).order_by(Import.touched_at.desc())
    imports = []
    with reading():
        for row in db.session.scalars(query.where(Import.ticket == key) if key else query.limit(MOST_LISTED)).all():
            outcome = ImportOutcome.model_validate_json(row.outcome or "")
            noted = Game.scorebook_id == scorebook_id, Game.uid.in_(outcome.notes), ~Game.deleted
            if not outcome.refusal:
                imports.append((row, outcome, load_games(*noted) if key else []))
    return imports


def undo_import(scorebook_id: int, key: str) -> None:
    """Takes back what an import did. A second call changes nothing. Raises Conflict if a later import built on it."""
    with writing(scorebook_id):
        row = db.session.get(Import, key)
        if row is None or row.scorebook_id != scorebook_id or row.outcome is None:
            return
        outcome = ImportOutcome.model_validate_json(row.outcome)
        if outcome.undone or outcome.refusal:
            return
        its_games = select(ImportedGame.game_id).where(ImportedGame.ticket == key)
        later = select(Import.ticket).join(ImportedGame).where(Import.touched_at > row.touched_at)
        if db.session.scalar(later.where(ImportedGame.game_id.in_(its_games)).limit(1)):
            raise Conflict(Problem("outdated", _("A later import changed these games. Undo that import first.")))

        row.holding_id = _new_holding()
        _take_back_games(key, scorebook_id, row.holding_id, outcome)
        players = select(Player.id).filter_by(scorebook_id=scorebook_id)
        rules = delete(SavedRules).filter_by(scorebook_id=scorebook_id)
        members = update(Player).filter_by(scorebook_id=scorebook_id).values(member=False)
        former_names = delete(FormerName).where(FormerName.player_id.in_(players))
        db.session.execute(rules.where(SavedRules.name_key.in_(outcome.saved_rules)))
        db.session.execute(members.where(Player.name_key.in_(outcome.members)))
        db.session.execute(former_names.where(FormerName.name_key.in_(outcome.former_names)))
        db.session.execute(delete(ImportedGame).where(ImportedGame.ticket == key))
        outcome.undone = True
        row.outcome = outcome.model_dump_json()
    clear_away()


def _take_back_games(key: str, scorebook_id: int, holding_id: int, outcome: ImportOutcome) -> None:
    """Loses nothing that was scored since the import, and counts the games that it therefore keeps."""
    added = select(ImportedGame.game_id).filter_by(ticket=key, status="added")
    # A history only grows, so a game of the same size is untouched.
    untouched = Game.id.in_(added.join(Game).where(Game.size == ImportedGame.size).correlate(None))
    evenings = db.session.scalars(select(Game.evening_id).where(untouched).distinct()).all()
    db.session.connection().execute(update(Game).where(untouched).values(scorebook_id=holding_id, evening_id=None))
    its_games = select(ImportedGame.game_id).filter_by(ticket=key)
    for game in each_game(Game.scorebook_id == scorebook_id, Game.id.in_(added)):
        save_game(game, replace(game, deleted=True))
        outcome.counts["moved-to-deleted"] += 1
    for game in each_game(Game.id.in_(its_games), Game.id.not_in(added)):
        noted = db.session.get_one(ImportedGame, (key, game.id))
        if noted.status == "replaced":
            save_game(game, replace(game, deleted=False))
        elif noted.size == db.session.get_one(Game, game.id).size:
            _shorten(game, noted)
        else:
            outcome.counts["changed-since"] += 1
    db.session.execute(delete(Evening).where(Evening.id.in_(evenings), ~exists().where(Game.evening_id == Evening.id)))
    touch_evenings(list(filter(None, evenings)))


def _shorten(game: GameRecord, noted: ImportedGame) -> None:
    """Drops the import's changes from the game's history, so that the same file can continue it again."""
    changes = [step.change for step in game.history.steps[: noted.old_steps]]
    people = 1 + max(seat.person for change in changes if change.setup for seat in change.setup.seats)
    save_game(game, replace(game, history=replay(changes), taps=(), version=new_version()))
    db.session.execute(delete(StoredChange).filter_by(game_id=game.id).where(StoredChange.number >= len(changes)))
    db.session.execute(delete(StoredSeat).filter_by(game_id=game.id).where(StoredSeat.number >= people))
    db.session.execute(update(Game).filter_by(id=game.id).values(size=noted.old_size))


def give_up(ticket: Ticket, refusal: list[str]) -> None:
    """Notes why an import failed, unless it did not, and clears away what it left."""
    with writing(ticket.into_id):
        failed = update(Import).where(Import.ticket == ticket.key, _UNFINISHED)
        db.session.execute(failed.values(outcome=ImportOutcome(refusal=refusal).model_dump_json()))
    clear_away()


def clear_away() -> None:
    """Deletes what failed, killed and undone imports left behind, and leaves running ones alone.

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
    needless = silent & ~exists().where(ImportedGame.ticket == Import.ticket)
    with reading():
        ended = db.session.scalars(select(Import).where(Import.holding_id.is_not(None), silent | ~_UNFINISHED)).all()
        any_needless = db.session.scalar(select(Import.ticket).where(needless).limit(1))
    for row in ended:
        _delete_holding(row)
    if any_needless:
        with writing(None):
            db.session.execute(delete(Import).where(needless, Import.holding_id.is_(None)))


def _delete_holding(row: Import) -> None:
    """Deletes a holding scorebook in short writes, and the players whom only its games had brought."""
    held = select(Game.id).where(Game.scorebook_id == row.holding_id).limit(_CLEARED)
    while True:
        with writing(row.scorebook_id):
            if not db.session.scalar(select(Import.holding_id).where(Import.ticket == row.ticket)):
                return  # another process was quicker, and a new scorebook may have this number by now
            ids = db.session.scalars(held).all()
            db.session.execute(delete(Game).where(Game.id.in_(ids)))
            if row.scorebook_id:
                forget_unseated(row.scorebook_id)
            if len(ids) < _CLEARED:
                db.session.execute(delete(Scorebook).where(Scorebook.id == row.holding_id))
                break
        time.sleep(_PAUSE)
    flush_erased()
