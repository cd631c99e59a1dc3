"""The organiser's pages for an evening: who is there, the seating, and how it is played."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from companion.clubs import organising, sittings
from companion.clubs.club import club_version, get_club, has_cards
from companion.clubs.display import evening_table, season_table
from companion.clubs.evening import EveningRecord, get_evening, newest_evening
from companion.clubs.forms import MEASURES, METHODS, FormatForm, NewEveningForm, SittingForm, SwapForm, format_fields
from companion.games.at_table import tonight
from companion.rules.language import _, all_of
from companion.rules.problems import Conflict, Problem
from companion.scorebook.players import list_players
from companion.scorebook.saved_rules import list_saved_rules
from companion.storage import values
from companion.storage.links import new_link
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook, required_scorebook
from companion.web.limits import count
from companion.web.phone import notify, on_phone, remember, today

blueprint = Blueprint("evening", __name__, url_prefix="/club")


@blueprint.record_once
def tell_the_templates(setup: BlueprintSetupState) -> None:
    setup.app.jinja_env.globals.update(
        METHODS=METHODS, MEASURES=MEASURES, evening_table=evening_table, season_table=season_table
    )


@blueprint.get("")
def home() -> ResponseReturnValue:
    scorebook = own_scorebook()
    if scorebook and (evening := tonight(scorebook.id, on_phone())):
        return _to_evening(evening.uid)
    return redirect(url_for("evening.new_evening"), 303)


@blueprint.route("/new", methods=["GET", "POST"])
def new_evening() -> ResponseReturnValue:
    scorebook = own_scorebook()
    players = []
    saved = []
    last = None
    if scorebook:
        players = list_players(scorebook.id)
        saved = list_saved_rules(scorebook.id)
        last = newest_evening(scorebook.id)
    usual = format_fields(last.format) if last else {}
    form = NewEveningForm.sent_or(usual | {"uid": new_link()}, saved)
    if last and last.uid == form.uid.data:  # a second tap
        return _to_evening(last.uid)
    playing = sittings.still_playing(last.playing) if last and last.playing else None
    if form.validate() and form.is_submitted() and (present := form.present(players)) is not None:
        count("games")
        with form.showing_problems():
            if playing and not form.end_tables.data:
                raise Conflict(Problem("still-playing", playing))
            scorebook, evening = organising.start_evening(
                scorebook, present, uid=form.uid.data or "", date=today(), played_as=form.format
            )
            remember(SCOREBOOK_COOKIE, scorebook.link)
            if not evening.sittings:
                sittings.seat_tables(evening, present)
                if last:
                    sittings.end_playing(last.key)
            return _to_evening(evening.uid)
    return render_template("clubs/new.html", form=form, players=players, last=last, playing=playing), form.status


@blueprint.get("/evenings/<token:uid>")
def evening(uid: str) -> str:
    club = get_club(required_scorebook().id)
    version = club_version(club)
    return render_template(
        "clubs/evening.html",
        club=club,
        version=version,
        evening=_own_evening(uid),
        has_cards=has_cards(club.scorebook_id),
    )


@blueprint.route("/evenings/<token:uid>/<any(next, again):step>", methods=["GET", "POST"])
def seat(uid: str, step: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    again = step == "again"
    players = list_players(evening.key.scorebook_id)
    form = SittingForm() if request.form else SittingForm.as_it_stands(evening, players)
    if form.seating_version.data != evening.seating_version:
        notify(sittings.SEATED_MEANWHILE.text)
        return _to_evening(uid)
    if form.validate_on_submit() and (present := form.present(players)) is not None:
        count("games")
        with form.showing_problems():
            top = form.top.data
            carry = form.carry.data if top else None
            seated = sittings.seat_tables(
                evening, present, top=top, carry=carry, again=again, end_tables=form.end_tables.data
            )
            if top:
                _tell_of_lots(seated, present)
            return _to_evening(uid)
    playing = sittings.still_playing(evening.playing) if evening.playing and not again else None
    page = render_template("clubs/seat.html", form=form, players=players, evening=evening, again=again, playing=playing)
    return page, form.status


@blueprint.post("/evenings/<token:uid>/take-back")
def take_back(uid: str) -> ResponseReturnValue:
    try:
        sittings.take_back_sitting(_own_evening(uid).key, request.form.get("seating_version", ""))
    except Conflict as conflict:
        notify(conflict.problems[0].text)
    return _to_evening(uid)


@blueprint.route("/evenings/<token:uid>/swap", methods=["GET", "POST"])
def swap(uid: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    form = SwapForm(evening, list_players(evening.key.scorebook_id))
    if form.validate_on_submit():
        with form.showing_problems():
            version = form.seating_version.data or ""
            one, other = sittings.swap_players(evening.key, version, form.one.data or 0, form.other.data or 0)
            notify(_("{one} and {other} have swapped.", one=one, other=other), undo=request.path, **form.data)
            return _to_evening(uid)
    return render_template("clubs/swap.html", form=form, evening=evening), form.status


@blueprint.route("/evenings/<token:uid>/format", methods=["GET", "POST"])
def change_format(uid: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    saved = list_saved_rules(evening.key.scorebook_id)
    form = FormatForm(data=None if request.form else format_fields(evening.format), saved=saved)
    if form.validate_on_submit():
        with form.showing_problems():
            organising.change_format(evening.key, form.format)
            return _to_evening(uid)
    return render_template("clubs/format.html", form=form, evening=evening), form.status


@blueprint.post("/evenings/<token:uid>/delete")
def delete_evening(uid: str) -> ResponseReturnValue:
    mark = organising.delete_evening(_own_evening(uid).key)
    notify(_("The evening and its games were deleted."), undo=url_for("evening.restore_evening", uid=uid), mark=mark)
    return redirect(url_for("club.season"), 303)


@blueprint.post("/evenings/<token:uid>/restore")
def restore_evening(uid: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    organising.restore_evening(evening.key, values.decode(values.Mark, request.form.get("mark", "")))
    return _to_evening(uid)


def _own_evening(uid: str) -> EveningRecord:
    return get_evening(required_scorebook().id, uid)


def _to_evening(uid: str) -> ResponseReturnValue:
    return redirect(url_for("evening.evening", uid=uid), 303)


def _tell_of_lots(evening: EveningRecord, present: list[str]) -> None:
    """Names those who were level with the last of the finalists, and were left out."""
    finalists = evening.sittings[-1].results
    last_place = max(evening.places[player] for player in finalists)
    level = [player for player, place in evening.places.items() if place == last_place and player not in finalists]
    left_out = [name for name in evening.names_of(level) if name in present]
    if left_out:
        names = all_of(left_out)
        notify(_("Players were level for the final’s last seat, so lots were drawn. Left out: {names}.", names=names))
