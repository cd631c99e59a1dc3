"""The organiser's pages for an evening: who is there, the seating and the format."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from companion.clubs import evenings
from companion.clubs.clubs import club_version, has_cards
from companion.clubs.display import evening_ladder
from companion.clubs.evening import EveningRecord
from companion.clubs.evenings import start_evening
from companion.clubs.forms import MEASURES, METHODS, FormatForm, NewEveningForm, SittingForm, SwapForm, format_fields
from companion.clubs.sittings import (
    SEATED_MEANWHILE,
    end_playing,
    seat_tables,
    still_playing,
    swap_players,
    take_back_sitting,
)
from companion.clubs.store import current_evening
from companion.clubs.views import EVENING, own_club, own_evening, to_evening
from companion.games.at_table import tonight
from companion.rules.language import _, all_of
from companion.rules.problems import Conflict, Problem
from companion.scorebook.players import list_players
from companion.scorebook.saved_rules import list_saved_rules
from companion.storage import values
from companion.storage.links import new_link
from companion.storage.models import Player
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook
from companion.web.limits import count
from companion.web.phone import notify, on_phone, remember, today

blueprint = Blueprint("evening", __name__)


@blueprint.record_once
def tell_the_templates(setup: BlueprintSetupState) -> None:
    setup.app.jinja_env.globals.update(METHODS=METHODS, MEASURES=MEASURES)


@blueprint.get("/club")
def home() -> ResponseReturnValue:
    scorebook = own_scorebook()
    if scorebook and (evening := tonight(scorebook.id, on_phone())):
        return to_evening(evening.uid)
    return redirect(url_for("evening.new_evening"), 303)


@blueprint.get(EVENING)
def evening(uid: str) -> str:
    club = own_club()
    version, shown = club_version(club), own_evening(uid)
    return render_template(
        "clubs/evening.html",
        club=club,
        version=version,
        evening=shown,
        ladder=evening_ladder(shown),
        has_cards=has_cards(club.scorebook_id),
    )


@blueprint.route(f"{EVENING}/swap", methods=["GET", "POST"])
def swap(uid: str) -> ResponseReturnValue:
    shown = own_evening(uid)
    form = SwapForm(draw=shown.draw)
    playing = shown.latest.tables if shown.latest else []
    tables = {player: table.number for table in playing for player in table.result.players}
    seated, others = {}, {}
    for player in list_players(shown.key.scorebook_id):
        if player.id in tables:
            seated[player.id] = _("{name}, table {table}", name=player.name, table=tables[player.id])
        else:
            others[player.id] = _("{name}, not seated", name=player.name)
    for field in (form.one, form.other):
        field.offer({None: _("Choose")} | seated | others)
    if form.validate_on_submit():
        with form.showing_problems():
            one, other = swap_players(shown.key, form.draw.data or "", form.one.data or 0, form.other.data or 0)
            notify(_("{one} and {other} have swapped.", one=one, other=other), undo=request.path, **form.data)
            return to_evening(uid)
    return render_template("clubs/swap.html", form=form, evening=shown), form.status


@blueprint.route(f"{EVENING}/format", methods=["GET", "POST"])
def change_format(uid: str) -> ResponseReturnValue:
    shown = own_evening(uid)
    saved = list_saved_rules(shown.key.scorebook_id)
    form = FormatForm(data=None if request.form else format_fields(shown.format), saved=saved)
    if form.validate_on_submit():
        with form.showing_problems():
            evenings.change_format(shown.key, form.format)
            return to_evening(uid)
    return render_template("clubs/format.html", form=form, evening=shown), form.status


@blueprint.post(f"{EVENING}/delete")
def delete_evening(uid: str) -> ResponseReturnValue:
    mark = evenings.delete_evening(own_evening(uid).key)
    notify(_("The evening and its games were deleted."), undo=url_for("evening.restore_evening", uid=uid), mark=mark)
    return redirect(url_for("watching.season"), 303)


@blueprint.post(f"{EVENING}/restore")
def restore_evening(uid: str) -> ResponseReturnValue:
    evenings.restore_evening(own_evening(uid).key, values.decode(values.Mark, request.form.get("mark", "")))
    return to_evening(uid)


@blueprint.route("/club/new", methods=["GET", "POST"])
def new_evening() -> ResponseReturnValue:
    scorebook = own_scorebook()
    players, saved = (list_players(scorebook.id), list_saved_rules(scorebook.id)) if scorebook else ([], [])
    last = current_evening(scorebook.id) if scorebook else None
    usual = {"uid": new_link()} | (format_fields(last.format) if last else {})
    form = NewEveningForm.sent_or(usual, saved)
    if last and last.uid == form.uid.data:  # a second tap
        return to_evening(last.uid)
    if form.validate() and form.is_submitted() and (present := form.present(_by_id(players))) is not None:
        count("games")
        with form.showing_problems():
            if last and last.playing and not form.end_tables.data:
                raise Conflict(Problem("still-playing", still_playing(last.playing)))
            scorebook, evening = start_evening(scorebook, form.format, present, today(), form.uid.data or "")
            remember(SCOREBOOK_COOKIE, scorebook.link)
            if not evening.sittings:
                seat_tables(evening, present)
                if last:
                    end_playing(last.key)
            return to_evening(evening.uid)
    playing = still_playing(last.playing) if last and last.playing else None
    return render_template("clubs/new.html", form=form, players=players, last=last, playing=playing), form.status


@blueprint.route(f"{EVENING}/<any(next, again):step>", methods=["GET", "POST"])
def seat(uid: str, step: str) -> ResponseReturnValue:
    evening, again = own_evening(uid), step == "again"
    players = list_players(evening.key.scorebook_id)
    form = SittingForm(data=None if request.form else _as_it_stands(evening, players))
    if form.is_submitted() and form.draw.data != evening.draw:
        notify(SEATED_MEANWHILE.text)
        return to_evening(uid)
    if form.validate_on_submit() and (present := form.present(_by_id(players))) is not None:
        count("games")
        with form.showing_problems():
            top = form.top.data
            carry = form.carry.data if top else None
            seated = seat_tables(evening, present, top=top, carry=carry, again=again, end_tables=form.end_tables.data)
            if top:
                _tell_of_lots(seated, present)
            return to_evening(uid)
    playing = still_playing(evening.playing) if evening.playing and not again else None
    context = {"form": form, "players": players, "evening": evening, "again": again, "playing": playing}
    return render_template("clubs/seat.html", **context), form.status


@blueprint.post(f"{EVENING}/take-back")
def take_back(uid: str) -> ResponseReturnValue:
    try:
        take_back_sitting(own_evening(uid).key, request.form.get("draw", ""))
    except Conflict as conflict:
        notify(conflict.problems[0].text)
    return to_evening(uid)


def _by_id(players: list[Player]) -> dict[str, str]:
    return {str(player.id): player.name for player in players}


def _as_it_stands(evening: EveningRecord, players: list[Player]) -> dict[str, object]:
    present, latest = set(evening.present), evening.latest
    return {
        "here": [player.id for player in players if player.name in present],
        "draw": evening.draw,
        "top": len(latest.players) if latest and latest.final else None,
        "carry": evening.format.carry,
    }


def _tell_of_lots(evening: EveningRecord, present: list[str]) -> None:
    finalists = evening.sittings[-1].players
    last_place = max(line.place for line in evening.ranking if line.player in finalists)
    level = [line.player for line in evening.ranking if line.place == last_place and line.player not in finalists]
    if passed_over := [evening.names[player] for player in level if evening.names[player] in present]:
        names = all_of(passed_over)
        notify(_("Players were level for the final’s last seat, so lots were drawn. Left out: {names}.", names=names))
