"""How much one scorebook holds. Saving and importing obey the same limits, so whatever is exported can come back.

A club that fills ten tables three times every week makes 31,200 games and about 45 MB in twenty years.
"""

from sqlalchemy import bindparam, func, select

from companion.rules.language import _
from companion.rules.problems import Problem, Refused
from companion.storage.database import db
from companion.storage.models import Game

MOST_GAMES = 50_000
MOST_SAVED_RULES = 5_000
# In bytes of history.
LARGEST_GAME = 5_000_000
LARGEST_SCOREBOOK = 150_000_000

SCOREBOOK_FULL = Problem(
    "scorebook-full", _("This scorebook has no room for more games. Delete some permanently, or start a new scorebook.")
)
TOO_MANY_RULES = Problem(
    "scorebook-full", _("A scorebook holds at most {most} saved house rules.", most=MOST_SAVED_RULES)
)
GAME_TOO_LARGE = Problem(
    "too-many-entries", _("This game has had too many changes to take another. Start a rematch to continue.")
)

_USED = select(func.count(), func.coalesce(func.sum(Game.size), 0)).where(Game.scorebook_id == bindparam("scorebook"))


def require_room(scorebook_id: int, *game_sizes: int) -> None:
    """Raises `Refused` if a limit is passed. Call it inside a write, with the new sizes of the games that grew."""
    if max(game_sizes, default=0) > LARGEST_GAME:
        raise Refused(GAME_TOO_LARGE)
    games, size = db.session.execute(_USED, {"scorebook": scorebook_id}).one()
    if games > MOST_GAMES or size > LARGEST_SCOREBOOK:
        raise Refused(SCOREBOOK_FULL)
