"""A scorebook as a whole: what it holds, and erasing it."""

from typing import NamedTuple

from sqlalchemy import delete, func, select

from companion.scorebook.players import recent_names
from companion.storage.database import db, flush_erased, reading, writing
from companion.storage.models import Game, Scorebook


class Summary(NamedTuple):
    """What tells one scorebook from another."""

    link: str
    games: int
    names: list[str]  # the latest players first


def summarise(scorebook: Scorebook) -> Summary:
    with reading():
        games = db.session.scalars(select(func.count()).where(Game.scorebook_id == scorebook.id, ~Game.deleted)).one()
    return Summary(scorebook.link, games, recent_names(scorebook.id))


def erase_scorebook(scorebook_id: int) -> None:
    """Erases the scorebook and all that is in it, for good."""
    with writing(scorebook_id):
        db.session.execute(delete(Scorebook).where(Scorebook.id == scorebook_id))
    flush_erased()
