"""A club's ranking and season as tables, which the pages, the wall, the sheets and the CSV files all show."""

from typing import Literal, NamedTuple

from babel.numbers import format_decimal

from companion.clubs.evening import EveningRecord, Format
from companion.clubs.ranking import Record
from companion.clubs.season import Season
from companion.games.at_table import AtTable
from companion.printing.sheets import Blank
from companion.rules.language import Text, _
from companion.web.languages import language
from companion.web.wording import points

Rows = list[list[object]]

_MOST_BLANK_ROUNDS = 12  # one page
_HEADINGS = {"wins": _("Wins"), "points": _("Points"), "place_points": _("Place points")}
_RANKED = ("Place", "Player", "Wins", "Points", "Place points")  # a CSV file keeps its words in every language
_DECIDING = {"wins": ("wins", "points"), "points": ("points",), "places": ("place_points", "points")}


class RankingLine(NamedTuple):
    place: int | None  # None until the player has a score
    name: str
    figures: list[str]
    finalist: bool = False


class Ladder(NamedTuple):
    headings: list[Text]  # the first is what the players are ranked by
    lines: list[RankingLine]


def evening_ladder(evening: EveningRecord) -> Ladder:
    begun, played_as = any(line.record.games for line in evening.ranking), evening.format
    lines = [
        RankingLine(place if begun else None, evening.names[player], _figures(record, played_as), finalist)
        for place, player, record, finalist in evening.ranking
    ]
    return Ladder([_HEADINGS[column] for column in _columns(played_as)], lines)


def season_ladder(season: Season) -> Ladder:
    if not (played_as := season.format):
        return Ladder([], [])
    lines = [
        RankingLine(line.place, season.names[line.player], [*_figures(line.record, played_as), str(line.played)])
        for line in season.lines
    ]
    return Ladder([*(_HEADINGS[column] for column in _columns(played_as)), _("Evenings")], lines)


def wall_phase(evening: EveningRecord) -> Literal["seating", "playing", "done"]:
    if evening.latest and evening.latest.untouched:
        return "seating"
    return "playing" if evening.playing else "done"


def blank_sheets(evening: EveningRecord) -> list[Blank]:
    """A scoresheet for each table of the latest sitting."""
    if not (sitting := evening.latest):
        return []
    return [
        Blank(
            str(AtTable(evening.key.id, sitting.number, table.number, sitting.final).title),
            [evening.names[player] for player in table.result.players],
            min(evening.format.rounds, _MOST_BLANK_ROUNDS),
        )
        for table in sitting.tables
    ]


def seating_rows(evening: EveningRecord) -> Rows:
    rows: Rows = [
        [sitting.number, table.number, seat, evening.names[player]]
        for sitting in evening.sittings
        for table in sitting.tables
        for seat, player in enumerate(table.result.players, 1)
    ]
    return [["Sitting", "Table", "Seat", "Player"], *rows]


def ranking_rows(evening: EveningRecord) -> Rows:
    rows = [[line.place, evening.names[line.player], *_numbers(line.record)] for line in evening.ranking]
    return [[*_RANKED], *rows]


def season_rows(season: Season) -> Rows:
    rows = [
        [line.place, season.names[line.player], *_numbers(line.record), line.played, line.counted]
        for line in season.lines
    ]
    return [[*_RANKED, "Evenings", "Evenings counted"], *rows]


def _columns(played_as: Format) -> list[str]:
    return [column for column in _DECIDING[played_as.ranking] if column != "points" or played_as.rules.gives_points]


def _figures(record: Record, played_as: Format) -> list[str]:
    return [_figure(record, column, played_as) for column in _columns(played_as)]


def _figure(record: Record, column: str, played_as: Format) -> str:
    if column == "place_points":
        return format_decimal(record.place_points, "0.##", language().locale)
    return str(record.wins) if column == "wins" else points(record.points, played_as.rules)


def _numbers(record: Record) -> list[object]:
    shared = round(record.place_points, 2)
    return [record.wins, record.points, int(shared) if shared.is_integer() else shared]
