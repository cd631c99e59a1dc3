"""What the host of a server may do: see every scorebook, and invite a household."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, exists, func, select

from companion.scorebook.players import recent_names
from companion.storage.database import db, reading, writing
from companion.storage.links import new_link
from companion.storage.models import Game, Import, Scorebook, Setting, StoredTally

_HOST_LINK = select(Setting.value).where(Setting.name == "host_link")


class Household(NamedTuple):
    id: int
    link: str
    games: int
    changed_at: float | None
    names: list[str]


def stored_host_link() -> str | None:
    with reading():
        return db.session.scalar(_HOST_LINK)


def host_link(replace: bool = False) -> str:
    """It is made when it is first asked for."""
    with writing(None):
        link = db.session.scalar(_HOST_LINK)
        if replace or not link:
            db.session.merge(Setting(name="host_link", value=(link := new_link())))
    return link


def invite() -> Scorebook:
    """An invitation is the link to an empty scorebook."""
    with writing(None):
        db.session.add(scorebook := Scorebook(link=new_link()))
    return scorebook


def households(*which: ColumnElement[bool], skip: int = 0, most: int | None = None) -> list[Household]:
    """Unused invitations, and then from the one that played last."""
    latest = func.max(Game.changed_at)
    query = select(Scorebook.id, Scorebook.link, func.count(Game.id), latest).outerjoin(Game).where(*which)
    query = query.where(Scorebook.id.not_in(select(Import.holding_id).where(Import.holding_id.is_not(None))))
    query = query.group_by(Scorebook.id).order_by(latest.is_not(None), latest.desc(), Scorebook.id.desc())
    with reading():
        rows = db.session.execute(query.offset(skip).limit(most)).all()
    return [Household(number, link, games, at, recent_names(number)[:6]) for number, link, games, at in rows]


def numbered(numbers: tuple[int, ...]) -> list[Household]:
    return households(Scorebook.id.in_(numbers))


def unplayed() -> list[Household]:
    """Those that started a game and never scored a round."""
    scored = select(Game.scorebook_id).where(exists().where(StoredTally.game_id == Game.id)).correlate(None)
    return households(Game.id.is_not(None), Scorebook.id.not_in(scored))
