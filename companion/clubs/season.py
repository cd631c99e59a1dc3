"""The season: the evenings of a period, added up."""

import datetime
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from cachetools import LRUCache, cached
from pydantic import Field

from companion.clubs.clubs import open_club
from companion.clubs.evening import Format
from companion.clubs.ranking import Record, SeasonLine, for_the_season, rank_season
from companion.clubs.store import ListedEvening, listed_evenings, load_sittings
from companion.rules.names import name_key
from companion.scorebook.players import names_in
from companion.storage import values
from companion.storage.database import reading, writing
from companion.storage.models import Club, Evening

Best = Annotated[int, Field(strict=True, ge=1, le=1000)]


@dataclass(frozen=True)
class Span:
    """What a season takes in. Each part that is None sets no limit."""

    first: values.Day | None = None
    last: values.Day | None = None
    best: Best | None = None


class Season(NamedTuple):
    span: Span
    evenings: list[ListedEvening]  # newest first
    format: Format | None  # the newest one's, which the season is ranked by
    left_out: int  # evenings whose points run the other way
    lines: list[SeasonLine]
    names: Mapping[int, str]


def span_of(club: Club) -> Span:
    return Span(club.season_first, club.season_last, club.season_best)


def set_span(scorebook_id: int, span: Span) -> None:
    with writing(scorebook_id):
        keep_span(open_club(scorebook_id), span)


def keep_span(club: Club, span: Span) -> None:
    club.season_first, club.season_last, club.season_best = span.first, span.last, span.best


def get_season(scorebook_id: int, span: Span) -> Season:
    with reading():
        within = Evening.date.between(span.first or datetime.date.min, span.last or datetime.date.max)
        evenings, names = listed_evenings(scorebook_id, within), names_in(scorebook_id)
        if not evenings:
            return Season(span, [], None, 0, [], {})
        formats = [values.decode(Format, evening.format) for evening in evenings]
        order = formats[0].order
        counting = [
            _records(evening.id, evening.version)
            for evening, played_as in zip(evenings, formats, strict=True)
            if played_as.rules.lowest_is_best == order.lowest_is_best
        ]
    lines = sorted(rank_season(counting, order, span.best), key=lambda line: (line.place, name_key(names[line.player])))
    return Season(span, evenings, formats[0], len(evenings) - len(counting), lines, names)


@cached(LRUCache(50_000, lambda records: len(records) + 1), lock=threading.Lock())
def _records(evening_id: int, _version: str) -> dict[int, Record]:
    """A version is random and never reused, so what is kept under one cannot be outdated."""
    return for_the_season([sitting.results for sitting in load_sittings(evening_id)])
