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
            text = _(
                "In a game of one round, the player with the fewest points left wins, and tied players share "
                "the win. Nobody scores points."
            )
        case "family", _any:
            text = _("Nobody wins or scores. Deal the round again; the same player starts.")
        case "difference", "signed":
            text = _(
                "The player with the fewest points left wins. The others each lose the difference between "
                "their points and the winner’s. The winner gets all those points."
            )
        case "difference", "penalties":
            text = _(
                "The player with the fewest points left wins. The others each write down the difference "
                "between their points and the winner’s."
            )
        case "full-racks", "signed":
            text = _(
                "The player with the fewest points left wins. The others lose the points left on their racks. "
                "The winner gets all those points."
            )
        case "full-racks", "penalties":
            text = _(
                "The player with the fewest points left wins. The others write down the points left on their racks."
            )
        case _other:
            text = _("The player with the fewest points left wins the round. Nobody scores points.")
    return says(edition.standing("blocked"), text)


def _setup(edition: Edition) -> dict[str, Statement]:
    box = [
        _("The game is for {low} to {high} players.", low=FEWEST_PLAYERS, high=edition.most_players),
        _(
            "There are {tiles} tiles: {copies} of each number from 1 to 13 in four colours, and {jokers} jokers.",
            tiles=edition.tiles,
            copies=edition.box.copies,
            jokers=edition.box.jokers,
        ),
    ]
    if edition.small_box_up_to:
        box.append(
            _(
                "With up to {players} players, use {tiles} tiles.",
                players=edition.small_box_up_to,
                tiles=SMALL_BOX.tiles,
            )
        )
    starter = [_("In each new round, the next player clockwise starts.")]
    if edition.random_starter:
        start = _("Pick the first player at random.")
    else:
        start = _("Whoever draws the highest tile starts.")
        starter.insert(0, _("Players who tie for the highest tile draw again."))
    wrap = (
        _("A run may end with a 1 after the 13. That 1 is worth 1 point, and no tile may follow it.")
        if edition.wrap
        else _("A 1 cannot follow a 13.")
    )
    return {
        "box": says(edition.standing("tiles", "most_players"), *box),
        "deal": says("booklet", _("Everyone takes {dealt} tiles.", dealt=DEALT), start, _("Play goes clockwise.")),
        "starter": says("convention", *starter),
        "run": says(edition.standing("wrap"), _("A run is 3 or more numbers in a row, all one colour."), wrap),
        "group": says("booklet", _("A group is 3 or 4 tiles of one number, each a different colour.")),
        "joker": says(
            "booklet", _("A joker can stand for any tile. If you free a joker, you must play it in the same turn.")
        ),
    }


def _time(edition: Edition) -> dict[str, Statement]:
    seconds = edition.turn_seconds
    standing = edition.standing("turn_seconds")
    if not seconds:
        return {"time": says(standing, _("There is no time limit."))}
    if edition.timer_optional and standing != "house":
        limit = ngettext(
            "If you use a timer, a turn lasts {count} second.",
            "If you use a timer, a turn lasts {count} seconds.",
            seconds,
        )
    else:
        limit = ngettext("A turn lasts at most {count} second.", "A turn lasts at most {count} seconds.", seconds)
    timeout = _("If time runs out before you have changed the table, draw 1 tile.")
    return {"time": says(standing, limit), "timeout": says(edition.standing("timeout"), timeout)}


def scoring_statements(edition: Edition) -> dict[str, Statement]:
    """Returns the rules of scoring by topic, in reading order."""
    by_topic = {}
    out = _("The first player with no tiles left wins the round.")
    if not edition.racks_score:
        by_topic["out"] = says("booklet", out)
        by_topic["unscored"] = says("convention", _("The other players’ tiles are not scored."))
    elif edition.lowest_is_best:
        by_topic["out"] = says(
            "house", out, _("The others write down the points left on their racks. The winner writes 0.")
        )
    else:
        others = _("The others lose the points left on their racks. The winner gets all those points.")
        by_topic["out"] = says("booklet", out, others)
    rack = _(
        "A tile left on a rack costs as many points as its number. A joker costs {cost}.", cost=edition.joker_penalty
    )
    by_topic["rack"] = says(edition.standing("joker_penalty"), rack)
    if edition.unopened_unable:
        fine = _(
            "A player who never opened loses {unable} points, or {able} if they could have opened.",
            unable=edition.unopened_unable,
            able=edition.unopened_declined,
        )
        by_topic["unopened"] = says("booklet", fine)
        by_topic["unopened-rack"] = says("convention", _("Their tiles are then not counted, even in a blocked round."))
    return by_topic | house_statements(edition) | {"ranking": _ranking(edition)}


def _ranking(edition: Edition) -> Statement:
    if not edition.gives_points:
        text = _("Whoever wins the most rounds wins the game.")
    elif edition.ranks_by_wins and edition.lowest_is_best:
        text = _("Whoever wins the most rounds wins the game. In a tie, the lowest total wins.")
    elif edition.ranks_by_wins:
        text = _("Whoever wins the most rounds wins the game. In a tie, the highest total wins.")
    elif edition.lowest_is_best:
        text = _("The lowest total wins the game.")
    else:
        text = _("The highest total wins the game.")
    if edition.lowest_is_best:
        joins = _("Whoever joins later starts with the highest total so far.")
        return says("house", text, _("Whoever leaves early comes last."), joins)
    return says(edition.standing("ranking"), text)


def blocked_statements(edition: Edition) -> dict[str, Statement]:
    """Returns the rules of a blocked round by topic, in reading order."""
    if edition.blocked_when_pool_empties:
        when = _("The round is blocked as soon as the pool is empty.")
    else:
        when = _("The round is blocked when the pool is empty and everyone has had a turn without playing a tile.")
    by_topic = {
        # Where the booklet is silent on the ending, it is silent on when it comes, whatever the house does next.
        "blocked-when": says("convention" if "blocked" in edition.conventions else "booklet", when),
        "blocked": blocked_statement(edition, one_round_game=False),
    }
    if edition.blocked == "family":
        return by_topic | {"blocked-one-round": blocked_statement(edition, one_round_game=True)}
    if edition.blocked_scores and not edition.lowest_is_best:
        tie = _(
            "Players who tie for the fewest points all win, and share the points. Any points left over go "
            "one each, beginning with the player who started."
        )
    else:
        tie = _("Players who tie for the fewest points share the win.")
    return by_topic | {"tie": says("convention", tie)}
