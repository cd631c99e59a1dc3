"""House rules saved under a name."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.games.rules_form import SavedRulesForm
from companion.rules.language import _
from companion.scorebook import saved_rules
from companion.web.access import required_scorebook
from companion.web.forms import as_typed
from companion.web.phone import notify

blueprint = Blueprint("saved_rules", __name__)


@blueprint.route("/house-rules", methods=["GET", "POST"])
def house_rules() -> ResponseReturnValue:
    scorebook = required_scorebook()
    saved = saved_rules.list_saved_rules(scorebook.id)
    editing = next((each for each in saved if each.name == request.args.get("edit")), None)
    form = SavedRulesForm(data=_fields(editing) if editing and not request.form else None)
    if form.validate_on_submit():
        with form.showing_problems():
            new = form.named_rules
            saved_rules.save_rules(scorebook.id, new, editing.name if editing else None)
            if editing:
                said = _("The house rules “{name}” were changed.", name=new.name)
                notify(said, undo=url_for("saved_rules.house_rules", edit=new.name), **_fields(editing))
            else:
                notify(_("The house rules “{name}” are saved.", name=new.name))
            return redirect(url_for("saved_rules.house_rules"), 303)
    return render_template("scorebook/house_rules.html", form=form, saved=saved, editing=editing), form.status


@blueprint.post("/house-rules/forget")
def forget_rules() -> ResponseReturnValue:
    gone = saved_rules.forget_rules(required_scorebook().id, request.form.get("name", ""))
    notify(
        _("The house rules “{name}” were forgotten.", name=gone.name),
        undo=url_for("saved_rules.house_rules"),
        **_fields(gone),
    )
    return redirect(url_for("saved_rules.house_rules"), 303)


def _fields(rules: saved_rules.NamedRules) -> dict[str, str]:
    typed = {name: as_typed(value) for name, value in rules.house_rules.items()}
    return typed | {"name": rules.name, "edition": rules.edition}
