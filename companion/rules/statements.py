"""An edition's rules in sentences, made from the same fields that the checks and the scoring use.

Each statement has a *topic*, such as "run" or "timeout", by which a page picks the rules that it wants to show.
"""

from companion.rules.checks import turn_kind
from companion.rules.editions import DEALT, FEWEST_PLAYERS, Edition, Statement, says
from companion.rules.house_rules import house_statements
from companion.rules.language import _, ngettext
from companion.rules.tiles import SMALL_BOX


def statements(edition: Edition) -> dict[str, Statement]:
    """Returns every rule that applies to the edition, by topic."""
    turn = turn_kind(edition).statements(edition)
    return _setup(edition) | _time(edition) | turn | scoring_statements(edition) | blocked_statements(edition)


def turn_penalty(edition: Edition) -> list[Statement]:
    """Returns the rules on what follows an illegal turn."""
    by_topic = statements(edition)
    return [by_topic[topic] for topic in ("illegal", "penalty") if topic in by_topic]


def blocked_statement(edition: Edition, one_round_game: bool) -> Statement:
    """Returns how a blocked round is scored in a game of one round, or in a longer one."""
    match edition.blocked, edition.scoring:
        case "family", _any if one_round_game:
            text = _("In a game of one round, the lowest rack wins and equal racks share the win. Nobody pays.")
        case "family", _any:
            text = _("Nobody scores or wins: the round is dealt again and the same player starts.")
        case "difference", "signed":
            text = _("The lowest rack wins; the others lose their rack minus the lowest, and the winner gets the sum.")
        case "difference", "penalties":
            text = _("The lowest rack wins; the others write down their rack minus the lowest.")
        case "full-racks", "signed":
            text = _("The lowest rack wins; the others lose their whole rack, and the winner gets the sum.")
        case "full-racks", "penalties":
            text = _("The lowest rack wins; the others write down their whole rack.")
        case _other:
            text = _("The lowest rack wins the round, and nobody pays.")
    return says(edition.standing("blocked"), text)


def _setup(edition: Edition) -> dict[str, Statement]:
    box = [
        _("{low} to {high} players.", low=FEWEST_PLAYERS, high=edition.most_players),
        _(
            "{tiles} tiles: {copies} of each number from 1 to 13 in four colours, and {jokers} jokers.",
            tiles=edition.tiles,
            copies=edition.box.copies,
            jokers=edition.box.jokers,
        ),
    ]
    if edition.small_box_up_to:
        box.append(_("Up to {players} players use {tiles}.", players=edition.small_box_up_to, tiles=SMALL_BOX.tiles))
    starter = [_("Each new round, the start moves one seat on.")]
    if edition.random_starter:
        start = _("Pick the first player at random.")
    else:
        start = _("The highest tile drawn starts.")
        starter.insert(0, _("Equal tiles draw again."))
    wrap = _("It may end 13, 1; that 1 is worth 1 and nothing follows it.") if edition.wrap else _("13 never joins 1.")
    return {
        "box": says(edition.standing("tiles", "most_players"), *box),
        "deal": says("booklet", _("Everyone takes {dealt} tiles.", dealt=DEALT), start, _("Play goes clockwise.")),
        "starter": says("convention", *starter),
        "run": says(edition.standing("wrap"), _("A run is 3 or more numbers in a row, all one colour."), wrap),
        "group": says("booklet", _("A group is 3 or 4 tiles of one number, each a different colour.")),
        "joker": says(
            "booklet", _("A joker stands for any tile. Once freed, it must be back in a set in the same turn.")
        ),
    }


def _time(edition: Edition) -> dict[str, Statement]:
    seconds = edition.turn_seconds
    standing = edition.standing("turn_seconds")
    if not seconds:
        return {"time": says(standing, _("No time limit is set."))}
    if edition.timer_optional and standing != "house":
        limit = ngettext(
            "If you use a timer, a turn lasts {count} second.",
            "If you use a timer, a turn lasts {count} seconds.",
            seconds,
        )
    else:
        limit = ngettext("A turn lasts at most {count} second.", "A turn lasts at most {count} seconds.", seconds)
    timeout = _("Out of time with the table untouched: draw 1 tile.")
    return {"time": says(standing, limit), "timeout": says(edition.standing("timeout"), timeout)}


def scoring_statements(edition: Edition) -> dict[str, Statement]:
    """Returns the rules of scoring by topic, in reading order."""
    by_topic = {}
    out = _("The first empty rack wins the round.")
    if not edition.racks_score:
        by_topic["out"] = says("booklet", out)
        by_topic["unscored"] = says("convention", _("The other racks are not scored."))
    elif edition.lowest_is_best:
        by_topic["out"] = says("house", out, _("Everyone else writes down their rack, and the winner writes 0."))
    else:
        others = _("Everyone else loses what their rack is worth, and the winner gets the sum.")
        by_topic["out"] = says("booklet", out, others)
    rack = _("On a rack, a tile costs its number and a joker costs {cost}.", cost=edition.joker_penalty)
    by_topic["rack"] = says(edition.standing("joker_penalty"), rack)
    if edition.unopened_unable:
        fine = _(
            "Never opening costs {unable}, or {able} for a player who could have.",
            unable=edition.unopened_unable,
            able=edition.unopened_declined,
        )
        by_topic["unopened"] = says("booklet", fine)
        by_topic["unopened-rack"] = says("convention", _("That amount replaces the rack, in a blocked round too."))
    return by_topic | house_statements(edition) | {"ranking": _ranking(edition)}


def _ranking(edition: Edition) -> Statement:
    if not edition.gives_points:
        text = _("Most rounds won takes the game.")
    elif edition.ranks_by_wins and edition.lowest_is_best:
        text = _("Most rounds won takes the game; the lowest total settles a tie.")
    elif edition.ranks_by_wins:
        text = _("Most rounds won takes the game; the total settles a tie.")
    elif edition.lowest_is_best:
        text = _("The lowest total takes the game.")
    else:
        text = _("The highest total takes the game.")
    if edition.lowest_is_best:
        joins = _("Whoever joins starts from the highest total.")
        return says("house", text, _("Whoever leaves early comes last."), joins)
    return says(edition.standing("ranking"), text)


def blocked_statements(edition: Edition) -> dict[str, Statement]:
    """Returns the rules of a blocked round by topic, in reading order."""
    if edition.blocked_when_pool_empties:
        when = _("A round is blocked as soon as the pool runs out.")
    else:
        when = _("A round is blocked when the pool is empty and a whole round passes with nothing laid.")
    by_topic = {
        # Where the booklet is silent on the ending, it is silent on when it comes, whatever the house does next.
        "blocked-when": says("convention" if "blocked" in edition.conventions else "booklet", when),
        "blocked": blocked_statement(edition, one_round_game=False),
    }
    if edition.blocked == "family":
        return by_topic | {"blocked-one-round": blocked_statement(edition, one_round_game=True)}
    if edition.blocked_scores and not edition.lowest_is_best:
        tie = _(
            "Equal lowest racks each get a win and split the sum; odd points go one each, in order from the starter."
        )
    else:
        tie = _("Equal lowest racks share the win.")
    return by_topic | {"tie": says("convention", tie)}
