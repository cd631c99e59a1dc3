"""The season: the evenings of a period, added up."""

import datetime
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from cachetools import LRUCache, cached
from pydantic import Field
from sqlalchemy import select

from companion.clubs.club import open_club
from companion.clubs.evening import EveningFormat, before_finals, equals_by_name, load_sittings
from companion.clubs.ranking import ByPlayer, RankedPlayer, rank_season
from companion.games.at_table import IS_SEATED, NEWEST_FIRST
from companion.scorebook.players import names_in
from companion.storage import values
from companion.storage.database import db, reading, writing
from companion.storage.models import Club, Evening

EveningCount = Annotated[int, Field(strict=True, ge=1, le=1000)]


@dataclass(frozen=True)
class SeasonRules:
    """What a season takes in. Each part that is None sets no limit."""

    first: values.Day | None = None
    last: values.Day | None = None
    best: EveningCount | None = None  # how many of each player's evenings count


class Season(NamedTuple):
    rules: SeasonRules
    evenings: Sequence[Evening]  # newest first
    format: EveningFormat | None  # the newest one's, which the season is ranked by
    left_out: int  # evenings whose points run the other way
    ranking: list[RankedPlayer]
    names: Mapping[int, str]


def season_rules(club: Club) -> SeasonRules:
    return SeasonRules(club.season_first, club.season_last, club.season_best)


def change_season(scorebook_id: int, rules: SeasonRules) -> None:
    with writing(scorebook_id):
        store_season_rules(open_club(scorebook_id), rules)


def store_season_rules(club: Club, rules: SeasonRules) -> None:
    club.season_first = rules.first
    club.season_last = rules.last
    club.season_best = rules.best


def get_season(scorebook_id: int, rules: SeasonRules) -> Season:
    in_period = Evening.date.between(rules.first or datetime.date.min, rules.last or datetime.date.max)
    query = select(Evening).where(Evening.scorebook_id == scorebook_id, IS_SEATED, in_period).order_by(*NEWEST_FIRST)
    with reading():
        evenings = db.session.scalars(query).all()
        if not evenings:
            return Season(rules, [], None, 0, [], {})
        names = names_in(scorebook_id)
        newest = values.decode(EveningFormat, evenings[0].format)
        counted = []
        for evening in evenings:
            if values.decode(EveningFormat, evening.format).ranked_by.penalties == newest.ranked_by.penalties:
                counted.append(_season_results(evening.id, evening.version))
    ranking = equals_by_name(rank_season(counted, newest.ranked_by, rules.best), names)
    return Season(rules, evenings, newest, len(evenings) - len(counted), ranking, names)


@cached(LRUCache(50_000, lambda results: len(results) + 1), lock=threading.Lock())
def _season_results(evening_id: int, _version: str) -> ByPlayer:
    """Returns what an evening adds to the season. Its final adds nothing, or reaching one could cost a player points.

    A version is random and never reused, so what is cached under one cannot be outdated.
    """
    results = before_finals(load_sittings(evening_id))
    return {player: own for player, own in results.items() if own.rounds}
