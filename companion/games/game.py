"""One game's whole record, as a frozen value."""

import datetime
import secrets
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from companion.games.at_table import AtTable, FromEvening
from companion.games.changes import Change, DeclaredOpening, SavedRound, Setup
from companion.games.history import History, continued
from companion.rules.editions import Edition
from companion.rules.house_rules import with_house_rules
from companion.rules.language import Text, _
from companion.rules.names import name_key
from companion.rules.problems import Conflict, NotFound, Problem, Refused
from companion.rules.scoring import (
    MOST_ROUNDS,
    Score,
    ScoredRound,
    next_starter,
    playing_order,
    ranked,
    turns_to_sit_out,
)
from companion.rules.timer import Clock, Tap, follow_rounds, run_clock
from companion.storage.links import new_link

MOST_CHANGES = 20_000
OUTDATED = Problem("outdated", _("Another phone changed this game first."))
TOO_MANY_ROUNDS = Problem(
    "too-many-rounds", _("A game holds at most {most} rounds. Start a rematch to play on.", most=MOST_ROUNDS)
)
TOO_MANY_CHANGES = Problem(
    "too-many-entries", _("A game holds at most {most} changes. Start a rematch to play on.", most=MOST_CHANGES)
)


def new_version(keeping: str = "") -> str:
    """Two parts: the second alone changes with the clock, which outdates nobody's correction."""
    return f"{scores_version(keeping) or secrets.token_hex(6)}.{secrets.token_hex(4)}"


def scores_version(version: str) -> str:
    return version.partition(".")[0]


class GameKey(NamedTuple):
    id: int
    scorebook_id: int
    device: str = ""  # the phone that asks, which the history notes with each change


@dataclass(frozen=True)
class GameRecord:
    people: tuple[str, ...]  # the names of all who sit here, or ever did
    history: History
    taps: tuple[Tap, ...] = ()
    in_statistics: bool = True
    deleted: bool = False
    at_table: AtTable | None = None
    from_evening: FromEvening = field(default_factory=FromEvening)
    id: int = 0
    scorebook_id: int = 0
    uid: str = field(default_factory=new_link)
    series: str = field(default_factory=new_link)
    score_link: str = field(default_factory=new_link, repr=False)
    watch_link: str = field(default_factory=new_link, repr=False)
    version: str = field(default_factory=new_version)
    device: str = ""  # the phone that is changing it now

    @property
    def key(self) -> GameKey:
        return GameKey(self.id, self.scorebook_id)

    @property
    def setup(self) -> Setup:
        return self.history.setup

    @cached_property
    def score(self) -> Score:
        """The score to show. Once a final is over, its ranks are the places of the whole evening."""
        places = self.from_evening.places
        if all(name in places for name in self.names):
            return replace(self.own_score, ranks=tuple(places[name] for name in self.names))
        return self.own_score

    @cached_property
    def own_score(self) -> Score:
        """The score with the ranks that this game alone gives."""
        if self.from_evening.house_rules:
            return ranked(replace(self.setup.terms, edition=self.rules), self.history.score)
        return self.history.score

    @property
    def handicap(self) -> int:
        """The total that a newcomer starts from. With penalties only, starting from 0 would be a lead."""
        return max(self.score.totals) if self.rules.lowest_is_best else 0

    @property
    def title(self) -> str | Text:
        return self.setup.title or (self.at_table.title if self.at_table else "")

    @cached_property
    def names(self) -> list[str]:
        return self.names_in(self.setup)

    def names_in(self, setup: Setup) -> list[str]:
        return [self.people[seat.person] for seat in setup.seats]

    @cached_property
    def rules(self) -> Edition:
        """The rules with the box that those at the table use, and at a club with the evening's measure."""
        rules = with_house_rules(self.setup.rules, self.from_evening.house_rules)
        return rules.for_players(len(self.setup.present))

    @property
    def rounds_recorded(self) -> int:
        return len(self.history.rounds)

    @property
    def last_day(self) -> datetime.date:
        standing = self.history.current_rounds
        return self.day_of(standing[-1]) if standing else self.setup.date

    @property
    def openings(self) -> list[DeclaredOpening]:
        return [each for each in self.history.openings.values() if not each.removed]

    @property
    def rounds(self) -> list[tuple[SavedRound, ScoredRound]]:
        return list(zip(self.history.current_rounds, self.score.rows, strict=True))

    @property
    def not_late(self) -> list[SavedRound]:
        return [played for played, row in self.rounds if not row.after_end]

    @property
    def last_row(self) -> ScoredRound | None:
        return next((row for row in reversed(self.score.rows) if not row.after_end), None)

    @property
    def due_to_start(self) -> int:
        """Who starts the next round, unless they sit it out."""
        return next_starter(self.last_row, self.setup.starter, self.setup.present)

    def turns_to_sit_out(self) -> Iterator[list[int]]:
        played: Counter[int] = Counter()
        for (_day, seat), tally in self.history.tallies.items():
            played[seat] += tally.rounds
        return turns_to_sit_out(self.setup.present, self.setup.rules.most_players, self.due_to_start, played)

    @cached_property
    def sitting_out(self) -> list[int]:
        """Who sits out the next round: those whom its timer was started without, or else those who are due."""
        if self.taps and self.taps[0].rounds_before == len(self.history.current_rounds):
            return [seat for seat in self.setup.present if seat not in self.taps[0].seats]
        return next(self.turns_to_sit_out())

    @property
    def playing(self) -> tuple[int, ...]:
        """The players of the next round, from its starter on."""
        seats = set(self.setup.present) - set(self.sitting_out)
        return playing_order(seats or self.setup.present, self.due_to_start)

    @property
    def next_starter(self) -> int:
        return self.playing[0]

    @cached_property
    def clock(self) -> Clock:
        return run_clock(self.taps, self.setup.rules, self.playing, self.setup.terms.left, self._opened())

    def _opened(self) -> list[int]:
        """The seats with a valid opening saved for the deal that is being played."""
        openings = [each for each in self.openings if each.round == self.score.next_number]
        if self.last_row and self.last_row.result.redealt:  # the blocked deal had the same number
            dealt_at = self.history.rounds[self.history.current_rounds[-1].id].revisions[0].step
            since = [each for step in self.history.steps[dealt_at:] for each in step.change.openings]
            openings = [each for each in openings if each in since]
        return [each.seat for each in openings if each.verdict(self.rules).legal]

    def round(self, round_id: str) -> SavedRound:
        if round_id not in self.history.rounds:
            raise NotFound(Problem("no-such-round", _("This game has no such round.")))
        return self.history.rounds[round_id].saved

    def day_of(self, played: SavedRound) -> datetime.date:
        return played.date or self.setup.date

    def row_of(self, played: SavedRound) -> ScoredRound | None:
        at = self._rounds_before(played)
        return next((row for row in self.score.rows[at:] if row.played is self.round(played.id)), None)

    def number_of(self, played: SavedRound) -> int:
        """The round's number, or the one that it would have if it were put back."""
        at, rows = self._rounds_before(played), self.score.rows
        return rows[at].number if at < len(rows) else self.score.dealt + 1

    def _rounds_before(self, played: SavedRound) -> int:
        return bisect_left(self.history.current_rounds, self.round(played.id).position, key=lambda each: each.position)

    def require_unchanged(self, views: Collection[str]) -> None:
        """`views`, if there are any, are versions of which one must be current."""
        if views and scores_version(self.version) not in map(scores_version, views):
            raise Conflict(OUTDATED)

    def with_people(self, names: Sequence[str]) -> tuple["GameRecord", list[int]]:
        """The game with these among its people, and where each of them is."""
        people = list(self.people)
        for name in names:
            keys = [name_key(person) for person in people]
            if name_key(name) in keys:
                people[keys.index(name_key(name))] = name
            else:
                people.append(name)
        return replace(self, people=tuple(people)), [people.index(name) for name in names]

    def after(self, change: Change) -> "GameRecord":
        history = continued(self.history, [replace(change, device=self.device)])
        if len(history.steps) > MOST_CHANGES:
            raise Refused(TOO_MANY_CHANGES)
        if len(history.current_rounds) > MOST_ROUNDS:
            raise Refused(TOO_MANY_ROUNDS)
        return replace(self, history=history, taps=self._taps_for(history), version=new_version())

    def _taps_for(self, history: History) -> tuple[Tap, ...]:
        """The timer goes on until its round is saved, or one of its seats is gone."""
        if not self.taps or max(self.taps[0].seats) >= len(history.setup.seats):
            return ()
        old = [each.id for each in self.history.current_rounds]
        new = [each.id for each in history.current_rounds]
        return follow_rounds(self.taps, old, new)
