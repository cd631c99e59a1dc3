"""One game as a frozen value: its history, its players' names, its timer and its links."""

import datetime
import secrets
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from companion.games.at_table import AtTable, FromEvening
from companion.games.changes import Change, DeclaredOpening, SavedRound, Setup
from companion.games.history import History, continued, moved_openings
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
from companion.rules.timer import Tap, Timer, follow_rounds, run_timer
from companion.storage.links import new_link

MOST_CHANGES = 20_000
SHORTEST_ROUND_SECONDS = 180
OFFLINE = "offline"  # the device of the first change, in a game that was begun with no connection

OUTDATED = Problem("outdated", _("Another phone has just changed this game, so your change was not saved."))
GAME_OVER = Problem("game-over", _("This game is over. To continue, reopen it or add one more round."))
GAME_TOO_LARGE = Problem(
    "too-many-entries", _("This game has had too many changes to take another. Start a rematch to continue.")
)
TOO_MANY_ROUNDS = Problem(
    "too-many-rounds", _("A game can have at most {most} rounds. Start a rematch to continue.", most=MOST_ROUNDS)
)


def new_version(keeping: str = "") -> str:
    """Returns a random version of two parts. Phones fetch the game again when either part changes.

    The first part stands for the scores. With `keeping` it is taken from that version, so that something like a tap
    on the timer does not outdate a correction that somebody has begun.
    """
    scores = scores_version(keeping) or secrets.token_hex(6)
    return f"{scores}.{secrets.token_hex(4)}"


def scores_version(version: str) -> str:
    """Returns the part of a version that changes with the scores."""
    return version.partition(".")[0]


class GameKey(NamedTuple):
    """Which game a request may act on."""

    id: int
    scorebook_id: int
    device: str = ""  # the phone that asks, which the history notes with each change


@dataclass(frozen=True)
class GameRecord:
    """A whole game. Changing it gives another record, which `store` saves."""

    people: tuple[str, ...]  # the names of all who sit here, or ever did
    history: History
    taps: tuple[Tap, ...] = ()  # on the timer
    in_statistics: bool = True
    deleted: bool = False
    at_table: AtTable | None = None
    from_evening: FromEvening = field(default_factory=FromEvening)
    id: int = 0  # until it is stored
    scorebook_id: int = 0
    uid: str = field(default_factory=new_link)
    series: str = field(default_factory=new_link)  # shared with its rematches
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

    @property
    def title(self) -> str | Text:
        if self.at_table and not self.setup.title:
            return self.at_table.title
        return self.setup.title

    @cached_property
    def rules(self) -> Edition:
        """The rules with the box that those at the table use, and at a club with the evening's measure."""
        rules = with_house_rules(self.setup.rules, self.from_evening.house_rules)
        return rules.for_players(len(self.setup.present))

    @cached_property
    def names(self) -> list[str]:
        """The name in each seat."""
        return self.names_in(self.setup)

    def names_in(self, setup: Setup) -> list[str]:
        return [self.people[seat.person] for seat in setup.seats]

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
    def rounds(self) -> list[tuple[SavedRound, ScoredRound]]:
        """The rounds in order, each with its row of the score. Removed ones are left out."""
        return list(zip(self.history.current_rounds, self.score.rows, strict=True))

    @property
    def rounds_before_end(self) -> list[SavedRound]:
        return [saved for saved, row in self.rounds if not row.after_end]

    @property
    def rounds_recorded(self) -> int:
        """How many rounds were ever saved, removed ones too."""
        return len(self.history.rounds)

    @property
    def rounds_begun(self) -> int:
        """The number of the round that is being played or, in a finished game, of the last one."""
        if self.score.finished:
            return max(self.score.dealt, 1)
        return self.score.dealt + 1

    @property
    def last_row(self) -> ScoredRound | None:
        """The last round that was played before the game's end."""
        for row in reversed(self.score.rows):
            if not row.after_end:
                return row
        return None

    @property
    def last_day(self) -> datetime.date:
        if self.history.current_rounds:
            return self.day_of(self.history.current_rounds[-1])
        return self.setup.date

    @property
    def openings(self) -> list[DeclaredOpening]:
        """The openings on the record, by round."""
        kept = [opening for opening in self.history.openings.values() if not opening.removed]
        return sorted(kept, key=lambda opening: opening.round)

    @property
    def due_to_start(self) -> int:
        """Who starts the next round, unless they sit it out."""
        return next_starter(self.last_row, self.setup.starter, self.setup.present)

    def turns_to_sit_out(self) -> Iterator[list[int]]:
        """Yields who is due to sit out each of the coming rounds."""
        played: Counter[int] = Counter()
        for (_day, seat), tally in self.history.tallies.items():
            played[seat] += tally.rounds
        last = next((row.result.points for row in reversed(self.score.rows) if row.counted), ())
        playing = [seat for seat, points in enumerate(last) if points is not None]
        return turns_to_sit_out(self.setup.present, self.setup.rules.most_players, self.due_to_start, played, playing)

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
    def timer(self) -> Timer:
        return run_timer(self.taps, self.setup.rules, self.playing, self.setup.terms.left, self._opened())

    def _opened(self) -> list[int]:
        """Returns the seats with a valid opening saved for the deal that is being played."""
        openings = [each for each in self.openings if each.round == self.score.next_number]
        if self.last_row and self.last_row.result.redealt:  # the blocked deal had the same number
            dealt_at = self.history.rounds[self.history.current_rounds[-1].id].revisions[0].step
            since = [each for step in self.history.steps[dealt_at:] for each in step.change.openings]
            openings = [each for each in openings if each in since]
        return [each.seat for each in openings if each.verdict(self.rules).legal]

    def round(self, round_id: str) -> SavedRound:
        """Returns the round, which may be a removed one. Raises NotFound if there never was one."""
        if round_id not in self.history.rounds:
            raise NotFound(Problem("no-such-round", _("This round is not part of this game.")))
        return self.history.rounds[round_id].saved

    def day_of(self, saved: SavedRound) -> datetime.date:
        return saved.date or self.setup.date

    def number_of(self, saved: SavedRound) -> int:
        return self.history.number_of(saved)

    def require_unchanged(self, versions: Collection[str]) -> None:
        """Raises Conflict if the caller names the versions that it saw, and the scores have changed since."""
        if versions and scores_version(self.version) not in map(scores_version, versions):
            raise Conflict(OUTDATED)

    def with_people(self, names: Sequence[str]) -> "GameRecord":
        """Returns the game with these names among its people, in this spelling."""
        people = list(self.people)
        for name in names:
            keys = [name_key(person) for person in people]
            if name_key(name) in keys:
                people[keys.index(name_key(name))] = name
            else:
                people.append(name)
        return replace(self, people=tuple(people))

    def after(self, change: Change) -> "GameRecord":
        """Returns the game after one more change. Raises Refused if it is full."""
        change = replace(change, device=self.device)
        history = continued(self.history, [change])
        if self.history.openings and change.step == "do" and not change.openings:
            # Where the openings go is known only once the rounds have moved, so the change is applied a second time.
            change = replace(change, openings=moved_openings(self.history, history))
            history = continued(self.history, [change])
        if len(history.steps) > MOST_CHANGES:
            raise Refused(GAME_TOO_LARGE)
        if len(history.current_rounds) > MOST_ROUNDS:
            raise Refused(TOO_MANY_ROUNDS)
        return replace(self, history=history, taps=self._taps_for(history), version=new_version())

    def _taps_for(self, history: History) -> tuple[Tap, ...]:
        """Returns the timer's taps after a change. It goes on until its round is saved, or one of its seats is gone."""
        if not self.taps or max(self.taps[0].seats) >= len(history.setup.seats):
            return ()
        old = [each.id for each in self.history.current_rounds]
        new = [each.id for each in history.current_rounds]
        # A round that was taken back is no longer waited for once play has gone on without it.
        taken_back = self.taps[0].rounds_before > len(old)
        played_on = self.taps[-1].at - self.history.steps[-1].change.at > SHORTEST_ROUND_SECONDS
        if taken_back and played_on and len(history.rounds) > self.rounds_recorded:
            return ()
        return follow_rounds(self.taps, old, new)
