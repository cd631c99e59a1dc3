import json

import pytest

from companion.exchange.bg_stats import read_bg_stats
from companion.rules import Refused
from tests.exchange.sheets import score, winners


def play(scores, winner=None, day=1, game=1, **more):
    seats = [{"playerRefId": at, "score": each, "winner": at == winner} for at, each in enumerate(scores)]
    return {"gameRefId": game, "playDate": f"2023-05-{day:02} 20:15:00", "playerScores": seats, **more}


def export(*plays, highest_wins=True):
    players = [{"id": at, "name": name} for at, name in enumerate(["Ana", "Ben", "Cy"])]
    games = [{"id": 1, "bggId": 811, "highestWins": highest_wins}, {"id": 2, "bggId": 13}]
    return json.dumps({"players": players, "games": games, "plays": plays}).encode()


def test_rummikub_plays_become_games_with_final_totals_oldest_first():
    data = export(play(["12+30 -2", "-15", -25], 0, day=9), play(["7", "9"], game=2), play(["-4", "4.0"], day=2))
    games, left_out = read_bg_stats(data)
    assert [(game.date.day, score(game).totals, winners(game)) for game in games] == [
        (2, (-4, 4), ["Ben"]),
        (9, (40, -15, -25), ["Ana"]),
    ]
    assert [str(each.text) for each in left_out] == ["1 game is left out because it is not Rummikub."]


@pytest.mark.parametrize("highest_wins", [True, False])
@pytest.mark.parametrize("scores", [["52", "14", "37"], ["3", "9", "5"], ["9", "5", "3"], [None, "", None], [4, 4, 9]])
def test_the_winner_is_the_one_that_was_marked(scores, highest_wins):
    [game], _ = read_bg_stats(export(play(scores, winner=1), highest_wins=highest_wins))
    assert winners(game) == ["Ben"]


def test_plays_that_cannot_count_are_listed():
    odd = [play([1, 2], ignored=True), play([1, 2], usesTeams=True), play([5]), play(["", ""]), play(["lots", 3])]
    games, left_out = read_bg_stats(export(play([5, -5]), *odd))
    assert (len(games), len(left_out)) == (1, 5)
    assert str(left_out[-1].text) == "The game of 2023-05-01 is left out. “lots” is not a whole number of points."


@pytest.mark.parametrize(
    ("data", "said"), [(export(play([1, 2], game=2)), "no games of Rummikub"), (b"{}", "not a complete export")]
)
def test_a_file_without_rummikub_is_refused(data, said):
    with pytest.raises(Refused, match=said):
        read_bg_stats(data)


def test_a_missing_score_is_not_a_zero():
    data = export(play(["12", "", "30"], winner=0), play(["12", None, "30"], day=2), highest_wins=False)
    [game], left_out = read_bg_stats(data)
    assert (game.totals, winners(game)) == ({}, ["Ana"])
    assert [str(each.text) for each in left_out] == [
        "A score is missing from the game of 2023-05-01, so only its winner is kept.",
        "The game of 2023-05-02 is left out. A score is missing, and no winner is marked.",
    ]


@pytest.mark.parametrize("scores", [["", "", ""], ["30", "4", "9"], ["30", "9", "4"]])
def test_the_first_rank_wins(scores):
    ranked = play(scores)
    for seat, rank in zip(ranked["playerScores"], (3, 1, 2), strict=True):
        seat["rank"] = rank
    [game], _ = read_bg_stats(export(ranked))
    assert winners(game) == ["Ben"]


@pytest.mark.parametrize(
    ("scores", "places", "notes"), [([30, 9, 4], (3, 1, 2), 0), ([4, 9, 30], (3, 1, 2), 0), ([9, 30, 9], (2, 1, 2), 1)]
)
def test_the_other_ranks_hold_where_the_scores_can_give_them_and_a_note_says_where_not(scores, places, notes):
    ranked = play(scores)
    for seat, rank in zip(ranked["playerScores"], (3, 1, 2), strict=True):
        seat["rank"] = rank
    [game], left_out = read_bg_stats(export(ranked))
    assert (score(game).ranks, len(left_out)) == (places, notes)


def test_anonymous_guests_are_different_people():
    file = json.loads(export(play([5, -2, -3]), play([4, -4], day=2)))
    file["players"][1]["isAnonymous"] = True
    file["plays"][0]["playerScores"][2]["playerRefId"] = 1
    games, _ = read_bg_stats(json.dumps(file).encode())
    assert len({name for game in games for name in game.names}) == 4
