"""What the host of a server may do: see every scorebook, and invite a household."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, exists, func, select

from companion.scorebook.players import recent_names
from companion.storage.database import db, reading, writing
from companion.storage.links import new_link
from companion.storage.models import Club, Game, Import, Scorebook, Setting, StoredTally

_HOST_LINK = select(Setting.value).where(Setting.name == "host_link")


class Household(NamedTuple):
    """A scorebook, as the host sees it."""

    id: int
    link: str
    games: int
    changed_at: float | None
    names: list[str]  # the club's name, or else those of a few players


def stored_host_link() -> str | None:
    with reading():
        return db.session.scalar(_HOST_LINK)


def host_link(replace: bool = False) -> str:
    """Returns the host page's link, which is made when it is first asked for."""
    with writing(None):
        link = db.session.scalar(_HOST_LINK)
        if replace or not link:
            link = new_link()
            db.session.merge(Setting(name="host_link", value=link))
    return link


def invite_household() -> Scorebook:
    """Makes an empty scorebook, whose link is the invitation."""
    scorebook = Scorebook(link=new_link())
    with writing(None):
        db.session.add(scorebook)
    return scorebook


def households(*which: ColumnElement[bool], skip: int = 0, most: int | None = None) -> list[Household]:
    """Returns the unused invitations, and then the other scorebooks from the one that played last."""
    latest = func.max(Game.changed_at)
    held_by_imports = select(Import.holding_id).where(Import.holding_id.is_not(None))
    query = (
        select(Scorebook.id, Scorebook.link, func.count(Game.id), latest, Club.name)
        .select_from(Scorebook)
        .outerjoin(Game)
        .outerjoin(Club, Club.scorebook_id == Scorebook.id)
        .where(Scorebook.id.not_in(held_by_imports), *which)
        .group_by(Scorebook.id, Club.name)
        .order_by(latest.is_not(None), latest.desc(), Scorebook.id.desc())
    )
    with reading():
        rows = db.session.execute(query.offset(skip).limit(most)).all()
    found = []
    for number, link, games, changed_at, club_name in rows:
        names = [club_name] if club_name else recent_names(number)[:6]
        found.append(Household(number, link, games, changed_at, names))
    return found


def numbered_households(numbers: tuple[int, ...]) -> list[Household]:
    return households(Scorebook.id.in_(numbers))


def unplayed_households() -> list[Household]:
    """Returns those that started a game and never scored a round."""
    scored = select(Game.scorebook_id).where(exists().where(StoredTally.game_id == Game.id)).correlate(None)
    return households(Game.id.is_not(None), Scorebook.id.not_in(scored))
