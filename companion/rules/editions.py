"""The editions. Each is a set of rules as data, and no other module asks which edition it has.

The checks, the scoring and the rules pages all read the same fields. A rule in words is a `Statement`, and its
*standing* says where it comes from: the edition's booklet, a convention where the booklet is silent, or a house rule.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from companion.rules.language import Text, _
from companion.rules.tiles import LARGE_BOX, SMALL_BOX, Box

Standing = Literal["booklet", "convention", "house"]
Blocked = Literal["family", "difference", "full-racks", "lowest-wins"]

DEALT = 14  # tiles for each player
FEWEST_PLAYERS = 2
MOST_SEATS = 6


class Booklet(NamedTuple):
    """What an edition is called, where its rules come from, and how to recognise its box."""

    name: Text
    source: Text
    recognised_by: Text


BOOKLETS = {
    "sabra-2019": Booklet(
        _("Sabra 2019"),
        _("Sabra method, multilingual booklet 5040014 V18 0819"),
        _("Sabra booklet 5040014, in several languages."),
    ),
    "classic": Booklet(
        _("Classic"),
        _("Current English booklet (2019, 2025)"),
        _("English booklet from 2019 on. Whoever wins the most rounds wins."),
    ),
    "classic-2014": Booklet(
        _("Classic 2014"),
        _("English booklet, 2014"),
        _("English booklet of 2014. The highest total wins."),
    ),
    "xp": Booklet(_("XP"), _("XP booklet, 2014"), _("The big box, with six racks and 160 tiles.")),
    "tournament": Booklet(
        _("Tournament"),
        _("Current English booklet, with the penalties of the Mind Sports Olympiad 2019"),
        _("Classic, with a penalty for never opening."),
    ),
    "runo": Booklet(
        _("RUNO"),
        _("RUNO official rules"),
        _("You play one tile in a turn. There is no opening, and there are no points."),
    ),
}


@dataclass(frozen=True)
class Edition:
    """The rules of a game. Games store the fields that differ from these defaults, so a default must never change."""

    key: str
    most_players: int = 4
    box: Box = SMALL_BOX
    small_box_up_to: int = 0  # this many players, or fewer, leave the extra tiles in the box
    turn: Literal["rummikub", "runo"] = "rummikub"  # the module in `rules.turns` that judges and explains it
    has_opening: bool = True
    opening_points: int = 30
    table_on_opening_turn: bool = False  # the table's sets may be used in the turn of the opening
    wrap: bool = False  # a run may end 13, 1
    drawn_tile_playable: bool = False  # in the turn in which it is drawn
    unlock_rule: bool = False  # after a whole round with nothing laid, a new set may be laid
    turn_seconds: int = 60  # 0 is no limit
    timer_optional: bool = False
    unfinished_draws: int = 3  # tiles to draw after an unfinished manipulation
    racks_score: bool = True  # when a player goes out, the others lose what they hold
    scoring: Literal["signed", "penalties"] = "signed"
    joker_penalty: int = 30
    unopened_unable: int = 0  # the fine for never opening; 0 is none
    unopened_declined: int = 0  # the same, for a player who could have opened
    loss_cap: int = 0  # the most that one rack can cost; 0 is no cap
    win_bonus: int = 0
    blocked: Blocked = "difference"  # how a blocked round is scored; "family" deals it again
    blocked_when_pool_empties: bool = False
    ranking: Literal["total", "wins"] = "total"
    random_starter: bool = False
    conventions: tuple[str, ...] = ()  # the fields, or "timeout", on which the booklet is silent
    house: tuple[str, ...] = ()  # the fields that this table changed

    @property
    def name(self) -> Text:
        return BOOKLETS[self.key].name

    @property
    def source(self) -> Text:
        return BOOKLETS[self.key].source

    @property
    def recognised_by(self) -> Text:
        return BOOKLETS[self.key].recognised_by

    @property
    def tiles(self) -> int:
        return self.box.tiles

    @property
    def blocked_scores(self) -> bool:
        """Whether racks are paid for in a blocked round."""
        return self.blocked in ("difference", "full-racks")

    @property
    def gives_points(self) -> bool:
        """Whether any round can give points. If none can, a game counts only the rounds won."""
        return self.racks_score or self.blocked_scores or self.win_bonus > 0

    @property
    def lowest_is_best(self) -> bool:
        return self.scoring == "penalties"

    @property
    def ranks_by_wins(self) -> bool:
        return self.ranking == "wins" or not self.gives_points

    @property
    def joker_is_agreed(self) -> bool:
        """Whether the booklet leaves the joker's cost to the table."""
        return "joker_penalty" in self.conventions

    @property
    def penalty_draws(self) -> int:
        """The tiles to draw after an unfinished manipulation: none if an optional timer is switched off."""
        if self.timer_optional and not self.turn_seconds:
            return 0
        return self.unfinished_draws

    def standing(self, *fields: str) -> Standing:
        """Returns the standing of a statement that rests on these fields, which is that of the least official one."""
        if any(field in self.house for field in fields):
            return "house"
        if any(field in self.conventions for field in fields):
            return "convention"
        return "booklet"

    def for_players(self, players: int) -> "Edition":
        """Returns the rules with the box that this many players use."""
        if not self.small_box_up_to:
            return self
        if players <= self.small_box_up_to:
            return replace(self, box=SMALL_BOX, most_players=self.small_box_up_to, small_box_up_to=0)
        return replace(self, small_box_up_to=0)


_SABRA = Edition(
    key="sabra-2019",
    table_on_opening_turn=True,
    joker_penalty=25,
    turn_seconds=120,
    timer_optional=True,
    blocked="family",
    conventions=("blocked", "timeout"),
)
_CLASSIC = Edition(key="classic", ranking="wins")
_CLASSIC_2014 = Edition(key="classic-2014", conventions=("timeout",))
_XP = replace(_CLASSIC_2014, key="xp", most_players=6, box=LARGE_BOX, small_box_up_to=4)
_TOURNAMENT = replace(_CLASSIC, key="tournament", joker_penalty=50, unopened_unable=100, unopened_declined=200)
_RUNO = Edition(
    key="runo",
    turn="runo",
    has_opening=False,
    opening_points=0,
    drawn_tile_playable=True,
    unlock_rule=True,
    turn_seconds=0,
    unfinished_draws=0,
    racks_score=False,
    blocked="lowest-wins",
    blocked_when_pool_empties=True,
    ranking="wins",
    random_starter=True,
    conventions=("most_players", "tiles", "joker_penalty", "ranking", "timeout"),
)

EDITIONS = {edition.key: edition for edition in (_SABRA, _CLASSIC, _CLASSIC_2014, _XP, _TOURNAMENT, _RUNO)}
DEFAULT_EDITION = _SABRA
COMMON_EDITIONS = (_SABRA, _CLASSIC, _RUNO)  # a form offers these first


class Statement(NamedTuple):
    """One rule in words."""

    standing: Standing
    sentences: tuple[Text, ...]

    @property
    def text(self) -> str:
        return " ".join(map(str, self.sentences))


def says(standing: Standing, *sentences: Text) -> Statement:
    return Statement(standing, sentences)
