"""The club's pages. The organiser's, under /club, need the scorebook. The members' and the tables' need their link."""

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.clubs import display
from companion.clubs.club import (
    add_members,
    change_club,
    club_version,
    follow_club_link,
    get_club,
    set_member,
    table_cards,
    withdraw_cards,
)
from companion.clubs.evening import deleted_evenings, get_evening, newest_evening
from companion.clubs.forms import CardsForm, ClubForm, MemberForm, MembersForm, SeasonForm
from companion.clubs.season import get_season, season_rules
from companion.games.at_table import card_link, find_card
from companion.printing.sheets import KIND, sheet, write_csv
from companion.rules.language import _, ngettext
from companion.rules.problems import NotFound, Problem
from companion.scorebook.players import list_players
from companion.storage.links import new_link
from companion.storage.models import Club
from companion.web.access import SCOREBOOK_COOKIE, go_to, own_scorebook, required_scorebook, url_to_share
from companion.web.assets import download
from companion.web.limits import count
from companion.web.phone import notify, remember

blueprint = Blueprint("club", __name__)

_SEASON_QUERY = ("first", "last", "best", "measure", "scoring")


# For the organiser


@blueprint.route("/club/members", methods=["GET", "POST"])
def members() -> ResponseReturnValue:
    scorebook = own_scorebook()
    players = list_players(scorebook.id) if scorebook else []
    form = MembersForm()
    if form.validate_on_submit() and (names := form.new_names(players)):
        count("games")
        with form.showing_problems():
            scorebook, added = add_members(scorebook, names)
            remember(SCOREBOOK_COOKIE, scorebook.link)
            notify(ngettext("{count} member was added.", "{count} members were added.", added))
            return go_to("club.members")
    listed = [player for player in players if player.member]
    return render_template("clubs/members.html", form=form, members=listed), form.status


@blueprint.post("/club/members/change")
def change_member() -> ResponseReturnValue:
    scorebook = required_scorebook()
    form = MemberForm()
    form.require_valid()
    name = set_member(scorebook.id, form.player.data or 0, form.back.data)
    if not form.back.data:
        said = _("{name} is no longer a member. Their results are kept.", name=name)
        notify(said, undo=request.path, player=form.player.data, back="yes")
    return go_to("club.members")


@blueprint.route("/club/links", methods=["GET", "POST"])
def links() -> ResponseReturnValue:
    club = get_club(required_scorebook().id)
    form = ClubForm(obj=club)
    if form.validate_on_submit():
        change_club(club.scorebook_id, name=form.name.data)
        notify(_("The name was saved."))
        return go_to("club.links")
    cards = CardsForm.enough_for(sum(player.member for player in list_players(club.scorebook_id)))
    members_url = url_to_share("club.watch", link=club.watch_link)
    return render_template("clubs/links.html", club=club, form=form, cards=cards, members_url=members_url), form.status


@blueprint.post("/club/links/<any(members, cards):which>")
def replace_link(which: str) -> ResponseReturnValue:
    scorebook = required_scorebook()
    if which == "cards":
        withdraw_cards(scorebook.id)
        notify(_("The old table cards and the old members’ link no longer work. Print new cards."))
    else:
        change_club(scorebook.id, watch_link=new_link())
        notify(_("The link was replaced. The old link no longer works."))
    return go_to("club.links")


@blueprint.get(f"/club/cards.{KIND}")
def cards(kind: str) -> Response:
    club = get_club(required_scorebook().id)
    form = CardsForm(request.args)
    form.require_valid()
    card_links = table_cards(club.scorebook_id, form.tables.data)
    urls = {number: url_to_share("club.table", link=link) for number, link in card_links.items()}
    return sheet("clubs/cards", _("Table cards"), kind, club=club, cards=urls.items())


@blueprint.route("/club/season", methods=["GET", "POST"])
def season() -> ResponseReturnValue:
    club = get_club(required_scorebook().id)
    form = SeasonForm.starting_from(season_rules(club), request.form)
    if form.validate_on_submit():
        change_club(club.scorebook_id, season=form.rules.as_stored())
        return go_to("club.season")
    return _season_page(club, form, organiser=True, deleted=deleted_evenings(club.scorebook_id))


# For a table's card


@blueprint.get("/t/<token:link>")
def table(link: str) -> ResponseReturnValue:
    """Leads to the table's game, or waits for one."""
    card = find_card(link)
    if card is None:
        raise NotFound(Problem("link-gone", _("This link or card no longer works. Ask the organiser for the new one.")))
    club = get_club(card.scorebook_id)
    version = club_version(club)
    card = find_card(link) or card  # again, so that no game is missed that this version includes
    if card.uid:
        return redirect(url_for("game.board", link=card_link(link, card.uid)))
    evening = newest_evening(club.scorebook_id)
    return render_template("clubs/table.html", club=club, version=version, number=card.number, evening=evening)


# For the members' link


@blueprint.get("/c/<token:link>")
def watch(link: str) -> str:
    return watch_evening(link, None)


@blueprint.get("/c/<token:link>/evenings/<token:uid>")
def watch_evening(link: str, uid: str | None) -> str:
    club = follow_club_link(link)
    version = club_version(club)
    evening = get_evening(club.scorebook_id, uid) if uid else newest_evening(club.scorebook_id)
    return render_template("clubs/watch.html", club=club, version=version, evening=evening)


@blueprint.get("/c/<token:link>/evenings/<token:uid>/result")
def result(link: str, uid: str) -> ResponseReturnValue:
    club = follow_club_link(link)
    evening = get_evening(club.scorebook_id, uid)
    back = url_for("club.watch_evening", link=link, uid=uid)
    if (scorebook := own_scorebook()) and scorebook.id == club.scorebook_id:
        back = url_for("evening.evening", uid=uid)
    if not evening.winners:
        return redirect(back)
    return render_template("clubs/result.html", club=club, evening=evening, back=back)


@blueprint.get("/c/<token:link>/wall")
def wall(link: str) -> str:
    club = follow_club_link(link)
    version = club_version(club)
    evening = newest_evening(club.scorebook_id)
    phase = display.wall_phase(evening) if evening else None
    return render_template(
        "clubs/wall.html",
        club=club,
        version=version,
        evening=evening,
        phase=phase,
        season=get_season(club.scorebook_id, season_rules(club)) if phase == "done" else None,
        members_url=url_to_share("club.watch", link=link),
    )


@blueprint.get("/c/<token:link>/evenings/<token:uid>/<any(seating, ranking):part>.<any(pdf, html, csv):kind>")
def evening_sheet(link: str, uid: str, part: str, kind: str) -> Response:
    club = follow_club_link(link)
    evening = get_evening(club.scorebook_id, uid)
    if part == "seating":
        name = f"{evening.date} {_('Seating')}"
        rows = display.seating_rows(evening)
    else:
        name = f"{evening.date} {_('Ranking')}"
        rows = display.ranking_rows(evening)
    if kind == "csv":
        return download(write_csv(rows), name, kind, "text/csv")
    return sheet(f"clubs/{part}", name, kind, club=club, evening=evening)


@blueprint.get(f"/c/<token:link>/evenings/<token:uid>/scoresheets.{KIND}")
def scoresheets(link: str, uid: str, kind: str) -> Response:
    evening = get_evening(follow_club_link(link).scorebook_id, uid)
    name = f"{evening.date} {_('Scoresheet')}"
    blanks = display.blank_sheets(evening)
    return sheet("clubs/scoresheets", name, kind, edition=evening.format.rules, played_on=evening.date, blanks=blanks)


@blueprint.get("/c/<token:link>/season")
def watch_season(link: str) -> ResponseReturnValue:
    club = follow_club_link(link)
    form = _season_asked_for(club)
    form.validate()
    return _season_page(club, form)


@blueprint.get("/c/<token:link>/season.<any(pdf, html, csv):kind>")
def season_sheet(link: str, kind: str) -> Response:
    club = follow_club_link(link)
    form = _season_asked_for(club)
    form.require_valid()
    shown = get_season(club.scorebook_id, form.rules)
    name = f"{club.name} {_('Season')}"
    if kind == "csv":
        return download(write_csv(display.season_rows(shown)), name, kind, "text/csv")
    return sheet("clubs/season", name, kind, club=club, season=shown)


def _season_asked_for(club: Club) -> SeasonForm:
    """Returns a form that holds the club's season, unless the address names another."""
    sent = request.args if request.args.keys() & _SEASON_QUERY else None
    return SeasonForm.starting_from(season_rules(club), sent)


def _season_page(club: Club, form: SeasonForm, **more: object) -> ResponseReturnValue:
    version = club_version(club)
    rules = season_rules(club)
    query = {}
    if not form.errors:
        rules = form.rules
        query = {name: request.args[name] for name in _SEASON_QUERY if name in request.args}
    shown = get_season(club.scorebook_id, rules)
    page = render_template(
        "clubs/season.html", club=club, version=version, form=form, season=shown, query=query, **more
    )
    return page, form.status
