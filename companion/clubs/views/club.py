"""The organiser's pages for the club: its members, its links and its table cards."""

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.clubs import clubs
from companion.clubs.clubs import add_members, create_club, set_member
from companion.clubs.forms import CARDS_ON_A_PAGE, MOST_TABLES, CardsForm, ClubForm, MembersForm
from companion.clubs.tables import table_sizes
from companion.clubs.views import own_club
from companion.games.at_table import card_link, find_card
from companion.printing.sheets import KIND, sheet
from companion.rules.language import _, ngettext
from companion.rules.problems import NotFound, Problem
from companion.scorebook.players import list_players
from companion.storage import values
from companion.web.access import SCOREBOOK_COOKIE, own_scorebook, required_scorebook, url_to_share
from companion.web.forms import Form, NumberField
from companion.web.limits import count
from companion.web.phone import notify, remember

blueprint = Blueprint("club", __name__)


@blueprint.route("/club/links", methods=["GET", "POST"])
def links() -> ResponseReturnValue:
    club = own_club()
    form = ClubForm(obj=club)
    if form.validate_on_submit():
        clubs.name_club(club.scorebook_id, form.name.data or "")
        notify(_("The name was saved."))
        return redirect(url_for("club.links"), 303)
    members = sum(player.member for player in list_players(club.scorebook_id))
    cards = CardsForm(None, tables=min(max(len(table_sizes(members)), CARDS_ON_A_PAGE), MOST_TABLES))
    url = url_to_share("watching.watch", link=club.watch_link)
    return render_template("clubs/links.html", club=club, form=form, cards=cards, members_url=url), form.status


@blueprint.get(f"/club/cards.{KIND}")
def cards(kind: str) -> Response:
    club, form = own_club(), CardsForm(request.args)
    form.require_valid()
    urls = [url_to_share("club.table", link=link) for link in clubs.table_cards(club.scorebook_id, form.tables.data)]
    return sheet("clubs/cards", _("Table cards"), kind, club=club, cards=list(enumerate(urls, 1)))


@blueprint.post("/club/links/<any(members, cards):which>")
def replace_link(which: str) -> ResponseReturnValue:
    club = own_club()
    if which == "cards":
        clubs.withdraw_cards(club.scorebook_id)
        notify(_("The old table cards and the old members’ link no longer work. Print new cards."))
    else:
        clubs.replace_members_link(club.scorebook_id)
        notify(_("The members’ link was replaced. The old one no longer works."))
    return redirect(url_for("club.links"), 303)


@blueprint.get("/t/<token:link>")
def table(link: str) -> ResponseReturnValue:
    """Leads to the table's game, or waits for one."""
    card = find_card(link)
    if card is None or (club := clubs.find_club(card.scorebook_id)) is None:
        raise NotFound(Problem("link-gone", _("This table card no longer works. Ask the organiser for the new one.")))
    version = clubs.club_version(club)
    if (card := find_card(link) or card).uid:  # again, so that no game is missed that this version includes
        return redirect(url_for("game.board", link=card_link(link, card.uid)))
    return render_template("clubs/table.html", club=club, version=version, number=card.number)


class MemberForm(Form):
    player = NumberField(None, values.Count, required=True)
    back = NumberField(None, values.Count)


@blueprint.route("/club/members", methods=["GET", "POST"])
def members() -> ResponseReturnValue:
    scorebook, form = own_scorebook(), MembersForm()
    players = list_players(scorebook.id) if scorebook else []
    if form.validate_on_submit() and (names := form.new_names([player.name for player in players])):
        count("games")
        with form.showing_problems():
            scorebook, _club = create_club(scorebook)
            remember(SCOREBOOK_COOKIE, scorebook.link)
            added = add_members(scorebook.id, names)
            notify(ngettext("{count} member was added.", "{count} members were added.", added))
            return redirect(url_for("club.members"), 303)
    listed = [player for player in players if player.member]
    return render_template("clubs/members.html", form=form, members=listed), form.status


@blueprint.post("/club/members/change")
def change_member() -> ResponseReturnValue:
    scorebook, form = required_scorebook(), MemberForm()
    form.require_valid()
    name = set_member(scorebook.id, form.player.data or 0, bool(form.back.data))
    if not form.back.data:
        said = _("{name} is no longer a member. Their results stay.", name=name)
        notify(said, undo=url_for("club.change_member"), player=form.player.data, back=1)
    return redirect(url_for("club.members"), 303)
