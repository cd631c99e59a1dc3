"""Links, which are the only keys, and the scorebook that a link opens."""

import secrets

from flask import current_app
from sqlalchemy import bindparam, delete, select

from companion.rules.language import _
from companion.rules.problems import Denied, NotFound, Problem
from companion.storage.database import db, flush_erased, writing
from companion.storage.models import Scorebook

TOKEN = "[0-9a-f]{32}"  # what new_link makes

GONE = Problem("link-gone", _("This link no longer works. It was replaced, or the game was deleted."))
BY_INVITATION = _("You need an invitation to keep scores here. Ask whoever set up the app for a scorebook link.")

_SCOREBOOK = select(Scorebook.id).where(Scorebook.link == bindparam("link"))


def new_link() -> str:
    return secrets.token_hex(16)


def follow_scorebook_link(link: str) -> Scorebook | None:
    with db.engine.connect() as connection:
        found = connection.scalar(_SCOREBOOK, {"link": link})
    if found is None:
        return None
    return Scorebook(id=found, link=link)


def open_scorebook(scorebook: Scorebook | None) -> Scorebook:
    """Inside a write: returns `scorebook`, or a new one for None. Raises `NotFound` if its link was replaced."""
    if scorebook is None:
        if current_app.config["INVITE_ONLY"]:
            raise Denied(Problem("not-invited", BY_INVITATION))
        scorebook = Scorebook(link=new_link())
        db.session.add(scorebook)
        db.session.flush()
    elif db.session.scalar(_SCOREBOOK, {"link": scorebook.link}) != scorebook.id:
        raise NotFound(GONE)
    return scorebook


def erase_scorebook(scorebook_id: int) -> None:
    """Erases the scorebook and all that is in it, for good."""
    with writing(scorebook_id):
        db.session.execute(delete(Scorebook).where(Scorebook.id == scorebook_id))
    flush_erased()
