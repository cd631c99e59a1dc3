"""An evening as it stands, and reading it. The scores come from the games' derived columns, so no game is replayed."""

import datetime
import hashlib
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, exists, func, select

from companion.clubs.ranking import (
    ByPlayer,
    Measure,
    RankedBy,
    RankedPlayer,
    Results,
    added_up,
    place_parts,
    rank_evening,
)
from companion.clubs.seating import FULL_TABLE, Seating
from companion.games.at_table import IS_SEATED, NEWEST_FIRST, FromEvening
from companion.rules.editions import EDITIONS, Edition
from companion.rules.house_rules import HouseRules, with_house_rules
from companion.rules.language import Text, _, all_of, ngettext
from companion.rules.names import name_key, sort_key
from companion.rules.problems import Conflict, NotFound, Problem, Refused
from companion.rules.scoring import shared_ranks
from companion.scorebook.players import current_names, list_players
from companion.storage import values
from companion.storage.database import db, reading
from companion.storage.models import Evening, Game, Player, StoredSeat, StoredTally

SeatingMethod = Literal["mix", "rank"]


@dataclass(frozen=True, kw_only=True)
class EveningFormat:
    """How an evening is played."""

    edition: values.EditionKey
    house_rules: values.HouseRules = field(default_factory=dict)
    rounds: values.RoundCount = 4
    seating: SeatingMethod = "mix"
    ranking: Measure = "wins"
    carry: values.Flag = False  # earlier scores count in a final

    def __post_init__(self) -> None:
        if self.ranking == "points" and not self.rules.gives_points:
            why = _("{edition} has no points, so rank the players by wins or by places.", edition=self.rules.name)
            raise Refused(Problem("no-points", why, field="ranking"))

    @cached_property
    def rules(self) -> Edition:
        return with_house_rules(EDITIONS[self.edition], self.house_rules | self.table_ranking)

    @property
    def table_ranking(self) -> HouseRules:
        """The house rule that ranks a table's game by the evening's measure. Places go by the table's own rule."""
        return {"wins": {"ranking": "wins"}, "points": {"ranking": "total"}}.get(self.ranking, {})

    @property
    def ranked_by(self) -> RankedBy:
        return RankedBy(self.ranking, self.rules.lowest_is_best)


class Table(NamedTuple):
    """One table of one sitting, and its game."""

    number: int
    game_id: int
    uid: str
    score_link: str
    rounds_played: int
    finished: bool
    results: ByPlayer  # in the order of the seats
    left: list[int]  # the players who have left the game

    @property
    def players(self) -> tuple[int, ...]:
        return tuple(self.results)

    @property
    def free_seats(self) -> int:
        return FULL_TABLE - len(self.results) + len(self.left)


class Sitting(NamedTuple):
    number: int
    final: bool
    tables: list[Table]

    @property
    def seating(self) -> Seating:
        return tuple(table.players for table in self.tables)

    @property
    def results(self) -> ByPlayer:
        return added_up(table.results for table in self.tables)

    @property
    def playing(self) -> list[Table]:
        return [table for table in self.tables if not table.finished]

    @property
    def has_rounds(self) -> bool:
        return any(table.rounds_played for table in self.tables)

    @property
    def untouched(self) -> bool:
        """Whether no table has played a round or has ended."""
        return not self.has_rounds and self.playing == self.tables


@dataclass(frozen=True, kw_only=True)
class EveningRecord:
    id: int
    scorebook_id: int
    uid: str
    link: str = field(repr=False)
    title: str
    date: datetime.date
    in_season: bool
    format: EveningFormat
    finished: bool  # by the organiser, or by time
    is_newest: bool  # the table cards and the wall show no other
    expected: Sequence[str]  # who has come, and has no seat yet
    gone: Sequence[str]  # who has a seat, but went home
    sittings: Sequence[Sitting]
    names: Mapping[int, str]  # of everyone who was seated
    guests: Sequence[str]  # those of them who are not members

    @property
    def latest(self) -> Sitting | None:
        return self.sittings[-1] if self.sittings else None

    @property
    def tables(self) -> list[Table]:
        """The tables of the latest sitting."""
        return self.latest.tables if self.latest else []

    @property
    def playing(self) -> list[Table]:
        return self.latest.playing if self.latest else []

    @property
    def still_playing(self) -> Text:
        numbers = all_of(table.number for table in self.playing)
        return ngettext(
            "Table {numbers} is still playing.",
            "Tables {numbers} are still playing.",
            len(self.playing),
            numbers=numbers,
        )

    def require_warned(self, may_end: Collection[str] | None) -> None:
        """Raises Conflict if a table is playing whose uid is not in `may_end`. None allows any."""
        if may_end is not None and any(table.uid not in may_end for table in self.playing):
            raise Conflict(Problem("still-playing", self.still_playing))

    @property
    def seating_version(self) -> str:
        """Changes with who is there and who sits where. A form sends it back, so that an old page changes nothing."""
        seats = [(table.uid, table.players, table.left) for table in self.tables]
        return hashlib.sha256(repr((seats, self.expected, self.gone)).encode()).hexdigest()[:16]

    def require_seating(self, version: str | None) -> None:
        """Raises Conflict unless this is the `seating_version`."""
        if version != self.seating_version:
            why = _("The seating has changed in the meantime, so nothing was done. This page shows the new seating.")
            raise Conflict(Problem("seated-meanwhile", why))

    @property
    def seated(self) -> list[str]:
        """Those of the latest sitting that was for everyone, unless they have left a game since."""
        left = set()
        for sitting in reversed(self.sittings):
            for table in sitting.tables:
                left.update(table.left)
            if not sitting.final:
                return self.names_of(player for player in sitting.results if player not in left)
        return []

    @cached_property
    def present(self) -> list[str]:
        """Those who will play in the next sitting, by the alphabet."""
        staying = without(self.seated, self.gone)
        return sorted(staying + without(self.expected, staying), key=sort_key)

    @property
    def waiting(self) -> list[str]:
        return without(self.expected, self.seated)

    @property
    def finals(self) -> list[Sitting]:
        """The finals that have begun. Until then, a final changes nothing in the ranking."""
        return [sitting for sitting in self.sittings if sitting.final and sitting.has_rounds]

    @cached_property
    def ranking(self) -> list[RankedPlayer]:
        finals = [sitting.results for sitting in self.finals]
        ranking = rank_evening(before_finals(self.sittings), finals, self.format.ranked_by, self.format.carry)
        return equals_by_name(ranking, self.names)

    @cached_property
    def places(self) -> dict[int, int]:
        """The place of each player who has played a round."""
        return {line.player: line.place for line in self.ranking if line.results.rounds}

    @property
    def winners(self) -> list[str]:
        return self.names_of(player for player, place in self.places.items() if place == 1)

    @property
    def without_scores(self) -> list[str]:
        return self.names_of(line.player for line in self.ranking if not line.results.rounds)

    def names_of(self, players: Iterable[int]) -> list[str]:
        return [self.names[player] for player in players]


def without(names: Iterable[str], others: Iterable[str]) -> list[str]:
    """Returns the names that are not among the others, each once."""
    by_key = {name_key(name): name for name in names}
    for name in others:
        by_key.pop(name_key(name), None)
    return list(by_key.values())


def before_finals(sittings: Iterable[Sitting]) -> ByPlayer:
    """Returns the results of everyone who was seated, without those of the finals."""
    return added_up(sitting.results for sitting in sittings if not sitting.final)


def equals_by_name(ranking: Iterable[RankedPlayer], names: Mapping[int, str]) -> list[RankedPlayer]:
    """Returns the ranking with those who share a place in the order of the alphabet."""
    return sorted(ranking, key=lambda line: (line.place, sort_key(names[line.player])))


def get_evening(scorebook_id: int, uid: str) -> EveningRecord:
    """Returns the scorebook's evening of this uid. Raises NotFound if it has none."""
    with reading():
        return load_evening(Evening.scorebook_id == scorebook_id, Evening.uid == uid)


def follow_evening_link(link: str) -> EveningRecord:
    with reading():
        return load_evening(Evening.link == link)


def newest_evening(scorebook_id: int, *which: ColumnElement[bool]) -> EveningRecord | None:
    with reading():
        evening_id = _newest_id(scorebook_id, *which)
        return load_evening(Evening.id == evening_id) if evening_id else None


def deleted_evenings(scorebook_id: int) -> Sequence[Evening]:
    """Returns the evenings that have games, all of which are deleted."""
    has_games = exists().where(Game.evening_id == Evening.id)
    deleted = select(Evening).filter_by(scorebook_id=scorebook_id).where(has_games, ~IS_SEATED)
    with reading():
        return db.session.scalars(deleted.order_by(*NEWEST_FIRST)).all()


def players_for(evening: EveningRecord) -> list[Player]:
    """Returns the scorebook's players by the alphabet, with the guests who wait for their first seat."""
    players = list_players(evening.scorebook_id)
    unlisted = map(name_key, without(evening.expected, (player.name for player in players)))
    with reading():
        guests = select(Player).filter_by(scorebook_id=evening.scorebook_id).where(Player.name_key.in_(unlisted))
        players += db.session.scalars(guests)
    return sorted(players, key=lambda player: sort_key(player.name))


# The functions below run inside a transaction that is already open.


def tell_table(evening_id: int, sitting: int, final: bool) -> FromEvening:
    """Returns what the evening decides about the games of one sitting. It answers `at_table.ask_evening`."""
    stored = db.session.scalar(select(Evening.format).filter_by(id=evening_id))
    house_rules = values.decode(EveningFormat, stored).table_ranking
    if final:
        evening = load_evening(Evening.id == evening_id)
        finals = evening.finals
        if finals and finals[-1].number == sitting and not finals[-1].playing:
            finalists = [line for line in evening.ranking if line.final == len(finals)]
            return FromEvening(house_rules, {evening.names[line.player]: line.place for line in finalists})
    return FromEvening(house_rules)


def load_sittings(evening_id: int) -> list[Sitting]:
    # The tallies hold what was played, without the handicap of someone who joined.
    rounds = func.sum(StoredTally.rounds).label("rounds")
    points = func.sum(StoredTally.points).label("points")
    seats = (
        select(Game.id, Game.sitting, Game.final, Game.table_number, Game.uid, Game.score_link, Game.played)
        .add_columns(Game.finished, StoredSeat.player_id, StoredSeat.wins, StoredSeat.place, StoredSeat.has_left)
        .add_columns(rounds, points)
        .join(Game.sitters)
        .outerjoin(StoredTally, (StoredTally.game_id == Game.id) & (StoredTally.seat == StoredSeat.seat))
        .where(Game.evening_id == evening_id, ~Game.deleted, StoredSeat.seat.is_not(None))
        .group_by(Game.id, StoredSeat.game_id, StoredSeat.number)
        .order_by(Game.sitting, Game.table_number, StoredSeat.seat)
    )
    seats_by_game = defaultdict(list)
    for seat in db.session.connection().execute(seats):
        seats_by_game[seat.id].append(seat)
    sittings: dict[int, Sitting] = {}
    for its_seats in seats_by_game.values():
        game = its_seats[0]
        results = _table_results(its_seats)
        left = [seat.player_id for seat in its_seats if seat.has_left]
        table = Table(game.table_number, game.id, game.uid, game.score_link, game.played, game.finished, results, left)
        sitting = sittings.setdefault(game.sitting, Sitting(game.sitting, game.final, []))
        sitting.tables.append(table)
    return list(sittings.values())


def _table_results(seats: Sequence[Any]) -> ByPlayer:
    """Whoever has no round in the game gets nothing from it, and takes no place from the others."""
    played = [seat for seat in seats if seat.rounds]
    places = shared_ranks([(-seat.place,) for seat in played])
    results = {seat.player_id: Results() for seat in seats}
    for seat, earned in zip(played, place_parts(places), strict=True):
        results[seat.player_id] = Results(seat.rounds, seat.wins, int(seat.points), earned)
    return results


def _newest_id(scorebook_id: int, *which: ColumnElement[bool]) -> int | None:
    evenings = select(Evening.id).where(Evening.scorebook_id == scorebook_id, IS_SEATED, *which)
    return db.session.scalar(evenings.order_by(*NEWEST_FIRST).limit(1))


def load_evening(*which: ColumnElement[bool]) -> EveningRecord:
    """Returns the evening that meets these conditions. Raises NotFound if there is none."""
    row = db.session.scalar(select(Evening).where(*which))
    if row is None:
        raise NotFound(
            Problem("no-such-evening", _("This evening was not found. It may have been deleted, or its link replaced."))
        )
    sittings = load_sittings(row.id)
    seated = added_up(sitting.results for sitting in sittings)
    players = db.session.execute(select(Player.id, Player.name, Player.member).where(Player.id.in_(seated))).all()
    renamed = current_names(row.scorebook_id) if row.expected or row.gone else {}
    return EveningRecord(
        id=row.id,
        scorebook_id=row.scorebook_id,
        uid=row.uid,
        link=row.link,
        title=row.title,
        date=row.date,
        in_season=row.in_season,
        format=values.decode(EveningFormat, row.format),
        finished=row.open_until <= time.time(),
        is_newest=row.id == _newest_id(row.scorebook_id),
        expected=[renamed.get(name_key(name), name) for name in row.expected],
        gone=[renamed.get(name_key(name), name) for name in row.gone],
        sittings=sittings,
        names={player.id: player.name for player in players},
        guests=sorted((player.name for player in players if not player.member), key=sort_key),
    )
