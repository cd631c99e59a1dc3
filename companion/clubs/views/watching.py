"""What the members see: an evening on a phone, on the wall and on paper, and the season."""

from dataclasses import asdict

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.clubs.clubs import club_version, follow_club_link
from companion.clubs.display import (
    blank_sheets,
    evening_ladder,
    ranking_rows,
    season_ladder,
    season_rows,
    seating_rows,
    wall_phase,
)
from companion.clubs.forms import SeasonForm
from companion.clubs.season import get_season, set_span, span_of
from companion.clubs.store import current_evening, get_evening
from companion.clubs.views import MEMBERS, own_club
from companion.printing.csv_file import write_csv
from companion.printing.sheets import KIND, sheet
from companion.rules.language import _
from companion.storage.models import Club
from companion.web.access import url_to_share
from companion.web.assets import download

blueprint = Blueprint("watching", __name__)


WATCHED_EVENING = f"{MEMBERS}/evenings/<token:uid>"

_SPAN = ("first", "last", "best")


@blueprint.get(MEMBERS)
def watch(link: str) -> str:
    return _evening_page(link, None)


@blueprint.get(WATCHED_EVENING)
def watch_evening(link: str, uid: str) -> str:
    return _evening_page(link, uid)


@blueprint.get(f"{MEMBERS}/wall")
def wall(link: str) -> str:
    club = follow_club_link(link)
    version, evening = club_version(club), current_evening(club.scorebook_id)
    phase = wall_phase(evening) if evening else None
    return render_template(
        "clubs/wall.html",
        club=club,
        version=version,
        evening=evening,
        phase=phase,
        ladder=evening_ladder(evening) if evening else None,
        season=season_ladder(get_season(club.scorebook_id, span_of(club))) if phase == "done" else None,
        members_url=url_to_share("watching.watch", link=link),
    )


@blueprint.get(f"{WATCHED_EVENING}/<any(seating, ranking):part>.<any(pdf, html, csv):kind>")
def evening_sheet(link: str, uid: str, part: str, kind: str) -> Response:
    club = follow_club_link(link)
    evening = get_evening(club.scorebook_id, uid)
    name = f"{evening.date} {_('Seating') if part == 'seating' else _('Ranking')}"
    if kind == "csv":
        rows = seating_rows(evening) if part == "seating" else ranking_rows(evening)
        return download(write_csv(rows), name, kind, "text/csv")
    return sheet(f"clubs/{part}", name, kind, club=club, evening=evening, ladder=evening_ladder(evening))


@blueprint.get(f"{WATCHED_EVENING}/scoresheets.{KIND}")
def scoresheets(link: str, uid: str, kind: str) -> Response:
    evening = get_evening(follow_club_link(link).scorebook_id, uid)
    name = f"{evening.date} {_('Scoresheets')}"
    return sheet(
        "clubs/scoresheets",
        name,
        kind,
        edition=evening.format.rules,
        played_on=evening.date,
        blanks=blank_sheets(evening),
    )


def _evening_page(link: str, uid: str | None) -> str:
    club = follow_club_link(link)
    version = club_version(club)  # read first, so that the page is never older than its version
    evening = get_evening(club.scorebook_id, uid) if uid else current_evening(club.scorebook_id)
    ladder = evening_ladder(evening) if evening else None
    return render_template("clubs/watch.html", club=club, version=version, evening=evening, ladder=ladder)


@blueprint.route("/club/season", methods=["GET", "POST"])
def season() -> ResponseReturnValue:
    club = own_club()
    form = SeasonForm(data=None if request.form else asdict(span_of(club)))
    if form.validate_on_submit():
        set_span(club.scorebook_id, form.span)
        return redirect(url_for("watching.season"), 303)
    return _page(club, form, organiser=True)


@blueprint.get(f"{MEMBERS}/season")
def watch_season(link: str) -> ResponseReturnValue:
    club = follow_club_link(link)
    form = _asked_for(club)
    form.validate()
    return _page(club, form, organiser=False)


@blueprint.get(f"{MEMBERS}/season.<any(pdf, html, csv):kind>")
def season_sheet(link: str, kind: str) -> Response:
    club = follow_club_link(link)
    form = _asked_for(club)
    form.require_valid()
    shown, name = get_season(club.scorebook_id, form.span), f"{club.name} {_('Season')}"
    if kind == "csv":
        return download(write_csv(season_rows(shown)), name, kind, "text/csv")
    return sheet("clubs/season", name, kind, club=club, season=shown, ladder=season_ladder(shown))


def _asked_for(club: Club) -> SeasonForm:
    """The club's season, unless the address names another."""
    return SeasonForm(request.args) if request.args.keys() & _SPAN else SeasonForm(None, data=asdict(span_of(club)))


def _page(club: Club, form: SeasonForm, organiser: bool) -> ResponseReturnValue:
    version, shown = club_version(club), get_season(club.scorebook_id, span_of(club) if form.errors else form.span)
    context = {"club": club, "version": version, "form": form, "season": shown, "ladder": season_ladder(shown)}
    query = {name: request.args[name] for name in _SPAN if name in request.args and not form.errors}
    return render_template("clubs/season.html", organiser=organiser, query=query, **context), form.status
