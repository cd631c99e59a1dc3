"""The app factory."""

import atexit
import os
from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

import click
from flask import Flask
from flask_compress import Compress

from companion.clubs import api as clubs_api
from companion.clubs import club_views, evening_views
from companion.clubs.evening import tell_table
from companion.exchange import api as exchange_api
from companion.exchange import views as exchange
from companion.exchange.importing import clear_away
from companion.games import api as games_api
from companion.games.store import rescore_if_needed
from companion.games.views import board, offline, rounds, setup
from companion.hosting import views as host
from companion.hosting.addresses import ServerError, behind_proxy, public_url
from companion.hosting.automatic_backups import LONGEST_KEPT, AutomaticBackups
from companion.hosting.backups import keep_a_copy, refuse_lost_database
from companion.hosting.polling import QuickPolls
from companion.photo import api as photo_api
from companion.printing import views as printing
from companion.referee import api as referee_api
from companion.referee import views as referee
from companion.scorebook.views import home, house_rules, players, results
from companion.storage.location import locate
from companion.storage.schema import open_database
from companion.web import access, assets, errors, languages, limits, once, security, wording
from companion.workers import keep_caches_in

PAGES = (
    # The core.
    home.blueprint,
    players.blueprint,
    house_rules.blueprint,
    results.blueprint,
    setup.blueprint,
    board.blueprint,
    rounds.blueprint,
    offline.blueprint,
    referee.blueprint,
    printing.blueprint,
    # The extras.
    club_views.blueprint,
    evening_views.blueprint,
    exchange.blueprint,
    host.blueprint,
)
CALLS = (
    games_api.blueprint,
    referee_api.blueprint,
    clubs_api.blueprint,
    exchange_api.blueprint,
    photo_api.blueprint,
)


def create_app(config: Mapping[str, Any] | None = None) -> Flask:
    """Returns the whole WSGI app, and starts its automatic backups unless TESTING is on or AUTOMATIC_BACKUPS off.

    DATA, DATABASE_URL, PUBLIC_URL, PROXY and INVITE_ONLY come from `config`, else from the COMPANION_ variables.
    """
    package = Path(__file__).resolve().parent
    root = package if (package / "templates").is_dir() else package.parent  # installed, or in a checkout
    app = Flask("companion", template_folder=root / "templates", static_folder=None)
    app.config.update(
        PUBLIC_URL=public_url(),
        PROXY=os.environ.get("COMPANION_PROXY", ""),
        PHONE_URL="",
        OTHER_URLS=(),
        BACKUP_DAYS=LONGEST_KEPT,
        INVITE_ONLY=_yes_or_no("COMPANION_INVITE_ONLY"),
        TRANSLATIONS=package / "translations",
        MAX_CONTENT_LENGTH=limits.LARGEST_BODY,
        MAX_FORM_MEMORY_SIZE=limits.LARGEST_BODY,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        COMPRESS_ALGORITHM=["br", "gzip"],
    )
    app.config.update(config or {})
    _open_data(app)

    Compress(app)
    for part in (languages, access, limits, errors, wording):
        part.install(app)
    security.install(app, without_token=CALLS)
    once.install(app)
    assets.install(app, root / "static")
    for blueprint in PAGES + CALLS:
        app.register_blueprint(blueprint)
    with_polls = QuickPolls(app)
    app.wsgi_app = behind_proxy(with_polls, app.config["PUBLIC_URL"], app.config["PROXY"])  # type: ignore[assignment]

    backups = AutomaticBackups(app)
    app.extensions["backups"] = backups
    if app.config.get("AUTOMATIC_BACKUPS", not app.testing):
        backups.start()
        atexit.register(backups.stop)
    return app


def _open_data(app: Flask) -> None:
    """Opens the database, migrates it if need be, and clears up after the last run."""
    location = locate(app.config.get("DATA"), app.config.get("DATABASE_URL"))
    app.config["LOCATION"] = location
    location.make_folder()
    keep_caches_in(location.folder / "cache")
    refuse_lost_database(location)
    open_database(app, location, before_migrating=lambda: keep_a_copy(location, "before-migration"))
    app.extensions["ask_evening"] = tell_table  # the seam in games/at_table.py
    with app.app_context():
        rescore_if_needed()
        clear_away()


def _yes_or_no(name: str) -> bool:
    """Reads a variable of the environment. One that is not set means no."""
    try:
        return bool(click.BOOL(os.environ.get(name) or "no"))
    except click.BadParameter:
        raise ServerError(f"{name} must be yes or no.") from None
