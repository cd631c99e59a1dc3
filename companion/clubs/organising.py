"""Starting an evening, changing it, finishing it and deleting it."""

import datetime
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from sqlalchemy import exists, select, update

from companion.clubs.club import admit, open_club
from companion.clubs.evening import EveningFormat, EveningKey, EveningRecord, Table, load_evening
from companion.clubs.season import give_season_a_measure
from companion.clubs.seating import check_turnout
from companion.games.at_table import OPEN_SECONDS
from companion.games.game import GameRecord, new_version
from companion.games.settings import Settings, with_settings
from companion.games.store import derive_again, load_games, save_game, touch_evenings
from companion.rules.language import _
from companion.rules.names import same_names
from companion.rules.problems import Conflict, Problem, Refused, refuse
from companion.storage.database import db, writing
from companion.storage.links import new_link, open_scorebook
from companion.storage.models import Evening, Game, Player, Scorebook, StoredSeat

_BY_EVENING = "seating"  # in a game's history, it stands for the phone that made a change


class EveningSettings(NamedTuple):
    """What the organiser chooses for an evening."""

    title: str
    date: datetime.date
    in_season: bool
    format: EveningFormat

    @property
    def columns(self) -> dict[str, Any]:
        return self._asdict() | {"format": asdict(self.format)}


def start_evening(
    scorebook: Scorebook | None, uid: str, settings: EveningSettings, names: Sequence[str]
) -> tuple[Scorebook, EveningRecord]:
    """Returns the scorebook, which is made if there is none, and the evening. The same `uid` again finds that one."""
    check_turnout(len(names))
    refuse(same_names(names))
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        club = open_club(scorebook.id)
        row = db.session.scalar(select(Evening).filter_by(scorebook_id=scorebook.id, uid=uid))
        if row is None:
            admit(scorebook.id, names, as_members=settings.in_season)
            if settings.in_season:
                give_season_a_measure(club, settings.format.ranked_by)
            row = add_evening(scorebook.id, uid=uid, expected=names, open_until=half_a_day_on(), **settings.columns)
        return scorebook, load_evening(EveningKey(row.id, scorebook.id))


def change_evening(key: EveningKey, new: EveningSettings) -> int:
    """Changes the evening and its games, and returns how many players are guests because it left the season.

    New rules and a new date reach every table. A new number of rounds reaches the tables that are playing.
    """
    with writing(key.scorebook_id):
        old = load_evening(key)
        update_evening(key, **new.columns)
        derive_again(Game.evening_id == key.id)
        playing = {table.game_id for table in old.playing}
        for game in load_games(Game.evening_id == key.id):
            changes: dict[str, Any] = {"edition": new.format.edition, "house_rules": new.format.house_rules}
            if new.date != old.date:
                changes["date"] = new.date
            if new.format.rounds != old.format.rounds and game.id in playing:
                changes["rounds"] = max(new.format.rounds, game.score.played)
            _change_game(game, Settings(**changes))
        touch_evenings([key.id])
        if new.in_season == old.in_season:
            return 0
        changed = _set_membership(old, new.in_season)
        if not new.in_season:
            return changed
        give_season_a_measure(open_club(key.scorebook_id), new.format.ranked_by)
        return 0


def finish_evening(key: EveningKey, may_end: Collection[str] | None = None) -> EveningRecord:
    """Ends the games and shuts out the table cards. `may_end` is as for `end_sitting`."""
    with writing(key.scorebook_id):
        evening = load_evening(key)
        if evening.playing or not evening.finished:
            end_sitting(evening, may_end)
            update_evening(key, open_until=0)
        return load_evening(key)


def reopen_evening(key: EveningKey) -> None:
    """Takes `finish_evening` back."""
    with writing(key.scorebook_id):
        resume_sitting(load_evening(key))
        update_evening(key, open_until=half_a_day_on())


def delete_evening(key: EveningKey) -> str:
    """Deletes the evening's games, without which it is not listed. Returns the mark that `restore_evening` needs."""
    its_games = (Game.evening_id == key.id, ~Game.deleted)
    with writing(key.scorebook_id):
        evening = db.session.get_one(Evening, key.id)
        if db.session.scalar(select(exists().where(*its_games))):  # if not, the earlier mark still holds
            evening.version = new_version()
            db.session.execute(update(Game).where(*its_games).values(deleted=True, version=evening.version))
        return evening.version


def restore_evening(key: EveningKey, mark: str) -> None:
    """Brings back the games that were deleted with the evening, and none that was deleted before."""
    deleted_with_it = update(Game).where(Game.evening_id == key.id, Game.version == mark)
    with writing(key.scorebook_id):
        db.session.execute(deleted_with_it.values(deleted=False, version=new_version()))
        derive_again(Game.evening_id == key.id)
        touch_evenings([key.id])


# The functions below run inside a write that is already open.


def add_evening(scorebook_id: int, **columns: Any) -> Evening:
    row = Evening(scorebook_id=scorebook_id, link=new_link(), version=new_version(), **columns)
    db.session.add(row)
    db.session.flush()
    return row


def update_evening(key: EveningKey, **columns: Any) -> None:
    db.session.execute(update(Evening).where(Evening.id == key.id).values(columns))
    touch_evenings([key.id])


def half_a_day_on() -> float:
    """Returns when an evening ends that is opened now, unless something changes in it."""
    return time.time() + OPEN_SECONDS


def end_sitting(evening: EveningRecord, may_end: Collection[str] | None) -> None:
    """Ends the games of the latest sitting. Complete ones are ended too, so that removing a round restarts none.

    `may_end` has the uids of the running games that the organiser was warned of, or is None to allow any.
    """
    require_warned(evening, may_end)
    for game in games_at(evening.tables):
        _change_game(replace(game, device=_BY_EVENING), Settings(ended=True))


def resume_sitting(evening: EveningRecord) -> None:
    """Takes `end_sitting` back. A game that its players ended stays ended."""
    for game in games_at(evening.tables):
        if _who_ended(game) == _BY_EVENING:
            rounds = None if game.score.over else max(evening.format.rounds, game.score.played)
            _change_game(game, Settings(ended=False, rounds=rounds))


def require_warned(evening: EveningRecord, may_end: Collection[str] | None) -> None:
    """Raises Conflict if a table is playing that the organiser was not warned of."""
    if may_end is not None and any(table.uid not in may_end for table in evening.playing):
        raise Conflict(Problem("still-playing", evening.still_playing))


def games_at(tables: Iterable[Table]) -> list[GameRecord]:
    return load_games(Game.id.in_(table.game_id for table in tables))


def _who_ended(game: GameRecord) -> str | None:
    """Returns the device that last ended the game."""
    for step in reversed(game.history.steps):
        if step.before.setup and not step.before.setup.ended:
            return step.change.device if game.setup.ended else None
    return None


def _change_game(game: GameRecord, settings: Settings) -> None:
    """A refusal says which table's game it is about."""
    try:
        changed = with_settings(game, settings)
    except Refused as refused:
        problem = refused.problems[0]
        raise Refused(Problem(problem.code, _("{game}: {why}", game=game.title, why=problem.text))) from None
    if changed is not game:
        save_game(game, changed)


def _set_membership(evening: EveningRecord, member: bool) -> int:
    """Makes members or guests of those who came to no other evening of the season, and returns how many changed."""
    came_to_others = (
        select(StoredSeat.player_id)
        .join(Game)
        .join(Evening)
        .where(Evening.scorebook_id == evening.key.scorebook_id, Evening.id != evening.key.id, Evening.in_season)
    )
    only_here = update(Player).where(Player.id.in_(evening.names), Player.id.not_in(came_to_others))
    changed = db.session.scalars(only_here.where(Player.member != member).values(member=member).returning(Player.id))
    return len(changed.all())
