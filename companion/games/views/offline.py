"""The pages that an installed app keeps for when there is no connection. Scripts fill them from the phone's outbox."""

from typing import NamedTuple

from flask import Blueprint, g, render_template, request, url_for

from companion.games.display import page_of_rounds, scoring_facts
from companion.games.game import GameRecord
from companion.games.listing import last_started
from companion.games.rules_form import RulesForm, rules_query
from companion.games.starting import NewGame, new_game
from companion.rules.editions import DEFAULT_EDITION, EDITIONS, FEWEST_PLAYERS, MOST_SEATS, Edition
from companion.rules.house_rules import HouseRules, with_house_rules
from companion.rules.names import LONGEST_NAME
from companion.scorebook.players import recent_names
from companion.web.access import own_scorebook
from companion.web.phone import today

blueprint = Blueprint("offline", __name__, url_prefix="/offline")


class RulesOnOffer(NamedTuple):
    rules: Edition
    settings: dict[str, object]  # as the call that starts a game takes them
    board_url: str


@blueprint.get("")
def home() -> str:
    """Stands in for any page that cannot be reached. It also lists what the phone is to keep."""
    boards = [each.board_url for each in _rules_on_offer(_last_game())]
    return render_template("games/offline/home.html", boards=boards, scorebook=own_scorebook())


@blueprint.get("/new")
def start() -> str:
    scorebook = own_scorebook()
    last = _last_game()
    return render_template(
        "games/offline/new.html",
        offers=_rules_on_offer(last),
        names=[last.names[seat] for seat in last.setup.present] if last else [],
        earlier=recent_names(scorebook.id) if scorebook else [],
        longest=LONGEST_NAME,
    )


@blueprint.get("/game")
def board() -> str:
    """An empty board for each number of players, under the rules in the address."""
    form = RulesForm(request.args)
    form.require_valid()
    g.rules_query = rules_query(form.edition_key, form.house_rules)
    games = []
    for count in range(FEWEST_PLAYERS, MOST_SEATS + 1):
        names = [str(seat) for seat in range(count)]
        settings = NewGame(edition=form.edition_key, house_rules=form.house_rules, players=names, open=True)
        games.append(new_game(settings, today()))
    boards = [(game, scoring_facts(game)) for game in games]
    return render_template(
        "games/offline/board.html", boards=boards, game=games[0], page=page_of_rounds(games[0], None)
    )


def _last_game() -> GameRecord | None:
    scorebook = own_scorebook()
    return last_started(scorebook.id) if scorebook else None


def _rules_on_offer(last: GameRecord | None) -> list[RulesOnOffer]:
    """Returns the rules of the last game, and then every edition."""
    first = _offer(last.setup.edition.key, last.setup.house_rules) if last else _offer(DEFAULT_EDITION.key, {})
    editions = [_offer(key, {}) for key in EDITIONS]
    return [first, *(each for each in editions if each != first)]


def _offer(edition: str, house_rules: HouseRules) -> RulesOnOffer:
    rules = with_house_rules(EDITIONS[edition], house_rules)
    settings = {"edition": edition, "house_rules": house_rules, "open": True}
    return RulesOnOffer(rules, settings, url_for("offline.board", **rules_query(edition, house_rules)))
