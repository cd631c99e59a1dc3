"""The first format"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "scorebooks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("link", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_scorebooks")),
        sa.UniqueConstraint("link", name=op.f("uq_scorebooks_link")),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_settings")),
    )
    op.create_table(
        "games",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("scorebook_id", sa.Integer(), nullable=False),
        sa.Column("uid", sa.Text(), nullable=False),
        sa.Column("score_link", sa.Text(), nullable=False),
        sa.Column("watch_link", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("edition", sa.Text(), nullable=False),
        sa.Column("house_rules", sa.JSON(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=True),
        sa.Column("target", sa.Integer(), nullable=True),
        sa.Column("announced", sa.JSON(), nullable=False),
        sa.Column("starter", sa.Integer(), nullable=False),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.Column("played_on", sa.Date(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("in_statistics", sa.Boolean(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("rematch_uid", sa.Text(), nullable=True),
        sa.Column("openings", sa.JSON(), nullable=False),
        sa.Column("taps", sa.JSON(), nullable=False),
        sa.Column("edition_key", sa.Text(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("tally", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scorebook_id"], ["scorebooks.id"], name=op.f("fk_games_scorebook_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_games")),
        sa.UniqueConstraint("score_link", name=op.f("uq_games_score_link")),
        sa.UniqueConstraint("scorebook_id", "uid", name=op.f("uq_games_scorebook_id_uid")),
        sa.UniqueConstraint("watch_link", name=op.f("uq_games_watch_link")),
    )
    with op.batch_alter_table("games", schema=None) as batch_op:
        batch_op.create_index(
            "ix_games_edition", ["scorebook_id", "deleted", "edition_key", "played_on", "id"], unique=False
        )
        batch_op.create_index("ix_games_history", ["scorebook_id", "deleted", "played_on", "id"], unique=False)
        batch_op.create_index(
            "ix_games_progress", ["scorebook_id", "deleted", "finished", "played_on", "id"], unique=False
        )

    op.create_table(
        "players",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("scorebook_id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scorebook_id"], ["scorebooks.id"], name=op.f("fk_players_scorebook_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_players")),
        sa.UniqueConstraint("scorebook_id", "name_key", name=op.f("uq_players_scorebook_id_name_key")),
    )
    op.create_table(
        "saved_rules",
        sa.Column("scorebook_id", sa.Integer(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("edition_key", sa.Text(), nullable=False),
        sa.Column("house_rules", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scorebook_id"], ["scorebooks.id"], name=op.f("fk_saved_rules_scorebook_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("scorebook_id", "name_key", name=op.f("pk_saved_rules")),
    )
    op.create_table(
        "revisions",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("round_id", sa.Text(), nullable=False),
        sa.Column("entry", sa.Text(), nullable=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_revisions_game_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", "number", name=op.f("pk_revisions")),
    )
    op.create_table(
        "seats",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("seat", sa.Integer(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("alias", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_seats_game_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], name=op.f("fk_seats_player_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("game_id", "seat", name=op.f("pk_seats")),
    )
    with op.batch_alter_table("seats", schema=None) as batch_op:
        batch_op.create_index("ix_seats_player", ["player_id", "game_id"], unique=False)
