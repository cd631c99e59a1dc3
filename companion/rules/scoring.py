"""The points of a round, and a game's totals, ranks and end.

With *signed* scoring the losers get minus points and the winner gets their sum. With *penalties* the losers get plus
points, and the lowest total is best. A round *counts* unless it is dealt again or was played after the game's end.
"""

import datetime
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from companion.rules.editions import Edition
from companion.rules.rounds import (
    WENT_OUT,
    PointsRound,
    Round,
    RoundEntry,
    capped,
    is_redealt,
    rack_cost,
)

BySeat = tuple[int | None, ...]

MOST_ROUNDS = 10_000


class RoundResult(NamedTuple):
    """What one round gives."""

    points: BySeat  # None for whoever was away
    winners: tuple[int, ...]
    costs: BySeat  # what each rack is worth, where that is known
    redealt: bool = False
    excused: int = 0  # the part of each rack that is not charged

    @property
    def has_points(self) -> bool:
        return any(self.points)


def score_round(
    entry: RoundEntry, edition: Edition, seats: int, starter: int = 0, one_round_game: bool = False
) -> RoundResult:
    """Returns the round's winners, and the points of each of `seats` seats."""

    def by_seat(values: Mapping[int, int | None]) -> BySeat:
        return tuple(map(values.get, range(seats)))

    if isinstance(entry, PointsRound):
        points = {seat: entry.points[seat] or 0 for seat in entry.present}
        if edition.lowest_is_best:
            points = {seat: max(-signed, 0) for seat, signed in points.items()}
        return RoundResult(by_seat(points), entry.winners, by_seat({}))

    costs = {seat: rack_cost(entry.racks[seat], edition) for seat in entry.present}
    if is_redealt(entry.ending, edition, one_round_game):
        return RoundResult(by_seat(dict.fromkeys(costs, 0)), (), by_seat(costs), redealt=True)

    excused = 0
    if entry.ending == "out":
        winners = [entry.racks.index(WENT_OUT)]
        losers_pay = edition.racks_score
    else:
        lowest = min(cost or 0 for cost in costs.values())
        winners = [seat for seat, cost in costs.items() if (cost or 0) == lowest]
        losers_pay = edition.blocked_scores
        if edition.blocked == "difference":
            excused = lowest
    losses = dict.fromkeys(costs, 0)
    for seat, cost in costs.items():
        if losers_pay and cost and seat not in winners:
            losses[seat] = capped(cost - excused, edition)

    if edition.lowest_is_best:
        points = losses | dict.fromkeys(winners, -edition.win_bonus)
    else:
        points = {seat: -loss for seat, loss in losses.items()}
        share, odd_points = divmod(sum(losses.values()), len(winners))
        for seat in winners:
            points[seat] = share + edition.win_bonus
        for seat in playing_order(winners, starter)[:odd_points]:
            points[seat] += 1
    return RoundResult(by_seat(points), tuple(winners), by_seat(costs), excused=excused)


@dataclass(frozen=True, kw_only=True, slots=True)
class PlayedRound:
    """A round, with what was true of the game when it was played."""

    entry: RoundEntry
    starter: int = 0
    one_round_game: bool = False  # the game was announced as this one round
    date: datetime.date | None = None  # None is the game's own date


@dataclass(frozen=True)
class Terms:
    """All that decides a game, besides its rounds."""

    edition: Edition
    carried: tuple[int, ...]  # each seat's total before the first round
    carried_wins: tuple[int, ...]
    rounds: int | None = None  # the game ends after this many
    target: int | None = None  # or when a total reaches this
    at_least: int = 0  # rounds that count, whatever the length says
    ended: bool = False  # by the players, before its length
    left: Collection[int] = ()  # the seats whose players have left
    joined: Collection[int] = ()  # the seats whose first total is a handicap


class ScoredRound(NamedTuple):
    """A round's line on the scoresheet."""

    played: PlayedRound
    number: int  # a redealt round shares it with its replay
    result: RoundResult
    totals: tuple[int, ...]
    after_end: bool  # played after what a correction or a shorter length made the end

    @property
    def counted(self) -> bool:
        return not self.result.redealt and not self.after_end


@dataclass(frozen=True)
class Score:
    """The state of a game after its rounds. `totals`, `wins` and `ranks` are by seat."""

    rows: tuple[ScoredRound, ...]
    totals: tuple[int, ...]
    wins: tuple[int, ...]
    ranks: tuple[int, ...] = ()
    played: int = 0  # the rounds that count
    dealt: int = 0  # those, and the ones after the end
    over: bool = False  # by its length
    finished: bool = False  # by its length, or by the players
    took_part: frozenset[int] = frozenset()  # the seats with a round that counts

    @property
    def has_begun(self) -> bool:
        return self.played > 0 or any(self.totals) or any(self.wins)

    @property
    def next_number(self) -> int:
        return self.played + 1

    @property
    def leaders(self) -> list[int]:
        """The seats in first place. Nobody leads before the game has begun."""
        return [seat for seat, rank in enumerate(self.ranks) if rank == 1 and self.has_begun]

    @property
    def in_rank_order(self) -> list[int]:
        """The seats, the best first."""
        return sorted(range(len(self.ranks)), key=self.ranks.__getitem__)


def score_game(terms: Terms, rounds: Iterable[PlayedRound], so_far: Score | None = None) -> Score:
    """Returns the score after these rounds.

    `so_far` is the score of the rounds before them, which spares a long game from adding those up again.
    """
    so_far = so_far or Score((), terms.carried, terms.carried_wins)
    rows = list(so_far.rows)
    totals = so_far.totals
    wins = list(so_far.wins)
    played = so_far.played
    dealt = so_far.dealt
    over = _is_over(terms, played, totals)
    took_part = set(so_far.took_part)
    for each in rounds:
        result = score_round(each.entry, terms.edition, len(totals), each.starter, each.one_round_game)
        if not result.redealt and not over:
            played += 1
            took_part.update(each.entry.present)
            totals = tuple(total + (points or 0) for total, points in zip(totals, result.points, strict=True))
            for seat in result.winners:
                wins[seat] += 1
        rows.append(ScoredRound(each, dealt + 1, result, totals, after_end=over))
        over = _is_over(terms, played, totals)
        if not result.redealt:
            dealt += 1
    score = Score(
        rows=tuple(rows),
        totals=totals,
        wins=tuple(wins),
        played=played,
        dealt=dealt,
        over=over,
        finished=over or terms.ended,
        took_part=frozenset(took_part),
    )
    return ranked(terms, score)


def ranked(terms: Terms, score: Score) -> Score:
    """Returns the score with the ranks that these terms give it.

    Seats are compared by whether they stayed, by rounds won, by points and by a deciding rack, where each applies.
    """
    edition = terms.edition
    racks = _deciding_racks(score.rows, edition) if score.played == 1 else None
    merits: list[tuple[float, ...]] = []
    for seat, total in enumerate(score.totals):
        stayed = True
        points: float = total
        if edition.lowest_is_best:  # penalties only grow, so playing less would win
            stayed = not _left_early(terms, score, seat)
            points = -inf if _has_no_score(terms, score, seat) else -total
        wins = score.wins[seat] if edition.ranks_by_wins else 0
        rack = racks[seat] if racks else 0
        merits.append((stayed, wins, points, -inf if rack is None else -rack))
    return replace(score, ranks=shared_ranks(merits))


def next_starter(previous: ScoredRound | None, first: int, present: Collection[int]) -> int:
    """Returns the seat that starts next. It moves on by one, except after a redeal, and skips whoever is away."""
    due = first
    if previous:
        due = previous.played.starter
        if not previous.result.redealt:
            due += 1
    return min((seat for seat in present if seat >= due), default=min(present, default=0))


def playing_order(seats: Collection[int], starter: int) -> tuple[int, ...]:
    """Returns these seats round the table, from the starter or the first one after."""
    return tuple(sorted(seats, key=lambda seat: (seat < starter, seat)))


def turns_to_sit_out(
    present: Collection[int], racks: int, starter: int, played: Counter[int], playing: Collection[int]
) -> Iterator[list[int]]:
    """Yields who is due to sit out in each round to come, given each seat's rounds and who played the last one.

    With more players than racks, those who have sat out least are due. Among them, whoever has just sat out is spared,
    and then the last in playing order is due first.
    """
    while True:
        first_to_play = sorted(playing_order(present, starter), key=lambda seat: (played[seat], seat in playing))
        playing = first_to_play[:racks]
        yield sorted(first_to_play[racks:])
        played = played + Counter(playing)
        starter = playing_order(playing, starter)[0] + 1


def shared_ranks(merits: Sequence[tuple[float, ...]]) -> tuple[int, ...]:
    """Returns the rank of each merit. The highest is first, and equal merits share a rank: 1, 1, 3."""
    rank_of: dict[tuple[float, ...], int] = {}
    for rank, merit in enumerate(sorted(merits, reverse=True), start=1):
        rank_of.setdefault(merit, rank)
    return tuple(rank_of[merit] for merit in merits)


def _is_over(terms: Terms, played: int, totals: tuple[int, ...]) -> bool:
    """Returns whether the game has reached its length."""
    if played < terms.at_least:
        return False
    if terms.target:
        return max(totals) >= terms.target
    return terms.rounds is not None and played >= terms.rounds


def _deciding_racks(rows: Sequence[ScoredRound], edition: Edition) -> BySeat | None:
    """Returns the racks' costs if the one round that counts was blocked under "family" rules, which give no points."""
    row = next(row for row in rows if row.counted)
    blocked = isinstance(row.played.entry, Round) and row.played.entry.ending == "blocked"
    return row.result.costs if blocked and edition.blocked == "family" else None


def _left_early(terms: Terms, score: Score, seat: int) -> bool:
    """Returns whether the seat has left, other than after playing the last round of a finished game."""
    if seat not in terms.left:
        return False
    last = next((row for row in reversed(score.rows) if row.counted), None)
    return not (score.finished and last and seat in last.played.entry.present)


def _has_no_score(terms: Terms, score: Score, seat: int) -> bool:
    """Returns whether others have played, while this seat has neither a round nor a total from paper."""
    from_paper = terms.carried[seat] and seat not in terms.joined
    return score.played > 0 and seat not in score.took_part and not from_paper
