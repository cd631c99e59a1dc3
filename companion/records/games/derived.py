"""The columns that are worked out from a game's history, so that lists and standings need not replay it."""

import hashlib
from functools import lru_cache
from importlib.resources import files
from pathlib import Path

from companion.records.games.record import GameRecord
from companion.records.values import adapter
from companion.rules.editions.edition import Edition
from companion.rules.names import name_key


def of_game(game: GameRecord) -> dict[str, object]:
    setup = game.setup
    return {
        "played_on": game.last_day,
        "changed_at": game.history.steps[-1].change.at,
        "edition_key": setup.edition.key,
        "scoring": _scoring_text(setup.rules),
        "finished": game.score.finished,
        "played": game.score.played,
        "words": name_key(f"{setup.title}/{setup.note}"),
    }


def of_person(game: GameRecord, person: int) -> dict[str, int | None]:
    seats = [seat.person for seat in game.setup.seats]
    if person not in seats:
        return dict.fromkeys(("seat", "rank", "place", "total", "wins"))
    seat, score = seats.index(person), game.score
    place = game.own_score.ranks[seat] if score.has_begun else None
    rank = score.ranks[seat] if score.has_begun and score.finished else None
    return {"seat": seat, "rank": rank, "place": place, "total": score.totals[seat], "wins": score.wins[seat]}


def code_digest() -> str:
    """Changes with any of the app's code, so that no fix to a rule can miss these columns or the tallies."""
    sources = sorted(Path(str(files("companion"))).rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


@lru_cache(maxsize=64)
def _scoring_text(rules: Edition) -> str:
    return adapter(Edition).dump_json(rules.scoring_system, exclude_defaults=True).decode()
