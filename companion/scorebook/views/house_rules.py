"""The page on which house rules are saved, changed and deleted."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games.rules_form import SavedRulesForm
from companion.rules.language import _
from companion.scorebook import saved_rules
from companion.web.access import go_to, required_scorebook
from companion.web.forms import as_typed
from companion.web.phone import notify

blueprint = Blueprint("saved_rules", __name__)


@blueprint.route("/house-rules", methods=["GET", "POST"])
def house_rules() -> ResponseReturnValue:
    scorebook = required_scorebook()
    saved = saved_rules.list_saved_rules(scorebook.id)
    editing = next((each for each in saved if each.name == request.args.get("edit")), None)
    stored = None
    if editing and not request.form:
        stored = _fields(editing)
    form = SavedRulesForm(data=stored)
    if form.validate_on_submit():
        with form.showing_problems():
            new = form.named_rules
            said = _("The house rules “{name}” were saved.", name=new.name)
            if editing:
                saved_rules.save_rules(scorebook.id, new, replacing=editing.name)
                notify(said, undo=url_for("saved_rules.house_rules", edit=new.name), **_fields(editing))
            else:
                saved_rules.save_rules(scorebook.id, new)
                notify(said)
            return go_to("saved_rules.house_rules")
    return render_template("scorebook/house_rules.html", form=form, saved=saved, editing=editing), form.status


@blueprint.post("/house-rules/forget")
def forget_rules() -> ResponseReturnValue:
    gone = saved_rules.forget_rules(required_scorebook().id, request.form.get("name", ""))
    said = _("The house rules “{name}” were deleted.", name=gone.name)
    notify(said, undo=url_for("saved_rules.house_rules"), **_fields(gone))
    return go_to("saved_rules.house_rules")


def _fields(rules: saved_rules.NamedRules) -> dict[str, str]:
    """Returns what the form would send to save these rules."""
    typed = {name: as_typed(value) for name, value in rules.house_rules.items()}
    return typed | {"name": rules.name, "edition": rules.edition}
