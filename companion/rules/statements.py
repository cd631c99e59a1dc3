"""An edition's rules in sentences, made from the fields that the checks use."""

from companion.rules.box import SMALL_BOX
from companion.rules.checks import turn_kind
from companion.rules.editions import DEALT, FEWEST_PLAYERS, Edition, Statement, says
from companion.rules.language import _, ngettext

Said = dict[str, Statement]


def statements(edition: Edition) -> Said:
    """Every rule that applies to the edition, by topic."""
    turn = turn_kind(edition).statements(edition)
    return _setup(edition) | _time(edition) | turn | _scoring(edition) | _blocked(edition)


def turn_penalty(edition: Edition) -> list[Statement]:
    """What follows an illegal turn."""
    said = statements(edition)
    return [said[topic] for topic in ("illegal", "penalty") if topic in said]


def blocked_statement(edition: Edition, one_round_game: bool) -> Statement:
    """What a blocked round does in a game of one round, or in a longer one."""
    match edition.blocked, edition.scoring:
        case "family", _scoring if one_round_game:
            text = _("In a game of one round, the lowest rack wins and equal racks share the win. Nobody pays.")
        case "family", _scoring:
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


def _setup(edition: Edition) -> Said:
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
    start, starter = _("Pick the first player at random."), [_("Each new round, the start moves one seat on.")]
    if not edition.random_starter:
        start, starter = _("The highest tile drawn starts."), [_("Equal tiles draw again."), *starter]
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


def _time(edition: Edition) -> Said:
    seconds, standing = edition.turn_seconds, edition.standing("turn_seconds")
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


def _scoring(edition: Edition) -> Said:
    rack = _("On a rack, a tile costs its number and a joker costs {cost}.", cost=edition.joker_penalty)
    out = _("The first empty rack wins the round.")
    said = {"out": says("booklet", out), "rack": says(edition.standing("joker_penalty"), rack)}
    if not edition.racks_score:
        said["unscored"] = says("convention", _("The other racks are not scored."))
    elif edition.lowest_is_best:
        said["out"] = says("house", out, _("Everyone else writes down their rack, and the winner writes 0."))
    else:
        said["out"] = says(
            "booklet", out, _("Everyone else loses what their rack is worth, and the winner gets the sum.")
        )
    if edition.unopened_unable:
        fines = {"unable": edition.unopened_unable, "able": edition.unopened_declined}
        said["unopened"] = says(
            "booklet", _("Never opening costs {unable}, or {able} for a player who could have.", **fines)
        )
        said["unopened-rack"] = says("convention", _("That amount replaces the rack, in a blocked round too."))
    if cap := edition.loss_cap:
        if edition.lowest_is_best:
            said["cap"] = says("house", _("A rack costs at most {cap}.", cap=cap))
        else:
            said["cap"] = says("house", _("A rack costs at most {cap}; the winner gets what was charged.", cap=cap))
    if bonus := edition.win_bonus:
        if edition.lowest_is_best:
            said["bonus"] = says("house", _("Each winner of a round takes {bonus} off their total.", bonus=bonus))
        else:
            said["bonus"] = says("house", _("Each winner of a round gets {bonus} extra.", bonus=bonus))
    return said | {"ranking": _ranking(edition)}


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


def _blocked(edition: Edition) -> Said:
    if edition.blocked_when_pool_empties:
        when = _("A round is blocked as soon as the pool runs out.")
    else:
        when = _("A round is blocked when the pool is empty and a whole round passes with nothing laid.")
    said = {
        # Where the booklet is silent on the ending, it is silent on when it comes, whatever the house does next.
        "blocked-when": says("convention" if "blocked" in edition.conventions else "booklet", when),
        "blocked": blocked_statement(edition, one_round_game=False),
    }
    if edition.blocked == "family":
        return said | {"blocked-lone": blocked_statement(edition, one_round_game=True)}
    if edition.blocked_scores and not edition.lowest_is_best:
        tie = _(
            "Equal lowest racks each get a win and split the sum; odd points go one each, in order from the starter."
        )
    else:
        tie = _("Equal lowest racks share the win.")
    return said | {"tie": says("convention", tie)}
