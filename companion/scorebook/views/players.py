"""The people in a scorebook."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, StringField

from companion.rules.language import _
from companion.scorebook import players as people
from companion.storage import values
from companion.web.access import required_scorebook
from companion.web.forms import ChoiceField, Fits, Form, NumberField, as_typed
from companion.web.phone import notify

blueprint = Blueprint("players", __name__)


class RenameForm(Form):
    player = NumberField(None, values.Count, required=True)
    name = StringField(_("Name"), [Fits(values.Name)])


class MergePlayersForm(Form):
    leaving = ChoiceField(_("The name that goes"))
    staying = ChoiceField(_("The name that stays"))


class UnmergeForm(Form):
    leaving = NumberField(None, values.Count, required=True)
    staying = NumberField(None, values.Count, required=True)
    leaving_was_member = BooleanField()
    staying_was_member = BooleanField()


@blueprint.route("/players", methods=["GET", "POST"])
def players() -> ResponseReturnValue:
    scorebook, merging = required_scorebook(), "leaving" in request.form
    listed = people.list_players(scorebook.id)
    rename, merge = RenameForm(None if merging else request.form), MergePlayersForm(request.form if merging else None)
    names = {player.id: player.name for player in listed}
    for field in (merge.leaving, merge.staying):
        field.offer({None: _("Choose")} | names)
    form = merge if merging else rename
    if form.validate_on_submit():
        with form.showing_problems():
            if merging:
                done = people.merge_players(scorebook.id, merge.leaving.data or 0, merge.staying.data or 0)
                said = _(
                    "The games of {gone} now belong to {kept}.", gone=names[done.leaving], kept=names[done.staying]
                )
                fields = {name: as_typed(value) for name, value in done._asdict().items()}
                notify(said, undo=url_for("players.unmerge"), **fields)
            else:
                was = people.rename_player(scorebook.id, rename.player.data or 0, rename.name.data or "")
                if was != rename.name.data:
                    said = _("{was} is now {name} in every game.", was=was, name=rename.name.data)
                    notify(said, undo=url_for("players.players"), player=rename.player.data, name=was)
            return redirect(url_for("players.players"), 303)
    return render_template("scorebook/players.html", players=listed, rename=rename, merge=merge), form.status


@blueprint.post("/players/unmerge")
def unmerge() -> ResponseReturnValue:
    scorebook, form = required_scorebook(), UnmergeForm()
    form.require_valid()
    people.unmerge_players(scorebook.id, people.Merge(**form.data))
    notify(_("They are two players again."))
    return redirect(url_for("players.players"), 303)
