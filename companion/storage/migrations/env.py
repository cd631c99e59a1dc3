"""What Alembic runs, for the app and for the `alembic` command."""

from alembic import context
from sqlalchemy import Connection, create_engine

from companion.storage.location import locate
from companion.storage.models import Game


def run_migrations(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=Game.metadata, render_as_batch=True)
    context.run_migrations()


if "connection" in context.config.attributes:  # the app's, with a transaction begun
    run_migrations(context.config.attributes["connection"])
else:
    with create_engine(locate().url).begin() as connection:
        run_migrations(connection)
