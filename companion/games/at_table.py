"""All that the core knows about clubs. The rest is in `companion.clubs`, which the core never imports.

A club's evening is a row of sittings, and each table of a sitting plays an ordinary game. Such a game differs from
the others in four ways, and each has a section below:

1. It has a place in its evening, and the evening decides how it is ranked.
2. It must stay like the games at the other tables, and its evening must hear of every change.
3. The card on its table leads to it, for as long as it is played there and the evening has not ended. For one more
   sitting, that link may hand in rounds that had to wait.
4. Pages of the core lead to the evening.
"""

import secrets
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from flask import current_app
from sqlalchemy import ColumnElement, Select, and_, bindparam, delete, exists, func, select, update
from sqlalchemy.orm import aliased

from companion.games.changes import Setup
from companion.rules.house_rules import HouseRules
from companion.rules.language import Text, _, for_programs
from companion.rules.names import name_key
from companion.rules.problems import Conflict, NotFound, Problem, Refused
from companion.storage.database import db, reading
from companion.storage.links import GONE, new_link
from companion.storage.models import Club, Evening, Game, Player, StoredSeat, TableCard

if TYPE_CHECKING:
    from companion.games.game import GameRecord

OPEN_SECONDS = 12 * 3600  # an evening ends this long after its last change, unless the organiser finishes it

_other_game = aliased(Game)
IS_SEATED = exists().where(_other_game.evening_id == Evening.id, ~_other_game.deleted)  # no other evening is listed
NOT_AT_TABLE = Game.evening_id.is_(None)
NEWEST_FIRST = (Evening.date.desc(), Evening.id.desc())


# 1. A game's place in its evening


class AtTable(NamedTuple):
    """A game's place in a club evening. The fields are columns of the game."""

    evening_id: int
    sitting: int
    table_number: int
    final: bool

    @property
    def title(self) -> Text:
        if self.final:
            return _("Final, table {table}", table=self.table_number)
        return _("Sitting {sitting}, table {table}", sitting=self.sitting, table=self.table_number)


@dataclass(frozen=True)
class FromEvening:
    """What a club evening decides about the game at one of its tables."""

    house_rules: HouseRules = field(default_factory=dict)  # the evening's measure, as a table's ranking
    places: Mapping[str, int] = field(default_factory=dict)  # by name, once this game's final has decided the evening

    @property
    def winners(self) -> list[str]:
        return [name for name, place in self.places.items() if place == 1]


def ask_evening(evening_id: int, sitting: int, final: bool) -> FromEvening:
    """The one call from the core into the clubs. `app.py` names the function that answers."""
    answer: FromEvening = current_app.extensions["ask_evening"](evening_id, sitting, final)
    return answer


# 2. Keeping a game and its evening in step

NO_REMATCH = Problem("no-rematch", for_programs("A club’s table has no rematch. The organiser seats the next sitting."))
_ALL_TABLES_ALIKE = Problem(
    "evening-rules",
    _(
        "All tables play by the same rules, and play the same number of rounds. The organiser can "
        "change that for the whole evening."
    ),
)
_BEGINS_AT_ZERO = Problem("evening-rules", _("At a club’s table, everyone begins at 0."))


def table_problems(setup: Setup) -> Iterator[Problem]:
    """Yields what is wrong with this setup for a game at a table, such as one that was read from a file."""
    if any(seat.carried_wins or (seat.carried and not seat.joined) for seat in setup.seats):
        yield _BEGINS_AT_ZERO


def keep_evening_in_step(old: "GameRecord", new: "GameRecord") -> None:
    """Runs before a game is saved. Raises Refused if the change would make nonsense of its evening.

    A change keeps an open evening open for longer, and reopens none that has ended.
    """
    if new.at_table is None:
        return
    evening = db.session.get_one(Evening, new.at_table.evening_id)
    _require_agreed_rules(old, new, evening.format)
    _require_agreed_length(old, new, evening.format["rounds"])
    if new.setup.rules == old.setup.rules:  # the organiser's new rules may give a newcomer another first total
        _require_no_head_start(old, new)
    if old.in_statistics and not new.in_statistics:
        raise Refused(
            Problem("evening-rules", for_programs("Every table’s game counts in its evening, unless you delete it."))
        )
    if not new.deleted and (old.deleted or new.names != old.names):
        _require_one_table_each(new, new.at_table)
    if old.score.finished and not new.score.finished and new.history.steps[-1].change.step != "do":
        _require_latest_sitting(new.at_table)
    now = time.time()
    if evening.open_until > now:
        evening.open_until = now + OPEN_SECONDS


def fits_evening(game: "GameRecord", table: AtTable) -> bool:
    """Returns whether a game from a file has the evening's rules, and nobody who is at another of the tables."""
    agreed = db.session.get_one(Evening, table.evening_id).format
    try:
        _require_one_table_each(game, table)
    except Refused:
        return False
    return (game.setup.edition.key, game.setup.house_rules) == (agreed["edition"], agreed["house_rules"])


def _require_agreed_rules(old: "GameRecord", new: "GameRecord", agreed: Mapping[str, Any]) -> None:
    rules = (new.setup.edition.key, new.setup.house_rules)
    old_rules = (old.setup.edition.key, old.setup.house_rules)
    if rules not in (old_rules, (agreed["edition"], agreed["house_rules"])):
        raise Refused(_ALL_TABLES_ALIKE)


def _require_agreed_length(old: "GameRecord", new: "GameRecord", rounds: int) -> None:
    length = (new.setup.length, new.setup.target)
    agreed = (max(rounds, old.score.played), None)
    if length not in (agreed, (old.setup.length, old.setup.target)):
        raise Refused(_ALL_TABLES_ALIKE)


def _require_latest_sitting(table: AtTable) -> None:
    """Undo must not restart a game whose players have moved on to other tables."""
    later = exists().where(Game.evening_id == table.evening_id, Game.sitting > table.sitting, ~Game.deleted)
    if db.session.scalar(select(later)):
        why = _(
            "These players now sit at other tables, so this game cannot continue. You can still correct its rounds."
        )
        raise Conflict(Problem("sitting-over", why))


def _require_no_head_start(old: "GameRecord", new: "GameRecord") -> None:
    allowed_totals = [seat.carried for seat in old.setup.seats]
    allowed_totals.append(old.handicap)  # for someone who joins
    for seat, allowed in zip(new.setup.seats, allowed_totals, strict=False):
        if seat.carried_wins or seat.carried not in (0, allowed):
            raise Refused(_BEGINS_AT_ZERO)


def _require_one_table_each(game: "GameRecord", table: AtTable) -> None:
    elsewhere = (
        select(Player.name, Game.table_number)
        .join(StoredSeat, StoredSeat.player_id == Player.id)
        .join(Game)
        .where(Game.evening_id == table.evening_id, Game.sitting == table.sitting, Game.id != game.id, ~Game.deleted)
        .where(StoredSeat.seat.is_not(None), Player.name_key.in_(map(name_key, game.names)))
    )
    if found := db.session.execute(elsewhere).first():
        why = _("{name} is at table {table} in this sitting.", name=found.name, table=found.table_number)
        raise Refused(Problem("at-another-table", why, field="name"))


def sittings_of(player_id: int) -> set[tuple[int | None, int | None]]:
    """Returns each evening and sitting in which the player has a seat. Two players who share one cannot be merged."""
    query = (
        select(Game.evening_id, Game.sitting)
        .join(StoredSeat)
        .where(StoredSeat.player_id == player_id, StoredSeat.seat.is_not(None))
        .where(Game.evening_id.is_not(None), ~Game.deleted)
    )
    return {(row.evening_id, row.sitting) for row in db.session.execute(query)}


def mark_evenings_changed(ids: Collection[int] | Select[Any], version: str) -> ColumnElement[bool]:
    """Gives these evenings a new version. Returns which games take their places from them: the finished finals."""
    db.session.execute(update(Evening).where(Evening.id.in_(ids)).values(version=version))
    return and_(Game.evening_id.in_(ids), Game.final.is_(True), Game.finished.is_(True))


# 3. Table cards

# A table's link is its card's key and the start of one game's uid. So a round that waits on a phone can never
# land in the next sitting's game, and a link that is outdated still names its table.
_KEY_LENGTH = 24
_UID_LENGTH = 8
TABLE_MOVED_ON = Problem(
    "table-moved-on", _("That game is no longer being played at this table. Only the organiser can still change it.")
)

_newest_evening = (
    select(Evening.id)
    .where(Evening.scorebook_id == TableCard.scorebook_id, IS_SEATED)
    .order_by(*NEWEST_FIRST)
    .limit(1)
    .correlate(TableCard)
)
_latest_sitting = (
    select(func.max(_other_game.sitting))
    .where(_other_game.evening_id == Game.evening_id, ~_other_game.deleted)
    .correlate(Game)
)
_IS_NOW_AT_TABLE = and_(
    Game.evening_id == _newest_evening.scalar_subquery(),
    Game.sitting == _latest_sitting.scalar_subquery(),
    Game.table_number == TableCard.number,
    ~Game.deleted,
    exists().where(Evening.id == Game.evening_id, Evening.open_until > bindparam("now")).correlate(Game),
)
_CARD = (
    select(TableCard.scorebook_id, TableCard.number, Game.uid, Game.id, Game.version)
    .outerjoin(Game, _IS_NOW_AT_TABLE)
    .where(TableCard.key == bindparam("key"))
)


class MovedOn(NotFound):
    """Raised for a table's link to a game that is no longer played there."""


class Card(NamedTuple):
    """A table, and the game that is played there now. Without a `uid` there is none."""

    scorebook_id: int
    number: int
    uid: str | None
    id: int
    version: str


def new_card_key() -> str:
    return secrets.token_hex(_KEY_LENGTH // 2)


def card_link(key_or_link: str, game_uid: str | None = None) -> str:
    """Returns the link to this game at the card's table or, without a game, the link that is printed on the card."""
    game_part = (game_uid or "")[:_UID_LENGTH]
    return key_or_link[:_KEY_LENGTH] + game_part.ljust(_UID_LENGTH, "0")


def find_card(link: str) -> Card | None:
    with db.engine.connect() as connection:
        row = connection.execute(_CARD, {"key": link[:_KEY_LENGTH], "now": time.time()}).first()
    return Card._make(row) if row else None


def follow_card(link: str) -> Card:
    """Returns the card if this link's game is still played at its table. Raises MovedOn if not, or else NotFound."""
    card = find_card(link)
    if card is None:
        raise NotFound(GONE)
    if card.uid is None or link != card_link(link, card.uid):
        raise MovedOn(TABLE_MOVED_ON)
    return card


def earlier_game(link: str) -> tuple[int, int]:
    """Returns the ids of an outdated link's game and of its scorebook.

    Raises MovedOn unless the game is of the sitting before this one, in an open evening whose final has not begun.
    """
    final_has_begun = exists().where(
        _other_game.evening_id == Game.evening_id, _other_game.final.is_(True), _other_game.played > 0
    )
    query = (
        select(Game.id, Game.scorebook_id)
        .join(Evening)
        .join(TableCard, (TableCard.scorebook_id == Game.scorebook_id) & (TableCard.number == Game.table_number))
        .where(TableCard.key == link[:_KEY_LENGTH], Game.uid.startswith(link[_KEY_LENGTH:]))
        .where(~Game.deleted, Evening.open_until > time.time())
        .where(Game.sitting + 1 == _latest_sitting.scalar_subquery(), ~final_has_begun)
    )
    with reading():
        found = db.session.execute(query).first()
    if found is None:
        raise MovedOn(TABLE_MOVED_ON)
    return found.id, found.scorebook_id


def replace_club_links(scorebook_id: int) -> None:
    """Replaces the members' link and the evenings' links, and withdraws the cards."""
    db.session.execute(update(Club).where(Club.scorebook_id == scorebook_id).values(watch_link=new_link()))
    db.session.execute(delete(TableCard).where(TableCard.scorebook_id == scorebook_id))
    for evening in db.session.scalars(select(Evening).where(Evening.scorebook_id == scorebook_id)):
        evening.link = new_link()


# 4. The way to an evening

_NIGHT = timedelta(hours=5)  # an evening may run past midnight


def evening_links(evening_id: int) -> tuple[str, str]:
    """Returns the members' link and the evening's uid."""
    query = select(Club.watch_link, Evening.uid).join(Evening, Evening.scorebook_id == Club.scorebook_id)
    with reading():
        row = db.session.execute(query.where(Evening.id == evening_id)).one()
    return row.watch_link, row.uid


def results_shown(scorebook_id: int) -> tuple[bool, bool]:
    """Returns whether the scorebook shows a season, and whether it shows standings.

    The games at a club's tables count in its season alone, so a club that plays no others has no standings.
    """
    games = exists().where(Game.scorebook_id == scorebook_id, ~Game.deleted, NOT_AT_TABLE)
    evenings = exists().where(Evening.scorebook_id == scorebook_id, IS_SEATED)
    with reading():
        has_season = bool(db.session.scalar(select(evenings)))
        return has_season, not has_season or bool(db.session.scalar(select(games)))


def tonight(scorebook_id: int, now: datetime, still_open: bool = False) -> Evening | None:
    """Returns the scorebook's evening of today, if it has one."""
    today = (now - _NIGHT).date()
    query = select(Evening).where(Evening.scorebook_id == scorebook_id, IS_SEATED, Evening.date >= today)
    if still_open:
        query = query.where(Evening.open_until > time.time())
    with reading():
        return db.session.scalar(query.order_by(*NEWEST_FIRST).limit(1))
