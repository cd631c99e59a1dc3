"""An evening and a season as tables, which the pages, the wall, the sheets and the CSV files all show."""

from typing import Literal, NamedTuple

from babel.numbers import format_decimal

from companion.clubs.evening import EveningRecord
from companion.clubs.ranking import RankedBy, RankedPlayer, Results
from companion.clubs.season import Season
from companion.games.at_table import AtTable
from companion.printing.sheets import Blank
from companion.rules.language import Text, _
from companion.web.languages import language
from companion.web.wording import signed

Rows = list[list[object]]

ROUNDS_ON_A_SHEET = 12

_HEADINGS = {
    "wins": _("Wins"),
    "place_points": _("Place points"),
    "points": _("Points"),
    "average": _("Average"),
    "rounds": _("Rounds"),
    "evenings": _("Evenings"),
}
_CSV_HEADINGS = ("Place", "Player", "Wins", "Points", "Place points")  # the same in every language


class RankingLine(NamedTuple):
    place: int | None  # None until the player has played a round
    name: str
    figures: dict[str, str]  # by column
    block: Text | None = None  # the label of the lines that are ranked together, once there is a final


class RankingTable(NamedTuple):
    headings: dict[str, Text]  # of the columns that decide, the weightiest first
    lines: list[RankingLine]


def evening_table(evening: EveningRecord) -> RankingTable:
    headings = _deciding_columns(evening.format.ranked_by, evening.format.rules.gives_points)
    lines = []
    for line in evening.ranking:
        place = evening.places.get(line.player)
        lines.append(RankingLine(place, evening.names[line.player], _figures(line), _block(evening, line)))
    return RankingTable(headings, lines)


def season_table(season: Season) -> RankingTable:
    headings = _deciding_columns(season.ranked_by, season.has_points)
    headings["evenings"] = _HEADINGS["evenings"]
    lines = [RankingLine(line.place, season.names[line.player], _figures(line)) for line in season.ranking]
    return RankingTable(headings, lines)


def wall_phase(evening: EveningRecord) -> Literal["seating", "playing", "done"]:
    if evening.finished or not evening.playing:
        return "done"
    return "seating" if evening.sittings[-1].untouched else "playing"


def blank_sheets(evening: EveningRecord) -> list[Blank]:
    """Returns a scoresheet for each table of the latest sitting."""
    sitting = evening.latest
    if sitting is None:
        return []
    rounds = min(evening.format.rounds, ROUNDS_ON_A_SHEET)
    sheets = []
    for table in sitting.tables:
        title = AtTable(evening.id, sitting.number, table.number, sitting.final).title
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
    rows: Rows = [[*_CSV_HEADINGS, "Rounds", "Average", "Scores of"]]
    for line in evening.ranking:
        block = _block(evening, line)
        row = [evening.places.get(line.player), evening.names[line.player], *_sums(line.results)]
        rows.append([*row, line.results.rounds, _rounded(line.results.average), str(block or "")])
    return rows


def season_rows(season: Season) -> Rows:
    rows: Rows = [[*_CSV_HEADINGS, "Evenings", "Evenings counted", "Rounds", "Average"]]
    for line in season.ranking:
        counted = min(line.evenings, season.rules.best or line.evenings)
        row = [line.place, season.names[line.player], *_sums(line.results), line.evenings, counted]
        rows.append([*row, line.results.rounds, _rounded(line.results.average)])
    return rows


def _deciding_columns(ranked_by: RankedBy, has_points: bool) -> dict[str, Text]:
    columns = {"wins": ["wins"], "places": ["place_points"], "points": []}[ranked_by.measure]
    if ranked_by.penalties:
        columns += ["average", "rounds"]
    elif has_points or not columns:
        columns.append("points")
    return {column: _HEADINGS[column] for column in columns}


def _figures(line: RankedPlayer) -> dict[str, str]:
    results = line.results
    locale = language().locale
    return {
        "wins": str(results.wins),
        "place_points": format_decimal(results.place_points, "0.##", locale),
        "points": signed(results.points),
        "average": format_decimal(results.average, "0.00", locale).replace("-", "−"),
        "rounds": str(results.rounds),
        "evenings": str(line.evenings),
    }


def _block(evening: EveningRecord, line: RankedPlayer) -> Text | None:
    finals = len(evening.finals)
    if not finals:
        return None
    if not line.final:
        return _("Before the final")
    if line.final < finals:
        return _("Earlier final {number}", number=line.final)
    return _("Final, with the earlier scores") if evening.format.carry else _("Final")


def _sums(results: Results) -> list[object]:
    return [results.wins, results.points, _rounded(results.place_points)]


def _rounded(number: float) -> float:
    """Returns at most two decimals, and a whole number without any."""
    return int(number) if number == int(number) else round(number, 2)
