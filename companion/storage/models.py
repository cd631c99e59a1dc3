"""The tables. A change here needs a migration."""

import secrets
import time
from datetime import date
from typing import Annotated, Any

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, UniqueConstraint, false, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from companion.storage.database import Model

Key = Annotated[int, mapped_column(primary_key=True)]
InScorebook = Annotated[int, mapped_column(ForeignKey("scorebooks.id", ondelete="CASCADE"))]
InGame = Annotated[int, mapped_column(ForeignKey("games.id", ondelete="CASCADE"), primary_key=True)]


class Setting(Model):
    """A value of the server's own, such as its secret key."""

    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Scorebook(Model):
    __tablename__ = "scorebooks"

    id: Mapped[Key]
    link: Mapped[str] = mapped_column(unique=True)
    version: Mapped[str] = mapped_column(default=lambda: secrets.token_hex(8), server_default="")  # see `writing`


class Import(Model):
    """An import that is under way, or has ended and may be undone. Any server process can tell how far it is."""

    __tablename__ = "imports"

    ticket: Mapped[str] = mapped_column(primary_key=True)
    holding_id: Mapped[int | None] = mapped_column(ForeignKey("scorebooks.id", ondelete="SET NULL"))
    scorebook_id: Mapped[int | None] = mapped_column(ForeignKey("scorebooks.id", ondelete="CASCADE"))
    touched_at: Mapped[float] = mapped_column(Double, default=time.time)
    done: Mapped[float] = mapped_column(Double, default=0)
    outcome: Mapped[str | None]  # an `ImportOutcome`, as JSON
    file_name: Mapped[str] = mapped_column(server_default="")


class ImportedGame(Model):
    """A game that an import added, continued or replaced, with what it takes to undo that."""

    __tablename__ = "imported_games"
    __table_args__ = (Index("ix_imported_games_game_id", "game_id"),)

    ticket: Mapped[str] = mapped_column(ForeignKey("imports.ticket", ondelete="CASCADE"), primary_key=True)
    game_id: Mapped[InGame]
    status: Mapped[str]
    size: Mapped[int]  # of its changes after the import, which tells whether it was changed since
    old_size: Mapped[int] = mapped_column(server_default="0")
    old_steps: Mapped[int] = mapped_column(server_default="0")


class Player(Model):
    __tablename__ = "players"
    __table_args__ = (UniqueConstraint("scorebook_id", "name_key"),)

    id: Mapped[Key]
    scorebook_id: Mapped[InScorebook]
    name: Mapped[str]
    name_key: Mapped[str]
    member: Mapped[bool] = mapped_column(server_default=false())  # on the club's roster


class FormerName(Model):
    """A name that a player had before a rename or a merge. An import reads it as that player."""

    __tablename__ = "former_names"

    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), primary_key=True)
    name_key: Mapped[str] = mapped_column(primary_key=True)


class Merge(Model):
    """A merge of two players, with what it takes to undo it."""

    __tablename__ = "merges"

    key: Mapped[str] = mapped_column(primary_key=True)
    scorebook_id: Mapped[InScorebook]
    at: Mapped[float] = mapped_column(Double, default=time.time)
    name: Mapped[str]  # of the player who went
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))  # who stayed
    was_member: Mapped[bool]  # of the player who went
    made_member: Mapped[bool]  # the one who stayed became a member by it


class MergedSeat(Model):
    """A seat that a merge moved."""

    __tablename__ = "merged_seats"
    __table_args__ = (Index("ix_merged_seats_game_id", "game_id"),)

    merge_key: Mapped[str] = mapped_column(ForeignKey("merges.key", ondelete="CASCADE"), primary_key=True)
    game_id: Mapped[InGame]
    number: Mapped[Key]


class Club(Model):
    """The club of a scorebook that runs evenings."""

    __tablename__ = "clubs"

    scorebook_id: Mapped[InScorebook] = mapped_column(primary_key=True)
    name: Mapped[str]
    watch_link: Mapped[str] = mapped_column(unique=True)
    season: Mapped[dict[str, Any]] = mapped_column(JSON, server_default="{}")  # a `SeasonRules`


class TableCard(Model):
    """The printed card on a club's table, which leads to the game that is played there now."""

    __tablename__ = "table_cards"

    key: Mapped[str] = mapped_column(primary_key=True)
    scorebook_id: Mapped[InScorebook]
    number: Mapped[int]


class Evening(Model):
    __tablename__ = "evenings"
    __table_args__ = (
        UniqueConstraint("scorebook_id", "uid"),
        Index("ix_evenings_latest", "scorebook_id", "date", "id"),
    )

    id: Mapped[Key]
    scorebook_id: Mapped[InScorebook]
    uid: Mapped[str]
    link: Mapped[str] = mapped_column(unique=True)
    version: Mapped[str]  # changes with any of its games
    date: Mapped[date]
    format: Mapped[dict[str, Any]] = mapped_column(JSON)
    title: Mapped[str] = mapped_column(server_default="")
    in_season: Mapped[bool] = mapped_column(server_default=true())
    open_until: Mapped[float] = mapped_column(Double, server_default="0")  # after that, the table cards change nothing
    expected: Mapped[list[str]] = mapped_column(JSON)  # the names of those who wait for a seat
    gone: Mapped[list[str]] = mapped_column(JSON, server_default="[]")  # and of those who have one, but went home


class SavedRules(Model):
    __tablename__ = "saved_rules"

    scorebook_id: Mapped[InScorebook] = mapped_column(primary_key=True)
    name_key: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    edition_key: Mapped[str]
    house_rules: Mapped[dict[str, Any]] = mapped_column(JSON)


class Game(Model):
    __tablename__ = "games"
    __table_args__ = (
        UniqueConstraint("scorebook_id", "uid"),
        Index("ix_games_history", "scorebook_id", "deleted", "played_on", "id"),
        Index("ix_games_edition", "scorebook_id", "deleted", "edition_key", "played_on", "id"),
        Index("ix_games_progress", "scorebook_id", "deleted", "finished", "changed_at"),
        Index("ix_games_series", "scorebook_id", "series", "id"),
        Index("ix_games_evening", "evening_id", "sitting", "table_number"),
        Index("ix_games_size", "scorebook_id", "size"),
    )

    id: Mapped[Key]
    scorebook_id: Mapped[InScorebook]
    uid: Mapped[str]  # names the game in exports and on phones, and grants nothing
    series: Mapped[str]  # the same for a game and all its rematches
    score_link: Mapped[str] = mapped_column(unique=True)
    watch_link: Mapped[str] = mapped_column(unique=True)
    version: Mapped[str]
    in_statistics: Mapped[bool]
    deleted: Mapped[bool]
    taps: Mapped[list[Any]] = mapped_column(JSON)
    size: Mapped[int]  # of its changes, in bytes

    # Set for a game at a club's table.
    evening_id: Mapped[int | None] = mapped_column(ForeignKey("evenings.id", ondelete="SET NULL"))
    sitting: Mapped[int | None]
    table_number: Mapped[int | None]
    final: Mapped[bool | None]

    # Derived from the history, so that lists and standings need not replay each game.
    played_on: Mapped[date]  # its latest day
    changed_at: Mapped[float] = mapped_column(Double)
    edition_key: Mapped[str]
    scoring: Mapped[str]  # equal for games whose points add up
    by_wins: Mapped[bool] = mapped_column(server_default=false())  # rounds won decide it, before points
    finished: Mapped[bool]
    played: Mapped[int] = mapped_column(server_default="0")
    words: Mapped[str]  # the title and the note, to search in

    sitters: Mapped[list["StoredSeat"]] = relationship(
        order_by="StoredSeat.number", lazy="joined", passive_deletes=True
    )


class StoredSeat(Model):
    """Someone who sits in a game, or did before a change that can be undone."""

    __tablename__ = "seats"
    __table_args__ = (Index("ix_seats_player", "player_id", "game_id"),)

    game_id: Mapped[InGame]
    number: Mapped[Key]  # what the game's history calls them
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    seat: Mapped[int | None]  # derived, as is all below
    rank: Mapped[int | None]  # once the game is finished
    place: Mapped[int | None]  # as it stands, once the game has begun
    total: Mapped[int | None] = mapped_column(BigInteger)
    wins: Mapped[int | None]
    has_left: Mapped[bool | None]

    player: Mapped[Player] = relationship(lazy="joined")


class StoredChange(Model):
    """One step in a game's history. Rows are only ever added, except that undoing an import takes its own away."""

    __tablename__ = "changes"

    game_id: Mapped[InGame]
    number: Mapped[Key]
    change: Mapped[str]  # a `Change`, as JSON


class StoredTally(Model):
    """Derived: a `Tally` for each seat and each day of a game."""

    __tablename__ = "tallies"

    game_id: Mapped[InGame]
    seat: Mapped[Key]
    day: Mapped[date] = mapped_column(primary_key=True)
    paper_points: Mapped[int]
    paper_wins: Mapped[int]
    began_at: Mapped[float] = mapped_column(Double)
    first_place: Mapped[int]
    outcomes: Mapped[str]
    rounds: Mapped[int]
    rounds_won: Mapped[int]
    points: Mapped[int] = mapped_column(BigInteger)
    best: Mapped[int]
    best_place: Mapped[int]
    dearest: Mapped[int]
    dearest_place: Mapped[int]
    racks: Mapped[int]
    racks_worth: Mapped[int]
    jokers: Mapped[int]
