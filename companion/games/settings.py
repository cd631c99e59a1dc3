"""Changes to how a game is set up: its rules, its length, who sits where, and whether it is kept."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Annotated

from pydantic import Field
from sqlalchemy import delete, exists, update

from companion.games.changes import Change, SavedRound, Seat, Setup
from companion.games.checks import TWO_LENGTHS, no_such_seat, setup_problems
from companion.games.game import GAME_OVER, GameKey, GameRecord
from companion.games.store import changes_game, get_game
from companion.rules.editions import EDITIONS, MOST_SEATS
from companion.rules.language import _, for_programs
from companion.rules.names import name_key, same_names
from companion.rules.problems import Conflict, Problem, Refused, refuse
from companion.rules.rounds import round_problems
from companion.rules.scoring import ScoredRound, next_starter, score_game
from companion.storage import values
from companion.storage.database import db, flush_erased, writing
from companion.storage.models import Game, Merge, MergedSeat, Player, StoredSeat

MOST_ROUNDS_NAMED = 5  # in a refusal


class Settings(values.Body):
    """A change of settings. What is left out stays as it is."""

    edition: values.EditionKey | None = None
    house_rules: values.HouseRules = Field(default_factory=dict)
    rounds: values.RoundCount | None = None
    target: values.Target | None = None
    open: values.Flag = False
    starter: values.SeatNumber = 0
    ended: values.Flag = False
    date: values.TypedDay | None = None
    title: values.Title = ""
    note: values.Note = ""
    carried: Annotated[list[values.Carried], Field(max_length=MOST_SEATS)] | None = None
    carried_wins: Annotated[list[values.CarriedWins], Field(max_length=MOST_SEATS)] | None = None


@changes_game
def change_settings(game: GameRecord, settings: Settings, versions: Collection[str] = ()) -> GameRecord:
    """Applies the settings. `versions` are those that the caller has seen."""
    changed = with_settings(game, settings)
    if changed is not game:
        game.require_unchanged(versions)
    return changed


@changes_game
def play_on(game: GameRecord) -> GameRecord:
    """Gives a finished game one more round. A second tap finds the game running, and adds none."""
    if not game.score.finished:
        return game
    setup = replace(game.setup, ended=False)
    if game.score.over:
        setup = replace(setup, at_least=game.score.dealt + 1)
    return game.after(Change(setup=setup))


def with_settings(game: GameRecord, settings: Settings) -> GameRecord:
    """Returns the game as it would be with these settings. Only a new length can stop a played round from counting."""
    old = game.setup
    new = apply_settings(old, settings)
    if new == old:
        return game
    if new.rules != old.rules:
        refuse(islice(_unscorable(game, new), MOST_ROUNDS_NAMED))
    if new.rules.lowest_is_best != old.rules.lowest_is_best:
        new = _with_handicaps(game, new)
    if new.length == old.length and new.target == old.target:
        new = _keeping_rounds(game, new)
    restarted = []
    if new.starter != old.starter:
        rounds = with_starters(game.history.current_rounds, new)
        restarted = [saved for saved in rounds if saved != game.round(saved.id)]
    return game.after(Change(setup=new, rounds=tuple(restarted)))


def _with_handicaps(game: GameRecord, setup: Setup) -> Setup:
    """Returns the setup with the totals that those who joined would have started from, under its way of scoring.

    A total that is changed together with the scoring stays as it was given.
    """
    for number, seat in enumerate(game.setup.seats):
        if seat.joined and seat == setup.seats[number]:
            handicap = 0
            if setup.rules.lowest_is_best:
                totals = score_game(setup.terms, _rounds_before_joining(game, number)).totals
                handicap = values.decode(values.Carried, max(totals[:number], default=0))
            seats = list(setup.seats)
            seats[number] = replace(seat, carried=handicap)
            setup = replace(setup, seats=tuple(seats))
    return setup


def _rounds_before_joining(game: GameRecord, seat: int) -> Iterator[SavedRound]:
    """An imported game does not say when someone joined, and there their first round tells it."""
    history = game.history
    without_seat = [step.number for step in history.steps if step.before.setup and len(step.before.setup.seats) <= seat]
    joined_at = max(without_seat, default=0)
    for saved in history.current_rounds:
        if seat in saved.entry.present or history.rounds[saved.id].revisions[0].step > joined_at:
            return
        yield saved


def _keeping_rounds(game: GameRecord, setup: Setup) -> Setup:
    """Returns the setup, made long enough for the rounds that count now.

    With other rules that is worked out afresh, since the old ones may have counted a round that these deal again.
    One more round that is still to come is kept.
    """
    if setup.rules == game.setup.rules:
        return lengthened_for(setup, game.rounds_before_end)
    to_come = game.setup.at_least - game.score.played
    setup = lengthened_for(replace(setup, at_least=0), game.rounds_before_end)
    if to_come > 0:
        return replace(setup, at_least=score_game(setup.terms, game.rounds_before_end).dealt + to_come)
    return setup


def apply_settings(setup: Setup, settings: Settings) -> Setup:
    """Returns the setup with these settings. Raises Refused with all their problems."""
    problems = []

    # Naming the same edition again keeps the rules that the game began with.
    if settings.edition and settings.edition != setup.edition.key:
        house_rules = dict(setup.house_rules)
        if setup.edition.joker_is_agreed:  # that cost was agreed for this edition alone
            house_rules.pop("joker_penalty", None)
        setup = replace(setup, edition=EDITIONS[settings.edition], house_rules=house_rules)

    lengths = [each for each in (settings.rounds, settings.target, settings.open) if each]
    if len(lengths) > 1:
        problems.append(TWO_LENGTHS)
    elif lengths and (settings.rounds != setup.length or settings.target != setup.target):
        setup = replace(setup, rounds=settings.rounds, target=settings.target, at_least=0)

    for field, numbers in settings.model_dump(include={"carried", "carried_wins"}, exclude_none=True).items():
        if len(numbers) == len(setup.seats):
            seats = [replace(seat, **{field: number}) for seat, number in zip(setup.seats, numbers, strict=True)]
            setup = replace(setup, seats=tuple(seats))
        else:
            why = for_programs("There must be one number for each of the {count} players.", count=len(setup.seats))
            problems.append(Problem("not-a-list", why, field=field))

    as_given = {"house_rules", "starter", "ended", "date", "title", "note"}
    setup = replace(setup, **settings.model_dump(include=as_given, exclude_unset=True, exclude_none=True))
    refuse([*problems, *setup_problems(setup)])
    return setup


def lengthened_for(setup: Setup, rounds: Sequence[SavedRound]) -> Setup:
    """Returns the setup, made longer if the game would end before all these rounds are played."""
    score = score_game(setup.terms, rounds)
    if score.played == score.dealt:
        return setup
    return replace(setup, at_least=score.dealt)


def with_starters(
    rounds: Sequence[SavedRound], setup: Setup, previous: ScoredRound | None = None
) -> Iterator[SavedRound]:
    """Yields these rounds, each started by the player who is next after the round before."""
    for saved in rounds:
        started = replace(saved, starter=next_starter(previous, setup.starter, saved.entry.present))
        previous = score_game(setup.terms, [started]).rows[0]
        yield started


def _unscorable(game: GameRecord, setup: Setup) -> Iterator[Problem]:
    """Yields a problem for each round that these rules cannot score. Its field has the round's place."""
    for saved, row in game.rounds:
        fault = next(round_problems(saved.entry, setup.rules, len(setup.seats), saved.one_round_game), None)
        if fault is None:
            continue
        code = "round-lacks-racks"
        if fault.code != "rack-missing":
            code = "round-does-not-fit"
            why = _(
                "Round {number} cannot be scored by these rules. {why} Correct or remove that round first.",
                number=row.number,
                why=fault.text,
            )
        elif row.result.redealt:
            why = _(
                "Round {number} was blocked and dealt again, but the tiles left were not entered. These rules "
                "need them. Correct or remove the blocked round first.",
                number=row.number,
            )
        else:
            why = _(
                "In round {number}, the tiles left were not entered. These rules need them. Correct or remove "
                "that round first.",
                number=row.number,
            )
        yield Problem(code, why, field=f"played.{game.history.rounds[saved.id].place}")


@changes_game
def join(game: GameRecord, name: str, handicap: int | None = None) -> GameRecord:
    """Seats a newcomer, who was away for the earlier rounds. Someone who had left gets their own seat back."""
    for number, seat in enumerate(game.setup.seats):
        if seat.left and name_key(game.names[number]) == name_key(name):
            return _with_left(game, number, left=False)
    refuse(replace(problem, field="name") for problem in same_names([*game.names, name]))
    if len(game.names) == MOST_SEATS:
        why = _("All {most} seats are taken.", most=MOST_SEATS)
        if len(game.setup.present) < MOST_SEATS:
            why = _(
                "All {most} seats are taken. Players who have left keep their seats, because their points "
                "still count. To play with {name}, end this game and start a new one.",
                most=MOST_SEATS,
                name=name,
            )
        raise Refused(Problem("player-count", why, field="name"))
    if handicap is None:
        handicap = values.decode(values.Carried, game.handicap)
    game = game.with_people([name])
    return _with_seats(game, [*game.setup.seats, Seat(game.people.index(name), carried=handicap, joined=True)])


@changes_game
def set_left(game: GameRecord, number: int, left: bool) -> GameRecord:
    """Notes that the player in this seat has left, or has come back."""
    if number >= len(game.names):
        raise Refused(no_such_seat("seat"))
    if game.setup.seats[number].left == left:
        return game
    return _with_left(game, number, left)


@changes_game
def reseat(game: GameRecord, names: Mapping[int, str]) -> GameRecord:
    """Gives these seats, with their rounds, to the players of these names."""
    wanted = [names.get(number, name) for number, name in enumerate(game.names)]
    if wanted == game.names:
        return game
    refuse(same_names(wanted))
    for name in wanted:
        _respell(game, name)
    return with_names(game, game.setup, wanted)


def with_names(game: GameRecord, setup: Setup, names: Sequence[str]) -> GameRecord:
    """Returns the game with this setup, and these names in its seats."""
    game = game.with_people(names)
    # Merged players have one name. Whoever has a seat stays that person, so that the merge can be undone.
    seated = {game.people[seat.person]: seat.person for seat in game.setup.seats}
    seats = []
    for seat, name in zip(setup.seats, names, strict=True):
        seats.append(replace(seat, person=seated.get(name, game.people.index(name))))
    setup = replace(setup, seats=tuple(seats))
    if setup == game.setup:
        return game
    return game.after(Change(setup=setup))


def _respell(game: GameRecord, name: str) -> None:
    """Mends "ben" to "Ben", for a player whom no other game shows."""
    plays_elsewhere = exists().where(StoredSeat.player_id == Player.id, StoredSeat.game_id != game.id)
    player = update(Player).where(Player.scorebook_id == game.scorebook_id, Player.name_key == name_key(name))
    db.session.execute(player.where(~plays_elsewhere).values(name=name))


def _with_left(game: GameRecord, number: int, left: bool) -> GameRecord:
    """Raises Refused if it would change the places of a finished game, as it can with penalties only."""
    seats = list(game.setup.seats)
    seats[number] = replace(seats[number], left=left)
    changed = _with_seats(game, seats)
    if game.score.finished and changed.own_score.ranks != game.own_score.ranks:
        raise Refused(GAME_OVER)
    return changed


def _with_seats(game: GameRecord, seats: Sequence[Seat]) -> GameRecord:
    setup = replace(game.setup, seats=tuple(seats))
    refuse(setup_problems(setup))
    return game.after(Change(setup=lengthened_for(setup, game.rounds_before_end)))


@changes_game
def count_in_statistics(game: GameRecord, counts: bool) -> GameRecord:
    return replace(game, in_statistics=counts)


@changes_game
def set_deleted(game: GameRecord, deleted: bool) -> GameRecord:
    """Deletes or restores the game. A deleted game is only hidden, until it is erased."""
    return replace(game, deleted=deleted)


def erase_game(key: GameKey) -> None:
    """Erases a deleted game for good. Raises Conflict if it is not deleted."""
    with writing(key.scorebook_id):
        if not get_game(key).deleted:
            raise Conflict(Problem("not-deleted", _("Someone has just restored this game, so it was not deleted.")))
        db.session.execute(delete(Game).where(Game.id == key.id))
        forget_unseated(key.scorebook_id)
    flush_erased()


def forget_unseated(scorebook_id: int) -> None:
    """Erases the players who are in no game and on no club's roster, unless undoing a merge needs them."""
    has_seats = exists().where(MergedSeat.merge_key == Merge.key)
    db.session.execute(delete(Merge).where(Merge.scorebook_id == scorebook_id, ~has_seats, ~Merge.was_member))
    seated = exists().where(StoredSeat.player_id == Player.id)
    either_end = (Merge.player_id == Player.id) | (Merge.name == Player.name)
    merged = exists().where(Merge.scorebook_id == scorebook_id, either_end)
    db.session.execute(delete(Player).where(Player.scorebook_id == scorebook_id, ~seated, ~merged, ~Player.member))
