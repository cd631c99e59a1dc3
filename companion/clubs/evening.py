"""One evening, as a frozen value."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from companion.clubs.ranking import Measure, Order, Placed, Sitting, TableResult, rank_evening
from companion.clubs.seating import Method
from companion.clubs.tables import Seating
from companion.rules.editions import EDITIONS, Edition
from companion.rules.house_rules import HouseRules, with_house_rules
from companion.rules.language import _
from companion.rules.names import name_key
from companion.rules.problems import Problem, Refused
from companion.storage import values


@dataclass(frozen=True, kw_only=True)
class Format:
    """How an evening is played."""

    edition: values.EditionKey
    house_rules: values.HouseRules = field(default_factory=dict)
    rounds: values.RoundCount = 4
    seating: Method = "mix"
    ranking: Measure = "wins"
    carry: values.Flag = False  # earlier scores count in a final

    def __post_init__(self) -> None:
        if self.ranking == "points" and not self.rules.gives_points:
            why = _("{edition} gives no points, so rank by wins or by places.", edition=self.rules.name)
            raise Refused(Problem("no-points", why, field="ranking"))

    @cached_property
    def rules(self) -> Edition:
        return with_house_rules(EDITIONS[self.edition], self.house_rules | self.table_ranking)

    @property
    def table_ranking(self) -> HouseRules:
        """The house rule that ranks a table's game by the evening's measure. Places go by the table's own rule."""
        if self.ranking == "places":
            return {}
        return {"ranking": "wins" if self.ranking == "wins" else "total"}

    @property
    def order(self) -> Order:
        return Order(self.ranking, self.rules.lowest_is_best)


class EveningKey(NamedTuple):
    id: int
    scorebook_id: int


class TableRecord(NamedTuple):
    number: int
    game_id: int
    uid: str
    score_link: str
    played: int
    finished: bool
    result: TableResult

    @property
    def next_round(self) -> int:
        return self.played + 1

    @property
    def lacks_scores(self) -> bool:
        """Ended before any round was entered, as a table that plays on paper may be."""
        return self.finished and not self.result.has_begun


class SittingRecord(NamedTuple):
    number: int
    final: bool
    tables: Sequence[TableRecord]

    @property
    def seating(self) -> Seating:
        return tuple(table.result.players for table in self.tables)

    @property
    def players(self) -> list[int]:
        return [player for table in self.seating for player in table]

    @property
    def playing(self) -> list[TableRecord]:
        return [table for table in self.tables if not table.finished]

    @property
    def untouched(self) -> bool:
        return not any(table.finished or table.result.has_begun for table in self.tables)

    @property
    def results(self) -> Sitting:
        return Sitting([table.result for table in self.tables], self.final)


@dataclass(frozen=True, kw_only=True)
class EveningRecord:
    key: EveningKey
    uid: str
    link: str = field(repr=False)
    date: datetime.date
    format: Format
    expected: Sequence[str]  # who came, until they are seated
    sittings: Sequence[SittingRecord]
    names: Mapping[int, str]  # of everyone who was seated

    @property
    def latest(self) -> SittingRecord | None:
        return self.sittings[-1] if self.sittings else None

    @property
    def draw(self) -> str:
        """Differs after every draw, so that a second tap or an old page does not make another."""
        return self.latest.tables[0].uid if self.latest else ""

    @property
    def playing(self) -> list[TableRecord]:
        return self.latest.playing if self.latest else []

    @property
    def present(self) -> list[str]:
        """Those of the latest sitting that was for everyone."""
        sitting = next((sitting for sitting in reversed(self.sittings) if not sitting.final), None)
        return [self.names[player] for player in sitting.players] if sitting else list(self.expected)

    @property
    def without_scores(self) -> list[str]:
        return [self.names[line.player] for line in self.ranking if not line.record.games]

    @cached_property
    def ranking(self) -> list[Placed]:
        ranking = rank_evening([sitting.results for sitting in self.sittings], self.format.order, self.format.carry)
        return sorted(ranking, key=lambda line: (line.place, name_key(self.names[line.player])))
