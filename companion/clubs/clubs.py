"""The club that a scorebook becomes: its members, its members' link and its table cards."""

import hashlib
from collections.abc import Collection, Iterable, Sequence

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
TOO_MANY_MEMBERS = Problem("too-many-members", _("A club has at most {most} members.", most=MOST_MEMBERS))


def find_club(scorebook_id: int) -> Club | None:
    with reading():
        return db.session.get(Club, scorebook_id)


def create_club(scorebook: Scorebook | None) -> tuple[Scorebook, Club]:
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        return scorebook, open_club(scorebook.id)


def open_club(scorebook_id: int) -> Club:
    """Inside a write: the scorebook's club, which is made when it is first needed."""
    if (club := db.session.get(Club, scorebook_id)) is None:
        db.session.add(club := Club(scorebook_id=scorebook_id, watch_link=new_link(), name=""))
        db.session.flush()
    return club


def follow_club_link(link: str) -> Club:
    with reading():
        club = db.session.scalar(select(Club).where(Club.watch_link == link))
    if club is None:
        raise NotFound(Problem("link-gone", _("This link no longer works. Ask the organiser for the new one.")))
    return club


def club_version(club: Club) -> str:
    """Changes with anything that the members' pages show."""
    with reading():
        evenings = db.session.scalars(select(Evening.version).where(Evening.scorebook_id == club.scorebook_id)).all()
    shown = sorted(evenings), club.name, club.season_first, club.season_last, club.season_best
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def name_club(scorebook_id: int, name: str) -> None:
    with writing(scorebook_id):
        open_club(scorebook_id).name = name


def has_cards(scorebook_id: int) -> bool:
    with reading():
        return db.session.scalars(select(exists().where(TableCard.scorebook_id == scorebook_id))).one()


def table_cards(scorebook_id: int, tables: int) -> Sequence[str]:
    """The links of tables 1 and up. A table keeps its link, however often its card is printed."""
    with writing(scorebook_id):
        cards = db.session.scalars(select(TableCard).where(TableCard.scorebook_id == scorebook_id))
        keys = {card.number: card.key for card in cards}
        for number in range(1, tables + 1):
            if number not in keys:
                keys[number] = new_card_key()
                db.session.add(TableCard(key=keys[number], scorebook_id=scorebook_id, number=number))
        return [card_link(keys[number]) for number in range(1, tables + 1)]


def replace_members_link(scorebook_id: int) -> None:
    with writing(scorebook_id):
        open_club(scorebook_id).watch_link = new_link()


def withdraw_cards(scorebook_id: int) -> None:
    """A table's phone is shown the members' link and its game's watch link, so those go too."""
    with writing(scorebook_id):
        db.session.execute(delete(TableCard).where(TableCard.scorebook_id == scorebook_id))
        replace_links(("watch_link",), Game.scorebook_id == scorebook_id, Game.evening_id.is_not(None))
        open_club(scorebook_id).watch_link = new_link()


def add_members(scorebook_id: int, names: Collection[str]) -> int:
    """Returns how many were not members yet."""
    with writing(scorebook_id):
        return enrol(scorebook_id, names)


def enrol(scorebook_id: int, names: Iterable[str]) -> int:
    count = select(func.count()).where(Player.scorebook_id == scorebook_id, Player.member)
    before = db.session.scalars(count).one()
    db.session.execute(
        update(Player).where(Player.id.in_(player_ids(scorebook_id, names).values())).values(member=True)
    )
    after = db.session.scalars(count).one()
    if after > max(before, MOST_MEMBERS):
        raise Refused(TOO_MANY_MEMBERS)
    return after - before


def set_member(scorebook_id: int, player_id: int, member: bool) -> str:
    """Returns their name."""
    with writing(scorebook_id):
        player = db.session.scalar(select(Player).where(Player.scorebook_id == scorebook_id, Player.id == player_id))
        if player is None:
            raise NotFound(Problem("no-such-player", _("This club has no such member.")))
        player.member = member
        return player.name
