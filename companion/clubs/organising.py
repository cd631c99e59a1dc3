"""What the organiser does to an evening: starts it, seats its tables, notes who comes and goes, and finishes it."""

import datetime
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from random import Random
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, func, select, update

from companion.clubs.club import admit, get_club
from companion.clubs.evening import EveningFormat, EveningRecord, Table, load_evening, without
from companion.clubs.mixing import mix
from companion.clubs.season import give_season_a_measure
from companion.clubs.seating import check_turnout, fill, leaders_first, seat_final
from companion.games.at_table import OPEN_SECONDS, AtTable
from companion.games.game import GameKey, GameRecord, new_version, scores_version
from companion.games.settings import Settings, join, set_left, with_settings
from companion.games.starting import NewGame, new_game
from companion.games.store import derive_again, insert_games, load_games, save_game, touch_evenings
from companion.rules.editions import FEWEST_PLAYERS
from companion.rules.language import _
from companion.rules.names import name_key, same_names
from companion.rules.problems import Conflict, Problem, Refused, refuse
from companion.scorebook.players import names_in
from companion.storage.database import db, writing
from companion.storage.links import new_link, open_scorebook
from companion.storage.models import Evening, Game, Player, Scorebook, StoredSeat

MOST_SITTINGS = 30

_BY_EVENING = "seating"  # in a game's history, it stands for the phone that made a change


class EveningSettings(NamedTuple):
    """What the organiser chooses for an evening."""

    title: str
    date: datetime.date
    in_season: bool
    format: EveningFormat

    @property
    def columns(self) -> dict[str, Any]:
        return self._asdict() | {"format": asdict(self.format)}


@contextmanager
def _changing(evening: EveningRecord) -> Iterator[EveningRecord]:
    """Locks the scorebook, and yields the evening as it is now. Afterwards, the pages that show it follow."""
    with writing(evening.scorebook_id):
        yield _read_again(evening)
        touch_evenings([evening.id])


def _read_again(evening: EveningRecord) -> EveningRecord:
    return load_evening(Evening.id == evening.id, Evening.uid == evening.uid)


def _update(evening: EveningRecord, **columns: Any) -> None:
    db.session.execute(update(Evening).filter_by(id=evening.id).values(columns))


# The evening as a whole


def start_evening(
    scorebook: Scorebook | None, uid: str, settings: EveningSettings, names: Sequence[str]
) -> tuple[Scorebook, EveningRecord]:
    """Returns the scorebook, which is made if there is none, and the evening. The same `uid` again finds that one."""
    check_turnout(len(names))
    refuse(same_names(names))
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        get_club(scorebook.id)
        row = db.session.scalar(select(Evening).filter_by(scorebook_id=scorebook.id, uid=uid))
        if row is None:
            admit(scorebook.id, names, as_members=settings.in_season)
            if settings.in_season:
                give_season_a_measure(scorebook.id, settings.format.ranked_by)
            row = add_evening(scorebook.id, uid=uid, expected=names, open_until=_half_a_day_on(), **settings.columns)
        return scorebook, load_evening(Evening.id == row.id)


def add_evening(scorebook_id: int, **columns: Any) -> Evening:
    """Stores an evening, inside a write that is already open."""
    row = Evening(scorebook_id=scorebook_id, link=new_link(), version=new_version(), **columns)
    db.session.add(row)
    db.session.flush()
    return row


def change_evening(evening: EveningRecord, new: EveningSettings) -> int:
    """Changes the evening and its games, and returns how many players are guests because it left the season.

    New rules and a new date reach every table. A new number of rounds reaches the tables that are playing.
    """
    with _changing(evening) as old:
        _update(old, **new.columns)
        derive_again(Game.evening_id == old.id)
        playing = {table.game_id for table in old.playing}
        for game in load_games(Game.evening_id == old.id):
            changes: dict[str, Any] = {}
            if new.date != old.date:
                changes["date"] = new.date
            if new.format.rounds != old.format.rounds and game.id in playing:
                changes["rounds"] = max(new.format.rounds, game.score.played)
            _change_game(game, edition=new.format.edition, house_rules=new.format.house_rules, **changes)
        if old.in_season and not new.in_season:
            return _set_membership(old, False)
        if new.in_season and not old.in_season:
            _set_membership(old, True)
            give_season_a_measure(old.scorebook_id, new.format.ranked_by)
        return 0


def finish_evening(evening: EveningRecord, may_end: Collection[str] | None = None) -> EveningRecord:
    """Ends the games and shuts out the table cards. `may_end` is as for `EveningRecord.require_warned`."""
    if evening.finished and not evening.playing:
        return evening
    with _changing(evening) as now:
        _end_sitting(now, may_end)
        _update(now, open_until=0)
        return _read_again(now)


def reopen_evening(evening: EveningRecord) -> None:
    """Takes `finish_evening` back."""
    with _changing(evening) as now:
        _resume_sitting(now)
        _update(now, open_until=_half_a_day_on())


def delete_evening(evening: EveningRecord) -> None:
    """Deletes the evening's games, without which it is not listed. They and the evening get the same version."""
    version = new_version()
    with writing(evening.scorebook_id):
        if _read_again(evening).sittings:
            _update(evening, version=version)
            games = update(Game).filter_by(evening_id=evening.id, deleted=False)
            db.session.execute(games.values(deleted=True, version=version))


def restore_evening(evening: EveningRecord) -> None:
    """Brings back the games that were deleted with the evening.

    Their version tells them from those that were deleted before. Where it does not, as after an import, all come back.
    """
    with _changing(evening) as now:
        if now.sittings:
            return
        games = Game.evening_id == now.id
        version = db.session.get_one(Evening, now.id).version
        deleted_with_it = games & Game.version.startswith(scores_version(version))
        if db.session.scalar(select(exists().where(deleted_with_it))):
            games = deleted_with_it
        db.session.execute(update(Game).where(games).values(deleted=False, version=new_version()))
        derive_again(Game.evening_id == now.id)


def _half_a_day_on() -> float:
    """Returns when an evening ends that is opened now, unless something changes in it."""
    return time.time() + OPEN_SECONDS


def _set_membership(evening: EveningRecord, member: bool) -> int:
    """Makes members or guests of those who came to no other evening of the season, and returns how many changed."""
    came_to_others = (
        select(StoredSeat.player_id)
        .join(Game)
        .join(Evening)
        .where(Evening.scorebook_id == evening.scorebook_id, Evening.id != evening.id, Evening.in_season)
    )
    only_here = update(Player).where(Player.id.in_(evening.names), Player.id.not_in(came_to_others))
    changed = db.session.scalars(only_here.where(Player.member != member).values(member=member).returning(Player.id))
    return len(changed.all())


# Its sittings


def seat_tables(
    evening: EveningRecord,
    present: Sequence[str],
    *,
    top: int | None = None,
    carry: bool | None = None,
    again: bool = False,
    may_end: Collection[str] | None = (),
) -> EveningRecord:
    """Seats the next sitting or, `again`, the latest one. `top` makes it a final. Returns the evening, now open.

    Raises Conflict if the seating has changed since `evening` was read, or if a table plays that is not in `may_end`.
    """
    earlier = replace(evening, sittings=evening.sittings[:-1]) if again else evening
    tables = _choose_seats(earlier, present, top)  # before the lock, so that no table's save waits for it
    with _changing(evening) as now:
        now.require_seating(evening.seating_version)
        if again:
            _delete_latest_sitting(now)
        else:
            _end_sitting(now, may_end)
        if carry is not None:
            _update(now, format=asdict(replace(now.format, carry=carry)))
        # A name that was typed at a table may be misspelt, so being seated again makes nobody a member.
        admit(now.scorebook_id, without(present, now.names.values()), as_members=now.in_season)
        _start_games(now, tables, final=top is not None)
        _store_present(_read_again(now), present)
        _update(now, open_until=_half_a_day_on())
        return _read_again(now)


def take_back_sitting(evening: EveningRecord, seating_version: str | None) -> None:
    """Deletes a sitting that was seated too early. The games that it ended go on."""
    with _changing(evening) as now:
        now.require_seating(seating_version)
        if len(now.sittings) < 2:
            raise Conflict(Problem("nothing-to-undo", _("There is nothing to undo.")))
        _delete_latest_sitting(now)
        earlier = _read_again(now)
        _resume_sitting(earlier)
        _store_present(earlier, now.present)


def _choose_seats(evening: EveningRecord, present: Sequence[str], top: int | None) -> list[list[str]]:
    """Returns the names at each table of the next sitting. Raises Refused if there cannot be one."""
    check_turnout(len(present))
    refuse(same_names(present))
    if len(evening.sittings) >= MOST_SITTINGS:
        raise Refused(
            Problem("too-many-sittings", _("An evening can have at most {most} sittings.", most=MOST_SITTINGS))
        )
    ids = {name_key(name): player for player, name in evening.names.items()}
    # Someone who has not been seated yet may have no id, so a number below 0 stands in.
    names = {ids.get(name_key(name), -number): name for number, name in enumerate(present, 1)}
    if top is not None:
        seating = seat_final(names, top, evening.places, Random())
    elif evening.latest and evening.latest.final:
        raise Refused(Problem("after-the-final", _("After a final, you can only play another final."), field="top"))
    elif evening.format.seating == "rank" and evening.places:
        seating = fill(leaders_first(names, evening.places, Random()))
    else:
        seating = mix(list(names), [sitting.seating for sitting in evening.sittings], Random())
    return [[names[player] for player in table] for table in seating]


def _start_games(evening: EveningRecord, tables: Sequence[list[str]], final: bool) -> None:
    last_sitting = db.session.scalar(select(func.max(Game.sitting)).where(Game.evening_id == evening.id)) or 0
    agreed = evening.format
    games = []
    for number, names in enumerate(tables, 1):
        settings = NewGame(edition=agreed.edition, house_rules=agreed.house_rules, rounds=agreed.rounds, players=names)
        at_table = AtTable(evening.id, last_sitting + 1, number, final)
        games.append(replace(new_game(settings, evening.date), at_table=at_table))
    insert_games(evening.scorebook_id, games)


def _delete_latest_sitting(evening: EveningRecord) -> None:
    """Raises Conflict if one of its tables has played a round."""
    for game in _games_at(evening.tables):
        if game.score.has_begun or game.history.current_rounds:
            why = _("One of the tables has already played a round, so this sitting can no longer be changed.")
            raise Conflict(Problem("has-rounds", why))
        db.session.execute(delete(Game).where(Game.id == game.id))


def _end_sitting(evening: EveningRecord, may_end: Collection[str] | None) -> None:
    """Ends the games of the latest sitting. Complete ones are ended too, so that removing a round restarts none.

    So is an earlier game that was reopened to enter a round, and then left open.
    """
    evening.require_warned(may_end)
    reopened = [table for sitting in evening.sittings[:-1] for table in sitting.playing]
    for game in _games_at(evening.tables + reopened):
        _change_game(replace(game, device=_BY_EVENING), ended=True)


def _resume_sitting(evening: EveningRecord) -> None:
    """Lets the latest sitting play on. A game that its players ended stays ended."""
    for game in _games_at(evening.tables):
        if _who_ended(game) == _BY_EVENING:
            rounds = None if game.score.over else max(evening.format.rounds, game.score.played)
            _change_game(game, ended=False, rounds=rounds)


def _games_at(tables: Iterable[Table]) -> list[GameRecord]:
    return load_games(Game.id.in_(table.game_id for table in tables))


def _who_ended(game: GameRecord) -> str | None:
    """Returns the device that last ended the game."""
    for step in reversed(game.history.steps):
        if step.before.setup and not step.before.setup.ended:
            return step.change.device if game.setup.ended else None
    return None


def _change_game(game: GameRecord, **settings: Any) -> None:
    """A refusal says which table's game it is about."""
    try:
        changed = with_settings(game, Settings(**settings))
    except Refused as refused:
        problem = refused.problems[0]
        raise Refused(Problem(problem.code, _("{name}: {value}", name=game.title, value=problem.text))) from None
    if changed is not game:
        save_game(game, changed)


# Who is there


def swap_players(evening: EveningRecord, one: int, other: int) -> EveningRecord:
    """Exchanges two players in the latest sitting, and returns the evening. A seat's rounds stay with the seat.

    If only one of the two has a seat, the other takes it.
    """
    stand_ins = {one: other, other: one}
    tables = [table for table in evening.tables if stand_ins.keys() & table.players]
    with _changing(evening) as now:
        now.require_seating(evening.seating_version)
        if one == other or not tables or stand_ins.keys() - names_in(now.scorebook_id):
            raise Refused(
                Problem("no-such-player", _("Choose two different players. At least one of them must have a seat."))
            )
        # This is no change in the games' histories, because Undo at one table would leave somebody at both.
        for table in tables:
            for player in stand_ins.keys() & table.players:
                seat = update(StoredSeat).filter_by(game_id=table.game_id, seat=table.players.index(player))
                db.session.execute(seat.values(player_id=stand_ins[player]))
            db.session.execute(update(Game).filter_by(id=table.game_id).values(version=new_version()))
        return _read_again(now)


def arrive(evening: EveningRecord, names: Sequence[str], table: Table | None) -> None:
    """Notes that these players have come. They join the game at `table`, or else wait for the next sitting."""
    if table and len(names) > table.free_seats:
        why = _("Table {number} does not have enough free seats.", number=table.number)
        raise Refused(Problem("player-count", why))
    with _changing(evening) as now:
        if table:
            for name in names:
                join(GameKey(table.game_id, evening.scorebook_id), name)
            now = _read_again(now)
        present = now.present + without(names, now.present)
        check_turnout(max(len(present), FEWEST_PLAYERS))
        admit(now.scorebook_id, names, as_members=now.in_season)
        _store_present(now, present)


def leave(evening: EveningRecord, player: Player) -> Table | None:
    """Notes that the player has gone home. Returns the table whose game they left, if it can go on without them."""
    left_at = None
    with _changing(evening) as now:
        for table in now.playing:
            if player.id in table.players and len(table.players) - len(table.left) > FEWEST_PLAYERS:
                set_left(GameKey(table.game_id, now.scorebook_id), table.players.index(player.id), True)
                left_at = table
        now = _read_again(now)
        _store_present(now, without(now.present, [player.name]))
    return left_at


def _store_present(evening: EveningRecord, present: Sequence[str]) -> None:
    """Stores how those present differ from those seated, so that what happens at the tables still counts."""
    _update(evening, expected=without(present, evening.seated), gone=without(evening.seated, present))
