"""A scorebook's players: listing them, renaming one, and merging two who are the same person.

A player is *listed* if they have a seat in a game that is not deleted, or are a member of the club. The others are kept
out of sight, because restoring a game or undoing a change can bring them back.
"""

from sqlalchemy import ColumnElement, Select, and_, delete, exists, insert, literal, select, tuple_, update
from sqlalchemy.orm import aliased

from companion.games.at_table import sittings_of
from companion.games.game import new_version
from companion.games.store import player_ids, touch_evenings
from companion.rules.language import _
from companion.rules.names import name_key, sort_key
from companion.rules.problems import Problem, Refused
from companion.storage.database import db, reading, writing
from companion.storage.links import new_link
from companion.storage.models import FormerName, Game, Merge, MergedSeat, Player, StoredSeat

_HAS_SEAT = and_(
    StoredSeat.player_id == Player.id,
    StoredSeat.seat.is_not(None),
    Game.id == StoredSeat.game_id,
    ~Game.deleted,
    # The games of an import under way are in another scorebook. Adding 0 keeps SQLite from searching by this column.
    Game.scorebook_id + 0 == Player.scorebook_id,
)
_NO_SUCH_PLAYER = Problem("no-such-player", _("Choose two different players from this scorebook."))


def list_players(scorebook_id: int) -> list[Player]:
    """Returns the listed players by name."""
    with reading():
        return sorted(db.session.scalars(_listed(scorebook_id)), key=lambda player: sort_key(player.name))


def recent_names(scorebook_id: int) -> list[str]:
    """Returns the listed players' names. Those of the latest game come first, in the order of their seats."""
    latest = select(StoredSeat).where(_HAS_SEAT).order_by(StoredSeat.game_id.desc()).limit(1)
    latest_game = latest.with_only_columns(StoredSeat.game_id).scalar_subquery()
    seat_there = latest.with_only_columns(StoredSeat.seat).scalar_subquery()
    query = _listed(scorebook_id).order_by(latest_game.desc().nulls_last(), seat_there)
    with reading():
        return [player.name for player in db.session.scalars(query)]


def names_in(scorebook_id: int) -> dict[int, str]:
    """Returns every player's name by id, listed or not. It runs inside its caller's transaction."""
    rows = db.session.execute(select(Player.id, Player.name).where(Player.scorebook_id == scorebook_id))
    return {row.id: row.name for row in rows}


def current_names(scorebook_id: int) -> dict[str, str]:
    """Returns today's name for the key of each former name. A name that a listed player has is not former."""
    in_use = {player.name_key for player in db.session.scalars(_listed(scorebook_id))}
    former = select(FormerName.name_key, Player.name).join(Player).where(Player.scorebook_id == scorebook_id)
    names = {key: name for key, name in db.session.execute(former) if key not in in_use}
    for key in names:
        # That player may have been merged into another since. The count keeps a ring of names from looping for ever.
        for _step in range(len(names)):
            later = names.get(name_key(names[key]))
            if later is None:
                break
            names[key] = later
    return names


def rename_player(scorebook_id: int, player_id: int, name: str) -> str:
    """Gives the player this name in every game, and returns the old one. Raises Refused if another player has it."""
    with writing(scorebook_id):
        player = _player(scorebook_id, player_id)
        namesake = db.session.scalar(select(Player).filter_by(scorebook_id=scorebook_id, name_key=name_key(name)))
        if namesake and namesake is not player:
            _take_over(namesake, player)
        old_name = player.name
        player.name = name
        player.name_key = name_key(name)
        _note_former_name(player, old_name)
        _refresh_games_of(player)
        return old_name


def merge_players(scorebook_id: int, leaving_id: int, staying_id: int) -> Merge:
    """Gives one player's seats to another. Raises Refused if they played at the same time."""
    with writing(scorebook_id):
        leaving = _player(scorebook_id, leaving_id)
        staying = _player(scorebook_id, staying_id)
        _require_one_person(leaving, staying)
        merge = Merge(key=new_link(), scorebook_id=scorebook_id, name=leaving.name, player_id=staying.id)
        merge.was_member = leaving.member
        merge.made_member = leaving.member and not staying.member
        db.session.add(merge)
        staying.member = staying.member or leaving.member
        leaving.member = False
        _note_former_name(staying, leaving.name)

        # A deleted game with both keeps both, or restoring it would give one player two seats.
        moving = (StoredSeat.player_id == leaving.id) & ~_in_game_with(staying)
        seats = select(literal(merge.key), StoredSeat.game_id, StoredSeat.number).where(moving)
        db.session.execute(insert(MergedSeat).from_select(["merge_key", "game_id", "number"], seats))
        db.session.execute(update(StoredSeat).where(moving).values(player_id=staying.id))
        _refresh_games_of(staying)
        return merge


def list_merges(scorebook_id: int) -> list[Merge]:
    """Returns the scorebook's merges, the latest first."""
    with reading():
        return list(db.session.scalars(select(Merge).filter_by(scorebook_id=scorebook_id).order_by(Merge.at.desc())))


def unmerge_players(scorebook_id: int, key: str) -> None:
    """Gives the seats that a merge moved back to the name that had them. Raises Refused if it cannot."""
    with writing(scorebook_id):
        merge = db.session.scalar(select(Merge).filter_by(scorebook_id=scorebook_id, key=key))
        if merge is None:
            raise Refused(Problem("nothing-to-undo", _("There is nothing to undo.")))
        staying = _player(scorebook_id, merge.player_id)
        leaving = db.session.get_one(Player, player_ids(scorebook_id, [merge.name])[merge.name])
        if leaving is staying:
            why = _("Both players would be called {name}. Rename this player first.", name=merge.name)
            raise Refused(Problem("name-taken", why))
        moved = select(MergedSeat.game_id, MergedSeat.number).filter_by(merge_key=key)
        moving = tuple_(StoredSeat.game_id, StoredSeat.number).in_(moved) & (StoredSeat.player_id == staying.id)
        # Where that name has joined the game since, it must not get a second seat.
        has_joined = StoredSeat.game_id.in_(select(aliased(StoredSeat).game_id).filter_by(player_id=leaving.id))
        db.session.execute(update(StoredSeat).where(moving, ~has_joined).values(player_id=leaving.id))

        leaving.member = leaving.member or merge.was_member
        staying.member = staying.member and not merge.made_member
        db.session.execute(delete(FormerName).filter_by(player_id=staying.id, name_key=leaving.name_key))
        db.session.delete(merge)
        _refresh_games_of(leaving)


def _require_one_person(one: Player, other: Player) -> None:
    """Raises Refused unless these are two entries that never played at the same time."""
    if one is other:
        raise Refused(_NO_SUCH_PLAYER)
    shared_game = select(Game.id).where(Player.id == one.id, _HAS_SEAT, _in_game_with(other)).limit(1)
    if db.session.scalar(shared_game) or sittings_of(one.id) & sittings_of(other.id):
        raise Refused(_sat_together(one, other))


def _take_over(namesake: Player, player: Player) -> None:
    """Frees a name: the player takes the seats of the unlisted namesake, who is deleted."""
    if _find_listed(namesake.scorebook_id, namesake.id):
        why = _(
            "{name} is already in this scorebook. If both names are the same person, merge them.", name=namesake.name
        )
        raise Refused(Problem("name-taken", why, field="name"))
    theirs = StoredSeat.player_id == namesake.id
    if db.session.scalar(select(exists().where(theirs, StoredSeat.seat.is_not(None), _in_game_with(player)))):
        raise Refused(_sat_together(player, namesake))
    for key in db.session.scalars(select(FormerName.name_key).filter_by(player_id=namesake.id)).all():
        db.session.merge(FormerName(player_id=player.id, name_key=key))
    db.session.execute(update(StoredSeat).where(theirs).values(player_id=player.id))
    db.session.execute(update(Merge).filter_by(player_id=namesake.id).values(player_id=player.id))
    db.session.execute(delete(Player).where(Player.id == namesake.id))


def _note_former_name(player: Player, name: str) -> None:
    """Stores that this name now means the player, and nobody else in the scorebook."""
    players = select(Player.id).where(Player.scorebook_id == player.scorebook_id)
    keys = {name_key(name), player.name_key}
    db.session.execute(delete(FormerName).where(FormerName.player_id.in_(players), FormerName.name_key.in_(keys)))
    if name_key(name) != player.name_key:
        db.session.add(FormerName(player_id=player.id, name_key=name_key(name)))


def _refresh_games_of(player: Player) -> None:
    """Gives the player's games a new version, so that the phones which show them fetch the new name."""
    games = select(StoredSeat.game_id).where(StoredSeat.player_id == player.id)
    shown = Game.id.in_(games) & ~Game.deleted
    db.session.execute(update(Game).where(shown).values(version=new_version()))
    touch_evenings(select(Game.evening_id).where(shown))


def _in_game_with(player: Player) -> ColumnElement[bool]:
    """Returns the condition that a seat is in one of this player's games."""
    theirs = aliased(StoredSeat)
    return StoredSeat.game_id.in_(select(theirs.game_id).where(theirs.player_id == player.id, theirs.seat.is_not(None)))


def _sat_together(one: Player, other: Player) -> Problem:
    why = _(
        "{one} and {other} played in the same game or sitting, so they are two different people.",
        one=one.name,
        other=other.name,
    )
    return Problem("sat-together", why)


def _listed(scorebook_id: int) -> Select[Player]:
    return select(Player).where(Player.scorebook_id == scorebook_id, Player.member | exists().where(_HAS_SEAT))


def _find_listed(scorebook_id: int, player_id: int) -> Player | None:
    return db.session.scalar(_listed(scorebook_id).where(Player.id == player_id))


def _player(scorebook_id: int, player_id: int) -> Player:
    """Returns the listed player. Raises Refused if there is none."""
    player = _find_listed(scorebook_id, player_id)
    if player is None:
        raise Refused(_NO_SUCH_PLAYER)
    return player
