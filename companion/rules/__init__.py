"""The games' rules, as pure functions on frozen values."""

from companion.rules.checks import check_opening, check_rack, check_turn
from companion.rules.editions import EDITIONS, Edition
from companion.rules.finder import Play, can_open, find_opening, find_play, tidy_play
from companion.rules.house_rules import with_house_rules
from companion.rules.notation import format_sets, format_tiles, parse_sets, parse_tiles
from companion.rules.problems import Problem, Refused
from companion.rules.tiles import JOKER, Tile

__all__ = [
    "EDITIONS",
    "JOKER",
    "Edition",
    "Play",
    "Problem",
    "Refused",
    "Tile",
    "can_open",
    "check_opening",
    "check_rack",
    "check_turn",
    "find_opening",
    "find_play",
    "format_sets",
    "format_tiles",
    "parse_sets",
    "parse_tiles",
    "tidy_play",
    "with_house_rules",
]
