"""Starting an evening, changing how it is played, and deleting it."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import exists, select, update

from companion.clubs.club import enrol, open_club
from companion.clubs.evening import EveningFormat, EveningKey, EveningRecord, load_evening
from companion.clubs.seating import check_turnout
from companion.games.game import new_version
from companion.games.settings import Settings, with_settings
from companion.games.store import derive_again, load_games, save_game, touch_evenings
from companion.rules.language import _
from companion.rules.names import same_names
from companion.rules.problems import Problem, Refused, refuse
from companion.storage.database import db, writing
from companion.storage.links import new_link, open_scorebook
from companion.storage.models import Evening, Game, Scorebook


def start_evening(
    scorebook: Scorebook | None, names: Sequence[str], *, uid: str, date: datetime.date, played_as: EveningFormat
) -> tuple[Scorebook, EveningRecord]:
    """Returns the scorebook, which is made if there is none, and the evening. The same `uid` again finds that one."""
    check_turnout(len(names))
    refuse(same_names(names))
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        open_club(scorebook.id)
        row = db.session.scalar(select(Evening).where(Evening.scorebook_id == scorebook.id, Evening.uid == uid))
        if row is None:
            enrol(scorebook.id, names)
            row = add_evening(scorebook.id, uid, date, played_as)
            row.expected = list(names)
        return scorebook, load_evening(EveningKey(row.id, scorebook.id))


def add_evening(scorebook_id: int, uid: str, date: datetime.date, played_as: EveningFormat) -> Evening:
    """Stores an evening without players, inside a write that is already open."""
    row = Evening(
        scorebook_id=scorebook_id,
        uid=uid,
        link=new_link(),
        version=new_version(),
        date=date,
        format=asdict(played_as),
        expected=[],
    )
    db.session.add(row)
    db.session.flush()
    return row


def change_format(key: EveningKey, new: EveningFormat) -> None:
    """New rules reach every table of the evening. A new number of rounds reaches the tables that are playing."""
    with writing(key.scorebook_id):
        evening = load_evening(key)
        store_format(key, new)
        playing = {table.game_id for table in evening.playing}
        for game in load_games(Game.evening_id == key.id):
            rounds = None
            if new.rounds != evening.format.rounds and game.id in playing:
                rounds = max(new.rounds, game.score.played)
            try:
                changed = with_settings(game, Settings(edition=new.edition, house_rules=new.house_rules, rounds=rounds))
            except Refused as refused:
                problem = refused.problems[0]
                raise Refused(Problem(problem.code, _("{game}: {why}", game=game.title, why=problem.text))) from None
            if changed is not game:
                save_game(game, changed)


def store_format(key: EveningKey, new: EveningFormat) -> None:
    """Stores the format and ranks the tables by it, inside a write that is already open."""
    db.session.execute(update(Evening).where(Evening.id == key.id).values(format=asdict(new)))
    derive_again(Game.evening_id == key.id)
    touch_evenings([key.id])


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
