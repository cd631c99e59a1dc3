import datetime

import pytest

from companion.rules.rounds import WENT_OUT, PointsRound, Total
from tests.exchange.sheets import read, score, totals, winners

SIGNED = "Ana,Ben,Cy,Dee\n+24,-5,-16,-3\n-6,-11,+22,-5\n"
NUMBERED = "Round,Ana,Ben,Cy,Dee\n1,24,-5,-16,-3\n2,-6,-11,22,-5\n"
PENALTIES = {"scoring": "penalties"}


@pytest.mark.parametrize(
    "text",
    [
        SIGNED,
        SIGNED.replace("-", "−").replace(",", ";"),
        SIGNED.replace(",", "\t").replace("\n", "\r\n"),
        SIGNED.replace("\n", "\r"),
        SIGNED + "18,-16,6,-8\n",
        f"```\n{SIGNED}```\n",
        NUMBERED,
        NUMBERED.replace("Round", ""),
        NUMBERED.replace("Round", "Kolo"),
        NUMBERED + "3,,,,\n4,,,,\nTotal,18,-16,6,-8\n",
        NUMBERED + "3,0,0,0,0\n",
        NUMBERED + "3,0,,,\n4,0,0,0,0\nTotal,18,-16,6,-8\n",
        "Friday 13 March, version 1.2.3\n" + NUMBERED,
        NUMBERED + ",18,-16,6,-8\n",
        NUMBERED + "Yhteensä,18,-16,6,-8\nVoitot,1,0,1,0\nKeskiarvo,9,-8,3.5,-4\nSija,1.,4.,2.,3.\n",
        NUMBERED.replace("\n1", "\nStand,18,-16,6,-8\n1"),
        NUMBERED.replace("\n2", "\nTussenstand,24,-5,-16,-3\nRound,Ana,Ben,Cy,Dee\n2"),
        "Friday; the 13th, at Gran's\n,,,,\n\n" + NUMBERED.replace("\n2", "\n,,,,\n2"),
        "Joker,30,Opening,30\nKept by,Ana\n" + NUMBERED + "Next time at 8,,,,\n",
        "sep=;\nAna;Ben;Cy;Dee;Sum\n24,00;(5);-16;3-;0\n-6;-11;22.0;-5;0\n",
        "Kontrolle,Ana,Ben,Cy,Dee\n0,24,-5,-16,-3\n0,-6,-11,22,-5\n",
        "Tafel,Ana,Ben,Minuten,Cy,Dee,Begin\n4,24,-5,35,-16,-3,19:30\n4,-6,-11,20,22,-5,20:10\n",
        "Ana,Ben,Cy,Dee\n0,5,16,3\n6,11,,5\n",
        "Ana,Ben,Cy,Dee\nx,5,16,3\n6,11,x,5\n",
        "Ana,Ben,Cy,Dee,Snacks\n0,5,16,3,crisps\n6,11,,5,\n",
        "Ana,Ben,Cy,Dee,Total\n0,5,16,3,24\n6,11,0,5,22\n",
        "Ana,Ben,Cy,Dee\n,-5,-16,-3\n-6,-11,–,-5\n",
        "Ana,Ben,Eve,Cy,Dee\n,5,NA,16,3\n6,11,NA,,5\n",
        "Ana,Ben,Eve,Cy,Dee,Flo\n24,-5,0,-16,-3,0\n-6,-11,0,22,-5,0\n",
        ",#, Ana , Ben,Cy,Dee,Notes\n,R1,,5,16,3,close\n,R2,6,11,0,5\n,Totals:,6,16,16,8\n",
        "Ronda,Ana,Ben,Cy,Dee\n1,0,5,16,3\n2,6,11,0,5\n",
        "Kierros,Ana,Ben,Cy,Dee\n1,0,5,16,3\n2,6,11,0,5\nLopputulos,18,-16,6,-8\n",
        "Ana,Ben,Cy,Dee\n24,-5,-16,-3\n18,-16,6,-8\n",
        "Nr,Ana,Ana Σ,Ben,Ben Σ,Cy,Cy Σ,Dee,Dee Σ\n1,24,24,-5,-5,-16,-16,-3,-3\n2,-6,18,-11,-16,22,6,-5,-8\n",
        "Round,Ana,,Ben,,Cy,,Dee,,Sum,Blocked\n,+ / −,Total,+ / −,Total,+ / −,Total,+ / −,Total,,\n"
        "1,24,24,-5,-5,-16,-16,-3,-3,0,\n2,-6,18,-11,-16,22,6,-5,-8,0,\n3\nTotal,18,,-16,,6,,-8\nRank,1,,4,,2,,3\n",
        "Ronde,Ana,Ben,Cy,Dee,Notes\n1,24,-5,-16,-3,2 jokers\n2,-6,-11,22,-5,\n",
        "Ana,Ben,Cy,Dee,Notes\n24,-5,-16,-3,2 jokers\n-6,-11,22,-5,late\n",
        "Ana,Ben,Cy,Dee,Check\n0,5,16,3,24\n6,11,0,5,22\n",
        "Spieleabend,bei,Oma,und,Opa\n" + SIGNED,
        SIGNED + "0,0,0,0\n18,-16,6,-8\n",
        SIGNED.replace(",", "|"),
        NUMBERED.replace("\n1,", "\nFirst,"),
        "Ana,Ben,Cy,Dee,Notes\n0,5,16,3,2 J\n6,11,0,5,\n",
        "Speler,R1,R2\nAna,24,-6\nBen,-5,-11\nCy,-16,22\nDee,-3,-5\n",
        "Rummikub\nJoueur;1;2;Total\nAna;0;6;6\nBen;5;11;16\nCy;16;0;16\nDee;3;5;8\n",
    ],
)
def test_a_scoresheet_is_read_however_it_was_kept(text):
    assert totals(text, known_players=["dee"]) == [{"Ana": 18, "Ben": -16, "Cy": 6, "Dee": -8}]
    assert len(read(text, known_players=["dee"]).games[0].rounds) == 2


@pytest.mark.parametrize(
    "names", [["Ronda", "S", "No"], ["Sum Yi", "Hand", "Dee"], ["Som", "May", "Suma"], ["Jan", "Nan", "Mar"]]
)
def test_a_name_is_not_taken_for_a_heading(names):
    assert totals(f"{','.join(names)}\n0,5,9\n7,4,0\n") == [dict(zip(names, (7, -9, 2), strict=True))]


@pytest.mark.parametrize(
    "text", ["Ana,Ben,Cy\n,5,3\n,2,9\n", "Ben,Cy,Ana,Notes\n5,3,,\n2,9,,\n", "Ana,Ben,Cy,Total\n-,5,3,8\n-,2,9,11\n"]
)
def test_whoever_won_every_round_may_have_only_blanks(text):
    assert totals(text) == [{"Ana": 19, "Ben": -7, "Cy": -12}]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Round,A,B,C\n1,0,1,3\nTotal,0,1,3\n", (4, -1, -3)),
        ("Round,A,B,C\n1,0,7,3\n2,4,8,0\n", (6, -15, 9)),
        ("B,A,C\n7,3,-\n-,8,3\n6,2,-\n", (-2, -13, 15)),
        ("A,B,C\n9,-5,-4\n-2,8,-6\n7,-3,-4\n5,-4,-1\n19,-4,-15\n", (19, -4, -15)),
        ("A,B\n1 520,-1 520\n", (1520, -1520)),
    ],
)
def test_what_arithmetic_settles_is_not_asked(text, result):
    assert [tuple(game.values()) for game in totals(text)] == [result]


@pytest.mark.parametrize("others", [[3, 8, 9, 14, 20, 31], [17, 25, 12, 9, 31, 14] * 5], ids=["ids", "minutes"])
def test_other_numbers_beside_penalties_do_not_become_a_player(others):
    racks = ("0,13,8", "22,0,6", "5,17,0") * 10
    text = "Zeit,A,B,C\n" + "".join(f"{other},{row}\n" for other, row in zip(others, racks, strict=False))
    [question] = read(text).problems
    assert (question.column, question.example) == ("Zeit", "A,B,C")


@pytest.mark.parametrize(
    ("text", "field", "answer", "result"),
    [
        ("Gus,Mia\n41,0\n0,12\n", "scores", "winner-points", {"Gus": 41, "Mia": 12}),
        ("Nr,A,B\n1,0,58\n2,45,0\nTotal,13,-13\n", "scores", "penalties", {"A": 13, "B": -13}),
        ("Gus,Mia\n41,\n,12\n", "scores", "penalties", {"Gus": -29, "Mia": 29}),
        ("Gus,Mia\n1,0\n0,1\n1,0\n", "scores", "penalties", {"Gus": -1, "Mia": 1}),
        ("Gus,Mia\n20,-20\n31,-31\n25,-25\n", "scores", "running-totals", {"Gus": 25, "Mia": -25}),
        ("Gus,Mia\n20,-20\n-9,9\n", "scores", "running-totals", {"Gus": -9, "Mia": 9}),
        ("Gus,Mia\n4,-4\n-30,30\n-2,2\n", "scores", "running-totals", {"Gus": -2, "Mia": 2}),
        ("A,B,C\n9,-5,-4\n29,-15,-14\n", "scores", "running-totals", {"A": 29, "B": -15, "C": -14}),
        ("Gus,Mia\n20,-20\n31,-31\n25,-25\n", "scores", "points", {"Gus": 76, "Mia": -76}),
        ("A,B,C\n0,5,9\n0,8,3\n0,13,12\n", "unclear_rows", "skip", {"A": 25, "B": -13, "C": -12}),
        ("A,B,C\n0,5,9\n0,8,3\n0,13,12\n", "unclear_rows", "rounds", {"A": 50, "B": -26, "C": -24}),
        ("Round,A,B,C\n1,9,-5,-4\nFinale,-2,8,-6\n", "unclear_rows", "rounds", {"A": 7, "B": 3, "C": -10}),
        ("Round,A,B\none,9,-9\n2,-2,2\n3,4,-4\n", "unclear_rows", "rounds", {"A": 11, "B": -11}),
        ("A,B,C\n1,0,5\n2,4,0\n3,0,7\n", "players", ("A", "b", "C"), {"A": -6, "B": 12, "C": -6}),
        ("Tisch,A,B,C\n3,0,5,9\n3,4,0,2\n", "players", ("A", "B", "C"), {"A": 10, "B": 1, "C": -11}),
        ("A,B,C,Razem\n0,5,9,14\n4,0,2,6\n", "players", ("A", "B", "C"), {"A": 10, "B": 1, "C": -11}),
        ("A,B,C,D\n5,9,,\n7,2,,\n", "players", ("A", "B", "C"), {"A": -12, "B": -11, "C": 23}),
        ("A,B,C\n152,87,203\n", "scores", "totals", {"A": 152, "B": 87, "C": 203}),
    ],
)
def test_where_two_readings_fit_the_one_choice_that_settles_it_is_asked(text, field, answer, result):
    reading = read(text, known_players=["b", "c"])
    assert ([problem.field for problem in reading.problems], reading.games) == ([field], ())
    assert totals(text, known_players=["b", "c"], **{field: answer}) == [result]


@pytest.mark.parametrize(
    "text",
    [
        "A,B,C\n1,0,0\n0,0,1\n1,0,0\n1,0,0\n",
        "A,B,C\n1,,\n,,1\n1,,\n1,0,0\n",
        "Nr,A,B,C\n1,x,,\n2,,,✓\n3,X,,\n4,x,,\n",
        "A,B,C\nTRUE,FALSE,FALSE\nFALSE,FALSE,TRUE\nTRUE,FALSE,FALSE\nTRUE,FALSE,FALSE\n",
        "Round,A,,B,,C,\n,Won,Rack,Won,Rack,Won,Rack\n1,x,,,5,,9\n2,,4,,8,x,\n3,x,,,2,,2\n4,x,,,7,,1\n",
    ],
)
@pytest.mark.parametrize("edition", ["runo", "sabra-2019"])
def test_win_marks_give_the_game_to_whoever_won_most_rounds(text, edition):
    [game] = read(text, edition).games
    assert (score(game, edition).wins, winners(game, edition)) == ((3, 0, 1), ["A"])


def test_two_players_subtotals_without_a_label_are_asked_about():
    text = "Date,A,B\n2024-03-01,5,-5\n,-9,9\n,-4,4\n2024-03-08,7,-7\n,-1,1\n,6,-6\n"
    assert [problem.field for problem in read(text).problems] == ["unclear_rows"]
    assert totals(text, unclear_rows="skip") == [{"A": -4, "B": 4}, {"A": 6, "B": -6}]


def test_leaving_out_two_players_totals_keeps_a_round_that_only_looks_like_a_subtotal():
    text = "A,B\n30,-30\n-18,18\n12,-12\n24,-24\n"
    assert totals(text, scores="points", unclear_rows="skip") == [{"A": 24, "B": -24}]


def test_players_whose_names_have_digits_stay_across():
    assert totals("Round,P1,P2,P3\n1,9,-5,-4\n2,-2,8,-6\n") == [{"P1": 7, "P2": 3, "P3": -10}]


def test_a_tally_of_wins_is_not_taken_for_racks():
    text = "Tag;A;B;C\n14.01.2022;3;0;2\n28.01.2022;0;4;1\n"
    assert [problem.field for problem in read(text, "runo", known_players=["c"]).problems] == ["scores"]
    assert [problem.field for problem in read(text[:27], "runo", known_players=["a", "c"]).problems] == ["scores"]
    assert [winners(game, "runo") for game in read(text, "runo", scores="wins").games] == [["A"], ["B"]]


def test_in_runo_too_a_number_may_be_the_winners_or_the_losers():
    text = "A,B\n41,0\n0,12\n9,0\n"
    assert [problem.field for problem in read(text, "runo").problems] == ["scores"]
    games = [read(text, "runo", scores=scores).games[0] for scores in ("winner-points", "penalties")]
    assert [winners(game, "runo") for game in games] == [["A"], ["B"]]


def test_a_reading_that_was_chosen_wrongly_is_not_blamed_on_another_game():
    assert read(SIGNED, scores="penalties").problems[0].code == "other-reading"


def test_running_totals_of_penalties_are_found_by_their_steps():
    text = "A,B,C\n0,6,57\n11,6,60\n16,8,60\n"
    assert totals(text, house_rules=PENALTIES) == [{"A": 16, "B": 8, "C": 60}]
    assert read(text).scores == "running-totals"
    assert totals(text.replace("C\n", "C\n0,0,0\n"), house_rules=PENALTIES) == [{"A": 16, "B": 8, "C": 60}]


@pytest.mark.parametrize("start", [250, 1250])
@pytest.mark.parametrize("restart", ["false", "sheet"])
def test_running_totals_go_on_from_those_that_are_carried_over(start, restart):
    rows = [("Brought forward", 0), ("2026-11-03", 23), ("2026-11-03", 8), ("2026-11-05", -33)]
    text = "Date,A,B\n" + "".join(f"{day},{start + more},{-start - more}\n" for day, more in rows)
    games = totals(text, scores="running-totals", restart=restart)
    assert [game["A"] for game in games] == [start + 8, -41]
    assert totals(text.rpartition("2026-11-05")[0], scores="running-totals") == games[:1]


def test_one_sheet_is_asked_whether_its_running_totals_ever_start_again():
    (question,) = read("Date,A,B\n2024-03-01,10,-10\n2024-03-02,4,-4\n", scores="running-totals").problems
    assert list(question.answers) == ["true", "false"]


def test_running_totals_that_start_high_are_told_how_to_carry_them_over():
    text = "Date,A,B\n{},1273,-1273\n2026-11-03,1258,-1258\n2026-11-03,1217,-1217\n"
    (problem,) = read(text.format("2026-11-03")).problems
    assert "write “Carried over” to their left" in problem.message
    assert totals(text.format("Carried over")) == [{"A": 1217, "B": -1217}]


def test_a_row_of_totals_that_adds_the_rows_up_shows_that_they_are_rounds():
    text = "Nr,A,B\n1,5,-5\n2,9,-9\n"
    assert [problem.field for problem in read(text).problems] == ["scores"]
    assert totals(text + "Total,14,-14\n") == [{"A": 14, "B": -14}]
    assert [problem.field for problem in read(text + "Total,9,-9\n").problems] == ["scores"]


def test_rounds_that_could_be_running_totals_say_so():
    assert read("A,B,C\n21,-5,-16\n-6,-1,7\n").could_be_running is False
    assert read("A,B,C\n21,-5,-16\n-6,-17,23\n").could_be_running is True


def test_running_totals_that_end_with_zeros_are_asked_whether_they_came_back_to_zero():
    text = "A,B,C\n21,-5,-16\n15,2,-17\n0,0,0\n0,0,0\n"
    assert [problem.field for problem in read(text).problems] == ["unclear_rows"]
    assert totals(text, unclear_rows="skip") == [{"A": 15, "B": 2, "C": -17}]
    assert totals(text, unclear_rows="rounds") == [{"A": 0, "B": 0, "C": 0}]
    assert [note.row for note in read(text, unclear_rows="rounds").left_out] == [5]


def test_zeros_that_no_round_can_lead_to_are_left_out_of_running_totals():
    assert totals("A,B,C\n21,-5,-16\n15,2,-17\n31,-4,-27\n0,0,0\n") == [{"A": 31, "B": -4, "C": -27}]


def test_running_totals_with_the_newest_first_may_begin_with_zeros():
    text = "Date,A,B,C\n2024-03-22,15,2,-17\n2024-03-15,21,-5,-16\n2024-03-08,0,0,0\n"
    assert totals(text) == [{"A": 21, "B": -5, "C": -16}, {"A": -6, "B": 7, "C": -1}]


def test_round_numbers_may_go_on_from_an_earlier_sheet():
    text = "Date,Round,A,B,C\n2024-03-15,5,0,5,16\n2024-03-15,6,6,7,0\n,Total,6,12,16\n"
    assert totals(text, house_rules=PENALTIES) == [{"A": 6, "B": 12, "C": 16}]


def test_a_player_whose_name_means_round_may_score_two_numbers_in_a_row():
    text = "A,B,Ronda\n5,-5,\n-20,-11,31\n-2,-30,32\n"
    assert totals(text, scores="points") == [{"A": -17, "B": -46, "Ronda": 63}]


def test_a_check_of_one_round_is_no_player_though_the_totals_have_none():
    assert totals("A,B,Yht.\n-43,43,0\n-43,43\n", unclear_rows="skip") == [{"A": -43, "B": 43}]


def test_running_totals_of_two_players_may_need_two_more_answers():
    text = "Date,A,B\n2024-03-01,10,0\n2024-03-01,10,4\n2024-03-02,17,4\n"
    assert [problem.field for problem in read(text, scores="running-totals").problems] == ["steps"]
    assert totals(text, scores="running-totals", steps="winner-points") == [{"A": 10, "B": 4}, {"A": 7, "B": 0}]
    text = "Date,A,B\n2024-03-01,10,-10\n2024-03-02,4,-4\n"
    assert [problem.field for problem in read(text, scores="running-totals").problems] == ["restart"]
    assert totals(text, scores="running-totals", restart="false")[1] == {"A": -6, "B": 6}


@pytest.mark.parametrize(
    "text", ["A,B,C\n140,25,-165\n", ",A,B,C\nStand,140,25,-165\n", "Name,Total,Wins\nA,140,9\nB,25,7\nC,-165,2\n"]
)
def test_totals_alone_are_carried_over(text):
    [game] = read(text).games
    assert (game.totals, game.rounds) == ({"A": 140, "B": 25, "C": -165}, ())


def test_totals_above_the_rounds_are_where_the_game_begins():
    assert totals("Nr,A,B\nÜbertrag,100,-100\n1,-7,7\nSumme,93,-93\n") == [{"A": 93, "B": -93}]


def test_each_date_is_a_game_of_those_who_were_there_or_a_part_of_one_long_game():
    text = "Datum,A,B,C,D,E\n21-05-2024,-,4,NA,-4,\n14-05-2024,9,-7,-2,,\n,-3,5,-2,,\n"
    assert totals(text) == [{"A": 6, "B": -2, "C": -4}, {"B": 4, "D": -4}]
    [game] = read(text, one_game=True).games
    assert [deal.date.day for deal in game.rounds] == [14, 14, 21]
    assert score(game).rows[2].result.points == (None, 4, None, -4)


def test_among_regulars_the_winners_blank_is_that_of_someone_who_was_there():
    text = "Date,A,B,C,D,E\n2024-05-14,,7,2,,\n2024-05-14,3,,2,,\n2024-05-21,,,4,,6\n2024-05-21,,,,9,1\n"
    assert totals(text) == [{"A": 6, "B": -2, "C": -4}, {"C": 6, "D": 1, "E": -7}]


def test_whoever_was_away_does_not_win_a_row_that_lacks_its_zero():
    reading = read("A,B,C,D\n0,7,2,\n3,8,4,\n5,0,1,\n", known_players=["c"])
    assert [problem.code for problem in reading.problems] == ["one-winner"]


def test_two_tables_on_one_evening_and_round_numbers_that_start_again_are_separate_games():
    assert totals("Date,A,B,C,D\n2024-05-14,5,-5,,\n2024-05-14,,,-2,2\n") == [{"A": 5, "B": -5}, {"C": -2, "D": 2}]
    again = NUMBERED + "Total,18,-16,6,-8\n1,3,-1,-1,-1\nTotal,3,-1,-1,-1\nOverall,21,-17,5,-9\n"
    assert [game["Ana"] for game in totals(again)] == [18, 3]


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-03-15", "2024/3/15", "15/03/2024", "3/15/24", "15-3-2024", "15.03.24", "15. 3. 2024"),
        *("15 Mar 2024", "15-Mar-24", '"Friday, March 15th, 2024"', "15. März 2024", "vr 15 mrt. 2024"),
        *("15 de marzo de 2024", "15 mars 2024", "15 במרץ 2024", "15 marca 2024", "2024年3月15日"),
        *("2024-03-15T19:30:00Z", "3/15/2024 7:30 PM"),
    ],
)
def test_dates_are_read_in_a_column_a_title_or_a_heading(spelling):
    for text in (f"When,A,B\n{spelling},5,-5\n", f"Club night,{spelling}\nA,B\n5,-5\n", f"A,B\n{spelling},\n5,-5\n"):
        assert [game.date for game in read(text).games] == [datetime.date(2024, 3, 15)]


@pytest.mark.parametrize("number", [45366, 45366.8125, 20240315])
def test_a_column_of_dates_may_have_been_saved_as_numbers(number):
    assert read(f"When,A,B\n{number},5,-5\n").games[0].date == datetime.date(2024, 3, 15)
    assert read(f"Club,{number}\nA,B\n5,-5\n").games[0].date is None


def test_a_date_that_can_be_read_two_ways_or_has_no_year_is_asked_about():
    text = "Date,A,B\n03/04/2024,5,-5\n"
    assert [problem.field for problem in read(text).problems] == ["dates"]
    assert read(text, dates="mdy").games[0].date == datetime.date(2024, 3, 4)
    assert read(text + "25/04/2024,-9,9\n", scores="points").games[0].date == datetime.date(2024, 4, 3)
    assert [problem.field for problem in read("Night of 03/04/2024\nA,B\n5,-5\n").problems] == ["dates"]
    text = "Date,A,B\n28 Dec,5,-5\n4 Jan,-9,9\n"
    assert [problem.field for problem in read(text).problems] == ["year"]
    assert [game.date.year for game in read(text, year=2023, scores="points").games] == [2023, 2024]


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        (SIGNED + "10,-5,-3,-1\n", "points-unbalanced", "Row 4: The points add up to 1,"),
        ("Title\n\n" + SIGNED.replace("-16", "-1b"), "not-a-score", "Row 4: “-1b” under Cy"),
        (SIGNED.replace("-16", "-1.600"), "not-a-score", "-1.600"),
        (SIGNED.replace("-16", "#REF!"), "not-a-score", "Row 2: “#REF!” under Cy"),
        (SIGNED + "10,6,-8,-8\n", "two-plus-scores", "Row 4"),
        (NUMBERED + "Total,18,-16,6,-9\n", "wrong-totals", "Row 4: Dee’s total is given as -9"),
        (NUMBERED + "Result,18,-16,6,-9\n", "round-or-totals", "Row 4"),
        (SIGNED + "Ana,Ben,Eve,Flo\n3,-1,-1,-1\n", "second-header", "Row 4"),
        ("Ana,Ben,Cy\n0,0,5\n0,3,4\n2,9,0\n", "one-winner", "Row 2"),
        ("Ana,Ben\n5,-5,7\n", "unnamed-column", "Column C"),
        ("Ana,ana\n5,-5\n", "same-name", "Ana"),
        ("A,B,C,D,E\n8,-2,-2,-3,-1\n9,-5,-4,,\n", "player-count", "Row 2: Sabra 2019 is for 2 to 4 players, not 5"),
        ("Date,A,B\n2024-02-30,5,-5\n", "not-a-date", "Row 2: “2024-02-30”"),
        ("Date,A,B\n0224-02-13,5,-5\n", "not-a-date", "Row 2: “0224-02-13”"),
        ("Date,Player,Score\n2024-02-03,Ana,5\n2024-02-03,Ben,-5\n", "no-players", "Give each player a column"),
        ("5,-5\n-3,3\n", "no-header", "names"),
        ("Ana,Ben\n", "no-rounds", "no rounds"),
    ],
)
def test_what_cannot_be_read_is_named(text, code, said):
    [problem] = read(text).problems
    assert problem.code == code
    assert said in problem.message


@pytest.mark.parametrize(
    "rows",
    ["45,70,-20,5\n85,15,30,0\n", "12,-35,-7,30\n-18,22,9,-13\n", "8000,-2000,-2000,-4000\n-1000,3000,-1000,-1000\n"],
)
def test_a_sheet_of_another_game_is_refused_as_such_with_few_examples(rows):
    problems = read("Nr,N,E,S,W\n" + "".join(f"{n},{row}\n" for n, row in enumerate(rows.split() * 100, 1))).problems
    assert (problems[0].code, len(problems)) == ("other-game", 5)


def test_everything_left_out_is_listed_and_can_be_changed():
    text = "Our club\nNr,A,B,C,Notes\n1,9,-5,-4,fun\n2,0,0,0,\n2,-2,8,-6,\nSum,7,3,-10,\n"
    assert [(each.row, each.column) for each in read(text).left_out] == [(None, 5), (1, None), (4, None), (6, None)]
    assert totals(text, skip=frozenset({3, 6})) == [{"A": -2, "B": 8, "C": -6}]
    assert read(text, roles={"Notes": "player"}).problems[0].message.startswith("Row 3: “fun” under Notes")


def test_racks_are_kept_only_where_the_points_tell_them():
    assert read(SIGNED).games[0].rounds[0].entry.racks == (WENT_OUT, Total(5), Total(16), Total(3))
    assert read(SIGNED, "classic").games[0].rounds[0].entry == PointsRound((24, -5, -16, -3), (0,))
    assert score(read("A,B,C\n4,-7,3\n", "classic").games[0], "classic").wins == (1, 0, 1)


def test_house_rules_decide_what_fits():
    assert totals("A,B,C\n19,-5,-4\n-2,18,-6\n", house_rules={"win_bonus": 10}) == [{"A": 17, "B": 13, "C": -10}]
    assert totals("A,B\n41,0\n0,12\n", house_rules=PENALTIES) == [{"A": 41, "B": 12}]
    assert totals("A,B\n41,-10\n-10,12\n", house_rules=PENALTIES | {"win_bonus": 10}) == [{"A": 31, "B": 2}]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Ana,Ben,Minutes,Cy\n0,5,35,16\n6,7,20,0\n", "Minutes"),
        ("Ana,Ben,Cy,Kesto\n0,5,16,35\n6,7,0,20\n", "Kesto"),
        ("Kesto,Ana,Ben\n35,0,5\n20,6,0\n", "Kesto"),
        ("Ana,Ben,Kesto\n" + "0,5,35\n6,0,20\n0,9,41\n" * 2, "Kesto"),
        ("A,B,C,D,Kesto\n0,5,16,3,35\n6,0,7,2,20\n8,1,0,4,27\n3,9,2,0,31\n", "Kesto"),
        ("A,B,C,D,Kesto\n,5,16,3,35\n6,,7,2,20\n8,1,,4,27\n3,9,2,,31\n", "Kesto"),
    ],
)
def test_a_column_that_never_wins_is_asked_about(text, column):
    [question] = read(text).problems
    assert (question.field, question.column) == ("players", column)
    assert column not in totals(text, roles={column: "ignored"}, scores="penalties")[0]
    assert column in totals(text, "xp", roles={column: "player"})[0]


@pytest.mark.parametrize(
    ("days", "dates"),
    [
        (["18 May", "2 Apr", "11 Jan"], ["2025-01-11", "2025-04-02", "2025-05-18"]),
        (["11 Jan", "30 Dec", "2 Nov"], ["2024-11-02", "2024-12-30", "2025-01-11"]),
        (["18 Apr", "25 Dec", "5 Apr"], ["2025-04-18", "2025-12-25", "2026-04-05"]),
    ],
)
def test_dates_without_a_year_may_run_either_way(days, dates):
    text = "Date,A,B\n" + "".join(f"{day},5,-5\n" for day in days)
    assert [str(game.date) for game in read(text, year=2025, scores="points").games] == dates


@pytest.mark.parametrize("times", [(" 23:40", " 00:10"), (" 11:40 PM", " 12:10 AM"), (",23:40", ",0:10")])
def test_a_round_after_midnight_belongs_to_its_evening(times):
    header = "Date,Time,A,B" if "," in times[0] else "Date,A,B"
    text = f"{header}\n2024-03-01{times[0]},5,-5\n2024-03-02{times[1]},-9,9\n"
    assert totals(text, scores="points") == [{"A": -4, "B": 4}]


def test_rounds_won_so_far_are_not_taken_for_round_numbers():
    text = "Gus,Mia\n1,0\n2,0\n2,1\n3,1\n4,1\n4,2\n"
    [game] = read(text, "runo", scores="running-totals").games
    assert score(game, "runo").wins == (4, 2)


def test_rows_after_the_last_round_number_are_asked_about():
    text = "No,A,B,C\n1,0,5,9\n2,4,0,2\n3,0,1,3\n,4,6,0\n,4,6,0\n"
    assert [problem.field for problem in read(text).problems] == ["unclear_rows"]
    assert len(read(text, unclear_rows="rounds").games[0].rounds) == 5


def test_wins_on_each_evening_are_offered_as_a_reading():
    text = "Date,A,B,C\n2021-03-20,3,2,2\n2021-03-27,1,9,4\n"
    assert list(read(text).problems[0].answers) == ["totals", "wins"]


def test_totals_may_be_larger_than_a_round_and_a_round_that_is_too_large_is_called_so():
    assert totals("No,A,B\nStart,100020,-100020\n1,5,-5\nTotal,100025,-100025\n") == [{"A": 100025, "B": -100025}]
    [problem] = read("A,B\n5,-5\n100020,-100020\n", scores="points").problems
    assert problem.message == "Row 3: 100020 is more points than anyone can score."
