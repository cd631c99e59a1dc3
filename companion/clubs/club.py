"""The club that a scorebook becomes: its name, its members, the members' link and the table cards."""

import hashlib
import time
from collections.abc import Iterable

from sqlalchemy import delete, exists, func, select, update

from companion.games.access import replace_links
from companion.games.at_table import card_link, new_card_key
from companion.games.store import player_ids
from companion.rules.language import _
from companion.rules.problems import NotFound, Problem, Refused
from companion.storage.database import db, reading, writing
from companion.storage.links import new_link, open_scorebook
from companion.storage.models import Club, Evening, Game, Player, Scorebook, TableCard

MOST_MEMBERS = 1000
TOO_MANY_MEMBERS = Problem("too-many-members", _("A club can have at most {most} members.", most=MOST_MEMBERS))


def get_club(scorebook_id: int) -> Club:
    """Returns the scorebook's club, which is made when it is first needed."""
    with reading():
        club = db.session.get(Club, scorebook_id)
    if club:
        return club
    with writing(scorebook_id):
        club = db.session.get(Club, scorebook_id)  # another request may have been quicker
        if club is None:
            club = Club(scorebook_id=scorebook_id, watch_link=new_link(), name="", season={})
            db.session.add(club)
            db.session.flush()
        return club


def follow_club_link(link: str) -> Club:
    """Returns the club of this members' link. Raises NotFound if there is none."""
    with reading():
        club = db.session.scalar(select(Club).where(Club.watch_link == link))
    if club is None:
        why = _("This link or card no longer works. Ask the organiser for the new one.")
        raise NotFound(Problem("link-gone", why))
    return club


def club_version(club: Club) -> str:
    """Returns a text that changes with anything that the members' pages show.

    A page reads it before the rest, so that the page is never older than its version.
    """
    evenings = select(Evening.version, Evening.open_until > time.time()).filter_by(scorebook_id=club.scorebook_id)
    with reading():
        versions = db.session.execute(evenings.order_by(Evening.id)).all()
        shown = (versions, _count_members(club.scorebook_id), club.name, club.season)
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def change_club(scorebook_id: int, **columns: object) -> None:
    with writing(scorebook_id):
        db.session.execute(update(Club).filter_by(scorebook_id=scorebook_id).values(columns))


def has_cards(scorebook_id: int) -> bool:
    with reading():
        return db.session.scalars(select(exists().where(TableCard.scorebook_id == scorebook_id))).one()


def table_cards(scorebook_id: int, tables: int) -> dict[int, str]:
    """Returns the link for each table's card, by its number. It stays the same, however often the card is printed."""
    links = {}
    with writing(scorebook_id):
        cards = db.session.scalars(select(TableCard).filter_by(scorebook_id=scorebook_id))
        keys = {card.number: card.key for card in cards}
        for number in range(1, tables + 1):
            if number not in keys:
                keys[number] = new_card_key()
                db.session.add(TableCard(key=keys[number], scorebook_id=scorebook_id, number=number))
            links[number] = card_link(keys[number])
    return links


def withdraw_cards(scorebook_id: int) -> None:
    """Also replaces the members' link and the watch links of the tables' games, because a card leads to those."""
    with writing(scorebook_id):
        db.session.execute(delete(TableCard).where(TableCard.scorebook_id == scorebook_id))
        replace_links(("watch_link",), Game.scorebook_id == scorebook_id, Game.evening_id.is_not(None))
        get_club(scorebook_id).watch_link = new_link()


def add_members(scorebook: Scorebook | None, names: Iterable[str]) -> tuple[Scorebook, int]:
    """Returns the scorebook, which is made if there is none, and how many of these were not members yet."""
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        get_club(scorebook.id)
        return scorebook, admit(scorebook.id, names)


def admit(scorebook_id: int, names: Iterable[str], as_members: bool = True) -> int:
    """Makes them members or else guests, inside a write that is already open. Returns how many members are new."""
    players = player_ids(scorebook_id, names).values()
    if not as_members:
        return 0
    before = _count_members(scorebook_id)
    db.session.execute(update(Player).where(Player.id.in_(players)).values(member=True))
    after = _count_members(scorebook_id)
    if after > max(before, MOST_MEMBERS):
        raise Refused(TOO_MANY_MEMBERS)
    return after - before


def set_member(scorebook_id: int, player_id: int, member: bool) -> str:
    """Returns the player's name. Raises NotFound if the scorebook has no such player."""
    with writing(scorebook_id):
        player = db.session.scalar(select(Player).filter_by(scorebook_id=scorebook_id, id=player_id))
        if player is None:
            raise NotFound(Problem("no-such-player", _("This person is not a member of the club.")))
        player.member = member
        return player.name


def _count_members(scorebook_id: int) -> int:
    return db.session.scalars(select(func.count()).where(Player.scorebook_id == scorebook_id, Player.member)).one()
