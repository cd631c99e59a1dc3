"""The page on which players are renamed and merged."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import StringField

from companion.rules.language import _
from companion.scorebook.players import list_merges, list_players, merge_players, rename_player, unmerge_players
from companion.storage import values
from companion.web.access import go_to, required_scorebook
from companion.web.forms import ChoiceField, Fits, Form, NumberField
from companion.web.phone import notify

blueprint = Blueprint("players", __name__)


class RenameForm(Form):
    player = NumberField(None, values.Count, required=True)
    name = StringField(_("Name"), [Fits(values.Name)])

    def save(self, scorebook_id: int) -> None:
        name = self.name.data or ""
        was = rename_player(scorebook_id, self.player.data or 0, name)
        if was != name:
            said = _("{was} is now called {name} in every game.", was=was, name=name)
            notify(said, undo=url_for("players.players"), player=self.player.data, name=was)


class MergePlayersForm(Form):
    leaving = ChoiceField(_("Name to remove"))
    staying = ChoiceField(_("Name to keep"))

    def save(self, scorebook_id: int) -> None:
        merge = merge_players(scorebook_id, self.leaving.data or 0, self.staying.data or 0)
        kept = self.staying.options[merge.player_id]
        said = _("The games of {gone} now belong to {kept}.", gone=merge.name, kept=kept)
        notify(said, undo=url_for("players.unmerge"), merge=merge.key)


@blueprint.route("/players", methods=["GET", "POST"])
def players() -> ResponseReturnValue:
    scorebook = required_scorebook()
    rename = RenameForm(None)
    merge = MergePlayersForm(None)
    sent = merge if "leaving" in request.form else rename
    sent.process(request.form)
    names = {player.id: player.name for player in list_players(scorebook.id)}
    merge.leaving.offer({None: _("Choose")} | names)
    merge.staying.offer(merge.leaving.options)
    if sent.validate_on_submit():
        with sent.showing_problems():
            sent.save(scorebook.id)
            return go_to("players.players")
    # Of a player who was merged into a third, the later merge is undone first.
    merges = [each for each in list_merges(scorebook.id) if each.player_id in names]
    page = render_template("scorebook/players.html", names=names, merges=merges, rename=rename, merge=merge)
    return page, sent.status


@blueprint.post("/players/unmerge")
def unmerge() -> ResponseReturnValue:
    scorebook = required_scorebook()
    unmerge_players(scorebook.id, values.decode(values.Mark, request.form.get("merge", "")))
    notify(_("The two players are separate again."))
    return go_to("players.players")
