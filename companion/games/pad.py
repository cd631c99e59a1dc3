"""What a game's page tells its scripts. They may add these figures up, and show the sum as provisional."""

from collections.abc import Sequence
from itertools import islice

from flask import g, url_for

from companion.games.changes import SavedRound, entry_json
from companion.games.game import GameRecord
from companion.games.history import RoundHistory
from companion.rules.house_rules import scoring_system
from companion.rules.rounds import Ending, is_redealt, needs_racks, seated
from companion.rules.scoring import ScoredRound
from companion.web.phone import device

ROUNDS_AHEAD = 30  # for which a phone without a connection knows who is due to sit out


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
        "shown": {played.id: _figures(game, row) for played, row in shown},
        "winners": {played.id: row.result.winners for played, row in shown if row.counted},
        "scoring": _scoring(game),
    }


def saved_round(game: GameRecord, known: RoundHistory) -> dict[str, object]:
    """Returns a saved round as the pad opens it for a correction."""
    played = known.saved
    about = {"id": played.id, "revision": len(known.revisions), "number": game.number_of(played)}
    return entry_json(seated(played.entry, len(game.names))) | about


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
