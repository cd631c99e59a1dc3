"""The season: the members' evenings in a period, added up."""

import datetime
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from cachetools import LRUCache, cached
from pydantic import Field
from sqlalchemy import select

from companion.clubs.club import get_club
from companion.clubs.evening import EveningFormat, before_finals, equals_by_name, load_sittings
from companion.clubs.ranking import ByPlayer, RankedBy, RankedPlayer, rank_season
from companion.games.at_table import IS_SEATED, NEWEST_FIRST
from companion.storage import values
from companion.storage.database import db, reading
from companion.storage.models import Club, Evening, Player

EveningCount = Annotated[int, Field(strict=True, ge=1, le=1000)]


@dataclass(frozen=True)
class SeasonRules:
    """What a season takes in, and how it is ranked. A limit that is None does not apply."""

    first: values.Day | None = None
    last: values.Day | None = None
    best: EveningCount | None = None  # how many of each player's evenings count
    ranked_by: RankedBy | None = None  # until the club has had an evening

    @property
    def period(self) -> tuple[datetime.date, datetime.date]:
        return self.first or datetime.date.min, self.last or datetime.date.max

    def as_stored(self) -> Any:
        return values.adapter(SeasonRules).dump_python(self, mode="json")


class Season(NamedTuple):
    rules: SeasonRules
    ranked_by: RankedBy
    evenings: Sequence[Evening]  # newest first, with those that do not count
    counted: int
    left_out: Sequence[Evening]  # they cannot be added, because only they or only the season count penalties
    has_points: bool
    ranking: list[RankedPlayer]
    names: Mapping[int, str]


def season_rules(club: Club) -> SeasonRules:
    return values.decode(SeasonRules, club.season)


def give_season_a_measure(scorebook_id: int, ranked_by: RankedBy) -> None:
    """Sets the season's measure if it has none yet. From then on, only the organiser changes it."""
    club = get_club(scorebook_id)
    rules = season_rules(club)
    club.season = replace(rules, ranked_by=rules.ranked_by or ranked_by).as_stored()


def get_season(scorebook_id: int, rules: SeasonRules) -> Season:
    ranked_by = rules.ranked_by or RankedBy()
    in_period = select(Evening).filter_by(scorebook_id=scorebook_id).where(Evening.date.between(*rules.period))
    counted = []
    left_out = []
    has_points = False
    with reading():
        evenings = db.session.scalars(in_period.where(IS_SEATED).order_by(*NEWEST_FIRST)).all()
        members = select(Player.id, Player.name).filter_by(scorebook_id=scorebook_id, member=True)
        names = {member.id: member.name for member in db.session.execute(members)}
        for evening in evenings:
            if not evening.in_season:
                continue
            played_by = values.decode(EveningFormat, evening.format).rules
            if played_by.lowest_is_best != ranked_by.penalties:
                left_out.append(evening)
                continue
            has_points |= played_by.gives_points
            results = _results_before_finals(evening.id, evening.version)
            counted.append({player: own for player, own in results.items() if own.rounds and player in names})
    ranking = equals_by_name(rank_season(counted, ranked_by, rules.best), names)
    return Season(rules, ranked_by, evenings, len(counted), left_out, has_points, ranking, names)


@cached(LRUCache(50_000, lambda results: len(results) + 1), lock=threading.Lock())
def _results_before_finals(evening_id: int, _version: str) -> ByPlayer:
    """A final adds nothing to the season, or reaching one could cost a player points.

    A version is random and never reused, so what is cached under one cannot be outdated.
    """
    return before_finals(load_sittings(evening_id))
