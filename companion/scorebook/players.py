"""One person across games."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, delete, exists, select, update
from sqlalchemy.orm import aliased

from companion.games.at_table import sittings_of
from companion.games.game import new_version
from companion.games.store import touch_evenings
from companion.rules.language import _
from companion.rules.names import name_key
from companion.rules.problems import Problem, Refused
from companion.storage.database import db, reading, writing
from companion.storage.models import FormerName, Game, Player, StoredSeat

# Someone who sat only in deleted games, or whose seat went to another, is kept but not listed, unless a member.
_SEATS = (
    *(StoredSeat.player_id == Player.id, StoredSeat.seat.is_not(None), Game.id == StoredSeat.game_id, ~Game.deleted),
    Game.scorebook_id + 0 == Player.scorebook_id,  # not in an import under way; the sum keeps SQLite off this index
)
_NO_SUCH_PLAYER = Problem("no-such-player", _("Choose two different players from this scorebook."))


class Merge(NamedTuple):
    """Two players' ids, and what undoing their merge gives back."""

    leaving: int
    staying: int
    leaving_was_member: bool
    staying_was_member: bool


def list_players(scorebook_id: int) -> list[Player]:
    with reading():
        return list(db.session.scalars(_listed(scorebook_id).order_by(Player.name_key)))


def recent_names(scorebook_id: int) -> list[str]:
    """Every listed player, from those of the latest game, in their seat order."""
    latest = (
        select(StoredSeat.game_id * 10 - StoredSeat.seat).where(*_SEATS).order_by(StoredSeat.game_id.desc()).limit(1)
    )
    with reading():
        query = _listed(scorebook_id).order_by(latest.scalar_subquery().desc().nulls_last())
        return [player.name for player in db.session.scalars(query)]


def rename_player(scorebook_id: int, player_id: int, name: str) -> str:
    """Returns the name that they had."""
    with writing(scorebook_id):
        player = _player(scorebook_id, player_id)
        same = Player.scorebook_id == scorebook_id, Player.name_key == name_key(name), Player.id != player_id
        if taken := db.session.scalar(_listed(scorebook_id).where(*same)):
            why = _("{name} is already in this scorebook. Merge the two if they are one person.", name=taken.name)
            raise Refused(Problem("name-taken", why, field="name"))
        if unlisted := db.session.scalar(select(Player).where(*same)):
            seats = exists().where(
                StoredSeat.player_id == unlisted.id, StoredSeat.seat.is_not(None), _beside(player_id)
            )
            if db.session.scalar(select(seats)):  # in a deleted game
                raise Refused(_sat_together(player, unlisted))
            hand_over_seats(unlisted.id, player_id)
        was, player.name, player.name_key = player.name, name, name_key(name)
        _note_former_name(player, was)
        _refresh_games_of(player_id)
        return was


def merge_players(scorebook_id: int, leaving: int, staying: int) -> Merge:
    with writing(scorebook_id):
        one, other = _player(scorebook_id, leaving), _player(scorebook_id, staying)
        if one is other:
            raise Refused(_NO_SUCH_PLAYER)
        if db.session.scalar(select(Game.id).where(Player.id == leaving, *_SEATS, _beside(staying)).limit(1)):
            raise Refused(_sat_together(one, other))
        if sittings_of(leaving) & sittings_of(staying):
            why = _(
                "{one} and {other} played in the same sitting, so they are two people.", one=one.name, other=other.name
            )
            raise Refused(Problem("sat-together", why))
        merge = Merge(leaving, staying, one.member, other.member)
        one.member, other.member = False, one.member or other.member
        _note_former_name(other, one.name)
        _refresh_games_of(leaving)
        db.session.execute(update(StoredSeat).where(StoredSeat.merged_from == leaving).values(merged_from=None))
        # A game with both keeps both, or restoring it or an Undo in it would give one player two seats.
        moving = update(StoredSeat).where(StoredSeat.player_id == leaving, ~_beside(staying))
        db.session.execute(moving.values(player_id=staying, merged_from=leaving))
        touch_evenings(select(Game.evening_id).where(Game.sitters.any(StoredSeat.merged_from == leaving)))
        return merge


def unmerge_players(scorebook_id: int, merge: Merge) -> None:
    with writing(scorebook_id):
        other = _player(scorebook_id, merge.staying)
        one = db.session.scalar(select(Player).where(Player.id == merge.leaving, Player.scorebook_id == scorebook_id))
        moved = StoredSeat.merged_from == merge.leaving
        listed = db.session.scalar(_listed(scorebook_id).where(Player.id == merge.leaving))
        if one is None or (listed and not db.session.scalar(select(exists().where(moved)))):
            raise Refused(Problem("nothing-to-undo", _("There is nothing to undo.")))
        one.member, other.member = merge.leaving_was_member, merge.staying_was_member
        db.session.execute(update(StoredSeat).where(moved).values(player_id=one.id, merged_from=None))
        db.session.execute(delete(FormerName).filter_by(player_id=other.id, name_key=one.name_key))
        _refresh_games_of(one.id)


def current_names(scorebook_id: int) -> dict[str, str]:
    """Returns today's name for the key of each former name. A name that a listed player has is not former."""
    in_use = {player.name_key for player in db.session.scalars(_listed(scorebook_id))}
    former = select(FormerName.name_key, Player.name).join(Player).where(Player.scorebook_id == scorebook_id)
    names = {key: name for key, name in db.session.execute(former) if key not in in_use}
    for key in names:
        for _merge in names:  # that player may have been merged into another since
            if name_key(names[key]) not in names:
                break
            names[key] = names[name_key(names[key])]
    return names


def _note_former_name(player: Player, name: str) -> None:
    """Stores that this name now means the player, and nobody else in the scorebook."""
    players = select(Player.id).where(Player.scorebook_id == player.scorebook_id)
    keys = {name_key(name), player.name_key}
    db.session.execute(delete(FormerName).where(FormerName.player_id.in_(players), FormerName.name_key.in_(keys)))
    if name_key(name) != player.name_key:
        db.session.add(FormerName(player_id=player.id, name_key=name_key(name)))


def hand_over_seats(leaving: int, staying: int) -> None:
    for key in db.session.scalars(select(FormerName.name_key).filter_by(player_id=leaving)).all():
        db.session.merge(FormerName(player_id=staying, name_key=key))
    _refresh_games_of(leaving)
    db.session.execute(update(StoredSeat).where(StoredSeat.player_id == leaving).values(player_id=staying))
    if db.session.scalar(select(Player.member).where(Player.id == leaving)):
        db.session.execute(update(Player).where(Player.id == staying).values(member=True))
    db.session.execute(delete(Player).where(Player.id == leaving))


def _beside(player_id: int) -> ColumnElement[bool]:
    """True of a sitter in a game where this player has a seat."""
    theirs = aliased(StoredSeat)
    return StoredSeat.game_id.in_(select(theirs.game_id).where(theirs.player_id == player_id, theirs.seat.is_not(None)))


def _sat_together(one: Player, other: Player) -> Problem:
    why = _("{one} and {other} sat in the same game, so they are two people.", one=one.name, other=other.name)
    return Problem("sat-together", why)


def _listed(scorebook_id: int) -> Select[Player]:
    return select(Player).where(Player.scorebook_id == scorebook_id, Player.member | exists().where(*_SEATS))


def _player(scorebook_id: int, player_id: int) -> Player:
    if player := db.session.scalar(_listed(scorebook_id).where(Player.id == player_id)):
        return player
    raise Refused(_NO_SUCH_PLAYER)


def _refresh_games_of(player_id: int) -> None:
    """A new version makes the phones that show these games fetch the new name."""
    shown = Game.id.in_(select(StoredSeat.game_id).where(StoredSeat.player_id == player_id)), ~Game.deleted
    db.session.execute(update(Game).where(*shown).values(version=new_version()))
    touch_evenings(select(Game.evening_id).where(*shown))


def names_in(scorebook_id: int) -> dict[int, str]:
    rows = db.session.execute(select(Player.id, Player.name).where(Player.scorebook_id == scorebook_id))
    return {row.id: row.name for row in rows}
