"""How a game is set up, changing that, and deleting the game."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Annotated

from pydantic import Field
from sqlalchemy import delete, exists

from companion.games.changes import Change, SavedRound, Seat, Setup
from companion.games.checks import TWO_LENGTHS, setup_problems
from companion.games.game import GameKey, GameRecord
from companion.games.store import changes_game, load_game
from companion.rules.editions import EDITIONS, MOST_SEATS
from companion.rules.language import _, ngettext
from companion.rules.problems import Conflict, Problem, refuse
from companion.rules.rounds import round_problems
from companion.rules.scoring import ScoredRound, next_starter, score_game
from companion.storage import values
from companion.storage.database import db, flush_erased, writing
from companion.storage.models import Game, Player, StoredSeat


class Settings(values.Body):
    """What is left out stays as it is."""

    edition: values.EditionKey | None = None
    house_rules: values.HouseRules = Field(default_factory=dict)
    rounds: values.RoundCount | None = None
    target: values.Target | None = None
    open: values.Flag = False
    starter: values.SeatNumber = 0
    ended: values.Flag = False
    date: values.Day | None = None
    title: values.Title = ""
    note: values.Note = ""
    carried: Annotated[list[values.Carried], Field(max_length=MOST_SEATS)] | None = None
    carried_wins: Annotated[list[values.CarriedWins], Field(max_length=MOST_SEATS)] | None = None


@changes_game
def change_settings(game: GameRecord, settings: Settings, views: Collection[str] = ()) -> GameRecord:
    changed = with_settings(game, settings)
    if changed is not game:
        game.require_unchanged(views)
    return changed


@changes_game
def play_on(game: GameRecord) -> GameRecord:
    """One more round, for a game that is over. A second tap finds it running and adds none."""
    setup, score = game.setup, game.score
    if not score.finished:
        return game
    at_least = score.dealt + 1 if score.over else setup.at_least
    return game.after(Change(setup=replace(setup, ended=False, at_least=at_least)))


def with_settings(game: GameRecord, settings: Settings) -> GameRecord:
    """The game as it would be. Only a new length can stop a played round from counting."""
    old, new = game.setup, set_up(game.setup, settings)
    if new == old:
        return game
    refuse(islice(_unscorable(game, new), 5))
    if (new.length, new.target) == (old.length, old.target):
        new = lengthened_for(new, game.not_late) if new.rules == old.rules else _rescored(game, new)
    restarted = _restarted(game.history.current_rounds, new) if new.starter != old.starter else ()
    return game.after(Change(setup=new, rounds=restarted))


def _rescored(game: GameRecord, setup: Setup) -> Setup:
    """Returns the setup, lengthened as far as its own rules need and no further.

    Earlier rules may have counted a round that these deal again. One more round that is still to come is kept.
    """
    to_come = game.setup.at_least - game.score.played
    setup = lengthened_for(replace(setup, at_least=0), game.not_late)
    if to_come > 0:
        return replace(setup, at_least=score_game(setup.terms, game.not_late).dealt + to_come)
    return setup


def lengthened_for(setup: Setup, rounds: Sequence[SavedRound]) -> Setup:
    """The setup, lengthened if it would end before all these rounds are played."""
    score = score_game(setup.terms, rounds)
    if not any(row.after_end and not row.result.redealt for row in score.rows):
        return setup
    return replace(setup, at_least=score.dealt)


def set_up(setup: Setup, settings: Settings) -> Setup:
    problems: list[Problem] = []
    edition, house_rules = setup.edition, setup.house_rules
    # Naming the same edition again keeps the rules that the game began with.
    if settings.edition and settings.edition != edition.key:
        if edition.joker_is_agreed:  # that cost was agreed for this edition alone
            house_rules = {name: value for name, value in house_rules.items() if name != "joker_penalty"}
        edition = EDITIONS[settings.edition]
    lengths = [each for each in (settings.rounds, settings.target, settings.open) if each]
    if len(lengths) > 1:
        problems.append(TWO_LENGTHS)
    elif lengths and (settings.rounds, settings.target) != (setup.length, setup.target):
        setup = replace(setup, rounds=settings.rounds, target=settings.target, at_least=0)
    setup = replace(setup, edition=edition, house_rules=house_rules, seats=_carrying(setup.seats, settings, problems))
    as_given = {"house_rules", "starter", "ended", "date", "title", "note"}
    setup = replace(setup, **settings.model_dump(include=as_given, exclude_unset=True, exclude_none=True))
    refuse([*problems, *setup_problems(setup)])
    return setup


def _carrying(seats: tuple[Seat, ...], settings: Settings, problems: list[Problem]) -> tuple[Seat, ...]:
    totals = [seat.carried for seat in seats] if settings.carried is None else settings.carried
    wins = [seat.carried_wins for seat in seats] if settings.carried_wins is None else settings.carried_wins
    for field, numbers in (("carried", totals), ("carried_wins", wins)):
        if len(numbers) != len(seats):
            why = ngettext(
                "There must be one number for the {count} player.",
                "There must be one number for each of the {count} players.",
                len(seats),
            )
            problems.append(Problem("not-a-list", why, field=field))
    if problems:
        return seats
    return tuple(replace(seat, carried=totals[at], carried_wins=wins[at]) for at, seat in enumerate(seats))


def _unscorable(game: GameRecord, setup: Setup) -> Iterator[Problem]:
    """The rounds that these rules cannot score. Each problem's field has the round's place."""
    if setup.rules == game.setup.rules:
        return
    for played, row in game.rounds:
        fault = next(round_problems(played.entry, setup.rules, len(setup.seats), played.one_round_game), None)
        if fault is None:
            continue
        code, number = "round-lacks-racks", row.number
        if fault.code != "rack-missing":
            code = "round-does-not-fit"
            why = _(
                "Round {number} cannot be scored that way. {why} Correct or remove it first.",
                number=number,
                why=fault.text,
            )
        elif row.result.redealt:
            why = _(
                "A blocked deal of round {number} was saved without the racks that this needs. "
                "Correct or remove it first.",
                number=number,
            )
        else:
            why = _(
                "Round {number} was saved without the racks that this needs. Correct or remove it first.", number=number
            )
        yield Problem(code, why, field=f"played.{game.history.rounds[played.id].place}")


def _restarted(rounds: Sequence[SavedRound], setup: Setup) -> tuple[SavedRound, ...]:
    return tuple(new for old, new in zip(rounds, with_starters(rounds, setup), strict=True) if new != old)


def with_starters(
    rounds: Sequence[SavedRound], setup: Setup, previous: ScoredRound | None = None
) -> Iterator[SavedRound]:
    """These rounds, each started by whoever is next after the one before."""
    for played in rounds:
        started = replace(played, starter=next_starter(previous, setup.starter, played.entry.present))
        previous = score_game(setup.terms, [started]).rows[0]
        yield started


@changes_game
def count_in_statistics(game: GameRecord, counts: bool) -> GameRecord:
    return replace(game, in_statistics=counts)


@changes_game
def set_deleted(game: GameRecord, deleted: bool) -> GameRecord:
    return replace(game, deleted=deleted)


def erase_game(key: GameKey) -> None:
    with writing(key.scorebook_id):
        if not load_game(key).deleted:
            raise Conflict(Problem("not-deleted", _("This game was restored meanwhile, so it was not erased.")))
        db.session.execute(delete(Game).where(Game.id == key.id))
        forget_unseated(key.scorebook_id)
    flush_erased()


def forget_unseated(scorebook_id: int) -> None:
    seated = exists().where(StoredSeat.player_id == Player.id) | exists().where(StoredSeat.merged_from == Player.id)
    db.session.execute(delete(Player).where(Player.scorebook_id == scorebook_id, ~seated, ~Player.member))
