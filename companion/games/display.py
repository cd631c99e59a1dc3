"""What a game's pages show, and the facts from which their scripts add up provisional totals."""

import re
import time
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from flask import g, url_for

from companion.games.changes import SavedRound, entry_json
from companion.games.game import GameRecord
from companion.games.history import RoundHistory, Step
from companion.rules.house_rules import scoring_system
from companion.rules.rounds import Ending, PointsRound, RoundEntry, is_redealt, needs_racks, seated
from companion.rules.scoring import ScoredRound
from companion.web.phone import device

ROUNDS_SHOWN = 20
LETTERS_IN_SIGHT = 3  # of a name that is cut to the narrowest column
LETTERS_UNCUT = 4  # a word this short fits that column whole
UNDO_SECONDS = 5 * 60  # after that, Undo is on the page of changes
ROUNDS_AHEAD = 30  # for which a phone without a connection knows who is due to sit out


class PageOfRounds(NamedTuple):
    """Some of a game's rounds, with the values of `before` that lead to the pages on either side."""

    rounds: list[tuple[SavedRound, ScoredRound]]
    earlier: int | None
    later: int | None


class Fresh(NamedTuple):
    """A change that the board offers to undo, for this many more seconds."""

    step: Step
    seconds: int


class CutName(NamedTuple):
    """The pieces that tell a name from the others, and the words after them, which may be left out."""

    pieces: list[str]
    rest: str


def page_of_rounds(game: GameRecord, before: int | None) -> PageOfRounds:
    """Returns the newest rounds, or those before the given count."""
    count = len(game.score.rows)
    end = count
    if before is not None:
        end = min(max(before, 1), count)
    start = max(0, end - ROUNDS_SHOWN)
    shown = list(zip(game.history.current_rounds[start:end], game.score.rows[start:end], strict=True))
    later = end + ROUNDS_SHOWN if end < count else None
    return PageOfRounds(shown, earlier=start or None, later=later)


def fresh_step(game: GameRecord) -> Fresh | None:
    """Returns the latest change, if this phone has only just made it and can take it back."""
    history = game.history
    step = history.steps[-1]
    seconds = int(step.change.at + UNDO_SECONDS - time.time())
    stack = history.redo_stack if step.change.step == "undo" else history.undo_stack
    can_be_taken_back = stack and stack[-1] == step.original
    if step.change.device == device() and seconds > 0 and can_be_taken_back:
        return Fresh(step, seconds)
    return None


def corrected_seats(game: GameRecord, saved: SavedRound) -> list[int]:
    """Returns the seats whose rack or points differ from what was first saved."""
    seats = len(game.names)
    first = _entered(game.history.rounds[saved.id].first_entry, seats)
    now = _entered(saved.entry, seats)
    return [seat for seat in range(seats) if first[seat] != now[seat]]


def _entered(entry: RoundEntry, seats: int) -> Sequence[object]:
    entry = seated(entry, seats)
    if isinstance(entry, PointsRound):
        return entry.points
    return entry.racks


def cut_names(names: Sequence[str]) -> list[CutName]:
    """Returns each name in pieces, each of which may get a line of its own and be cut at its end.

    A piece begins wherever the name starts to differ from another, so names that are cut stay different.
    """
    return [_cut_name(name, names) for name in names]


def _cut_name(name: str, names: Sequence[str]) -> CutName:
    differences = sorted((_first_difference(name, other), other) for other in names if not other.startswith(name))
    starts = [0]
    last_difference = 0
    for letter, other in differences:
        if letter >= starts[-1] + LETTERS_IN_SIGHT:
            starts.append(_start_of_piece(name, other, letter))
        last_difference = letter
    end = f"{name} ".index(" ", last_difference)
    edges = sorted({*starts, end})
    pieces = [name[start:stop] for start, stop in pairwise(edges)]
    return CutName(pieces, rest=name[end + 1 :])


def _start_of_piece(name: str, other: str, letter: int) -> int:
    """Returns the start of the word in which two names differ. Only long words that begin alike are divided."""
    word = max(name.rfind(mark, 0, letter) for mark in " -") + 1
    shorter = min(len(re.split("[ -]", each[word:])[0]) for each in (name, other))
    if letter < word + LETTERS_IN_SIGHT or shorter <= LETTERS_UNCUT:
        return word
    return max(letter - 1, word + LETTERS_IN_SIGHT)


def _first_difference(name: str, other: str) -> int:
    """Returns its place in the name. "Ann Taylor" differs from "Ann" at the T, since nobody sees a space."""
    return max(length for length in range(len(name) + 1) if f"{other} ".startswith(name[:length]))


def letters(texts: Iterable[object]) -> str:
    """Returns the CSS class that sizes a row of these texts to fill its columns."""
    longest = max(len(str(text).strip("\N{LEFT-TO-RIGHT MARK}")) for text in texts)
    for size in (3, 4, 5, 7, 9):
        if longest <= size:
            return f"letters-{size}"
    return "letters-11"


def pad_facts(game: GameRecord, shown: Sequence[tuple[SavedRound, ScoredRound]]) -> dict[str, object]:
    """Returns the facts for a page that shows these rounds. A watcher gets only what it takes to follow the game."""
    facts = {
        "uid": game.uid,
        "api": url_for("games_api.show_game"),
        "page": url_for("game.board"),
        "version": game.version,
        "finished": game.score.finished,
    }
    if g.access.can_score:
        return facts | scoring_facts(game, shown)
    return facts


def scoring_facts(game: GameRecord, shown: Sequence[tuple[SavedRound, ScoredRound]] = ()) -> dict[str, object]:
    """Returns what the pad needs to enter rounds, and the board to add them up."""
    return {
        "device": device(),
        "since": len(game.history.steps),
        "seen": game.rounds_recorded,
        "names": game.names,
        "left": [seat.left for seat in game.setup.seats],
        "racks": game.setup.rules.most_players,
        "sitOut": _sitting_out(game),
        "totals": game.score.totals if game.rules.gives_points else game.score.wins,
        "wins": game.score.wins,
        "shown": {saved.id: _figures(game, row) for saved, row in shown},
        "winners": {saved.id: row.result.winners for saved, row in shown if row.counted},
        "scoring": _scoring(game),
    }


def saved_round(game: GameRecord, known: RoundHistory) -> dict[str, object]:
    """Returns a saved round as the pad opens it for a correction."""
    saved = known.saved
    about = {"id": saved.id, "revision": len(known.revisions), "number": game.number_of(saved)}
    return entry_json(seated(saved.entry, len(game.names))) | about


def _sitting_out(game: GameRecord) -> list[list[int]]:
    later = islice(game.turns_to_sit_out(), 1, ROUNDS_AHEAD)
    return [game.sitting_out, *filter(None, later)]


def _scoring(game: GameRecord) -> dict[str, object]:
    rules = game.rules
    return {
        "points": rules.gives_points,
        "penalties": rules.lowest_is_best,
        "rules": scoring_system(rules),
        "out": _ending(game, "out") | {"pays": rules.racks_score},
        "blocked": _ending(game, "blocked") | {"pays": rules.blocked_scores, "excused": rules.blocked == "difference"},
    }


def _ending(game: GameRecord, ending: Ending) -> dict[str, bool]:
    one_round_game = game.setup.length == 1
    return {
        "needsRacks": needs_racks(ending, game.rules, one_round_game),
        "redealt": is_redealt(ending, game.rules, one_round_game),
    }


def _figures(game: GameRecord, row: ScoredRound) -> list[int]:
    """Returns what the round adds to each figure at the top of the board."""
    if not row.counted:
        return []
    if game.rules.gives_points:
        return [points or 0 for points in row.result.points]
    return [row.result.winners.count(seat) for seat in range(len(game.names))]
