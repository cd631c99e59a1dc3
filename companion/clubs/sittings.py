"""Seating the tables, and changing a seating by hand."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from sqlalchemy import delete, func, select, update

from companion.clubs import seating
from companion.clubs.clubs import enrol
from companion.clubs.evening import EveningKey, EveningRecord, TableRecord
from companion.clubs.evenings import set_format
from companion.clubs.store import load_evening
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
_BY_SEATING = "seating"  # in a game's history, it stands for the phone that made a change

SEATED_MEANWHILE = Problem("seated-meanwhile", _("The tables were seated in the meantime. This is how they sit now."))
_HAS_ROUNDS = Problem("has-rounds", _("A table has already played a round, so this sitting stays as it is."))


def seat_tables(
    evening: EveningRecord,
    present: Sequence[str],
    *,
    top: int | None = None,
    carry: bool | None = None,
    again: bool = False,
    end_tables: bool = False,
) -> EveningRecord:
    """Draws the next sitting or, `again`, the latest one. `top` makes it a final."""
    earlier = replace(evening, sittings=evening.sittings[:-1]) if again else evening
    tables = _draw(earlier, present, top)  # before the lock, so that no table's save waits for it
    key = evening.key
    with writing(key.scorebook_id):
        now = load_evening(key)
        if now.draw != evening.draw:
            raise Conflict(SEATED_MEANWHILE)
        if again:
            _take_back(now)
        elif now.playing and not end_tables:
            raise Conflict(Problem("still-playing", still_playing(now.playing)))
        else:
            _end(now.playing)
        if carry is not None:
            set_format(key, replace(now.format, carry=carry))
        enrol(key.scorebook_id, present)
        sitting = (db.session.scalar(select(func.max(Game.sitting)).where(Game.evening_id == key.id)) or 0) + 1
        places = (AtTable(key.id, sitting, number, top is not None) for number in range(1, len(tables) + 1))
        insert_games(key.scorebook_id, [_game(now, *table) for table in zip(places, tables, strict=True)])
        db.session.execute(update(Evening).where(Evening.id == key.id).values(expected=[], version=new_version()))
        return load_evening(key)


def take_back_sitting(key: EveningKey, draw: str) -> None:
    """For one that was seated too early. The games that it ended go on."""
    with writing(key.scorebook_id):
        evening = load_evening(key)
        if evening.draw != draw or len(evening.sittings) < 2:
            raise Conflict(SEATED_MEANWHILE)
        _take_back(evening)
        for game in load_games(Game.id.in_(table.game_id for table in evening.sittings[-2].tables)):
            if game.history.steps[-1].change.device == _BY_SEATING:
                save_game(game, with_settings(game, Settings(ended=False)))
        touch_evenings([key.id])


def end_playing(key: EveningKey) -> None:
    with writing(key.scorebook_id):
        _end(load_evening(key).playing)


def swap_players(key: EveningKey, draw: str, one: int, other: int) -> tuple[str, str]:
    """In the latest sitting. A seat's rounds stay with the seat. Returns the two names."""
    with writing(key.scorebook_id):
        evening, names = load_evening(key), names_in(key.scorebook_id)
        if not evening.latest or evening.draw != draw:
            raise Conflict(SEATED_MEANWHILE)
        if one == other or not {one, other} <= names.keys() or not {one, other} & {*evening.latest.players}:
            raise Refused(Problem("no-such-player", _("Choose two different players, at least one with a seat.")))
        swapped = seating.swap(evening.latest.seating, one, other)
        for table, players in zip(evening.latest.tables, swapped, strict=True):
            # Not a change in the game's history: Undo at one table would leave somebody at both.
            for seat, (was, player) in enumerate(zip(table.result.players, players, strict=True)):
                if player != was:
                    sitter = update(StoredSeat).where(StoredSeat.game_id == table.game_id, StoredSeat.seat == seat)
                    db.session.execute(sitter.values(player_id=player, merged_from=None))
                    db.session.execute(update(Game).where(Game.id == table.game_id).values(version=new_version()))
        touch_evenings([key.id])
        return names[one], names[other]


def still_playing(tables: Sequence[TableRecord]) -> Text:
    numbers = all_of(table.number for table in tables)
    return ngettext(
        "Table {numbers} is still playing.", "Tables {numbers} are still playing.", len(tables), numbers=numbers
    )


def _draw(evening: EveningRecord, present: Sequence[str], top: int | None) -> list[list[str]]:
    seating.check_turnout(len(present))
    refuse(same_names(present))
    if len(evening.sittings) >= MOST_SITTINGS:
        raise Refused(Problem("too-many-sittings", _("An evening has at most {most} sittings.", most=MOST_SITTINGS)))
    known = {name_key(name): player for player, name in evening.names.items()}
    names = {known.get(name_key(name), -at): name for at, name in enumerate(present, 1)}  # below 0: not seated yet
    if top is not None:
        drawn = seating.seat_final(list(names), top, evening.ranking, Random())
    elif evening.latest and evening.latest.final:
        raise Refused(Problem("after-the-final", _("Only another final can follow a final."), field="top"))
    else:
        earlier = [sitting.seating for sitting in evening.sittings]
        drawn = seating.seat(list(names), evening.format.seating, earlier, evening.ranking, Random())
    return [[names[player] for player in table] for table in drawn]


def _game(evening: EveningRecord, place: AtTable, names: list[str]) -> GameRecord:
    played_as = evening.format
    settings = NewGame(
        edition=played_as.edition,
        house_rules=played_as.house_rules,
        rounds=played_as.rounds,
        players=names,
    )
    return replace(new_game(settings, evening.date), at_table=place)


def _end(tables: Sequence[TableRecord]) -> None:
    for game in load_games(Game.id.in_(table.game_id for table in tables)):
        save_game(game, with_settings(replace(game, device=_BY_SEATING), Settings(ended=True)))


def _take_back(evening: EveningRecord) -> None:
    if sitting := evening.latest:
        its_games = Game.id.in_([table.game_id for table in sitting.tables])
        if any(game.score.has_begun or game.history.current_rounds for game in load_games(its_games)):
            raise Conflict(_HAS_ROUNDS)
        db.session.execute(delete(Game).where(its_games))
