"""Who plays where during an evening: seating the tables, swapping two players, and who arrives or leaves."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from random import Random

from sqlalchemy import delete, func, select, update

from companion.clubs.club import admit
from companion.clubs.evening import EveningKey, EveningRecord, Table, load_evening, without
from companion.clubs.mixing import mix
from companion.clubs.organising import end_sitting, games_at, half_a_day_on, resume_sitting, update_evening
from companion.clubs.seating import check_turnout, fill, leaders_first, seat_final
from companion.games.at_table import AtTable
from companion.games.game import GameKey, new_version
from companion.games.settings import join, set_left
from companion.games.starting import NewGame, new_game
from companion.games.store import insert_games, touch_evenings
from companion.rules.editions import FEWEST_PLAYERS
from companion.rules.language import _
from companion.rules.names import name_key, same_names, sort_key
from companion.rules.problems import Conflict, Problem, Refused, refuse
from companion.scorebook.players import list_players, names_in
from companion.storage.database import db, reading, writing
from companion.storage.models import Game, Player, StoredSeat

MOST_SITTINGS = 30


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

    Raises Conflict if the seating has changed since `evening` was read. `may_end` is as for `end_sitting`.
    """
    key = evening.key
    earlier = replace(evening, sittings=evening.sittings[:-1]) if again else evening
    tables = _choose_seats(earlier, present, top)  # before the lock, so that no table's save waits for it
    with writing(key.scorebook_id):
        now = load_evening(key)
        now.require_seating(evening.seating_version)
        if again:
            _delete_latest_sitting(now)
        else:
            end_sitting(now, may_end)
        if carry is not None:
            update_evening(key, format=asdict(replace(now.format, carry=carry)))
        # A name that was typed at a table may be misspelt, so being seated again makes nobody a member.
        admit(key.scorebook_id, without(present, now.names.values()), as_members=now.in_season)
        _start_games(now, tables, final=top is not None)
        return _store_present(key, present, open_until=half_a_day_on())


def take_back_sitting(key: EveningKey, seating_version: str | None) -> None:
    """Deletes a sitting that was seated too early. The games that it ended go on."""
    with writing(key.scorebook_id):
        evening = load_evening(key)
        evening.require_seating(seating_version)
        if len(evening.sittings) < 2:
            raise Conflict(Problem("nothing-to-undo", _("There is nothing to undo.")))
        _delete_latest_sitting(evening)
        resume_sitting(load_evening(key))
        _store_present(key, evening.present)


def swap_players(evening: EveningRecord, one: int, other: int) -> EveningRecord:
    """Exchanges two players in the latest sitting, and returns the evening. A seat's rounds stay with the seat.

    If only one of the two has a seat, the other takes it.
    """
    key = evening.key
    tables = [table for table in evening.tables if one in table.players or other in table.players]
    with writing(key.scorebook_id):
        load_evening(key).require_seating(evening.seating_version)
        names = names_in(key.scorebook_id)
        if one == other or one not in names or other not in names or not tables:
            raise Refused(Problem("no-such-player", _("Choose two different players, at least one with a seat.")))
        # This is no change in the games' histories, because Undo at one table would leave somebody at both.
        for table in tables:
            for leaving, coming in ((one, other), (other, one)):
                if leaving in table.players:
                    seat = update(StoredSeat).filter_by(game_id=table.game_id, seat=table.players.index(leaving))
                    db.session.execute(seat.values(player_id=coming))
            db.session.execute(update(Game).where(Game.id == table.game_id).values(version=new_version()))
        touch_evenings([key.id])
        return load_evening(key)


def arrive(evening: EveningRecord, names: Sequence[str], table: Table | None) -> None:
    """Notes that these players have come. They join the game at `table`, or else wait for the next sitting."""
    key = evening.key
    if table:
        if len(names) > table.free_seats:
            raise Refused(Problem("player-count", _("Table {number} has too few free seats.", number=table.number)))
        for name in names:
            join(GameKey(table.game_id, key.scorebook_id), name)
    with writing(key.scorebook_id):
        present = without([*load_evening(key).present, *names], [])
        check_turnout(max(len(present), FEWEST_PLAYERS))
        admit(key.scorebook_id, names, as_members=evening.in_season)
        _store_present(key, present)


def leave(evening: EveningRecord, player: Player) -> Table | None:
    """Notes that the player has gone home. Returns the table whose game they left, if it can go on without them."""
    key = evening.key
    left_at = None
    for table in evening.playing:
        if player.id in table.players and len(table.players) - len(table.left) > FEWEST_PLAYERS:
            set_left(GameKey(table.game_id, key.scorebook_id), table.players.index(player.id), True)
            left_at = table
    with writing(key.scorebook_id):
        _store_present(key, without(load_evening(key).present, [player.name]))
    return left_at


def players_for(evening: EveningRecord) -> list[Player]:
    """Returns the scorebook's players by the alphabet, with the guests who wait for their first seat."""
    scorebook_id = evening.key.scorebook_id
    players = list_players(scorebook_id)
    unlisted = map(name_key, without(evening.expected, (player.name for player in players)))
    with reading():
        players += db.session.scalars(
            select(Player).where(Player.scorebook_id == scorebook_id, Player.name_key.in_(unlisted))
        )
    return sorted(players, key=lambda player: sort_key(player.name))


def _store_present(key: EveningKey, present: Sequence[str], **columns: object) -> EveningRecord:
    """Stores how those present differ from those seated, so that what happens at the tables still counts."""
    seated = load_evening(key).seated
    update_evening(key, expected=without(present, seated), gone=without(seated, present), **columns)
    return load_evening(key)


def _choose_seats(evening: EveningRecord, present: Sequence[str], top: int | None) -> list[list[str]]:
    """Returns the names at each table of the next sitting. Raises Refused if there cannot be one."""
    check_turnout(len(present))
    refuse(same_names(present))
    if len(evening.sittings) >= MOST_SITTINGS:
        raise Refused(Problem("too-many-sittings", _("An evening has at most {most} sittings.", most=MOST_SITTINGS)))
    ids = {name_key(name): player for player, name in evening.names.items()}
    # Someone who has not been seated yet may have no id, so a number below 0 stands in.
    names = {ids.get(name_key(name), -number): name for number, name in enumerate(present, 1)}
    if top is not None:
        seating = seat_final(names, top, evening.places, Random())
    elif evening.latest and evening.latest.final:
        raise Refused(Problem("after-the-final", _("Only another final can follow a final."), field="top"))
    elif evening.format.seating == "rank" and evening.places:
        seating = fill(leaders_first(names, evening.places, Random()))
    else:
        seating = mix(list(names), [sitting.seating for sitting in evening.sittings], Random())
    return [[names[player] for player in table] for table in seating]


def _start_games(evening: EveningRecord, tables: Sequence[list[str]], final: bool) -> None:
    last_sitting = db.session.scalar(select(func.max(Game.sitting)).where(Game.evening_id == evening.key.id)) or 0
    agreed = evening.format
    games = []
    for number, names in enumerate(tables, 1):
        settings = NewGame(edition=agreed.edition, house_rules=agreed.house_rules, rounds=agreed.rounds, players=names)
        at_table = AtTable(evening.key.id, last_sitting + 1, number, final)
        games.append(replace(new_game(settings, evening.date), at_table=at_table))
    insert_games(evening.key.scorebook_id, games)


def _delete_latest_sitting(evening: EveningRecord) -> None:
    """Raises Conflict if one of its tables has played a round."""
    for game in games_at(evening.tables):
        if game.score.has_begun or game.history.current_rounds:
            why = _("A table has already played a round, so this sitting stays as it is.")
            raise Conflict(Problem("has-rounds", why))
        db.session.execute(delete(Game).where(Game.id == game.id))
