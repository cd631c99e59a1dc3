"""The names that players had before a rename or a merge"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    player = sa.ForeignKey("players.id", name="fk_former_names_player_id", ondelete="CASCADE")
    op.create_table(
        "former_names",
        sa.Column("player_id", sa.Integer, player, primary_key=True),
        sa.Column("name_key", sa.Text, primary_key=True),
    )
