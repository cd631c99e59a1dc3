"""Works out how a sheet's numbers are meant, by trying each way of keeping score on every row."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from companion.exchange.proposal import (
    MOST_EXAMPLES,
    RESTART,
    SCORES,
    STEPS,
    UNCLEAR_ROWS,
    Choices,
    ReadingQuestion,
    first_few,
)
from companion.exchange.spreadsheets.rows import ScoreRow
from companion.rules.editions import FEWEST_PLAYERS, Edition
from companion.rules.house_rules import house_statements
from companion.rules.language import Text, _
from companion.rules.problems import Problem, Refused, refuse
from companion.rules.rounds import (
    MOST_POINTS,
    NOT_COUNTED,
    WENT_OUT,
    PointsRound,
    Rack,
    Round,
    RoundEntry,
    Total,
    round_problems,
)

_MOST_WINS = 6  # in one evening: rows of numbers no higher than this are hardly racks
_ENOUGH_FAULTS = 50  # to give a way up
_LONG_SHEET = 100  # rows
_HOW_KEPT = _("These numbers can be read in more than one way, with different results. What do they mean?")
_TOO_HIGH_TO_START = _(
    "These numbers are too large for a first round. If they are earlier totals, write “Carried over” to their left."
)
_QUESTIONS = {
    "scores": (_HOW_KEPT, SCORES),
    "steps": (_("What is added to the running totals after each round?"), STEPS),
    "restart": (_("Do the running totals start again?"), RESTART),
}


class SheetRound(NamedTuple):
    players: tuple[str, ...]  # those who were there, in the order of the entry's seats
    entry: RoundEntry


@dataclass
class Attempt:
    """One way of keeping score, and what the rows come to when they are read that way."""

    steps: str  # what one round is written as
    restart: str | None = None  # for running totals, when they start again
    carried: Mapping[str, int] = field(default_factory=dict)  # the totals above the first round
    rounds: list[SheetRound] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    could_be_running: bool = False  # running totals fit too, but are unlikely

    @property
    def scores(self) -> str:
        return "running-totals" if self.restart else self.steps


def whole_games(rows: Sequence[ScoreRow], rules: Edition, choices: Choices) -> str | None:
    """Returns "totals" or "wins" if each row is a whole game, and None if each is a round. Asks in doubt."""
    if choices.scores:
        return choices.scores if choices.scores in ("totals", "wins") else None
    first = rows[0]
    scores = {score for row in rows for score in row.scores.values()}
    if len(rows) == 1 and first.round_number is None:
        attempts = [_try(Attempt(steps), rows, rules) for steps in STEPS]
        if first.label or all(attempt.faults for attempt in attempts):
            if are_totals(first, rules):
                return "totals"
            if first.label or min(scores) > 0:
                text = _(
                    "These numbers look like totals, but do not add up to zero. If the lowest total wins, choose "
                    "rules with penalty points. Otherwise, choose what the numbers mean."
                )
                raise Refused(_ask_scores("which-scores", text, ["totals", "wins"]))
    is_one_row_a_date = first.date and len({row.game_key for row in rows}) == len(rows)
    if is_one_row_a_date and min(scores) >= 0 and 1 < max(scores) <= _MOST_WINS:
        text = _("These numbers are too small to be points. Are they the rounds that each player won?")
        raise Refused(_ask_scores("which-scores", text, ["wins", "penalties"]))
    return None


def are_totals(row: ScoreRow, rules: Edition) -> bool:
    """Whether these rules can give such totals."""
    if rules.lowest_is_best:
        return min(row.scores.values()) >= 0
    return rules.gives_points and sum(row.scores.values()) == 0


def require_points(rules: Edition) -> None:
    if not rules.gives_points:
        raise Refused(Problem("no-points", _("{edition} has no points.", edition=rules.name)))


def read_rounds(rows: Sequence[ScoreRow], carried: Mapping[str, int], rules: Edition, choices: Choices) -> Attempt:
    """Returns the one way that fits every row. Asks if several do, and names the faults if none does."""
    chosen_steps = choices.steps if choices.scores == "running-totals" else choices.scores
    all_steps = [chosen_steps] if chosen_steps else list(STEPS)
    attempts = []
    if choices.scores != "running-totals":
        attempts += [Attempt(steps) for steps in all_steps]
    if choices.scores == "running-totals" or not (choices.scores or rows[-1].sheet.adds_up):
        restarts = [choices.restart] if choices.restart else list(RESTART)
        attempts += [Attempt(steps, restart, carried) for steps in all_steps for restart in restarts]
    fitting = [attempt for attempt in attempts if not _try(attempt, rows, rules).faults]
    likely = _likely(fitting, rows) or (fitting if choices.scores else [])
    if not likely:
        failed = [attempt for attempt in attempts if attempt.faults]
        raise Refused(*_why_not(max(failed, key=lambda attempt: len(attempt.rounds)), choices))

    different: list[Attempt] = []
    for attempt in likely:
        if all(attempt.rounds != other.rounds for other in different):
            different.append(attempt)
    for choice, (text, offered) in _QUESTIONS.items():
        open_answers = [getattr(attempt, choice) for attempt in different]
        if len(set(open_answers)) > 1:
            answers = {answer: offered[answer] for answer in open_answers}
            raise Refused(ReadingQuestion("which-scores", text, field=choice, answers=answers))
    chosen = different[0]
    if not chosen.restart:
        chosen.could_be_running = any(other.restart and other.rounds != chosen.rounds for other in fitting)
    return chosen


def back_to_zero(attempt: Attempt, rows: Sequence[ScoreRow], rules: Edition, choices: Choices) -> Attempt | None:
    """Tries running totals again with one more row, the last of these, which has only zeros.

    Returns that attempt if the row is a round, and None if it is not. Raises Refused to ask where it could be one.
    """
    if not attempt.restart or choices.unclear_rows == "skip":
        return None
    longer = _try(Attempt(attempt.steps, attempt.restart, attempt.carried), rows, rules)
    if longer.faults or _has_no_lone_winner(longer.rounds[-1]):
        return None
    if not choices.unclear_rows:
        text = rows[-1].placed(_("This row has only zeros. Is it a round that brought every total back to zero?"))
        raise Refused(ReadingQuestion("round-or-totals", text, field="unclear_rows", answers=UNCLEAR_ROWS))
    return longer


def _ask_scores(code: str, text: Text, ways: Iterable[str]) -> ReadingQuestion:
    return ReadingQuestion(code, text, field="scores", answers={way: SCORES[way] for way in ways})


def _likely(fitting: list[Attempt], rows: Sequence[ScoreRow]) -> list[Attempt]:
    """Drops the ways that fit almost any sheet of this kind, and so tell nothing."""
    marks = [attempt for attempt in fitting if attempt.steps == "win-marks"]
    if marks:  # nobody wins by one point every time, but between two players a plain 1 may mark the loser
        is_duel = len(marks[0].rounds[0].players) == FEWEST_PLAYERS
        fitting = [attempt for attempt in fitting if attempt.scores == "penalties" and is_duel] + marks
    fits_as_rounds = any(not attempt.restart for attempt in fitting)
    likely = []
    for attempt in fitting:
        if attempt.restart:
            if 4 * sum(map(_has_no_lone_winner, attempt.rounds)) > len(attempt.rounds):
                continue  # few real rounds are tied, or won by nobody
            if fits_as_rounds and _lead_changes_too_often(rows, attempt.restart):
                continue
        likely.append(attempt)
    return likely


def _lead_changes_too_often(rows: Sequence[ScoreRow], restart: str) -> bool:
    """Whether who is above zero changes more often than it does in running totals."""
    changes = []
    for before, after in pairwise(rows):
        if _span(before, restart) == _span(after, restart):
            # Penalties may all be written with a minus. A row of zeros changes nothing.
            one, other = (row.above_zero or list(row.nonzero) for row in (before, after))
            changes.append(bool(one and other) and one != other)
    if len(changes) >= _LONG_SHEET:
        # It changes in half of a couple's rounds, and in a quarter of their running totals at most.
        return sum(changes) > 0.4 * len(changes)
    is_duel = len(rows[0].scores) == FEWEST_PLAYERS
    return all(changes) and (len(changes) > 1 or not is_duel)


def _span(row: ScoreRow, restart: str) -> object:
    """Returns what is equal for the rows over which totals keep running."""
    return {"true": row.game_key, "sheet": row.sheet}.get(restart)


def _has_no_lone_winner(read: SheetRound) -> bool:
    if isinstance(read.entry, PointsRound):
        return len(read.entry.winners) != 1
    return read.entry.ending == "blocked"


def _why_not(attempt: Attempt, choices: Choices) -> list[Problem]:
    """Returns the faults, after their common cause if most rows have one."""
    faults = attempt.faults
    are_few = len(faults) == 1 or len(faults) < len(attempt.rounds)
    if are_few or all(fault.code in ("player-count", "no-points") for fault in faults):
        return first_few(faults)
    if choices.scores:
        cause = Problem("other-reading", _("Most rows do not fit this way of reading the numbers."), field="scores")
    else:
        text = _(
            "Most rows cannot be rounds of Rummikub or RUNO. Is each row a whole game, or are these the "
            "scores of another game?"
        )
        cause = _ask_scores("other-game", text, ["totals", "wins"])
    return [cause, *faults[: MOST_EXAMPLES - 1]]


def _try(attempt: Attempt, rows: Sequence[ScoreRow], rules: Edition) -> Attempt:
    """Fills the attempt with the rounds and the faults, and returns it."""
    only_grows = attempt.restart and attempt.steps == "penalties" and not rules.win_bonus
    sign = 1 if max(rows[-1].scores.values()) > 0 else -1  # penalties may be written with a minus
    steps = _differences(rows, attempt.restart, attempt.carried) if attempt.restart else iter(rows)
    if attempt.steps == "penalties" and any(len(row.scores) < len(row.cells) for row in rows):
        steps = _with_winners_zeros(list(steps))
    for row in steps:
        try:
            if only_grows and any(sign * step < 0 for step in row.scores.values()):
                raise Refused(Problem("total-shrinks", _("A running total of penalty points cannot go down.")))
            attempt.rounds.append(_read_round(row, attempt.steps, rules))
        except Refused as refused:
            fault = refused.problems[0]
            why = fault.text
            if attempt.restart and row.number == rows[0].number and fault.code.startswith("impossible"):
                why = _TOO_HIGH_TO_START
            attempt.faults.append(Problem(fault.code, row.placed(why)))
            if len(attempt.faults) > _ENOUGH_FAULTS + len(attempt.rounds):
                break
    return attempt


def _differences(rows: Sequence[ScoreRow], restart: str, carried: Mapping[str, int]) -> Iterator[ScoreRow]:
    """Turns running totals into rounds. The first of them go on from those that are carried over."""
    totals: dict[object, Counter[str]] = defaultdict(Counter)
    totals[_span(rows[0], restart)].update(carried)
    for row in rows:
        before = totals[_span(row, restart)]
        steps = {name: total - before[name] for name, total in row.scores.items()}
        before.update(steps)
        yield replace(row, scores=steps)


def _with_winners_zeros(rows: Sequence[ScoreRow]) -> Iterator[ScoreRow]:
    """Under penalties the winner's cell may be blank, unless the sheet shows that a blank means away."""
    blank_is_away = any(0 in row.scores.values() and len(row.scores) < len(row.cells) for row in rows)
    at_table: dict[object, set[str]] = defaultdict(set)
    for row in rows:
        at_table[row.game_key].update(row.scores)
    for row in rows:
        blanks = {name: cell for name, cell in row.cells.items() if name not in row.scores and not blank_is_away}
        # The winner's is the only blank among this game's players, or else the only one that is written its way.
        winners = [name for name in blanks if name in at_table[row.game_key]]
        if len(winners) != 1:
            spellings = Counter(blanks.values())
            winners = [name for name, cell in blanks.items() if spellings[cell] == 1]
        yield replace(row, scores=row.scores | {winners[0]: 0}) if len(winners) == 1 else row


def _read_round(row: ScoreRow, steps: str, rules: Edition) -> SheetRound:
    """Returns the row as a round. Refuses one that cannot have been played under these rules."""
    largest = max(row.scores.values(), key=abs)
    if abs(largest) > MOST_POINTS:
        raise Refused(Problem("not-a-score", _("{points} is more points than anyone can score.", points=largest)))
    if not largest and rules.blocked == "family":
        read = SheetRound(tuple(row.scores), Round("blocked", (NOT_COUNTED,) * len(row.scores)))
    elif not largest:
        read = _with_points(row.scores, [])
    elif steps == "points":
        return _read_points(row, rules)
    elif steps == "penalties":
        read = _read_penalties(row, rules)
    else:
        read = _read_winner(row, steps, rules)
    refuse(round_problems(read.entry, rules, len(read.players), one_round_game=False))
    return read


def _read_points(row: ScoreRow, rules: Edition) -> SheetRound:
    require_points(rules)
    # Where there are too many for one table, the zeros are for those who were not there.
    points = row.nonzero if len(row.scores) > rules.most_players else row.scores
    winners = row.above_zero
    total = sum(points.values())
    if total not in (0, rules.win_bonus * len(winners)):
        raise Refused(Problem("points-unbalanced", _("The points add up to {total}, not to zero.", total=total)))
    # Tied winners split the sum, so they differ by one point at most.
    if any(points[name] < max(points.values()) - 1 for name in winners):
        raise Refused(Problem("two-plus-scores", _("Exactly one player, the winner, must have a number above zero.")))
    racks: dict[str, Rack] = {name: Total(max(-score, 0)) for name, score in points.items()}
    racks[winners[0]] = WENT_OUT
    read = _with_racks(racks)
    refuse(round_problems(read.entry, rules, len(racks), one_round_game=False))
    # Where a blocked round, a fine or a house rule gives points too, −7 need not be a rack of 7.
    house_rules = house_statements(rules).keys() - {"win_bonus"}  # a bonus leaves the losers' points alone
    has_other_points = rules.blocked_scores or rules.unopened_unable or house_rules
    if has_other_points or total != rules.win_bonus or Total(0) in racks.values():
        return _with_points(points, winners)
    return read


def _read_penalties(row: ScoreRow, rules: Edition) -> SheetRound:
    losses = row.scores
    if rules.lowest_is_best and max(losses.values()) > 0:
        losses = {name: 0 if loss == -rules.win_bonus else loss for name, loss in losses.items()}
    if list(losses.values()).count(0) != 1 or min(losses.values()) < 0 < max(losses.values()):
        text = _("With penalty points, exactly one player, the winner, must have 0 or an empty cell.")
        raise Refused(Problem("one-winner", text))
    return _with_racks({name: Total(abs(loss)) if loss else WENT_OUT for name, loss in losses.items()})


def _read_winner(row: ScoreRow, steps: str, rules: Edition) -> SheetRound:
    """Reads a row in which only the winner has points or a mark."""
    winner, *others = row.nonzero
    if steps == "win-marks" and (others or row.scores[winner] != 1):
        raise Refused(Problem("one-winner", _("Mark a win with 1 or a tick, and a loss with 0 or an empty cell.")))
    if others or row.scores[winner] < 0:
        raise Refused(Problem("one-winner", _("Exactly one player, the winner, must have a number above zero.")))
    players = list(row.scores)
    if len(players) == 1:
        # Nobody has a 0, so the losers' cells are blank. Beside empty cells, a dash or NA is an absence.
        has_empty = "" in row.cells.values()
        players = [name for name, cell in row.cells.items() if name == winner or not (cell and has_empty)]
    if steps == "winner-points" and rules.gives_points:
        if rules.lowest_is_best:
            raise Refused(Problem("no-points", _("Under these rules, the winner of a round gets no points.")))
        return _with_points(dict.fromkeys(players, 0) | row.nonzero, [winner])
    if rules.racks_score:
        return _with_points(dict.fromkeys(players, 0), [winner])
    return _with_racks({name: WENT_OUT if name == winner else NOT_COUNTED for name in players})


def _with_racks(racks: Mapping[str, Rack]) -> SheetRound:
    players = tuple(sorted(racks))
    return SheetRound(players, Round("out", tuple(racks[name] for name in players)))


def _with_points(points: Mapping[str, int], winners: Sequence[str]) -> SheetRound:
    players = tuple(sorted(points))
    return SheetRound(players, PointsRound(tuple(map(points.get, players)), tuple(map(players.index, winners))))
