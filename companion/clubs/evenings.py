"""Starting an evening, changing how it is played, and deleting it."""

import datetime
from collections.abc import Sequence

from sqlalchemy import exists, select, update

from companion.clubs.clubs import enrol, open_club
from companion.clubs.evening import EveningKey, EveningRecord, Format
from companion.clubs.seating import check_turnout
from companion.clubs.store import load_evening
from companion.games.game import new_version
from companion.games.settings import Settings, with_settings
from companion.games.store import derive_again, load_games, save_game, touch_evenings
from companion.rules.language import _
from companion.rules.names import same_names
from companion.rules.problems import Problem, Refused, refuse
from companion.storage.database import db, writing
from companion.storage.links import new_link, open_scorebook
from companion.storage.models import Evening, Game, Scorebook
from companion.storage.values import adapter


def start_evening(
    scorebook: Scorebook | None, played_as: Format, names: Sequence[str], date: datetime.date, uid: str
) -> tuple[Scorebook, EveningRecord]:
    """The same `uid` again, as from a double tap, finds the evening that it started."""
    check_turnout(len(names))
    refuse(same_names(names))
    with writing(scorebook.id if scorebook else None):
        scorebook = open_scorebook(scorebook)
        open_club(scorebook.id)
        row = db.session.scalar(select(Evening).where(Evening.scorebook_id == scorebook.id, Evening.uid == uid))
        if row is None:
            enrol(scorebook.id, names)
            row = add_evening(scorebook.id, uid, date, played_as, names)
        return scorebook, load_evening(EveningKey(row.id, scorebook.id))


def add_evening(scorebook_id: int, uid: str, date: datetime.date, played_as: Format, names: Sequence[str]) -> Evening:
    row = Evening(scorebook_id=scorebook_id, uid=uid, link=new_link(), version=new_version(), date=date)
    row.format, row.expected = adapter(Format).dump_python(played_as), list(names)
    db.session.add(row)
    db.session.flush()
    return row


def change_format(key: EveningKey, new: Format) -> None:
    """New rules reach every table of the evening. A new number of rounds reaches the tables still playing."""
    with writing(key.scorebook_id):
        evening = load_evening(key)
        set_format(key, new)
        playing = {table.game_id for table in evening.playing}
        for game in load_games(Game.evening_id == key.id):
            rounds = None
            if new.rounds != evening.format.rounds and game.id in playing:
                rounds = max(new.rounds, game.score.played)
            try:
                changed = with_settings(game, Settings(edition=new.edition, house_rules=new.house_rules, rounds=rounds))
            except Refused as refused:
                why = _("{game}: {why}", game=game.title, why=refused.problems[0].text)
                raise Refused(Problem(refused.problems[0].code, why)) from None
            if changed is not game:
                save_game(game, changed)


def set_format(key: EveningKey, new: Format) -> None:
    stored = adapter(Format).dump_python(new)
    db.session.execute(update(Evening).where(Evening.id == key.id).values(format=stored))
    derive_again(Game.evening_id == key.id)
    touch_evenings([key.id])


def delete_evening(key: EveningKey) -> str:
    """Deletes its games, without which it is not listed. Returns what `restore_evening` knows those games by."""
    with writing(key.scorebook_id):
        evening, its_games = db.session.get_one(Evening, key.id), (Game.evening_id == key.id, ~Game.deleted)
        if db.session.scalar(select(exists().where(*its_games))):  # a second tap gets the first one's answer
            evening.version = new_version()
            db.session.execute(update(Game).where(*its_games).values(deleted=True, version=evening.version))
        return evening.version


def restore_evening(key: EveningKey, mark: str) -> None:
    with writing(key.scorebook_id):
        deleted_with_it = Game.evening_id == key.id, Game.version == mark
        db.session.execute(update(Game).where(*deleted_with_it).values(deleted=False, version=new_version()))
        derive_again(Game.evening_id == key.id)
        touch_evenings([key.id])
