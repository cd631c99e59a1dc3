"""An evening has a title and an end, and the season has a measure of its own"""

from typing import Any

import sqlalchemy as sa
from alembic import op

from companion.rules.editions import EDITIONS
from companion.rules.house_rules import with_house_rules

revision = "0008"
down_revision = "0007"

_CLUBS = sa.text("SELECT scorebook_id, season_first, season_last, season_best FROM clubs")
_EVENINGS = sa.text(
    "SELECT date, format FROM evenings WHERE scorebook_id = :club"
    " AND EXISTS (SELECT 1 FROM games WHERE evening_id = evenings.id AND NOT deleted) ORDER BY date DESC, id DESC"
).columns(format=sa.JSON)
_SET_SEASON = sa.text("UPDATE clubs SET season = :season WHERE scorebook_id = :club").bindparams(
    sa.bindparam("season", type_=sa.JSON)
)


def upgrade() -> None:
    op.add_column("seats", sa.Column("has_left", sa.Boolean))
    op.add_column("evenings", sa.Column("title", sa.Text, nullable=False, server_default=""))
    op.add_column("evenings", sa.Column("in_season", sa.Boolean, nullable=False, server_default=sa.true()))
    op.add_column("evenings", sa.Column("gone", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("evenings", sa.Column("open_until", sa.Double, nullable=False, server_default="0"))
    op.execute(
        "UPDATE evenings SET open_until ="
        " (SELECT coalesce(max(changed_at), 0) + 12 * 3600 FROM games WHERE evening_id = evenings.id)"
    )
    op.add_column("clubs", sa.Column("season", sa.JSON, nullable=False, server_default="{}"))
    for club in op.get_bind().execute(_CLUBS).all():
        op.get_bind().execute(_SET_SEASON, {"club": club.scorebook_id, "season": _season(club)})
    with op.batch_alter_table("clubs") as clubs:
        for name in ("season_first", "season_last", "season_best"):
            clubs.drop_column(name)


def _season(club: Any) -> dict[str, object]:
    """The season keeps the measure that it showed: that of the newest evening in its period."""
    first = str(club.season_first or "")
    last = str(club.season_last or "")
    season = {"first": first or None, "last": last or None, "best": club.season_best}
    evenings = op.get_bind().execute(_EVENINGS, {"club": club.scorebook_id}).all()
    in_period = [evening for evening in evenings if first <= str(evening.date) <= (last or "9999")]
    for newest in (in_period or evenings)[:1]:
        rules = with_house_rules(EDITIONS[newest.format["edition"]], newest.format["house_rules"])
        season["ranked_by"] = {"measure": newest.format["ranking"], "penalties": rules.lowest_is_best}
    return season
