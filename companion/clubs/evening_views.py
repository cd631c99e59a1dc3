"""The organiser's pages for an evening: who is there, the seating, the paper sheets and the end."""

import re

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from companion.clubs import organising
from companion.clubs.club import club_version, get_club, has_cards
from companion.clubs.display import evening_table, season_table
from companion.clubs.evening import EveningRecord, get_evening, newest_evening, players_for
from companion.clubs.forms import (
    MEASURES,
    METHODS,
    ArrivalForm,
    EveningForm,
    NewEveningForm,
    PaperForm,
    SittingForm,
    SwapForm,
    evening_fields,
    format_fields,
)
from companion.games.at_table import tonight
from companion.games.game import GameKey
from companion.games.saving import NextRound, save_rounds
from companion.games.store import get_game
from companion.rules.language import _, all_of, ngettext
from companion.rules.problems import Conflict
from companion.scorebook.players import list_players
from companion.scorebook.saved_rules import list_saved_rules
from companion.storage.links import TOKEN, new_link
from companion.storage.models import Evening
from companion.web.access import SCOREBOOK_COOKIE, go_to, own_scorebook, required_scorebook
from companion.web.limits import count
from companion.web.phone import notify, on_phone, remember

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
        return go_to("evening.evening", uid=evening.uid)
    return go_to("evening.new_evening")


@blueprint.errorhandler(Conflict)
def show_as_it_is_now(conflict: Conflict) -> ResponseReturnValue:
    """Answers a page that was out of date."""
    notify(conflict.problems[0].text)
    return go_to("evening.evening", uid=(request.view_args or {})["uid"])


@blueprint.route("/new", methods=["GET", "POST"])
def new_evening() -> ResponseReturnValue:
    if request.method == "GET" and not request.args:
        # With the uid in its address, Back leads from this form to the evening that it started.
        return redirect(url_for("evening.new_evening", uid=new_link()))
    scorebook = own_scorebook()
    scorebook_id = scorebook.id if scorebook else 0  # which has no players and no evenings
    players = list_players(scorebook_id)
    newest = newest_evening(scorebook_id)
    usual = newest_evening(scorebook_id, Evening.in_season.is_(True))
    fields = format_fields(usual.format) if usual else {}
    uid = request.values.get("uid") or new_link()
    form = NewEveningForm.sent_or(fields | {"uid": uid}, list_saved_rules(scorebook_id))
    if re.fullmatch(TOKEN, uid) and newest_evening(scorebook_id, Evening.uid == uid):
        return go_to("evening.evening", uid=uid)
    if form.validate() and form.is_submitted() and (present := form.present(players)) is not None:
        count("games")
        with form.showing_problems():
            settings = form.settings
            takes_over_from = newest if newest and newest.date <= settings.date else None
            if takes_over_from:
                takes_over_from.require_warned(form.may_end.data or ())
            scorebook, evening = organising.start_evening(scorebook, uid, settings, present)
            remember(SCOREBOOK_COOKIE, scorebook.link)
            if not evening.sittings:
                organising.seat_tables(evening, present)
            if takes_over_from:
                organising.finish_evening(takes_over_from)
            return go_to("evening.evening", uid=uid)
    return render_template("clubs/new.html", form=form, players=players, newest=newest, usual=usual), form.status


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
    players = players_for(evening)
    form = SittingForm() if request.form else SittingForm.as_it_stands(evening, players)
    evening.require_seating(form.seating_version.data)
    if form.validate_on_submit() and (present := form.present(players)) is not None:
        count("games")
        with form.showing_problems():
            top = form.top.data
            carry = form.carry.data if top else None
            may_end = form.may_end.data or ()
            seated = organising.seat_tables(evening, present, top=top, carry=carry, again=again, may_end=may_end)
            if top:
                _tell_of_lots(seated, present)
            return go_to("evening.evening", uid=uid)
    return render_template("clubs/seat.html", form=form, players=players, evening=evening, again=again), form.status


@blueprint.post("/evenings/<token:uid>/take-back")
def take_back(uid: str) -> ResponseReturnValue:
    organising.take_back_sitting(_own_evening(uid), request.form.get("seating_version"))
    return go_to("evening.evening", uid=uid)


@blueprint.route("/evenings/<token:uid>/swap", methods=["GET", "POST"])
def swap(uid: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    form = SwapForm(evening, players_for(evening))
    evening.require_seating(form.seating_version.data)
    if form.validate_on_submit():
        with form.showing_problems():
            swapped = organising.swap_players(evening, form.one.data or 0, form.other.data or 0)
            names = {**evening.names, **swapped.names}
            pair = {"one": names[form.one.data], "other": names[form.other.data]}
            if "back" in request.form:
                notify(_("{one} and {other} are back in their own seats.", **pair))
            else:
                back = form.data | {"seating_version": swapped.seating_version, "back": "yes"}
                notify(_("{one} and {other} have swapped seats.", **pair), undo=request.path, **back)
            return go_to("evening.evening", uid=uid)
    return render_template("clubs/swap.html", form=form, evening=evening), form.status


@blueprint.route("/evenings/<token:uid>/arrive", methods=["GET", "POST"])
def arrive(uid: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    players = players_for(evening)
    form = ArrivalForm(evening)
    if form.validate_on_submit() and (names := form.present(players)) is not None:
        with form.showing_problems():
            organising.arrive(evening, names, form.tables.get(form.table.data))
            return go_to("evening.evening", uid=uid)
    absent = [player for player in players if player.name not in evening.present]
    return render_template("clubs/arrive.html", form=form, players=absent, evening=evening), form.status


@blueprint.route("/evenings/<token:uid>/leave", methods=["GET", "POST"])
def leave(uid: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    present = [player for player in players_for(evening) if player.name in evening.present]
    if request.method == "GET":
        return render_template("clubs/leave.html", players=present, evening=evening)
    for player in present:
        if str(player.id) == request.form.get("player"):
            table = organising.leave(evening, player)
            said = _("{name} has gone home, and will not be seated again.", name=player.name)
            notify(said, undo=url_for("evening.arrive", uid=uid), here=player.id, table=table.uid if table else "")
    return go_to("evening.evening", uid=uid)


@blueprint.route("/evenings/<token:uid>/paper/<int:sitting>/<int:table>", methods=["GET", "POST"])
def paper(uid: str, sitting: int, table: int) -> ResponseReturnValue:
    evening = _own_evening(uid)
    games = {(each.number, at.number): at.game_id for each in evening.sittings for at in each.tables}
    if (sitting, table) not in games:
        abort(404)
    game = get_game(GameKey(games[sitting, table], evening.scorebook_id))
    form = PaperForm(game)
    if form.validate_on_submit():
        with form.showing_problems():
            game.require_unchanged([form.version.data or ""])
            save_rounds(game.key, form.rounds(), NextRound(game.rounds_recorded, again=True, from_paper=True))
            return go_to("evening.evening", uid=uid)
    return render_template("clubs/paper.html", form=form, game=game, evening=evening), form.status


@blueprint.route("/evenings/<token:uid>/format", methods=["GET", "POST"])
def change_evening(uid: str) -> ResponseReturnValue:
    evening = _own_evening(uid)
    saved = list_saved_rules(evening.scorebook_id)
    form = EveningForm(data={"date": evening.date} if request.form else evening_fields(evening), saved=saved)
    if form.validate_on_submit():
        with form.showing_problems():
            if guests := organising.change_evening(evening, form.settings):
                notify(
                    ngettext(
                        "{count} player came only to this evening, and is now listed as a guest.",
                        "{count} players came only to this evening, and are now listed as guests.",
                        guests,
                    )
                )
            return go_to("evening.evening", uid=uid)
    return render_template("clubs/change.html", form=form, evening=evening), form.status


@blueprint.post("/evenings/<token:uid>/finish")
def finish(uid: str) -> ResponseReturnValue:
    organising.finish_evening(_own_evening(uid), request.form.getlist("may_end"))
    return go_to("evening.evening", uid=uid)


@blueprint.post("/evenings/<token:uid>/reopen")
def reopen(uid: str) -> ResponseReturnValue:
    organising.reopen_evening(_own_evening(uid))
    return go_to("evening.evening", uid=uid)


@blueprint.post("/evenings/<token:uid>/delete")
def delete_evening(uid: str) -> ResponseReturnValue:
    organising.delete_evening(_own_evening(uid))
    notify(_("The evening and its games were deleted."), undo=url_for("evening.restore_evening", uid=uid))
    return go_to("club.season")


@blueprint.post("/evenings/<token:uid>/restore")
def restore_evening(uid: str) -> ResponseReturnValue:
    organising.restore_evening(_own_evening(uid))
    return go_to("evening.evening", uid=uid)


def _own_evening(uid: str) -> EveningRecord:
    return get_evening(required_scorebook().id, uid)


def _tell_of_lots(evening: EveningRecord, present: list[str]) -> None:
    """Names those who were level with the last of the finalists, and were left out."""
    finalists = evening.sittings[-1].results
    last_place = max(evening.places[player] for player in finalists)
    level = [player for player, place in evening.places.items() if place == last_place and player not in finalists]
    left_out = [name for name in evening.names_of(level) if name in present]
    if left_out:
        names = all_of(left_out)
        notify(
            _(
                "Players were tied for the last seat in the final, so the app chose at random. Not in the "
                "final: {names}.",
                names=names,
            )
        )
