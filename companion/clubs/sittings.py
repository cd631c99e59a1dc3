"""Seating the tables of an evening, and changing a seating by hand."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from sqlalchemy import delete, func, select, update

from companion.clubs.club import enrol
from companion.clubs.evening import EveningKey, EveningRecord, Table, load_evening
from companion.clubs.mixing import mix
from companion.clubs.organising import store_format
from companion.clubs.seating import check_turnout, fill, leaders_first, seat_final
from companion.games.at_table import AtTable
from companion.games.game import GameRecord, new_version
from companion.games.settings import Settings, with_settings
from companion.games.starting import NewGame, new_game
from companion.games.store import insert_games, load_games, save_game, touch_evenings
from companion.rules.language import Text, _, all_of, ngettext
from companion.rules.names import name_key, same_names
from companion.rules.problems import Conflict, Problem, Refused, refuse
from companion.scorebook.players import names_in
from companion.storage.database import db, writing
from companion.storage.models import Evening, Game, StoredSeat

MOST_SITTINGS = 30
SEATED_MEANWHILE = Problem("seated-meanwhile", _("The tables were seated in the meantime. This is how they sit now."))

_BY_SEATING = "seating"  # in a game's history, it stands for the phone that made a change


def seat_tables(
    evening: EveningRecord,
    present: Sequence[str],
    *,
    top: int | None = None,
    carry: bool | None = None,
    again: bool = False,
    end_tables: bool = False,
) -> EveningRecord:
    """Seats the next sitting or, `again`, the latest one. `top` makes it a final. Returns the evening after that.

    Raises Conflict if the tables were seated since `evening` was read, or if some still play and may not be ended.
    """
    key = evening.key
    earlier = replace(evening, sittings=evening.sittings[:-1]) if again else evening
    tables = _choose_seats(earlier, present, top)  # before the lock, so that no table's save waits for it
    with writing(key.scorebook_id):
        evening = _load_unchanged(key, evening.seating_version)
        if again:
            _delete_latest_sitting(evening)
        elif evening.playing and not end_tables:
            raise Conflict(Problem("still-playing", still_playing(evening.playing)))
        else:
            _end_games(evening.playing)
        if carry is not None:
            store_format(key, replace(evening.format, carry=carry))
        enrol(key.scorebook_id, present)
        _start_games(evening, tables, final=top is not None)
        db.session.execute(update(Evening).where(Evening.id == key.id).values(expected=[], version=new_version()))
        return load_evening(key)


def take_back_sitting(key: EveningKey, seating_version: str) -> None:
    """Deletes a sitting that was seated too early. The games that it ended go on."""
    with writing(key.scorebook_id):
        evening = _load_unchanged(key, seating_version)
        if len(evening.sittings) < 2:
            raise Conflict(SEATED_MEANWHILE)
        _delete_latest_sitting(evening)
        for game in _games_at(evening.sittings[-2].tables):
            if game.history.steps[-1].change.device == _BY_SEATING:
                save_game(game, with_settings(game, Settings(ended=False)))
        touch_evenings([key.id])


def end_playing(key: EveningKey) -> None:
    with writing(key.scorebook_id):
        _end_games(load_evening(key).playing)


def swap_players(key: EveningKey, seating_version: str, one: int, other: int) -> tuple[str, str]:
    """Exchanges two players in the latest sitting, and returns their names. A seat's rounds stay with the seat.

    If only one of the two has a seat, the other takes it.
    """
    with writing(key.scorebook_id):
        evening = _load_unchanged(key, seating_version)
        names = names_in(key.scorebook_id)
        tables = evening.latest.tables if evening.latest else []
        tables = [table for table in tables if one in table.players or other in table.players]
        if one == other or one not in names or other not in names or not tables:
            raise Refused(Problem("no-such-player", _("Choose two different players, at least one with a seat.")))
        # This is no change in the games' histories, because Undo at one table would leave somebody at both.
        for table in tables:
            for leaving, coming in ((one, other), (other, one)):
                if leaving in table.players:
                    seat = update(StoredSeat).filter_by(game_id=table.game_id, seat=table.players.index(leaving))
                    db.session.execute(seat.values(player_id=coming, merged_from=None))
            db.session.execute(update(Game).where(Game.id == table.game_id).values(version=new_version()))
        touch_evenings([key.id])
        return names[one], names[other]


def still_playing(tables: Sequence[Table]) -> Text:
    numbers = all_of(table.number for table in tables)
    return ngettext(
        "Table {numbers} is still playing.", "Tables {numbers} are still playing.", len(tables), numbers=numbers
    )


def _load_unchanged(key: EveningKey, seating_version: str) -> EveningRecord:
    evening = load_evening(key)
    if evening.seating_version != seating_version:
        raise Conflict(SEATED_MEANWHILE)
    return evening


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


def _end_games(tables: Iterable[Table]) -> None:
    for game in _games_at(tables):
        save_game(game, with_settings(replace(game, device=_BY_SEATING), Settings(ended=True)))


def _delete_latest_sitting(evening: EveningRecord) -> None:
    """Raises Conflict if one of its tables has played a round."""
    for game in _games_at(evening.latest.tables if evening.latest else []):
        if game.score.has_begun or game.history.current_rounds:
            why = _("A table has already played a round, so this sitting stays as it is.")
            raise Conflict(Problem("has-rounds", why))
        db.session.execute(delete(Game).where(Game.id == game.id))


def _games_at(tables: Iterable[Table]) -> list[GameRecord]:
    return load_games(Game.id.in_(table.game_id for table in tables))
