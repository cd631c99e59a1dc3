"""A club's pages. The organiser's, under /club, need the scorebook. The members' and the tables' need their link."""

from flask import redirect, url_for
from werkzeug import Response

from companion.clubs.clubs import create_club, find_club
from companion.clubs.evening import EveningRecord
from companion.clubs.store import get_evening
from companion.storage.models import Club
from companion.web.access import required_scorebook

EVENING = "/club/evenings/<token:uid>"
MEMBERS = "/c/<token:link>"


def own_club() -> Club:
    scorebook = required_scorebook()
    return find_club(scorebook.id) or create_club(scorebook)[1]


def own_evening(uid: str) -> EveningRecord:
    return get_evening(required_scorebook().id, uid)


def to_evening(uid: str) -> Response:
    return redirect(url_for("evening.evening", uid=uid), 303)
