"""The one seam between the core and the clubs: all that the core knows about a game at a club's table."""

import secrets
from datetime import datetime, timedelta
from typing import NamedTuple

from flask import current_app
from sqlalchemy import and_, bindparam, exists, func, select
from sqlalchemy.orm import aliased

from companion.games.checks import TABLES_BEGIN_AT_ZERO
from companion.games.game import FromEvening, GameRecord
from companion.rules.language import _
from companion.rules.names import name_key
from companion.rules.problems import Problem, Refused
from companion.storage.database import db, reading
from companion.storage.models import Club, Evening, Game, Player, StoredSeat, TableCard

# A table's link is its card's key and the start of one game's uid. So a round that waits on a phone can never
# land in the next sitting's game, and a link that is outdated still names its table.
_KEY, _GAME = 24, 8

_NIGHT = timedelta(hours=5)  # an evening may run past midnight

_any = aliased(Game)
SEATED = exists().where(_any.evening_id == Evening.id, ~_any.deleted)
LATEST_FIRST = Evening.date.desc(), Evening.id.desc()

_evening = select(Evening.id).where(Evening.scorebook_id == TableCard.scorebook_id, SEATED).order_by(*LATEST_FIRST)
_sitting = select(func.max(_any.sitting)).where(_any.evening_id == Game.evening_id, ~_any.deleted)
_NOW_AT_TABLE = and_(
    Game.evening_id == _evening.limit(1).correlate(TableCard).scalar_subquery(),
    Game.table_number == TableCard.number,
    Game.sitting == _sitting.correlate(Game).scalar_subquery(),
    ~Game.deleted,
)
_CARD = (
    select(TableCard.scorebook_id, TableCard.number, Game.uid, Game.id, Game.version)
    .outerjoin(Game, _NOW_AT_TABLE)
    .where(TableCard.key == bindparam("key"))
)


class Card(NamedTuple):
    """A table, and its game in the latest sitting. The rest holds only if there is a `uid`."""

    scorebook_id: int
    number: int
    uid: str | None
    id: int
    version: str


def new_card_key() -> str:
    return secrets.token_hex(_KEY // 2)


def card_link(key_or_link: str, game_uid: str | None = None) -> str:
    """The link to this game at the card's table or, without a game, the one that is printed."""
    return key_or_link[:_KEY] + (game_uid or "")[:_GAME].ljust(_GAME, "0")


def find_card(link: str) -> Card | None:
    with db.engine.connect() as connection:
        row = connection.execute(_CARD, {"key": link[:_KEY]}).first()
    return Card._make(row) if row else None


def ask_evening(evening_id: int, sitting: int, final: bool) -> FromEvening:
    """The one way in which a game hears from its club. The function that answers is named when the app starts."""
    answer: FromEvening = current_app.extensions["ask_evening"](evening_id, sitting, final)
    return answer


def keep_evening_in_step(old: GameRecord, new: GameRecord) -> None:
    """Refuses a change that would make nonsense of the evening's ranking."""
    if not (table := new.at_table):
        return
    if (rules := (new.setup.edition.key, new.setup.house_rules)) != (old.setup.edition.key, old.setup.house_rules):
        agreed = db.session.scalars(select(Evening.format).where(Evening.id == table.evening_id)).one()
        if rules != (agreed["edition"], agreed["house_rules"]):
            why = _("All tables of an evening play by the same rules. The organiser can change them for the evening.")
            raise Refused(Problem("evening-rules", why))
    first_totals = [*(seat.carried for seat in old.setup.seats), old.handicap]
    seats = zip(new.setup.seats, first_totals, strict=False)
    if any(seat.carried_wins or seat.carried not in (0, total) for seat, total in seats):
        raise Refused(TABLES_BEGIN_AT_ZERO)
    if not new.deleted and (new.names != old.names or old.deleted):
        others = Game.evening_id == table.evening_id, Game.sitting == table.sitting, Game.id != new.id, ~Game.deleted
        seated = select(Player.name, Game.table_number).join(StoredSeat, StoredSeat.player_id == Player.id).join(Game)
        same = StoredSeat.seat.is_not(None), Player.name_key.in_([name_key(name) for name in new.names])
        if twice := db.session.execute(seated.where(*others, *same)).first():
            why = _("{name} is at table {table} in this sitting.", name=twice.name, table=twice.table_number)
            raise Refused(Problem("at-another-table", why, field="name"))


def evening_links(evening_id: int) -> tuple[str, str]:
    """The members' link, and the evening's uid."""
    with reading():
        query = select(Club.watch_link, Evening.uid).join(Evening, Evening.scorebook_id == Club.scorebook_id)
        link, uid = db.session.execute(query.where(Evening.id == evening_id)).one()
        return link, uid


def tonight(scorebook_id: int, now: datetime) -> Evening | None:
    """The scorebook's evening of today, if it has one."""
    today = (now - _NIGHT).date()
    query = select(Evening).where(Evening.scorebook_id == scorebook_id, SEATED, Evening.date >= today)
    with reading():
        return db.session.scalar(query.order_by(*LATEST_FIRST).limit(1))
