"""An evening and a season as tables, which the pages, the wall, the sheets and the CSV files all show."""

from typing import Literal, NamedTuple

from babel.numbers import format_decimal

from companion.clubs.evening import EveningFormat, EveningRecord
from companion.clubs.ranking import Results
from companion.clubs.season import Season
from companion.games.at_table import AtTable
from companion.printing.sheets import Blank
from companion.rules.language import Text, _
from companion.web.languages import language
from companion.web.wording import points

Rows = list[list[object]]

_MOST_BLANK_ROUNDS = 12  # one page
_HEADINGS = {"wins": _("Wins"), "points": _("Points"), "place_points": _("Place points")}
_DECIDING = {"wins": ("wins", "points"), "points": ("points",), "places": ("place_points", "points")}
_CSV_HEADINGS = ("Place", "Player", "Wins", "Points", "Place points")  # the same in every language


class RankingLine(NamedTuple):
    place: int | None  # None until the player has a score
    name: str
    figures: list[str]
    finalist: bool = False


class RankingTable(NamedTuple):
    headings: list[Text]  # the first is what the players are ranked by
    lines: list[RankingLine]


def evening_table(evening: EveningRecord) -> RankingTable:
    lines = []
    for line in evening.ranking:
        place = line.place if evening.places else None
        figures = _figures(line.results, evening.format)
        lines.append(RankingLine(place, evening.names[line.player], figures, bool(line.final)))
    return RankingTable([_HEADINGS[column] for column in _columns(evening.format)], lines)


def season_table(season: Season) -> RankingTable:
    if season.format is None:
        return RankingTable([], [])
    lines = []
    for line in season.ranking:
        figures = [*_figures(line.results, season.format), str(line.evenings)]
        lines.append(RankingLine(line.place, season.names[line.player], figures))
    headings = [_HEADINGS[column] for column in _columns(season.format)]
    return RankingTable([*headings, _("Evenings")], lines)


def wall_phase(evening: EveningRecord) -> Literal["seating", "playing", "done"]:
    if evening.latest and evening.latest.untouched:
        return "seating"
    return "playing" if evening.playing else "done"


def blank_sheets(evening: EveningRecord) -> list[Blank]:
    """Returns a scoresheet for each table of the latest sitting."""
    sheets = []
    for sitting in evening.sittings[-1:]:
        for table in sitting.tables:
            title = AtTable(evening.key.id, sitting.number, table.number, sitting.final).title
            rounds = min(evening.format.rounds, _MOST_BLANK_ROUNDS)
            sheets.append(Blank(str(title), evening.names_of(table.players), rounds))
    return sheets


def seating_rows(evening: EveningRecord) -> Rows:
    rows: Rows = [["Sitting", "Table", "Seat", "Player"]]
    for sitting in evening.sittings:
        for table in sitting.tables:
            for seat, name in enumerate(evening.names_of(table.players), 1):
                rows.append([sitting.number, table.number, seat, name])
    return rows


def ranking_rows(evening: EveningRecord) -> Rows:
    rows: Rows = [[*_CSV_HEADINGS]]
    for line in evening.ranking:
        rows.append([line.place, evening.names[line.player], *_numbers(line.results)])
    return rows


def season_rows(season: Season) -> Rows:
    rows: Rows = [[*_CSV_HEADINGS, "Evenings", "Evenings counted"]]
    for line in season.ranking:
        counted = min(line.evenings, season.rules.best or line.evenings)
        rows.append([line.place, season.names[line.player], *_numbers(line.results), line.evenings, counted])
    return rows


def _columns(played_as: EveningFormat) -> list[str]:
    return [column for column in _DECIDING[played_as.ranking] if column != "points" or played_as.rules.gives_points]


def _figures(results: Results, played_as: EveningFormat) -> list[str]:
    figures = {
        "wins": str(results.wins),
        "points": points(results.points, played_as.rules),
        "place_points": format_decimal(results.place_points, "0.##", language().locale),
    }
    return [figures[column] for column in _columns(played_as)]


def _numbers(results: Results) -> list[object]:
    place_points = round(results.place_points, 2)
    return [results.wins, results.points, int(place_points) if place_points.is_integer() else place_points]
